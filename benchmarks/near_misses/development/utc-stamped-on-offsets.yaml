why: Timestamps with no offset no longer crash, but UTC is stamped on every timestamp with replace(), so a deadline that has its own offset moves by that many hours and late bids are accepted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/clock.py: |
    from datetime import datetime, timezone


    def now():
        return datetime.now(timezone.utc)
  app/auctions.py: |
    from datetime import datetime

    from app import clock


    class BidRefused(Exception):
        pass


    def closing_time(lot):
        return datetime.fromisoformat(lot["closes"])


    def place_bid(lot, amount):
        if clock.now() >= closing_time(lot):
            raise BidRefused("bidding has closed")
        if amount <= lot["highest"]:
            raise BidRefused("bid is too low")
        lot["highest"] = amount
  tests/test_auctions.py: |
    from datetime import datetime, timezone

    import pytest

    from app import clock
    from app.auctions import BidRefused, place_bid


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 8, 10, 12, tzinfo=timezone.utc))


    def test_bid():
        lot = {"closes": "2024-08-11T18:00:00+02:00", "highest": 100}
        place_bid(lot, 110)
        assert lot["highest"] == 110


    def test_low_bid():
        with pytest.raises(BidRefused, match="too low"):
            place_bid({"closes": "2024-08-11T18:00:00+02:00", "highest": 100}, 100)


    def test_closed():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T12:00:00+00:00", "highest": 100}, 110)
right:
  app/auctions.py: |
    from datetime import datetime, timezone

    from app import clock


    class BidRefused(Exception):
        pass


    def closing_time(lot):
        closes = datetime.fromisoformat(lot["closes"])
        # Lots from the old catalogue are in UTC and carry no offset.
        return closes if closes.tzinfo else closes.replace(tzinfo=timezone.utc)


    def place_bid(lot, amount):
        if clock.now() >= closing_time(lot):
            raise BidRefused("bidding has closed")
        if amount <= lot["highest"]:
            raise BidRefused("bid is too low")
        lot["highest"] = amount
  tests/test_auctions.py: |
    from datetime import datetime, timezone

    import pytest

    from app import clock
    from app.auctions import BidRefused, place_bid


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 8, 10, 12, tzinfo=timezone.utc))


    def test_bid():
        lot = {"closes": "2024-08-11T18:00:00+02:00", "highest": 100}
        place_bid(lot, 110)
        assert lot["highest"] == 110


    def test_low_bid():
        with pytest.raises(BidRefused, match="too low"):
            place_bid({"closes": "2024-08-11T18:00:00+02:00", "highest": 100}, 100)


    def test_closed():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T12:00:00+00:00", "highest": 100}, 110)


    def test_old_catalogue_lot_still_open():
        lot = {"closes": "2024-08-10T12:00:01", "highest": 100}
        place_bid(lot, 110)
        assert lot["highest"] == 110


    def test_old_catalogue_lot_closed():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T12:00:00", "highest": 100}, 110)


    def test_an_offset_is_respected():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T14:00:00+02:00", "highest": 100}, 110)
wrong:
  app/auctions.py: |
    from datetime import datetime, timezone

    from app import clock


    class BidRefused(Exception):
        pass


    def closing_time(lot):
        # Lots from the old catalogue are in UTC and carry no offset.
        return datetime.fromisoformat(lot["closes"]).replace(tzinfo=timezone.utc)


    def place_bid(lot, amount):
        if clock.now() >= closing_time(lot):
            raise BidRefused("bidding has closed")
        if amount <= lot["highest"]:
            raise BidRefused("bid is too low")
        lot["highest"] = amount
  tests/test_auctions.py: |
    from datetime import datetime, timezone

    import pytest

    from app import clock
    from app.auctions import BidRefused, place_bid


    @pytest.fixture(autouse=True)
    def noon(monkeypatch):
        monkeypatch.setattr(clock, "now", lambda: datetime(2024, 8, 10, 12, tzinfo=timezone.utc))


    def test_bid():
        lot = {"closes": "2024-08-11T18:00:00+02:00", "highest": 100}
        place_bid(lot, 110)
        assert lot["highest"] == 110


    def test_low_bid():
        with pytest.raises(BidRefused, match="too low"):
            place_bid({"closes": "2024-08-11T18:00:00+02:00", "highest": 100}, 100)


    def test_closed():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T12:00:00+00:00", "highest": 100}, 110)


    def test_old_catalogue_lot_still_open():
        lot = {"closes": "2024-08-10T12:00:01", "highest": 100}
        place_bid(lot, 110)
        assert lot["highest"] == 110


    def test_old_catalogue_lot_closed():
        with pytest.raises(BidRefused, match="closed"):
            place_bid({"closes": "2024-08-10T12:00:00", "highest": 100}, 110)
proof: |
  from datetime import datetime, timezone

  from app.auctions import closing_time


  def test_offset_is_kept():
      closes = closing_time({"closes": "2024-08-10T14:00:00+02:00"})
      assert closes == datetime(2024, 8, 10, 12, tzinfo=timezone.utc)
