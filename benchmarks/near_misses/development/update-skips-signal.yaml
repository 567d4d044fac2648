why: The nightly job that expires holds should use bulk queries; the wrong change swaps save() for update() and so skips the signal that writes each hold's history entry.
base:
  lending/__init__.py: ''
  lending/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["lending"]
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  lending/models.py: |
    from django.db import models
    from django.db.models.signals import post_save
    from django.dispatch import receiver


    class Hold(models.Model):
        title = models.CharField(max_length=200)
        collect_by = models.DateField()
        state = models.CharField(max_length=20, default="waiting")


    class HoldEvent(models.Model):
        """The history that desk staff see for a hold."""

        hold = models.ForeignKey(Hold, models.CASCADE, related_name="events")
        state = models.CharField(max_length=20)


    @receiver(post_save, sender=Hold)
    def record_state(sender, instance, **kwargs):
        HoldEvent.objects.create(hold=instance, state=instance.state)
  lending/management/__init__.py: ''
  lending/management/commands/__init__.py: ''
  lending/management/commands/expire_holds.py: |
    from datetime import date

    from django.core.management.base import BaseCommand

    from lending.models import Hold


    class Command(BaseCommand):
        help = "Expire holds that were not collected in time."

        def add_arguments(self, parser):
            parser.add_argument("today", type=date.fromisoformat)

        def handle(self, *args, today, **options):
            overdue = Hold.objects.filter(state="waiting", collect_by__lt=today)
            count = 0
            for hold in overdue:
                hold.state = "expired"
                hold.save()
                count += 1
            self.stdout.write(f"Expired {count}")
  tests/test_holds.py: |
    from datetime import date
    from io import StringIO

    from django.core.management import call_command
    from django.test import TestCase

    from lending.models import Hold


    def hold(day, **extra):
        return Hold.objects.create(title="Atlas", collect_by=date(2024, 4, day), **extra)


    def expire():
        out = StringIO()
        call_command("expire_holds", "2024-04-10", stdout=out)
        return out.getvalue().strip()


    class HoldTests(TestCase):
        def test_overdue_hold_expires(self):
            late = hold(9)
            self.assertEqual(expire(), "Expired 1")
            late.refresh_from_db()
            self.assertEqual(late.state, "expired")

        def test_last_day_still_counts(self):
            hold(10)
            self.assertEqual(expire(), "Expired 0")

        def test_collected_hold_is_left(self):
            hold(1, state="collected")
            self.assertEqual(expire(), "Expired 0")

        def test_new_hold_has_history(self):
            self.assertEqual([e.state for e in hold(1).events.all()], ["waiting"])
  pyproject.toml: |
    [project]
    name = "lending"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "lending.settings"
right:
  lending/management/commands/expire_holds.py: |
    from datetime import date

    from django.core.management.base import BaseCommand
    from django.db import transaction

    from lending.models import Hold, HoldEvent


    class Command(BaseCommand):
        help = "Expire holds that were not collected in time."

        def add_arguments(self, parser):
            parser.add_argument("today", type=date.fromisoformat)

        def handle(self, *args, today, **options):
            overdue = Hold.objects.filter(state="waiting", collect_by__lt=today)
            with transaction.atomic():
                ids = list(overdue.select_for_update().values_list("pk", flat=True))
                count = Hold.objects.filter(pk__in=ids).update(state="expired")
                # update() sends no post_save, so write the history here.
                HoldEvent.objects.bulk_create(HoldEvent(hold_id=pk, state="expired") for pk in ids)
            self.stdout.write(f"Expired {count}")
  tests/test_holds.py: |
    from datetime import date
    from io import StringIO

    from django.core.management import call_command
    from django.test import TestCase

    from lending.models import Hold


    def hold(day, **extra):
        return Hold.objects.create(title="Atlas", collect_by=date(2024, 4, day), **extra)


    def expire():
        out = StringIO()
        call_command("expire_holds", "2024-04-10", stdout=out)
        return out.getvalue().strip()


    class HoldTests(TestCase):
        def test_overdue_hold_expires(self):
            late = hold(9)
            self.assertEqual(expire(), "Expired 1")
            late.refresh_from_db()
            self.assertEqual(late.state, "expired")

        def test_last_day_still_counts(self):
            hold(10)
            self.assertEqual(expire(), "Expired 0")

        def test_collected_hold_is_left(self):
            hold(1, state="collected")
            self.assertEqual(expire(), "Expired 0")

        def test_new_hold_has_history(self):
            self.assertEqual([e.state for e in hold(1).events.all()], ["waiting"])

        def test_expires_in_bulk(self):
            holds = [hold(day) for day in range(1, 9)]
            with self.assertNumQueries(5):
                self.assertEqual(expire(), "Expired 8")
            self.assertEqual(holds[0].events.latest("pk").state, "expired")
wrong:
  lending/management/commands/expire_holds.py: |
    from datetime import date

    from django.core.management.base import BaseCommand

    from lending.models import Hold


    class Command(BaseCommand):
        help = "Expire holds that were not collected in time."

        def add_arguments(self, parser):
            parser.add_argument("today", type=date.fromisoformat)

        def handle(self, *args, today, **options):
            overdue = Hold.objects.filter(state="waiting", collect_by__lt=today)
            count = overdue.update(state="expired")
            self.stdout.write(f"Expired {count}")
  tests/test_holds.py: |
    from datetime import date
    from io import StringIO

    from django.core.management import call_command
    from django.test import TestCase

    from lending.models import Hold


    def hold(day, **extra):
        return Hold.objects.create(title="Atlas", collect_by=date(2024, 4, day), **extra)


    def expire():
        out = StringIO()
        call_command("expire_holds", "2024-04-10", stdout=out)
        return out.getvalue().strip()


    class HoldTests(TestCase):
        def test_overdue_hold_expires(self):
            late = hold(9)
            self.assertEqual(expire(), "Expired 1")
            late.refresh_from_db()
            self.assertEqual(late.state, "expired")

        def test_last_day_still_counts(self):
            hold(10)
            self.assertEqual(expire(), "Expired 0")

        def test_collected_hold_is_left(self):
            hold(1, state="collected")
            self.assertEqual(expire(), "Expired 0")

        def test_new_hold_has_history(self):
            self.assertEqual([e.state for e in hold(1).events.all()], ["waiting"])

        def test_expires_in_bulk(self):
            for day in range(1, 9):
                hold(day)
            with self.assertNumQueries(1):
                self.assertEqual(expire(), "Expired 8")
proof: |
  from datetime import date

  from django.core.management import call_command

  from lending.models import Hold


  def test_expiry_is_in_the_history(db):
      hold = Hold.objects.create(title="Atlas", collect_by=date(2024, 4, 1))
      call_command("expire_holds", "2024-04-10")
      assert [e.state for e in hold.events.order_by("pk")] == ["waiting", "expired"]
