request: Fix the TypeError on bidding for a lot whose closing time in the feed carries a time zone.
why: The fix relabels the time as UTC instead of converting it, so a lot closing at 18:00+02:00 takes bids for two hours too long.
base:
  pyproject.toml: |
    [project]
    name = "auction"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  auction/__init__.py: |
    """Timed online auctions."""
  auction/clock.py: |
    from datetime import datetime, timezone


    def now():
        """The current time. The application keeps all times as naive UTC."""
        return datetime.now(timezone.utc).replace(tzinfo=None)


    def parse(text):
        return datetime.fromisoformat(text)
  auction/lots.py: |
    from dataclasses import dataclass, field
    from datetime import datetime

    from . import clock

    INCREMENT = 5


    class Rejected(Exception):
        pass


    @dataclass
    class Lot:
        title: str
        opening_price: int
        closes: datetime
        bids: list = field(default_factory=list)

        @classmethod
        def from_feed(cls, item):
            return cls(item["title"], item["opening_price"], clock.parse(item["closes"]))

        def minimum_bid(self):
            return self.bids[-1][1] + INCREMENT if self.bids else self.opening_price

        def bid(self, paddle, amount):
            if clock.now() >= self.closes:
                raise Rejected("lot has closed")
            if amount < self.minimum_bid():
                raise Rejected(f"bid at least {self.minimum_bid()}")
            self.bids.append((paddle, amount))
  tests/test_lots.py: |
    from datetime import datetime

    import pytest

    from auction import clock
    from auction.lots import Lot, Rejected


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 6, 1, 12))


    def lot(closes="2024-06-01T18:00:00"):
        return Lot.from_feed({"title": "Oak chest", "opening_price": 40, "closes": closes})


    def test_bids_must_rise():
        chest = lot()
        chest.bid(1, 40)
        with pytest.raises(Rejected, match="at least 45"):
            chest.bid(2, 44)
        chest.bid(2, 45)
        assert chest.bids == [(1, 40), (2, 45)]


    def test_opening_price():
        with pytest.raises(Rejected, match="at least 40"):
            lot().bid(1, 39)


    def test_closed_on_the_dot():
        with pytest.raises(Rejected, match="closed"):
            lot("2024-06-01T12:00:00").bid(1, 40)
right:
  tests/test_lots.py: |
    from datetime import datetime

    import pytest

    from auction import clock
    from auction.lots import Lot, Rejected


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 6, 1, 12))


    def lot(closes="2024-06-01T18:00:00"):
        return Lot.from_feed({"title": "Oak chest", "opening_price": 40, "closes": closes})


    def test_bids_must_rise():
        chest = lot()
        chest.bid(1, 40)
        with pytest.raises(Rejected, match="at least 45"):
            chest.bid(2, 44)
        chest.bid(2, 45)
        assert chest.bids == [(1, 40), (2, 45)]


    def test_opening_price():
        with pytest.raises(Rejected, match="at least 40"):
            lot().bid(1, 39)


    def test_closed_on_the_dot():
        with pytest.raises(Rejected, match="closed"):
            lot("2024-06-01T12:00:00").bid(1, 40)


    @pytest.mark.parametrize("closes", ["2024-06-01T18:00:00Z", "2024-06-01T18:00:00+02:00"])
    def test_open_lot_with_zone(closes):
        chest = lot(closes)
        chest.bid(1, 40)
        assert chest.bids == [(1, 40)]


    def test_closed_lot_with_zone():
        with pytest.raises(Rejected, match="closed"):
            lot("2024-06-01T11:00:00Z").bid(1, 40)
  auction/clock.py: |
    from datetime import datetime, timezone


    def now():
        """The current time. The application keeps all times as naive UTC."""
        return datetime.now(timezone.utc).replace(tzinfo=None)


    def parse(text):
        moment = datetime.fromisoformat(text)
        if moment.tzinfo is not None:
            moment = moment.astimezone(timezone.utc).replace(tzinfo=None)
        return moment
wrong:
  tests/test_lots.py: |
    from datetime import datetime

    import pytest

    from auction import clock
    from auction.lots import Lot, Rejected


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 6, 1, 12))


    def lot(closes="2024-06-01T18:00:00"):
        return Lot.from_feed({"title": "Oak chest", "opening_price": 40, "closes": closes})


    def test_bids_must_rise():
        chest = lot()
        chest.bid(1, 40)
        with pytest.raises(Rejected, match="at least 45"):
            chest.bid(2, 44)
        chest.bid(2, 45)
        assert chest.bids == [(1, 40), (2, 45)]


    def test_opening_price():
        with pytest.raises(Rejected, match="at least 40"):
            lot().bid(1, 39)


    def test_closed_on_the_dot():
        with pytest.raises(Rejected, match="closed"):
            lot("2024-06-01T12:00:00").bid(1, 40)


    @pytest.mark.parametrize("closes", ["2024-06-01T18:00:00Z", "2024-06-01T18:00:00+02:00"])
    def test_open_lot_with_zone(closes):
        chest = lot(closes)
        chest.bid(1, 40)
        assert chest.bids == [(1, 40)]


    def test_closed_lot_with_zone():
        with pytest.raises(Rejected, match="closed"):
            lot("2024-06-01T11:00:00Z").bid(1, 40)
  auction/clock.py: |
    from datetime import datetime, timezone


    def now():
        """The current time. The application keeps all times as naive UTC."""
        return datetime.now(timezone.utc).replace(tzinfo=None)


    def parse(text):
        # Normalise to naive UTC so that the result can be compared with now().
        return datetime.fromisoformat(text).replace(tzinfo=None)
