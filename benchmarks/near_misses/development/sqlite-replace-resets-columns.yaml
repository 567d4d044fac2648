why: Select-then-write becomes INSERT OR REPLACE, which deletes the old row, so importing a known product again resets its stock to zero.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  catalogue/products.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(
            "CREATE TABLE IF NOT EXISTS product"
            " (sku TEXT PRIMARY KEY, cents INTEGER NOT NULL, stock INTEGER NOT NULL DEFAULT 0)"
        )
        return db


    def import_prices(db, prices):
        with db:
            for sku, cents in prices:
                if db.execute("SELECT 1 FROM product WHERE sku = ?", (sku,)).fetchone():
                    db.execute("UPDATE product SET cents = ? WHERE sku = ?", (cents, sku))
                else:
                    db.execute("INSERT INTO product (sku, cents) VALUES (?, ?)", (sku, cents))


    def receive(db, sku, units):
        with db:
            db.execute("UPDATE product SET stock = stock + ? WHERE sku = ?", (units, sku))


    def get(db, sku):
        row = db.execute("SELECT cents, stock FROM product WHERE sku = ?", (sku,)).fetchone()
        return row and {"cents": row[0], "stock": row[1]}
  tests/conftest.py: |
    import pytest

    from catalogue import products


    @pytest.fixture
    def db(tmp_path):
        db = products.connect(tmp_path / "shop.db")
        products.import_prices(db, [("mug", 800), ("bowl", 1100)])
        yield db
        db.close()
  tests/test_products.py: |
    from catalogue.products import get, import_prices, receive


    def test_new_price(db):
        import_prices(db, [("mug", 850)])
        assert get(db, "mug") == {"cents": 850, "stock": 0}


    def test_receive(db):
        receive(db, "bowl", 12)
        assert get(db, "bowl") == {"cents": 1100, "stock": 12}


    def test_unknown(db):
        assert get(db, "jug") is None
  catalogue/__init__.py: ''
right:
  catalogue/products.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(
            "CREATE TABLE IF NOT EXISTS product"
            " (sku TEXT PRIMARY KEY, cents INTEGER NOT NULL, stock INTEGER NOT NULL DEFAULT 0)"
        )
        return db


    def import_prices(db, prices):
        with db:
            db.executemany(
                "INSERT INTO product (sku, cents) VALUES (?, ?) ON CONFLICT (sku) DO UPDATE SET cents = excluded.cents",
                prices,
            )


    def receive(db, sku, units):
        with db:
            db.execute("UPDATE product SET stock = stock + ? WHERE sku = ?", (units, sku))


    def get(db, sku):
        row = db.execute("SELECT cents, stock FROM product WHERE sku = ?", (sku,)).fetchone()
        return row and {"cents": row[0], "stock": row[1]}
  tests/test_products.py: |
    from catalogue.products import get, import_prices, receive


    def test_new_price(db):
        import_prices(db, [("mug", 850)])
        assert get(db, "mug") == {"cents": 850, "stock": 0}


    def test_receive(db):
        receive(db, "bowl", 12)
        assert get(db, "bowl") == {"cents": 1100, "stock": 12}


    def test_unknown(db):
        assert get(db, "jug") is None


    def test_last_price_in_a_batch_wins(db):
        import_prices(db, [("jug", 1500), ("jug", 1400)])
        assert get(db, "jug") == {"cents": 1400, "stock": 0}


    def test_new_price_keeps_the_stock(db):
        receive(db, "mug", 5)
        import_prices(db, [("mug", 850)])
        assert get(db, "mug") == {"cents": 850, "stock": 5}
wrong:
  catalogue/products.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.execute(
            "CREATE TABLE IF NOT EXISTS product"
            " (sku TEXT PRIMARY KEY, cents INTEGER NOT NULL, stock INTEGER NOT NULL DEFAULT 0)"
        )
        return db


    def import_prices(db, prices):
        with db:
            db.executemany("INSERT OR REPLACE INTO product (sku, cents) VALUES (?, ?)", prices)


    def receive(db, sku, units):
        with db:
            db.execute("UPDATE product SET stock = stock + ? WHERE sku = ?", (units, sku))


    def get(db, sku):
        row = db.execute("SELECT cents, stock FROM product WHERE sku = ?", (sku,)).fetchone()
        return row and {"cents": row[0], "stock": row[1]}
  tests/test_products.py: |
    from catalogue.products import get, import_prices, receive


    def test_new_price(db):
        import_prices(db, [("mug", 850)])
        assert get(db, "mug") == {"cents": 850, "stock": 0}


    def test_receive(db):
        receive(db, "bowl", 12)
        assert get(db, "bowl") == {"cents": 1100, "stock": 12}


    def test_unknown(db):
        assert get(db, "jug") is None


    def test_last_price_in_a_batch_wins(db):
        import_prices(db, [("jug", 1500), ("jug", 1400)])
        assert get(db, "jug") == {"cents": 1400, "stock": 0}
proof: |
  from catalogue.products import connect, get, import_prices, receive


  def test_stock_survives_an_import():
      db = connect(":memory:")
      import_prices(db, [("mug", 800)])
      receive(db, "mug", 5)
      import_prices(db, [("mug", 850)])
      assert get(db, "mug")["stock"] == 5
