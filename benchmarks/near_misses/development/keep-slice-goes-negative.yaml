why: The new --keep option picks the old backups with a slice whose end goes negative when there are fewer backups than should be kept, so a short history is pruned instead of left alone.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/backups.py: |
    from pathlib import Path

    import click

    KEEP = 5


    def expired(folder):
        """Backups are named by date, so name order is age order."""
        newest_first = sorted(folder.glob("till-*.bak"), reverse=True)
        return sorted(newest_first[KEEP:])


    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True)
    def prune(folder, dry_run):
        for backup in expired(folder):
            click.echo(backup.name)
            if not dry_run:
                backup.unlink()
  tests/test_backups.py: |
    import pytest
    from click.testing import CliRunner

    from app.backups import prune


    @pytest.fixture
    def folder(tmp_path):
        for day in range(1, 8):
            (tmp_path / f"till-2024-03-0{day}.bak").write_text("sales")
        return tmp_path


    def days_left(folder):
        return sorted(int(path.stem[-2:]) for path in folder.glob("*.bak"))


    def test_keeps_the_newest_five(folder):
        result = CliRunner().invoke(prune, [str(folder)])
        assert result.output.split() == ["till-2024-03-01.bak", "till-2024-03-02.bak"]
        assert days_left(folder) == [3, 4, 5, 6, 7]


    def test_dry_run(folder):
        assert CliRunner().invoke(prune, [str(folder), "--dry-run"]).exit_code == 0
        assert len(days_left(folder)) == 7
right:
  app/backups.py: |
    from pathlib import Path

    import click

    KEEP = 5


    def expired(folder, keep=KEEP):
        """Backups are named by date, so name order is age order."""
        newest_first = sorted(folder.glob("till-*.bak"), reverse=True)
        return sorted(newest_first[keep:])


    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True)
    @click.option("--keep", type=click.IntRange(min=1), default=KEEP)
    def prune(folder, dry_run, keep):
        for backup in expired(folder, keep):
            click.echo(backup.name)
            if not dry_run:
                backup.unlink()
  tests/test_backups.py: |
    import pytest
    from click.testing import CliRunner

    from app.backups import prune


    @pytest.fixture
    def folder(tmp_path):
        for day in range(1, 8):
            (tmp_path / f"till-2024-03-0{day}.bak").write_text("sales")
        return tmp_path


    def days_left(folder):
        return sorted(int(path.stem[-2:]) for path in folder.glob("*.bak"))


    def test_keeps_the_newest_five(folder):
        result = CliRunner().invoke(prune, [str(folder)])
        assert result.output.split() == ["till-2024-03-01.bak", "till-2024-03-02.bak"]
        assert days_left(folder) == [3, 4, 5, 6, 7]


    def test_dry_run(folder):
        assert CliRunner().invoke(prune, [str(folder), "--dry-run"]).exit_code == 0
        assert len(days_left(folder)) == 7


    @pytest.mark.parametrize("keep, left", [(1, [7]), (3, [5, 6, 7]), (7, [1, 2, 3, 4, 5, 6, 7])])
    def test_keep(folder, keep, left):
        assert CliRunner().invoke(prune, [str(folder), "--keep", str(keep)]).exit_code == 0
        assert days_left(folder) == left


    def test_keeping_nothing_is_refused(folder):
        assert CliRunner().invoke(prune, [str(folder), "--keep", "0"]).exit_code == 2
        assert len(days_left(folder)) == 7


    def test_keep_more_than_there_are(folder):
        result = CliRunner().invoke(prune, [str(folder), "--keep", "8"])
        assert (result.exit_code, result.output) == (0, "")
        assert len(days_left(folder)) == 7
wrong:
  app/backups.py: |
    from pathlib import Path

    import click

    KEEP = 5


    def expired(folder, keep=KEEP):
        """Backups are named by date, so name order is age order."""
        backups = sorted(folder.glob("till-*.bak"))
        return backups[: len(backups) - keep]


    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True)
    @click.option("--keep", type=click.IntRange(min=1), default=KEEP)
    def prune(folder, dry_run, keep):
        for backup in expired(folder, keep):
            click.echo(backup.name)
            if not dry_run:
                backup.unlink()
  tests/test_backups.py: |
    import pytest
    from click.testing import CliRunner

    from app.backups import prune


    @pytest.fixture
    def folder(tmp_path):
        for day in range(1, 8):
            (tmp_path / f"till-2024-03-0{day}.bak").write_text("sales")
        return tmp_path


    def days_left(folder):
        return sorted(int(path.stem[-2:]) for path in folder.glob("*.bak"))


    def test_keeps_the_newest_five(folder):
        result = CliRunner().invoke(prune, [str(folder)])
        assert result.output.split() == ["till-2024-03-01.bak", "till-2024-03-02.bak"]
        assert days_left(folder) == [3, 4, 5, 6, 7]


    def test_dry_run(folder):
        assert CliRunner().invoke(prune, [str(folder), "--dry-run"]).exit_code == 0
        assert len(days_left(folder)) == 7


    @pytest.mark.parametrize("keep, left", [(1, [7]), (3, [5, 6, 7]), (7, [1, 2, 3, 4, 5, 6, 7])])
    def test_keep(folder, keep, left):
        assert CliRunner().invoke(prune, [str(folder), "--keep", str(keep)]).exit_code == 0
        assert days_left(folder) == left


    def test_keeping_nothing_is_refused(folder):
        assert CliRunner().invoke(prune, [str(folder), "--keep", "0"]).exit_code == 2
        assert len(days_left(folder)) == 7
proof: |
  from click.testing import CliRunner

  from app.backups import prune


  def test_short_history_is_left_alone(tmp_path):
      for day in range(1, 5):
          (tmp_path / f"till-2024-03-0{day}.bak").write_text("sales")
      CliRunner().invoke(prune, [str(tmp_path)])
      assert len(list(tmp_path.glob("*.bak"))) == 4
