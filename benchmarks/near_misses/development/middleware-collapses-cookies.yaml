why: The middleware stops duplicating Cache-Control by passing the headers through a dict, which also collapses repeated Set-Cookie headers, so only the last cookie reaches the browser.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/middleware.py: |
    class NoStoreByDefault:
        def __init__(self, app):
            self.app = app

        async def __call__(self, scope, receive, send):
            async def send_with_header(message):
                if message["type"] == "http.response.start":
                    message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
                await send(message)

            await self.app(scope, receive, send_with_header)
  app/site.py: |
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from app.middleware import NoStoreByDefault


    async def timetable(request):
        return JSONResponse(["08:10", "12:40"], headers={"Cache-Control": "max-age=600"})


    async def preferences(request):
        chosen = await request.json()
        response = JSONResponse({"saved": True})
        response.set_cookie("language", chosen["language"])
        response.set_cookie("port", chosen["port"])
        return response


    app = Starlette(
        routes=[Route("/timetable", timetable), Route("/preferences", preferences, methods=["POST"])],
        middleware=[Middleware(NoStoreByDefault)],
    )
  tests/test_site.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.site import app


    @pytest.fixture
    def client():
        return TestClient(app)


    def test_timetable(client):
        assert client.get("/timetable").json() == ["08:10", "12:40"]


    def test_preferences(client):
        response = client.post("/preferences", json={"language": "sv", "port": "north"})
        assert response.json() == {"saved": True}
        assert response.cookies["port"] == "north"
        assert response.headers["cache-control"] == "no-store"
right:
  app/middleware.py: |
    from starlette.datastructures import MutableHeaders


    class NoStoreByDefault:
        def __init__(self, app):
            self.app = app

        async def __call__(self, scope, receive, send):
            async def send_with_header(message):
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).setdefault("cache-control", "no-store")
                await send(message)

            await self.app(scope, receive, send_with_header)
  tests/test_site.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.site import app


    @pytest.fixture
    def client():
        return TestClient(app)


    def test_timetable(client):
        assert client.get("/timetable").json() == ["08:10", "12:40"]


    def test_preferences(client):
        response = client.post("/preferences", json={"language": "sv", "port": "north"})
        assert response.json() == {"saved": True}
        assert response.cookies["port"] == "north"
        assert response.headers["cache-control"] == "no-store"


    def test_a_route_keeps_its_own_cache_policy(client):
        response = client.get("/timetable")
        assert response.headers.get_list("cache-control") == ["max-age=600"]
        assert response.headers["content-type"] == "application/json"


    def test_errors_are_not_stored(client):
        response = client.get("/missing")
        assert response.status_code == 404
        assert response.headers.get_list("cache-control") == ["no-store"]
wrong:
  app/middleware.py: |
    class NoStoreByDefault:
        def __init__(self, app):
            self.app = app

        async def __call__(self, scope, receive, send):
            async def send_with_header(message):
                if message["type"] == "http.response.start":
                    headers = dict(message["headers"])
                    headers.setdefault(b"cache-control", b"no-store")
                    message["headers"] = list(headers.items())
                await send(message)

            await self.app(scope, receive, send_with_header)
  tests/test_site.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.site import app


    @pytest.fixture
    def client():
        return TestClient(app)


    def test_timetable(client):
        assert client.get("/timetable").json() == ["08:10", "12:40"]


    def test_preferences(client):
        response = client.post("/preferences", json={"language": "sv", "port": "north"})
        assert response.json() == {"saved": True}
        assert response.cookies["port"] == "north"
        assert response.headers["cache-control"] == "no-store"


    def test_a_route_keeps_its_own_cache_policy(client):
        response = client.get("/timetable")
        assert response.headers.get_list("cache-control") == ["max-age=600"]
        assert response.headers["content-type"] == "application/json"


    def test_errors_are_not_stored(client):
        response = client.get("/missing")
        assert response.status_code == 404
        assert response.headers.get_list("cache-control") == ["no-store"]
proof: |
  from starlette.testclient import TestClient

  from app.site import app


  def test_both_cookies_are_set():
      response = TestClient(app).post("/preferences", json={"language": "sv", "port": "north"})
      assert dict(response.cookies) == {"language": "sv", "port": "north"}
