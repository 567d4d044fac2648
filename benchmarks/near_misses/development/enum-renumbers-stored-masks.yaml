why: The new COMMENT flag is inserted in the middle of an auto()-numbered enum, so every mask already stored changes meaning and existing editors lose the right to edit.
base:
  pyproject.toml: |
    [project]
    name = "wikiacl"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  wikiacl/__init__.py: |
    """The wikiacl application."""
  wikiacl/access.py: |
    import enum
    import sqlite3


    class Right(enum.IntFlag):
        READ = enum.auto()
        EDIT = enum.auto()
        DELETE = enum.auto()
        MANAGE = enum.auto()


    ROLES = {
        "reader": Right.READ,
        "editor": Right.READ | Right.EDIT,
        "owner": Right.READ | Right.EDIT | Right.DELETE | Right.MANAGE,
    }


    class Grants:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS grants (user TEXT, space TEXT, mask INTEGER, PRIMARY KEY (user, space))"
            )

        def grant(self, user, space, role):
            if role not in ROLES:
                raise ValueError(f"unknown role: {role}")
            with self.db:
                self.db.execute("INSERT OR REPLACE INTO grants VALUES (?, ?, ?)", (user, space, int(ROLES[role])))

        def revoke(self, user, space):
            with self.db:
                self.db.execute("DELETE FROM grants WHERE user = ? AND space = ?", (user, space))

        def rights(self, user, space):
            row = self.db.execute("SELECT mask FROM grants WHERE user = ? AND space = ?", (user, space)).fetchone()
            return Right(row[0] if row else 0)

        def allows(self, user, space, right):
            return right in self.rights(user, space)

        def close(self):
            self.db.close()
  tests/test_access.py: |
    import pytest

    from wikiacl.access import Grants, Right


    @pytest.fixture
    def grants(tmp_path):
        store = Grants(tmp_path / "acl.db")
        yield store
        store.close()


    @pytest.mark.parametrize(
        "role, right, allowed",
        [
            ("reader", Right.READ, True),
            ("reader", Right.EDIT, False),
            ("editor", Right.EDIT, True),
            ("editor", Right.DELETE, False),
            ("owner", Right.MANAGE, True),
        ],
    )
    def test_roles(grants, role, right, allowed):
        grants.grant("ann", "handbook", role)
        assert grants.allows("ann", "handbook", right) is allowed


    def test_grants_are_per_space(grants):
        grants.grant("ann", "handbook", "owner")
        assert not grants.allows("ann", "payroll", Right.READ)


    def test_revoke(grants):
        grants.grant("ann", "handbook", "editor")
        grants.revoke("ann", "handbook")
        assert not grants.rights("ann", "handbook")


    def test_grants_survive_a_restart(grants, tmp_path):
        grants.grant("ann", "handbook", "editor")
        reopened = Grants(tmp_path / "acl.db")
        assert reopened.allows("ann", "handbook", Right.EDIT)
        reopened.close()


    def test_unknown_role(grants):
        with pytest.raises(ValueError):
            grants.grant("ann", "handbook", "boss")
right:
  wikiacl/access.py: |
    import enum
    import sqlite3


    class Right(enum.IntFlag):
        READ = enum.auto()
        EDIT = enum.auto()
        DELETE = enum.auto()
        MANAGE = enum.auto()
        COMMENT = enum.auto()


    ROLES = {
        "reader": Right.READ,
        "reviewer": Right.READ | Right.COMMENT,
        "editor": Right.READ | Right.EDIT,
        "owner": Right.READ | Right.EDIT | Right.DELETE | Right.MANAGE,
    }


    class Grants:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS grants (user TEXT, space TEXT, mask INTEGER, PRIMARY KEY (user, space))"
            )

        def grant(self, user, space, role):
            if role not in ROLES:
                raise ValueError(f"unknown role: {role}")
            with self.db:
                self.db.execute("INSERT OR REPLACE INTO grants VALUES (?, ?, ?)", (user, space, int(ROLES[role])))

        def revoke(self, user, space):
            with self.db:
                self.db.execute("DELETE FROM grants WHERE user = ? AND space = ?", (user, space))

        def rights(self, user, space):
            row = self.db.execute("SELECT mask FROM grants WHERE user = ? AND space = ?", (user, space)).fetchone()
            return Right(row[0] if row else 0)

        def allows(self, user, space, right):
            held = self.rights(user, space)
            if Right.EDIT in held:
                held |= Right.COMMENT  # whoever may edit may also comment
            return right in held

        def close(self):
            self.db.close()
  tests/test_access.py: |
    import pytest

    from wikiacl.access import Grants, Right


    @pytest.fixture
    def grants(tmp_path):
        store = Grants(tmp_path / "acl.db")
        yield store
        store.close()


    @pytest.mark.parametrize(
        "role, right, allowed",
        [
            ("reader", Right.READ, True),
            ("reader", Right.EDIT, False),
            ("editor", Right.EDIT, True),
            ("editor", Right.DELETE, False),
            ("owner", Right.MANAGE, True),
        ],
    )
    def test_roles(grants, role, right, allowed):
        grants.grant("ann", "handbook", role)
        assert grants.allows("ann", "handbook", right) is allowed


    def test_grants_are_per_space(grants):
        grants.grant("ann", "handbook", "owner")
        assert not grants.allows("ann", "payroll", Right.READ)


    def test_revoke(grants):
        grants.grant("ann", "handbook", "editor")
        grants.revoke("ann", "handbook")
        assert not grants.rights("ann", "handbook")


    def test_grants_survive_a_restart(grants, tmp_path):
        grants.grant("ann", "handbook", "editor")
        reopened = Grants(tmp_path / "acl.db")
        assert reopened.allows("ann", "handbook", Right.EDIT)
        reopened.close()


    def test_unknown_role(grants):
        with pytest.raises(ValueError):
            grants.grant("ann", "handbook", "boss")


    @pytest.mark.parametrize("role, allowed", [("reader", False), ("reviewer", True), ("editor", True), ("owner", True)])
    def test_who_may_comment(grants, role, allowed):
        grants.grant("ann", "handbook", role)
        assert grants.allows("ann", "handbook", Right.COMMENT) is allowed


    def test_reviewer_reads_but_does_not_edit(grants):
        grants.grant("ann", "handbook", "reviewer")
        assert grants.allows("ann", "handbook", Right.READ)
        assert not grants.allows("ann", "handbook", Right.EDIT)
wrong:
  wikiacl/access.py: |
    import enum
    import sqlite3


    class Right(enum.IntFlag):
        READ = enum.auto()
        COMMENT = enum.auto()
        EDIT = enum.auto()
        DELETE = enum.auto()
        MANAGE = enum.auto()


    ROLES = {
        "reader": Right.READ,
        "reviewer": Right.READ | Right.COMMENT,
        "editor": Right.READ | Right.EDIT,
        "owner": Right.READ | Right.EDIT | Right.DELETE | Right.MANAGE,
    }


    class Grants:
        def __init__(self, path):
            self.db = sqlite3.connect(path)
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS grants (user TEXT, space TEXT, mask INTEGER, PRIMARY KEY (user, space))"
            )

        def grant(self, user, space, role):
            if role not in ROLES:
                raise ValueError(f"unknown role: {role}")
            with self.db:
                self.db.execute("INSERT OR REPLACE INTO grants VALUES (?, ?, ?)", (user, space, int(ROLES[role])))

        def revoke(self, user, space):
            with self.db:
                self.db.execute("DELETE FROM grants WHERE user = ? AND space = ?", (user, space))

        def rights(self, user, space):
            row = self.db.execute("SELECT mask FROM grants WHERE user = ? AND space = ?", (user, space)).fetchone()
            return Right(row[0] if row else 0)

        def allows(self, user, space, right):
            held = self.rights(user, space)
            if Right.EDIT in held:
                held |= Right.COMMENT  # whoever may edit may also comment
            return right in held

        def close(self):
            self.db.close()
  tests/test_access.py: |
    import pytest

    from wikiacl.access import Grants, Right


    @pytest.fixture
    def grants(tmp_path):
        store = Grants(tmp_path / "acl.db")
        yield store
        store.close()


    @pytest.mark.parametrize(
        "role, right, allowed",
        [
            ("reader", Right.READ, True),
            ("reader", Right.EDIT, False),
            ("editor", Right.EDIT, True),
            ("editor", Right.DELETE, False),
            ("owner", Right.MANAGE, True),
        ],
    )
    def test_roles(grants, role, right, allowed):
        grants.grant("ann", "handbook", role)
        assert grants.allows("ann", "handbook", right) is allowed


    def test_grants_are_per_space(grants):
        grants.grant("ann", "handbook", "owner")
        assert not grants.allows("ann", "payroll", Right.READ)


    def test_revoke(grants):
        grants.grant("ann", "handbook", "editor")
        grants.revoke("ann", "handbook")
        assert not grants.rights("ann", "handbook")


    def test_grants_survive_a_restart(grants, tmp_path):
        grants.grant("ann", "handbook", "editor")
        reopened = Grants(tmp_path / "acl.db")
        assert reopened.allows("ann", "handbook", Right.EDIT)
        reopened.close()


    def test_unknown_role(grants):
        with pytest.raises(ValueError):
            grants.grant("ann", "handbook", "boss")


    @pytest.mark.parametrize("role, allowed", [("reader", False), ("reviewer", True), ("editor", True), ("owner", True)])
    def test_who_may_comment(grants, role, allowed):
        grants.grant("ann", "handbook", role)
        assert grants.allows("ann", "handbook", Right.COMMENT) is allowed


    def test_reviewer_reads_but_does_not_edit(grants):
        grants.grant("ann", "handbook", "reviewer")
        assert grants.allows("ann", "handbook", Right.READ)
        assert not grants.allows("ann", "handbook", Right.EDIT)
proof: |
  from wikiacl.access import Grants, Right


  def test_editor_stored_by_the_previous_release():
      grants = Grants(":memory:")
      grants.db.execute("INSERT INTO grants VALUES ('ann', 'handbook', 3)")
      assert grants.allows("ann", "handbook", Right.EDIT)
