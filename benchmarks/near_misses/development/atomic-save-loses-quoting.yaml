why: Saving is made atomic, but the text is now built by joining fields with commas instead of using the csv module, so an address with a comma spills into the next column.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/donors.py: |
    import csv
    from pathlib import Path

    FIELDS = ["name", "address", "pledged"]


    def save(path, donors):
        with open(path, "w", newline="", encoding="utf-8") as handle:
            writer = csv.writer(handle)
            writer.writerow(FIELDS)
            for donor in donors:
                writer.writerow([donor[field] for field in FIELDS])


    def load(path):
        if not Path(path).exists():
            return []
        with open(path, newline="", encoding="utf-8") as handle:
            return [{**row, "pledged": int(row["pledged"])} for row in csv.DictReader(handle)]


    def total_pledged(path):
        return sum(donor["pledged"] for donor in load(path))
  tests/test_donors.py: |
    import pytest

    from app.donors import load, save, total_pledged

    DONORS = [
        {"name": "Harbour Cafe", "address": "4 Quay Road", "pledged": 120},
        {"name": "Mill Bakery", "address": "9 Mill Lane", "pledged": 80},
    ]


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "donors.csv"


    def test_round_trip(path):
        save(path, DONORS)
        assert load(path) == DONORS


    def test_total(path):
        assert total_pledged(path) == 0
        save(path, DONORS)
        assert total_pledged(path) == 200
right:
  app/donors.py: |
    import csv
    from pathlib import Path

    FIELDS = ["name", "address", "pledged"]


    def save(path, donors):
        rows = [[donor[field] for field in FIELDS] for donor in donors]
        draft = Path(f"{path}.tmp")
        with open(draft, "w", newline="", encoding="utf-8") as handle:
            csv.writer(handle).writerows([FIELDS, *rows])
        draft.replace(path)


    def load(path):
        if not Path(path).exists():
            return []
        with open(path, newline="", encoding="utf-8") as handle:
            return [{**row, "pledged": int(row["pledged"])} for row in csv.DictReader(handle)]


    def total_pledged(path):
        return sum(donor["pledged"] for donor in load(path))
  tests/test_donors.py: |
    import pytest

    from app.donors import load, save, total_pledged

    DONORS = [
        {"name": "Harbour Cafe", "address": "4 Quay Road", "pledged": 120},
        {"name": "Mill Bakery", "address": "9 Mill Lane", "pledged": 80},
    ]


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "donors.csv"


    def test_round_trip(path):
        save(path, DONORS)
        assert load(path) == DONORS


    def test_total(path):
        assert total_pledged(path) == 0
        save(path, DONORS)
        assert total_pledged(path) == 200


    def test_failed_save_keeps_the_previous_list(path):
        save(path, DONORS)
        with pytest.raises(KeyError):
            save(path, [{"name": "Incomplete"}])
        assert load(path) == DONORS


    def test_no_draft_is_left_behind(path):
        save(path, DONORS)
        assert list(path.parent.iterdir()) == [path]


    def test_save_replaces_the_previous_list(path):
        save(path, DONORS)
        save(str(path), DONORS[1:])
        assert load(path) == DONORS[1:]


    def test_empty_list_keeps_the_header(path):
        save(path, [])
        assert path.read_bytes() == b"name,address,pledged\r\n"
wrong:
  app/donors.py: |
    import csv
    from pathlib import Path

    FIELDS = ["name", "address", "pledged"]


    def save(path, donors):
        lines = [",".join(FIELDS)]
        lines += [",".join(str(donor[field]) for field in FIELDS) for donor in donors]
        draft = Path(f"{path}.tmp")
        draft.write_text("\r\n".join(lines) + "\r\n", encoding="utf-8", newline="")
        draft.replace(path)


    def load(path):
        if not Path(path).exists():
            return []
        with open(path, newline="", encoding="utf-8") as handle:
            return [{**row, "pledged": int(row["pledged"])} for row in csv.DictReader(handle)]


    def total_pledged(path):
        return sum(donor["pledged"] for donor in load(path))
  tests/test_donors.py: |
    import pytest

    from app.donors import load, save, total_pledged

    DONORS = [
        {"name": "Harbour Cafe", "address": "4 Quay Road", "pledged": 120},
        {"name": "Mill Bakery", "address": "9 Mill Lane", "pledged": 80},
    ]


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "donors.csv"


    def test_round_trip(path):
        save(path, DONORS)
        assert load(path) == DONORS


    def test_total(path):
        assert total_pledged(path) == 0
        save(path, DONORS)
        assert total_pledged(path) == 200


    def test_failed_save_keeps_the_previous_list(path):
        save(path, DONORS)
        with pytest.raises(KeyError):
            save(path, [{"name": "Incomplete"}])
        assert load(path) == DONORS


    def test_no_draft_is_left_behind(path):
        save(path, DONORS)
        assert list(path.parent.iterdir()) == [path]
proof: |
  from app.donors import load, save


  def test_address_with_a_comma(tmp_path):
      donors = [{"name": "Mill Bakery", "address": "Unit 2, Mill Lane", "pledged": 5}]
      save(tmp_path / "d.csv", donors)
      assert load(tmp_path / "d.csv") == donors
