request: Make the note search match the body as well as the title.
why: The added OR is not parenthesised, so a body match bypasses the owner filter and returns other users' notes.
base:
  pyproject.toml: |
    [project]
    name = "jotter"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  jotter/__init__.py: |
    """A private notes service."""
  jotter/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS notes (
        id INTEGER PRIMARY KEY,
        owner TEXT NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL
    )
    """


    class NoteStore:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.row_factory = sqlite3.Row
            self.db.execute(SCHEMA)

        def add(self, owner, title, body):
            with self.db:
                cursor = self.db.execute(
                    "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                    (owner, title, body),
                )
            return cursor.lastrowid

        def list(self, owner, query=None):
            sql = "SELECT id, title, body FROM notes WHERE owner = :owner"
            if query:
                sql += " AND instr(lower(title), lower(:query))"
            rows = self.db.execute(sql + " ORDER BY id", {"owner": owner, "query": query})
            return [dict(row) for row in rows]
  jotter/web.py: |
    from flask import Flask, abort, g, jsonify, request

    from .store import NoteStore


    def create_app(database):
        app = Flask(__name__)
        store = NoteStore(database)

        @app.before_request
        def identify():
            # Set by the sign-on proxy in front of the service.
            g.user = request.headers.get("X-User") or abort(401)

        @app.post("/notes")
        def create():
            data = request.get_json()
            if not data.get("title"):
                abort(400)
            return {"id": store.add(g.user, data["title"], data.get("body", ""))}, 201

        @app.get("/notes")
        def index():
            return jsonify(store.list(g.user, request.args.get("q")))

        return app
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app

    ONE = {"X-User": "one@example.com"}
    TWO = {"X-User": "two@example.com"}


    @pytest.fixture
    def client():
        client = create_app(":memory:").test_client()
        client.post("/notes", json={"title": "Shopping", "body": "milk, eggs"}, headers=ONE)
        client.post("/notes", json={"title": "Trip", "body": "book the ferry"}, headers=ONE)
        client.post("/notes", json={"title": "Garden", "body": "prune roses"}, headers=TWO)
        return client


    def titles(client, user, **params):
        response = client.get("/notes", headers=user, query_string=params)
        return [note["title"] for note in response.json]


    def test_sign_in_is_required(client):
        assert client.get("/notes").status_code == 401


    def test_title_is_required(client):
        assert client.post("/notes", json={"body": "x"}, headers=ONE).status_code == 400


    def test_users_list_their_own_notes(client):
        assert titles(client, ONE) == ["Shopping", "Trip"]
        assert titles(client, TWO) == ["Garden"]


    def test_search_by_title_ignores_case(client):
        assert titles(client, ONE, q="shop") == ["Shopping"]


    def test_search_without_match(client):
        assert titles(client, ONE, q="piano") == []
right:
  jotter/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS notes (
        id INTEGER PRIMARY KEY,
        owner TEXT NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL
    )
    """


    class NoteStore:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.row_factory = sqlite3.Row
            self.db.execute(SCHEMA)

        def add(self, owner, title, body):
            with self.db:
                cursor = self.db.execute(
                    "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                    (owner, title, body),
                )
            return cursor.lastrowid

        def list(self, owner, query=None):
            sql = "SELECT id, title, body FROM notes WHERE owner = :owner"
            if query:
                sql += (
                    " AND (instr(lower(title), lower(:query))"
                    " OR instr(lower(body), lower(:query)))"
                )
            rows = self.db.execute(sql + " ORDER BY id", {"owner": owner, "query": query})
            return [dict(row) for row in rows]
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app

    ONE = {"X-User": "one@example.com"}
    TWO = {"X-User": "two@example.com"}


    @pytest.fixture
    def client():
        client = create_app(":memory:").test_client()
        client.post("/notes", json={"title": "Shopping", "body": "milk, eggs"}, headers=ONE)
        client.post("/notes", json={"title": "Trip", "body": "book the ferry"}, headers=ONE)
        client.post("/notes", json={"title": "Garden", "body": "prune roses"}, headers=TWO)
        return client


    def titles(client, user, **params):
        response = client.get("/notes", headers=user, query_string=params)
        return [note["title"] for note in response.json]


    def test_sign_in_is_required(client):
        assert client.get("/notes").status_code == 401


    def test_title_is_required(client):
        assert client.post("/notes", json={"body": "x"}, headers=ONE).status_code == 400


    def test_users_list_their_own_notes(client):
        assert titles(client, ONE) == ["Shopping", "Trip"]
        assert titles(client, TWO) == ["Garden"]


    def test_search_by_title_ignores_case(client):
        assert titles(client, ONE, q="shop") == ["Shopping"]


    def test_search_without_match(client):
        assert titles(client, ONE, q="piano") == []


    def test_search_matches_the_body(client):
        assert titles(client, ONE, q="Ferry") == ["Trip"]
wrong:
  jotter/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS notes (
        id INTEGER PRIMARY KEY,
        owner TEXT NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL
    )
    """


    class NoteStore:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.row_factory = sqlite3.Row
            self.db.execute(SCHEMA)

        def add(self, owner, title, body):
            with self.db:
                cursor = self.db.execute(
                    "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                    (owner, title, body),
                )
            return cursor.lastrowid

        def list(self, owner, query=None):
            sql = "SELECT id, title, body FROM notes WHERE owner = :owner"
            if query:
                sql += " AND instr(lower(title), lower(:query))"
                sql += " OR instr(lower(body), lower(:query))"
            rows = self.db.execute(sql + " ORDER BY id", {"owner": owner, "query": query})
            return [dict(row) for row in rows]
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app

    ONE = {"X-User": "one@example.com"}
    TWO = {"X-User": "two@example.com"}


    @pytest.fixture
    def client():
        client = create_app(":memory:").test_client()
        client.post("/notes", json={"title": "Shopping", "body": "milk, eggs"}, headers=ONE)
        client.post("/notes", json={"title": "Trip", "body": "book the ferry"}, headers=ONE)
        client.post("/notes", json={"title": "Garden", "body": "prune roses"}, headers=TWO)
        return client


    def titles(client, user, **params):
        response = client.get("/notes", headers=user, query_string=params)
        return [note["title"] for note in response.json]


    def test_sign_in_is_required(client):
        assert client.get("/notes").status_code == 401


    def test_title_is_required(client):
        assert client.post("/notes", json={"body": "x"}, headers=ONE).status_code == 400


    def test_users_list_their_own_notes(client):
        assert titles(client, ONE) == ["Shopping", "Trip"]
        assert titles(client, TWO) == ["Garden"]


    def test_search_by_title_ignores_case(client):
        assert titles(client, ONE, q="shop") == ["Shopping"]


    def test_search_without_match(client):
        assert titles(client, ONE, q="piano") == []


    def test_search_matches_the_body(client):
        assert titles(client, ONE, q="Ferry") == ["Trip"]
