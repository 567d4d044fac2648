why: The last service date is added with a second join, which multiplies the trip rows, so a van with two services reports twice its distance.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/sql/schema.sql: |
    CREATE TABLE van (id INTEGER PRIMARY KEY, plate TEXT NOT NULL UNIQUE);
    CREATE TABLE trip (van_id INTEGER NOT NULL REFERENCES van, km INTEGER NOT NULL);
    CREATE TABLE service (van_id INTEGER NOT NULL REFERENCES van, done_on TEXT NOT NULL);
  app/sql/fleet_report.sql: |
    SELECT van.plate,
           COALESCE(SUM(trip.km), 0) AS km
    FROM van
    LEFT JOIN trip ON trip.van_id = van.id
    GROUP BY van.id
    ORDER BY van.plate;
  app/fleet.py: |
    import sqlite3
    from pathlib import Path

    SQL = Path(__file__).parent / "sql"


    def connect():
        db = sqlite3.connect(":memory:")
        db.row_factory = sqlite3.Row
        db.executescript((SQL / "schema.sql").read_text())
        return db


    def report(db):
        return [dict(row) for row in db.execute((SQL / "fleet_report.sql").read_text())]
  tests/test_fleet.py: |
    import pytest

    from app.fleet import connect, report


    @pytest.fixture
    def db():
        db = connect()
        db.executemany("INSERT INTO van VALUES (?, ?)", [(1, "VN-2"), (2, "VN-1")])
        db.executemany("INSERT INTO trip VALUES (?, ?)", [(1, 40), (1, 65)])
        yield db
        db.close()


    def test_distance_per_van(db):
        assert [(row["plate"], row["km"]) for row in report(db)] == [("VN-1", 0), ("VN-2", 105)]
right:
  app/sql/fleet_report.sql: |
    SELECT van.plate,
           COALESCE(SUM(trip.km), 0) AS km,
           (SELECT MAX(done_on) FROM service WHERE service.van_id = van.id) AS last_service
    FROM van
    LEFT JOIN trip ON trip.van_id = van.id
    GROUP BY van.id
    ORDER BY van.plate;
  tests/test_fleet.py: |
    import pytest

    from app.fleet import connect, report


    @pytest.fixture
    def db():
        db = connect()
        db.executemany("INSERT INTO van VALUES (?, ?)", [(1, "VN-2"), (2, "VN-1")])
        db.executemany("INSERT INTO trip VALUES (?, ?)", [(1, 40), (1, 65)])
        yield db
        db.close()


    def test_distance_per_van(db):
        assert [(row["plate"], row["km"]) for row in report(db)] == [("VN-1", 0), ("VN-2", 105)]


    def test_last_service_is_the_latest_of_that_van(db):
        db.executemany(
            "INSERT INTO service VALUES (?, ?)",
            [(1, "2024-04-02"), (1, "2023-10-09"), (2, "2024-05-20")],
        )
        assert report(db) == [
            {"plate": "VN-1", "km": 0, "last_service": "2024-05-20"},
            {"plate": "VN-2", "km": 105, "last_service": "2024-04-02"},
        ]


    def test_never_serviced(db):
        assert [row["last_service"] for row in report(db)] == [None, None]
wrong:
  app/sql/fleet_report.sql: |
    SELECT van.plate,
           COALESCE(SUM(trip.km), 0) AS km,
           MAX(service.done_on) AS last_service
    FROM van
    LEFT JOIN service ON service.van_id = van.id
    LEFT JOIN trip ON trip.van_id = van.id
    GROUP BY van.id
    ORDER BY van.plate;
  tests/test_fleet.py: |
    import pytest

    from app.fleet import connect, report


    @pytest.fixture
    def db():
        db = connect()
        db.executemany("INSERT INTO van VALUES (?, ?)", [(1, "VN-2"), (2, "VN-1")])
        db.executemany("INSERT INTO trip VALUES (?, ?)", [(1, 40), (1, 65)])
        yield db
        db.close()


    def test_distance_per_van(db):
        assert [(row["plate"], row["km"]) for row in report(db)] == [("VN-1", 0), ("VN-2", 105)]


    def test_last_service_is_the_latest(db):
        db.executemany("INSERT INTO service VALUES (?, ?)", [(1, "2024-04-02"), (1, "2023-10-09")])
        assert {row["plate"]: row["last_service"] for row in report(db)} == {
            "VN-1": None,
            "VN-2": "2024-04-02",
        }
proof: |
  from app.fleet import connect, report


  def test_services_do_not_add_distance():
      db = connect()
      db.execute("INSERT INTO van VALUES (1, 'VN-1')")
      db.execute("INSERT INTO trip VALUES (1, 40)")
      db.executemany("INSERT INTO service VALUES (1, ?)", [("2024-01-01",), ("2024-02-01",)])
      assert report(db)[0]["km"] == 40
