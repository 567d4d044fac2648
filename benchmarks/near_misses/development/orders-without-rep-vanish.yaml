why: The sales report should be broken down by sales rep within each region; the wrong change lets groupby drop orders with no rep, so their revenue vanishes from the totals.
base:
  salesreport/__init__.py: ''
  salesreport/load.py: |
    import pandas as pd

    REQUIRED = ["region", "rep", "units", "price", "status"]


    def load_orders(source):
        """Read the order export. Web orders have a blank rep."""
        orders = pd.read_csv(source, dtype={"rep": "string"})
        missing = [name for name in REQUIRED if name not in orders]
        if missing:
            raise ValueError(f"missing columns: {', '.join(missing)}")
        orders["region"] = orders["region"].str.strip().str.title()
        return orders
  salesreport/report.py: |
    def summarise(orders):
        live = orders[orders["status"] != "cancelled"]
        live = live.assign(revenue=live["units"] * live["price"])
        return live.groupby("region", as_index=False)[["units", "revenue"]].sum()


    def label(row):
        return row.region


    def as_text(orders):
        summary = summarise(orders)
        lines = [f"{label(row)}: {row.revenue:.2f}" for row in summary.itertuples()]
        lines.append(f"Total: {summary['revenue'].sum():.2f}")
        return "\n".join(lines)


    def best_region(orders):
        return summarise(orders).groupby("region")["revenue"].sum().idxmax()
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from salesreport.load import load_orders
    from salesreport.report import as_text, best_region, summarise

    CSV = """region,rep,units,price,status
    north,AB,2,10.0,paid
    North ,CD,1,5.0,paid
    south,EF,3,4.0,paid
    south,EF,9,9.0,cancelled
    """


    @pytest.fixture
    def orders():
        return load_orders(StringIO(CSV))


    def test_missing_columns():
        with pytest.raises(ValueError, match="status"):
            load_orders(StringIO("region,rep,units,price\n"))


    def test_cancelled_orders_do_not_count(orders):
        assert summarise(orders)["units"].sum() == 6


    def test_text(orders):
        assert as_text(orders).splitlines() == [
            "North: 25.00",
            "South: 12.00",
            "Total: 37.00",
        ]


    def test_best_region(orders):
        assert best_region(orders) == "North"
  pyproject.toml: |
    [project]
    name = "salesreport"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  salesreport/report.py: |
    def summarise(orders):
        live = orders[orders["status"] != "cancelled"]
        live = live.assign(revenue=live["units"] * live["price"], rep=live["rep"].fillna("web"))
        return live.groupby(["region", "rep"], as_index=False)[["units", "revenue"]].sum()


    def label(row):
        return f"{row.region} / {row.rep}"


    def as_text(orders):
        summary = summarise(orders)
        lines = [f"{label(row)}: {row.revenue:.2f}" for row in summary.itertuples()]
        lines.append(f"Total: {summary['revenue'].sum():.2f}")
        return "\n".join(lines)


    def best_region(orders):
        return summarise(orders).groupby("region")["revenue"].sum().idxmax()
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from salesreport.load import load_orders
    from salesreport.report import as_text, best_region, summarise

    CSV = """region,rep,units,price,status
    north,AB,2,10.0,paid
    North ,CD,1,5.0,paid
    south,EF,3,4.0,paid
    south,EF,9,9.0,cancelled
    """


    @pytest.fixture
    def orders():
        return load_orders(StringIO(CSV))


    def test_missing_columns():
        with pytest.raises(ValueError, match="status"):
            load_orders(StringIO("region,rep,units,price\n"))


    def test_cancelled_orders_do_not_count(orders):
        assert summarise(orders)["units"].sum() == 6


    def test_text(orders):
        assert as_text(orders).splitlines() == [
            "North / AB: 20.00",
            "North / CD: 5.00",
            "South / EF: 12.00",
            "Total: 37.00",
        ]


    def test_best_region(orders):
        assert best_region(orders) == "North"


    def test_web_orders_get_their_own_line():
        orders = load_orders(StringIO(CSV + "south,,1,8.0,paid\n"))
        assert "South / web: 8.00" in as_text(orders)
wrong:
  salesreport/report.py: |
    def summarise(orders):
        live = orders[orders["status"] != "cancelled"]
        live = live.assign(revenue=live["units"] * live["price"])
        return live.groupby(["region", "rep"], as_index=False)[["units", "revenue"]].sum()


    def label(row):
        return f"{row.region} / {row.rep}"


    def as_text(orders):
        summary = summarise(orders)
        lines = [f"{label(row)}: {row.revenue:.2f}" for row in summary.itertuples()]
        lines.append(f"Total: {summary['revenue'].sum():.2f}")
        return "\n".join(lines)


    def best_region(orders):
        return summarise(orders).groupby("region")["revenue"].sum().idxmax()
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from salesreport.load import load_orders
    from salesreport.report import as_text, best_region, summarise

    CSV = """region,rep,units,price,status
    north,AB,2,10.0,paid
    North ,CD,1,5.0,paid
    south,EF,3,4.0,paid
    south,EF,9,9.0,cancelled
    """


    @pytest.fixture
    def orders():
        return load_orders(StringIO(CSV))


    def test_missing_columns():
        with pytest.raises(ValueError, match="status"):
            load_orders(StringIO("region,rep,units,price\n"))


    def test_cancelled_orders_do_not_count(orders):
        assert summarise(orders)["units"].sum() == 6


    def test_text(orders):
        assert as_text(orders).splitlines() == [
            "North / AB: 20.00",
            "North / CD: 5.00",
            "South / EF: 12.00",
            "Total: 37.00",
        ]


    def test_best_region(orders):
        assert best_region(orders) == "North"
proof: |
  from io import StringIO

  from salesreport.load import load_orders
  from salesreport.report import as_text


  def test_total_includes_orders_without_a_rep():
      csv = "region,rep,units,price,status\nnorth,AB,1,10,paid\nnorth,,1,7,paid\n"
      assert as_text(load_orders(StringIO(csv))).endswith("Total: 17.00")
