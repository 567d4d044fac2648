why: Inactive members are now left out, but the loop ends when the filtered page is empty, so one page of inactive members hides every page after it.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  members/sync.py: |
    """Copy the member directory to a mailing list."""


    def fetch_members(api):
        """Read page after page; the API marks the end with an empty one."""
        members = []
        page = 1
        while True:
            batch = api.list_members(page=page)
            if not batch:
                return members
            members.extend(batch)
            page += 1


    def sync(api, mailing_list):
        addresses = sorted({member["email"].lower() for member in fetch_members(api)})
        mailing_list.replace(addresses)
        print(f"synced {len(addresses)} addresses")
        return len(addresses)
  tests/test_sync.py: |
    from unittest.mock import Mock

    import pytest

    from members.sync import sync


    def member(name, active=True):
        return {"email": f"{name}@example.com", "active": active}


    def directory(*pages):
        return Mock(**{"list_members.side_effect": [*pages, []]})


    def test_reads_every_page(capsys):
        target = Mock()
        sync(directory([member("b"), member("a")], [member("B"), member("c")]), target)
        target.replace.assert_called_once_with(["a@example.com", "b@example.com", "c@example.com"])
        assert capsys.readouterr().out == "synced 3 addresses\n"


    def test_outage_leaves_the_list_alone():
        target = Mock()
        with pytest.raises(ConnectionError):
            sync(directory([member("a")], ConnectionError()), target)
        target.replace.assert_not_called()
  members/__init__.py: ''
right:
  members/sync.py: |
    """Copy the member directory to a mailing list."""


    def fetch_members(api):
        """Read page after page; the API marks the end with an empty one."""
        members = []
        page = 1
        while True:
            batch = api.list_members(page=page)
            if not batch:
                return members
            members.extend(member for member in batch if member["active"])
            page += 1


    def sync(api, mailing_list):
        addresses = sorted({member["email"].lower() for member in fetch_members(api)})
        mailing_list.replace(addresses)
        print(f"synced {len(addresses)} addresses")
        return len(addresses)
  tests/test_sync.py: |
    from unittest.mock import Mock

    import pytest

    from members.sync import sync


    def member(name, active=True):
        return {"email": f"{name}@example.com", "active": active}


    def directory(*pages):
        return Mock(**{"list_members.side_effect": [*pages, []]})


    def test_reads_every_page(capsys):
        target = Mock()
        sync(directory([member("b"), member("a")], [member("B"), member("c")]), target)
        target.replace.assert_called_once_with(["a@example.com", "b@example.com", "c@example.com"])
        assert capsys.readouterr().out == "synced 3 addresses\n"


    def test_outage_leaves_the_list_alone():
        target = Mock()
        with pytest.raises(ConnectionError):
            sync(directory([member("a")], ConnectionError()), target)
        target.replace.assert_not_called()


    def test_inactive_members_are_left_out():
        target = Mock()
        sync(directory([member("a"), member("b", active=False)], [member("c")]), target)
        target.replace.assert_called_once_with(["a@example.com", "c@example.com"])


    def test_page_of_inactive_members_is_not_the_end():
        assert sync(directory([member("a", active=False)], [member("b")]), Mock()) == 1
wrong:
  members/sync.py: |
    """Copy the member directory to a mailing list."""


    def fetch_members(api):
        """Read page after page; the API marks the end with an empty one."""
        members = []
        page = 1
        while True:
            batch = [member for member in api.list_members(page=page) if member["active"]]
            if not batch:
                return members
            members.extend(batch)
            page += 1


    def sync(api, mailing_list):
        addresses = sorted({member["email"].lower() for member in fetch_members(api)})
        mailing_list.replace(addresses)
        print(f"synced {len(addresses)} addresses")
        return len(addresses)
  tests/test_sync.py: |
    from unittest.mock import Mock

    import pytest

    from members.sync import sync


    def member(name, active=True):
        return {"email": f"{name}@example.com", "active": active}


    def directory(*pages):
        return Mock(**{"list_members.side_effect": [*pages, []]})


    def test_reads_every_page(capsys):
        target = Mock()
        sync(directory([member("b"), member("a")], [member("B"), member("c")]), target)
        target.replace.assert_called_once_with(["a@example.com", "b@example.com", "c@example.com"])
        assert capsys.readouterr().out == "synced 3 addresses\n"


    def test_outage_leaves_the_list_alone():
        target = Mock()
        with pytest.raises(ConnectionError):
            sync(directory([member("a")], ConnectionError()), target)
        target.replace.assert_not_called()


    def test_inactive_members_are_left_out():
        target = Mock()
        sync(directory([member("a"), member("b", active=False)], [member("c")]), target)
        target.replace.assert_called_once_with(["a@example.com", "c@example.com"])
proof: |
  from unittest.mock import Mock

  from members.sync import fetch_members


  def test_later_pages_are_read():
      active = {"email": "b@example.com", "active": True}
      api = Mock()
      api.list_members.side_effect = [[{"email": "a@example.com", "active": False}], [active], []]
      assert active in fetch_members(api)
