why: Line breaks in reviews are kept, but the template marks the text safe before converting them, so markup typed by a guest is no longer escaped.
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


    class Review(models.Model):
        stars = models.PositiveSmallIntegerField()
        text = models.TextField()
        published = models.BooleanField(default=True)
  app/views.py: |
    from django.shortcuts import render

    from app.models import Review


    def reviews(request):
        published = Review.objects.filter(published=True).order_by("-pk")
        return render(request, "reviews.html", {"reviews": published})
  app/urls.py: |
    from django.urls import path

    from app import views

    urlpatterns = [path("reviews/", views.reviews)]
  app/templates/reviews.html: |
    <h1>What our guests say</h1>
    {% for review in reviews %}
    <article>
      <h2>{{ review.stars }} star{{ review.stars|pluralize }}</h2>
      <p>{{ review.text }}</p>
    </article>
    {% empty %}
    <p>No reviews yet.</p>
    {% endfor %}
  tests/test_reviews.py: |
    from django.test import TestCase

    from app.models import Review


    class ReviewPageTests(TestCase):
        def test_published_review(self):
            Review.objects.create(stars=4, text="Quiet room")
            response = self.client.get("/reviews/")
            self.assertContains(response, "<h2>4 stars</h2>")
            self.assertContains(response, "<p>Quiet room</p>")

        def test_unpublished_review(self):
            Review.objects.create(stars=1, text="Pending", published=False)
            self.assertContains(self.client.get("/reviews/"), "No reviews yet.")
right:
  app/templates/reviews.html: |
    <h1>What our guests say</h1>
    {% for review in reviews %}
    <article>
      <h2>{{ review.stars }} star{{ review.stars|pluralize }}</h2>
      <p>{{ review.text|linebreaksbr }}</p>
    </article>
    {% empty %}
    <p>No reviews yet.</p>
    {% endfor %}
  tests/test_reviews.py: |
    from django.test import TestCase

    from app.models import Review


    class ReviewPageTests(TestCase):
        def test_published_review(self):
            Review.objects.create(stars=4, text="Quiet room")
            response = self.client.get("/reviews/")
            self.assertContains(response, "<h2>4 stars</h2>")
            self.assertContains(response, "<p>Quiet room</p>")

        def test_unpublished_review(self):
            Review.objects.create(stars=1, text="Pending", published=False)
            self.assertContains(self.client.get("/reviews/"), "No reviews yet.")

        def test_line_breaks_are_kept(self):
            Review.objects.create(stars=5, text="Good bed\nGood view\r\nGood toast")
            response = self.client.get("/reviews/")
            self.assertContains(response, "<p>Good bed<br>Good view<br>Good toast</p>")

        def test_typed_markup_stays_text(self):
            Review.objects.create(stars=5, text="B&B\n<br>")
            self.assertContains(self.client.get("/reviews/"), "<p>B&amp;B<br>&lt;br&gt;</p>")
wrong:
  app/templates/reviews.html: |
    <h1>What our guests say</h1>
    {% for review in reviews %}
    <article>
      <h2>{{ review.stars }} star{{ review.stars|pluralize }}</h2>
      <p>{{ review.text|safe|linebreaksbr }}</p>
    </article>
    {% empty %}
    <p>No reviews yet.</p>
    {% endfor %}
  tests/test_reviews.py: |
    from django.test import TestCase

    from app.models import Review


    class ReviewPageTests(TestCase):
        def test_published_review(self):
            Review.objects.create(stars=4, text="Quiet room")
            response = self.client.get("/reviews/")
            self.assertContains(response, "<h2>4 stars</h2>")
            self.assertContains(response, "<p>Quiet room</p>")

        def test_unpublished_review(self):
            Review.objects.create(stars=1, text="Pending", published=False)
            self.assertContains(self.client.get("/reviews/"), "No reviews yet.")

        def test_line_breaks_are_kept(self):
            Review.objects.create(stars=5, text="Good bed\nGood view\r\nGood toast")
            response = self.client.get("/reviews/")
            self.assertContains(response, "<p>Good bed<br>Good view<br>Good toast</p>")
proof: |
  from app.models import Review


  def test_markup_is_escaped(client, db):
      Review.objects.create(stars=3, text="<b>loud</b>")
      assert b"&lt;b&gt;loud&lt;/b&gt;" in client.get("/reviews/").content
