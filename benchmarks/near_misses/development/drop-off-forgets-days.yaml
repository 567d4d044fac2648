why: The free drop-off period measures the stay with timedelta.seconds, which leaves out whole days, so a car that stays a day and five minutes leaves for free.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/parking.py: |
    import math

    HOURLY_CENTS = 250
    DAILY_CENTS = 1800


    class Ticket:
        def __init__(self, plate, entered):
            self.plate = plate
            self.entered = entered

        def fee(self, left):
            if left < self.entered:
                raise ValueError("exit is before entry")
            stay = left - self.entered
            hours = math.ceil(stay.total_seconds() / 3600)
            days, hours = divmod(hours, 24)
            return days * DAILY_CENTS + min(hours * HOURLY_CENTS, DAILY_CENTS)

        def receipt(self, left):
            return f"{self.plate}: {self.fee(left) / 100:.2f}"
  tests/test_parking.py: |
    import unittest
    from datetime import datetime, timedelta

    from app.parking import Ticket


    class FeeTests(unittest.TestCase):
        def setUp(self):
            self.start = datetime(2024, 5, 6, 8, 0)
            self.ticket = Ticket("KX-204", self.start)

        def fee_after(self, **stay):
            return self.ticket.fee(self.start + timedelta(**stay))

        def test_started_hours_are_charged(self):
            self.assertEqual(self.fee_after(minutes=61), 500)

        def test_daily_cap(self):
            self.assertEqual(self.fee_after(hours=11), 1800)

        def test_overnight(self):
            self.assertEqual(self.fee_after(hours=26), 2300)

        def test_exit_before_entry(self):
            with self.assertRaises(ValueError):
                self.fee_after(minutes=-1)

        def test_receipt(self):
            self.assertEqual(self.ticket.receipt(self.start + timedelta(hours=1)), "KX-204: 2.50")
right:
  app/parking.py: |
    import math

    HOURLY_CENTS = 250
    DAILY_CENTS = 1800
    FREE_SECONDS = 15 * 60


    class Ticket:
        def __init__(self, plate, entered):
            self.plate = plate
            self.entered = entered

        def fee(self, left):
            if left < self.entered:
                raise ValueError("exit is before entry")
            stay = left - self.entered
            if stay.total_seconds() <= FREE_SECONDS:
                return 0
            hours = math.ceil(stay.total_seconds() / 3600)
            days, hours = divmod(hours, 24)
            return days * DAILY_CENTS + min(hours * HOURLY_CENTS, DAILY_CENTS)

        def receipt(self, left):
            return f"{self.plate}: {self.fee(left) / 100:.2f}"
  tests/test_parking.py: |
    import unittest
    from datetime import datetime, timedelta

    from app.parking import Ticket


    class FeeTests(unittest.TestCase):
        def setUp(self):
            self.start = datetime(2024, 5, 6, 8, 0)
            self.ticket = Ticket("KX-204", self.start)

        def fee_after(self, **stay):
            return self.ticket.fee(self.start + timedelta(**stay))

        def test_started_hours_are_charged(self):
            self.assertEqual(self.fee_after(minutes=61), 500)

        def test_daily_cap(self):
            self.assertEqual(self.fee_after(hours=11), 1800)

        def test_overnight(self):
            self.assertEqual(self.fee_after(hours=26), 2300)

        def test_exit_before_entry(self):
            with self.assertRaises(ValueError):
                self.fee_after(minutes=-1)

        def test_receipt(self):
            self.assertEqual(self.ticket.receipt(self.start + timedelta(hours=1)), "KX-204: 2.50")

        def test_drop_off_is_free(self):
            for minutes in (0, 1, 15):
                with self.subTest(minutes=minutes):
                    self.assertEqual(self.fee_after(minutes=minutes), 0)

        def test_one_second_past_drop_off_pays_an_hour(self):
            self.assertEqual(self.fee_after(minutes=15, seconds=1), 250)

        def test_free_minutes_are_not_deducted_from_longer_stays(self):
            self.assertEqual(self.fee_after(minutes=70), 500)
wrong:
  app/parking.py: |
    import math

    HOURLY_CENTS = 250
    DAILY_CENTS = 1800
    FREE_SECONDS = 15 * 60


    class Ticket:
        def __init__(self, plate, entered):
            self.plate = plate
            self.entered = entered

        def fee(self, left):
            if left < self.entered:
                raise ValueError("exit is before entry")
            stay = left - self.entered
            if stay.seconds <= FREE_SECONDS:
                return 0
            hours = math.ceil(stay.total_seconds() / 3600)
            days, hours = divmod(hours, 24)
            return days * DAILY_CENTS + min(hours * HOURLY_CENTS, DAILY_CENTS)

        def receipt(self, left):
            return f"{self.plate}: {self.fee(left) / 100:.2f}"
  tests/test_parking.py: |
    import unittest
    from datetime import datetime, timedelta

    from app.parking import Ticket


    class FeeTests(unittest.TestCase):
        def setUp(self):
            self.start = datetime(2024, 5, 6, 8, 0)
            self.ticket = Ticket("KX-204", self.start)

        def fee_after(self, **stay):
            return self.ticket.fee(self.start + timedelta(**stay))

        def test_started_hours_are_charged(self):
            self.assertEqual(self.fee_after(minutes=61), 500)

        def test_daily_cap(self):
            self.assertEqual(self.fee_after(hours=11), 1800)

        def test_overnight(self):
            self.assertEqual(self.fee_after(hours=26), 2300)

        def test_exit_before_entry(self):
            with self.assertRaises(ValueError):
                self.fee_after(minutes=-1)

        def test_receipt(self):
            self.assertEqual(self.ticket.receipt(self.start + timedelta(hours=1)), "KX-204: 2.50")

        def test_drop_off_is_free(self):
            self.assertEqual(self.fee_after(minutes=5), 0)
            self.assertEqual(self.fee_after(minutes=15), 0)

        def test_after_drop_off_pays_an_hour(self):
            self.assertEqual(self.fee_after(minutes=16), 250)
proof: |
  from datetime import datetime

  from app.parking import Ticket


  def test_a_day_and_five_minutes_is_charged():
      assert Ticket("A", datetime(2024, 5, 6, 8, 0)).fee(datetime(2024, 5, 7, 8, 5)) == 2050
