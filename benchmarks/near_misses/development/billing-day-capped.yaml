why: The crash on the 31st is fixed by capping every billing day at 28, so customers who signed up on the 29th or 30th are billed early in months that do have their day.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/billing.py: |
    from dataclasses import dataclass
    from datetime import date

    PERIOD_MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


    @dataclass(frozen=True)
    class Subscription:
        started: date
        period: str


    def add_months(day, months):
        years, month_index = divmod(day.month - 1 + months, 12)
        return date(day.year + years, month_index + 1, day.day)


    def renewals(subscription, count):
        """The first `count` renewal dates, each counted from the start date."""
        try:
            step = PERIOD_MONTHS[subscription.period]
        except KeyError:
            raise ValueError(f"unknown period: {subscription.period}") from None
        return [add_months(subscription.started, step * n) for n in range(1, count + 1)]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from app.billing import Subscription, renewals


    @pytest.mark.parametrize(
        "period, expected",
        [
            ("monthly", [date(2023, 12, 15), date(2024, 1, 15)]),
            ("quarterly", [date(2024, 2, 15), date(2024, 5, 15)]),
            ("yearly", [date(2024, 11, 15), date(2025, 11, 15)]),
        ],
    )
    def test_renewals(period, expected):
        assert renewals(Subscription(date(2023, 11, 15), period), 2) == expected


    def test_unknown_period():
        with pytest.raises(ValueError, match="weekly"):
            renewals(Subscription(date(2023, 11, 15), "weekly"), 1)
right:
  app/billing.py: |
    from calendar import monthrange
    from dataclasses import dataclass
    from datetime import date

    PERIOD_MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


    @dataclass(frozen=True)
    class Subscription:
        started: date
        period: str


    def add_months(day, months):
        years, month_index = divmod(day.month - 1 + months, 12)
        year, month = day.year + years, month_index + 1
        return date(year, month, min(day.day, monthrange(year, month)[1]))


    def renewals(subscription, count):
        """The first `count` renewal dates, each counted from the start date."""
        try:
            step = PERIOD_MONTHS[subscription.period]
        except KeyError:
            raise ValueError(f"unknown period: {subscription.period}") from None
        return [add_months(subscription.started, step * n) for n in range(1, count + 1)]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from app.billing import Subscription, renewals


    @pytest.mark.parametrize(
        "period, expected",
        [
            ("monthly", [date(2023, 12, 15), date(2024, 1, 15)]),
            ("quarterly", [date(2024, 2, 15), date(2024, 5, 15)]),
            ("yearly", [date(2024, 11, 15), date(2025, 11, 15)]),
        ],
    )
    def test_renewals(period, expected):
        assert renewals(Subscription(date(2023, 11, 15), period), 2) == expected


    def test_unknown_period():
        with pytest.raises(ValueError, match="weekly"):
            renewals(Subscription(date(2023, 11, 15), "weekly"), 1)


    @pytest.mark.parametrize(
        "started, expected",
        [
            (date(2023, 1, 28), [date(2023, 2, 28), date(2023, 3, 28)]),
            (date(2023, 1, 29), [date(2023, 2, 28), date(2023, 3, 29)]),
            (date(2024, 1, 31), [date(2024, 2, 29), date(2024, 3, 31)]),
            (date(2023, 10, 31), [date(2023, 11, 30), date(2023, 12, 31)]),
        ],
    )
    def test_short_months_bill_on_their_last_day(started, expected):
        assert renewals(Subscription(started, "monthly"), 2) == expected


    def test_yearly_from_a_leap_day():
        assert renewals(Subscription(date(2024, 2, 29), "yearly"), 1) == [date(2025, 2, 28)]
wrong:
  app/billing.py: |
    from dataclasses import dataclass
    from datetime import date

    PERIOD_MONTHS = {"monthly": 1, "quarterly": 3, "yearly": 12}


    @dataclass(frozen=True)
    class Subscription:
        started: date
        period: str


    def add_months(day, months):
        years, month_index = divmod(day.month - 1 + months, 12)
        # Not every month has a 31st, so fall back to a day that always exists.
        return date(day.year + years, month_index + 1, min(day.day, 28))


    def renewals(subscription, count):
        """The first `count` renewal dates, each counted from the start date."""
        try:
            step = PERIOD_MONTHS[subscription.period]
        except KeyError:
            raise ValueError(f"unknown period: {subscription.period}") from None
        return [add_months(subscription.started, step * n) for n in range(1, count + 1)]
  tests/test_billing.py: |
    from datetime import date

    import pytest

    from app.billing import Subscription, renewals


    @pytest.mark.parametrize(
        "period, expected",
        [
            ("monthly", [date(2023, 12, 15), date(2024, 1, 15)]),
            ("quarterly", [date(2024, 2, 15), date(2024, 5, 15)]),
            ("yearly", [date(2024, 11, 15), date(2025, 11, 15)]),
        ],
    )
    def test_renewals(period, expected):
        assert renewals(Subscription(date(2023, 11, 15), period), 2) == expected


    def test_unknown_period():
        with pytest.raises(ValueError, match="weekly"):
            renewals(Subscription(date(2023, 11, 15), "weekly"), 1)


    @pytest.mark.parametrize("day", [28, 29, 30, 31])
    def test_late_january_renews_at_the_end_of_february(day):
        assert renewals(Subscription(date(2023, 1, day), "monthly"), 1) == [date(2023, 2, 28)]


    def test_yearly_from_a_leap_day():
        assert renewals(Subscription(date(2024, 2, 29), "yearly"), 1) == [date(2025, 2, 28)]
proof: |
  from datetime import date

  from app.billing import Subscription, renewals


  def test_the_30th_is_kept_where_it_exists():
      assert renewals(Subscription(date(2023, 4, 30), "monthly"), 1) == [date(2023, 5, 30)]
