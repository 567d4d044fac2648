"""Repairs of operators, and of what they group."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from traceback_probe.syntax.nodes import BOUNDARY, OPPOSITE, SYMBOLS, is_none, is_not, is_text
from traceback_probe.syntax.repairs.place import Change, Place, edit, exchange
from traceback_probe.syntax.writing import (
    AND,
    BITS,
    COMPARE,
    OR,
    POWER,
    PRODUCT,
    SUM,
    TERNARY,
    binding,
    negated,
)

_ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
_IDENTITY = {"is": "==", "is not": "!=", "==": "is", "!=": "is not"}
_MEMBERSHIP = {"==": "in", "!=": "not in", "in": "==", "not in": "!="}
_ARITHMETIC: dict[str, dict[str, float]] = {
    "+": {"-": 2, "*": 3.5},
    "-": {"+": 2, "/": 4, "%": 4},
    "*": {"/": 2.5, "//": 3, "+": 3.5, "**": 3.5},
    "/": {"//": 1.5, "*": 2.5, "%": 4},
    "//": {"/": 1.5, "%": 3, "*": 3.5},
    "%": {"//": 3, "/": 3.5},
    "**": {"*": 3},
    "<<": {">>": 2},
    ">>": {"<<": 2},
    "&": {"|": 2, "^": 3.5},
    "|": {"&": 2, "^": 3},
    "^": {"|": 2.5, "&": 3, "**": 2.5},
    "@": {"*": 3},
}


def comparison(place: Place) -> Iterator[Change]:
    node = place.node
    for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        symbol, span = SYMBOLS[type(op)], place.source.operator(left, right)
        costs: dict[str, float] = {}
        if symbol in _ORDERINGS and not is_text(right):
            # From a range to a single point, the example is all that is known to work.
            costs = {other: 3.5 if other in ("==", "!=") else 2.5 for other in _ORDERINGS}
        if symbol in _MEMBERSHIP:
            costs[_MEMBERSHIP[symbol]] = 4
        if symbol in _IDENTITY and not is_none(right):
            to_equality = symbol.startswith("is")
            if to_equality or not isinstance(right, ast.Constant):
                costs[_IDENTITY[symbol]] = 1.5 if to_equality else 3.5
        costs[OPPOSITE[symbol]] = 2.25
        if symbol in BOUNDARY:
            costs[BOUNDARY[symbol]] = 1
        yield from (edit("comparison", cost, span, other) for other, cost in costs.items())
    if len(node.ops) == 1 and isinstance(node.ops[0], (ast.In, ast.NotIn)):
        left, right = place.text(node.left, BITS), place.text(node.comparators[0], BITS)
        yield place.becomes(
            "operands", 3.5, f"{right} {SYMBOLS[type(node.ops[0])]} {left}", COMPARE
        )


def arithmetic(place: Place) -> Iterator[Change]:
    node, source = place.node, place.source
    symbol, binds = SYMBOLS[type(node.op)], binding(source, node)
    if symbol == "%" and is_text(node.left):
        return
    for other, cost in _ARITHMETIC[symbol].items():
        yield edit("arithmetic", cost, source.operator(node.left, node.right), other)
    for kept, gone in ((node.left, node.right), (node.right, node.left)):
        cost = 2 if getattr(gone, "value", None) == 1 else 3.5
        if not isinstance(kept, ast.Constant):
            yield place.becomes("term_dropped", cost, place.text(kept, OR), binding(source, kept))
    if symbol not in "*&|^" or symbol == "**":
        swapped = f"{place.text(node.right, binds + 1)} {symbol} {place.text(node.left, binds + 1)}"
        yield place.becomes("operands", 3, swapped, binds)
    yield from _regrouped(place)


def logic(place: Place) -> Iterator[Change]:
    node, source = place.node, place.source
    other = OPPOSITE[SYMBOLS[type(node.op)]]
    spans = [source.operator(*pair) for pair in zip(node.values, node.values[1:])]
    yield Change("logic", 2, tuple((*span, other) for span in spans))
    if len(spans) > 1:
        yield from (edit("logic", 3, span, other) for span in spans)
    items = source.items(node.values, *place.span)
    for index in range(len(items)):
        yield edit("condition_dropped", 3, place.span, source.without(place.span, items, index))
    for first, second in zip(items, items[1:]):
        yield exchange(place, "operands", 3, first, second)
    yield from _regrouped(place)


def _regrouped(place: Place) -> Iterator[Change]:
    """Adds or moves brackets: `a + b * c` and `(a + b) * c` for each other."""
    node = place.node
    sides = _sides(node)
    for index, inner in enumerate(sides):
        parts = _sides(inner)
        if not parts or type(inner) is not type(node):
            continue
        outer_symbol, inner_symbol = SYMBOLS[type(node.op)], SYMBOLS[type(inner.op)]  # type: ignore[attr-defined]
        if outer_symbol == inner_symbol and outer_symbol in ("+", "*", "and", "or"):
            continue
        binds = binding(place.source, inner)
        tight = max(binds, binding(place.source, node)) + 1
        if index == 0:
            a, b, c = (place.text(part, tight) for part in (*parts, sides[1]))
            code = f"{a} {inner_symbol} ({b} {outer_symbol} {c})"
        else:
            a, b, c = (place.text(part, tight) for part in (sides[0], *parts))
            code = f"({a} {outer_symbol} {b}) {inner_symbol} {c}"
        yield place.becomes("brackets", 2.5 if binds in (AND, PRODUCT, POWER) else 3.5, code, binds)


def _sides(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    return node.values if isinstance(node, ast.BoolOp) and len(node.values) == 2 else []


def negation(place: Place) -> Iterator[Change]:
    node = place.node
    if is_not(node) or (
        place.is_tested and not is_not(place.parent) and not isinstance(node, ast.Constant)
    ):
        if not isinstance(node, ast.Compare):
            yield place.becomes("negation", 2.25, *negated(place.source, node))
    elif isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant):
        yield place.becomes("sign", 2.5, place.text(node.operand, SUM), SUM)


def augmented(place: Place) -> Iterator[Change]:
    node = place.node
    symbol, span = SYMBOLS[type(node.op)], place.source.operator(node.target, node.value)
    for other, cost in _ARITHMETIC[symbol].items():
        yield edit("arithmetic", cost, span, other + "=")
    yield edit("assignment", 2.5, span, "=")
    # In place, it would change an object that the caller still holds.
    target, value = place.source.code(node.target), place.text(node.value, PRODUCT)
    yield edit("copy", 3.5, (span[0], place.span[1]), f"= {target} {symbol} {value}")


def accumulated(place: Place) -> Iterator[Change]:
    node = place.node
    target = node.targets[0]
    known = isinstance(target, (ast.Attribute, ast.Subscript)) or (
        isinstance(target, ast.Name) and target.id in place.variables
    )
    if known and len(node.targets) == 1 and binding(place.source, node.value) >= TERNARY:
        span = place.source.operator(target, node.value)
        for symbol, cost in (("+=", 2.5), ("-=", 4), ("*=", 4), ("|=", 4)):
            yield edit("assignment", cost, span, symbol)


def branches(place: Place) -> Iterator[Change]:
    node = place.node
    for kept in (node.body, node.orelse):
        if isinstance(kept, ast.Tuple) or binding(place.source, kept) < OR:
            return
    spans = [place.source.span(node.body), place.source.span(node.orelse)]
    yield exchange(place, "operands", 2.5, *spans)
