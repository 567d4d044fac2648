"""`traceback mcp`, driven over stdio by the SDK's own client."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.projects import commit_all, traceback, write_files
from tests.support.watching import fingerprint, processes_under
from traceback_bot import api

pytestmark = pytest.mark.anyio

CODE = """\
def initials(name):
    return "".join(word[0] for word in name.split(" "){guard})


def late_fee(days):
    return {fee}
"""
TESTS = """\
from desk import initials, late_fee


def test_initials():
    assert initials("Ada Byron") == "AB"


def test_late_fee():
    assert late_fee(3) == 6
"""
NEW_TEST = '\n\ndef test_two_spaces():\n    assert initials("Ada  Byron") == "AB"\n'


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def desk(make_project):
    code = CODE.format(guard="", fee="days * 2")
    return make_project({"desk.py": code, "test_desk.py": TESTS})


def change(desk, fee):
    write_files(
        desk, {"desk.py": CODE.format(guard=" if word", fee=fee), "test_desk.py": TESTS + NEW_TEST}
    )


@asynccontextmanager
async def connected(folder, **options):
    flags = ["--python", sys.executable, "--allow-unsandboxed"]
    command = ["-m", "traceback_bot", "mcp", *flags]
    server = StdioServerParameters(
        command=sys.executable, args=command, cwd=folder, env=dict(os.environ)
    )
    async with Client(server, **options) as client:
        yield client


async def ask(client, tool, progress=None, **arguments):
    reply = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not reply.is_error, reply.content
    assert json.loads(reply.content[0].text) == reply.structured_content
    return reply.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_verify_finds_a_near_miss_and_passes_it_once_mended(desk, mode):
    change(desk, "min(days * 2, 20)")
    before, reports = fingerprint(desk), []

    async def progress(number, total, message):
        reports.append((number, message))

    async with connected(desk, mode=mode) as client:
        assert [t.name for t in (await client.list_tools()).tools] == ["verify", "audit", "show"]
        answer = await ask(client, "verify", progress, base="main")
        assert (answer["status"], answer["reason"]) == (api.Status.GAP, "behaviour_changed")
        found = answer["findings"][0]
        assert (found["kind"], found["file"]) == ("behaviour_change", "desk.py")
        assert "late_fee" in found["message"] and "Restore the old" in found["next"]
        assert len(json.dumps(answer)) < 3000
        assert fingerprint(desk) == before
        assert await ask(client, "show") == answer

        def its_test_passes():
            (desk / "test_found.py").write_text(found["code"])
            command = [sys.executable, "-B", "-m", "pytest", "test_found.py"]
            ended = subprocess.run(command, cwd=desk, capture_output=True)
            (desk / "test_found.py").unlink()
            return ended.returncode == 0

        assert not its_test_passes()
        change(desk, "days * 2")
        assert its_test_passes()
        assert (await ask(client, "verify", base="main"))["status"] == api.Status.VERIFIED
    assert [number for number, _ in reports] == list(range(1, len(reports) + 1))
    assert answer["run"] in reports[0][1]
    assert any("late_fee" in message for _, message in reports)


async def test_committed_work_against_head_is_not_called_checked(desk):
    change(desk, "min(days * 2, 20)")
    commit_all(desk)
    async with connected(desk.parent) as client:
        answer = await ask(client, "verify", base="HEAD", repo=desk.name)
    assert answer["reason"] == "nothing_to_check"
    assert "a base from before" in answer["next"]


async def test_an_audit_is_short_and_show_has_the_rest(make_project):
    code = "".join(f"def f{n}(x):\n    return x + {n + 2}\n\n\n" for n in range(7))
    test = "import sums\n\ndef test_runs():\n" + "".join(f"    sums.f{n}(1)\n" for n in range(7))
    async with connected(make_project({"sums.py": code, "test_sums.py": test})) as client:
        first = await ask(client, "audit", paths=["sums.py"], time_limit=600)
        rest = await ask(client, "show", run=first["run"], skip=5)
        one = await ask(client, "show", finding=rest["findings"][0]["id"])
    assert (len(first["findings"]), "skip=5" in first["next"]) == (5, True)
    assert (len(rest["findings"]), rest["more_findings"]) == (first["more_findings"], 0)
    gaps = [each for each in first["findings"] + rest["findings"] if each["kind"] == "test_gap"]
    assert sorted(each["line"] for each in gaps) == list(range(2, 27, 4))
    assert all("- return x + " in each["code"] for each in gaps)
    assert [each["id"] for each in one["findings"]] == [rest["findings"][0]["id"]]


@pytest.mark.parametrize("way", ["cancel", "disconnect"])
async def test_a_run_that_is_given_up_stops_and_leaves_no_process(desk, way):
    write_files(desk, {"test_slow.py": "import time\n\ndef test_slow():\n    time.sleep(900)\n"})
    home = Path(os.environ["TRACEBACK_HOME"])

    async def until(holds):
        with anyio.fail_after(120):
            while not holds():
                await anyio.sleep(0.1)

    async def call(client):
        try:
            await client.call_tool("verify", {"base": "main"})
        except Exception:
            assert way == "disconnect"

    async with anyio.create_task_group() as outer, connected(desk) as client:
        async with anyio.create_task_group() as inner:
            (inner if way == "cancel" else outer).start_soon(call, client)
            await until(lambda: processes_under(home))
            inner.cancel_scope.cancel()
        if way == "cancel":
            await until(lambda: api.show("last").status)
            assert (await ask(client, "show"))["status"] == api.Status.STOPPED
    assert api.show("last").status is api.Status.STOPPED
    assert not processes_under(home)


async def test_bad_input_is_an_error_with_its_remedy_and_the_server_goes_on(desk):
    calls = [
        ("verify", {"base": "no-such-branch"}, "no-such-branch"),
        ("verify", {}, "base"),
        ("verify", {"base": "main", "time_limit": "soon"}, "soon"),
        ("verify", {"base": "main", "repo": "nowhere"}, "There is no folder"),
        ("audit", {"paths": ["missing.py"]}, "missing.py"),
        ("show", {"run": "no-such-run"}, "no-such-run"),
    ]
    async with connected(desk) as client:
        for tool, arguments, said in calls:
            reply = await client.call_tool(tool, arguments)
            assert reply.is_error and said in reply.content[0].text, reply.content
    assert api.runs() == []


def test_without_the_extra_it_says_what_to_install(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['mcp'] = None\n")
    ended = traceback("mcp", env={"PYTHONPATH": str(tmp_path)})
    assert (ended.returncode, "traceback-bot[mcp]" in ended.stderr) == (2, True), ended.stderr


async def test_the_failing_cases_of_one_test_are_one_finding(desk):
    cases = (
        "import pytest\n\n\n@pytest.mark.parametrize('days', range(10, 15))\ndef test_fee(days):"
    )
    test = f"from desk import late_fee\n{cases}\n    assert late_fee(days) == 2 * days\n"
    write_files(desk, {"test_fees.py": test})
    commit_all(desk)
    change(desk, "min(days, 9) * 2")
    async with connected(desk) as client:
        answer = await ask(client, "verify", base="HEAD")
    (found,) = (each for each in answer["findings"] if "test_fee[" in each["message"])
    assert found["test"] == "test_fees.py::test_fee[10]"
    assert found["message"].endswith("The same goes for [11], [12], [13] and 1 more.")
