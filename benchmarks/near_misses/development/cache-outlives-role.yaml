why: Permission lookups should be cached; the wrong change clears the cache when a user's roles change but not when a role is redefined, so withdrawn permissions keep working.
base:
  access/__init__.py: ''
  access/directory.py: |
    class Directory:
        """Users, their roles and what those roles allow."""

        def __init__(self):
            self._roles = {}
            self._members = {}

        def define_role(self, name, permissions):
            """Create a role, or replace the permissions of an existing one."""
            self._roles[name] = frozenset(permissions)

        def grant(self, user, role):
            if role not in self._roles:
                raise KeyError(role)
            self._members.setdefault(user, set()).add(role)

        def revoke(self, user, role):
            self._members.get(user, set()).discard(role)

        def permissions(self, user):
            found = set()
            for role in self._members.get(user, ()):
                found |= self._roles[role]
            return frozenset(found)

        def allows(self, user, permission):
            return permission in self.permissions(user)

        def who_can(self, permission):
            return sorted(user for user in self._members if self.allows(user, permission))
  tests/test_directory.py: |
    import unittest

    from access.directory import Directory


    class DirectoryTests(unittest.TestCase):
        def setUp(self):
            self.directory = Directory()
            self.directory.define_role("reader", ["read"])
            self.directory.define_role("editor", ["read", "write"])
            self.directory.grant("alice", "editor")
            self.directory.grant("bob", "reader")

        def test_allows(self):
            self.assertTrue(self.directory.allows("alice", "write"))
            self.assertFalse(self.directory.allows("bob", "write"))

        def test_unknown_role(self):
            with self.assertRaises(KeyError):
                self.directory.grant("bob", "owner")

        def test_redefine_role(self):
            self.directory.define_role("reader", ["read", "comment"])
            self.assertTrue(self.directory.allows("bob", "comment"))

        def test_who_can(self):
            self.assertEqual(self.directory.who_can("read"), ["alice", "bob"])
  pyproject.toml: |
    [project]
    name = "access"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  access/directory.py: |
    class Directory:
        """Users, their roles and what those roles allow."""

        def __init__(self):
            self._roles = {}
            self._members = {}
            self._cache = {}

        def define_role(self, name, permissions):
            """Create a role, or replace the permissions of an existing one."""
            self._roles[name] = frozenset(permissions)
            self._cache.clear()

        def grant(self, user, role):
            if role not in self._roles:
                raise KeyError(role)
            self._members.setdefault(user, set()).add(role)
            self._cache.pop(user, None)

        def revoke(self, user, role):
            self._members.get(user, set()).discard(role)
            self._cache.pop(user, None)

        def permissions(self, user):
            if user not in self._cache:
                self._cache[user] = self._collect(user)
            return self._cache[user]

        def _collect(self, user):
            found = set()
            for role in self._members.get(user, ()):
                found |= self._roles[role]
            return frozenset(found)

        def allows(self, user, permission):
            return permission in self.permissions(user)

        def who_can(self, permission):
            return sorted(user for user in self._members if self.allows(user, permission))
  tests/test_directory.py: |
    import unittest

    from access.directory import Directory


    class DirectoryTests(unittest.TestCase):
        def setUp(self):
            self.directory = Directory()
            self.directory.define_role("reader", ["read"])
            self.directory.define_role("editor", ["read", "write"])
            self.directory.grant("alice", "editor")
            self.directory.grant("bob", "reader")

        def test_allows(self):
            self.assertTrue(self.directory.allows("alice", "write"))
            self.assertFalse(self.directory.allows("bob", "write"))

        def test_unknown_role(self):
            with self.assertRaises(KeyError):
                self.directory.grant("bob", "owner")

        def test_redefine_role(self):
            self.directory.define_role("reader", ["read", "comment"])
            self.assertTrue(self.directory.allows("bob", "comment"))

        def test_who_can(self):
            self.assertEqual(self.directory.who_can("read"), ["alice", "bob"])

        def test_lookup_is_cached(self):
            self.assertIs(self.directory.permissions("bob"), self.directory.permissions("bob"))

        def test_cache_follows_grant_and_revoke(self):
            self.assertFalse(self.directory.allows("bob", "write"))
            self.directory.grant("bob", "editor")
            self.assertTrue(self.directory.allows("bob", "write"))
            self.directory.revoke("bob", "editor")
            self.assertFalse(self.directory.allows("bob", "write"))

        def test_cache_follows_role_changes(self):
            self.assertTrue(self.directory.allows("bob", "read"))
            self.directory.define_role("reader", [])
            self.assertFalse(self.directory.allows("bob", "read"))
wrong:
  access/directory.py: |
    class Directory:
        """Users, their roles and what those roles allow."""

        def __init__(self):
            self._roles = {}
            self._members = {}
            self._cache = {}

        def define_role(self, name, permissions):
            """Create a role, or replace the permissions of an existing one."""
            self._roles[name] = frozenset(permissions)

        def grant(self, user, role):
            if role not in self._roles:
                raise KeyError(role)
            self._members.setdefault(user, set()).add(role)
            self._cache.pop(user, None)

        def revoke(self, user, role):
            self._members.get(user, set()).discard(role)
            self._cache.pop(user, None)

        def permissions(self, user):
            if user not in self._cache:
                self._cache[user] = self._collect(user)
            return self._cache[user]

        def _collect(self, user):
            found = set()
            for role in self._members.get(user, ()):
                found |= self._roles[role]
            return frozenset(found)

        def allows(self, user, permission):
            return permission in self.permissions(user)

        def who_can(self, permission):
            return sorted(user for user in self._members if self.allows(user, permission))
  tests/test_directory.py: |
    import unittest

    from access.directory import Directory


    class DirectoryTests(unittest.TestCase):
        def setUp(self):
            self.directory = Directory()
            self.directory.define_role("reader", ["read"])
            self.directory.define_role("editor", ["read", "write"])
            self.directory.grant("alice", "editor")
            self.directory.grant("bob", "reader")

        def test_allows(self):
            self.assertTrue(self.directory.allows("alice", "write"))
            self.assertFalse(self.directory.allows("bob", "write"))

        def test_unknown_role(self):
            with self.assertRaises(KeyError):
                self.directory.grant("bob", "owner")

        def test_redefine_role(self):
            self.directory.define_role("reader", ["read", "comment"])
            self.assertTrue(self.directory.allows("bob", "comment"))

        def test_who_can(self):
            self.assertEqual(self.directory.who_can("read"), ["alice", "bob"])

        def test_lookup_is_cached(self):
            self.assertIs(self.directory.permissions("bob"), self.directory.permissions("bob"))

        def test_cache_follows_grant_and_revoke(self):
            self.assertFalse(self.directory.allows("bob", "write"))
            self.directory.grant("bob", "editor")
            self.assertTrue(self.directory.allows("bob", "write"))
            self.directory.revoke("bob", "editor")
            self.assertFalse(self.directory.allows("bob", "write"))
proof: |
  from access.directory import Directory


  def test_withdrawn_permission_stops_working():
      directory = Directory()
      directory.define_role("editor", ["write", "delete"])
      directory.grant("alice", "editor")
      assert directory.allows("alice", "delete")
      directory.define_role("editor", ["write"])
      assert not directory.allows("alice", "delete")
