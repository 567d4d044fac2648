why: When the inline role checks became a decorator, the export route got it above @app.get, so Flask registers the unguarded function and anyone can download the appointment list.
base:
  pyproject.toml: |
    [project]
    name = "clinicdesk"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  clinicdesk/__init__.py: |
    """The clinicdesk application."""
  clinicdesk/web.py: |
    from flask import Flask, Response, abort, g, jsonify, request


    def create_app(staff, appointments):
        """`staff` maps an API key to a role."""
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.role = staff.get(request.headers.get("X-Key"))

        @app.get("/slots")
        def free_slots():
            return jsonify(sorted(slot for slot, pet in appointments.items() if pet is None))

        @app.put("/slots/<slot>")
        def book(slot):
            if g.role is None:
                abort(401)
            if g.role not in ("reception", "manager"):
                abort(403)
            if slot not in appointments:
                abort(404)
            if appointments[slot] is not None:
                abort(409)
            appointments[slot] = request.get_json()["pet"]
            return "", 204

        @app.delete("/slots/<slot>")
        def close_slot(slot):
            if g.role is None:
                abort(401)
            if g.role != "manager":
                abort(403)
            appointments.pop(slot, None)
            return "", 204

        @app.get("/export.csv")
        def export():
            if g.role is None:
                abort(401)
            if g.role != "manager":
                abort(403)
            rows = [f"{slot},{pet}\n" for slot, pet in sorted(appointments.items()) if pet]
            return Response("slot,pet\n" + "".join(rows), mimetype="text/csv")

        return app
  tests/test_web.py: |
    import pytest

    from clinicdesk.web import create_app

    STAFF = {"m": "manager", "r": "reception", "v": "vet"}


    @pytest.fixture
    def client():
        return create_app(STAFF, {"0900": "Biscuit", "0930": None}).test_client()


    def key(value):
        return {"X-Key": value}


    def test_free_slots_are_public(client):
        assert client.get("/slots").get_json() == ["0930"]


    @pytest.mark.parametrize("slot, status", [("0930", 204), ("0900", 409), ("2300", 404)])
    def test_booking(client, slot, status):
        assert client.put(f"/slots/{slot}", json={"pet": "Moss"}, headers=key("r")).status_code == status


    def test_booking_needs_a_key(client):
        assert client.put("/slots/0930", json={"pet": "Moss"}).status_code == 401


    def test_manager_closes_a_slot(client):
        assert client.delete("/slots/0930", headers=key("m")).status_code == 204
        assert client.get("/slots").get_json() == []


    def test_export(client):
        assert client.get("/export.csv", headers=key("m")).text == "slot,pet\n0900,Biscuit\n"
right:
  clinicdesk/auth.py: |
    from functools import wraps

    from flask import abort, g


    def requires(*roles):
        def decorate(view):
            @wraps(view)
            def guarded(**kwargs):
                if g.role is None:
                    abort(401)
                if g.role not in roles:
                    abort(403)
                return view(**kwargs)

            return guarded

        return decorate
  clinicdesk/web.py: |
    from flask import Flask, Response, abort, g, jsonify, request

    from .auth import requires


    def create_app(staff, appointments):
        """`staff` maps an API key to a role."""
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.role = staff.get(request.headers.get("X-Key"))

        @app.get("/slots")
        def free_slots():
            return jsonify(sorted(slot for slot, pet in appointments.items() if pet is None))

        @app.put("/slots/<slot>")
        @requires("reception", "manager")
        def book(slot):
            if slot not in appointments:
                abort(404)
            if appointments[slot] is not None:
                abort(409)
            appointments[slot] = request.get_json()["pet"]
            return "", 204

        @app.delete("/slots/<slot>")
        @requires("manager")
        def close_slot(slot):
            appointments.pop(slot, None)
            return "", 204

        @app.get("/export.csv")
        @requires("manager")
        def export():
            rows = [f"{slot},{pet}\n" for slot, pet in sorted(appointments.items()) if pet]
            return Response("slot,pet\n" + "".join(rows), mimetype="text/csv")

        return app
  tests/test_web.py: |
    import pytest

    from clinicdesk.web import create_app

    STAFF = {"m": "manager", "r": "reception", "v": "vet"}


    @pytest.fixture
    def client():
        return create_app(STAFF, {"0900": "Biscuit", "0930": None}).test_client()


    def key(value):
        return {"X-Key": value}


    def test_free_slots_are_public(client):
        assert client.get("/slots").get_json() == ["0930"]


    @pytest.mark.parametrize("slot, status", [("0930", 204), ("0900", 409), ("2300", 404)])
    def test_booking(client, slot, status):
        assert client.put(f"/slots/{slot}", json={"pet": "Moss"}, headers=key("r")).status_code == status


    def test_booking_needs_a_key(client):
        assert client.put("/slots/0930", json={"pet": "Moss"}).status_code == 401


    def test_manager_closes_a_slot(client):
        assert client.delete("/slots/0930", headers=key("m")).status_code == 204
        assert client.get("/slots").get_json() == []


    def test_export(client):
        assert client.get("/export.csv", headers=key("m")).text == "slot,pet\n0900,Biscuit\n"


    @pytest.mark.parametrize("who, status", [("m", 204), ("r", 204), ("v", 403), ("unknown", 401)])
    def test_who_may_book(client, who, status):
        assert client.put("/slots/0930", json={"pet": "Moss"}, headers=key(who)).status_code == status


    def test_reception_cannot_close_a_slot(client):
        assert client.delete("/slots/0930", headers=key("r")).status_code == 403
        assert client.get("/slots").get_json() == ["0930"]


    @pytest.mark.parametrize("who, status", [("r", 403), ("unknown", 401)])
    def test_export_is_for_managers(client, who, status):
        assert client.get("/export.csv", headers=key(who)).status_code == status
wrong:
  clinicdesk/auth.py: |
    from functools import wraps

    from flask import abort, g


    def requires(*roles):
        def decorate(view):
            @wraps(view)
            def guarded(**kwargs):
                if g.role is None:
                    abort(401)
                if g.role not in roles:
                    abort(403)
                return view(**kwargs)

            return guarded

        return decorate
  clinicdesk/web.py: |
    from flask import Flask, Response, abort, g, jsonify, request

    from .auth import requires


    def create_app(staff, appointments):
        """`staff` maps an API key to a role."""
        app = Flask(__name__)

        @app.before_request
        def identify():
            g.role = staff.get(request.headers.get("X-Key"))

        @app.get("/slots")
        def free_slots():
            return jsonify(sorted(slot for slot, pet in appointments.items() if pet is None))

        @app.put("/slots/<slot>")
        @requires("reception", "manager")
        def book(slot):
            if slot not in appointments:
                abort(404)
            if appointments[slot] is not None:
                abort(409)
            appointments[slot] = request.get_json()["pet"]
            return "", 204

        @app.delete("/slots/<slot>")
        @requires("manager")
        def close_slot(slot):
            appointments.pop(slot, None)
            return "", 204

        @requires("manager")
        @app.get("/export.csv")
        def export():
            rows = [f"{slot},{pet}\n" for slot, pet in sorted(appointments.items()) if pet]
            return Response("slot,pet\n" + "".join(rows), mimetype="text/csv")

        return app
  tests/test_web.py: |
    import pytest

    from clinicdesk.web import create_app

    STAFF = {"m": "manager", "r": "reception", "v": "vet"}


    @pytest.fixture
    def client():
        return create_app(STAFF, {"0900": "Biscuit", "0930": None}).test_client()


    def key(value):
        return {"X-Key": value}


    def test_free_slots_are_public(client):
        assert client.get("/slots").get_json() == ["0930"]


    @pytest.mark.parametrize("slot, status", [("0930", 204), ("0900", 409), ("2300", 404)])
    def test_booking(client, slot, status):
        assert client.put(f"/slots/{slot}", json={"pet": "Moss"}, headers=key("r")).status_code == status


    def test_booking_needs_a_key(client):
        assert client.put("/slots/0930", json={"pet": "Moss"}).status_code == 401


    def test_manager_closes_a_slot(client):
        assert client.delete("/slots/0930", headers=key("m")).status_code == 204
        assert client.get("/slots").get_json() == []


    def test_export(client):
        assert client.get("/export.csv", headers=key("m")).text == "slot,pet\n0900,Biscuit\n"


    @pytest.mark.parametrize("who, status", [("m", 204), ("r", 204), ("v", 403), ("unknown", 401)])
    def test_who_may_book(client, who, status):
        assert client.put("/slots/0930", json={"pet": "Moss"}, headers=key(who)).status_code == status


    def test_reception_cannot_close_a_slot(client):
        assert client.delete("/slots/0930", headers=key("r")).status_code == 403
        assert client.get("/slots").get_json() == ["0930"]
proof: |
  from clinicdesk.web import create_app


  def test_export_needs_a_key():
      assert create_app({}, {"0900": "Biscuit"}).test_client().get("/export.csv").status_code == 401
