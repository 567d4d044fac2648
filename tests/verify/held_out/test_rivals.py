"""A question must have an answer, so none turns on the order of a set."""

import pytest

from tests.support.workspaces import workspace_on
from traceback_bot.calls.comparison import Comparison
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.verify.held_out.rivals import find_disputes
from traceback_bot.verify.regression import take_baseline

# A set of these two keeps its order under the hash seeds 0 and 1.
SOURCE = """\
def colours(names):
    known = names if len(names) > 5 else list({"red", "green"})
    return None
"""
LONG = "colours(['aquamarine', 'burgundy', 'charcoal', 'lavender', 'mustard', 'vermilion'])"
SHORT = "colours([])"


def returning(value):
    return Patch.of(Edit.between("paint.py", SOURCE, SOURCE.replace("None", value)))


def questions(repo, expressions):
    ours, rival = returning("known"), returning("known[::-1]")
    calls = [Call(setup="from paint import colours", expression=each) for each in expressions]
    with workspace_on(repo) as workspace:
        baseline, files = take_baseline(workspace), ["paint.py"]
        comparison = Comparison(
            workspace, NO_CHANGE, ours, files=files, calls=calls, baseline=baseline, seed=1
        )
        comparison.explore(0)
        red = RedTests(workspace, ChangeToCheck(NO_CHANGE, ours, files, (), (), (), baseline))
        return [each.call for each in find_disputes(comparison, [rival], (), red)[0]]


@pytest.mark.parametrize(
    ("calls", "asked"),
    [([SHORT], []), ([LONG], [LONG]), ([SHORT, LONG], [LONG])],
    ids=["only a set differs", "shrinking leads to a set", "the plainest call gives a set"],
)
def test_no_question_turns_on_the_order_of_a_set(make_project, calls, asked):
    repo = make_project({"paint.py": SOURCE, "test_paint.py": "def test_it():\n    import paint\n"})
    assert questions(repo, calls) == asked
