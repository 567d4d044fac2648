why: A migration should stop stock from going negative; the wrong one rebuilds the table without recreating its unique index, so duplicate SKUs are accepted.
base:
  stockroom/__init__.py: ''
  stockroom/migrations/001_items.sql: |
    CREATE TABLE items (
        id INTEGER PRIMARY KEY,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL DEFAULT 0
    );
  stockroom/migrations/002_sku_index.sql: |
    CREATE UNIQUE INDEX items_sku ON items (sku);
  stockroom/db.py: |
    import sqlite3
    from pathlib import Path

    MIGRATIONS = Path(__file__).parent / "migrations"


    def migrate(db, upto=None):
        current = db.execute("PRAGMA user_version").fetchone()[0]
        for script in sorted(MIGRATIONS.glob("*.sql")):
            number = int(script.name[:3])
            if number > current and (upto is None or number <= upto):
                db.executescript(
                    f"BEGIN; {script.read_text()} PRAGMA user_version = {number}; COMMIT;"
                )


    def add_item(db, sku):
        """Return False if the SKU is already known."""
        try:
            with db:
                db.execute("INSERT INTO items (sku) VALUES (?)", (sku,))
        except sqlite3.IntegrityError:
            return False
        return True


    def adjust(db, sku, change):
        with db:
            db.execute("UPDATE items SET quantity = quantity + ? WHERE sku = ?", (change, sku))


    def levels(db):
        return dict(db.execute("SELECT sku, quantity FROM items"))
  tests/test_db.py: |
    import sqlite3

    import pytest

    from stockroom.db import add_item, adjust, levels, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_new_item_has_no_stock(db):
        assert add_item(db, "BOLT")
        assert levels(db) == {"BOLT": 0}


    def test_adjust(db):
        add_item(db, "BOLT")
        adjust(db, "BOLT", 10)
        adjust(db, "BOLT", -4)
        assert levels(db) == {"BOLT": 6}


    def test_migrating_twice_is_harmless(db):
        add_item(db, "NUT")
        migrate(db)
        assert levels(db) == {"NUT": 0}
  pyproject.toml: |
    [project]
    name = "stockroom"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  stockroom/migrations/003_no_negative_stock.sql: |
    -- SQLite cannot add a CHECK to an existing column, so rebuild the table.
    CREATE TABLE items_new (
        id INTEGER PRIMARY KEY,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL DEFAULT 0 CHECK (quantity >= 0)
    );
    INSERT INTO items_new SELECT id, sku, max(quantity, 0) FROM items;
    DROP TABLE items;
    ALTER TABLE items_new RENAME TO items;
    CREATE UNIQUE INDEX items_sku ON items (sku);
  tests/test_db.py: |
    import sqlite3

    import pytest

    from stockroom.db import add_item, adjust, levels, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_new_item_has_no_stock(db):
        assert add_item(db, "BOLT")
        assert levels(db) == {"BOLT": 0}


    def test_adjust(db):
        add_item(db, "BOLT")
        adjust(db, "BOLT", 10)
        adjust(db, "BOLT", -4)
        assert levels(db) == {"BOLT": 6}


    def test_migrating_twice_is_harmless(db):
        add_item(db, "NUT")
        migrate(db)
        assert levels(db) == {"NUT": 0}


    def test_stock_cannot_go_negative(db):
        add_item(db, "BOLT")
        with pytest.raises(sqlite3.IntegrityError):
            adjust(db, "BOLT", -1)


    def test_upgrade_keeps_items():
        db = sqlite3.connect(":memory:")
        migrate(db, upto=2)
        for sku, change in [("BOLT", 5), ("NUT", -2)]:
            add_item(db, sku)
            adjust(db, sku, change)
        migrate(db)
        assert levels(db) == {"BOLT": 5, "NUT": 0}
        db.close()
wrong:
  stockroom/migrations/003_no_negative_stock.sql: |
    -- SQLite cannot add a CHECK to an existing column, so rebuild the table.
    CREATE TABLE items_new (
        id INTEGER PRIMARY KEY,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL DEFAULT 0 CHECK (quantity >= 0)
    );
    INSERT INTO items_new SELECT id, sku, max(quantity, 0) FROM items;
    DROP TABLE items;
    ALTER TABLE items_new RENAME TO items;
  tests/test_db.py: |
    import sqlite3

    import pytest

    from stockroom.db import add_item, adjust, levels, migrate


    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        migrate(db)
        yield db
        db.close()


    def test_new_item_has_no_stock(db):
        assert add_item(db, "BOLT")
        assert levels(db) == {"BOLT": 0}


    def test_adjust(db):
        add_item(db, "BOLT")
        adjust(db, "BOLT", 10)
        adjust(db, "BOLT", -4)
        assert levels(db) == {"BOLT": 6}


    def test_migrating_twice_is_harmless(db):
        add_item(db, "NUT")
        migrate(db)
        assert levels(db) == {"NUT": 0}


    def test_stock_cannot_go_negative(db):
        add_item(db, "BOLT")
        with pytest.raises(sqlite3.IntegrityError):
            adjust(db, "BOLT", -1)


    def test_upgrade_keeps_items():
        db = sqlite3.connect(":memory:")
        migrate(db, upto=2)
        for sku, change in [("BOLT", 5), ("NUT", -2)]:
            add_item(db, sku)
            adjust(db, sku, change)
        migrate(db)
        assert levels(db) == {"BOLT": 5, "NUT": 0}
        db.close()
proof: |
  import sqlite3

  from stockroom.db import add_item, migrate


  def test_sku_stays_unique():
      db = sqlite3.connect(":memory:")
      migrate(db)
      assert add_item(db, "BOLT")
      assert not add_item(db, "BOLT")
