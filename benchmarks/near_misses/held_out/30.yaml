request: Replace the row-by-row loop in usage() with vectorised pandas operations.
why: The difference is taken over the whole frame instead of per meter, so a meter's first reading is charged against the previous meter's last one whenever it is higher.
base:
  pyproject.toml: |
    [project]
    name = "meters"
    version = "0.1.0"
    dependencies = ["numpy", "pandas"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  meters/__init__.py: |
    """Electricity use from cumulative meter readings."""
  meters/readings.py: |
    import numpy as np
    import pandas as pd


    def load(source):
        frame = pd.read_csv(source, parse_dates=["day"])
        if frame["reading"].isna().any():
            raise ValueError("blank reading")
        return frame.drop_duplicates(["meter", "day"], keep="last")


    def usage(frame):
        """Add the kWh used since the meter's previous reading; a reset counts as none."""
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        used = np.zeros(len(frame))
        previous = {}
        for i, row in frame.iterrows():
            if row["meter"] in previous:
                used[i] = max(row["reading"] - previous[row["meter"]], 0)
            previous[row["meter"]] = row["reading"]
        return frame.assign(kwh=used)
  meters/bills.py: |
    import numpy as np

    from .readings import usage

    STANDING_CHARGE = 5.0
    ALLOWANCE_KWH = 100
    LOW_RATE = 0.2
    HIGH_RATE = 0.3


    def cost(kwh):
        low = np.minimum(kwh, ALLOWANCE_KWH)
        return STANDING_CHARGE + low * LOW_RATE + (kwh - low) * HIGH_RATE


    def bills(frame):
        """The amount owed for each meter."""
        totals = usage(frame).groupby("meter")["kwh"].sum()
        return cost(totals).round(2).to_dict()
  tests/test_meters.py: |
    from io import StringIO

    import numpy as np
    import pytest

    from meters.bills import bills, cost
    from meters.readings import load, usage


    def readings(*rows):
        return load(StringIO("meter,day,reading\n" + "\n".join(rows)))


    def test_usage_in_date_order():
        frame = readings("M1,2024-01-03,130", "M1,2024-01-01,100", "M1,2024-01-02,110")
        assert usage(frame)["kwh"].tolist() == [0, 10, 20]


    def test_reset():
        frame = readings("M1,2024-01-01,990", "M1,2024-01-02,0", "M1,2024-01-03,7")
        assert usage(frame)["kwh"].tolist() == [0, 0, 7]


    def test_correction_replaces_reading():
        assert readings("M1,2024-01-01,10", "M1,2024-01-01,12")["reading"].tolist() == [12]


    def test_blank_reading():
        with pytest.raises(ValueError):
            readings("M1,2024-01-01,")


    def test_cost_tiers():
        np.testing.assert_allclose(cost(np.array([0, 100, 110])), [5, 25, 28])


    def test_bills():
        frame = readings("M1,2024-01-01,500", "M2,2024-01-01,40", "M1,2024-02-01,650", "M2,2024-02-01,90")
        assert bills(frame) == {"M1": 40.0, "M2": 15.0}
right:
  meters/readings.py: |
    import pandas as pd


    def load(source):
        frame = pd.read_csv(source, parse_dates=["day"])
        if frame["reading"].isna().any():
            raise ValueError("blank reading")
        return frame.drop_duplicates(["meter", "day"], keep="last")


    def usage(frame):
        """Add the kWh used since the meter's previous reading; a reset counts as none."""
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        used = frame.groupby("meter")["reading"].diff().fillna(0).clip(lower=0)
        return frame.assign(kwh=used)
wrong:
  meters/readings.py: |
    import pandas as pd


    def load(source):
        frame = pd.read_csv(source, parse_dates=["day"])
        if frame["reading"].isna().any():
            raise ValueError("blank reading")
        return frame.drop_duplicates(["meter", "day"], keep="last")


    def usage(frame):
        """Add the kWh used since the meter's previous reading; a reset counts as none."""
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        used = frame["reading"].diff().fillna(0).clip(lower=0)
        return frame.assign(kwh=used)
