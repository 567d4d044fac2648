why: A shared paging helper is extracted, but it stops at the first empty page instead of the last cursor, so records after a page that the server filtered to nothing are never fetched.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/recruiting.py: |
    class Recruiting:
        """Reads the applicant tracker. A page may be empty when its records are restricted."""

        def __init__(self, api):
            self.api = api

        def open_roles(self):
            titles, cursor = [], None
            while True:
                page = self.api.get("roles", cursor=cursor)
                titles += [role["title"] for role in page["items"] if role["open"]]
                cursor = page["next"]
                if cursor is None:
                    return titles

        def applicant_ids(self):
            ids, cursor = [], None
            while True:
                page = self.api.get("applicants", cursor=cursor)
                ids += [applicant["id"] for applicant in page["items"]]
                cursor = page["next"]
                if cursor is None:
                    return ids
  tests/test_recruiting.py: |
    from unittest.mock import Mock, call

    from app.recruiting import Recruiting


    def api_with(*pages):
        api = Mock(spec=["get"])
        api.get.side_effect = [
            {"items": items, "next": f"c{number}" if number < len(pages) else None}
            for number, items in enumerate(pages, start=1)
        ]
        return api


    def test_open_roles():
        api = api_with([{"title": "Welder", "open": True}, {"title": "Clerk", "open": False}])
        assert Recruiting(api).open_roles() == ["Welder"]
        api.get.assert_called_once_with("roles", cursor=None)


    def test_applicants_over_two_pages():
        api = api_with([{"id": 1}, {"id": 2}], [{"id": 3}])
        assert Recruiting(api).applicant_ids() == [1, 2, 3]
        assert api.get.call_args_list == [call("applicants", cursor=None), call("applicants", cursor="c1")]
right:
  app/recruiting.py: |
    class Recruiting:
        """Reads the applicant tracker. A page may be empty when its records are restricted."""

        def __init__(self, api):
            self.api = api

        def _records(self, resource):
            cursor = None
            while True:
                page = self.api.get(resource, cursor=cursor)
                yield from page["items"]
                cursor = page["next"]
                if cursor is None:
                    return

        def open_roles(self):
            return [role["title"] for role in self._records("roles") if role["open"]]

        def applicant_ids(self):
            return [applicant["id"] for applicant in self._records("applicants")]
  tests/test_recruiting.py: |
    from unittest.mock import Mock, call

    from app.recruiting import Recruiting


    def api_with(*pages):
        api = Mock(spec=["get"])
        api.get.side_effect = [
            {"items": items, "next": f"c{number}" if number < len(pages) else None}
            for number, items in enumerate(pages, start=1)
        ]
        return api


    def test_open_roles():
        api = api_with([{"title": "Welder", "open": True}, {"title": "Clerk", "open": False}])
        assert Recruiting(api).open_roles() == ["Welder"]
        api.get.assert_called_once_with("roles", cursor=None)


    def test_applicants_over_two_pages():
        api = api_with([{"id": 1}, {"id": 2}], [{"id": 3}])
        assert Recruiting(api).applicant_ids() == [1, 2, 3]
        assert api.get.call_args_list == [call("applicants", cursor=None), call("applicants", cursor="c1")]


    def test_roles_over_two_pages():
        api = api_with([{"title": "Clerk", "open": False}], [{"title": "Driver", "open": True}])
        assert Recruiting(api).open_roles() == ["Driver"]


    def test_no_applicants():
        api = api_with([])
        assert Recruiting(api).applicant_ids() == []
        assert api.get.call_count == 1
wrong:
  app/recruiting.py: |
    class Recruiting:
        """Reads the applicant tracker. A page may be empty when its records are restricted."""

        def __init__(self, api):
            self.api = api

        def _records(self, resource):
            cursor = None
            while True:
                page = self.api.get(resource, cursor=cursor)
                yield from page["items"]
                cursor = page["next"]
                if cursor is None or not page["items"]:
                    return

        def open_roles(self):
            return [role["title"] for role in self._records("roles") if role["open"]]

        def applicant_ids(self):
            return [applicant["id"] for applicant in self._records("applicants")]
  tests/test_recruiting.py: |
    from unittest.mock import Mock, call

    from app.recruiting import Recruiting


    def api_with(*pages):
        api = Mock(spec=["get"])
        api.get.side_effect = [
            {"items": items, "next": f"c{number}" if number < len(pages) else None}
            for number, items in enumerate(pages, start=1)
        ]
        return api


    def test_open_roles():
        api = api_with([{"title": "Welder", "open": True}, {"title": "Clerk", "open": False}])
        assert Recruiting(api).open_roles() == ["Welder"]
        api.get.assert_called_once_with("roles", cursor=None)


    def test_applicants_over_two_pages():
        api = api_with([{"id": 1}, {"id": 2}], [{"id": 3}])
        assert Recruiting(api).applicant_ids() == [1, 2, 3]
        assert api.get.call_args_list == [call("applicants", cursor=None), call("applicants", cursor="c1")]


    def test_roles_over_two_pages():
        api = api_with([{"title": "Clerk", "open": False}], [{"title": "Driver", "open": True}])
        assert Recruiting(api).open_roles() == ["Driver"]


    def test_no_applicants():
        api = api_with([])
        assert Recruiting(api).applicant_ids() == []
        assert api.get.call_count == 1
proof: |
  from unittest.mock import Mock

  from app.recruiting import Recruiting


  def test_records_after_an_empty_page():
      api = Mock()
      api.get.side_effect = [{"items": [], "next": "c1"}, {"items": [{"id": 7}], "next": None}]
      assert Recruiting(api).applicant_ids() == [7]
