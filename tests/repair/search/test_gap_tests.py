import os
import re
import subprocess
import sys

import pytest

from tests.support.projects import write_files, write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls.running import Input, Version
from traceback_bot.calls.survivors import HUNDREDS
from traceback_bot.calls.witness import Pair
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.repair.interface import GapBrief
from traceback_bot.repair.search.gap_tests import close_gaps
from traceback_bot.verify.gaps import mark_equivalents
from traceback_bot.verify.regression import take_baseline

SOURCE = """import random, time

LIMIT = 3
seen = []

def _rate(amount):
    return 0.9 if amount >= 100 else 1

def price(amount):
    return round(amount * _rate(amount), 2)

def same(n):
    return n - 40 if n > 40 else (n - 40) * 2

def sign(n):
    if n == 0:
        return 0
    return 1 if n > 0 else -1

def tag(n):
    if str(n) != "\\x00".join(map(chr, range(9))):
        return n

def tiny(n):
    return hash(str(n) + "x") < 77 and n

def size(value):
    try:
        return len(value)
    except (TypeError, BufferError):
        return value

def audit_trail(n):
    entry = n * 19 + 23
    return n if n != hash(str(entry) + "x") else entry

def unit(n):
    return str(n).replace("\\x01" * 9, "")

def escaped(n):
    return f"{n}{chr(37)}".replace(chr(37), "pct", 21)

def waits(version, token):
    if version < 31:
        return False
    return hash(str(token) + "y") == 5

def rare(text, n):
    return text == "\\x00" * 9 + str(hash(n)) and n > 7

def check(n):
    if n < 0:
        raise ValueError("negative")

def short(items):
    return len(items) <= LIMIT

def pairs(items):
    for item in items:
        yield item, item * 2

def untested(n: int, twice: bool = False):
    return n * 4 if twice else n

def stamp(n):
    return int(time.time() // 10**7) + n + 11

def roll(n):
    return random.randint(0, 1) + n + 12

def letters(text):
    return list({"ab", "cd", "ef", "gh", "ij"} | {text})[1:]

def note(n):
    seen.append(n)
    return n + 13

class Stack:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def drop(self):
        self._items = self._items[:-1]

    def __len__(self):
        return len(self._items)

class Meter:
    def __init__(self):
        self._readings = []

    def read(self, n):
        self._readings.append(n * 17)
        return sum(self._readings[:-50]) + n
"""
TESTS = """
import pytest
from kit import *

def test_weakly():
    assert price(200) == 180 and price(5) == 5 and same(3) == 3 and short([1])
    rare("a", 1), list(pairs([1])), stamp(1), roll(1), letters("k"), note(1)
    sign(5), sign(-5), tag(1), tiny(1), size(4), audit_trail(1), unit(1)
    escaped(1), waits(31, 1), waits(2, 1)
    with pytest.raises(ValueError):
        check(-1)

def test_meter():
    assert Meter().read(2) == 2

def test_stack():
    stack = Stack()
    stack.push(1)
    stack.drop()
    assert len(stack) == 0
"""
CHANGES = {  # name: (where, old, new)
    "boundary": (">= 100", "100", "99"),
    "same_input": (">= 100", "100", "50"),
    "message": ('"negative"', '"negative"', '"other"'),
    "constant": ("LIMIT = 3", "3", "4"),
    "generator": ("item * 2", "2", "3"),
    "no_test": ("n * 4", "4", "5"),
    "state": ("[:-1]", "-1", "-2"),
    "shows_later": ("n * 17", "17", "18"),
    "unseen": ("n * 19", "19", "20"),
    "unseen_too": ("+ 23", "23", "24"),
    "no_limit": ('9, "")', '""', '"x"'),
    "a_count": ('"pct", 21', "21", "22"),
    "never_shows": ("version < 31", "<", "<="),
    "equivalent": ("n > 40", ">", ">="),
    "fenced_off": ("n > 0 else", ">", ">="),
    "always_true": ("str(n) !=", 'str(n) != "\\x00".join(map(chr, range(9)))', "True"),
    "boundary_never_met": ("< 77", "<", "<="),
    "never_raised": ("TypeError, B", "TypeError, BufferError", "TypeError,"),
    "barely_reached": ("n > 7", "7", "8"),
    "clock": ("n + 11", "11", "10"),
    "chance": ("n + 12", "12", "20"),
    "hash_order": ("[1:]", "1", "2"),
    "global_state": ("n + 13", "13", "14"),
}
OUT_OF_SIGHT = ("shows_later", "unseen", "unseen_too", "no_limit")
UNTRIED = ("always_true", "boundary_never_met", "never_raised", "a_count", "never_shows")


def mutant(name):
    where, old, new = CHANGES[name]
    start = SOURCE.index(where) + max(0, where.find(old))
    line, column = SOURCE.count("\n", 0, start) + 1, start - SOURCE.rfind("\n", 0, start)
    span = {"line": line, "column": column, "end_line": line, "end_column": column + len(old)}
    return Mutant(
        id=name,
        file="kit.py",
        **span,
        start=start,
        end=start + len(old),
        original=old,
        replacement=new,
        operator="string" if name == "no_limit" else "boundary",
        verdict="survived",
        import_time=name == "constant",
    )


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    repo = write_project(tmp_path_factory.mktemp("kit"), {"kit.py": SOURCE, "test_kit.py": TESTS})
    mutants = tuple(map(mutant, CHANGES))
    with workspace_on(repo, seed=1) as workspace:
        baseline = take_baseline(workspace)
        offers = close_gaps(workspace, GapBrief(NO_CHANGE, mutants, baseline))
        left = [each for each in mutants if not any(each.id in o.mutants for o in offers)]
        return offers, {
            each.id: each for each in mark_equivalents(workspace, NO_CHANGE, left, baseline)
        }


def test_a_boundary_gets_a_short_test_through_the_public_function(found):
    offer = found[0][0]
    assert offer.code == (
        "from kit import price\n\n\ndef test_price_with_amount_99():\n    assert price(99) == 99\n"
    )
    assert offer.mutants == ("boundary", "same_input")
    assert offer.why.startswith("Pins present behaviour")


def test_nothing_flaky_or_impossible_is_offered_and_all_else_is(found):
    assert set(found[1]) == {
        *("equivalent", "fenced_off", "barely_reached", *OUT_OF_SIGHT, *UNTRIED),
        *("clock", "chance", "hash_order", "global_state"),
    }


def test_only_a_mutant_that_hundreds_of_inputs_evaluated_is_possibly_equivalent(found):
    excused = [name for name, each in found[1].items() if each.possibly_equivalent]
    assert excused == ["equivalent", "fenced_off"]
    assert found[1]["equivalent"].inputs_reached >= HUNDREDS
    assert found[1]["barely_reached"].inputs_reached == 0


@pytest.mark.parametrize("name", OUT_OF_SIGHT)
def test_nothing_is_excused_that_single_calls_cannot_speak_for(found, name):
    assert found[1][name].inputs_reached >= HUNDREDS
    assert not found[1][name].possibly_equivalent


@pytest.mark.parametrize("name", UNTRIED)
def test_reaching_a_mutant_is_not_enough_if_no_input_put_it_to_the_test(found, name):
    assert found[1][name].inputs_reached >= HUNDREDS
    assert not found[1][name].possibly_equivalent


def test_each_test_passes_under_plain_pytest_and_fails_on_its_mutant(found, tmp_path):
    script = "\n".join(offer.code for offer in found[0])
    names = {offer.name: offer.mutants[0] for offer in found[0]}
    write_files(tmp_path, {"good/kit.py": SOURCE, "good/test_good.py": script})
    mutated = SOURCE
    for each in sorted(map(mutant, names.values()), key=lambda each: -each.start):
        mutated = each.edit.apply(mutated)
    write_files(tmp_path, {"bad/kit.py": mutated, "bad/test_bad.py": script})
    for folder, ending in (("good", "passed"), ("bad", "failed")):
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no"]
        env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        ran = subprocess.run(
            command, cwd=tmp_path / folder, env=env, capture_output=True, text=True
        )
        assert ran.stdout.splitlines()[-1].startswith(f"{len(names)} {ending} in ")


def test_a_call_is_shrunk_though_a_still_simpler_one_differs_by_chance(tmp_path):
    source = (
        "import random\n\ndef code(name=None):\n    return len(name) if name else random.random()\n"
    )
    start = source.index("len(name)")
    edit = Edit(file="ids.py", start=start, end=start + len("len(name)"), text="0")
    with workspace_on(write_project(tmp_path, {"ids.py": source})) as workspace:
        pair = Pair(Version(workspace, NO_CHANGE), Version(workspace, Patch.of(edit)), exact=True)
        found = pair.confirm(Input("from ids import code\ncode('x')", "code(name='abc')"))
        setup, expression, _ = pair.shrink(found).input
    assert setup == "from ids import code"
    assert re.fullmatch(r"code\((name=)?'.'\)", expression)
