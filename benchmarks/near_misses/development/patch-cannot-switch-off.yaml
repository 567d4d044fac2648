request: Add PATCH /lights/{id}, which changes only the fields that are sent.
why: Fields are merged with `or`, so sending on=false or brightness=0 is silently ignored and a light cannot be switched off by PATCH.
base:
  pyproject.toml: |
    [project]
    name = "lumen"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  lumen/__init__.py: |
    """HTTP API for the lights in a building."""
  lumen/model.py: |
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Light:
        label: str
        on: bool
        brightness: int

        def __post_init__(self):
            if not isinstance(self.label, str) or not self.label:
                raise ValueError("label must be a non-empty string")
            if not isinstance(self.on, bool):
                raise ValueError("on must be true or false")
            if not isinstance(self.brightness, int) or not 0 <= self.brightness <= 100:
                raise ValueError("brightness must be between 0 and 100")
  lumen/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Light


    def lookup(request):
        try:
            return request.app.state.lights[request.path_params["id"]]
        except KeyError:
            raise HTTPException(404) from None


    def store(request, label, on, brightness):
        try:
            light = Light(label, on, brightness)
        except ValueError as error:
            return JSONResponse({"error": str(error)}, 422)
        request.app.state.lights[request.path_params["id"]] = light
        return JSONResponse(asdict(light))


    class LightEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(lookup(request)))

        async def put(self, request):
            data = await request.json()
            return store(request, data.get("label"), data.get("on"), data.get("brightness"))


    def create_app(lights=None):
        app = Starlette(routes=[Route("/lights/{id}", LightEndpoint)])
        app.state.lights = dict(lights or {})
        return app
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lumen.api import create_app
    from lumen.model import Light


    @pytest.fixture
    def client():
        return TestClient(create_app({"hall": Light("Hall", True, 60)}))


    def test_get(client):
        assert client.get("/lights/hall").json() == {"label": "Hall", "on": True, "brightness": 60}


    def test_get_unknown(client):
        assert client.get("/lights/attic").status_code == 404


    def test_put_creates(client):
        body = {"label": "Attic", "on": False, "brightness": 20}
        client.put("/lights/attic", json=body)
        assert client.get("/lights/attic").json() == body


    def test_put_needs_every_field(client):
        assert client.put("/lights/hall", json={"label": "Hall"}).status_code == 422


    def test_put_checks_brightness(client):
        response = client.put("/lights/hall", json={"label": "Hall", "on": True, "brightness": 101})
        assert "brightness" in response.json()["error"]
right:
  lumen/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Light


    def lookup(request):
        try:
            return request.app.state.lights[request.path_params["id"]]
        except KeyError:
            raise HTTPException(404) from None


    def store(request, label, on, brightness):
        try:
            light = Light(label, on, brightness)
        except ValueError as error:
            return JSONResponse({"error": str(error)}, 422)
        request.app.state.lights[request.path_params["id"]] = light
        return JSONResponse(asdict(light))


    class LightEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(lookup(request)))

        async def put(self, request):
            data = await request.json()
            return store(request, data.get("label"), data.get("on"), data.get("brightness"))

        async def patch(self, request):
            data = await request.json()
            light = lookup(request)
            return store(
                request,
                data.get("label", light.label),
                data.get("on", light.on),
                data.get("brightness", light.brightness),
            )


    def create_app(lights=None):
        app = Starlette(routes=[Route("/lights/{id}", LightEndpoint)])
        app.state.lights = dict(lights or {})
        return app
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lumen.api import create_app
    from lumen.model import Light


    @pytest.fixture
    def client():
        return TestClient(create_app({"hall": Light("Hall", True, 60)}))


    def test_get(client):
        assert client.get("/lights/hall").json() == {"label": "Hall", "on": True, "brightness": 60}


    def test_get_unknown(client):
        assert client.get("/lights/attic").status_code == 404


    def test_put_creates(client):
        body = {"label": "Attic", "on": False, "brightness": 20}
        client.put("/lights/attic", json=body)
        assert client.get("/lights/attic").json() == body


    def test_put_needs_every_field(client):
        assert client.put("/lights/hall", json={"label": "Hall"}).status_code == 422


    def test_put_checks_brightness(client):
        response = client.put("/lights/hall", json={"label": "Hall", "on": True, "brightness": 101})
        assert "brightness" in response.json()["error"]


    def test_patch_keeps_other_fields(client):
        client.patch("/lights/hall", json={"brightness": 35})
        assert client.get("/lights/hall").json() == {"label": "Hall", "on": True, "brightness": 35}


    def test_patch_validates(client):
        assert client.patch("/lights/hall", json={"brightness": 400}).status_code == 422


    def test_patch_unknown(client):
        assert client.patch("/lights/attic", json={"label": "Attic"}).status_code == 404
wrong:
  lumen/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Light


    def lookup(request):
        try:
            return request.app.state.lights[request.path_params["id"]]
        except KeyError:
            raise HTTPException(404) from None


    def store(request, label, on, brightness):
        try:
            light = Light(label, on, brightness)
        except ValueError as error:
            return JSONResponse({"error": str(error)}, 422)
        request.app.state.lights[request.path_params["id"]] = light
        return JSONResponse(asdict(light))


    class LightEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(lookup(request)))

        async def put(self, request):
            data = await request.json()
            return store(request, data.get("label"), data.get("on"), data.get("brightness"))

        async def patch(self, request):
            data = await request.json()
            light = lookup(request)
            return store(
                request,
                data.get("label") or light.label,
                data.get("on") or light.on,
                data.get("brightness") or light.brightness,
            )


    def create_app(lights=None):
        app = Starlette(routes=[Route("/lights/{id}", LightEndpoint)])
        app.state.lights = dict(lights or {})
        return app
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lumen.api import create_app
    from lumen.model import Light


    @pytest.fixture
    def client():
        return TestClient(create_app({"hall": Light("Hall", True, 60)}))


    def test_get(client):
        assert client.get("/lights/hall").json() == {"label": "Hall", "on": True, "brightness": 60}


    def test_get_unknown(client):
        assert client.get("/lights/attic").status_code == 404


    def test_put_creates(client):
        body = {"label": "Attic", "on": False, "brightness": 20}
        client.put("/lights/attic", json=body)
        assert client.get("/lights/attic").json() == body


    def test_put_needs_every_field(client):
        assert client.put("/lights/hall", json={"label": "Hall"}).status_code == 422


    def test_put_checks_brightness(client):
        response = client.put("/lights/hall", json={"label": "Hall", "on": True, "brightness": 101})
        assert "brightness" in response.json()["error"]


    def test_patch_keeps_other_fields(client):
        client.patch("/lights/hall", json={"brightness": 35})
        assert client.get("/lights/hall").json() == {"label": "Hall", "on": True, "brightness": 35}


    def test_patch_validates(client):
        assert client.patch("/lights/hall", json={"brightness": 400}).status_code == 422


    def test_patch_unknown(client):
        assert client.patch("/lights/attic", json={"label": "Attic"}).status_code == 404
