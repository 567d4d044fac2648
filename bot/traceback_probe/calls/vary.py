"""New direct calls from known ones, by changing their literals and the order of their steps.

`values.Nearby` picks the new literals. Each call carries a flag, `odd`, which says that it holds a
value that is out of domain.
"""

from __future__ import annotations

import ast
import math
import random
from collections.abc import Iterator
from typing import Any

from traceback_probe.calls.program import Program, Slot, names_bound, names_read, split
from traceback_probe.values import Nearby, is_number, is_out_of_domain, try_literal

_Change = list[tuple[ast.AST, str]]

Input = tuple[str, str, bool]  # setup, expression, and whether it is out of domain


class Varier:
    """Varies calls, in a way that the `seed` alone decides.

    `real` are calls that people wrote. `near` and `around` are the code's own values.
    """

    def __init__(self, real: list[Input], near: list[Any], around: list[Any], seed: int) -> None:
        self._rng = random.Random(seed)
        self._near, self._around = near, around
        self._nearby = Nearby(self._rng, near, around)
        self._known: dict[str, list[Any]] = {}
        plain = [Program.of(setup, expression) for setup, expression, odd in real if not odd]
        self._rearranger = _Rearranger(self._rng, plain)
        for program in plain:
            for slot in program.slots():
                if slot.key:
                    self._known.setdefault(slot.key, []).append(slot.value)

    def at_boundaries(self, parents: list[Input], count: int) -> list[Input]:
        """Puts each literal at and beside each boundary: these must not be left to chance."""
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
                    yield (*split(source), odd or is_out_of_domain(new, known))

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


class _Rearranger:
    """Changes a call's shape rather than its values: other steps, fewer options, swapped sides.

    Variables are named after their classes, so one script's steps fit into another.
    """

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


def read_values(sources: list[str]) -> list[Any]:
    return [slot.value for source in sources for slot in Program(source).slots()]


def mirrored(calls: list[Input], examples: list[Input]) -> list[Input]:
    """The calls with a number negated, in each place where an example gives a negative one."""
    given = (slot for setup, last, _ in examples for slot in Program.of(setup, last).slots())
    signed = {slot.key for slot in given if slot.key and is_number(slot.value) and slot.value < 0}
    return [
        (*split(program.replace((slot.node, try_literal(-slot.value) or "0"))), odd)
        for setup, expression, odd in (calls if signed else ())
        for program in [Program.of(setup, expression)]
        for slot in program.slots()
        if slot.key in signed and is_number(slot.value) and slot.value > 0
    ]


def emptied(call: Input) -> Iterator[Input]:
    """The call with one value made empty or zero, at any depth of its lists and dictionaries."""
    setup, expression, odd = call
    program = Program.of(setup, expression)
    nodes = [slot.node for slot in reversed(program.slots())]
    for node in nodes:  # it grows, so the outer values come first
        nodes += node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
        values = read_values([program.text(node)])
        if values and values[0] and (empty := try_literal(type(values[0])())):
            yield (*split(program.replace((node, empty))), odd)
