"""Small edits of a scenario's syntax tree. A node is named by its number, so any copy will do."""

from __future__ import annotations

import ast
import copy
from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

from traceback_probe.scenarios import steps
from traceback_probe.syntax.nodes import Function


class Edit(NamedTuple):
    weight: float
    apply: Callable[[Function], object]  # to a fresh tree of the test, or of `fixture`
    tag: str = ""
    fixture: str = ""
    step: int | None = None  # one that it adds or reshapes, whose values are worth varying next


def replace(number: int, code: str, function: Function) -> None:
    steps.replace(function, list(ast.walk(function))[number], steps.expression(code))


def replace_each(codes: dict[int, str], function: Function) -> None:
    nodes = list(ast.walk(function))
    for number, code in codes.items():
        steps.replace(function, nodes[number], steps.expression(code))


def replace_all(value: Any, code: str, function: Function) -> None:
    for node in list(ast.walk(function)):
        is_alike = isinstance(node, ast.Constant) and type(node.value) is type(value)
        if is_alike and getattr(node, "value", None) == value:
            steps.replace(function, node, steps.expression(code))


def swap(one: int, other: int, function: Function) -> None:
    nodes = list(ast.walk(function))
    steps.replace(function, nodes[one], copy.deepcopy(nodes[other]))
    steps.replace(function, nodes[other], nodes[one])


def put_before(step: int, new: Sequence[ast.stmt], function: Function) -> None:
    node, block = steps.steps_of(function.body)[step]
    block[block.index(node) : block.index(node)] = map(copy.deepcopy, new)


def put_after(step: int, new: Sequence[ast.stmt], function: Function) -> None:
    node, block = steps.steps_of(function.body)[step]
    block[block.index(node) + 1 : block.index(node) + 1] = map(copy.deepcopy, new)


def set_step(step: int, new: ast.stmt, function: Function) -> None:
    node, block = steps.steps_of(function.body)[step]
    block[block.index(node)] = copy.deepcopy(new)
