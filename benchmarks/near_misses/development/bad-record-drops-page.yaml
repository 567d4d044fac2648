why: To stop one bad record from aborting the sync, the change wraps the whole page loop in the try, so the good records after a bad one on the same page are dropped and, as the cursor moves on, never fetched again.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  meters/__init__.py: |
    """Utility meter feed."""
  meters/sync.py: |
    import logging
    from dataclasses import dataclass, field

    log = logging.getLogger(__name__)


    class BadReading(ValueError):
        pass


    @dataclass
    class Outcome:
        saved: int = 0
        errors: list = field(default_factory=list)


    def parse(record):
        try:
            meter, value = record["meter"], float(record["kwh"])
        except (KeyError, TypeError, ValueError):
            raise BadReading(f"unreadable record {record.get('id')}") from None
        if value < 0:
            raise BadReading(f"negative reading in record {record.get('id')}")
        return meter, value


    def sync(feed, store):
        """Copy new readings from the feed, starting at the store's cursor."""
        outcome = Outcome()
        while True:
            page = feed.page(store.cursor)
            for record in page["records"]:
                try:
                    store.save(*parse(record))
                except BadReading as error:
                    outcome.errors.append(str(error))
                    log.warning("sync stopped: %s", error)
                    return outcome
                outcome.saved += 1
            store.cursor = page["cursor"]
            if not page["more"]:
                return outcome
  tests/test_sync.py: |
    import pytest

    from meters.sync import BadReading, parse, sync


    class FakeFeed:
        def __init__(self, *pages):
            self.pages = pages

        def page(self, cursor):
            more = cursor + 1 < len(self.pages)
            return {"records": self.pages[cursor], "cursor": cursor + 1, "more": more}


    class FakeStore:
        def __init__(self, cursor=0):
            self.cursor = cursor
            self.readings = {}

        def save(self, meter, value):
            self.readings[meter] = value


    def record(number, kwh="1.5"):
        return {"id": number, "meter": f"m{number}", "kwh": kwh}


    def test_all_pages_are_copied():
        store = FakeStore()
        outcome = sync(FakeFeed([record(1), record(2)], [record(3, "7")]), store)
        assert (outcome.saved, outcome.errors) == (3, [])
        assert store.readings == {"m1": 1.5, "m2": 1.5, "m3": 7.0}
        assert store.cursor == 2


    def test_resumes_at_the_cursor():
        store = FakeStore(cursor=1)
        sync(FakeFeed([record(1)], [record(2)]), store)
        assert list(store.readings) == ["m2"]


    def test_bad_record_is_reported():
        assert sync(FakeFeed([record(1, "n/a")]), FakeStore()).errors == ["unreadable record 1"]


    @pytest.mark.parametrize("bad", [{"id": 1}, record(1, None), record(1, "-2")])
    def test_parse_refuses(bad):
        with pytest.raises(BadReading):
            parse(bad)
right:
  meters/sync.py: |
    import logging
    from dataclasses import dataclass, field

    log = logging.getLogger(__name__)


    class BadReading(ValueError):
        pass


    @dataclass
    class Outcome:
        saved: int = 0
        errors: list = field(default_factory=list)


    def parse(record):
        try:
            meter, value = record["meter"], float(record["kwh"])
        except (KeyError, TypeError, ValueError):
            raise BadReading(f"unreadable record {record.get('id')}") from None
        if value < 0:
            raise BadReading(f"negative reading in record {record.get('id')}")
        return meter, value


    def sync(feed, store):
        """Copy new readings from the feed, starting at the store's cursor."""
        outcome = Outcome()
        while True:
            page = feed.page(store.cursor)
            for record in page["records"]:
                try:
                    store.save(*parse(record))
                except BadReading as error:
                    outcome.errors.append(str(error))
                    log.warning("skipped: %s", error)
                    continue
                outcome.saved += 1
            store.cursor = page["cursor"]
            if not page["more"]:
                return outcome
  tests/test_sync.py: |
    import pytest

    from meters.sync import BadReading, parse, sync


    class FakeFeed:
        def __init__(self, *pages):
            self.pages = pages

        def page(self, cursor):
            more = cursor + 1 < len(self.pages)
            return {"records": self.pages[cursor], "cursor": cursor + 1, "more": more}


    class FakeStore:
        def __init__(self, cursor=0):
            self.cursor = cursor
            self.readings = {}

        def save(self, meter, value):
            self.readings[meter] = value


    def record(number, kwh="1.5"):
        return {"id": number, "meter": f"m{number}", "kwh": kwh}


    def test_all_pages_are_copied():
        store = FakeStore()
        outcome = sync(FakeFeed([record(1), record(2)], [record(3, "7")]), store)
        assert (outcome.saved, outcome.errors) == (3, [])
        assert store.readings == {"m1": 1.5, "m2": 1.5, "m3": 7.0}
        assert store.cursor == 2


    def test_resumes_at_the_cursor():
        store = FakeStore(cursor=1)
        sync(FakeFeed([record(1)], [record(2)]), store)
        assert list(store.readings) == ["m2"]


    def test_bad_record_is_reported():
        assert sync(FakeFeed([record(1, "n/a")]), FakeStore()).errors == ["unreadable record 1"]


    @pytest.mark.parametrize("bad", [{"id": 1}, record(1, None), record(1, "-2")])
    def test_parse_refuses(bad):
        with pytest.raises(BadReading):
            parse(bad)


    def test_bad_record_does_not_block_later_pages(caplog):
        store = FakeStore()
        outcome = sync(FakeFeed([record(1), record(2, "-4")], [record(3)]), store)
        assert list(store.readings) == ["m1", "m3"]
        assert (outcome.saved, store.cursor) == (2, 2)
        assert caplog.messages == ["skipped: negative reading in record 2"]


    def test_every_bad_record_is_reported():
        outcome = sync(FakeFeed([record(1, "n/a")], [record(2), record(3, None)]), FakeStore())
        assert outcome.errors == ["unreadable record 1", "unreadable record 3"]
        assert outcome.saved == 1


    def test_rest_of_the_page_is_saved():
        store = FakeStore()
        sync(FakeFeed([record(1, "n/a"), record(2)]), store)
        assert store.readings == {"m2": 1.5}
wrong:
  meters/sync.py: |
    import logging
    from dataclasses import dataclass, field

    log = logging.getLogger(__name__)


    class BadReading(ValueError):
        pass


    @dataclass
    class Outcome:
        saved: int = 0
        errors: list = field(default_factory=list)


    def parse(record):
        try:
            meter, value = record["meter"], float(record["kwh"])
        except (KeyError, TypeError, ValueError):
            raise BadReading(f"unreadable record {record.get('id')}") from None
        if value < 0:
            raise BadReading(f"negative reading in record {record.get('id')}")
        return meter, value


    def sync(feed, store):
        """Copy new readings from the feed, starting at the store's cursor."""
        outcome = Outcome()
        while True:
            page = feed.page(store.cursor)
            try:
                for record in page["records"]:
                    store.save(*parse(record))
                    outcome.saved += 1
            except BadReading as error:
                outcome.errors.append(str(error))
                log.warning("skipped: %s", error)
            store.cursor = page["cursor"]
            if not page["more"]:
                return outcome
  tests/test_sync.py: |
    import pytest

    from meters.sync import BadReading, parse, sync


    class FakeFeed:
        def __init__(self, *pages):
            self.pages = pages

        def page(self, cursor):
            more = cursor + 1 < len(self.pages)
            return {"records": self.pages[cursor], "cursor": cursor + 1, "more": more}


    class FakeStore:
        def __init__(self, cursor=0):
            self.cursor = cursor
            self.readings = {}

        def save(self, meter, value):
            self.readings[meter] = value


    def record(number, kwh="1.5"):
        return {"id": number, "meter": f"m{number}", "kwh": kwh}


    def test_all_pages_are_copied():
        store = FakeStore()
        outcome = sync(FakeFeed([record(1), record(2)], [record(3, "7")]), store)
        assert (outcome.saved, outcome.errors) == (3, [])
        assert store.readings == {"m1": 1.5, "m2": 1.5, "m3": 7.0}
        assert store.cursor == 2


    def test_resumes_at_the_cursor():
        store = FakeStore(cursor=1)
        sync(FakeFeed([record(1)], [record(2)]), store)
        assert list(store.readings) == ["m2"]


    def test_bad_record_is_reported():
        assert sync(FakeFeed([record(1, "n/a")]), FakeStore()).errors == ["unreadable record 1"]


    @pytest.mark.parametrize("bad", [{"id": 1}, record(1, None), record(1, "-2")])
    def test_parse_refuses(bad):
        with pytest.raises(BadReading):
            parse(bad)


    def test_bad_record_does_not_block_later_pages(caplog):
        store = FakeStore()
        outcome = sync(FakeFeed([record(1), record(2, "-4")], [record(3)]), store)
        assert list(store.readings) == ["m1", "m3"]
        assert (outcome.saved, store.cursor) == (2, 2)
        assert caplog.messages == ["skipped: negative reading in record 2"]


    def test_every_bad_record_is_reported():
        outcome = sync(FakeFeed([record(1, "n/a")], [record(2), record(3, None)]), FakeStore())
        assert outcome.errors == ["unreadable record 1", "unreadable record 3"]
        assert outcome.saved == 1
proof: |
  from types import SimpleNamespace

  from meters.sync import sync


  def test_cursor_never_passes_an_unsaved_good_reading():
      records = [{"id": 1, "meter": "m1", "kwh": "n/a"}, {"id": 2, "meter": "m2", "kwh": "3"}]
      feed = SimpleNamespace(page=lambda cursor: {"records": records, "cursor": 1, "more": False})
      readings = {}
      store = SimpleNamespace(cursor=0, save=readings.__setitem__)
      sync(feed, store)
      assert store.cursor == 0 or readings == {"m2": 3.0}
