"""The issue that tracks scheduled audits. Each one here runs on a fresh runner."""

from tests.support.github.runner import deliver, store_run
from tests.support.github.shop import DONE_TEST, TEST_SOURCE, TESTS
from tests.support.results import SOURCES, audit_result, mutant
from traceback_bot.domain.proposal import GapTest
from traceback_bot.domain.status import Status

DAY, FIRST_OF_DECEMBER = 24 * 3600, 1796083200


def audit(hub, verdicts, day=0, event=None, patch=None, **fields):
    """One mutant for each letter: killed, survived, not run, or killed by a flagged test."""
    names = {"k": "killed", "s": "survived", "n": "not_run", "f": "killed"}
    mutants = [
        mutant(
            "100", str(n), names[letter], id=f"id{n}", killed_by="new" if letter == "f" else None
        )
        for n, letter in enumerate(verdicts)
    ]
    event = event or hub.scheduled()
    result = audit_result(*mutants, started=FIRST_OF_DECEMBER + day * DAY, **fields)
    store_run(hub, event, result, sources=SOURCES, patch=patch)
    assert deliver(hub, event, "publish").code == 0
    return next((issue["body"] for issue in reversed(hub.issues.values())), None)


def test_one_issue_holds_the_score_its_trend_and_what_is_new(hub):
    first = audit(hub, "kkss")
    assert "Mutation score: 50%" in first
    assert "| `discounted` | `shop/pricing.py` | 2 | 50% |" in first
    assert "Since last time" not in first

    event = hub.scheduled()
    second = audit(hub, "skkk", day=7, event=event)
    assert len(hub.issues) == 1
    assert "Mutation score: 75% (last time 50%)" in second
    assert 'x-axis ["12-01", "12-08"]' in second
    assert "line [50.0, 75.0]" in second
    new = second.partition("Since last time")[2].partition("Weakest")[0]
    assert "1 new survivor; 2 gone." in new
    assert "`id0`" in new
    assert audit(hub, "skkk", day=7, event=event) == second
    audit(hub, "skkk", day=14)
    assert "1 survivor that is new" in hub.comment_on(1)  # and nothing for the other audits


def test_an_incomplete_audit_is_shown_and_stays_out_of_the_trend(hub):
    audit(hub, "ks")
    assert "not in the trend" in audit(hub, "kn", day=1)
    assert "Blocked" in audit(hub, "", day=2, status=Status.BLOCKED, reason="no_pytest")
    last = audit(hub, "ks", day=3)
    assert "line [50.0, 50.0]" in last
    assert "0 new survivors; 0 gone." in last


def test_a_copy_of_the_issue_is_not_taken_for_it(hub):
    copy = audit(hub, "ks")
    hub.issues[1]["user"] = {"login": "stranger", "type": "User"}
    audit(hub, "kk")
    assert (hub.issues[1]["body"], len(hub.issues)) == (copy, 2)


def test_flagged_tests_get_one_pull_request_and_count_only_once_merged(hub):
    hub.push("main", {".github/traceback.yml": "audit-pull-request: true"})
    flagged = {"flagged_tests": (GapTest(id="new", why="It pins 100."),)}
    for day in (0, 1):
        body = audit(hub, "kf", day, patch={TESTS: TEST_SOURCE + DONE_TEST + "\n" * day}, **flagged)
    (pull,) = hub.pulls.values()
    assert pull["head"]["ref"] == "traceback/tests"
    assert "agent-written, flagged for review" in pull["body"]
    assert "Mutation score: 50%" in body
    assert pull["html_url"] in body


def test_thousands_of_survivors_fit(hub):
    audit(hub, "s" * 7900)
    assert "100 new survivors; 0 gone." in audit(hub, "s" * 8000, day=1)


def test_with_issues_off_or_on_another_branch_there_is_only_the_check(hub):
    event = hub.event("workflow_dispatch", "writer")
    event.ref = "refs/tags/v1"
    assert audit(hub, "ks", event=event) is None
    hub.has_issues = False
    assert audit(hub, "ks") is None
    assert len(hub.checks) == 2
