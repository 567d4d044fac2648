why: Cancelled bookings are filtered out in the workshop query itself, which makes it an inner join, so a workshop with no live booking yet disappears from the listing and cannot be booked.
base:
  pyproject.toml: |
    [project]
    name = "workshops"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "workshops.settings"
  workshops/__init__.py: |
    """The workshops application."""
  workshops/settings.py: |
    SECRET_KEY = "test-only"
    INSTALLED_APPS = ["workshops"]
    ROOT_URLCONF = "workshops.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  workshops/models.py: |
    from django.db import models


    class Workshop(models.Model):
        title = models.CharField(max_length=80)
        capacity = models.PositiveIntegerField()
        published = models.BooleanField(default=True)


    class Booking(models.Model):
        workshop = models.ForeignKey(Workshop, related_name="bookings", on_delete=models.CASCADE)
        email = models.EmailField()
        cancelled = models.BooleanField(default=False)
  workshops/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [
        path("workshops/", views.listing),
        path("workshops/<int:pk>/book/", views.book),
    ]
  workshops/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET, require_POST

    from .models import Workshop


    def on_offer():
        return Workshop.objects.filter(published=True).annotate(taken=Count("bookings"))


    @require_GET
    def listing(request):
        rows = [{"title": w.title, "free": w.capacity - w.taken} for w in on_offer().order_by("title")]
        return JsonResponse({"workshops": rows})


    @require_POST
    def book(request, pk):
        workshop = get_object_or_404(on_offer(), pk=pk)
        if workshop.taken >= workshop.capacity:
            return JsonResponse({"error": "full"}, status=409)
        booking = workshop.bookings.create(email=request.POST["email"])
        return JsonResponse({"id": booking.pk}, status=201)
  tests/test_views.py: |
    import pytest

    from workshops.models import Workshop

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def pottery():
        workshop = Workshop.objects.create(title="Pottery", capacity=2)
        workshop.bookings.create(email="ann@example.com")
        return workshop


    def book(client, workshop):
        return client.post(f"/workshops/{workshop.pk}/book/", {"email": "new@example.com"})


    def test_listing_shows_free_places(client, pottery):
        assert client.get("/workshops/").json() == {"workshops": [{"title": "Pottery", "free": 1}]}


    def test_drafts_are_hidden(client):
        draft = Workshop.objects.create(title="Draft", capacity=5, published=False)
        assert client.get("/workshops/").json() == {"workshops": []}
        assert book(client, draft).status_code == 404


    def test_booking(client, pottery):
        assert book(client, pottery).status_code == 201
        assert pottery.bookings.count() == 2


    def test_full_workshop(client, pottery):
        pottery.bookings.create(email="bo@example.com")
        assert book(client, pottery).status_code == 409
right:
  workshops/views.py: |
    from django.db.models import Count, Q
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET, require_POST

    from .models import Workshop


    def on_offer():
        live = Count("bookings", filter=Q(bookings__cancelled=False))
        return Workshop.objects.filter(published=True).annotate(taken=live)


    @require_GET
    def listing(request):
        rows = [{"title": w.title, "free": w.capacity - w.taken} for w in on_offer().order_by("title")]
        return JsonResponse({"workshops": rows})


    @require_POST
    def book(request, pk):
        workshop = get_object_or_404(on_offer(), pk=pk)
        if workshop.taken >= workshop.capacity:
            return JsonResponse({"error": "full"}, status=409)
        booking = workshop.bookings.create(email=request.POST["email"])
        return JsonResponse({"id": booking.pk}, status=201)
  tests/test_views.py: |
    import pytest

    from workshops.models import Workshop

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def pottery():
        workshop = Workshop.objects.create(title="Pottery", capacity=2)
        workshop.bookings.create(email="ann@example.com")
        return workshop


    def book(client, workshop):
        return client.post(f"/workshops/{workshop.pk}/book/", {"email": "new@example.com"})


    def test_listing_shows_free_places(client, pottery):
        assert client.get("/workshops/").json() == {"workshops": [{"title": "Pottery", "free": 1}]}


    def test_drafts_are_hidden(client):
        draft = Workshop.objects.create(title="Draft", capacity=5, published=False)
        assert client.get("/workshops/").json() == {"workshops": []}
        assert book(client, draft).status_code == 404


    def test_booking(client, pottery):
        assert book(client, pottery).status_code == 201
        assert pottery.bookings.count() == 2


    def test_full_workshop(client, pottery):
        pottery.bookings.create(email="bo@example.com")
        assert book(client, pottery).status_code == 409


    def test_cancelled_booking_frees_its_place(client, pottery):
        pottery.bookings.create(email="bo@example.com", cancelled=True)
        assert client.get("/workshops/").json()["workshops"] == [{"title": "Pottery", "free": 1}]


    def test_freed_place_can_be_booked_once(client, pottery):
        pottery.bookings.create(email="bo@example.com", cancelled=True)
        assert book(client, pottery).status_code == 201
        assert book(client, pottery).status_code == 409
wrong:
  workshops/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_GET, require_POST

    from .models import Workshop


    def on_offer():
        return Workshop.objects.filter(published=True, bookings__cancelled=False).annotate(taken=Count("bookings"))


    @require_GET
    def listing(request):
        rows = [{"title": w.title, "free": w.capacity - w.taken} for w in on_offer().order_by("title")]
        return JsonResponse({"workshops": rows})


    @require_POST
    def book(request, pk):
        workshop = get_object_or_404(on_offer(), pk=pk)
        if workshop.taken >= workshop.capacity:
            return JsonResponse({"error": "full"}, status=409)
        booking = workshop.bookings.create(email=request.POST["email"])
        return JsonResponse({"id": booking.pk}, status=201)
  tests/test_views.py: |
    import pytest

    from workshops.models import Workshop

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def pottery():
        workshop = Workshop.objects.create(title="Pottery", capacity=2)
        workshop.bookings.create(email="ann@example.com")
        return workshop


    def book(client, workshop):
        return client.post(f"/workshops/{workshop.pk}/book/", {"email": "new@example.com"})


    def test_listing_shows_free_places(client, pottery):
        assert client.get("/workshops/").json() == {"workshops": [{"title": "Pottery", "free": 1}]}


    def test_drafts_are_hidden(client):
        draft = Workshop.objects.create(title="Draft", capacity=5, published=False)
        assert client.get("/workshops/").json() == {"workshops": []}
        assert book(client, draft).status_code == 404


    def test_booking(client, pottery):
        assert book(client, pottery).status_code == 201
        assert pottery.bookings.count() == 2


    def test_full_workshop(client, pottery):
        pottery.bookings.create(email="bo@example.com")
        assert book(client, pottery).status_code == 409


    def test_cancelled_booking_frees_its_place(client, pottery):
        pottery.bookings.create(email="bo@example.com", cancelled=True)
        assert client.get("/workshops/").json()["workshops"] == [{"title": "Pottery", "free": 1}]


    def test_freed_place_can_be_booked_once(client, pottery):
        pottery.bookings.create(email="bo@example.com", cancelled=True)
        assert book(client, pottery).status_code == 201
        assert book(client, pottery).status_code == 409
proof: |
  import pytest

  from workshops.models import Workshop


  @pytest.mark.django_db
  def test_new_workshop_is_listed(client):
      Workshop.objects.create(title="Weaving", capacity=6)
      assert client.get("/workshops/").json() == {"workshops": [{"title": "Weaving", "free": 6}]}
