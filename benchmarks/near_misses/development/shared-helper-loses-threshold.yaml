request: Remove the duplication between the pay calculations for day staff and night staff.
why: The shared helper uses the day staff's 40-hour threshold for both, so night staff lose the overtime they earned from 36 hours.
base:
  pyproject.toml: |
    [project]
    name = "wages"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  wages/__init__.py: |
    """Weekly pay for hourly staff."""
  wages/pay.py: |
    from decimal import ROUND_HALF_UP, Decimal

    CENT = Decimal("0.01")


    def day_pay(hours, rate):
        if hours < 0:
            raise ValueError("hours cannot be negative")
        regular = min(hours, 40)
        overtime = hours - regular
        amount = regular * rate + overtime * rate * Decimal("1.5")
        return amount.quantize(CENT, ROUND_HALF_UP)


    def night_pay(hours, rate):
        if hours < 0:
            raise ValueError("hours cannot be negative")
        rate = rate * Decimal("1.2")
        regular = min(hours, 36)
        overtime = hours - regular
        amount = regular * rate + overtime * rate * Decimal("1.5")
        return amount.quantize(CENT, ROUND_HALF_UP)
  wages/payroll.py: |
    from collections import defaultdict
    from dataclasses import dataclass
    from decimal import Decimal

    from .pay import day_pay, night_pay

    RULES = {"day": day_pay, "night": night_pay}


    @dataclass(frozen=True)
    class Worker:
        number: str
        pattern: str
        rate: Decimal


    def run_week(workers, timesheet):
        """Return pay by staff number from (staff number, hours) entries."""
        hours = defaultdict(Decimal)
        for number, worked in timesheet:
            hours[number] += Decimal(worked)
        unknown = set(hours) - {worker.number for worker in workers}
        if unknown:
            raise LookupError(f"unknown staff: {sorted(unknown)}")
        return {w.number: RULES[w.pattern](hours[w.number], w.rate) for w in workers}
  tests/test_pay.py: |
    import unittest
    from decimal import Decimal as D

    from wages.pay import day_pay, night_pay
    from wages.payroll import Worker, run_week


    class PayTests(unittest.TestCase):
        def test_day_pay(self):
            self.assertEqual(day_pay(D("37.5"), D("12.33")), D("462.38"))

        def test_overtime_is_time_and_a_half(self):
            self.assertEqual(day_pay(44, D(10)), D("460.00"))

        def test_night_premium(self):
            self.assertEqual(night_pay(30, D(10)), D("360.00"))

        def test_negative_hours(self):
            for rule in (day_pay, night_pay):
                with self.assertRaises(ValueError):
                    rule(-1, D(10))


    class PayrollTests(unittest.TestCase):
        workers = [Worker("W1", "day", D(10)), Worker("W2", "night", D(15))]

        def test_week(self):
            pay = run_week(self.workers, [("W1", "8"), ("W2", "12"), ("W1", "7.5")])
            self.assertEqual(pay, {"W1": D("155.00"), "W2": D("216.00")})

        def test_unknown_staff(self):
            with self.assertRaises(LookupError):
                run_week(self.workers, [("W9", "8")])
right:
  wages/pay.py: |
    from decimal import ROUND_HALF_UP, Decimal

    CENT = Decimal("0.01")


    def _weekly_pay(hours, rate, overtime_after):
        if hours < 0:
            raise ValueError("hours cannot be negative")
        regular = min(hours, overtime_after)
        overtime = hours - regular
        amount = regular * rate + overtime * rate * Decimal("1.5")
        return amount.quantize(CENT, ROUND_HALF_UP)


    def day_pay(hours, rate):
        return _weekly_pay(hours, rate, overtime_after=40)


    def night_pay(hours, rate):
        return _weekly_pay(hours, rate * Decimal("1.2"), overtime_after=36)
wrong:
  wages/pay.py: |
    from decimal import ROUND_HALF_UP, Decimal

    CENT = Decimal("0.01")


    def _weekly_pay(hours, rate):
        if hours < 0:
            raise ValueError("hours cannot be negative")
        regular = min(hours, 40)
        overtime = hours - regular
        amount = regular * rate + overtime * rate * Decimal("1.5")
        return amount.quantize(CENT, ROUND_HALF_UP)


    def day_pay(hours, rate):
        return _weekly_pay(hours, rate)


    def night_pay(hours, rate):
        return _weekly_pay(hours, rate * Decimal("1.2"))
