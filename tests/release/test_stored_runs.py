"""Runs that earlier code stored open whole, and resume. Never regenerate `fixtures/stored/`.

`31cc687/` is the release's. `1/` is from before it, and has a model in every role.
"""

import json
import shutil

import pytest

from tests.release.stored import PRICING, copy_replacing, holds
from tests.support.projects import FIXTURES, traceback, traceback_json
from traceback_bot import api
from traceback_bot.store import history
from traceback_bot.store.files import home

EARLIER = FIXTURES / "stored" / "1"
FINISHED = ["fix", "model", "answered", "asking", "verify", "audit", "shard-1"]


def stored_result(run):
    result = json.loads((home() / "runs" / run / "result.json").read_text())
    return result | {"patch": result["patch"] and str(home() / "runs" / run / "patch.diff")}


def interrupt(run, kind, step=None):
    """Leaves the run as a kill just after that event would have, and gives how it had ended."""
    folder, ending = home() / "runs" / run, stored_result(run)
    lines = (folder / "journal.jsonl").read_text().splitlines(keepends=True)
    events = [(event["kind"], event.get("step")) for event in map(json.loads, lines)]
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "journal.jsonl").write_text("".join(lines[: events.index((kind, step)) + 1]))
    return ending


def finished_steps(run):
    events = map(json.loads, (home() / "runs" / run / "journal.jsonl").read_text().splitlines())
    return [event["step"] for event in events if event["kind"] == "step_finished"]


def test_finished_runs_are_listed_and_shown_whole(repo):
    assert {*FINISHED, "uncommitted"} <= {result.run for result in api.runs()}
    for run in FINISHED:
        assert holds(json.loads(api.show(run).to_json()), stored_result(run)), run


@pytest.mark.parametrize("run", ["fix", "verify", "audit"])
def test_resuming_a_finished_run_changes_nothing(repo, run):
    before = api.show(run)
    assert api.resume(run) == before


def test_a_finished_fix_is_printed_and_applies(repo):
    assert "+    if amount >= 100:" in traceback("show", "fix").stdout
    api.apply("fix")
    assert "amount >= 100" in (repo / PRICING).read_text()


@pytest.mark.parametrize(
    ("run", "kind", "step"),
    [
        ("fix", "step_finished", "0/define_done/plan 0.0"),
        ("fix", "step_finished", "0/close_gaps/ask search"),
        ("fix", "step_finished", "0/audit/confirm kills"),
        ("answered", "step_finished", "1/audit/change"),
        ("model", "model_replied", "0/repair/propose 1"),
    ],
)
def test_an_interrupted_fix_ends_as_it_would_have(repo, model_server, run, kind, step):
    ending = interrupt(run, kind, step)
    done = finished_steps(run)
    assert api.show(run).status is None
    result = api.resume(run)
    assert (result.status, result.diff) == (api.Status.VERIFIED, ending["diff"]), result.message
    assert (result.model_calls, model_server.requests) == (ending["model_calls"], [])
    assert [finished_steps(run).count(name) for name in done] == [1] * len(done)


@pytest.mark.parametrize(
    ("run", "step"),
    [("verify", "0/audit/change"), ("audit", "0/audit/from 0")],
)
def test_an_interrupted_check_ends_as_it_would_have(repo, run, step):
    ending = interrupt(run, "step_finished", step)
    result = api.resume(run)
    assert (result.status, result.reason) == (ending["status"], ending["reason"]), result.message
    survivors = {each["id"] for each in ending["audit"]["mutants"] if each["verdict"] == "survived"}
    assert survivors and survivors <= {mutant.id for mutant in result.audit.gaps}


def test_a_killed_run_goes_on_from_its_copy_of_uncommitted_work(repo):
    (repo / PRICING).write_text("The checkout has moved on.\n")
    result = api.resume("uncommitted")
    assert (result.status, result.snapshot.dirty) == (api.Status.VERIFIED, True), result.message
    assert "+    if amount >= 100:" in result.diff


def test_a_stored_question_can_be_answered(repo):
    result = api.resume("asking", expect=["discounted(100) == 90"])
    assert (result.status, result.diff) == (api.Status.VERIFIED, stored_result("answered")["diff"])


def test_stored_shards_merge(repo):
    _, merged = traceback_json("merge", "shard-1", "shard-2")
    whole = stored_result("audit")["audit"]["mutants"]
    verdicts = [
        {m["id"]: m["verdict"] for m in each} for each in (merged["audit"]["mutants"], whole)
    ]
    assert verdicts[0] == verdicts[1] != {}


@pytest.fixture
def earlier_runs(repo, places):
    for run in ("finished", "interrupted"):
        server = {"http://127.0.0.1:9/v1": places["/stored/server"]}
        copy_replacing(EARLIER / run, home() / "runs" / run, places | server)


def test_a_run_from_before_the_release_is_shown_whole(earlier_runs):
    assert holds(json.loads(api.show("finished").to_json()), stored_result("finished"))


def test_a_run_from_before_the_release_resumes_with_no_model_call(earlier_runs, model_server):
    assert api.show("interrupted").status is None
    resumed, finished = api.resume("interrupted"), api.show("finished")
    assert (resumed.status, resumed.model_calls) == (api.Status.VERIFIED, finished.model_calls)
    assert (resumed.diff, resumed.held_out) == (finished.diff, finished.held_out)
    assert (resumed.flagged_tests, model_server.requests) == (finished.flagged_tests, [])


def test_the_audit_history_opens(repo):
    (entry,) = history.entries()
    assert (entry.run, entry.repo, entry.killed, entry.counted) == ("audit", str(repo), 13, 19)
    shutil.copy(EARLIER / "history.jsonl", home())
    assert [(entry.score, entry.dirty) for entry in history.entries()] == [(50, False), (80, True)]


@pytest.mark.parametrize(
    ("run", "file", "key"),
    [("fix", "result.json", "schema"), ("uncommitted", "journal.jsonl", "format")],
)
def test_a_newer_format_is_refused_and_left_alone(repo, run, file, key):
    path = home() / "runs" / run / file
    newer = path.read_text().replace(f'"{key}": 1', f'"{key}": 999', 1)
    path.write_text(newer)
    for command in ("show", "resume"):
        ended = traceback(command, run)
        assert ended.returncode == 2 and "upgrade Traceback" in ended.stderr
    assert path.read_text() == newer
