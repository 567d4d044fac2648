request: Fill a missed reading with the meter's previous one, so that usage is not lost around gaps.
why: The forward fill runs over the whole frame instead of per meter, so a meter whose first reading is missing takes another meter's total and gets a wildly wrong usage.
base:
  pyproject.toml: |
    [project]
    name = "meterwatch"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  meterwatch/__init__.py: |
    """Consumption figures from electricity meter readings."""
  meterwatch/readings.py: |
    import pandas as pd


    def prepare(records):
        """Build a frame from (meter, day, cumulative kWh); None marks a missed reading."""
        frame = pd.DataFrame(records, columns=["meter", "day", "total"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["total"] = frame["total"].astype(float)
        if (frame["total"] < 0).any():
            raise ValueError("readings cannot be negative")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        return frame.sort_values(["meter", "day"], ignore_index=True)


    def with_usage(frame):
        """Add the kWh used since each meter's previous reading."""
        frame = frame.copy()
        frame["usage"] = frame.groupby("meter")["total"].diff()
        return frame
  meterwatch/billing.py: |
    from .readings import with_usage

    UNIT_PRICE = 0.30
    STANDING_CHARGE = 0.50


    def bills(frame):
        grouped = with_usage(frame).groupby("meter")
        result = grouped["usage"].sum().to_frame("kwh")
        result["days"] = (grouped["day"].max() - grouped["day"].min()).dt.days
        amount = result["kwh"] * UNIT_PRICE + result["days"] * STANDING_CHARGE
        result["amount"] = amount.round(2)
        return result


    def spikes(frame, limit):
        """Return (meter, ISO date) for each reading that used more than the limit."""
        usage = with_usage(frame)
        over = usage[usage["usage"] > limit]
        return list(zip(over["meter"], over["day"].dt.strftime("%Y-%m-%d")))
  tests/test_usage.py: |
    import pandas as pd
    import pytest

    from meterwatch.billing import bills, spikes
    from meterwatch.readings import prepare, with_usage


    def readings(**meters):
        return prepare(
            [
                (meter, f"2025-01-{day:02}", total)
                for meter, totals in meters.items()
                for day, total in enumerate(totals, 1)
            ]
        )


    def test_later_duplicate_wins():
        frame = prepare([("a", "2025-01-01", 5), ("a", "2025-01-01", 6)])
        assert frame["total"].tolist() == [6]


    def test_negative_reading():
        with pytest.raises(ValueError):
            readings(a=[1, -1])


    def test_usage_is_per_meter():
        usage = with_usage(readings(a=[100, 110], b=[900, 905]))["usage"]
        pd.testing.assert_series_equal(usage, pd.Series([None, 10.0, None, 5.0], name="usage"))


    def test_bill():
        bill = bills(readings(a=[100, 110, 130])).loc["a"]
        assert bill.to_dict() == {"kwh": 30, "days": 2, "amount": 10.0}


    def test_spikes():
        assert spikes(readings(a=[0, 5, 50], b=[7, 8, 9]), 20) == [("a", "2025-01-03")]
right:
  meterwatch/readings.py: |
    import pandas as pd


    def prepare(records):
        """Build a frame from (meter, day, cumulative kWh); None marks a missed reading."""
        frame = pd.DataFrame(records, columns=["meter", "day", "total"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["total"] = frame["total"].astype(float)
        if (frame["total"] < 0).any():
            raise ValueError("readings cannot be negative")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        return frame.sort_values(["meter", "day"], ignore_index=True)


    def with_usage(frame):
        """Add the kWh used since each meter's previous reading."""
        frame = frame.copy()
        frame["total"] = frame.groupby("meter")["total"].ffill()
        frame["usage"] = frame.groupby("meter")["total"].diff()
        return frame
  tests/test_usage.py: |
    import pandas as pd
    import pytest

    from meterwatch.billing import bills, spikes
    from meterwatch.readings import prepare, with_usage


    def readings(**meters):
        return prepare(
            [
                (meter, f"2025-01-{day:02}", total)
                for meter, totals in meters.items()
                for day, total in enumerate(totals, 1)
            ]
        )


    def test_later_duplicate_wins():
        frame = prepare([("a", "2025-01-01", 5), ("a", "2025-01-01", 6)])
        assert frame["total"].tolist() == [6]


    def test_negative_reading():
        with pytest.raises(ValueError):
            readings(a=[1, -1])


    def test_usage_is_per_meter():
        usage = with_usage(readings(a=[100, 110], b=[900, 905]))["usage"]
        pd.testing.assert_series_equal(usage, pd.Series([None, 10.0, None, 5.0], name="usage"))


    def test_bill():
        bill = bills(readings(a=[100, 110, 130])).loc["a"]
        assert bill.to_dict() == {"kwh": 30, "days": 2, "amount": 10.0}


    def test_spikes():
        assert spikes(readings(a=[0, 5, 50], b=[7, 8, 9]), 20) == [("a", "2025-01-03")]


    def test_usage_across_a_gap_is_billed():
        frame = readings(a=[100, None, 130], b=[900, 905, None, None, 920])
        assert bills(frame)["kwh"].to_dict() == {"a": 30, "b": 20}
wrong:
  meterwatch/readings.py: |
    import pandas as pd


    def prepare(records):
        """Build a frame from (meter, day, cumulative kWh); None marks a missed reading."""
        frame = pd.DataFrame(records, columns=["meter", "day", "total"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["total"] = frame["total"].astype(float)
        if (frame["total"] < 0).any():
            raise ValueError("readings cannot be negative")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        return frame.sort_values(["meter", "day"], ignore_index=True)


    def with_usage(frame):
        """Add the kWh used since each meter's previous reading."""
        frame = frame.copy()
        frame["total"] = frame["total"].ffill()
        frame["usage"] = frame.groupby("meter")["total"].diff()
        return frame
  tests/test_usage.py: |
    import pandas as pd
    import pytest

    from meterwatch.billing import bills, spikes
    from meterwatch.readings import prepare, with_usage


    def readings(**meters):
        return prepare(
            [
                (meter, f"2025-01-{day:02}", total)
                for meter, totals in meters.items()
                for day, total in enumerate(totals, 1)
            ]
        )


    def test_later_duplicate_wins():
        frame = prepare([("a", "2025-01-01", 5), ("a", "2025-01-01", 6)])
        assert frame["total"].tolist() == [6]


    def test_negative_reading():
        with pytest.raises(ValueError):
            readings(a=[1, -1])


    def test_usage_is_per_meter():
        usage = with_usage(readings(a=[100, 110], b=[900, 905]))["usage"]
        pd.testing.assert_series_equal(usage, pd.Series([None, 10.0, None, 5.0], name="usage"))


    def test_bill():
        bill = bills(readings(a=[100, 110, 130])).loc["a"]
        assert bill.to_dict() == {"kwh": 30, "days": 2, "amount": 10.0}


    def test_spikes():
        assert spikes(readings(a=[0, 5, 50], b=[7, 8, 9]), 20) == [("a", "2025-01-03")]


    def test_usage_across_a_gap_is_billed():
        frame = readings(a=[100, None, 130], b=[900, 905, None, None, 920])
        assert bills(frame)["kwh"].to_dict() == {"a": 30, "b": 20}
