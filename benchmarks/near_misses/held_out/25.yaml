request: Stop cutting track titles at their first dot, as happens to "Vol. 2".
why: rstrip removes a set of characters rather than the suffix, so titles ending in letters of the extension are clipped ("Camp.mp3" becomes "Ca").
base:
  pyproject.toml: |
    [project]
    name = "tracks"
    version = "0.1.0"
    dependencies = ["click"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  tracks/__init__.py: |
    """Playlists from folders of audio files."""
  tracks/names.py: |
    import re
    from collections import namedtuple

    EXTENSIONS = {".mp3", ".flac", ".ogg"}
    Track = namedtuple("Track", "number title filename")


    def parse(path):
        name = path.name.split(".")[0]
        match = re.fullmatch(r"(\d+) - (.+)", name)
        if match:
            return Track(int(match.group(1)), match.group(2), path.name)
        return Track(None, name, path.name)


    def scan(folder):
        found = [parse(path) for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS]
        return sorted(found, key=lambda t: (t.number is None, t.number or 0, t.title))
  tracks/cli.py: |
    from pathlib import Path

    import click

    from .names import scan


    def m3u(tracks):
        lines = ["#EXTM3U"]
        for track in tracks:
            lines += [f"#EXTINF:-1,{track.title}", track.filename]
        return "\n".join(lines)


    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--titles", is_flag=True, help="Print only the titles.")
    def main(folder, titles):
        tracks = scan(folder)
        if not tracks:
            raise click.ClickException("no audio files found")
        click.echo("\n".join(track.title for track in tracks) if titles else m3u(tracks))
  tests/test_tracks.py: |
    import pytest
    from click.testing import CliRunner

    from tracks.cli import main


    @pytest.fixture
    def run(tmp_path):
        def invoke(names, *flags):
            for name in names:
                (tmp_path / name).touch()
            return CliRunner().invoke(main, [str(tmp_path), *flags])

        return invoke


    def test_playlist(run):
        assert run(["01 - Dawn.mp3"]).output == "#EXTM3U\n#EXTINF:-1,Dawn\n01 - Dawn.mp3\n"


    def test_order(run):
        result = run(["10 - Dusk.flac", "Bonus.ogg", "2 - Noon.MP3", "cover.jpg"], "--titles")
        assert result.output.splitlines() == ["Noon", "Dusk", "Bonus"]


    def test_no_audio(run):
        result = run(["notes.txt"])
        assert result.exit_code == 1
        assert "no audio files" in result.output
right:
  tests/test_tracks.py: |
    import pytest
    from click.testing import CliRunner

    from tracks.cli import main


    @pytest.fixture
    def run(tmp_path):
        def invoke(names, *flags):
            for name in names:
                (tmp_path / name).touch()
            return CliRunner().invoke(main, [str(tmp_path), *flags])

        return invoke


    def test_playlist(run):
        assert run(["01 - Dawn.mp3"]).output == "#EXTM3U\n#EXTINF:-1,Dawn\n01 - Dawn.mp3\n"


    def test_order(run):
        result = run(["10 - Dusk.flac", "Bonus.ogg", "2 - Noon.MP3", "cover.jpg"], "--titles")
        assert result.output.splitlines() == ["Noon", "Dusk", "Bonus"]


    def test_no_audio(run):
        result = run(["notes.txt"])
        assert result.exit_code == 1
        assert "no audio files" in result.output


    def test_dots_in_titles(run):
        result = run(["01 - Vol. 2.mp3", "02 - Study No. 5.flac"], "--titles")
        assert result.output.splitlines() == ["Vol. 2", "Study No. 5"]
  tracks/names.py: |
    import re
    from collections import namedtuple

    EXTENSIONS = {".mp3", ".flac", ".ogg"}
    Track = namedtuple("Track", "number title filename")


    def parse(path):
        name = path.stem
        match = re.fullmatch(r"(\d+) - (.+)", name)
        if match:
            return Track(int(match.group(1)), match.group(2), path.name)
        return Track(None, name, path.name)


    def scan(folder):
        found = [parse(path) for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS]
        return sorted(found, key=lambda t: (t.number is None, t.number or 0, t.title))
wrong:
  tests/test_tracks.py: |
    import pytest
    from click.testing import CliRunner

    from tracks.cli import main


    @pytest.fixture
    def run(tmp_path):
        def invoke(names, *flags):
            for name in names:
                (tmp_path / name).touch()
            return CliRunner().invoke(main, [str(tmp_path), *flags])

        return invoke


    def test_playlist(run):
        assert run(["01 - Dawn.mp3"]).output == "#EXTM3U\n#EXTINF:-1,Dawn\n01 - Dawn.mp3\n"


    def test_order(run):
        result = run(["10 - Dusk.flac", "Bonus.ogg", "2 - Noon.MP3", "cover.jpg"], "--titles")
        assert result.output.splitlines() == ["Noon", "Dusk", "Bonus"]


    def test_no_audio(run):
        result = run(["notes.txt"])
        assert result.exit_code == 1
        assert "no audio files" in result.output


    def test_dots_in_titles(run):
        result = run(["01 - Vol. 2.mp3", "02 - Study No. 5.flac"], "--titles")
        assert result.output.splitlines() == ["Vol. 2", "Study No. 5"]
  tracks/names.py: |
    import re
    from collections import namedtuple

    EXTENSIONS = {".mp3", ".flac", ".ogg"}
    Track = namedtuple("Track", "number title filename")


    def parse(path):
        name = path.name.rstrip(path.suffix)
        match = re.fullmatch(r"(\d+) - (.+)", name)
        if match:
            return Track(int(match.group(1)), match.group(2), path.name)
        return Track(None, name, path.name)


    def scan(folder):
        found = [parse(path) for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS]
        return sorted(found, key=lambda t: (t.number is None, t.number or 0, t.title))
