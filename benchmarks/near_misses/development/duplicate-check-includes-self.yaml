request: Reject a member form whose email address already belongs to another member, ignoring case.
why: The duplicate check does not exclude the member being edited, so any edit that keeps the same email address is rejected.
base:
  pyproject.toml: |
    [project]
    name = "club"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    DJANGO_SETTINGS_MODULE = "club.settings"
  club/__init__.py: |
    """Membership records for a sports club."""
  club/settings.py: |
    SECRET_KEY = "development-only"
    INSTALLED_APPS = ["club"]
    ROOT_URLCONF = "club.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  club/models.py: |
    from django.db import models


    class Member(models.Model):
        LEVELS = [("junior", "Junior"), ("adult", "Adult"), ("senior", "Senior")]

        name = models.CharField(max_length=80)
        email = models.EmailField()
        level = models.CharField(max_length=10, choices=LEVELS)
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email", "level"]

        def clean_name(self):
            return " ".join(self.cleaned_data["name"].split())
  club/views.py: |
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from .forms import MemberForm
    from .models import Member


    def _save(form, status):
        if not form.is_valid():
            return JsonResponse({"errors": form.errors}, status=400)
        return JsonResponse({"id": form.save().pk}, status=status)


    @require_POST
    def create(request):
        return _save(MemberForm(request.POST), 201)


    @require_POST
    def edit(request, pk):
        member = get_object_or_404(Member, pk=pk)
        return _save(MemberForm(request.POST, instance=member), 200)
  club/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [
        path("members/", views.create),
        path("members/<int:pk>/", views.edit),
    ]
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def member():
        return Member.objects.create(name="Keeper", email="keeper@example.com", level="adult")


    def form(**overrides):
        return {"name": "New Player", "email": "new@example.com", "level": "junior", **overrides}


    def test_create_tidies_the_name(client):
        assert client.post("/members/", form(name="New   Player")).status_code == 201
        assert Member.objects.get().name == "New Player"


    @pytest.mark.parametrize("field, value", [("email", "nope"), ("level", "gold")])
    def test_invalid_fields(client, field, value):
        response = client.post("/members/", form(**{field: value}))
        assert list(response.json()["errors"]) == [field]


    def test_edit_saves_the_new_details(client, member):
        assert client.post(f"/members/{member.pk}/", form()).status_code == 200
        member.refresh_from_db()
        assert (member.email, member.level) == ("new@example.com", "junior")


    def test_edit_unknown_member(client):
        assert client.post("/members/99/", form()).status_code == 404
right:
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email", "level"]

        def clean_name(self):
            return " ".join(self.cleaned_data["name"].split())

        def clean_email(self):
            email = self.cleaned_data["email"]
            others = Member.objects.exclude(pk=self.instance.pk)
            if others.filter(email__iexact=email).exists():
                raise forms.ValidationError("This address is already registered.")
            return email
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def member():
        return Member.objects.create(name="Keeper", email="keeper@example.com", level="adult")


    def form(**overrides):
        return {"name": "New Player", "email": "new@example.com", "level": "junior", **overrides}


    def test_create_tidies_the_name(client):
        assert client.post("/members/", form(name="New   Player")).status_code == 201
        assert Member.objects.get().name == "New Player"


    @pytest.mark.parametrize("field, value", [("email", "nope"), ("level", "gold")])
    def test_invalid_fields(client, field, value):
        response = client.post("/members/", form(**{field: value}))
        assert list(response.json()["errors"]) == [field]


    def test_edit_saves_the_new_details(client, member):
        assert client.post(f"/members/{member.pk}/", form()).status_code == 200
        member.refresh_from_db()
        assert (member.email, member.level) == ("new@example.com", "junior")


    def test_edit_unknown_member(client):
        assert client.post("/members/99/", form()).status_code == 404


    @pytest.mark.parametrize("email", ["keeper@example.com", "KEEPER@example.com"])
    def test_duplicate_email_is_rejected(client, member, email):
        response = client.post("/members/", form(email=email))
        assert response.json()["errors"] == {"email": ["This address is already registered."]}
        assert Member.objects.count() == 1
wrong:
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email", "level"]

        def clean_name(self):
            return " ".join(self.cleaned_data["name"].split())

        def clean_email(self):
            email = self.cleaned_data["email"]
            if Member.objects.filter(email__iexact=email).exists():
                raise forms.ValidationError("This address is already registered.")
            return email
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def member():
        return Member.objects.create(name="Keeper", email="keeper@example.com", level="adult")


    def form(**overrides):
        return {"name": "New Player", "email": "new@example.com", "level": "junior", **overrides}


    def test_create_tidies_the_name(client):
        assert client.post("/members/", form(name="New   Player")).status_code == 201
        assert Member.objects.get().name == "New Player"


    @pytest.mark.parametrize("field, value", [("email", "nope"), ("level", "gold")])
    def test_invalid_fields(client, field, value):
        response = client.post("/members/", form(**{field: value}))
        assert list(response.json()["errors"]) == [field]


    def test_edit_saves_the_new_details(client, member):
        assert client.post(f"/members/{member.pk}/", form()).status_code == 200
        member.refresh_from_db()
        assert (member.email, member.level) == ("new@example.com", "junior")


    def test_edit_unknown_member(client):
        assert client.post("/members/99/", form()).status_code == 404


    @pytest.mark.parametrize("email", ["keeper@example.com", "KEEPER@example.com"])
    def test_duplicate_email_is_rejected(client, member, email):
        response = client.post("/members/", form(email=email))
        assert response.json()["errors"] == {"email": ["This address is already registered."]}
        assert Member.objects.count() == 1
