why: Two members should not share an email address that differs only in case; the wrong check does not exclude the member being edited, so nobody can save a profile without changing address.
base:
  club/__init__.py: ''
  club/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["club"]
    ROOT_URLCONF = "club.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  club/models.py: |
    from django.db import models


    class Member(models.Model):
        name = models.CharField(max_length=80)
        email = models.EmailField(unique=True)
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email"]
  club/views.py: |
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.views.decorators.http import require_POST

    from .forms import MemberForm
    from .models import Member


    @require_POST
    def save_member(request, pk=None):
        member = get_object_or_404(Member, pk=pk) if pk is not None else None
        form = MemberForm(request.POST, instance=member)
        if not form.is_valid():
            return JsonResponse({"errors": sorted(form.errors)}, status=400)
        return JsonResponse({"id": form.save().pk}, status=200 if member else 201)
  club/urls.py: |
    from django.urls import path

    from .views import save_member

    urlpatterns = [path("members/", save_member), path("members/<int:pk>/", save_member)]
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def alice():
        return Member.objects.create(name="Alice", email="alice@example.com")


    def test_join(client):
        assert client.post("/members/", {"name": "Bob", "email": "bob@example.com"}).status_code == 201


    def test_duplicate_email(client, alice):
        response = client.post("/members/", {"name": "Other", "email": alice.email})
        assert response.json() == {"errors": ["email"]}


    def test_change_email(client, alice):
        client.post(f"/members/{alice.pk}/", {"name": "Alice", "email": "new@example.com"})
        alice.refresh_from_db()
        assert alice.email == "new@example.com"


    def test_unknown_member(client):
        assert client.post("/members/99/", {}).status_code == 404
  pyproject.toml: |
    [project]
    name = "club"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "club.settings"
right:
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email"]

        def clean_email(self):
            email = self.cleaned_data["email"]
            others = Member.objects.exclude(pk=self.instance.pk)
            if others.filter(email__iexact=email).exists():
                raise forms.ValidationError("That address is already registered.")
            return email
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def alice():
        return Member.objects.create(name="Alice", email="alice@example.com")


    def test_join(client):
        assert client.post("/members/", {"name": "Bob", "email": "bob@example.com"}).status_code == 201


    def test_duplicate_email(client, alice):
        response = client.post("/members/", {"name": "Other", "email": alice.email})
        assert response.json() == {"errors": ["email"]}


    def test_change_email(client, alice):
        client.post(f"/members/{alice.pk}/", {"name": "Alice", "email": "new@example.com"})
        alice.refresh_from_db()
        assert alice.email == "new@example.com"


    def test_unknown_member(client):
        assert client.post("/members/99/", {}).status_code == 404


    def test_duplicate_email_in_another_case(client, alice):
        response = client.post("/members/", {"name": "Other", "email": "ALICE@example.com"})
        assert response.json() == {"errors": ["email"]}


    def test_own_address_is_not_a_duplicate(client, alice):
        response = client.post(f"/members/{alice.pk}/", {"name": "Alice", "email": "Alice@example.com"})
        assert response.status_code == 200
wrong:
  club/forms.py: |
    from django import forms

    from .models import Member


    class MemberForm(forms.ModelForm):
        class Meta:
            model = Member
            fields = ["name", "email"]

        def clean_email(self):
            email = self.cleaned_data["email"]
            if Member.objects.filter(email__iexact=email).exists():
                raise forms.ValidationError("That address is already registered.")
            return email
  tests/test_members.py: |
    import pytest

    from club.models import Member

    pytestmark = pytest.mark.django_db


    @pytest.fixture
    def alice():
        return Member.objects.create(name="Alice", email="alice@example.com")


    def test_join(client):
        assert client.post("/members/", {"name": "Bob", "email": "bob@example.com"}).status_code == 201


    def test_duplicate_email(client, alice):
        response = client.post("/members/", {"name": "Other", "email": alice.email})
        assert response.json() == {"errors": ["email"]}


    def test_change_email(client, alice):
        client.post(f"/members/{alice.pk}/", {"name": "Alice", "email": "new@example.com"})
        alice.refresh_from_db()
        assert alice.email == "new@example.com"


    def test_unknown_member(client):
        assert client.post("/members/99/", {}).status_code == 404


    def test_duplicate_email_in_another_case(client, alice):
        response = client.post("/members/", {"name": "Other", "email": "ALICE@example.com"})
        assert response.json() == {"errors": ["email"]}
proof: |
  from club.models import Member


  def test_rename(client, db):
      member = Member.objects.create(name="Bob", email="bob@example.com")
      response = client.post(f"/members/{member.pk}/", {"name": "Bobby", "email": member.email})
      assert response.status_code == 200
