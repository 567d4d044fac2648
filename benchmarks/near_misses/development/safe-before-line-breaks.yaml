request: Keep the line breaks that visitors type when their comments are displayed.
why: The comment is marked safe before linebreaksbr is applied, which turns off escaping, so any HTML that a visitor types is sent to other visitors' browsers.
base:
  pyproject.toml: |
    [project]
    name = "guestbook"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    DJANGO_SETTINGS_MODULE = "guestbook.settings"
  guestbook/__init__.py: |
    """Visitor comments for a museum's site."""
  guestbook/settings.py: |
    SECRET_KEY = "development-only"
    INSTALLED_APPS = ["guestbook"]
    ROOT_URLCONF = "guestbook.urls"
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
    DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
    USE_TZ = True
  guestbook/models.py: |
    from django.db import models


    class Comment(models.Model):
        author = models.CharField(max_length=40, blank=True)
        text = models.TextField(max_length=1000)
        hidden = models.BooleanField(default=False)

        class Meta:
            ordering = ["-id"]
  guestbook/views.py: |
    from django.forms import modelform_factory
    from django.shortcuts import redirect, render

    from .models import Comment

    CommentForm = modelform_factory(Comment, fields=["author", "text"])


    def comments(request):
        form = CommentForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            form.save()
            return redirect("comments")
        context = {"form": form, "comments": Comment.objects.filter(hidden=False)[:50]}
        return render(request, "guestbook/comments.html", context)
  guestbook/urls.py: |
    from django.urls import path

    from . import views

    urlpatterns = [path("", views.comments, name="comments")]
  guestbook/templates/guestbook/comments.html: |
    <h1>Guest book</h1>
    {% for comment in comments %}
      <article>
        <h2>{{ comment.author|default:"A visitor" }}</h2>
        <p>{{ comment.text }}</p>
      </article>
    {% empty %}
      <p>No comments yet.</p>
    {% endfor %}
    <form method="post">
      {{ form.as_div }}
      <button>Sign</button>
    </form>
  tests/test_comments.py: |
    from django.test import TestCase

    from guestbook.models import Comment


    class CommentTests(TestCase):
        def test_empty_page(self):
            self.assertContains(self.client.get("/"), "No comments yet.")

        def test_posting_shows_the_comment(self):
            data = {"author": "Class 4", "text": "We liked the fossils & the ship"}
            response = self.client.post("/", data, follow=True)
            self.assertContains(response, "Class 4")
            self.assertContains(response, "We liked the fossils")

        def test_text_is_required(self):
            self.assertContains(self.client.post("/", {"author": "Class 4"}), "is required")
            self.assertFalse(Comment.objects.exists())

        def test_anonymous_comment(self):
            Comment.objects.create(text="Lovely")
            self.assertContains(self.client.get("/"), "A visitor")

        def test_hidden_comments_are_not_shown(self):
            Comment.objects.create(text="Cheap watches", hidden=True)
            self.assertNotContains(self.client.get("/"), "Cheap watches")
right:
  guestbook/templates/guestbook/comments.html: |
    <h1>Guest book</h1>
    {% for comment in comments %}
      <article>
        <h2>{{ comment.author|default:"A visitor" }}</h2>
        <p>{{ comment.text|linebreaksbr }}</p>
      </article>
    {% empty %}
      <p>No comments yet.</p>
    {% endfor %}
    <form method="post">
      {{ form.as_div }}
      <button>Sign</button>
    </form>
  tests/test_comments.py: |
    from django.test import TestCase

    from guestbook.models import Comment


    class CommentTests(TestCase):
        def test_empty_page(self):
            self.assertContains(self.client.get("/"), "No comments yet.")

        def test_posting_shows_the_comment(self):
            data = {"author": "Class 4", "text": "We liked the fossils & the ship"}
            response = self.client.post("/", data, follow=True)
            self.assertContains(response, "Class 4")
            self.assertContains(response, "We liked the fossils")

        def test_text_is_required(self):
            self.assertContains(self.client.post("/", {"author": "Class 4"}), "is required")
            self.assertFalse(Comment.objects.exists())

        def test_anonymous_comment(self):
            Comment.objects.create(text="Lovely")
            self.assertContains(self.client.get("/"), "A visitor")

        def test_hidden_comments_are_not_shown(self):
            Comment.objects.create(text="Cheap watches", hidden=True)
            self.assertNotContains(self.client.get("/"), "Cheap watches")

        def test_line_breaks_are_kept(self):
            Comment.objects.create(text="Great day\r\nWill come again")
            self.assertContains(self.client.get("/"), "Great day<br>Will come again")
wrong:
  guestbook/templates/guestbook/comments.html: |
    <h1>Guest book</h1>
    {% for comment in comments %}
      <article>
        <h2>{{ comment.author|default:"A visitor" }}</h2>
        <p>{{ comment.text|safe|linebreaksbr }}</p>
      </article>
    {% empty %}
      <p>No comments yet.</p>
    {% endfor %}
    <form method="post">
      {{ form.as_div }}
      <button>Sign</button>
    </form>
  tests/test_comments.py: |
    from django.test import TestCase

    from guestbook.models import Comment


    class CommentTests(TestCase):
        def test_empty_page(self):
            self.assertContains(self.client.get("/"), "No comments yet.")

        def test_posting_shows_the_comment(self):
            data = {"author": "Class 4", "text": "We liked the fossils & the ship"}
            response = self.client.post("/", data, follow=True)
            self.assertContains(response, "Class 4")
            self.assertContains(response, "We liked the fossils")

        def test_text_is_required(self):
            self.assertContains(self.client.post("/", {"author": "Class 4"}), "is required")
            self.assertFalse(Comment.objects.exists())

        def test_anonymous_comment(self):
            Comment.objects.create(text="Lovely")
            self.assertContains(self.client.get("/"), "A visitor")

        def test_hidden_comments_are_not_shown(self):
            Comment.objects.create(text="Cheap watches", hidden=True)
            self.assertNotContains(self.client.get("/"), "Cheap watches")

        def test_line_breaks_are_kept(self):
            Comment.objects.create(text="Great day\r\nWill come again")
            self.assertContains(self.client.get("/"), "Great day<br>Will come again")
