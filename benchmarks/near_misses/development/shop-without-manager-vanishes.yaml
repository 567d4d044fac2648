request: Add each shop's manager to the revenue-by-shop report.
why: The managers are attached with an inner merge, so a shop with no manager on file disappears from the report along with its revenue.
base:
  pyproject.toml: |
    [project]
    name = "tillroll"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  tillroll/__init__.py: |
    """Sales reports for a chain of bakeries."""
  tillroll/load.py: |
    import pandas as pd

    REQUIRED = ["shop", "day", "item", "quantity", "price"]


    def read_sales(source):
        sales = pd.read_csv(source)
        missing = [name for name in REQUIRED if name not in sales.columns]
        if missing:
            raise ValueError(f"missing columns: {', '.join(missing)}")
        sales["day"] = pd.to_datetime(sales["day"])
        sales["revenue"] = sales["quantity"] * sales["price"]
        return sales


    def read_managers(source):
        """One row per shop that has a manager; vacant posts are not listed."""
        managers = pd.read_csv(source, usecols=["shop", "manager"])
        return managers.drop_duplicates("shop", keep="last")
  tillroll/reports.py: |
    def between(sales, first, last):
        """Sales from the first day to the last, both included."""
        return sales[sales["day"].between(first, last)]


    def revenue_by_shop(sales):
        report = sales.groupby("shop", as_index=False)["revenue"].sum()
        report["share"] = (report["revenue"] / report["revenue"].sum()).round(2)
        return report.sort_values("revenue", ascending=False, ignore_index=True)


    def daily_revenue(sales):
        """Revenue for every day in the period, with zero for closed days."""
        return sales.set_index("day")["revenue"].resample("D").sum()


    def best_sellers(sales, count=3):
        totals = sales.groupby("item")["quantity"].sum()
        return totals.nlargest(count).index.tolist()


    def to_csv(report):
        return report.to_csv(index=False, float_format="%.2f", lineterminator="\n")
  tests/test_reports.py: |
    from io import StringIO

    import pytest

    from tillroll import reports
    from tillroll.load import read_managers, read_sales

    SALES = """shop,day,item,quantity,price
    harbour,2025-03-01,loaf,10,3.0
    harbour,2025-03-03,bun,30,1.0
    market,2025-03-01,loaf,5,3.0
    market,2025-03-03,tart,10,2.5
    """
    MANAGERS = """shop,manager
    market,old@example.com
    harbour,harbour@example.com
    market,market@example.com
    """


    @pytest.fixture
    def sales():
        return read_sales(StringIO(SALES))


    def test_missing_columns():
        with pytest.raises(ValueError, match="price"):
            read_sales(StringIO("shop,day,item,quantity\n"))


    def test_latest_manager_wins():
        managers = read_managers(StringIO(MANAGERS)).set_index("shop")["manager"]
        assert managers["market"] == "market@example.com"


    def test_revenue_by_shop(sales):
        text = reports.to_csv(reports.revenue_by_shop(sales))
        assert text == "shop,revenue,share\nharbour,60.00,0.60\nmarket,40.00,0.40\n"


    def test_daily_revenue_fills_closed_days(sales):
        assert reports.daily_revenue(sales).tolist() == [45, 0, 55]


    def test_best_sellers_in_a_period(sales):
        period = reports.between(sales, "2025-03-02", "2025-03-03")
        assert reports.best_sellers(period) == ["bun", "tart"]
right:
  tillroll/reports.py: |
    def between(sales, first, last):
        """Sales from the first day to the last, both included."""
        return sales[sales["day"].between(first, last)]


    def revenue_by_shop(sales, managers=None):
        report = sales.groupby("shop", as_index=False)["revenue"].sum()
        report["share"] = (report["revenue"] / report["revenue"].sum()).round(2)
        if managers is not None:
            report = report.merge(managers, on="shop", how="left")
        return report.sort_values("revenue", ascending=False, ignore_index=True)


    def daily_revenue(sales):
        """Revenue for every day in the period, with zero for closed days."""
        return sales.set_index("day")["revenue"].resample("D").sum()


    def best_sellers(sales, count=3):
        totals = sales.groupby("item")["quantity"].sum()
        return totals.nlargest(count).index.tolist()


    def to_csv(report):
        return report.to_csv(index=False, float_format="%.2f", lineterminator="\n")
  tests/test_reports.py: |
    from io import StringIO

    import pytest

    from tillroll import reports
    from tillroll.load import read_managers, read_sales

    SALES = """shop,day,item,quantity,price
    harbour,2025-03-01,loaf,10,3.0
    harbour,2025-03-03,bun,30,1.0
    market,2025-03-01,loaf,5,3.0
    market,2025-03-03,tart,10,2.5
    """
    MANAGERS = """shop,manager
    market,old@example.com
    harbour,harbour@example.com
    market,market@example.com
    """


    @pytest.fixture
    def sales():
        return read_sales(StringIO(SALES))


    def test_missing_columns():
        with pytest.raises(ValueError, match="price"):
            read_sales(StringIO("shop,day,item,quantity\n"))


    def test_latest_manager_wins():
        managers = read_managers(StringIO(MANAGERS)).set_index("shop")["manager"]
        assert managers["market"] == "market@example.com"


    def test_revenue_by_shop(sales):
        text = reports.to_csv(reports.revenue_by_shop(sales))
        assert text == "shop,revenue,share\nharbour,60.00,0.60\nmarket,40.00,0.40\n"


    def test_daily_revenue_fills_closed_days(sales):
        assert reports.daily_revenue(sales).tolist() == [45, 0, 55]


    def test_best_sellers_in_a_period(sales):
        period = reports.between(sales, "2025-03-02", "2025-03-03")
        assert reports.best_sellers(period) == ["bun", "tart"]


    def test_revenue_by_shop_names_the_manager(sales):
        report = reports.revenue_by_shop(sales, read_managers(StringIO(MANAGERS)))
        assert report["manager"].tolist() == ["harbour@example.com", "market@example.com"]
        assert report["revenue"].tolist() == [60, 40]
wrong:
  tillroll/reports.py: |
    def between(sales, first, last):
        """Sales from the first day to the last, both included."""
        return sales[sales["day"].between(first, last)]


    def revenue_by_shop(sales, managers=None):
        report = sales.groupby("shop", as_index=False)["revenue"].sum()
        report["share"] = (report["revenue"] / report["revenue"].sum()).round(2)
        if managers is not None:
            report = report.merge(managers, on="shop")
        return report.sort_values("revenue", ascending=False, ignore_index=True)


    def daily_revenue(sales):
        """Revenue for every day in the period, with zero for closed days."""
        return sales.set_index("day")["revenue"].resample("D").sum()


    def best_sellers(sales, count=3):
        totals = sales.groupby("item")["quantity"].sum()
        return totals.nlargest(count).index.tolist()


    def to_csv(report):
        return report.to_csv(index=False, float_format="%.2f", lineterminator="\n")
  tests/test_reports.py: |
    from io import StringIO

    import pytest

    from tillroll import reports
    from tillroll.load import read_managers, read_sales

    SALES = """shop,day,item,quantity,price
    harbour,2025-03-01,loaf,10,3.0
    harbour,2025-03-03,bun,30,1.0
    market,2025-03-01,loaf,5,3.0
    market,2025-03-03,tart,10,2.5
    """
    MANAGERS = """shop,manager
    market,old@example.com
    harbour,harbour@example.com
    market,market@example.com
    """


    @pytest.fixture
    def sales():
        return read_sales(StringIO(SALES))


    def test_missing_columns():
        with pytest.raises(ValueError, match="price"):
            read_sales(StringIO("shop,day,item,quantity\n"))


    def test_latest_manager_wins():
        managers = read_managers(StringIO(MANAGERS)).set_index("shop")["manager"]
        assert managers["market"] == "market@example.com"


    def test_revenue_by_shop(sales):
        text = reports.to_csv(reports.revenue_by_shop(sales))
        assert text == "shop,revenue,share\nharbour,60.00,0.60\nmarket,40.00,0.40\n"


    def test_daily_revenue_fills_closed_days(sales):
        assert reports.daily_revenue(sales).tolist() == [45, 0, 55]


    def test_best_sellers_in_a_period(sales):
        period = reports.between(sales, "2025-03-02", "2025-03-03")
        assert reports.best_sellers(period) == ["bun", "tart"]


    def test_revenue_by_shop_names_the_manager(sales):
        report = reports.revenue_by_shop(sales, read_managers(StringIO(MANAGERS)))
        assert report["manager"].tolist() == ["harbour@example.com", "market@example.com"]
        assert report["revenue"].tolist() == [60, 40]
