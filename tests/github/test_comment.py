"""The bot's comment, and the commands that only change it."""

import pytest

from tests.support.github.hub import APP_TOKEN, PERSONAL_TOKEN, TOKENS
from tests.support.github.runner import deliver, store_run
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.status import Status
from traceback_bot.github.commands import VERBS


def say(hub, number, text, **options):
    event = hub.commented(number, f"/traceback {text}")
    assert deliver(hub, event, **options).code == 0
    hub.runs[event.run_id]["status"] = "completed"
    return event.payload["comment"]["id"]


def test_a_job_is_acknowledged_at_once_and_its_report_takes_that_place(hub, issue):
    event = hub.labelled(issue)
    assert deliver(hub, event, "acknowledge").outputs == {"proceed": "true"}
    assert hub.reactions == [(issue, "eyes")]
    assert f"at work** · [log]({hub.url}/acme/shop/actions/runs/{event.run_id})" in hub.comment_on(
        issue
    )

    question = {"question": "Which call goes wrong?", "snippet": "assert f(1) == ..."}
    store_run(hub, event, status=Status.BLOCKED, reason="no_example", done_test=None, **question)
    deliver(hub, event, "publish")
    comment = hub.comment_on(issue)
    assert "at work" not in comment
    assert all(part in comment for part in ("Blocked", *question.values(), "/traceback retry"))


def test_help_and_hints_leave_the_report_in_place(hub, issue):
    event = hub.labelled(issue)
    store_run(hub, event)
    deliver(hub, event, "publish")
    report = hub.comment_on(issue).partition("###")[2]

    helped = say(hub, issue, "help")
    assert all(f"`/traceback {verb}" in hub.comment_on(issue) for verb in VERBS)
    puzzled = say(hub, issue, "verfy")
    assert "Did you mean `/traceback verify`?" in hub.comment_on(issue)
    assert hub.reactions == [(helped, "eyes"), (puzzled, "confused")]
    for text, hint in (("verify", "checks a pull request"), ("expect more", "f(0, 3) == 7")):
        say(hub, issue, text)
        assert hint in hub.comment_on(issue)
        assert hub.comment_on(issue).endswith(report)


def test_stop_cancels_the_job_which_then_reports_stopped(hub, issue):
    event = hub.labelled(issue)
    deliver(hub, event, "acknowledge")
    say(hub, issue, "status")
    assert "1 job is running" in hub.comment_on(issue)
    say(hub, issue, "stop")
    assert hub.runs[event.run_id]["conclusion"] == "cancelled"

    assert deliver(hub, event, "publish", run_outcome="cancelled").outputs["status"] == "stopped"
    say(hub, issue, "stop")
    assert "nothing to stop" in hub.comment_on(issue)
    assert "Stopped" in hub.comment_on(issue)


def test_a_run_that_died_is_not_said_to_be_running(hub, issue):
    event = hub.labelled(issue)
    deliver(hub, event, "acknowledge")
    hub.runs[event.run_id]["status"] = "completed"
    say(hub, issue, "status")
    assert "no job is running" in hub.comment_on(issue)
    assert "at work" not in hub.comment_on(issue)


def test_the_run_step_leaves_commands_to_the_steps_that_can_write(hub, issue):
    say(hub, issue, "help", step="run")
    assert not hub.server.writes


def test_the_comment_is_found_past_the_first_page_and_a_copy_is_not_taken_for_it(hub, issue):
    other = hub.open_issue("Another")
    say(hub, other, "status")
    forged = hub.add_comment(issue, hub.comment_on(other), "stranger")
    for _ in range(100):
        hub.add_comment(issue, "+1", "stranger")
    say(hub, issue, "status")
    say(hub, issue, "help")
    assert "Shows this table" in hub.comment_on(issue)
    assert forged["body"] == hub.comment_on(other)


@pytest.mark.parametrize("token", [APP_TOKEN, PERSONAL_TOKEN], ids=["app", "personal"])
def test_other_tokens_find_their_own_comment(hub, issue, token):
    say(hub, issue, "status", token=token)
    say(hub, issue, "help", token=token)
    (own,) = [c for c in hub.comments if c["user"]["login"] == TOKENS[token]]
    assert "Shows this table" in own["body"]


def test_a_comment_from_a_newer_release_is_not_overwritten(hub, issue):
    say(hub, issue, "status")
    hub.comments[-1]["body"] = newer = hub.comment_on(issue).replace('"format":1', '"format":2')
    ended = deliver(hub, hub.commented(issue, "/traceback help"))
    assert (ended.code, hub.comment_on(issue)) == (2, newer)
    assert "upgrade the Action" in ended.log


def notified(hub, action):
    """The comments that GitHub would mail to subscribers, which are the new ones."""
    last = max((comment["id"] for comment in hub.comments), default=0)
    action()
    return [c["body"] for c in hub.comments if c["id"] > last and c["user"]["type"] == "Bot"]


def report(hub, event, **fields):
    deliver(hub, event, "acknowledge")
    store_run(hub, event, **fields)
    return notified(hub, lambda: deliver(hub, event, "publish"))


def test_a_question_and_a_result_each_arrive_as_a_new_comment(hub, issue):
    blocked = {"status": Status.BLOCKED, "reason": "no_example", "done_test": None}
    (asked,) = report(hub, hub.labelled(issue), **blocked, question="Which call goes wrong?")
    assert "Which call goes wrong?" in asked
    assert "@maintainer" in asked  # whom the label did not subscribe
    assert hub.bot_comments(issue) == [asked]

    event = hub.commented(issue, "/traceback expect discounted(100) == 90")
    (answered,) = report(hub, event)
    assert "Verified within scope" in answered
    earlier, latest = hub.bot_comments(issue)
    assert (latest, "at work" in earlier) == (answered, False)
    assert "Which call goes wrong?" in earlier.partition("<details>")[2]
    assert notified(hub, lambda: deliver(hub, event, "publish")) == []
    assert report(hub, hub.labelled(issue), status=Status.STOPPED, reason="stopped") == []


def test_a_hint_is_a_new_comment_and_a_status_is_not(hub, issue):
    report(hub, hub.labelled(issue))
    (hint,) = notified(hub, lambda: say(hub, issue, "expect more"))
    assert hub.bot_comments(issue) == [hint]
    assert "Verified within scope" in hint
    assert notified(hub, lambda: say(hub, issue, "status")) == []


def test_a_push_notifies_only_of_something_new_to_act_on(hub):
    def push(*findings, status=Status.GAP, reason="behaviour_changed"):
        found = [Finding(id=name * 8, kind="behaviour_change", message=name) for name in findings]
        fields = {"job": "verify", "status": status, "reason": reason, "findings": tuple(found)}
        return len(report(hub, hub.pushed(number), **fields))

    number = hub.open_pull({"a": "b"})
    assert [push("a"), push("a"), push("a", "b"), push("b")] == [1, 0, 1, 0]
    assert push(status=Status.VERIFIED, reason="verified") == 0
    assert "Verified within scope" in hub.comment_on(number)
    assert push(reason="weak_tests") == 1


def test_stop_and_status_find_the_check_of_a_push_that_no_comment_lists(hub):
    number = hub.open_pull({"a": "b"})
    ours, other = (hub.runs[hub.pushed(number).run_id] for _ in range(2))
    other["workflow_id"] = 2
    say(hub, number, "status")
    assert "1 job is running" in hub.comment_on(number)
    say(hub, number, "stop")
    assert (ours["conclusion"], other["conclusion"]) == ("cancelled", None)
