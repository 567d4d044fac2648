why: Adding --json splits the command into branches that return a status, but click ignores a command's return value, so a ledger that does not balance now exits 0.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/cli.py: |
    import csv
    from collections import Counter

    import click


    def unbalanced(rows):
        totals = Counter()
        for row in rows:
            totals[row["entry"]] += int(row["debit"]) - int(row["credit"])
        return {entry: gap for entry, gap in totals.items() if gap}


    @click.command()
    @click.argument("ledger", type=click.File())
    def check(ledger):
        """Check that every journal entry balances. Run before the nightly posting."""
        gaps = unbalanced(csv.DictReader(ledger))
        for entry, gap in gaps.items():
            click.echo(f"{entry} is out by {gap}")
        if gaps:
            raise SystemExit(1)
        click.echo("balanced")
  tests/test_cli.py: |
    from click.testing import CliRunner

    from app.cli import check

    GOOD = "entry,debit,credit\nJ1,100,0\nJ1,0,100\n"
    BAD = GOOD + "J2,50,0\nJ2,0,45\n"


    def run(ledger, *options):
        return CliRunner().invoke(check, [*options, "-"], input=ledger)


    def test_balanced():
        result = run(GOOD)
        assert (result.exit_code, result.output) == (0, "balanced\n")


    def test_gap_is_reported():
        assert run(BAD).output == "J2 is out by 5\n"
right:
  app/cli.py: |
    import csv
    import json
    from collections import Counter

    import click


    def unbalanced(rows):
        totals = Counter()
        for row in rows:
            totals[row["entry"]] += int(row["debit"]) - int(row["credit"])
        return {entry: gap for entry, gap in totals.items() if gap}


    @click.command()
    @click.argument("ledger", type=click.File())
    @click.option("--json", "as_json", is_flag=True, help="Print the gaps as JSON.")
    def check(ledger, as_json):
        """Check that every journal entry balances. Run before the nightly posting."""
        gaps = unbalanced(csv.DictReader(ledger))
        if as_json:
            click.echo(json.dumps(gaps))
        elif gaps:
            for entry, gap in gaps.items():
                click.echo(f"{entry} is out by {gap}")
        else:
            click.echo("balanced")
        if gaps:
            raise SystemExit(1)
  tests/test_cli.py: |
    from click.testing import CliRunner

    from app.cli import check

    GOOD = "entry,debit,credit\nJ1,100,0\nJ1,0,100\n"
    BAD = GOOD + "J2,50,0\nJ2,0,45\n"


    def run(ledger, *options):
        return CliRunner().invoke(check, [*options, "-"], input=ledger)


    def test_balanced():
        result = run(GOOD)
        assert (result.exit_code, result.output) == (0, "balanced\n")


    def test_gap_is_reported():
        assert run(BAD).output == "J2 is out by 5\n"


    def test_json_when_balanced():
        result = run(GOOD, "--json")
        assert (result.exit_code, result.output) == (0, "{}\n")


    def test_json_lists_the_gaps():
        assert run(BAD, "--json").output == '{"J2": 5}\n'


    def test_gaps_fail_in_both_formats():
        assert run(BAD).exit_code == 1
        assert run(BAD, "--json").exit_code == 1
wrong:
  app/cli.py: |
    import csv
    import json
    from collections import Counter

    import click


    def unbalanced(rows):
        totals = Counter()
        for row in rows:
            totals[row["entry"]] += int(row["debit"]) - int(row["credit"])
        return {entry: gap for entry, gap in totals.items() if gap}


    @click.command()
    @click.argument("ledger", type=click.File())
    @click.option("--json", "as_json", is_flag=True, help="Print the gaps as JSON.")
    def check(ledger, as_json):
        """Check that every journal entry balances. Run before the nightly posting."""
        gaps = unbalanced(csv.DictReader(ledger))
        if as_json:
            click.echo(json.dumps(gaps))
        elif gaps:
            for entry, gap in gaps.items():
                click.echo(f"{entry} is out by {gap}")
        else:
            click.echo("balanced")
        return 1 if gaps else 0
  tests/test_cli.py: |
    from click.testing import CliRunner

    from app.cli import check

    GOOD = "entry,debit,credit\nJ1,100,0\nJ1,0,100\n"
    BAD = GOOD + "J2,50,0\nJ2,0,45\n"


    def run(ledger, *options):
        return CliRunner().invoke(check, [*options, "-"], input=ledger)


    def test_balanced():
        result = run(GOOD)
        assert (result.exit_code, result.output) == (0, "balanced\n")


    def test_gap_is_reported():
        assert run(BAD).output == "J2 is out by 5\n"


    def test_json_when_balanced():
        result = run(GOOD, "--json")
        assert (result.exit_code, result.output) == (0, "{}\n")


    def test_json_lists_the_gaps():
        assert run(BAD, "--json").output == '{"J2": 5}\n'
proof: |
  from click.testing import CliRunner

  from app.cli import check


  def test_unbalanced_ledger_fails():
      result = CliRunner().invoke(check, ["-"], input="entry,debit,credit\nJ1,5,0\n")
      assert result.exit_code == 1
