why: Malformed JSON should get a 400 response instead of a 500; the wrong change handles every ValueError as bad JSON, so a corrupt stored record is blamed on the client and no longer surfaces as a server error.
base:
  scores/__init__.py: ''
  scores/board.py: |
    import json


    class Board:
        """High scores, kept in one JSON file."""

        def __init__(self, path):
            self.path = path

        def read(self):
            return json.loads(self.path.read_text()) if self.path.exists() else {}

        def submit(self, player, points):
            scores = self.read()
            scores[player] = max(points, scores.get(player, 0))
            self.path.write_text(json.dumps(scores))
            return scores[player]

        def top(self, count=3):
            return sorted(self.read().items(), key=lambda item: (-item[1], item[0]))[:count]
  scores/app.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(board):
        async def submit(request):
            data = await request.json()
            if not isinstance(data, dict) or not isinstance(data.get("points"), int):
                return JSONResponse({"error": "points must be a whole number"}, 422)
            return JSONResponse({"best": board.submit(request.path_params["player"], data["points"])})

        async def top(request):
            return JSONResponse(board.top())

        routes = [Route("/scores/{player}", submit, methods=["POST"]), Route("/top", top)]
        return Starlette(routes=routes)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from scores.app import create_app
    from scores.board import Board


    @pytest.fixture
    def client(tmp_path):
        with TestClient(create_app(Board(tmp_path / "scores.json"))) as client:
            yield client


    def test_best_score_is_kept(client):
        client.post("/scores/alice", json={"points": 50})
        assert client.post("/scores/alice", json={"points": 20}).json() == {"best": 50}


    def test_top(client):
        for player, points in [("alice", 5), ("bob", 9)]:
            client.post(f"/scores/{player}", json={"points": points})
        assert client.get("/top").json() == [["bob", 9], ["alice", 5]]


    @pytest.mark.parametrize("body", [{}, [], {"points": "ten"}])
    def test_points_required(client, body):
        assert client.post("/scores/alice", json=body).status_code == 422
  pyproject.toml: |
    [project]
    name = "scores"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  scores/app.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(board):
        async def submit(request):
            try:
                data = await request.json()
            except ValueError:
                return JSONResponse({"error": "request body is not valid JSON"}, 400)
            if not isinstance(data, dict) or not isinstance(data.get("points"), int):
                return JSONResponse({"error": "points must be a whole number"}, 422)
            return JSONResponse({"best": board.submit(request.path_params["player"], data["points"])})

        async def top(request):
            return JSONResponse(board.top())

        routes = [Route("/scores/{player}", submit, methods=["POST"]), Route("/top", top)]
        return Starlette(routes=routes)
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from scores.app import create_app
    from scores.board import Board


    @pytest.fixture
    def client(tmp_path):
        with TestClient(create_app(Board(tmp_path / "scores.json"))) as client:
            yield client


    def test_best_score_is_kept(client):
        client.post("/scores/alice", json={"points": 50})
        assert client.post("/scores/alice", json={"points": 20}).json() == {"best": 50}


    def test_top(client):
        for player, points in [("alice", 5), ("bob", 9)]:
            client.post(f"/scores/{player}", json={"points": points})
        assert client.get("/top").json() == [["bob", 9], ["alice", 5]]


    @pytest.mark.parametrize("body", [{}, [], {"points": "ten"}])
    def test_points_required(client, body):
        assert client.post("/scores/alice", json=body).status_code == 422


    @pytest.mark.parametrize("content", [b"", b"{points", b"\x80"])
    def test_malformed_body(client, content):
        response = client.post("/scores/alice", content=content)
        assert response.status_code == 400
        assert response.json() == {"error": "request body is not valid JSON"}
wrong:
  scores/app.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    async def bad_json(request, error):
        return JSONResponse({"error": "request body is not valid JSON"}, 400)


    def create_app(board):
        async def submit(request):
            data = await request.json()
            if not isinstance(data, dict) or not isinstance(data.get("points"), int):
                return JSONResponse({"error": "points must be a whole number"}, 422)
            return JSONResponse({"best": board.submit(request.path_params["player"], data["points"])})

        async def top(request):
            return JSONResponse(board.top())

        routes = [Route("/scores/{player}", submit, methods=["POST"]), Route("/top", top)]
        return Starlette(routes=routes, exception_handlers={ValueError: bad_json})
  tests/test_app.py: |
    import pytest
    from starlette.testclient import TestClient

    from scores.app import create_app
    from scores.board import Board


    @pytest.fixture
    def client(tmp_path):
        with TestClient(create_app(Board(tmp_path / "scores.json"))) as client:
            yield client


    def test_best_score_is_kept(client):
        client.post("/scores/alice", json={"points": 50})
        assert client.post("/scores/alice", json={"points": 20}).json() == {"best": 50}


    def test_top(client):
        for player, points in [("alice", 5), ("bob", 9)]:
            client.post(f"/scores/{player}", json={"points": points})
        assert client.get("/top").json() == [["bob", 9], ["alice", 5]]


    @pytest.mark.parametrize("body", [{}, [], {"points": "ten"}])
    def test_points_required(client, body):
        assert client.post("/scores/alice", json=body).status_code == 422


    @pytest.mark.parametrize("content", [b"", b"{points", b"\x80"])
    def test_malformed_body(client, content):
        response = client.post("/scores/alice", content=content)
        assert response.status_code == 400
        assert response.json() == {"error": "request body is not valid JSON"}
proof: |
  from starlette.testclient import TestClient

  from scores.app import create_app
  from scores.board import Board


  def test_corrupt_file_is_a_server_error(tmp_path):
      path = tmp_path / "scores.json"
      path.write_text('{"alice": 5')
      client = TestClient(create_app(Board(path)), raise_server_exceptions=False)
      assert client.get("/top").status_code == 500
