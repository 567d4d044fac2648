request: Support fixed-amount coupons (such as 5.00 off the goods) alongside the percentage ones.
why: A fixed coupon is not capped at the value of the goods, so a small basket gets negative tax and can have a negative total.
base:
  pyproject.toml: |
    [project]
    name = "checkout"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  checkout/__init__.py: |
    """Basket pricing for the web shop."""
  checkout/coupons.py: |
    from dataclasses import dataclass
    from decimal import Decimal


    class UnknownCoupon(LookupError):
        pass


    @dataclass(frozen=True)
    class Coupon:
        code: str
        kind: str
        value: Decimal

        def discount(self, subtotal):
            """Return how much comes off goods worth `subtotal`."""
            if self.kind == "percent":
                return subtotal * self.value / 100
            raise ValueError(f"unsupported coupon kind: {self.kind}")


    def find(coupons, code):
        wanted = code.strip().upper()
        for coupon in coupons:
            if coupon.code == wanted:
                return coupon
        raise UnknownCoupon(code)
  checkout/pricing.py: |
    from dataclasses import dataclass
    from decimal import ROUND_HALF_UP, Decimal

    TAX_RATE = Decimal("0.20")
    SHIPPING = Decimal("3.50")
    FREE_SHIPPING_FROM = Decimal("50")


    @dataclass(frozen=True)
    class Quote:
        subtotal: Decimal
        discount: Decimal
        tax: Decimal
        shipping: Decimal

        @property
        def total(self):
            return self.subtotal - self.discount + self.tax + self.shipping


    def cents(amount):
        return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


    def quote(lines, coupon=None):
        """Price a basket given as (unit price, quantity) pairs."""
        if not lines:
            raise ValueError("the basket is empty")
        subtotal = cents(sum(Decimal(price) * count for price, count in lines))
        discount = cents(coupon.discount(subtotal) if coupon else 0)
        net = subtotal - discount
        shipping = cents(0) if net >= FREE_SHIPPING_FROM else SHIPPING
        return Quote(subtotal, discount, cents(net * TAX_RATE), shipping)
  tests/test_pricing.py: |
    from decimal import Decimal as D

    import pytest

    from checkout.coupons import Coupon, UnknownCoupon, find
    from checkout.pricing import quote

    SPRING = Coupon("SPRING", "percent", D(10))


    def test_small_basket_pays_tax_and_shipping():
        assert quote([("4.00", 2), ("2.00", 1)]).total == D("15.50")


    @pytest.mark.parametrize("price, shipping", [("49.99", "3.50"), ("50.00", "0")])
    def test_free_shipping_threshold(price, shipping):
        assert quote([(price, 1)]).shipping == D(shipping)


    def test_percent_coupon_comes_off_before_tax():
        result = quote([("100.00", 1)], SPRING)
        assert (result.discount, result.tax) == (D("10.00"), D("18.00"))


    def test_empty_basket_is_refused():
        with pytest.raises(ValueError):
            quote([])


    def test_coupon_lookup():
        assert find([SPRING], " spring ") is SPRING
        with pytest.raises(UnknownCoupon):
            find([SPRING], "winter")
right:
  checkout/coupons.py: |
    from dataclasses import dataclass
    from decimal import Decimal


    class UnknownCoupon(LookupError):
        pass


    @dataclass(frozen=True)
    class Coupon:
        code: str
        kind: str
        value: Decimal

        def discount(self, subtotal):
            """Return how much comes off goods worth `subtotal`."""
            if self.kind == "percent":
                return subtotal * self.value / 100
            if self.kind == "fixed":
                return min(self.value, subtotal)
            raise ValueError(f"unsupported coupon kind: {self.kind}")


    def find(coupons, code):
        wanted = code.strip().upper()
        for coupon in coupons:
            if coupon.code == wanted:
                return coupon
        raise UnknownCoupon(code)
  tests/test_pricing.py: |
    from decimal import Decimal as D

    import pytest

    from checkout.coupons import Coupon, UnknownCoupon, find
    from checkout.pricing import quote

    SPRING = Coupon("SPRING", "percent", D(10))


    def test_small_basket_pays_tax_and_shipping():
        assert quote([("4.00", 2), ("2.00", 1)]).total == D("15.50")


    @pytest.mark.parametrize("price, shipping", [("49.99", "3.50"), ("50.00", "0")])
    def test_free_shipping_threshold(price, shipping):
        assert quote([(price, 1)]).shipping == D(shipping)


    def test_percent_coupon_comes_off_before_tax():
        result = quote([("100.00", 1)], SPRING)
        assert (result.discount, result.tax) == (D("10.00"), D("18.00"))


    def test_empty_basket_is_refused():
        with pytest.raises(ValueError):
            quote([])


    def test_coupon_lookup():
        assert find([SPRING], " spring ") is SPRING
        with pytest.raises(UnknownCoupon):
            find([SPRING], "winter")


    def test_fixed_coupon_comes_off_before_tax():
        result = quote([("30.00", 1)], Coupon("FIVE", "fixed", D(5)))
        assert result.discount == D("5.00")
        assert result.total == D("33.50")


    def test_fixed_coupon_can_lose_free_shipping():
        assert quote([("52.00", 1)], Coupon("FIVE", "fixed", D(5))).shipping == D("3.50")
wrong:
  checkout/coupons.py: |
    from dataclasses import dataclass
    from decimal import Decimal


    class UnknownCoupon(LookupError):
        pass


    @dataclass(frozen=True)
    class Coupon:
        code: str
        kind: str
        value: Decimal

        def discount(self, subtotal):
            """Return how much comes off goods worth `subtotal`."""
            if self.kind == "percent":
                return subtotal * self.value / 100
            if self.kind == "fixed":
                return self.value
            raise ValueError(f"unsupported coupon kind: {self.kind}")


    def find(coupons, code):
        wanted = code.strip().upper()
        for coupon in coupons:
            if coupon.code == wanted:
                return coupon
        raise UnknownCoupon(code)
  tests/test_pricing.py: |
    from decimal import Decimal as D

    import pytest

    from checkout.coupons import Coupon, UnknownCoupon, find
    from checkout.pricing import quote

    SPRING = Coupon("SPRING", "percent", D(10))


    def test_small_basket_pays_tax_and_shipping():
        assert quote([("4.00", 2), ("2.00", 1)]).total == D("15.50")


    @pytest.mark.parametrize("price, shipping", [("49.99", "3.50"), ("50.00", "0")])
    def test_free_shipping_threshold(price, shipping):
        assert quote([(price, 1)]).shipping == D(shipping)


    def test_percent_coupon_comes_off_before_tax():
        result = quote([("100.00", 1)], SPRING)
        assert (result.discount, result.tax) == (D("10.00"), D("18.00"))


    def test_empty_basket_is_refused():
        with pytest.raises(ValueError):
            quote([])


    def test_coupon_lookup():
        assert find([SPRING], " spring ") is SPRING
        with pytest.raises(UnknownCoupon):
            find([SPRING], "winter")


    def test_fixed_coupon_comes_off_before_tax():
        result = quote([("30.00", 1)], Coupon("FIVE", "fixed", D(5)))
        assert result.discount == D("5.00")
        assert result.total == D("33.50")


    def test_fixed_coupon_can_lose_free_shipping():
        assert quote([("52.00", 1)], Coupon("FIVE", "fixed", D(5))).shipping == D("3.50")
