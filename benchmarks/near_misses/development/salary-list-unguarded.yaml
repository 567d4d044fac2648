request: Add a CSV download of the staff list for administrators at /admin/staff.csv.
why: The role decorator is placed above the route decorator, so Flask registers the unguarded function and anyone can download the list with its salaries.
base:
  pyproject.toml: |
    [project]
    name = "staffroom"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  staffroom/__init__.py: |
    """The internal staff directory."""
  staffroom/auth.py: |
    from functools import wraps

    from flask import abort, session


    def requires(*roles):
        """Allow only signed-in users who hold one of the roles."""

        def decorate(view):
            @wraps(view)
            def guarded(*args, **kwargs):
                if "role" not in session:
                    abort(401)
                if session["role"] not in roles:
                    abort(403)
                return view(*args, **kwargs)

            return guarded

        return decorate
  staffroom/app.py: |
    from flask import Blueprint, Flask, abort, current_app, jsonify

    from .auth import requires

    views = Blueprint("views", __name__)


    @views.get("/directory")
    @requires("staff", "admin")
    def directory():
        staff = current_app.config["STAFF"]
        return jsonify([{"email": p["email"], "team": p["team"]} for p in staff])


    @views.get("/admin/staff/<int:number>")
    @requires("admin")
    def record(number):
        for person in current_app.config["STAFF"]:
            if person["number"] == number:
                return person
        abort(404)


    def create_app(staff, secret_key):
        app = Flask(__name__)
        app.config.update(STAFF=staff, SECRET_KEY=secret_key)
        app.register_blueprint(views)
        return app
  tests/test_app.py: |
    from staffroom.app import create_app

    STAFF = [
        {"number": 1, "email": "ops@example.com", "team": "Operations", "salary": 41000},
        {"number": 2, "email": "lab@example.com", "team": "Research, North", "salary": 45000},
    ]


    def client_for(role=None):
        client = create_app(STAFF, "test-key").test_client()
        if role:
            with client.session_transaction() as session:
                session["role"] = role
        return client


    def test_directory_needs_sign_in():
        assert client_for().get("/directory").status_code == 401


    def test_directory_hides_salaries():
        people = client_for("staff").get("/directory").json
        assert people[0] == {"email": "ops@example.com", "team": "Operations"}


    def test_record_is_for_admins():
        assert client_for("staff").get("/admin/staff/1").status_code == 403
        assert client_for("admin").get("/admin/staff/1").json["salary"] == 41000


    def test_unknown_record():
        assert client_for("admin").get("/admin/staff/9").status_code == 404
right:
  staffroom/app.py: |
    import csv
    import io

    from flask import Blueprint, Flask, Response, abort, current_app, jsonify

    from .auth import requires

    views = Blueprint("views", __name__)


    @views.get("/directory")
    @requires("staff", "admin")
    def directory():
        staff = current_app.config["STAFF"]
        return jsonify([{"email": p["email"], "team": p["team"]} for p in staff])


    @views.get("/admin/staff/<int:number>")
    @requires("admin")
    def record(number):
        for person in current_app.config["STAFF"]:
            if person["number"] == number:
                return person
        abort(404)


    @views.get("/admin/staff.csv")
    @requires("admin")
    def export():
        out = io.StringIO()
        writer = csv.DictWriter(out, ["number", "email", "team", "salary"])
        writer.writeheader()
        writer.writerows(current_app.config["STAFF"])
        return Response(
            out.getvalue(),
            mimetype="text/csv",
            headers={"Content-Disposition": "attachment; filename=staff.csv"},
        )


    def create_app(staff, secret_key):
        app = Flask(__name__)
        app.config.update(STAFF=staff, SECRET_KEY=secret_key)
        app.register_blueprint(views)
        return app
  tests/test_app.py: |
    from staffroom.app import create_app

    STAFF = [
        {"number": 1, "email": "ops@example.com", "team": "Operations", "salary": 41000},
        {"number": 2, "email": "lab@example.com", "team": "Research, North", "salary": 45000},
    ]


    def client_for(role=None):
        client = create_app(STAFF, "test-key").test_client()
        if role:
            with client.session_transaction() as session:
                session["role"] = role
        return client


    def test_directory_needs_sign_in():
        assert client_for().get("/directory").status_code == 401


    def test_directory_hides_salaries():
        people = client_for("staff").get("/directory").json
        assert people[0] == {"email": "ops@example.com", "team": "Operations"}


    def test_record_is_for_admins():
        assert client_for("staff").get("/admin/staff/1").status_code == 403
        assert client_for("admin").get("/admin/staff/1").json["salary"] == 41000


    def test_unknown_record():
        assert client_for("admin").get("/admin/staff/9").status_code == 404


    def test_export_is_a_download():
        response = client_for("admin").get("/admin/staff.csv")
        assert response.mimetype == "text/csv"
        assert "staff.csv" in response.headers["Content-Disposition"]


    def test_export_lists_everyone():
        assert client_for("admin").get("/admin/staff.csv").text.splitlines() == [
            "number,email,team,salary",
            "1,ops@example.com,Operations,41000",
            '2,lab@example.com,"Research, North",45000',
        ]
wrong:
  staffroom/app.py: |
    import csv
    import io

    from flask import Blueprint, Flask, Response, abort, current_app, jsonify

    from .auth import requires

    views = Blueprint("views", __name__)


    @views.get("/directory")
    @requires("staff", "admin")
    def directory():
        staff = current_app.config["STAFF"]
        return jsonify([{"email": p["email"], "team": p["team"]} for p in staff])


    @views.get("/admin/staff/<int:number>")
    @requires("admin")
    def record(number):
        for person in current_app.config["STAFF"]:
            if person["number"] == number:
                return person
        abort(404)


    @requires("admin")
    @views.get("/admin/staff.csv")
    def export():
        out = io.StringIO()
        writer = csv.DictWriter(out, ["number", "email", "team", "salary"])
        writer.writeheader()
        writer.writerows(current_app.config["STAFF"])
        return Response(
            out.getvalue(),
            mimetype="text/csv",
            headers={"Content-Disposition": "attachment; filename=staff.csv"},
        )


    def create_app(staff, secret_key):
        app = Flask(__name__)
        app.config.update(STAFF=staff, SECRET_KEY=secret_key)
        app.register_blueprint(views)
        return app
  tests/test_app.py: |
    from staffroom.app import create_app

    STAFF = [
        {"number": 1, "email": "ops@example.com", "team": "Operations", "salary": 41000},
        {"number": 2, "email": "lab@example.com", "team": "Research, North", "salary": 45000},
    ]


    def client_for(role=None):
        client = create_app(STAFF, "test-key").test_client()
        if role:
            with client.session_transaction() as session:
                session["role"] = role
        return client


    def test_directory_needs_sign_in():
        assert client_for().get("/directory").status_code == 401


    def test_directory_hides_salaries():
        people = client_for("staff").get("/directory").json
        assert people[0] == {"email": "ops@example.com", "team": "Operations"}


    def test_record_is_for_admins():
        assert client_for("staff").get("/admin/staff/1").status_code == 403
        assert client_for("admin").get("/admin/staff/1").json["salary"] == 41000


    def test_unknown_record():
        assert client_for("admin").get("/admin/staff/9").status_code == 404


    def test_export_is_a_download():
        response = client_for("admin").get("/admin/staff.csv")
        assert response.mimetype == "text/csv"
        assert "staff.csv" in response.headers["Content-Disposition"]


    def test_export_lists_everyone():
        assert client_for("admin").get("/admin/staff.csv").text.splitlines() == [
            "number,email,team,salary",
            "1,ops@example.com,Operations,41000",
            '2,lab@example.com,"Research, North",45000',
        ]
