why: Pinning is done by putting order_by("-pinned") on the feed query, which replaces the model's newest-first ordering, so notices within each group come back oldest first.
base:
  pyproject.toml: |
    [project]
    name = "noticeboard"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "noticeboard.settings"
  noticeboard/__init__.py: |
    """The noticeboard application."""
  noticeboard/settings.py: |
    SECRET_KEY = "test-only"
    INSTALLED_APPS = ["noticeboard"]
    ROOT_URLCONF = "noticeboard.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  noticeboard/models.py: |
    from django.db import models


    class Notice(models.Model):
        building = models.SlugField()
        title = models.CharField(max_length=120)
        posted_on = models.DateField()
        withdrawn = models.BooleanField(default=False)

        class Meta:
            ordering = ["-posted_on", "-id"]
  noticeboard/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [
        path("<slug:building>/notices/", views.feed),
        path("<slug:building>/notices/<int:pk>/withdraw/", views.withdraw),
    ]
  noticeboard/views.py: |
    from django.core.paginator import Paginator
    from django.http import HttpResponse, JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from .models import Notice

    PAGE_SIZE = 3


    def feed(request, building):
        notices = Notice.objects.filter(building=building, withdrawn=False)
        if query := request.GET.get("q"):
            notices = notices.filter(title__icontains=query)
        page = Paginator(notices, PAGE_SIZE).get_page(request.GET.get("page"))
        return JsonResponse({"titles": [notice.title for notice in page], "more": page.has_next()})


    @require_POST
    def withdraw(request, building, pk):
        notice = get_object_or_404(Notice, building=building, pk=pk)
        notice.withdrawn = True
        notice.save(update_fields=["withdrawn"])
        return HttpResponse(status=204)
  tests/test_feed.py: |
    from datetime import date

    from django.test import TestCase

    from noticeboard.models import Notice


    def post(title, day=1, building="north", **extra):
        return Notice.objects.create(building=building, title=title, posted_on=date(2023, 4, day), **extra)


    class FeedTests(TestCase):
        def feed(self, **params):
            return self.client.get("/north/notices/", params).json()

        def test_only_this_building(self):
            post("Lift repair")
            post("Bins", building="south")
            self.assertEqual(self.feed()["titles"], ["Lift repair"])

        def test_search(self):
            post("Lift repair")
            post("Bins")
            self.assertEqual(self.feed(q="LIFT")["titles"], ["Lift repair"])

        def test_paging(self):
            for day in range(1, 5):
                post(f"Notice {day}", day)
            self.assertTrue(self.feed()["more"])
            self.assertEqual(len(self.feed(page=2)["titles"]), 1)

        def test_withdraw(self):
            notice = post("Lift repair")
            self.assertEqual(self.client.post(f"/north/notices/{notice.pk}/withdraw/").status_code, 204)
            self.assertEqual(self.feed()["titles"], [])
right:
  noticeboard/models.py: |
    from django.db import models


    class Notice(models.Model):
        building = models.SlugField()
        title = models.CharField(max_length=120)
        posted_on = models.DateField()
        withdrawn = models.BooleanField(default=False)
        pinned = models.BooleanField(default=False)

        class Meta:
            ordering = ["-pinned", "-posted_on", "-id"]
  tests/test_feed.py: |
    from datetime import date

    from django.test import TestCase

    from noticeboard.models import Notice


    def post(title, day=1, building="north", **extra):
        return Notice.objects.create(building=building, title=title, posted_on=date(2023, 4, day), **extra)


    class FeedTests(TestCase):
        def feed(self, **params):
            return self.client.get("/north/notices/", params).json()

        def test_only_this_building(self):
            post("Lift repair")
            post("Bins", building="south")
            self.assertEqual(self.feed()["titles"], ["Lift repair"])

        def test_search(self):
            post("Lift repair")
            post("Bins")
            self.assertEqual(self.feed(q="LIFT")["titles"], ["Lift repair"])

        def test_paging(self):
            for day in range(1, 5):
                post(f"Notice {day}", day)
            self.assertTrue(self.feed()["more"])
            self.assertEqual(len(self.feed(page=2)["titles"]), 1)

        def test_withdraw(self):
            notice = post("Lift repair")
            self.assertEqual(self.client.post(f"/north/notices/{notice.pk}/withdraw/").status_code, 204)
            self.assertEqual(self.feed()["titles"], [])

        def test_pinned_notice_comes_before_newer_ones(self):
            post("Bins", 9)
            post("Fire drill", 2, pinned=True)
            self.assertEqual(self.feed()["titles"], ["Fire drill", "Bins"])

        def test_old_pinned_notice_is_on_the_first_page_only(self):
            for day in range(2, 7):
                post(f"Notice {day}", day)
            post("House rules", 1, pinned=True)
            self.assertEqual(self.feed()["titles"][0], "House rules")
            self.assertNotIn("House rules", self.feed(page=2)["titles"])

        def test_withdrawn_pinned_notice_is_hidden(self):
            post("Fire drill", pinned=True, withdrawn=True)
            self.assertEqual(self.feed()["titles"], [])
wrong:
  noticeboard/models.py: |
    from django.db import models


    class Notice(models.Model):
        building = models.SlugField()
        title = models.CharField(max_length=120)
        posted_on = models.DateField()
        withdrawn = models.BooleanField(default=False)
        pinned = models.BooleanField(default=False)

        class Meta:
            ordering = ["-posted_on", "-id"]
  noticeboard/views.py: |
    from django.core.paginator import Paginator
    from django.http import HttpResponse, JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from .models import Notice

    PAGE_SIZE = 3


    def feed(request, building):
        notices = Notice.objects.filter(building=building, withdrawn=False).order_by("-pinned")
        if query := request.GET.get("q"):
            notices = notices.filter(title__icontains=query)
        page = Paginator(notices, PAGE_SIZE).get_page(request.GET.get("page"))
        return JsonResponse({"titles": [notice.title for notice in page], "more": page.has_next()})


    @require_POST
    def withdraw(request, building, pk):
        notice = get_object_or_404(Notice, building=building, pk=pk)
        notice.withdrawn = True
        notice.save(update_fields=["withdrawn"])
        return HttpResponse(status=204)
  tests/test_feed.py: |
    from datetime import date

    from django.test import TestCase

    from noticeboard.models import Notice


    def post(title, day=1, building="north", **extra):
        return Notice.objects.create(building=building, title=title, posted_on=date(2023, 4, day), **extra)


    class FeedTests(TestCase):
        def feed(self, **params):
            return self.client.get("/north/notices/", params).json()

        def test_only_this_building(self):
            post("Lift repair")
            post("Bins", building="south")
            self.assertEqual(self.feed()["titles"], ["Lift repair"])

        def test_search(self):
            post("Lift repair")
            post("Bins")
            self.assertEqual(self.feed(q="LIFT")["titles"], ["Lift repair"])

        def test_paging(self):
            for day in range(1, 5):
                post(f"Notice {day}", day)
            self.assertTrue(self.feed()["more"])
            self.assertEqual(len(self.feed(page=2)["titles"]), 1)

        def test_withdraw(self):
            notice = post("Lift repair")
            self.assertEqual(self.client.post(f"/north/notices/{notice.pk}/withdraw/").status_code, 204)
            self.assertEqual(self.feed()["titles"], [])

        def test_pinned_notice_comes_before_newer_ones(self):
            post("Bins", 9)
            post("Fire drill", 2, pinned=True)
            self.assertEqual(self.feed()["titles"], ["Fire drill", "Bins"])

        def test_old_pinned_notice_is_on_the_first_page_only(self):
            for day in range(2, 7):
                post(f"Notice {day}", day)
            post("House rules", 1, pinned=True)
            self.assertEqual(self.feed()["titles"][0], "House rules")
            self.assertNotIn("House rules", self.feed(page=2)["titles"])

        def test_withdrawn_pinned_notice_is_hidden(self):
            post("Fire drill", pinned=True, withdrawn=True)
            self.assertEqual(self.feed()["titles"], [])
proof: |
  from datetime import date

  import pytest

  from noticeboard.models import Notice


  @pytest.mark.django_db
  def test_newest_first(client):
      for day in (1, 2, 3):
          Notice.objects.create(building="north", title=str(day), posted_on=date(2023, 4, day))
      assert client.get("/north/notices/").json()["titles"] == ["3", "2", "1"]
