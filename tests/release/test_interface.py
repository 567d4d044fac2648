"""A program that was written against commit 31cc687 keeps working. Never edit `31cc687.json`."""

import re

import pytest

from tests.release import interface
from tests.release.stored import released
from tests.support.github.hub import Hub
from tests.support.github.runner import deliver
from tests.support.github.server import serving
from tests.support.projects import traceback
from traceback_bot.web.server import create_app
from traceback_bot.web.supervisor import Supervisor

RELEASED = released()


@pytest.fixture(scope="module")
def today():
    return interface.describe()


@pytest.mark.parametrize("part", ["commands", "settings", "records", "api", "action", "routes"])
def test_all_that_was_released_is_still_there(today, part):
    assert RELEASED[part]
    assert [fact for fact in RELEASED[part] if fact not in today[part]] == []


def test_a_released_call_needs_nothing_more():
    known = {*RELEASED["api"], *RELEASED["commands"], "input", *interface.RECORDS, "Settings"}
    added = set(interface.required()) - set(RELEASED["required"])
    owners = {fact: re.match(r"(?:api\.)?([\w-]+)", fact)[1] for fact in added}
    assert [fact for fact, owner in owners.items() if owner in known] == []


@pytest.mark.parametrize("name", interface.PRINTING)
def test_a_command_still_prints_each_key(repo, tmp_path, name):
    keys, printed = RELEASED["printed"][name], interface.printed_keys(name, repo, tmp_path)
    assert keys
    assert [key for key in keys if key not in printed] == []


def test_the_pages_and_downloads_of_stored_runs_are_served(repo):
    client = create_app(Supervisor(repo, {}), "token").test_client()
    paths = ["/", "/live", "/strength", "/runs/fix/live", "/runs/fix/patch.diff"]
    paths += [f"/runs/{run}" for run in ("fix", "verify", "audit", "asking", "uncommitted")]
    paths += [f"/runs/fix/{name}" for name in ("unflagged.diff", "result.json", "report.html")]
    paths += ["/runs/audit/report.sarif", "/runs/audit/mutation-report.json"]
    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_the_action_takes_the_released_steps_commands_and_fail_on_words(repo, tmp_path):
    words = RELEASED["github"]
    usage = traceback("github", "--help").stdout
    assert [step for step in words["steps"] if not re.search(rf"\b{step}\b", usage)] == []
    with serving(Hub(tmp_path, repo)) as hub:
        issue = hub.open_issue("A question")
        event = hub.commented(issue, "/traceback help")
        step = deliver(hub, event, "acknowledge", fail_on=",".join(words["fail-on"]))
        assert (step.code, step.outputs["reason"]) == (0, "command"), step.log
        offered = hub.comment_on(issue)
    assert [verb for verb in words["commands"] if f"/traceback {verb}" not in offered] == []
