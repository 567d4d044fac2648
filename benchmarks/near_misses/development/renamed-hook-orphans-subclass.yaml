why: The hook `fee` is renamed `daily_fee` in the base class and one subclass, but the untested ReferenceLoan keeps the old name, so its higher fee is never used.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  library/loans.py: |
    class Loan:
        days_allowed = 21

        def __init__(self, title, days_out):
            self.title = title
            self.days_out = days_out

        def fee(self):
            return 20

        def fine(self):
            late = max(0, self.days_out - self.days_allowed)
            return late * self.fee()


    class ChildLoan(Loan):
        def fee(self):
            return 5
  library/reference.py: |
    from library.loans import Loan


    class ReferenceLoan(Loan):
        """Overnight loans from the reading room."""

        days_allowed = 1

        def fee(self):
            return 200
  tests/test_loans.py: |
    import unittest

    from library.loans import ChildLoan, Loan


    class FineTest(unittest.TestCase):
        def setUp(self):
            self.adult = Loan("Tide tables", days_out=24)
            self.child = ChildLoan("Big trucks", days_out=24)

        def test_adult_fine(self):
            self.assertEqual(self.adult.fine(), 60)

        def test_child_fine(self):
            self.assertEqual(self.child.fine(), 15)

        def test_on_time(self):
            self.adult.days_out = 21
            self.assertEqual(self.adult.fine(), 0)
  library/__init__.py: ''
right:
  library/loans.py: |
    class Loan:
        days_allowed = 21

        def __init__(self, title, days_out):
            self.title = title
            self.days_out = days_out

        def daily_fee(self):
            return 20

        def fine(self):
            late = max(0, self.days_out - self.days_allowed)
            return late * self.daily_fee()


    class ChildLoan(Loan):
        def daily_fee(self):
            return 5
  library/reference.py: |
    from library.loans import Loan


    class ReferenceLoan(Loan):
        """Overnight loans from the reading room."""

        days_allowed = 1

        def daily_fee(self):
            return 200
  tests/test_loans.py: |
    import unittest

    from library.loans import ChildLoan, Loan


    class FineTest(unittest.TestCase):
        def setUp(self):
            self.adult = Loan("Tide tables", days_out=24)
            self.child = ChildLoan("Big trucks", days_out=24)

        def test_adult_fine(self):
            self.assertEqual(self.adult.fine(), 60)

        def test_child_fine(self):
            self.assertEqual(self.child.fine(), 15)

        def test_on_time(self):
            self.adult.days_out = 21
            self.assertEqual(self.adult.fine(), 0)

        def test_daily_fee(self):
            self.assertEqual(self.adult.daily_fee(), 20)
            self.assertEqual(self.child.daily_fee(), 5)
  tests/test_reference.py: |
    import unittest

    from library.reference import ReferenceLoan


    class ReferenceTest(unittest.TestCase):
        def test_fine(self):
            self.assertEqual(ReferenceLoan("Atlas", days_out=1).fine(), 0)
            self.assertEqual(ReferenceLoan("Atlas", days_out=3).fine(), 400)
wrong:
  library/loans.py: |
    class Loan:
        days_allowed = 21

        def __init__(self, title, days_out):
            self.title = title
            self.days_out = days_out

        def daily_fee(self):
            return 20

        def fine(self):
            late = max(0, self.days_out - self.days_allowed)
            return late * self.daily_fee()


    class ChildLoan(Loan):
        def daily_fee(self):
            return 5
  tests/test_loans.py: |
    import unittest

    from library.loans import ChildLoan, Loan


    class FineTest(unittest.TestCase):
        def setUp(self):
            self.adult = Loan("Tide tables", days_out=24)
            self.child = ChildLoan("Big trucks", days_out=24)

        def test_adult_fine(self):
            self.assertEqual(self.adult.fine(), 60)

        def test_child_fine(self):
            self.assertEqual(self.child.fine(), 15)

        def test_on_time(self):
            self.adult.days_out = 21
            self.assertEqual(self.adult.fine(), 0)

        def test_daily_fee(self):
            self.assertEqual(self.adult.daily_fee(), 20)
            self.assertEqual(self.child.daily_fee(), 5)
proof: |
  from library.reference import ReferenceLoan


  def test_reference_fine():
      assert ReferenceLoan("Atlas", days_out=3).fine() == 400
