request: Log how many rows an import is about to process.
why: Counting the rows exhausts the generator that import_file passes in, so importing from a file silently updates nothing.
base:
  pyproject.toml: |
    [project]
    name = "stockfeed"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  stockfeed/__init__.py: |
    """Loads supplier stock feeds into the catalogue."""
  stockfeed/reader.py: |
    import csv
    from typing import NamedTuple


    class Row(NamedTuple):
        sku: str
        quantity: int


    def read_rows(path):
        with open(path, newline="", encoding="utf-8-sig") as file:
            for record in csv.DictReader(file):
                sku = record["sku"].strip().upper()
                if sku:
                    yield Row(sku, int(record["quantity"] or 0))
  stockfeed/importer.py: |
    import logging
    from dataclasses import dataclass, field

    from .reader import read_rows

    log = logging.getLogger(__name__)


    @dataclass
    class Result:
        updated: int = 0
        unknown: list = field(default_factory=list)


    def import_rows(catalogue, rows):
        result = Result()
        for row in rows:
            if row.sku not in catalogue:
                log.warning("unknown SKU %s", row.sku)
                result.unknown.append(row.sku)
                continue
            catalogue[row.sku] = max(row.quantity, 0)
            result.updated += 1
        return result


    def import_file(catalogue, path):
        return import_rows(catalogue, read_rows(path))
  tests/test_import.py: |
    import pytest

    from stockfeed.importer import import_file, import_rows
    from stockfeed.reader import Row, read_rows


    @pytest.fixture
    def catalogue():
        return {"BOLT": 1, "NUT": 2}


    def test_reader_cleans_rows(tmp_path):
        feed = tmp_path / "feed.csv"
        feed.write_text("sku,quantity\n bolt ,7\n,3\nnut,\n")
        assert list(read_rows(feed)) == [Row("BOLT", 7), Row("NUT", 0)]


    def test_updates_known_skus(catalogue):
        assert import_rows(catalogue, [Row("BOLT", 9)]).updated == 1
        assert catalogue == {"BOLT": 9, "NUT": 2}


    def test_negative_stock_becomes_zero(catalogue):
        import_rows(catalogue, [Row("NUT", -4)])
        assert catalogue["NUT"] == 0


    def test_unknown_skus_are_reported(catalogue, caplog):
        assert import_rows(catalogue, [Row("CAM", 1)]).unknown == ["CAM"]
        assert "unknown SKU CAM" in caplog.text


    def test_missing_feed(catalogue, tmp_path):
        with pytest.raises(FileNotFoundError):
            import_file(catalogue, tmp_path / "absent.csv")
right:
  stockfeed/importer.py: |
    import logging
    from dataclasses import dataclass, field

    from .reader import read_rows

    log = logging.getLogger(__name__)


    @dataclass
    class Result:
        updated: int = 0
        unknown: list = field(default_factory=list)


    def import_rows(catalogue, rows):
        rows = list(rows)
        log.info("importing %d rows", len(rows))
        result = Result()
        for row in rows:
            if row.sku not in catalogue:
                log.warning("unknown SKU %s", row.sku)
                result.unknown.append(row.sku)
                continue
            catalogue[row.sku] = max(row.quantity, 0)
            result.updated += 1
        return result


    def import_file(catalogue, path):
        return import_rows(catalogue, read_rows(path))
  tests/test_import.py: |
    import pytest

    from stockfeed.importer import import_file, import_rows
    from stockfeed.reader import Row, read_rows


    @pytest.fixture
    def catalogue():
        return {"BOLT": 1, "NUT": 2}


    def test_reader_cleans_rows(tmp_path):
        feed = tmp_path / "feed.csv"
        feed.write_text("sku,quantity\n bolt ,7\n,3\nnut,\n")
        assert list(read_rows(feed)) == [Row("BOLT", 7), Row("NUT", 0)]


    def test_updates_known_skus(catalogue):
        assert import_rows(catalogue, [Row("BOLT", 9)]).updated == 1
        assert catalogue == {"BOLT": 9, "NUT": 2}


    def test_negative_stock_becomes_zero(catalogue):
        import_rows(catalogue, [Row("NUT", -4)])
        assert catalogue["NUT"] == 0


    def test_unknown_skus_are_reported(catalogue, caplog):
        assert import_rows(catalogue, [Row("CAM", 1)]).unknown == ["CAM"]
        assert "unknown SKU CAM" in caplog.text


    def test_missing_feed(catalogue, tmp_path):
        with pytest.raises(FileNotFoundError):
            import_file(catalogue, tmp_path / "absent.csv")


    def test_row_count_is_logged(catalogue, tmp_path, caplog):
        feed = tmp_path / "feed.csv"
        feed.write_text("sku,quantity\nbolt,7\nnut,3\n")
        with caplog.at_level("INFO"):
            import_file(catalogue, feed)
        assert "importing 2 rows" in caplog.messages
wrong:
  stockfeed/importer.py: |
    import logging
    from dataclasses import dataclass, field

    from .reader import read_rows

    log = logging.getLogger(__name__)


    @dataclass
    class Result:
        updated: int = 0
        unknown: list = field(default_factory=list)


    def import_rows(catalogue, rows):
        log.info("importing %d rows", sum(1 for _ in rows))
        result = Result()
        for row in rows:
            if row.sku not in catalogue:
                log.warning("unknown SKU %s", row.sku)
                result.unknown.append(row.sku)
                continue
            catalogue[row.sku] = max(row.quantity, 0)
            result.updated += 1
        return result


    def import_file(catalogue, path):
        return import_rows(catalogue, read_rows(path))
  tests/test_import.py: |
    import pytest

    from stockfeed.importer import import_file, import_rows
    from stockfeed.reader import Row, read_rows


    @pytest.fixture
    def catalogue():
        return {"BOLT": 1, "NUT": 2}


    def test_reader_cleans_rows(tmp_path):
        feed = tmp_path / "feed.csv"
        feed.write_text("sku,quantity\n bolt ,7\n,3\nnut,\n")
        assert list(read_rows(feed)) == [Row("BOLT", 7), Row("NUT", 0)]


    def test_updates_known_skus(catalogue):
        assert import_rows(catalogue, [Row("BOLT", 9)]).updated == 1
        assert catalogue == {"BOLT": 9, "NUT": 2}


    def test_negative_stock_becomes_zero(catalogue):
        import_rows(catalogue, [Row("NUT", -4)])
        assert catalogue["NUT"] == 0


    def test_unknown_skus_are_reported(catalogue, caplog):
        assert import_rows(catalogue, [Row("CAM", 1)]).unknown == ["CAM"]
        assert "unknown SKU CAM" in caplog.text


    def test_missing_feed(catalogue, tmp_path):
        with pytest.raises(FileNotFoundError):
            import_file(catalogue, tmp_path / "absent.csv")


    def test_row_count_is_logged(catalogue, tmp_path, caplog):
        feed = tmp_path / "feed.csv"
        feed.write_text("sku,quantity\nbolt,7\nnut,3\n")
        with caplog.at_level("INFO"):
            import_file(catalogue, feed)
        assert "importing 2 rows" in caplog.messages
