why: Hooks are now told the edition through env=, but the mapping replaces the environment instead of extending it, so hooks lose every variable they used to inherit.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/hooks.py: |
    import subprocess
    import sys
    from pathlib import Path


    class HookFailed(Exception):
        pass


    def run_hooks(folder, edition):
        """Run the newsroom's after-publish scripts in name order and return what they print."""
        printed = []
        for script in sorted(Path(folder).glob("*.py")):
            done = subprocess.run(
                [sys.executable, str(script), edition["id"]],
                capture_output=True,
                text=True,
                timeout=30,
            )
            if done.returncode != 0:
                raise HookFailed(f"{script.name} exited with {done.returncode}")
            printed.append(done.stdout.strip())
        return printed
  tests/test_hooks.py: |
    import pytest

    from app.hooks import HookFailed, run_hooks

    EDITION = {"id": "2024-19", "title": "Spring issue"}


    def test_hooks_run_in_order(tmp_path):
        (tmp_path / "20_index.py").write_text("print('indexed')")
        (tmp_path / "10_purge.py").write_text("import sys; print('purged', sys.argv[1])")
        assert run_hooks(tmp_path, EDITION) == ["purged 2024-19", "indexed"]


    def test_failing_hook(tmp_path):
        (tmp_path / "broken.py").write_text("raise SystemExit(3)")
        with pytest.raises(HookFailed, match="broken.py exited with 3"):
            run_hooks(tmp_path, EDITION)
right:
  app/hooks.py: |
    import os
    import subprocess
    import sys
    from pathlib import Path


    class HookFailed(Exception):
        pass


    def run_hooks(folder, edition):
        """Run the newsroom's after-publish scripts in name order and return what they print."""
        printed = []
        for script in sorted(Path(folder).glob("*.py")):
            done = subprocess.run(
                [sys.executable, str(script), edition["id"]],
                capture_output=True,
                text=True,
                timeout=30,
                env={**os.environ, "EDITION_TITLE": edition["title"]},
            )
            if done.returncode != 0:
                raise HookFailed(f"{script.name} exited with {done.returncode}")
            printed.append(done.stdout.strip())
        return printed
  tests/test_hooks.py: |
    import pytest

    from app.hooks import HookFailed, run_hooks

    EDITION = {"id": "2024-19", "title": "Spring issue"}


    def test_hooks_run_in_order(tmp_path):
        (tmp_path / "20_index.py").write_text("print('indexed')")
        (tmp_path / "10_purge.py").write_text("import sys; print('purged', sys.argv[1])")
        assert run_hooks(tmp_path, EDITION) == ["purged 2024-19", "indexed"]


    def test_failing_hook(tmp_path):
        (tmp_path / "broken.py").write_text("raise SystemExit(3)")
        with pytest.raises(HookFailed, match="broken.py exited with 3"):
            run_hooks(tmp_path, EDITION)


    def test_hook_is_told_the_title(tmp_path, monkeypatch):
        monkeypatch.setenv("EDITION_TITLE", "left over")
        (tmp_path / "title.py").write_text("import os; print(os.environ['EDITION_TITLE'])")
        assert run_hooks(tmp_path, EDITION) == ["Spring issue"]


    def test_hook_still_inherits_the_environment(tmp_path, monkeypatch):
        monkeypatch.setenv("SITE_STAGE", "preview")
        (tmp_path / "stage.py").write_text("import os; print(os.environ['SITE_STAGE'])")
        assert run_hooks(tmp_path, EDITION) == ["preview"]
wrong:
  app/hooks.py: |
    import subprocess
    import sys
    from pathlib import Path


    class HookFailed(Exception):
        pass


    def run_hooks(folder, edition):
        """Run the newsroom's after-publish scripts in name order and return what they print."""
        printed = []
        for script in sorted(Path(folder).glob("*.py")):
            done = subprocess.run(
                [sys.executable, str(script), edition["id"]],
                capture_output=True,
                text=True,
                timeout=30,
                env={"EDITION_TITLE": edition["title"]},
            )
            if done.returncode != 0:
                raise HookFailed(f"{script.name} exited with {done.returncode}")
            printed.append(done.stdout.strip())
        return printed
  tests/test_hooks.py: |
    import pytest

    from app.hooks import HookFailed, run_hooks

    EDITION = {"id": "2024-19", "title": "Spring issue"}


    def test_hooks_run_in_order(tmp_path):
        (tmp_path / "20_index.py").write_text("print('indexed')")
        (tmp_path / "10_purge.py").write_text("import sys; print('purged', sys.argv[1])")
        assert run_hooks(tmp_path, EDITION) == ["purged 2024-19", "indexed"]


    def test_failing_hook(tmp_path):
        (tmp_path / "broken.py").write_text("raise SystemExit(3)")
        with pytest.raises(HookFailed, match="broken.py exited with 3"):
            run_hooks(tmp_path, EDITION)


    def test_hook_is_told_the_title(tmp_path, monkeypatch):
        monkeypatch.setenv("EDITION_TITLE", "left over")
        (tmp_path / "title.py").write_text("import os; print(os.environ['EDITION_TITLE'])")
        assert run_hooks(tmp_path, EDITION) == ["Spring issue"]
proof: |
  from app.hooks import run_hooks


  def test_environment_is_inherited(tmp_path, monkeypatch):
      monkeypatch.setenv("SITE_STAGE", "live")
      (tmp_path / "hook.py").write_text("import os; print(os.environ.get('SITE_STAGE'))")
      assert run_hooks(tmp_path, {"id": "1", "title": "T"}) == ["live"]
