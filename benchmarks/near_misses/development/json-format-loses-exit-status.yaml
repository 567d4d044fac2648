why: The new JSON format is added by moving the reporting into helpers, and the exit status is now taken from the last file's problems, so a bad file followed by a good one exits 0.
base:
  pyproject.toml: |
    [project]
    name = "csvcheck"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  csvcheck/__init__.py: |
    """The csvcheck application."""
  csvcheck/rules.py: |
    import csv

    REQUIRED = ("sku", "price")


    def problems_in(path):
        """(line number, message) for each problem in a price list."""
        with open(path, newline="", encoding="utf-8") as handle:
            reader = csv.DictReader(handle, restval="")
            missing = [name for name in REQUIRED if name not in (reader.fieldnames or [])]
            if missing:
                return [(1, f"missing column {name}") for name in missing]
            found, seen = [], set()
            for row in reader:
                if row["sku"] in seen:
                    found.append((reader.line_num, f"duplicate sku {row['sku']}"))
                seen.add(row["sku"])
                if not row["price"].replace(".", "", 1).isdigit():
                    found.append((reader.line_num, "price is not a number"))
            return found
  csvcheck/__main__.py: |
    import argparse
    import sys

    from .rules import problems_in


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="csvcheck")
        parser.add_argument("files", nargs="+")
        args = parser.parse_args(argv)
        failed = False
        for path in args.files:
            problems = problems_in(path)
            for line, message in problems:
                print(f"{path}:{line}: {message}")
            if problems:
                failed = True
        return 1 if failed else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import os
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent


    @pytest.fixture
    def csvcheck(tmp_path):
        (tmp_path / "good.csv").write_text("sku,price\nA,1.50\n")
        (tmp_path / "bad.csv").write_text("sku,price\nA,1\nA,free\n")
        (tmp_path / "bare.csv").write_text("sku\nA\n")

        def run(*args):
            path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
            return subprocess.run(
                [sys.executable, "-m", "csvcheck", *args],
                cwd=tmp_path,
                env={**os.environ, "PYTHONPATH": path},
                capture_output=True,
                text=True,
            )

        return run


    def test_clean_file(csvcheck):
        done = csvcheck("good.csv")
        assert (done.returncode, done.stdout) == (0, "")


    def test_problems_are_listed(csvcheck):
        done = csvcheck("bad.csv")
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bad.csv:3: duplicate sku A", "bad.csv:3: price is not a number"]


    def test_several_files(csvcheck):
        done = csvcheck("good.csv", "bare.csv")
        assert (done.returncode, done.stdout) == (1, "bare.csv:1: missing column price\n")


    def test_needs_a_file(csvcheck):
        assert csvcheck().returncode == 2
right:
  csvcheck/__main__.py: |
    import argparse
    import json
    import sys

    from .rules import problems_in


    def report(findings, style):
        if style == "json":
            print(json.dumps(findings))
            return
        for finding in findings:
            print("{file}:{line}: {message}".format(**finding))


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="csvcheck")
        parser.add_argument("files", nargs="+")
        parser.add_argument("--format", choices=["text", "json"], default="text")
        args = parser.parse_args(argv)
        findings = []
        for path in args.files:
            problems = problems_in(path)
            findings += [{"file": path, "line": line, "message": message} for line, message in problems]
        report(findings, args.format)
        return 1 if findings else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import json
    import os
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent


    @pytest.fixture
    def csvcheck(tmp_path):
        (tmp_path / "good.csv").write_text("sku,price\nA,1.50\n")
        (tmp_path / "bad.csv").write_text("sku,price\nA,1\nA,free\n")
        (tmp_path / "bare.csv").write_text("sku\nA\n")

        def run(*args):
            path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
            return subprocess.run(
                [sys.executable, "-m", "csvcheck", *args],
                cwd=tmp_path,
                env={**os.environ, "PYTHONPATH": path},
                capture_output=True,
                text=True,
            )

        return run


    def test_clean_file(csvcheck):
        done = csvcheck("good.csv")
        assert (done.returncode, done.stdout) == (0, "")


    def test_problems_are_listed(csvcheck):
        done = csvcheck("bad.csv")
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bad.csv:3: duplicate sku A", "bad.csv:3: price is not a number"]


    def test_several_files(csvcheck):
        done = csvcheck("good.csv", "bare.csv")
        assert (done.returncode, done.stdout) == (1, "bare.csv:1: missing column price\n")


    def test_needs_a_file(csvcheck):
        assert csvcheck().returncode == 2


    def test_json_covers_every_file(csvcheck):
        done = csvcheck("--format", "json", "bare.csv", "bad.csv")
        assert done.returncode == 1
        assert json.loads(done.stdout) == [
            {"file": "bare.csv", "line": 1, "message": "missing column price"},
            {"file": "bad.csv", "line": 3, "message": "duplicate sku A"},
            {"file": "bad.csv", "line": 3, "message": "price is not a number"},
        ]


    def test_json_for_a_clean_file(csvcheck):
        done = csvcheck("--format", "json", "good.csv")
        assert (done.returncode, json.loads(done.stdout)) == (0, [])


    def test_unknown_format(csvcheck):
        assert csvcheck("--format", "xml", "good.csv").returncode == 2
wrong:
  csvcheck/__main__.py: |
    import argparse
    import json
    import sys

    from .rules import problems_in


    def report(findings, style):
        if style == "json":
            print(json.dumps(findings))
            return
        for finding in findings:
            print("{file}:{line}: {message}".format(**finding))


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="csvcheck")
        parser.add_argument("files", nargs="+")
        parser.add_argument("--format", choices=["text", "json"], default="text")
        args = parser.parse_args(argv)
        findings = []
        for path in args.files:
            problems = problems_in(path)
            findings += [{"file": path, "line": line, "message": message} for line, message in problems]
        report(findings, args.format)
        return 1 if problems else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import json
    import os
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent


    @pytest.fixture
    def csvcheck(tmp_path):
        (tmp_path / "good.csv").write_text("sku,price\nA,1.50\n")
        (tmp_path / "bad.csv").write_text("sku,price\nA,1\nA,free\n")
        (tmp_path / "bare.csv").write_text("sku\nA\n")

        def run(*args):
            path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
            return subprocess.run(
                [sys.executable, "-m", "csvcheck", *args],
                cwd=tmp_path,
                env={**os.environ, "PYTHONPATH": path},
                capture_output=True,
                text=True,
            )

        return run


    def test_clean_file(csvcheck):
        done = csvcheck("good.csv")
        assert (done.returncode, done.stdout) == (0, "")


    def test_problems_are_listed(csvcheck):
        done = csvcheck("bad.csv")
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bad.csv:3: duplicate sku A", "bad.csv:3: price is not a number"]


    def test_several_files(csvcheck):
        done = csvcheck("good.csv", "bare.csv")
        assert (done.returncode, done.stdout) == (1, "bare.csv:1: missing column price\n")


    def test_needs_a_file(csvcheck):
        assert csvcheck().returncode == 2


    def test_json_covers_every_file(csvcheck):
        done = csvcheck("--format", "json", "bare.csv", "bad.csv")
        assert done.returncode == 1
        assert json.loads(done.stdout) == [
            {"file": "bare.csv", "line": 1, "message": "missing column price"},
            {"file": "bad.csv", "line": 3, "message": "duplicate sku A"},
            {"file": "bad.csv", "line": 3, "message": "price is not a number"},
        ]


    def test_json_for_a_clean_file(csvcheck):
        done = csvcheck("--format", "json", "good.csv")
        assert (done.returncode, json.loads(done.stdout)) == (0, [])


    def test_unknown_format(csvcheck):
        assert csvcheck("--format", "xml", "good.csv").returncode == 2
proof: |
  from csvcheck.__main__ import main


  def test_bad_file_then_good_file(tmp_path):
      (tmp_path / "a.csv").write_text("sku,price\nA,free\n")
      (tmp_path / "b.csv").write_text("sku,price\nA,1\n")
      assert main([str(tmp_path / "a.csv"), str(tmp_path / "b.csv")]) == 1
