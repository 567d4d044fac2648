why: The move from dicts to a dataclass missed one subscript in the reminder for a renewed loan, so the reminder run raises TypeError when an overdue loan has used all its renewals.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  lending/__init__.py: |
    """Tool library loans."""
  lending/loans.py: |
    from datetime import timedelta

    LOAN_DAYS = 14
    MAX_RENEWALS = 2
    FINE_PER_DAY = 50


    class RenewalRefused(Exception):
        pass


    def lend(tool, member, today):
        return {"tool": tool, "member": member, "due": today + timedelta(days=LOAN_DAYS), "renewals": 0}


    def renew(loan):
        if loan["renewals"] >= MAX_RENEWALS:
            raise RenewalRefused(loan["tool"])
        loan["renewals"] += 1
        loan["due"] += timedelta(days=LOAN_DAYS)


    def fine(loan, today):
        return max((today - loan["due"]).days, 0) * FINE_PER_DAY
  lending/reminders.py: |
    from lending.loans import MAX_RENEWALS, fine


    def send_reminders(loans, today, outbox):
        sent = 0
        for loan in loans:
            owed = fine(loan, today)
            if not owed:
                continue
            text = f"Your {loan['tool']} is overdue; the fine is {owed / 100:.2f}."
            if loan["renewals"] < MAX_RENEWALS:
                text += " You can renew it online."
            else:
                text += f" It was renewed {loan['renewals']} times, so please bring it back."
            outbox.send(loan["member"], text)
            sent += 1
        return sent
  tests/test_lending.py: |
    import unittest
    from datetime import date
    from unittest import mock

    from lending.loans import RenewalRefused, fine, lend, renew
    from lending.reminders import send_reminders


    class LendingTest(unittest.TestCase):
        def setUp(self):
            self.loan = lend("jigsaw", "m-17", date(2024, 3, 1))

        def test_fine_starts_after_the_due_date(self):
            self.assertEqual(fine(self.loan, date(2024, 3, 15)), 0)
            self.assertEqual(fine(self.loan, date(2024, 3, 16)), 50)

        def test_renewal_moves_the_due_date(self):
            renew(self.loan)
            self.assertEqual(fine(self.loan, date(2024, 3, 30)), 50)

        def test_only_two_renewals(self):
            renew(self.loan)
            renew(self.loan)
            with self.assertRaisesRegex(RenewalRefused, "jigsaw"):
                renew(self.loan)

        def test_overdue_loan_gets_a_reminder(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 18), outbox), 1)
            outbox.send.assert_called_once_with(
                "m-17", "Your jigsaw is overdue; the fine is 1.50. You can renew it online."
            )

        def test_current_loan_gets_none(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 2), outbox), 0)
            outbox.send.assert_not_called()
right:
  lending/loans.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta

    LOAN_DAYS = 14
    MAX_RENEWALS = 2
    FINE_PER_DAY = 50


    class RenewalRefused(Exception):
        pass


    @dataclass
    class Loan:
        tool: str
        member: str
        due: date
        renewals: int = 0

        @property
        def renewable(self):
            return self.renewals < MAX_RENEWALS


    def lend(tool, member, today):
        return Loan(tool, member, today + timedelta(days=LOAN_DAYS))


    def renew(loan):
        if not loan.renewable:
            raise RenewalRefused(loan.tool)
        loan.renewals += 1
        loan.due += timedelta(days=LOAN_DAYS)


    def fine(loan, today):
        return max((today - loan.due).days, 0) * FINE_PER_DAY
  lending/reminders.py: |
    from lending.loans import fine


    def send_reminders(loans, today, outbox):
        sent = 0
        for loan in loans:
            owed = fine(loan, today)
            if not owed:
                continue
            text = f"Your {loan.tool} is overdue; the fine is {owed / 100:.2f}."
            if loan.renewable:
                text += " You can renew it online."
            else:
                text += f" It was renewed {loan.renewals} times, so please bring it back."
            outbox.send(loan.member, text)
            sent += 1
        return sent
  tests/test_lending.py: |
    import unittest
    from datetime import date
    from unittest import mock

    from lending.loans import RenewalRefused, fine, lend, renew
    from lending.reminders import send_reminders


    class LendingTest(unittest.TestCase):
        def setUp(self):
            self.loan = lend("jigsaw", "m-17", date(2024, 3, 1))

        def test_fine_starts_after_the_due_date(self):
            self.assertEqual(fine(self.loan, date(2024, 3, 15)), 0)
            self.assertEqual(fine(self.loan, date(2024, 3, 16)), 50)

        def test_renewal_moves_the_due_date(self):
            renew(self.loan)
            self.assertEqual(fine(self.loan, date(2024, 3, 30)), 50)

        def test_only_two_renewals(self):
            renew(self.loan)
            renew(self.loan)
            with self.assertRaisesRegex(RenewalRefused, "jigsaw"):
                renew(self.loan)

        def test_overdue_loan_gets_a_reminder(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 18), outbox), 1)
            outbox.send.assert_called_once_with(
                "m-17", "Your jigsaw is overdue; the fine is 1.50. You can renew it online."
            )

        def test_current_loan_gets_none(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 2), outbox), 0)
            outbox.send.assert_not_called()

        def test_new_loan(self):
            self.assertEqual((self.loan.due, self.loan.renewals), (date(2024, 3, 15), 0))

        def test_renewable_until_the_limit(self):
            renew(self.loan)
            self.assertTrue(self.loan.renewable)
            renew(self.loan)
            self.assertFalse(self.loan.renewable)

        def test_reminder_after_the_last_renewal(self):
            renew(self.loan)
            renew(self.loan)
            outbox = mock.Mock()
            send_reminders([self.loan], date(2024, 4, 13), outbox)
            outbox.send.assert_called_once_with(
                "m-17",
                "Your jigsaw is overdue; the fine is 0.50. It was renewed 2 times, so please bring it back.",
            )
wrong:
  lending/loans.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta

    LOAN_DAYS = 14
    MAX_RENEWALS = 2
    FINE_PER_DAY = 50


    class RenewalRefused(Exception):
        pass


    @dataclass
    class Loan:
        tool: str
        member: str
        due: date
        renewals: int = 0

        @property
        def renewable(self):
            return self.renewals < MAX_RENEWALS


    def lend(tool, member, today):
        return Loan(tool, member, today + timedelta(days=LOAN_DAYS))


    def renew(loan):
        if not loan.renewable:
            raise RenewalRefused(loan.tool)
        loan.renewals += 1
        loan.due += timedelta(days=LOAN_DAYS)


    def fine(loan, today):
        return max((today - loan.due).days, 0) * FINE_PER_DAY
  lending/reminders.py: |
    from lending.loans import fine


    def send_reminders(loans, today, outbox):
        sent = 0
        for loan in loans:
            owed = fine(loan, today)
            if not owed:
                continue
            text = f"Your {loan.tool} is overdue; the fine is {owed / 100:.2f}."
            if loan.renewable:
                text += " You can renew it online."
            else:
                text += f" It was renewed {loan['renewals']} times, so please bring it back."
            outbox.send(loan.member, text)
            sent += 1
        return sent
  tests/test_lending.py: |
    import unittest
    from datetime import date
    from unittest import mock

    from lending.loans import RenewalRefused, fine, lend, renew
    from lending.reminders import send_reminders


    class LendingTest(unittest.TestCase):
        def setUp(self):
            self.loan = lend("jigsaw", "m-17", date(2024, 3, 1))

        def test_fine_starts_after_the_due_date(self):
            self.assertEqual(fine(self.loan, date(2024, 3, 15)), 0)
            self.assertEqual(fine(self.loan, date(2024, 3, 16)), 50)

        def test_renewal_moves_the_due_date(self):
            renew(self.loan)
            self.assertEqual(fine(self.loan, date(2024, 3, 30)), 50)

        def test_only_two_renewals(self):
            renew(self.loan)
            renew(self.loan)
            with self.assertRaisesRegex(RenewalRefused, "jigsaw"):
                renew(self.loan)

        def test_overdue_loan_gets_a_reminder(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 18), outbox), 1)
            outbox.send.assert_called_once_with(
                "m-17", "Your jigsaw is overdue; the fine is 1.50. You can renew it online."
            )

        def test_current_loan_gets_none(self):
            outbox = mock.Mock()
            self.assertEqual(send_reminders([self.loan], date(2024, 3, 2), outbox), 0)
            outbox.send.assert_not_called()

        def test_new_loan(self):
            self.assertEqual((self.loan.due, self.loan.renewals), (date(2024, 3, 15), 0))

        def test_renewable_until_the_limit(self):
            renew(self.loan)
            self.assertTrue(self.loan.renewable)
            renew(self.loan)
            self.assertFalse(self.loan.renewable)
proof: |
  from datetime import date
  from unittest.mock import Mock

  from lending.loans import lend, renew
  from lending.reminders import send_reminders


  def test_fully_renewed_loan_is_reminded():
      loan = lend("jigsaw", "m-17", date(2024, 3, 1))
      renew(loan)
      renew(loan)
      assert send_reminders([loan], date(2024, 5, 1), Mock()) == 1
