why: Stock is now checked and taken line by line, so an order refused at a later line leaves its earlier lines deducted with no reservation to release.
base:
  pyproject.toml: |
    [project]
    name = "stockroom"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  stockroom/__init__.py: |
    """The stockroom application."""
  stockroom/stock.py: |
    from collections import Counter


    class OutOfStock(Exception):
        def __init__(self, sku):
            super().__init__(f"not enough of {sku}")
            self.sku = sku


    class Stockroom:
        def __init__(self, on_hand, alerts, reorder_at=2):
            self._free = Counter(on_hand)
            self._held = {}
            self._alerts = alerts
            self._reorder_at = reorder_at

        def available(self, sku):
            return self._free[sku]

        def receive(self, sku, quantity):
            self._free[sku] += quantity

        def reserve(self, order_id, lines):
            """Hold stock for an order's (sku, quantity) lines."""
            if order_id in self._held:
                return
            for sku, quantity in lines:
                if self._free[sku] < quantity:
                    raise OutOfStock(sku)
            for sku, quantity in lines:
                self._free[sku] -= quantity
            self._held[order_id] = list(lines)
            self._warn_if_low({sku for sku, _ in lines})

        def release(self, order_id):
            for sku, quantity in self._held.pop(order_id, []):
                self._free[sku] += quantity

        def _warn_if_low(self, skus):
            for sku in sorted(skus):
                if self._free[sku] <= self._reorder_at:
                    self._alerts.low_stock(sku, self._free[sku])
  tests/test_stock.py: |
    import pytest

    from stockroom.stock import OutOfStock, Stockroom


    class RecordedAlerts(list):
        def low_stock(self, sku, left):
            self.append((sku, left))


    @pytest.fixture
    def alerts():
        return RecordedAlerts()


    @pytest.fixture
    def room(alerts):
        return Stockroom({"bolt": 10, "nut": 5}, alerts)


    def test_reserve_and_release(room):
        room.reserve("o1", [("bolt", 4), ("nut", 1)])
        assert (room.available("bolt"), room.available("nut")) == (6, 4)
        room.release("o1")
        assert (room.available("bolt"), room.available("nut")) == (10, 5)


    def test_reserving_twice_holds_once(room):
        room.reserve("o1", [("bolt", 4)])
        room.reserve("o1", [("bolt", 4)])
        assert room.available("bolt") == 6


    def test_shortage(room):
        with pytest.raises(OutOfStock, match="nut"):
            room.reserve("o1", [("nut", 6)])
        assert room.available("nut") == 5


    def test_low_stock_alert(room, alerts):
        room.reserve("o1", [("bolt", 1), ("nut", 3)])
        assert alerts == [("nut", 2)]
right:
  stockroom/stock.py: |
    from collections import Counter


    class OutOfStock(Exception):
        def __init__(self, sku):
            super().__init__(f"not enough of {sku}")
            self.sku = sku


    class Stockroom:
        def __init__(self, on_hand, alerts, reorder_at=2):
            self._free = Counter(on_hand)
            self._held = {}
            self._alerts = alerts
            self._reorder_at = reorder_at

        def available(self, sku):
            return self._free[sku]

        def receive(self, sku, quantity):
            self._free[sku] += quantity

        def reserve(self, order_id, lines):
            """Hold stock for an order's (sku, quantity) lines."""
            if order_id in self._held:
                return
            wanted = Counter()
            for sku, quantity in lines:
                wanted[sku] += quantity
                if self._free[sku] < wanted[sku]:
                    raise OutOfStock(sku)
            for sku, quantity in lines:
                self._free[sku] -= quantity
            self._held[order_id] = list(lines)
            self._warn_if_low({sku for sku, _ in lines})

        def release(self, order_id):
            for sku, quantity in self._held.pop(order_id, []):
                self._free[sku] += quantity

        def _warn_if_low(self, skus):
            for sku in sorted(skus):
                if self._free[sku] <= self._reorder_at:
                    self._alerts.low_stock(sku, self._free[sku])
  tests/test_stock.py: |
    import pytest

    from stockroom.stock import OutOfStock, Stockroom


    class RecordedAlerts(list):
        def low_stock(self, sku, left):
            self.append((sku, left))


    @pytest.fixture
    def alerts():
        return RecordedAlerts()


    @pytest.fixture
    def room(alerts):
        return Stockroom({"bolt": 10, "nut": 5}, alerts)


    def test_reserve_and_release(room):
        room.reserve("o1", [("bolt", 4), ("nut", 1)])
        assert (room.available("bolt"), room.available("nut")) == (6, 4)
        room.release("o1")
        assert (room.available("bolt"), room.available("nut")) == (10, 5)


    def test_reserving_twice_holds_once(room):
        room.reserve("o1", [("bolt", 4)])
        room.reserve("o1", [("bolt", 4)])
        assert room.available("bolt") == 6


    def test_shortage(room):
        with pytest.raises(OutOfStock, match="nut"):
            room.reserve("o1", [("nut", 6)])
        assert room.available("nut") == 5


    def test_low_stock_alert(room, alerts):
        room.reserve("o1", [("bolt", 1), ("nut", 3)])
        assert alerts == [("nut", 2)]


    def test_repeated_sku_cannot_oversell(room, alerts):
        with pytest.raises(OutOfStock) as caught:
            room.reserve("o1", [("nut", 3), ("nut", 3)])
        assert caught.value.sku == "nut"
        assert room.available("nut") == 5
        assert alerts == []


    def test_repeated_sku_may_take_everything(room, alerts):
        room.reserve("o1", [("nut", 3), ("bolt", 1), ("nut", 2)])
        assert room.available("nut") == 0
        assert alerts == [("nut", 0)]
        room.release("o1")
        assert room.available("nut") == 5
wrong:
  stockroom/stock.py: |
    from collections import Counter


    class OutOfStock(Exception):
        def __init__(self, sku):
            super().__init__(f"not enough of {sku}")
            self.sku = sku


    class Stockroom:
        def __init__(self, on_hand, alerts, reorder_at=2):
            self._free = Counter(on_hand)
            self._held = {}
            self._alerts = alerts
            self._reorder_at = reorder_at

        def available(self, sku):
            return self._free[sku]

        def receive(self, sku, quantity):
            self._free[sku] += quantity

        def reserve(self, order_id, lines):
            """Hold stock for an order's (sku, quantity) lines."""
            if order_id in self._held:
                return
            for sku, quantity in lines:
                if self._free[sku] < quantity:
                    raise OutOfStock(sku)
                # Deduct straight away, so a repeated SKU sees what is really left.
                self._free[sku] -= quantity
            self._held[order_id] = list(lines)
            self._warn_if_low({sku for sku, _ in lines})

        def release(self, order_id):
            for sku, quantity in self._held.pop(order_id, []):
                self._free[sku] += quantity

        def _warn_if_low(self, skus):
            for sku in sorted(skus):
                if self._free[sku] <= self._reorder_at:
                    self._alerts.low_stock(sku, self._free[sku])
  tests/test_stock.py: |
    import pytest

    from stockroom.stock import OutOfStock, Stockroom


    class RecordedAlerts(list):
        def low_stock(self, sku, left):
            self.append((sku, left))


    @pytest.fixture
    def alerts():
        return RecordedAlerts()


    @pytest.fixture
    def room(alerts):
        return Stockroom({"bolt": 10, "nut": 5}, alerts)


    def test_reserve_and_release(room):
        room.reserve("o1", [("bolt", 4), ("nut", 1)])
        assert (room.available("bolt"), room.available("nut")) == (6, 4)
        room.release("o1")
        assert (room.available("bolt"), room.available("nut")) == (10, 5)


    def test_reserving_twice_holds_once(room):
        room.reserve("o1", [("bolt", 4)])
        room.reserve("o1", [("bolt", 4)])
        assert room.available("bolt") == 6


    def test_shortage(room):
        with pytest.raises(OutOfStock, match="nut"):
            room.reserve("o1", [("nut", 6)])
        assert room.available("nut") == 5


    def test_low_stock_alert(room, alerts):
        room.reserve("o1", [("bolt", 1), ("nut", 3)])
        assert alerts == [("nut", 2)]


    def test_repeated_sku_cannot_oversell(room, alerts):
        with pytest.raises(OutOfStock) as caught:
            room.reserve("o1", [("nut", 3), ("nut", 3)])
        assert caught.value.sku == "nut"
        assert room.available("nut") >= 0
        assert alerts == []


    def test_repeated_sku_may_take_everything(room, alerts):
        room.reserve("o1", [("nut", 3), ("bolt", 1), ("nut", 2)])
        assert room.available("nut") == 0
        assert alerts == [("nut", 0)]
        room.release("o1")
        assert room.available("nut") == 5
proof: |
  from unittest.mock import Mock

  import pytest

  from stockroom.stock import OutOfStock, Stockroom


  def test_refused_order_takes_nothing():
      room = Stockroom({"bolt": 10, "nut": 1}, Mock())
      with pytest.raises(OutOfStock):
          room.reserve("o1", [("bolt", 4), ("nut", 2)])
      assert room.available("bolt") == 10
