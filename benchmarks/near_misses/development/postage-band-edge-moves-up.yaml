why: The if-chain becomes a table searched with bisect_right, so a parcel that weighs exactly a band's limit pays the next band's price.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  post/rates.py: |
    """Postage prices, in cents."""

    MAX_GRAMS = 20000
    EXPRESS_SURCHARGE = 400


    def band_price(grams):
        if grams <= 0 or grams > MAX_GRAMS:
            raise ValueError(f"cannot post {grams} g")
        if grams <= 100:
            return 150
        if grams <= 750:
            return 320
        if grams <= 2000:
            return 540
        return 1290


    def quote(weights, express=False):
        price = band_price(sum(weights))
        if express:
            price += EXPRESS_SURCHARGE
        return price
  tests/test_rates.py: |
    import pytest

    from post.rates import band_price, quote


    @pytest.mark.parametrize("grams, cents", [(40, 150), (500, 320), (1200, 540), (9000, 1290)])
    def test_band_price(grams, cents):
        assert band_price(grams) == cents


    @pytest.mark.parametrize("grams", [0, 20001])
    def test_unpostable_weight(grams):
        with pytest.raises(ValueError):
            band_price(grams)


    def test_express_quote():
        assert quote([200, 300], express=True) == 720
  post/__init__.py: ''
right:
  post/rates.py: |
    """Postage prices, in cents."""

    import bisect

    LIMITS = [100, 750, 2000]
    PRICES = [150, 320, 540, 1290]
    MAX_GRAMS = 20000
    EXPRESS_SURCHARGE = 400


    def band_price(grams):
        if grams <= 0 or grams > MAX_GRAMS:
            raise ValueError(f"cannot post {grams} g")
        return PRICES[bisect.bisect_left(LIMITS, grams)]


    def quote(weights, express=False):
        price = band_price(sum(weights))
        if express:
            price += EXPRESS_SURCHARGE
        return price
  tests/test_rates.py: |
    import pytest

    from post.rates import band_price, quote


    @pytest.mark.parametrize("grams, cents", [(40, 150), (500, 320), (1200, 540), (9000, 1290)])
    def test_band_price(grams, cents):
        assert band_price(grams) == cents


    @pytest.mark.parametrize("grams", [0, 20001])
    def test_unpostable_weight(grams):
        with pytest.raises(ValueError):
            band_price(grams)


    def test_express_quote():
        assert quote([200, 300], express=True) == 720


    @pytest.mark.parametrize(
        "grams, cents",
        [(1, 150), (100, 150), (101, 320), (750, 320), (751, 540), (2000, 540), (2001, 1290), (20000, 1290)],
    )
    def test_band_edges(grams, cents):
        assert band_price(grams) == cents
wrong:
  post/rates.py: |
    """Postage prices, in cents."""

    import bisect

    LIMITS = [100, 750, 2000]
    PRICES = [150, 320, 540, 1290]
    MAX_GRAMS = 20000
    EXPRESS_SURCHARGE = 400


    def band_price(grams):
        if grams <= 0 or grams > MAX_GRAMS:
            raise ValueError(f"cannot post {grams} g")
        return PRICES[bisect.bisect_right(LIMITS, grams)]


    def quote(weights, express=False):
        price = band_price(sum(weights))
        if express:
            price += EXPRESS_SURCHARGE
        return price
  tests/test_rates.py: |
    import pytest

    from post.rates import band_price, quote


    @pytest.mark.parametrize("grams, cents", [(40, 150), (500, 320), (1200, 540), (9000, 1290)])
    def test_band_price(grams, cents):
        assert band_price(grams) == cents


    @pytest.mark.parametrize("grams", [0, 20001])
    def test_unpostable_weight(grams):
        with pytest.raises(ValueError):
            band_price(grams)


    def test_express_quote():
        assert quote([200, 300], express=True) == 720


    @pytest.mark.parametrize("grams, cents", [(1, 150), (101, 320), (751, 540), (2001, 1290), (20000, 1290)])
    def test_band_edges(grams, cents):
        assert band_price(grams) == cents
proof: |
  from post.rates import band_price


  def test_limit_belongs_to_its_band():
      assert band_price(750) == 320
