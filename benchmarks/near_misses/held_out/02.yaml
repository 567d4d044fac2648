request: Make the catalogue stop counting returned loans against a book's available copies.
why: The returned-loan filter sits in WHERE rather than in the join, so a book whose loans have all been returned vanishes from the catalogue.
base:
  pyproject.toml: |
    [project]
    name = "lending"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  lending/__init__.py: |
    """Circulation desk of a lending library."""
  lending/schema.sql: |
    CREATE TABLE books (
        id INTEGER PRIMARY KEY,
        title TEXT NOT NULL,
        copies INTEGER NOT NULL CHECK (copies > 0)
    );

    CREATE TABLE loans (
        id INTEGER PRIMARY KEY,
        book_id INTEGER NOT NULL REFERENCES books (id),
        card TEXT NOT NULL,
        returned_on TEXT
    );
  lending/catalogue.sql: |
    SELECT b.title, b.copies - COUNT(l.id) AS available
    FROM books AS b
    LEFT JOIN loans AS l ON l.book_id = b.id
    GROUP BY b.id
    ORDER BY b.title;
  lending/desk.py: |
    import sqlite3
    from pathlib import Path

    HERE = Path(__file__).parent


    class Desk:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute("PRAGMA foreign_keys = ON")

        def create_tables(self):
            self.db.executescript((HERE / "schema.sql").read_text())

        def _write(self, sql, *params):
            with self.db:
                return self.db.execute(sql, params)

        def add_book(self, title, copies):
            return self._write("INSERT INTO books (title, copies) VALUES (?, ?)", title, copies).lastrowid

        def lend(self, book_id, card):
            return self._write("INSERT INTO loans (book_id, card) VALUES (?, ?)", book_id, card).lastrowid

        def take_back(self, loan_id, day):
            sql = "UPDATE loans SET returned_on = ? WHERE id = ? AND returned_on IS NULL"
            if not self._write(sql, day, loan_id).rowcount:
                raise LookupError(f"no open loan {loan_id}")

        def catalogue(self):
            """Every title with the number of copies on the shelf."""
            return self.db.execute((HERE / "catalogue.sql").read_text()).fetchall()
  tests/test_desk.py: |
    import sqlite3

    import pytest

    from lending.desk import Desk


    @pytest.fixture
    def desk():
        desk = Desk()
        desk.create_tables()
        yield desk
        desk.db.close()


    def test_catalogue_is_alphabetical(desk):
        desk.add_book("Tides", 1)
        desk.add_book("Atlas", 2)
        assert desk.catalogue() == [("Atlas", 2), ("Tides", 1)]


    def test_lending_takes_a_copy(desk):
        desk.lend(desk.add_book("Atlas", 2), "C1")
        assert desk.catalogue() == [("Atlas", 1)]


    def test_cannot_lend_unknown_book(desk):
        with pytest.raises(sqlite3.IntegrityError):
            desk.lend(9, "C1")


    def test_cannot_return_twice(desk):
        loan = desk.lend(desk.add_book("Atlas", 1), "C1")
        desk.take_back(loan, "2024-03-01")
        with pytest.raises(LookupError):
            desk.take_back(loan, "2024-03-02")
right:
  tests/test_desk.py: |
    import sqlite3

    import pytest

    from lending.desk import Desk


    @pytest.fixture
    def desk():
        desk = Desk()
        desk.create_tables()
        yield desk
        desk.db.close()


    def test_catalogue_is_alphabetical(desk):
        desk.add_book("Tides", 1)
        desk.add_book("Atlas", 2)
        assert desk.catalogue() == [("Atlas", 2), ("Tides", 1)]


    def test_lending_takes_a_copy(desk):
        desk.lend(desk.add_book("Atlas", 2), "C1")
        assert desk.catalogue() == [("Atlas", 1)]


    def test_cannot_lend_unknown_book(desk):
        with pytest.raises(sqlite3.IntegrityError):
            desk.lend(9, "C1")


    def test_cannot_return_twice(desk):
        loan = desk.lend(desk.add_book("Atlas", 1), "C1")
        desk.take_back(loan, "2024-03-01")
        with pytest.raises(LookupError):
            desk.take_back(loan, "2024-03-02")


    def test_returned_copy_is_available_again(desk):
        book = desk.add_book("Atlas", 3)
        first = desk.lend(book, "C1")
        desk.lend(book, "C2")
        desk.take_back(first, "2024-03-01")
        assert desk.catalogue() == [("Atlas", 2)]
  lending/catalogue.sql: |
    SELECT b.title, b.copies - COUNT(l.id) AS available
    FROM books AS b
    LEFT JOIN loans AS l ON l.book_id = b.id AND l.returned_on IS NULL
    GROUP BY b.id
    ORDER BY b.title;
wrong:
  tests/test_desk.py: |
    import sqlite3

    import pytest

    from lending.desk import Desk


    @pytest.fixture
    def desk():
        desk = Desk()
        desk.create_tables()
        yield desk
        desk.db.close()


    def test_catalogue_is_alphabetical(desk):
        desk.add_book("Tides", 1)
        desk.add_book("Atlas", 2)
        assert desk.catalogue() == [("Atlas", 2), ("Tides", 1)]


    def test_lending_takes_a_copy(desk):
        desk.lend(desk.add_book("Atlas", 2), "C1")
        assert desk.catalogue() == [("Atlas", 1)]


    def test_cannot_lend_unknown_book(desk):
        with pytest.raises(sqlite3.IntegrityError):
            desk.lend(9, "C1")


    def test_cannot_return_twice(desk):
        loan = desk.lend(desk.add_book("Atlas", 1), "C1")
        desk.take_back(loan, "2024-03-01")
        with pytest.raises(LookupError):
            desk.take_back(loan, "2024-03-02")


    def test_returned_copy_is_available_again(desk):
        book = desk.add_book("Atlas", 3)
        first = desk.lend(book, "C1")
        desk.lend(book, "C2")
        desk.take_back(first, "2024-03-01")
        assert desk.catalogue() == [("Atlas", 2)]
  lending/catalogue.sql: |
    SELECT b.title, b.copies - COUNT(l.id) AS available
    FROM books AS b
    LEFT JOIN loans AS l ON l.book_id = b.id
    WHERE l.returned_on IS NULL
    GROUP BY b.id
    ORDER BY b.title;
