why: The select-then-write is refactored to INSERT OR REPLACE, which recreates the row, so importing a known address again subscribes someone who had opted out.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/mailing.py: |
    import sqlite3


    class MailingList:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS contact ("
                "email TEXT PRIMARY KEY, name TEXT NOT NULL, opted_out INTEGER NOT NULL DEFAULT 0)"
            )

        def import_contacts(self, contacts):
            with self.db:
                for email, name in contacts:
                    email = email.lower()
                    known = self.db.execute("SELECT 1 FROM contact WHERE email = ?", (email,))
                    if known.fetchone():
                        self.db.execute("UPDATE contact SET name = ? WHERE email = ?", (name, email))
                    else:
                        self.db.execute("INSERT INTO contact (email, name) VALUES (?, ?)", (email, name))

        def opt_out(self, email):
            with self.db:
                self.db.execute("UPDATE contact SET opted_out = 1 WHERE email = ?", (email.lower(),))

        def recipients(self):
            query = "SELECT email, name FROM contact WHERE NOT opted_out ORDER BY email"
            return self.db.execute(query).fetchall()
  tests/test_mailing.py: |
    import pytest

    from app.mailing import MailingList


    @pytest.fixture
    def contacts(tmp_path):
        contacts = MailingList(tmp_path / "list.db")
        contacts.import_contacts([("Desk@example.com", "Desk"), ("shop@example.com", "Shop")])
        return contacts


    def test_import(contacts):
        assert contacts.recipients() == [("desk@example.com", "Desk"), ("shop@example.com", "Shop")]


    def test_opt_out(contacts):
        contacts.opt_out("DESK@example.com")
        assert contacts.recipients() == [("shop@example.com", "Shop")]
right:
  app/mailing.py: |
    import sqlite3


    class MailingList:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS contact ("
                "email TEXT PRIMARY KEY, name TEXT NOT NULL, opted_out INTEGER NOT NULL DEFAULT 0)"
            )

        def import_contacts(self, contacts):
            with self.db:
                self.db.executemany(
                    "INSERT INTO contact (email, name) VALUES (?, ?) "
                    "ON CONFLICT (email) DO UPDATE SET name = excluded.name",
                    [(email.lower(), name) for email, name in contacts],
                )

        def opt_out(self, email):
            with self.db:
                self.db.execute("UPDATE contact SET opted_out = 1 WHERE email = ?", (email.lower(),))

        def recipients(self):
            query = "SELECT email, name FROM contact WHERE NOT opted_out ORDER BY email"
            return self.db.execute(query).fetchall()
  tests/test_mailing.py: |
    import pytest

    from app.mailing import MailingList


    @pytest.fixture
    def contacts(tmp_path):
        contacts = MailingList(tmp_path / "list.db")
        contacts.import_contacts([("Desk@example.com", "Desk"), ("shop@example.com", "Shop")])
        return contacts


    def test_import(contacts):
        assert contacts.recipients() == [("desk@example.com", "Desk"), ("shop@example.com", "Shop")]


    def test_opt_out(contacts):
        contacts.opt_out("DESK@example.com")
        assert contacts.recipients() == [("shop@example.com", "Shop")]


    def test_import_again_updates_the_name(contacts):
        contacts.import_contacts([("SHOP@example.com", "Farm shop")])
        assert contacts.recipients() == [
            ("desk@example.com", "Desk"),
            ("shop@example.com", "Farm shop"),
        ]


    def test_last_duplicate_in_a_batch_wins(contacts):
        contacts.import_contacts([("bar@example.com", "Old"), ("bar@example.com", "New")])
        assert contacts.recipients()[0] == ("bar@example.com", "New")


    def test_import_again_keeps_an_opt_out(contacts):
        contacts.opt_out("desk@example.com")
        contacts.import_contacts([("desk@example.com", "Front desk")])
        assert contacts.recipients() == [("shop@example.com", "Shop")]
wrong:
  app/mailing.py: |
    import sqlite3


    class MailingList:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS contact ("
                "email TEXT PRIMARY KEY, name TEXT NOT NULL, opted_out INTEGER NOT NULL DEFAULT 0)"
            )

        def import_contacts(self, contacts):
            with self.db:
                self.db.executemany(
                    "INSERT OR REPLACE INTO contact (email, name) VALUES (?, ?)",
                    [(email.lower(), name) for email, name in contacts],
                )

        def opt_out(self, email):
            with self.db:
                self.db.execute("UPDATE contact SET opted_out = 1 WHERE email = ?", (email.lower(),))

        def recipients(self):
            query = "SELECT email, name FROM contact WHERE NOT opted_out ORDER BY email"
            return self.db.execute(query).fetchall()
  tests/test_mailing.py: |
    import pytest

    from app.mailing import MailingList


    @pytest.fixture
    def contacts(tmp_path):
        contacts = MailingList(tmp_path / "list.db")
        contacts.import_contacts([("Desk@example.com", "Desk"), ("shop@example.com", "Shop")])
        return contacts


    def test_import(contacts):
        assert contacts.recipients() == [("desk@example.com", "Desk"), ("shop@example.com", "Shop")]


    def test_opt_out(contacts):
        contacts.opt_out("DESK@example.com")
        assert contacts.recipients() == [("shop@example.com", "Shop")]


    def test_import_again_updates_the_name(contacts):
        contacts.import_contacts([("SHOP@example.com", "Farm shop")])
        assert contacts.recipients() == [
            ("desk@example.com", "Desk"),
            ("shop@example.com", "Farm shop"),
        ]


    def test_last_duplicate_in_a_batch_wins(contacts):
        contacts.import_contacts([("bar@example.com", "Old"), ("bar@example.com", "New")])
        assert contacts.recipients()[0] == ("bar@example.com", "New")
proof: |
  from app.mailing import MailingList


  def test_opt_out_survives_an_import():
      contacts = MailingList()
      contacts.import_contacts([("a@example.com", "A")])
      contacts.opt_out("a@example.com")
      contacts.import_contacts([("a@example.com", "A")])
      assert contacts.recipients() == []
