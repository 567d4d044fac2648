why: The course list should take one query instead of two per course; the wrong change counts across two joins without distinct, so lesson and student counts multiply each other.
base:
  school/__init__.py: ''
  school/settings.py: |
    SECRET_KEY = "development"
    INSTALLED_APPS = ["school"]
    ROOT_URLCONF = "school.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  school/models.py: |
    from django.db import models


    class Course(models.Model):
        title = models.CharField(max_length=100)
        published = models.BooleanField(default=True)


    class Lesson(models.Model):
        course = models.ForeignKey(Course, models.CASCADE, related_name="lessons")
        title = models.CharField(max_length=100)


    class Enrolment(models.Model):
        course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
        email = models.EmailField()
  school/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [path("courses/", views.course_list)]
  school/views.py: |
    from django.http import JsonResponse

    from .models import Course


    def course_list(request):
        courses = Course.objects.filter(published=True).order_by("title")
        rows = [
            {
                "title": course.title,
                "lessons": course.lessons.count(),
                "students": course.enrolments.count(),
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  tests/test_courses.py: |
    from django.test import TestCase

    from school.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            self.assertEqual([r["title"] for r in self.rows()], ["Baking", "Weaving"])

        def test_drafts_are_hidden(self):
            Course.objects.create(title="Draft", published=False)
            self.assertEqual(self.rows(), [])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(title="Bread")
            course.lessons.create(title="Cake")
            self.assertEqual(self.rows()[0]["lessons"], 2)

        def test_counts_students(self):
            course = Course.objects.create(title="Baking")
            course.enrolments.create(email="alice@example.com")
            self.assertEqual(self.rows()[0]["students"], 1)
  pyproject.toml: |
    [project]
    name = "school"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    DJANGO_SETTINGS_MODULE = "school.settings"
right:
  school/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse

    from .models import Course


    def course_list(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(
                lesson_count=Count("lessons", distinct=True),
                student_count=Count("enrolments", distinct=True),
            )
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "students": course.student_count,
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  tests/test_courses.py: |
    from django.test import TestCase

    from school.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            self.assertEqual([r["title"] for r in self.rows()], ["Baking", "Weaving"])

        def test_drafts_are_hidden(self):
            Course.objects.create(title="Draft", published=False)
            self.assertEqual(self.rows(), [])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(title="Bread")
            course.lessons.create(title="Cake")
            self.assertEqual(self.rows()[0]["lessons"], 2)

        def test_counts_students(self):
            course = Course.objects.create(title="Baking")
            course.enrolments.create(email="alice@example.com")
            self.assertEqual(self.rows()[0]["students"], 1)

        def test_takes_one_query(self):
            for title in ["Baking", "Pottery", "Weaving"]:
                Course.objects.create(title=title)
            with self.assertNumQueries(1):
                self.assertEqual(len(self.rows()), 3)

        def test_counts_are_independent(self):
            course = Course.objects.create(title="Baking")
            for name in ["alice", "bob"]:
                course.lessons.create(title="Bread")
                course.enrolments.create(email=f"{name}@example.com")
            self.assertEqual(self.rows(), [{"title": "Baking", "lessons": 2, "students": 2}])
wrong:
  school/views.py: |
    from django.db.models import Count
    from django.http import JsonResponse

    from .models import Course


    def course_list(request):
        courses = (
            Course.objects.filter(published=True)
            .annotate(lesson_count=Count("lessons"), student_count=Count("enrolments"))
            .order_by("title")
        )
        rows = [
            {
                "title": course.title,
                "lessons": course.lesson_count,
                "students": course.student_count,
            }
            for course in courses
        ]
        return JsonResponse({"courses": rows})
  tests/test_courses.py: |
    from django.test import TestCase

    from school.models import Course


    class CourseListTests(TestCase):
        def rows(self):
            return self.client.get("/courses/").json()["courses"]

        def test_sorted_by_title(self):
            Course.objects.create(title="Weaving")
            Course.objects.create(title="Baking")
            self.assertEqual([r["title"] for r in self.rows()], ["Baking", "Weaving"])

        def test_drafts_are_hidden(self):
            Course.objects.create(title="Draft", published=False)
            self.assertEqual(self.rows(), [])

        def test_counts_lessons(self):
            course = Course.objects.create(title="Baking")
            course.lessons.create(title="Bread")
            course.lessons.create(title="Cake")
            self.assertEqual(self.rows()[0]["lessons"], 2)

        def test_counts_students(self):
            course = Course.objects.create(title="Baking")
            course.enrolments.create(email="alice@example.com")
            self.assertEqual(self.rows()[0]["students"], 1)

        def test_takes_one_query(self):
            for title in ["Baking", "Pottery", "Weaving"]:
                Course.objects.create(title=title)
            with self.assertNumQueries(1):
                self.assertEqual(len(self.rows()), 3)
proof: |
  from school.models import Course


  def test_course_with_lessons_and_students(client, db):
      course = Course.objects.create(title="Baking")
      for i in range(3):
          course.lessons.create(title=str(i))
      for i in range(2):
          course.enrolments.create(email=f"s{i}@example.com")
      row = client.get("/courses/").json()["courses"][0]
      assert (row["lessons"], row["students"]) == (3, 2)
