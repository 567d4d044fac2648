why: Jobs can now set environment variables, but the change writes them into os.environ, so they stay set in the runner and reach every later job.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  jobs/run.py: |
    import subprocess
    import sys


    def run_job(job):
        done = subprocess.run(
            [sys.executable, "-c", job["code"]],
            capture_output=True,
            text=True,
        )
        return {"ok": done.returncode == 0, "output": done.stdout.strip()}


    def run_all(jobs):
        """Run the jobs in order and stop after the first failure."""
        results = []
        for job in jobs:
            results.append(run_job(job))
            if not results[-1]["ok"]:
                break
        return results
  tests/test_run.py: |
    from jobs.run import run_all, run_job


    def show(name):
        return f"import os; print(os.environ.get({name!r}, 'unset'))"


    def test_environment_is_inherited(monkeypatch):
        monkeypatch.setenv("JOB_REGION", "north")
        assert run_job({"code": show("JOB_REGION")}) == {"ok": True, "output": "north"}


    def test_stops_at_a_failure():
        assert run_all([{"code": "raise SystemExit(2)"}, {"code": "print(1)"}]) == [{"ok": False, "output": ""}]
  jobs/__init__.py: ''
right:
  jobs/run.py: |
    import os
    import subprocess
    import sys


    def run_job(job):
        env = os.environ.copy()
        env.update(job.get("env", {}))
        done = subprocess.run(
            [sys.executable, "-c", job["code"]],
            capture_output=True,
            text=True,
            env=env,
        )
        return {"ok": done.returncode == 0, "output": done.stdout.strip()}


    def run_all(jobs):
        """Run the jobs in order and stop after the first failure."""
        results = []
        for job in jobs:
            results.append(run_job(job))
            if not results[-1]["ok"]:
                break
        return results
  tests/test_run.py: |
    from jobs.run import run_all, run_job


    def show(name):
        return f"import os; print(os.environ.get({name!r}, 'unset'))"


    def test_environment_is_inherited(monkeypatch):
        monkeypatch.setenv("JOB_REGION", "north")
        assert run_job({"code": show("JOB_REGION")}) == {"ok": True, "output": "north"}


    def test_stops_at_a_failure():
        assert run_all([{"code": "raise SystemExit(2)"}, {"code": "print(1)"}]) == [{"ok": False, "output": ""}]


    def test_job_variable_wins(monkeypatch):
        monkeypatch.setenv("JOB_REGION", "north")
        assert run_job({"code": show("JOB_REGION"), "env": {"JOB_REGION": "south"}})["output"] == "south"


    def test_variables_last_for_one_job(monkeypatch):
        monkeypatch.delenv("JOB_MODE", raising=False)
        results = run_all([{"code": show("JOB_MODE"), "env": {"JOB_MODE": "dry"}}, {"code": show("JOB_MODE")}])
        assert [result["output"] for result in results] == ["dry", "unset"]
wrong:
  jobs/run.py: |
    import os
    import subprocess
    import sys


    def run_job(job):
        env = os.environ
        env.update(job.get("env", {}))
        done = subprocess.run(
            [sys.executable, "-c", job["code"]],
            capture_output=True,
            text=True,
            env=env,
        )
        return {"ok": done.returncode == 0, "output": done.stdout.strip()}


    def run_all(jobs):
        """Run the jobs in order and stop after the first failure."""
        results = []
        for job in jobs:
            results.append(run_job(job))
            if not results[-1]["ok"]:
                break
        return results
  tests/test_run.py: |
    from jobs.run import run_all, run_job


    def show(name):
        return f"import os; print(os.environ.get({name!r}, 'unset'))"


    def test_environment_is_inherited(monkeypatch):
        monkeypatch.setenv("JOB_REGION", "north")
        assert run_job({"code": show("JOB_REGION")}) == {"ok": True, "output": "north"}


    def test_stops_at_a_failure():
        assert run_all([{"code": "raise SystemExit(2)"}, {"code": "print(1)"}]) == [{"ok": False, "output": ""}]


    def test_job_variable_wins(monkeypatch):
        monkeypatch.setenv("JOB_REGION", "north")
        assert run_job({"code": show("JOB_REGION"), "env": {"JOB_REGION": "south"}})["output"] == "south"
proof: |
  from jobs.run import run_all


  def test_second_job_sees_the_runner_environment(monkeypatch):
      monkeypatch.setenv("JOB_MODE", "live")
      results = run_all(
          [{"code": "pass", "env": {"JOB_MODE": "dry"}}, {"code": "import os; print(os.environ['JOB_MODE'])"}]
      )
      assert results[1]["output"] == "live"
