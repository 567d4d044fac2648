"""A real server, real runs, and a server that does not live to see them end."""

import signal
import sys
import threading

import psutil
import pytest

from tests.support.model_server import SHOP_EDIT, SHOP_GAPS, SHOP_GOAL, SHOP_PLAN, ModelServer
from tests.support.projects import copy_fixture, write_files
from tests.support.serving import held, kill_tree, serving
from tests.support.watching import wait_for
from traceback_bot import api
from traceback_bot.domain.status import Status
from traceback_bot.jobs.runner import is_busy
from traceback_bot.store.runs import RunFolder

FLAGS = ("--allow-unsandboxed",)


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def start_fix(server):
    return RunFolder.named(server.post("/fix", goal=SHOP_GOAL)[1]["run"])


def replies(folder):
    return [event.data["role"] for event in folder.events() if event.kind == "model_replied"]


def wait_for_verified(folder):
    wait_for(lambda: folder.result().status not in (None, Status.STOPPED) and not is_busy(folder))
    assert folder.result().status is Status.VERIFIED, folder.result().message


def test_a_server_killed_with_its_runs_finishes_them_and_repeats_no_model_call(shop):
    with ModelServer(planner=[SHOP_PLAN], repairer=[SHOP_EDIT], gap_closer=[SHOP_GAPS]) as model:
        with serving(shop, *model.flags, *FLAGS) as server:
            folder = start_fix(server)
            wait_for(lambda: "repairer" in replies(folder))
            kill_tree(server.process)
        assert folder.result().status is None
        with serving(shop, *model.flags, *FLAGS) as server:
            wait_for_verified(folder)
            assert "Verified within scope" in server.get(f"/runs/{folder.run}")[1]
        assert len(model.asked("planner")) == len(model.asked("repairer")) == 1


def test_a_call_in_flight_survives_the_server_and_closing_a_server_only_pauses_its_runs(shop):
    planning, repairing = threading.Event(), threading.Event()
    with ModelServer(
        planner=[held(SHOP_PLAN, planning)], repairer=[held(SHOP_EDIT, repairing)]
    ) as model:
        with serving(shop, *model.flags, *FLAGS) as server:
            folder = start_fix(server)
            wait_for(lambda: model.requests)
            listening = psutil.Process(server.process.pid).net_connections()
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
            server.process.kill()
            server.process.wait()
        with serving(shop, *model.flags, *FLAGS) as server:
            assert server.post(f"/runs/{folder.run}/resume")[0] == 400
            planning.set()
            wait_for(lambda: replies(folder))
            server.process.send_signal(signal.SIGTERM)
            wait_for(lambda: folder.stop_request.exists() or not is_busy(folder))
            repairing.set()
            assert server.process.wait() == 0
        assert (folder.result().status, is_busy(folder)) == (Status.STOPPED, False)
        with serving(shop, *model.flags, *FLAGS):
            wait_for(lambda: folder.result().status is None)
        assert len(model.asked("planner")) == 1


def test_a_run_that_a_person_stopped_stays_stopped(shop):
    write_files(shop, {"tests/test_slow.py": "import time\ndef test_slow(): time.sleep(600)\n"})
    with serving(shop) as server:
        folder = RunFolder.named(server.post("/audit")[1]["run"])
        assert server.post(f"/runs/{folder.run}/stop")[0] == 200
        wait_for(lambda: not is_busy(folder))
    journal = folder.journal.read_bytes()
    with serving(shop):
        wait_for(lambda: not (folder.path / "served").exists())
    assert (folder.result().status, folder.journal.read_bytes()) == (Status.STOPPED, journal)


@pytest.mark.parametrize("how", ["the page", "the command line"])
@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_a_stop_during_a_model_call_holds_however_soon_the_server_ends(shop, how, ending):
    release = threading.Event()
    with ModelServer(planner=[held(SHOP_PLAN, release)]) as model:
        with serving(shop, *model.flags, *FLAGS) as server:
            folder = start_fix(server)
            wait_for(lambda: model.requests)
            (worker,) = psutil.Process(server.process.pid).children()
            if ending == "killed":
                worker.suspend()  # so that it never sees the request
            if how == "the page":
                server.post(f"/runs/{folder.run}/stop")
            else:
                api.stop(folder.run)
            if ending == "closed":
                # The run has obeyed, and its process has yet to end.
                wait_for(lambda: folder.result().status and not folder.stop_request.exists())
                server.process.send_signal(signal.SIGTERM)
                server.process.wait()
        with serving(shop, *model.flags, *FLAGS):
            wait_for(lambda: not (folder.path / "served").exists() or len(model.requests) > 1)
        release.set()
        assert len(model.requests) == 1
    assert folder.result().status is Status.STOPPED


def test_resume_uses_the_model_of_the_server_that_is_up_now(shop):
    with ModelServer(planner=[SHOP_PLAN]) as model:
        run = api.fix(SHOP_GOAL, repo=shop, python=sys.executable).run
        with serving(shop, *model.flags) as server:
            assert server.post(f"/runs/{run}/resume", max_calls="1")[0] == 200
            wait_for(lambda: model.requests)
    assert RunFolder.named(run).state().settings["max_calls"] == 1


def test_a_mistake_that_only_the_run_can_find_reaches_the_person(shop):
    with serving(shop) as server:
        code, answer = server.post("/audit", base="no-such-branch")
    assert code == 400
    assert "no-such-branch" in str(answer)
