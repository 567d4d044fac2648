why: The new overtime column is built as a Series with a fresh index, so once a void shift has been filtered out the values land on the wrong rows and the pay is wrong.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  payroll/shifts.py: |
    import pandas as pd

    NORMAL_HOURS = 8


    def from_records(records):
        return pd.DataFrame(records, columns=["worker", "hours", "rate", "void"])


    def priced(shifts):
        live = shifts[~shifts["void"]].copy()
        overtime = (live["hours"] - NORMAL_HOURS).clip(lower=0)
        live["pay"] = (live["hours"] + overtime * 0.5) * live["rate"]
        return live


    def payslips(shifts):
        """Total pay for each worker, in whole currency units."""
        totals = priced(shifts).groupby("worker")["pay"].sum()
        return totals.round().astype(int).to_dict()
  tests/test_shifts.py: |
    import pytest

    from payroll import shifts as payroll


    @pytest.fixture
    def shifts():
        return payroll.from_records(
            [("w1", 8, 20, False), ("w2", 10, 20, False), ("w1", 4, 20, False), ("w2", 6, 20, True)]
        )


    def test_payslips(shifts):
        assert payroll.payslips(shifts) == {"w1": 240, "w2": 220}


    def test_void_shifts_are_left_out(shifts):
        assert len(payroll.priced(shifts)) == 3
  payroll/__init__.py: ''
right:
  payroll/shifts.py: |
    import pandas as pd

    NORMAL_HOURS = 8


    def from_records(records):
        return pd.DataFrame(records, columns=["worker", "hours", "rate", "void"])


    def priced(shifts):
        live = shifts[~shifts["void"]].copy()
        live["overtime"] = (live["hours"] - NORMAL_HOURS).clip(lower=0)
        live["pay"] = (live["hours"] + live["overtime"] * 0.5) * live["rate"]
        return live


    def payslips(shifts):
        """Total pay for each worker, in whole currency units."""
        totals = priced(shifts).groupby("worker")["pay"].sum()
        return totals.round().astype(int).to_dict()
  tests/test_shifts.py: |
    import pytest

    from payroll import shifts as payroll


    @pytest.fixture
    def shifts():
        return payroll.from_records(
            [("w1", 8, 20, False), ("w2", 10, 20, False), ("w1", 4, 20, False), ("w2", 6, 20, True)]
        )


    def test_payslips(shifts):
        assert payroll.payslips(shifts) == {"w1": 240, "w2": 220}


    def test_void_shifts_are_left_out(shifts):
        assert len(payroll.priced(shifts)) == 3


    def test_overtime_column(shifts):
        assert payroll.priced(shifts)["overtime"].tolist() == [0, 2, 0]


    def test_overtime_starts_after_eight_hours():
        shifts = payroll.from_records([("w1", 12, 20, True), ("w1", 8, 20, False), ("w1", 8.5, 20, False)])
        assert payroll.priced(shifts)["overtime"].tolist() == [0, 0.5]
wrong:
  payroll/shifts.py: |
    import pandas as pd

    NORMAL_HOURS = 8


    def from_records(records):
        return pd.DataFrame(records, columns=["worker", "hours", "rate", "void"])


    def priced(shifts):
        live = shifts[~shifts["void"]].copy()
        live["overtime"] = pd.Series([max(hours - NORMAL_HOURS, 0) for hours in live["hours"]])
        live["pay"] = (live["hours"] + live["overtime"] * 0.5) * live["rate"]
        return live


    def payslips(shifts):
        """Total pay for each worker, in whole currency units."""
        totals = priced(shifts).groupby("worker")["pay"].sum()
        return totals.round().astype(int).to_dict()
  tests/test_shifts.py: |
    import pytest

    from payroll import shifts as payroll


    @pytest.fixture
    def shifts():
        return payroll.from_records(
            [("w1", 8, 20, False), ("w2", 10, 20, False), ("w1", 4, 20, False), ("w2", 6, 20, True)]
        )


    def test_payslips(shifts):
        assert payroll.payslips(shifts) == {"w1": 240, "w2": 220}


    def test_void_shifts_are_left_out(shifts):
        assert len(payroll.priced(shifts)) == 3


    def test_overtime_column(shifts):
        assert payroll.priced(shifts)["overtime"].tolist() == [0, 2, 0]
proof: |
  from payroll.shifts import from_records, payslips


  def test_void_shift_first():
      shifts = from_records([("w1", 6, 20, True), ("w1", 8, 20, False), ("w2", 10, 20, False)])
      assert payslips(shifts) == {"w1": 160, "w2": 220}
