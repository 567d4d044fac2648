why: When the inline role checks became a decorator, the one on the cancel route was put above the route decorator, so Flask registers the unguarded function and anyone can cancel a shift.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  rota/__init__.py: |
    """Volunteer rota service."""
  rota/web.py: |
    from flask import Flask, abort, g, jsonify, request


    def create_app(users, shifts):
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.user = users.get(request.headers.get("X-Token"))
            if g.user is None:
                abort(401)

        def find(shift_id):
            if shift_id not in shifts:
                abort(404)
            return shifts[shift_id]

        @app.get("/shifts")
        def list_shifts():
            return jsonify([shift["title"] for shift in shifts.values()])

        @app.post("/shifts")
        def add_shift():
            if g.user["role"] != "coordinator":
                abort(403)
            shift_id = max(shifts, default=0) + 1
            shifts[shift_id] = {"title": request.json["title"], "helpers": []}
            return jsonify(id=shift_id), 201

        @app.post("/shifts/<int:shift_id>/join")
        def join(shift_id):
            helpers = find(shift_id)["helpers"]
            if g.user["id"] not in helpers:
                helpers.append(g.user["id"])
            return "", 204

        @app.get("/shifts/<int:shift_id>/helpers")
        def list_helpers(shift_id):
            if g.user["role"] != "coordinator":
                abort(403)
            return jsonify(find(shift_id)["helpers"])

        @app.delete("/shifts/<int:shift_id>")
        def cancel(shift_id):
            if g.user["role"] != "coordinator":
                abort(403)
            find(shift_id)
            del shifts[shift_id]
            return "", 204

        return app
  tests/test_web.py: |
    import pytest

    from rota.web import create_app

    USERS = {"c": {"id": 1, "role": "coordinator"}, "v": {"id": 2, "role": "volunteer"}}
    COORDINATOR = {"X-Token": "c"}
    VOLUNTEER = {"X-Token": "v"}


    @pytest.fixture
    def client():
        return create_app(USERS, {1: {"title": "Kitchen", "helpers": []}}).test_client()


    def test_token_is_required(client):
        assert client.get("/shifts").status_code == 401


    def test_coordinator_adds_a_shift(client):
        response = client.post("/shifts", json={"title": "Door"}, headers=COORDINATOR)
        assert (response.status_code, response.json) == (201, {"id": 2})
        assert client.get("/shifts", headers=VOLUNTEER).json == ["Kitchen", "Door"]


    def test_volunteer_cannot_add_a_shift(client):
        assert client.post("/shifts", json={"title": "Door"}, headers=VOLUNTEER).status_code == 403


    def test_joining_twice_counts_once(client):
        client.post("/shifts/1/join", headers=VOLUNTEER)
        client.post("/shifts/1/join", headers=VOLUNTEER)
        assert client.get("/shifts/1/helpers", headers=COORDINATOR).json == [2]


    def test_cancel(client):
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 204
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 404
right:
  rota/auth.py: |
    from functools import wraps

    from flask import abort, g


    def requires(role):
        """Answer 403 unless the current user has this role."""

        def decorate(view):
            @wraps(view)
            def guarded(*args, **kwargs):
                if g.user["role"] != role:
                    abort(403)
                return view(*args, **kwargs)

            return guarded

        return decorate
  rota/web.py: |
    from flask import Flask, abort, g, jsonify, request

    from rota.auth import requires


    def create_app(users, shifts):
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.user = users.get(request.headers.get("X-Token"))
            if g.user is None:
                abort(401)

        def find(shift_id):
            if shift_id not in shifts:
                abort(404)
            return shifts[shift_id]

        @app.get("/shifts")
        def list_shifts():
            return jsonify([shift["title"] for shift in shifts.values()])

        @app.post("/shifts")
        @requires("coordinator")
        def add_shift():
            shift_id = max(shifts, default=0) + 1
            shifts[shift_id] = {"title": request.json["title"], "helpers": []}
            return jsonify(id=shift_id), 201

        @app.post("/shifts/<int:shift_id>/join")
        def join(shift_id):
            helpers = find(shift_id)["helpers"]
            if g.user["id"] not in helpers:
                helpers.append(g.user["id"])
            return "", 204

        @app.get("/shifts/<int:shift_id>/helpers")
        @requires("coordinator")
        def list_helpers(shift_id):
            return jsonify(find(shift_id)["helpers"])

        @app.delete("/shifts/<int:shift_id>")
        @requires("coordinator")
        def cancel(shift_id):
            find(shift_id)
            del shifts[shift_id]
            return "", 204

        return app
  tests/test_web.py: |
    import pytest

    from rota.web import create_app

    USERS = {"c": {"id": 1, "role": "coordinator"}, "v": {"id": 2, "role": "volunteer"}}
    COORDINATOR = {"X-Token": "c"}
    VOLUNTEER = {"X-Token": "v"}


    @pytest.fixture
    def client():
        return create_app(USERS, {1: {"title": "Kitchen", "helpers": []}}).test_client()


    def test_token_is_required(client):
        assert client.get("/shifts").status_code == 401


    def test_coordinator_adds_a_shift(client):
        response = client.post("/shifts", json={"title": "Door"}, headers=COORDINATOR)
        assert (response.status_code, response.json) == (201, {"id": 2})
        assert client.get("/shifts", headers=VOLUNTEER).json == ["Kitchen", "Door"]


    def test_volunteer_cannot_add_a_shift(client):
        assert client.post("/shifts", json={"title": "Door"}, headers=VOLUNTEER).status_code == 403


    def test_joining_twice_counts_once(client):
        client.post("/shifts/1/join", headers=VOLUNTEER)
        client.post("/shifts/1/join", headers=VOLUNTEER)
        assert client.get("/shifts/1/helpers", headers=COORDINATOR).json == [2]


    def test_cancel(client):
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 204
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 404


    def test_volunteer_cannot_see_the_helpers(client):
        assert client.get("/shifts/1/helpers", headers=VOLUNTEER).status_code == 403


    def test_volunteer_cannot_cancel(client):
        assert client.delete("/shifts/1", headers=VOLUNTEER).status_code == 403
        assert client.get("/shifts", headers=VOLUNTEER).json == ["Kitchen"]
wrong:
  rota/auth.py: |
    from functools import wraps

    from flask import abort, g


    def requires(role):
        """Answer 403 unless the current user has this role."""

        def decorate(view):
            @wraps(view)
            def guarded(*args, **kwargs):
                if g.user["role"] != role:
                    abort(403)
                return view(*args, **kwargs)

            return guarded

        return decorate
  rota/web.py: |
    from flask import Flask, abort, g, jsonify, request

    from rota.auth import requires


    def create_app(users, shifts):
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.user = users.get(request.headers.get("X-Token"))
            if g.user is None:
                abort(401)

        def find(shift_id):
            if shift_id not in shifts:
                abort(404)
            return shifts[shift_id]

        @app.get("/shifts")
        def list_shifts():
            return jsonify([shift["title"] for shift in shifts.values()])

        @app.post("/shifts")
        @requires("coordinator")
        def add_shift():
            shift_id = max(shifts, default=0) + 1
            shifts[shift_id] = {"title": request.json["title"], "helpers": []}
            return jsonify(id=shift_id), 201

        @app.post("/shifts/<int:shift_id>/join")
        def join(shift_id):
            helpers = find(shift_id)["helpers"]
            if g.user["id"] not in helpers:
                helpers.append(g.user["id"])
            return "", 204

        @app.get("/shifts/<int:shift_id>/helpers")
        @requires("coordinator")
        def list_helpers(shift_id):
            return jsonify(find(shift_id)["helpers"])

        @requires("coordinator")
        @app.delete("/shifts/<int:shift_id>")
        def cancel(shift_id):
            find(shift_id)
            del shifts[shift_id]
            return "", 204

        return app
  tests/test_web.py: |
    import pytest

    from rota.web import create_app

    USERS = {"c": {"id": 1, "role": "coordinator"}, "v": {"id": 2, "role": "volunteer"}}
    COORDINATOR = {"X-Token": "c"}
    VOLUNTEER = {"X-Token": "v"}


    @pytest.fixture
    def client():
        return create_app(USERS, {1: {"title": "Kitchen", "helpers": []}}).test_client()


    def test_token_is_required(client):
        assert client.get("/shifts").status_code == 401


    def test_coordinator_adds_a_shift(client):
        response = client.post("/shifts", json={"title": "Door"}, headers=COORDINATOR)
        assert (response.status_code, response.json) == (201, {"id": 2})
        assert client.get("/shifts", headers=VOLUNTEER).json == ["Kitchen", "Door"]


    def test_volunteer_cannot_add_a_shift(client):
        assert client.post("/shifts", json={"title": "Door"}, headers=VOLUNTEER).status_code == 403


    def test_joining_twice_counts_once(client):
        client.post("/shifts/1/join", headers=VOLUNTEER)
        client.post("/shifts/1/join", headers=VOLUNTEER)
        assert client.get("/shifts/1/helpers", headers=COORDINATOR).json == [2]


    def test_cancel(client):
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 204
        assert client.delete("/shifts/1", headers=COORDINATOR).status_code == 404


    def test_volunteer_cannot_see_the_helpers(client):
        assert client.get("/shifts/1/helpers", headers=VOLUNTEER).status_code == 403
proof: |
  from rota.web import create_app


  def test_only_coordinators_cancel():
      shifts = {1: {"title": "Kitchen", "helpers": []}}
      client = create_app({"v": {"id": 2, "role": "volunteer"}}, shifts).test_client()
      assert client.delete("/shifts/1", headers={"X-Token": "v"}).status_code == 403
      assert 1 in shifts
