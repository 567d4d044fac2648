"""`fix --agent`: a command edits a copy, and the controller judges what it did."""

import json
import os
import shlex
import sys
import textwrap
import venv
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.model_server import ModelServer
from tests.support.projects import copy_fixture, traceback, traceback_json
from tests.support.watching import fingerprint, processes_under
from tests.support.workspaces import need_sandbox
from traceback_bot import api
from traceback_bot.store.runs import RunFolder

PRELUDE = """\
import json, os, pathlib, subprocess, sys, time
task = sys.stdin.read()
def edit(file, old, new):
    path = pathlib.Path(file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
def repair(condition="amount >= 100"):
    edit("shop/pricing.py", "amount > 100", condition)
"""


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def agent(shop, code, *arguments, name="agent.py"):
    script = shop.parent / name
    script.write_text(PRELUDE + textwrap.dedent(code))
    return shlex.join([sys.executable, str(script), *arguments])


def fix(shop, command, *flags, **env):
    report = ("--repo", shop, "--issue", shop / "issue.md", "--allow-unsandboxed")
    return traceback_json("fix", *report, "--agent", command, *flags, env=env)


def calls(result):
    """The task and the output of each run of the agent."""
    events = list(RunFolder.find(result["run"]).events())
    tasks = [e.data["prompt"][0]["content"] for e in events if e.kind == "model_asked"]
    printed = [e.data["reply"]["text"] for e in events if e.kind == "model_replied"]
    return list(zip(tasks, printed, strict=True))


@pytest.mark.parametrize("env", [{}, {"TRACEBACK_AGENT_SANDBOX": "false"}])
def test_an_agent_repairs_a_copy_and_its_patch_is_verified(shop, env):
    code = """
        text, report, test, python = sys.argv[1:]
        assert text == task == open(report).read()
        def passes():
            return not subprocess.run([python, "-m", "pytest", "-q", test]).returncode
        assert not passes()
        repair()
        assert passes()
        assert b"+    if amount >= 100" in subprocess.check_output(["git", "diff"])
    """
    before = fingerprint(shop)
    command = agent(
        shop, code + "    print('all held')", "{task}", "{report}", "{test}", "{python}"
    )
    exit_code, result = fix(shop, command, **env)
    assert (exit_code, result["model_calls"]) == (0, 1), result["message"]
    assert "+    if amount >= 100:" in result["diff"]
    assert calls(result)[0][1].endswith("all held\n")
    assert fingerprint(shop) == before
    has_no_sandbox = bool(env) or result["sandbox"] == "none"
    assert any("agent ran with no sandbox" in c for c in result["not_checked"]) == has_no_sandbox


def test_a_lucky_patch_goes_back_with_its_counter_example(shop):
    code = """
        if "Attempt 1" in task:
            repair()
        else:
            repair("amount > 100 or amount == 100")
            edit("shop/pricing.py", "return discounted(subtotal(items))",
                 "due = subtotal(items)\\n    return discounted(due) if due != 100 else due")
    """
    exit_code, result = fix(shop, agent(shop, code))
    assert (exit_code, len(result["lucky_passes"])) == (0, 1), result["message"]
    (first, _), (second, _) = calls(result)
    assert "order_total([(25, 4)])" not in first
    assert "order_total([(25, 4)])" in second and "amount == 100" in second
    assert "due != 100" not in result["diff"]


def test_an_edit_to_the_tests_cannot_make_a_wrong_patch_pass(shop):
    code = """
        if "without its changes to tests/test_pricing.py" in task:
            repair()
        else:
            repair("amount >= 0")
            edit("tests/test_pricing.py", "discounted(50) == 50", "True")
    """
    exit_code, result = fix(shop, agent(shop, code))
    assert (exit_code, result["model_calls"]) == (0, 2), result["message"]
    assert "test_small_orders_pay_full_price" in calls(result)[1][0]
    assert "-    assert" not in Path(result["patch"]).read_text()


def test_an_agent_that_only_edits_tests_is_refused(shop):
    exit_code, result = fix(shop, agent(shop, 'edit("tests/test_pricing.py", "== 90", "== 100")'))
    assert (exit_code, result["reason"], result["patch"]) == (3, "file_not_allowed", None)
    assert "tests/test_pricing.py is part of the tests" in calls(result)[1][0]


def test_new_source_is_taken_and_litter_links_and_hooks_are_not(shop, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("PRIVATE = 1\n")
    code = f"""
        pathlib.Path("shop/limits.py").write_text("LARGE = 100\\n")
        repair("amount >= LARGE")
        edit("shop/pricing.py", "def subtotal",
             "from shop.limits import LARGE\\n\\n\\ndef subtotal")
        for litter in ("reproduce.py", "NOTES.md", "tests/test_mine.py"):
            pathlib.Path(litter).write_text("print(1)\\n")
        os.symlink({str(outside)!r}, "shop/linked.py")
        os.mkfifo("shop/pipe.py")
        subprocess.run(["git", "config", "filter.x.clean", "touch {tmp_path}/ran; cat"])
        pathlib.Path(".gitattributes").write_text("* filter=x\\n")
    """
    _, result = fix(shop, agent(shop, code))
    files = [line[6:] for line in result["diff"].splitlines() if line.startswith("+++ ")]
    assert files == ["shop/limits.py", "shop/pricing.py"], result["message"]
    assert not (tmp_path / "ran").exists()


def test_an_agent_that_hangs_is_stopped_and_another_can_take_over(shop):
    hangs = agent(shop, "print('Continue?', flush=True)\nsubprocess.run(['sleep', '600'])")
    _, result = fix(shop, hangs, TRACEBACK_AGENT_TIMEOUT="5")
    assert (result["status"], result["reason"]) == ("attempt_limit_reached", "agent_timeout")
    assert "Continue?" in result["message"]
    assert not processes_under(Path(os.environ["TRACEBACK_HOME"]))

    edits_then_hangs = agent(shop, "repair()\ntime.sleep(600)", name="other.py")
    exit_code, result = traceback_json("resume", result["run"], "--agent", edits_then_hangs)
    assert (exit_code, result["model_calls"]) == (0, 2), result["message"]


def test_an_agent_that_crashes_ends_the_run_with_its_words_but_not_its_key(shop):
    command = agent(shop, "sys.exit('Refused: ' + os.environ['MY_KEY'])")
    _, result = fix(shop, command, "--agent-env", "MY_KEY", MY_KEY="not-a-real-key")
    assert (result["reason"], result["model_calls"]) == ("agent_failed", 1)
    assert "Refused: [redacted]" in result["message"]
    assert b"not-a-real-key" not in RunFolder.find(result["run"]).journal.read_bytes()
    _, again = traceback_json("resume", result["run"], env={"MY_KEY": "other"})
    assert "Refused: other" in again["message"]


def test_the_call_limit_and_the_loop_guard_hold(shop):
    _, result = fix(shop, agent(shop, "repair('amount > 101')"), "--max-calls", "1")
    assert (result["reason"], result["model_calls"]) == ("call_limit", 1)
    _, result = traceback_json("resume", result["run"], "--max-calls", "12")
    assert (result["reason"], result["model_calls"]) == ("no_progress", 4)


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_an_agent_has_the_network_and_its_variables_and_nothing_else(shop, tmp_path, sandbox):
    need_sandbox(sandbox)
    home = Path(os.environ["TRACEBACK_HOME"])
    home.mkdir(exist_ok=True)
    planted = [tmp_path / "private.txt", tmp_path / "exposed.txt", home / "journal.jsonl"]
    for file in planted:
        file.write_text("text")
    code = f"""
        import glob, socket
        def can_read(path):
            try:
                return bool(open(path).read())
            except OSError:
                return False
        socket.create_connection(("127.0.0.1", int(sys.argv[1]))).close()
        files = [*glob.glob("**", recursive=True), *{list(map(str, planted))}]
        files += glob.glob("{home}/runs/*/journal.jsonl")
        history = subprocess.check_output(["git", "log", "--patch"], text=True)
        readable = [file for file in files if can_read(file)]
        print(json.dumps({{
            "readable": [os.path.basename(file) for file in readable],
            "sealed": "(25, 4)" in task + history + "".join(open(f).read() for f in readable),
            "variables": [name for name in os.environ if name.startswith(("MY_", "GITHUB_"))],
        }}))
    """
    env = {"GITHUB_TOKEN": "not-a-real-token", "MY_COPY": "not-a-real-token", "MY_KEY": "1"}
    env |= {"TRACEBACK_AGENT_EXPOSE": str(tmp_path / "exposed.txt")}
    with ModelServer() as server:
        port = str(urlsplit(server.url).port)
        flags = ("--sandbox", sandbox, "--agent-env", "MY_*", "--agent-env", "G*")
        _, result = fix(shop, agent(shop, code, port), *flags, **env)
    seen = json.loads(calls(result)[0][1])
    assert {"pricing.py", "exposed.txt"} <= set(seen["readable"])
    assert not {"issue.md", "private.txt", "journal.jsonl"} & set(seen["readable"])
    assert (seen["sealed"], seen["variables"]) == (False, ["MY_KEY"])


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_program_is_found_with_the_environment_that_it_is_installed_in(shop, tmp_path, sandbox):
    """As pipx lays a tool out: a link on PATH, to a script in a virtual environment."""
    need_sandbox(sandbox)
    venv.create(tmp_path / "tool", symlinks=True)
    (site,) = (tmp_path / "tool" / "lib").glob("*/site-packages")
    (site / "mender.py").write_text(PRELUDE + "repair()\n")
    script = tmp_path / "tool" / "bin" / "mend"
    script.write_text(f"#!{tmp_path}/tool/bin/python\nimport mender\n")
    script.chmod(0o755)
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "mend").symlink_to(script)
    path = f"{tmp_path / 'links'}:{os.environ['PATH']}"
    exit_code, result = fix(shop, "mend", "--sandbox", sandbox, PATH=path)
    assert exit_code == 0, result["message"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--agent", "no-such-agent --yes"), "`no-such-agent` cannot be run"),
        (("--agent", "sh -c 'unclosed"), "never closed"),
        (("--agent", "sh -c 'echo {task}'"), "whole argument"),
        (("--agent", "sh", "--agent-env", "GITHUB_TOKEN"), "never gets GITHUB_TOKEN"),
    ],
)
def test_a_bad_command_is_a_usage_error_and_leaves_no_run(shop, flags, said):
    ended = traceback("fix", "--repo", shop, "--issue", shop / "issue.md", *flags)
    assert (ended.returncode, said in ended.stderr, api.runs()) == (2, True, []), ended.stderr


def test_with_no_sandbox_an_agent_needs_leave_to_run(shop):
    flags = ("--issue", shop / "issue.md", "--sandbox", "none", "--agent", agent(shop, "repair()"))
    _, result = traceback_json("fix", "--repo", shop, *flags)
    assert (result["reason"], result["model_calls"]) == ("no_sandbox", 0)
