why: The ticket list should be paginated; the wrong change makes paging the default in the shared query, so the CSV export silently stops after 20 tickets.
base:
  helpdesk/__init__.py: ''
  helpdesk/tickets.py: |
    class Tickets:
        def __init__(self):
            self._rows = []

        def open(self, subject):
            ticket = {"id": len(self._rows) + 1, "subject": subject, "state": "open"}
            self._rows.append(ticket)
            return ticket

        def search(self, state=None):
            """Newest first."""
            return [t for t in reversed(self._rows) if state in (None, t["state"])]
  helpdesk/web.py: |
    import csv
    import io

    from flask import Flask, Response, request


    def create_app(tickets):
        app = Flask(__name__)

        @app.get("/tickets")
        def index():
            return {"tickets": tickets.search(request.args.get("state"))}

        @app.get("/export.csv")
        def export():
            out = io.StringIO()
            writer = csv.DictWriter(out, ["id", "subject", "state"])
            writer.writeheader()
            writer.writerows(tickets.search())
            return Response(out.getvalue(), mimetype="text/csv")

        return app
  tests/conftest.py: |
    import pytest

    from helpdesk.tickets import Tickets
    from helpdesk.web import create_app


    @pytest.fixture
    def tickets():
        tickets = Tickets()
        tickets.open("Printer jam")["state"] = "closed"
        tickets.open("No wifi")
        return tickets


    @pytest.fixture
    def client(tickets):
        return create_app(tickets).test_client()
  tests/test_web.py: |
    def ids(response):
        return [ticket["id"] for ticket in response.json["tickets"]]


    def test_newest_first(client):
        assert ids(client.get("/tickets")) == [2, 1]


    def test_filter(client):
        assert ids(client.get("/tickets?state=closed")) == [1]


    def test_export(client):
        assert client.get("/export.csv").text.splitlines() == [
            "id,subject,state",
            "2,No wifi,open",
            "1,Printer jam,closed",
        ]
  pyproject.toml: |
    [project]
    name = "helpdesk"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  helpdesk/web.py: |
    import csv
    import io

    from flask import Flask, Response, request

    PAGE_SIZE = 20


    def create_app(tickets):
        app = Flask(__name__)

        @app.get("/tickets")
        def index():
            page = max(request.args.get("page", 1, type=int), 1)
            found = tickets.search(request.args.get("state"))
            return {"tickets": found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], "page": page}

        @app.get("/export.csv")
        def export():
            out = io.StringIO()
            writer = csv.DictWriter(out, ["id", "subject", "state"])
            writer.writeheader()
            writer.writerows(tickets.search())
            return Response(out.getvalue(), mimetype="text/csv")

        return app
  tests/test_web.py: |
    def ids(response):
        return [ticket["id"] for ticket in response.json["tickets"]]


    def test_newest_first(client):
        assert ids(client.get("/tickets")) == [2, 1]


    def test_filter(client):
        assert ids(client.get("/tickets?state=closed")) == [1]


    def test_export(client):
        assert client.get("/export.csv").text.splitlines() == [
            "id,subject,state",
            "2,No wifi,open",
            "1,Printer jam,closed",
        ]


    def test_pages(client, tickets):
        for i in range(21):
            tickets.open(f"Issue {i}")
        assert ids(client.get("/tickets")) == list(range(23, 3, -1))
        assert ids(client.get("/tickets?page=2")) == [3, 2, 1]


    def test_page_below_one(client):
        assert client.get("/tickets?page=0").json["page"] == 1
wrong:
  helpdesk/web.py: |
    import csv
    import io

    from flask import Flask, Response, request


    def create_app(tickets):
        app = Flask(__name__)

        @app.get("/tickets")
        def index():
            page = max(request.args.get("page", 1, type=int), 1)
            return {"tickets": tickets.search(request.args.get("state"), page), "page": page}

        @app.get("/export.csv")
        def export():
            out = io.StringIO()
            writer = csv.DictWriter(out, ["id", "subject", "state"])
            writer.writeheader()
            writer.writerows(tickets.search())
            return Response(out.getvalue(), mimetype="text/csv")

        return app
  helpdesk/tickets.py: |
    class Tickets:
        def __init__(self):
            self._rows = []

        def open(self, subject):
            ticket = {"id": len(self._rows) + 1, "subject": subject, "state": "open"}
            self._rows.append(ticket)
            return ticket

        def search(self, state=None, page=1, per_page=20):
            """Newest first."""
            found = [t for t in reversed(self._rows) if state in (None, t["state"])]
            start = (page - 1) * per_page
            return found[start : start + per_page]
  tests/test_web.py: |
    def ids(response):
        return [ticket["id"] for ticket in response.json["tickets"]]


    def test_newest_first(client):
        assert ids(client.get("/tickets")) == [2, 1]


    def test_filter(client):
        assert ids(client.get("/tickets?state=closed")) == [1]


    def test_export(client):
        assert client.get("/export.csv").text.splitlines() == [
            "id,subject,state",
            "2,No wifi,open",
            "1,Printer jam,closed",
        ]


    def test_pages(client, tickets):
        for i in range(21):
            tickets.open(f"Issue {i}")
        assert ids(client.get("/tickets")) == list(range(23, 3, -1))
        assert ids(client.get("/tickets?page=2")) == [3, 2, 1]


    def test_page_below_one(client):
        assert client.get("/tickets?page=0").json["page"] == 1
proof: |
  from helpdesk.tickets import Tickets
  from helpdesk.web import create_app


  def test_export_is_complete():
      tickets = Tickets()
      for i in range(45):
          tickets.open(f"Issue {i}")
      assert len(create_app(tickets).test_client().get("/export.csv").text.splitlines()) == 46
