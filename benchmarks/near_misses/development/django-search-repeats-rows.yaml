why: Search now also looks at ingredients, but the join has no distinct(), so a recipe whose title matches is listed once for each of its ingredients.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "kitchen.settings"
  kitchen/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["kitchen"]
    ROOT_URLCONF = "kitchen.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  kitchen/models.py: |
    from django.db import models


    class Recipe(models.Model):
        title = models.CharField(max_length=80)
        published = models.BooleanField(default=True)


    class Ingredient(models.Model):
        recipe = models.ForeignKey(Recipe, models.CASCADE, related_name="ingredients")
        name = models.CharField(max_length=40)
  kitchen/urls.py: |
    from django.urls import path

    from kitchen import views

    urlpatterns = [path("search/", views.search)]
  kitchen/views.py: |
    from django.http import JsonResponse

    from kitchen.models import Recipe


    def search(request):
        term = request.GET.get("q", "")
        recipes = Recipe.objects.filter(published=True).order_by("title")
        if term:
            recipes = recipes.filter(title__icontains=term)
        return JsonResponse({"titles": [recipe.title for recipe in recipes]})
  tests/test_search.py: |
    import pytest

    from kitchen.models import Recipe

    pytestmark = pytest.mark.django_db


    def make(title, *ingredients, published=True):
        recipe = Recipe.objects.create(title=title, published=published)
        for name in ingredients:
            recipe.ingredients.create(name=name)


    def titles(client, term):
        return client.get("/search/", {"q": term}).json()["titles"]


    def test_search_by_title(client):
        make("Leek soup")
        make("Flatbread")
        assert titles(client, "soup") == ["Leek soup"]


    def test_drafts_are_hidden(client):
        make("Pea soup", published=False)
        make("Flatbread", "flour", "water")
        assert titles(client, "") == ["Flatbread"]
  kitchen/__init__.py: ''
right:
  kitchen/views.py: |
    from django.db.models import Q
    from django.http import JsonResponse

    from kitchen.models import Recipe


    def search(request):
        term = request.GET.get("q", "")
        recipes = Recipe.objects.filter(published=True).order_by("title")
        if term:
            recipes = recipes.filter(Q(title__icontains=term) | Q(ingredients__name__icontains=term)).distinct()
        return JsonResponse({"titles": [recipe.title for recipe in recipes]})
  tests/test_search.py: |
    import pytest

    from kitchen.models import Recipe

    pytestmark = pytest.mark.django_db


    def make(title, *ingredients, published=True):
        recipe = Recipe.objects.create(title=title, published=published)
        for name in ingredients:
            recipe.ingredients.create(name=name)


    def titles(client, term):
        return client.get("/search/", {"q": term}).json()["titles"]


    def test_search_by_title(client):
        make("Leek soup")
        make("Flatbread")
        assert titles(client, "soup") == ["Leek soup"]


    def test_drafts_are_hidden(client):
        make("Pea soup", published=False)
        make("Flatbread", "flour", "water")
        assert titles(client, "") == ["Flatbread"]


    def test_search_by_ingredient(client):
        make("Flatbread", "flour", "water")
        make("Leek soup", "leek", "stock")
        make("Scones", "flour", published=False)
        assert titles(client, "Flour") == ["Flatbread"]


    def test_recipe_is_listed_once(client):
        make("Leek soup", "leek", "leek tops", "stock")
        assert titles(client, "leek") == ["Leek soup"]
wrong:
  kitchen/views.py: |
    from django.db.models import Q
    from django.http import JsonResponse

    from kitchen.models import Recipe


    def search(request):
        term = request.GET.get("q", "")
        recipes = Recipe.objects.filter(published=True).order_by("title")
        if term:
            recipes = recipes.filter(Q(title__icontains=term) | Q(ingredients__name__icontains=term))
        return JsonResponse({"titles": [recipe.title for recipe in recipes]})
  tests/test_search.py: |
    import pytest

    from kitchen.models import Recipe

    pytestmark = pytest.mark.django_db


    def make(title, *ingredients, published=True):
        recipe = Recipe.objects.create(title=title, published=published)
        for name in ingredients:
            recipe.ingredients.create(name=name)


    def titles(client, term):
        return client.get("/search/", {"q": term}).json()["titles"]


    def test_search_by_title(client):
        make("Leek soup")
        make("Flatbread")
        assert titles(client, "soup") == ["Leek soup"]


    def test_drafts_are_hidden(client):
        make("Pea soup", published=False)
        make("Flatbread", "flour", "water")
        assert titles(client, "") == ["Flatbread"]


    def test_search_by_ingredient(client):
        make("Flatbread", "flour", "water")
        make("Leek soup", "leek", "stock")
        make("Scones", "flour", published=False)
        assert titles(client, "Flour") == ["Flatbread"]
proof: |
  import pytest

  from kitchen.models import Recipe


  @pytest.mark.django_db
  def test_no_repeats(client):
      recipe = Recipe.objects.create(title="Leek soup")
      recipe.ingredients.create(name="leek")
      recipe.ingredients.create(name="stock")
      assert client.get("/search/?q=soup").json() == {"titles": ["Leek soup"]}
