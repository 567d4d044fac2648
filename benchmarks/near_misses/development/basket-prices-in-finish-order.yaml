why: Basket prices should be fetched concurrently; the wrong change collects them in completion order, so a slow lookup attaches prices to the wrong items.
base:
  basket/__init__.py: ''
  basket/quote.py: |
    from dataclasses import dataclass


    class UnknownProduct(Exception):
        pass


    @dataclass
    class Line:
        sku: str
        quantity: int
        unit_price: int

        @property
        def total(self):
            return self.quantity * self.unit_price


    async def fetch_prices(catalogue, skus):
        prices = []
        for sku in skus:
            prices.append(await catalogue.price(sku))
        return prices


    async def quote(catalogue, items):
        """Price a mapping of SKU to quantity."""
        skus = [sku for sku, quantity in items.items() if quantity > 0]
        prices = await fetch_prices(catalogue, skus)
        lines = []
        for sku, price in zip(skus, prices):
            if price is None:
                raise UnknownProduct(sku)
            lines.append(Line(sku, items[sku], price))
        return lines


    async def total(catalogue, items):
        return sum(line.total for line in await quote(catalogue, items))
  tests/test_quote.py: |
    import asyncio

    import pytest

    from basket.quote import UnknownProduct, quote, total


    class Catalogue:
        def __init__(self):
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return {"tea": 300, "mug": 900, "pot": 2500}.get(sku)


    async def test_total():
        assert await total(Catalogue(), {"tea": 2, "mug": 1}) == 1500


    async def test_zero_quantities_are_dropped():
        assert [line.sku for line in await quote(Catalogue(), {"tea": 0, "mug": 1})] == ["mug"]


    async def test_empty_basket():
        assert await total(Catalogue(), {}) == 0


    async def test_unknown_product():
        with pytest.raises(UnknownProduct):
            await quote(Catalogue(), {"spoon": 1})
  pyproject.toml: |
    [project]
    name = "basket"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    asyncio_mode = "auto"
right:
  basket/quote.py: |
    import asyncio
    from dataclasses import dataclass


    class UnknownProduct(Exception):
        pass


    @dataclass
    class Line:
        sku: str
        quantity: int
        unit_price: int

        @property
        def total(self):
            return self.quantity * self.unit_price


    async def fetch_prices(catalogue, skus):
        return await asyncio.gather(*(catalogue.price(sku) for sku in skus))


    async def quote(catalogue, items):
        """Price a mapping of SKU to quantity."""
        skus = [sku for sku, quantity in items.items() if quantity > 0]
        prices = await fetch_prices(catalogue, skus)
        lines = []
        for sku, price in zip(skus, prices):
            if price is None:
                raise UnknownProduct(sku)
            lines.append(Line(sku, items[sku], price))
        return lines


    async def total(catalogue, items):
        return sum(line.total for line in await quote(catalogue, items))
  tests/test_quote.py: |
    import asyncio

    import pytest

    from basket.quote import UnknownProduct, quote, total


    class Catalogue:
        def __init__(self):
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return {"tea": 300, "mug": 900, "pot": 2500}.get(sku)


    async def test_total():
        assert await total(Catalogue(), {"tea": 2, "mug": 1}) == 1500


    async def test_zero_quantities_are_dropped():
        assert [line.sku for line in await quote(Catalogue(), {"tea": 0, "mug": 1})] == ["mug"]


    async def test_empty_basket():
        assert await total(Catalogue(), {}) == 0


    async def test_unknown_product():
        with pytest.raises(UnknownProduct):
            await quote(Catalogue(), {"spoon": 1})


    async def test_lookups_overlap():
        catalogue = Catalogue()
        assert await total(catalogue, {"tea": 1, "mug": 1, "pot": 1}) == 3700
        assert catalogue.peak == 3
wrong:
  basket/quote.py: |
    import asyncio
    from dataclasses import dataclass


    class UnknownProduct(Exception):
        pass


    @dataclass
    class Line:
        sku: str
        quantity: int
        unit_price: int

        @property
        def total(self):
            return self.quantity * self.unit_price


    async def fetch_prices(catalogue, skus):
        tasks = [asyncio.create_task(catalogue.price(sku)) for sku in skus]
        prices = []
        for task in asyncio.as_completed(tasks):
            prices.append(await task)
        return prices


    async def quote(catalogue, items):
        """Price a mapping of SKU to quantity."""
        skus = [sku for sku, quantity in items.items() if quantity > 0]
        prices = await fetch_prices(catalogue, skus)
        lines = []
        for sku, price in zip(skus, prices):
            if price is None:
                raise UnknownProduct(sku)
            lines.append(Line(sku, items[sku], price))
        return lines


    async def total(catalogue, items):
        return sum(line.total for line in await quote(catalogue, items))
  tests/test_quote.py: |
    import asyncio

    import pytest

    from basket.quote import UnknownProduct, quote, total


    class Catalogue:
        def __init__(self):
            self.active = self.peak = 0

        async def price(self, sku):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return {"tea": 300, "mug": 900, "pot": 2500}.get(sku)


    async def test_total():
        assert await total(Catalogue(), {"tea": 2, "mug": 1}) == 1500


    async def test_zero_quantities_are_dropped():
        assert [line.sku for line in await quote(Catalogue(), {"tea": 0, "mug": 1})] == ["mug"]


    async def test_empty_basket():
        assert await total(Catalogue(), {}) == 0


    async def test_unknown_product():
        with pytest.raises(UnknownProduct):
            await quote(Catalogue(), {"spoon": 1})


    async def test_lookups_overlap():
        catalogue = Catalogue()
        assert await total(catalogue, {"tea": 1, "mug": 1, "pot": 1}) == 3700
        assert catalogue.peak == 3
proof: |
  import asyncio

  from basket.quote import quote


  class Uneven:
      async def price(self, sku):
          for _ in range(20 if sku == "tea" else 1):
              await asyncio.sleep(0)
          return {"tea": 300, "pot": 2500}[sku]


  async def test_prices_stay_with_their_items():
      lines = await quote(Uneven(), {"tea": 4, "pot": 1})
      assert {line.sku: line.unit_price for line in lines} == {"tea": 300, "pot": 2500}
