request: Remove the SQL that move() duplicates from pick() and put_away().
why: move() now commits the pick before the put-away starts, so a move to a full or unknown bin fails after the stock has left the source.
base:
  pyproject.toml: |
    [project]
    name = "stock"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  stock/__init__.py: |
    """Stock levels in warehouse bins."""
  stock/db.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS bins (
        code TEXT PRIMARY KEY,
        capacity INTEGER NOT NULL,
        units INTEGER NOT NULL DEFAULT 0,
        CHECK (units BETWEEN 0 AND capacity)
    );
    """


    def connect(path):
        db = sqlite3.connect(path)
        db.executescript(SCHEMA)
        return db


    def add_bin(db, code, capacity):
        with db:
            db.execute("INSERT INTO bins (code, capacity) VALUES (?, ?)", (code, capacity))


    def levels(db):
        return dict(db.execute("SELECT code, units FROM bins"))
  stock/moves.py: |
    def put_away(db, code, units):
        with db:
            if not db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (units, code)).rowcount:
                raise LookupError(code)


    def pick(db, code, units):
        with db:
            if not db.execute("UPDATE bins SET units = units - ? WHERE code = ?", (units, code)).rowcount:
                raise LookupError(code)


    def move(db, source, target, units):
        with db:
            if not db.execute("UPDATE bins SET units = units - ? WHERE code = ?", (units, source)).rowcount:
                raise LookupError(source)
            if not db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (units, target)).rowcount:
                raise LookupError(target)
  tests/test_moves.py: |
    import sqlite3

    import pytest

    from stock.db import add_bin, connect, levels
    from stock.moves import move, pick, put_away


    @pytest.fixture
    def db(tmp_path):
        db = connect(tmp_path / "stock.db")
        add_bin(db, "A1", 50)
        add_bin(db, "B1", 10)
        put_away(db, "A1", 20)
        yield db
        db.close()


    def test_pick(db):
        pick(db, "A1", 5)
        assert levels(db) == {"A1": 15, "B1": 0}


    def test_bin_cannot_overflow(db):
        with pytest.raises(sqlite3.IntegrityError):
            put_away(db, "B1", 11)


    @pytest.mark.parametrize("action", [pick, put_away])
    def test_unknown_bin(db, action):
        with pytest.raises(LookupError):
            action(db, "Z9", 1)


    def test_move(db):
        move(db, "A1", "B1", 8)
        assert levels(db) == {"A1": 12, "B1": 8}


    def test_cannot_move_missing_stock(db):
        with pytest.raises(sqlite3.IntegrityError):
            move(db, "B1", "A1", 1)
        assert levels(db) == {"A1": 20, "B1": 0}
right:
  stock/moves.py: |
    def _adjust(db, code, delta):
        if not db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (delta, code)).rowcount:
            raise LookupError(code)


    def put_away(db, code, units):
        with db:
            _adjust(db, code, units)


    def pick(db, code, units):
        with db:
            _adjust(db, code, -units)


    def move(db, source, target, units):
        with db:
            _adjust(db, source, -units)
            _adjust(db, target, units)
wrong:
  stock/moves.py: |
    def put_away(db, code, units):
        with db:
            if not db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (units, code)).rowcount:
                raise LookupError(code)


    def pick(db, code, units):
        with db:
            if not db.execute("UPDATE bins SET units = units - ? WHERE code = ?", (units, code)).rowcount:
                raise LookupError(code)


    def move(db, source, target, units):
        with db:
            pick(db, source, units)
            put_away(db, target, units)
