"""Repairs that make a condition stricter, looser or more exact.

None holds a value from the report, so none can single out its example.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from traceback_probe.syntax.nodes import (
    OPPOSITE,
    is_condition,
    is_none,
    is_not,
    is_scalar,
    last_name,
    number,
)
from traceback_probe.syntax.repairs.calls import defaults
from traceback_probe.syntax.repairs.place import (
    NUMBER,
    SIZED,
    TEXT,
    TRUTH,
    Change,
    Place,
    edit,
    mismatch,
    path_of,
)
from traceback_probe.syntax.writing import AND, ATOM, BITS, COMPARE, NOT, OR, TERNARY, negated

_NOT_FINITE = re.compile("NaN|infinity")

_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.NamedExpr)


class Predicate(NamedTuple):
    """A test that a repair could add, and its opposite. Both bind at least as tightly as `not`."""

    usual: str  # true of an ordinary value
    unusual: str
    cost: float
    subject: str = ""
    polar: bool = True  # False when neither form is the ordinary one


def none_or_falsy(place: Place) -> Iterator[Change]:
    """Tests for None in place of falsehood, or the reverse: `0` and `""` are not missing."""
    node = place.node
    inverted = is_not(node)
    value = node.operand if inverted else node
    tested = inverted or (place.is_tested and not is_not(place.parent))
    if tested and isinstance(value, _VALUES) and place.scope.kinds.of(value) != TRUTH:
        code, as_number = place.text(value, BITS), mismatch(place.scope.kinds.of(value), NUMBER)
        forms = [("is None", "is not None", 1.25), ("<= 0", "> 0", 3 + as_number)]
        forms += [("< 0", ">= 0", 3 + as_number), ("is False", "is not False", 4.5)]
        forms += [(f"== {place.string('')}", f"!= {place.string('')}", 4.5)]
        for if_inverted, otherwise, cost in forms:
            test = f"{code} {if_inverted if inverted else otherwise}"
            yield place.becomes("none_or_falsy", cost, test, COMPARE)
        if last_name(value) == "get" and isinstance(value, ast.Call) and len(value.args) == 1:
            yield from _membership(place, value, inverted)
    elif isinstance(node, ast.Compare) and len(node.ops) == 1 and is_none(node.comparators[0]):
        inverted = isinstance(node.ops[0], (ast.Is, ast.Eq))
        if inverted:
            yield place.becomes("none_or_falsy", 2, f"not {place.text(node.left, BITS)}", NOT)
        elif place.is_tested:
            yield place.becomes("none_or_falsy", 2, place.text(node.left, BITS), BITS)
        if last_name(node.left) == "get" and isinstance(node.left, ast.Call) and node.left.args:
            yield from _membership(place, node.left, inverted)


def _membership(place: Place, get: ast.Call, inverted: bool) -> Iterator[Change]:
    if isinstance(get.func, ast.Attribute) and not isinstance(get.args[0], ast.Starred):
        key, owner = place.text(get.args[0], BITS), place.text(get.func.value)
        test = f"{key} {'not in' if inverted else 'in'} {owner}"
        yield place.becomes("none_or_falsy", 1.75, test, COMPARE)


def fallback(place: Place) -> Iterator[Change]:
    """Makes `value or default` keep a value that is merely empty."""
    node = place.node
    if isinstance(node.op, ast.Or) and len(node.values) == 2 and not place.is_tested:
        value, default = node.values
        if isinstance(value, _VALUES[:-1]):
            code = place.text(value, BITS)
            choice = f"{code} if {code} is not None else {place.text(default, OR)}"
            yield place.becomes("none_or_falsy", 1.5 if path_of(value) else 2.5, choice, TERNARY)


def filtered(place: Place) -> Iterator[Change]:
    """Makes `filter(None, items)` keep zeros."""
    node = place.node
    if last_name(node) == "filter" and len(node.args) == 2 and is_none(node.args[0]):
        span = place.source.span(node.args[0])
        yield edit("none_or_falsy", 1.75, span, "lambda item: item is not None")


def extended(place: Place) -> Iterator[Change]:
    """Adds one more clause to a condition."""
    node, parent = place.node, place.parent
    returned = isinstance(parent, (ast.Return, ast.Assign)) and (
        place.kind == TRUTH or isinstance(node, ast.BoolOp)
    )
    inner = isinstance(parent, ast.BoolOp) and isinstance(node, ast.BoolOp)
    if not (is_condition(node, parent) or returned or inner) or is_scalar(node):
        return
    guarded = getattr(parent, "body", [])
    about = [node, *(guarded[:1] if isinstance(guarded, list) else [guarded])]
    for predicate in predicates(place, about):
        if predicate.usual in place.code and predicate.usual != predicate.subject:
            continue
        usual, unusual, cost = predicate.usual, predicate.unusual, 3.25 + predicate.cost
        odd = 0.75 * predicate.polar
        # A test that keeps the rest from raising has to come first.
        leads = place.crashed or predicate.cost < 0
        yield _joined(place, "and", usual, cost, leads)
        yield _joined(place, "or", unusual, cost, leads)
        yield _joined(place, "and", unusual, cost + odd, False)
        yield _joined(place, "or", usual, cost + odd, False)


def _joined(place: Place, word: str, clause: str, cost: float, leads: bool) -> Change:
    binds = AND if word == "and" else OR
    own = place.text(place.node, binds)
    code = f"{clause} {word} {own}" if leads else f"{own} {word} {clause}"
    return place.becomes("clause_added", cost, code, binds)


def comprehension_filter(place: Place) -> Iterator[Change]:
    clause = place.node.generators[-1]
    if clause.ifs or not isinstance(clause.target, ast.Name):
        return
    name = clause.target.id
    end = place.source.outer(clause.iter, place.source.span(clause.target)[1], place.span[1] - 1)[1]
    for test, cost in ((name, 3.5), (f"{name} is not None", 3.5), (f"{name}.strip()", 4.5)):
        yield edit("filter_added", cost, (end, end), f" if {test}")


def conditional(place: Place) -> Iterator[Change]:
    """Turns the expression that raised into `value if it_can_be_computed else default`."""
    node = place.node
    whole = isinstance(place.parent, (ast.Assign, ast.AnnAssign, ast.Return))
    if not (place.crashed and whole and place.is_value) or is_scalar(node) or path_of(node):
        return
    own = place.text(node, OR)
    for predicate in predicates(place, [node])[:12]:
        others = [*defaults(place, place.kind), ("None", 0.5)]
        others += [(predicate.subject, 0.75)] if predicate.subject else []
        for default, cost in others:
            code = f"{own} if {predicate.usual} else {default}"
            yield place.becomes("guard", 3.25 + predicate.cost + cost, code, TERNARY)


def affix(place: Place) -> Iterator[Change]:
    """Turns equality or containment into a test of a prefix or suffix, or one that ignores case."""
    node = place.node
    if len(node.ops) != 1 or not isinstance(node.ops[0], (ast.Eq, ast.In)):
        return
    whole, part = node.left, node.comparators[0]
    if isinstance(node.ops[0], ast.In):
        whole, part = part, whole
    if TEXT in (place.scope.kinds.of(whole), place.scope.kinds.of(part)) and not is_scalar(whole):
        for method in ("startswith", "endswith"):
            code = f"{place.text(whole)}.{method}({place.text(part, OR)})"
            yield place.becomes("comparison", 4, code, ATOM)
        if not is_scalar(part):
            sides = [f"{place.text(side)}.lower()" for side in (node.left, node.comparators[0])]
            joint = " in " if isinstance(node.ops[0], ast.In) else " == "
            yield place.becomes("conversion", 3.25, joint.join(sides), COMPARE)


def predicates(place: Place, about: Iterable[ast.AST]) -> list[Predicate]:
    """What the code in `about` takes for granted, and what is tested nearby, cheapest first."""
    nodes = [
        node
        for root in about
        for node in ast.walk(root)
        if isinstance(node, ast.expr) and place.source.is_located(node)
    ]
    found = [predicate for node in nodes for predicate in _assumed(place, node)]
    subjects = _subjects(place, nodes)
    for subject, cost in subjects.items():
        found += _of_value(place, subject, cost)
    found += _between_numbers(place, subjects)
    found += _nearby(place)
    cheapest: dict[str, Predicate] = {}
    for predicate in sorted(found, key=lambda predicate: predicate.cost):
        cheapest.setdefault(min(predicate.usual, predicate.unusual), predicate)
    return list(cheapest.values())


def _assumed(place: Place, node: ast.expr) -> Iterator[Predicate]:
    """What has to hold for the node not to raise."""
    if not isinstance(node, (ast.Subscript, ast.Attribute, ast.BinOp, ast.Call)):
        return
    for errors, needs, usual, unusual in _preconditions(place, node):
        if all(place.scope.can_borrow(part, place.variables) for part in needs):
            fits = place.crashed and place.hints.raised in errors.split()
            yield Predicate(usual, unusual, -0.5 if fits else 2.5, place.source.code(needs[0]))


def _preconditions(place: Place, node: ast.expr) -> Iterator[tuple[str, list[ast.expr], str, str]]:
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, (ast.Slice, ast.Tuple)):
        owner, key, index = place.text(node.value), place.text(node.slice, BITS), number(node.slice)
        needs = [node.value, node.slice]
        if index in (0, -1):
            yield "IndexError", needs, owner, f"not {owner}"
        elif index is not None:
            size = index if index > 0 else -index - 1
            yield "IndexError", needs, f"len({owner}) > {size}", f"len({owner}) <= {size}"
        else:
            yield "IndexError", needs, f"{key} < len({owner})", f"{key} >= len({owner})"
            yield "KeyError", needs, f"{key} in {owner}", f"{key} not in {owner}"
    elif isinstance(node, ast.Attribute) and f"'{node.attr}'" in place.hints.message:
        owner = place.text(node.value)
        if "NoneType" in place.hints.message:
            yield "AttributeError", [node.value], f"{owner} is not None", f"{owner} is None"
        else:
            has = f"hasattr({owner}, {place.string(node.attr)})"
            yield "AttributeError", [node.value], has, f"not {has}"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Div, ast.FloorDiv, ast.Mod)):
        if not is_scalar(node.right):
            divisor = place.text(node.right, BITS)
            yield "ZeroDivisionError", [node.right], f"{divisor} != 0", f"{divisor} == 0"
    elif isinstance(node, ast.Call):
        yield from _call_preconditions(place, node)


def _call_preconditions(
    place: Place, node: ast.Call
) -> Iterator[tuple[str, list[ast.expr], str, str]]:
    name = last_name(node)
    only = node.args[0] if len(node.args) == 1 else None
    if isinstance(only, ast.Starred):
        return
    if name in ("max", "min") and only is not None:
        yield "ValueError", [only], place.text(only), f"not {place.text(only)}"
    elif isinstance(node.func, ast.Attribute):
        needs, owner = [node.func.value], place.text(node.func.value)
        if name in ("pop", "popleft", "popitem"):
            yield "IndexError KeyError", needs, owner, f"not {owner}"
        if name in ("remove", "index", "pop") and only is not None:
            item = place.text(only, BITS)
            usual, unusual = f"{item} in {owner}", f"{item} not in {owner}"
            yield "ValueError KeyError", [*needs, only], usual, unusual


def _subjects(place: Place, nodes: list[ast.expr]) -> dict[str, float]:
    """Values worth testing: those that the code uses, and then the rest of the scope."""
    costs = dict.fromkeys(place.variables[-10:], 1.75)
    costs.update(dict.fromkeys((n for n in place.scope.parameters if n in place.variables), 1.25))
    for node in nodes:
        path = path_of(node)
        called = node is getattr(place.source.parent.get(node), "func", None)
        if path.split(".")[0] in place.variables and not called:
            costs[path] = 0
    return {path: cost for path, cost in costs.items() if path not in ("self", "cls")}


def _of_value(place: Place, name: str, cost: float) -> Iterator[Predicate]:
    kind = place.scope.kinds.of_path(name)
    if kind != NUMBER:
        yield Predicate(name, f"not {name}", cost + 0.75, name, kind != TRUTH)
    if kind == TRUTH:
        return
    met_none = place.crashed and "NoneType" in place.hints.message
    yield Predicate(f"{name} is not None", f"{name} is None", cost + (0 if met_none else 1), name)
    as_number = cost + mismatch(kind, NUMBER)
    yield Predicate(f"{name} != 0", f"{name} == 0", as_number + 0.75, name)
    yield Predicate(f"{name} >= 0", f"{name} < 0", as_number + 1, name)
    yield Predicate(f"{name} > 0", f"{name} <= 0", as_number + 1.25, name)
    if "math" in place.module.names and _NOT_FINITE.search(place.hints.message):
        yield Predicate(f"math.isfinite({name})", f"not math.isfinite({name})", cost, name)
    as_sized = cost + mismatch(kind, SIZED)
    yield Predicate(f"len({name}) > 1", f"len({name}) <= 1", as_sized + 2, name)
    for rank, other in enumerate(dict.fromkeys([*place.module.tested_types[:5], "str", "bool"])):
        test = f"isinstance({name}, {other})"
        yield Predicate(test, f"not {test}", cost + 2.25 + 0.1 * rank, name, False)


def _between_numbers(place: Place, subjects: dict[str, float]) -> Iterator[Predicate]:
    numbers = [name for name in subjects if place.scope.kinds.of_path(name) == NUMBER]
    for one, other in combinations(sorted(numbers, key=subjects.__getitem__)[:4], 2):
        cost = 2.25 + (subjects[one] + subjects[other]) / 2
        for symbol in ("!=", "<", ">"):
            usual, unusual = f"{one} {symbol} {other}", f"{one} {OPPOSITE[symbol]} {other}"
            yield Predicate(usual, unusual, cost, polar=False)


def _nearby(place: Place) -> Iterator[Predicate]:
    source = place.source
    for nodes, cost in ((place.scope.nodes, 1.5), (place.scope.relatives, 2.25)):
        tests = (node for node in nodes if _is_atom(place, node))
        borrowed = [node for node in tests if place.scope.can_borrow(node, place.variables)]
        borrowed.sort(key=lambda node: abs(source.span(node)[0] - place.span[0]))
        for node in borrowed[:12]:
            unusual, binds = negated(source, node)
            if binds >= NOT:
                yield Predicate(place.text(node, NOT), unusual, cost, polar=False)


def _is_atom(place: Place, node: ast.AST) -> bool:
    if not isinstance(node, (ast.Compare, ast.Call, ast.Attribute, ast.Name)):
        return False
    parent = place.source.parent[node]
    return isinstance(parent, ast.BoolOp) or is_not(parent) or is_condition(node, parent)
