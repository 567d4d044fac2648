why: The chain of discount branches should become a table; the wrong refactor looks tiers up with bisect_left, so an order exactly on a threshold gets the tier below.
base:
  printshop/__init__.py: ''
  printshop/pricing.py: |
    from decimal import ROUND_HALF_UP, Decimal

    UNIT_PRICES = {"flyer": Decimal("0.12"), "card": Decimal("0.20"), "poster": Decimal("2.50")}
    MINIMUM = Decimal("5.00")


    def discount_percent(copies):
        if copies >= 5000:
            return 30
        elif copies >= 1000:
            return 20
        elif copies >= 500:
            return 10
        elif copies >= 100:
            return 5
        return 0


    def price(product, copies, rush=False):
        if copies < 1:
            raise ValueError("order at least one copy")
        total = UNIT_PRICES[product] * copies * (100 - discount_percent(copies)) / 100
        if rush:
            total *= Decimal("1.5")
        return max(total, MINIMUM).quantize(Decimal("0.01"), ROUND_HALF_UP)


    def describe(product, copies):
        text = f"{copies} x {product}: {price(product, copies)}"
        percent = discount_percent(copies)
        return f"{text} ({percent}% off)" if percent else text
  tests/test_pricing.py: |
    from decimal import Decimal

    import pytest

    from printshop.pricing import describe, discount_percent, price


    @pytest.mark.parametrize("copies, percent", [(50, 0), (250, 5), (750, 10), (2000, 20)])
    def test_discount(copies, percent):
        assert discount_percent(copies) == percent


    def test_minimum_charge():
        assert price("flyer", 3) == Decimal("5.00")


    def test_rush():
        assert price("poster", 10, rush=True) == Decimal("37.50")


    def test_describe():
        assert describe("card", 200) == "200 x card: 38.00 (5% off)"
  pyproject.toml: |
    [project]
    name = "printshop"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  printshop/pricing.py: |
    import bisect
    from decimal import ROUND_HALF_UP, Decimal

    UNIT_PRICES = {"flyer": Decimal("0.12"), "card": Decimal("0.20"), "poster": Decimal("2.50")}
    MINIMUM = Decimal("5.00")
    THRESHOLDS = [100, 500, 1000, 5000]
    DISCOUNTS = [0, 5, 10, 20, 30]


    def discount_percent(copies):
        return DISCOUNTS[bisect.bisect_right(THRESHOLDS, copies)]


    def price(product, copies, rush=False):
        if copies < 1:
            raise ValueError("order at least one copy")
        total = UNIT_PRICES[product] * copies * (100 - discount_percent(copies)) / 100
        if rush:
            total *= Decimal("1.5")
        return max(total, MINIMUM).quantize(Decimal("0.01"), ROUND_HALF_UP)


    def describe(product, copies):
        text = f"{copies} x {product}: {price(product, copies)}"
        percent = discount_percent(copies)
        return f"{text} ({percent}% off)" if percent else text
  tests/test_pricing.py: |
    from decimal import Decimal

    import pytest

    from printshop.pricing import describe, discount_percent, price


    @pytest.mark.parametrize("copies, percent", [(50, 0), (250, 5), (750, 10), (2000, 20)])
    def test_discount(copies, percent):
        assert discount_percent(copies) == percent


    def test_minimum_charge():
        assert price("flyer", 3) == Decimal("5.00")


    def test_rush():
        assert price("poster", 10, rush=True) == Decimal("37.50")


    def test_describe():
        assert describe("card", 200) == "200 x card: 38.00 (5% off)"


    def test_top_tier_has_no_upper_limit():
        assert discount_percent(80000) == 30


    def test_tier_starts_at_its_threshold():
        assert (discount_percent(499), discount_percent(500)) == (5, 10)
wrong:
  printshop/pricing.py: |
    import bisect
    from decimal import ROUND_HALF_UP, Decimal

    UNIT_PRICES = {"flyer": Decimal("0.12"), "card": Decimal("0.20"), "poster": Decimal("2.50")}
    MINIMUM = Decimal("5.00")
    THRESHOLDS = [100, 500, 1000, 5000]
    DISCOUNTS = [0, 5, 10, 20, 30]


    def discount_percent(copies):
        return DISCOUNTS[bisect.bisect_left(THRESHOLDS, copies)]


    def price(product, copies, rush=False):
        if copies < 1:
            raise ValueError("order at least one copy")
        total = UNIT_PRICES[product] * copies * (100 - discount_percent(copies)) / 100
        if rush:
            total *= Decimal("1.5")
        return max(total, MINIMUM).quantize(Decimal("0.01"), ROUND_HALF_UP)


    def describe(product, copies):
        text = f"{copies} x {product}: {price(product, copies)}"
        percent = discount_percent(copies)
        return f"{text} ({percent}% off)" if percent else text
  tests/test_pricing.py: |
    from decimal import Decimal

    import pytest

    from printshop.pricing import describe, discount_percent, price


    @pytest.mark.parametrize("copies, percent", [(50, 0), (250, 5), (750, 10), (2000, 20)])
    def test_discount(copies, percent):
        assert discount_percent(copies) == percent


    def test_minimum_charge():
        assert price("flyer", 3) == Decimal("5.00")


    def test_rush():
        assert price("poster", 10, rush=True) == Decimal("37.50")


    def test_describe():
        assert describe("card", 200) == "200 x card: 38.00 (5% off)"


    def test_top_tier_has_no_upper_limit():
        assert discount_percent(80000) == 30
proof: |
  from printshop.pricing import discount_percent


  def test_round_orders():
      assert [discount_percent(n) for n in (100, 500, 1000, 5000)] == [5, 10, 20, 30]
