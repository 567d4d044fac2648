"""Applies every template to the suspect lines of a file."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from traceback_probe.syntax.nodes import FUNCTIONS, is_condition, is_scalar
from traceback_probe.syntax.repairs import (
    calls,
    conditions,
    guards,
    literals,
    names,
    operators,
    statements,
)
from traceback_probe.syntax.repairs.place import Change, Edit, Hints, Module, Place
from traceback_probe.syntax.source import Source

_COST_OF_REPEATING = 1

Template = Callable[[Place], Iterator[Change]]

_BY_CLASS: dict[type, tuple[Template, ...]] = {
    ast.Compare: (
        operators.comparison,
        conditions.affix,
        literals.alternative,
        guards.present_but_empty,
    ),
    ast.BinOp: (operators.arithmetic, guards.counted_from_one),
    ast.BoolOp: (operators.logic, conditions.fallback),
    ast.IfExp: (operators.branches,),
    ast.Constant: (literals.constant, literals.pattern, literals.formats, literals.misspelt),
    ast.JoinedStr: (literals.formats, literals.misspelt),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), (guards.delegation,)),
    ast.UnaryOp: (literals.constant,),
    ast.Subscript: (literals.subscript,),
    ast.Name: (names.variable, names.undefined),
    ast.Attribute: (names.attribute, guards.whole_duration),
    ast.Call: (
        *(calls.callee, calls.unwrapped, calls.arguments, calls.type_test),
        *(literals.flags, conditions.filtered, guards.present_but_empty, guards.range_start),
        *(guards.own_class, guards.delegation),
    ),
    **dict.fromkeys((ast.Tuple, ast.List, ast.Set), (literals.collection,)),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.GeneratorExp), (conditions.comprehension_filter,)
    ),
    ast.AugAssign: (operators.augmented,),
    ast.Assign: (operators.accumulated,),
    ast.Expr: (statements.unused_result,),
    ast.Raise: (guards.raised_class,),
    ast.ExceptHandler: (guards.widened,),
    ast.If: (statements.keyword, statements.branch_order),
    **dict.fromkeys((ast.Break, ast.Continue, ast.Return), (statements.keyword,)),
}
_ANY_EXPRESSION: tuple[Template, ...] = (
    *(operators.negation, conditions.none_or_falsy, conditions.extended, conditions.conditional),
    *(literals.off_by_one, calls.wrapped, calls.operand_added, names.borrowed),
)
_ANY_STATEMENT: tuple[Template, ...] = (
    *(guards.early_exit, guards.skipped, guards.normalised, guards.caught, guards.missing_exit),
    *(statements.deleted, statements.inserted, statements.swapped, statements.reindented),
    *(guards.exhausted, guards.foreign_operand),
)
_NAMED_IN_REPORT = 0.5  # off the cost of bringing in a name that the report mentions
_DEAREST_REPEATED = 4
_WORD = re.compile(r"[A-Za-z_]\w{3,}")


def repairs(
    source: Source, lines: Mapping[int, float], hints: Hints, ceiling: float
) -> list[dict[str, Any]]:
    """Each distinct change whose own cost, plus that of its line, is within the ceiling."""
    module = Module(source)
    clones = _Clones(module)
    best: dict[tuple[Edit, ...], dict[str, Any]] = {}
    for node, line, crashed in _suspects(module, lines, hints):
        place = Place(module, node, hints, crashed)
        room = ceiling - lines[line]
        for change in _changes(place, clones):
            cost = change.cost - _discount(place, change) if change.cost <= room + 1 else room + 1
            edits = _fitted(place, change) if cost <= room else None
            if edits and (edits not in best or cost < best[edits]["cost"]):
                best[edits] = {
                    "template": change.template,
                    "cost": round(cost, 3),
                    "line": line,
                    "edits": edits,
                    "condition": _condition(source, node),
                }
    return list(best.values())


class _Clones:
    """Repeats a change wherever the same code stands, since copies tend to share their bugs."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._groups: dict[object, list[ast.AST]] = defaultdict(list)
        self._key: dict[ast.AST, object] = {}
        source = module.source
        for node in module.nodes:
            if isinstance(node, ast.expr) and node not in source.fstring:
                parent = source.parent[node]
                role = next(name for name, v in ast.iter_fields(parent) if _holds(v, node))
                family = module.class_of(node) if _is_compound(node) else module.scope_of(node)
                kind = type(getattr(parent, "op", parent)), type(getattr(node, "ctx", None))
                self._key[node] = source.code(node), kind, role, family
                self._groups[self._key[node]].append(node)

    def repeat(self, place: Place, change: Change) -> Iterator[Change]:
        group = self._groups.get(self._key.get(place.node), [])
        low, high = place.span
        if not 2 <= len(group) <= 4 or any(s < low or e > high for s, e, _ in change.edits):
            return
        shifts = [self._module.source.span(clone)[0] - low for clone in group]
        edits = tuple((s + by, e + by, text) for by in shifts for s, e, text in change.edits)
        yield Change(change.template, change.cost + _COST_OF_REPEATING, edits)


def _holds(field: object, node: ast.AST) -> bool:
    return field is node or (isinstance(field, list) and node in field)


def _is_compound(node: ast.AST) -> bool:
    return not isinstance(node, (ast.Name, ast.Constant, ast.Attribute))


def _suspects(
    module: Module, lines: Mapping[int, float], hints: Hints
) -> Iterator[tuple[ast.AST, int, bool]]:
    """Each node of a suspect statement, with the likeliest line of that statement."""
    source = module.source
    own_lines: dict[ast.AST, list[int]] = {}
    for node in module.nodes:
        if not isinstance(node, (ast.expr, ast.stmt, ast.ExceptHandler)):
            continue
        holders = (node, *source.ancestors(node))
        holder: Any = next(a for a in holders if isinstance(a, (ast.stmt, ast.ExceptHandler)))
        if holder not in own_lines:
            own_lines[holder] = [line for line in _lines(holder) if line in lines]
        suspect = own_lines[holder]
        if suspect and _is_open(source, node, holder):
            line = min(suspect, key=lambda line: (lines[line], abs(line - node.lineno)))
            yield node, line, any(line in hints.crash_lines for line in suspect)


def _lines(node: Any) -> range:
    body = getattr(node, "body", None)
    if isinstance(node, FUNCTIONS):  # its defaults count whenever it is called
        return range(node.lineno, (node.end_lineno or 0) + 1)
    last = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno
    return range(node.lineno, last + 1)


def _is_open(source: Source, node: ast.AST, holder: ast.AST) -> bool:
    """Whether templates may edit a node. Patterns, decorators and bases have rules of their own."""
    if isinstance(holder, FUNCTIONS):
        return isinstance(source.parent[node], ast.arguments) and is_scalar(node)
    if type(holder).__name__ == "Match":
        return False
    return not isinstance(holder, ast.ClassDef) and not isinstance(node, ast.FormattedValue)


def _changes(place: Place, clones: _Clones) -> Iterator[Change]:
    node = place.node
    templates = _BY_CLASS.get(type(node), ())
    if isinstance(node, ast.expr):
        templates += _ANY_EXPRESSION if place.scope.function else (operators.negation,)
    elif isinstance(node, ast.stmt) and place.scope.function:
        in_class = isinstance(place.parent, ast.ClassDef)
        if statements.stands_alone(place.source, node) and not in_class:
            templates += _ANY_STATEMENT
    for template in templates:
        for change in template(place):
            yield change
            if change.cost <= _DEAREST_REPEATED and isinstance(node, ast.expr):
                yield from clones.repeat(place, change)


def _discount(place: Place, change: Change) -> float:
    if not place.hints.words:
        return 0
    start, end, text = change.edits[0]
    new = place.hints.words.intersection(_WORD.findall(text)) - set(place.variables)
    return _NAMED_IN_REPORT * any(word not in place.source.text[start:end] for word in new)


def _fitted(place: Place, change: Change) -> tuple[Edit, ...] | None:
    """The change's edits as they must be written, or None if one cannot be.

    The last comes first, so that each edit's offsets hold after the ones before it.
    """
    source, edits = place.source, []
    for start, end, text in sorted(change.edits, reverse=True):
        fitted = source.fit(place.node, (start, end), text)
        if fitted is None:
            return None
        if fitted != source.text[start:end]:
            edits.append((start, end, fitted))
    return tuple(edits)


def _condition(source: Source, node: ast.AST) -> tuple[int, int] | None:
    """The span of the branch's condition that the node is part of."""
    for above in (node, *source.ancestors(node)):
        if isinstance(above, ast.stmt):
            break
        if is_condition(above, source.parent[above]) and above not in source.fstring:
            return source.span(above)
    return None
