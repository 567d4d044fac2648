"""Repairs that use another variable, attribute or nearby expression."""

from __future__ import annotations

import ast
import math
import re
import sys
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from traceback_probe.syntax.nodes import FUNCTIONS, IMPORTS, first_line, is_scalar
from traceback_probe.syntax.repairs.place import Change, Place, edit, mismatch, path_of
from traceback_probe.syntax.writing import OR, binding

_RECEIVERS = ("self", "cls")
_COMPOUND = (ast.Attribute, ast.Subscript, ast.Call, ast.BinOp)
_FIELDS = (
    ("year", "month", "day"),
    ("hour", "minute", "second", "microsecond"),
    ("days", "seconds", "microseconds"),
    ("start", "stop", "step"),
    ("numerator", "denominator"),
    ("name", "stem", "suffix", "value"),
)
_MOST = 16


@lru_cache(maxsize=50_000)
def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


def alternatives(name: str, others: Iterable[str], base: float) -> list[tuple[str, float]]:
    """The few names most like this one. Each costs more if it is unlike it, or one of many."""
    pool = [other for other in dict.fromkeys(others) if other != name]
    if len(pool) > 8 * _MOST:
        pool = get_close_matches(name, pool, 2 * _MOST, 0.3)
    pool.sort(key=lambda other: -likeness(name, other))
    crowd = 0.4 * math.log2(len(pool) or 1)
    return [(other, base + (1 + crowd) * (1 - likeness(name, other))) for other in pool[:_MOST]]


def variable(place: Place) -> Iterator[Change]:
    node, kinds = place.node, place.scope.kinds
    assigned = isinstance(place.parent, (ast.Assign, ast.AugAssign))
    if node.id in _RECEIVERS or not (place.is_value or assigned):
        if node.id == "self" and "other" in place.variables:
            yield edit("variable", 3, place.span, "other")
        return
    local = [name for name in place.variables if name not in _RECEIVERS]
    if node.id in local or isinstance(node.ctx, ast.Store):
        pool = local + ["self"] * (node.id == "other" and "self" in place.variables)
    else:
        pool = [name for name in place.module.names if _style(name) == _style(node.id)]
    base = 2.25 + (0 if place.is_value else 1)
    for name, cost in alternatives(node.id, pool, base):
        theirs = kinds.of_path(name)
        cost += mismatch(theirs, place.kind) if theirs and place.kind else 0.25
        yield edit("variable", cost, place.span, name)
    if "self" in place.variables:
        for name in place.module.attributes.get("self", ()):
            if name.lstrip("_") == node.id:
                yield edit("variable", 2.75, place.span, f"self.{name}")


def _style(name: str) -> tuple[bool, bool]:
    return name.isupper(), name.lstrip("_")[:1].isupper()


def undefined(place: Place) -> Iterator[Change]:
    """Mends a misspelt name, or adds a missing import from the standard library."""
    name = place.node.id
    if place.hints.raised != "NameError" or f"'{name}'" not in place.hints.message:
        return
    for other in get_close_matches(name, [*place.variables, *sorted(place.module.visible)]):
        yield edit("variable", 1 + 2 * (1 - likeness(name, other)), place.span, other)
    if name in getattr(sys, "stdlib_module_names", (name,)):
        body = place.source.tree.body
        first = next(node for node in body if not _must_come_first(node))
        line = first_line(first)
        start = place.source.line_starts[line - 1]
        apart = 1 if isinstance(first, IMPORTS) else 3
        yield edit("import", 1, (start, start), f"import {name}{place.module.newline * apart}")


def _must_come_first(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) or getattr(node, "module", None) == "__future__"


def attribute(place: Place) -> Iterator[Change]:
    node = place.node
    owner = path_of(node.value)
    pool = list(place.module.attributes.get(owner, ()))
    home = place.module.class_of(node)
    if home is not None and owner in (*_RECEIVERS, "other"):
        methods = [member.name for member in home.body if isinstance(member, FUNCTIONS)]
        used = [n.attr for n in ast.walk(home) if isinstance(n, ast.Attribute) and n.attr in pool]
        pool = [name for name in methods + used if not name.startswith("__")]
    pool += [name for fields in _FIELDS if node.attr in fields for name in fields]
    end = place.span[1]
    for name, cost in alternatives(node.attr, pool, 2.25):
        yield edit("attribute", cost, (end - len(node.attr), end), name)
    if place.is_value:
        if node.attr.lstrip("_") in place.variables:
            yield place.becomes("variable", 2.75, node.attr.lstrip("_"))
        if owner not in _RECEIVERS:
            yield place.becomes("attribute", 4.5, place.text(node.value))
        yield place.becomes("call_added", 4, f"{place.text(node)}()")


def borrowed(place: Place) -> Iterator[Change]:
    """Puts a nearby expression in the place of one that it resembles or contains."""
    node, source = place.node, place.source
    if not place.is_value or place.scope.function is None or place.code in _RECEIVERS:
        return
    if is_scalar(node):
        if not isinstance(place.parent, (ast.Compare, ast.Tuple, ast.List)) and not place.is_tested:
            for name in [name for name in place.variables if name not in _RECEIVERS][-_MOST:]:
                theirs = place.scope.kinds.of_path(name)
                yield place.becomes("variable", 4.5 + mismatch(theirs, place.kind), name)
        return
    if not isinstance(node, (ast.Name, *_COMPOUND)) or len(place.code) > 60:
        return
    around = set(source.ancestors(node))
    words = set(re.findall(r"\w+", place.code)) - {"self"}
    found: dict[str, tuple[float, ast.AST]] = {}
    for other in place.scope.nodes:
        if not isinstance(other, _COMPOUND) or other in around or not _is_data(place, other):
            continue
        code = source.code(other)
        if code not in found and not words.isdisjoint(re.findall(r"\w+", code)):
            theirs = place.scope.kinds.of(other)
            clash = mismatch(theirs, place.kind) if theirs and place.kind else 0.25
            found[code] = 3.5 + 2.5 * (1 - likeness(place.code, code[:80])) + clash, other
    for cost, other in sorted(found.values(), key=lambda pair: pair[0])[: _MOST // 2]:
        if place.scope.can_borrow(other, place.variables):
            yield place.becomes("borrowed", cost, place.text(other, OR), binding(source, other))


def _is_data(place: Place, node: ast.AST) -> bool:
    parent = place.source.parent[node]
    return node is not getattr(parent, "func", None) and not isinstance(
        parent, (ast.Expr, ast.Raise)
    )
