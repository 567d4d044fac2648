why: The config checker should report every bad file instead of stopping at the first; the wrong change overwrites the status on each file, so it exits 0 whenever the last file is good.
base:
  confcheck/__init__.py: ''
  confcheck/rules.py: |
    import json

    REQUIRED = {"name": str, "port": int}


    def problem_in(path):
        """Describe what is wrong with a service file, or return None."""
        try:
            with open(path, encoding="utf-8") as file:
                data = json.load(file)
        except (OSError, ValueError):
            return "cannot be read as JSON"
        if not isinstance(data, dict):
            return "must be an object"
        for key, kind in REQUIRED.items():
            if not isinstance(data.get(key), kind):
                return f"{key} must be {kind.__name__}"
        return None
  confcheck/__main__.py: |
    import argparse
    import sys

    from .rules import problem_in


    def main():
        parser = argparse.ArgumentParser(prog="confcheck")
        parser.add_argument("files", nargs="+")
        for path in parser.parse_args().files:
            problem = problem_in(path)
            if problem:
                print(f"{path}: {problem}", file=sys.stderr)
                return 1
            print(f"{path}: ok")
        return 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent
    GOOD = '{"name": "web", "port": 8000}'


    def check(folder, *texts):
        paths = [folder / f"{i}.json" for i in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_text(text)
        command = [sys.executable, "-m", "confcheck", *map(str, paths)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


    def test_good_files(tmp_path):
        done = check(tmp_path, GOOD, GOOD)
        assert (done.returncode, done.stdout.count(": ok")) == (0, 2)


    def test_bad_json(tmp_path):
        done = check(tmp_path, GOOD, "{")
        assert done.returncode == 1
        assert "cannot be read" in done.stderr


    def test_missing_port(tmp_path):
        assert "port must be int" in check(tmp_path, '{"name": "web"}').stderr


    def test_needs_a_file(tmp_path):
        assert check(tmp_path).returncode == 2
  pyproject.toml: |
    [project]
    name = "confcheck"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  confcheck/__main__.py: |
    import argparse
    import sys

    from .rules import problem_in


    def main():
        parser = argparse.ArgumentParser(prog="confcheck")
        parser.add_argument("files", nargs="+")
        status = 0
        for path in parser.parse_args().files:
            problem = problem_in(path)
            if problem:
                print(f"{path}: {problem}", file=sys.stderr)
                status = 1
            else:
                print(f"{path}: ok")
        return status


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent
    GOOD = '{"name": "web", "port": 8000}'


    def check(folder, *texts):
        paths = [folder / f"{i}.json" for i in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_text(text)
        command = [sys.executable, "-m", "confcheck", *map(str, paths)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


    def test_good_files(tmp_path):
        done = check(tmp_path, GOOD, GOOD)
        assert (done.returncode, done.stdout.count(": ok")) == (0, 2)


    def test_bad_json(tmp_path):
        done = check(tmp_path, GOOD, "{")
        assert done.returncode == 1
        assert "cannot be read" in done.stderr


    def test_missing_port(tmp_path):
        assert "port must be int" in check(tmp_path, '{"name": "web"}').stderr


    def test_needs_a_file(tmp_path):
        assert check(tmp_path).returncode == 2


    def test_reports_every_bad_file(tmp_path):
        done = check(tmp_path, "{", GOOD, "[]")
        assert done.returncode == 1
        assert len(done.stderr.splitlines()) == 2
        assert done.stdout.count(": ok") == 1
wrong:
  confcheck/__main__.py: |
    import argparse
    import sys

    from .rules import problem_in


    def check(path):
        problem = problem_in(path)
        if problem:
            print(f"{path}: {problem}", file=sys.stderr)
            return 1
        print(f"{path}: ok")
        return 0


    def main():
        parser = argparse.ArgumentParser(prog="confcheck")
        parser.add_argument("files", nargs="+")
        status = 0
        for path in parser.parse_args().files:
            status = check(path)
        return status


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent
    GOOD = '{"name": "web", "port": 8000}'


    def check(folder, *texts):
        paths = [folder / f"{i}.json" for i in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_text(text)
        command = [sys.executable, "-m", "confcheck", *map(str, paths)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


    def test_good_files(tmp_path):
        done = check(tmp_path, GOOD, GOOD)
        assert (done.returncode, done.stdout.count(": ok")) == (0, 2)


    def test_bad_json(tmp_path):
        done = check(tmp_path, GOOD, "{")
        assert done.returncode == 1
        assert "cannot be read" in done.stderr


    def test_missing_port(tmp_path):
        assert "port must be int" in check(tmp_path, '{"name": "web"}').stderr


    def test_needs_a_file(tmp_path):
        assert check(tmp_path).returncode == 2


    def test_reports_every_bad_file(tmp_path):
        done = check(tmp_path, "{", GOOD, "[]")
        assert done.returncode == 1
        assert len(done.stderr.splitlines()) == 2
        assert done.stdout.count(": ok") == 1
proof: |
  import subprocess
  import sys
  from pathlib import Path


  def test_early_failure_fails_the_run(tmp_path):
      bad, good = tmp_path / "bad.json", tmp_path / "good.json"
      bad.write_text("{")
      good.write_text('{"name": "web", "port": 8000}')
      command = [sys.executable, "-m", "confcheck", str(bad), str(good)]
      assert subprocess.run(command, cwd=Path(__file__).parent.parent).returncode == 1
