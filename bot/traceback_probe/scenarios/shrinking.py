"""Simpler forms of a scenario: fewer steps, its test's own values back, and smaller values.

The bot runs them, keeps one that still shows the difference, and asks again.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.material import slots
from traceback_probe.scenarios.steps import Scenario, names_bound_by
from traceback_probe.syntax.nodes import Function
from traceback_probe.values import try_literal

_MOST_LINES = 6  # of a text, that are tried without


def simpler(
    scenario: Scenario, written: str, step: int, turn: int
) -> Iterator[tuple[Scenario, int]]:
    """Smaller forms, boldest first, each with the new number of the step that matters.

    `written` is the code that it was varied from. `turn` counts how often that step had run before,
    in a loop.
    """

    def edited(change: Any, *arguments: Any) -> tuple[Scenario, int]:
        function = steps.function_in(scenario["code"])
        found = steps.steps_of(function.body)
        target = found[max(step, 0)][0]
        change(function, found, target, *arguments)
        number = [node for node, _ in steps.steps_of(function.body)].index(target)
        return {**scenario, "code": steps.text_of(function)}, min(number, step)

    function = steps.function_in(scenario["code"])
    found = steps.steps_of(function.body)
    target = found[max(step, 0)][0]
    holders = [n for n, (node, _) in enumerate(found) if target in ast.walk(node)]
    others = [n for n in range(len(found)) if n not in holders]
    later = [n for n in others if n > step]
    looks = [n for n in others if n > step or isinstance(found[n][0], (ast.Expr, ast.Pass))]
    unused = [n for n in others if n not in _needed_by(found, holders)]
    for numbers in (unused, looks, later):
        if numbers:
            yield edited(drop_steps, numbers)
    for number in (n for n in holders if isinstance(found[n][0], ast.For)):
        for place in dict.fromkeys([turn, *range(4)]):
            yield edited(_one_turn, number, place)
    for name in scenario["fixtures"]:
        kept = {other: code for other, code in scenario["fixtures"].items() if other != name}
        yield {**scenario, "fixtures": kept}, step
    yield from (edited(*change) for change in _undoings(function, steps.function_in(written)))
    # Without its assignment, a parameter would have its value from the table again.
    parameters = {argument.arg for argument in function.args.args}
    for number in reversed(others):
        if number < step and not parameters & names_bound_by(found[number][0]):
            yield edited(drop_steps, [number])
    yield from (edited(*change) for change in _smaller_values(function))


def _undoings(function: Function, written: Function) -> Iterator[tuple[Any, ...]]:
    """For each literal that the test does not have, the one that it had in that part."""
    ours, theirs = slots(function), slots(written)
    for slot in ours:
        had = [each.value for each in theirs if each.name == slot.name]
        lost = [value for value in had if value not in (each.value for each in ours)]
        if lost and slot.value not in had:
            yield _set_value, slot.number, lost[0]


def _smaller_values(function: Function) -> Iterator[tuple[Any, ...]]:
    for number, node in enumerate(ast.walk(function)):
        for place in range(len(node.keywords)) if isinstance(node, ast.Call) else ():
            yield _drop_keyword, number, place
    for slot in slots(function):
        if type(slot.value) is list and len(slot.value) > 1:
            for value in (slot.value[:1], slot.value[1:], slot.value[:-1]):
                yield _set_value, slot.number, value
        lines = slot.value.splitlines(keepends=True) if isinstance(slot.value, str) else []
        size = len(lines) // _MOST_LINES + 1
        for start in range(0, len(lines), size) if lines[1:] else ():
            yield _set_value, slot.number, "".join(lines[:start] + lines[start + size :])


def _needed_by(found: list[Any], holders: list[int]) -> set[int]:
    """The steps that bind, or may change, what the step in question reads."""
    needed, names = set(holders), set[str]()
    for number in reversed(range(max(holders) + 1)):
        node = found[number][0]
        head = copy.copy(node)
        if steps.blocks_of(node):
            head.body = head.orelse = []
        if number in needed or names & (names_bound_by(node) | _changed_by(node)):
            needed.add(number)
            names |= steps.names_in(head if number in holders else node)
    return needed


def _changed_by(node: ast.stmt) -> set[str]:
    return set() if isinstance(node, ast.Expr) else steps.names_in(node)


def drop_steps(function: Function, found: list[Any], target: ast.stmt, numbers: list[int]) -> None:
    """Removes the steps of those numbers, and puts `pass` in any block that is left empty."""
    for node, block in (found[number] for number in numbers):
        block.remove(node)
    for node, _ in steps.steps_of(function.body):
        if steps.blocks_of(node) and not node.body:  # type: ignore[attr-defined]
            node.body.append(ast.Pass())  # type: ignore[attr-defined]


def _one_turn(function: Function, found: list[Any], target: Any, number: int, place: int) -> None:
    """Replaces a loop with its turn for the item at `place`."""
    loop, block = found[number]
    items = getattr(loop.iter, "elts", ())
    value = items[place] if place < len(items) else None
    jumps = any(isinstance(n, (ast.Break, ast.Continue)) for n in ast.walk(loop))
    if loop is not target and not jumps:
        value = value or steps.expression(f"list({steps.text_of(loop.iter)})[{place}]")
        at = block.index(loop)
        block[at : at + 1] = [ast.Assign([loop.target], value), *loop.body]


def _drop_keyword(function: Function, found: Any, target: Any, number: int, place: int) -> None:
    del steps.node_at(function, number).keywords[place]


def _set_value(function: Function, found: Any, target: Any, number: int, value: Any) -> None:
    steps.replace_at(number, try_literal(value) or "[]", function)
