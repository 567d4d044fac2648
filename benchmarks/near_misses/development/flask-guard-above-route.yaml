why: The role check moves into a decorator, but on the delete view it sits above the route decorator, so Flask registers the unguarded function and anyone can delete a room.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  rooms/web.py: |
    from flask import Flask, abort, request, session


    def create_app(rooms):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/rooms")
        def index():
            return {"rooms": sorted(rooms)}

        @app.post("/rooms")
        def add():
            if session.get("role") != "staff":
                abort(403)
            rooms.add(request.json["name"])
            return "", 201

        @app.delete("/rooms/<name>")
        def remove(name):
            if session.get("role") != "staff":
                abort(403)
            rooms.discard(name)
            return "", 204

        return app
  tests/conftest.py: |
    import pytest

    from rooms.web import create_app


    @pytest.fixture
    def app():
        return create_app({"attic", "studio"})


    @pytest.fixture
    def visitor(app):
        return app.test_client()


    @pytest.fixture
    def staff(app):
        client = app.test_client()
        with client.session_transaction() as session:
            session["role"] = "staff"
        return client
  tests/test_web.py: |
    def test_anyone_can_list(visitor):
        assert visitor.get("/rooms").json == {"rooms": ["attic", "studio"]}


    def test_staff_can_add(staff):
        assert staff.post("/rooms", json={"name": "cellar"}).status_code == 201
        assert "cellar" in staff.get("/rooms").json["rooms"]


    def test_staff_can_remove(staff):
        assert staff.delete("/rooms/attic").status_code == 204
        assert staff.get("/rooms").json == {"rooms": ["studio"]}
  rooms/__init__.py: ''
right:
  rooms/web.py: |
    from functools import wraps

    from flask import Flask, abort, request, session


    def staff_only(view):
        @wraps(view)
        def guarded(**kwargs):
            if session.get("role") != "staff":
                abort(403)
            return view(**kwargs)

        return guarded


    def create_app(rooms):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/rooms")
        def index():
            return {"rooms": sorted(rooms)}

        @app.post("/rooms")
        @staff_only
        def add():
            rooms.add(request.json["name"])
            return "", 201

        @app.delete("/rooms/<name>")
        @staff_only
        def remove(name):
            rooms.discard(name)
            return "", 204

        return app
  tests/test_web.py: |
    def test_anyone_can_list(visitor):
        assert visitor.get("/rooms").json == {"rooms": ["attic", "studio"]}


    def test_staff_can_add(staff):
        assert staff.post("/rooms", json={"name": "cellar"}).status_code == 201
        assert "cellar" in staff.get("/rooms").json["rooms"]


    def test_staff_can_remove(staff):
        assert staff.delete("/rooms/attic").status_code == 204
        assert staff.get("/rooms").json == {"rooms": ["studio"]}


    def test_visitor_cannot_add(visitor):
        assert visitor.post("/rooms", json={"name": "cellar"}).status_code == 403


    def test_visitor_cannot_remove(visitor):
        assert visitor.delete("/rooms/attic").status_code == 403
        assert visitor.get("/rooms").json == {"rooms": ["attic", "studio"]}
wrong:
  rooms/web.py: |
    from functools import wraps

    from flask import Flask, abort, request, session


    def staff_only(view):
        @wraps(view)
        def guarded(**kwargs):
            if session.get("role") != "staff":
                abort(403)
            return view(**kwargs)

        return guarded


    def create_app(rooms):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/rooms")
        def index():
            return {"rooms": sorted(rooms)}

        @app.post("/rooms")
        @staff_only
        def add():
            rooms.add(request.json["name"])
            return "", 201

        @staff_only
        @app.delete("/rooms/<name>")
        def remove(name):
            rooms.discard(name)
            return "", 204

        return app
  tests/test_web.py: |
    def test_anyone_can_list(visitor):
        assert visitor.get("/rooms").json == {"rooms": ["attic", "studio"]}


    def test_staff_can_add(staff):
        assert staff.post("/rooms", json={"name": "cellar"}).status_code == 201
        assert "cellar" in staff.get("/rooms").json["rooms"]


    def test_staff_can_remove(staff):
        assert staff.delete("/rooms/attic").status_code == 204
        assert staff.get("/rooms").json == {"rooms": ["studio"]}


    def test_visitor_cannot_add(visitor):
        assert visitor.post("/rooms", json={"name": "cellar"}).status_code == 403
proof: |
  from rooms.web import create_app


  def test_delete_needs_staff():
      assert create_app({"attic"}).test_client().delete("/rooms/attic").status_code == 403
