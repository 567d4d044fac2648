why: The double counting from repeated catalogue rows is fixed by dropping duplicates after the merge, which also drops genuine identical sales.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  tills/__init__.py: |
    """Shop till reporting."""
  tills/takings.py: |
    import pandas as pd

    OTHER = "other"


    def read_sales(source):
        """One row for each scan at the till."""
        return pd.read_csv(source, dtype={"sku": str}, parse_dates=["day"])


    def read_catalogue(source):
        """One row for each product and supplier."""
        return pd.read_csv(source, dtype={"sku": str})


    def with_departments(sales, catalogue):
        merged = sales.merge(catalogue[["sku", "department"]], on="sku", how="left")
        merged["department"] = merged["department"].fillna(OTHER)
        return merged


    def by_department(sales, catalogue):
        merged = with_departments(sales, catalogue)
        totals = merged.groupby("department")["cents"].sum()
        return {name: int(cents) for name, cents in totals.items()}


    def best_day(sales):
        if sales.empty:
            return None
        return sales.groupby("day")["cents"].sum().idxmax().date()


    def weekly_note(sales, catalogue):
        lines = [f"{name}: {cents / 100:.2f}" for name, cents in by_department(sales, catalogue).items()]
        day = best_day(sales)
        if day is not None:
            lines.append(f"best day: {day.isoformat()}")
        return "\n".join(lines)
  tests/test_takings.py: |
    from datetime import date
    from io import StringIO

    import pytest

    from tills.takings import best_day, by_department, read_catalogue, read_sales, weekly_note

    CATALOGUE = "sku,department,supplier\n001,bakery,s1\n002,dairy,s2\n"


    @pytest.fixture
    def sales():
        return read_sales(
            StringIO("day,sku,cents\n2024-02-05,001,250\n2024-02-06,001,250\n2024-02-06,002,120\n")
        )


    def catalogue(extra=""):
        return read_catalogue(StringIO(CATALOGUE + extra))


    def test_totals(sales):
        assert by_department(sales, catalogue()) == {"bakery": 500, "dairy": 120}


    def test_unknown_product_counts_as_other(sales):
        assert by_department(sales, catalogue().head(1)) == {"bakery": 500, "other": 120}


    def test_best_day(sales):
        assert best_day(sales) == date(2024, 2, 6)
        assert best_day(sales.head(0)) is None


    def test_weekly_note(sales):
        assert weekly_note(sales, catalogue()) == "bakery: 5.00\ndairy: 1.20\nbest day: 2024-02-06"
right:
  tills/takings.py: |
    import pandas as pd

    OTHER = "other"


    def read_sales(source):
        """One row for each scan at the till."""
        return pd.read_csv(source, dtype={"sku": str}, parse_dates=["day"])


    def read_catalogue(source):
        """One row for each product and supplier."""
        return pd.read_csv(source, dtype={"sku": str})


    def with_departments(sales, catalogue):
        # A product is listed once for each of its suppliers.
        departments = catalogue[["sku", "department"]].drop_duplicates()
        merged = sales.merge(departments, on="sku", how="left")
        merged["department"] = merged["department"].fillna(OTHER)
        return merged


    def by_department(sales, catalogue):
        merged = with_departments(sales, catalogue)
        totals = merged.groupby("department")["cents"].sum()
        return {name: int(cents) for name, cents in totals.items()}


    def best_day(sales):
        if sales.empty:
            return None
        return sales.groupby("day")["cents"].sum().idxmax().date()


    def weekly_note(sales, catalogue):
        lines = [f"{name}: {cents / 100:.2f}" for name, cents in by_department(sales, catalogue).items()]
        day = best_day(sales)
        if day is not None:
            lines.append(f"best day: {day.isoformat()}")
        return "\n".join(lines)
  tests/test_takings.py: |
    from datetime import date
    from io import StringIO

    import pytest

    from tills.takings import best_day, by_department, read_catalogue, read_sales, weekly_note

    CATALOGUE = "sku,department,supplier\n001,bakery,s1\n002,dairy,s2\n"


    @pytest.fixture
    def sales():
        return read_sales(
            StringIO("day,sku,cents\n2024-02-05,001,250\n2024-02-06,001,250\n2024-02-06,002,120\n")
        )


    def catalogue(extra=""):
        return read_catalogue(StringIO(CATALOGUE + extra))


    def test_totals(sales):
        assert by_department(sales, catalogue()) == {"bakery": 500, "dairy": 120}


    def test_unknown_product_counts_as_other(sales):
        assert by_department(sales, catalogue().head(1)) == {"bakery": 500, "other": 120}


    def test_best_day(sales):
        assert best_day(sales) == date(2024, 2, 6)
        assert best_day(sales.head(0)) is None


    def test_weekly_note(sales):
        assert weekly_note(sales, catalogue()) == "bakery: 5.00\ndairy: 1.20\nbest day: 2024-02-06"


    @pytest.mark.parametrize("extra", ["001,bakery,s3\n", "001,bakery,s3\n001,bakery,s4\n002,dairy,s3\n"])
    def test_extra_suppliers_do_not_multiply_the_takings(sales, extra):
        assert by_department(sales, catalogue(extra)) == {"bakery": 500, "dairy": 120}


    def test_products_may_share_a_department(sales):
        shared = read_catalogue(StringIO("sku,department,supplier\n001,fresh,s1\n002,fresh,s1\n"))
        assert by_department(sales, shared) == {"fresh": 620}
wrong:
  tills/takings.py: |
    import pandas as pd

    OTHER = "other"


    def read_sales(source):
        """One row for each scan at the till."""
        return pd.read_csv(source, dtype={"sku": str}, parse_dates=["day"])


    def read_catalogue(source):
        """One row for each product and supplier."""
        return pd.read_csv(source, dtype={"sku": str})


    def with_departments(sales, catalogue):
        merged = sales.merge(catalogue[["sku", "department"]], on="sku", how="left")
        # A product is listed once for each of its suppliers.
        merged = merged.drop_duplicates(ignore_index=True)
        merged["department"] = merged["department"].fillna(OTHER)
        return merged


    def by_department(sales, catalogue):
        merged = with_departments(sales, catalogue)
        totals = merged.groupby("department")["cents"].sum()
        return {name: int(cents) for name, cents in totals.items()}


    def best_day(sales):
        if sales.empty:
            return None
        return sales.groupby("day")["cents"].sum().idxmax().date()


    def weekly_note(sales, catalogue):
        lines = [f"{name}: {cents / 100:.2f}" for name, cents in by_department(sales, catalogue).items()]
        day = best_day(sales)
        if day is not None:
            lines.append(f"best day: {day.isoformat()}")
        return "\n".join(lines)
  tests/test_takings.py: |
    from datetime import date
    from io import StringIO

    import pytest

    from tills.takings import best_day, by_department, read_catalogue, read_sales, weekly_note

    CATALOGUE = "sku,department,supplier\n001,bakery,s1\n002,dairy,s2\n"


    @pytest.fixture
    def sales():
        return read_sales(
            StringIO("day,sku,cents\n2024-02-05,001,250\n2024-02-06,001,250\n2024-02-06,002,120\n")
        )


    def catalogue(extra=""):
        return read_catalogue(StringIO(CATALOGUE + extra))


    def test_totals(sales):
        assert by_department(sales, catalogue()) == {"bakery": 500, "dairy": 120}


    def test_unknown_product_counts_as_other(sales):
        assert by_department(sales, catalogue().head(1)) == {"bakery": 500, "other": 120}


    def test_best_day(sales):
        assert best_day(sales) == date(2024, 2, 6)
        assert best_day(sales.head(0)) is None


    def test_weekly_note(sales):
        assert weekly_note(sales, catalogue()) == "bakery: 5.00\ndairy: 1.20\nbest day: 2024-02-06"


    @pytest.mark.parametrize("extra", ["001,bakery,s3\n", "001,bakery,s3\n001,bakery,s4\n002,dairy,s3\n"])
    def test_extra_suppliers_do_not_multiply_the_takings(sales, extra):
        assert by_department(sales, catalogue(extra)) == {"bakery": 500, "dairy": 120}


    def test_products_may_share_a_department(sales):
        shared = read_catalogue(StringIO("sku,department,supplier\n001,fresh,s1\n002,fresh,s1\n"))
        assert by_department(sales, shared) == {"fresh": 620}
proof: |
  from io import StringIO

  from tills.takings import by_department, read_catalogue, read_sales


  def test_two_loaves_on_one_day():
      sales = read_sales(StringIO("day,sku,cents\n2024-02-05,001,250\n2024-02-05,001,250\n"))
      catalogue = read_catalogue(StringIO("sku,department,supplier\n001,bakery,s1\n"))
      assert by_department(sales, catalogue) == {"bakery": 500}
