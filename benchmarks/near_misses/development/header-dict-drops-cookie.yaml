why: The request-id middleware rebuilds the response headers through a dict, so repeated headers collapse and only the last Set-Cookie reaches the browser.
base:
  pyproject.toml: |
    [project]
    name = "prefsapi"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  prefsapi/__init__.py: |
    """The prefsapi application."""
  prefsapi/app.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    CHOICES = {"theme": ("light", "dark"), "units": ("metric", "imperial")}
    ONE_YEAR = 365 * 24 * 3600


    def current(request):
        prefs = {}
        for name, allowed in CHOICES.items():
            value = request.cookies.get(name)
            prefs[name] = value if value in allowed else allowed[0]
        return prefs


    async def show(request):
        return JSONResponse(current(request), headers={"Cache-Control": "no-store"})


    async def save(request):
        changes = await request.json()
        for name, value in changes.items():
            if value not in CHOICES.get(name, ()):
                return JSONResponse({"error": f"bad value for {name}"}, status_code=422)
        response = JSONResponse({**current(request), **changes})
        for name, value in changes.items():
            response.set_cookie(name, value, max_age=ONE_YEAR, samesite="lax")
        return response


    async def health(request):
        return JSONResponse({"ok": True})


    def create_app():
        routes = [
            Route("/prefs", show, methods=["GET"]),
            Route("/prefs", save, methods=["PUT"]),
            Route("/health", health),
        ]
        return Starlette(routes=routes)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from prefsapi.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as test_client:
            yield test_client


    def test_defaults(client):
        response = client.get("/prefs")
        assert response.json() == {"theme": "light", "units": "metric"}
        assert response.headers["cache-control"] == "no-store"


    def test_choice_is_remembered(client):
        client.put("/prefs", json={"theme": "dark"})
        assert client.get("/prefs").json() == {"theme": "dark", "units": "metric"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "large"}])
    def test_bad_choice(client, body):
        assert client.put("/prefs", json=body).status_code == 422


    def test_health(client):
        assert client.get("/health").json() == {"ok": True}
right:
  prefsapi/app.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .tracing import RequestIdMiddleware

    CHOICES = {"theme": ("light", "dark"), "units": ("metric", "imperial")}
    ONE_YEAR = 365 * 24 * 3600


    def current(request):
        prefs = {}
        for name, allowed in CHOICES.items():
            value = request.cookies.get(name)
            prefs[name] = value if value in allowed else allowed[0]
        return prefs


    async def show(request):
        return JSONResponse(current(request), headers={"Cache-Control": "no-store"})


    async def save(request):
        changes = await request.json()
        for name, value in changes.items():
            if value not in CHOICES.get(name, ()):
                return JSONResponse({"error": f"bad value for {name}"}, status_code=422)
        response = JSONResponse({**current(request), **changes})
        for name, value in changes.items():
            response.set_cookie(name, value, max_age=ONE_YEAR, samesite="lax")
        return response


    async def health(request):
        return JSONResponse({"ok": True})


    def create_app():
        routes = [
            Route("/prefs", show, methods=["GET"]),
            Route("/prefs", save, methods=["PUT"]),
            Route("/health", health),
        ]
        return Starlette(routes=routes, middleware=[Middleware(RequestIdMiddleware)])
  prefsapi/tracing.py: |
    import uuid

    from starlette.datastructures import Headers, MutableHeaders


    class RequestIdMiddleware:
        """Echo the caller's X-Request-ID on every response, or make one up."""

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

    from prefsapi.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as test_client:
            yield test_client


    def test_defaults(client):
        response = client.get("/prefs")
        assert response.json() == {"theme": "light", "units": "metric"}
        assert response.headers["cache-control"] == "no-store"


    def test_choice_is_remembered(client):
        client.put("/prefs", json={"theme": "dark"})
        assert client.get("/prefs").json() == {"theme": "dark", "units": "metric"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "large"}])
    def test_bad_choice(client, body):
        assert client.put("/prefs", json=body).status_code == 422


    def test_health(client):
        assert client.get("/health").json() == {"ok": True}


    @pytest.mark.parametrize("path, status", [("/health", 200), ("/nowhere", 404)])
    def test_request_id_is_echoed(client, path, status):
        response = client.get(path, headers={"X-Request-ID": "abc-1"})
        assert (response.status_code, response.headers["x-request-id"]) == (status, "abc-1")


    @pytest.mark.parametrize("headers", [{}, {"X-Request-ID": ""}])
    def test_request_id_is_generated(client, headers):
        first, second = (client.get("/health", headers=headers).headers["x-request-id"] for _ in range(2))
        assert len(first) == 32
        assert first != second
wrong:
  prefsapi/app.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .tracing import RequestIdMiddleware

    CHOICES = {"theme": ("light", "dark"), "units": ("metric", "imperial")}
    ONE_YEAR = 365 * 24 * 3600


    def current(request):
        prefs = {}
        for name, allowed in CHOICES.items():
            value = request.cookies.get(name)
            prefs[name] = value if value in allowed else allowed[0]
        return prefs


    async def show(request):
        return JSONResponse(current(request), headers={"Cache-Control": "no-store"})


    async def save(request):
        changes = await request.json()
        for name, value in changes.items():
            if value not in CHOICES.get(name, ()):
                return JSONResponse({"error": f"bad value for {name}"}, status_code=422)
        response = JSONResponse({**current(request), **changes})
        for name, value in changes.items():
            response.set_cookie(name, value, max_age=ONE_YEAR, samesite="lax")
        return response


    async def health(request):
        return JSONResponse({"ok": True})


    def create_app():
        routes = [
            Route("/prefs", show, methods=["GET"]),
            Route("/prefs", save, methods=["PUT"]),
            Route("/health", health),
        ]
        return Starlette(routes=routes, middleware=[Middleware(RequestIdMiddleware)])
  prefsapi/tracing.py: |
    import uuid

    from starlette.datastructures import Headers


    class RequestIdMiddleware:
        """Echo the caller's X-Request-ID on every response, or make one up."""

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

    from prefsapi.app import create_app


    @pytest.fixture
    def client():
        with TestClient(create_app()) as test_client:
            yield test_client


    def test_defaults(client):
        response = client.get("/prefs")
        assert response.json() == {"theme": "light", "units": "metric"}
        assert response.headers["cache-control"] == "no-store"


    def test_choice_is_remembered(client):
        client.put("/prefs", json={"theme": "dark"})
        assert client.get("/prefs").json() == {"theme": "dark", "units": "metric"}


    @pytest.mark.parametrize("body", [{"theme": "pink"}, {"font": "large"}])
    def test_bad_choice(client, body):
        assert client.put("/prefs", json=body).status_code == 422


    def test_health(client):
        assert client.get("/health").json() == {"ok": True}


    @pytest.mark.parametrize("path, status", [("/health", 200), ("/nowhere", 404)])
    def test_request_id_is_echoed(client, path, status):
        response = client.get(path, headers={"X-Request-ID": "abc-1"})
        assert (response.status_code, response.headers["x-request-id"]) == (status, "abc-1")


    @pytest.mark.parametrize("headers", [{}, {"X-Request-ID": ""}])
    def test_request_id_is_generated(client, headers):
        first, second = (client.get("/health", headers=headers).headers["x-request-id"] for _ in range(2))
        assert len(first) == 32
        assert first != second
proof: |
  from starlette.testclient import TestClient

  from prefsapi.app import create_app


  def test_both_choices_are_remembered():
      client = TestClient(create_app())
      client.put("/prefs", json={"theme": "dark", "units": "imperial"})
      assert client.get("/prefs").json() == {"theme": "dark", "units": "imperial"}
