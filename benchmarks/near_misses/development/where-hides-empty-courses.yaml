request: Stop counting cancelled enrolments in the course occupancy report.
why: The status test is put in WHERE instead of the LEFT JOIN condition, so courses with no active enrolments vanish from the report and from the list of open courses.
base:
  pyproject.toml: |
    [project]
    name = "coursebook"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  coursebook/__init__.py: |
    """Enrolment records for evening classes."""
  coursebook/sql/schema.sql: |
    CREATE TABLE IF NOT EXISTS courses (
        code TEXT PRIMARY KEY,
        seats INTEGER NOT NULL CHECK (seats > 0)
    );

    CREATE TABLE IF NOT EXISTS enrolments (
        course TEXT NOT NULL REFERENCES courses (code),
        student TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'active',
        PRIMARY KEY (course, student)
    );
  coursebook/sql/occupancy.sql: |
    SELECT c.code, c.seats, COUNT(e.student) AS taken
    FROM courses AS c
    LEFT JOIN enrolments AS e ON e.course = c.code
    GROUP BY c.code
    ORDER BY c.code;
  coursebook/registry.py: |
    import sqlite3
    from pathlib import Path

    SQL = Path(__file__).parent / "sql"


    class Registry:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path, isolation_level=None)
            self.db.execute("PRAGMA foreign_keys = ON")
            self.db.executescript((SQL / "schema.sql").read_text())

        def add_course(self, code, seats):
            self.db.execute("INSERT INTO courses VALUES (?, ?)", (code, seats))

        def enrol(self, course, student):
            self.db.execute(
                "INSERT INTO enrolments (course, student) VALUES (?, ?)", (course, student)
            )

        def cancel(self, course, student):
            cursor = self.db.execute(
                "UPDATE enrolments SET status = 'cancelled' WHERE course = ? AND student = ?",
                (course, student),
            )
            if not cursor.rowcount:
                raise LookupError(f"{student} is not enrolled on {course}")

        def occupancy(self):
            rows = self.db.execute((SQL / "occupancy.sql").read_text())
            return {code: (taken, seats) for code, seats, taken in rows}

        def open_courses(self):
            return [code for code, (taken, seats) in self.occupancy().items() if taken < seats]
  tests/conftest.py: |
    import pytest

    from coursebook.registry import Registry


    @pytest.fixture
    def registry():
        registry = Registry()
        registry.add_course("pottery", 2)
        registry.add_course("welding", 6)
        registry.enrol("pottery", "s1@example.com")
        registry.enrol("pottery", "s2@example.com")
        registry.enrol("welding", "s1@example.com")
        yield registry
        registry.db.close()
  tests/test_registry.py: |
    import sqlite3

    import pytest


    def test_occupancy(registry):
        assert registry.occupancy() == {"pottery": (2, 2), "welding": (1, 6)}


    def test_full_courses_are_not_open(registry):
        assert registry.open_courses() == ["welding"]


    def test_cannot_enrol_twice(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("welding", "s1@example.com")


    def test_cannot_enrol_on_unknown_course(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("juggling", "s1@example.com")


    def test_cancel_needs_an_enrolment(registry):
        with pytest.raises(LookupError):
            registry.cancel("welding", "s2@example.com")
right:
  coursebook/sql/occupancy.sql: |
    SELECT c.code, c.seats, COUNT(e.student) AS taken
    FROM courses AS c
    LEFT JOIN enrolments AS e ON e.course = c.code AND e.status <> 'cancelled'
    GROUP BY c.code
    ORDER BY c.code;
  tests/test_registry.py: |
    import sqlite3

    import pytest


    def test_occupancy(registry):
        assert registry.occupancy() == {"pottery": (2, 2), "welding": (1, 6)}


    def test_full_courses_are_not_open(registry):
        assert registry.open_courses() == ["welding"]


    def test_cannot_enrol_twice(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("welding", "s1@example.com")


    def test_cannot_enrol_on_unknown_course(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("juggling", "s1@example.com")


    def test_cancel_needs_an_enrolment(registry):
        with pytest.raises(LookupError):
            registry.cancel("welding", "s2@example.com")


    def test_cancelling_frees_a_seat(registry):
        registry.cancel("pottery", "s2@example.com")
        assert registry.occupancy()["pottery"] == (1, 2)
        assert "pottery" in registry.open_courses()
wrong:
  coursebook/sql/occupancy.sql: |
    SELECT c.code, c.seats, COUNT(e.student) AS taken
    FROM courses AS c
    LEFT JOIN enrolments AS e ON e.course = c.code
    WHERE e.status <> 'cancelled'
    GROUP BY c.code
    ORDER BY c.code;
  tests/test_registry.py: |
    import sqlite3

    import pytest


    def test_occupancy(registry):
        assert registry.occupancy() == {"pottery": (2, 2), "welding": (1, 6)}


    def test_full_courses_are_not_open(registry):
        assert registry.open_courses() == ["welding"]


    def test_cannot_enrol_twice(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("welding", "s1@example.com")


    def test_cannot_enrol_on_unknown_course(registry):
        with pytest.raises(sqlite3.IntegrityError):
            registry.enrol("juggling", "s1@example.com")


    def test_cancel_needs_an_enrolment(registry):
        with pytest.raises(LookupError):
            registry.cancel("welding", "s2@example.com")


    def test_cancelling_frees_a_seat(registry):
        registry.cancel("pottery", "s2@example.com")
        assert registry.occupancy()["pottery"] == (1, 2)
        assert "pottery" in registry.open_courses()
