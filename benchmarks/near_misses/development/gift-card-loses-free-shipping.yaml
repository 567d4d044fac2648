why: Gift cards are left out of the discount by filtering the lines that the subtotal also feeds to the shipping rule, so a basket that reaches the free-shipping threshold with a gift card is now charged for shipping.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  basket/__init__.py: |
    """Bookshop basket pricing."""
  basket/pricing.py: |
    from dataclasses import dataclass

    FREE_SHIPPING_FROM = 4000
    SHIPPING = 395
    CODES = {"SPRING10": 10, "STAFF25": 25}


    class UnknownCode(Exception):
        pass


    @dataclass(frozen=True)
    class Line:
        kind: str  # "book", "stationery" or "gift_card"
        cents: int
        quantity: int = 1

        @property
        def total(self):
            return self.cents * self.quantity


    @dataclass(frozen=True)
    class Quote:
        goods: int
        discount: int
        shipping: int

        @property
        def payable(self):
            return self.goods - self.discount + self.shipping


    def percent_off(code):
        if code is None:
            return 0
        try:
            return CODES[code.strip().upper()]
        except KeyError:
            raise UnknownCode(code) from None


    def quote(lines, code=None):
        subtotal = sum(line.total for line in lines)
        discount = subtotal * percent_off(code) // 100
        free = not lines or subtotal - discount >= FREE_SHIPPING_FROM
        return Quote(subtotal, discount, 0 if free else SHIPPING)
  tests/test_pricing.py: |
    import pytest

    from basket.pricing import Line, Quote, UnknownCode, quote


    def test_small_basket_pays_shipping():
        assert quote([Line("book", 899, 2), Line("stationery", 200)]).payable == 2393


    @pytest.mark.parametrize("cents, shipping", [(3999, 395), (4000, 0)])
    def test_free_shipping_threshold(cents, shipping):
        assert quote([Line("book", cents)]).shipping == shipping


    def test_discount_counts_against_the_threshold():
        assert quote([Line("book", 4200)], " spring10 ") == Quote(4200, 420, 395)


    def test_unknown_code():
        with pytest.raises(UnknownCode):
            quote([Line("book", 100)], "FREE")


    def test_empty_basket():
        assert quote([]).payable == 0
right:
  basket/pricing.py: |
    from dataclasses import dataclass

    FREE_SHIPPING_FROM = 4000
    SHIPPING = 395
    CODES = {"SPRING10": 10, "STAFF25": 25}


    class UnknownCode(Exception):
        pass


    @dataclass(frozen=True)
    class Line:
        kind: str  # "book", "stationery" or "gift_card"
        cents: int
        quantity: int = 1

        @property
        def total(self):
            return self.cents * self.quantity


    @dataclass(frozen=True)
    class Quote:
        goods: int
        discount: int
        shipping: int

        @property
        def payable(self):
            return self.goods - self.discount + self.shipping


    def percent_off(code):
        if code is None:
            return 0
        try:
            return CODES[code.strip().upper()]
        except KeyError:
            raise UnknownCode(code) from None


    def quote(lines, code=None):
        subtotal = sum(line.total for line in lines)
        eligible = sum(line.total for line in lines if line.kind != "gift_card")
        discount = eligible * percent_off(code) // 100
        free = not lines or subtotal - discount >= FREE_SHIPPING_FROM
        return Quote(subtotal, discount, 0 if free else SHIPPING)
  tests/test_pricing.py: |
    import pytest

    from basket.pricing import Line, Quote, UnknownCode, quote


    def test_small_basket_pays_shipping():
        assert quote([Line("book", 899, 2), Line("stationery", 200)]).payable == 2393


    @pytest.mark.parametrize("cents, shipping", [(3999, 395), (4000, 0)])
    def test_free_shipping_threshold(cents, shipping):
        assert quote([Line("book", cents)]).shipping == shipping


    def test_discount_counts_against_the_threshold():
        assert quote([Line("book", 4200)], " spring10 ") == Quote(4200, 420, 395)


    def test_unknown_code():
        with pytest.raises(UnknownCode):
            quote([Line("book", 100)], "FREE")


    def test_empty_basket():
        assert quote([]).payable == 0


    def test_codes_do_not_apply_to_gift_cards():
        lines = [Line("book", 1000), Line("stationery", 300, 2), Line("gift_card", 1000, 2)]
        assert quote(lines, "STAFF25") == Quote(3600, 400, 395)


    def test_basket_of_gift_cards_gets_no_discount():
        assert quote([Line("gift_card", 2500)], "SPRING10") == Quote(2500, 0, 395)


    def test_large_basket_with_a_gift_card():
        assert quote([Line("book", 6005), Line("gift_card", 1000)], "SPRING10") == Quote(7005, 600, 0)
wrong:
  basket/pricing.py: |
    from dataclasses import dataclass

    FREE_SHIPPING_FROM = 4000
    SHIPPING = 395
    CODES = {"SPRING10": 10, "STAFF25": 25}


    class UnknownCode(Exception):
        pass


    @dataclass(frozen=True)
    class Line:
        kind: str  # "book", "stationery" or "gift_card"
        cents: int
        quantity: int = 1

        @property
        def total(self):
            return self.cents * self.quantity


    @dataclass(frozen=True)
    class Quote:
        goods: int
        discount: int
        shipping: int

        @property
        def payable(self):
            return self.goods - self.discount + self.shipping


    def percent_off(code):
        if code is None:
            return 0
        try:
            return CODES[code.strip().upper()]
        except KeyError:
            raise UnknownCode(code) from None


    def quote(lines, code=None):
        gift_cards = sum(line.total for line in lines if line.kind == "gift_card")
        subtotal = sum(line.total for line in lines) - gift_cards
        discount = subtotal * percent_off(code) // 100
        free = not lines or subtotal - discount >= FREE_SHIPPING_FROM
        return Quote(subtotal + gift_cards, discount, 0 if free else SHIPPING)
  tests/test_pricing.py: |
    import pytest

    from basket.pricing import Line, Quote, UnknownCode, quote


    def test_small_basket_pays_shipping():
        assert quote([Line("book", 899, 2), Line("stationery", 200)]).payable == 2393


    @pytest.mark.parametrize("cents, shipping", [(3999, 395), (4000, 0)])
    def test_free_shipping_threshold(cents, shipping):
        assert quote([Line("book", cents)]).shipping == shipping


    def test_discount_counts_against_the_threshold():
        assert quote([Line("book", 4200)], " spring10 ") == Quote(4200, 420, 395)


    def test_unknown_code():
        with pytest.raises(UnknownCode):
            quote([Line("book", 100)], "FREE")


    def test_empty_basket():
        assert quote([]).payable == 0


    def test_codes_do_not_apply_to_gift_cards():
        lines = [Line("book", 1000), Line("stationery", 300, 2), Line("gift_card", 1000, 2)]
        assert quote(lines, "STAFF25") == Quote(3600, 400, 395)


    def test_basket_of_gift_cards_gets_no_discount():
        assert quote([Line("gift_card", 2500)], "SPRING10") == Quote(2500, 0, 395)


    def test_large_basket_with_a_gift_card():
        assert quote([Line("book", 6005), Line("gift_card", 1000)], "SPRING10") == Quote(7005, 600, 0)
proof: |
  from basket.pricing import Line, quote


  def test_gift_card_counts_towards_free_shipping():
      assert quote([Line("book", 2000), Line("gift_card", 2500)]).shipping == 0
