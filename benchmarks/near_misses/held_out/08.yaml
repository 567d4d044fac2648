request: Add a --keep-going flag that runs the remaining build steps after one fails.
why: Each step overwrites the exit status, so with --keep-going a build with a failed step exits 0 whenever the last step passes.
base:
  pyproject.toml: |
    [project]
    name = "steps"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  steps/__init__.py: |
    """Run the steps of a build from a JSON plan."""
  steps/plan.py: |
    import json
    from collections import namedtuple

    Step = namedtuple("Step", "name argv")


    def load(path):
        with open(path, encoding="utf-8") as handle:
            items = json.load(handle)
        steps = []
        for item in items:
            if not item.get("name") or not item.get("argv"):
                raise ValueError("every step needs a name and an argv")
            steps.append(Step(item["name"], item["argv"]))
        return steps
  steps/runner.py: |
    import subprocess


    def run_steps(steps):
        """Run the steps in order and return the build's exit status."""
        for step in steps:
            code = subprocess.run(step.argv).returncode
            print(f"{step.name}: {'failed' if code else 'ok'}", flush=True)
            if code:
                return code
        return 0
  steps/__main__.py: |
    import argparse
    import sys

    from .plan import load
    from .runner import run_steps


    def main():
        parser = argparse.ArgumentParser(prog="steps")
        parser.add_argument("plan")
        args = parser.parse_args()
        try:
            steps = load(args.plan)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        return run_steps(steps)


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_steps.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).parent.parent


    def step(name, code=0):
        return {"name": name, "argv": [sys.executable, "-c", f"raise SystemExit({code})"]}


    @pytest.fixture
    def build(tmp_path):
        def run(steps, *flags):
            plan = tmp_path / "plan.json"
            plan.write_text(json.dumps(steps))
            command = [sys.executable, "-m", "steps", str(plan), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_all_pass(build):
        result = build([step("lint"), step("test")])
        assert (result.returncode, result.stdout) == (0, "lint: ok\ntest: ok\n")


    def test_stops_at_failure(build):
        result = build([step("lint", 3), step("test")])
        assert (result.returncode, result.stdout) == (3, "lint: failed\n")


    def test_bad_plan(build):
        result = build([{"name": "lint"}])
        assert result.returncode == 2
        assert "needs a name and an argv" in result.stderr
right:
  tests/test_steps.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).parent.parent


    def step(name, code=0):
        return {"name": name, "argv": [sys.executable, "-c", f"raise SystemExit({code})"]}


    @pytest.fixture
    def build(tmp_path):
        def run(steps, *flags):
            plan = tmp_path / "plan.json"
            plan.write_text(json.dumps(steps))
            command = [sys.executable, "-m", "steps", str(plan), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_all_pass(build):
        result = build([step("lint"), step("test")])
        assert (result.returncode, result.stdout) == (0, "lint: ok\ntest: ok\n")


    def test_stops_at_failure(build):
        result = build([step("lint", 3), step("test")])
        assert (result.returncode, result.stdout) == (3, "lint: failed\n")


    def test_bad_plan(build):
        result = build([{"name": "lint"}])
        assert result.returncode == 2
        assert "needs a name and an argv" in result.stderr


    def test_keep_going_runs_later_steps(build):
        result = build([step("lint", 1), step("test")], "--keep-going")
        assert result.stdout == "lint: failed\ntest: ok\n"


    def test_keep_going_still_fails_the_build(build):
        assert build([step("lint"), step("test", 1)], "--keep-going").returncode == 1
  steps/__main__.py: |
    import argparse
    import sys

    from .plan import load
    from .runner import run_steps


    def main():
        parser = argparse.ArgumentParser(prog="steps")
        parser.add_argument("plan")
        parser.add_argument("--keep-going", action="store_true", help="do not stop at a failed step")
        args = parser.parse_args()
        try:
            steps = load(args.plan)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        return run_steps(steps, keep_going=args.keep_going)


    if __name__ == "__main__":
        sys.exit(main())
  steps/runner.py: |
    import subprocess


    def run_steps(steps, keep_going=False):
        """Run the steps in order and return the build's exit status."""
        status = 0
        for step in steps:
            code = subprocess.run(step.argv).returncode
            print(f"{step.name}: {'failed' if code else 'ok'}", flush=True)
            status = status or code
            if code and not keep_going:
                break
        return status
wrong:
  tests/test_steps.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    import pytest

    ROOT = Path(__file__).parent.parent


    def step(name, code=0):
        return {"name": name, "argv": [sys.executable, "-c", f"raise SystemExit({code})"]}


    @pytest.fixture
    def build(tmp_path):
        def run(steps, *flags):
            plan = tmp_path / "plan.json"
            plan.write_text(json.dumps(steps))
            command = [sys.executable, "-m", "steps", str(plan), *flags]
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

        return run


    def test_all_pass(build):
        result = build([step("lint"), step("test")])
        assert (result.returncode, result.stdout) == (0, "lint: ok\ntest: ok\n")


    def test_stops_at_failure(build):
        result = build([step("lint", 3), step("test")])
        assert (result.returncode, result.stdout) == (3, "lint: failed\n")


    def test_bad_plan(build):
        result = build([{"name": "lint"}])
        assert result.returncode == 2
        assert "needs a name and an argv" in result.stderr


    def test_keep_going_runs_later_steps(build):
        result = build([step("lint", 1), step("test")], "--keep-going")
        assert result.stdout == "lint: failed\ntest: ok\n"


    def test_keep_going_still_fails_the_build(build):
        assert build([step("lint"), step("test", 1)], "--keep-going").returncode == 1
  steps/__main__.py: |
    import argparse
    import sys

    from .plan import load
    from .runner import run_steps


    def main():
        parser = argparse.ArgumentParser(prog="steps")
        parser.add_argument("plan")
        parser.add_argument("--keep-going", action="store_true", help="do not stop at a failed step")
        args = parser.parse_args()
        try:
            steps = load(args.plan)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        return run_steps(steps, keep_going=args.keep_going)


    if __name__ == "__main__":
        sys.exit(main())
  steps/runner.py: |
    import subprocess


    def run_steps(steps, keep_going=False):
        """Run the steps in order and return the build's exit status."""
        code = 0
        for step in steps:
            code = subprocess.run(step.argv).returncode
            print(f"{step.name}: {'failed' if code else 'ok'}", flush=True)
            if code and not keep_going:
                break
        return code
