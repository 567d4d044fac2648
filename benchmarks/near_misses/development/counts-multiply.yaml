why: The per-course counts became two Count annotations without distinct, so the joins multiply and a course with several lessons and several enrolments reports inflated numbers.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "courses.settings"
  courses/__init__.py: |
    """Evening class catalogue."""
  courses/settings.py: |
    SECRET_KEY = "test-only"
    INSTALLED_APPS = ["courses"]
    ROOT_URLCONF = "courses.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  courses/models.py: |
    from django.db import models


    class Course(models.Model):
        title = models.CharField(max_length=80)
        seats = models.PositiveIntegerField()
        published = models.BooleanField(default=True)


    class Lesson(models.Model):
        course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="lessons")
        topic = models.CharField(max_length=80)


    class Enrolment(models.Model):
        course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="enrolments")
        cancelled = models.BooleanField(default=False)
  courses/urls.py: |
    from django.urls import path

    from courses import views

    urlpatterns = [path("courses/", views.catalogue)]
  courses/views.py: |
    from django.http import JsonResponse

    from courses.models import Course


    def catalogue(request):
        courses = Course.objects.filter(published=True).order_by("title")
        rows = []
        for course in courses:
            taken = course.enrolments.filter(cancelled=False).count()
            rows.append(
                {
                    "title": course.title,
                    "lessons": course.lessons.count(),
                    "seats_left": max(course.seats - taken, 0),
                }
            )
        return JsonResponse({"courses": rows})
  tests/test_catalogue.py: |
    from django.test import TestCase

    from courses.models import Course


    def make_course(title="Pottery", seats=10, lessons=0, enrolled=0, cancelled=0, **fields):
        course = Course.objects.create(title=title, seats=seats, **fields)
        for number in range(lessons):
            course.lessons.create(topic=f"Week {number + 1}")
        for flag in [False] * enrolled + [True] * cancelled:
            course.enrolments.create(cancelled=flag)
        return course


    class CatalogueTest(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            make_course("Welding")
            make_course("Baking")
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Welding"])

        def test_drafts_are_hidden(self):
            make_course(published=False)
            self.assertEqual(self.rows(), [])

        def test_lesson_count(self):
            make_course(lessons=3)
            self.assertEqual(self.rows(), [{"title": "Pottery", "lessons": 3, "seats_left": 10}])

        def test_cancelled_enrolments_free_their_seats(self):
            make_course(enrolled=2, cancelled=1)
            self.assertEqual(self.rows()[0]["seats_left"], 8)

        def test_overbooked_course_shows_no_seats(self):
            make_course(seats=1, enrolled=2)
            self.assertEqual(self.rows()[0]["seats_left"], 0)
right:
  courses/views.py: |
    from django.db.models import Count, Q
    from django.http import JsonResponse

    from courses.models import Course


    def catalogue(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(
                lesson_count=Count("lessons", distinct=True),
                taken=Count("enrolments", filter=Q(enrolments__cancelled=False), distinct=True),
            )
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "seats_left": max(course.seats - course.taken, 0),
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  tests/test_catalogue.py: |
    from django.test import TestCase

    from courses.models import Course


    def make_course(title="Pottery", seats=10, lessons=0, enrolled=0, cancelled=0, **fields):
        course = Course.objects.create(title=title, seats=seats, **fields)
        for number in range(lessons):
            course.lessons.create(topic=f"Week {number + 1}")
        for flag in [False] * enrolled + [True] * cancelled:
            course.enrolments.create(cancelled=flag)
        return course


    class CatalogueTest(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            make_course("Welding")
            make_course("Baking")
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Welding"])

        def test_drafts_are_hidden(self):
            make_course(published=False)
            self.assertEqual(self.rows(), [])

        def test_lesson_count(self):
            make_course(lessons=3)
            self.assertEqual(self.rows(), [{"title": "Pottery", "lessons": 3, "seats_left": 10}])

        def test_cancelled_enrolments_free_their_seats(self):
            make_course(enrolled=2, cancelled=1)
            self.assertEqual(self.rows()[0]["seats_left"], 8)

        def test_overbooked_course_shows_no_seats(self):
            make_course(seats=1, enrolled=2)
            self.assertEqual(self.rows()[0]["seats_left"], 0)

        def test_one_query_for_any_number_of_courses(self):
            for title in ("Baking", "Pottery", "Welding"):
                make_course(title, lessons=1, enrolled=1)
            with self.assertNumQueries(1):
                rows = self.rows()
            self.assertEqual([(row["lessons"], row["seats_left"]) for row in rows], [(1, 9)] * 3)

        def test_lessons_and_enrolments_are_counted_apart(self):
            make_course(lessons=3, enrolled=2, cancelled=1)
            self.assertEqual(self.rows(), [{"title": "Pottery", "lessons": 3, "seats_left": 8}])
wrong:
  courses/views.py: |
    from django.db.models import Count, Q
    from django.http import JsonResponse

    from courses.models import Course


    def catalogue(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(
                lesson_count=Count("lessons"),
                taken=Count("enrolments", filter=Q(enrolments__cancelled=False)),
            )
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "seats_left": max(course.seats - course.taken, 0),
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  tests/test_catalogue.py: |
    from django.test import TestCase

    from courses.models import Course


    def make_course(title="Pottery", seats=10, lessons=0, enrolled=0, cancelled=0, **fields):
        course = Course.objects.create(title=title, seats=seats, **fields)
        for number in range(lessons):
            course.lessons.create(topic=f"Week {number + 1}")
        for flag in [False] * enrolled + [True] * cancelled:
            course.enrolments.create(cancelled=flag)
        return course


    class CatalogueTest(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            make_course("Welding")
            make_course("Baking")
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Welding"])

        def test_drafts_are_hidden(self):
            make_course(published=False)
            self.assertEqual(self.rows(), [])

        def test_lesson_count(self):
            make_course(lessons=3)
            self.assertEqual(self.rows(), [{"title": "Pottery", "lessons": 3, "seats_left": 10}])

        def test_cancelled_enrolments_free_their_seats(self):
            make_course(enrolled=2, cancelled=1)
            self.assertEqual(self.rows()[0]["seats_left"], 8)

        def test_overbooked_course_shows_no_seats(self):
            make_course(seats=1, enrolled=2)
            self.assertEqual(self.rows()[0]["seats_left"], 0)

        def test_one_query_for_any_number_of_courses(self):
            for title in ("Baking", "Pottery", "Welding"):
                make_course(title, lessons=1, enrolled=1)
            with self.assertNumQueries(1):
                rows = self.rows()
            self.assertEqual([(row["lessons"], row["seats_left"]) for row in rows], [(1, 9)] * 3)
proof: |
  from courses.models import Course


  def test_running_course(client, db):
      course = Course.objects.create(title="Pottery", seats=10)
      for topic in ("Clay", "Glaze"):
          course.lessons.create(topic=topic)
          course.enrolments.create()
      assert client.get("/courses/").json()["courses"] == [{"title": "Pottery", "lessons": 2, "seats_left": 8}]
