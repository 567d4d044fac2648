"""Each end that is not Verified names an action, on every surface, that the surface really has.

tests/jobs/test_going_on.py carries each kind of action out.
"""

import ast
import html
import io
import re
import shlex
from typing import get_args

import pytest
import typer.main
from rich.console import Console

from tests.support.projects import ROOT
from tests.support.results import full_result, mutant, store_run
from traceback_bot.cli.main import build_app
from traceback_bot.config.load import load_settings
from traceback_bot.domain import errors
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.proposal import Tokens
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import GapReason, Status
from traceback_bot.github.commands import VERBS, find_command
from traceback_bot.report.markdown.pages import Context, report
from traceback_bot.report.next_steps import next_steps
from traceback_bot.report.terminal import print_result
from traceback_bot.web.server import create_app
from traceback_bot.web.supervisor import RESUMABLE, Supervisor

COMMANDS = typer.main.get_command(build_app()).commands
SPENT = {"model_calls": 3, "tokens": Tokens(prompt=900), "cost": 0.004, "seconds": 61.0}


def halts():
    """Those that the source raises by name, those that the manual lists, and a later release's."""
    found = {(None, "unfinished"), (Status.BLOCKED, "new"), (Status.FAILED, "new")}
    for file in (ROOT / "bot/traceback_bot").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str(reason)), *_]):
                    if status := getattr(getattr(errors, name, None), "status", None):
                        found.add((status, reason))
    manual = (ROOT / "docs/statuses.md").read_text()
    for status in (Status.BLOCKED, Status.LIMIT, Status.FAILED):
        label = status.label.removesuffix(" reached")
        rows = re.findall(rf"(?m)^\| {label} \| ([^|]+) \| [^|]+ \|$", manual)
        assert rows, label
        found |= {(status, reason) for reason in re.findall(r"`(\w+)`", " ".join(rows))}
    return sorted(found, key=str)


def every_end():
    asks = {"question": "Which call?", "snippet": "from a import f\nassert f(1) == ..."}
    for status, reason in halts():
        yield {"job": "fix", "status": status, "reason": reason, **SPENT}
        yield {"job": "audit", "status": status, "reason": reason, **SPENT}
    yield {"job": "fix", "status": Status.BLOCKED, "reason": "no_example", **asks}
    yield {"job": "fix", "status": Status.LIMIT, "reason": "no_repair", "answers": ("f(1) == 2",)}
    gaps = {"audit": Audit(mutants=(mutant("100", "99"),))}
    for reason in get_args(GapReason):
        for job in ("fix", "verify", "audit"):
            for more in ({}, gaps, {"patch": "patch.diff"}, {"out_of_time": True}):
                yield {"job": job, "status": Status.GAP, "reason": reason, **more}
    pins = {"question": "Do they pin it?", "snippet": "outdated t.py::t", "patch": "patch.diff"}
    for more in (asks, pins):
        yield {"job": "fix", "status": Status.GAP, "reason": "needs_answer", **more}


ENDS = [Result(run=f"r{number}", **fields) for number, fields in enumerate(every_end())]


def in_the_terminal(result, _):
    stream = io.StringIO()
    print_result(result, Console(file=stream, width=100), {})
    typed = [shlex.split(line) for line in re.findall(r":  traceback (.*)", stream.getvalue())]
    for name, *arguments in typed:
        COMMANDS[name].make_context(name, list(arguments))
    return [words for words in typed if words[0] in ("resume", "retry") and words[1] == result.run]


def in_a_comment(result, _, context=Context(commands=True)):  # noqa: B008
    text = report(result, {}, context)
    assert "`traceback " not in text
    for setting in re.findall(r"set `([\w-]+: [^`]+)`", text):
        prices = "prices: {NAME: {prompt: 1, answer: 1}}"
        load_settings(None, text=f"{setting}\n{prices}".encode(), environ={})
    verbs = [find_command(said).verb for said in re.findall(r"`(/traceback [^`]+)`", text)]
    assert set(verbs) <= set(VERBS)
    return [verb for verb in verbs if verb in ("retry", "expect")]


def in_a_pull_request(result, client):
    if result.job != "fix":
        return in_a_summary(result, client)
    return in_a_comment(result, client, Context(is_a_proposal=True))


def in_a_summary(result, _):
    text = report(result, {}, Context())
    assert "`/traceback" not in text
    return re.findall(r"run the workflow again\.", text)


def on_the_page(result, client):
    page = html.unescape(client.get(f"/runs/{result.run}").text).partition("<main")[2]
    forms = re.findall(r'(?s)<form[^>]* data-action="([^"]+)">(.*?)</form>', page)
    for action, form in forms:
        client.application.url_map.bind("localhost").match(action, "POST")
        assert set(re.findall(r'name="(\w+)" data-setting', form)) <= {*RESUMABLE, "allow"}
    return [action for action, form in forms if "primary" in form or 'name="expect"' in form]


@pytest.mark.parametrize(
    "surface", [in_the_terminal, in_a_comment, in_a_pull_request, in_a_summary, on_the_page]
)
def test_every_end_names_an_action_that_the_surface_has(surface, tmp_path):
    assert len({end.reason for end in ENDS}) > 50
    if surface is on_the_page:
        for end in ENDS:
            store_run(end, repo=tmp_path)
    client = create_app(Supervisor(tmp_path, {}), "secret").test_client()
    assert [(end.job, end.reason) for end in ENDS if not surface(end, client)] == []


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({"reason": "time_limit"}, "resume r1 --time-limit 3m"),
        ({"status": Status.GAP, "out_of_time": True}, "resume r1 --time-limit 3m"),
        ({"reason": "call_limit"}, "resume r1 --max-calls 6"),
        ({"reason": "token_limit"}, "resume r1 --max-tokens 1800"),
        ({"reason": "cost_limit"}, "resume r1 --max-cost 0.01"),
        ({"reason": "no_repair"}, "resume r1 --model NAME"),
        ({"reason": "shared_limit"}, "retry r1"),
        ({"status": Status.FAILED, "reason": "rate_limited"}, "resume r1"),
        ({"status": Status.BLOCKED, "reason": "suite_does_not_start"}, "retry r1"),
        ({"status": Status.BLOCKED, "reason": "file_not_allowed"}, "retry r1 --allow GLOB"),
        ({"question": "?", "snippet": "outdated t.py::t"}, "resume r1 --expect yes"),
        ({"question": "?", "snippet": "import a\nassert a.f() == 1"}, "resume r1 --expect yes"),
        ({"question": "?", "snippet": "import a\nassert a.f() == ..."}, "resume r1 --expect VALUE"),
    ],
)
def test_the_first_action_is_one_that_can_change_the_outcome(fields, command):
    result = Result(run="r1", job="fix", **{"status": Status.LIMIT, **SPENT, **fields})
    assert next_steps(result)[0].command == f"traceback {command}"


def test_a_verified_run_asks_for_nothing():
    result = full_result().model_copy(update={"status": Status.VERIFIED, "question": None})
    assert not in_a_comment(result, None) and not in_the_terminal(result, None)
