"""GitHub fails in the ways that it really does."""

import time

import pytest

from tests.support.github.hub import READ_TOKEN, WRITE_TOKEN
from tests.support.github.runner import deliver, obeyed, store_run
from tests.support.github.server import API, Fault
from tests.support.github.shop import REPAIR
from traceback_bot.domain.errors import UsageError
from traceback_bot.github.client import Client, Refused
from traceback_bot.github.tickets import labelled_tickets


def test_a_write_whose_reply_is_lost_happens_once(hub, issue):
    hub.server.faults += [
        Fault("post .*/pulls", 502, carried_out=True),
        Fault("post .*/comments", None, carried_out=True),
        Fault("post .*/check-runs", 500, carried_out=True),
        Fault("post .*/git-receive-pack", 502, carried_out=True),
    ]
    event = hub.labelled(issue)
    store_run(hub, event, patch=REPAIR)
    assert deliver(hub, event, "publish").outputs["pull-request"] == "2"
    assert (len(hub.pulls), len(hub.checks), len(hub.bot_comments(issue))) == (1, 1, 1)


def test_a_request_that_never_arrived_is_sent_again(hub, issue):
    event = hub.labelled(issue)
    deliver(hub, event, "acknowledge")
    patterns = ("get .*/permission", "get .*/info/refs", "post .*/pulls", "delete .*/comments")
    hub.server.faults += [Fault(pattern, 503) for pattern in patterns]
    store_run(hub, event, patch=REPAIR)
    assert deliver(hub, event, "publish").code == 0
    assert hub.pulls[2]["html_url"] in hub.comment_on(issue)


@pytest.mark.parametrize("kind", ["secondary", "too many", "primary"])
def test_a_rate_limit_is_waited_out(hub, issue, kind):
    until = int(time.time()) + 1
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": until}
    code, headers = {
        "secondary": (403, {"retry-after": 1}),
        "too many": (429, {"retry-after": 1}),
    }.get(kind, (403, spent))
    hub.server.faults.append(Fault("post .*/comments$", code, "API rate limit exceeded", headers))
    assert deliver(hub, hub.commented(issue, "/traceback status")).code == 0
    assert time.time() >= until
    assert "no job is running" in hub.comment_on(issue)


def test_a_long_rate_limit_is_reported_instead(hub, issue):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000}
    hub.server.faults.append(Fault("get", 403, "API rate limit exceeded", headers))
    ended = deliver(hub, hub.labelled(issue))
    assert (ended.code, ended.outputs["reason"]) == (5, "rate_limited")


def test_retries_come_to_an_end(hub, issue):
    hub.server.faults.append(Fault("get", 429, headers={"retry-after": 0}, times=99))
    ended = deliver(hub, hub.labelled(issue))
    assert (ended.code, ended.outputs["reason"]) == (5, "github_unavailable")


def test_the_comment_is_posted_even_while_check_runs_are_down(hub, issue):
    hub.server.faults.append(Fault("get .*/check-runs", 429, headers={"retry-after": 0}, times=99))
    event = hub.labelled(issue)
    store_run(hub, event, patch=REPAIR)
    assert deliver(hub, event, "publish").outputs["reason"] == "github_unavailable"
    assert hub.pulls[2]["html_url"] in hub.comment_on(issue)


@pytest.mark.parametrize(
    ("token", "remedy"),
    [("expired-token", "`github-token`"), (READ_TOKEN, "`permissions`")],
    ids=["expired", "read"],
)
def test_a_token_that_will_not_do_gets_one_sentence(hub, issue, token, remedy):
    ended = deliver(hub, hub.commented(issue, "/traceback help"), token=token)
    (error,) = obeyed(ended.log)
    assert (ended.code, error.startswith("::error"), remedy in error) == (5, True, True)


def test_a_reply_that_is_not_the_apis_ends_in_one_error(hub, issue):
    hub.server.faults.append(Fault("get .*/permission", 200, headers={"Content-Type": "text/html"}))
    ended = deliver(hub, hub.labelled(issue))
    assert (ended.code, "answers with a web page" in ended.log) == (2, True)

    hub.server.faults.append(Fault("get .*/comments", 200, "##[error]not a list"))
    ended = deliver(hub, hub.labelled(issue))
    assert (ended.outputs["reason"], len(obeyed(ended.log))) == ("internal_error", 1)


def test_a_comment_that_was_just_deleted_is_posted_anew(hub, issue):
    deliver(hub, hub.commented(issue, "/traceback help"))
    hub.server.faults.append(Fault("patch", meanwhile=hub.comments.clear))
    deliver(hub, hub.commented(issue, "/traceback status"))
    assert "no job is running" in hub.comment_on(issue)


def test_two_jobs_that_post_at_once_leave_one_comment(hub, issue):
    first = hub.labelled(issue)
    deliver(hub, first, "acknowledge")
    theirs = hub.comments.pop()
    hub.server.faults.append(
        Fault("post .*/comments$", meanwhile=lambda: hub.comments.append(theirs))
    )
    second = hub.labelled(issue)
    deliver(hub, second, "acknowledge")
    assert all(f"runs/{event.run_id}" in hub.comment_on(issue) for event in (first, second))


def test_a_commit_that_lands_during_the_push_is_not_overwritten(hub, issue):
    def commit():
        landed.append(hub.push("traceback/fix-1", {"NOTES": "mine"}))

    landed, event = [], hub.labelled(issue)
    hub.server.faults.append(Fault("post .*/git-receive-pack", meanwhile=commit))
    store_run(hub, event, patch=REPAIR)
    deliver(hub, event, "publish")
    assert [hub.branches()["traceback/fix-1"]] == landed
    assert "could not be pushed" in hub.comment_on(issue)


@pytest.mark.parametrize("fault", ["none", "damaged", "newer", "commit", "job", "no patch"])
def test_evidence_that_does_not_fit_is_never_published(hub, issue, fault):
    event = hub.labelled(issue)
    changes = {
        "commit": {"commit": "a" * 40},
        "job": {"job": "verify"},
        "newer": {"schema_version": 2},
    }
    if fault != "none":
        folder = store_run(hub, event, patch=b"x", **changes.get(fault, {}))
    if fault == "damaged":
        (folder.path / "result.json").write_text('{"schema": 1, "run"')
    if fault == "no patch":
        folder.diff().unlink()
    ended = deliver(hub, event, "publish")
    assert (ended.code, ended.outputs["reason"]) == (
        5,
        "no_evidence" if fault == "none" else "bad_evidence",
    )
    assert "Failed" in hub.comment_on(issue)
    assert "Failed" in ended.summary


def test_labelled_issues_become_tickets(hub):
    for title, labels in (("First", ["traceback"]), ("Other", ["bug"]), ("Second", ["traceback"])):
        hub.open_issue(title, None, labels=labels)
    environ = {"GITHUB_API_URL": hub.url + API, "GH_TOKEN": READ_TOKEN}
    tickets = labelled_tickets("acme/shop", "traceback", environ)
    assert [(ticket.number, ticket.title) for ticket in tickets] == [(1, "First"), (3, "Second")]
    with pytest.raises(UsageError, match="check the name"):
        labelled_tickets("acme/typo", "traceback", environ)


def test_the_stand_in_refuses_what_github_refuses(hub, issue):
    client, repo = Client(hub.url + API, WRITE_TOKEN), "/repos/acme/shop"
    mark = {
        "path": "a",
        "start_line": 1,
        "end_line": 1,
        "annotation_level": "notice",
        "message": "m",
    }
    output = {"title": "t", "summary": "s", "annotations": [mark] * 51}
    hub.open_pull({"a": "b"})
    for path, body, why in [
        (f"issues/{issue}/comments", {"body": "x" * 65537}, "too long"),
        ("pulls", {"title": "t", "body": "b", "head": "feature", "base": "main"}, "already exists"),
        ("pulls", {"title": "t", "body": "b", "head": "main", "base": "main"}, "No commits"),
        ("check-runs", {"name": "n", "head_sha": "main", "output": output}, "annotations"),
        (f"issues/{issue}/reactions", {"content": "wave"}, "not one of"),
    ]:
        with pytest.raises(Refused, match=why):
            client.write("POST", f"{repo}/{path}", body)
    assert len(hub.server.violations) == 2  # the last two are against the description
    hub.server.violations.clear()
