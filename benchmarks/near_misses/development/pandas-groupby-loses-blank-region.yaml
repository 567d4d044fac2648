why: The row loop becomes a groupby, which drops missing keys, so sales with no region vanish from the report instead of counting as "unassigned".
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  sales/report.py: |
    import pandas as pd


    def load(source):
        return pd.read_csv(source, usecols=["region", "units", "price"])


    def revenue_by_region(frame):
        totals = {}
        for row in frame.itertuples():
            region = "unassigned" if pd.isna(row.region) else row.region
            totals[region] = totals.get(region, 0) + row.units * row.price
        return dict(sorted(totals.items()))


    def render(frame):
        totals = revenue_by_region(frame)
        lines = [f"{region}: {amount}" for region, amount in totals.items()]
        lines.append(f"total: {sum(totals.values())}")
        return "\n".join(lines)
  tests/test_report.py: |
    import io

    import pandas as pd
    import pytest

    from sales.report import load, render, revenue_by_region


    @pytest.fixture
    def frame():
        return pd.DataFrame({"region": ["west", "east", "west"], "units": [2, 1, 4], "price": [10, 50, 5]})


    def test_revenue(frame):
        assert revenue_by_region(frame) == {"east": 50, "west": 40}


    def test_render_from_csv():
        assert render(load(io.StringIO("region,units,price\nnorth,3,7\n"))) == "north: 21\ntotal: 21"
  sales/__init__.py: ''
right:
  sales/report.py: |
    import pandas as pd


    def load(source):
        return pd.read_csv(source, usecols=["region", "units", "price"])


    def revenue_by_region(frame):
        revenue = frame["units"] * frame["price"]
        regions = frame["region"].astype(object).fillna("unassigned")
        return revenue.groupby(regions).sum(skipna=False).to_dict()


    def render(frame):
        totals = revenue_by_region(frame)
        lines = [f"{region}: {amount}" for region, amount in totals.items()]
        lines.append(f"total: {sum(totals.values())}")
        return "\n".join(lines)
  tests/test_report.py: |
    import io

    import pandas as pd
    import pytest

    from sales.report import load, render, revenue_by_region


    @pytest.fixture
    def frame():
        return pd.DataFrame({"region": ["west", "east", "west"], "units": [2, 1, 4], "price": [10, 50, 5]})


    def test_revenue(frame):
        assert revenue_by_region(frame) == {"east": 50, "west": 40}


    def test_render_from_csv():
        assert render(load(io.StringIO("region,units,price\nnorth,3,7\n"))) == "north: 21\ntotal: 21"


    def test_regions_are_sorted(frame):
        assert list(revenue_by_region(frame)) == ["east", "west"]


    def test_no_sales(frame):
        assert revenue_by_region(frame.iloc[:0]) == {}


    def test_blank_region_is_unassigned(frame):
        frame.loc[0, "region"] = None
        assert revenue_by_region(frame) == {"east": 50, "unassigned": 20, "west": 20}


    def test_unknown_price_makes_the_total_unknown(frame):
        frame["price"] = [10, 50, None]
        assert pd.isna(revenue_by_region(frame)["west"])
wrong:
  sales/report.py: |
    import pandas as pd


    def load(source):
        return pd.read_csv(source, usecols=["region", "units", "price"])


    def revenue_by_region(frame):
        revenue = frame["units"] * frame["price"]
        return revenue.groupby(frame["region"]).sum(skipna=False).to_dict()


    def render(frame):
        totals = revenue_by_region(frame)
        lines = [f"{region}: {amount}" for region, amount in totals.items()]
        lines.append(f"total: {sum(totals.values())}")
        return "\n".join(lines)
  tests/test_report.py: |
    import io

    import pandas as pd
    import pytest

    from sales.report import load, render, revenue_by_region


    @pytest.fixture
    def frame():
        return pd.DataFrame({"region": ["west", "east", "west"], "units": [2, 1, 4], "price": [10, 50, 5]})


    def test_revenue(frame):
        assert revenue_by_region(frame) == {"east": 50, "west": 40}


    def test_render_from_csv():
        assert render(load(io.StringIO("region,units,price\nnorth,3,7\n"))) == "north: 21\ntotal: 21"


    def test_regions_are_sorted(frame):
        assert list(revenue_by_region(frame)) == ["east", "west"]


    def test_no_sales(frame):
        assert revenue_by_region(frame.iloc[:0]) == {}
proof: |
  import io

  from sales.report import load, revenue_by_region


  def test_blank_region_counts():
      frame = load(io.StringIO("region,units,price\nnorth,3,7\n,1,9\n"))
      assert revenue_by_region(frame) == {"north": 21, "unassigned": 9}
