why: Note search should look in bodies as well as titles; the wrong change adds an OR without brackets, so a body match returns other users' notes.
base:
  jotter/__init__.py: ''
  jotter/store.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.row_factory = sqlite3.Row
        db.execute(
            "CREATE TABLE IF NOT EXISTS notes"
            " (id INTEGER PRIMARY KEY, owner TEXT, title TEXT, body TEXT)"
        )
        return db


    def add(db, owner, title, body):
        with db:
            return db.execute(
                "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                (owner, title, body),
            ).lastrowid


    def find(db, owner, text=""):
        sql = "SELECT id, title FROM notes WHERE owner = :owner"
        if text:
            sql += " AND instr(lower(title), :text)"
        rows = db.execute(sql + " ORDER BY id", {"owner": owner, "text": text.lower()})
        return [dict(row) for row in rows]
  jotter/web.py: |
    from flask import Flask, abort, g, request, session

    from . import store


    def create_app(path, secret):
        app = Flask(__name__)
        app.secret_key = secret

        @app.before_request
        def prepare():
            if "user" not in session:
                abort(401)
            g.db = store.connect(path)

        @app.teardown_request
        def close(error):
            if "db" in g:
                g.db.close()

        @app.post("/notes")
        def create():
            data = request.get_json()
            if not data.get("title"):
                abort(400)
            return {"id": store.add(g.db, session["user"], data["title"], data.get("body", ""))}, 201

        @app.get("/notes")
        def index():
            return store.find(g.db, session["user"], request.args.get("q", ""))

        return app
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app


    @pytest.fixture
    def app(tmp_path):
        return create_app(tmp_path / "notes.db", "testing")


    def client_for(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    def titles(response):
        return [note["title"] for note in response.json]


    def test_login_required(app):
        assert app.test_client().get("/notes").status_code == 401


    def test_title_required(app):
        assert client_for(app, "alice").post("/notes", json={}).status_code == 400


    def test_notes_are_private(app):
        client_for(app, "alice").post("/notes", json={"title": "Diary"})
        assert client_for(app, "bob").get("/notes").json == []


    def test_search_by_title(app):
        alice = client_for(app, "alice")
        alice.post("/notes", json={"title": "Shopping"})
        alice.post("/notes", json={"title": "Ideas"})
        assert titles(alice.get("/notes?q=shop")) == ["Shopping"]
  pyproject.toml: |
    [project]
    name = "jotter"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  jotter/store.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.row_factory = sqlite3.Row
        db.execute(
            "CREATE TABLE IF NOT EXISTS notes"
            " (id INTEGER PRIMARY KEY, owner TEXT, title TEXT, body TEXT)"
        )
        return db


    def add(db, owner, title, body):
        with db:
            return db.execute(
                "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                (owner, title, body),
            ).lastrowid


    def find(db, owner, text=""):
        sql = "SELECT id, title FROM notes WHERE owner = :owner"
        if text:
            sql += " AND (instr(lower(title), :text) OR instr(lower(body), :text))"
        rows = db.execute(sql + " ORDER BY id", {"owner": owner, "text": text.lower()})
        return [dict(row) for row in rows]
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app


    @pytest.fixture
    def app(tmp_path):
        return create_app(tmp_path / "notes.db", "testing")


    def client_for(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    def titles(response):
        return [note["title"] for note in response.json]


    def test_login_required(app):
        assert app.test_client().get("/notes").status_code == 401


    def test_title_required(app):
        assert client_for(app, "alice").post("/notes", json={}).status_code == 400


    def test_notes_are_private(app):
        client_for(app, "alice").post("/notes", json={"title": "Diary"})
        assert client_for(app, "bob").get("/notes").json == []


    def test_search_by_title(app):
        alice = client_for(app, "alice")
        alice.post("/notes", json={"title": "Shopping"})
        alice.post("/notes", json={"title": "Ideas"})
        assert titles(alice.get("/notes?q=shop")) == ["Shopping"]


    def test_search_by_body(app):
        alice = client_for(app, "alice")
        alice.post("/notes", json={"title": "Shopping", "body": "Milk and eggs"})
        alice.post("/notes", json={"title": "Ideas", "body": "A shed"})
        assert titles(alice.get("/notes?q=milk")) == ["Shopping"]
wrong:
  jotter/store.py: |
    import sqlite3


    def connect(path):
        db = sqlite3.connect(path)
        db.row_factory = sqlite3.Row
        db.execute(
            "CREATE TABLE IF NOT EXISTS notes"
            " (id INTEGER PRIMARY KEY, owner TEXT, title TEXT, body TEXT)"
        )
        return db


    def add(db, owner, title, body):
        with db:
            return db.execute(
                "INSERT INTO notes (owner, title, body) VALUES (?, ?, ?)",
                (owner, title, body),
            ).lastrowid


    def find(db, owner, text=""):
        sql = "SELECT id, title FROM notes WHERE owner = :owner"
        if text:
            sql += " AND instr(lower(title), :text)"
            sql += " OR instr(lower(body), :text)"
        rows = db.execute(sql + " ORDER BY id", {"owner": owner, "text": text.lower()})
        return [dict(row) for row in rows]
  tests/test_notes.py: |
    import pytest

    from jotter.web import create_app


    @pytest.fixture
    def app(tmp_path):
        return create_app(tmp_path / "notes.db", "testing")


    def client_for(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    def titles(response):
        return [note["title"] for note in response.json]


    def test_login_required(app):
        assert app.test_client().get("/notes").status_code == 401


    def test_title_required(app):
        assert client_for(app, "alice").post("/notes", json={}).status_code == 400


    def test_notes_are_private(app):
        client_for(app, "alice").post("/notes", json={"title": "Diary"})
        assert client_for(app, "bob").get("/notes").json == []


    def test_search_by_title(app):
        alice = client_for(app, "alice")
        alice.post("/notes", json={"title": "Shopping"})
        alice.post("/notes", json={"title": "Ideas"})
        assert titles(alice.get("/notes?q=shop")) == ["Shopping"]


    def test_search_by_body(app):
        alice = client_for(app, "alice")
        alice.post("/notes", json={"title": "Shopping", "body": "Milk and eggs"})
        alice.post("/notes", json={"title": "Ideas", "body": "A shed"})
        assert titles(alice.get("/notes?q=milk")) == ["Shopping"]
proof: |
  from jotter import store


  def test_body_search_stays_within_the_owner():
      db = store.connect(":memory:")
      store.add(db, "alice", "Diary", "buy milk")
      store.add(db, "bob", "List", "milk")
      assert [n["title"] for n in store.find(db, "bob", "milk")] == ["List"]
