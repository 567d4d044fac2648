why: Sorting by rent sorts the shared list in place, so after one visitor sorts, everyone's default page loses its featured-first order.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/lettings.py: |
    from flask import Flask, abort, jsonify, request

    PAGE_SIZE = 2


    def create_app(flats):
        """`flats` is in the order chosen by the agency, featured ones first."""
        app = Flask(__name__)

        @app.get("/flats")
        def index():
            page = request.args.get("page", 1, type=int)
            if page < 1:
                abort(400)
            found = flats
            town = request.args.get("town")
            if town:
                found = [flat for flat in found if flat["town"] == town]
            start = (page - 1) * PAGE_SIZE
            refs = [flat["ref"] for flat in found[start : start + PAGE_SIZE]]
            return jsonify(total=len(found), refs=refs)

        return app
  tests/test_lettings.py: |
    import pytest

    from app.lettings import create_app


    @pytest.fixture
    def client():
        flats = [
            {"ref": "F1", "town": "Eastby", "rent": 1200},
            {"ref": "F2", "town": "Westby", "rent": 700},
            {"ref": "F3", "town": "Eastby", "rent": 950},
        ]
        return create_app(flats).test_client()


    def test_pages(client):
        assert client.get("/flats").get_json() == {"total": 3, "refs": ["F1", "F2"]}
        assert client.get("/flats?page=2").get_json() == {"total": 3, "refs": ["F3"]}
        assert client.get("/flats?page=0").status_code == 400


    def test_town(client):
        assert client.get("/flats?town=Eastby").get_json() == {"total": 2, "refs": ["F1", "F3"]}
right:
  app/lettings.py: |
    from flask import Flask, abort, jsonify, request

    PAGE_SIZE = 2


    def create_app(flats):
        """`flats` is in the order chosen by the agency, featured ones first."""
        app = Flask(__name__)

        @app.get("/flats")
        def index():
            page = request.args.get("page", 1, type=int)
            if page < 1:
                abort(400)
            found = flats
            town = request.args.get("town")
            if town:
                found = [flat for flat in found if flat["town"] == town]
            if request.args.get("sort") == "rent":
                found = sorted(found, key=lambda flat: flat["rent"])
            start = (page - 1) * PAGE_SIZE
            refs = [flat["ref"] for flat in found[start : start + PAGE_SIZE]]
            return jsonify(total=len(found), refs=refs)

        return app
  tests/test_lettings.py: |
    import pytest

    from app.lettings import create_app


    @pytest.fixture
    def client():
        flats = [
            {"ref": "F1", "town": "Eastby", "rent": 1200},
            {"ref": "F2", "town": "Westby", "rent": 700},
            {"ref": "F3", "town": "Eastby", "rent": 950},
        ]
        return create_app(flats).test_client()


    def test_pages(client):
        assert client.get("/flats").get_json() == {"total": 3, "refs": ["F1", "F2"]}
        assert client.get("/flats?page=2").get_json() == {"total": 3, "refs": ["F3"]}
        assert client.get("/flats?page=0").status_code == 400


    def test_town(client):
        assert client.get("/flats?town=Eastby").get_json() == {"total": 2, "refs": ["F1", "F3"]}


    def test_sort_by_rent_across_pages(client):
        assert client.get("/flats?sort=rent").get_json()["refs"] == ["F2", "F3"]
        assert client.get("/flats?sort=rent&page=2").get_json()["refs"] == ["F1"]


    def test_sort_within_a_town(client):
        assert client.get("/flats?sort=rent&town=Eastby").get_json()["refs"] == ["F3", "F1"]


    def test_unknown_sort_keeps_the_agency_order(client):
        assert client.get("/flats?sort=size").get_json()["refs"] == ["F1", "F2"]


    def test_sort_with_no_matches(client):
        assert client.get("/flats?sort=rent&town=Northby").get_json() == {"total": 0, "refs": []}
wrong:
  app/lettings.py: |
    from flask import Flask, abort, jsonify, request

    PAGE_SIZE = 2


    def create_app(flats):
        """`flats` is in the order chosen by the agency, featured ones first."""
        app = Flask(__name__)

        @app.get("/flats")
        def index():
            page = request.args.get("page", 1, type=int)
            if page < 1:
                abort(400)
            found = flats
            town = request.args.get("town")
            if town:
                found = [flat for flat in found if flat["town"] == town]
            if request.args.get("sort") == "rent":
                found.sort(key=lambda flat: flat["rent"])
            start = (page - 1) * PAGE_SIZE
            refs = [flat["ref"] for flat in found[start : start + PAGE_SIZE]]
            return jsonify(total=len(found), refs=refs)

        return app
  tests/test_lettings.py: |
    import pytest

    from app.lettings import create_app


    @pytest.fixture
    def client():
        flats = [
            {"ref": "F1", "town": "Eastby", "rent": 1200},
            {"ref": "F2", "town": "Westby", "rent": 700},
            {"ref": "F3", "town": "Eastby", "rent": 950},
        ]
        return create_app(flats).test_client()


    def test_pages(client):
        assert client.get("/flats").get_json() == {"total": 3, "refs": ["F1", "F2"]}
        assert client.get("/flats?page=2").get_json() == {"total": 3, "refs": ["F3"]}
        assert client.get("/flats?page=0").status_code == 400


    def test_town(client):
        assert client.get("/flats?town=Eastby").get_json() == {"total": 2, "refs": ["F1", "F3"]}


    def test_sort_by_rent_across_pages(client):
        assert client.get("/flats?sort=rent").get_json()["refs"] == ["F2", "F3"]
        assert client.get("/flats?sort=rent&page=2").get_json()["refs"] == ["F1"]


    def test_sort_within_a_town(client):
        assert client.get("/flats?sort=rent&town=Eastby").get_json()["refs"] == ["F3", "F1"]
proof: |
  from app.lettings import create_app


  def test_sorting_does_not_affect_later_requests():
      flats = [{"ref": "A", "town": "X", "rent": 9}, {"ref": "B", "town": "X", "rent": 1}]
      client = create_app(flats).test_client()
      client.get("/flats?sort=rent")
      assert client.get("/flats").get_json()["refs"] == ["A", "B"]
