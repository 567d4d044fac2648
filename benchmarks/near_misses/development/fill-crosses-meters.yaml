why: Missed meter readings should carry the last value forward; the wrong change fills down the whole table, so a meter with no first reading inherits another meter's value.
base:
  meters/__init__.py: ''
  meters/usage.py: |
    import pandas as pd


    def tidy(records):
        """One row per meter and day; a later correction replaces an earlier row."""
        frame = pd.DataFrame(records, columns=["meter", "day", "reading"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["reading"] = pd.to_numeric(frame["reading"], errors="coerce")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        return frame


    def daily_usage(records):
        frame = tidy(records)
        frame["used"] = frame.groupby("meter")["reading"].diff()
        return frame


    def totals(records):
        return daily_usage(records).groupby("meter")["used"].sum().to_dict()
  meters/bills.py: |
    from .usage import totals

    STANDING_CHARGE = 4.0


    def bills(records, rate):
        if rate <= 0:
            raise ValueError("rate must be positive")
        return {
            meter: round(STANDING_CHARGE + used * rate, 2)
            for meter, used in totals(records).items()
        }
  tests/test_usage.py: |
    from meters.bills import bills
    from meters.usage import tidy, totals

    RECORDS = [
        ("A", "2024-01-02", 110),
        ("A", "2024-01-01", 100),
        ("B", "2024-01-01", 500),
        ("B", "2024-01-02", 504),
    ]


    def test_totals_per_meter():
        assert totals(RECORDS) == {"A": 10, "B": 4}


    def test_correction_wins():
        assert totals(RECORDS + [("A", "2024-01-02", 112)])["A"] == 12


    def test_sorted():
        assert tidy(RECORDS)["reading"].tolist() == [100, 110, 500, 504]


    def test_bills():
        assert bills(RECORDS, 0.5) == {"A": 9.0, "B": 6.0}
  pyproject.toml: |
    [project]
    name = "meters"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  meters/usage.py: |
    import pandas as pd


    def tidy(records):
        """One row per meter and day; a later correction replaces an earlier row."""
        frame = pd.DataFrame(records, columns=["meter", "day", "reading"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["reading"] = pd.to_numeric(frame["reading"], errors="coerce")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        return frame


    def daily_usage(records):
        frame = tidy(records)
        frame["reading"] = frame.groupby("meter")["reading"].ffill()
        frame["used"] = frame.groupby("meter")["reading"].diff()
        return frame


    def totals(records):
        return daily_usage(records).groupby("meter")["used"].sum().to_dict()
  tests/test_usage.py: |
    from meters.bills import bills
    from meters.usage import tidy, totals

    RECORDS = [
        ("A", "2024-01-02", 110),
        ("A", "2024-01-01", 100),
        ("B", "2024-01-01", 500),
        ("B", "2024-01-02", 504),
    ]


    def test_totals_per_meter():
        assert totals(RECORDS) == {"A": 10, "B": 4}


    def test_correction_wins():
        assert totals(RECORDS + [("A", "2024-01-02", 112)])["A"] == 12


    def test_sorted():
        assert tidy(RECORDS)["reading"].tolist() == [100, 110, 500, 504]


    def test_bills():
        assert bills(RECORDS, 0.5) == {"A": 9.0, "B": 6.0}


    def test_usage_across_a_missed_reading_is_counted():
        records = RECORDS + [("A", "2024-01-03", None), ("A", "2024-01-04", 130)]
        assert totals(records) == {"A": 30, "B": 4}


    def test_missed_first_reading():
        assert totals(RECORDS + [("B", "2023-12-31", None)])["B"] == 4
wrong:
  meters/usage.py: |
    import pandas as pd


    def tidy(records):
        """One row per meter and day; a later correction replaces an earlier row."""
        frame = pd.DataFrame(records, columns=["meter", "day", "reading"])
        frame["day"] = pd.to_datetime(frame["day"])
        frame["reading"] = pd.to_numeric(frame["reading"], errors="coerce")
        frame = frame.drop_duplicates(["meter", "day"], keep="last")
        frame = frame.sort_values(["meter", "day"]).reset_index(drop=True)
        return frame


    def daily_usage(records):
        # Rows are already in meter and day order, so gaps take the previous day's value.
        frame = tidy(records).ffill()
        frame["used"] = frame.groupby("meter")["reading"].diff()
        return frame


    def totals(records):
        return daily_usage(records).groupby("meter")["used"].sum().to_dict()
  tests/test_usage.py: |
    from meters.bills import bills
    from meters.usage import tidy, totals

    RECORDS = [
        ("A", "2024-01-02", 110),
        ("A", "2024-01-01", 100),
        ("B", "2024-01-01", 500),
        ("B", "2024-01-02", 504),
    ]


    def test_totals_per_meter():
        assert totals(RECORDS) == {"A": 10, "B": 4}


    def test_correction_wins():
        assert totals(RECORDS + [("A", "2024-01-02", 112)])["A"] == 12


    def test_sorted():
        assert tidy(RECORDS)["reading"].tolist() == [100, 110, 500, 504]


    def test_bills():
        assert bills(RECORDS, 0.5) == {"A": 9.0, "B": 6.0}


    def test_usage_across_a_missed_reading_is_counted():
        records = RECORDS + [("A", "2024-01-03", None), ("A", "2024-01-04", 130)]
        assert totals(records) == {"A": 30, "B": 4}
proof: |
  from meters.usage import totals


  def test_meters_do_not_mix():
      records = [
          ("A", "2024-01-01", 100),
          ("B", "2024-01-01", None),
          ("B", "2024-01-02", 900),
          ("B", "2024-01-03", 905),
      ]
      assert totals(records)["B"] == 5
