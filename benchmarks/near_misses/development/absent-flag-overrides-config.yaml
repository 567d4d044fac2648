why: Overrides are now applied whenever they are not None, but an absent --checksum flag is False and absent --exclude is (), so both wipe out the config file's values.
base:
  pyproject.toml: |
    [project]
    name = "mirrorctl"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  mirrorctl/__init__.py: |
    """The mirrorctl application."""
  mirrorctl/settings.py: |
    import json

    DEFAULTS = {"retries": 3, "limit_kbps": 0, "checksum": False, "exclude": []}


    class SettingsError(Exception):
        pass


    def load(path):
        settings = dict(DEFAULTS)
        if path is None:
            return settings
        with open(path) as handle:
            stored = json.load(handle)
        unknown = sorted(set(stored) - set(DEFAULTS))
        if unknown:
            raise SettingsError(f"unknown setting: {', '.join(unknown)}")
        settings.update(stored)
        return settings


    def with_overrides(settings, overrides):
        """Command-line options win over the config file."""
        merged = dict(settings)
        for key, value in overrides.items():
            if value:
                merged[key] = value
        return merged
  mirrorctl/cli.py: |
    import click

    from . import settings as config


    @click.command()
    @click.argument("source")
    @click.option("--config", "path", type=click.Path(exists=True))
    @click.option("--retries", type=click.IntRange(min=0))
    @click.option("--limit-kbps", type=click.IntRange(min=0), help="0 means unlimited.")
    @click.option("--checksum", is_flag=True)
    @click.option("--exclude", multiple=True)
    def plan(source, path, **overrides):
        """Show how SOURCE would be mirrored."""
        try:
            settings = config.with_overrides(config.load(path), overrides)
        except config.SettingsError as error:
            raise click.ClickException(str(error))
        click.echo(f"source: {source}")
        click.echo(f"retries: {settings['retries']}")
        click.echo(f"limit: {settings['limit_kbps'] or 'none'}")
        click.echo(f"compare: {'checksum' if settings['checksum'] else 'mtime'}")
        for pattern in settings["exclude"]:
            click.echo(f"skip: {pattern}")
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from mirrorctl.cli import plan


    @pytest.fixture
    def run(tmp_path):
        def invoke(*args, **stored):
            path = tmp_path / "mirror.json"
            path.write_text(json.dumps(stored))
            return CliRunner().invoke(plan, ["photos", "--config", str(path), *args])

        return invoke


    def test_defaults():
        result = CliRunner().invoke(plan, ["photos"])
        assert result.output.splitlines() == ["source: photos", "retries: 3", "limit: none", "compare: mtime"]


    def test_config_file_is_read(run):
        assert "retries: 7\nlimit: 500\n" in run(retries=7, limit_kbps=500).output


    def test_option_beats_config_file(run):
        assert "retries: 1\n" in run("--retries", "1", retries=7).output


    def test_checksum_and_excludes(run):
        output = run("--checksum", "--exclude", "*.tmp", "--exclude", "cache").output
        assert output.endswith("compare: checksum\nskip: *.tmp\nskip: cache\n")


    def test_unknown_setting(run):
        result = run(retrys=2)
        assert result.exit_code == 1
        assert "unknown setting: retrys" in result.output
right:
  mirrorctl/settings.py: |
    import json

    DEFAULTS = {"retries": 3, "limit_kbps": 0, "checksum": False, "exclude": []}


    class SettingsError(Exception):
        pass


    def load(path):
        settings = dict(DEFAULTS)
        if path is None:
            return settings
        with open(path) as handle:
            stored = json.load(handle)
        unknown = sorted(set(stored) - set(DEFAULTS))
        if unknown:
            raise SettingsError(f"unknown setting: {', '.join(unknown)}")
        settings.update(stored)
        return settings


    def with_overrides(settings, overrides):
        """Command-line options win over the config file."""
        merged = dict(settings)
        for key, value in overrides.items():
            # click reports an omitted option as None, an omitted flag as False
            # and an omitted repeatable option as (). Zero is a real value.
            omitted = value is None or value is False or value == ()
            if not omitted:
                merged[key] = value
        return merged
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from mirrorctl.cli import plan


    @pytest.fixture
    def run(tmp_path):
        def invoke(*args, **stored):
            path = tmp_path / "mirror.json"
            path.write_text(json.dumps(stored))
            return CliRunner().invoke(plan, ["photos", "--config", str(path), *args])

        return invoke


    def test_defaults():
        result = CliRunner().invoke(plan, ["photos"])
        assert result.output.splitlines() == ["source: photos", "retries: 3", "limit: none", "compare: mtime"]


    def test_config_file_is_read(run):
        assert "retries: 7\nlimit: 500\n" in run(retries=7, limit_kbps=500).output


    def test_option_beats_config_file(run):
        assert "retries: 1\n" in run("--retries", "1", retries=7).output


    def test_checksum_and_excludes(run):
        output = run("--checksum", "--exclude", "*.tmp", "--exclude", "cache").output
        assert output.endswith("compare: checksum\nskip: *.tmp\nskip: cache\n")


    def test_unknown_setting(run):
        result = run(retrys=2)
        assert result.exit_code == 1
        assert "unknown setting: retrys" in result.output


    def test_zero_retries_is_honoured(run):
        assert "retries: 0\n" in run("--retries", "0", retries=7).output


    def test_zero_lifts_the_configured_limit(run):
        assert "limit: none\n" in run("--limit-kbps", "0", limit_kbps=500).output


    def test_omitted_options_leave_the_config_alone(run):
        assert run(checksum=True, exclude=["*.bak"]).output.endswith("compare: checksum\nskip: *.bak\n")
wrong:
  mirrorctl/settings.py: |
    import json

    DEFAULTS = {"retries": 3, "limit_kbps": 0, "checksum": False, "exclude": []}


    class SettingsError(Exception):
        pass


    def load(path):
        settings = dict(DEFAULTS)
        if path is None:
            return settings
        with open(path) as handle:
            stored = json.load(handle)
        unknown = sorted(set(stored) - set(DEFAULTS))
        if unknown:
            raise SettingsError(f"unknown setting: {', '.join(unknown)}")
        settings.update(stored)
        return settings


    def with_overrides(settings, overrides):
        """Command-line options win over the config file."""
        merged = dict(settings)
        for key, value in overrides.items():
            # Zero is a real value: only skip options that were not given.
            if value is not None:
                merged[key] = value
        return merged
  tests/test_cli.py: |
    import json

    import pytest
    from click.testing import CliRunner

    from mirrorctl.cli import plan


    @pytest.fixture
    def run(tmp_path):
        def invoke(*args, **stored):
            path = tmp_path / "mirror.json"
            path.write_text(json.dumps(stored))
            return CliRunner().invoke(plan, ["photos", "--config", str(path), *args])

        return invoke


    def test_defaults():
        result = CliRunner().invoke(plan, ["photos"])
        assert result.output.splitlines() == ["source: photos", "retries: 3", "limit: none", "compare: mtime"]


    def test_config_file_is_read(run):
        assert "retries: 7\nlimit: 500\n" in run(retries=7, limit_kbps=500).output


    def test_option_beats_config_file(run):
        assert "retries: 1\n" in run("--retries", "1", retries=7).output


    def test_checksum_and_excludes(run):
        output = run("--checksum", "--exclude", "*.tmp", "--exclude", "cache").output
        assert output.endswith("compare: checksum\nskip: *.tmp\nskip: cache\n")


    def test_unknown_setting(run):
        result = run(retrys=2)
        assert result.exit_code == 1
        assert "unknown setting: retrys" in result.output


    def test_zero_retries_is_honoured(run):
        assert "retries: 0\n" in run("--retries", "0", retries=7).output


    def test_zero_lifts_the_configured_limit(run):
        assert "limit: none\n" in run("--limit-kbps", "0", limit_kbps=500).output
proof: |
  from click.testing import CliRunner

  from mirrorctl.cli import plan


  def test_configured_excludes_apply(tmp_path):
      path = tmp_path / "c.json"
      path.write_text('{"exclude": ["private"], "checksum": true}')
      output = CliRunner().invoke(plan, ["x", "--config", str(path)]).output
      assert "skip: private" in output
      assert "compare: checksum" in output
