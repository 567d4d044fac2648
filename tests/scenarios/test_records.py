"""Where two runs of a scenario differ."""

from datetime import date

import pytest

from traceback_bot.scenarios.records import SETUP, Change, Error, Scenario, Step, differences

SCENARIO = Scenario("t.py::test", "")


def step(number, value=None, error=None, **state):
    raised = error and Error(
        name=error, module="builtins", message="", place=None, deliberate=False
    )
    views = {} if value is None else {"{}": value}
    return Step(step=number, marks=frozenset(), views=views, state=state, error=raised)


def between(old, new, unsteady=()):
    return list(differences(SCENARIO, tuple(old), tuple(new), unsteady))


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("1", "2", True),
        ("100", "100.0", False),
        ("0.30000000000000004", "0.3", False),
        ("[0.1, 2]", "[0.1001, 2]", True),
        ("{1: 2, 3: 4}", "{3: 4, 1: 2}", False),
        ("[1]", "(1,)", True),
        ("<Cart>", "None", True),
        (repr(f"{date.today()} 10:01"), repr(f"{date.today()} 10:02"), False),
        ("'2001-02-03'", "'2001-02-04'", True),
    ],
)
def test_values_differ_as_an_assertion_would_see_it(old, new, differs):
    assert bool(between([step(0, old)], [step(0, new)])) == differs


def test_state_differs_once_and_taints_what_follows():
    first, second = between(
        [step(0, total="1"), step(1), step(2, "1")], [step(0, total="2"), step(1), step(2, "2")]
    )
    assert (first.changes, first.is_tainted) == ((Change("total", "1", "2"),), False)
    assert (second.old.step, second.is_tainted) == (2, True)


def test_a_dropped_value_taints_nothing():
    _, second = between([step(0, "1"), step(1, "1")], [step(0, "2"), step(1, "2")])
    assert (second.follows_another, second.is_tainted) == (True, False)


def test_a_mock_that_one_side_never_calls_was_called_no_times():
    (found,) = between([step(0)], [step(0, **{"mailer.send.call_count": "1"})])
    assert found.changes == (Change("mailer.send.call_count", "0", "1"),)


def test_an_unsteady_view_is_passed_over():
    assert (
        between([step(0, "1", token="'a'")], [step(0, "2", token="'b'")], {"token", "0:{}"}) == []
    )


def test_a_block_that_only_one_side_enters_is_one_step():
    old = [step(0, error="AttributeError"), step(2, "1")]
    first, second = between(old, [step(1, "5"), step(0), step(2, "2")])
    assert (first.old.step, first.new.step, first.errors_differ) == (0, 0, True)
    assert second.changes == (Change("{}", "1", "2"),)


def test_data_that_a_fixture_only_loads_taints_nothing():
    old, new = ([step(SETUP, rules=text), step(0, text)] for text in ("[1]", "[1, 2]"))
    assert [(each.old.step, each.is_tainted) for each in between(old, new)] == [(0, False)]

    new[0] = new[0].model_copy(update={"marks": frozenset({"rules.py|load|+|rules.append(2)"})})
    found = [(each.old.step, each.is_tainted) for each in between(old, new)]
    assert found == [(SETUP, False), (0, True)]
