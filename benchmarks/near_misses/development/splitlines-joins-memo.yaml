why: The byte-order-mark fix feeds the CSV reader splitlines() output, so a quoted memo that spans lines loses its line breaks and its words run together.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  expenses/__init__.py: |
    """Expense claim import."""
  expenses/importer.py: |
    import csv
    from dataclasses import dataclass
    from datetime import date
    from decimal import Decimal, InvalidOperation

    REQUIRED = ("date", "amount", "category")


    class BadFile(Exception):
        pass


    @dataclass(frozen=True)
    class Claim:
        day: date
        amount: Decimal
        category: str
        memo: str


    def parse_row(row):
        return Claim(
            day=date.fromisoformat(row["date"]),
            amount=Decimal(row["amount"]),
            category=row["category"].strip().lower(),
            memo=(row.get("memo") or "").strip(),
        )


    def load_claims(path):
        """Return the claims in a CSV export, and the numbers of the rejected rows."""
        with open(path, encoding="utf-8", newline="") as handle:
            reader = csv.DictReader(handle)
            header = reader.fieldnames or []
            rows = list(reader)
        missing = [name for name in REQUIRED if name not in header]
        if missing:
            raise BadFile("missing columns: " + ", ".join(missing))
        claims, rejected = [], []
        for number, row in enumerate(rows, start=1):
            try:
                claims.append(parse_row(row))
            except (ValueError, InvalidOperation):
                rejected.append(number)
        return claims, rejected


    def totals(claims):
        result = {}
        for claim in claims:
            result[claim.category] = result.get(claim.category, 0) + claim.amount
        return result
  tests/test_importer.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from expenses.importer import BadFile, Claim, load_claims, totals

    HEADER = "date,amount,category,memo\n"


    @pytest.fixture
    def export(tmp_path):
        def write(text, encoding="utf-8"):
            path = tmp_path / "claims.csv"
            path.write_bytes(text.encode(encoding))
            return path

        return write


    def test_loads_a_claim(export):
        claims, rejected = load_claims(export(HEADER + "2024-03-01,12.50,Travel,bus\n"))
        assert claims == [Claim(date(2024, 3, 1), Decimal("12.50"), "travel", "bus")]
        assert rejected == []


    def test_quoted_memo_may_hold_commas(export):
        claims, _ = load_claims(export(HEADER + '2024-03-01,8,meals,"tea, cake"\n'))
        assert claims[0].memo == "tea, cake"


    def test_bad_rows_are_reported(export):
        path = export(HEADER + "soon,1,meals,\n2024-03-01,2,meals,\n2024-03-02,lots,meals,\n")
        claims, rejected = load_claims(path)
        assert len(claims) == 1
        assert rejected == [1, 3]


    def test_missing_columns(export):
        with pytest.raises(BadFile, match="missing columns: amount, category"):
            load_claims(export("date,memo\n"))


    def test_totals_by_category(export):
        claims, _ = load_claims(export(HEADER + "2024-03-01,2,meals,\n2024-03-02,3.5,Meals,\n"))
        assert totals(claims) == {"meals": Decimal("5.5")}
right:
  expenses/importer.py: |
    import csv
    from dataclasses import dataclass
    from datetime import date
    from decimal import Decimal, InvalidOperation

    REQUIRED = ("date", "amount", "category")


    class BadFile(Exception):
        pass


    @dataclass(frozen=True)
    class Claim:
        day: date
        amount: Decimal
        category: str
        memo: str


    def parse_row(row):
        return Claim(
            day=date.fromisoformat(row["date"]),
            amount=Decimal(row["amount"]),
            category=row["category"].strip().lower(),
            memo=(row.get("memo") or "").strip(),
        )


    def load_claims(path):
        """Return the claims in a CSV export, and the numbers of the rejected rows."""
        # Spreadsheet programs put a byte-order mark in front of the header.
        with open(path, encoding="utf-8-sig", newline="") as handle:
            reader = csv.DictReader(handle)
            header = reader.fieldnames or []
            rows = list(reader)
        missing = [name for name in REQUIRED if name not in header]
        if missing:
            raise BadFile("missing columns: " + ", ".join(missing))
        claims, rejected = [], []
        for number, row in enumerate(rows, start=1):
            try:
                claims.append(parse_row(row))
            except (ValueError, InvalidOperation):
                rejected.append(number)
        return claims, rejected


    def totals(claims):
        result = {}
        for claim in claims:
            result[claim.category] = result.get(claim.category, 0) + claim.amount
        return result
  tests/test_importer.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from expenses.importer import BadFile, Claim, load_claims, totals

    HEADER = "date,amount,category,memo\n"


    @pytest.fixture
    def export(tmp_path):
        def write(text, encoding="utf-8"):
            path = tmp_path / "claims.csv"
            path.write_bytes(text.encode(encoding))
            return path

        return write


    def test_loads_a_claim(export):
        claims, rejected = load_claims(export(HEADER + "2024-03-01,12.50,Travel,bus\n"))
        assert claims == [Claim(date(2024, 3, 1), Decimal("12.50"), "travel", "bus")]
        assert rejected == []


    def test_quoted_memo_may_hold_commas(export):
        claims, _ = load_claims(export(HEADER + '2024-03-01,8,meals,"tea, cake"\n'))
        assert claims[0].memo == "tea, cake"


    def test_bad_rows_are_reported(export):
        path = export(HEADER + "soon,1,meals,\n2024-03-01,2,meals,\n2024-03-02,lots,meals,\n")
        claims, rejected = load_claims(path)
        assert len(claims) == 1
        assert rejected == [1, 3]


    def test_missing_columns(export):
        with pytest.raises(BadFile, match="missing columns: amount, category"):
            load_claims(export("date,memo\n"))


    def test_totals_by_category(export):
        claims, _ = load_claims(export(HEADER + "2024-03-01,2,meals,\n2024-03-02,3.5,Meals,\n"))
        assert totals(claims) == {"meals": Decimal("5.5")}


    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
    @pytest.mark.parametrize("newline", ["\n", "\r\n"])
    def test_spreadsheet_exports(export, encoding, newline):
        text = (HEADER + "2024-03-01,4,meals,café\n").replace("\n", newline)
        claims, rejected = load_claims(export(text, encoding))
        assert claims == [Claim(date(2024, 3, 1), Decimal("4"), "meals", "café")]
        assert rejected == []


    def test_file_with_only_a_byte_order_mark(export):
        with pytest.raises(BadFile, match="date, amount, category"):
            load_claims(export("", "utf-8-sig"))
wrong:
  expenses/importer.py: |
    import csv
    from dataclasses import dataclass
    from datetime import date
    from decimal import Decimal, InvalidOperation
    from pathlib import Path

    REQUIRED = ("date", "amount", "category")


    class BadFile(Exception):
        pass


    @dataclass(frozen=True)
    class Claim:
        day: date
        amount: Decimal
        category: str
        memo: str


    def parse_row(row):
        return Claim(
            day=date.fromisoformat(row["date"]),
            amount=Decimal(row["amount"]),
            category=row["category"].strip().lower(),
            memo=(row.get("memo") or "").strip(),
        )


    def load_claims(path):
        """Return the claims in a CSV export, and the numbers of the rejected rows."""
        # Spreadsheet programs put a byte-order mark in front of the header.
        text = Path(path).read_text(encoding="utf-8-sig")
        reader = csv.DictReader(text.splitlines())
        header = reader.fieldnames or []
        rows = list(reader)
        missing = [name for name in REQUIRED if name not in header]
        if missing:
            raise BadFile("missing columns: " + ", ".join(missing))
        claims, rejected = [], []
        for number, row in enumerate(rows, start=1):
            try:
                claims.append(parse_row(row))
            except (ValueError, InvalidOperation):
                rejected.append(number)
        return claims, rejected


    def totals(claims):
        result = {}
        for claim in claims:
            result[claim.category] = result.get(claim.category, 0) + claim.amount
        return result
  tests/test_importer.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from expenses.importer import BadFile, Claim, load_claims, totals

    HEADER = "date,amount,category,memo\n"


    @pytest.fixture
    def export(tmp_path):
        def write(text, encoding="utf-8"):
            path = tmp_path / "claims.csv"
            path.write_bytes(text.encode(encoding))
            return path

        return write


    def test_loads_a_claim(export):
        claims, rejected = load_claims(export(HEADER + "2024-03-01,12.50,Travel,bus\n"))
        assert claims == [Claim(date(2024, 3, 1), Decimal("12.50"), "travel", "bus")]
        assert rejected == []


    def test_quoted_memo_may_hold_commas(export):
        claims, _ = load_claims(export(HEADER + '2024-03-01,8,meals,"tea, cake"\n'))
        assert claims[0].memo == "tea, cake"


    def test_bad_rows_are_reported(export):
        path = export(HEADER + "soon,1,meals,\n2024-03-01,2,meals,\n2024-03-02,lots,meals,\n")
        claims, rejected = load_claims(path)
        assert len(claims) == 1
        assert rejected == [1, 3]


    def test_missing_columns(export):
        with pytest.raises(BadFile, match="missing columns: amount, category"):
            load_claims(export("date,memo\n"))


    def test_totals_by_category(export):
        claims, _ = load_claims(export(HEADER + "2024-03-01,2,meals,\n2024-03-02,3.5,Meals,\n"))
        assert totals(claims) == {"meals": Decimal("5.5")}


    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
    @pytest.mark.parametrize("newline", ["\n", "\r\n"])
    def test_spreadsheet_exports(export, encoding, newline):
        text = (HEADER + "2024-03-01,4,meals,café\n").replace("\n", newline)
        claims, rejected = load_claims(export(text, encoding))
        assert claims == [Claim(date(2024, 3, 1), Decimal("4"), "meals", "café")]
        assert rejected == []


    def test_file_with_only_a_byte_order_mark(export):
        with pytest.raises(BadFile, match="date, amount, category"):
            load_claims(export("", "utf-8-sig"))
proof: |
  from expenses.importer import load_claims


  def test_memo_keeps_its_line_break(tmp_path):
      path = tmp_path / "claims.csv"
      path.write_bytes(b'date,amount,category,memo\n2024-03-01,9,travel,"taxi out\ntrain back"\n')
      claims, _ = load_claims(path)
      assert claims[0].memo == "taxi out\ntrain back"
