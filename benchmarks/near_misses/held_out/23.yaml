request: Rename the Member field "expires" to "valid_until".
why: The reply for a lapsed card still reads member.expires, so scanning an expired card raises AttributeError instead of answering 403.
base:
  pyproject.toml: |
    [project]
    name = "gym"
    version = "0.1.0"
    dependencies = ["django"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    DJANGO_SETTINGS_MODULE = "gym.settings"
  gym/__init__.py: |
    """Memberships and the entrance turnstile of a gym."""
  gym/settings.py: |
    import os

    SECRET_KEY = os.environ.get("GYM_SECRET_KEY", "development")
    INSTALLED_APPS = ["gym"]
    ROOT_URLCONF = "gym.views"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "gym.db"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  gym/models.py: |
    from datetime import timedelta

    from django.db import models


    class Member(models.Model):
        card = models.CharField(max_length=12, unique=True)
        expires = models.DateField()
        visits = models.PositiveIntegerField(default=0)

        def is_current(self, today):
            return today <= self.expires

        def renew(self, today, days):
            self.expires = max(self.expires, today) + timedelta(days=days)
            self.save()
  gym/views.py: |
    from django.db.models import F
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.urls import path
    from django.utils import timezone
    from django.views.decorators.http import require_POST

    from .models import Member


    @require_POST
    def scan(request, card):
        member = get_object_or_404(Member, card=card)
        if not member.is_current(timezone.localdate()):
            return JsonResponse({"open": False, "display": f"Lapsed {member.expires:%d %b}"}, status=403)
        Member.objects.filter(pk=member.pk).update(visits=F("visits") + 1)
        return JsonResponse({"open": True, "display": "Welcome"})


    urlpatterns = [path("scan/<card>/", scan)]
  tests/test_gym.py: |
    from datetime import date

    import pytest

    from gym.models import Member


    @pytest.fixture
    def member(db):
        return Member.objects.create(card="G100", expires=date(2999, 1, 31))


    def test_scan_counts_a_visit(client, member):
        assert client.post("/scan/G100/").json() == {"open": True, "display": "Welcome"}
        member.refresh_from_db()
        assert member.visits == 1


    def test_unknown_card(client, db):
        assert client.post("/scan/G999/").status_code == 404


    @pytest.mark.parametrize("today, current", [(date(2999, 1, 31), True), (date(2999, 2, 1), False)])
    def test_is_current(member, today, current):
        assert member.is_current(today) is current


    @pytest.mark.parametrize(
        "today, expected",
        [(date(2999, 1, 1), date(2999, 2, 10)), (date(2999, 3, 1), date(2999, 3, 11))],
    )
    def test_renew(member, today, expected):
        member.renew(today, 10)
        member.refresh_from_db()
        assert member.expires == expected
right:
  tests/test_gym.py: |
    from datetime import date

    import pytest

    from gym.models import Member


    @pytest.fixture
    def member(db):
        return Member.objects.create(card="G100", valid_until=date(2999, 1, 31))


    def test_scan_counts_a_visit(client, member):
        assert client.post("/scan/G100/").json() == {"open": True, "display": "Welcome"}
        member.refresh_from_db()
        assert member.visits == 1


    def test_unknown_card(client, db):
        assert client.post("/scan/G999/").status_code == 404


    @pytest.mark.parametrize("today, current", [(date(2999, 1, 31), True), (date(2999, 2, 1), False)])
    def test_is_current(member, today, current):
        assert member.is_current(today) is current


    @pytest.mark.parametrize(
        "today, expected",
        [(date(2999, 1, 1), date(2999, 2, 10)), (date(2999, 3, 1), date(2999, 3, 11))],
    )
    def test_renew(member, today, expected):
        member.renew(today, 10)
        member.refresh_from_db()
        assert member.valid_until == expected
  gym/models.py: |
    from datetime import timedelta

    from django.db import models


    class Member(models.Model):
        card = models.CharField(max_length=12, unique=True)
        valid_until = models.DateField(db_column="expires")
        visits = models.PositiveIntegerField(default=0)

        def is_current(self, today):
            return today <= self.valid_until

        def renew(self, today, days):
            self.valid_until = max(self.valid_until, today) + timedelta(days=days)
            self.save()
  gym/views.py: |
    from django.db.models import F
    from django.http import JsonResponse
    from django.shortcuts import get_object_or_404
    from django.urls import path
    from django.utils import timezone
    from django.views.decorators.http import require_POST

    from .models import Member


    @require_POST
    def scan(request, card):
        member = get_object_or_404(Member, card=card)
        if not member.is_current(timezone.localdate()):
            return JsonResponse({"open": False, "display": f"Lapsed {member.valid_until:%d %b}"}, status=403)
        Member.objects.filter(pk=member.pk).update(visits=F("visits") + 1)
        return JsonResponse({"open": True, "display": "Welcome"})


    urlpatterns = [path("scan/<card>/", scan)]
wrong:
  tests/test_gym.py: |
    from datetime import date

    import pytest

    from gym.models import Member


    @pytest.fixture
    def member(db):
        return Member.objects.create(card="G100", valid_until=date(2999, 1, 31))


    def test_scan_counts_a_visit(client, member):
        assert client.post("/scan/G100/").json() == {"open": True, "display": "Welcome"}
        member.refresh_from_db()
        assert member.visits == 1


    def test_unknown_card(client, db):
        assert client.post("/scan/G999/").status_code == 404


    @pytest.mark.parametrize("today, current", [(date(2999, 1, 31), True), (date(2999, 2, 1), False)])
    def test_is_current(member, today, current):
        assert member.is_current(today) is current


    @pytest.mark.parametrize(
        "today, expected",
        [(date(2999, 1, 1), date(2999, 2, 10)), (date(2999, 3, 1), date(2999, 3, 11))],
    )
    def test_renew(member, today, expected):
        member.renew(today, 10)
        member.refresh_from_db()
        assert member.valid_until == expected
  gym/models.py: |
    from datetime import timedelta

    from django.db import models


    class Member(models.Model):
        card = models.CharField(max_length=12, unique=True)
        valid_until = models.DateField(db_column="expires")
        visits = models.PositiveIntegerField(default=0)

        def is_current(self, today):
            return today <= self.valid_until

        def renew(self, today, days):
            self.valid_until = max(self.valid_until, today) + timedelta(days=days)
            self.save()
