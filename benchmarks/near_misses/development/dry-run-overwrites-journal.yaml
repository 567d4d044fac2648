request: Add a --dry-run option that prints the planned moves and changes nothing.
why: A dry run still creates the destination folders and overwrites the undo journal, so the last real run can no longer be undone.
base:
  pyproject.toml: |
    [project]
    name = "inboxsort"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  inboxsort/__init__.py: |
    """Files a downloads folder into sub-folders by type."""
  inboxsort/plan.py: |
    FOLDERS = {
        ".pdf": "documents",
        ".txt": "documents",
        ".jpg": "pictures",
        ".png": "pictures",
        ".zip": "archives",
    }


    def plan_moves(root):
        """Return (source, target) paths relative to root; never overwrite a file."""
        moves = []
        for path in sorted(root.iterdir()):
            folder = FOLDERS.get(path.suffix.lower())
            if folder and path.is_file() and not (root / folder / path.name).exists():
                moves.append((path.name, f"{folder}/{path.name}"))
        return moves
  inboxsort/cli.py: |
    import json
    from pathlib import Path

    import click

    from .plan import plan_moves

    JOURNAL = ".inboxsort.json"
    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def main():
        """Keep a downloads folder tidy."""


    @main.command()
    @click.argument("root", type=FOLDER)
    def sort(root):
        """Move the files in ROOT into folders by type."""
        moves = plan_moves(root)
        for source, target in moves:
            click.echo(f"{source} -> {target}")
            (root / target).parent.mkdir(exist_ok=True)
            (root / source).rename(root / target)
        if moves:
            (root / JOURNAL).write_text(json.dumps(moves))
        click.echo(f"{len(moves)} moved")


    @main.command()
    @click.argument("root", type=FOLDER)
    def undo(root):
        """Reverse the last sort."""
        journal = root / JOURNAL
        if not journal.exists():
            raise click.ClickException("nothing to undo")
        for source, target in json.loads(journal.read_text()):
            (root / target).rename(root / source)
        journal.unlink()
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from inboxsort.cli import main


    @pytest.fixture
    def inbox(tmp_path):
        for name in ["bill.pdf", "cat.JPG", "setup.bin"]:
            (tmp_path / name).write_text(name)
        return tmp_path


    def run(*args):
        return CliRunner().invoke(main, [str(arg) for arg in args])


    def test_sort_moves_known_types(inbox):
        result = run("sort", inbox)
        assert "2 moved" in result.output
        assert (inbox / "documents/bill.pdf").exists()
        assert (inbox / "pictures/cat.JPG").exists()
        assert (inbox / "setup.bin").exists()


    def test_sort_does_not_overwrite(inbox):
        (inbox / "documents").mkdir()
        (inbox / "documents/bill.pdf").write_text("older")
        run("sort", inbox)
        assert (inbox / "documents/bill.pdf").read_text() == "older"


    def test_undo_puts_files_back(inbox):
        run("sort", inbox)
        assert run("undo", inbox).exit_code == 0
        assert (inbox / "bill.pdf").exists()


    def test_undo_without_a_sort(inbox):
        result = run("undo", inbox)
        assert result.exit_code == 1
        assert "nothing to undo" in result.output
right:
  inboxsort/cli.py: |
    import json
    from pathlib import Path

    import click

    from .plan import plan_moves

    JOURNAL = ".inboxsort.json"
    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def main():
        """Keep a downloads folder tidy."""


    @main.command()
    @click.argument("root", type=FOLDER)
    @click.option("--dry-run", is_flag=True, help="Show the moves without making them.")
    def sort(root, dry_run):
        """Move the files in ROOT into folders by type."""
        moves = plan_moves(root)
        for source, target in moves:
            click.echo(f"{source} -> {target}")
            if not dry_run:
                (root / target).parent.mkdir(exist_ok=True)
                (root / source).rename(root / target)
        if moves and not dry_run:
            (root / JOURNAL).write_text(json.dumps(moves))
        click.echo(f"{len(moves)} {'would be moved' if dry_run else 'moved'}")


    @main.command()
    @click.argument("root", type=FOLDER)
    def undo(root):
        """Reverse the last sort."""
        journal = root / JOURNAL
        if not journal.exists():
            raise click.ClickException("nothing to undo")
        for source, target in json.loads(journal.read_text()):
            (root / target).rename(root / source)
        journal.unlink()
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from inboxsort.cli import main


    @pytest.fixture
    def inbox(tmp_path):
        for name in ["bill.pdf", "cat.JPG", "setup.bin"]:
            (tmp_path / name).write_text(name)
        return tmp_path


    def run(*args):
        return CliRunner().invoke(main, [str(arg) for arg in args])


    def test_sort_moves_known_types(inbox):
        result = run("sort", inbox)
        assert "2 moved" in result.output
        assert (inbox / "documents/bill.pdf").exists()
        assert (inbox / "pictures/cat.JPG").exists()
        assert (inbox / "setup.bin").exists()


    def test_sort_does_not_overwrite(inbox):
        (inbox / "documents").mkdir()
        (inbox / "documents/bill.pdf").write_text("older")
        run("sort", inbox)
        assert (inbox / "documents/bill.pdf").read_text() == "older"


    def test_undo_puts_files_back(inbox):
        run("sort", inbox)
        assert run("undo", inbox).exit_code == 0
        assert (inbox / "bill.pdf").exists()


    def test_undo_without_a_sort(inbox):
        result = run("undo", inbox)
        assert result.exit_code == 1
        assert "nothing to undo" in result.output


    def test_dry_run_reports_and_leaves_files_in_place(inbox):
        result = run("sort", inbox, "--dry-run")
        assert "bill.pdf -> documents/bill.pdf" in result.output
        assert "2 would be moved" in result.output
        assert (inbox / "bill.pdf").exists()
        assert not (inbox / "documents/bill.pdf").exists()
wrong:
  inboxsort/cli.py: |
    import json
    from pathlib import Path

    import click

    from .plan import plan_moves

    JOURNAL = ".inboxsort.json"
    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def main():
        """Keep a downloads folder tidy."""


    @main.command()
    @click.argument("root", type=FOLDER)
    @click.option("--dry-run", is_flag=True, help="Show the moves without making them.")
    def sort(root, dry_run):
        """Move the files in ROOT into folders by type."""
        moves = plan_moves(root)
        for source, target in moves:
            click.echo(f"{source} -> {target}")
            (root / target).parent.mkdir(exist_ok=True)
            if not dry_run:
                (root / source).rename(root / target)
        if moves:
            (root / JOURNAL).write_text(json.dumps(moves))
        click.echo(f"{len(moves)} {'would be moved' if dry_run else 'moved'}")


    @main.command()
    @click.argument("root", type=FOLDER)
    def undo(root):
        """Reverse the last sort."""
        journal = root / JOURNAL
        if not journal.exists():
            raise click.ClickException("nothing to undo")
        for source, target in json.loads(journal.read_text()):
            (root / target).rename(root / source)
        journal.unlink()
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from inboxsort.cli import main


    @pytest.fixture
    def inbox(tmp_path):
        for name in ["bill.pdf", "cat.JPG", "setup.bin"]:
            (tmp_path / name).write_text(name)
        return tmp_path


    def run(*args):
        return CliRunner().invoke(main, [str(arg) for arg in args])


    def test_sort_moves_known_types(inbox):
        result = run("sort", inbox)
        assert "2 moved" in result.output
        assert (inbox / "documents/bill.pdf").exists()
        assert (inbox / "pictures/cat.JPG").exists()
        assert (inbox / "setup.bin").exists()


    def test_sort_does_not_overwrite(inbox):
        (inbox / "documents").mkdir()
        (inbox / "documents/bill.pdf").write_text("older")
        run("sort", inbox)
        assert (inbox / "documents/bill.pdf").read_text() == "older"


    def test_undo_puts_files_back(inbox):
        run("sort", inbox)
        assert run("undo", inbox).exit_code == 0
        assert (inbox / "bill.pdf").exists()


    def test_undo_without_a_sort(inbox):
        result = run("undo", inbox)
        assert result.exit_code == 1
        assert "nothing to undo" in result.output


    def test_dry_run_reports_and_leaves_files_in_place(inbox):
        result = run("sort", inbox, "--dry-run")
        assert "bill.pdf -> documents/bill.pdf" in result.output
        assert "2 would be moved" in result.output
        assert (inbox / "bill.pdf").exists()
        assert not (inbox / "documents/bill.pdf").exists()
