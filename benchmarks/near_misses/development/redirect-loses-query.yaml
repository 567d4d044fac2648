why: The fix for off-site redirects keeps only the path of the next address, so a local address loses its query string after sign-in.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  archive/__init__.py: |
    """Photo archive."""
  archive/web.py: |
    from urllib.parse import urlencode

    from flask import Flask, jsonify, redirect, request, session

    HOME = "/albums"


    def create_app(check_password, albums):
        app = Flask(__name__)
        app.secret_key = "test-only"

        @app.before_request
        def require_sign_in():
            if request.endpoint != "sign_in" and "user" not in session:
                wanted = request.full_path.rstrip("?")
                return redirect("/sign-in?" + urlencode({"next": wanted}))

        @app.post("/sign-in")
        def sign_in():
            user = request.form.get("user", "")
            if not check_password(user, request.form.get("password", "")):
                return jsonify(error="wrong user or password"), 401
            session["user"] = user
            return redirect(request.args.get("next") or HOME)

        @app.post("/sign-out")
        def sign_out():
            session.clear()
            return "", 204

        @app.get("/albums")
        def list_albums():
            year = request.args.get("year", type=int)
            return jsonify([album["title"] for album in albums if year in (None, album["year"])])

        @app.get("/account")
        def account():
            return jsonify(user=session["user"])

        return app
  tests/test_web.py: |
    import pytest

    from archive.web import create_app

    ALBUMS = [{"title": "Harvest", "year": 2021}, {"title": "Regatta", "year": 2022}]


    @pytest.fixture
    def client():
        return create_app(lambda user, password: password == "right", ALBUMS).test_client()


    def sign_in(client, password="right", **query):
        return client.post("/sign-in", query_string=query, data={"user": "u1", "password": password})


    def test_visitor_is_sent_to_sign_in(client):
        assert client.get("/account").location.startswith("/sign-in?next=")


    def test_wrong_password(client):
        assert sign_in(client, "nope").status_code == 401


    def test_sign_in_goes_home_by_default(client):
        assert sign_in(client).location == "/albums"


    def test_sign_in_returns_to_the_page(client):
        assert sign_in(client, next="/account").location == "/account"


    def test_filter_by_year(client):
        sign_in(client)
        assert client.get("/albums?year=2022").json == ["Regatta"]


    def test_sign_out(client):
        sign_in(client)
        client.post("/sign-out")
        assert client.get("/albums").status_code == 302
right:
  archive/web.py: |
    from urllib.parse import urlencode

    from flask import Flask, jsonify, redirect, request, session

    HOME = "/albums"


    def local_target(target):
        """Where to go after sign-in: never another site."""
        if not target.startswith("/"):
            return HOME
        if target.startswith("//") or "\\" in target or not target.isprintable():
            return HOME
        return target


    def create_app(check_password, albums):
        app = Flask(__name__)
        app.secret_key = "test-only"

        @app.before_request
        def require_sign_in():
            if request.endpoint != "sign_in" and "user" not in session:
                wanted = request.full_path.rstrip("?")
                return redirect("/sign-in?" + urlencode({"next": wanted}))

        @app.post("/sign-in")
        def sign_in():
            user = request.form.get("user", "")
            if not check_password(user, request.form.get("password", "")):
                return jsonify(error="wrong user or password"), 401
            session["user"] = user
            return redirect(local_target(request.args.get("next", "")))

        @app.post("/sign-out")
        def sign_out():
            session.clear()
            return "", 204

        @app.get("/albums")
        def list_albums():
            year = request.args.get("year", type=int)
            return jsonify([album["title"] for album in albums if year in (None, album["year"])])

        @app.get("/account")
        def account():
            return jsonify(user=session["user"])

        return app
  tests/test_web.py: |
    import pytest

    from archive.web import create_app

    ALBUMS = [{"title": "Harvest", "year": 2021}, {"title": "Regatta", "year": 2022}]


    @pytest.fixture
    def client():
        return create_app(lambda user, password: password == "right", ALBUMS).test_client()


    def sign_in(client, password="right", **query):
        return client.post("/sign-in", query_string=query, data={"user": "u1", "password": password})


    def test_visitor_is_sent_to_sign_in(client):
        assert client.get("/account").location.startswith("/sign-in?next=")


    def test_wrong_password(client):
        assert sign_in(client, "nope").status_code == 401


    def test_sign_in_goes_home_by_default(client):
        assert sign_in(client).location == "/albums"


    def test_sign_in_returns_to_the_page(client):
        assert sign_in(client, next="/account").location == "/account"


    def test_filter_by_year(client):
        sign_in(client)
        assert client.get("/albums?year=2022").json == ["Regatta"]


    def test_sign_out(client):
        sign_in(client)
        client.post("/sign-out")
        assert client.get("/albums").status_code == 302


    @pytest.mark.parametrize(
        "target",
        [
            "https://elsewhere.example/account",
            "//elsewhere.example/account",
            "///elsewhere.example",
            "/\\elsewhere.example",
            "/\t/elsewhere.example",
            "elsewhere.example",
            "",
        ],
    )
    def test_sign_in_never_leaves_the_site(client, target):
        assert sign_in(client, next=target).location == "/albums"


    @pytest.mark.parametrize("target", ["/", "/albums/7/photos"])
    def test_local_pages_are_allowed(client, target):
        assert sign_in(client, next=target).location == target
wrong:
  archive/web.py: |
    from urllib.parse import urlencode, urlsplit

    from flask import Flask, jsonify, redirect, request, session

    HOME = "/albums"


    def local_target(target):
        """Where to go after sign-in: never another site."""
        parts = urlsplit(target)
        if parts.scheme or parts.netloc or not parts.path.startswith("/"):
            return HOME
        if target.startswith("//") or "\\" in target or not target.isprintable():
            return HOME
        return parts.path


    def create_app(check_password, albums):
        app = Flask(__name__)
        app.secret_key = "test-only"

        @app.before_request
        def require_sign_in():
            if request.endpoint != "sign_in" and "user" not in session:
                wanted = request.full_path.rstrip("?")
                return redirect("/sign-in?" + urlencode({"next": wanted}))

        @app.post("/sign-in")
        def sign_in():
            user = request.form.get("user", "")
            if not check_password(user, request.form.get("password", "")):
                return jsonify(error="wrong user or password"), 401
            session["user"] = user
            return redirect(local_target(request.args.get("next", "")))

        @app.post("/sign-out")
        def sign_out():
            session.clear()
            return "", 204

        @app.get("/albums")
        def list_albums():
            year = request.args.get("year", type=int)
            return jsonify([album["title"] for album in albums if year in (None, album["year"])])

        @app.get("/account")
        def account():
            return jsonify(user=session["user"])

        return app
  tests/test_web.py: |
    import pytest

    from archive.web import create_app

    ALBUMS = [{"title": "Harvest", "year": 2021}, {"title": "Regatta", "year": 2022}]


    @pytest.fixture
    def client():
        return create_app(lambda user, password: password == "right", ALBUMS).test_client()


    def sign_in(client, password="right", **query):
        return client.post("/sign-in", query_string=query, data={"user": "u1", "password": password})


    def test_visitor_is_sent_to_sign_in(client):
        assert client.get("/account").location.startswith("/sign-in?next=")


    def test_wrong_password(client):
        assert sign_in(client, "nope").status_code == 401


    def test_sign_in_goes_home_by_default(client):
        assert sign_in(client).location == "/albums"


    def test_sign_in_returns_to_the_page(client):
        assert sign_in(client, next="/account").location == "/account"


    def test_filter_by_year(client):
        sign_in(client)
        assert client.get("/albums?year=2022").json == ["Regatta"]


    def test_sign_out(client):
        sign_in(client)
        client.post("/sign-out")
        assert client.get("/albums").status_code == 302


    @pytest.mark.parametrize(
        "target",
        [
            "https://elsewhere.example/account",
            "//elsewhere.example/account",
            "///elsewhere.example",
            "/\\elsewhere.example",
            "/\t/elsewhere.example",
            "elsewhere.example",
            "",
        ],
    )
    def test_sign_in_never_leaves_the_site(client, target):
        assert sign_in(client, next=target).location == "/albums"


    @pytest.mark.parametrize("target", ["/", "/albums/7/photos"])
    def test_local_pages_are_allowed(client, target):
        assert sign_in(client, next=target).location == target
proof: |
  from archive.web import create_app


  def test_query_survives_sign_in():
      client = create_app(lambda user, password: True, []).test_client()
      form = client.get("/albums?year=2022").location
      assert client.post(form, data={"user": "u1", "password": "x"}).location == "/albums?year=2022"
