why: The hand-written grouping is replaced by itertools.groupby on unsorted entries, so when someone returns to a project later in the week only the last run of entries is billed.
base:
  pyproject.toml: |
    [project]
    name = "timesheet"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  timesheet/__init__.py: |
    """The timesheet application."""
  timesheet/billing.py: |
    from dataclasses import dataclass
    from datetime import date

    INCREMENT = 15


    @dataclass(frozen=True)
    class Entry:
        day: date
        project: str
        minutes: int
        billable: bool = True


    def round_up(minutes):
        return -(-minutes // INCREMENT) * INCREMENT


    def minutes_by_day(entries):
        totals = {}
        for entry in entries:
            if entry.day not in totals:
                totals[entry.day] = 0
            totals[entry.day] += entry.minutes
        return totals


    def billable_by_project(entries):
        totals = {}
        for entry in entries:
            if not entry.billable:
                continue
            if entry.project not in totals:
                totals[entry.project] = 0
            totals[entry.project] += entry.minutes
        return {project: round_up(minutes) for project, minutes in totals.items()}


    def long_days(entries, limit=600):
        return sorted(day for day, minutes in minutes_by_day(entries).items() if minutes > limit)


    def invoice_lines(entries, hourly_cents):
        return [
            (project, minutes, minutes * hourly_cents[project] // 60)
            for project, minutes in sorted(billable_by_project(entries).items())
        ]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from timesheet.billing import Entry, billable_by_project, invoice_lines, long_days, minutes_by_day, round_up

    MON, TUE = date(2023, 9, 4), date(2023, 9, 5)
    WEEK = [
        Entry(MON, "website", 200),
        Entry(MON, "website", 50),
        Entry(TUE, "audit", 590),
        Entry(TUE, "training", 30, billable=False),
    ]


    @pytest.mark.parametrize("minutes, rounded", [(0, 0), (1, 15), (15, 15), (16, 30)])
    def test_round_up(minutes, rounded):
        assert round_up(minutes) == rounded


    def test_project_totals_are_rounded_once():
        assert billable_by_project(WEEK) == {"website": 255, "audit": 600}


    def test_long_days_count_unbillable_time():
        assert long_days(WEEK) == [TUE]


    def test_minutes_by_day():
        assert minutes_by_day(WEEK) == {MON: 250, TUE: 620}


    def test_invoice_lines():
        assert invoice_lines(WEEK, {"website": 6000, "audit": 9000}) == [("audit", 600, 90000), ("website", 255, 25500)]
right:
  timesheet/billing.py: |
    from dataclasses import dataclass
    from datetime import date
    from operator import attrgetter

    INCREMENT = 15


    @dataclass(frozen=True)
    class Entry:
        day: date
        project: str
        minutes: int
        billable: bool = True


    def round_up(minutes):
        return -(-minutes // INCREMENT) * INCREMENT


    def _minutes_by(key, entries):
        totals = {}
        for entry in entries:
            totals[key(entry)] = totals.get(key(entry), 0) + entry.minutes
        return totals


    def minutes_by_day(entries):
        return _minutes_by(attrgetter("day"), entries)


    def billable_by_project(entries):
        totals = _minutes_by(attrgetter("project"), (entry for entry in entries if entry.billable))
        return {project: round_up(minutes) for project, minutes in totals.items()}


    def long_days(entries, limit=600):
        return sorted(day for day, minutes in minutes_by_day(entries).items() if minutes > limit)


    def invoice_lines(entries, hourly_cents):
        return [
            (project, minutes, minutes * hourly_cents[project] // 60)
            for project, minutes in sorted(billable_by_project(entries).items())
        ]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from timesheet.billing import Entry, billable_by_project, invoice_lines, long_days, minutes_by_day, round_up

    MON, TUE = date(2023, 9, 4), date(2023, 9, 5)
    WEEK = [
        Entry(MON, "website", 200),
        Entry(MON, "website", 50),
        Entry(TUE, "audit", 590),
        Entry(TUE, "training", 30, billable=False),
    ]


    @pytest.mark.parametrize("minutes, rounded", [(0, 0), (1, 15), (15, 15), (16, 30)])
    def test_round_up(minutes, rounded):
        assert round_up(minutes) == rounded


    def test_project_totals_are_rounded_once():
        assert billable_by_project(WEEK) == {"website": 255, "audit": 600}


    def test_long_days_count_unbillable_time():
        assert long_days(WEEK) == [TUE]


    def test_minutes_by_day():
        assert minutes_by_day(WEEK) == {MON: 250, TUE: 620}


    def test_invoice_lines():
        assert invoice_lines(WEEK, {"website": 6000, "audit": 9000}) == [("audit", 600, 90000), ("website", 255, 25500)]


    def test_empty_week():
        assert minutes_by_day([]) == {}
        assert billable_by_project([]) == {}


    def test_unbillable_time_within_a_project_is_left_out():
        entries = [Entry(MON, "audit", 30), Entry(MON, "audit", 45, billable=False), Entry(TUE, "audit", 30)]
        assert billable_by_project(entries) == {"audit": 60}
wrong:
  timesheet/billing.py: |
    from dataclasses import dataclass
    from datetime import date
    from itertools import groupby
    from operator import attrgetter

    INCREMENT = 15


    @dataclass(frozen=True)
    class Entry:
        day: date
        project: str
        minutes: int
        billable: bool = True


    def round_up(minutes):
        return -(-minutes // INCREMENT) * INCREMENT


    def _minutes_by(key, entries):
        return {value: sum(entry.minutes for entry in group) for value, group in groupby(entries, key)}


    def minutes_by_day(entries):
        return _minutes_by(attrgetter("day"), entries)


    def billable_by_project(entries):
        totals = _minutes_by(attrgetter("project"), (entry for entry in entries if entry.billable))
        return {project: round_up(minutes) for project, minutes in totals.items()}


    def long_days(entries, limit=600):
        return sorted(day for day, minutes in minutes_by_day(entries).items() if minutes > limit)


    def invoice_lines(entries, hourly_cents):
        return [
            (project, minutes, minutes * hourly_cents[project] // 60)
            for project, minutes in sorted(billable_by_project(entries).items())
        ]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from timesheet.billing import Entry, billable_by_project, invoice_lines, long_days, minutes_by_day, round_up

    MON, TUE = date(2023, 9, 4), date(2023, 9, 5)
    WEEK = [
        Entry(MON, "website", 200),
        Entry(MON, "website", 50),
        Entry(TUE, "audit", 590),
        Entry(TUE, "training", 30, billable=False),
    ]


    @pytest.mark.parametrize("minutes, rounded", [(0, 0), (1, 15), (15, 15), (16, 30)])
    def test_round_up(minutes, rounded):
        assert round_up(minutes) == rounded


    def test_project_totals_are_rounded_once():
        assert billable_by_project(WEEK) == {"website": 255, "audit": 600}


    def test_long_days_count_unbillable_time():
        assert long_days(WEEK) == [TUE]


    def test_minutes_by_day():
        assert minutes_by_day(WEEK) == {MON: 250, TUE: 620}


    def test_invoice_lines():
        assert invoice_lines(WEEK, {"website": 6000, "audit": 9000}) == [("audit", 600, 90000), ("website", 255, 25500)]


    def test_empty_week():
        assert minutes_by_day([]) == {}
        assert billable_by_project([]) == {}


    def test_unbillable_time_within_a_project_is_left_out():
        entries = [Entry(MON, "audit", 30), Entry(MON, "audit", 45, billable=False), Entry(TUE, "audit", 30)]
        assert billable_by_project(entries) == {"audit": 60}
proof: |
  from datetime import date

  from timesheet.billing import Entry, billable_by_project


  def test_returning_to_a_project():
      day = date(2023, 9, 4)
      entries = [Entry(day, "a", 60), Entry(day, "b", 30), Entry(day, "a", 15)]
      assert billable_by_project(entries) == {"a": 75, "b": 30}
