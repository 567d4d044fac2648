"""Git LFS, and the defaults that Git has announced for its next major version."""

import sys

import pytest

from tests.support import lfs
from tests.support.github import shop
from tests.support.github.hub import Hub
from tests.support.github.runner import check_out, deliver, store_run
from tests.support.github.server import serving
from tests.support.projects import commit_all, copy_fixture, git, traceback_json, write_files
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.workspace.git.diff import has_a_commit, start_repository
from traceback_bot.workspace.project import find_project
from traceback_bot.workspace.workspace import open_workspace, take_snapshot

ANNOUNCED = "[safe]\nbareRepository = explicit\n"


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("TRACEBACK_ALLOW_UNSANDBOXED", "true")
    return (tmp_path / "gitconfig").write_text


@pytest.fixture
def announced_defaults(configure, monkeypatch):
    configure(ANNOUNCED)
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")  # ignored before Git 2.45


@lfs.needs_lfs
def test_lfs_content_comes_from_the_checkout_and_what_it_lacks_is_said(
    configure, make_project, tmp_path
):
    configure(lfs.SYSTEM_CONFIG)
    old = {"same.bin": "same", "known.bin": "old", "unknown.bin": "lost", "new.bin": "before"}
    source = make_project(lfs.ATTRIBUTES | old)
    base = git(source, "rev-parse", "HEAD").strip()
    write_files(source, {"known.bin": "head", "unknown.bin": "now", "new.bin": "never fetched"})
    head = commit_all(source)
    git(tmp_path, "clone", "--bare", source, "bare")
    # Another commit is checked out: one file is right, and some content is under other names.
    stored = {"a.bin": "old", "b.bin": "head", "c.bin": "now", "d.bin": "before"}
    checkout = make_project(lfs.ATTRIBUTES | stored | {"new.bin": "NEVER FETCHED"})
    write_files(checkout, {"same.bin": "same"})
    project = find_project(checkout, sys.executable)

    snapshot = take_snapshot(project, tmp_path / "run", head, tmp_path / "bare")
    with open_workspace(project, snapshot, tmp_path / "run", Settings(), Clock()) as workspace:
        assert [workspace.read(name) for name in old][:3] == ["same", "head", "now"]
        assert workspace.read("new.bin").startswith("version ")
        (caveat,) = workspace.not_checked
        assert "Git LFS pointer for new.bin," in caveat
        way_back = workspace.way_back(base)
        assert way_back.patch.files == ("known.bin",)
        assert workspace.read("known.bin", way_back.patch) == "old"
        assert way_back.not_undone == ("new.bin", "unknown.bin")


def test_a_label_becomes_a_pull_request_under_the_announced_defaults(announced_defaults, tmp_path):
    with serving(Hub(tmp_path, copy_fixture("shop", tmp_path / "shop"))) as hub:
        check_out(hub)
        event = hub.labelled(hub.open_issue(shop.TITLE, shop.BODY))
        step = deliver(hub, event)
        assert (len(event.sha), step.outputs["status"]) == (64, "verified_within_scope"), step.log
        assert "if amount >= 100:" in hub.file("traceback/fix-1", shop.PRICING)


def test_an_older_repository_is_pushed_to_under_the_announced_defaults(request, tmp_path):
    project = copy_fixture("shop", tmp_path / "shop")
    request.getfixturevalue("announced_defaults")
    with serving(Hub(tmp_path, project)) as hub:
        event = hub.labelled(hub.open_issue(shop.TITLE, shop.BODY))
        store_run(hub, event, patch=shop.REPAIR)
        assert deliver(hub, event, "publish").outputs["pull-request"] == "2"


def test_a_patch_is_checked_again_and_applied_under_the_announced_defaults(
    announced_defaults, tmp_path
):
    repo = copy_fixture("shop", tmp_path / "shop")
    write_files(repo, {"NOTES": "Not committed."})
    assert traceback_json("fix", "--issue", "issue.md", cwd=repo)[0] == 0
    write_files(repo, {"shop/later.py": "LATER = 1\n"})
    code, applied = traceback_json("apply", "last", cwd=repo)
    assert (code, applied["status"], bool(applied["recheck"])) == (0, "verified_within_scope", True)
    assert "if amount >= 100:" in (repo / shop.PRICING).read_text()


def test_a_started_repository_is_known_however_its_refs_are_stored(announced_defaults, tmp_path):
    write_files(folder := tmp_path / "release", {"m.py": ""})
    assert not has_a_commit(folder)
    git(folder, "init", "--initial-branch=main")
    assert not has_a_commit(folder)
    start_repository(folder)
    git(folder, "pack-refs", "--all")
    assert has_a_commit(folder)
