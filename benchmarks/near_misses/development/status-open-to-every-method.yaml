why: The status page should be readable without an API key; the wrong change exempts the path for every method, so anyone can also overwrite the status.
base:
  statusboard/__init__.py: ''
  statusboard/auth.py: |
    import secrets

    from starlette.middleware.base import BaseHTTPMiddleware
    from starlette.responses import JSONResponse


    class RequireKey(BaseHTTPMiddleware):
        def __init__(self, app, key):
            super().__init__(app)
            self.key = key.encode()

        async def dispatch(self, request, call_next):
            given = request.headers.get("x-api-key", "").encode()
            if not secrets.compare_digest(given, self.key):
                return JSONResponse({"error": "key required"}, 401)
            return await call_next(request)
  statusboard/app.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .auth import RequireKey


    async def status(request):
        history = request.app.state.history
        if request.method == "PUT":
            state = (await request.json()).get("state")
            if state not in ("up", "degraded", "down"):
                return JSONResponse({"error": "unknown state"}, 422)
            history.append(state)
        return JSONResponse({"state": history[-1]})


    async def audit(request):
        return JSONResponse(request.app.state.history)


    def create_app(key):
        app = Starlette(
            routes=[Route("/status", status, methods=["GET", "PUT"]), Route("/audit", audit)],
            middleware=[Middleware(RequireKey, key=key)],
        )
        app.state.history = ["up"]
        return app
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from statusboard.app import create_app

    KEY = {"x-api-key": "sample"}


    @pytest.fixture
    def client():
        return TestClient(create_app("sample"))


    @pytest.mark.parametrize("path", ["/status", "/audit"])
    def test_key_required(client, path):
        assert client.get(path).status_code == 401


    def test_update(client):
        client.put("/status", json={"state": "down"}, headers=KEY)
        assert client.get("/status", headers=KEY).json() == {"state": "down"}
        assert client.get("/audit", headers=KEY).json() == ["up", "down"]


    def test_unknown_state(client):
        assert client.put("/status", json={"state": "meh"}, headers=KEY).status_code == 422
  pyproject.toml: |
    [project]
    name = "statusboard"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  statusboard/auth.py: |
    import secrets

    from starlette.middleware.base import BaseHTTPMiddleware
    from starlette.responses import JSONResponse


    class RequireKey(BaseHTTPMiddleware):
        def __init__(self, app, key):
            super().__init__(app)
            self.key = key.encode()

        async def dispatch(self, request, call_next):
            if request.method in ("GET", "HEAD") and request.url.path == "/status":
                return await call_next(request)
            given = request.headers.get("x-api-key", "").encode()
            if not secrets.compare_digest(given, self.key):
                return JSONResponse({"error": "key required"}, 401)
            return await call_next(request)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from statusboard.app import create_app

    KEY = {"x-api-key": "sample"}


    @pytest.fixture
    def client():
        return TestClient(create_app("sample"))


    def test_key_required(client):
        assert client.get("/audit").status_code == 401


    def test_status_is_public(client):
        assert client.get("/status").json() == {"state": "up"}


    def test_update(client):
        client.put("/status", json={"state": "down"}, headers=KEY)
        assert client.get("/status", headers=KEY).json() == {"state": "down"}
        assert client.get("/audit", headers=KEY).json() == ["up", "down"]


    def test_unknown_state(client):
        assert client.put("/status", json={"state": "meh"}, headers=KEY).status_code == 422


    def test_update_needs_the_key(client):
        assert client.put("/status", json={"state": "down"}).status_code == 401
wrong:
  statusboard/auth.py: |
    import secrets

    from starlette.middleware.base import BaseHTTPMiddleware
    from starlette.responses import JSONResponse

    PUBLIC_PATHS = {"/status"}


    class RequireKey(BaseHTTPMiddleware):
        def __init__(self, app, key):
            super().__init__(app)
            self.key = key.encode()

        async def dispatch(self, request, call_next):
            if request.url.path in PUBLIC_PATHS:
                return await call_next(request)
            given = request.headers.get("x-api-key", "").encode()
            if not secrets.compare_digest(given, self.key):
                return JSONResponse({"error": "key required"}, 401)
            return await call_next(request)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from statusboard.app import create_app

    KEY = {"x-api-key": "sample"}


    @pytest.fixture
    def client():
        return TestClient(create_app("sample"))


    def test_key_required(client):
        assert client.get("/audit").status_code == 401


    def test_status_is_public(client):
        assert client.get("/status").json() == {"state": "up"}


    def test_update(client):
        client.put("/status", json={"state": "down"}, headers=KEY)
        assert client.get("/status", headers=KEY).json() == {"state": "down"}
        assert client.get("/audit", headers=KEY).json() == ["up", "down"]


    def test_unknown_state(client):
        assert client.put("/status", json={"state": "meh"}, headers=KEY).status_code == 422
proof: |
  from starlette.testclient import TestClient

  from statusboard.app import create_app


  def test_anonymous_update_is_refused():
      client = TestClient(create_app("sample"))
      assert client.put("/status", json={"state": "down"}).status_code == 401
      assert client.get("/status").json() == {"state": "up"}
