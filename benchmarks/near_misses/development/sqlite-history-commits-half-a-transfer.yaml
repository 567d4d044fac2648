why: The new history helper commits, and it runs between the debit and the credit, so a transfer to an unknown account raises but keeps the debit.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  wallet/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE account (name TEXT PRIMARY KEY, cents INTEGER NOT NULL CHECK (cents >= 0));
    """


    def connect(balances):
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA)
        with db:
            db.executemany("INSERT INTO account VALUES (?, ?)", balances.items())
        return db


    def balance(db, name):
        return db.execute("SELECT cents FROM account WHERE name = ?", (name,)).fetchone()[0]


    def _adjust(db, name, cents):
        cursor = db.execute("UPDATE account SET cents = cents + ? WHERE name = ?", (cents, name))
        if cursor.rowcount == 0:
            raise LookupError(name)


    def transfer(db, source, target, cents):
        with db:
            _adjust(db, source, -cents)
            _adjust(db, target, cents)
  tests/test_store.py: |
    import sqlite3

    import pytest

    from wallet import store


    @pytest.fixture
    def db():
        connection = store.connect({"main": 1000, "savings": 0})
        yield connection
        connection.close()


    def test_transfer(db):
        store.transfer(db, "main", "savings", 250)
        assert (store.balance(db, "main"), store.balance(db, "savings")) == (750, 250)


    def test_overdraft(db):
        with pytest.raises(sqlite3.IntegrityError):
            store.transfer(db, "main", "savings", 1001)
        assert store.balance(db, "main") == 1000


    def test_unknown_target(db):
        with pytest.raises(LookupError):
            store.transfer(db, "main", "holiday", 100)
  wallet/__init__.py: ''
right:
  wallet/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE account (name TEXT PRIMARY KEY, cents INTEGER NOT NULL CHECK (cents >= 0));
    CREATE TABLE history (name TEXT, cents INTEGER);
    """


    def connect(balances):
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA)
        with db:
            db.executemany("INSERT INTO account VALUES (?, ?)", balances.items())
        return db


    def balance(db, name):
        return db.execute("SELECT cents FROM account WHERE name = ?", (name,)).fetchone()[0]


    def _adjust(db, name, cents):
        cursor = db.execute("UPDATE account SET cents = cents + ? WHERE name = ?", (cents, name))
        if cursor.rowcount == 0:
            raise LookupError(name)
        _record(db, name, cents)


    def transfer(db, source, target, cents):
        with db:
            _adjust(db, source, -cents)
            _adjust(db, target, cents)


    def history(db):
        return db.execute("SELECT name, cents FROM history ORDER BY rowid").fetchall()


    def _record(db, name, cents):
        db.execute("INSERT INTO history VALUES (?, ?)", (name, cents))
  tests/test_store.py: |
    import sqlite3

    import pytest

    from wallet import store


    @pytest.fixture
    def db():
        connection = store.connect({"main": 1000, "savings": 0})
        yield connection
        connection.close()


    def test_transfer(db):
        store.transfer(db, "main", "savings", 250)
        assert (store.balance(db, "main"), store.balance(db, "savings")) == (750, 250)


    def test_overdraft(db):
        with pytest.raises(sqlite3.IntegrityError):
            store.transfer(db, "main", "savings", 1001)
        assert store.balance(db, "main") == 1000


    def test_unknown_target(db):
        with pytest.raises(LookupError):
            store.transfer(db, "main", "holiday", 100)


    def test_history_has_both_legs(db):
        store.transfer(db, "main", "savings", 250)
        assert store.history(db) == [("main", -250), ("savings", 250)]


    def test_overdraft_leaves_no_history(db):
        with pytest.raises(sqlite3.IntegrityError):
            store.transfer(db, "main", "savings", 1001)
        assert store.history(db) == []


    def test_failed_credit_undoes_everything(db):
        with pytest.raises(LookupError):
            store.transfer(db, "main", "holiday", 100)
        assert store.history(db) == []
        assert store.balance(db, "main") == 1000
wrong:
  wallet/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE account (name TEXT PRIMARY KEY, cents INTEGER NOT NULL CHECK (cents >= 0));
    CREATE TABLE history (name TEXT, cents INTEGER);
    """


    def connect(balances):
        db = sqlite3.connect(":memory:")
        db.executescript(SCHEMA)
        with db:
            db.executemany("INSERT INTO account VALUES (?, ?)", balances.items())
        return db


    def balance(db, name):
        return db.execute("SELECT cents FROM account WHERE name = ?", (name,)).fetchone()[0]


    def _adjust(db, name, cents):
        cursor = db.execute("UPDATE account SET cents = cents + ? WHERE name = ?", (cents, name))
        if cursor.rowcount == 0:
            raise LookupError(name)
        _record(db, name, cents)


    def transfer(db, source, target, cents):
        with db:
            _adjust(db, source, -cents)
            _adjust(db, target, cents)


    def history(db):
        return db.execute("SELECT name, cents FROM history ORDER BY rowid").fetchall()


    def _record(db, name, cents):
        db.execute("INSERT INTO history VALUES (?, ?)", (name, cents))
        db.commit()
  tests/test_store.py: |
    import sqlite3

    import pytest

    from wallet import store


    @pytest.fixture
    def db():
        connection = store.connect({"main": 1000, "savings": 0})
        yield connection
        connection.close()


    def test_transfer(db):
        store.transfer(db, "main", "savings", 250)
        assert (store.balance(db, "main"), store.balance(db, "savings")) == (750, 250)


    def test_overdraft(db):
        with pytest.raises(sqlite3.IntegrityError):
            store.transfer(db, "main", "savings", 1001)
        assert store.balance(db, "main") == 1000


    def test_unknown_target(db):
        with pytest.raises(LookupError):
            store.transfer(db, "main", "holiday", 100)


    def test_history_has_both_legs(db):
        store.transfer(db, "main", "savings", 250)
        assert store.history(db) == [("main", -250), ("savings", 250)]


    def test_overdraft_leaves_no_history(db):
        with pytest.raises(sqlite3.IntegrityError):
            store.transfer(db, "main", "savings", 1001)
        assert store.history(db) == []
proof: |
  import pytest

  from wallet import store


  def test_money_is_not_lost():
      db = store.connect({"main": 1000})
      with pytest.raises(LookupError):
          store.transfer(db, "main", "holiday", 100)
      assert store.balance(db, "main") == 1000
