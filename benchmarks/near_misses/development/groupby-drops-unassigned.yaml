why: The groupby that replaces the row loop drops rows whose key is missing, so hours with no project vanish instead of being reported as unassigned.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  timesheets/__init__.py: |
    """Timesheet reporting."""
  timesheets/report.py: |
    import pandas as pd

    UNASSIGNED = "(unassigned)"
    COLUMNS = ["project", "hours", "billed"]


    def read_entries(source):
        frame = pd.read_csv(source, parse_dates=["day"], dtype={"project": "string"})
        if (frame["hours"] < 0).any():
            raise ValueError("hours cannot be negative")
        return frame


    def in_month(entries, year, month):
        days = entries["day"].dt
        return entries[(days.year == year) & (days.month == month)]


    def by_project(entries):
        """Hours and billed amount for each project, most hours first."""
        totals = {}
        for _, row in entries.iterrows():
            project = UNASSIGNED if pd.isna(row["project"]) else row["project"]
            hours, billed = totals.get(project, (0.0, 0.0))
            hours += row["hours"]
            if row["billable"]:
                billed += row["hours"] * row["rate"]
            totals[project] = (hours, billed)
        rows = [(name, hours, billed) for name, (hours, billed) in totals.items()]
        report = pd.DataFrame(rows, columns=COLUMNS)
        report = report.sort_values(["hours", "project"], ascending=[False, True])
        return report.reset_index(drop=True)


    def utilisation(entries):
        """The share of hours that were billable."""
        total = entries["hours"].sum()
        if total == 0:
            return 0.0
        return float(entries.loc[entries["billable"], "hours"].sum() / total)
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from timesheets.report import by_project, in_month, read_entries, utilisation

    HEADER = "day,project,hours,rate,billable\n"


    def load(rows):
        return read_entries(StringIO(HEADER + rows))


    @pytest.fixture
    def entries():
        return load(
            "2024-04-30,intranet,2,80,True\n"
            "2024-05-02,webshop,4,100,True\n"
            "2024-05-03,webshop,2,100,False\n"
            "2024-05-03,intranet,2,90,True\n"
        )


    def test_totals_by_project(entries):
        assert by_project(entries).values.tolist() == [["webshop", 6, 400], ["intranet", 4, 340]]


    def test_month_filter(entries):
        assert len(in_month(entries, 2024, 5)) == 3


    def test_utilisation(entries):
        assert utilisation(entries) == pytest.approx(0.8)


    def test_negative_hours_are_refused():
        with pytest.raises(ValueError):
            load("2024-05-02,webshop,-1,100,True\n")
right:
  timesheets/report.py: |
    import pandas as pd

    UNASSIGNED = "(unassigned)"
    COLUMNS = ["project", "hours", "billed"]


    def read_entries(source):
        frame = pd.read_csv(source, parse_dates=["day"], dtype={"project": "string"})
        if (frame["hours"] < 0).any():
            raise ValueError("hours cannot be negative")
        return frame


    def in_month(entries, year, month):
        days = entries["day"].dt
        return entries[(days.year == year) & (days.month == month)]


    def by_project(entries):
        """Hours and billed amount for each project, most hours first."""
        hours = entries["hours"].astype(float)
        priced = entries.assign(
            project=entries["project"].fillna(UNASSIGNED),
            hours=hours,
            billed=(hours * entries["rate"]).where(entries["billable"], 0.0),
        )
        report = priced[COLUMNS].groupby("project", as_index=False).sum(skipna=False)
        report = report.sort_values(["hours", "project"], ascending=[False, True])
        return report.reset_index(drop=True)


    def utilisation(entries):
        """The share of hours that were billable."""
        total = entries["hours"].sum()
        if total == 0:
            return 0.0
        return float(entries.loc[entries["billable"], "hours"].sum() / total)
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from timesheets.report import by_project, in_month, read_entries, utilisation

    HEADER = "day,project,hours,rate,billable\n"


    def load(rows):
        return read_entries(StringIO(HEADER + rows))


    @pytest.fixture
    def entries():
        return load(
            "2024-04-30,intranet,2,80,True\n"
            "2024-05-02,webshop,4,100,True\n"
            "2024-05-03,webshop,2,100,False\n"
            "2024-05-03,intranet,2,90,True\n"
        )


    def test_totals_by_project(entries):
        assert by_project(entries).values.tolist() == [["webshop", 6, 400], ["intranet", 4, 340]]


    def test_month_filter(entries):
        assert len(in_month(entries, 2024, 5)) == 3


    def test_utilisation(entries):
        assert utilisation(entries) == pytest.approx(0.8)


    def test_negative_hours_are_refused():
        with pytest.raises(ValueError):
            load("2024-05-02,webshop,-1,100,True\n")


    def test_ties_are_ordered_by_name():
        report = by_project(load("2024-05-02,b,1,10,True\n2024-05-02,a,1,10,False\n"))
        assert report.to_dict("records") == [
            {"project": "a", "hours": 1, "billed": 0},
            {"project": "b", "hours": 1, "billed": 10},
        ]


    def test_empty_month_keeps_the_columns(entries):
        report = by_project(in_month(entries, 2023, 1))
        assert report.empty
        assert list(report.columns) == ["project", "hours", "billed"]


    def test_hours_without_a_project():
        report = by_project(load("2024-05-02,,3,10,True\n2024-05-02,a,1,10,True\n"))
        assert report.values.tolist() == [["(unassigned)", 3, 30], ["a", 1, 10]]


    def test_missing_rate_is_not_billed_as_zero():
        report = by_project(load("2024-05-02,a,3,,True\n2024-05-02,a,1,10,True\n"))
        assert report["billed"].isna().all()
wrong:
  timesheets/report.py: |
    import pandas as pd

    COLUMNS = ["project", "hours", "billed"]


    def read_entries(source):
        frame = pd.read_csv(source, parse_dates=["day"], dtype={"project": "string"})
        if (frame["hours"] < 0).any():
            raise ValueError("hours cannot be negative")
        return frame


    def in_month(entries, year, month):
        days = entries["day"].dt
        return entries[(days.year == year) & (days.month == month)]


    def by_project(entries):
        """Hours and billed amount for each project, most hours first."""
        hours = entries["hours"].astype(float)
        priced = entries.assign(
            hours=hours,
            billed=(hours * entries["rate"]).where(entries["billable"], 0.0),
        )
        report = priced[COLUMNS].groupby("project", as_index=False).sum()
        report = report.sort_values(["hours", "project"], ascending=[False, True])
        return report.reset_index(drop=True)


    def utilisation(entries):
        """The share of hours that were billable."""
        total = entries["hours"].sum()
        if total == 0:
            return 0.0
        return float(entries.loc[entries["billable"], "hours"].sum() / total)
  tests/test_report.py: |
    from io import StringIO

    import pytest

    from timesheets.report import by_project, in_month, read_entries, utilisation

    HEADER = "day,project,hours,rate,billable\n"


    def load(rows):
        return read_entries(StringIO(HEADER + rows))


    @pytest.fixture
    def entries():
        return load(
            "2024-04-30,intranet,2,80,True\n"
            "2024-05-02,webshop,4,100,True\n"
            "2024-05-03,webshop,2,100,False\n"
            "2024-05-03,intranet,2,90,True\n"
        )


    def test_totals_by_project(entries):
        assert by_project(entries).values.tolist() == [["webshop", 6, 400], ["intranet", 4, 340]]


    def test_month_filter(entries):
        assert len(in_month(entries, 2024, 5)) == 3


    def test_utilisation(entries):
        assert utilisation(entries) == pytest.approx(0.8)


    def test_negative_hours_are_refused():
        with pytest.raises(ValueError):
            load("2024-05-02,webshop,-1,100,True\n")


    def test_ties_are_ordered_by_name():
        report = by_project(load("2024-05-02,b,1,10,True\n2024-05-02,a,1,10,False\n"))
        assert report.to_dict("records") == [
            {"project": "a", "hours": 1, "billed": 0},
            {"project": "b", "hours": 1, "billed": 10},
        ]


    def test_empty_month_keeps_the_columns(entries):
        report = by_project(in_month(entries, 2023, 1))
        assert report.empty
        assert list(report.columns) == ["project", "hours", "billed"]
proof: |
  from io import StringIO

  from timesheets.report import by_project, read_entries


  def test_every_hour_is_reported():
      text = "day,project,hours,rate,billable\n2024-05-02,,3,50,False\n2024-05-02,webshop,4,100,True\n"
      assert by_project(read_entries(StringIO(text)))["hours"].sum() == 7
