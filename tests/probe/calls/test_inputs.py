"""Varying, shrinking and marking, which need no project."""

import ast
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from traceback_probe.calls import marks
from traceback_probe.calls.program import simpler_calls
from traceback_probe.calls.seeds import doctest_calls
from traceback_probe.calls.vary import Varier, emptied, mirrored
from traceback_probe.values import Nearby, literal

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
DATA = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(SCALARS, max_size=3)
        | st.dictionaries(SCALARS, inner, max_size=3)
    ),
    max_leaves=6,
)
quickly = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def script(value):
    return f"from m import Box\nbox = Box(2, é={literal(value)})\nbox[1] = 'é'", "box.get(-3).real"


@quickly
@given(DATA, st.integers(0, 99))
def test_every_variation_is_python_and_the_seed_decides_it(value, seed):
    parents = [(*script(value), False)]

    def vary():
        varier = Varier(parents, [10**30, -0.5, "x"], [1e308, b"\n"], seed)
        return varier.at_boundaries(parents, 20) + varier.at_random(parents, 20)

    found = vary()
    assert len(found) > 20
    assert found == vary()
    for setup, last, _ in found:
        assert isinstance(ast.parse(f"{setup}\n{last}").body[-1], ast.Expr | ast.Assign)


@quickly
@given(DATA)
def test_shrinking_ends(value):
    call, seen = script(value), set()
    while smaller := simpler_calls(*call, 5):
        call = smaller[len(smaller) // 2]
        ast.parse("\n".join(call))
        assert call not in seen
        seen.add(call)
    assert len("".join(call)) < len("".join(script(value)))


def test_each_value_is_emptied_at_any_depth_and_keys_are_kept():
    found = emptied(("", "load({'rows': [{'n': -3}, None], 'to': 'x'}, deep=True)", False))
    assert [expression for _, expression, _ in found] == [
        "load({'rows': [{'n': -3}, None], 'to': 'x'}, deep=False)",
        "load({}, deep=True)",
        "load({'rows': [], 'to': 'x'}, deep=True)",
        "load({'rows': [{'n': -3}, None], 'to': ''}, deep=True)",
        "load({'rows': [{}, None], 'to': 'x'}, deep=True)",
        "load({'rows': [{'n': 0}, None], 'to': 'x'}, deep=True)",
    ]


def test_boundaries_are_not_left_to_chance():
    parents = [("", "f(5, 'a')", False)]
    found = Varier(parents, [100], [], 0).at_boundaries(parents, 50)
    assert {"f(99, 'a')", "f(100, 'a')", "f(101, 'a')", "f(0, 'a')", "f(5, '')"} <= {
        call for _, call, odd in found if not odd
    }


def test_a_value_is_odd_unless_callers_give_its_like():
    def plain(value, known):
        nearby = Nearby(random.Random(0), [], [])
        found = (nearby.of(value, known, ()) for _ in range(500))
        return [new for new, odd in found if not odd]

    assert {type(new) for new in plain(5, [5])} == {int}
    assert min(plain(5, [5])) == 0
    assert min(plain(5, [5, -1])) < -1
    assert {len(new) for new in plain((1, 2), [])} == {2}


MARKED = '''
def f(a, b, items=()):
    """Doc."""
    try:
        first = a and b > 1
        return [f"{n:>{a}}" for n in items][:a], first
    except (TypeError, KeyError):
        return None
'''


@pytest.mark.parametrize(
    ("code", "reaching", "missing"),
    [
        ("b > 1", (1, 0), (0, 0)),
        ("> 1", (1, 0), (0, 0)),
        ("n:>", (1, 0, [1]), (1, 0)),
        ("return None", (1, None), (1, 0)),
    ],
)
def test_a_spot_is_reached_only_when_it_is_evaluated(code, reaching, missing):
    line, text = next((n, t) for n, t in enumerate(MARKED.split("\n"), 1) if code in t)
    span = (line, text.index(code) + 1, line, text.index(code) + len(code) + 1)
    plain, marked = {}, {"__tb_statement__": lambda line: None}
    exec(MARKED, plain)
    exec(compile(marks.mark(MARKED, "m.py", {7: span}, 0), "m.py", "exec"), marked)
    assert marked["f"].__doc__ == "Doc."
    for arguments, expected in ((reaching, [7]), (missing, [])):
        seen = []
        marked["__tb_spot__"] = seen.append
        assert marked["f"](*arguments) == plain["f"](*arguments)
        assert seen == expected


def test_doctests_become_calls_that_stand_alone():
    text = 'def f(x):\n    """\n    >>> items = [1]\n    >>> print(f(items))\n    1\n    """\n'
    assert doctest_calls(text, "pkg.m", [1]) == [
        ("from pkg.m import f\nitems = [1]", "f(items)", True)
    ]


def test_a_negative_example_gives_the_tests_calls_a_twin_in_that_place_only():
    calls = [("", "words(999, 3)", False), ("", "other(5)", False)]
    assert mirrored(calls, [("", "words(-1, 2)", False)]) == [("", "words(-999, 3)", False)]
    assert mirrored(calls, [("", "words(1, 2)", False)]) == []
