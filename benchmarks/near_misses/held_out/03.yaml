request: Add an endpoint that downloads a journal entry as a Markdown file.
why: The download route loads the entry without the ownership check, so any signed-in user can read another user's entry.
base:
  pyproject.toml: |
    [project]
    name = "journal"
    version = "0.1.0"
    dependencies = ["flask"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  journal/__init__.py: |
    """A private journal service."""
  journal/store.py: |
    from dataclasses import dataclass


    @dataclass
    class Entry:
        id: int
        owner: str
        title: str
        body: str


    class Store:
        def __init__(self):
            self._entries = {}

        def add(self, owner, title, body):
            entry = Entry(len(self._entries) + 1, owner, title, body)
            self._entries[entry.id] = entry
            return entry

        def get(self, entry_id):
            return self._entries.get(entry_id)
  journal/app.py: |
    from flask import Flask, abort, g, request, session


    def create_app(store, secret_key):
        app = Flask(__name__)
        app.secret_key = secret_key

        @app.before_request
        def require_login():
            g.user = session.get("user")
            if g.user is None:
                abort(401)

        def load_entry(entry_id):
            entry = store.get(entry_id)
            if entry is None or entry.owner != g.user:
                abort(404)
            return entry

        @app.post("/entries")
        def create():
            data = request.get_json()
            if not data.get("title"):
                abort(400)
            return {"id": store.add(g.user, data["title"], data.get("body", "")).id}, 201

        @app.get("/entries/<int:entry_id>")
        def show(entry_id):
            entry = load_entry(entry_id)
            return {"title": entry.title, "body": entry.body}

        return app
  tests/test_app.py: |
    import pytest

    from journal.app import create_app
    from journal.store import Store


    @pytest.fixture
    def app():
        return create_app(Store(), "testing")


    def sign_in(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    @pytest.fixture
    def client(app):
        client = sign_in(app, "user1")
        client.post("/entries", json={"title": "Monday", "body": "It rained."})
        return client


    def test_show(client):
        assert client.get("/entries/1").json == {"title": "Monday", "body": "It rained."}


    def test_login_required(app):
        assert app.test_client().get("/entries/1").status_code == 401


    def test_entries_are_private(app, client):
        assert sign_in(app, "user2").get("/entries/1").status_code == 404


    def test_title_required(client):
        assert client.post("/entries", json={"body": "x"}).status_code == 400
right:
  tests/test_app.py: |
    import pytest

    from journal.app import create_app
    from journal.store import Store


    @pytest.fixture
    def app():
        return create_app(Store(), "testing")


    def sign_in(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    @pytest.fixture
    def client(app):
        client = sign_in(app, "user1")
        client.post("/entries", json={"title": "Monday", "body": "It rained."})
        return client


    def test_show(client):
        assert client.get("/entries/1").json == {"title": "Monday", "body": "It rained."}


    def test_login_required(app):
        assert app.test_client().get("/entries/1").status_code == 401


    def test_entries_are_private(app, client):
        assert sign_in(app, "user2").get("/entries/1").status_code == 404


    def test_title_required(client):
        assert client.post("/entries", json={"body": "x"}).status_code == 400


    def test_download(client):
        response = client.get("/entries/1/download")
        assert response.text == "# Monday\n\nIt rained.\n"
        assert response.mimetype == "text/markdown"
        assert response.headers["Content-Disposition"] == "attachment; filename=entry-1.md"


    def test_download_missing_entry(client):
        assert client.get("/entries/7/download").status_code == 404


    def test_download_requires_login(app):
        assert app.test_client().get("/entries/1/download").status_code == 401
  journal/app.py: |
    from flask import Flask, Response, abort, g, request, session


    def create_app(store, secret_key):
        app = Flask(__name__)
        app.secret_key = secret_key

        @app.before_request
        def require_login():
            g.user = session.get("user")
            if g.user is None:
                abort(401)

        def load_entry(entry_id):
            entry = store.get(entry_id)
            if entry is None or entry.owner != g.user:
                abort(404)
            return entry

        @app.post("/entries")
        def create():
            data = request.get_json()
            if not data.get("title"):
                abort(400)
            return {"id": store.add(g.user, data["title"], data.get("body", "")).id}, 201

        @app.get("/entries/<int:entry_id>")
        def show(entry_id):
            entry = load_entry(entry_id)
            return {"title": entry.title, "body": entry.body}

        @app.get("/entries/<int:entry_id>/download")
        def download(entry_id):
            entry = load_entry(entry_id)
            return Response(
                f"# {entry.title}\n\n{entry.body}\n",
                mimetype="text/markdown",
                headers={"Content-Disposition": f"attachment; filename=entry-{entry.id}.md"},
            )

        return app
wrong:
  tests/test_app.py: |
    import pytest

    from journal.app import create_app
    from journal.store import Store


    @pytest.fixture
    def app():
        return create_app(Store(), "testing")


    def sign_in(app, user):
        client = app.test_client()
        with client.session_transaction() as session:
            session["user"] = user
        return client


    @pytest.fixture
    def client(app):
        client = sign_in(app, "user1")
        client.post("/entries", json={"title": "Monday", "body": "It rained."})
        return client


    def test_show(client):
        assert client.get("/entries/1").json == {"title": "Monday", "body": "It rained."}


    def test_login_required(app):
        assert app.test_client().get("/entries/1").status_code == 401


    def test_entries_are_private(app, client):
        assert sign_in(app, "user2").get("/entries/1").status_code == 404


    def test_title_required(client):
        assert client.post("/entries", json={"body": "x"}).status_code == 400


    def test_download(client):
        response = client.get("/entries/1/download")
        assert response.text == "# Monday\n\nIt rained.\n"
        assert response.mimetype == "text/markdown"
        assert response.headers["Content-Disposition"] == "attachment; filename=entry-1.md"


    def test_download_missing_entry(client):
        assert client.get("/entries/7/download").status_code == 404


    def test_download_requires_login(app):
        assert app.test_client().get("/entries/1/download").status_code == 401
  journal/app.py: |
    from flask import Flask, Response, abort, g, request, session


    def create_app(store, secret_key):
        app = Flask(__name__)
        app.secret_key = secret_key

        @app.before_request
        def require_login():
            g.user = session.get("user")
            if g.user is None:
                abort(401)

        def load_entry(entry_id):
            entry = store.get(entry_id)
            if entry is None or entry.owner != g.user:
                abort(404)
            return entry

        @app.post("/entries")
        def create():
            data = request.get_json()
            if not data.get("title"):
                abort(400)
            return {"id": store.add(g.user, data["title"], data.get("body", "")).id}, 201

        @app.get("/entries/<int:entry_id>")
        def show(entry_id):
            entry = load_entry(entry_id)
            return {"title": entry.title, "body": entry.body}

        @app.get("/entries/<int:entry_id>/download")
        def download(entry_id):
            entry = store.get(entry_id)
            if entry is None:
                abort(404)
            return Response(
                f"# {entry.title}\n\n{entry.body}\n",
                mimetype="text/markdown",
                headers={"Content-Disposition": f"attachment; filename=entry-{entry.id}.md"},
            )

        return app
