why: The checker now goes on after a bad file, but the failure flag is overwritten for each file, so a bad file followed by a good one exits 0.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  manifest/cli.py: |
    import json

    import click

    REQUIRED = ("name", "version")


    def problem(stream):
        try:
            data = json.load(stream)
        except ValueError:
            return "not JSON"
        missing = [key for key in REQUIRED if key not in data]
        return f"missing {', '.join(missing)}" if missing else None


    @click.command()
    @click.argument("files", nargs=-1, required=True, type=click.File())
    def check(files):
        """Check package manifests."""
        for stream in files:
            found = problem(stream)
            click.echo(f"{stream.name}: {found or 'ok'}")
            if found:
                raise SystemExit(1)
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from manifest.cli import check


    @pytest.fixture
    def run(tmp_path, monkeypatch):
        (tmp_path / "good.json").write_text('{"name": "a", "version": "1"}')
        (tmp_path / "bare.json").write_text('{"name": "b"}')
        (tmp_path / "torn.json").write_text('{"name"')
        monkeypatch.chdir(tmp_path)
        return lambda *args: CliRunner().invoke(check, args)


    def test_good_file(run):
        result = run("good.json")
        assert (result.exit_code, result.output) == (0, "good.json: ok\n")


    def test_missing_key(run):
        result = run("bare.json")
        assert (result.exit_code, result.output) == (1, "bare.json: missing version\n")
  manifest/__init__.py: ''
right:
  manifest/cli.py: |
    import json

    import click

    REQUIRED = ("name", "version")


    def problem(stream):
        try:
            data = json.load(stream)
        except ValueError:
            return "not JSON"
        missing = [key for key in REQUIRED if key not in data]
        return f"missing {', '.join(missing)}" if missing else None


    @click.command()
    @click.argument("files", nargs=-1, required=True, type=click.File())
    def check(files):
        """Check package manifests."""
        failed = False
        for stream in files:
            found = problem(stream)
            click.echo(f"{stream.name}: {found or 'ok'}")
            if found:
                failed = True
        if failed:
            raise SystemExit(1)
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from manifest.cli import check


    @pytest.fixture
    def run(tmp_path, monkeypatch):
        (tmp_path / "good.json").write_text('{"name": "a", "version": "1"}')
        (tmp_path / "bare.json").write_text('{"name": "b"}')
        (tmp_path / "torn.json").write_text('{"name"')
        monkeypatch.chdir(tmp_path)
        return lambda *args: CliRunner().invoke(check, args)


    def test_good_file(run):
        result = run("good.json")
        assert (result.exit_code, result.output) == (0, "good.json: ok\n")


    def test_missing_key(run):
        result = run("bare.json")
        assert (result.exit_code, result.output) == (1, "bare.json: missing version\n")


    def test_every_bad_file_is_reported(run):
        result = run("good.json", "bare.json", "torn.json")
        assert result.exit_code == 1
        assert result.output.splitlines() == ["good.json: ok", "bare.json: missing version", "torn.json: not JSON"]


    def test_later_good_file_does_not_hide_a_failure(run):
        result = run("torn.json", "good.json")
        assert (result.exit_code, result.output) == (1, "torn.json: not JSON\ngood.json: ok\n")
wrong:
  manifest/cli.py: |
    import json

    import click

    REQUIRED = ("name", "version")


    def problem(stream):
        try:
            data = json.load(stream)
        except ValueError:
            return "not JSON"
        missing = [key for key in REQUIRED if key not in data]
        return f"missing {', '.join(missing)}" if missing else None


    @click.command()
    @click.argument("files", nargs=-1, required=True, type=click.File())
    def check(files):
        """Check package manifests."""
        failed = False
        for stream in files:
            found = problem(stream)
            click.echo(f"{stream.name}: {found or 'ok'}")
            failed = found is not None
        if failed:
            raise SystemExit(1)
  tests/test_cli.py: |
    import pytest
    from click.testing import CliRunner

    from manifest.cli import check


    @pytest.fixture
    def run(tmp_path, monkeypatch):
        (tmp_path / "good.json").write_text('{"name": "a", "version": "1"}')
        (tmp_path / "bare.json").write_text('{"name": "b"}')
        (tmp_path / "torn.json").write_text('{"name"')
        monkeypatch.chdir(tmp_path)
        return lambda *args: CliRunner().invoke(check, args)


    def test_good_file(run):
        result = run("good.json")
        assert (result.exit_code, result.output) == (0, "good.json: ok\n")


    def test_missing_key(run):
        result = run("bare.json")
        assert (result.exit_code, result.output) == (1, "bare.json: missing version\n")


    def test_every_bad_file_is_reported(run):
        result = run("good.json", "bare.json", "torn.json")
        assert result.exit_code == 1
        assert result.output.splitlines() == ["good.json: ok", "bare.json: missing version", "torn.json: not JSON"]
proof: |
  from click.testing import CliRunner

  from manifest.cli import check


  def test_bad_then_good_fails(tmp_path):
      bad, good = tmp_path / "bad.json", tmp_path / "good.json"
      bad.write_text("{}")
      good.write_text('{"name": "a", "version": "1"}')
      assert CliRunner().invoke(check, [str(bad), str(good)]).exit_code == 1
