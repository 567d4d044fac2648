"""Varies the values in a scenario and in its fixtures.

A literal's neighbours are the boundaries on the changed lines, what other tests give in its place,
and small edits of its own. For the 3 in `fee(3)`, where a changed line has `amount >= 100`, they
include 99, 100, 101, 0, 4, -3 and None. Each has a tag, as `vary.py` lists them, and a weight.
"""

from __future__ import annotations

import ast
import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.arguments import reshaped, takes_an_iterator
from traceback_probe.scenarios.material import (
    Material,
    Slot,
    built_values,
    keyword_slot,
    sample,
    slots,
)
from traceback_probe.scenarios.steps import Edit, Scenario
from traceback_probe.scenarios.texts import breaks_a_table, other_tables
from traceback_probe.syntax.nodes import Function, is_literal
from traceback_probe.values import Nearby, is_number, is_out_of_domain, try_literal

Neighbour = tuple[Any, str, float]  # a value, its tag as in `vary`, and its weight
_INSTEAD_OF_NONE: tuple[object, ...] = (0, "", False, [], 1, "a")
_LONGEST = 300
_NEEDS_ESCAPING = (", b", " <b>", ' "b"', "'s", "\nb", " é", "%")
_MOST_SWAPPED = 20


class ValueEdits:
    """Lists the edits that give a value one of its neighbours. `weights` has one for each step."""

    def __init__(self, material: Material, rng: random.Random) -> None:
        self._material, self._rng = material, rng
        self._nearby = Nearby(rng, material.near, material.around)

    def in_test(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        """Replaces a literal of the test: in one place, or wherever it repeats."""
        fixtures = [steps.function_in(each["code"]) for each in seed["fixtures"].values()]
        beside = [slot.value for each in (function, *fixtures) for slot in slots(each)]
        found = slots(function)
        nodes = [node for node, _ in steps.steps_of(function.body)]
        sizes = Counter(
            (n, len(each.elts)) for n, node in enumerate(nodes) for each in _lists(node)
        )
        for slot in found:
            weight = weights[slot.step]
            is_a_column = type(slot.value) is list and sizes[slot.step, len(slot.value)] > 1
            for text, tag, share in self._neighbours(slot, beside, seed) if weight else ():
                if is_a_column and _length_of(text) != len(slot.value):
                    tag, share = "odd", share / 4  # it no longer fits the lists beside it
                yield Edit(weight * share, partial(steps.replace_at, slot.number, text), tag)
                if beside.count(slot.value) > 1 and isinstance(slot.value, (str, int, float)):
                    everywhere = partial(steps.replace_all, slot.value, text)
                    yield Edit(weight * share / 3, everywhere, tag)

    def in_fixtures(self, parent: Scenario, seed: Any) -> Iterator[Edit]:
        """Replaces a literal of a fixture, or drops or repeats one of its calls."""
        in_test = [slot.value for slot in slots(steps.function_in(parent["code"]))]
        for name, fixture in seed["fixtures"].items():
            function = steps.function_in(parent["fixtures"].get(name, fixture["code"]))
            for number, (node, _) in enumerate(steps.steps_of(function.body)):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                    yield Edit(0.15, partial(steps.set_step, number, ast.Pass()), fixture=name)
                    yield Edit(0.15, partial(steps.put_after, number, [node]), fixture=name)
            found = slots(function)
            beside = [*in_test, *(slot.value for slot in found)]
            for slot in found:
                for text, tag, share in self._neighbours(slot, beside, seed):
                    yield Edit(share, partial(steps.replace_at, slot.number, text), tag, name)

    def objects(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        """Replaces a value that the test builds or names with what other tests give there."""
        material = self._material
        for slot in built_values(function):
            literals = filter(None, map(try_literal, material.values_at(slot.name)))
            # Such as `headers`, which `get` and `post` take alike.
            names = dict.fromkeys([slot.name, keyword_slot(slot.name)])
            code = (text for name in names for text in material.code_at(name, seed["place"][0]))
            given = [*dict.fromkeys(code), *literals]
            for text in sample(self._rng, given, 5) if weights[slot.step] else ():
                apply = partial(steps.replace_at, slot.number, text)
                yield Edit(weights[slot.step], apply, "guessed")

    def _neighbours(self, slot: Slot, beside: list[Any], seed: Any) -> list[tuple[str, str, float]]:
        """A literal's neighbours, each as its source, its tag and its weight.

        The weights add up to one, so that each literal has the same share.
        """
        if slot.value == steps.FAULT:  # by which a failure is known to be ours
            return []
        known = self._material.values_at(slot.name)
        found: dict[str, tuple[str, float]] = {}
        for value, tag, weight in self._near(slot.value, known, beside):
            if tag == "huge" and slot.name.startswith("range|"):  # the test itself would not end
                continue
            # That a changed line tests for None does not make every argument optional.
            is_judged = not tag or value is None
            is_unlike = is_judged and is_out_of_domain(value, [slot.value, *known])
            if is_unlike or breaks_a_table(slot.value, value):
                tag = "odd"
            if (text := try_literal(value)) and text != try_literal(slot.value):
                found.setdefault(text, (tag, weight / 4 if tag == "odd" else weight))
        written = self._material.code_at(slot.name, seed["place"][0])
        for text in self._rng.sample(written, min(4, len(written))):
            found.setdefault(text, ("", 1.0))
        if type(slot.value) is list and slot.is_argument:
            found[f"iter({try_literal(slot.value)})"] = _iterator_tag(slot, seed), 2.0
        total = sum(weight for _, weight in found.values())
        return [(text, tag, weight / total) for text, (tag, weight) in found.items()]

    def _near(self, value: Any, known: list[Any], beside: list[Any]) -> Iterator[Neighbour]:
        """The values near one literal.

        `known` are what tests give in its place, and `beside` the other literals of its test.
        """
        material, pick = self._material, partial(sample, self._rng)
        yield from ((each, "", 2.0) for each in pick(known, 8))
        if isinstance(value, bool):
            yield not value, "", 4.0
        elif is_number(value):
            edges = [*filter(is_number, material.near), *pick(filter(is_number, beside), 4)]
            yield from _numbers(value, edges, pick(filter(is_number, material.around), 3))
        elif isinstance(value, (str, bytes)):
            pools = (material.near, beside, material.around)
            words = [
                w for pool in pools for w in pick((w for w in pool if type(w) is type(value)), 4)
            ]
            yield from _texts(value, words)
            yield from ((each, "", 1.5) for each in other_tables(value))
        elif isinstance(value, (list, tuple, set, dict)):
            yield from _containers(value, material.optional_keys, beside)
            yield from _crossed(value, pick(known, 6))
        if isinstance(value, (str, bytes, list)) and value:
            yield from _lengths(value, pick((n for n in material.near if type(n) is int), 3))
        specials = (each for each in material.near if each is None or isinstance(each, bool))
        yield from ((each, "named", 3.0) for each in specials)
        yield None, "odd", 4.0
        if value is None:
            yield from ((each, "", 1.0) for each in _INSTEAD_OF_NONE)
        for _ in range(4):
            other, odd = self._nearby.of(value, known, beside)
            is_sound = is_number(value) and is_number(other) and not odd
            if is_sound and abs(other) > 1000 * max(1, abs(value)):
                continue
            if len(repr(other)) < 40 + len(repr(value)):
                is_foreign = odd or "{" in repr(value)[:3]
                yield other, "" if is_sound else "odd" if is_foreign else "garbled", 1.0


def zero_values(function: Function, weights: list[float]) -> Iterator[Edit]:
    """Makes each number zero, each text empty, and each truth its opposite.

    So many faults lie there that these are not left to chance. A number that is written as text,
    as on a command line, counts as a number.
    """
    for slot in slots(function):
        kind = type(slot.value)
        if kind is bool or (kind in (int, float, str) and slot.value):
            value = not slot.value if kind is bool else kind()
            value = "0" if kind is str and slot.value.isdecimal() and slot.value != "0" else value
            apply = partial(steps.replace_at, slot.number, repr(value))
            yield Edit(weights[slot.step], apply, "garbled" if value == "" else "")


def at_limits(
    function: Function, weights: list[float], limits: list[tuple[Any, bool]]
) -> Iterator[Edit]:
    """Puts each number, and each length, exactly at a limit that a changed line sets.

    Only that one value tells `>` from `>=`, so it is not left to chance either.
    """
    for slot in slots(function):
        value = slot.value
        can_stretch = isinstance(value, (str, bytes, list)) and value and value != steps.FAULT
        for limit, is_length in limits:
            if is_length and can_stretch and type(limit) is int and 0 < limit <= _LONGEST:
                new, tag = _at_length(value, limit)
            elif not is_length and is_number(value):
                new, tag = limit, ""
            else:
                continue
            yield Edit(weights[slot.step], partial(steps.replace_at, slot.number, repr(new)), tag)


def swaps(function: Function, weights: list[float]) -> Iterator[Edit]:
    """Lets two literals of one type, in one step, change places."""
    found = [slot for slot in slots(function) if type(slot.value) in (str, int, float)]
    for one, other in combinations(found[:_MOST_SWAPPED], 2):
        is_alike = type(one.value) is type(other.value) and one.value != other.value
        if is_alike and one.step == other.step and weights[one.step]:
            tag = "" if one.name == other.name else "guessed"
            yield Edit(weights[one.step], partial(steps.swap, one.number, other.number), tag)


def list_shapes(function: Function, weights: list[float]) -> Iterator[Edit]:
    """Reshapes a list that holds more than literals, or a step's lists of one length together."""
    numbers = {node: number for number, node in enumerate(ast.walk(function))}
    for step, (node, _) in enumerate(steps.steps_of(function.body)):
        lists = _lists(node) if weights[step] else []
        sizes = Counter(len(each.elts) for each in lists)
        groups = [[e] for e in lists if not is_literal(e) and sizes[len(e.elts)] == 1]
        flat = [each for each in lists if not any(isinstance(e, ast.List) for e in each.elts)]
        for size in sorted({len(each.elts) for each in flat}):
            alike = [each for each in flat if len(each.elts) == size]
            groups += [alike] if alike[1:] else []
        for group in groups:
            for shapes in zip(*(reshaped(each.elts) for each in group)):
                texts = (steps.text_of(ast.List(each, ast.Load())) for each in shapes)
                codes = dict(zip(map(numbers.__getitem__, group), texts))
                yield Edit(weights[step], partial(steps.replace_each, codes), step=step)


def _lists(step: ast.stmt) -> list[ast.List]:
    parts = () if steps.blocks_of(step) else ast.walk(step)
    return [each for each in parts if isinstance(each, ast.List) and each.elts]


def _iterator_tag(slot: Slot, seed: Any) -> str:
    callee, _, place = slot.name.rpartition("|")
    called = (each for text, each in seed["callees"].items() if text.endswith(callee))
    return "" if any(takes_an_iterator(each, place) for each in called) else "iterator"


def _length_of(code: str) -> int:
    node = steps.expression(code)
    inner = node.args[0] if isinstance(node, ast.Call) and node.args else node
    return len(getattr(inner, "elts", ()))


def _numbers(value: Any, edges: list[Any], others: list[Any]) -> Iterator[Neighbour]:
    kind = type(value)
    for edge in edges:
        same = float(edge) if kind is float and abs(edge) < 1e15 else edge
        yield from ((same + step, "", 1.0 if step else 2.0) for step in (0, -1, 1))
    yield kind(0), "", 3.0
    plain = (kind(1), value + 1, value - 1, value * 2, value * 10 + 7, -value, *others)
    yield from ((each, "", 1.0) for each in plain)
    if kind is float:
        yield from ((round(value + part, 6), "", 1.0) for part in (0.5, 0.125, 0.005))
    yield 10**15, "huge", 0.5


def _texts(value: Any, words: list[Any]) -> Iterator[Neighbour]:
    def like(text: str) -> Any:
        return text.encode() if isinstance(value, bytes) else text

    yield value[:0], "garbled", 2.0
    yield from ((word, "garbled", 1.0) for word in words)
    for each in (value.upper(), value.lower(), value.title(), value[:-1], value + value[-1:]):
        yield each, "garbled", 0.7
    for piece in (like(" "), like("x"), *words[:2]):
        yield from ((each, "garbled", 0.6) for each in (value + piece, piece + value))
    yield value + like(" ") + value, "garbled", 0.7
    yield from ((value + like(piece), "garbled", 0.5) for piece in _NEEDS_ESCAPING)
    if isinstance(value, str):
        yield from _with_other_digits(value)


def _with_other_digits(text: str) -> Iterator[Neighbour]:
    """The text with another number in it, such as `/notes/3` for `/notes/1`."""
    ends = [
        n + 1 for n, c in enumerate(text) if c in "0123456789" and not text[n + 1 : n + 2].isdigit()
    ]
    for end in ends[-3:]:
        start = len(text[:end].rstrip("0123456789"))
        number = int(text[start:end][:18])
        for other in (0, number + 1, number + 2, number * 10 + 9):
            digits = str(other).zfill(end - start)
            yield text[:start] + digits + text[end:], "", 1.0 if other else 4.0


def _containers(value: Any, optional: set[str], beside: list[Any]) -> Iterator[Neighbour]:
    if isinstance(value, dict):
        alike = [each for each in beside if isinstance(each, dict) and each.keys() & value.keys()]
        for key in value:
            may_lack = (
                key in optional or not isinstance(key, str) or any(key not in d for d in alike)
            )
            yield {k: v for k, v in value.items() if k != key}, "" if may_lack else "odd", 1.0
        yield from (({**other, **value}, "", 1.0) for other in alike[:3])
        yield {}, "" if optional.issuperset(value) else "odd", 1.0
        return
    items, kind = sorted(value, key=repr) if isinstance(value, set) else list(value), type(value)
    tag = "odd" if kind is tuple else ""
    shapes: tuple[list[Any], ...] = (
        [],
        items[:1],
        items[1:],
        items[:-1],
        [*items, *items[:1]],
        [*items[:1], *items],
        items * 3,
    )
    yield from ((kind(each), tag, 1.5) for each in shapes)
    yield kind(items[::-1]), tag, 1.5


def _lengths(value: Any, limits: list[int]) -> Iterator[Neighbour]:
    """The value at and beside each length, since a number on a changed line may be a limit."""
    for limit in (each for each in limits if 1 < each <= _LONGEST):
        yield from ((*_at_length(value, n), 1.5) for n in (limit - 1, limit, limit + 1))


def _at_length(value: Any, length: int) -> tuple[Any, str]:
    """A text or a list, repeated or cut to that length, with its tag."""
    return (value * length)[:length], "" if isinstance(value, list) else "garbled"


def _crossed(value: Any, known: list[Any]) -> Iterator[Neighbour]:
    """The value with a part of what another test gives there, such as one more option."""
    for other in (each for each in known if type(each) is type(value)):
        if isinstance(value, dict):
            yield from (({**value, key: other[key]}, "", 1.0) for key in list(other)[:4])
        elif isinstance(value, list):
            new = [item for item in other if item not in value]
            parts = [new, new[:1], new[-1:], new[-2:]] if new else []
            yield from (([*value, *part], "", 0.7) for part in parts)
