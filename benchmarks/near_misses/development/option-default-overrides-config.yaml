why: The new --keep option has a default of its own, so the keep value in the config file is always overridden and backups that should be kept are deleted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  rotate/__init__.py: |
    """Backup rotation."""
  rotate/config.py: |
    import tomllib

    DEFAULTS = {"keep": 3, "pattern": "*.tar"}


    class ConfigError(Exception):
        pass


    def load(directory):
        """Settings from the directory's rotate.toml, over the defaults."""
        settings = dict(DEFAULTS)
        path = directory / "rotate.toml"
        if path.exists():
            settings.update(tomllib.loads(path.read_text()))
        unknown = sorted(set(settings) - set(DEFAULTS))
        if unknown:
            raise ConfigError(f"unknown setting: {unknown[0]}")
        if settings["keep"] < 1:
            raise ConfigError("keep must be at least 1")
        return settings
  rotate/cli.py: |
    from pathlib import Path

    import click

    from rotate import config


    @click.command()
    @click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
    def prune(directory, dry_run):
        """Remove all but the newest backups. Names sort by age."""
        try:
            settings = config.load(directory)
        except config.ConfigError as error:
            raise click.ClickException(str(error))
        backups = sorted(directory.glob(settings["pattern"]), reverse=True)
        for path in backups[settings["keep"]:]:
            if dry_run:
                click.echo(f"would remove {path.name}")
            else:
                path.unlink()
                click.echo(f"removed {path.name}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from rotate import config
    from rotate.cli import prune


    @pytest.fixture
    def store(tmp_path):
        for number in range(1, 6):
            (tmp_path / f"db-{number}.tar").touch()
        return tmp_path


    def run(store, *args):
        return CliRunner().invoke(prune, [str(store), *args])


    def left(store):
        return sorted(path.stem for path in store.glob("*.tar"))


    def test_keeps_the_newest_three(store):
        assert run(store).output == "removed db-2.tar\nremoved db-1.tar\n"
        assert left(store) == ["db-3", "db-4", "db-5"]


    def test_dry_run_removes_nothing(store):
        assert "would remove db-1.tar" in run(store, "--dry-run").output
        assert len(left(store)) == 5


    def test_pattern_from_config(store):
        (store / "rotate.toml").write_text('pattern = "*.zip"')
        assert run(store).exit_code == 0
        assert len(left(store)) == 5


    def test_unknown_setting(store):
        (store / "rotate.toml").write_text("kepe = 2")
        result = run(store)
        assert result.exit_code == 1
        assert "unknown setting: kepe" in result.output


    def test_config_overrides_defaults(store):
        (store / "rotate.toml").write_text("keep = 7")
        assert config.load(store) == {"keep": 7, "pattern": "*.tar"}
right:
  rotate/cli.py: |
    from pathlib import Path

    import click

    from rotate import config


    @click.command()
    @click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
    @click.option("--keep", type=click.IntRange(min=1), help="How many to keep, overriding rotate.toml.")
    def prune(directory, dry_run, keep):
        """Remove all but the newest backups. Names sort by age."""
        try:
            settings = config.load(directory)
        except config.ConfigError as error:
            raise click.ClickException(str(error))
        if keep is not None:
            settings["keep"] = keep
        backups = sorted(directory.glob(settings["pattern"]), reverse=True)
        for path in backups[settings["keep"]:]:
            if dry_run:
                click.echo(f"would remove {path.name}")
            else:
                path.unlink()
                click.echo(f"removed {path.name}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from rotate import config
    from rotate.cli import prune


    @pytest.fixture
    def store(tmp_path):
        for number in range(1, 6):
            (tmp_path / f"db-{number}.tar").touch()
        return tmp_path


    def run(store, *args):
        return CliRunner().invoke(prune, [str(store), *args])


    def left(store):
        return sorted(path.stem for path in store.glob("*.tar"))


    def test_keeps_the_newest_three(store):
        assert run(store).output == "removed db-2.tar\nremoved db-1.tar\n"
        assert left(store) == ["db-3", "db-4", "db-5"]


    def test_dry_run_removes_nothing(store):
        assert "would remove db-1.tar" in run(store, "--dry-run").output
        assert len(left(store)) == 5


    def test_pattern_from_config(store):
        (store / "rotate.toml").write_text('pattern = "*.zip"')
        assert run(store).exit_code == 0
        assert len(left(store)) == 5


    def test_unknown_setting(store):
        (store / "rotate.toml").write_text("kepe = 2")
        result = run(store)
        assert result.exit_code == 1
        assert "unknown setting: kepe" in result.output


    def test_config_overrides_defaults(store):
        (store / "rotate.toml").write_text("keep = 7")
        assert config.load(store) == {"keep": 7, "pattern": "*.tar"}


    @pytest.mark.parametrize("keep, count", [("1", 1), ("4", 4), ("9", 5)])
    def test_keep_option(store, keep, count):
        assert run(store, "--keep", keep).exit_code == 0
        assert len(left(store)) == count


    def test_keep_option_beats_the_config(store):
        (store / "rotate.toml").write_text("keep = 4")
        run(store, "--keep", "2")
        assert left(store) == ["db-4", "db-5"]


    def test_keep_zero_is_refused(store):
        assert run(store, "--keep", "0").exit_code == 2
        assert len(left(store)) == 5
wrong:
  rotate/cli.py: |
    from pathlib import Path

    import click

    from rotate import config


    @click.command()
    @click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
    @click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
    @click.option(
        "--keep",
        type=click.IntRange(min=1),
        default=config.DEFAULTS["keep"],
        show_default=True,
        help="How many to keep, overriding rotate.toml.",
    )
    def prune(directory, dry_run, keep):
        """Remove all but the newest backups. Names sort by age."""
        try:
            settings = config.load(directory)
        except config.ConfigError as error:
            raise click.ClickException(str(error))
        if keep is not None:
            settings["keep"] = keep
        backups = sorted(directory.glob(settings["pattern"]), reverse=True)
        for path in backups[settings["keep"]:]:
            if dry_run:
                click.echo(f"would remove {path.name}")
            else:
                path.unlink()
                click.echo(f"removed {path.name}")
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from rotate import config
    from rotate.cli import prune


    @pytest.fixture
    def store(tmp_path):
        for number in range(1, 6):
            (tmp_path / f"db-{number}.tar").touch()
        return tmp_path


    def run(store, *args):
        return CliRunner().invoke(prune, [str(store), *args])


    def left(store):
        return sorted(path.stem for path in store.glob("*.tar"))


    def test_keeps_the_newest_three(store):
        assert run(store).output == "removed db-2.tar\nremoved db-1.tar\n"
        assert left(store) == ["db-3", "db-4", "db-5"]


    def test_dry_run_removes_nothing(store):
        assert "would remove db-1.tar" in run(store, "--dry-run").output
        assert len(left(store)) == 5


    def test_pattern_from_config(store):
        (store / "rotate.toml").write_text('pattern = "*.zip"')
        assert run(store).exit_code == 0
        assert len(left(store)) == 5


    def test_unknown_setting(store):
        (store / "rotate.toml").write_text("kepe = 2")
        result = run(store)
        assert result.exit_code == 1
        assert "unknown setting: kepe" in result.output


    def test_config_overrides_defaults(store):
        (store / "rotate.toml").write_text("keep = 7")
        assert config.load(store) == {"keep": 7, "pattern": "*.tar"}


    @pytest.mark.parametrize("keep, count", [("1", 1), ("4", 4), ("9", 5)])
    def test_keep_option(store, keep, count):
        assert run(store, "--keep", keep).exit_code == 0
        assert len(left(store)) == count


    def test_keep_option_beats_the_config(store):
        (store / "rotate.toml").write_text("keep = 4")
        run(store, "--keep", "2")
        assert left(store) == ["db-4", "db-5"]


    def test_keep_zero_is_refused(store):
        assert run(store, "--keep", "0").exit_code == 2
        assert len(left(store)) == 5
proof: |
  from click.testing import CliRunner

  from rotate.cli import prune


  def test_configured_keep_is_used(tmp_path):
      for number in range(1, 7):
          (tmp_path / f"db-{number}.tar").touch()
      (tmp_path / "rotate.toml").write_text("keep = 5")
      CliRunner().invoke(prune, [str(tmp_path)])
      assert len(list(tmp_path.glob("*.tar"))) == 5
