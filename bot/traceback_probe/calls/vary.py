"""New calls from known ones, by changing their literals and the order of their steps.

A value is odd when a caller who meant the original might never mean it: another type, a negative
count, a tuple of another length. Odd inputs can tell two versions apart, but a crash on one is not
held against a patch.
"""

from __future__ import annotations

import ast
import math
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from traceback_probe.calls.program import Program, Slot, names_bound, names_read, split, try_literal

# Values near a given one.

_OTHER_TYPES: tuple[object, ...] = (
    None,
    None,
    None,
    0,
    1,
    -1,
    0.5,
    True,
    False,
    "",
    "a",
    "1",
    (),
    [],
    [1, 2],
    {},
    b"a",
)
_EXTREMES = (math.inf, -math.inf, math.nan, 1e-9, 1e30, 10**20)
_PIECES = (" ", "a", "Z", "0", "1", "-", ".", "_", ",", "\n", "é", "  ", "/", "\u0663", "<", "'")
_LONGEST = 4000


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_odd(new: Any, known: Sequence[Any]) -> bool:
    """`known` holds the values that real callers gave in the same place."""
    alike = [each for each in known if type(each) is type(new)]
    if type(new) is int:
        alike = [each for each in known if is_number(each)]
    if not alike:
        return True
    if is_number(new):
        signed = any(each < 0 for each in alike)
        return (new < 0 and not signed) or (isinstance(new, float) and not math.isfinite(new))
    return isinstance(new, tuple) and all(len(each) != len(new) for each in alike)


class Nearby:
    def __init__(self, rng: random.Random, near: Sequence[Any], around: Sequence[Any]) -> None:
        self._rng = rng
        pools = (near, around)
        self._numbers = [found for p in pools if (found := [v for v in p if is_number(v)])]
        self._strings = [found for p in pools if (found := [v for v in p if type(v) is str])]

    def of(self, value: Any, known: Sequence[Any], beside: Sequence[Any]) -> tuple[Any, bool]:
        """A neighbour and whether it is odd. `beside` holds the call's other values."""
        rng = self._rng
        roll = rng.random()
        alike = [each for each in beside if type(each) is type(value) and each != value]
        if roll < 0.15 and len(known) > 1:
            return rng.choice(known), False
        if roll > 0.97 or value is None:
            new = rng.choice(_OTHER_TYPES)
        elif isinstance(value, (list, tuple, set, frozenset, dict)):
            return self._container(value, beside)
        elif roll < 0.25 and alike:
            new = rng.choice(alike)
            new += rng.choice((-1, 0, 0, 1)) if is_number(new) else type(new)()
        else:
            new = self._scalar(value, known)
        return new, is_odd(new, [value, *known])

    def _scalar(self, value: Any, known: Sequence[Any]) -> Any:
        if isinstance(value, bool):
            return not value
        if is_number(value):
            return self._number(value)
        if isinstance(value, bytes):
            return self._string(value.decode("latin-1"), ()).encode("latin-1", "replace")
        if isinstance(value, str):
            return self._string(value, [each for each in known if isinstance(each, str)])
        return value + 1 if isinstance(value, complex) else value

    def _from(self, pools: list[list[Any]], otherwise: Sequence[Any]) -> Any:
        return self._rng.choice(self._rng.choice(pools) if pools else otherwise)

    def _number(self, value: Any) -> Any:
        rng = self._rng
        if not abs(value) < 1e150:
            value = type(value)(1)
        edge = self._from(self._numbers, (0, 1, 2, 10))
        edge = edge if abs(edge) < 1e150 else 1
        size = max(4, int(abs(value)) * 2)
        step = rng.choice((-1, 0, 1))
        new = rng.choice(
            (
                edge + step,
                edge + step,
                edge + step,
                edge * rng.choice((2, 10, -1, 0.5, edge)) + step,
                value + rng.choice((-2, -1, 1, 2)),
                value + rng.choice((-1, 1)) * edge,
                value * rng.choice((2, 10, 1000, edge)),
                value / rng.choice((2, 10, 1000, edge or 3)),
                rng.choice((0, 1, 2, -1)),
                rng.randint(0, 12),
                rng.randint(0, size),
                rng.uniform(0, size),
                rng.randint(0, 10 ** rng.randint(1, 6)),
                -value,
            )
        )
        roll = rng.random()
        if roll < 0.015:
            return rng.choice(_EXTREMES)
        if roll < (0.3 if isinstance(value, float) else 0.07):
            return round(new + rng.choice((0.5, -0.5, 0.25, 0.01, -0.01, -0.05)), 6)
        return float(f"{new:.12g}") if isinstance(value, float) else int(new)

    def _string(self, value: str, known: Sequence[str]) -> str:
        rng = self._rng
        digits = list(re.finditer(r"[0-9]{1,18}", value))
        if digits and rng.random() < 0.45:
            run = rng.choice(digits)
            number = self._number(int(run.group()))
            written = str(abs(number)) if abs(number) < 1e40 else "0"
            padded = written.zfill(len(run.group())) if rng.random() < 0.5 else written
            return value[: run.start()] + padded + value[run.end() :]
        piece = self._from(self._strings, _PIECES) if rng.random() < 0.6 else rng.choice(_PIECES)
        tokens = re.findall(r"\w+|\W" if rng.random() < 0.6 else r"(?s).", value)
        start = rng.randint(0, len(tokens))
        end = min(len(tokens), start + rng.choice((1, 1, 2, 5)))
        head, middle, tail = ("".join(t) for t in (tokens[:start], tokens[start:end], tokens[end:]))
        other = rng.choice(known) if known else piece
        options = (
            head + tail,
            head + piece + tail,
            head + piece + middle + tail,
            head + middle * 2 + tail,
            head + middle.swapcase() + tail,
            head + other[rng.randint(0, len(other)) :],
            value + piece,
            piece + value,
            piece,
            rng.choice((head, middle + tail, "", value.upper(), value * 2, value[::-1])),
        )
        return str(rng.choice(options))[:_LONGEST]

    def _container(self, value: Any, beside: Sequence[Any]) -> tuple[Any, bool]:
        rng = self._rng
        items = list(value.items()) if isinstance(value, dict) else list(value)
        if isinstance(value, (set, frozenset)):
            items.sort(key=repr)
        reshapes = rng.random() < (0.2 if isinstance(value, tuple) else 0.5)
        odd = not items
        if not items:
            items = [("a", 1)] if isinstance(value, dict) else [rng.choice((0, 1, "a"))]
        elif reshapes:
            items = self._reshape(items, isinstance(value, dict))
            odd = isinstance(value, tuple) and len(items) != len(value)
        else:
            place = rng.randrange(len(items))
            items[place], odd = self.of(items[place], (), [*items, *beside])
        try:
            return type(value)(items), odd
        except (TypeError, ValueError):  # an unhashable key, or a pair that no longer is one
            return value, False

    def _reshape(self, items: list[Any], keyed: bool) -> list[Any]:
        rng = self._rng
        place = rng.randrange(len(items))
        added = self.of(items[place], (), items)
        fresh = items[place] if added[1] else added[0]
        return rng.choice(
            (
                items[:place] + items[place + 1 :],
                items[:place],
                [items[place]],
                [*items, fresh],
                [fresh, *items],
                rng.sample(items, len(items)),
                items[::-1] if keyed or len(items) > 50 else items * 2,
                [*items[: place + 1], *items[place:]],
            )
        )


# Changes a call's shape rather than its values: other steps, fewer options, swapped sides.

_Change = list[tuple[ast.AST, str]]


class Rearranger:
    """Variables are named after their classes, so one script's steps fit into another."""

    def __init__(self, rng: random.Random, real: list[Program]) -> None:
        self._rng = rng
        self._steps: dict[frozenset[str], list[str]] = {}
        for program in real:
            for step in program.steps():
                if not names_bound(step) and not hasattr(step, "body"):
                    names = frozenset(names_read(step))
                    self._steps.setdefault(names, []).append(program.text(step))

    def change(self, program: Program) -> str:
        options = [*self._other_steps(program), *self._other_expressions(program)]
        return program.replace(*self._rng.choice(options)) if options else program.source

    def _other_steps(self, program: Program) -> list[_Change]:
        rng, steps = self._rng, program.steps()
        made = {name for step in steps for name in names_bound(step)}
        defined = {name for statement in program.tree.body for name in names_bound(statement)}
        fitting = [
            texts for names, texts in self._steps.items() if names & made and names <= defined
        ]
        first = max((place + 1 for place, step in enumerate(steps) if names_bound(step)), default=0)
        if not fitting or first >= len(steps):
            return []

        def borrowed() -> str:
            return "\n".join(
                rng.choice(rng.choice(fitting)) for _ in range(rng.choice((1, 1, 2, 3)))
            )

        last, later = steps[-1], rng.choice(steps[first:])
        options: list[_Change] = [
            [(last, f"{borrowed()}\n{program.text(last)}")],
            [(last, f"{program.text(last)}\n{borrowed()}")],
            [(later, f"{borrowed()}\n{program.text(later)}")],
        ]
        if spare := [step for step in steps[:-1] if not names_bound(step)]:
            options.append([(step, "") for step in rng.sample(spare, rng.randint(1, len(spare)))])
            options.append([(rng.choice(spare), borrowed())])
        return options

    def _other_expressions(self, program: Program) -> list[_Change]:
        rng = self._rng
        options: list[_Change] = []
        for node in program.nodes():
            if isinstance(node, ast.Call) and node.keywords:
                kept = rng.sample(node.keywords, len(node.keywords) - 1)
                options.append([(node, ast.unparse(ast.Call(node.func, node.args, kept)))])
            elif isinstance(node, ast.Call) and len(node.args) > 2:
                options.append([(node, ast.unparse(ast.Call(node.func, node.args[:-1], [])))])
            elif isinstance(node, ast.List) and node.elts:
                items = rng.choices(node.elts, k=rng.randint(0, len(node.elts) + 1))
                options.append([(node, ast.unparse(ast.List(items, ast.Load())))])
            elif isinstance(node, ast.Compare) and len(node.ops) == 1:
                sides = [node.left, node.comparators[0]]
                options.append([(side, program.text(rng.choice(sides))) for side in sides])
        return rng.sample(options, min(2, len(options)))


Input = tuple[str, str, bool]  # setup, expression, odd


def read_values(sources: list[str]) -> list[Any]:
    return [slot.value for source in sources for slot in Program(source).slots()]


def mirrored(calls: list[Input], examples: list[Input]) -> list[Input]:
    """Where an example gives a negative number, the tests' own edge cases have a twin."""
    given = (slot for setup, last, _ in examples for slot in Program.of(setup, last).slots())
    signed = {slot.key for slot in given if slot.key and is_number(slot.value) and slot.value < 0}
    return [
        (*split(program.replace((slot.node, try_literal(-slot.value) or "0"))), odd)
        for setup, expression, odd in (calls if signed else ())
        for program in [Program.of(setup, expression)]
        for slot in program.slots()
        if slot.key in signed and is_number(slot.value) and slot.value > 0
    ]


class Varier:
    """`real` are calls that people wrote. `near` and `around` are the code's own values."""

    def __init__(self, real: list[Input], near: list[Any], around: list[Any], seed: int) -> None:
        self._rng = random.Random(seed)
        self._near, self._around = near, around
        self._nearby = Nearby(self._rng, near, around)
        self._known: dict[str, list[Any]] = {}
        plain = [Program.of(setup, expression) for setup, expression, odd in real if not odd]
        self._rearranger = Rearranger(self._rng, plain)
        for program in plain:
            for slot in program.slots():
                if slot.key:
                    self._known.setdefault(slot.key, []).append(slot.value)

    def at_boundaries(self, parents: list[Input], count: int) -> list[Input]:
        """Each number in turn, at and beside each boundary: these must not be left to chance."""
        rows = [list(self._boundaries(*parent)) for parent in parents]
        longest = max(map(len, rows), default=0)
        return [row[i] for i in range(longest) for row in rows if i < len(row)][:count]

    def _boundaries(self, setup: str, expression: str, odd: bool) -> Iterator[Input]:
        program = Program.of(setup, expression)
        slots = program.slots()[-6:]
        edges: list[object] = [*self._near[:16], 0, "", None, [], *self._around[:24]]
        for edge in edges:
            for slot in slots:
                for new in _beside(edge, slot.value):
                    source = program.replace((slot.node, try_literal(new) or "0"))
                    known = [slot.value, *self._known.get(slot.key, ())]
                    yield (*split(source), odd or is_odd(new, known))

    def at_random(self, parents: list[Input], count: int) -> list[Input]:
        programs: dict[Input, tuple[Program, list[Slot]]] = {}
        found: dict[str, Input] = {}
        for _ in range(3 * count):
            parent = self._rng.choice(parents)
            if parent not in programs:
                program = Program.of(parent[0], parent[1])
                programs[parent] = program, program.slots()
            program, slots = programs[parent]
            source, odd = self._change(program, slots)
            if source != program.source and source not in found:
                found[source] = (*split(source), odd or parent[2])
            if len(found) == count:
                break
        return list(found.values())

    def _change(self, program: Program, slots: list[Slot]) -> tuple[str, bool]:
        rng = self._rng
        if not slots or rng.random() < (0.45 if len(program.steps()) > 2 else 0.12):
            return self._rearranger.change(program), False
        changes, odd = [], False
        beside = [slot.value for slot in slots]
        for slot in rng.sample(slots, min(len(slots), rng.choice((1, 1, 1, 2, 2, 3)))):
            value = slot.value
            for _ in range(rng.choice((1, 1, 1, 2))):
                value, strange = self._nearby.of(value, self._known.get(slot.key, ()), beside)
                odd = odd or strange
            changes.append((slot.node, try_literal(value) or "None"))
        return program.replace(*changes), odd


def _beside(edge: Any, value: Any) -> list[Any]:
    if edge in (None, "", []) or (edge == 0 and not is_number(value)):
        return [edge]  # whatever the type: checks of arguments have boundaries too
    if isinstance(edge, str) and isinstance(value, str):
        return [edge, value + edge, edge + value, edge[0] + value]
    if not is_number(edge) or not abs(edge) < 1e150:
        return []
    if is_number(value):
        whole = [type(value)(math.floor(edge) + step) for step in (0, -1, 1)]
        return [*whole, edge] if isinstance(edge, float) else whole
    if isinstance(value, (str, list)) and value and type(edge) is int and 0 <= edge <= 100:
        return [(value * (edge + 1))[:size] for size in (edge, edge + 1, edge - 1) if size >= 0]
    return []
