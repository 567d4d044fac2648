why: 'PATCH now ignores unknown fields, but the filter also skips null values, so sending {"due": null} no longer clears the due date.'
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  todo/api.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(tasks):
        async def task(request):
            item = tasks.get(request.path_params["task_id"])
            if item is None:
                return JSONResponse({"error": "no such task"}, status_code=404)
            if request.method == "PATCH":
                changes = await request.json()
                if changes.get("title") == "":
                    return JSONResponse({"error": "empty title"}, status_code=422)
                item.update(changes)
            return JSONResponse(item)

        async def open_count(request):
            return JSONResponse({"open": sum(not item["done"] for item in tasks.values())})

        return Starlette(
            routes=[
                Route("/tasks/open", open_count),
                Route("/tasks/{task_id:int}", task, methods=["GET", "PATCH"]),
            ]
        )
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from todo.api import create_app


    @pytest.fixture
    def client():
        return TestClient(create_app({1: {"id": 1, "title": "Paint", "due": "2031-05-01", "done": False}}))


    def test_finish_a_task(client):
        assert client.patch("/tasks/1", json={"done": True}).json()["done"] is True
        assert client.get("/tasks/open").json() == {"open": 0}


    def test_empty_title(client):
        assert client.patch("/tasks/1", json={"title": ""}).status_code == 422


    def test_unknown_task(client):
        assert client.get("/tasks/2").status_code == 404
  todo/__init__.py: ''
right:
  todo/api.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    EDITABLE = ("title", "due", "done")


    def create_app(tasks):
        async def task(request):
            item = tasks.get(request.path_params["task_id"])
            if item is None:
                return JSONResponse({"error": "no such task"}, status_code=404)
            if request.method == "PATCH":
                changes = await request.json()
                if changes.get("title") == "":
                    return JSONResponse({"error": "empty title"}, status_code=422)
                for field in EDITABLE:
                    if field in changes:
                        item[field] = changes[field]
            return JSONResponse(item)

        async def open_count(request):
            return JSONResponse({"open": sum(not item["done"] for item in tasks.values())})

        return Starlette(
            routes=[
                Route("/tasks/open", open_count),
                Route("/tasks/{task_id:int}", task, methods=["GET", "PATCH"]),
            ]
        )
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from todo.api import create_app


    @pytest.fixture
    def client():
        return TestClient(create_app({1: {"id": 1, "title": "Paint", "due": "2031-05-01", "done": False}}))


    def test_finish_a_task(client):
        assert client.patch("/tasks/1", json={"done": True}).json()["done"] is True
        assert client.get("/tasks/open").json() == {"open": 0}


    def test_empty_title(client):
        assert client.patch("/tasks/1", json={"title": ""}).status_code == 422


    def test_unknown_task(client):
        assert client.get("/tasks/2").status_code == 404


    def test_only_editable_fields_change(client):
        response = client.patch("/tasks/1", json={"id": 9, "colour": "red", "title": "Sand", "due": "2031-06-01"})
        assert response.json() == {"id": 1, "title": "Sand", "due": "2031-06-01", "done": False}


    def test_null_clears_the_due_date(client):
        assert client.patch("/tasks/1", json={"due": None}).json()["due"] is None
wrong:
  todo/api.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    EDITABLE = ("title", "due", "done")


    def create_app(tasks):
        async def task(request):
            item = tasks.get(request.path_params["task_id"])
            if item is None:
                return JSONResponse({"error": "no such task"}, status_code=404)
            if request.method == "PATCH":
                changes = await request.json()
                if changes.get("title") == "":
                    return JSONResponse({"error": "empty title"}, status_code=422)
                for field in EDITABLE:
                    if changes.get(field) is not None:
                        item[field] = changes[field]
            return JSONResponse(item)

        async def open_count(request):
            return JSONResponse({"open": sum(not item["done"] for item in tasks.values())})

        return Starlette(
            routes=[
                Route("/tasks/open", open_count),
                Route("/tasks/{task_id:int}", task, methods=["GET", "PATCH"]),
            ]
        )
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from todo.api import create_app


    @pytest.fixture
    def client():
        return TestClient(create_app({1: {"id": 1, "title": "Paint", "due": "2031-05-01", "done": False}}))


    def test_finish_a_task(client):
        assert client.patch("/tasks/1", json={"done": True}).json()["done"] is True
        assert client.get("/tasks/open").json() == {"open": 0}


    def test_empty_title(client):
        assert client.patch("/tasks/1", json={"title": ""}).status_code == 422


    def test_unknown_task(client):
        assert client.get("/tasks/2").status_code == 404


    def test_only_editable_fields_change(client):
        response = client.patch("/tasks/1", json={"id": 9, "colour": "red", "title": "Sand", "due": "2031-06-01"})
        assert response.json() == {"id": 1, "title": "Sand", "due": "2031-06-01", "done": False}
proof: |
  from starlette.testclient import TestClient

  from todo.api import create_app


  def test_clear_due():
      client = TestClient(create_app({1: {"id": 1, "title": "Paint", "due": "2031-05-01", "done": False}}))
      assert client.patch("/tasks/1", json={"due": None}).json()["due"] is None
