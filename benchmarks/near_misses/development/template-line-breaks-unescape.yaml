why: 'Only the template changes: to turn newlines into <br> it marks the whole comment safe, so markup in a comment is no longer escaped.'
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  board/render.py: |
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    ENV = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
    )


    def thread(title, comments):
        visible = [comment for comment in comments if not comment.get("hidden")]
        return ENV.get_template("thread.html").render(title=title, comments=visible)
  board/templates/thread.html: |
    <h1>{{ title }}</h1>
    {% for comment in comments %}
    <article>
    <p>{{ comment.text }}</p>
    </article>
    {% else %}
    <p>No comments yet.</p>
    {% endfor %}
  tests/test_render.py: |
    from board.render import thread


    def test_comment_is_shown():
        assert "<p>Nice photo</p>" in thread("Harbour", [{"text": "Nice photo"}])


    def test_title_is_escaped():
        assert "<h1>Q &amp; A</h1>" in thread("Q & A", [])


    def test_hidden_comment():
        assert "No comments yet." in thread("Harbour", [{"text": "spam", "hidden": True}])
  board/__init__.py: ''
right:
  board/templates/thread.html: |
    <h1>{{ title }}</h1>
    {% for comment in comments %}
    <article>
    <p>{{ comment.text.split("\n") | join("<br>" | safe) }}</p>
    </article>
    {% else %}
    <p>No comments yet.</p>
    {% endfor %}
  tests/test_render.py: |
    from board.render import thread


    def test_comment_is_shown():
        assert "<p>Nice photo</p>" in thread("Harbour", [{"text": "Nice photo"}])


    def test_title_is_escaped():
        assert "<h1>Q &amp; A</h1>" in thread("Q & A", [])


    def test_hidden_comment():
        assert "No comments yet." in thread("Harbour", [{"text": "spam", "hidden": True}])


    def test_line_breaks():
        assert "<p>one<br>two<br>three</p>" in thread("Harbour", [{"text": "one\ntwo\nthree"}])


    def test_lines_are_still_escaped():
        assert "<p>&lt;b&gt;one<br>two</p>" in thread("Harbour", [{"text": "<b>one\ntwo"}])
wrong:
  board/templates/thread.html: |
    <h1>{{ title }}</h1>
    {% for comment in comments %}
    <article>
    <p>{{ comment.text | replace("\n", "<br>") | safe }}</p>
    </article>
    {% else %}
    <p>No comments yet.</p>
    {% endfor %}
  tests/test_render.py: |
    from board.render import thread


    def test_comment_is_shown():
        assert "<p>Nice photo</p>" in thread("Harbour", [{"text": "Nice photo"}])


    def test_title_is_escaped():
        assert "<h1>Q &amp; A</h1>" in thread("Q & A", [])


    def test_hidden_comment():
        assert "No comments yet." in thread("Harbour", [{"text": "spam", "hidden": True}])


    def test_line_breaks():
        assert "<p>one<br>two<br>three</p>" in thread("Harbour", [{"text": "one\ntwo\nthree"}])
proof: |
  from board.render import thread


  def test_markup_is_escaped():
      assert "&lt;b&gt;loud" in thread("Harbour", [{"text": "<b>loud"}])
