why: The loop that closes a project's issues becomes one queryset update, which bypasses Issue.save(), so the closed issues keep their assignee.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "tracker.settings"
  tracker/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["tracker"]
    ROOT_URLCONF = "tracker.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  tracker/models.py: |
    from django.db import models


    class Issue(models.Model):
        project = models.SlugField()
        closed = models.BooleanField(default=False)
        assignee = models.CharField(max_length=40, blank=True)

        def save(self, *args, **kwargs):
            if self.closed:
                self.assignee = ""
            super().save(*args, **kwargs)
  tracker/urls.py: |
    from django.urls import path

    from tracker import views

    urlpatterns = [
        path("projects/<slug:project>/close/", views.close_project),
        path("workload/<assignee>/", views.workload),
    ]
  tracker/views.py: |
    from django.http import JsonResponse
    from django.views.decorators.http import require_POST

    from tracker.models import Issue


    @require_POST
    def close_project(request, project):
        count = 0
        for issue in Issue.objects.filter(project=project, closed=False):
            issue.closed = True
            issue.save()
            count += 1
        return JsonResponse({"closed": count})


    def workload(request, assignee):
        return JsonResponse({"issues": Issue.objects.filter(assignee=assignee).count()})
  tests/test_views.py: |
    from django.test import TestCase

    from tracker.models import Issue


    class ProjectTest(TestCase):
        def setUp(self):
            Issue.objects.create(project="site", assignee="design")
            Issue.objects.create(project="site", closed=True)
            Issue.objects.create(project="shop", assignee="design")

        def test_close_project(self):
            self.assertEqual(self.client.post("/projects/site/close/").json(), {"closed": 1})
            self.assertEqual(Issue.objects.get(closed=False).project, "shop")

        def test_workload(self):
            self.assertEqual(self.client.get("/workload/design/").json(), {"issues": 2})
  tracker/__init__.py: ''
right:
  tracker/views.py: |
    from django.http import JsonResponse
    from django.views.decorators.http import require_POST

    from tracker.models import Issue


    @require_POST
    def close_project(request, project):
        # update() does not call Issue.save(), so the assignee is cleared here.
        count = Issue.objects.filter(project=project, closed=False).update(closed=True, assignee="")
        return JsonResponse({"closed": count})


    def workload(request, assignee):
        return JsonResponse({"issues": Issue.objects.filter(assignee=assignee).count()})
  tests/test_views.py: |
    from django.test import TestCase

    from tracker.models import Issue


    class ProjectTest(TestCase):
        def setUp(self):
            Issue.objects.create(project="site", assignee="design")
            Issue.objects.create(project="site", closed=True)
            Issue.objects.create(project="shop", assignee="design")

        def test_close_project(self):
            self.assertEqual(self.client.post("/projects/site/close/").json(), {"closed": 1})
            self.assertEqual(Issue.objects.get(closed=False).project, "shop")

        def test_workload(self):
            self.assertEqual(self.client.get("/workload/design/").json(), {"issues": 2})

        def test_closing_takes_one_query(self):
            with self.assertNumQueries(1):
                self.client.post("/projects/site/close/")

        def test_closing_frees_the_assignee(self):
            self.client.post("/projects/site/close/")
            self.assertEqual(self.client.get("/workload/design/").json(), {"issues": 1})
wrong:
  tracker/views.py: |
    from django.http import JsonResponse
    from django.views.decorators.http import require_POST

    from tracker.models import Issue


    @require_POST
    def close_project(request, project):
        count = Issue.objects.filter(project=project, closed=False).update(closed=True)
        return JsonResponse({"closed": count})


    def workload(request, assignee):
        return JsonResponse({"issues": Issue.objects.filter(assignee=assignee).count()})
  tests/test_views.py: |
    from django.test import TestCase

    from tracker.models import Issue


    class ProjectTest(TestCase):
        def setUp(self):
            Issue.objects.create(project="site", assignee="design")
            Issue.objects.create(project="site", closed=True)
            Issue.objects.create(project="shop", assignee="design")

        def test_close_project(self):
            self.assertEqual(self.client.post("/projects/site/close/").json(), {"closed": 1})
            self.assertEqual(Issue.objects.get(closed=False).project, "shop")

        def test_workload(self):
            self.assertEqual(self.client.get("/workload/design/").json(), {"issues": 2})

        def test_closing_takes_one_query(self):
            with self.assertNumQueries(1):
                self.client.post("/projects/site/close/")
proof: |
  import pytest

  from tracker.models import Issue


  @pytest.mark.django_db
  def test_closed_issue_is_not_workload(client):
      Issue.objects.create(project="site", assignee="design")
      client.post("/projects/site/close/")
      assert client.get("/workload/design/").json() == {"issues": 0}
