why: The new notice about skipped lines goes to standard output, so --json prints something that is not JSON whenever the log holds a malformed line.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  hits/cli.py: |
    import json
    from collections import Counter

    import click


    @click.command()
    @click.argument("log", type=click.File(), default="-")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    def summarise(log, as_json):
        """Count requests by status. Lines look like: GET /path 200"""
        counts = Counter()
        for line in log:
            fields = line.split()
            if len(fields) != 3:
                continue
            counts[fields[2]] += 1
        if as_json:
            click.echo(json.dumps(counts, sort_keys=True))
        else:
            for status, count in sorted(counts.items()):
                click.echo(f"{status} {count}")
  tests/test_cli.py: |
    import json

    from click.testing import CliRunner

    from hits.cli import summarise

    LOG = "GET / 200\nGET /a 404\nGET /b 200\n"


    def test_table():
        assert CliRunner().invoke(summarise, input=LOG).output == "200 2\n404 1\n"


    def test_json():
        result = CliRunner().invoke(summarise, ["--json"], input=LOG)
        assert json.loads(result.stdout) == {"200": 2, "404": 1}
  hits/__init__.py: ''
right:
  hits/cli.py: |
    import json
    from collections import Counter

    import click


    @click.command()
    @click.argument("log", type=click.File(), default="-")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    def summarise(log, as_json):
        """Count requests by status. Lines look like: GET /path 200"""
        counts = Counter()
        for number, line in enumerate(log, 1):
            fields = line.split()
            if len(fields) != 3:
                click.echo(f"skipped line {number}", err=True)
                continue
            counts[fields[2]] += 1
        if as_json:
            click.echo(json.dumps(counts, sort_keys=True))
        else:
            for status, count in sorted(counts.items()):
                click.echo(f"{status} {count}")
  tests/test_cli.py: |
    import json

    from click.testing import CliRunner

    from hits.cli import summarise

    LOG = "GET / 200\nGET /a 404\nGET /b 200\n"


    def test_table():
        assert CliRunner().invoke(summarise, input=LOG).output == "200 2\n404 1\n"


    def test_json():
        result = CliRunner().invoke(summarise, ["--json"], input=LOG)
        assert json.loads(result.stdout) == {"200": 2, "404": 1}


    def test_malformed_line_is_reported():
        result = CliRunner().invoke(summarise, input=LOG + "GET\nGET /c 200\n")
        assert result.exit_code == 0
        assert result.output == "skipped line 4\n200 3\n404 1\n"


    def test_notice_stays_out_of_the_json():
        result = CliRunner().invoke(summarise, ["--json"], input="GET\n" + LOG)
        assert json.loads(result.stdout) == {"200": 2, "404": 1}
        assert result.stderr == "skipped line 1\n"
wrong:
  hits/cli.py: |
    import json
    from collections import Counter

    import click


    @click.command()
    @click.argument("log", type=click.File(), default="-")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    def summarise(log, as_json):
        """Count requests by status. Lines look like: GET /path 200"""
        counts = Counter()
        for number, line in enumerate(log, 1):
            fields = line.split()
            if len(fields) != 3:
                click.echo(f"skipped line {number}")
                continue
            counts[fields[2]] += 1
        if as_json:
            click.echo(json.dumps(counts, sort_keys=True))
        else:
            for status, count in sorted(counts.items()):
                click.echo(f"{status} {count}")
  tests/test_cli.py: |
    import json

    from click.testing import CliRunner

    from hits.cli import summarise

    LOG = "GET / 200\nGET /a 404\nGET /b 200\n"


    def test_table():
        assert CliRunner().invoke(summarise, input=LOG).output == "200 2\n404 1\n"


    def test_json():
        result = CliRunner().invoke(summarise, ["--json"], input=LOG)
        assert json.loads(result.stdout) == {"200": 2, "404": 1}


    def test_malformed_line_is_reported():
        result = CliRunner().invoke(summarise, input=LOG + "GET\nGET /c 200\n")
        assert result.exit_code == 0
        assert result.output == "skipped line 4\n200 3\n404 1\n"
proof: |
  import json

  from click.testing import CliRunner

  from hits.cli import summarise


  def test_stdout_is_json():
      result = CliRunner().invoke(summarise, ["--json"], input="GET\nGET / 200\n")
      assert json.loads(result.stdout) == {"200": 1}
