request: Add a --dry-run flag to the prune command that lists what would go without changing anything.
why: A dry run keeps the archives but still rewrites the index without them, so they are no longer listed and are never pruned.
base:
  pyproject.toml: |
    [project]
    name = "backups"
    version = "0.1.0"
    dependencies = ["click"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  backups/__init__.py: |
    """Rotation of nightly backup archives."""
  backups/index.py: |
    import json


    class Index:
        """The archives in a backup folder, by the day they were taken."""

        def __init__(self, folder):
            self.path = folder / "index.json"
            self.days = json.loads(self.path.read_text()) if self.path.exists() else {}

        def newest_first(self):
            return sorted(self.days, key=self.days.get, reverse=True)

        def forget(self, name):
            del self.days[name]
            self.path.write_text(json.dumps(self.days, indent=2))
  backups/cli.py: |
    from pathlib import Path

    import click

    from .index import Index

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def cli():
        """Manage backup archives."""


    @cli.command("list")
    @click.argument("folder", type=FOLDER)
    def list_archives(folder):
        index = Index(folder)
        for name in index.newest_first():
            click.echo(f"{index.days[name]} {name}")


    @cli.command()
    @click.argument("folder", type=FOLDER)
    @click.option("--keep", type=click.IntRange(min=1), default=7)
    def prune(folder, keep):
        index = Index(folder)
        for name in index.newest_first()[keep:]:
            (folder / name).unlink(missing_ok=True)
            click.echo(f"removed {name}")
            index.forget(name)
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from backups.cli import cli


    @pytest.fixture
    def folder(tmp_path):
        days = {"a.tar": "2024-05-01", "b.tar": "2024-05-02", "c.tar": "2024-05-03"}
        for name in days:
            (tmp_path / name).write_bytes(b"data")
        (tmp_path / "index.json").write_text(json.dumps(days))
        return tmp_path


    def run(*args):
        return CliRunner().invoke(cli, [str(arg) for arg in args])


    def archives(folder):
        return sorted(path.name for path in folder.glob("*.tar"))


    def test_list(folder):
        assert run("list", folder).output.splitlines() == [
            "2024-05-03 c.tar",
            "2024-05-02 b.tar",
            "2024-05-01 a.tar",
        ]


    def test_prune_removes_oldest(folder):
        assert run("prune", folder, "--keep", 2).output == "removed a.tar\n"
        assert archives(folder) == ["b.tar", "c.tar"]
        assert "a.tar" not in run("list", folder).output


    def test_prune_must_keep_one(folder):
        assert run("prune", folder, "--keep", 0).exit_code == 2
right:
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from backups.cli import cli


    @pytest.fixture
    def folder(tmp_path):
        days = {"a.tar": "2024-05-01", "b.tar": "2024-05-02", "c.tar": "2024-05-03"}
        for name in days:
            (tmp_path / name).write_bytes(b"data")
        (tmp_path / "index.json").write_text(json.dumps(days))
        return tmp_path


    def run(*args):
        return CliRunner().invoke(cli, [str(arg) for arg in args])


    def archives(folder):
        return sorted(path.name for path in folder.glob("*.tar"))


    def test_list(folder):
        assert run("list", folder).output.splitlines() == [
            "2024-05-03 c.tar",
            "2024-05-02 b.tar",
            "2024-05-01 a.tar",
        ]


    def test_prune_removes_oldest(folder):
        assert run("prune", folder, "--keep", 2).output == "removed a.tar\n"
        assert archives(folder) == ["b.tar", "c.tar"]
        assert "a.tar" not in run("list", folder).output


    def test_prune_must_keep_one(folder):
        assert run("prune", folder, "--keep", 0).exit_code == 2


    def test_dry_run(folder):
        result = run("prune", folder, "--keep", 1, "--dry-run")
        assert result.exit_code == 0
        assert result.output == "would remove b.tar\nwould remove a.tar\n"
        assert archives(folder) == ["a.tar", "b.tar", "c.tar"]
  backups/cli.py: |
    from pathlib import Path

    import click

    from .index import Index

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def cli():
        """Manage backup archives."""


    @cli.command("list")
    @click.argument("folder", type=FOLDER)
    def list_archives(folder):
        index = Index(folder)
        for name in index.newest_first():
            click.echo(f"{index.days[name]} {name}")


    @cli.command()
    @click.argument("folder", type=FOLDER)
    @click.option("--keep", type=click.IntRange(min=1), default=7)
    @click.option("--dry-run", is_flag=True, help="Only show what would be removed.")
    def prune(folder, keep, dry_run):
        index = Index(folder)
        for name in index.newest_first()[keep:]:
            if dry_run:
                click.echo(f"would remove {name}")
                continue
            (folder / name).unlink(missing_ok=True)
            click.echo(f"removed {name}")
            index.forget(name)
wrong:
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from backups.cli import cli


    @pytest.fixture
    def folder(tmp_path):
        days = {"a.tar": "2024-05-01", "b.tar": "2024-05-02", "c.tar": "2024-05-03"}
        for name in days:
            (tmp_path / name).write_bytes(b"data")
        (tmp_path / "index.json").write_text(json.dumps(days))
        return tmp_path


    def run(*args):
        return CliRunner().invoke(cli, [str(arg) for arg in args])


    def archives(folder):
        return sorted(path.name for path in folder.glob("*.tar"))


    def test_list(folder):
        assert run("list", folder).output.splitlines() == [
            "2024-05-03 c.tar",
            "2024-05-02 b.tar",
            "2024-05-01 a.tar",
        ]


    def test_prune_removes_oldest(folder):
        assert run("prune", folder, "--keep", 2).output == "removed a.tar\n"
        assert archives(folder) == ["b.tar", "c.tar"]
        assert "a.tar" not in run("list", folder).output


    def test_prune_must_keep_one(folder):
        assert run("prune", folder, "--keep", 0).exit_code == 2


    def test_dry_run(folder):
        result = run("prune", folder, "--keep", 1, "--dry-run")
        assert result.exit_code == 0
        assert result.output == "would remove b.tar\nwould remove a.tar\n"
        assert archives(folder) == ["a.tar", "b.tar", "c.tar"]
  backups/cli.py: |
    from pathlib import Path

    import click

    from .index import Index

    FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


    @click.group()
    def cli():
        """Manage backup archives."""


    @cli.command("list")
    @click.argument("folder", type=FOLDER)
    def list_archives(folder):
        index = Index(folder)
        for name in index.newest_first():
            click.echo(f"{index.days[name]} {name}")


    @cli.command()
    @click.argument("folder", type=FOLDER)
    @click.option("--keep", type=click.IntRange(min=1), default=7)
    @click.option("--dry-run", is_flag=True, help="Only show what would be removed.")
    def prune(folder, keep, dry_run):
        index = Index(folder)
        for name in index.newest_first()[keep:]:
            if dry_run:
                click.echo(f"would remove {name}")
            else:
                (folder / name).unlink(missing_ok=True)
                click.echo(f"removed {name}")
            index.forget(name)
