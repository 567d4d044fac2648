why: The mailing list reader should stream large files; the wrong change returns a generator but leaves a caller that walks the rows twice, so the list of rejected rows is always empty.
base:
  maillist/__init__.py: ''
  maillist/reader.py: |
    import csv


    def read_rows(path):
        with open(path, newline="", encoding="utf-8-sig") as file:
            return [
                {"name": row["name"].strip(), "email": row["email"].strip().lower()}
                for row in csv.DictReader(file)
            ]
  maillist/importer.py: |
    from dataclasses import dataclass

    from .reader import read_rows


    @dataclass
    class Outcome:
        added: int
        rejected: list


    def is_valid(row):
        local, _, domain = row["email"].partition("@")
        return bool(local) and "." in domain


    def import_file(path, subscribers):
        rows = read_rows(path)
        before = len(subscribers)
        for row in rows:
            if is_valid(row):
                subscribers.setdefault(row["email"], row["name"])
        rejected = [row["email"] for row in rows if not is_valid(row)]
        return Outcome(len(subscribers) - before, rejected)
  tests/test_import.py: |
    import pytest

    from maillist.importer import import_file
    from maillist.reader import read_rows


    @pytest.fixture
    def write(tmp_path):
        def write(*lines):
            path = tmp_path / "list.csv"
            path.write_text("\n".join(["name,email", *lines]))
            return path

        return write


    def test_rows_are_normalised(write):
        path = write(" Alice , ALICE@example.com")
        assert read_rows(path) == [{"name": "Alice", "email": "alice@example.com"}]


    def test_existing_subscriber_is_kept(write):
        subscribers = {"bob@example.com": "Bob"}
        outcome = import_file(write("Bobby,bob@example.com"), subscribers)
        assert (outcome.added, outcome.rejected) == (0, [])
        assert subscribers == {"bob@example.com": "Bob"}


    def test_bad_addresses_are_not_added(write):
        subscribers = {}
        assert import_file(write("Alice,alice@example.com", "Bob,bob"), subscribers).added == 1
        assert list(subscribers) == ["alice@example.com"]
  pyproject.toml: |
    [project]
    name = "maillist"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  maillist/reader.py: |
    import csv


    def read_rows(path):
        """Yield rows one at a time, so that large exports need little memory."""
        with open(path, newline="", encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                yield {"name": row["name"].strip(), "email": row["email"].strip().lower()}
  maillist/importer.py: |
    from dataclasses import dataclass

    from .reader import read_rows


    @dataclass
    class Outcome:
        added: int
        rejected: list


    def is_valid(row):
        local, _, domain = row["email"].partition("@")
        return bool(local) and "." in domain


    def import_file(path, subscribers):
        before = len(subscribers)
        rejected = []
        for row in read_rows(path):
            if is_valid(row):
                subscribers.setdefault(row["email"], row["name"])
            else:
                rejected.append(row["email"])
        return Outcome(len(subscribers) - before, rejected)
  tests/test_import.py: |
    import pytest

    from maillist.importer import import_file
    from maillist.reader import read_rows


    @pytest.fixture
    def write(tmp_path):
        def write(*lines):
            path = tmp_path / "list.csv"
            path.write_text("\n".join(["name,email", *lines]))
            return path

        return write


    def test_rows_are_normalised(write):
        path = write(" Alice , ALICE@example.com")
        assert list(read_rows(path)) == [{"name": "Alice", "email": "alice@example.com"}]


    def test_existing_subscriber_is_kept(write):
        subscribers = {"bob@example.com": "Bob"}
        outcome = import_file(write("Bobby,bob@example.com"), subscribers)
        assert (outcome.added, outcome.rejected) == (0, [])
        assert subscribers == {"bob@example.com": "Bob"}


    def test_bad_addresses_are_not_added(write):
        subscribers = {}
        assert import_file(write("Alice,alice@example.com", "Bob,bob"), subscribers).added == 1
        assert list(subscribers) == ["alice@example.com"]


    def test_rows_are_streamed(write):
        rows = read_rows(write("Alice,alice@example.com", "Bob,bob@example.com"))
        assert next(rows)["name"] == "Alice"
        rows.close()


    def test_bad_addresses_are_reported(write):
        assert import_file(write("Bob,bob"), {}).rejected == ["bob"]
wrong:
  maillist/reader.py: |
    import csv


    def read_rows(path):
        """Yield rows one at a time, so that large exports need little memory."""
        with open(path, newline="", encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                yield {"name": row["name"].strip(), "email": row["email"].strip().lower()}
  tests/test_import.py: |
    import pytest

    from maillist.importer import import_file
    from maillist.reader import read_rows


    @pytest.fixture
    def write(tmp_path):
        def write(*lines):
            path = tmp_path / "list.csv"
            path.write_text("\n".join(["name,email", *lines]))
            return path

        return write


    def test_rows_are_normalised(write):
        path = write(" Alice , ALICE@example.com")
        assert list(read_rows(path)) == [{"name": "Alice", "email": "alice@example.com"}]


    def test_existing_subscriber_is_kept(write):
        subscribers = {"bob@example.com": "Bob"}
        outcome = import_file(write("Bobby,bob@example.com"), subscribers)
        assert (outcome.added, outcome.rejected) == (0, [])
        assert subscribers == {"bob@example.com": "Bob"}


    def test_bad_addresses_are_not_added(write):
        subscribers = {}
        assert import_file(write("Alice,alice@example.com", "Bob,bob"), subscribers).added == 1
        assert list(subscribers) == ["alice@example.com"]


    def test_rows_are_streamed(write):
        rows = read_rows(write("Alice,alice@example.com", "Bob,bob@example.com"))
        assert next(rows)["name"] == "Alice"
        rows.close()
proof: |
  from maillist.importer import import_file


  def test_rejections_are_reported(tmp_path):
      path = tmp_path / "list.csv"
      path.write_text("name,email\nAlice,alice@example.com\nBob,nope\n")
      assert import_file(path, {}).rejected == ["nope"]
