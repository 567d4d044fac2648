why: The migration rebuilds the table to make the phone number optional and forgets the unique index that went with the old table, so a desk can be booked twice for one day.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/migrations/001_booking.sql: |
    CREATE TABLE booking (
        id INTEGER PRIMARY KEY,
        desk TEXT NOT NULL,
        day TEXT NOT NULL,
        phone TEXT NOT NULL
    );
    CREATE UNIQUE INDEX one_booking_a_day ON booking (desk, day);
  app/desks.py: |
    import sqlite3
    from pathlib import Path

    MIGRATIONS = Path(__file__).with_name("migrations")


    def migrate(db, upto=None):
        done = db.execute("PRAGMA user_version").fetchone()[0]
        for version, script in enumerate(sorted(MIGRATIONS.glob("*.sql"))[:upto], start=1):
            if version > done:
                db.executescript(script.read_text())
                db.execute(f"PRAGMA user_version = {version}")


    def book(db, desk, day, phone):
        """Return False if the booking is refused."""
        try:
            with db:
                db.execute("INSERT INTO booking (desk, day, phone) VALUES (?, ?, ?)", (desk, day, phone))
        except sqlite3.IntegrityError:
            return False
        return True


    def bookings(db, day):
        return db.execute("SELECT desk, phone FROM booking WHERE day = ? ORDER BY desk", (day,)).fetchall()
  tests/test_desks.py: |
    import sqlite3

    import pytest

    from app.desks import book, bookings, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_book(db):
        assert book(db, "D2", "2024-07-01", "555-0102")
        assert book(db, "D2", "2024-07-02", "555-0103")
        assert bookings(db, "2024-07-01") == [("D2", "555-0102")]


    def test_migrating_twice_is_harmless(db):
        book(db, "D1", "2024-07-01", "555-0101")
        migrate(db)
        assert bookings(db, "2024-07-01") == [("D1", "555-0101")]
right:
  app/migrations/002_optional_phone.sql: |
    CREATE TABLE booking_new (
        id INTEGER PRIMARY KEY,
        desk TEXT NOT NULL,
        day TEXT NOT NULL,
        phone TEXT
    );
    INSERT INTO booking_new SELECT id, desk, day, phone FROM booking;
    DROP TABLE booking;
    ALTER TABLE booking_new RENAME TO booking;
    CREATE UNIQUE INDEX one_booking_a_day ON booking (desk, day);
  tests/test_desks.py: |
    import sqlite3

    import pytest

    from app.desks import book, bookings, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_book(db):
        assert book(db, "D2", "2024-07-01", "555-0102")
        assert book(db, "D2", "2024-07-02", "555-0103")
        assert bookings(db, "2024-07-01") == [("D2", "555-0102")]


    def test_migrating_twice_is_harmless(db):
        book(db, "D1", "2024-07-01", "555-0101")
        migrate(db)
        assert bookings(db, "2024-07-01") == [("D1", "555-0101")]


    def test_phone_is_optional(db):
        assert book(db, "D1", "2024-07-01", None)
        assert bookings(db, "2024-07-01") == [("D1", None)]


    def test_upgrade_keeps_bookings():
        db = sqlite3.connect(":memory:")
        migrate(db, upto=1)
        book(db, "D1", "2024-07-01", "555-0101")
        migrate(db)
        assert bookings(db, "2024-07-01") == [("D1", "555-0101")]


    def test_other_constraints_survive_the_rebuild(db):
        assert book(db, "D1", "2024-07-01", None)
        assert not book(db, "D1", "2024-07-01", "555-0101")
        assert not book(db, None, "2024-07-01", None)
        assert not book(db, "D2", None, None)
wrong:
  app/migrations/002_optional_phone.sql: |
    CREATE TABLE booking_new (
        id INTEGER PRIMARY KEY,
        desk TEXT NOT NULL,
        day TEXT NOT NULL,
        phone TEXT
    );
    INSERT INTO booking_new SELECT id, desk, day, phone FROM booking;
    DROP TABLE booking;
    ALTER TABLE booking_new RENAME TO booking;
  tests/test_desks.py: |
    import sqlite3

    import pytest

    from app.desks import book, bookings, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_book(db):
        assert book(db, "D2", "2024-07-01", "555-0102")
        assert book(db, "D2", "2024-07-02", "555-0103")
        assert bookings(db, "2024-07-01") == [("D2", "555-0102")]


    def test_migrating_twice_is_harmless(db):
        book(db, "D1", "2024-07-01", "555-0101")
        migrate(db)
        assert bookings(db, "2024-07-01") == [("D1", "555-0101")]


    def test_phone_is_optional(db):
        assert book(db, "D1", "2024-07-01", None)
        assert bookings(db, "2024-07-01") == [("D1", None)]


    def test_upgrade_keeps_bookings():
        db = sqlite3.connect(":memory:")
        migrate(db, upto=1)
        book(db, "D1", "2024-07-01", "555-0101")
        migrate(db)
        assert bookings(db, "2024-07-01") == [("D1", "555-0101")]
proof: |
  import sqlite3

  from app.desks import book, migrate


  def test_desk_cannot_be_booked_twice():
      db = sqlite3.connect(":memory:")
      migrate(db)
      assert book(db, "D1", "2024-07-01", "555-0101")
      assert not book(db, "D1", "2024-07-01", "555-0102")
