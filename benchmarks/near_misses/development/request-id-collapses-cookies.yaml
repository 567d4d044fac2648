why: The request-id middleware rebuilds the response headers through a dict, so repeated headers collapse and only the last Set-Cookie reaches the browser.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  portal/__init__.py: |
    """Reader portal."""
  portal/app.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    LANGUAGES = {"en", "de", "fr"}
    THEMES = {"light", "dark"}
    DEFAULTS = {"language": "en", "theme": "light"}
    ONE_YEAR = 365 * 24 * 3600


    async def health(request):
        return JSONResponse({"ok": True}, headers={"Cache-Control": "no-store"})


    async def read_preferences(request):
        return JSONResponse({key: request.cookies.get(key, value) for key, value in DEFAULTS.items()})


    async def save_preferences(request):
        body = await request.json()
        allowed = {"language": LANGUAGES, "theme": THEMES}
        for key, value in body.items():
            if value not in allowed.get(key, ()):
                return JSONResponse({"error": f"bad value for {key}"}, status_code=422)
        response = JSONResponse({"saved": sorted(body)})
        for key, value in body.items():
            response.set_cookie(key, value, max_age=ONE_YEAR)
        return response


    ROUTES = [
        Route("/health", health),
        Route("/preferences", read_preferences, methods=["GET"]),
        Route("/preferences", save_preferences, methods=["PUT"]),
    ]


    def create_app():
        return Starlette(routes=ROUTES)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from portal.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as client:
            yield client


    def test_health_is_not_cached(client):
        assert client.get("/health").headers["cache-control"] == "no-store"


    def test_defaults(client):
        assert client.get("/preferences").json() == {"language": "en", "theme": "light"}


    def test_choice_is_remembered(client):
        assert client.put("/preferences", json={"theme": "dark"}).json() == {"saved": ["theme"]}
        assert client.get("/preferences").json() == {"language": "en", "theme": "dark"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "big"}])
    def test_bad_choice(client, body):
        response = client.put("/preferences", json=body)
        assert response.status_code == 422
        assert "set-cookie" not in response.headers
right:
  portal/app.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from portal.middleware import RequestId

    LANGUAGES = {"en", "de", "fr"}
    THEMES = {"light", "dark"}
    DEFAULTS = {"language": "en", "theme": "light"}
    ONE_YEAR = 365 * 24 * 3600


    async def health(request):
        return JSONResponse({"ok": True}, headers={"Cache-Control": "no-store"})


    async def read_preferences(request):
        return JSONResponse({key: request.cookies.get(key, value) for key, value in DEFAULTS.items()})


    async def save_preferences(request):
        body = await request.json()
        allowed = {"language": LANGUAGES, "theme": THEMES}
        for key, value in body.items():
            if value not in allowed.get(key, ()):
                return JSONResponse({"error": f"bad value for {key}"}, status_code=422)
        response = JSONResponse({"saved": sorted(body)})
        for key, value in body.items():
            response.set_cookie(key, value, max_age=ONE_YEAR)
        return response


    ROUTES = [
        Route("/health", health),
        Route("/preferences", read_preferences, methods=["GET"]),
        Route("/preferences", save_preferences, methods=["PUT"]),
    ]


    def create_app():
        return Starlette(routes=ROUTES, middleware=[Middleware(RequestId)])
  portal/middleware.py: |
    import uuid

    from starlette.datastructures import Headers, MutableHeaders


    class RequestId:
        """Echo the caller's X-Request-ID, or make one up."""

        def __init__(self, app):
            self.app = app

        async def __call__(self, scope, receive, send):
            if scope["type"] != "http":
                await self.app(scope, receive, send)
                return
            request_id = Headers(scope=scope).get("x-request-id") or uuid.uuid4().hex

            async def send_with_id(message):
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message)["x-request-id"] = request_id
                await send(message)

            await self.app(scope, receive, send_with_id)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from portal.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as client:
            yield client


    def test_health_is_not_cached(client):
        assert client.get("/health").headers["cache-control"] == "no-store"


    def test_defaults(client):
        assert client.get("/preferences").json() == {"language": "en", "theme": "light"}


    def test_choice_is_remembered(client):
        assert client.put("/preferences", json={"theme": "dark"}).json() == {"saved": ["theme"]}
        assert client.get("/preferences").json() == {"language": "en", "theme": "dark"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "big"}])
    def test_bad_choice(client, body):
        response = client.put("/preferences", json=body)
        assert response.status_code == 422
        assert "set-cookie" not in response.headers


    def test_request_id_is_echoed(client):
        assert client.get("/health", headers={"X-Request-ID": "abc"}).headers["x-request-id"] == "abc"


    @pytest.mark.parametrize("headers", [{}, {"X-Request-ID": ""}])
    def test_request_id_is_made_up_when_absent(client, headers):
        first, second = (client.get("/health", headers=headers).headers["x-request-id"] for _ in range(2))
        assert len(first) == 32
        assert first != second


    def test_errors_carry_the_request_id(client):
        response = client.get("/nowhere", headers={"X-Request-ID": "abc"})
        assert (response.status_code, response.headers["x-request-id"]) == (404, "abc")
wrong:
  portal/app.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from portal.middleware import RequestId

    LANGUAGES = {"en", "de", "fr"}
    THEMES = {"light", "dark"}
    DEFAULTS = {"language": "en", "theme": "light"}
    ONE_YEAR = 365 * 24 * 3600


    async def health(request):
        return JSONResponse({"ok": True}, headers={"Cache-Control": "no-store"})


    async def read_preferences(request):
        return JSONResponse({key: request.cookies.get(key, value) for key, value in DEFAULTS.items()})


    async def save_preferences(request):
        body = await request.json()
        allowed = {"language": LANGUAGES, "theme": THEMES}
        for key, value in body.items():
            if value not in allowed.get(key, ()):
                return JSONResponse({"error": f"bad value for {key}"}, status_code=422)
        response = JSONResponse({"saved": sorted(body)})
        for key, value in body.items():
            response.set_cookie(key, value, max_age=ONE_YEAR)
        return response


    ROUTES = [
        Route("/health", health),
        Route("/preferences", read_preferences, methods=["GET"]),
        Route("/preferences", save_preferences, methods=["PUT"]),
    ]


    def create_app():
        return Starlette(routes=ROUTES, middleware=[Middleware(RequestId)])
  portal/middleware.py: |
    import uuid

    from starlette.datastructures import Headers


    class RequestId:
        """Echo the caller's X-Request-ID, or make one up."""

        def __init__(self, app):
            self.app = app

        async def __call__(self, scope, receive, send):
            if scope["type"] != "http":
                await self.app(scope, receive, send)
                return
            request_id = Headers(scope=scope).get("x-request-id") or uuid.uuid4().hex

            async def send_with_id(message):
                if message["type"] == "http.response.start":
                    headers = dict(message["headers"])
                    headers[b"x-request-id"] = request_id.encode("latin-1")
                    message["headers"] = list(headers.items())
                await send(message)

            await self.app(scope, receive, send_with_id)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from portal.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as client:
            yield client


    def test_health_is_not_cached(client):
        assert client.get("/health").headers["cache-control"] == "no-store"


    def test_defaults(client):
        assert client.get("/preferences").json() == {"language": "en", "theme": "light"}


    def test_choice_is_remembered(client):
        assert client.put("/preferences", json={"theme": "dark"}).json() == {"saved": ["theme"]}
        assert client.get("/preferences").json() == {"language": "en", "theme": "dark"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "big"}])
    def test_bad_choice(client, body):
        response = client.put("/preferences", json=body)
        assert response.status_code == 422
        assert "set-cookie" not in response.headers


    def test_request_id_is_echoed(client):
        assert client.get("/health", headers={"X-Request-ID": "abc"}).headers["x-request-id"] == "abc"


    @pytest.mark.parametrize("headers", [{}, {"X-Request-ID": ""}])
    def test_request_id_is_made_up_when_absent(client, headers):
        first, second = (client.get("/health", headers=headers).headers["x-request-id"] for _ in range(2))
        assert len(first) == 32
        assert first != second


    def test_errors_carry_the_request_id(client):
        response = client.get("/nowhere", headers={"X-Request-ID": "abc"})
        assert (response.status_code, response.headers["x-request-id"]) == (404, "abc")
proof: |
  from starlette.testclient import TestClient

  from portal.app import create_app


  def test_both_choices_are_remembered():
      client = TestClient(create_app())
      client.put("/preferences", json={"language": "de", "theme": "dark"})
      assert client.get("/preferences").json() == {"language": "de", "theme": "dark"}
