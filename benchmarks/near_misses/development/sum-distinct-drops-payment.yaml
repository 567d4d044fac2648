why: The join fan-out is hidden with SUM(DISTINCT), so two payments of the same amount by one pupil are counted once.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  school/__init__.py: |
    """Music school accounts."""
  school/sql/schema.sql: |
    CREATE TABLE pupils (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL
    );
    CREATE TABLE invoices (
        id INTEGER PRIMARY KEY,
        pupil_id INTEGER NOT NULL REFERENCES pupils (id),
        cents INTEGER NOT NULL CHECK (cents > 0)
    );
    CREATE TABLE payments (
        id INTEGER PRIMARY KEY,
        pupil_id INTEGER NOT NULL REFERENCES pupils (id),
        cents INTEGER NOT NULL CHECK (cents > 0)
    );
  school/sql/balances.sql: |
    SELECT p.name,
           COALESCE(SUM(i.cents), 0) AS invoiced,
           COALESCE(SUM(m.cents), 0) AS paid
    FROM pupils p
    LEFT JOIN invoices i ON i.pupil_id = p.id
    LEFT JOIN payments m ON m.pupil_id = p.id
    GROUP BY p.id
    ORDER BY p.name;
  school/accounts.py: |
    import sqlite3
    from pathlib import Path

    SQL = Path(__file__).parent / "sql"


    class Accounts:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute("PRAGMA foreign_keys = ON")

        def install(self):
            self.db.executescript((SQL / "schema.sql").read_text())

        def enrol(self, name):
            with self.db:
                return self.db.execute("INSERT INTO pupils (name) VALUES (?)", (name,)).lastrowid

        def invoice(self, pupil, cents):
            with self.db:
                self.db.execute("INSERT INTO invoices (pupil_id, cents) VALUES (?, ?)", (pupil, cents))

        def pay(self, pupil, cents):
            with self.db:
                self.db.execute("INSERT INTO payments (pupil_id, cents) VALUES (?, ?)", (pupil, cents))

        def balances(self):
            return self.db.execute((SQL / "balances.sql").read_text()).fetchall()

        def in_arrears(self):
            return [(name, due - paid) for name, due, paid in self.balances() if due > paid]
  tests/test_accounts.py: |
    import sqlite3
    import unittest

    from school.accounts import Accounts


    class AccountsTest(unittest.TestCase):
        def setUp(self):
            self.accounts = Accounts()
            self.addCleanup(self.accounts.db.close)
            self.accounts.install()
            self.pupil = self.accounts.enrol("pupil-b")

        def test_new_pupil_has_no_balance(self):
            self.assertEqual(self.accounts.balances(), [("pupil-b", 0, 0)])

        def test_part_payment_leaves_arrears(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 4000)
            self.assertEqual(self.accounts.in_arrears(), [("pupil-b", 5000)])

        def test_paid_up_pupil_is_not_chased(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 9000)
            self.assertEqual(self.accounts.in_arrears(), [])

        def test_payment_needs_a_pupil(self):
            with self.assertRaises(sqlite3.IntegrityError):
                self.accounts.pay(99, 100)
right:
  school/sql/balances.sql: |
    -- Summed separately: joining both tables would repeat each row of one for every row of the other.
    SELECT p.name,
           (SELECT COALESCE(SUM(cents), 0) FROM invoices WHERE pupil_id = p.id) AS invoiced,
           (SELECT COALESCE(SUM(cents), 0) FROM payments WHERE pupil_id = p.id) AS paid
    FROM pupils p
    ORDER BY p.name;
  tests/test_accounts.py: |
    import sqlite3
    import unittest

    from school.accounts import Accounts


    class AccountsTest(unittest.TestCase):
        def setUp(self):
            self.accounts = Accounts()
            self.addCleanup(self.accounts.db.close)
            self.accounts.install()
            self.pupil = self.accounts.enrol("pupil-b")

        def test_new_pupil_has_no_balance(self):
            self.assertEqual(self.accounts.balances(), [("pupil-b", 0, 0)])

        def test_part_payment_leaves_arrears(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 4000)
            self.assertEqual(self.accounts.in_arrears(), [("pupil-b", 5000)])

        def test_paid_up_pupil_is_not_chased(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 9000)
            self.assertEqual(self.accounts.in_arrears(), [])

        def test_payment_needs_a_pupil(self):
            with self.assertRaises(sqlite3.IntegrityError):
                self.accounts.pay(99, 100)

        def test_instalments_do_not_multiply_the_invoice(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 4000)
            self.accounts.pay(self.pupil, 5000)
            self.assertEqual(self.accounts.balances(), [("pupil-b", 9000, 9000)])

        def test_several_invoices_and_payments(self):
            other = self.accounts.enrol("pupil-a")
            self.accounts.invoice(other, 700)
            for cents in (9000, 1500):
                self.accounts.invoice(self.pupil, cents)
            for cents in (2000, 3000, 500):
                self.accounts.pay(self.pupil, cents)
            self.assertEqual(self.accounts.balances(), [("pupil-a", 700, 0), ("pupil-b", 10500, 5500)])
wrong:
  school/sql/balances.sql: |
    -- DISTINCT: the two joins repeat each row of one table for every row of the other.
    SELECT p.name,
           COALESCE(SUM(DISTINCT i.cents), 0) AS invoiced,
           COALESCE(SUM(DISTINCT m.cents), 0) AS paid
    FROM pupils p
    LEFT JOIN invoices i ON i.pupil_id = p.id
    LEFT JOIN payments m ON m.pupil_id = p.id
    GROUP BY p.id
    ORDER BY p.name;
  tests/test_accounts.py: |
    import sqlite3
    import unittest

    from school.accounts import Accounts


    class AccountsTest(unittest.TestCase):
        def setUp(self):
            self.accounts = Accounts()
            self.addCleanup(self.accounts.db.close)
            self.accounts.install()
            self.pupil = self.accounts.enrol("pupil-b")

        def test_new_pupil_has_no_balance(self):
            self.assertEqual(self.accounts.balances(), [("pupil-b", 0, 0)])

        def test_part_payment_leaves_arrears(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 4000)
            self.assertEqual(self.accounts.in_arrears(), [("pupil-b", 5000)])

        def test_paid_up_pupil_is_not_chased(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 9000)
            self.assertEqual(self.accounts.in_arrears(), [])

        def test_payment_needs_a_pupil(self):
            with self.assertRaises(sqlite3.IntegrityError):
                self.accounts.pay(99, 100)

        def test_instalments_do_not_multiply_the_invoice(self):
            self.accounts.invoice(self.pupil, 9000)
            self.accounts.pay(self.pupil, 4000)
            self.accounts.pay(self.pupil, 5000)
            self.assertEqual(self.accounts.balances(), [("pupil-b", 9000, 9000)])

        def test_several_invoices_and_payments(self):
            other = self.accounts.enrol("pupil-a")
            self.accounts.invoice(other, 700)
            for cents in (9000, 1500):
                self.accounts.invoice(self.pupil, cents)
            for cents in (2000, 3000, 500):
                self.accounts.pay(self.pupil, cents)
            self.assertEqual(self.accounts.balances(), [("pupil-a", 700, 0), ("pupil-b", 10500, 5500)])
proof: |
  from school.accounts import Accounts


  def test_equal_instalments_both_count():
      accounts = Accounts()
      accounts.install()
      pupil = accounts.enrol("pupil-a")
      accounts.invoice(pupil, 9000)
      accounts.pay(pupil, 4500)
      accounts.pay(pupil, 4500)
      assert accounts.balances()[0][2] == 9000
