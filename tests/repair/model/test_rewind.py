"""Whole jobs with a scripted model: the calls that they take, their rewinds, and stalls."""

import itertools
import sys

import pytest

from tests.support import books
from tests.support.model_server import (
    SHOP_EDIT,
    SHOP_GAPS,
    SHOP_GOAL,
    SHOP_PLAN,
    ModelServer,
    as_tool_call,
    cut_off,
    edit,
    http_error,
    look,
    plan,
    rewind,
    run,
)
from tests.support.projects import copy_fixture
from traceback_bot import api
from traceback_bot.config.load import restore_settings
from traceback_bot.jobs.repair_loop import Progress, stall_reason
from traceback_bot.store.runs import RunFolder

PLAN = plan(books.TEST, books.SEALED, symptom="raises", exception="ZeroDivisionError")
FIX = edit("books/report.py", "in entries if amount]", "in entries]", summary="Keep zeros.")
NO_EFFECT = edit("books/report.py", "name.title()", "str(name).title()", summary="It is label.")


def fix(repo, goal, server, **settings):
    usual = {"model": "m", "base_url": server.url, "allow_unsandboxed": True, "workers": 1}
    return api.fix(goal, repo=repo, python=sys.executable, **usual, **settings)


@pytest.fixture
def repair(make_project):
    def repair(*script, **settings):
        with ModelServer(planner=[PLAN], repairer=script) as server:
            return fix(make_project(books.FILES), books.GOAL, server, **settings), server

    return repair


def test_the_demo_takes_few_calls_and_no_rewind_from_a_one_line_goal(tmp_path):
    busy = http_error(503, "Busy", headers={"Retry-After": "0"})
    scripts = {"planner": [busy, SHOP_PLAN], "repairer": [SHOP_EDIT], "gap_closer": [SHOP_GAPS]}
    prices = {"m": {"prompt": 1, "answer": 1}}
    with ModelServer(**scripts) as server:
        result = fix(copy_fixture("shop", tmp_path / "shop"), SHOP_GOAL, server, prices=prices)
    assert result.status is api.Status.VERIFIED, result.message
    assert result.model_calls == len(server.requests) - 1 <= 4
    assert (result.rewinds, result.transport_retries) == ((), 1)
    assert result.flagged_tests
    assert result.cost == pytest.approx(result.tokens.total / 1e6)


def resume(result, **flags):
    settings = restore_settings(RunFolder.find(result.run).state().settings, flags)
    return api.resume(result.run, settings=settings)


@pytest.mark.parametrize(("role", "reason"), [("planner", "protocol"), ("repairer", "no_progress")])
def test_another_model_is_asked_after_a_dead_end(make_project, role, reason):
    def only_from_the_other(good):
        return lambda request: as_tool_call(good) if request.body["model"] == "other" else "Hmm."

    scripts = {"planner": [PLAN], "repairer": [FIX]}
    scripts[role] = [only_from_the_other(*scripts[role])]
    with ModelServer(**scripts) as server:
        stuck = fix(make_project(books.FILES), "statements crash", server, max_calls=30)
        assert stuck.reason == reason
        result = resume(stuck, model="other")
    assert "in entries]" in result.diff
    assert result.model_calls == len(server.requests) > stuck.model_calls


def test_the_same_model_is_not_asked_again_after_it_made_no_progress(repair):
    stuck, _ = repair(NO_EFFECT, max_calls=30)
    result = resume(stuck)
    assert (result.reason, result.model_calls) == ("no_progress", stuck.model_calls)


def test_each_kind_of_rewind_keeps_the_prefix_and_sheds_the_rest(repair):
    result, server = repair(
        run("from books.sums import mean\nprint('NOISE')\nmean([])"),
        rewind("It is in mean.", keep=["mean"]),
        edit("books/sums.py", "/ count", "/ count if count else 1", summary="Guard the mean."),
        look("books/report.py"),
        rewind("Too much output.", kind="cleanup"),
        edit("books/report.py", "in entries if amount]", "in entries] or [0]"),
        mode="stepwise",
    )
    assert "in entries]" in result.diff
    assert "sums.py" not in result.diff
    orientation, recovery, cleanup = result.rewinds
    assert [each.kind for each in result.rewinds] == ["orientation", "recovery", "cleanup"]
    assert orientation.suspects_before > orientation.suspects_after
    assert [orientation.helped, recovery.helped, cleanup.helped] == [True, True, False]

    asked = [request.text for request in server.asked("repairer")]
    assert all(text.startswith(asked[0]) for text in asked)
    assert ["NOISE" in text for text in asked] == [False, True, False, False, False, False]
    assert "def mean" in asked[2].partition("It is in mean.")[2]
    assert "+    return sum(values) / count if count else 1" in asked[5]
    assert not any("731" in text or "365.50" in text for text in asked)


def test_ever_more_convincing_summaries_with_no_progress_are_stopped(repair):
    certainty = itertools.count(90)

    def boast(_):
        return rewind(f"Breakthrough: all suspects but one are ruled out, {next(certainty)}% sure.")

    result, server = repair(boast, max_calls=40)
    assert (result.status, result.reason) == (api.Status.LIMIT, "no_progress")
    roles = [request.role for request in server.requests]
    assert roles == ["planner", "repairer", "repairer"] * 2
    assert "ruled nothing out" in server.asked("planner")[1].text
    assert len(result.rewinds) == 4
    assert all(r.suspects_before == r.suspects_after > 1 and not r.helped for r in result.rewinds)


def test_a_chain_of_unrelated_blockers_is_a_stall(repair):
    number = itertools.count()

    def import_another(_):
        new = f"import missing_{next(number)}\n    count = 1"
        return edit("books/sums.py", "    count = len(values)", f"    {new}")

    result, server = repair(import_another, max_calls=40)
    assert result.reason == "no_progress"
    assert "traded one failure for another" in result.message
    assert (len(server.asked("planner")), len(server.asked("repairer"))) == (2, 6)
    assert result.failures.repair == 6


def test_an_edit_with_no_effect_rules_its_function_out(repair):
    result, _ = repair(NO_EFFECT, max_calls=2)
    (recovery,) = result.rewinds
    assert recovery.suspects_after == recovery.suspects_before - 1
    assert result.reason == "call_limit"


def test_with_rewind_off_the_conversation_grows_and_failures_are_counted_by_cause(repair):
    result, server = repair(
        NO_EFFECT, "Hmm.", "Hmm?", cut_off(), cut_off(), rewind=False, max_calls=6
    )
    assert result.failures.model_dump() == {"protocol": 1, "length": 1, "repair": 1}
    assert result.rewinds == ()
    first, second, *_ = server.asked("repairer")
    assert '"rewind"' not in first.text
    assert [message["content"] for message in second.messages[2:3]] == [NO_EFFECT]
    assert "still does not pass" in second.messages[3]["content"]


def step(*, ruled_out=0, passing=False, new=False, repeated=False):
    return Progress(9, 9 - ruled_out, newly_passing=passing, new_failure=new, repeated=repeated)


@pytest.mark.parametrize(
    ("history", "why"),
    [
        ([step()], ""),
        ([step(ruled_out=1), step()], ""),
        ([step(), step()], "ruled nothing out"),
        ([step(ruled_out=1), step(ruled_out=1, repeated=True)], "failed the same way"),
        ([step(new=True), step(passing=True, repeated=True)], ""),
        ([step(new=True)] * 2, ""),
        ([step(new=True)] * 3, "traded one failure"),
        ([step(new=True), step(new=True, passing=True), step(new=True), step(new=True)], ""),
    ],
)
def test_what_counts_as_a_stall(history, why):
    assert why in stall_reason(history) if why else not stall_reason(history)
