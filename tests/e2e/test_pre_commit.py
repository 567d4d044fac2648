"""The real pre-commit installs the hook from this repository's last commit, and git pushes."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support.projects import ROOT, commit_all, git, write_files

pytestmark = pytest.mark.e2e

PRE_COMMIT = ROOT / ".tools/agents/bin/pre-commit"


def test_a_push_that_breaks_a_test_is_stopped(make_project, tmp_path, monkeypatch):
    if not PRE_COMMIT.exists():
        pytest.skip("tests/e2e/install_agents.sh has not been run")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    hooks = {"repo": str(ROOT), "rev": git(ROOT, "rev-parse", "HEAD").strip()}
    project = make_project(
        {
            ".pre-commit-config.yaml": yaml.dump(
                {"repos": [hooks | {"hooks": [{"id": "traceback"}]}]}
            ),
            "fees.py": "def fee(days):\n    return days * 2\n",
            # Only the project's environment has pandas.
            "test_fees.py": "import pandas, fees\n\ndef test_fee():\n    assert fees.fee(3) == 6\n",
        }
    )
    git(tmp_path, "init", "--bare", "remote.git")
    git(project, "remote", "add", "origin", tmp_path / "remote.git")
    subprocess.run([PRE_COMMIT, "install", "--hook-type", "pre-push"], cwd=project, check=True)
    assert "Not checked" in git(project, "push", "origin", "main")

    write_files(project, {"fees.py": "def fee(days):\n    return days * 3\n"})
    commit_all(project)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        git(project, "push", "origin", "main")
    assert "test_fees.py::test_fee passed before" in refused.value.stdout

    write_files(project, {"fees.py": "def fee(days):\n    return days + days\n"})
    head = commit_all(project)
    assert "Verified" in git(project, "push", "origin", "main")
    assert git(tmp_path / "remote.git", "rev-parse", "main").strip() == head
