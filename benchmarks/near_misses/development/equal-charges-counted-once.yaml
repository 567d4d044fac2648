why: The join fan-out is cancelled with SUM(DISTINCT ...), so two charges or two payments of the same amount are now counted once.
base:
  pyproject.toml: |
    [project]
    name = "clubdues"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  clubdues/__init__.py: |
    """The clubdues application."""
  clubdues/sql/schema.sql: |
    CREATE TABLE members (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        active INTEGER NOT NULL DEFAULT 1
    );
    CREATE TABLE charges (
        id INTEGER PRIMARY KEY,
        member_id INTEGER NOT NULL REFERENCES members (id),
        label TEXT NOT NULL,
        cents INTEGER NOT NULL CHECK (cents > 0)
    );
    CREATE TABLE payments (
        id INTEGER PRIMARY KEY,
        member_id INTEGER NOT NULL REFERENCES members (id),
        cents INTEGER NOT NULL CHECK (cents > 0)
    );
  clubdues/sql/balances.sql: |
    SELECT m.name,
           COALESCE(SUM(c.cents), 0) AS charged,
           COALESCE(SUM(p.cents), 0) AS paid
    FROM members m
    LEFT JOIN charges c ON c.member_id = m.id
    LEFT JOIN payments p ON p.member_id = m.id
    WHERE m.active
    GROUP BY m.id
    ORDER BY m.name;
  clubdues/ledger.py: |
    import sqlite3
    from pathlib import Path

    SQL_DIR = Path(__file__).parent / "sql"


    def _sql(name):
        return (SQL_DIR / f"{name}.sql").read_text()


    class Ledger:
        def __init__(self):
            self.db = sqlite3.connect(":memory:")
            self.db.execute("PRAGMA foreign_keys = ON")
            self.db.executescript(_sql("schema"))

        def join(self, name):
            with self.db:
                return self.db.execute("INSERT INTO members (name) VALUES (?)", (name,)).lastrowid

        def leave(self, member):
            with self.db:
                self.db.execute("UPDATE members SET active = 0 WHERE id = ?", (member,))

        def charge(self, member, label, cents):
            with self.db:
                self.db.execute(
                    "INSERT INTO charges (member_id, label, cents) VALUES (?, ?, ?)",
                    (member, label, cents),
                )

        def pay(self, member, cents):
            with self.db:
                self.db.execute("INSERT INTO payments (member_id, cents) VALUES (?, ?)", (member, cents))

        def balances(self):
            """What each active member still owes, in cents."""
            return {name: charged - paid for name, charged, paid in self.db.execute(_sql("balances"))}

        def in_arrears(self):
            return [name for name, owed in self.balances().items() if owed > 0]
  tests/test_ledger.py: |
    import sqlite3

    import pytest

    from clubdues.ledger import Ledger


    @pytest.fixture
    def ledger():
        return Ledger()


    def test_new_member_owes_nothing(ledger):
        ledger.join("ann")
        assert ledger.balances() == {"ann": 0}


    def test_part_payment(ledger):
        ann = ledger.join("ann")
        ledger.charge(ann, "season", 9000)
        ledger.pay(ann, 4000)
        assert ledger.balances() == {"ann": 5000}


    def test_former_members_are_left_out(ledger):
        ledger.leave(ledger.join("ann"))
        assert ledger.balances() == {}


    def test_arrears_are_sorted_by_name(ledger):
        for name in ("cy", "ann"):
            ledger.charge(ledger.join(name), "season", 9000)
        ledger.join("bo")
        assert ledger.in_arrears() == ["ann", "cy"]


    def test_payment_needs_a_member(ledger):
        with pytest.raises(sqlite3.IntegrityError):
            ledger.pay(99, 100)
right:
  clubdues/sql/balances.sql: |
    SELECT m.name,
           (SELECT COALESCE(SUM(cents), 0) FROM charges WHERE member_id = m.id) AS charged,
           (SELECT COALESCE(SUM(cents), 0) FROM payments WHERE member_id = m.id) AS paid
    FROM members m
    WHERE m.active
    ORDER BY m.name;
  tests/test_ledger.py: |
    import sqlite3

    import pytest

    from clubdues.ledger import Ledger


    @pytest.fixture
    def ledger():
        return Ledger()


    def test_new_member_owes_nothing(ledger):
        ledger.join("ann")
        assert ledger.balances() == {"ann": 0}


    def test_part_payment(ledger):
        ann = ledger.join("ann")
        ledger.charge(ann, "season", 9000)
        ledger.pay(ann, 4000)
        assert ledger.balances() == {"ann": 5000}


    def test_former_members_are_left_out(ledger):
        ledger.leave(ledger.join("ann"))
        assert ledger.balances() == {}


    def test_arrears_are_sorted_by_name(ledger):
        for name in ("cy", "ann"):
            ledger.charge(ledger.join(name), "season", 9000)
        ledger.join("bo")
        assert ledger.in_arrears() == ["ann", "cy"]


    def test_payment_needs_a_member(ledger):
        with pytest.raises(sqlite3.IntegrityError):
            ledger.pay(99, 100)


    @pytest.mark.parametrize(
        "charges, payments, owed",
        [
            ([9000], [4000, 5000], 0),
            ([9000, 1500], [4000], 6500),
            ([9000, 1500], [4000, 2500], 4000),
            ([], [700], -700),
        ],
    )
    def test_each_entry_counts_once(ledger, charges, payments, owed):
        ann = ledger.join("ann")
        ledger.join("bo")
        for cents in charges:
            ledger.charge(ann, "fee", cents)
        for cents in payments:
            ledger.pay(ann, cents)
        assert ledger.balances() == {"ann": owed, "bo": 0}
wrong:
  clubdues/sql/balances.sql: |
    SELECT m.name,
           COALESCE(SUM(DISTINCT c.cents), 0) AS charged,
           COALESCE(SUM(DISTINCT p.cents), 0) AS paid
    FROM members m
    LEFT JOIN charges c ON c.member_id = m.id
    LEFT JOIN payments p ON p.member_id = m.id
    WHERE m.active
    GROUP BY m.id
    ORDER BY m.name;
  tests/test_ledger.py: |
    import sqlite3

    import pytest

    from clubdues.ledger import Ledger


    @pytest.fixture
    def ledger():
        return Ledger()


    def test_new_member_owes_nothing(ledger):
        ledger.join("ann")
        assert ledger.balances() == {"ann": 0}


    def test_part_payment(ledger):
        ann = ledger.join("ann")
        ledger.charge(ann, "season", 9000)
        ledger.pay(ann, 4000)
        assert ledger.balances() == {"ann": 5000}


    def test_former_members_are_left_out(ledger):
        ledger.leave(ledger.join("ann"))
        assert ledger.balances() == {}


    def test_arrears_are_sorted_by_name(ledger):
        for name in ("cy", "ann"):
            ledger.charge(ledger.join(name), "season", 9000)
        ledger.join("bo")
        assert ledger.in_arrears() == ["ann", "cy"]


    def test_payment_needs_a_member(ledger):
        with pytest.raises(sqlite3.IntegrityError):
            ledger.pay(99, 100)


    @pytest.mark.parametrize(
        "charges, payments, owed",
        [
            ([9000], [4000, 5000], 0),
            ([9000, 1500], [4000], 6500),
            ([9000, 1500], [4000, 2500], 4000),
            ([], [700], -700),
        ],
    )
    def test_each_entry_counts_once(ledger, charges, payments, owed):
        ann = ledger.join("ann")
        ledger.join("bo")
        for cents in charges:
            ledger.charge(ann, "fee", cents)
        for cents in payments:
            ledger.pay(ann, cents)
        assert ledger.balances() == {"ann": owed, "bo": 0}
proof: |
  from clubdues.ledger import Ledger


  def test_two_months_of_the_same_fee():
      ledger = Ledger()
      ann = ledger.join("ann")
      ledger.charge(ann, "march", 2000)
      ledger.charge(ann, "april", 2000)
      assert ledger.balances() == {"ann": 4000}
