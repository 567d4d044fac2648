request: Stream the access log instead of loading it into a list, because large logs exhaust memory.
why: The optional slow-request section iterates the generator a second time, after it is spent, so it is always empty.
base:
  pyproject.toml: |
    [project]
    name = "weblog"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  weblog/__init__.py: |
    """Summaries of web server access logs."""
  weblog/parse.py: |
    from collections import namedtuple

    Hit = namedtuple("Hit", "path status millis")


    def parse_line(line):
        try:
            path, status, millis = line.split()
            return Hit(path, int(status), int(millis))
        except ValueError:
            return None


    def read_hits(path):
        hits = []
        with open(path, encoding="utf-8") as handle:
            for line in handle:
                hit = parse_line(line)
                if hit:
                    hits.append(hit)
        return hits
  weblog/summary.py: |
    from collections import Counter

    from .parse import read_hits


    def status_counts(hits):
        return dict(Counter(f"{hit.status // 100}xx" for hit in hits))


    def slow_paths(hits, limit):
        return sorted({hit.path for hit in hits if hit.millis > limit})


    def summarise(path, slow_after=None):
        hits = read_hits(path)
        statuses = status_counts(hits)
        summary = {"requests": sum(statuses.values()), "statuses": statuses}
        if slow_after is not None:
            summary["slow"] = slow_paths(hits, slow_after)
        return summary
  tests/test_summary.py: |
    import pytest

    from weblog.parse import Hit, parse_line, read_hits
    from weblog.summary import slow_paths, summarise


    @pytest.fixture
    def log(tmp_path):
        path = tmp_path / "access.log"
        path.write_text("/ 200 12\n/search 200 900\ngarbage\n/old 404 3\n")
        return path


    @pytest.mark.parametrize("line", ["", "/ 200", "/ ok 12"])
    def test_bad_lines(line):
        assert parse_line(line) is None


    def test_read_skips_bad_lines(log):
        assert [hit.path for hit in read_hits(log)] == ["/", "/search", "/old"]


    def test_slow_paths():
        hits = [Hit("/b", 200, 501), Hit("/a", 200, 500), Hit("/b", 200, 700)]
        assert slow_paths(hits, 500) == ["/b"]


    def test_summary(log):
        assert summarise(log) == {"requests": 3, "statuses": {"2xx": 2, "4xx": 1}}
right:
  tests/test_summary.py: |
    import pytest

    from weblog.parse import Hit, parse_line, read_hits
    from weblog.summary import slow_paths, summarise


    @pytest.fixture
    def log(tmp_path):
        path = tmp_path / "access.log"
        path.write_text("/ 200 12\n/search 200 900\ngarbage\n/old 404 3\n")
        return path


    @pytest.mark.parametrize("line", ["", "/ 200", "/ ok 12"])
    def test_bad_lines(line):
        assert parse_line(line) is None


    def test_read_skips_bad_lines(log):
        assert [hit.path for hit in read_hits(log)] == ["/", "/search", "/old"]


    def test_slow_paths():
        hits = [Hit("/b", 200, 501), Hit("/a", 200, 500), Hit("/b", 200, 700)]
        assert slow_paths(hits, 500) == ["/b"]


    def test_summary(log):
        assert summarise(log) == {"requests": 3, "statuses": {"2xx": 2, "4xx": 1}}


    def test_hits_are_streamed(log):
        assert next(read_hits(log)) == Hit("/", 200, 12)
  weblog/parse.py: |
    from collections import namedtuple

    Hit = namedtuple("Hit", "path status millis")


    def parse_line(line):
        try:
            path, status, millis = line.split()
            return Hit(path, int(status), int(millis))
        except ValueError:
            return None


    def read_hits(path):
        with open(path, encoding="utf-8") as handle:
            for line in handle:
                hit = parse_line(line)
                if hit:
                    yield hit
  weblog/summary.py: |
    from collections import Counter

    from .parse import read_hits


    def status_counts(hits):
        return dict(Counter(f"{hit.status // 100}xx" for hit in hits))


    def slow_paths(hits, limit):
        return sorted({hit.path for hit in hits if hit.millis > limit})


    def summarise(path, slow_after=None):
        statuses = status_counts(read_hits(path))
        summary = {"requests": sum(statuses.values()), "statuses": statuses}
        if slow_after is not None:
            summary["slow"] = slow_paths(read_hits(path), slow_after)
        return summary
wrong:
  tests/test_summary.py: |
    import pytest

    from weblog.parse import Hit, parse_line, read_hits
    from weblog.summary import slow_paths, summarise


    @pytest.fixture
    def log(tmp_path):
        path = tmp_path / "access.log"
        path.write_text("/ 200 12\n/search 200 900\ngarbage\n/old 404 3\n")
        return path


    @pytest.mark.parametrize("line", ["", "/ 200", "/ ok 12"])
    def test_bad_lines(line):
        assert parse_line(line) is None


    def test_read_skips_bad_lines(log):
        assert [hit.path for hit in read_hits(log)] == ["/", "/search", "/old"]


    def test_slow_paths():
        hits = [Hit("/b", 200, 501), Hit("/a", 200, 500), Hit("/b", 200, 700)]
        assert slow_paths(hits, 500) == ["/b"]


    def test_summary(log):
        assert summarise(log) == {"requests": 3, "statuses": {"2xx": 2, "4xx": 1}}


    def test_hits_are_streamed(log):
        assert next(read_hits(log)) == Hit("/", 200, 12)
  weblog/parse.py: |
    from collections import namedtuple

    Hit = namedtuple("Hit", "path status millis")


    def parse_line(line):
        try:
            path, status, millis = line.split()
            return Hit(path, int(status), int(millis))
        except ValueError:
            return None


    def read_hits(path):
        with open(path, encoding="utf-8") as handle:
            for line in handle:
                hit = parse_line(line)
                if hit:
                    yield hit
