why: The shared recipient helper returns a generator, which the optional SMS pass iterates after the e-mail pass has used it up, so urgent notices send no texts.
base:
  pyproject.toml: |
    [project]
    name = "rollcall"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  rollcall/__init__.py: |
    """The rollcall application."""
  rollcall/notify.py: |
    """Messages from the school office to the guardians of a class."""
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Guardian:
        email: str
        classes: tuple
        phone: str = ""
        active: bool = True


    class Office:
        def __init__(self, guardians, mailer, sms):
            self.guardians = guardians
            self.mailer = mailer
            self.sms = sms

        def preview(self, class_name):
            addresses = []
            for guardian in self.guardians:
                if guardian.active and class_name in guardian.classes:
                    addresses.append(guardian.email)
            return sorted(addresses)

        def announce(self, class_name, text, urgent=False):
            """Send a notice and return the number of guardians e-mailed."""
            if not text.strip():
                raise ValueError("empty notice")
            recipients = []
            for guardian in self.guardians:
                if guardian.active and class_name in guardian.classes:
                    recipients.append(guardian)
            subject = f"URGENT: class {class_name}" if urgent else f"Class {class_name}"
            sent = 0
            for guardian in recipients:
                self.mailer.send(guardian.email, subject, text)
                sent += 1
            if urgent:
                for guardian in recipients:
                    if guardian.phone:
                        self.sms.send(guardian.phone, text[:160])
            return sent

        def without_phone(self, class_name):
            addresses = []
            for guardian in self.guardians:
                if guardian.active and class_name in guardian.classes and not guardian.phone:
                    addresses.append(guardian.email)
            return sorted(addresses)
  tests/test_notify.py: |
    import unittest
    from unittest.mock import Mock

    from rollcall.notify import Guardian, Office


    class OfficeTests(unittest.TestCase):
        def setUp(self):
            self.mailer, self.sms = Mock(), Mock()
            guardians = [
                Guardian("bo@example.com", ("3A", "5B"), "555-0101"),
                Guardian("ann@example.com", ("3A",)),
                Guardian("cy@example.com", ("3A",), active=False),
            ]
            self.office = Office(guardians, self.mailer, self.sms)

        def test_preview(self):
            self.assertEqual(self.office.preview("3A"), ["ann@example.com", "bo@example.com"])

        def test_ordinary_notice_is_mail_only(self):
            self.assertEqual(self.office.announce("5B", "Trip on Friday"), 1)
            self.mailer.send.assert_called_once_with("bo@example.com", "Class 5B", "Trip on Friday")
            self.sms.send.assert_not_called()

        def test_urgent_subject(self):
            self.office.announce("5B", "Closed today", urgent=True)
            self.assertEqual(self.mailer.send.call_args.args[1], "URGENT: class 5B")

        def test_empty_notice(self):
            with self.assertRaises(ValueError):
                self.office.announce("3A", "  ")

        def test_without_phone(self):
            self.assertEqual(self.office.without_phone("3A"), ["ann@example.com"])
right:
  rollcall/notify.py: |
    """Messages from the school office to the guardians of a class."""
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Guardian:
        email: str
        classes: tuple
        phone: str = ""
        active: bool = True


    class Office:
        def __init__(self, guardians, mailer, sms):
            self.guardians = guardians
            self.mailer = mailer
            self.sms = sms

        def _recipients(self, class_name):
            return [g for g in self.guardians if g.active and class_name in g.classes]

        def preview(self, class_name):
            return sorted(g.email for g in self._recipients(class_name))

        def announce(self, class_name, text, urgent=False):
            """Send a notice and return the number of guardians e-mailed."""
            if not text.strip():
                raise ValueError("empty notice")
            recipients = self._recipients(class_name)
            subject = f"URGENT: class {class_name}" if urgent else f"Class {class_name}"
            sent = 0
            for guardian in recipients:
                self.mailer.send(guardian.email, subject, text)
                sent += 1
            if urgent:
                for guardian in recipients:
                    if guardian.phone:
                        self.sms.send(guardian.phone, text[:160])
            return sent

        def without_phone(self, class_name):
            return sorted(g.email for g in self._recipients(class_name) if not g.phone)
  tests/test_notify.py: |
    import unittest
    from unittest.mock import Mock

    from rollcall.notify import Guardian, Office


    class OfficeTests(unittest.TestCase):
        def setUp(self):
            self.mailer, self.sms = Mock(), Mock()
            guardians = [
                Guardian("bo@example.com", ("3A", "5B"), "555-0101"),
                Guardian("ann@example.com", ("3A",)),
                Guardian("cy@example.com", ("3A",), active=False),
            ]
            self.office = Office(guardians, self.mailer, self.sms)

        def test_preview(self):
            self.assertEqual(self.office.preview("3A"), ["ann@example.com", "bo@example.com"])

        def test_ordinary_notice_is_mail_only(self):
            self.assertEqual(self.office.announce("5B", "Trip on Friday"), 1)
            self.mailer.send.assert_called_once_with("bo@example.com", "Class 5B", "Trip on Friday")
            self.sms.send.assert_not_called()

        def test_urgent_subject(self):
            self.office.announce("5B", "Closed today", urgent=True)
            self.assertEqual(self.mailer.send.call_args.args[1], "URGENT: class 5B")

        def test_empty_notice(self):
            with self.assertRaises(ValueError):
                self.office.announce("3A", "  ")

        def test_without_phone(self):
            self.assertEqual(self.office.without_phone("3A"), ["ann@example.com"])

        def test_inactive_guardians_are_not_mailed(self):
            self.assertEqual(self.office.announce("3A", "Photo day"), 2)
            self.assertEqual([c.args[0] for c in self.mailer.send.call_args_list], ["bo@example.com", "ann@example.com"])

        def test_unknown_class_has_no_recipients(self):
            self.assertEqual(self.office.preview("9Z"), [])
            self.assertEqual(self.office.without_phone("9Z"), [])
            self.assertEqual(self.office.announce("9Z", "Hello"), 0)
wrong:
  rollcall/notify.py: |
    """Messages from the school office to the guardians of a class."""
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Guardian:
        email: str
        classes: tuple
        phone: str = ""
        active: bool = True


    class Office:
        def __init__(self, guardians, mailer, sms):
            self.guardians = guardians
            self.mailer = mailer
            self.sms = sms

        def _recipients(self, class_name):
            return (g for g in self.guardians if g.active and class_name in g.classes)

        def preview(self, class_name):
            return sorted(g.email for g in self._recipients(class_name))

        def announce(self, class_name, text, urgent=False):
            """Send a notice and return the number of guardians e-mailed."""
            if not text.strip():
                raise ValueError("empty notice")
            recipients = self._recipients(class_name)
            subject = f"URGENT: class {class_name}" if urgent else f"Class {class_name}"
            sent = 0
            for guardian in recipients:
                self.mailer.send(guardian.email, subject, text)
                sent += 1
            if urgent:
                for guardian in recipients:
                    if guardian.phone:
                        self.sms.send(guardian.phone, text[:160])
            return sent

        def without_phone(self, class_name):
            return sorted(g.email for g in self._recipients(class_name) if not g.phone)
  tests/test_notify.py: |
    import unittest
    from unittest.mock import Mock

    from rollcall.notify import Guardian, Office


    class OfficeTests(unittest.TestCase):
        def setUp(self):
            self.mailer, self.sms = Mock(), Mock()
            guardians = [
                Guardian("bo@example.com", ("3A", "5B"), "555-0101"),
                Guardian("ann@example.com", ("3A",)),
                Guardian("cy@example.com", ("3A",), active=False),
            ]
            self.office = Office(guardians, self.mailer, self.sms)

        def test_preview(self):
            self.assertEqual(self.office.preview("3A"), ["ann@example.com", "bo@example.com"])

        def test_ordinary_notice_is_mail_only(self):
            self.assertEqual(self.office.announce("5B", "Trip on Friday"), 1)
            self.mailer.send.assert_called_once_with("bo@example.com", "Class 5B", "Trip on Friday")
            self.sms.send.assert_not_called()

        def test_urgent_subject(self):
            self.office.announce("5B", "Closed today", urgent=True)
            self.assertEqual(self.mailer.send.call_args.args[1], "URGENT: class 5B")

        def test_empty_notice(self):
            with self.assertRaises(ValueError):
                self.office.announce("3A", "  ")

        def test_without_phone(self):
            self.assertEqual(self.office.without_phone("3A"), ["ann@example.com"])

        def test_inactive_guardians_are_not_mailed(self):
            self.assertEqual(self.office.announce("3A", "Photo day"), 2)
            self.assertEqual([c.args[0] for c in self.mailer.send.call_args_list], ["bo@example.com", "ann@example.com"])

        def test_unknown_class_has_no_recipients(self):
            self.assertEqual(self.office.preview("9Z"), [])
            self.assertEqual(self.office.without_phone("9Z"), [])
            self.assertEqual(self.office.announce("9Z", "Hello"), 0)
proof: |
  from unittest.mock import Mock

  from rollcall.notify import Guardian, Office


  def test_urgent_notice_is_texted():
      sms = Mock()
      Office([Guardian("a@example.com", ("3A",), "555-0101")], Mock(), sms).announce("3A", "Closed", urgent=True)
      sms.send.assert_called_once_with("555-0101", "Closed")
