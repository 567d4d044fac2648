"""Checkouts as people have them."""

import os
import subprocess
import sys

import pytest

from tests.support.projects import commit_all, git, write_files, write_project
from tests.support.workspaces import workspace_on
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.workspace.project import find_project
from traceback_bot.workspace.workspace import open_workspace, take_snapshot


def in_tree(workspace):
    with workspace.tree() as tree:
        paths = tree.folder.rglob("*")
        return {str(path.relative_to(tree.folder)) for path in paths if not path.is_dir()}


def changed(workspace, commit):
    return {change.file: change for change in workspace.changes_since(commit)}


def test_uncommitted_work_is_included_and_the_checkout_is_untouched(make_project):
    repo = make_project({"edited.py": "a\n", "gone.py": "gone\n", "old.py": "twin\n"})
    write_files(repo, {"edited.py": "a\nb\n", "staged.py": "c\n", "new/twin.py": "twin\n"})
    (repo / "gone.py").unlink()
    git(repo, "add", "staged.py")
    for path in repo.rglob("*"):
        os.utime(path, (1000, 1000))  # git would refresh its index, and touch the twin's object
    with workspace_on(repo) as workspace:
        assert (workspace.snapshot.dirty, workspace.snapshot.branch) == (True, "main")
        assert workspace.files() == ("edited.py", "new/twin.py", "old.py", "staged.py")
        changes = changed(workspace, workspace.merge_base("main"))
        assert changes.keys() == {"edited.py", "gone.py", "new/twin.py", "staged.py"}
        assert changes["edited.py"].added_lines == (2,)
        assert changes["gone.py"].deleted
        assert {path.stat().st_mtime for path in repo.rglob("*")} == {1000}
        write_files(repo, {"edited.py": "later\n"})
        assert workspace.read("edited.py") == "a\nb\n"


def test_a_commit_is_taken_without_the_work_since(make_project):
    repo = make_project({"m.py": "first\n"})
    first = git(repo, "rev-parse", "HEAD").strip()
    write_files(repo, {"m.py": "second\n"})
    commit_all(repo)
    write_files(repo, {"m.py": "third\n", "new.py": ""})
    for commit, text in ((first, "first\n"), ("HEAD", "second\n")):
        with workspace_on(repo, commit=commit) as workspace:
            assert (workspace.files(), workspace.read("m.py"), workspace.snapshot.dirty) == (
                ("m.py",),
                text,
                False,
            )


def test_commits_can_come_from_a_bare_repository(make_project, tmp_path):
    source = make_project({"m.py": "base\n"})
    base = git(source, "rev-parse", "HEAD").strip()
    write_files(source, {"m.py": "head\n"})
    head = commit_all(source)
    git(tmp_path, "clone", "--bare", source, "bare")
    project = find_project(make_project({"other.py": ""}), sys.executable)
    snapshot = take_snapshot(project, tmp_path / "run", head, tmp_path / "bare")
    with open_workspace(project, snapshot, tmp_path / "run", Settings(), Clock()) as workspace:
        assert workspace.read("m.py") == "head\n"
        assert (
            workspace.read("m.py", workspace.way_back(workspace.merge_base(base)).patch) == "base\n"
        )


def test_build_products_come_along_and_secrets_do_not(make_project):
    wanted = ["p/_version.py", "p/fast.abi3.so", "p/gen/api_pb2.py", "p.egg-info/PKG-INFO"]
    unwanted = [".env", "p/local_settings.py", "p/secrets.py", "p/key.pem", "build/lib/p/m.py"]
    unwanted += ["p/m.cpython-311.so", "p/__pycache__/m.pyc", "data/big.csv"]
    ignored = "\n".join([*wanted[:2], "gen/", "*.egg-info", *unwanted])
    repo = make_project({"p/__init__.py": "", "p/m.py": "", ".gitignore": ignored})
    write_files(repo, dict.fromkeys([*wanted, *unwanted, ".env.local"], ""))
    own = {".gitignore", "p/__init__.py", "p/m.py"}
    with workspace_on(repo) as workspace:
        assert in_tree(workspace) == {*own, *wanted}
        assert set(workspace.files()) == own
        assert workspace.forbidden(Patch.of(Edit(file="p/_version.py", start=0, end=0, text="#")))
    with workspace_on(repo, expose=["data", ".env"]) as workspace:
        assert in_tree(workspace) == {*own, *wanted, "data/big.csv", ".env"}
    with pytest.raises(UsageError, match="absent"), workspace_on(repo, expose=["absent"]):
        pass


def test_state_that_is_kept_in_the_checkout_is_left_out(make_project, monkeypatch):
    repo = make_project({"m.py": ""})
    monkeypatch.setenv("TRACEBACK_HOME", str(repo / "state"))
    write_files(repo, {"state/runs/1/journal.jsonl": ""})
    with workspace_on(repo) as workspace:
        assert in_tree(workspace) == {"m.py"}
        workspace.prove_isolation(["m.py"])


def test_a_huge_untracked_file_is_left_out_and_named(make_project):
    repo = make_project({"m.py": ""})
    with (repo / "dump.sql").open("wb") as file:
        file.truncate(101 * 2**20)
    with workspace_on(repo) as workspace:
        assert (in_tree(workspace), workspace.snapshot.dirty) == ({"m.py"}, False)
        assert "dump.sql" in workspace.not_checked[0]


def test_files_that_no_patch_may_name_are_there_but_are_not_source(make_project):
    odd = {"tab\t.py", "new\nline.py", "back\\slash.py"}
    repo = make_project({"m.py": ""})
    write_files(repo, dict.fromkeys(odd, ""))
    with workspace_on(repo) as workspace:
        assert (in_tree(workspace), workspace.source_files()) == ({"m.py", *odd}, ("m.py",))
        assert changed(workspace, "HEAD").keys() == odd


def test_submodules_are_there_but_closed(make_project):
    repo, inner = make_project({"m.py": ""}), make_project({"v.py": "1"})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", inner, "vendor")
    commit_all(repo)
    for commit in (None, "HEAD"):
        with workspace_on(repo, commit=commit) as workspace:
            assert in_tree(workspace) == {".gitmodules", "m.py", "vendor/v.py"}
            assert workspace.source_files() == ("m.py",)
            assert workspace.forbidden(Patch.of(Edit.between("vendor/v.py", "1", "2")))
            assert workspace.forbidden(Patch.of(Edit.between("vendor/new.py", "", "2")))


def test_a_repository_with_no_commit(tmp_path):
    git(tmp_path, "init")
    write_files(tmp_path, {"m.py": "x = 1\n"})
    with workspace_on(tmp_path) as workspace:
        assert (workspace.snapshot.head, workspace.snapshot.dirty, workspace.files()) == (
            "",
            True,
            ("m.py",),
        )
        with pytest.raises(UsageError, match="does not know the revision 'HEAD'"):
            workspace.merge_base("HEAD")


def test_a_shallow_clone_says_how_to_deepen_it(make_project, tmp_path):
    source = make_project({"m.py": ""})
    git(source, "branch", "old")
    commit_all(source)
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", source.as_uri(), "clone")
    write_files(tmp_path / "clone", {"m.py": "work\n"})
    with workspace_on(tmp_path / "clone") as workspace:
        assert changed(workspace, workspace.merge_base("origin/main"))["m.py"].added_lines == (1,)
        with pytest.raises(UsageError, match="--unshallow"):
            workspace.merge_base("origin/old")


def test_a_linked_worktree_in_the_middle_of_a_merge(make_project, tmp_path):
    repo = make_project({"m.py": "base\n"})
    git(repo, "worktree", "add", "--detach", linked := tmp_path / "linked")
    for folder in (repo, linked):
        write_files(folder, {"m.py": f"{folder.name}\n"})
        commit_all(folder)
    with pytest.raises(subprocess.CalledProcessError):
        git(linked, "merge", "main")
    with workspace_on(linked) as workspace:
        assert (workspace.snapshot.branch, in_tree(workspace)) == (None, {"m.py"})
        assert changed(workspace, "HEAD")["m.py"].added_lines == (1, 3, 4, 5)


def test_autocrlf_changes_only_the_lines_that_were_edited(make_project):
    repo = make_project({"m.py": "a\nb\nc\n", "lf.py": "a\n"})
    git(repo, "config", "core.autocrlf", "true")
    write_files(repo, {"m.py": b"a\r\nB\r\nc\r\n"})
    with workspace_on(repo) as workspace:
        assert changed(workspace, "HEAD")["m.py"].added_lines == (2,)
        assert workspace.read("m.py", workspace.way_back("HEAD").patch) == "a\r\nb\r\nc\r\n"
        diff = workspace.diff(Patch.of(Edit(file="m.py", start=0, end=1, text="A")))
    subprocess.run(["git", "apply"], cwd=repo, input=diff, check=True)
    assert (repo / "m.py").read_bytes() == b"A\r\nB\r\nc\r\n"
    with workspace_on(repo, commit="HEAD") as workspace:  # as a resumed run takes it
        assert workspace.read("lf.py") == "a\n"


def test_renames_type_changes_and_attributes_in_a_subfolder(tmp_path):
    body = "".join(f"line {n}\n" for n in range(9))
    files = {"p/a.py": body, "p/link.py": "x\n", "p/z.py": "1\n2\n", "q/out.py": ""}
    repo = write_project(tmp_path, {**files, ".gitattributes": "*.py -diff"})
    (repo / "p/a.py").unlink()
    (repo / "p/link.py").unlink()
    (repo / "p/link.py").symlink_to("z.py")
    write_files(repo, {'p/b "é".py': body + "more\n", "p/z.py": "1\n", "q/out.py": "changed"})
    with workspace_on(repo / "p") as workspace:
        changes = changed(workspace, "HEAD")
        assert changes.keys() == {'b "é".py', "link.py", "z.py"}
        assert (changes['b "é".py'].old_file, changes['b "é".py'].added_lines) == ("a.py", (10,))
        assert (changes["z.py"].removed_lines, changes["z.py"].cuts) == ((2,), (1,))
        back = workspace.way_back("HEAD").patch
        assert (workspace.files(back), workspace.read("a.py", back)) == (("a.py", "z.py"), body)


def test_links_never_lead_out(make_project, tmp_path):
    repo = make_project({"m.py": "inside"})
    (tmp_path / "secret.py").write_text("secret")
    (repo / "out.py").symlink_to(tmp_path / "secret.py")
    (repo / "absolute.py").symlink_to(repo / "m.py")
    with workspace_on(repo) as workspace, workspace.tree() as tree:
        assert (workspace.read("out.py"), workspace.read(str(tmp_path / "secret.py"))) == (
            None,
            None,
        )
        assert (tree.folder / "absolute.py").resolve() == tree.folder / "m.py"
        assert workspace.source_files() == ("m.py",)


def test_hooks_and_settings_that_tests_plant_never_run(make_project, tmp_path):
    repo = make_project({"m.py": "a\n"})
    hook = f"#!/bin/sh\ntouch {tmp_path}/ran\n"
    write_files(repo, {".git/hooks/post-index-change": hook, "m.py": "b\n"})
    (repo / ".git/hooks/post-index-change").chmod(0o755)
    plant = f"git init -q . && git config core.fsmonitor 'touch {tmp_path}/ran'"
    with workspace_on(repo, sandbox="none") as workspace:
        with workspace.tree() as tree:
            assert workspace.spawn(tree, ["sh", "-c", plant]).returncode == 0
            assert workspace.diff(workspace.way_back("HEAD").patch)
        assert in_tree(workspace) == {"m.py"}
    assert not (tmp_path / "ran").exists()
