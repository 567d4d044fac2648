"""A limit on a changed line is met exactly, whatever the seed."""

import pytest

from traceback_probe.scenarios.material import Material
from traceback_probe.scenarios.vary import Varier

TEST = "def test_it():\n    send('milk', [1, 2], 3)"
SEED = {"code": TEST, "place": ["test_it.py"], "fixtures": {}, "callees": {}, "collaborators": {}}


def material_for(condition):
    text = f"def send(text, items, size):\n    return {condition}\n"
    return Material([("mail", text, [2])], {}, [])


@pytest.mark.parametrize(
    ("condition", "limits"),
    [
        ("len(text) > 10", [(10, True)]),
        ("-1.5 <= size < 70", [(-1.5, False), (70, False)]),
        ("size == 70 or size > len(text) or text < 'a'", []),
    ],
)
def test_a_limit_is_a_number_that_something_is_held_above_or_below(condition, limits):
    assert material_for(condition).limits == limits


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    ("condition", "call"),
    [
        ("len(text) > 10", "send('milkmilkmi', [1, 2], 3)"),
        ("5 >= len(items)", "send('milk', [1, 2, 1, 2, 1], 3)"),
        ("size < 70", "send('milk', [1, 2], 70)"),
    ],
)
def test_the_first_variants_of_a_test_meet_the_limit(condition, call, seed):
    parent = {"test": "it", "code": TEST, "fixtures": {}, "tags": [], "reaching": [0]}
    children = Varier({"it": SEED}, material_for(condition), seed).vary([parent], 50, set())
    assert any(call in child["code"] for child in children)
