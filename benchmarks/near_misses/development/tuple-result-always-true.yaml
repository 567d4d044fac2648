why: check() now returns (ok, reason), but the untested kiosk still uses the result as a bool, and a tuple is always true, so it accepts spent vouchers.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  vouchers/rules.py: |
    def check(voucher, basket_cents):
        if voucher["uses_left"] < 1:
            return False
        if basket_cents < voucher["minimum"]:
            return False
        return True
  vouchers/shop.py: |
    from vouchers.rules import check


    def apply(voucher, basket_cents):
        if not check(voucher, basket_cents):
            return {"total": basket_cents, "error": "voucher refused"}
        return {"total": basket_cents - voucher["off"]}
  vouchers/kiosk.py: |
    from vouchers import rules


    def best_total(wallet, basket_cents):
        """The lowest total that any one voucher in the wallet gives."""
        usable = [voucher for voucher in wallet if rules.check(voucher, basket_cents)]
        discount = max((voucher["off"] for voucher in usable), default=0)
        return basket_cents - discount
  tests/test_shop.py: |
    import pytest

    from vouchers.shop import apply


    @pytest.fixture
    def voucher():
        return {"off": 500, "minimum": 2000, "uses_left": 1}


    def test_discount(voucher):
        assert apply(voucher, 2000) == {"total": 1500}


    def test_small_basket_pays_in_full(voucher):
        assert apply(voucher, 1999)["total"] == 1999
  vouchers/__init__.py: ''
right:
  vouchers/rules.py: |
    def check(voucher, basket_cents):
        """Return (ok, reason)."""
        if voucher["uses_left"] < 1:
            return False, "used up"
        if basket_cents < voucher["minimum"]:
            return False, "basket too small"
        return True, None
  vouchers/shop.py: |
    from vouchers.rules import check


    def apply(voucher, basket_cents):
        ok, reason = check(voucher, basket_cents)
        if not ok:
            return {"total": basket_cents, "error": f"voucher refused: {reason}"}
        return {"total": basket_cents - voucher["off"]}
  vouchers/kiosk.py: |
    from vouchers import rules


    def best_total(wallet, basket_cents):
        """The lowest total that any one voucher in the wallet gives."""
        usable = [voucher for voucher in wallet if rules.check(voucher, basket_cents)[0]]
        discount = max((voucher["off"] for voucher in usable), default=0)
        return basket_cents - discount
  tests/test_shop.py: |
    import pytest

    from vouchers.shop import apply


    @pytest.fixture
    def voucher():
        return {"off": 500, "minimum": 2000, "uses_left": 1}


    def test_discount(voucher):
        assert apply(voucher, 2000) == {"total": 1500}


    def test_small_basket_pays_in_full(voucher):
        assert apply(voucher, 1999)["total"] == 1999


    @pytest.mark.parametrize("uses, cents, reason", [(0, 2000, "used up"), (1, 1999, "basket too small")])
    def test_refusal_gives_the_reason(voucher, uses, cents, reason):
        voucher["uses_left"] = uses
        assert apply(voucher, cents) == {"total": cents, "error": f"voucher refused: {reason}"}
  tests/test_kiosk.py: |
    from vouchers.kiosk import best_total


    def test_only_usable_vouchers_count():
        wallet = [{"off": 900, "minimum": 0, "uses_left": 0}, {"off": 200, "minimum": 0, "uses_left": 1}]
        assert best_total(wallet, 3000) == 2800
wrong:
  vouchers/rules.py: |
    def check(voucher, basket_cents):
        """Return (ok, reason)."""
        if voucher["uses_left"] < 1:
            return False, "used up"
        if basket_cents < voucher["minimum"]:
            return False, "basket too small"
        return True, None
  vouchers/shop.py: |
    from vouchers.rules import check


    def apply(voucher, basket_cents):
        ok, reason = check(voucher, basket_cents)
        if not ok:
            return {"total": basket_cents, "error": f"voucher refused: {reason}"}
        return {"total": basket_cents - voucher["off"]}
  tests/test_shop.py: |
    import pytest

    from vouchers.shop import apply


    @pytest.fixture
    def voucher():
        return {"off": 500, "minimum": 2000, "uses_left": 1}


    def test_discount(voucher):
        assert apply(voucher, 2000) == {"total": 1500}


    def test_small_basket_pays_in_full(voucher):
        assert apply(voucher, 1999)["total"] == 1999


    @pytest.mark.parametrize("uses, cents, reason", [(0, 2000, "used up"), (1, 1999, "basket too small")])
    def test_refusal_gives_the_reason(voucher, uses, cents, reason):
        voucher["uses_left"] = uses
        assert apply(voucher, cents) == {"total": cents, "error": f"voucher refused: {reason}"}
proof: |
  from vouchers.kiosk import best_total


  def test_spent_voucher_gives_nothing():
      assert best_total([{"off": 900, "minimum": 0, "uses_left": 0}], 3000) == 3000
