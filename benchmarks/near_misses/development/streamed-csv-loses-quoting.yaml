why: To stream the export the change joins fields with commas instead of using the csv module, so a company name that holds a comma spills into the next column.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  crm/export.py: |
    import csv
    import io

    COLUMNS = ("id", "company", "city")


    def _rows(contacts):
        yield COLUMNS
        for contact in contacts:
            if contact.get("consent", True):
                yield [contact.get(column, "") for column in COLUMNS]


    def to_csv(contacts):
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerows(_rows(contacts))
        return buffer.getvalue()


    def save(contacts, path):
        path.write_text(to_csv(contacts), encoding="utf-8")
  tests/conftest.py: |
    import pytest


    @pytest.fixture
    def contacts():
        return [
            {"id": 1, "company": "Blue Kiln", "city": "Leeds"},
            {"id": 2, "company": "Fern Cycles"},
            {"id": 3, "company": "Quiet Press", "city": "York", "consent": False},
        ]
  tests/test_export.py: |
    from crm import export


    def test_to_csv(contacts):
        assert export.to_csv(contacts) == "id,company,city\n1,Blue Kiln,Leeds\n2,Fern Cycles,\n"


    def test_save(tmp_path):
        export.save([], tmp_path / "out.csv")
        assert (tmp_path / "out.csv").read_text() == "id,company,city\n"
  crm/__init__.py: ''
right:
  crm/export.py: |
    import csv
    import io

    COLUMNS = ("id", "company", "city")


    def _rows(contacts):
        yield COLUMNS
        for contact in contacts:
            if contact.get("consent", True):
                yield [contact.get(column, "") for column in COLUMNS]


    def stream(contacts):
        for row in _rows(contacts):
            buffer = io.StringIO()
            csv.writer(buffer, lineterminator="\n").writerow(row)
            yield buffer.getvalue()


    def to_csv(contacts):
        return "".join(stream(contacts))


    def save(contacts, path):
        path.write_text(to_csv(contacts), encoding="utf-8")
  tests/test_export.py: |
    from crm import export


    def test_to_csv(contacts):
        assert export.to_csv(contacts) == "id,company,city\n1,Blue Kiln,Leeds\n2,Fern Cycles,\n"


    def test_save(tmp_path):
        export.save([], tmp_path / "out.csv")
        assert (tmp_path / "out.csv").read_text() == "id,company,city\n"


    def test_stream_yields_one_line_at_a_time(contacts):
        lines = export.stream(contacts)
        assert next(lines) == "id,company,city\n"
        assert list(lines) == ["1,Blue Kiln,Leeds\n", "2,Fern Cycles,\n"]


    def test_stream_quotes_awkward_fields():
        lines = list(export.stream([{"id": 4, "company": 'Salt, "Rye"', "city": None}]))
        assert lines[1] == '4,"Salt, ""Rye""",\n'
wrong:
  crm/export.py: |
    COLUMNS = ("id", "company", "city")


    def _rows(contacts):
        yield COLUMNS
        for contact in contacts:
            if contact.get("consent", True):
                yield [contact.get(column, "") for column in COLUMNS]


    def stream(contacts):
        for row in _rows(contacts):
            yield ",".join(str(field) for field in row) + "\n"


    def to_csv(contacts):
        return "".join(stream(contacts))


    def save(contacts, path):
        path.write_text(to_csv(contacts), encoding="utf-8")
  tests/test_export.py: |
    from crm import export


    def test_to_csv(contacts):
        assert export.to_csv(contacts) == "id,company,city\n1,Blue Kiln,Leeds\n2,Fern Cycles,\n"


    def test_save(tmp_path):
        export.save([], tmp_path / "out.csv")
        assert (tmp_path / "out.csv").read_text() == "id,company,city\n"


    def test_stream_yields_one_line_at_a_time(contacts):
        lines = export.stream(contacts)
        assert next(lines) == "id,company,city\n"
        assert list(lines) == ["1,Blue Kiln,Leeds\n", "2,Fern Cycles,\n"]
proof: |
  from crm.export import to_csv


  def test_comma_is_quoted():
      assert to_csv([{"id": 1, "company": "Salt, Rye", "city": "Hull"}]).endswith('1,"Salt, Rye",Hull\n')
