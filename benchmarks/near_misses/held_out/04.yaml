request: Make the course list run one query instead of two more for every course.
why: Two Count annotations without distinct multiply across the joins, so a course with 2 lessons and 3 enrolments reports 6 of each.
base:
  pyproject.toml: |
    [project]
    name = "courses"
    version = "0.1.0"
    dependencies = ["django"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    DJANGO_SETTINGS_MODULE = "courses.settings"
  courses/__init__.py: |
    """Course listings for an evening school."""
  courses/settings.py: |
    import os

    SECRET_KEY = os.environ.get("COURSES_SECRET_KEY", "development")
    INSTALLED_APPS = ["courses"]
    ROOT_URLCONF = "courses.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "courses.db"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  courses/models.py: |
    from django.db import models


    class Course(models.Model):
        title = models.CharField(max_length=100)
        seats = models.PositiveIntegerField(default=10)
        published = models.BooleanField(default=True)


    class Lesson(models.Model):
        course = models.ForeignKey(Course, models.CASCADE, related_name="lessons")
        topic = models.CharField(max_length=100)


    class Enrolment(models.Model):
        course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
        student_number = models.CharField(max_length=10)
  courses/views.py: |
    from django.http import JsonResponse
    from django.views.decorators.http import require_GET

    from .models import Course


    @require_GET
    def course_list(request):
        courses = Course.objects.filter(published=True).order_by("title")
        rows = [
            {
                "title": course.title,
                "lessons": course.lessons.count(),
                "seats_left": course.seats - course.enrolments.count(),
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  courses/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [path("courses/", views.course_list)]
  tests/test_views.py: |
    from django.test import TestCase

    from courses.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_and_published_only(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            Course.objects.create(title="Draft", published=False)
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Weaving"])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(topic="Bread")
            course.lessons.create(topic="Pastry")
            self.assertEqual(self.rows(), [{"title": "Baking", "lessons": 2, "seats_left": 10}])

        def test_enrolments_take_seats(self):
            course = Course.objects.create(title="Baking", seats=5)
            course.enrolments.create(student_number="S1")
            course.enrolments.create(student_number="S2")
            self.assertEqual(self.rows()[0]["seats_left"], 3)

        def test_post_not_allowed(self):
            self.assertEqual(self.client.post("/courses/").status_code, 405)
right:
  tests/test_views.py: |
    from django.test import TestCase

    from courses.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_and_published_only(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            Course.objects.create(title="Draft", published=False)
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Weaving"])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(topic="Bread")
            course.lessons.create(topic="Pastry")
            self.assertEqual(self.rows(), [{"title": "Baking", "lessons": 2, "seats_left": 10}])

        def test_enrolments_take_seats(self):
            course = Course.objects.create(title="Baking", seats=5)
            course.enrolments.create(student_number="S1")
            course.enrolments.create(student_number="S2")
            self.assertEqual(self.rows()[0]["seats_left"], 3)

        def test_post_not_allowed(self):
            self.assertEqual(self.client.post("/courses/").status_code, 405)

        def test_single_query(self):
            for title in ("Baking", "Pottery", "Weaving"):
                Course.objects.create(title=title).lessons.create(topic="Introduction")
            with self.assertNumQueries(1):
                self.assertEqual(len(self.rows()), 3)
  courses/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse
    from django.views.decorators.http import require_GET

    from .models import Course


    @require_GET
    def course_list(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(
                lesson_count=Count("lessons", distinct=True),
                enrolment_count=Count("enrolments", distinct=True),
            )
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "seats_left": course.seats - course.enrolment_count,
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
wrong:
  tests/test_views.py: |
    from django.test import TestCase

    from courses.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_and_published_only(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            Course.objects.create(title="Draft", published=False)
            self.assertEqual([row["title"] for row in self.rows()], ["Baking", "Weaving"])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(topic="Bread")
            course.lessons.create(topic="Pastry")
            self.assertEqual(self.rows(), [{"title": "Baking", "lessons": 2, "seats_left": 10}])

        def test_enrolments_take_seats(self):
            course = Course.objects.create(title="Baking", seats=5)
            course.enrolments.create(student_number="S1")
            course.enrolments.create(student_number="S2")
            self.assertEqual(self.rows()[0]["seats_left"], 3)

        def test_post_not_allowed(self):
            self.assertEqual(self.client.post("/courses/").status_code, 405)

        def test_single_query(self):
            for title in ("Baking", "Pottery", "Weaving"):
                Course.objects.create(title=title).lessons.create(topic="Introduction")
            with self.assertNumQueries(1):
                self.assertEqual(len(self.rows()), 3)
  courses/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse
    from django.views.decorators.http import require_GET

    from .models import Course


    @require_GET
    def course_list(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(
                lesson_count=Count("lessons"),
                enrolment_count=Count("enrolments"),
            )
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "seats_left": course.seats - course.enrolment_count,
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
