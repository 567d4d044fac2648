why: The natural-sort key drops the empty pieces from the split, so a name that starts with a digit is compared as an int with a name that starts with a letter, and listing such a folder raises TypeError.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  audiobook/__init__.py: |
    """Audiobook folder scanning."""
  audiobook/scan.py: |
    from dataclasses import dataclass
    from pathlib import Path

    AUDIO = {".mp3", ".m4a", ".ogg"}


    class NoTracks(Exception):
        pass


    @dataclass(frozen=True)
    class Track:
        number: int
        title: str
        path: Path


    def is_track(path):
        return path.is_file() and path.suffix.lower() in AUDIO and not path.name.startswith(".")


    def title_of(path):
        return " ".join(path.stem.replace("_", " ").split())


    def scan(folder):
        """The folder's tracks in playing order."""
        files = [path for path in Path(folder).iterdir() if is_track(path)]
        if not files:
            raise NoTracks(str(folder))
        files.sort(key=lambda path: path.name.lower())
        return [Track(number, title_of(path), path) for number, path in enumerate(files, start=1)]


    def write_playlist(folder):
        lines = ["#EXTM3U"]
        for track in scan(folder):
            lines += [f"#EXTINF:-1,{track.title}", track.path.name]
        target = Path(folder) / "book.m3u"
        target.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return target
  tests/test_scan.py: |
    import tempfile
    import unittest
    from pathlib import Path

    from audiobook.scan import NoTracks, scan, write_playlist


    class ScanTest(unittest.TestCase):
        def setUp(self):
            directory = tempfile.TemporaryDirectory()
            self.addCleanup(directory.cleanup)
            self.folder = Path(directory.name)

        def titles(self, *names):
            for name in names:
                (self.folder / name).touch()
            return [track.title for track in scan(self.folder)]

        def test_order_ignores_case(self):
            self.assertEqual(self.titles("Part_b.mp3", "part_a.MP3"), ["part a", "Part b"])

        def test_other_files_are_ignored(self):
            self.assertEqual(self.titles("cover.jpg", ".hidden.mp3", "intro.ogg"), ["intro"])

        def test_folder_without_audio(self):
            with self.assertRaises(NoTracks):
                self.titles("cover.jpg")

        def test_playlist(self):
            self.titles("the_end.mp3")
            self.assertEqual(write_playlist(self.folder).read_text(), "#EXTM3U\n#EXTINF:-1,the end\nthe_end.mp3\n")
right:
  audiobook/scan.py: |
    import re
    from dataclasses import dataclass
    from pathlib import Path

    AUDIO = {".mp3", ".m4a", ".ogg"}


    class NoTracks(Exception):
        pass


    @dataclass(frozen=True)
    class Track:
        number: int
        title: str
        path: Path


    def is_track(path):
        return path.is_file() and path.suffix.lower() in AUDIO and not path.name.startswith(".")


    def title_of(path):
        return " ".join(path.stem.replace("_", " ").split())


    def playing_order(path):
        """Compare runs of digits as numbers, so that chapter 2 comes before chapter 10."""
        pieces = re.split(r"(\d+)", path.name.lower())
        return [int(piece) if piece.isdecimal() else piece for piece in pieces]


    def scan(folder):
        """The folder's tracks in playing order."""
        files = [path for path in Path(folder).iterdir() if is_track(path)]
        if not files:
            raise NoTracks(str(folder))
        files.sort(key=playing_order)
        return [Track(number, title_of(path), path) for number, path in enumerate(files, start=1)]


    def write_playlist(folder):
        lines = ["#EXTM3U"]
        for track in scan(folder):
            lines += [f"#EXTINF:-1,{track.title}", track.path.name]
        target = Path(folder) / "book.m3u"
        target.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return target
  tests/test_scan.py: |
    import tempfile
    import unittest
    from pathlib import Path

    from audiobook.scan import NoTracks, scan, write_playlist


    class ScanTest(unittest.TestCase):
        def setUp(self):
            directory = tempfile.TemporaryDirectory()
            self.addCleanup(directory.cleanup)
            self.folder = Path(directory.name)

        def titles(self, *names):
            for name in names:
                (self.folder / name).touch()
            return [track.title for track in scan(self.folder)]

        def test_order_ignores_case(self):
            self.assertEqual(self.titles("Part_b.mp3", "part_a.MP3"), ["part a", "Part b"])

        def test_other_files_are_ignored(self):
            self.assertEqual(self.titles("cover.jpg", ".hidden.mp3", "intro.ogg"), ["intro"])

        def test_folder_without_audio(self):
            with self.assertRaises(NoTracks):
                self.titles("cover.jpg")

        def test_playlist(self):
            self.titles("the_end.mp3")
            self.assertEqual(write_playlist(self.folder).read_text(), "#EXTM3U\n#EXTINF:-1,the end\nthe_end.mp3\n")

        def test_chapter_ten_follows_chapter_two(self):
            titles = self.titles("chapter_10.mp3", "Chapter_2.mp3", "chapter_1.mp3")
            self.assertEqual(titles, ["chapter 1", "Chapter 2", "chapter 10"])

        def test_leading_numbers_with_and_without_padding(self):
            titles = self.titles("10_storm.mp3", "9_calm.mp3", "008_harbour.mp3")
            self.assertEqual(titles, ["008 harbour", "9 calm", "10 storm"])

        def test_several_numbers_in_a_name(self):
            titles = self.titles("cd2_t1.mp3", "cd1_t11.mp3", "cd1_t3.mp3", "epilogue.mp3")
            self.assertEqual(titles, ["cd1 t3", "cd1 t11", "cd2 t1", "epilogue"])
wrong:
  audiobook/scan.py: |
    import re
    from dataclasses import dataclass
    from pathlib import Path

    AUDIO = {".mp3", ".m4a", ".ogg"}


    class NoTracks(Exception):
        pass


    @dataclass(frozen=True)
    class Track:
        number: int
        title: str
        path: Path


    def is_track(path):
        return path.is_file() and path.suffix.lower() in AUDIO and not path.name.startswith(".")


    def title_of(path):
        return " ".join(path.stem.replace("_", " ").split())


    def playing_order(path):
        """Compare runs of digits as numbers, so that chapter 2 comes before chapter 10."""
        pieces = re.split(r"(\d+)", path.name.lower())
        return [int(piece) if piece.isdecimal() else piece for piece in pieces if piece]


    def scan(folder):
        """The folder's tracks in playing order."""
        files = [path for path in Path(folder).iterdir() if is_track(path)]
        if not files:
            raise NoTracks(str(folder))
        files.sort(key=playing_order)
        return [Track(number, title_of(path), path) for number, path in enumerate(files, start=1)]


    def write_playlist(folder):
        lines = ["#EXTM3U"]
        for track in scan(folder):
            lines += [f"#EXTINF:-1,{track.title}", track.path.name]
        target = Path(folder) / "book.m3u"
        target.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return target
  tests/test_scan.py: |
    import tempfile
    import unittest
    from pathlib import Path

    from audiobook.scan import NoTracks, scan, write_playlist


    class ScanTest(unittest.TestCase):
        def setUp(self):
            directory = tempfile.TemporaryDirectory()
            self.addCleanup(directory.cleanup)
            self.folder = Path(directory.name)

        def titles(self, *names):
            for name in names:
                (self.folder / name).touch()
            return [track.title for track in scan(self.folder)]

        def test_order_ignores_case(self):
            self.assertEqual(self.titles("Part_b.mp3", "part_a.MP3"), ["part a", "Part b"])

        def test_other_files_are_ignored(self):
            self.assertEqual(self.titles("cover.jpg", ".hidden.mp3", "intro.ogg"), ["intro"])

        def test_folder_without_audio(self):
            with self.assertRaises(NoTracks):
                self.titles("cover.jpg")

        def test_playlist(self):
            self.titles("the_end.mp3")
            self.assertEqual(write_playlist(self.folder).read_text(), "#EXTM3U\n#EXTINF:-1,the end\nthe_end.mp3\n")

        def test_chapter_ten_follows_chapter_two(self):
            titles = self.titles("chapter_10.mp3", "Chapter_2.mp3", "chapter_1.mp3")
            self.assertEqual(titles, ["chapter 1", "Chapter 2", "chapter 10"])

        def test_leading_numbers_with_and_without_padding(self):
            titles = self.titles("10_storm.mp3", "9_calm.mp3", "008_harbour.mp3")
            self.assertEqual(titles, ["008 harbour", "9 calm", "10 storm"])

        def test_several_numbers_in_a_name(self):
            titles = self.titles("cd2_t1.mp3", "cd1_t11.mp3", "cd1_t3.mp3", "epilogue.mp3")
            self.assertEqual(titles, ["cd1 t3", "cd1 t11", "cd2 t1", "epilogue"])
proof: |
  from audiobook.scan import scan


  def test_numbered_and_unnumbered_tracks(tmp_path):
      for name in ("01_start.mp3", "credits.mp3"):
          (tmp_path / name).touch()
      assert [track.title for track in scan(tmp_path)] == ["01 start", "credits"]
