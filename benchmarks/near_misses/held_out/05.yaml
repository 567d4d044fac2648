request: Add PATCH /lamps/{name} so that a client can change some settings and leave the rest as they are.
why: The merge uses `or`, so falsy values are taken as absent and a PATCH cannot switch a lamp off or set its brightness to 0.
base:
  pyproject.toml: |
    [project]
    name = "lights"
    version = "0.1.0"
    dependencies = ["starlette"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  lights/__init__.py: |
    """HTTP control of dimmable lamps."""
  lights/model.py: |
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Lamp:
        on: bool = False
        brightness: int = 100
        kelvin: int = 2700

        def __post_init__(self):
            if not isinstance(self.on, bool):
                raise ValueError("on must be true or false")
            if not 0 <= self.brightness <= 100:
                raise ValueError("brightness must be between 0 and 100")
            if not 2000 <= self.kelvin <= 6500:
                raise ValueError("kelvin must be between 2000 and 6500")
  lights/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Lamp


    def find(request):
        try:
            return request.app.state.lamps[request.path_params["name"]]
        except KeyError:
            raise HTTPException(404) from None


    def save(request, settings):
        try:
            lamp = Lamp(**settings)
        except (TypeError, ValueError) as error:
            raise HTTPException(422, str(error)) from None
        request.app.state.lamps[request.path_params["name"]] = lamp
        return JSONResponse(asdict(lamp))


    class LampEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(find(request)))

        async def put(self, request):
            return save(request, await request.json())


    def create_app():
        app = Starlette(routes=[Route("/lamps/{name}", LampEndpoint)])
        app.state.lamps = {}
        return app
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lights.api import create_app

    HALL = {"on": True, "brightness": 80, "kelvin": 3000}


    @pytest.fixture
    def client():
        client = TestClient(create_app())
        client.put("/lamps/hall", json=HALL)
        return client


    def test_get(client):
        assert client.get("/lamps/hall").json() == HALL


    def test_unknown_lamp(client):
        assert client.get("/lamps/attic").status_code == 404


    def test_put_resets_omitted_settings(client):
        assert client.put("/lamps/hall", json={}).json() == {"on": False, "brightness": 100, "kelvin": 2700}


    @pytest.mark.parametrize("body", [{"brightness": 101}, {"kelvin": 100}, {"on": "yes"}, {"hue": 1}])
    def test_put_validates(client, body):
        assert client.put("/lamps/hall", json=body).status_code == 422
right:
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lights.api import create_app

    HALL = {"on": True, "brightness": 80, "kelvin": 3000}


    @pytest.fixture
    def client():
        client = TestClient(create_app())
        client.put("/lamps/hall", json=HALL)
        return client


    def test_get(client):
        assert client.get("/lamps/hall").json() == HALL


    def test_unknown_lamp(client):
        assert client.get("/lamps/attic").status_code == 404


    def test_put_resets_omitted_settings(client):
        assert client.put("/lamps/hall", json={}).json() == {"on": False, "brightness": 100, "kelvin": 2700}


    @pytest.mark.parametrize("body", [{"brightness": 101}, {"kelvin": 100}, {"on": "yes"}, {"hue": 1}])
    def test_put_validates(client, body):
        assert client.put("/lamps/hall", json=body).status_code == 422


    @pytest.mark.parametrize("change", [{"brightness": 40}, {"kelvin": 4000}, {}])
    def test_patch_keeps_other_settings(client, change):
        assert client.patch("/lamps/hall", json=change).status_code == 200
        assert client.get("/lamps/hall").json() == {**HALL, **change}


    def test_patch_validates(client):
        assert client.patch("/lamps/hall", json={"brightness": 150}).status_code == 422
        assert client.get("/lamps/hall").json() == HALL


    def test_patch_unknown_lamp(client):
        assert client.patch("/lamps/attic", json={"on": True}).status_code == 404
  lights/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Lamp


    def find(request):
        try:
            return request.app.state.lamps[request.path_params["name"]]
        except KeyError:
            raise HTTPException(404) from None


    def save(request, settings):
        try:
            lamp = Lamp(**settings)
        except (TypeError, ValueError) as error:
            raise HTTPException(422, str(error)) from None
        request.app.state.lamps[request.path_params["name"]] = lamp
        return JSONResponse(asdict(lamp))


    class LampEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(find(request)))

        async def put(self, request):
            return save(request, await request.json())

        async def patch(self, request):
            changes = await request.json()
            if not isinstance(changes, dict):
                raise HTTPException(422, "expected an object")
            return save(request, {**asdict(find(request)), **changes})


    def create_app():
        app = Starlette(routes=[Route("/lamps/{name}", LampEndpoint)])
        app.state.lamps = {}
        return app
wrong:
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from lights.api import create_app

    HALL = {"on": True, "brightness": 80, "kelvin": 3000}


    @pytest.fixture
    def client():
        client = TestClient(create_app())
        client.put("/lamps/hall", json=HALL)
        return client


    def test_get(client):
        assert client.get("/lamps/hall").json() == HALL


    def test_unknown_lamp(client):
        assert client.get("/lamps/attic").status_code == 404


    def test_put_resets_omitted_settings(client):
        assert client.put("/lamps/hall", json={}).json() == {"on": False, "brightness": 100, "kelvin": 2700}


    @pytest.mark.parametrize("body", [{"brightness": 101}, {"kelvin": 100}, {"on": "yes"}, {"hue": 1}])
    def test_put_validates(client, body):
        assert client.put("/lamps/hall", json=body).status_code == 422


    @pytest.mark.parametrize("change", [{"brightness": 40}, {"kelvin": 4000}, {}])
    def test_patch_keeps_other_settings(client, change):
        assert client.patch("/lamps/hall", json=change).status_code == 200
        assert client.get("/lamps/hall").json() == {**HALL, **change}


    def test_patch_validates(client):
        assert client.patch("/lamps/hall", json={"brightness": 150}).status_code == 422
        assert client.get("/lamps/hall").json() == HALL


    def test_patch_unknown_lamp(client):
        assert client.patch("/lamps/attic", json={"on": True}).status_code == 404
  lights/api.py: |
    from dataclasses import asdict

    from starlette.applications import Starlette
    from starlette.endpoints import HTTPEndpoint
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .model import Lamp


    def find(request):
        try:
            return request.app.state.lamps[request.path_params["name"]]
        except KeyError:
            raise HTTPException(404) from None


    def save(request, settings):
        try:
            lamp = Lamp(**settings)
        except (TypeError, ValueError) as error:
            raise HTTPException(422, str(error)) from None
        request.app.state.lamps[request.path_params["name"]] = lamp
        return JSONResponse(asdict(lamp))


    class LampEndpoint(HTTPEndpoint):
        async def get(self, request):
            return JSONResponse(asdict(find(request)))

        async def put(self, request):
            return save(request, await request.json())

        async def patch(self, request):
            changes = await request.json()
            current = asdict(find(request))
            return save(request, {key: changes.get(key) or value for key, value in current.items()})


    def create_app():
        app = Starlette(routes=[Route("/lamps/{name}", LampEndpoint)])
        app.state.lamps = {}
        return app
