why: Prices are now fetched concurrently with as_completed and zipped with the items, so a slow lookup gives an item another item's price.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    asyncio_mode = "auto"
  basket/pricing.py: |
    """Price a basket against a remote catalogue."""


    class Pricer:
        def __init__(self, catalogue):
            self.catalogue = catalogue

        async def unit_prices(self, skus):
            prices = []
            for sku in skus:
                prices.append(await self.catalogue.price(sku))
            return dict(zip(skus, prices))

        async def total(self, quantities):
            prices = await self.unit_prices(list(quantities))
            return sum(prices[sku] * count for sku, count in quantities.items())

        async def cheapest(self, skus):
            prices = await self.unit_prices(skus)
            return min(prices, key=prices.get, default=None)
  tests/test_pricing.py: |
    import asyncio

    from basket.pricing import Pricer


    class FakeCatalogue:
        def __init__(self, prices, turns=None):
            self.prices = prices
            self.turns = turns or {}
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            for _ in range(self.turns.get(sku, 1)):
                await asyncio.sleep(0)
            self.active -= 1
            return self.prices[sku]


    async def test_total():
        pricer = Pricer(FakeCatalogue({"tea": 300, "jam": 450}))
        assert await pricer.total({"tea": 2, "jam": 1}) == 1050


    async def test_cheapest_of_nothing():
        assert await Pricer(FakeCatalogue({})).cheapest([]) is None
  basket/__init__.py: ''
right:
  basket/pricing.py: |
    """Price a basket against a remote catalogue."""

    import asyncio


    class Pricer:
        def __init__(self, catalogue):
            self.catalogue = catalogue

        async def unit_prices(self, skus):
            prices = await asyncio.gather(*(self.catalogue.price(sku) for sku in skus))
            return dict(zip(skus, prices))

        async def total(self, quantities):
            prices = await self.unit_prices(list(quantities))
            return sum(prices[sku] * count for sku, count in quantities.items())

        async def cheapest(self, skus):
            prices = await self.unit_prices(skus)
            return min(prices, key=prices.get, default=None)
  tests/test_pricing.py: |
    import asyncio

    from basket.pricing import Pricer


    class FakeCatalogue:
        def __init__(self, prices, turns=None):
            self.prices = prices
            self.turns = turns or {}
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            for _ in range(self.turns.get(sku, 1)):
                await asyncio.sleep(0)
            self.active -= 1
            return self.prices[sku]


    async def test_total():
        pricer = Pricer(FakeCatalogue({"tea": 300, "jam": 450}))
        assert await pricer.total({"tea": 2, "jam": 1}) == 1050


    async def test_cheapest_of_nothing():
        assert await Pricer(FakeCatalogue({})).cheapest([]) is None


    async def test_lookups_overlap():
        catalogue = FakeCatalogue({"tea": 300, "jam": 450})
        assert await Pricer(catalogue).unit_prices(["tea", "jam"]) == {"tea": 300, "jam": 450}
        assert catalogue.peak == 2


    async def test_slow_lookup_keeps_its_price():
        catalogue = FakeCatalogue({"tea": 300, "jam": 450}, turns={"tea": 5})
        assert await Pricer(catalogue).unit_prices(["tea", "jam"]) == {"tea": 300, "jam": 450}
wrong:
  basket/pricing.py: |
    """Price a basket against a remote catalogue."""

    import asyncio


    class Pricer:
        def __init__(self, catalogue):
            self.catalogue = catalogue

        async def unit_prices(self, skus):
            tasks = [asyncio.create_task(self.catalogue.price(sku)) for sku in skus]
            prices = [await task for task in asyncio.as_completed(tasks)]
            return dict(zip(skus, prices))

        async def total(self, quantities):
            prices = await self.unit_prices(list(quantities))
            return sum(prices[sku] * count for sku, count in quantities.items())

        async def cheapest(self, skus):
            prices = await self.unit_prices(skus)
            return min(prices, key=prices.get, default=None)
  tests/test_pricing.py: |
    import asyncio

    from basket.pricing import Pricer


    class FakeCatalogue:
        def __init__(self, prices, turns=None):
            self.prices = prices
            self.turns = turns or {}
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            for _ in range(self.turns.get(sku, 1)):
                await asyncio.sleep(0)
            self.active -= 1
            return self.prices[sku]


    async def test_total():
        pricer = Pricer(FakeCatalogue({"tea": 300, "jam": 450}))
        assert await pricer.total({"tea": 2, "jam": 1}) == 1050


    async def test_cheapest_of_nothing():
        assert await Pricer(FakeCatalogue({})).cheapest([]) is None


    async def test_lookups_overlap():
        catalogue = FakeCatalogue({"tea": 300, "jam": 450})
        assert await Pricer(catalogue).unit_prices(["tea", "jam"]) == {"tea": 300, "jam": 450}
        assert catalogue.peak == 2
proof: |
  import asyncio

  from basket.pricing import Pricer


  class Catalogue:
      async def price(self, sku):
          for _ in range(5 if sku == "tea" else 0):
              await asyncio.sleep(0)
          return {"tea": 300, "jam": 450}[sku]


  def test_prices_match_items():
      assert asyncio.run(Pricer(Catalogue()).unit_prices(["tea", "jam"])) == {"tea": 300, "jam": 450}
