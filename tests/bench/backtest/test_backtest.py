"""The command: which commits it verifies, what it reports, and how it goes on."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.histories import BROKEN, FIX, START, commit, head, merged, unrelated_commits
from tests.support.projects import git, traceback, traceback_json, write_files
from traceback_bot import api
from traceback_bot.bench.backtest import backtest as running
from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.workspace.project import find_project


def backtest(repo, *arguments):
    return traceback_json("backtest", "--workers", 1, "--repo", repo, *arguments)


def notes(repo, number):
    """Commits that are quick to verify."""
    return [commit(repo, {"NOTES.md": f"Note {n}\n"}, f"Write note {n}") for n in range(number)]


def every_file(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def test_verifies_each_commit_against_its_parent_and_leaves_the_checkout_alone(make_project):
    repo = make_project(START)
    root, [note] = head(repo), notes(repo, 1)
    breaks = commit(repo, {"post.py": BROKEN.replace("5", "6")})
    write_files(repo, {"post.py": "uncommitted work, which does not even parse"})
    before = every_file(repo)
    code, report = backtest(repo, "--last", 5)
    assert every_file(repo) == before
    assert code == 0
    assert [row["commit"] for row in report["commits"]] == [breaks, note, root]
    first, second, third = report["commits"]
    assert (first["status"], first["reason"]) == ("verification_gap_remains", "evidence_against")
    result = api.show(first["run"])
    assert (result.snapshot.commit, result.base) == (breaks, note)
    assert second["status"] == "verified_within_scope"
    assert (third["run"], third["status"], third["reason"]) == (None, None, "root_commit")
    assert "caught" not in first
    summary = report["summary"]
    assert (summary["checked"], summary["not_run"], summary["caught"]) == (2, 1, None)
    assert summary["statuses"] == {"verification_gap_remains": 1, "verified_within_scope": 1}


def test_a_suite_that_does_not_start_is_counted_apart(make_project):
    repo = make_project({**START, "tests/conftest.py": "import long_gone\n"})
    commit(repo, {"post.py": BROKEN})
    code, report = backtest(repo, "HEAD")
    [row] = report["commits"]
    assert (code, row["reason"]) == (3, "suite_does_not_start")
    assert (report["summary"]["not_started"], report["summary"]["statuses"]) == (1, {})
    text = traceback("backtest", "--workers", 1, "--repo", repo, "HEAD").stdout
    assert "Counted apart" in text and "long_gone" in text


def test_a_regression_is_verified_and_judged(make_project):
    repo = make_project(START)
    broke, fix = commit(repo, {"post.py": BROKEN}, "Tidy the fee"), commit(repo, FIX)
    before = every_file(repo)
    _, report = backtest(repo, "--regressions")
    assert every_file(repo) == before
    [row] = report["commits"]
    assert (row["commit"], row["fixed_by"]) == (broke, [fix])
    assert api.show(row["run"]).snapshot.commit == broke
    shown = api.show(row["run"]).findings[0]
    assert (row["caught"], row["caught_by"], row["headline"]) == (True, shown.id, shown.message)
    assert (report["summary"]["alarms"], report["summary"]["caught"]) == (1, 1)
    text = traceback("backtest", "--workers", 1, "--repo", repo, "--regressions").stdout
    assert text.splitlines()[1].split()[:2] == [broke[:8], fix[:8]]
    assert "Tidy the fee" in text and "Caught: 1 of 1." in text


def test_a_result_is_reused_only_with_the_same_settings_and_code(make_project, monkeypatch):
    repo = make_project(START)
    notes(repo, 1)

    def run(cache=True, **settings):
        plan = running.Plan(repo, ["HEAD"], cache=cache)
        chosen = Settings(python=sys.executable, workers=1, **settings)
        return running.run_backtest(plan, chosen, Clock(), lambda event: None).commits[0].run

    runs = [run()]
    assert run() == runs[0]
    runs += [run(seed=1), run(cache=False)]
    api.prune(days=0, keep=0)
    runs.append(run())
    monkeypatch.setattr(running, "_own_code", lambda: "a later release")
    runs.append(run())
    assert len(set(runs)) == 5


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_goes_on_after_a_kill(make_project, number):
    repo = make_project(START)
    commit(repo, {"post.py": BROKEN})
    notes(repo, 1)
    arguments = ["--last", "2", "--python", sys.executable]
    command = [sys.executable, "-m", "traceback_bot", "backtest", "--workers", "1", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *arguments], cwd=repo, **pipes) as process:
        next(line for line in process.stderr if "1/2" in line)
        os.kill(process.pid, number)
        printed = process.stdout.read()
    if number == signal.SIGTERM:
        assert (process.returncode, json.loads(printed)["stopped"]) == (130, True)
    finished = api.runs()[-1]
    code, report = backtest(repo, *arguments)
    assert (code, report["summary"]["checked"]) == (0, 2)
    assert report["commits"][0]["run"] == finished.run
    assert api.show(finished.run) == finished
    assert len(api.runs()) == 2


def test_shards_share_out_the_commits(make_project):
    repo = make_project(START)
    old, middle, new = notes(repo, 3)
    shards = [backtest(repo, "--last", 3, "--shard", f"{n}/2")[1]["commits"] for n in (1, 2)]
    assert [[row["commit"] for row in rows] for rows in shards] == [[new, old], [middle]]


def test_revisions_follow_first_parents(make_project):
    repo = make_project(START)
    [old] = unrelated_commits(repo, 1)
    inner, merge = merged(repo, {"a.py": ""})
    beside = git(repo, "rev-parse", "HEAD^").strip()
    git(repo, "tag", "--annotate", "--message", "One", "v1", old)
    choose = Commits(find_project(repo, sys.executable)).choose
    assert choose([], 3, merged=False) == [merge, beside, old]
    assert choose(["v1.."], None, merged=False) == [merge, beside]
    assert choose(["v1..main"], 1, merged=False) == [merge]
    assert choose(["HEAD^"], 2, merged=False) == [beside, old]
    assert choose(["v1", inner[:8], old], None, merged=False) == [old, inner]
    assert set(choose(["v1.."], None, merged=True)) == {merge, beside, inner}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "no commit 'nowhere'"),
        (["HEAD:post.py"], "no commit 'HEAD:post.py'"),
        (["^HEAD"], "no commit '^HEAD'"),
        (["HEAD^"], "is the first commit"),
        (["HEAD..HEAD^"], "There is no commit in"),
        (["HEAD^...HEAD"], "OLD..NEW"),
        (["--last", "0"], "--last cannot be 0"),
        (["--find-only"], "add --regressions"),
        (["--shard", "3/2"], "There is no shard"),
    ],
)
def test_bad_input_gets_one_sentence(make_project, arguments, said):
    repo = make_project(START)
    notes(repo, 1)
    ended = traceback("backtest", "--repo", repo, *arguments)
    assert ended.returncode == 2
    assert said in ended.stderr and ended.stderr.count("\n") == 1


def test_a_shallow_clone_is_told_to_fetch_the_rest(make_project, tmp_path):
    repo = make_project(START)
    notes(repo, 2)
    git(tmp_path, "clone", "--quiet", "--depth=1", repo.as_uri(), "clone")
    for arguments in (["--last", 2], ["HEAD~1"], ["--regressions"]):
        code, refusal = backtest(tmp_path / "clone", *arguments)
        assert code == 2 and "git fetch --unshallow" in refusal["message"]
