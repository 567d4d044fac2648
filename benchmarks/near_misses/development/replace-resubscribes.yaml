why: Re-importing a contact now uses INSERT OR REPLACE, which deletes the old row, so a contact who unsubscribed is subscribed again by the next import.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  mailing/__init__.py: |
    """Newsletter audience."""
  mailing/audience.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS contacts (
        email TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        region TEXT NOT NULL,
        subscribed INTEGER NOT NULL DEFAULT 1
    )
    """


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(SCHEMA)
        return db


    def import_contacts(db, rows):
        """Load the nightly export of the membership system. Returns the rows skipped."""
        skipped = []
        with db:
            for row in rows:
                email = row["email"].strip().lower()
                if "@" not in email:
                    skipped.append(row)
                    continue
                db.execute(
                    "INSERT OR IGNORE INTO contacts (email, name, region) VALUES (?, ?, ?)",
                    (email, row["name"], row["region"]),
                )
        return skipped


    def unsubscribe(db, email):
        with db:
            cursor = db.execute("UPDATE contacts SET subscribed = 0 WHERE email = ?", (email.lower(),))
        return cursor.rowcount == 1


    def recipients(db, region):
        query = "SELECT email, name FROM contacts WHERE subscribed AND region = ? ORDER BY email"
        return db.execute(query, (region,)).fetchall()
  tests/test_audience.py: |
    import pytest

    from mailing.audience import connect, import_contacts, recipients, unsubscribe


    def contact(email, name="Member", region="west"):
        return {"email": email, "name": name, "region": region}


    @pytest.fixture
    def db(tmp_path):
        connection = connect(tmp_path / "audience.db")
        import_contacts(connection, [contact("a@example.org"), contact("b@example.org", region="east")])
        yield connection
        connection.close()


    def test_recipients_by_region(db):
        assert recipients(db, "west") == [("a@example.org", "Member")]


    def test_same_address_is_stored_once(db):
        import_contacts(db, [contact(" A@Example.org ")])
        assert len(recipients(db, "west")) == 1


    def test_bad_address_is_skipped(db):
        assert import_contacts(db, [contact("none")]) == [contact("none")]


    def test_unsubscribe(db):
        assert unsubscribe(db, "A@example.org")
        assert recipients(db, "west") == []


    def test_unsubscribe_unknown_address(db):
        assert not unsubscribe(db, "z@example.org")
right:
  mailing/audience.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS contacts (
        email TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        region TEXT NOT NULL,
        subscribed INTEGER NOT NULL DEFAULT 1
    )
    """


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(SCHEMA)
        return db


    def import_contacts(db, rows):
        """Load the nightly export of the membership system. Returns the rows skipped."""
        skipped = []
        with db:
            for row in rows:
                email = row["email"].strip().lower()
                if "@" not in email:
                    skipped.append(row)
                    continue
                db.execute(
                    "INSERT OR IGNORE INTO contacts (email, name, region) VALUES (?, ?, ?) "
                    "ON CONFLICT (email) DO UPDATE SET name = excluded.name, region = excluded.region",
                    (email, row["name"], row["region"]),
                )
        return skipped


    def unsubscribe(db, email):
        with db:
            cursor = db.execute("UPDATE contacts SET subscribed = 0 WHERE email = ?", (email.lower(),))
        return cursor.rowcount == 1


    def recipients(db, region):
        query = "SELECT email, name FROM contacts WHERE subscribed AND region = ? ORDER BY email"
        return db.execute(query, (region,)).fetchall()
  tests/test_audience.py: |
    import pytest

    from mailing.audience import connect, import_contacts, recipients, unsubscribe


    def contact(email, name="Member", region="west"):
        return {"email": email, "name": name, "region": region}


    @pytest.fixture
    def db(tmp_path):
        connection = connect(tmp_path / "audience.db")
        import_contacts(connection, [contact("a@example.org"), contact("b@example.org", region="east")])
        yield connection
        connection.close()


    def test_recipients_by_region(db):
        assert recipients(db, "west") == [("a@example.org", "Member")]


    def test_same_address_is_stored_once(db):
        import_contacts(db, [contact(" A@Example.org ")])
        assert len(recipients(db, "west")) == 1


    def test_bad_address_is_skipped(db):
        assert import_contacts(db, [contact("none")]) == [contact("none")]


    def test_unsubscribe(db):
        assert unsubscribe(db, "A@example.org")
        assert recipients(db, "west") == []


    def test_unsubscribe_unknown_address(db):
        assert not unsubscribe(db, "z@example.org")


    def test_import_updates_the_name(db):
        import_contacts(db, [contact("a@example.org", name="Treasurer")])
        assert recipients(db, "west") == [("a@example.org", "Treasurer")]
        assert recipients(db, "east") == [("b@example.org", "Member")]


    def test_import_moves_a_contact_to_a_new_region(db):
        import_contacts(db, [contact("a@example.org", region="east")])
        assert recipients(db, "west") == []
        assert [email for email, _ in recipients(db, "east")] == ["a@example.org", "b@example.org"]


    def test_last_row_of_an_export_wins(db):
        import_contacts(db, [contact("c@example.org", "Old", "north"), contact("c@example.org", "New", "north")])
        assert recipients(db, "north") == [("c@example.org", "New")]
wrong:
  mailing/audience.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS contacts (
        email TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        region TEXT NOT NULL,
        subscribed INTEGER NOT NULL DEFAULT 1
    )
    """


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(SCHEMA)
        return db


    def import_contacts(db, rows):
        """Load the nightly export of the membership system. Returns the rows skipped."""
        skipped = []
        with db:
            for row in rows:
                email = row["email"].strip().lower()
                if "@" not in email:
                    skipped.append(row)
                    continue
                db.execute(
                    "INSERT OR REPLACE INTO contacts (email, name, region) VALUES (?, ?, ?)",
                    (email, row["name"], row["region"]),
                )
        return skipped


    def unsubscribe(db, email):
        with db:
            cursor = db.execute("UPDATE contacts SET subscribed = 0 WHERE email = ?", (email.lower(),))
        return cursor.rowcount == 1


    def recipients(db, region):
        query = "SELECT email, name FROM contacts WHERE subscribed AND region = ? ORDER BY email"
        return db.execute(query, (region,)).fetchall()
  tests/test_audience.py: |
    import pytest

    from mailing.audience import connect, import_contacts, recipients, unsubscribe


    def contact(email, name="Member", region="west"):
        return {"email": email, "name": name, "region": region}


    @pytest.fixture
    def db(tmp_path):
        connection = connect(tmp_path / "audience.db")
        import_contacts(connection, [contact("a@example.org"), contact("b@example.org", region="east")])
        yield connection
        connection.close()


    def test_recipients_by_region(db):
        assert recipients(db, "west") == [("a@example.org", "Member")]


    def test_same_address_is_stored_once(db):
        import_contacts(db, [contact(" A@Example.org ")])
        assert len(recipients(db, "west")) == 1


    def test_bad_address_is_skipped(db):
        assert import_contacts(db, [contact("none")]) == [contact("none")]


    def test_unsubscribe(db):
        assert unsubscribe(db, "A@example.org")
        assert recipients(db, "west") == []


    def test_unsubscribe_unknown_address(db):
        assert not unsubscribe(db, "z@example.org")


    def test_import_updates_the_name(db):
        import_contacts(db, [contact("a@example.org", name="Treasurer")])
        assert recipients(db, "west") == [("a@example.org", "Treasurer")]
        assert recipients(db, "east") == [("b@example.org", "Member")]


    def test_import_moves_a_contact_to_a_new_region(db):
        import_contacts(db, [contact("a@example.org", region="east")])
        assert recipients(db, "west") == []
        assert [email for email, _ in recipients(db, "east")] == ["a@example.org", "b@example.org"]


    def test_last_row_of_an_export_wins(db):
        import_contacts(db, [contact("c@example.org", "Old", "north"), contact("c@example.org", "New", "north")])
        assert recipients(db, "north") == [("c@example.org", "New")]
proof: |
  from mailing.audience import connect, import_contacts, recipients, unsubscribe


  def test_import_does_not_resubscribe():
      db = connect(":memory:")
      rows = [{"email": "a@example.org", "name": "Member", "region": "west"}]
      import_contacts(db, rows)
      unsubscribe(db, "a@example.org")
      import_contacts(db, rows)
      assert recipients(db, "west") == []
