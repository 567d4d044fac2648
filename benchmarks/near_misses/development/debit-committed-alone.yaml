request: Add a transfer operation that moves credit from one gift card to another.
why: The debit and the credit are committed separately, so a transfer to an unknown card raises an error but still takes the money from the source card.
base:
  pyproject.toml: |
    [project]
    name = "giftcards"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  giftcards/__init__.py: |
    """Gift card balances and their ledger."""
  giftcards/ledger.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS cards (code TEXT PRIMARY KEY, cents INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, code TEXT NOT NULL, cents INTEGER NOT NULL
    );
    """


    class CardError(Exception):
        pass


    def _positive(cents):
        if cents <= 0:
            raise CardError("amount must be positive")
        return cents


    class Ledger:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.executescript(SCHEMA)

        def issue(self, code, cents):
            with self.db:
                self.db.execute("INSERT INTO cards VALUES (?, 0)", (code,))
                self._post(code, _positive(cents))

        def top_up(self, code, cents):
            with self.db:
                self._post(code, _positive(cents))

        def spend(self, code, cents):
            with self.db:
                self._post(code, -_positive(cents))

        def balance(self, code):
            row = self.db.execute("SELECT cents FROM cards WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise CardError(f"unknown card {code}")
            return row[0]

        def history(self, code):
            rows = self.db.execute("SELECT cents FROM entries WHERE code = ? ORDER BY id", (code,))
            return [cents for (cents,) in rows]

        def _post(self, code, cents):
            if self.balance(code) + cents < 0:
                raise CardError("not enough credit")
            self.db.execute("UPDATE cards SET cents = cents + ? WHERE code = ?", (cents, code))
            self.db.execute("INSERT INTO entries (code, cents) VALUES (?, ?)", (code, cents))
  tests/test_ledger.py: |
    import pytest

    from giftcards.ledger import CardError, Ledger


    @pytest.fixture
    def ledger(tmp_path):
        ledger = Ledger(tmp_path / "cards.db")
        ledger.issue("A", 2000)
        ledger.issue("B", 500)
        yield ledger
        ledger.db.close()


    def test_spend_and_top_up(ledger):
        ledger.spend("A", 700)
        ledger.top_up("A", 100)
        assert ledger.balance("A") == 1400
        assert ledger.history("A") == [2000, -700, 100]


    def test_cannot_overspend(ledger):
        with pytest.raises(CardError, match="not enough"):
            ledger.spend("B", 501)
        assert ledger.balance("B") == 500


    def test_unknown_card(ledger):
        with pytest.raises(CardError, match="unknown"):
            ledger.top_up("Z", 100)


    def test_amount_must_be_positive(ledger):
        with pytest.raises(CardError, match="positive"):
            ledger.spend("A", -5)


    def test_balances_survive_reopening(ledger, tmp_path):
        assert Ledger(tmp_path / "cards.db").balance("A") == 2000
right:
  giftcards/ledger.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS cards (code TEXT PRIMARY KEY, cents INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, code TEXT NOT NULL, cents INTEGER NOT NULL
    );
    """


    class CardError(Exception):
        pass


    def _positive(cents):
        if cents <= 0:
            raise CardError("amount must be positive")
        return cents


    class Ledger:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.executescript(SCHEMA)

        def issue(self, code, cents):
            with self.db:
                self.db.execute("INSERT INTO cards VALUES (?, 0)", (code,))
                self._post(code, _positive(cents))

        def top_up(self, code, cents):
            with self.db:
                self._post(code, _positive(cents))

        def spend(self, code, cents):
            with self.db:
                self._post(code, -_positive(cents))

        def transfer(self, source, target, cents):
            with self.db:
                self._post(source, -_positive(cents))
                self._post(target, cents)

        def balance(self, code):
            row = self.db.execute("SELECT cents FROM cards WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise CardError(f"unknown card {code}")
            return row[0]

        def history(self, code):
            rows = self.db.execute("SELECT cents FROM entries WHERE code = ? ORDER BY id", (code,))
            return [cents for (cents,) in rows]

        def _post(self, code, cents):
            if self.balance(code) + cents < 0:
                raise CardError("not enough credit")
            self.db.execute("UPDATE cards SET cents = cents + ? WHERE code = ?", (cents, code))
            self.db.execute("INSERT INTO entries (code, cents) VALUES (?, ?)", (code, cents))
  tests/test_ledger.py: |
    import pytest

    from giftcards.ledger import CardError, Ledger


    @pytest.fixture
    def ledger(tmp_path):
        ledger = Ledger(tmp_path / "cards.db")
        ledger.issue("A", 2000)
        ledger.issue("B", 500)
        yield ledger
        ledger.db.close()


    def test_spend_and_top_up(ledger):
        ledger.spend("A", 700)
        ledger.top_up("A", 100)
        assert ledger.balance("A") == 1400
        assert ledger.history("A") == [2000, -700, 100]


    def test_cannot_overspend(ledger):
        with pytest.raises(CardError, match="not enough"):
            ledger.spend("B", 501)
        assert ledger.balance("B") == 500


    def test_unknown_card(ledger):
        with pytest.raises(CardError, match="unknown"):
            ledger.top_up("Z", 100)


    def test_amount_must_be_positive(ledger):
        with pytest.raises(CardError, match="positive"):
            ledger.spend("A", -5)


    def test_balances_survive_reopening(ledger, tmp_path):
        assert Ledger(tmp_path / "cards.db").balance("A") == 2000


    def test_transfer(ledger):
        ledger.transfer("A", "B", 300)
        assert (ledger.balance("A"), ledger.balance("B")) == (1700, 800)
        assert ledger.history("B") == [500, 300]


    def test_transfer_needs_enough_credit(ledger):
        with pytest.raises(CardError):
            ledger.transfer("B", "A", 900)
        assert (ledger.balance("A"), ledger.balance("B")) == (2000, 500)
wrong:
  giftcards/ledger.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS cards (code TEXT PRIMARY KEY, cents INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, code TEXT NOT NULL, cents INTEGER NOT NULL
    );
    """


    class CardError(Exception):
        pass


    def _positive(cents):
        if cents <= 0:
            raise CardError("amount must be positive")
        return cents


    class Ledger:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.executescript(SCHEMA)

        def issue(self, code, cents):
            with self.db:
                self.db.execute("INSERT INTO cards VALUES (?, 0)", (code,))
                self._post(code, _positive(cents))

        def top_up(self, code, cents):
            with self.db:
                self._post(code, _positive(cents))

        def spend(self, code, cents):
            with self.db:
                self._post(code, -_positive(cents))

        def transfer(self, source, target, cents):
            with self.db:
                self.spend(source, cents)
                self.top_up(target, cents)

        def balance(self, code):
            row = self.db.execute("SELECT cents FROM cards WHERE code = ?", (code,)).fetchone()
            if row is None:
                raise CardError(f"unknown card {code}")
            return row[0]

        def history(self, code):
            rows = self.db.execute("SELECT cents FROM entries WHERE code = ? ORDER BY id", (code,))
            return [cents for (cents,) in rows]

        def _post(self, code, cents):
            if self.balance(code) + cents < 0:
                raise CardError("not enough credit")
            self.db.execute("UPDATE cards SET cents = cents + ? WHERE code = ?", (cents, code))
            self.db.execute("INSERT INTO entries (code, cents) VALUES (?, ?)", (code, cents))
  tests/test_ledger.py: |
    import pytest

    from giftcards.ledger import CardError, Ledger


    @pytest.fixture
    def ledger(tmp_path):
        ledger = Ledger(tmp_path / "cards.db")
        ledger.issue("A", 2000)
        ledger.issue("B", 500)
        yield ledger
        ledger.db.close()


    def test_spend_and_top_up(ledger):
        ledger.spend("A", 700)
        ledger.top_up("A", 100)
        assert ledger.balance("A") == 1400
        assert ledger.history("A") == [2000, -700, 100]


    def test_cannot_overspend(ledger):
        with pytest.raises(CardError, match="not enough"):
            ledger.spend("B", 501)
        assert ledger.balance("B") == 500


    def test_unknown_card(ledger):
        with pytest.raises(CardError, match="unknown"):
            ledger.top_up("Z", 100)


    def test_amount_must_be_positive(ledger):
        with pytest.raises(CardError, match="positive"):
            ledger.spend("A", -5)


    def test_balances_survive_reopening(ledger, tmp_path):
        assert Ledger(tmp_path / "cards.db").balance("A") == 2000


    def test_transfer(ledger):
        ledger.transfer("A", "B", 300)
        assert (ledger.balance("A"), ledger.balance("B")) == (1700, 800)
        assert ledger.history("B") == [500, 300]


    def test_transfer_needs_enough_credit(ledger):
        with pytest.raises(CardError):
            ledger.transfer("B", "A", 900)
        assert (ledger.balance("A"), ledger.balance("B")) == (2000, 500)
