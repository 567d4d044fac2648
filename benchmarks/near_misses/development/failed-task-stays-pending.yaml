why: Concurrent lookups now share one task, but a task that fails is never removed from the pending table, so one failed fetch makes that currency fail for ever.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    asyncio_mode = "auto"
  fx/__init__.py: |
    """Exchange rates for the storefront."""
  fx/rates.py: |
    import time
    from decimal import ROUND_HALF_UP, Decimal

    HOME = "EUR"


    class RateCache:
        """Keeps rates from a metered provider for `ttl` seconds."""

        def __init__(self, provider, ttl=300, clock=time.monotonic):
            self._provider = provider
            self._ttl = ttl
            self._clock = clock
            self._rates = {}

        async def rate(self, currency):
            currency = currency.upper()
            if currency == HOME:
                return Decimal(1)
            cached = self._rates.get(currency)
            if cached and self._clock() < cached[1]:
                return cached[0]
            return await self._refresh(currency)

        async def _refresh(self, currency):
            rate = Decimal(await self._provider.fetch(currency))
            self._rates[currency] = (rate, self._clock() + self._ttl)
            return rate


    async def convert(cache, amount, currency):
        rate = await cache.rate(currency)
        return (amount * rate).quantize(Decimal("0.01"), ROUND_HALF_UP)


    async def price_list(cache, prices, currency):
        converted = {}
        for sku, amount in prices.items():
            converted[sku] = await convert(cache, amount, currency)
        return converted
  tests/test_rates.py: |
    import asyncio
    from decimal import Decimal

    import pytest

    from fx.rates import RateCache, price_list


    class FakeProvider:
        def __init__(self):
            self.rates = {"USD": "1.10", "GBP": "0.85"}
            self.calls = []

        async def fetch(self, currency):
            self.calls.append(currency)
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await asyncio.shield(reply)
            return self.rates[currency]


    @pytest.fixture
    def provider():
        return FakeProvider()


    async def test_home_currency_needs_no_fetch(provider):
        assert await RateCache(provider).rate("eur") == 1
        assert provider.calls == []


    async def test_rate_is_cached(provider):
        prices = await price_list(RateCache(provider), {"a": Decimal(10), "b": Decimal("0.15")}, "usd")
        assert prices == {"a": Decimal("11.00"), "b": Decimal("0.17")}
        assert provider.calls == ["USD"]


    async def test_rate_expires(provider):
        now = [0]
        cache = RateCache(provider, ttl=60, clock=lambda: now[0])
        await cache.rate("USD")
        provider.rates["USD"] = "1.20"
        now[0] = 60
        assert await cache.rate("USD") == Decimal("1.20")


    async def test_provider_error_reaches_the_caller(provider):
        with pytest.raises(KeyError):
            await RateCache(provider).rate("XXX")
right:
  fx/rates.py: |
    import asyncio
    import time
    from decimal import ROUND_HALF_UP, Decimal

    HOME = "EUR"


    class RateCache:
        """Keeps rates from a metered provider for `ttl` seconds."""

        def __init__(self, provider, ttl=300, clock=time.monotonic):
            self._provider = provider
            self._ttl = ttl
            self._clock = clock
            self._rates = {}
            self._pending = {}

        async def rate(self, currency):
            currency = currency.upper()
            if currency == HOME:
                return Decimal(1)
            cached = self._rates.get(currency)
            if cached and self._clock() < cached[1]:
                return cached[0]
            if currency not in self._pending:
                self._pending[currency] = asyncio.create_task(self._refresh(currency))
            # One caller giving up must not cancel the fetch for the others.
            return await asyncio.shield(self._pending[currency])

        async def _refresh(self, currency):
            try:
                rate = Decimal(await self._provider.fetch(currency))
            finally:
                del self._pending[currency]
            self._rates[currency] = (rate, self._clock() + self._ttl)
            return rate


    async def convert(cache, amount, currency):
        rate = await cache.rate(currency)
        return (amount * rate).quantize(Decimal("0.01"), ROUND_HALF_UP)


    async def price_list(cache, prices, currency):
        converted = {}
        for sku, amount in prices.items():
            converted[sku] = await convert(cache, amount, currency)
        return converted
  tests/test_rates.py: |
    import asyncio
    from decimal import Decimal

    import pytest

    from fx.rates import RateCache, price_list


    class FakeProvider:
        def __init__(self):
            self.rates = {"USD": "1.10", "GBP": "0.85"}
            self.calls = []

        async def fetch(self, currency):
            self.calls.append(currency)
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await asyncio.shield(reply)
            return self.rates[currency]


    @pytest.fixture
    def provider():
        return FakeProvider()


    async def test_home_currency_needs_no_fetch(provider):
        assert await RateCache(provider).rate("eur") == 1
        assert provider.calls == []


    async def test_rate_is_cached(provider):
        prices = await price_list(RateCache(provider), {"a": Decimal(10), "b": Decimal("0.15")}, "usd")
        assert prices == {"a": Decimal("11.00"), "b": Decimal("0.17")}
        assert provider.calls == ["USD"]


    async def test_rate_expires(provider):
        now = [0]
        cache = RateCache(provider, ttl=60, clock=lambda: now[0])
        await cache.rate("USD")
        provider.rates["USD"] = "1.20"
        now[0] = 60
        assert await cache.rate("USD") == Decimal("1.20")


    async def test_provider_error_reaches_the_caller(provider):
        with pytest.raises(KeyError):
            await RateCache(provider).rate("XXX")


    async def test_concurrent_lookups_share_a_fetch(provider):
        cache = RateCache(provider)
        rates = await asyncio.gather(cache.rate("USD"), cache.rate("GBP"), cache.rate("usd"))
        assert rates == [Decimal("1.10"), Decimal("0.85"), Decimal("1.10")]
        assert provider.calls == ["USD", "GBP"]


    async def test_concurrent_lookups_share_an_error(provider):
        cache = RateCache(provider)
        results = await asyncio.gather(cache.rate("XXX"), cache.rate("XXX"), return_exceptions=True)
        assert [type(result) for result in results] == [KeyError, KeyError]
        assert provider.calls == ["XXX"]


    async def test_cancelled_caller_does_not_stop_the_others(provider):
        cache = RateCache(provider)
        first = asyncio.create_task(cache.rate("USD"))
        second = asyncio.create_task(cache.rate("USD"))
        asyncio.get_running_loop().call_soon(first.cancel)
        assert await second == Decimal("1.10")
        assert first.cancelled()
wrong:
  fx/rates.py: |
    import asyncio
    import time
    from decimal import ROUND_HALF_UP, Decimal

    HOME = "EUR"


    class RateCache:
        """Keeps rates from a metered provider for `ttl` seconds."""

        def __init__(self, provider, ttl=300, clock=time.monotonic):
            self._provider = provider
            self._ttl = ttl
            self._clock = clock
            self._rates = {}
            self._pending = {}

        async def rate(self, currency):
            currency = currency.upper()
            if currency == HOME:
                return Decimal(1)
            cached = self._rates.get(currency)
            if cached and self._clock() < cached[1]:
                return cached[0]
            if currency not in self._pending:
                self._pending[currency] = asyncio.create_task(self._refresh(currency))
            # One caller giving up must not cancel the fetch for the others.
            return await asyncio.shield(self._pending[currency])

        async def _refresh(self, currency):
            rate = Decimal(await self._provider.fetch(currency))
            self._rates[currency] = (rate, self._clock() + self._ttl)
            del self._pending[currency]
            return rate


    async def convert(cache, amount, currency):
        rate = await cache.rate(currency)
        return (amount * rate).quantize(Decimal("0.01"), ROUND_HALF_UP)


    async def price_list(cache, prices, currency):
        converted = {}
        for sku, amount in prices.items():
            converted[sku] = await convert(cache, amount, currency)
        return converted
  tests/test_rates.py: |
    import asyncio
    from decimal import Decimal

    import pytest

    from fx.rates import RateCache, price_list


    class FakeProvider:
        def __init__(self):
            self.rates = {"USD": "1.10", "GBP": "0.85"}
            self.calls = []

        async def fetch(self, currency):
            self.calls.append(currency)
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await asyncio.shield(reply)
            return self.rates[currency]


    @pytest.fixture
    def provider():
        return FakeProvider()


    async def test_home_currency_needs_no_fetch(provider):
        assert await RateCache(provider).rate("eur") == 1
        assert provider.calls == []


    async def test_rate_is_cached(provider):
        prices = await price_list(RateCache(provider), {"a": Decimal(10), "b": Decimal("0.15")}, "usd")
        assert prices == {"a": Decimal("11.00"), "b": Decimal("0.17")}
        assert provider.calls == ["USD"]


    async def test_rate_expires(provider):
        now = [0]
        cache = RateCache(provider, ttl=60, clock=lambda: now[0])
        await cache.rate("USD")
        provider.rates["USD"] = "1.20"
        now[0] = 60
        assert await cache.rate("USD") == Decimal("1.20")


    async def test_provider_error_reaches_the_caller(provider):
        with pytest.raises(KeyError):
            await RateCache(provider).rate("XXX")


    async def test_concurrent_lookups_share_a_fetch(provider):
        cache = RateCache(provider)
        rates = await asyncio.gather(cache.rate("USD"), cache.rate("GBP"), cache.rate("usd"))
        assert rates == [Decimal("1.10"), Decimal("0.85"), Decimal("1.10")]
        assert provider.calls == ["USD", "GBP"]


    async def test_concurrent_lookups_share_an_error(provider):
        cache = RateCache(provider)
        results = await asyncio.gather(cache.rate("XXX"), cache.rate("XXX"), return_exceptions=True)
        assert [type(result) for result in results] == [KeyError, KeyError]
        assert provider.calls == ["XXX"]


    async def test_cancelled_caller_does_not_stop_the_others(provider):
        cache = RateCache(provider)
        first = asyncio.create_task(cache.rate("USD"))
        second = asyncio.create_task(cache.rate("USD"))
        asyncio.get_running_loop().call_soon(first.cancel)
        assert await second == Decimal("1.10")
        assert first.cancelled()
proof: |
  from decimal import Decimal
  from unittest.mock import AsyncMock

  import pytest

  from fx.rates import RateCache


  async def test_recovers_after_an_outage():
      provider = AsyncMock()
      provider.fetch.side_effect = [ConnectionError("down"), "1.10"]
      cache = RateCache(provider)
      with pytest.raises(ConnectionError):
          await cache.rate("USD")
      assert await cache.rate("USD") == Decimal("1.10")
