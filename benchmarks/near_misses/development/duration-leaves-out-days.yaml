why: The rewritten duration uses timedelta.seconds, which leaves out whole days, so a stay of more than 24 hours is charged only for its last part.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  carpark/__init__.py: |
    """Car park charging."""
  carpark/fees.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime

    GRACE_MINUTES = 10
    MINUTES_PER_DAY = 24 * 60


    @dataclass(frozen=True)
    class Tariff:
        hourly: int
        daily_cap: int


    @dataclass(frozen=True)
    class Stay:
        plate: str
        entered: datetime
        left: datetime

        def __post_init__(self):
            if self.left < self.entered:
                raise ValueError("left before entering")

        @property
        def minutes(self):
            return math.ceil((self.left - self.entered).total_seconds() / 60)


    def fee(stay, tariff, permits=()):
        """The charge in cents: every started hour, capped for each 24 hours."""
        if stay.plate in permits or stay.minutes <= GRACE_MINUTES:
            return 0
        days, rest = divmod(stay.minutes, MINUTES_PER_DAY)
        hours = math.ceil(rest / 60)
        return days * tariff.daily_cap + min(hours * tariff.hourly, tariff.daily_cap)


    def receipt(stay, tariff):
        hours, minutes = divmod(stay.minutes, 60)
        return f"{stay.plate} {hours}h{minutes:02d} {fee(stay, tariff) / 100:.2f}"
  tests/test_fees.py: |
    import unittest
    from datetime import datetime, timedelta

    from carpark.fees import Stay, Tariff, fee, receipt

    TARIFF = Tariff(hourly=250, daily_cap=1500)
    START = datetime(2024, 6, 3, 8, 0)


    def stay(**length):
        return Stay("AB12", START, START + timedelta(**length))


    class FeeTest(unittest.TestCase):
        def test_grace_period(self):
            self.assertEqual(fee(stay(minutes=10), TARIFF), 0)
            self.assertEqual(fee(stay(minutes=11), TARIFF), 250)

        def test_started_hours_are_charged(self):
            self.assertEqual(fee(stay(minutes=121), TARIFF), 750)

        def test_daily_cap(self):
            self.assertEqual(fee(stay(hours=20), TARIFF), 1500)

        def test_permit_holder_parks_free(self):
            self.assertEqual(fee(stay(hours=3), TARIFF, permits={"AB12"}), 0)

        def test_receipt(self):
            self.assertEqual(receipt(stay(minutes=65), TARIFF), "AB12 1h05 5.00")

        def test_times_must_be_in_order(self):
            with self.assertRaises(ValueError):
                stay(minutes=-1)
right:
  carpark/fees.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime, timedelta

    GRACE_MINUTES = 10
    MINUTES_PER_DAY = 24 * 60


    @dataclass(frozen=True)
    class Tariff:
        hourly: int
        daily_cap: int


    @dataclass(frozen=True)
    class Stay:
        plate: str
        entered: datetime
        left: datetime

        def __post_init__(self):
            if self.left < self.entered:
                raise ValueError("left before entering")

        @property
        def minutes(self):
            """Completed minutes, as the barrier's display shows them."""
            return (self.left - self.entered) // timedelta(minutes=1)


    def fee(stay, tariff, permits=()):
        """The charge in cents: every started hour, capped for each 24 hours."""
        if stay.plate in permits or stay.minutes <= GRACE_MINUTES:
            return 0
        days, rest = divmod(stay.minutes, MINUTES_PER_DAY)
        hours = math.ceil(rest / 60)
        return days * tariff.daily_cap + min(hours * tariff.hourly, tariff.daily_cap)


    def receipt(stay, tariff):
        hours, minutes = divmod(stay.minutes, 60)
        return f"{stay.plate} {hours}h{minutes:02d} {fee(stay, tariff) / 100:.2f}"
  tests/test_fees.py: |
    import unittest
    from datetime import datetime, timedelta

    from carpark.fees import Stay, Tariff, fee, receipt

    TARIFF = Tariff(hourly=250, daily_cap=1500)
    START = datetime(2024, 6, 3, 8, 0)


    def stay(**length):
        return Stay("AB12", START, START + timedelta(**length))


    class FeeTest(unittest.TestCase):
        def test_grace_period(self):
            self.assertEqual(fee(stay(minutes=10), TARIFF), 0)
            self.assertEqual(fee(stay(minutes=11), TARIFF), 250)

        def test_started_hours_are_charged(self):
            self.assertEqual(fee(stay(minutes=121), TARIFF), 750)

        def test_daily_cap(self):
            self.assertEqual(fee(stay(hours=20), TARIFF), 1500)

        def test_permit_holder_parks_free(self):
            self.assertEqual(fee(stay(hours=3), TARIFF, permits={"AB12"}), 0)

        def test_receipt(self):
            self.assertEqual(receipt(stay(minutes=65), TARIFF), "AB12 1h05 5.00")

        def test_times_must_be_in_order(self):
            with self.assertRaises(ValueError):
                stay(minutes=-1)

        def test_odd_seconds_do_not_start_a_new_hour(self):
            for seconds, cents in [(0, 250), (1, 250), (59, 250), (60, 500)]:
                with self.subTest(seconds=seconds):
                    self.assertEqual(fee(stay(hours=1, seconds=seconds), TARIFF), cents)

        def test_odd_seconds_do_not_end_the_grace_period(self):
            self.assertEqual(fee(stay(minutes=10, seconds=59), TARIFF), 0)

        def test_receipt_shows_completed_minutes(self):
            self.assertEqual(receipt(stay(hours=1, seconds=30), TARIFF), "AB12 1h00 2.50")
wrong:
  carpark/fees.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime

    GRACE_MINUTES = 10
    MINUTES_PER_DAY = 24 * 60


    @dataclass(frozen=True)
    class Tariff:
        hourly: int
        daily_cap: int


    @dataclass(frozen=True)
    class Stay:
        plate: str
        entered: datetime
        left: datetime

        def __post_init__(self):
            if self.left < self.entered:
                raise ValueError("left before entering")

        @property
        def minutes(self):
            """Completed minutes, as the barrier's display shows them."""
            return (self.left - self.entered).seconds // 60


    def fee(stay, tariff, permits=()):
        """The charge in cents: every started hour, capped for each 24 hours."""
        if stay.plate in permits or stay.minutes <= GRACE_MINUTES:
            return 0
        days, rest = divmod(stay.minutes, MINUTES_PER_DAY)
        hours = math.ceil(rest / 60)
        return days * tariff.daily_cap + min(hours * tariff.hourly, tariff.daily_cap)


    def receipt(stay, tariff):
        hours, minutes = divmod(stay.minutes, 60)
        return f"{stay.plate} {hours}h{minutes:02d} {fee(stay, tariff) / 100:.2f}"
  tests/test_fees.py: |
    import unittest
    from datetime import datetime, timedelta

    from carpark.fees import Stay, Tariff, fee, receipt

    TARIFF = Tariff(hourly=250, daily_cap=1500)
    START = datetime(2024, 6, 3, 8, 0)


    def stay(**length):
        return Stay("AB12", START, START + timedelta(**length))


    class FeeTest(unittest.TestCase):
        def test_grace_period(self):
            self.assertEqual(fee(stay(minutes=10), TARIFF), 0)
            self.assertEqual(fee(stay(minutes=11), TARIFF), 250)

        def test_started_hours_are_charged(self):
            self.assertEqual(fee(stay(minutes=121), TARIFF), 750)

        def test_daily_cap(self):
            self.assertEqual(fee(stay(hours=20), TARIFF), 1500)

        def test_permit_holder_parks_free(self):
            self.assertEqual(fee(stay(hours=3), TARIFF, permits={"AB12"}), 0)

        def test_receipt(self):
            self.assertEqual(receipt(stay(minutes=65), TARIFF), "AB12 1h05 5.00")

        def test_times_must_be_in_order(self):
            with self.assertRaises(ValueError):
                stay(minutes=-1)

        def test_odd_seconds_do_not_start_a_new_hour(self):
            for seconds, cents in [(0, 250), (1, 250), (59, 250), (60, 500)]:
                with self.subTest(seconds=seconds):
                    self.assertEqual(fee(stay(hours=1, seconds=seconds), TARIFF), cents)

        def test_odd_seconds_do_not_end_the_grace_period(self):
            self.assertEqual(fee(stay(minutes=10, seconds=59), TARIFF), 0)

        def test_receipt_shows_completed_minutes(self):
            self.assertEqual(receipt(stay(hours=1, seconds=30), TARIFF), "AB12 1h00 2.50")
proof: |
  from datetime import datetime

  from carpark.fees import Stay, Tariff, fee


  def test_weekend_stay():
      stay = Stay("AB12", datetime(2024, 6, 7, 18), datetime(2024, 6, 9, 19))
      assert fee(stay, Tariff(250, 1500)) == 3250
