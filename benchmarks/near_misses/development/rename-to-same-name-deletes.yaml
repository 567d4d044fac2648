why: Renaming now refuses to overwrite another playlist, but it copies and then deletes, so renaming a playlist to its own name, or only changing its case, deletes it.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  music/playlists.py: |
    class Playlists:
        """Names keep their case but are matched without it."""

        def __init__(self):
            self._lists = {}

        def create(self, name, tracks=()):
            self._lists[name.casefold()] = (name, list(tracks))

        def names(self):
            return sorted(name for name, _ in self._lists.values())

        def tracks(self, name):
            return list(self._lists[name.casefold()][1])

        def delete(self, name):
            del self._lists[name.casefold()]

        def rename(self, old, new):
            _, tracks = self._lists.pop(old.casefold())
            self._lists[new.casefold()] = (new, tracks)
  tests/test_playlists.py: |
    import pytest

    from music.playlists import Playlists


    @pytest.fixture
    def lists():
        lists = Playlists()
        lists.create("Running", ["t1", "t2"])
        lists.create("Sleep", ["t3"])
        return lists


    def test_rename(lists):
        lists.rename("running", "Gym")
        assert lists.names() == ["Gym", "Sleep"]
        assert lists.tracks("gym") == ["t1", "t2"]


    def test_rename_unknown(lists):
        with pytest.raises(KeyError):
            lists.rename("Party", "Gym")
  music/__init__.py: ''
right:
  music/playlists.py: |
    class Playlists:
        """Names keep their case but are matched without it."""

        def __init__(self):
            self._lists = {}

        def create(self, name, tracks=()):
            self._lists[name.casefold()] = (name, list(tracks))

        def names(self):
            return sorted(name for name, _ in self._lists.values())

        def tracks(self, name):
            return list(self._lists[name.casefold()][1])

        def delete(self, name):
            del self._lists[name.casefold()]

        def rename(self, old, new):
            if new.casefold() != old.casefold() and new.casefold() in self._lists:
                raise ValueError(f"{new} already exists")
            _, tracks = self._lists.pop(old.casefold())
            self._lists[new.casefold()] = (new, tracks)
  tests/test_playlists.py: |
    import pytest

    from music.playlists import Playlists


    @pytest.fixture
    def lists():
        lists = Playlists()
        lists.create("Running", ["t1", "t2"])
        lists.create("Sleep", ["t3"])
        return lists


    def test_rename(lists):
        lists.rename("running", "Gym")
        assert lists.names() == ["Gym", "Sleep"]
        assert lists.tracks("gym") == ["t1", "t2"]


    def test_rename_unknown(lists):
        with pytest.raises(KeyError):
            lists.rename("Party", "Gym")


    def test_rename_does_not_overwrite(lists):
        with pytest.raises(ValueError, match="SLEEP already exists"):
            lists.rename("Running", "SLEEP")
        assert lists.names() == ["Running", "Sleep"]
        assert lists.tracks("Sleep") == ["t3"]


    def test_changing_case_is_no_clash(lists):
        lists.rename("Sleep", "SLEEP")
        assert lists.names() == ["Running", "SLEEP"]
wrong:
  music/playlists.py: |
    class Playlists:
        """Names keep their case but are matched without it."""

        def __init__(self):
            self._lists = {}

        def create(self, name, tracks=()):
            self._lists[name.casefold()] = (name, list(tracks))

        def names(self):
            return sorted(name for name, _ in self._lists.values())

        def tracks(self, name):
            return list(self._lists[name.casefold()][1])

        def delete(self, name):
            del self._lists[name.casefold()]

        def rename(self, old, new):
            if new.casefold() != old.casefold() and new.casefold() in self._lists:
                raise ValueError(f"{new} already exists")
            self.create(new, self.tracks(old))
            self.delete(old)
  tests/test_playlists.py: |
    import pytest

    from music.playlists import Playlists


    @pytest.fixture
    def lists():
        lists = Playlists()
        lists.create("Running", ["t1", "t2"])
        lists.create("Sleep", ["t3"])
        return lists


    def test_rename(lists):
        lists.rename("running", "Gym")
        assert lists.names() == ["Gym", "Sleep"]
        assert lists.tracks("gym") == ["t1", "t2"]


    def test_rename_unknown(lists):
        with pytest.raises(KeyError):
            lists.rename("Party", "Gym")


    def test_rename_does_not_overwrite(lists):
        with pytest.raises(ValueError, match="SLEEP already exists"):
            lists.rename("Running", "SLEEP")
        assert lists.names() == ["Running", "Sleep"]
        assert lists.tracks("Sleep") == ["t3"]
proof: |
  from music.playlists import Playlists


  def test_same_name_keeps_the_playlist():
      lists = Playlists()
      lists.create("Sleep", ["t3"])
      lists.rename("Sleep", "Sleep")
      assert lists.names() == ["Sleep"]
