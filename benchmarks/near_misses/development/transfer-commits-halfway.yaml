why: The transfer now reuses remove() and add(), each of which commits, so when the destination is full the stock has already left the source and is lost.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  depot/__init__.py: |
    """Warehouse stock."""
  depot/stock.py: |
    SCHEMA = """
    CREATE TABLE bins (code TEXT PRIMARY KEY, capacity INTEGER NOT NULL, units INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE moves (id INTEGER PRIMARY KEY, bin TEXT NOT NULL, change INTEGER NOT NULL);
    """


    class StockError(Exception):
        pass


    class Stock:
        def __init__(self, db):
            self.db = db

        def _bin(self, code):
            row = self.db.execute("SELECT units, capacity FROM bins WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise StockError(f"no bin {code}")
            return row

        def units(self, code):
            return self._bin(code)[0]

        def history(self):
            return self.db.execute("SELECT bin, change FROM moves ORDER BY id").fetchall()

        def add(self, code, count):
            with self.db:
                units, capacity = self._bin(code)
                if units + count > capacity:
                    raise StockError(f"{code} is full")
                self.db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (count, code))
                self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (code, count))

        def remove(self, code, count):
            with self.db:
                if self.units(code) < count:
                    raise StockError(f"{code} is short")
                self.db.execute("UPDATE bins SET units = units - ? WHERE code = ?", (count, code))
                self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (code, -count))

        def transfer(self, source, target, count):
            with self.db:
                if self.units(source) < count:
                    raise StockError(f"{source} is short")
                self.db.execute("UPDATE bins SET units = units - ? WHERE code = ?", (count, source))
                self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (source, -count))
                units, capacity = self._bin(target)
                if units + count > capacity:
                    raise StockError(f"{target} is full")
                self.db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (count, target))
                self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (target, count))
  tests/test_stock.py: |
    import sqlite3

    import pytest

    from depot.stock import SCHEMA, Stock, StockError


    @pytest.fixture
    def stock():
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA + "INSERT INTO bins VALUES ('A1', 50, 20), ('B1', 10, 4);")
        yield Stock(db)
        db.close()


    def test_add_up_to_capacity(stock):
        stock.add("B1", 6)
        assert stock.units("B1") == 10
        with pytest.raises(StockError, match="B1 is full"):
            stock.add("B1", 1)


    def test_remove_down_to_nothing(stock):
        stock.remove("B1", 4)
        assert stock.units("B1") == 0
        with pytest.raises(StockError, match="B1 is short"):
            stock.remove("B1", 1)


    def test_transfer(stock):
        stock.transfer("A1", "B1", 5)
        assert (stock.units("A1"), stock.units("B1")) == (15, 9)
        assert stock.history() == [("A1", -5), ("B1", 5)]


    def test_unknown_bin(stock):
        with pytest.raises(StockError, match="no bin Z9"):
            stock.add("Z9", 1)
right:
  depot/stock.py: |
    SCHEMA = """
    CREATE TABLE bins (code TEXT PRIMARY KEY, capacity INTEGER NOT NULL, units INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE moves (id INTEGER PRIMARY KEY, bin TEXT NOT NULL, change INTEGER NOT NULL);
    """


    class StockError(Exception):
        pass


    class Stock:
        def __init__(self, db):
            self.db = db

        def _bin(self, code):
            row = self.db.execute("SELECT units, capacity FROM bins WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise StockError(f"no bin {code}")
            return row

        def units(self, code):
            return self._bin(code)[0]

        def history(self):
            return self.db.execute("SELECT bin, change FROM moves ORDER BY id").fetchall()

        def _record(self, code, change):
            self.db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (change, code))
            self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (code, change))

        def _put(self, code, count):
            units, capacity = self._bin(code)
            if units + count > capacity:
                raise StockError(f"{code} is full")
            self._record(code, count)

        def _take(self, code, count):
            if self.units(code) < count:
                raise StockError(f"{code} is short")
            self._record(code, -count)

        def add(self, code, count):
            with self.db:
                self._put(code, count)

        def remove(self, code, count):
            with self.db:
                self._take(code, count)

        def transfer(self, source, target, count):
            with self.db:
                self._take(source, count)
                self._put(target, count)
  tests/test_stock.py: |
    import sqlite3

    import pytest

    from depot.stock import SCHEMA, Stock, StockError


    @pytest.fixture
    def stock():
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA + "INSERT INTO bins VALUES ('A1', 50, 20), ('B1', 10, 4);")
        yield Stock(db)
        db.close()


    def test_add_up_to_capacity(stock):
        stock.add("B1", 6)
        assert stock.units("B1") == 10
        with pytest.raises(StockError, match="B1 is full"):
            stock.add("B1", 1)


    def test_remove_down_to_nothing(stock):
        stock.remove("B1", 4)
        assert stock.units("B1") == 0
        with pytest.raises(StockError, match="B1 is short"):
            stock.remove("B1", 1)


    def test_transfer(stock):
        stock.transfer("A1", "B1", 5)
        assert (stock.units("A1"), stock.units("B1")) == (15, 9)
        assert stock.history() == [("A1", -5), ("B1", 5)]


    def test_unknown_bin(stock):
        with pytest.raises(StockError, match="no bin Z9"):
            stock.add("Z9", 1)


    def test_transfer_from_a_short_bin(stock):
        with pytest.raises(StockError, match="B1 is short"):
            stock.transfer("B1", "A1", 5)
        assert stock.history() == []


    def test_transfer_to_a_full_bin(stock):
        with pytest.raises(StockError, match="B1 is full"):
            stock.transfer("A1", "B1", 7)
        assert stock.units("B1") == 4


    def test_add_and_remove_are_recorded(stock):
        stock.add("A1", 3)
        stock.remove("A1", 2)
        assert stock.history() == [("A1", 3), ("A1", -2)]
wrong:
  depot/stock.py: |
    SCHEMA = """
    CREATE TABLE bins (code TEXT PRIMARY KEY, capacity INTEGER NOT NULL, units INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE moves (id INTEGER PRIMARY KEY, bin TEXT NOT NULL, change INTEGER NOT NULL);
    """


    class StockError(Exception):
        pass


    class Stock:
        def __init__(self, db):
            self.db = db

        def _bin(self, code):
            row = self.db.execute("SELECT units, capacity FROM bins WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise StockError(f"no bin {code}")
            return row

        def units(self, code):
            return self._bin(code)[0]

        def history(self):
            return self.db.execute("SELECT bin, change FROM moves ORDER BY id").fetchall()

        def _record(self, code, change):
            self.db.execute("UPDATE bins SET units = units + ? WHERE code = ?", (change, code))
            self.db.execute("INSERT INTO moves (bin, change) VALUES (?, ?)", (code, change))

        def add(self, code, count):
            with self.db:
                units, capacity = self._bin(code)
                if units + count > capacity:
                    raise StockError(f"{code} is full")
                self._record(code, count)

        def remove(self, code, count):
            with self.db:
                if self.units(code) < count:
                    raise StockError(f"{code} is short")
                self._record(code, -count)

        def transfer(self, source, target, count):
            with self.db:
                self.remove(source, count)
                self.add(target, count)
  tests/test_stock.py: |
    import sqlite3

    import pytest

    from depot.stock import SCHEMA, Stock, StockError


    @pytest.fixture
    def stock():
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA + "INSERT INTO bins VALUES ('A1', 50, 20), ('B1', 10, 4);")
        yield Stock(db)
        db.close()


    def test_add_up_to_capacity(stock):
        stock.add("B1", 6)
        assert stock.units("B1") == 10
        with pytest.raises(StockError, match="B1 is full"):
            stock.add("B1", 1)


    def test_remove_down_to_nothing(stock):
        stock.remove("B1", 4)
        assert stock.units("B1") == 0
        with pytest.raises(StockError, match="B1 is short"):
            stock.remove("B1", 1)


    def test_transfer(stock):
        stock.transfer("A1", "B1", 5)
        assert (stock.units("A1"), stock.units("B1")) == (15, 9)
        assert stock.history() == [("A1", -5), ("B1", 5)]


    def test_unknown_bin(stock):
        with pytest.raises(StockError, match="no bin Z9"):
            stock.add("Z9", 1)


    def test_transfer_from_a_short_bin(stock):
        with pytest.raises(StockError, match="B1 is short"):
            stock.transfer("B1", "A1", 5)
        assert stock.history() == []


    def test_transfer_to_a_full_bin(stock):
        with pytest.raises(StockError, match="B1 is full"):
            stock.transfer("A1", "B1", 7)
        assert stock.units("B1") == 4


    def test_add_and_remove_are_recorded(stock):
        stock.add("A1", 3)
        stock.remove("A1", 2)
        assert stock.history() == [("A1", 3), ("A1", -2)]
proof: |
  import sqlite3

  import pytest

  from depot.stock import SCHEMA, Stock, StockError


  def test_refused_transfer_leaves_the_source_alone():
      db = sqlite3.connect(":memory:")
      db.executescript(SCHEMA + "INSERT INTO bins VALUES ('A1', 50, 20), ('B1', 10, 4);")
      stock = Stock(db)
      with pytest.raises(StockError):
          stock.transfer("A1", "B1", 7)
      assert stock.units("A1") == 20
