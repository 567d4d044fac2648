why: Carriers are now asked concurrently, but answers are collected in completion order and zipped with the carriers, so a slow carrier's price is given to a faster one.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/quotes.py: |
    class Unavailable(Exception):
        """The carrier does not take this parcel."""


    async def _ask(client, carrier, grams):
        try:
            return await client.price(carrier, grams)
        except Unavailable:
            return None


    async def quotes(client, carriers, grams):
        prices = []
        for carrier in carriers:
            prices.append(await _ask(client, carrier, grams))
        return {carrier: price for carrier, price in zip(carriers, prices) if price is not None}


    async def cheapest(client, carriers, grams):
        offers = await quotes(client, carriers, grams)
        return min(offers, key=offers.get, default=None)
  tests/test_quotes.py: |
    import asyncio

    import pytest

    from app.quotes import Unavailable, cheapest, quotes

    pytestmark = pytest.mark.asyncio


    class FakeClient:
        def __init__(self, **prices):
            self.prices = prices
            self.active = self.peak = 0

        async def price(self, carrier, grams):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if carrier not in self.prices:
                raise Unavailable(carrier)
            return self.prices[carrier]


    async def test_unavailable_carriers_are_left_out():
        client = FakeClient(road=450, air=1900)
        assert await quotes(client, ["road", "bike", "air"], 800) == {"road": 450, "air": 1900}


    async def test_cheapest():
        assert await cheapest(FakeClient(road=450, air=1900), ["air", "road"], 800) == "road"
        assert await cheapest(FakeClient(), ["air"], 800) is None
right:
  app/quotes.py: |
    import asyncio


    class Unavailable(Exception):
        """The carrier does not take this parcel."""


    async def _ask(client, carrier, grams):
        try:
            return await client.price(carrier, grams)
        except Unavailable:
            return None


    async def quotes(client, carriers, grams):
        prices = await asyncio.gather(*(_ask(client, carrier, grams) for carrier in carriers))
        return {carrier: price for carrier, price in zip(carriers, prices) if price is not None}


    async def cheapest(client, carriers, grams):
        offers = await quotes(client, carriers, grams)
        return min(offers, key=offers.get, default=None)
  tests/test_quotes.py: |
    import asyncio

    import pytest

    from app.quotes import Unavailable, cheapest, quotes

    pytestmark = pytest.mark.asyncio


    class FakeClient:
        def __init__(self, **prices):
            self.prices = prices
            self.active = self.peak = 0

        async def price(self, carrier, grams):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if carrier not in self.prices:
                raise Unavailable(carrier)
            return self.prices[carrier]


    async def test_unavailable_carriers_are_left_out():
        client = FakeClient(road=450, air=1900)
        assert await quotes(client, ["road", "bike", "air"], 800) == {"road": 450, "air": 1900}


    async def test_cheapest():
        assert await cheapest(FakeClient(road=450, air=1900), ["air", "road"], 800) == "road"
        assert await cheapest(FakeClient(), ["air"], 800) is None


    async def test_carriers_are_asked_together():
        client = FakeClient(road=450, air=1900, rail=600)
        assert await quotes(client, ["road", "air", "rail"], 800) == client.prices
        assert client.peak == 3


    async def test_no_carriers():
        assert await quotes(FakeClient(), [], 800) == {}


    async def test_a_late_answer_stays_with_its_carrier():
        class SlowRoad(FakeClient):
            async def price(self, carrier, grams):
                if carrier == "road":
                    await asyncio.sleep(0.01)
                return await super().price(carrier, grams)

        client = SlowRoad(road=450, air=1900)
        assert await quotes(client, ["road", "air"], 800) == {"road": 450, "air": 1900}
wrong:
  app/quotes.py: |
    import asyncio


    class Unavailable(Exception):
        """The carrier does not take this parcel."""


    async def _ask(client, carrier, grams):
        try:
            return await client.price(carrier, grams)
        except Unavailable:
            return None


    async def quotes(client, carriers, grams):
        tasks = [asyncio.create_task(_ask(client, carrier, grams)) for carrier in carriers]
        prices = [await task for task in asyncio.as_completed(tasks)]
        return {carrier: price for carrier, price in zip(carriers, prices) if price is not None}


    async def cheapest(client, carriers, grams):
        offers = await quotes(client, carriers, grams)
        return min(offers, key=offers.get, default=None)
  tests/test_quotes.py: |
    import asyncio

    import pytest

    from app.quotes import Unavailable, cheapest, quotes

    pytestmark = pytest.mark.asyncio


    class FakeClient:
        def __init__(self, **prices):
            self.prices = prices
            self.active = self.peak = 0

        async def price(self, carrier, grams):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if carrier not in self.prices:
                raise Unavailable(carrier)
            return self.prices[carrier]


    async def test_unavailable_carriers_are_left_out():
        client = FakeClient(road=450, air=1900)
        assert await quotes(client, ["road", "bike", "air"], 800) == {"road": 450, "air": 1900}


    async def test_cheapest():
        assert await cheapest(FakeClient(road=450, air=1900), ["air", "road"], 800) == "road"
        assert await cheapest(FakeClient(), ["air"], 800) is None


    async def test_carriers_are_asked_together():
        client = FakeClient(road=450, air=1900, rail=600)
        assert await quotes(client, ["road", "air", "rail"], 800) == client.prices
        assert client.peak == 3


    async def test_no_carriers():
        assert await quotes(FakeClient(), [], 800) == {}
proof: |
  import asyncio

  from app.quotes import quotes


  class Client:
      async def price(self, carrier, grams):
          for _ in range(10 if carrier == "road" else 0):
              await asyncio.sleep(0)
          return {"road": 450, "air": 1900}[carrier]


  def test_prices_stay_with_their_carriers():
      assert asyncio.run(quotes(Client(), ["road", "air"], 1)) == {"road": 450, "air": 1900}
