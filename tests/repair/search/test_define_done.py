"""From a report to a test that fails on the bug and passes without it."""

import re

import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls import check_examples
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.issues import read_ticket, ticket_from_goal
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done import define_done
from traceback_bot.testrun import run_suite

BUGGY = """\
import datetime


class BadSize(ValueError):
    pass


def double(n):
    return n + 2


def label(n):
    return f"{10 // n} parts"


def half(n):
    return n / 2


def day(text):
    year, month, day = map(int, text.split("-"))
    return datetime.date(year, day, month)


def greet(name):
    print("Hello", name.lower())


def steps(size):
    position = 0
    while position < 3:
        position += size
    return position


def check(size):
    return size


def load(path):
    return open(path).read()


def shared():
    return 1
"""
FIXED = (
    BUGGY.replace("n + 2", "n * 2")
    .replace("10 // n", "n and 10 // n")
    .replace("n / 2", "n // 2")
    .replace("day, month)", "month, day)")
    .replace(".lower()", "")
    .replace("position += size", "position += size or 1")
    .replace("    return size", "    raise BadSize")
)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {
        "kit/__init__.py": "from .core import double\n",
        "kit/core.py": BUGGY,
        "kit/extra.py": "def shared():\n    return 2\n",
        "tests/test_core.py": "import kit\n\n\ndef test_two():\n    assert kit.double(2) == 4\n",
    }
    with workspace_on(write_project(tmp_path_factory.mktemp("kit"), files)) as workspace:
        yield workspace


def plan_for(workspace, report, **fields):
    ticket = ticket_from_goal(report).model_copy(update=fields)
    return define_done(workspace, DoneBrief(ticket, read_ticket(ticket), None))


def test_every_kind_of_done_test_fails_on_the_bug_and_passes_without_it(workspace):
    reports = {
        "double(3) should be 6": ["assert kit.double(3) == 6"],
        "kit.core.label(0) should return '0 parts'": ['assert kit.core.label(0) == "0 parts"'],
        "```\n>>> half(4)\n2.0\n```\nI expected `2`.": ['assert repr(half(4)) == "2"'],
        'day("2020-01-02") should be date(2020, 1, 2)': ['day("2020-01-02") == date(2020, 1, 2)'],
        '```python\ngreet("Ada")\n```\nExpected output:\n```\nHello Ada\n```': ["redirect_stdout"],
        "check(-1) should raise BadSize": ["with pytest.raises(BadSize):"],
        "`steps(0)` hangs. It should return 3.": ["signal.alarm(2)", "assert steps(0) == 3"],
    }
    repair = Patch.of(Edit.between("kit/core.py", BUGGY, FIXED))
    for report, lines in reports.items():
        plan = plan_for(workspace, report)
        (test,) = plan.tests
        assert test.startswith("tests/test_core.py::")
        assert all(line in workspace.read("tests/test_core.py", plan.patch) for line in lines), (
            report
        )
        assert run_suite(workspace, plan.patch, plan.tests).outcomes == {test: "failed"}, report
        assert run_suite(workspace, plan.patch + repair, plan.tests).outcomes == {test: "passed"}, (
            report
        )
        checked = check_examples(workspace, repair, plan.shown)
        assert checked and all(each.met for each in checked), report


@pytest.mark.parametrize(
    ("report", "name", "comment"),
    [
        ("# double must multiply\n\ndouble(3) should be 6", "double_must_multiply", None),
        ("# Bug: double adds\n\ndouble(3) should be 6", "double_with_3_is_6", "double adds"),
        ("# label dies\n\n`label(0)` crashes.", "label_with_0_does_not_raise", "label dies"),
        ("double(3) should be 6 and double(7) should be 14", "double_with_3_is_6", None),
    ],
)
def test_a_done_test_is_named_after_the_wish_and_gives_no_sealed_case_away(
    workspace, report, name, comment
):
    plan = plan_for(workspace, report)
    text = workspace.read("tests/test_core.py", plan.patch)
    assert plan.tests == (f"tests/test_core.py::test_{name}",)
    assert re.findall("# Reported as: (.*)", text) == ([comment] if comment else [])
    assert "14" not in text


def calls(examples):
    return [example.call.expression for example in examples]


def test_the_first_failure_and_the_answers_are_shown_and_the_rest_is_sealed(workspace):
    report = (
        "assert double(2) == 4\nassert double(3) == 6\nassert double(5) == 10\nassert no(1) == 1"
    )
    plan = plan_for(workspace, report, answers=("double(0) == 0",))
    assert calls(plan.shown) == ["double(3)", "double(0)"]
    assert calls(plan.sealed) == ["double(2)", "double(5)"]
    assert "double(5)" not in workspace.read("tests/test_core.py", plan.patch)


def test_output_from_another_version_is_not_sealed(workspace):
    plan = plan_for(
        workspace, "```\n>>> double(1)\n17\n>>> double(3)\n5\n```\nThe last should be 6."
    )
    assert (calls(plan.shown), plan.sealed) == (["double(3)"], ())


def test_a_bare_session_is_the_wish_only_where_the_code_disagrees(workspace):
    session = "# double should multiply\n```\n>>> double(1)\n3\n>>> double(3)\n{}\n```"
    plan = plan_for(workspace, session.format(6))
    assert (calls(plan.shown), plan.sealed) == (["double(3)"], ())
    with pytest.raises(Blocked, match="not the exact result"):
        plan_for(workspace, session.format(5))


def test_a_named_test_defines_done_and_the_examples_are_sealed(workspace):
    plan = plan_for(workspace, "double(3) should be 6", tests=("tests/test_core.py::test_two",))
    assert (plan.patch.edits, plan.tests) == ((), ("tests/test_core.py::test_two",))
    assert calls(plan.sealed) == ["double(3)"]


@pytest.mark.parametrize(
    ("report", "reason", "question", "snippet"),
    [
        ("double is wrong for odd numbers", "no_example", "`double`", "assert double(...) == ..."),
        (
            "```\n>>> double(3)\n5\n```\nThat is wrong.",
            "no_expected_result",
            "What exactly should `double(3)`",
            "from kit import double\nassert double(3) == ...",
        ),
        ("double(2) should be 4", "not_reproduced", "Which call still", "assert double(2) == ..."),
        ("double(size) should be 4", "example_does_not_run", "What is `size`", "size = ..."),
        ("shared() should be 3", "example_does_not_run", "`kit.extra.shared`", "import shared"),
        ("double(1, 2) should be 3", "example_does_not_run", "What else", "double(1, 2) == 3"),
        ('load("my.txt") should be ""', "example_does_not_run", "What else", 'load("my.txt")'),
        (
            "import not_here\nassert double(not_here.x) == 1",
            "example_does_not_run",
            "do without `not_here`",
            "double(not_here.x) == 1",
        ),
    ],
)
def test_too_little_to_go_on_gets_an_exact_question(workspace, report, reason, question, snippet):
    with pytest.raises(Blocked) as blocked:
        plan_for(workspace, report)
    assert blocked.value.reason == reason
    assert question in blocked.value.question
    assert snippet in blocked.value.snippet
