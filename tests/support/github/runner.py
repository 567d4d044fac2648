"""Plays the Actions runner: gives an event to the bot, and reads what the step left."""

import contextlib
import io
import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.github.hub import READ_TOKEN, REPOSITORY, WRITE_TOKEN
from tests.support.github.server import API
from tests.support.projects import git, write_files
from traceback_bot.domain.project import Snapshot
from traceback_bot.domain.result import DoneTest, Result
from traceback_bot.domain.status import Status
from traceback_bot.github.events import interpret
from traceback_bot.github.runner import Runner, Secrets, read_inputs
from traceback_bot.github.session import Session
from traceback_bot.github.steps import take_step
from traceback_bot.store.runs import RunFolder


@dataclass
class Ended:
    code: int
    log: str
    outputs: dict
    summary: str


def temp_of(hub, event):
    return hub.folder / "runs" / str(event.run_id)


def environment(hub, event, token=WRITE_TOKEN, **inputs):
    temp = temp_of(hub, event)
    temp.mkdir(parents=True, exist_ok=True)
    files = Path(tempfile.mkdtemp(dir=temp))
    (files / "event.json").write_text(json.dumps(event.payload))
    (files / "output").touch()
    (files / "summary").touch()
    return {
        "GITHUB_ACTIONS": "true",
        "GITHUB_API_URL": hub.url + API,
        "GITHUB_SERVER_URL": hub.url,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_EVENT_NAME": event.name,
        "GITHUB_EVENT_PATH": str(files / "event.json"),
        "GITHUB_SHA": event.sha,
        "GITHUB_REF": event.ref,
        "GITHUB_RUN_ID": str(event.run_id),
        "GITHUB_WORKSPACE": str(hub.folder / "workspace"),
        "GITHUB_OUTPUT": str(files / "output"),
        "GITHUB_STEP_SUMMARY": str(files / "summary"),
        "RUNNER_TEMP": str(temp),
        "TRACEBACK_WORKERS": "1",
        "INPUT_GITHUB_TOKEN": token,
        "INPUT_PYTHON": sys.executable,
        **{f"INPUT_{name.upper()}": value for name, value in inputs.items()},
    }


def check_out(hub):
    """Shallow, and with the default branch alone, as actions/checkout leaves it."""
    git(hub.folder, "clone", "--quiet", "--depth=1", hub.bare.as_uri(), "workspace")
    return hub.folder / "workspace"


def deliver(hub, event, step="all", env=None, **inputs):
    """In this process, which saves starting the bot for each step."""
    environ = environment(hub, event, **inputs) | (env or {})
    with contextlib.redirect_stdout(io.StringIO()) as log:
        code = take_step(step, environ)
    return ended(environ, code, log.getvalue())


def command_for(hub, event, *arguments, env=None, **inputs):
    """The real command, as keywords for `subprocess`."""
    return {
        "args": [sys.executable, "-m", "traceback_bot", "github", *arguments],
        "env": {**os.environ, **environment(hub, event, **inputs), **(env or {})},
        "text": True,
    }


def ended(environ, code, log):
    text = Path(environ["GITHUB_OUTPUT"]).read_text()
    rows = re.findall(r"(?ms)^([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", text)
    outputs = {name: short or long for name, short, _, long in rows}
    return Ended(code, log, outputs, Path(environ["GITHUB_STEP_SUMMARY"]).read_text())


def obeyed(log):
    """The workflow commands that a runner would act on."""
    commands, resume = [], None
    for line in re.split(r"[\r\n]", log):
        if resume:
            resume = None if line.strip() == resume else resume
        elif line.startswith("::stop-commands::"):
            resume = f"::{line.rpartition(':')[2]}::"
        elif line.lstrip().startswith("::") or "##[" in line:
            commands.append(line)
    assert resume is None, "later steps could not use workflow commands"
    return commands


def diff_of(hub, commit, files):
    """A value of None deletes the file."""
    git(hub.desk, "fetch", "--quiet", hub.bare, commit)
    git(hub.desk, "checkout", "--quiet", "--detach", commit)
    write_files(hub.desk, {name: text for name, text in files.items() if text is not None})
    for name in (name for name, text in files.items() if text is None):
        (hub.desk / name).unlink()
    git(hub.desk, "add", "--all")
    git(hub.desk, "diff", "--cached", "--binary", f"--output={hub.folder}/made.diff")
    git(hub.desk, "reset", "--quiet", "--hard")
    return (hub.folder / "made.diff").read_bytes()


def intent_of(hub, event):
    """What the bot takes an event to ask for."""
    environ = environment(hub, event, token=READ_TOKEN)
    secrets = Secrets(environ)
    return interpret(Session(read_inputs(environ, {}), environ, Runner({}, secrets), secrets))


def store_run(
    hub, event, result=None, *, patch=None, commit=None, sources=None, scope="", **fields
):
    """Leaves the evidence of a run step, so that publishing can be tested without a job.

    `patch` is a diff, or the files to make one from.
    """
    commit = commit or event.payload.get("pull_request", {}).get("head", {}).get("sha", event.sha)
    folder = RunFolder(temp_of(hub, event) / "traceback-evidence" / f"traceback{scope}.evidence")
    folder.path.mkdir(parents=True, exist_ok=True)
    if patch:
        folder.diff().write_bytes(diff_of(hub, commit, patch) if isinstance(patch, dict) else patch)
    known = {"snapshot": Snapshot(head=commit, commit=commit), "patch": "x" if patch else None}
    folder.save_result((result or VERIFIED).model_copy(update=known | fields))
    folder.save_sources(sources or {})
    return folder


VERIFIED = Result(
    run="20261201-000000-abcdef",
    job="fix",
    status=Status.VERIFIED,
    reason="verified",
    message="The patch meets every condition that was checked.",
    title="Exactly 100 must get the discount",
    tests_passed=4,
    done_test=DoneTest(
        id="tests/test_pricing.py::test_exactly_100",
        tests=("tests/test_pricing.py::test_exactly_100",),
        before="assert 100 == 90",
        passes_after=True,
    ),
)
