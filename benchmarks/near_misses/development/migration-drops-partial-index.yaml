why: The migration rebuilds the loans table to make the due date optional but does not recreate the partial unique index, so a tool that is already out can be lent again.
base:
  pyproject.toml: |
    [project]
    name = "toolshed"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  toolshed/__init__.py: |
    """The toolshed application."""
  toolshed/migrations/001_tables.sql: |
    CREATE TABLE tools (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL
    );
    CREATE TABLE loans (
        id INTEGER PRIMARY KEY,
        tool_id INTEGER NOT NULL REFERENCES tools (id),
        borrower TEXT NOT NULL,
        due TEXT NOT NULL,
        returned INTEGER NOT NULL DEFAULT 0
    );
  toolshed/migrations/002_one_open_loan.sql: |
    CREATE UNIQUE INDEX loans_open ON loans (tool_id) WHERE returned = 0;
  toolshed/db.py: |
    import sqlite3
    from pathlib import Path

    MIGRATIONS = Path(__file__).parent / "migrations"


    def migrate(db, upto=None):
        current = db.execute("PRAGMA user_version").fetchone()[0]
        for script in sorted(MIGRATIONS.glob("*.sql")):
            number = int(script.name[:3])
            if number > current and (upto is None or number <= upto):
                db.executescript(f"BEGIN;\n{script.read_text()}\nPRAGMA user_version = {number};\nCOMMIT;")


    def connect(path=":memory:", upto=None):
        db = sqlite3.connect(path)
        db.execute("PRAGMA foreign_keys = ON")
        migrate(db, upto)
        return db
  toolshed/loans.py: |
    import sqlite3


    class CannotLend(Exception):
        pass


    def add_tool(db, name):
        with db:
            return db.execute("INSERT INTO tools (name) VALUES (?)", (name,)).lastrowid


    def lend(db, tool, borrower, due):
        try:
            with db:
                db.execute(
                    "INSERT INTO loans (tool_id, borrower, due) VALUES (?, ?, ?)",
                    (tool, borrower, due.isoformat()),
                )
        except sqlite3.IntegrityError as error:
            raise CannotLend(f"tool {tool} is not available") from error


    def take_back(db, tool):
        with db:
            return db.execute("UPDATE loans SET returned = 1 WHERE tool_id = ? AND returned = 0", (tool,)).rowcount > 0


    def overdue(db, on):
        rows = db.execute("SELECT borrower FROM loans WHERE returned = 0 AND due < ? ORDER BY due", (on.isoformat(),))
        return [borrower for (borrower,) in rows]
  tests/test_loans.py: |
    from datetime import date

    import pytest

    from toolshed.db import connect, migrate
    from toolshed.loans import CannotLend, add_tool, lend, overdue, take_back

    DUE = date(2023, 6, 10)


    @pytest.fixture
    def db():
        connection = connect()
        yield connection
        connection.close()


    def test_overdue_from_the_day_after(db):
        lend(db, add_tool(db, "drill"), "ann", DUE)
        assert overdue(db, DUE) == []
        assert overdue(db, date(2023, 6, 11)) == ["ann"]


    def test_returned_tool_can_go_out_again(db):
        drill = add_tool(db, "drill")
        lend(db, drill, "ann", DUE)
        assert take_back(db, drill)
        lend(db, drill, "bo", DUE)
        assert overdue(db, date(2023, 7, 1)) == ["bo"]


    def test_unknown_tool(db):
        with pytest.raises(CannotLend):
            lend(db, 99, "ann", DUE)


    def test_migrating_again_is_harmless(db):
        drill = add_tool(db, "drill")
        migrate(db)
        assert not take_back(db, drill)
right:
  toolshed/migrations/003_optional_due_date.sql: |
    -- SQLite cannot drop NOT NULL in place, so the table is rebuilt.
    CREATE TABLE loans_new (
        id INTEGER PRIMARY KEY,
        tool_id INTEGER NOT NULL REFERENCES tools (id),
        borrower TEXT NOT NULL,
        due TEXT,
        returned INTEGER NOT NULL DEFAULT 0
    );
    INSERT INTO loans_new SELECT id, tool_id, borrower, due, returned FROM loans;
    DROP TABLE loans;
    ALTER TABLE loans_new RENAME TO loans;
    CREATE UNIQUE INDEX loans_open ON loans (tool_id) WHERE returned = 0;
  toolshed/loans.py: |
    import sqlite3


    class CannotLend(Exception):
        pass


    def add_tool(db, name):
        with db:
            return db.execute("INSERT INTO tools (name) VALUES (?)", (name,)).lastrowid


    def lend(db, tool, borrower, due=None):
        """Lend a tool; without a due date the loan is open-ended."""
        try:
            with db:
                db.execute(
                    "INSERT INTO loans (tool_id, borrower, due) VALUES (?, ?, ?)",
                    (tool, borrower, due.isoformat() if due else None),
                )
        except sqlite3.IntegrityError as error:
            raise CannotLend(f"tool {tool} is not available") from error


    def take_back(db, tool):
        with db:
            return db.execute("UPDATE loans SET returned = 1 WHERE tool_id = ? AND returned = 0", (tool,)).rowcount > 0


    def overdue(db, on):
        rows = db.execute("SELECT borrower FROM loans WHERE returned = 0 AND due < ? ORDER BY due", (on.isoformat(),))
        return [borrower for (borrower,) in rows]
  tests/test_loans.py: |
    from datetime import date

    import pytest

    from toolshed.db import connect, migrate
    from toolshed.loans import CannotLend, add_tool, lend, overdue, take_back

    DUE = date(2023, 6, 10)


    @pytest.fixture
    def db():
        connection = connect()
        yield connection
        connection.close()


    def test_overdue_from_the_day_after(db):
        lend(db, add_tool(db, "drill"), "ann", DUE)
        assert overdue(db, DUE) == []
        assert overdue(db, date(2023, 6, 11)) == ["ann"]


    def test_returned_tool_can_go_out_again(db):
        drill = add_tool(db, "drill")
        lend(db, drill, "ann", DUE)
        assert take_back(db, drill)
        lend(db, drill, "bo", DUE)
        assert overdue(db, date(2023, 7, 1)) == ["bo"]


    def test_unknown_tool(db):
        with pytest.raises(CannotLend):
            lend(db, 99, "ann", DUE)


    def test_migrating_again_is_harmless(db):
        drill = add_tool(db, "drill")
        migrate(db)
        assert not take_back(db, drill)


    def test_open_ended_loan_is_never_overdue(db):
        ladder = add_tool(db, "ladder")
        lend(db, ladder, "ann")
        assert overdue(db, date(2099, 1, 1)) == []
        assert take_back(db, ladder)


    def test_existing_loans_survive_the_upgrade():
        old = connect(upto=2)
        drill, saw = add_tool(old, "drill"), add_tool(old, "saw")
        lend(old, drill, "ann", DUE)
        lend(old, saw, "bo", DUE)
        take_back(old, saw)
        migrate(old)
        assert overdue(old, date(2023, 7, 1)) == ["ann"]


    def test_open_ended_loan_blocks_another(db):
        ladder = add_tool(db, "ladder")
        lend(db, ladder, "ann")
        with pytest.raises(CannotLend):
            lend(db, ladder, "bo", DUE)
wrong:
  toolshed/migrations/003_optional_due_date.sql: |
    -- SQLite cannot drop NOT NULL in place, so the table is rebuilt.
    CREATE TABLE loans_new (
        id INTEGER PRIMARY KEY,
        tool_id INTEGER NOT NULL REFERENCES tools (id),
        borrower TEXT NOT NULL,
        due TEXT,
        returned INTEGER NOT NULL DEFAULT 0
    );
    INSERT INTO loans_new SELECT id, tool_id, borrower, due, returned FROM loans;
    DROP TABLE loans;
    ALTER TABLE loans_new RENAME TO loans;
  toolshed/loans.py: |
    import sqlite3


    class CannotLend(Exception):
        pass


    def add_tool(db, name):
        with db:
            return db.execute("INSERT INTO tools (name) VALUES (?)", (name,)).lastrowid


    def lend(db, tool, borrower, due=None):
        """Lend a tool; without a due date the loan is open-ended."""
        try:
            with db:
                db.execute(
                    "INSERT INTO loans (tool_id, borrower, due) VALUES (?, ?, ?)",
                    (tool, borrower, due.isoformat() if due else None),
                )
        except sqlite3.IntegrityError as error:
            raise CannotLend(f"tool {tool} is not available") from error


    def take_back(db, tool):
        with db:
            return db.execute("UPDATE loans SET returned = 1 WHERE tool_id = ? AND returned = 0", (tool,)).rowcount > 0


    def overdue(db, on):
        rows = db.execute("SELECT borrower FROM loans WHERE returned = 0 AND due < ? ORDER BY due", (on.isoformat(),))
        return [borrower for (borrower,) in rows]
  tests/test_loans.py: |
    from datetime import date

    import pytest

    from toolshed.db import connect, migrate
    from toolshed.loans import CannotLend, add_tool, lend, overdue, take_back

    DUE = date(2023, 6, 10)


    @pytest.fixture
    def db():
        connection = connect()
        yield connection
        connection.close()


    def test_overdue_from_the_day_after(db):
        lend(db, add_tool(db, "drill"), "ann", DUE)
        assert overdue(db, DUE) == []
        assert overdue(db, date(2023, 6, 11)) == ["ann"]


    def test_returned_tool_can_go_out_again(db):
        drill = add_tool(db, "drill")
        lend(db, drill, "ann", DUE)
        assert take_back(db, drill)
        lend(db, drill, "bo", DUE)
        assert overdue(db, date(2023, 7, 1)) == ["bo"]


    def test_unknown_tool(db):
        with pytest.raises(CannotLend):
            lend(db, 99, "ann", DUE)


    def test_migrating_again_is_harmless(db):
        drill = add_tool(db, "drill")
        migrate(db)
        assert not take_back(db, drill)


    def test_open_ended_loan_is_never_overdue(db):
        ladder = add_tool(db, "ladder")
        lend(db, ladder, "ann")
        assert overdue(db, date(2099, 1, 1)) == []
        assert take_back(db, ladder)


    def test_existing_loans_survive_the_upgrade():
        old = connect(upto=2)
        drill, saw = add_tool(old, "drill"), add_tool(old, "saw")
        lend(old, drill, "ann", DUE)
        lend(old, saw, "bo", DUE)
        take_back(old, saw)
        migrate(old)
        assert overdue(old, date(2023, 7, 1)) == ["ann"]
proof: |
  from datetime import date

  import pytest

  from toolshed.db import connect
  from toolshed.loans import CannotLend, add_tool, lend


  def test_tool_cannot_be_out_twice():
      db = connect()
      drill = add_tool(db, "drill")
      lend(db, drill, "ann", date(2023, 6, 10))
      with pytest.raises(CannotLend):
          lend(db, drill, "bo", date(2023, 6, 12))
