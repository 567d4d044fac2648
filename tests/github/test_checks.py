"""Publishing the result of a push: the check run, and what forks get."""

import pytest

from tests.support.github.hub import FORK, READ_TOKEN
from tests.support.github.runner import VERIFIED, deliver, obeyed, store_run, temp_of
from tests.support.projects import git
from tests.support.results import FILE, SOURCES, mutant
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.status import Status
from traceback_bot.report.fail_on import FailOn

MUTANTS = (
    mutant("return amount", "return None", "no_coverage", operator="return_value"),
    mutant("2", "3", operator="number"),
    mutant("100", "99", operator="number"),
    mutant(">=", ">", operator="boundary"),
    mutant("discounted", "x", "killed"),
    mutant("def", "x", accepted="Known."),
)
WEAK = {"status": Status.GAP, "reason": "weak_tests", "job": "verify", "sources": SOURCES}
NOTHING = {"job": "verify", "reason": "nothing_to_check"}


def test_survivors_are_annotated_one_a_line_and_the_most_useful_first(hub):
    number = hub.open_pull({"a": "b"})
    event = hub.pushed(number, "opened")
    store_run(hub, event, **WEAK, audit=Audit(mutants=MUTANTS))
    assert deliver(hub, event, "publish").code == 0

    (check,) = hub.checks
    marks = check["output"]["annotations"]
    assert (check["head_sha"], check["conclusion"]) == (hub.branches()["feature"], "neutral")
    assert [(mark["path"], mark["start_line"]) for mark in marks] == [(FILE, n) for n in (2, 3, 4)]
    assert "+ if amount > 100:" in marks[0]["message"]
    assert "1 more on this line" in marks[0]["message"]
    assert "the tests are weak" in hub.comment_on(number)
    line = f"{hub.url}/acme/shop/blob/{check['head_sha']}/{FILE}#L2"
    assert f"[`{FILE}:2`]({line})" in hub.comment_on(number)


def test_a_huge_result_is_cut_to_what_github_takes(hub):
    number = hub.open_pull({"a": "b"})
    many = [
        MUTANTS[1].model_copy(update={"line": n, "replacement": "é" * 3000}) for n in range(1, 200)
    ]
    event = hub.pushed(number)
    store_run(
        hub,
        event,
        **WEAK,
        audit=Audit(mutants=many),
        not_checked=tuple("é" * n for n in range(900, 999)),
    )
    assert deliver(hub, event, "publish", fail_on="gap").code == 1
    assert (hub.checks[0]["conclusion"], len(hub.checks[0]["output"]["annotations"])) == (
        "failure",
        50,
    )
    assert "more: see `result.json`" in hub.comment_on(number)


@pytest.mark.parametrize(
    ("fail_on", "status", "reason", "conclusion", "code"),
    [
        ("", Status.VERIFIED, "verified", "neutral", 0),
        ("never", Status.GAP, "evidence_against", "neutral", 0),
        ("gap", Status.VERIFIED, "verified", "success", 0),
        ("gap", Status.BLOCKED, "no_pytest", "neutral", 0),
        ("Evidence-Against, blocked", Status.GAP, "weak_tests", "neutral", 0),
        ("Evidence-Against, blocked", Status.GAP, "evidence_against", "failure", 1),
        ("unverified", Status.LIMIT, "time_limit", "failure", 4),
    ],
)
def test_fail_on(fail_on, status, reason, conclusion, code):
    rule, result = (
        FailOn.parse(fail_on),
        VERIFIED.model_copy(update={"status": status, "reason": reason}),
    )
    assert (rule.conclusion(result), rule.exit_code(result)) == (conclusion, code)


@pytest.mark.parametrize(
    ("fail_on", "unmet", "fails"),
    [
        ("weak_tests", "reproduced", True),
        ("weak_tests", "tests_are_strong", True),
        ("weak_tests", "held_out", False),
        ("weak_tests, behaviour_changed", "held_out", True),
        ("weak_tests, gap", "held_out", True),
    ],
)
def test_a_behaviour_change_does_not_hide_weak_tests(fail_on, unmet, fails):
    fields = {"status": Status.GAP, "reason": "behaviour_changed", "conditions": {unmet: "unmet"}}
    assert FailOn.parse(fail_on).matches(VERIFIED.model_copy(update=fields)) == fails


def test_nothing_to_check_gets_no_comment_but_replaces_a_stale_one(hub):
    number = hub.open_pull({"a": "b"})
    for fields, said in ((NOTHING, []), (WEAK, ["gap remains"]), (NOTHING, ["Nothing to check"])):
        event = hub.pushed(number)
        deliver(hub, event, "acknowledge")
        store_run(hub, event, **fields)
        deliver(hub, event, "publish")
        assert all(part in body for part, body in zip(said, hub.bot_comments(number), strict=True))


def test_the_result_of_an_older_push_does_not_replace_a_newer_one(hub):
    number = hub.open_pull({"a": "1"})
    older = hub.pushed(number)
    hub.push("feature", {"a": "2"})
    newer = hub.pushed(number)
    for event, fields in ((newer, WEAK), (older, {"job": "verify"})):
        store_run(hub, event, **fields)
        deliver(hub, event, "publish")
    assert "gap remains" in hub.comment_on(number)
    assert len({check["head_sha"] for check in hub.checks}) == 2


def test_the_run_that_is_left_gives_its_verdict_on_the_newest_commit(hub):
    """GitHub started the older push's run last, so that it cancelled the newer one's."""
    hub.push("main", {".github/traceback.yml": "sandbox: none"})  # a verdict that takes no time
    number = hub.open_pull({"a": "1"})
    older = hub.pushed(number)
    newest = hub.push("feature", {"a": "2"})
    deliver(hub, older, "run", token=READ_TOKEN)
    deliver(hub, older, "publish")
    assert [check["head_sha"] for check in hub.checks] == [newest]
    assert "allow-unsandboxed" in hub.comment_on(number)

    store_run(hub, older, **WEAK, commit="a" * 40)  # but no other commit is believed
    assert deliver(hub, older, "publish").outputs["reason"] == "bad_evidence"
    assert [check["head_sha"] for check in hub.checks].count(newest) == 1


def test_an_api_that_lags_does_not_move_the_check_back(hub):
    hub.push("main", {".github/traceback.yml": "sandbox: none"})
    number = hub.open_pull({"a": "1"})
    before, newest = hub.branches()["feature"], hub.push("feature", {"a": "2"})
    event = hub.pushed(number)
    event.payload["before"] = before
    git(hub.bare, "update-ref", "refs/heads/feature", before)
    deliver(hub, event)
    assert [check["head_sha"] for check in hub.checks] == [newest]


def test_a_fork_gets_annotations_in_the_log_and_its_comment_from_a_later_workflow(hub):
    number = hub.open_pull({"a": "b"}, fork=True)
    event = hub.pushed(number)
    store_run(hub, event, **WEAK, audit=Audit(mutants=MUTANTS))
    assert deliver(hub, event, "acknowledge", token=READ_TOKEN).outputs["proceed"] == "true"
    ended = deliver(hub, event, "publish", token=READ_TOKEN)
    assert (ended.code, hub.comments, hub.checks) == (0, [], [])
    assert obeyed(ended.log)[0].startswith(
        f"::warning title=No test notices this change,file={FILE},line=2,endLine=2::"
        "- if amount >= 100:%0A+ if amount > 100:%0A"
    )

    evidence = str(temp_of(hub, event) / "traceback-evidence")
    deliver(hub, hub.completed(event), evidence=evidence)
    assert "the fork's own workflow run" in hub.comment_on(number)
    assert hub.checks[0]["head_sha"] == hub.pull(number)["head"]["sha"]

    hub.push("feature", {"a": "c"}, repo=FORK)
    assert (
        deliver(hub, hub.completed(event), evidence=evidence).outputs["reason"] == "no_pull_request"
    )
