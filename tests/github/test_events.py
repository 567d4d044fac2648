"""Which events start what, for whom, and on which commit."""

import pytest

from tests.support.github.hub import FORK
from tests.support.github.runner import deliver, intent_of, store_run
from traceback_bot.domain.errors import UsageError
from traceback_bot.github.runner import read_inputs


def test_only_write_permission_is_obeyed(hub, issue):
    for login in ("admin", "maintainer", "writer"):
        assert intent_of(hub, hub.labelled(issue, by=login)).job == "fix"
    refused = {"triager": "not_permitted", "reporter": "not_permitted", "deleted": "not_permitted"}
    for login, reason in (refused | {"helper[bot]": "bot"}).items():
        comment = hub.commented(issue, "/traceback help", by=login)
        comment.payload["comment"]["author_association"] = "OWNER"
        for event in (hub.labelled(issue, by=login), comment):
            ended = deliver(hub, event)
            assert (ended.code, ended.outputs) == (0, {"proceed": "false", "reason": reason})
    assert not hub.server.writes


def test_other_events_start_nothing(hub, issue):
    events = [
        hub.labelled(issue, label="bug"),
        hub.commented(issue, "/traceback fix", action="edited"),
        hub.commented(issue, "/traceback fix", action="deleted"),
        hub.commented(issue, "> /traceback fix\n\nWhat does that do?"),
        hub.event("issues", "admin", action="opened", issue=hub.issue(issue)),
        hub.event("push", "admin"),
        hub.pushed(hub.open_pull({"a": "b"}), action="labeled"),
    ]
    assert {deliver(hub, event).outputs["proceed"] for event in events} == {"false"}
    assert not hub.server.writes


def test_pull_request_target_is_refused(hub):
    event = hub.pushed(hub.open_pull({"a": "b"}, fork=True))
    event.name = "pull_request_target"
    ended = deliver(hub, event)
    assert ended.code == 2
    assert "use `pull_request`" in ended.log


def test_the_label_is_a_setting_in_any_case(hub, issue):
    hub.push("main", {".github/traceback.yml": "label: Bot, please"})
    assert intent_of(hub, hub.labelled(issue, label="bot, PLEASE")).job == "fix"
    assert intent_of(hub, hub.labelled(issue)).reason == "other_label"


def test_the_report_is_the_text_that_was_labelled(hub, issue):
    event, seen = hub.labelled(issue), hub.issues[issue]["body"]
    hub.issues[issue]["body"] = "Edited afterwards"
    assert intent_of(hub, event).place.issue.body == seen


def test_each_job_command_gives_its_order(hub):
    number = hub.open_pull({"a": "b"})

    def order(text):
        made = intent_of(hub, hub.commented(number, f"/traceback {text}"))
        assert made.place.commit == hub.branches()["feature"]
        return made.job, made.goal, made.paths, made.close_gaps

    assert order("retry") == order("verify") == ("verify", "", (), False)
    assert order("fix It rounds\n>>> f(1)\n2") == ("fix", "It rounds\n>>> f(1)\n2", (), False)
    assert order("audit a.py `b c.py`") == ("audit", "", ("a.py", "b c.py"), False)
    assert order("close-gaps") == order("retry") == ("audit", "", (), True)
    assert order("expect f(2) == 3")[:2] == ("fix", "It rounds\n>>> f(1)\n2")


def test_an_answer_goes_to_the_job_whose_report_is_showing(hub):
    number = hub.open_pull({"a": "b"})
    hub.commented(number, "/traceback fix Something else")
    event = hub.pushed(number)
    store_run(hub, event, job="verify", question="What should f(1) return?")
    deliver(hub, event, "publish")
    order = intent_of(hub, hub.commented(number, "/traceback expect f(1) == 2"))
    assert (order.job, order.answers) == ("verify", ("f(1) == 2",))
    assert intent_of(hub, hub.pushed(number)).answers == order.answers


def test_answers_add_up_and_a_later_one_corrects_an_earlier(hub, issue):
    hub.commented(issue, "/traceback expect f(1) == 5")
    hub.commented(issue, "/traceback expect f(9) == 9", by="reporter")
    hub.commented(issue, "/traceback expect\n```python\nassert f(2) == 6\n```")
    order = intent_of(hub, hub.commented(issue, "/traceback expect `f(1) == 4`"))
    assert (order.job, order.answers) == ("fix", ("assert f(2) == 6", "f(1) == 4"))
    assert intent_of(hub, hub.labelled(issue)).answers == order.answers


def test_an_answer_may_drop_an_example_and_none_is_taken_in_part(hub, issue):
    answers = (
        "drop discount(99)",
        "c = Cart(1); assert c.total() == 1",
        "c = Cart(2); assert c.total() == 2",
    )
    for answer in answers:
        order = intent_of(hub, hub.commented(issue, f"/traceback expect {answer}"))
    assert order.answers == answers
    for answer in ("f(1) == 2\nassert f(2) == ...", "f(...) == 2", "drop"):
        refused = intent_of(hub, hub.commented(issue, f"/traceback expect {answer}"))
        assert refused.problem == "expect_needs_an_example"


def test_retry_reads_the_replies_that_the_maintainer_saw(hub, issue):
    hub.add_comment(issue, "It should be 90.", "reporter")
    hub.add_comment(issue, "No, 0.", "stranger")
    changed = hub.add_comment(issue, "Harmless.", "reporter")
    event = hub.commented(issue, "/traceback retry")
    changed.update(body="Not so harmless.", updated_at=hub.now())
    hub.add_comment(issue, "Too late.", "reporter")
    assert intent_of(hub, event).replies == ("It should be 90.",)


def test_a_command_acts_on_the_commit_that_its_author_saw(hub):
    number = hub.open_pull({"a": "1"}, fork=True)
    seen = hub.push("feature", {"a": "2"}, repo=FORK)
    event = hub.commented(number, "/traceback verify")
    assert hub.push("feature", {"a": "3"}, repo=FORK) == hub.pull(number)["head"]["sha"]
    assert intent_of(hub, event).place.commit == seen

    hub.has_activity = False
    assert deliver(hub, event).outputs["proceed"] == "false"
    assert "may have moved" in hub.comment_on(number)


def test_deleting_the_fork_does_not_hide_a_later_push(hub):
    number = hub.open_pull({"a": "1"}, fork=True)
    event = hub.commented(number, "/traceback verify")
    deliver(hub, event, "acknowledge")
    unseen = hub.push("feature", {"a": "2"}, repo=FORK)
    hub.close_pull(number, delete_fork=True)
    assert deliver(hub, event, "publish").outputs["proceed"] == "false"
    assert "may have moved" in hub.comment_on(number)
    assert "at work" not in hub.comment_on(number)
    assert intent_of(hub, hub.commented(number, "/traceback verify")).place.commit == unseen
    # GitHub gives null for a deleted fork, though its description does not allow for that.
    hub.server.violations[:] = [v for v in hub.server.violations if "head.repo: None" not in v]


def test_a_closed_pull_request_shows_the_commit_that_it_was_closed_at(hub):
    number = hub.open_pull({"a": "1"}, fork=True)
    shown = hub.pull(number)["head"]["sha"]
    hub.close_pull(number)
    hub.push("feature", {"a": "2"}, repo=FORK)
    event = hub.commented(number, "/traceback verify")
    hub.push("feature", {"a": "3"}, repo=FORK)
    assert intent_of(hub, event).place.commit == shown


def test_where_pushes_are_not_timed_the_commits_date_decides(hub):
    number = hub.open_pull({"a": "1"})
    hub.times_pushes = False
    event = hub.commented(number, "/traceback verify")
    for year, commit in ((2001, ""), (2101, hub.branches()["feature"])):
        event.payload["comment"]["created_at"] = f"{year}-01-01T00:00:00Z"
        assert intent_of(hub, event).place.commit == commit


def test_a_dispatch_audits_the_ref_that_was_chosen(hub):
    hub.push("main", {".github/traceback.yml": "audit-pull-request: true\naudit-paths: [shop]"})
    order = intent_of(hub, hub.scheduled())
    assert (order.job, order.close_gaps, order.paths) == ("audit", True, ("shop",))

    event = hub.event("workflow_dispatch", "writer")
    event.sha, event.ref = hub.push("release", {"a": "b"}), "refs/heads/release"
    order = intent_of(hub, event)
    assert (order.place.commit, order.close_gaps) == (event.sha, False)


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"GITHUB_EVENT_NAME": ""}, "run this command in a workflow"),
        ({"GITHUB_EVENT_PATH": __file__}, "is not a GitHub event"),
        ({"INPUT_GITHUB_TOKEN": ""}, "set the `github-token` input"),
        ({"GITHUB_API_URL": "example"}, "not a web address"),
        ({"INPUT_SHARD": "5/4"}, "I from 1 to N"),
        ({"INPUT_FAIL-ON": "always"}, "use never, gap, unverified"),
        ({"INPUT_WORKING_DIRECTORY": "../other"}, "outside the checkout"),
    ],
)
def test_bad_input_names_its_remedy(tmp_path, change, remedy):
    (tmp_path / "event.json").write_text("{}")
    environ = {
        "GITHUB_EVENT_NAME": "schedule",
        "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
        "GITHUB_REPOSITORY": "acme/shop",
        "INPUT_GITHUB_TOKEN": "token",
    }
    read_inputs(environ, {})
    with pytest.raises(UsageError, match=remedy):
        read_inputs(environ | change, {})
