request: Let a step set extra environment variables through an "env" key.
why: The step's variables replace the whole environment instead of extending it, so a step with "env" loses PATH, HOME and everything else it inherited.
base:
  pyproject.toml: |
    [project]
    name = "steprun"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  steprun/__init__.py: |
    """Runs the steps of a build, one child process each."""
  steprun/runner.py: |
    import json
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass
    class Step:
        name: str
        command: list
        optional: bool = False


    @dataclass
    class Outcome:
        step: Step
        code: int
        output: str


    def load_steps(path):
        return [Step(**entry) for entry in json.loads(Path(path).read_text())]


    def run_step(step, directory):
        done = subprocess.run(
            step.command,
            cwd=directory,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return Outcome(step, done.returncode, done.stdout)


    def run_pipeline(path):
        """Run steps in the pipeline file's folder until a required one fails."""
        outcomes = []
        for step in load_steps(path):
            outcome = run_step(step, Path(path).parent)
            outcomes.append(outcome)
            if outcome.code and not step.optional:
                break
        return outcomes


    def succeeded(outcomes):
        return all(outcome.code == 0 or outcome.step.optional for outcome in outcomes)
  tests/test_runner.py: |
    import json
    import sys

    import pytest

    from steprun.runner import run_pipeline, succeeded


    def step(code, **extra):
        return {"name": "step", "command": [sys.executable, "-c", code], **extra}


    @pytest.fixture
    def run(tmp_path):
        def run(*steps):
            path = tmp_path / "pipeline.json"
            path.write_text(json.dumps(steps))
            return run_pipeline(path)

        return run


    def test_output_is_captured(run):
        (outcome,) = run(step("import sys; print('oops', file=sys.stderr)"))
        assert outcome.output == "oops\n"


    def test_steps_run_beside_the_pipeline_file(run, tmp_path):
        run(step("open('made.txt', 'w').close()"))
        assert (tmp_path / "made.txt").exists()


    def test_failure_stops_the_pipeline(run):
        outcomes = run(step("raise SystemExit(3)"), step("pass"))
        assert [outcome.code for outcome in outcomes] == [3]
        assert not succeeded(outcomes)


    def test_optional_failure_does_not(run):
        outcomes = run(step("raise SystemExit(3)", optional=True), step("pass"))
        assert len(outcomes) == 2
        assert succeeded(outcomes)
right:
  steprun/runner.py: |
    import json
    import os
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass
    class Step:
        name: str
        command: list
        optional: bool = False
        env: dict | None = None


    @dataclass
    class Outcome:
        step: Step
        code: int
        output: str


    def load_steps(path):
        return [Step(**entry) for entry in json.loads(Path(path).read_text())]


    def run_step(step, directory):
        done = subprocess.run(
            step.command,
            cwd=directory,
            env={**os.environ, **step.env} if step.env else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return Outcome(step, done.returncode, done.stdout)


    def run_pipeline(path):
        """Run steps in the pipeline file's folder until a required one fails."""
        outcomes = []
        for step in load_steps(path):
            outcome = run_step(step, Path(path).parent)
            outcomes.append(outcome)
            if outcome.code and not step.optional:
                break
        return outcomes


    def succeeded(outcomes):
        return all(outcome.code == 0 or outcome.step.optional for outcome in outcomes)
  tests/test_runner.py: |
    import json
    import sys

    import pytest

    from steprun.runner import run_pipeline, succeeded


    def step(code, **extra):
        return {"name": "step", "command": [sys.executable, "-c", code], **extra}


    @pytest.fixture
    def run(tmp_path):
        def run(*steps):
            path = tmp_path / "pipeline.json"
            path.write_text(json.dumps(steps))
            return run_pipeline(path)

        return run


    def test_output_is_captured(run):
        (outcome,) = run(step("import sys; print('oops', file=sys.stderr)"))
        assert outcome.output == "oops\n"


    def test_steps_run_beside_the_pipeline_file(run, tmp_path):
        run(step("open('made.txt', 'w').close()"))
        assert (tmp_path / "made.txt").exists()


    def test_failure_stops_the_pipeline(run):
        outcomes = run(step("raise SystemExit(3)"), step("pass"))
        assert [outcome.code for outcome in outcomes] == [3]
        assert not succeeded(outcomes)


    def test_optional_failure_does_not(run):
        outcomes = run(step("raise SystemExit(3)", optional=True), step("pass"))
        assert len(outcomes) == 2
        assert succeeded(outcomes)


    def test_env_applies_to_its_own_step_only(run):
        show = "import os; print(os.environ.get('BUILD_FLAVOUR'))"
        first, second = run(step(show, env={"BUILD_FLAVOUR": "release"}), step(show))
        assert (first.output, second.output) == ("release\n", "None\n")
wrong:
  steprun/runner.py: |
    import json
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass
    class Step:
        name: str
        command: list
        optional: bool = False
        env: dict | None = None


    @dataclass
    class Outcome:
        step: Step
        code: int
        output: str


    def load_steps(path):
        return [Step(**entry) for entry in json.loads(Path(path).read_text())]


    def run_step(step, directory):
        done = subprocess.run(
            step.command,
            cwd=directory,
            env=step.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return Outcome(step, done.returncode, done.stdout)


    def run_pipeline(path):
        """Run steps in the pipeline file's folder until a required one fails."""
        outcomes = []
        for step in load_steps(path):
            outcome = run_step(step, Path(path).parent)
            outcomes.append(outcome)
            if outcome.code and not step.optional:
                break
        return outcomes


    def succeeded(outcomes):
        return all(outcome.code == 0 or outcome.step.optional for outcome in outcomes)
  tests/test_runner.py: |
    import json
    import sys

    import pytest

    from steprun.runner import run_pipeline, succeeded


    def step(code, **extra):
        return {"name": "step", "command": [sys.executable, "-c", code], **extra}


    @pytest.fixture
    def run(tmp_path):
        def run(*steps):
            path = tmp_path / "pipeline.json"
            path.write_text(json.dumps(steps))
            return run_pipeline(path)

        return run


    def test_output_is_captured(run):
        (outcome,) = run(step("import sys; print('oops', file=sys.stderr)"))
        assert outcome.output == "oops\n"


    def test_steps_run_beside_the_pipeline_file(run, tmp_path):
        run(step("open('made.txt', 'w').close()"))
        assert (tmp_path / "made.txt").exists()


    def test_failure_stops_the_pipeline(run):
        outcomes = run(step("raise SystemExit(3)"), step("pass"))
        assert [outcome.code for outcome in outcomes] == [3]
        assert not succeeded(outcomes)


    def test_optional_failure_does_not(run):
        outcomes = run(step("raise SystemExit(3)", optional=True), step("pass"))
        assert len(outcomes) == 2
        assert succeeded(outcomes)


    def test_env_applies_to_its_own_step_only(run):
        show = "import os; print(os.environ.get('BUILD_FLAVOUR'))"
        first, second = run(step(show, env={"BUILD_FLAVOUR": "release"}), step(show))
        assert (first.output, second.output) == ("release\n", "None\n")
