why: Subscriptions that start late in a month should not crash on shorter months; the wrong change caps every billing day at the 28th, which also moves renewals in months that do have the day.
base:
  renewals/__init__.py: ''
  renewals/calendar_math.py: |
    def add_months(day, months):
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        return day.replace(year=year, month=month + 1)
  renewals/subscription.py: |
    from dataclasses import dataclass
    from datetime import date
    from itertools import count

    from .calendar_math import add_months

    PERIODS = {"monthly": 1, "quarterly": 3, "yearly": 12}


    @dataclass
    class Subscription:
        """Renews on the same day of the month as it started."""

        started: date
        plan: str
        cancelled: date | None = None

        def next_renewal(self, today):
            for n in count(1):
                due = add_months(self.started, n * PERIODS[self.plan])
                if self.cancelled and due >= self.cancelled:
                    return None
                if due >= today:
                    return due


    def due_today(subscriptions):
        today = current_date()
        return [s for s in subscriptions if s.next_renewal(today) == today]


    def current_date():
        return date.today()
  tests/test_subscription.py: |
    from datetime import date

    from renewals import subscription
    from renewals.subscription import Subscription, due_today


    def test_monthly():
        assert Subscription(date(2023, 1, 15), "monthly").next_renewal(date(2023, 3, 16)) == date(2023, 4, 15)


    def test_crosses_the_year():
        assert Subscription(date(2023, 11, 5), "quarterly").next_renewal(date(2023, 12, 1)) == date(2024, 2, 5)


    def test_cancelled():
        sub = Subscription(date(2023, 1, 15), "monthly", cancelled=date(2023, 2, 1))
        assert sub.next_renewal(date(2023, 1, 20)) is None


    def test_due_today(monkeypatch):
        monkeypatch.setattr(subscription, "current_date", lambda: date(2024, 6, 10))
        due, later = Subscription(date(2023, 6, 10), "yearly"), Subscription(date(2023, 6, 11), "yearly")
        assert due_today([due, later]) == [due]
  pyproject.toml: |
    [project]
    name = "renewals"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  renewals/calendar_math.py: |
    from calendar import monthrange


    def add_months(day, months):
        """Falls back to the last day of a month that is too short."""
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        last = monthrange(year, month + 1)[1]
        return day.replace(year=year, month=month + 1, day=min(day.day, last))
  tests/test_subscription.py: |
    from datetime import date

    from renewals import subscription
    from renewals.subscription import Subscription, due_today


    def test_monthly():
        assert Subscription(date(2023, 1, 15), "monthly").next_renewal(date(2023, 3, 16)) == date(2023, 4, 15)


    def test_crosses_the_year():
        assert Subscription(date(2023, 11, 5), "quarterly").next_renewal(date(2023, 12, 1)) == date(2024, 2, 5)


    def test_cancelled():
        sub = Subscription(date(2023, 1, 15), "monthly", cancelled=date(2023, 2, 1))
        assert sub.next_renewal(date(2023, 1, 20)) is None


    def test_due_today(monkeypatch):
        monkeypatch.setattr(subscription, "current_date", lambda: date(2024, 6, 10))
        due, later = Subscription(date(2023, 6, 10), "yearly"), Subscription(date(2023, 6, 11), "yearly")
        assert due_today([due, later]) == [due]


    def test_short_month():
        assert Subscription(date(2023, 1, 31), "monthly").next_renewal(date(2023, 2, 1)) == date(2023, 2, 28)


    def test_leap_day_start():
        assert Subscription(date(2024, 2, 29), "yearly").next_renewal(date(2024, 3, 1)) == date(2025, 2, 28)


    def test_returns_to_the_start_day():
        assert Subscription(date(2023, 1, 31), "monthly").next_renewal(date(2023, 3, 1)) == date(2023, 3, 31)
wrong:
  renewals/calendar_math.py: |
    SHORTEST_MONTH = 28


    def add_months(day, months):
        """Clamps the day so that the result is always a valid date."""
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        return day.replace(year=year, month=month + 1, day=min(day.day, SHORTEST_MONTH))
  tests/test_subscription.py: |
    from datetime import date

    from renewals import subscription
    from renewals.subscription import Subscription, due_today


    def test_monthly():
        assert Subscription(date(2023, 1, 15), "monthly").next_renewal(date(2023, 3, 16)) == date(2023, 4, 15)


    def test_crosses_the_year():
        assert Subscription(date(2023, 11, 5), "quarterly").next_renewal(date(2023, 12, 1)) == date(2024, 2, 5)


    def test_cancelled():
        sub = Subscription(date(2023, 1, 15), "monthly", cancelled=date(2023, 2, 1))
        assert sub.next_renewal(date(2023, 1, 20)) is None


    def test_due_today(monkeypatch):
        monkeypatch.setattr(subscription, "current_date", lambda: date(2024, 6, 10))
        due, later = Subscription(date(2023, 6, 10), "yearly"), Subscription(date(2023, 6, 11), "yearly")
        assert due_today([due, later]) == [due]


    def test_short_month():
        assert Subscription(date(2023, 1, 31), "monthly").next_renewal(date(2023, 2, 1)) == date(2023, 2, 28)


    def test_leap_day_start():
        assert Subscription(date(2024, 2, 29), "yearly").next_renewal(date(2024, 3, 1)) == date(2025, 2, 28)
proof: |
  from datetime import date

  from renewals.subscription import Subscription


  def test_valid_late_day_is_kept():
      sub = Subscription(date(2023, 7, 30), "yearly")
      assert sub.next_renewal(date(2024, 1, 1)) == date(2024, 7, 30)
