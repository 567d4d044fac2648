request: Let the shopping list take a number of guests and scale each recipe to it.
why: Scaling changes the ingredient objects shared with the cookbook through a shallow copy, so every later list from the same book has the wrong quantities.
base:
  pyproject.toml: |
    [project]
    name = "kitchen"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  kitchen/__init__.py: |
    """Recipes and shopping lists."""
  kitchen/recipes.py: |
    from dataclasses import dataclass


    @dataclass
    class Ingredient:
        name: str
        grams: float


    @dataclass
    class Recipe:
        title: str
        serves: int
        ingredients: list


    class Cookbook:
        def __init__(self, data):
            self._recipes = {}
            for title, entry in data.items():
                items = [Ingredient(name, grams) for name, grams in entry["ingredients"].items()]
                self._recipes[title] = Recipe(title, entry["serves"], items)

        def get(self, title):
            if title not in self._recipes:
                raise LookupError(f"no recipe for {title}")
            return self._recipes[title]
  kitchen/shopping.py: |
    from collections import Counter


    def shopping_list(book, titles, pantry=None):
        """Grams to buy of each ingredient, less what the pantry holds."""
        needed = Counter()
        for title in titles:
            recipe = book.get(title)
            for item in recipe.ingredients:
                needed[item.name] += item.grams
        return dict(needed - Counter(pantry or {}))


    def format_list(items):
        return [f"{grams:g} g {name}" for name, grams in sorted(items.items())]
  tests/test_shopping.py: |
    import pytest

    from kitchen.recipes import Cookbook
    from kitchen.shopping import format_list, shopping_list


    @pytest.fixture
    def book():
        return Cookbook({
            "scones": {"serves": 4, "ingredients": {"flour": 200, "butter": 50}},
            "flatbread": {"serves": 2, "ingredients": {"flour": 150}},
        })


    def test_adds_up_ingredients(book):
        assert shopping_list(book, ["scones", "flatbread"]) == {"flour": 350, "butter": 50}


    def test_pantry(book):
        assert shopping_list(book, ["scones"], {"flour": 50, "butter": 250}) == {"flour": 150}


    def test_unknown_recipe(book):
        with pytest.raises(LookupError):
            shopping_list(book, ["soup"])


    def test_format():
        assert format_list({"salt": 2.5, "flour": 100.0}) == ["100 g flour", "2.5 g salt"]
right:
  tests/test_shopping.py: |
    import pytest

    from kitchen.recipes import Cookbook
    from kitchen.shopping import format_list, shopping_list


    @pytest.fixture
    def book():
        return Cookbook({
            "scones": {"serves": 4, "ingredients": {"flour": 200, "butter": 50}},
            "flatbread": {"serves": 2, "ingredients": {"flour": 150}},
        })


    def test_adds_up_ingredients(book):
        assert shopping_list(book, ["scones", "flatbread"]) == {"flour": 350, "butter": 50}


    def test_pantry(book):
        assert shopping_list(book, ["scones"], {"flour": 50, "butter": 250}) == {"flour": 150}


    def test_unknown_recipe(book):
        with pytest.raises(LookupError):
            shopping_list(book, ["soup"])


    def test_format():
        assert format_list({"salt": 2.5, "flour": 100.0}) == ["100 g flour", "2.5 g salt"]


    @pytest.mark.parametrize(
        "guests, expected",
        [(8, {"flour": 1000, "butter": 100}), (2, {"flour": 250, "butter": 25})],
    )
    def test_scales_to_guests(book, guests, expected):
        assert shopping_list(book, ["scones", "flatbread"], guests=guests) == expected


    def test_needs_a_guest(book):
        with pytest.raises(ValueError):
            shopping_list(book, ["scones"], guests=0)
  kitchen/shopping.py: |
    from collections import Counter


    def shopping_list(book, titles, pantry=None, guests=None):
        """Grams to buy of each ingredient, less what the pantry holds."""
        needed = Counter()
        for title in titles:
            recipe = book.get(title)
            if guests is not None:
                recipe = recipe.scaled(guests)
            for item in recipe.ingredients:
                needed[item.name] += item.grams
        return dict(needed - Counter(pantry or {}))


    def format_list(items):
        return [f"{grams:g} g {name}" for name, grams in sorted(items.items())]
  kitchen/recipes.py: |
    from dataclasses import dataclass


    @dataclass
    class Ingredient:
        name: str
        grams: float


    @dataclass
    class Recipe:
        title: str
        serves: int
        ingredients: list

        def scaled(self, serves):
            if serves < 1:
                raise ValueError("a recipe must serve at least one")
            factor = serves / self.serves
            items = [Ingredient(item.name, item.grams * factor) for item in self.ingredients]
            return Recipe(self.title, serves, items)


    class Cookbook:
        def __init__(self, data):
            self._recipes = {}
            for title, entry in data.items():
                items = [Ingredient(name, grams) for name, grams in entry["ingredients"].items()]
                self._recipes[title] = Recipe(title, entry["serves"], items)

        def get(self, title):
            if title not in self._recipes:
                raise LookupError(f"no recipe for {title}")
            return self._recipes[title]
wrong:
  tests/test_shopping.py: |
    import pytest

    from kitchen.recipes import Cookbook
    from kitchen.shopping import format_list, shopping_list


    @pytest.fixture
    def book():
        return Cookbook({
            "scones": {"serves": 4, "ingredients": {"flour": 200, "butter": 50}},
            "flatbread": {"serves": 2, "ingredients": {"flour": 150}},
        })


    def test_adds_up_ingredients(book):
        assert shopping_list(book, ["scones", "flatbread"]) == {"flour": 350, "butter": 50}


    def test_pantry(book):
        assert shopping_list(book, ["scones"], {"flour": 50, "butter": 250}) == {"flour": 150}


    def test_unknown_recipe(book):
        with pytest.raises(LookupError):
            shopping_list(book, ["soup"])


    def test_format():
        assert format_list({"salt": 2.5, "flour": 100.0}) == ["100 g flour", "2.5 g salt"]


    @pytest.mark.parametrize(
        "guests, expected",
        [(8, {"flour": 1000, "butter": 100}), (2, {"flour": 250, "butter": 25})],
    )
    def test_scales_to_guests(book, guests, expected):
        assert shopping_list(book, ["scones", "flatbread"], guests=guests) == expected


    def test_needs_a_guest(book):
        with pytest.raises(ValueError):
            shopping_list(book, ["scones"], guests=0)
  kitchen/shopping.py: |
    from collections import Counter


    def shopping_list(book, titles, pantry=None, guests=None):
        """Grams to buy of each ingredient, less what the pantry holds."""
        needed = Counter()
        for title in titles:
            recipe = book.get(title)
            if guests is not None:
                recipe = recipe.scaled(guests)
            for item in recipe.ingredients:
                needed[item.name] += item.grams
        return dict(needed - Counter(pantry or {}))


    def format_list(items):
        return [f"{grams:g} g {name}" for name, grams in sorted(items.items())]
  kitchen/recipes.py: |
    from dataclasses import dataclass


    @dataclass
    class Ingredient:
        name: str
        grams: float


    @dataclass
    class Recipe:
        title: str
        serves: int
        ingredients: list

        def scaled(self, serves):
            if serves < 1:
                raise ValueError("a recipe must serve at least one")
            factor = serves / self.serves
            items = self.ingredients.copy()
            for item in items:
                item.grams *= factor
            return Recipe(self.title, serves, items)


    class Cookbook:
        def __init__(self, data):
            self._recipes = {}
            for title, entry in data.items():
                items = [Ingredient(name, grams) for name, grams in entry["ingredients"].items()]
                self._recipes[title] = Recipe(title, entry["serves"], items)

        def get(self, title):
            if title not in self._recipes:
                raise LookupError(f"no recipe for {title}")
            return self._recipes[title]
