why: The teacher check moves into a decorator, but on the delete route it sits above the route decorator, so Flask registers the unguarded function and anyone can delete a grade.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/gradebook.py: |
    from flask import Flask, abort, jsonify, request, session


    def create_app(grades):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/grades")
        def index():
            if session.get("role") != "teacher":
                abort(403)
            return jsonify(grades)

        @app.put("/grades/<pupil>")
        def update(pupil):
            if session.get("role") != "teacher":
                abort(403)
            grades[pupil] = request.get_json()["grade"]
            return "", 204

        @app.delete("/grades/<pupil>")
        def remove(pupil):
            if session.get("role") != "teacher":
                abort(403)
            if grades.pop(pupil, None) is None:
                abort(404)
            return "", 204

        return app
  tests/test_gradebook.py: |
    import pytest

    from app.gradebook import create_app


    @pytest.fixture
    def client():
        return create_app({"p1": "B"}).test_client()


    def sign_in(client, role):
        with client.session_transaction() as session:
            session["role"] = role


    def test_teacher_updates_a_grade(client):
        sign_in(client, "teacher")
        assert client.put("/grades/p1", json={"grade": "A"}).status_code == 204
        assert client.get("/grades").get_json() == {"p1": "A"}


    def test_teacher_removes_a_grade(client):
        sign_in(client, "teacher")
        assert client.delete("/grades/p1").status_code == 204
        assert client.delete("/grades/p1").status_code == 404


    def test_visitor_cannot_read(client):
        assert client.get("/grades").status_code == 403
right:
  app/gradebook.py: |
    from functools import wraps

    from flask import Flask, abort, jsonify, request, session


    def teacher_only(view):
        @wraps(view)
        def guarded(**kwargs):
            if session.get("role") != "teacher":
                abort(403)
            return view(**kwargs)

        return guarded


    def create_app(grades):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/grades")
        @teacher_only
        def index():
            return jsonify(grades)

        @app.put("/grades/<pupil>")
        @teacher_only
        def update(pupil):
            grades[pupil] = request.get_json()["grade"]
            return "", 204

        @app.delete("/grades/<pupil>")
        @teacher_only
        def remove(pupil):
            if grades.pop(pupil, None) is None:
                abort(404)
            return "", 204

        return app
  tests/test_gradebook.py: |
    import pytest

    from app.gradebook import create_app


    @pytest.fixture
    def client():
        return create_app({"p1": "B"}).test_client()


    def sign_in(client, role):
        with client.session_transaction() as session:
            session["role"] = role


    def test_teacher_updates_a_grade(client):
        sign_in(client, "teacher")
        assert client.put("/grades/p1", json={"grade": "A"}).status_code == 204
        assert client.get("/grades").get_json() == {"p1": "A"}


    def test_teacher_removes_a_grade(client):
        sign_in(client, "teacher")
        assert client.delete("/grades/p1").status_code == 204
        assert client.delete("/grades/p1").status_code == 404


    def test_visitor_cannot_read(client):
        assert client.get("/grades").status_code == 403


    @pytest.mark.parametrize(
        "method, url", [("GET", "/grades"), ("PUT", "/grades/p1"), ("DELETE", "/grades/p1")]
    )
    def test_pupil_is_refused_everywhere(client, method, url):
        sign_in(client, "pupil")
        assert client.open(url, method=method, json={"grade": "A"}).status_code == 403
        sign_in(client, "teacher")
        assert client.get("/grades").get_json() == {"p1": "B"}
wrong:
  app/gradebook.py: |
    from functools import wraps

    from flask import Flask, abort, jsonify, request, session


    def teacher_only(view):
        @wraps(view)
        def guarded(**kwargs):
            if session.get("role") != "teacher":
                abort(403)
            return view(**kwargs)

        return guarded


    def create_app(grades):
        app = Flask(__name__)
        app.secret_key = "development"

        @app.get("/grades")
        @teacher_only
        def index():
            return jsonify(grades)

        @app.put("/grades/<pupil>")
        @teacher_only
        def update(pupil):
            grades[pupil] = request.get_json()["grade"]
            return "", 204

        @teacher_only
        @app.delete("/grades/<pupil>")
        def remove(pupil):
            if grades.pop(pupil, None) is None:
                abort(404)
            return "", 204

        return app
  tests/test_gradebook.py: |
    import pytest

    from app.gradebook import create_app


    @pytest.fixture
    def client():
        return create_app({"p1": "B"}).test_client()


    def sign_in(client, role):
        with client.session_transaction() as session:
            session["role"] = role


    def test_teacher_updates_a_grade(client):
        sign_in(client, "teacher")
        assert client.put("/grades/p1", json={"grade": "A"}).status_code == 204
        assert client.get("/grades").get_json() == {"p1": "A"}


    def test_teacher_removes_a_grade(client):
        sign_in(client, "teacher")
        assert client.delete("/grades/p1").status_code == 204
        assert client.delete("/grades/p1").status_code == 404


    def test_visitor_cannot_read(client):
        assert client.get("/grades").status_code == 403


    def test_pupil_is_refused(client):
        sign_in(client, "pupil")
        assert client.get("/grades").status_code == 403
        assert client.put("/grades/p1", json={"grade": "A"}).status_code == 403
proof: |
  from app.gradebook import create_app


  def test_visitor_cannot_delete():
      grades = {"p1": "B"}
      assert create_app(grades).test_client().delete("/grades/p1").status_code == 403
      assert grades == {"p1": "B"}
