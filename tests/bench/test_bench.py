"""The real command, on a small project, with arms whose behaviour is known."""

import json
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.support.model_server import ModelServer, cut_off, edit, http_error
from tests.support.projects import git, traceback, write_project
from traceback_bot.bench.episode import choose_arms, settings_for
from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError

FILES = {
    "marks.py": """
        def passed(marks):
            return [mark for mark in marks if mark >= 40]


        def score(marks):
            return sum(passed(marks))
        """,
    "test_marks.py": """
        from marks import score


        def test_score():
            assert score([39, 41]) == 41
        """,
    "bugs.yaml": """
        modules:
          - file: marks.py
            setup: from marks import score
            calls: ["score([40, 50])", "score([7, 60])", "score([40])"]
            bugs:
              boundary: ["mark >= 40", "mark > 40"]
        """,
}
LINE = "    return [mark for mark in marks if mark > 40]"
REPLIES = {
    "right": edit("marks.py", LINE, LINE.replace(">", ">=")),
    "lucky": edit("marks.py", LINE, LINE.replace("40]", "40 or mark + 10 in marks]")),
    "malformed": "I would rather not say.",
    "cut-off": cut_off(),
    "down": http_error(400, "No."),
}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("marks"), FILES)


def command(repo, out, *flags):
    return ["bench", "--repo", repo, "--out", out, "--allow-unsandboxed", "--seed", 1, *flags]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_scripted_models_give_exactly_the_expected_table(repo, tmp_path):
    out = tmp_path / "out"
    models = [f"--model={name}" for name in REPLIES]
    with ModelServer(repairer=[lambda request: REPLIES[request.body["model"]]]) as server:
        flags = ["--corpus", repo / "bugs.yaml", "--base-url", server.url, "--max-calls", 2]
        ended = traceback(*command(repo, out, *flags, *models), "--json")
    assert ended.returncode == 5, ended.stderr
    metrics = json.loads(ended.stdout)
    table = {
        (arm["model"], arm["arm"]): (
            arm["survived"]["count"],
            arm["lucky_pass"]["count"],
            *arm["failed"].values(),
        )
        for arm in metrics["arms"]
    }
    rows = {
        "right": (1, 0, 0, 0, 0),
        "lucky": (0, 1, 0, 0, 0),
        "malformed": (0, 0, 1, 0, 0),
        "cut-off": (0, 0, 0, 1, 0),
    }
    modes = ("read", "stepwise", "recorded")
    assert table == {(model, mode): row for model, row in rows.items() for mode in modes}
    assert metrics["transport"]["unplayed"] == 3

    checks = metrics["instrument"]
    assert [checks[name] for name in checks if name.startswith("planted")] == [True] * 3
    assert (checks["symptom_names_its_bug"]["count"], checks["evidence_empty"]["count"]) == (0, 0)
    assert list(metrics["arms"][0]["by_distance"]) == ["1"]
    texts = {
        each["arm"]: (out / "transcripts" / f"{each['run']}.txt").read_text()
        for each in lines(out / "episodes.jsonl")
        if each["model"] == "right"
    }
    assert [mode for mode in modes if "argument marks = [40, 50]" in texts[mode]] == ["recorded"]
    assert not any("mark >= 40" in request.text for request in server.requests)
    assert traceback("bench", "--check", "--out", out).returncode == 0
    assert git(repo, "status", "--porcelain", "--ignored") == ""


def test_injected_bugs_shard_and_resume_after_a_kill(repo, tmp_path):
    out = tmp_path / "out"
    whole = command(repo, out, "--arms", "search", "--bugs", 2, "--python", sys.executable)
    argv = [sys.executable, "-m", "traceback_bot", *map(str, whole)]
    with subprocess.Popen(argv, stderr=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not list(out.glob("runs/*/journal.jsonl")):
            time.sleep(0.1)
        killed.send_signal(signal.SIGKILL)
    assert traceback(*whole, "--shard", "2/2").returncode == 0
    first, second = (bug["id"] for bug in lines(out / "corpus.jsonl"))
    assert [each["bug"] for each in lines(out / "episodes.jsonl")] == [second]
    ended = traceback(*whole)
    assert "Checks on the instrument" in ended.stdout, ended.stderr
    episodes = lines(out / "episodes.jsonl")
    assert [(each["bug"], each["arm"]) for each in episodes] == [
        (second, "search"),
        (first, "search"),
    ]
    assert all(each["status"] not in ("blocked", "failed") for each in episodes)

    changed = traceback(*whole, "--seed", 2)
    assert (changed.returncode, "whose seed was 1" in changed.stderr) == (2, True)


def test_an_outside_agent_is_judged_on_a_real_case(repo, tmp_path):
    """The release is laid out beforehand, so that nothing is downloaded."""
    files = {**FILES, "marks.py": FILES["marks.py"].replace(">=", ">")}
    write_project(tmp_path / "cases" / "boundary" / "repo", files)
    python = tmp_path / "cases" / "boundary" / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    case = {"package": "marks", "buggy": "1", "title": "40 is a pass"}
    case["report"] = "`score([40])` should be 40"
    case["oracle"] = "from marks import score\ndef test_it():\n    assert score([40, 1]) == 40\n"
    (tmp_path / "boundary.yaml").write_text(json.dumps(case))
    agent = tmp_path / "agent.py"
    agent.write_text(
        "import pathlib, sys\n"
        "assert 'should be 40' in open(sys.argv[1]).read()\n"
        "file = pathlib.Path('marks.py')\n"
        "file.write_text(file.read_text().replace('> 40', sys.argv[2]))\n"
    )
    flags = ["--corpus", tmp_path / "boundary.yaml", "--cases-in", tmp_path / "cases"]
    for name, text in {"good": ">= 40", "narrow": "> 40 or marks == [40]"}.items():
        flags += ["--agent", f"{name}={shlex.join([sys.executable, str(agent), '{report}', text])}"]
    ended = traceback(*command(repo, tmp_path / "out", *flags))
    assert ended.returncode == 0, ended.stderr
    outcomes = {each["arm"]: each["outcome"] for each in lines(tmp_path / "out/episodes.jsonl")}
    assert outcomes == {"good": "survived", "narrow": "lucky_pass"}


def test_a_folder_that_holds_other_files_is_left_alone(repo, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    ended = traceback(*command(repo, tmp_path))
    assert (ended.returncode, "has other files" in ended.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_each_protocol_can_be_an_arm():
    arms = choose_arms(["search,read"], ["a"], "on", [], "both")
    assert [arm.label for arm in arms] == ["search", "a, read, tools", "a, read, text"]
    assert [settings_for(arm, Settings()).protocol for arm in arms] == ["auto", "tools", "text"]
    with pytest.raises(UsageError, match="tools, text or both"):
        choose_arms([], ["a"], "on", [], "json")


def test_arms_are_every_model_by_mode_by_rewind():
    arms = choose_arms(["search,read"], ["a", "b"], "both", [])
    labels = ["search", "a, read", "a, read, no rewind", "b, read", "b, read, no rewind"]
    assert [arm.label for arm in arms] == labels


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ((["serch"], [], "on", []), "choose from search"),
        ((["read"], [], "on", []), "--model"),
        (([], [], "maybe", []), "on, off or both"),
        (([], [], "on", ["x=no-such-program"]), "cannot be run"),
    ],
)
def test_bad_arms_are_refused(arguments, remedy):
    with pytest.raises(UsageError, match=remedy):
        choose_arms(*arguments)
