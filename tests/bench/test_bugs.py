import random
from types import SimpleNamespace

from traceback_bot.bench.bugs import interleave

MUTANTS = [
    SimpleNamespace(file="a.py", function=f"f{number % 5}", operator=operator, number=number)
    for number, operator in enumerate(["argument_none"] * 40 + ["boundary"] * 5 + ["number"] * 5)
]


def test_a_common_operator_crowds_out_no_other_and_bugs_spread_over_functions():
    ordered = list(interleave(MUTANTS, random.Random(1)))
    assert sorted(each.number for each in ordered) == list(range(50))
    assert [each.operator for each in ordered[:15]].count("argument_none") == 5
    assert len({each.function for each in ordered[:5]}) == 5
    assert (
        ordered
        == list(interleave(MUTANTS, random.Random(1)))
        != list(interleave(MUTANTS, random.Random(2)))
    )
