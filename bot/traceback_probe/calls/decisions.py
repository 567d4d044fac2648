"""Rewrites the decision that a mutant is part of, so that a call tells which way it went.

That hundreds of inputs evaluated `size <= limit` says nothing about `size < limit` unless one of
them had the two equal. A decision is a condition, an `except` clause, or a call that chooses.
"""

from __future__ import annotations

import ast
import builtins
import sys
from typing import Any

from traceback_probe.calls.program import try_literal
from traceback_probe.syntax.nodes import is_condition, is_not, last_name
from traceback_probe.syntax.source import Source, Span, parse

# What the code that `decisions` rewrote calls as it runs.

_MOST = 200

_ways: list[str] = []
_gaps: dict[str, float] = {}  # for each comparison, how near its operands came, in whole numbers
_operands: list[Any] = []


def install() -> None:
    vars(builtins).update(__tb_decided__=_decided, __tb_operand__=_operand)


def take() -> dict[str, Any]:
    """What was noted since the last time."""
    if not _ways:
        return {}
    noted = {"ways": _ways[:], "gaps": dict(_gaps)}
    for each in (_ways, _gaps, _operands):
        each.clear()
    return noted


def _decided(kind: str, value: Any) -> Any:
    seen = value = bool(value) if kind == "truth" else value
    if kind == "catches":
        seen = isinstance(sys.exc_info()[1], value)
    if len(_ways) < _MOST:
        _ways.append((try_literal(seen, _by_type) or "")[:_MOST])
    return value


def _by_type(value: object) -> str:
    return type(value).__name__


def _operand(value: Any, comparison: int, place: int) -> Any:
    pair = (_operands[-1], value) if place and _operands else ()
    if pair and all(type(each) in (int, float) and abs(each) < 1e150 for each in pair):
        name, gap = f"{comparison}:{place}", abs(pair[0] - pair[1])
        if gap == int(gap):
            _gaps[name] = min(gap, _gaps.get(name, gap))
    _operands[:] = [value]
    return value


_CHOOSING = frozenset({"min", "max", "abs", "isinstance", "issubclass"})
_JOINING = (ast.BinOp, ast.UnaryOp, ast.Tuple, ast.List, ast.Set)
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def watched(text: str, start: int, end: int, replacement: str) -> list[Any] | None:
    """The decision's span, and its text without and with the mutant. None if there is none."""
    source = Source(text)
    node = _decision(source, (start, end))
    if node is None:
        return None
    low, high = source.span(node)
    try:
        mutated = parse(f"({text[low:start]}{replacement}{text[end:high]}\n)").body[0]
    except SyntaxError:  # the span is not all of an expression
        return None
    parent = source.parent[node]
    kind = "truth" if is_condition(node, parent) else "value"
    kind = "catches" if isinstance(parent, ast.ExceptHandler) else kind
    for each in [inner for inner in ast.walk(node) if isinstance(inner, ast.Compare)]:
        if source.span(each)[0] < end and start < source.span(each)[1]:
            _watch_operands(each)
    sides = (node, *ast.iter_child_nodes(mutated))
    return [low, high, *(f"(__tb_decided__({kind!r}, ({ast.unparse(s)})))" for s in sides)]


def _decision(source: Source, span: Span) -> ast.AST | None:
    """The outermost one that the span feeds directly, and not through some other call."""
    holders = [
        node
        for node in source.parent
        if isinstance(node, ast.expr) and node not in source.fstring
        if source.span(node)[0] <= span[0] and span[1] <= source.span(node)[1]
    ]
    if not holders:
        return None
    node: ast.AST = min(holders, key=lambda each: source.span(each)[1] - source.span(each)[0])
    parent = source.parent[node]
    found: ast.AST | None = None
    if isinstance(parent, ast.Call) and parent.func is node:  # as from `strip` to `lstrip`
        node = found = parent
    while True:
        parent = source.parent[node]
        if _decides(node) or is_condition(node, parent) or isinstance(parent, ast.ExceptHandler):
            found = node
        if not (_decides(parent) or isinstance(parent, _JOINING)):
            return found
        node = parent


def _decides(node: ast.AST) -> bool:
    chooses = isinstance(node, ast.Call) and last_name(node) in _CHOOSING
    return chooses or is_not(node) or isinstance(node, (ast.Compare, ast.BoolOp))


def _watch_operands(node: ast.Compare) -> None:
    def noted(operand: ast.expr, place: int) -> ast.expr:
        name = ast.Name("__tb_operand__", ast.Load())
        return ast.Call(name, [operand, ast.Constant(node.col_offset), ast.Constant(place)], [])

    if all(isinstance(operator, _ORDERS) for operator in node.ops):
        operands = [node.left, *node.comparators]
        node.left, *node.comparators = (noted(each, place) for place, each in enumerate(operands))
