"""`traceback apply`, on real runs of the shop."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.projects import (
    commit_all,
    copy_fixture,
    git,
    traceback,
    traceback_json,
    write_files,
)
from traceback_bot.workspace.checkout import writing

SOURCE, TESTS = "shop/pricing.py", "tests/test_pricing.py"
FLAG = "flagged for review"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A Verified run, and the checkout that it was made on."""
    top = tmp_path_factory.mktemp("applied")
    repo = copy_fixture("shop", top / "shop")
    options = ("--repo", repo, "--issue", repo / "issue.md", "--allow-unsandboxed", "--json")
    ended = traceback("fix", *options, env={"TRACEBACK_HOME": str(top / "home")})
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return top / "home" / "runs" / json.loads(ended.stdout)["run"], repo


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / finished[0].name)


@pytest.fixture
def repo(finished, tmp_path):
    return shutil.copytree(finished[1], tmp_path / "clone")


def apply(run, repo, *options):
    env = {"TRACEBACK_ALLOW_UNSANDBOXED": "true"}
    ended = traceback("apply", run, "--repo", repo, "--json", *options, env=env)
    assert "Traceback (most recent" not in ended.stderr
    return ended.returncode, json.loads(ended.stdout)


def everything(repo):
    return {path: path.read_bytes() for path in repo.rglob("*") if path.is_file()}


def assert_refused(run, repo, words, *options):
    before = everything(repo)
    code, said = apply(run, repo, *options)
    assert (code, everything(repo)) == (2, before)
    assert words in said["message"]


def replace(repo, file, old, new):
    text = (repo / file).read_text()
    assert old in text
    (repo / file).write_text(text.replace(old, new))


def test_by_default_the_patch_goes_to_the_runs_own_checkout_once(finished):
    run, repo = finished
    env = {"TRACEBACK_HOME": str(run.parents[1])}
    try:
        assert f"Changed {SOURCE}, {TESTS}" in traceback("apply", "last", env=env).stdout
        assert git(repo, "status", "--short") == f" M {SOURCE}\n M {TESTS}\n"
        assert "amount >= 100" in (repo / SOURCE).read_text()
        assert FLAG in (repo / TESTS).read_text()
        before = everything(repo)
        assert "holds this patch already" in traceback("apply", "last", env=env).stdout
        assert everything(repo) == before
    finally:
        git(repo, "restore", ".")


def test_on_a_new_branch_without_the_flagged_tests(run, repo):
    commit_all(repo, "The same code under another commit")
    code, said = apply(run, repo, "--branch", "fix/discount", "--no-flagged")
    assert (code, said["recheck"]) == (0, None)
    assert git(repo, "branch", "--show-current") == "fix/discount\n"
    assert "discounted(100)" in (repo / TESTS).read_text()
    assert FLAG not in (repo / TESTS).read_text()


@pytest.mark.parametrize(
    ("branch", "words"), [("main", "exists"), ("a..b", "cannot name"), ("main/x", "could not")]
)
def test_a_branch_that_cannot_be_made_changes_nothing(run, repo, branch, words):
    assert_refused(run, repo, words, "--branch", branch)


def test_a_conflict_changes_nothing_even_with_force(run, repo):
    replace(repo, SOURCE, "amount > 100", "amount > 200")
    assert_refused(run, repo, f"conflicts with changes to {SOURCE},", "--force")


def test_the_flagged_tests_can_follow_the_rest_of_their_patch(run, repo, tmp_path):
    whole = shutil.copytree(repo, tmp_path / "whole")
    assert apply(run, whole)[0] == apply(run, repo, "--no-flagged")[0] == 0
    code, said = apply(run, repo)
    assert (code, said["files"], said["status"]) == (0, [TESTS], "verified_within_scope")
    assert git(repo, "diff") == git(whole, "diff")
    for options in ((), ("--no-flagged",)):
        assert "holds this patch already" in apply(run, repo, *options)[1]["message"]


def test_two_fixes_that_add_to_one_test_file_both_go_in(make_project):
    source = "def is_adult(age):\n    return age > 18\n\n\ndef is_short(n):\n    return n < 3\n"
    tests = (
        "from rules import is_adult, is_short\n\n\n"
        "def test_rules():\n    assert is_adult(30) and is_short(1)\n"
        "    assert not is_adult(5) and not is_short(9)\n"
    )
    repo = make_project({"rules.py": source, "test_rules.py": tests})
    runs = [
        traceback_json("fix", "--repo", repo, "--goal", goal, "--allow-unsandboxed")[1]
        for goal in ("assert is_adult(18) == True", "assert is_short(3) == True")
    ]
    for result in runs:
        code, said = traceback_json("apply", result["run"])
        assert (code, said.get("files")) == (0, ["rules.py", "test_rules.py"]), said
    assert "age >= 18" in (repo / "rules.py").read_text()
    added = {
        test["id"] for result in runs for test in (result["done_test"], *result["flagged_tests"])
    }
    ran = subprocess.run([sys.executable, "-m", "pytest"], cwd=repo, capture_output=True, text=True)
    assert (ran.returncode, f"{len(added) + 1} passed" in ran.stdout) == (0, True)
    assert "already" in traceback_json("apply", runs[0]["run"])[1]["message"]


def test_a_patch_that_is_not_verified_needs_force(run, repo):
    replace(run, "result.json", "verified_within_scope", "verification_gap_remains")
    assert_refused(run, repo, "--force")
    code, said = apply(run, repo, "--force")
    assert (code, said["files"]) == (0, [SOURCE, TESTS])
    assert "not Verified" in said["message"]


def test_an_unfinished_run_is_refused(run, repo):
    (run / "result.json").unlink()
    assert_refused(run, repo, "has not finished", "--force")


def test_moved_code_is_checked_again_and_uncommitted_work_is_kept(run, repo):
    replace(repo, SOURCE, '"""What an order costs."""', '"""What an order costs."""\n\nVAT = 20')
    git(repo, "add", SOURCE)
    write_files(repo, {"notes.txt": "mine"})
    code, said = apply(run, repo)
    assert (code, said["status"]) == (0, "verified_within_scope"), said
    assert traceback("show", said["recheck"]).returncode == 0
    assert git(repo, "status", "--short") == f"MM {SOURCE}\n M {TESTS}\n?? notes.txt\n"
    assert "VAT = 20" in (repo / SOURCE).read_text()


def test_a_patch_that_breaks_a_newer_test_is_refused(run, repo):
    test = "from shop.pricing import *\ndef test_full_price(): assert discounted(100) == 100"
    write_files(repo, {"tests/test_newer.py": test})
    commit_all(repo)
    assert_refused(run, repo, "no longer Verified (evidence_against)")


@pytest.mark.parametrize("path", ["../outside.py", ".git/hooks/post-merge"])
def test_a_downloaded_run_cannot_write_elsewhere(run, repo, path):
    header = f"diff --git a/{path} b/{path}\nnew file mode 100755\n--- /dev/null\n+++ b/{path}\n"
    (run / "patch.diff").write_text(header + "@@ -0,0 +1 @@\n+planted\n")
    assert_refused(run, repo, "nothing was applied", "--force")
    assert not (repo / path).exists()


def test_a_write_that_fails_halfway_is_undone(tmp_path):
    write_files(tmp_path, {"run.sh": "old", "gone.py": "gone", "file": ""})
    (tmp_path / "run.sh").chmod(0o755)
    before = everything(tmp_path)
    files = {"run.sh": b"new", "gone.py": None, "new/deep/m.py": b""}
    with pytest.raises(NotADirectoryError), writing(tmp_path, {**files, "file/m.py": b""}):
        pass
    assert (everything(tmp_path), (tmp_path / "new").exists()) == (before, False)
    with writing(tmp_path, files):
        pass
    assert sorted(os.listdir(tmp_path)) == ["file", "new", "run.sh"]
    assert os.access(tmp_path / "run.sh", os.X_OK)
