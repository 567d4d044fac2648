why: To show a failing hook's message the change merges stderr into stdout, so a hook that succeeds but prints a warning has the warning in its result.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  hooks/runner.py: |
    """Run the small Python scripts that supply build variables."""

    import subprocess
    import sys


    class HookError(Exception):
        pass


    def run_hook(script):
        done = subprocess.run(
            [sys.executable, str(script)],
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise HookError(f"{script.name} exited {done.returncode}")
        return done.stdout.strip()


    def variables(folder):
        return {script.stem: run_hook(script) for script in sorted(folder.glob("*.py"))}
  tests/test_runner.py: |
    import pytest

    from hooks.runner import HookError, run_hook, variables


    @pytest.fixture
    def hook(tmp_path):
        def write(name, code):
            path = tmp_path / name
            path.write_text(code)
            return path

        return write


    def test_variables(hook, tmp_path):
        hook("version.py", "print('1.4')")
        assert variables(tmp_path) == {"version": "1.4"}


    def test_failure(hook):
        with pytest.raises(HookError, match="bad.py exited 3"):
            run_hook(hook("bad.py", "raise SystemExit(3)"))
  hooks/__init__.py: ''
right:
  hooks/runner.py: |
    """Run the small Python scripts that supply build variables."""

    import subprocess
    import sys


    class HookError(Exception):
        pass


    def run_hook(script):
        done = subprocess.run(
            [sys.executable, str(script)],
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise HookError(f"{script.name} exited {done.returncode}\n{done.stderr}".strip())
        return done.stdout.strip()


    def variables(folder):
        return {script.stem: run_hook(script) for script in sorted(folder.glob("*.py"))}
  tests/test_runner.py: |
    import pytest

    from hooks.runner import HookError, run_hook, variables


    @pytest.fixture
    def hook(tmp_path):
        def write(name, code):
            path = tmp_path / name
            path.write_text(code)
            return path

        return write


    def test_variables(hook, tmp_path):
        hook("version.py", "print('1.4')")
        assert variables(tmp_path) == {"version": "1.4"}


    def test_failure(hook):
        with pytest.raises(HookError, match="bad.py exited 3"):
            run_hook(hook("bad.py", "raise SystemExit(3)"))


    def test_failure_carries_the_message(hook):
        with pytest.raises(HookError) as caught:
            run_hook(hook("tag.py", "raise SystemExit('no tag found')"))
        assert str(caught.value) == "tag.py exited 1\nno tag found"


    def test_silent_failure_has_one_line(hook):
        with pytest.raises(HookError) as caught:
            run_hook(hook("bad.py", "raise SystemExit(3)"))
        assert str(caught.value) == "bad.py exited 3"
wrong:
  hooks/runner.py: |
    """Run the small Python scripts that supply build variables."""

    import subprocess
    import sys


    class HookError(Exception):
        pass


    def run_hook(script):
        done = subprocess.run(
            [sys.executable, str(script)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode != 0:
            raise HookError(f"{script.name} exited {done.returncode}\n{done.stdout}".strip())
        return done.stdout.strip()


    def variables(folder):
        return {script.stem: run_hook(script) for script in sorted(folder.glob("*.py"))}
  tests/test_runner.py: |
    import pytest

    from hooks.runner import HookError, run_hook, variables


    @pytest.fixture
    def hook(tmp_path):
        def write(name, code):
            path = tmp_path / name
            path.write_text(code)
            return path

        return write


    def test_variables(hook, tmp_path):
        hook("version.py", "print('1.4')")
        assert variables(tmp_path) == {"version": "1.4"}


    def test_failure(hook):
        with pytest.raises(HookError, match="bad.py exited 3"):
            run_hook(hook("bad.py", "raise SystemExit(3)"))


    def test_failure_carries_the_message(hook):
        with pytest.raises(HookError) as caught:
            run_hook(hook("tag.py", "raise SystemExit('no tag found')"))
        assert str(caught.value) == "tag.py exited 1\nno tag found"
proof: |
  from hooks.runner import run_hook


  def test_warning_is_not_part_of_the_value(tmp_path):
      script = tmp_path / "version.py"
      script.write_text("import sys\nprint('old format', file=sys.stderr)\nprint('1.4')\n")
      assert run_hook(script) == "1.4"
