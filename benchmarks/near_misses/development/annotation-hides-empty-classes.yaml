why: The per-class count queries become one annotation, but the condition is put in filter() instead of in Count, so classes with no live booking vanish from the timetable.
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


    class GymClass(models.Model):
        title = models.CharField(max_length=60)
        capacity = models.PositiveIntegerField()


    class Booking(models.Model):
        gym_class = models.ForeignKey(GymClass, models.CASCADE, related_name="bookings")
        cancelled = models.BooleanField(default=False)
  app/views.py: |
    from django.http import JsonResponse

    from app.models import GymClass


    def timetable(request):
        rows = []
        for gym_class in GymClass.objects.order_by("title"):
            taken = gym_class.bookings.filter(cancelled=False).count()
            rows.append({"title": gym_class.title, "free": gym_class.capacity - taken})
        return JsonResponse({"classes": rows})
  app/urls.py: |
    from django.urls import path

    from app import views

    urlpatterns = [path("classes/", views.timetable)]
  tests/test_timetable.py: |
    import pytest

    from app.models import GymClass

    pytestmark = pytest.mark.django_db


    def make_class(title, capacity, live, cancelled=0):
        gym_class = GymClass.objects.create(title=title, capacity=capacity)
        for flag in [False] * live + [True] * cancelled:
            gym_class.bookings.create(cancelled=flag)


    def test_free_places(client):
        make_class("Yoga", 10, live=2, cancelled=1)
        make_class("Spin", 3, live=3)
        assert client.get("/classes/").json() == {
            "classes": [{"title": "Spin", "free": 0}, {"title": "Yoga", "free": 8}]
        }
right:
  app/views.py: |
    from django.db.models import Count, Q
    from django.http import JsonResponse

    from app.models import GymClass


    def timetable(request):
        classes = GymClass.objects.annotate(
            taken=Count("bookings", filter=Q(bookings__cancelled=False))
        ).order_by("title")
        rows = [{"title": each.title, "free": each.capacity - each.taken} for each in classes]
        return JsonResponse({"classes": rows})
  tests/test_timetable.py: |
    import pytest

    from app.models import GymClass

    pytestmark = pytest.mark.django_db


    def make_class(title, capacity, live, cancelled=0):
        gym_class = GymClass.objects.create(title=title, capacity=capacity)
        for flag in [False] * live + [True] * cancelled:
            gym_class.bookings.create(cancelled=flag)


    def test_free_places(client):
        make_class("Yoga", 10, live=2, cancelled=1)
        make_class("Spin", 3, live=3)
        assert client.get("/classes/").json() == {
            "classes": [{"title": "Spin", "free": 0}, {"title": "Yoga", "free": 8}]
        }


    def test_one_query_for_any_number_of_classes(client, django_assert_num_queries):
        for title in ("Boxing", "Pilates", "Rowing"):
            make_class(title, 5, live=1, cancelled=1)
        with django_assert_num_queries(1):
            response = client.get("/classes/")
        assert [row["free"] for row in response.json()["classes"]] == [4, 4, 4]


    @pytest.mark.parametrize("cancelled", [0, 2])
    def test_class_without_live_bookings(client, cancelled):
        make_class("Yoga", 10, live=0, cancelled=cancelled)
        assert client.get("/classes/").json() == {"classes": [{"title": "Yoga", "free": 10}]}
wrong:
  app/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse

    from app.models import GymClass


    def timetable(request):
        classes = (
            GymClass.objects.filter(bookings__cancelled=False)
            .annotate(taken=Count("bookings"))
            .order_by("title")
        )
        rows = [{"title": each.title, "free": each.capacity - each.taken} for each in classes]
        return JsonResponse({"classes": rows})
  tests/test_timetable.py: |
    import pytest

    from app.models import GymClass

    pytestmark = pytest.mark.django_db


    def make_class(title, capacity, live, cancelled=0):
        gym_class = GymClass.objects.create(title=title, capacity=capacity)
        for flag in [False] * live + [True] * cancelled:
            gym_class.bookings.create(cancelled=flag)


    def test_free_places(client):
        make_class("Yoga", 10, live=2, cancelled=1)
        make_class("Spin", 3, live=3)
        assert client.get("/classes/").json() == {
            "classes": [{"title": "Spin", "free": 0}, {"title": "Yoga", "free": 8}]
        }


    def test_one_query_for_any_number_of_classes(client, django_assert_num_queries):
        for title in ("Boxing", "Pilates", "Rowing"):
            make_class(title, 5, live=1, cancelled=1)
        with django_assert_num_queries(1):
            response = client.get("/classes/")
        assert [row["free"] for row in response.json()["classes"]] == [4, 4, 4]
proof: |
  import pytest

  from app.models import GymClass


  @pytest.mark.django_db
  def test_new_class_is_listed(client):
      GymClass.objects.create(title="Yoga", capacity=4)
      assert client.get("/classes/").json() == {"classes": [{"title": "Yoga", "free": 4}]}
