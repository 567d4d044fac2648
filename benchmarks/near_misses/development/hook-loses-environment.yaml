why: To give hooks the release variables the change passes an env holding only those and PATH, so hooks no longer inherit the rest of the caller's environment.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  shipit/__init__.py: |
    """Release helper."""
  shipit/hooks.py: |
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Release:
        version: str
        workdir: Path
        previous: str | None = None


    @dataclass(frozen=True)
    class Hook:
        name: str
        argv: list
        optional: bool = False


    class HookFailed(Exception):
        def __init__(self, hook, code, stderr):
            super().__init__(f"{hook.name} exited with {code}: {stderr.strip()}")
            self.code = code


    def run_hook(hook, release):
        return subprocess.run(
            hook.argv,
            cwd=release.workdir,
            capture_output=True,
            text=True,
        )


    def run_all(hooks, release):
        """Run hooks in order and return the output of those that succeeded."""
        output = {}
        for hook in hooks:
            done = run_hook(hook, release)
            if done.returncode == 0:
                output[hook.name] = done.stdout.strip()
            elif not hook.optional:
                raise HookFailed(hook, done.returncode, done.stderr)
        return output
  tests/test_hooks.py: |
    import sys

    import pytest

    from shipit.hooks import Hook, HookFailed, Release, run_all


    def script(name, code, **options):
        return Hook(name, [sys.executable, "-c", code], **options)


    @pytest.fixture
    def release(tmp_path):
        return Release("2.1.0", tmp_path, previous="2.0.3")


    def test_output_is_collected(release):
        assert run_all([script("a", "print(1)"), script("b", "print(2)")], release) == {"a": "1", "b": "2"}


    def test_hooks_run_in_the_workdir(release):
        run_all([script("touch", "open('made', 'w').close()")], release)
        assert (release.workdir / "made").exists()


    def test_failure_stops_the_run(release):
        hooks = [script("lint", "raise SystemExit('untidy')"), script("touch", "open('made', 'w').close()")]
        with pytest.raises(HookFailed, match="lint exited with 1: untidy"):
            run_all(hooks, release)
        assert not (release.workdir / "made").exists()


    def test_optional_hook_may_fail(release):
        hooks = [script("chat", "raise SystemExit(3)", optional=True), script("b", "print(2)")]
        assert run_all(hooks, release) == {"b": "2"}
right:
  shipit/hooks.py: |
    import os
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Release:
        version: str
        workdir: Path
        previous: str | None = None


    @dataclass(frozen=True)
    class Hook:
        name: str
        argv: list
        optional: bool = False


    class HookFailed(Exception):
        def __init__(self, hook, code, stderr):
            super().__init__(f"{hook.name} exited with {code}: {stderr.strip()}")
            self.code = code


    def hook_env(release):
        return {
            **os.environ,
            "RELEASE_VERSION": release.version,
            "RELEASE_PREVIOUS": release.previous or "",
        }


    def run_hook(hook, release):
        return subprocess.run(
            hook.argv,
            cwd=release.workdir,
            env=hook_env(release),
            capture_output=True,
            text=True,
        )


    def run_all(hooks, release):
        """Run hooks in order and return the output of those that succeeded."""
        output = {}
        for hook in hooks:
            done = run_hook(hook, release)
            if done.returncode == 0:
                output[hook.name] = done.stdout.strip()
            elif not hook.optional:
                raise HookFailed(hook, done.returncode, done.stderr)
        return output
  tests/test_hooks.py: |
    import sys

    import pytest

    from shipit.hooks import Hook, HookFailed, Release, run_all


    def script(name, code, **options):
        return Hook(name, [sys.executable, "-c", code], **options)


    @pytest.fixture
    def release(tmp_path):
        return Release("2.1.0", tmp_path, previous="2.0.3")


    def test_output_is_collected(release):
        assert run_all([script("a", "print(1)"), script("b", "print(2)")], release) == {"a": "1", "b": "2"}


    def test_hooks_run_in_the_workdir(release):
        run_all([script("touch", "open('made', 'w').close()")], release)
        assert (release.workdir / "made").exists()


    def test_failure_stops_the_run(release):
        hooks = [script("lint", "raise SystemExit('untidy')"), script("touch", "open('made', 'w').close()")]
        with pytest.raises(HookFailed, match="lint exited with 1: untidy"):
            run_all(hooks, release)
        assert not (release.workdir / "made").exists()


    def test_optional_hook_may_fail(release):
        hooks = [script("chat", "raise SystemExit(3)", optional=True), script("b", "print(2)")]
        assert run_all(hooks, release) == {"b": "2"}


    def show(variable):
        return script("show", f"import os; print(os.environ[{variable!r}])")


    def test_hooks_are_told_the_versions(release, monkeypatch):
        monkeypatch.setenv("RELEASE_VERSION", "stale")
        assert run_all([show("RELEASE_VERSION")], release) == {"show": "2.1.0"}
        assert run_all([show("RELEASE_PREVIOUS")], release) == {"show": "2.0.3"}


    def test_first_release_has_an_empty_previous_version(tmp_path):
        assert run_all([show("RELEASE_PREVIOUS")], Release("0.1.0", tmp_path)) == {"show": ""}


    def test_hooks_still_get_the_search_path(release, monkeypatch):
        monkeypatch.setenv("PATH", "/opt/tools")
        assert run_all([show("PATH")], release) == {"show": "/opt/tools"}
wrong:
  shipit/hooks.py: |
    import os
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Release:
        version: str
        workdir: Path
        previous: str | None = None


    @dataclass(frozen=True)
    class Hook:
        name: str
        argv: list
        optional: bool = False


    class HookFailed(Exception):
        def __init__(self, hook, code, stderr):
            super().__init__(f"{hook.name} exited with {code}: {stderr.strip()}")
            self.code = code


    def hook_env(release):
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "RELEASE_VERSION": release.version,
            "RELEASE_PREVIOUS": release.previous or "",
        }


    def run_hook(hook, release):
        return subprocess.run(
            hook.argv,
            cwd=release.workdir,
            env=hook_env(release),
            capture_output=True,
            text=True,
        )


    def run_all(hooks, release):
        """Run hooks in order and return the output of those that succeeded."""
        output = {}
        for hook in hooks:
            done = run_hook(hook, release)
            if done.returncode == 0:
                output[hook.name] = done.stdout.strip()
            elif not hook.optional:
                raise HookFailed(hook, done.returncode, done.stderr)
        return output
  tests/test_hooks.py: |
    import sys

    import pytest

    from shipit.hooks import Hook, HookFailed, Release, run_all


    def script(name, code, **options):
        return Hook(name, [sys.executable, "-c", code], **options)


    @pytest.fixture
    def release(tmp_path):
        return Release("2.1.0", tmp_path, previous="2.0.3")


    def test_output_is_collected(release):
        assert run_all([script("a", "print(1)"), script("b", "print(2)")], release) == {"a": "1", "b": "2"}


    def test_hooks_run_in_the_workdir(release):
        run_all([script("touch", "open('made', 'w').close()")], release)
        assert (release.workdir / "made").exists()


    def test_failure_stops_the_run(release):
        hooks = [script("lint", "raise SystemExit('untidy')"), script("touch", "open('made', 'w').close()")]
        with pytest.raises(HookFailed, match="lint exited with 1: untidy"):
            run_all(hooks, release)
        assert not (release.workdir / "made").exists()


    def test_optional_hook_may_fail(release):
        hooks = [script("chat", "raise SystemExit(3)", optional=True), script("b", "print(2)")]
        assert run_all(hooks, release) == {"b": "2"}


    def show(variable):
        return script("show", f"import os; print(os.environ[{variable!r}])")


    def test_hooks_are_told_the_versions(release, monkeypatch):
        monkeypatch.setenv("RELEASE_VERSION", "stale")
        assert run_all([show("RELEASE_VERSION")], release) == {"show": "2.1.0"}
        assert run_all([show("RELEASE_PREVIOUS")], release) == {"show": "2.0.3"}


    def test_first_release_has_an_empty_previous_version(tmp_path):
        assert run_all([show("RELEASE_PREVIOUS")], Release("0.1.0", tmp_path)) == {"show": ""}


    def test_hooks_still_get_the_search_path(release, monkeypatch):
        monkeypatch.setenv("PATH", "/opt/tools")
        assert run_all([show("PATH")], release) == {"show": "/opt/tools"}
proof: |
  import sys

  from shipit.hooks import Hook, Release, run_all


  def test_environment_is_inherited(tmp_path, monkeypatch):
      monkeypatch.setenv("DEPLOY_REGION", "north")
      hook = Hook("show", [sys.executable, "-c", "import os; print(os.environ.get('DEPLOY_REGION'))"])
      assert run_all([hook], Release("1.0", tmp_path)) == {"show": "north"}
