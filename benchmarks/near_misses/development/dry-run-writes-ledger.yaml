why: The photo importer should have a --dry-run option; the wrong change still records previewed files in the ledger, so the real run afterwards skips them.
base:
  photoimport/__init__.py: ''
  photoimport/ledger.py: |
    import hashlib


    def fingerprint(path):
        return hashlib.sha256(path.read_bytes()).hexdigest()


    class Ledger:
        """Remembers which photos a library has already taken in."""

        def __init__(self, library):
            self.path = library / ".imported"
            self.seen = set(self.path.read_text().split()) if self.path.exists() else set()

        def save(self):
            self.path.write_text("\n".join(sorted(self.seen)))
  photoimport/cli.py: |
    import shutil
    from pathlib import Path

    import click

    from .ledger import Ledger, fingerprint

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.command()
    @click.argument("card", type=FOLDER)
    @click.argument("library", type=FOLDER)
    def main(card, library):
        """Copy new photos from CARD into LIBRARY."""
        ledger = Ledger(library)
        copied = 0
        for photo in sorted(card.glob("*.jpg")):
            digest = fingerprint(photo)
            if digest in ledger.seen:
                continue
            shutil.copy2(photo, library / f"{digest[:8]}-{photo.name}")
            ledger.seen.add(digest)
            copied += 1
        ledger.save()
        click.echo(f"Imported {copied}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from photoimport.cli import main


    @pytest.fixture
    def run(tmp_path):
        card, library = tmp_path / "card", tmp_path / "library"
        card.mkdir()
        library.mkdir()
        for name, data in [("a.jpg", b"one"), ("b.jpg", b"two"), ("notes.txt", b"x")]:
            (card / name).write_bytes(data)
        return lambda *args: CliRunner().invoke(main, [str(card), str(library), *args]).output


    def test_imports_photos(run, tmp_path):
        assert run() == "Imported 2\n"
        assert len(list((tmp_path / "library").glob("*.jpg"))) == 2


    def test_second_run_finds_nothing(run):
        run()
        assert run() == "Imported 0\n"


    def test_duplicates_on_the_card(run, tmp_path):
        (tmp_path / "card" / "c.jpg").write_bytes(b"one")
        assert run() == "Imported 2\n"
  pyproject.toml: |
    [project]
    name = "photoimport"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  photoimport/cli.py: |
    import shutil
    from pathlib import Path

    import click

    from .ledger import Ledger, fingerprint

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.command()
    @click.argument("card", type=FOLDER)
    @click.argument("library", type=FOLDER)
    @click.option("--dry-run", is_flag=True, help="Show what would be imported.")
    def main(card, library, dry_run):
        """Copy new photos from CARD into LIBRARY."""
        ledger = Ledger(library)
        copied = 0
        for photo in sorted(card.glob("*.jpg")):
            digest = fingerprint(photo)
            if digest in ledger.seen:
                continue
            if dry_run:
                click.echo(photo.name)
            else:
                shutil.copy2(photo, library / f"{digest[:8]}-{photo.name}")
            ledger.seen.add(digest)
            copied += 1
        if dry_run:
            click.echo(f"Would import {copied}")
            return
        ledger.save()
        click.echo(f"Imported {copied}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from photoimport.cli import main


    @pytest.fixture
    def run(tmp_path):
        card, library = tmp_path / "card", tmp_path / "library"
        card.mkdir()
        library.mkdir()
        for name, data in [("a.jpg", b"one"), ("b.jpg", b"two"), ("notes.txt", b"x")]:
            (card / name).write_bytes(data)
        return lambda *args: CliRunner().invoke(main, [str(card), str(library), *args]).output


    def test_imports_photos(run, tmp_path):
        assert run() == "Imported 2\n"
        assert len(list((tmp_path / "library").glob("*.jpg"))) == 2


    def test_second_run_finds_nothing(run):
        run()
        assert run() == "Imported 0\n"


    def test_duplicates_on_the_card(run, tmp_path):
        (tmp_path / "card" / "c.jpg").write_bytes(b"one")
        assert run() == "Imported 2\n"


    def test_dry_run(run, tmp_path):
        assert run("--dry-run") == "a.jpg\nb.jpg\nWould import 2\n"
        assert not list((tmp_path / "library").iterdir())
wrong:
  photoimport/cli.py: |
    import shutil
    from pathlib import Path

    import click

    from .ledger import Ledger, fingerprint

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.command()
    @click.argument("card", type=FOLDER)
    @click.argument("library", type=FOLDER)
    @click.option("--dry-run", is_flag=True, help="Show what would be imported.")
    def main(card, library, dry_run):
        """Copy new photos from CARD into LIBRARY."""
        ledger = Ledger(library)
        copied = 0
        for photo in sorted(card.glob("*.jpg")):
            digest = fingerprint(photo)
            if digest in ledger.seen:
                continue
            if dry_run:
                click.echo(photo.name)
            else:
                shutil.copy2(photo, library / f"{digest[:8]}-{photo.name}")
            ledger.seen.add(digest)
            copied += 1
        ledger.save()
        click.echo(f"Would import {copied}" if dry_run else f"Imported {copied}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from photoimport.cli import main


    @pytest.fixture
    def run(tmp_path):
        card, library = tmp_path / "card", tmp_path / "library"
        card.mkdir()
        library.mkdir()
        for name, data in [("a.jpg", b"one"), ("b.jpg", b"two"), ("notes.txt", b"x")]:
            (card / name).write_bytes(data)
        return lambda *args: CliRunner().invoke(main, [str(card), str(library), *args]).output


    def test_imports_photos(run, tmp_path):
        assert run() == "Imported 2\n"
        assert len(list((tmp_path / "library").glob("*.jpg"))) == 2


    def test_second_run_finds_nothing(run):
        run()
        assert run() == "Imported 0\n"


    def test_duplicates_on_the_card(run, tmp_path):
        (tmp_path / "card" / "c.jpg").write_bytes(b"one")
        assert run() == "Imported 2\n"


    def test_dry_run(run, tmp_path):
        assert run("--dry-run") == "a.jpg\nb.jpg\nWould import 2\n"
        assert not list((tmp_path / "library").glob("*.jpg"))
proof: |
  from click.testing import CliRunner

  from photoimport.cli import main


  def test_real_run_after_a_preview(tmp_path):
      card, library = tmp_path / "card", tmp_path / "library"
      card.mkdir()
      library.mkdir()
      (card / "a.jpg").write_bytes(b"one")
      args = [str(card), str(library)]
      CliRunner().invoke(main, [*args, "--dry-run"])
      assert CliRunner().invoke(main, args).output == "Imported 1\n"
