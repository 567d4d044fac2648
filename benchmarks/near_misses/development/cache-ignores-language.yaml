why: The new response cache is keyed on the request's path and query only, so whichever language is asked for first is served to everyone, whatever their Accept-Language.
base:
  pyproject.toml: |
    [project]
    name = "menuboard"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  menuboard/__init__.py: |
    """The menuboard application."""
  menuboard/web.py: |
    from flask import Flask, abort, jsonify, request

    LANGUAGES = ["en", "fr"]


    def language():
        return request.accept_languages.best_match(LANGUAGES, default="en")


    def present(dish, lang):
        return {"id": dish["id"], "name": dish["names"].get(lang, dish["names"]["en"]), "cents": dish["cents"]}


    def create_app(repo):
        app = Flask(__name__)

        @app.get("/menu")
        def menu():
            dishes = repo.dishes()
            if request.args.get("diet"):
                dishes = [dish for dish in dishes if request.args["diet"] in dish["diets"]]
            return jsonify([present(dish, language()) for dish in dishes])

        @app.put("/dishes/<int:dish_id>/price")
        def set_price(dish_id):
            cents = request.get_json().get("cents")
            if not isinstance(cents, int) or cents <= 0:
                abort(400)
            if not repo.set_price(dish_id, cents):
                abort(404)
            return "", 204

        return app
  menuboard/repo.py: |
    class MemoryRepo:
        def __init__(self, dishes):
            self._dishes = {dish["id"]: dict(dish) for dish in dishes}

        def dishes(self):
            return [dict(dish) for dish in self._dishes.values()]

        def set_price(self, dish_id, cents):
            if dish_id not in self._dishes:
                return False
            self._dishes[dish_id]["cents"] = cents
            return True
  tests/test_web.py: |
    from unittest.mock import Mock

    import pytest

    from menuboard.repo import MemoryRepo
    from menuboard.web import create_app

    DISHES = [
        {"id": 1, "names": {"en": "Soup", "fr": "Soupe"}, "cents": 600, "diets": ["vegan"]},
        {"id": 2, "names": {"en": "Pie"}, "cents": 1100, "diets": []},
    ]


    @pytest.fixture
    def repo():
        return Mock(wraps=MemoryRepo(DISHES))


    @pytest.fixture
    def client(repo):
        return create_app(repo).test_client()


    def names(response):
        return [dish["name"] for dish in response.get_json()]


    def test_menu(client):
        assert names(client.get("/menu")) == ["Soup", "Pie"]


    def test_french_falls_back_to_english(client):
        assert names(client.get("/menu", headers={"Accept-Language": "fr"})) == ["Soupe", "Pie"]


    def test_diet_filter(client):
        assert names(client.get("/menu?diet=vegan")) == ["Soup"]


    @pytest.mark.parametrize("dish, cents, status", [(1, 650, 204), (1, 0, 400), (9, 650, 404)])
    def test_set_price(client, dish, cents, status):
        assert client.put(f"/dishes/{dish}/price", json={"cents": cents}).status_code == status
right:
  menuboard/web.py: |
    from flask import Flask, abort, jsonify, request

    LANGUAGES = ["en", "fr"]


    def language():
        return request.accept_languages.best_match(LANGUAGES, default="en")


    def present(dish, lang):
        return {"id": dish["id"], "name": dish["names"].get(lang, dish["names"]["en"]), "cents": dish["cents"]}


    def create_app(repo):
        app = Flask(__name__)
        cache = {}

        @app.get("/menu")
        def menu():
            if "dishes" not in cache:
                cache["dishes"] = repo.dishes()
            dishes = cache["dishes"]
            if request.args.get("diet"):
                dishes = [dish for dish in dishes if request.args["diet"] in dish["diets"]]
            return jsonify([present(dish, language()) for dish in dishes])

        @app.put("/dishes/<int:dish_id>/price")
        def set_price(dish_id):
            cents = request.get_json().get("cents")
            if not isinstance(cents, int) or cents <= 0:
                abort(400)
            if not repo.set_price(dish_id, cents):
                abort(404)
            cache.clear()
            return "", 204

        return app
  tests/test_web.py: |
    from unittest.mock import Mock

    import pytest

    from menuboard.repo import MemoryRepo
    from menuboard.web import create_app

    DISHES = [
        {"id": 1, "names": {"en": "Soup", "fr": "Soupe"}, "cents": 600, "diets": ["vegan"]},
        {"id": 2, "names": {"en": "Pie"}, "cents": 1100, "diets": []},
    ]


    @pytest.fixture
    def repo():
        return Mock(wraps=MemoryRepo(DISHES))


    @pytest.fixture
    def client(repo):
        return create_app(repo).test_client()


    def names(response):
        return [dish["name"] for dish in response.get_json()]


    def test_menu(client):
        assert names(client.get("/menu")) == ["Soup", "Pie"]


    def test_french_falls_back_to_english(client):
        assert names(client.get("/menu", headers={"Accept-Language": "fr"})) == ["Soupe", "Pie"]


    def test_diet_filter(client):
        assert names(client.get("/menu?diet=vegan")) == ["Soup"]


    @pytest.mark.parametrize("dish, cents, status", [(1, 650, 204), (1, 0, 400), (9, 650, 404)])
    def test_set_price(client, dish, cents, status):
        assert client.put(f"/dishes/{dish}/price", json={"cents": cents}).status_code == status


    def test_repeat_visits_do_not_reach_the_repo(client, repo):
        assert client.get("/menu").get_json() == client.get("/menu").get_json()
        assert repo.dishes.call_count == 1


    def test_filtered_and_full_menus_do_not_mix(client):
        assert names(client.get("/menu?diet=vegan")) == ["Soup"]
        assert names(client.get("/menu")) == ["Soup", "Pie"]


    def test_price_change_shows_at_once(client):
        client.get("/menu")
        client.put("/dishes/1/price", json={"cents": 650})
        assert client.get("/menu").get_json()[0]["cents"] == 650
wrong:
  menuboard/web.py: |
    from flask import Flask, abort, jsonify, request

    LANGUAGES = ["en", "fr"]


    def language():
        return request.accept_languages.best_match(LANGUAGES, default="en")


    def present(dish, lang):
        return {"id": dish["id"], "name": dish["names"].get(lang, dish["names"]["en"]), "cents": dish["cents"]}


    def create_app(repo):
        app = Flask(__name__)
        cache = {}

        @app.get("/menu")
        def menu():
            key = request.full_path
            if key not in cache:
                dishes = repo.dishes()
                if request.args.get("diet"):
                    dishes = [dish for dish in dishes if request.args["diet"] in dish["diets"]]
                cache[key] = [present(dish, language()) for dish in dishes]
            return jsonify(cache[key])

        @app.put("/dishes/<int:dish_id>/price")
        def set_price(dish_id):
            cents = request.get_json().get("cents")
            if not isinstance(cents, int) or cents <= 0:
                abort(400)
            if not repo.set_price(dish_id, cents):
                abort(404)
            cache.clear()
            return "", 204

        return app
  tests/test_web.py: |
    from unittest.mock import Mock

    import pytest

    from menuboard.repo import MemoryRepo
    from menuboard.web import create_app

    DISHES = [
        {"id": 1, "names": {"en": "Soup", "fr": "Soupe"}, "cents": 600, "diets": ["vegan"]},
        {"id": 2, "names": {"en": "Pie"}, "cents": 1100, "diets": []},
    ]


    @pytest.fixture
    def repo():
        return Mock(wraps=MemoryRepo(DISHES))


    @pytest.fixture
    def client(repo):
        return create_app(repo).test_client()


    def names(response):
        return [dish["name"] for dish in response.get_json()]


    def test_menu(client):
        assert names(client.get("/menu")) == ["Soup", "Pie"]


    def test_french_falls_back_to_english(client):
        assert names(client.get("/menu", headers={"Accept-Language": "fr"})) == ["Soupe", "Pie"]


    def test_diet_filter(client):
        assert names(client.get("/menu?diet=vegan")) == ["Soup"]


    @pytest.mark.parametrize("dish, cents, status", [(1, 650, 204), (1, 0, 400), (9, 650, 404)])
    def test_set_price(client, dish, cents, status):
        assert client.put(f"/dishes/{dish}/price", json={"cents": cents}).status_code == status


    def test_repeat_visits_do_not_reach_the_repo(client, repo):
        assert client.get("/menu").get_json() == client.get("/menu").get_json()
        assert repo.dishes.call_count == 1


    def test_filtered_and_full_menus_do_not_mix(client):
        assert names(client.get("/menu?diet=vegan")) == ["Soup"]
        assert names(client.get("/menu")) == ["Soup", "Pie"]


    def test_price_change_shows_at_once(client):
        client.get("/menu")
        client.put("/dishes/1/price", json={"cents": 650})
        assert client.get("/menu").get_json()[0]["cents"] == 650
proof: |
  from menuboard.repo import MemoryRepo
  from menuboard.web import create_app


  def test_each_visitor_gets_their_language():
      repo = MemoryRepo([{"id": 1, "names": {"en": "Soup", "fr": "Soupe"}, "cents": 1, "diets": []}])
      client = create_app(repo).test_client()
      client.get("/menu", headers={"Accept-Language": "fr"})
      assert client.get("/menu", headers={"Accept-Language": "en"}).get_json()[0]["name"] == "Soup"
