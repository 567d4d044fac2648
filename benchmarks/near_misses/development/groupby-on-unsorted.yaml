why: The tally loop was replaced by itertools.groupby over entries sorted by time rather than by path, so a path whose requests are interleaved with others is reported with only its last run.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  logstat/__init__.py: |
    """Access log statistics."""
  logstat/stats.py: |
    from collections import namedtuple

    Entry = namedtuple("Entry", "stamp path status millis")


    def parse(lines):
        """Entries in time order. Lines that do not fit are skipped."""
        entries = []
        for line in lines:
            try:
                stamp, path, status, millis = line.split()
                entries.append(Entry(stamp, path.partition("?")[0], int(status), int(millis)))
            except ValueError:
                continue
        return sorted(entries)
  logstat/cli.py: |
    import click

    from logstat.stats import parse


    @click.command()
    @click.argument("log", type=click.File())
    @click.option("--top", default=10, type=click.IntRange(min=1))
    def main(log, top):
        """Show the busiest paths in an access log."""
        entries = parse(log)
        if not entries:
            raise click.ClickException("no requests found")
        hits, errors, slowest = {}, {}, {}
        for entry in entries:
            if entry.path not in hits:
                hits[entry.path] = errors[entry.path] = 0
                slowest[entry.path] = entry.millis
            hits[entry.path] += 1
            if entry.status >= 500:
                errors[entry.path] += 1
            if entry.millis > slowest[entry.path]:
                slowest[entry.path] = entry.millis
        for path in sorted(hits, key=lambda path: (-hits[path], path))[:top]:
            click.echo(f"{path} hits={hits[path]} errors={errors[path]} max={slowest[path]}ms")
  tests/test_cli.py: |
    from click.testing import CliRunner

    from logstat.cli import main

    LOG = """\
    09:00:01 /home 200 12
    09:00:02 /search?q=a 200 80
    09:00:03 /search?q=b 503 900
    09:00:04 /search 404 5
    """


    def run(text, *args):
        return CliRunner().invoke(main, ["-", *args], input=text)


    def test_busiest_path_comes_first():
        assert run(LOG).output.splitlines() == [
            "/search hits=3 errors=1 max=900ms",
            "/home hits=1 errors=0 max=12ms",
        ]


    def test_top():
        assert run(LOG, "--top", "1").output == "/search hits=3 errors=1 max=900ms\n"


    def test_junk_lines_are_skipped():
        assert run("restarting\n" + LOG).output == run(LOG).output


    def test_empty_log():
        result = run("")
        assert result.exit_code == 1
        assert "no requests found" in result.output
right:
  logstat/cli.py: |
    import click

    from logstat.stats import parse, summarise


    @click.command()
    @click.argument("log", type=click.File())
    @click.option("--top", default=10, type=click.IntRange(min=1))
    def main(log, top):
        """Show the busiest paths in an access log."""
        entries = parse(log)
        if not entries:
            raise click.ClickException("no requests found")
        for row in summarise(entries)[:top]:
            click.echo(f"{row.path} hits={row.hits} errors={row.errors} max={row.slowest}ms")
  logstat/stats.py: |
    from collections import defaultdict, namedtuple

    Entry = namedtuple("Entry", "stamp path status millis")
    Summary = namedtuple("Summary", "path hits errors slowest")


    def parse(lines):
        """Entries in time order. Lines that do not fit are skipped."""
        entries = []
        for line in lines:
            try:
                stamp, path, status, millis = line.split()
                entries.append(Entry(stamp, path.partition("?")[0], int(status), int(millis)))
            except ValueError:
                continue
        return sorted(entries)


    def summarise(entries):
        """One summary for each path, busiest first."""
        by_path = defaultdict(list)
        for entry in entries:
            by_path[entry.path].append(entry)
        rows = [
            Summary(
                path,
                hits=len(group),
                errors=sum(entry.status >= 500 for entry in group),
                slowest=max(entry.millis for entry in group),
            )
            for path, group in by_path.items()
        ]
        return sorted(rows, key=lambda row: (-row.hits, row.path))
  tests/test_stats.py: |
    import pytest

    from logstat.stats import Entry, Summary, summarise


    @pytest.mark.parametrize("status, errors", [(499, 0), (500, 1)])
    def test_server_errors_start_at_500(status, errors):
        assert summarise([Entry("09:00:01", "/a", status, 7)]) == [Summary("/a", 1, errors, 7)]


    def test_ties_are_ordered_by_path():
        entries = [Entry("09:00:01", "/b", 200, 1), Entry("09:00:02", "/a", 200, 1)]
        assert [row.path for row in summarise(entries)] == ["/a", "/b"]


    def test_no_entries():
        assert summarise([]) == []
wrong:
  logstat/cli.py: |
    import click

    from logstat.stats import parse, summarise


    @click.command()
    @click.argument("log", type=click.File())
    @click.option("--top", default=10, type=click.IntRange(min=1))
    def main(log, top):
        """Show the busiest paths in an access log."""
        entries = parse(log)
        if not entries:
            raise click.ClickException("no requests found")
        for row in summarise(entries)[:top]:
            click.echo(f"{row.path} hits={row.hits} errors={row.errors} max={row.slowest}ms")
  logstat/stats.py: |
    from collections import namedtuple
    from itertools import groupby

    Entry = namedtuple("Entry", "stamp path status millis")
    Summary = namedtuple("Summary", "path hits errors slowest")


    def parse(lines):
        """Entries in time order. Lines that do not fit are skipped."""
        entries = []
        for line in lines:
            try:
                stamp, path, status, millis = line.split()
                entries.append(Entry(stamp, path.partition("?")[0], int(status), int(millis)))
            except ValueError:
                continue
        return sorted(entries)


    def summarise(entries):
        """One summary for each path, busiest first."""
        by_path = {path: list(group) for path, group in groupby(entries, key=lambda entry: entry.path)}
        rows = [
            Summary(
                path,
                hits=len(group),
                errors=sum(entry.status >= 500 for entry in group),
                slowest=max(entry.millis for entry in group),
            )
            for path, group in by_path.items()
        ]
        return sorted(rows, key=lambda row: (-row.hits, row.path))
  tests/test_stats.py: |
    import pytest

    from logstat.stats import Entry, Summary, summarise


    @pytest.mark.parametrize("status, errors", [(499, 0), (500, 1)])
    def test_server_errors_start_at_500(status, errors):
        assert summarise([Entry("09:00:01", "/a", status, 7)]) == [Summary("/a", 1, errors, 7)]


    def test_ties_are_ordered_by_path():
        entries = [Entry("09:00:01", "/b", 200, 1), Entry("09:00:02", "/a", 200, 1)]
        assert [row.path for row in summarise(entries)] == ["/a", "/b"]


    def test_no_entries():
        assert summarise([]) == []
proof: |
  from click.testing import CliRunner

  from logstat.cli import main


  def test_interleaved_requests():
      log = "09:00:01 /a 500 90\n09:00:02 /b 200 1\n09:00:03 /a 200 2\n"
      output = CliRunner().invoke(main, ["-"], input=log).output
      assert output.splitlines()[0] == "/a hits=2 errors=1 max=90ms"
