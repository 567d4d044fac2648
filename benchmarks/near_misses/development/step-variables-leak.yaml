why: Build steps should be able to set their own environment variables; the wrong change writes them into os.environ, so they leak into every later step.
base:
  steps/__init__.py: ''
  steps/runner.py: |
    import subprocess
    from dataclasses import dataclass


    @dataclass
    class Result:
        name: str
        code: int
        output: str


    def run_step(step, cwd):
        done = subprocess.run(
            step["command"],
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=step.get("timeout", 60),
        )
        return Result(step["name"], done.returncode, done.stdout.strip())


    def run_all(steps, cwd):
        """Run steps in order, stopping at the first required one that fails."""
        results = []
        for step in steps:
            results.append(run_step(step, cwd))
            if results[-1].code and not step.get("optional"):
                break
        return results


    def summary(results):
        return "\n".join(f"{'FAIL' if r.code else 'ok'} {r.name}" for r in results)
  tests/test_runner.py: |
    import sys

    from steps.runner import run_all, run_step, summary


    def step(name, code, **extra):
        return {"name": name, "command": [sys.executable, "-c", code], **extra}


    def test_captures_output(tmp_path):
        assert run_step(step("hello", "print('hi')"), tmp_path).output == "hi"


    def test_runs_in_the_project_folder(tmp_path):
        run_step(step("touch", "open('made', 'w').close()"), tmp_path)
        assert (tmp_path / "made").exists()


    def test_stops_at_failure(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)"), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a"


    def test_optional_failure_continues(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)", optional=True), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a\nok b"
  pyproject.toml: |
    [project]
    name = "steps"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  steps/runner.py: |
    import os
    import subprocess
    from dataclasses import dataclass


    @dataclass
    class Result:
        name: str
        code: int
        output: str


    def run_step(step, cwd):
        done = subprocess.run(
            step["command"],
            cwd=cwd,
            env={**os.environ, **step.get("env", {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=step.get("timeout", 60),
        )
        return Result(step["name"], done.returncode, done.stdout.strip())


    def run_all(steps, cwd):
        """Run steps in order, stopping at the first required one that fails."""
        results = []
        for step in steps:
            results.append(run_step(step, cwd))
            if results[-1].code and not step.get("optional"):
                break
        return results


    def summary(results):
        return "\n".join(f"{'FAIL' if r.code else 'ok'} {r.name}" for r in results)
  tests/test_runner.py: |
    import sys

    from steps.runner import run_all, run_step, summary


    def step(name, code, **extra):
        return {"name": name, "command": [sys.executable, "-c", code], **extra}


    def test_captures_output(tmp_path):
        assert run_step(step("hello", "print('hi')"), tmp_path).output == "hi"


    def test_runs_in_the_project_folder(tmp_path):
        run_step(step("touch", "open('made', 'w').close()"), tmp_path)
        assert (tmp_path / "made").exists()


    def test_stops_at_failure(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)"), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a"


    def test_optional_failure_continues(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)", optional=True), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a\nok b"


    def test_step_env_adds_to_the_inherited_one(tmp_path, monkeypatch):
        monkeypatch.setenv("BUILD_ID", "7")
        code = "import os; print(os.environ['BUILD_ID'], os.environ['BUILD_MODE'])"
        result = run_step(step("env", code, env={"BUILD_MODE": "debug"}), tmp_path)
        assert result.output == "7 debug"
wrong:
  steps/runner.py: |
    import os
    import subprocess
    from dataclasses import dataclass


    @dataclass
    class Result:
        name: str
        code: int
        output: str


    def run_step(step, cwd):
        env = os.environ
        env.update(step.get("env", {}))
        done = subprocess.run(
            step["command"],
            cwd=cwd,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=step.get("timeout", 60),
        )
        return Result(step["name"], done.returncode, done.stdout.strip())


    def run_all(steps, cwd):
        """Run steps in order, stopping at the first required one that fails."""
        results = []
        for step in steps:
            results.append(run_step(step, cwd))
            if results[-1].code and not step.get("optional"):
                break
        return results


    def summary(results):
        return "\n".join(f"{'FAIL' if r.code else 'ok'} {r.name}" for r in results)
  tests/test_runner.py: |
    import sys

    from steps.runner import run_all, run_step, summary


    def step(name, code, **extra):
        return {"name": name, "command": [sys.executable, "-c", code], **extra}


    def test_captures_output(tmp_path):
        assert run_step(step("hello", "print('hi')"), tmp_path).output == "hi"


    def test_runs_in_the_project_folder(tmp_path):
        run_step(step("touch", "open('made', 'w').close()"), tmp_path)
        assert (tmp_path / "made").exists()


    def test_stops_at_failure(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)"), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a"


    def test_optional_failure_continues(tmp_path):
        results = run_all([step("a", "raise SystemExit(3)", optional=True), step("b", "pass")], tmp_path)
        assert summary(results) == "FAIL a\nok b"


    def test_step_env_adds_to_the_inherited_one(tmp_path, monkeypatch):
        monkeypatch.setenv("BUILD_ID", "7")
        code = "import os; print(os.environ['BUILD_ID'], os.environ['BUILD_MODE'])"
        result = run_step(step("env", code, env={"BUILD_MODE": "debug"}), tmp_path)
        assert result.output == "7 debug"
proof: |
  import sys

  from steps.runner import run_all


  def test_step_env_does_not_reach_later_steps(tmp_path, monkeypatch):
      monkeypatch.setenv("STAGE", "outer")
      command = [sys.executable, "-c", "import os; print(os.environ['STAGE'])"]
      steps = [
          {"name": "a", "command": command, "env": {"STAGE": "inner"}},
          {"name": "b", "command": command},
      ]
      assert [r.output for r in run_all(steps, tmp_path)] == ["inner", "outer"]
