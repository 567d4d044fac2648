why: Closing a repair now writes only its status so that it cannot overwrite a concurrent edit, but update_fields leaves out the auto_now column, so closed repairs never appear in the changes feed.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "app.settings"
  app/__init__.py: |
    """Application package."""
  app/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["app"]
    ROOT_URLCONF = "app.urls"
    USE_TZ = True
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
  app/models.py: |
    from django.db import models


    class Repair(models.Model):
        notes = models.TextField(default="")
        status = models.CharField(max_length=10, default="open")
        modified = models.DateTimeField(auto_now=True)

        def close(self):
            self.status = "closed"
            self.save()
  app/views.py: |
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from app.models import Repair


    @require_POST
    def close(request, pk):
        repair = get_object_or_404(Repair, pk=pk)
        repair.close()
        return JsonResponse({"status": repair.status})


    def changes(request):
        """Polled by the engineers' tablets."""
        changed = Repair.objects.filter(modified__gt=request.GET["since"]).order_by("pk")
        return JsonResponse({"repairs": list(changed.values("id", "status"))})
  app/urls.py: |
    from django.urls import path

    from app import views

    urlpatterns = [
        path("repairs/<int:pk>/close/", views.close),
        path("changes/", views.changes),
    ]
  tests/test_repairs.py: |
    from datetime import datetime, timezone

    import pytest

    from app.models import Repair

    LONG_AGO = datetime(2020, 1, 1, tzinfo=timezone.utc)


    @pytest.fixture
    def repair(db):
        Repair.objects.create(notes="boiler leaks")
        Repair.objects.update(modified=LONG_AGO)
        return Repair.objects.get()


    def test_close(client, repair):
        assert client.post(f"/repairs/{repair.pk}/close/").json() == {"status": "closed"}
        repair.refresh_from_db()
        assert repair.status == "closed"


    def test_changes_lists_only_recent_repairs(client, repair):
        recent = Repair.objects.create()
        response = client.get("/changes/", {"since": "2021-01-01T00:00:00Z"})
        assert response.json() == {"repairs": [{"id": recent.pk, "status": "open"}]}
right:
  app/models.py: |
    from django.db import models


    class Repair(models.Model):
        notes = models.TextField(default="")
        status = models.CharField(max_length=10, default="open")
        modified = models.DateTimeField(auto_now=True)

        def close(self):
            self.status = "closed"
            self.save(update_fields=["status", "modified"])
  tests/test_repairs.py: |
    from datetime import datetime, timezone

    import pytest

    from app.models import Repair

    LONG_AGO = datetime(2020, 1, 1, tzinfo=timezone.utc)


    @pytest.fixture
    def repair(db):
        Repair.objects.create(notes="boiler leaks")
        Repair.objects.update(modified=LONG_AGO)
        return Repair.objects.get()


    def test_close(client, repair):
        assert client.post(f"/repairs/{repair.pk}/close/").json() == {"status": "closed"}
        repair.refresh_from_db()
        assert repair.status == "closed"


    def test_changes_lists_only_recent_repairs(client, repair):
        recent = Repair.objects.create()
        response = client.get("/changes/", {"since": "2021-01-01T00:00:00Z"})
        assert response.json() == {"repairs": [{"id": recent.pk, "status": "open"}]}


    def test_close_keeps_a_concurrent_edit(repair):
        Repair.objects.update(notes="valve replaced")
        repair.close()
        repair.refresh_from_db()
        assert (repair.status, repair.notes) == ("closed", "valve replaced")


    def test_close_counts_as_a_change(client, repair):
        repair.close()
        response = client.get("/changes/", {"since": "2021-01-01T00:00:00Z"})
        assert response.json() == {"repairs": [{"id": repair.pk, "status": "closed"}]}
wrong:
  app/models.py: |
    from django.db import models


    class Repair(models.Model):
        notes = models.TextField(default="")
        status = models.CharField(max_length=10, default="open")
        modified = models.DateTimeField(auto_now=True)

        def close(self):
            self.status = "closed"
            self.save(update_fields=["status"])
  tests/test_repairs.py: |
    from datetime import datetime, timezone

    import pytest

    from app.models import Repair

    LONG_AGO = datetime(2020, 1, 1, tzinfo=timezone.utc)


    @pytest.fixture
    def repair(db):
        Repair.objects.create(notes="boiler leaks")
        Repair.objects.update(modified=LONG_AGO)
        return Repair.objects.get()


    def test_close(client, repair):
        assert client.post(f"/repairs/{repair.pk}/close/").json() == {"status": "closed"}
        repair.refresh_from_db()
        assert repair.status == "closed"


    def test_changes_lists_only_recent_repairs(client, repair):
        recent = Repair.objects.create()
        response = client.get("/changes/", {"since": "2021-01-01T00:00:00Z"})
        assert response.json() == {"repairs": [{"id": recent.pk, "status": "open"}]}


    def test_close_keeps_a_concurrent_edit(repair):
        Repair.objects.update(notes="valve replaced")
        repair.close()
        repair.refresh_from_db()
        assert (repair.status, repair.notes) == ("closed", "valve replaced")
proof: |
  from datetime import datetime, timezone

  from app.models import Repair


  def test_closed_repair_reaches_the_feed(client, db):
      repair = Repair.objects.create()
      Repair.objects.update(modified=datetime(2020, 1, 1, tzinfo=timezone.utc))
      client.post(f"/repairs/{repair.pk}/close/")
      response = client.get("/changes/", {"since": "2021-01-01T00:00:00Z"})
      assert response.json() == {"repairs": [{"id": repair.pk, "status": "closed"}]}
