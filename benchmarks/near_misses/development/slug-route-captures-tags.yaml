why: Recipes can now be fetched by slug, but the widened route is listed before /recipes/tags and captures it, so the tag list answers 404.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/recipes.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(recipes):
        async def index(request):
            return JSONResponse([recipe["slug"] for recipe in recipes])

        async def show(request):
            wanted = request.path_params["id"]
            for recipe in recipes:
                if recipe["id"] == wanted:
                    return JSONResponse(recipe)
            return JSONResponse({"error": "no such recipe"}, status_code=404)

        async def tags(request):
            return JSONResponse(sorted({tag for recipe in recipes for tag in recipe["tags"]}))

        return Starlette(
            routes=[
                Route("/recipes", index),
                Route("/recipes/{id:int}", show),
                Route("/recipes/tags", tags),
            ]
        )
  tests/test_recipes.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.recipes import create_app

    RECIPES = [
        {"id": 1, "slug": "leek-soup", "tags": ["soup", "quick"]},
        {"id": 2, "slug": "flatbread", "tags": ["quick"]},
    ]


    @pytest.fixture
    def client():
        return TestClient(create_app(RECIPES))


    def test_index(client):
        assert client.get("/recipes").json() == ["leek-soup", "flatbread"]


    def test_by_id(client):
        assert client.get("/recipes/2").json() == RECIPES[1]
        assert client.get("/recipes/9").status_code == 404
right:
  app/recipes.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(recipes):
        async def index(request):
            return JSONResponse([recipe["slug"] for recipe in recipes])

        async def show(request):
            wanted = request.path_params["ref"]
            key, wanted = ("id", int(wanted)) if wanted.isdecimal() else ("slug", wanted)
            for recipe in recipes:
                if recipe[key] == wanted:
                    return JSONResponse(recipe)
            return JSONResponse({"error": "no such recipe"}, status_code=404)

        async def tags(request):
            return JSONResponse(sorted({tag for recipe in recipes for tag in recipe["tags"]}))

        return Starlette(
            routes=[
                Route("/recipes", index),
                Route("/recipes/tags", tags),
                Route("/recipes/{ref}", show),
            ]
        )
  tests/test_recipes.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.recipes import create_app

    RECIPES = [
        {"id": 1, "slug": "leek-soup", "tags": ["soup", "quick"]},
        {"id": 2, "slug": "flatbread", "tags": ["quick"]},
    ]


    @pytest.fixture
    def client():
        return TestClient(create_app(RECIPES))


    def test_index(client):
        assert client.get("/recipes").json() == ["leek-soup", "flatbread"]


    def test_by_id(client):
        assert client.get("/recipes/2").json() == RECIPES[1]
        assert client.get("/recipes/9").status_code == 404


    def test_by_slug(client):
        assert client.get("/recipes/flatbread").json() == RECIPES[1]


    def test_unknown_slug(client):
        response = client.get("/recipes/trifle")
        assert response.status_code == 404
        assert response.json() == {"error": "no such recipe"}


    def test_tags_is_not_taken_for_a_slug(client):
        assert client.get("/recipes/tags").json() == ["quick", "soup"]
wrong:
  app/recipes.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route


    def create_app(recipes):
        async def index(request):
            return JSONResponse([recipe["slug"] for recipe in recipes])

        async def show(request):
            wanted = request.path_params["ref"]
            key, wanted = ("id", int(wanted)) if wanted.isdecimal() else ("slug", wanted)
            for recipe in recipes:
                if recipe[key] == wanted:
                    return JSONResponse(recipe)
            return JSONResponse({"error": "no such recipe"}, status_code=404)

        async def tags(request):
            return JSONResponse(sorted({tag for recipe in recipes for tag in recipe["tags"]}))

        return Starlette(
            routes=[
                Route("/recipes", index),
                Route("/recipes/{ref}", show),
                Route("/recipes/tags", tags),
            ]
        )
  tests/test_recipes.py: |
    import pytest
    from starlette.testclient import TestClient

    from app.recipes import create_app

    RECIPES = [
        {"id": 1, "slug": "leek-soup", "tags": ["soup", "quick"]},
        {"id": 2, "slug": "flatbread", "tags": ["quick"]},
    ]


    @pytest.fixture
    def client():
        return TestClient(create_app(RECIPES))


    def test_index(client):
        assert client.get("/recipes").json() == ["leek-soup", "flatbread"]


    def test_by_id(client):
        assert client.get("/recipes/2").json() == RECIPES[1]
        assert client.get("/recipes/9").status_code == 404


    def test_by_slug(client):
        assert client.get("/recipes/flatbread").json() == RECIPES[1]


    def test_unknown_slug(client):
        response = client.get("/recipes/trifle")
        assert response.status_code == 404
        assert response.json() == {"error": "no such recipe"}
proof: |
  from starlette.testclient import TestClient

  from app.recipes import create_app


  def test_tags():
      client = TestClient(create_app([{"id": 1, "slug": "a", "tags": ["soup"]}]))
      assert client.get("/recipes/tags").json() == ["soup"]
