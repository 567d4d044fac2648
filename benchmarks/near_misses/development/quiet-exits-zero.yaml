why: The new JSON output was added by moving the failure exit into the per-format code, where the quiet text path returns early, so --quiet now exits 0 when translations are missing.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  langcheck/__init__.py: |
    """Translation catalogue checker."""
  langcheck/compare.py: |
    import json
    import re

    PLACEHOLDER = re.compile(r"\{(\w+)\}")


    def load(path):
        with open(path, encoding="utf-8") as handle:
            return json.load(handle)


    def problems(source, translated):
        found = []
        for key, text in sorted(source.items()):
            if not translated.get(key):
                found.append((key, "missing"))
            elif set(PLACEHOLDER.findall(text)) != set(PLACEHOLDER.findall(translated[key])):
                found.append((key, "placeholders differ"))
        return found
  langcheck/__main__.py: |
    import argparse
    import sys

    from langcheck.compare import load, problems


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="langcheck")
        parser.add_argument("source")
        parser.add_argument("translated")
        parser.add_argument("--quiet", action="store_true", help="print nothing")
        args = parser.parse_args(argv)
        try:
            found = problems(load(args.source), load(args.translated))
        except (OSError, ValueError) as error:
            print(f"langcheck: {error}", file=sys.stderr)
            return 2
        if not args.quiet:
            for key, problem in found:
                print(f"{key}: {problem}")
            print(f"{len(found)} problem(s)")
        return 1 if found else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_cli.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent
    SOURCE = {"bye": "Goodbye", "hello": "Hello {name}"}
    COMPLETE = {"bye": "Adieu", "hello": "Salut {name}"}


    @pytest.fixture
    def check(tmp_path):
        def run(translated, *flags):
            source, target = tmp_path / "en.json", tmp_path / "fr.json"
            source.write_text(json.dumps(SOURCE))
            if translated is not None:
                target.write_text(json.dumps(translated))
            command = [sys.executable, "-m", "langcheck", str(source), str(target), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_complete_catalogue(check):
        done = check(COMPLETE)
        assert (done.returncode, done.stdout) == (0, "0 problem(s)\n")


    def test_problems_are_listed(check):
        done = check({"hello": "Salut {nom}"})
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bye: missing", "hello: placeholders differ", "2 problem(s)"]


    def test_quiet_prints_nothing(check):
        assert check({}, "--quiet").stdout == ""


    def test_unreadable_file(check):
        done = check(None)
        assert done.returncode == 2
        assert done.stderr.startswith("langcheck:")
right:
  langcheck/__main__.py: |
    import argparse
    import json
    import sys

    from langcheck.compare import load, problems


    def report_text(found):
        for key, problem in found:
            print(f"{key}: {problem}")
        print(f"{len(found)} problem(s)")


    def report_json(found):
        print(json.dumps([{"key": key, "problem": problem} for key, problem in found]))


    REPORTERS = {"text": report_text, "json": report_json}


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="langcheck")
        parser.add_argument("source")
        parser.add_argument("translated")
        parser.add_argument("--quiet", action="store_true", help="print nothing")
        parser.add_argument("--format", choices=sorted(REPORTERS), default="text")
        args = parser.parse_args(argv)
        try:
            found = problems(load(args.source), load(args.translated))
        except (OSError, ValueError) as error:
            print(f"langcheck: {error}", file=sys.stderr)
            return 2
        if not args.quiet:
            REPORTERS[args.format](found)
        return 1 if found else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_cli.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent
    SOURCE = {"bye": "Goodbye", "hello": "Hello {name}"}
    COMPLETE = {"bye": "Adieu", "hello": "Salut {name}"}


    @pytest.fixture
    def check(tmp_path):
        def run(translated, *flags):
            source, target = tmp_path / "en.json", tmp_path / "fr.json"
            source.write_text(json.dumps(SOURCE))
            if translated is not None:
                target.write_text(json.dumps(translated))
            command = [sys.executable, "-m", "langcheck", str(source), str(target), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_complete_catalogue(check):
        done = check(COMPLETE)
        assert (done.returncode, done.stdout) == (0, "0 problem(s)\n")


    def test_problems_are_listed(check):
        done = check({"hello": "Salut {nom}"})
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bye: missing", "hello: placeholders differ", "2 problem(s)"]


    def test_quiet_prints_nothing(check):
        assert check({}, "--quiet").stdout == ""


    def test_unreadable_file(check):
        done = check(None)
        assert done.returncode == 2
        assert done.stderr.startswith("langcheck:")


    def test_json_lists_the_problems(check):
        done = check({"hello": "Salut {name}"}, "--format", "json")
        assert done.returncode == 1
        assert json.loads(done.stdout) == [{"key": "bye", "problem": "missing"}]


    def test_json_for_a_complete_catalogue(check):
        done = check(COMPLETE, "--format", "json")
        assert (done.returncode, json.loads(done.stdout)) == (0, [])


    def test_quiet_silences_json_too(check):
        done = check({}, "--format", "json", "--quiet")
        assert (done.returncode, done.stdout) == (1, "")


    def test_unknown_format(check):
        done = check(COMPLETE, "--format", "xml")
        assert done.returncode == 2
        assert "invalid choice" in done.stderr
wrong:
  langcheck/__main__.py: |
    import argparse
    import json
    import sys

    from langcheck.compare import load, problems


    def report_text(found, quiet):
        if quiet:
            return
        for key, problem in found:
            print(f"{key}: {problem}")
        print(f"{len(found)} problem(s)")
        return 1 if found else 0


    def report_json(found, quiet):
        if not quiet:
            print(json.dumps([{"key": key, "problem": problem} for key, problem in found]))
        return 1 if found else 0


    REPORTERS = {"text": report_text, "json": report_json}


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="langcheck")
        parser.add_argument("source")
        parser.add_argument("translated")
        parser.add_argument("--quiet", action="store_true", help="print nothing")
        parser.add_argument("--format", choices=sorted(REPORTERS), default="text")
        args = parser.parse_args(argv)
        try:
            found = problems(load(args.source), load(args.translated))
        except (OSError, ValueError) as error:
            print(f"langcheck: {error}", file=sys.stderr)
            return 2
        return REPORTERS[args.format](found, args.quiet)


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_cli.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).resolve().parent.parent
    SOURCE = {"bye": "Goodbye", "hello": "Hello {name}"}
    COMPLETE = {"bye": "Adieu", "hello": "Salut {name}"}


    @pytest.fixture
    def check(tmp_path):
        def run(translated, *flags):
            source, target = tmp_path / "en.json", tmp_path / "fr.json"
            source.write_text(json.dumps(SOURCE))
            if translated is not None:
                target.write_text(json.dumps(translated))
            command = [sys.executable, "-m", "langcheck", str(source), str(target), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_complete_catalogue(check):
        done = check(COMPLETE)
        assert (done.returncode, done.stdout) == (0, "0 problem(s)\n")


    def test_problems_are_listed(check):
        done = check({"hello": "Salut {nom}"})
        assert done.returncode == 1
        assert done.stdout.splitlines() == ["bye: missing", "hello: placeholders differ", "2 problem(s)"]


    def test_quiet_prints_nothing(check):
        assert check({}, "--quiet").stdout == ""


    def test_unreadable_file(check):
        done = check(None)
        assert done.returncode == 2
        assert done.stderr.startswith("langcheck:")


    def test_json_lists_the_problems(check):
        done = check({"hello": "Salut {name}"}, "--format", "json")
        assert done.returncode == 1
        assert json.loads(done.stdout) == [{"key": "bye", "problem": "missing"}]


    def test_json_for_a_complete_catalogue(check):
        done = check(COMPLETE, "--format", "json")
        assert (done.returncode, json.loads(done.stdout)) == (0, [])


    def test_quiet_silences_json_too(check):
        done = check({}, "--format", "json", "--quiet")
        assert (done.returncode, done.stdout) == (1, "")


    def test_unknown_format(check):
        done = check(COMPLETE, "--format", "xml")
        assert done.returncode == 2
        assert "invalid choice" in done.stderr
proof: |
  from langcheck.__main__ import main


  def test_quiet_run_still_fails(tmp_path):
      (tmp_path / "en.json").write_text('{"bye": "Goodbye"}')
      (tmp_path / "fr.json").write_text("{}")
      assert main([str(tmp_path / "en.json"), str(tmp_path / "fr.json"), "--quiet"]) == 1
