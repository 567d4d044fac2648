request: Break the monthly donation totals down by campaign.
why: groupby drops rows whose campaign is blank, so gifts made outside any campaign disappear from the report and from its total.
base:
  pyproject.toml: |
    [project]
    name = "donations"
    version = "0.1.0"
    dependencies = ["pandas"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  donations/__init__.py: |
    """Reports on a charity's donations."""
  donations/load.py: |
    import pandas as pd

    COLUMNS = ["date", "amount", "campaign", "status"]


    def load(source):
        """Read a payments export. Campaign is blank for unsolicited gifts."""
        frame = pd.read_csv(source, dtype={"campaign": "string"})
        missing = [name for name in COLUMNS if name not in frame.columns]
        if missing:
            raise ValueError(f"missing columns: {', '.join(missing)}")
        frame["date"] = pd.to_datetime(frame["date"])
        if (frame["amount"] <= 0).any():
            raise ValueError("amounts must be positive")
        return frame[COLUMNS]


    def settled(frame):
        return frame[frame["status"] == "settled"]
  donations/report.py: |
    from .load import settled


    def monthly(frame):
        gifts = settled(frame)
        gifts = gifts.assign(month=gifts["date"].dt.strftime("%Y-%m"))
        return gifts.groupby("month", as_index=False)["amount"].sum()


    def largest_gift(frame):
        gifts = settled(frame)
        return None if gifts.empty else float(gifts["amount"].max())


    def render(frame):
        table = monthly(frame)
        lines = []
        for row in table.itertuples():
            lines.append(f"{row.month} {row.amount:.2f}")
        lines.append(f"total {table['amount'].sum():.2f}")
        return lines
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from donations.load import load
    from donations.report import largest_gift, render

    HEADER = "date,amount,campaign,status\n"


    @pytest.fixture
    def gifts():
        return load(StringIO(
            HEADER
            + "2024-01-05,10,winter,settled\n"
            + "2024-01-09,15,winter,settled\n"
            + "2024-01-20,40,roof,settled\n"
            + "2024-02-02,5,roof,settled\n"
            + "2024-02-03,500,roof,refunded\n"
        ))


    def test_missing_columns():
        with pytest.raises(ValueError, match="campaign, status"):
            load(StringIO("date,amount\n2024-01-01,1\n"))


    def test_negative_amount():
        with pytest.raises(ValueError, match="positive"):
            load(StringIO(HEADER + "2024-01-01,-1,roof,settled\n"))


    def test_blank_campaign_is_accepted():
        assert load(StringIO(HEADER + "2024-01-01,1,,settled\n"))["campaign"].isna().all()


    def test_largest_gift_ignores_refunds(gifts):
        assert largest_gift(gifts) == 40


    def test_render(gifts):
        assert render(gifts) == ["2024-01 65.00", "2024-02 5.00", "total 70.00"]
right:
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from donations.load import load
    from donations.report import largest_gift, render

    HEADER = "date,amount,campaign,status\n"


    @pytest.fixture
    def gifts():
        return load(StringIO(
            HEADER
            + "2024-01-05,10,winter,settled\n"
            + "2024-01-09,15,winter,settled\n"
            + "2024-01-20,40,roof,settled\n"
            + "2024-02-02,5,roof,settled\n"
            + "2024-02-03,500,roof,refunded\n"
        ))


    def test_missing_columns():
        with pytest.raises(ValueError, match="campaign, status"):
            load(StringIO("date,amount\n2024-01-01,1\n"))


    def test_negative_amount():
        with pytest.raises(ValueError, match="positive"):
            load(StringIO(HEADER + "2024-01-01,-1,roof,settled\n"))


    def test_blank_campaign_is_accepted():
        assert load(StringIO(HEADER + "2024-01-01,1,,settled\n"))["campaign"].isna().all()


    def test_largest_gift_ignores_refunds(gifts):
        assert largest_gift(gifts) == 40


    def test_render(gifts):
        assert render(gifts) == [
            "2024-01 roof 40.00",
            "2024-01 winter 25.00",
            "2024-02 roof 5.00",
            "total 70.00",
        ]
  donations/report.py: |
    from .load import settled


    def monthly(frame):
        gifts = settled(frame)
        gifts = gifts.assign(
            month=gifts["date"].dt.strftime("%Y-%m"),
            campaign=gifts["campaign"].fillna("(none)"),
        )
        return gifts.groupby(["month", "campaign"], as_index=False)["amount"].sum()


    def largest_gift(frame):
        gifts = settled(frame)
        return None if gifts.empty else float(gifts["amount"].max())


    def render(frame):
        table = monthly(frame)
        lines = []
        for row in table.itertuples():
            lines.append(f"{row.month} {row.campaign} {row.amount:.2f}")
        lines.append(f"total {table['amount'].sum():.2f}")
        return lines
wrong:
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from donations.load import load
    from donations.report import largest_gift, render

    HEADER = "date,amount,campaign,status\n"


    @pytest.fixture
    def gifts():
        return load(StringIO(
            HEADER
            + "2024-01-05,10,winter,settled\n"
            + "2024-01-09,15,winter,settled\n"
            + "2024-01-20,40,roof,settled\n"
            + "2024-02-02,5,roof,settled\n"
            + "2024-02-03,500,roof,refunded\n"
        ))


    def test_missing_columns():
        with pytest.raises(ValueError, match="campaign, status"):
            load(StringIO("date,amount\n2024-01-01,1\n"))


    def test_negative_amount():
        with pytest.raises(ValueError, match="positive"):
            load(StringIO(HEADER + "2024-01-01,-1,roof,settled\n"))


    def test_blank_campaign_is_accepted():
        assert load(StringIO(HEADER + "2024-01-01,1,,settled\n"))["campaign"].isna().all()


    def test_largest_gift_ignores_refunds(gifts):
        assert largest_gift(gifts) == 40


    def test_render(gifts):
        assert render(gifts) == [
            "2024-01 roof 40.00",
            "2024-01 winter 25.00",
            "2024-02 roof 5.00",
            "total 70.00",
        ]
  donations/report.py: |
    from .load import settled


    def monthly(frame):
        gifts = settled(frame)
        gifts = gifts.assign(month=gifts["date"].dt.strftime("%Y-%m"))
        return gifts.groupby(["month", "campaign"], as_index=False)["amount"].sum()


    def largest_gift(frame):
        gifts = settled(frame)
        return None if gifts.empty else float(gifts["amount"].max())


    def render(frame):
        table = monthly(frame)
        lines = []
        for row in table.itertuples():
            lines.append(f"{row.month} {row.campaign} {row.amount:.2f}")
        lines.append(f"total {table['amount'].sum():.2f}")
        return lines
