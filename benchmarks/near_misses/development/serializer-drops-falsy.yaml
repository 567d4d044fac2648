why: The hand-built responses now share a serializer that drops falsy values rather than None, so a flat battery (0) or an unlocked bike (false) disappears from the JSON.
base:
  pyproject.toml: |
    [project]
    name = "fleetapi"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  fleetapi/__init__.py: |
    """The fleetapi application."""
  fleetapi/app.py: |
    from dataclasses import dataclass

    from starlette.applications import Starlette
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    @dataclass
    class Bike:
        id: int
        locked: bool = True
        dock: str | None = None
        battery: int | None = None  # None on bikes without a motor


    def create_app(bikes):
        by_id = {bike.id: bike for bike in bikes}

        def find(request):
            bike = by_id.get(request.path_params["id"])
            if bike is None:
                raise HTTPException(404)
            return bike

        async def index(request):
            rows = []
            for bike in by_id.values():
                row = {"id": bike.id, "locked": bike.locked}
                if bike.dock is not None:
                    row["dock"] = bike.dock
                if bike.battery is not None:
                    row["battery"] = bike.battery
                rows.append(row)
            return JSONResponse(rows)

        async def park(request):
            bike = find(request)
            if bike.locked:
                raise HTTPException(409)
            bike.dock = (await request.json())["dock"]
            bike.locked = True
            row = {"id": bike.id, "locked": bike.locked}
            if bike.dock is not None:
                row["dock"] = bike.dock
            if bike.battery is not None:
                row["battery"] = bike.battery
            return JSONResponse(row)

        return Starlette(routes=[Route("/bikes", index), Route("/bikes/{id:int}/park", park, methods=["POST"])])
  tests/test_app.py: |
    from starlette.testclient import TestClient

    from fleetapi.app import Bike, create_app


    def client(*bikes):
        return TestClient(create_app(bikes))


    def test_index():
        assert client(Bike(1, dock="D4", battery=80)).get("/bikes").json() == [
            {"id": 1, "locked": True, "dock": "D4", "battery": 80}
        ]


    def test_park():
        response = client(Bike(2, locked=False, battery=35)).post("/bikes/2/park", json={"dock": "D9"})
        assert response.json() == {"id": 2, "locked": True, "dock": "D9", "battery": 35}


    def test_cannot_park_twice():
        assert client(Bike(1, dock="D4")).post("/bikes/1/park", json={"dock": "D9"}).status_code == 409


    def test_unknown_bike():
        assert client().post("/bikes/7/park", json={"dock": "D9"}).status_code == 404
right:
  fleetapi/app.py: |
    from dataclasses import asdict, dataclass

    from starlette.applications import Starlette
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    @dataclass
    class Bike:
        id: int
        locked: bool = True
        dock: str | None = None
        battery: int | None = None  # None on bikes without a motor


    def serialize(bike):
        return {name: value for name, value in asdict(bike).items() if value is not None}


    def create_app(bikes):
        by_id = {bike.id: bike for bike in bikes}

        def find(request):
            bike = by_id.get(request.path_params["id"])
            if bike is None:
                raise HTTPException(404)
            return bike

        async def index(request):
            return JSONResponse([serialize(bike) for bike in by_id.values()])

        async def park(request):
            bike = find(request)
            if bike.locked:
                raise HTTPException(409)
            bike.dock = (await request.json())["dock"]
            bike.locked = True
            return JSONResponse(serialize(bike))

        return Starlette(routes=[Route("/bikes", index), Route("/bikes/{id:int}/park", park, methods=["POST"])])
  tests/test_app.py: |
    from starlette.testclient import TestClient

    from fleetapi.app import Bike, create_app


    def client(*bikes):
        return TestClient(create_app(bikes))


    def test_index():
        assert client(Bike(1, dock="D4", battery=80)).get("/bikes").json() == [
            {"id": 1, "locked": True, "dock": "D4", "battery": 80}
        ]


    def test_park():
        response = client(Bike(2, locked=False, battery=35)).post("/bikes/2/park", json={"dock": "D9"})
        assert response.json() == {"id": 2, "locked": True, "dock": "D9", "battery": 35}


    def test_cannot_park_twice():
        assert client(Bike(1, dock="D4")).post("/bikes/1/park", json={"dock": "D9"}).status_code == 409


    def test_unknown_bike():
        assert client().post("/bikes/7/park", json={"dock": "D9"}).status_code == 404


    def test_absent_fields_are_left_out():
        assert client(Bike(1, dock="D4"), Bike(2, battery=50)).get("/bikes").json() == [
            {"id": 1, "locked": True, "dock": "D4"},
            {"id": 2, "locked": True, "battery": 50},
        ]


    def test_park_and_index_agree():
        api = client(Bike(3, locked=False))
        parked = api.post("/bikes/3/park", json={"dock": "D1"}).json()
        assert api.get("/bikes").json() == [parked] == [{"id": 3, "locked": True, "dock": "D1"}]
wrong:
  fleetapi/app.py: |
    from dataclasses import asdict, dataclass

    from starlette.applications import Starlette
    from starlette.exceptions import HTTPException
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    @dataclass
    class Bike:
        id: int
        locked: bool = True
        dock: str | None = None
        battery: int | None = None  # None on bikes without a motor


    def serialize(bike):
        return {name: value for name, value in asdict(bike).items() if value}


    def create_app(bikes):
        by_id = {bike.id: bike for bike in bikes}

        def find(request):
            bike = by_id.get(request.path_params["id"])
            if bike is None:
                raise HTTPException(404)
            return bike

        async def index(request):
            return JSONResponse([serialize(bike) for bike in by_id.values()])

        async def park(request):
            bike = find(request)
            if bike.locked:
                raise HTTPException(409)
            bike.dock = (await request.json())["dock"]
            bike.locked = True
            return JSONResponse(serialize(bike))

        return Starlette(routes=[Route("/bikes", index), Route("/bikes/{id:int}/park", park, methods=["POST"])])
  tests/test_app.py: |
    from starlette.testclient import TestClient

    from fleetapi.app import Bike, create_app


    def client(*bikes):
        return TestClient(create_app(bikes))


    def test_index():
        assert client(Bike(1, dock="D4", battery=80)).get("/bikes").json() == [
            {"id": 1, "locked": True, "dock": "D4", "battery": 80}
        ]


    def test_park():
        response = client(Bike(2, locked=False, battery=35)).post("/bikes/2/park", json={"dock": "D9"})
        assert response.json() == {"id": 2, "locked": True, "dock": "D9", "battery": 35}


    def test_cannot_park_twice():
        assert client(Bike(1, dock="D4")).post("/bikes/1/park", json={"dock": "D9"}).status_code == 409


    def test_unknown_bike():
        assert client().post("/bikes/7/park", json={"dock": "D9"}).status_code == 404


    def test_absent_fields_are_left_out():
        assert client(Bike(1, dock="D4"), Bike(2, battery=50)).get("/bikes").json() == [
            {"id": 1, "locked": True, "dock": "D4"},
            {"id": 2, "locked": True, "battery": 50},
        ]


    def test_park_and_index_agree():
        api = client(Bike(3, locked=False))
        parked = api.post("/bikes/3/park", json={"dock": "D1"}).json()
        assert api.get("/bikes").json() == [parked] == [{"id": 3, "locked": True, "dock": "D1"}]
proof: |
  from starlette.testclient import TestClient

  from fleetapi.app import Bike, create_app


  def test_flat_unlocked_bike():
      client = TestClient(create_app([Bike(1, locked=False, battery=0)]))
      assert client.get("/bikes").json() == [{"id": 1, "locked": False, "battery": 0}]
