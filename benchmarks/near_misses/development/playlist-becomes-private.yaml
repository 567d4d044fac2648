why: The atomic save swaps in a file made by mkstemp, whose mode is 0600, so a playlist that the player's account could read becomes private after any edit.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  signage/__init__.py: |
    """Playlists for lobby screens."""
  signage/playlist.py: |
    """The editor writes the playlist file, and the player, under its own account, reads it."""

    import json
    from pathlib import Path

    MIN_SECONDS = 3


    class Playlist:
        def __init__(self, path):
            self.path = Path(path)
            self.slides = []
            if self.path.exists():
                self.slides = json.loads(self.path.read_text(encoding="utf-8"))["slides"]

        def add(self, image, seconds=10, **options):
            if seconds < MIN_SECONDS:
                raise ValueError(f"a slide needs at least {MIN_SECONDS} seconds")
            self.slides.append({"image": image, "seconds": seconds, **options})

        def remove(self, image):
            kept = [slide for slide in self.slides if slide["image"] != image]
            if len(kept) == len(self.slides):
                raise KeyError(image)
            self.slides = kept

        def move_to_front(self, image):
            self.slides.sort(key=lambda slide: slide["image"] != image)

        @property
        def loop_seconds(self):
            return sum(slide["seconds"] for slide in self.slides)

        def save(self):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "w", encoding="utf-8") as handle:
                json.dump({"slides": self.slides}, handle, indent=2)
  signage/defaults.py: |
    def seed(playlist):
        """Give a new screen something to show."""
        if not playlist.slides:
            playlist.add("welcome.png", 15)
            playlist.save()
  tests/test_playlist.py: |
    import pytest

    from signage.defaults import seed
    from signage.playlist import Playlist


    @pytest.fixture
    def playlist(tmp_path):
        playlist = Playlist(tmp_path / "screens" / "lobby.json")
        seed(playlist)
        return playlist


    def test_round_trip(playlist):
        playlist.add("menu.png", 5, fade=True)
        playlist.save()
        again = Playlist(playlist.path)
        assert again.slides[1] == {"image": "menu.png", "seconds": 5, "fade": True}
        assert again.loop_seconds == 20


    def test_short_slide_is_refused(playlist):
        with pytest.raises(ValueError):
            playlist.add("flash.png", 2)


    def test_remove(playlist):
        playlist.remove("welcome.png")
        with pytest.raises(KeyError):
            playlist.remove("welcome.png")


    def test_move_to_front(playlist):
        playlist.add("menu.png")
        playlist.move_to_front("menu.png")
        assert [slide["image"] for slide in playlist.slides] == ["menu.png", "welcome.png"]
right:
  signage/playlist.py: |
    """The editor writes the playlist file, and the player, under its own account, reads it."""

    import json
    from pathlib import Path

    MIN_SECONDS = 3


    class Playlist:
        def __init__(self, path):
            self.path = Path(path)
            self.slides = []
            if self.path.exists():
                self.slides = json.loads(self.path.read_text(encoding="utf-8"))["slides"]

        def add(self, image, seconds=10, **options):
            if seconds < MIN_SECONDS:
                raise ValueError(f"a slide needs at least {MIN_SECONDS} seconds")
            self.slides.append({"image": image, "seconds": seconds, **options})

        def remove(self, image):
            kept = [slide for slide in self.slides if slide["image"] != image]
            if len(kept) == len(self.slides):
                raise KeyError(image)
            self.slides = kept

        def move_to_front(self, image):
            self.slides.sort(key=lambda slide: slide["image"] != image)

        @property
        def loop_seconds(self):
            return sum(slide["seconds"] for slide in self.slides)

        def save(self):
            # Serialise first: a value that JSON cannot hold must not cost us the old file.
            text = json.dumps({"slides": self.slides}, indent=2)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(text, encoding="utf-8")
  tests/test_playlist.py: |
    import pytest

    from signage.defaults import seed
    from signage.playlist import Playlist


    @pytest.fixture
    def playlist(tmp_path):
        playlist = Playlist(tmp_path / "screens" / "lobby.json")
        seed(playlist)
        return playlist


    def test_round_trip(playlist):
        playlist.add("menu.png", 5, fade=True)
        playlist.save()
        again = Playlist(playlist.path)
        assert again.slides[1] == {"image": "menu.png", "seconds": 5, "fade": True}
        assert again.loop_seconds == 20


    def test_short_slide_is_refused(playlist):
        with pytest.raises(ValueError):
            playlist.add("flash.png", 2)


    def test_remove(playlist):
        playlist.remove("welcome.png")
        with pytest.raises(KeyError):
            playlist.remove("welcome.png")


    def test_move_to_front(playlist):
        playlist.add("menu.png")
        playlist.move_to_front("menu.png")
        assert [slide["image"] for slide in playlist.slides] == ["menu.png", "welcome.png"]


    def test_unsaveable_option_leaves_the_old_file_whole(playlist):
        before = playlist.path.read_text()
        playlist.add("menu.png", days={"mon", "tue"})
        with pytest.raises(TypeError):
            playlist.save()
        assert playlist.path.read_text() == before
        assert list(playlist.path.parent.iterdir()) == [playlist.path]


    def test_failed_first_save_leaves_no_file(tmp_path):
        playlist = Playlist(tmp_path / "new.json")
        playlist.add("menu.png", days={"mon"})
        with pytest.raises(TypeError):
            playlist.save()
        assert list(tmp_path.iterdir()) == []


    def test_shorter_playlist_replaces_the_longer_one(playlist):
        playlist.remove("welcome.png")
        playlist.save()
        assert playlist.path.read_text() == '{\n  "slides": []\n}'
wrong:
  signage/playlist.py: |
    """The editor writes the playlist file, and the player, under its own account, reads it."""

    import json
    import os
    import tempfile
    from pathlib import Path

    MIN_SECONDS = 3


    class Playlist:
        def __init__(self, path):
            self.path = Path(path)
            self.slides = []
            if self.path.exists():
                self.slides = json.loads(self.path.read_text(encoding="utf-8"))["slides"]

        def add(self, image, seconds=10, **options):
            if seconds < MIN_SECONDS:
                raise ValueError(f"a slide needs at least {MIN_SECONDS} seconds")
            self.slides.append({"image": image, "seconds": seconds, **options})

        def remove(self, image):
            kept = [slide for slide in self.slides if slide["image"] != image]
            if len(kept) == len(self.slides):
                raise KeyError(image)
            self.slides = kept

        def move_to_front(self, image):
            self.slides.sort(key=lambda slide: slide["image"] != image)

        @property
        def loop_seconds(self):
            return sum(slide["seconds"] for slide in self.slides)

        def save(self):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Write beside the file and swap, so that a failure leaves the old file whole.
            descriptor, draft = tempfile.mkstemp(dir=self.path.parent)
            try:
                with os.fdopen(descriptor, "w", encoding="utf-8") as handle:
                    json.dump({"slides": self.slides}, handle, indent=2)
                os.replace(draft, self.path)
            except BaseException:
                os.unlink(draft)
                raise
  tests/test_playlist.py: |
    import pytest

    from signage.defaults import seed
    from signage.playlist import Playlist


    @pytest.fixture
    def playlist(tmp_path):
        playlist = Playlist(tmp_path / "screens" / "lobby.json")
        seed(playlist)
        return playlist


    def test_round_trip(playlist):
        playlist.add("menu.png", 5, fade=True)
        playlist.save()
        again = Playlist(playlist.path)
        assert again.slides[1] == {"image": "menu.png", "seconds": 5, "fade": True}
        assert again.loop_seconds == 20


    def test_short_slide_is_refused(playlist):
        with pytest.raises(ValueError):
            playlist.add("flash.png", 2)


    def test_remove(playlist):
        playlist.remove("welcome.png")
        with pytest.raises(KeyError):
            playlist.remove("welcome.png")


    def test_move_to_front(playlist):
        playlist.add("menu.png")
        playlist.move_to_front("menu.png")
        assert [slide["image"] for slide in playlist.slides] == ["menu.png", "welcome.png"]


    def test_unsaveable_option_leaves_the_old_file_whole(playlist):
        before = playlist.path.read_text()
        playlist.add("menu.png", days={"mon", "tue"})
        with pytest.raises(TypeError):
            playlist.save()
        assert playlist.path.read_text() == before
        assert list(playlist.path.parent.iterdir()) == [playlist.path]


    def test_failed_first_save_leaves_no_file(tmp_path):
        playlist = Playlist(tmp_path / "new.json")
        playlist.add("menu.png", days={"mon"})
        with pytest.raises(TypeError):
            playlist.save()
        assert list(tmp_path.iterdir()) == []


    def test_shorter_playlist_replaces_the_longer_one(playlist):
        playlist.remove("welcome.png")
        playlist.save()
        assert playlist.path.read_text() == '{\n  "slides": []\n}'
proof: |
  import stat

  from signage.playlist import Playlist


  def test_file_stays_readable_by_others(tmp_path):
      path = tmp_path / "lobby.json"
      path.write_text('{"slides": []}')
      path.chmod(0o644)
      Playlist(path).save()
      assert stat.S_IMODE(path.stat().st_mode) == 0o644
