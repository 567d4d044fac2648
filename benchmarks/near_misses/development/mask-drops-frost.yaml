why: The loop is refactored to groupby, which drops rows whose key is missing, and the label for them is filled in only afterwards, so claims with no cost centre vanish from the totals.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/expenses.py: |
    import pandas as pd

    UNASSIGNED = "unassigned"


    def read_claims(source):
        return pd.read_csv(source, dtype={"centre": "string", "cents": "int64"})


    def by_centre(claims):
        """Approved spending for each cost centre, in name order."""
        approved = claims[claims["status"] == "approved"]
        totals = {}
        for claim in approved.itertuples():
            centre = UNASSIGNED if pd.isna(claim.centre) else claim.centre
            totals[centre] = totals.get(centre, 0) + claim.cents
        return pd.DataFrame(sorted(totals.items()), columns=["centre", "cents"])


    def over_budget(claims, budgets):
        totals = by_centre(claims)
        return [row.centre for row in totals.itertuples() if row.cents > budgets.get(row.centre, 0)]
  tests/test_expenses.py: |
    from io import StringIO

    import pytest

    from app.expenses import by_centre, over_budget, read_claims

    HEADER = "centre,status,cents\n"


    @pytest.fixture
    def claims():
        rows = "sales,approved,900\nlab,approved,250\nsales,approved,100\nlab,refused,7000\n"
        return read_claims(StringIO(HEADER + rows))


    def test_totals(claims):
        assert by_centre(claims).to_dict("list") == {"centre": ["lab", "sales"], "cents": [250, 1000]}


    def test_over_budget(claims):
        assert over_budget(claims, {"lab": 250, "sales": 999}) == ["sales"]
right:
  app/expenses.py: |
    import pandas as pd

    UNASSIGNED = "unassigned"


    def read_claims(source):
        return pd.read_csv(source, dtype={"centre": "string", "cents": "int64"})


    def by_centre(claims):
        """Approved spending for each cost centre, in name order."""
        approved = claims[claims["status"] == "approved"]
        labelled = approved.fillna({"centre": UNASSIGNED})
        return labelled.groupby("centre", as_index=False)["cents"].sum()


    def over_budget(claims, budgets):
        totals = by_centre(claims)
        return [row.centre for row in totals.itertuples() if row.cents > budgets.get(row.centre, 0)]
  tests/test_expenses.py: |
    from io import StringIO

    import pytest

    from app.expenses import by_centre, over_budget, read_claims

    HEADER = "centre,status,cents\n"


    @pytest.fixture
    def claims():
        rows = "sales,approved,900\nlab,approved,250\nsales,approved,100\nlab,refused,7000\n"
        return read_claims(StringIO(HEADER + rows))


    def test_totals(claims):
        assert by_centre(claims).to_dict("list") == {"centre": ["lab", "sales"], "cents": [250, 1000]}


    def test_over_budget(claims):
        assert over_budget(claims, {"lab": 250, "sales": 999}) == ["sales"]


    def test_nothing_approved():
        totals = by_centre(read_claims(StringIO(HEADER + "lab,refused,10\n")))
        assert totals.to_dict("list") == {"centre": [], "cents": []}


    def test_claims_without_a_centre():
        claims = read_claims(StringIO(HEADER + ",approved,30\nlab,approved,5\n,approved,12\n"))
        assert by_centre(claims).to_dict("list") == {"centre": ["lab", "unassigned"], "cents": [5, 42]}
        assert claims["centre"].isna().sum() == 2
wrong:
  app/expenses.py: |
    import pandas as pd

    UNASSIGNED = "unassigned"


    def read_claims(source):
        return pd.read_csv(source, dtype={"centre": "string", "cents": "int64"})


    def by_centre(claims):
        """Approved spending for each cost centre, in name order."""
        approved = claims[claims["status"] == "approved"]
        totals = approved.groupby("centre", as_index=False)["cents"].sum()
        return totals.fillna({"centre": UNASSIGNED})


    def over_budget(claims, budgets):
        totals = by_centre(claims)
        return [row.centre for row in totals.itertuples() if row.cents > budgets.get(row.centre, 0)]
  tests/test_expenses.py: |
    from io import StringIO

    import pytest

    from app.expenses import by_centre, over_budget, read_claims

    HEADER = "centre,status,cents\n"


    @pytest.fixture
    def claims():
        rows = "sales,approved,900\nlab,approved,250\nsales,approved,100\nlab,refused,7000\n"
        return read_claims(StringIO(HEADER + rows))


    def test_totals(claims):
        assert by_centre(claims).to_dict("list") == {"centre": ["lab", "sales"], "cents": [250, 1000]}


    def test_over_budget(claims):
        assert over_budget(claims, {"lab": 250, "sales": 999}) == ["sales"]


    def test_nothing_approved():
        totals = by_centre(read_claims(StringIO(HEADER + "lab,refused,10\n")))
        assert totals.to_dict("list") == {"centre": [], "cents": []}
proof: |
  from io import StringIO

  from app.expenses import by_centre, read_claims


  def test_no_spending_is_lost():
      claims = read_claims(StringIO("centre,status,cents\nlab,approved,5\n,approved,30\n"))
      assert by_centre(claims)["cents"].sum() == 35
