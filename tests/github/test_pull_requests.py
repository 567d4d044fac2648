"""Publishing a stored run: its branch and its pull request."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.github.hub import APP_TOKEN, BOT, PERSONAL_TOKEN, WRITE_TOKEN
from tests.support.github.runner import deliver, diff_of, environment, store_run
from tests.support.github.shop import OTHER_REPAIR, PRICING, REPAIR, SOURCE, TEST_SOURCE, TESTS
from tests.support.projects import git, write_files
from traceback_bot.domain.status import Status
from traceback_bot.github import commits
from traceback_bot.github.remote import open_remote
from traceback_bot.github.runner import Secrets, read_inputs

BRANCH = "traceback/fix-1"
WEAK = {"status": Status.GAP, "reason": "weak_tests"}


def publish(hub, event, patch=REPAIR, **fields):
    store_run(hub, event, patch=patch, **fields)
    return deliver(hub, event, "publish")


def copied_patch(comment):
    return comment.partition("`git apply patch.diff`.\n\n```diff\n")[2].partition("```")[0]


def test_a_verified_repair_is_ready_to_merge(hub, issue):
    event = hub.labelled(issue)
    ended = publish(hub, event)

    pull = hub.pull(2)
    assert (ended.code, ended.outputs["pull-request"]) == (0, "2")
    assert (pull["head"]["ref"], pull["base"]["ref"], pull["draft"]) == (BRANCH, "main", False)
    assert pull["title"] == "Fix: Exactly 100 must get the discount"
    assert "\nCloses #1.\n" in pull["body"]
    assert {name: hub.file(BRANCH, name) for name in REPAIR} == REPAIR
    assert git(hub.bare, "log", "--format=%an %P", "-1", BRANCH) == f"{BOT} {event.sha}\n"
    assert hub.branches()["main"] == event.sha
    assert pull["html_url"] in hub.comment_on(issue)
    (check,) = hub.checks
    assert (check["head_sha"], check["conclusion"]) == (pull["head"]["sha"], "neutral")


def test_the_same_event_again_adds_nothing(hub, issue):
    event = hub.labelled(issue)
    publish(hub, event)
    before = hub.branches(), hub.comment_on(issue)
    assert deliver(hub, event, "publish").outputs["pull-request"] == "2"
    assert (hub.branches(), hub.comment_on(issue)) == before
    assert (len(hub.pulls), len(hub.checks)) == (1, 1)


def test_a_later_run_updates_the_pull_request_and_its_draft_state(hub, issue):
    publish(hub, hub.labelled(issue), **WEAK)
    assert hub.pulls[2]["draft"]
    publish(hub, hub.labelled(issue), OTHER_REPAIR)
    assert (len(hub.pulls), hub.pulls[2]["draft"]) == (1, False)
    assert "Verified within scope" in hub.pulls[2]["body"]
    assert hub.file(BRANCH, PRICING) == OTHER_REPAIR[PRICING]


def test_evidence_against_a_patch_opens_nothing_and_withdraws_the_earlier_one(hub, issue):
    against = {"status": Status.GAP, "reason": "evidence_against"}
    publish(hub, hub.labelled(issue), **against)
    assert (hub.pulls, list(hub.branches())) == ({}, ["main"])
    assert "No pull request was opened" in hub.comment_on(issue)

    publish(hub, hub.labelled(issue))
    publish(hub, hub.labelled(issue), OTHER_REPAIR, **against)
    assert hub.pulls[2]["draft"]
    assert "did not bear out" in hub.pulls[2]["body"].partition("Verified")[0]
    assert hub.file(BRANCH, PRICING) == REPAIR[PRICING]


def test_where_there_are_no_drafts_the_title_says_so(hub, issue):
    hub.has_drafts = False
    publish(hub, hub.labelled(issue), **WEAK)
    assert hub.pulls[2]["title"].startswith("WIP: Fix: Exactly")
    hub.pulls[2]["draft"] = True  # as Gitea says of such a title
    publish(hub, hub.labelled(issue), **WEAK)
    assert hub.pulls[2]["title"].startswith("WIP: Fix: Exactly")
    publish(hub, hub.labelled(issue), OTHER_REPAIR)
    assert hub.pulls[2]["title"] == "Fix: Exactly 100 must get the discount"


@pytest.mark.parametrize("how", ["adds", "amends"])
def test_a_persons_commit_is_never_overwritten(hub, issue, how):
    publish(hub, hub.labelled(issue))
    theirs = hub.push(BRANCH, {"NOTES": "mine"})
    if how == "amends":
        git(hub.desk, "reset", "--soft", "HEAD~")
        git(hub.desk, "commit", "--quiet", "--amend", "--no-edit")
        git(hub.bare, "fetch", "--quiet", hub.desk, f"+HEAD:{BRANCH}")
        theirs = hub.branches()[BRANCH]

    event = hub.labelled(issue)
    publish(hub, event, OTHER_REPAIR)
    assert (hub.branches()[BRANCH], len(hub.pulls)) == (theirs, 1)
    assert copied_patch(hub.comment_on(issue)).encode() == diff_of(hub, event.sha, OTHER_REPAIR)

    hub.pulls[2]["state"] = "closed"
    publish(hub, hub.labelled(issue), OTHER_REPAIR)
    assert (hub.branches()[BRANCH], hub.pull(3)["head"]["ref"]) == (theirs, f"{BRANCH}.2")


@pytest.mark.parametrize("token", [WRITE_TOKEN, APP_TOKEN], ids=["actions", "app"])
def test_github_signs_a_bots_commit_and_a_later_run_may_replace_it(hub, issue, token):
    hub.push(
        "main", {".github/traceback.yml": "sign-off: true", "shop/old.py": "", "shop/x.py": ""}
    )
    (hub.desk / "shop/x.py").chmod(0o755)
    hub.push("main", {})
    changes = {"shop/old.py": None, "shop/x.py": b"# \xff\r\n", "shop/né w.py": "x = 1\n"}
    for patch in (REPAIR, REPAIR | changes):
        store_run(hub, event := hub.labelled(issue), patch=patch)
        deliver(hub, event, "publish", token=token)
        assert hub.branches()[BRANCH] in hub.signed
    listing = git(hub.bare, "-c", "core.quotePath=false", "diff", "--summary", "main", BRANCH)
    assert listing == " create mode 100644 shop/né w.py\n delete mode 100644 shop/old.py\n"
    author, signer = git(
        hub.bare, "log", "-1", "--format=%an <%ae>%n%(trailers:key=Signed-off-by,valueonly)", BRANCH
    ).split("\n")[:2]
    assert (author, len(hub.pulls)) == (signer, 1)


@pytest.mark.parametrize("why", ["personal token", "signs", "has_git_api"])
def test_where_github_will_not_sign_the_commit_is_made_here(hub, issue, why):
    token = PERSONAL_TOKEN if why == "personal token" else WRITE_TOKEN
    if token == WRITE_TOKEN:
        setattr(hub, why, False)
    for patch in (REPAIR, OTHER_REPAIR):
        store_run(hub, event := hub.labelled(issue), patch=patch)
        ended = deliver(hub, event, "publish", token=token)
        assert hub.file(BRANCH, PRICING) == patch[PRICING]
    assert git(hub.bare, "log", "--format=%cn", "-1", BRANCH) == f"{BOT}\n"
    assert ("The commit is not signed" in ended.log) == (token == WRITE_TOKEN)


def test_a_signed_commit_that_a_person_merged_in_does_not_free_the_branch(hub, issue):
    publish(hub, hub.labelled(issue))
    theirs = hub.push(BRANCH, {"NOTES": "mine"})
    publish(hub, hub.commented(2, "/traceback fix"), OTHER_REPAIR, commit=theirs)
    merged = hub.pull(3)["head"]["sha"]
    git(hub.bare, "update-ref", f"refs/heads/{BRANCH}", merged)
    publish(hub, hub.labelled(issue))
    assert (hub.branches()[BRANCH], merged in hub.signed) == (merged, True)


def test_gits_variables_and_the_systems_hooks_do_not_reach_the_push(hub, issue, monkeypatch):
    planted, event = hub.folder / "planted", hub.labelled(issue)
    write_files(planted, {"pre-push": f"#!/bin/sh\ntouch {planted}/ran\n"})
    (planted / "pre-push").chmod(0o755)
    write_files(planted, {"config": f"[core]\nhooksPath = {planted}\n"})
    with monkeypatch.context() as inside:
        inside.setenv("GIT_CONFIG_SYSTEM", str(planted / "config"))
        for name in ("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY"):
            inside.setenv(f"GIT_{name}", str(planted / name))
        environ = environment(hub, event)
        with open_remote(read_inputs(environ, {})) as remote:
            remote.fetch(event.sha)
            assert commits.tree_with_file(remote, event.sha, "new", b"")
            remote.push(event.sha, "copy", replacing="")
            stored = b"".join(p.read_bytes() for p in remote.folder.rglob("*") if p.is_file())
    assert hub.branches()["copy"] == event.sha
    assert sorted(path.name for path in planted.iterdir()) == ["config", "pre-push"]
    assert not Secrets({}, also=[WRITE_TOKEN]).are_in(stored.decode(errors="replace"))


def test_a_change_that_was_turned_down_is_not_proposed_again(hub, issue):
    publish(hub, hub.labelled(issue))
    hub.pulls[2]["state"] = "closed"
    publish(hub, hub.labelled(issue))
    assert len(hub.pulls) == 1
    assert "same change as #2" in hub.comment_on(issue)


def test_the_default_branch_is_never_pushed_to(hub, issue):
    publish(hub, hub.labelled(issue))
    hub.pulls[2]["state"] = "closed"
    before, event = hub.branches(), hub.labelled(issue)
    event.payload["repository"]["default_branch"] = BRANCH
    assert publish(hub, event, OTHER_REPAIR).code == 2
    assert hub.branches() == before


def test_if_actions_may_not_open_pull_requests_a_link_does(hub, issue):
    hub.actions_may_open_pulls = False
    ended = publish(hub, hub.labelled(issue))
    comment = hub.comment_on(issue)
    assert "Allow GitHub Actions to create and approve pull requests" in comment
    link = urlsplit(comment.partition("[open it yourself](")[2].partition(")")[0])
    assert link.path == f"/acme/shop/compare/main...{BRANCH}"
    assert "Closes #1." in parse_qs(link.query)["body"][0]
    assert (ended.code, ended.outputs["pull-request"], BRANCH in hub.branches()) == (0, "", True)


def test_on_a_moved_base_the_branch_starts_at_the_commit_that_was_checked(hub, issue):
    event = hub.labelled(issue)
    hub.push("main", {"README": "later"})
    publish(hub, event)
    assert git(hub.bare, "rev-parse", f"{BRANCH}~").strip() == event.sha
    assert "`main` has moved" in hub.pulls[2]["body"]


def test_a_refused_push_leaves_the_patch_in_the_comment(hub, issue):
    event = hub.labelled(issue)
    hub.push("main", {".github/workflows/ci.yml": "name: CI"})
    publish(hub, event)
    assert not hub.pulls
    assert "a workflow file differs" in hub.comment_on(issue)
    assert "+    if amount >= 100:" in copied_patch(hub.comment_on(issue))


def test_title_template_branch_prefix_and_sign_off(hub, issue):
    config = "pr-title: 'fix: {title} (#{number})'\nsign-off: true\nbranch-prefix: bot-\n"
    hub.push("main", {".github/traceback.yml": config})
    publish(hub, hub.labelled(issue), title="Closes #7 {number} [skip ci] @ann")
    message = git(hub.bare, "log", "--format=%B", "-1", "bot-fix-1")
    subject = message.partition("\n")[0]
    assert subject == hub.pulls[2]["title"]
    assert subject.replace("\u200b", "") == "fix: Closes #7 {number} [skip ci] @ann (#1)"
    assert not [live for live in ("Closes #7", "[skip ci]", "@ann") if live in message]
    assert f"\nSigned-off-by: {BOT} <41898282+" in message


def test_on_a_pull_request_the_patch_goes_against_its_branch(hub):
    number = hub.open_pull({"README": "A change"})
    event = hub.commented(number, "/traceback fix discounted(100) should be 90")
    publish(hub, event, commit=hub.branches()["feature"])
    assert hub.pull(2)["base"]["ref"] == "feature"
    assert "Closes" not in hub.pulls[2]["body"]


def test_on_a_fork_the_patch_is_a_diff_that_applies(hub):
    number = hub.open_pull({"README": "A change"}, fork=True)
    head = hub.pull(number)["head"]["sha"]
    patch = REPAIR | {
        TESTS: REPAIR[TESTS] + "\n\n@functools.cache\ndef f():\n    pass  # fixes #3\n"
    }
    publish(hub, hub.commented(number, "/traceback fix"), patch, commit=head)
    assert (list(hub.branches()), len(hub.pulls)) == (["main"], 1)
    (hub.folder / "copied.diff").write_text(copied_patch(hub.comment_on(number)))
    git(hub.desk, "apply", hub.folder / "copied.diff")
    assert (hub.desk / TESTS).read_text() == patch[TESTS]


@pytest.mark.parametrize("stored_with", [b"\r\n", b"\n"])
def test_line_ends_are_kept_as_the_repository_stores_them(hub, issue, stored_with):
    hub.push("main", {PRICING: SOURCE.encode().replace(b"\n", stored_with)})
    patch = f"--- a/{PRICING}\n+++ b/{PRICING}\n@@ -10,3 +10,3 @@\n".encode() + (
        b'     """Large orders get 10% off."""\r\n-    if amount > 100:\r\n'
        b"+    if amount >= 100:\r\n         return round(amount * 0.9, 2)\r\n"
    )
    publish(hub, hub.labelled(issue), patch)
    write_files(hub.folder, {"expected": REPAIR[PRICING].encode().replace(b"\n", stored_with)})
    expected = git(hub.bare, "hash-object", hub.folder / "expected")
    assert git(hub.bare, "rev-parse", f"{BRANCH}:{PRICING}") == expected


LINK = (
    b"diff --git a/shop/x.py b/shop/x.py\nnew file mode 120000\n--- /dev/null\n+++ b/shop/x.py\n"
    b"@@ -0,0 +1 @@\n+../pyproject.toml\n\\ No newline at end of file\n"
)
MODE = f"diff --git a/{PRICING} b/{PRICING}\nold mode 100644\nnew mode 100755\n".encode()


@pytest.mark.parametrize(
    ("patch", "why"),
    [
        ({".github/traceback.yml": "network: true\n"}, "no patch may change"),
        ({"tests/conftest.py": "import os\n"}, "part of the tests"),
        ({"pyproject.toml": "[project]\n"}, "is configuration"),
        ({TESTS: TEST_SOURCE.replace("== 180", "")}, "lose part of its tests"),
        ({TESTS: None}, "lose part of its tests"),
        (LINK, "would be a link"),
        (MODE, "change its mode"),
        (b"--- /dev/null\n+++ b/../x.py\n@@ -0,0 +1 @@\n+x\n", "does not apply"),
    ],
    ids=["github", "conftest", "config", "weakened", "deleted", "link", "mode", "outside"],
)
def test_the_publisher_checks_the_patch_again(hub, issue, patch, why):
    ended = publish(hub, hub.labelled(issue), patch)
    assert (ended.code, ended.outputs["status"]) == (5, "failed")
    assert (list(hub.branches()), hub.pulls) == (["main"], {})
    assert why in hub.comment_on(issue)
    assert "Verified" not in hub.comment_on(issue)


def test_the_allowed_files_are_the_base_branchs(hub):
    hub.push("main", {".github/traceback.yml": "allow: [shop/__init__.py]"})
    number = hub.open_pull({".github/traceback.yml": "allow: [shop/]"})
    publish(hub, hub.commented(number, "/traceback fix"), commit=hub.branches()["feature"])
    assert "not among the allowed files" in hub.comment_on(number)


def test_gap_tests_may_not_bring_a_change_to_the_source(hub, issue):
    ended = publish(hub, hub.commented(issue, "/traceback close-gaps"), job="audit")
    assert (ended.outputs["reason"], hub.pulls) == ("out_of_bounds", {})


def test_projects_in_one_repository_keep_apart(hub, issue):
    hub.push("main", {"libs/a/a.py": "x = 1\n", "libs/a/.github/traceback.yml": "pr-title: A"})
    event = hub.labelled(issue)
    store_run(hub, event, patch={"libs/a/a.py": "x = 2\n"}, scope="-libs-a")
    store_run(hub, event, patch=REPAIR)
    deliver(hub, event, "publish", working_directory="libs/a")
    deliver(hub, event, "publish")
    assert [pull["head"]["ref"] for pull in hub.pulls.values()] == [f"{BRANCH}-libs-a", BRANCH]
    assert (hub.pulls[2]["title"], len(hub.bot_comments(issue))) == ("A", 2)

    store_run(hub, event, patch=REPAIR, scope="-libs-a")
    ended = deliver(hub, event, "publish", working_directory="libs/a")
    assert ended.outputs["reason"] == "out_of_bounds"
