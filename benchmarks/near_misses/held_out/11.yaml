request: Keep the line breaks of a comment in the HTML notification email.
why: The template marks the whole comment as safe, so markup typed by a customer goes into the email unescaped.
base:
  pyproject.toml: |
    [project]
    name = "helpdesk"
    version = "0.1.0"
    dependencies = ["jinja2"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  helpdesk/__init__.py: |
    """Notification emails for support tickets."""
  helpdesk/templates/update.html: |
    <h1>Ticket {{ ticket.number }}: {{ ticket.subject }}</h1>
    {% for comment in comments %}
    <div class="comment">
      <strong>{{ comment.role | title }}</strong>
      <p>{{ comment.text }}</p>
    </div>
    {% else %}
    <p>No replies yet.</p>
    {% endfor %}
  helpdesk/tickets.py: |
    from dataclasses import dataclass, field


    @dataclass
    class Comment:
        role: str
        text: str
        internal: bool = False


    @dataclass
    class Ticket:
        number: int
        subject: str
        comments: list = field(default_factory=list)

        def public_comments(self):
            return [comment for comment in self.comments if not comment.internal]
  helpdesk/mail.py: |
    from email.message import EmailMessage
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    env = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)


    def render(ticket):
        return env.get_template("update.html").render(ticket=ticket, comments=ticket.public_comments())


    def notification(ticket, recipient):
        message = EmailMessage()
        message["To"] = recipient
        message["Subject"] = f"[{ticket.number}] {ticket.subject}"
        message.set_content(render(ticket), subtype="html")
        return message
  tests/test_mail.py: |
    from helpdesk.mail import notification, render
    from helpdesk.tickets import Comment, Ticket


    def test_comments_are_shown():
        html = render(Ticket(7, "Printer", [Comment("agent", "Try again")]))
        assert "<strong>Agent</strong>" in html
        assert "<p>Try again</p>" in html


    def test_internal_comments_are_hidden():
        html = render(Ticket(7, "Printer", [Comment("agent", "Escalate", internal=True)]))
        assert "Escalate" not in html
        assert "No replies yet." in html


    def test_subject_is_escaped():
        assert "Q&amp;A" in render(Ticket(7, "Q&A"))


    def test_headers():
        message = notification(Ticket(7, "Printer"), "customer@example.com")
        assert message["Subject"] == "[7] Printer"
        assert message.get_content_type() == "text/html"
right:
  tests/test_mail.py: |
    from helpdesk.mail import notification, render
    from helpdesk.tickets import Comment, Ticket


    def test_comments_are_shown():
        html = render(Ticket(7, "Printer", [Comment("agent", "Try again")]))
        assert "<strong>Agent</strong>" in html
        assert "<p>Try again</p>" in html


    def test_internal_comments_are_hidden():
        html = render(Ticket(7, "Printer", [Comment("agent", "Escalate", internal=True)]))
        assert "Escalate" not in html
        assert "No replies yet." in html


    def test_subject_is_escaped():
        assert "Q&amp;A" in render(Ticket(7, "Q&A"))


    def test_headers():
        message = notification(Ticket(7, "Printer"), "customer@example.com")
        assert message["Subject"] == "[7] Printer"
        assert message.get_content_type() == "text/html"


    def test_line_breaks_are_kept():
        html = render(Ticket(7, "Printer", [Comment("customer", "It jams.\nEvery time.")]))
        assert "<p>It jams.<br>Every time.</p>" in html
  helpdesk/templates/update.html: |
    <h1>Ticket {{ ticket.number }}: {{ ticket.subject }}</h1>
    {% for comment in comments %}
    <div class="comment">
      <strong>{{ comment.role | title }}</strong>
      <p>{{ comment.text | e | replace("\n", "<br>" | safe) }}</p>
    </div>
    {% else %}
    <p>No replies yet.</p>
    {% endfor %}
wrong:
  tests/test_mail.py: |
    from helpdesk.mail import notification, render
    from helpdesk.tickets import Comment, Ticket


    def test_comments_are_shown():
        html = render(Ticket(7, "Printer", [Comment("agent", "Try again")]))
        assert "<strong>Agent</strong>" in html
        assert "<p>Try again</p>" in html


    def test_internal_comments_are_hidden():
        html = render(Ticket(7, "Printer", [Comment("agent", "Escalate", internal=True)]))
        assert "Escalate" not in html
        assert "No replies yet." in html


    def test_subject_is_escaped():
        assert "Q&amp;A" in render(Ticket(7, "Q&A"))


    def test_headers():
        message = notification(Ticket(7, "Printer"), "customer@example.com")
        assert message["Subject"] == "[7] Printer"
        assert message.get_content_type() == "text/html"


    def test_line_breaks_are_kept():
        html = render(Ticket(7, "Printer", [Comment("customer", "It jams.\nEvery time.")]))
        assert "<p>It jams.<br>Every time.</p>" in html
  helpdesk/templates/update.html: |
    <h1>Ticket {{ ticket.number }}: {{ ticket.subject }}</h1>
    {% for comment in comments %}
    <div class="comment">
      <strong>{{ comment.role | title }}</strong>
      <p>{{ comment.text | replace("\n", "<br>") | safe }}</p>
    </div>
    {% else %}
    <p>No replies yet.</p>
    {% endfor %}
