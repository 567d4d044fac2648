why: The new search by serial number ORs in a queryset built from all assets, so a serial match returns retired assets and assets of other sites.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "assets.settings"
  assets/__init__.py: |
    """Equipment register."""
  assets/settings.py: |
    SECRET_KEY = "test-only"
    INSTALLED_APPS = ["assets"]
    ROOT_URLCONF = "assets.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  assets/models.py: |
    from django.db import models


    class Site(models.Model):
        slug = models.SlugField(unique=True)


    class Asset(models.Model):
        site = models.ForeignKey(Site, on_delete=models.CASCADE, related_name="assets")
        name = models.CharField(max_length=80)
        serial = models.CharField(max_length=40)
        retired = models.BooleanField(default=False)

        class Meta:
            ordering = ["name"]

        def as_dict(self):
            return {"name": self.name, "serial": self.serial}
  assets/urls.py: |
    from django.urls import path

    from assets import views

    urlpatterns = [path("sites/<slug:slug>/assets/", views.asset_list)]
  assets/views.py: |
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET

    from assets.models import Asset, Site


    @require_GET
    def asset_list(request, slug):
        site = get_object_or_404(Site, slug=slug)
        assets = Asset.objects.filter(site=site, retired=False)
        term = request.GET.get("q", "").strip()
        if term:
            assets = assets.filter(name__icontains=term)
        return JsonResponse({"results": [asset.as_dict() for asset in assets]})
  tests/test_views.py: |
    import pytest

    from assets.models import Asset, Site


    @pytest.fixture(autouse=True)
    def register(db):
        north = Site.objects.create(slug="north")
        south = Site.objects.create(slug="south")
        Asset.objects.create(site=north, name="Pallet truck", serial="PT-1001")
        Asset.objects.create(site=north, name="Drill", serial="DRILL-77")
        Asset.objects.create(site=north, name="Old ladder", serial="LD-3", retired=True)
        Asset.objects.create(site=south, name="Fork truck", serial="FT-2002")


    def names(client, site="north", **params):
        response = client.get(f"/sites/{site}/assets/", params)
        assert response.status_code == 200
        return [row["name"] for row in response.json()["results"]]


    def test_lists_active_assets_of_the_site(client):
        assert names(client) == ["Drill", "Pallet truck"]
        assert names(client, "south") == ["Fork truck"]


    def test_search_by_name(client):
        assert names(client, q="TRUCK") == ["Pallet truck"]


    def test_blank_search_lists_everything(client):
        assert names(client, q="  ") == ["Drill", "Pallet truck"]


    def test_unknown_site(client):
        assert client.get("/sites/east/assets/").status_code == 404


    def test_post_is_refused(client):
        assert client.post("/sites/north/assets/").status_code == 405
right:
  assets/views.py: |
    from django.db.models import Q
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET

    from assets.models import Asset, Site


    @require_GET
    def asset_list(request, slug):
        site = get_object_or_404(Site, slug=slug)
        assets = Asset.objects.filter(site=site, retired=False)
        term = request.GET.get("q", "").strip()
        if term:
            assets = assets.filter(Q(name__icontains=term) | Q(serial__istartswith=term))
        return JsonResponse({"results": [asset.as_dict() for asset in assets]})
  tests/test_views.py: |
    import pytest

    from assets.models import Asset, Site


    @pytest.fixture(autouse=True)
    def register(db):
        north = Site.objects.create(slug="north")
        south = Site.objects.create(slug="south")
        Asset.objects.create(site=north, name="Pallet truck", serial="PT-1001")
        Asset.objects.create(site=north, name="Drill", serial="DRILL-77")
        Asset.objects.create(site=north, name="Old ladder", serial="LD-3", retired=True)
        Asset.objects.create(site=south, name="Fork truck", serial="FT-2002")


    def names(client, site="north", **params):
        response = client.get(f"/sites/{site}/assets/", params)
        assert response.status_code == 200
        return [row["name"] for row in response.json()["results"]]


    def test_lists_active_assets_of_the_site(client):
        assert names(client) == ["Drill", "Pallet truck"]
        assert names(client, "south") == ["Fork truck"]


    def test_search_by_name(client):
        assert names(client, q="TRUCK") == ["Pallet truck"]


    def test_blank_search_lists_everything(client):
        assert names(client, q="  ") == ["Drill", "Pallet truck"]


    def test_unknown_site(client):
        assert client.get("/sites/east/assets/").status_code == 404


    def test_post_is_refused(client):
        assert client.post("/sites/north/assets/").status_code == 405


    @pytest.mark.parametrize("term", ["PT-1001", "pt-10"])
    def test_search_by_start_of_serial(client, term):
        assert names(client, q=term) == ["Pallet truck"]


    def test_middle_of_serial_does_not_match(client):
        assert names(client, q="1001") == []


    def test_match_on_name_and_serial_is_listed_once(client):
        assert names(client, q="drill") == ["Drill"]
wrong:
  assets/views.py: |
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET

    from assets.models import Asset, Site


    @require_GET
    def asset_list(request, slug):
        site = get_object_or_404(Site, slug=slug)
        assets = Asset.objects.filter(site=site, retired=False)
        term = request.GET.get("q", "").strip()
        if term:
            by_name = assets.filter(name__icontains=term)
            by_serial = Asset.objects.filter(serial__istartswith=term)
            assets = by_name | by_serial
        return JsonResponse({"results": [asset.as_dict() for asset in assets]})
  tests/test_views.py: |
    import pytest

    from assets.models import Asset, Site


    @pytest.fixture(autouse=True)
    def register(db):
        north = Site.objects.create(slug="north")
        south = Site.objects.create(slug="south")
        Asset.objects.create(site=north, name="Pallet truck", serial="PT-1001")
        Asset.objects.create(site=north, name="Drill", serial="DRILL-77")
        Asset.objects.create(site=north, name="Old ladder", serial="LD-3", retired=True)
        Asset.objects.create(site=south, name="Fork truck", serial="FT-2002")


    def names(client, site="north", **params):
        response = client.get(f"/sites/{site}/assets/", params)
        assert response.status_code == 200
        return [row["name"] for row in response.json()["results"]]


    def test_lists_active_assets_of_the_site(client):
        assert names(client) == ["Drill", "Pallet truck"]
        assert names(client, "south") == ["Fork truck"]


    def test_search_by_name(client):
        assert names(client, q="TRUCK") == ["Pallet truck"]


    def test_blank_search_lists_everything(client):
        assert names(client, q="  ") == ["Drill", "Pallet truck"]


    def test_unknown_site(client):
        assert client.get("/sites/east/assets/").status_code == 404


    def test_post_is_refused(client):
        assert client.post("/sites/north/assets/").status_code == 405


    @pytest.mark.parametrize("term", ["PT-1001", "pt-10"])
    def test_search_by_start_of_serial(client, term):
        assert names(client, q=term) == ["Pallet truck"]


    def test_middle_of_serial_does_not_match(client):
        assert names(client, q="1001") == []


    def test_match_on_name_and_serial_is_listed_once(client):
        assert names(client, q="drill") == ["Drill"]
proof: |
  from assets.models import Asset, Site


  def test_search_stays_inside_the_site(client, db):
      Site.objects.create(slug="north")
      south = Site.objects.create(slug="south")
      Asset.objects.create(site=south, name="Fork truck", serial="FT-2002")
      assert client.get("/sites/north/assets/", {"q": "FT-2002"}).json() == {"results": []}
