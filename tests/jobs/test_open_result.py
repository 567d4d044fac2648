"""A done-test that asserts no result ends in a question, and the answer settles it."""

import sys

import pytest

from tests.support.briefs import workspace_with_baseline
from tests.support.projects import commit_all, git, write_files, write_project
from traceback_bot import api
from traceback_bot.config.load import load_settings
from traceback_bot.domain.evidence import Evidence, Regression
from traceback_bot.domain.finding import Dispute, HeldOut
from traceback_bot.domain.result import DoneTest, Result
from traceback_bot.domain.ticket import Request, Ticket
from traceback_bot.issues import read_ticket
from traceback_bot.jobs.context import Learnt
from traceback_bot.jobs.runner import assemble
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done import ask_what_a_test_should_assert, define_done
from traceback_bot.verify.reproduced import reproduce

SOURCE = """
def cheapest(prices):
    return min(price)


def steps(n):
    count = 0
    while n != 0:
        n -= 2
        count += 1
    return count
"""
TESTS = "from kit import cheapest, steps\n\n\ndef test_steps():\n    assert steps(4) == 2\n"
SILENT = f"{TESTS}\n\ndef test_cheapest():\n    cheapest([3, 1, 2])\n"


@pytest.fixture
def kit(tmp_path):
    return write_project(tmp_path / "kit", {"kit.py": SOURCE, "test_kit.py": TESTS})


def run(repo, **request):
    settings = load_settings(repo, {"python": sys.executable, "allow_unsandboxed": True})
    return api.run(Request(repo=repo, **request), settings)


def answered(asked, call, value):
    assert asked.reason == "needs_answer", asked.message
    assert asked.question == f"What exactly should `{call}` return, or raise?"
    result = api.resume(asked.run, expect=[asked.snippet.replace("...", value)])
    assert result.conditions["reproduced"] == "met", result.message
    assert result.question != asked.question
    return result


def test_a_reported_crash_is_asked_about(kit):
    ticket = Ticket(title="cheapest([3, 1, 2]) crashes with NameError")
    result = answered(run(kit, job="fix", ticket=ticket), "cheapest([3, 1, 2])", "1")
    assert "assert cheapest([3, 1, 2]) == 1" in result.done_test.source


def test_a_reported_hang_is_asked_about(kit):
    """Up to the done-test only, since a repair waits out a hang on many inputs."""

    def reproduced(*answers):
        ticket = Ticket(title="`steps(3)` never returns", answers=answers)
        reading = read_ticket(ticket)
        plan = define_done(workspace, DoneBrief(ticket, reading, baseline))
        return plan.patch, reproduce(workspace, plan, reading, baseline).done_test, reading

    with workspace_with_baseline(kit) as (workspace, baseline):
        patch, test, reading = reproduced()
        question, snippet = ask_what_a_test_should_assert(workspace, patch, test, reading)
        assert (test.asserts_result, "`steps(3)` return" in question) == (False, True)
        _, test, _ = reproduced(snippet.replace("...", "2"))
    assert test.asserts_result and "assert steps(3) == 2" in test.source


def test_a_named_test_that_asserts_nothing_gains_one_that_does(kit):
    write_files(kit, {"test_kit.py": SILENT})
    ticket = Ticket(title="It fails", tests=("test_kit.py::test_cheapest",))
    result = answered(run(kit, job="fix", ticket=ticket), "cheapest([3, 1, 2])", "1")
    assert result.done_test.tests[0] == "test_kit.py::test_cheapest"
    assert "assert cheapest([3, 1, 2]) == 1" in result.done_test.source


def test_a_new_test_that_asserts_nothing_is_asked_about_by_verify(kit):
    git(kit, "switch", "--quiet", "--create", "change")
    write_files(kit, {"kit.py": SOURCE.replace("(price)", "(prices)"), "test_kit.py": SILENT})
    commit_all(kit)
    asked = run(kit, job="verify", base="main")
    assert api.resume(asked.run, expect=["steps(2) == 1"]).question == asked.question
    answered(asked, "cheapest([3, 1, 2])", "1")


DONE = DoneTest(id="t", tests=("t",), before="It fails.", passes_after=True)


@pytest.mark.parametrize(
    "evidence",
    [
        {"done_test": DONE.model_copy(update={"asserts_result": False})},
        {"unused_examples": ("`f(1)` was not used.",)},
        {"regression": Regression(compared=1, broken=("test_a",))},
        {
            "held_out": HeldOut(
                disputes=[Dispute(call="f", ours="", theirs="", rival="", question="?")]
            )
        },
    ],
)
def test_no_run_needs_an_answer_without_a_question(evidence):
    learnt = Learnt()
    learnt.evidence = Evidence(**{"done_test": DONE, **evidence})
    result = assemble(Result(run="r1", job="fix"), learnt, None)
    assert (result.reason, bool(result.question)) == ("needs_answer", True)
