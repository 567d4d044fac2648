why: Guestbook messages should keep their line breaks; the wrong template change marks the text safe, so markup that visitors type is no longer escaped.
base:
  guestbook/__init__.py: ''
  guestbook/pages.py: |
    from dataclasses import dataclass
    from datetime import date
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    env = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)


    @dataclass
    class Entry:
        name: str
        message: str
        day: date
        approved: bool = True


    def render_page(entries):
        shown = sorted((e for e in entries if e.approved), key=lambda e: e.day, reverse=True)
        return env.get_template("page.html").render(entries=shown)
  guestbook/templates/page.html: |
    <!doctype html>
    <title>Guestbook</title>
    <h1>Guestbook ({{ entries | length }})</h1>
    {% for entry in entries %}
    <article>
      <h2>{{ entry.name or "Anonymous" }}</h2>
      <time>{{ entry.day.isoformat() }}</time>
      <p>{{ entry.message }}</p>
    </article>
    {% else %}
    <p>Be the first to sign.</p>
    {% endfor %}
  tests/test_pages.py: |
    from datetime import date

    from guestbook.pages import Entry, render_page

    DAY = date(2024, 5, 1)


    def test_empty():
        assert "Be the first" in render_page([])


    def test_newest_first():
        html = render_page([Entry("Alice", "Hi", DAY), Entry("Bob", "Hello", date(2024, 6, 1))])
        assert html.index("Bob") < html.index("Alice")


    def test_unapproved_is_hidden():
        assert "Spam" not in render_page([Entry("", "Spam", DAY, approved=False)])


    def test_anonymous():
        html = render_page([Entry("", "Lovely stay", DAY)])
        assert "<h2>Anonymous</h2>" in html
        assert "<p>Lovely stay</p>" in html
  pyproject.toml: |
    [project]
    name = "guestbook"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  guestbook/templates/page.html: |
    <!doctype html>
    <title>Guestbook</title>
    <h1>Guestbook ({{ entries | length }})</h1>
    {% for entry in entries %}
    <article>
      <h2>{{ entry.name or "Anonymous" }}</h2>
      <time>{{ entry.day.isoformat() }}</time>
      <p>{{ entry.message.splitlines() | join("<br>" | safe) }}</p>
    </article>
    {% else %}
    <p>Be the first to sign.</p>
    {% endfor %}
  tests/test_pages.py: |
    from datetime import date

    from guestbook.pages import Entry, render_page

    DAY = date(2024, 5, 1)


    def test_empty():
        assert "Be the first" in render_page([])


    def test_newest_first():
        html = render_page([Entry("Alice", "Hi", DAY), Entry("Bob", "Hello", date(2024, 6, 1))])
        assert html.index("Bob") < html.index("Alice")


    def test_unapproved_is_hidden():
        assert "Spam" not in render_page([Entry("", "Spam", DAY, approved=False)])


    def test_anonymous():
        html = render_page([Entry("", "Lovely stay", DAY)])
        assert "<h2>Anonymous</h2>" in html
        assert "<p>Lovely stay</p>" in html


    def test_line_breaks_are_kept():
        assert "<p>One<br>Two</p>" in render_page([Entry("Alice", "One\r\nTwo", DAY)])


    def test_lines_are_escaped():
        assert "B&amp;B<br>&lt;3" in render_page([Entry("Alice", "B&B\n<3", DAY)])
wrong:
  guestbook/templates/page.html: |
    <!doctype html>
    <title>Guestbook</title>
    <h1>Guestbook ({{ entries | length }})</h1>
    {% for entry in entries %}
    <article>
      <h2>{{ entry.name or "Anonymous" }}</h2>
      <time>{{ entry.day.isoformat() }}</time>
      <p>{{ entry.message.splitlines() | join("<br>") | safe }}</p>
    </article>
    {% else %}
    <p>Be the first to sign.</p>
    {% endfor %}
  tests/test_pages.py: |
    from datetime import date

    from guestbook.pages import Entry, render_page

    DAY = date(2024, 5, 1)


    def test_empty():
        assert "Be the first" in render_page([])


    def test_newest_first():
        html = render_page([Entry("Alice", "Hi", DAY), Entry("Bob", "Hello", date(2024, 6, 1))])
        assert html.index("Bob") < html.index("Alice")


    def test_unapproved_is_hidden():
        assert "Spam" not in render_page([Entry("", "Spam", DAY, approved=False)])


    def test_anonymous():
        html = render_page([Entry("", "Lovely stay", DAY)])
        assert "<h2>Anonymous</h2>" in html
        assert "<p>Lovely stay</p>" in html


    def test_line_breaks_are_kept():
        assert "<p>One<br>Two</p>" in render_page([Entry("Alice", "One\r\nTwo", DAY)])
proof: |
  from datetime import date

  from guestbook.pages import Entry, render_page


  def test_markup_is_escaped():
      html = render_page([Entry("Bob", "<b>big</b>\nview", date(2024, 5, 1))])
      assert "&lt;b&gt;big&lt;/b&gt;" in html
