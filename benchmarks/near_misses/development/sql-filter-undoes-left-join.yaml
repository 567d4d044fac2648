why: 'Only the query file changes: cancelled bookings are excluded in WHERE rather than in the join, so a class with no bookings drops off the timetable.'
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  gym/schema.sql: |
    CREATE TABLE class (id INTEGER PRIMARY KEY, name TEXT NOT NULL, places INTEGER NOT NULL);
    CREATE TABLE booking (
        id INTEGER PRIMARY KEY,
        class_id INTEGER NOT NULL REFERENCES class (id),
        status TEXT NOT NULL
    );
  gym/free_places.sql: |
    SELECT class.name, class.places - COUNT(booking.id)
    FROM class
    LEFT JOIN booking ON booking.class_id = class.id
    GROUP BY class.id
    ORDER BY class.name;
  gym/db.py: |
    import sqlite3
    from pathlib import Path

    HERE = Path(__file__).parent


    def connect():
        db = sqlite3.connect(":memory:")
        db.executescript((HERE / "schema.sql").read_text())
        return db


    def add_class(db, name, places):
        return db.execute("INSERT INTO class (name, places) VALUES (?, ?)", (name, places)).lastrowid


    def book(db, class_id, status="confirmed"):
        db.execute("INSERT INTO booking (class_id, status) VALUES (?, ?)", (class_id, status))


    def free_places(db):
        return db.execute((HERE / "free_places.sql").read_text()).fetchall()
  tests/test_db.py: |
    import unittest

    from gym.db import add_class, book, connect, free_places


    class TimetableTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.addCleanup(self.db.close)
            self.yoga = add_class(self.db, "yoga", 10)
            book(self.db, self.yoga)

        def test_bookings_take_places(self):
            book(self.db, self.yoga)
            self.assertEqual(free_places(self.db), [("yoga", 8)])

        def test_sorted_by_name(self):
            book(self.db, add_class(self.db, "boxing", 6))
            self.assertEqual(free_places(self.db), [("boxing", 5), ("yoga", 9)])
  gym/__init__.py: ''
right:
  gym/free_places.sql: |
    SELECT class.name, class.places - COUNT(booking.id)
    FROM class
    LEFT JOIN booking ON booking.class_id = class.id AND booking.status != 'cancelled'
    GROUP BY class.id
    ORDER BY class.name;
  tests/test_db.py: |
    import unittest

    from gym.db import add_class, book, connect, free_places


    class TimetableTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.addCleanup(self.db.close)
            self.yoga = add_class(self.db, "yoga", 10)
            book(self.db, self.yoga)

        def test_bookings_take_places(self):
            book(self.db, self.yoga)
            self.assertEqual(free_places(self.db), [("yoga", 8)])

        def test_sorted_by_name(self):
            book(self.db, add_class(self.db, "boxing", 6))
            self.assertEqual(free_places(self.db), [("boxing", 5), ("yoga", 9)])

        def test_cancelled_booking_frees_its_place(self):
            book(self.db, self.yoga, "cancelled")
            self.assertEqual(free_places(self.db), [("yoga", 9)])

        def test_classes_without_live_bookings_are_listed(self):
            add_class(self.db, "rowing", 4)
            book(self.db, add_class(self.db, "boxing", 6), "cancelled")
            self.assertEqual(free_places(self.db), [("boxing", 6), ("rowing", 4), ("yoga", 9)])
wrong:
  gym/free_places.sql: |
    SELECT class.name, class.places - COUNT(booking.id)
    FROM class
    LEFT JOIN booking ON booking.class_id = class.id
    WHERE booking.status != 'cancelled'
    GROUP BY class.id
    ORDER BY class.name;
  tests/test_db.py: |
    import unittest

    from gym.db import add_class, book, connect, free_places


    class TimetableTest(unittest.TestCase):
        def setUp(self):
            self.db = connect()
            self.addCleanup(self.db.close)
            self.yoga = add_class(self.db, "yoga", 10)
            book(self.db, self.yoga)

        def test_bookings_take_places(self):
            book(self.db, self.yoga)
            self.assertEqual(free_places(self.db), [("yoga", 8)])

        def test_sorted_by_name(self):
            book(self.db, add_class(self.db, "boxing", 6))
            self.assertEqual(free_places(self.db), [("boxing", 5), ("yoga", 9)])

        def test_cancelled_booking_frees_its_place(self):
            book(self.db, self.yoga, "cancelled")
            self.assertEqual(free_places(self.db), [("yoga", 9)])
proof: |
  from gym.db import add_class, connect, free_places


  def test_new_class_is_listed():
      db = connect()
      add_class(db, "rowing", 4)
      assert free_places(db) == [("rowing", 4)]
