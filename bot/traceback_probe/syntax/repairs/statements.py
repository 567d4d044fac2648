"""Repairs that add, remove, move or retype a statement."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import DEFINITIONS, JUMPS, LOOPS, block_of, is_text
from traceback_probe.syntax.repairs.place import (
    NUMBER,
    Change,
    Edit,
    Place,
    edit,
    exchange,
    path_of,
)
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.source import Source

EFFECTS = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete)
_MOST_BORROWED = 14


def deleted(place: Place) -> Iterator[Change]:
    """Deletes a statement, but never a branch or all that one does: that would only disable it."""
    removable = isinstance(place.node, (*EFFECTS, ast.Break, ast.Continue))
    if removable and _has_siblings(place) and not _binds_new_name(place):
        yield Change("statement_deleted", 4, (_removed(place, place.node),))


def inserted(place: Place) -> Iterator[Change]:
    """Adds a step that the function or its neighbours take elsewhere, such as resetting state."""
    node, source = place.node, place.source
    block = block_of(node, place.parent)
    present = {source.code(other) for other in block}
    costs: dict[str, float] = {}
    for nodes, cost in ((place.scope.nodes, 4.5), (place.scope.relatives, 5)):
        steps = [other for other in nodes if isinstance(other, EFFECTS)]
        steps.sort(key=lambda other: abs(other.lineno - node.lineno))
        for other in steps:
            code = source.code(other)
            if len(costs) == _MOST_BORROWED:
                break
            if code not in present and place.scope.can_borrow(other, place.variables):
                costs.setdefault(code, cost)
    if place.hints.hangs and place.in_loop:
        counters = [n for n in place.variables if place.scope.kinds.of_path(n) == NUMBER]
        costs.update({f"{name} {sign}= 1": 3.5 for name in counters for sign in "+-"})
    for code, cost in costs.items():
        yield Change("statement_added", cost, (before(place, node, [code]),))
        if block[-1] is node and not isinstance(node, JUMPS):
            yield Change("statement_added", cost, (after(place, node, [code]),))


def swapped(place: Place) -> Iterator[Change]:
    node, other = place.node, _neighbour(place, 1)
    if other is None or isinstance(other, JUMPS) or isinstance(node, JUMPS):
        return
    if can_indent(node) and can_indent(other):
        first, second = (lines_of(place.source, part) for part in (node, other))
        edits = (instead(place, node, second), instead(place, other, first))
        yield Change("statements_swapped", 4, edits)


def reindented(place: Place) -> Iterator[Change]:
    """Moves the last statement of a block out of it, or the next one into it."""
    node, parent, source = place.node, place.parent, place.source
    if not can_indent(node):
        return
    lines = lines_of(source, node)
    ends_block = getattr(parent, "body", [None])[-1] is node and not getattr(parent, "orelse", None)
    if ends_block and isinstance(parent, (ast.If, ast.With, *LOOPS)) and _has_siblings(place):
        leaves_loop = any(isinstance(part, (ast.Break, ast.Continue)) for part in ast.walk(node))
        if not (leaves_loop and isinstance(parent, LOOPS)):
            outer = _indent_of(source, parent)
            yield Change("indentation", 3.5, (instead(place, node, lines, outer),))
    previous = _neighbour(place, -1)
    if isinstance(previous, (ast.If, ast.With, *LOOPS)) and not getattr(previous, "orelse", None):
        last = previous.body[-1]
        if stands_alone(source, last) and not isinstance(last, JUMPS):
            inner = _indent_of(source, last)
            yield Change("indentation", 4, (instead(place, node, lines, inner),))
            if isinstance(previous, ast.If) and isinstance(node, EFFECTS):
                otherwise = under(place, "else:", lines)
                yield Change("else_added", 4, (instead(place, node, otherwise),))


def keyword(place: Place) -> Iterator[Change]:
    """Changes a jump into another, or `if`, `elif` and `while` into each other."""
    node, start = place.node, place.span[0]
    if isinstance(node, (ast.Break, ast.Continue)):
        other = "continue" if isinstance(node, ast.Break) else "break"
        yield edit("jump", 2.5, place.span, other)
    elif isinstance(node, ast.Return):
        if place.in_loop:
            yield from (edit("jump", 3.5, place.span, other) for other in ("continue", "break"))
    elif _is_elif(place.source, node):
        yield edit("branching", 3, (start, start + len("elif")), "if")
    elif isinstance(node, ast.If) and stands_alone(place.source, node):
        previous = _neighbour(place, -1)
        while isinstance(previous, ast.If) and previous.orelse:
            more = previous.orelse[0]
            previous = more if _is_elif(place.source, more) else None
        if isinstance(previous, ast.If):
            yield edit("branching", 3, (start, start + len("if")), "elif")
        if not node.orelse and not isinstance(node.body[-1], JUMPS):
            yield edit("branching", 3.5, (start, start + len("if")), "while")


def branch_order(place: Place) -> Iterator[Change]:
    """Swaps a general case with the more special one that it hides."""
    node, source = place.node, place.source
    if not node.orelse or not _is_elif(source, node.orelse[0]):
        return
    one, other = (
        (source.span(branch)[0] + len("elif" if _is_elif(source, branch) else "if"), end)
        for branch in (node, node.orelse[0])
        for end in [source.span(branch.body[-1])[1]]
    )
    yield exchange(place, "branches_swapped", 3.75, one, other)


def unused_result(place: Place) -> Iterator[Change]:
    """Raises, returns or assigns a value that is computed and then thrown away."""
    value, start = place.node.value, place.span[0]
    if not isinstance(value, ast.Call):
        return
    if isinstance(value.func, ast.Name) and value.func.id.endswith(("Error", "Exception")):
        yield edit("result_used", 1.5, (start, start), "raise ")
    function = place.scope.function
    if isinstance(function, ast.FunctionDef) and isinstance(
        place.parent, (ast.If, ast.FunctionDef)
    ):
        last = block_of(place.node, place.parent)[-1] is place.node
        yield edit("result_used", 2.75 if last else 5, (start, start), "return ")
    for subject in (getattr(value.func, "value", None), *value.args[:1]):
        path = path_of(subject)
        if path.split(".")[0] in place.variables and path not in ("self", "cls"):
            yield edit("result_used", 3, (start, start), f"{path} = ")


def _neighbour(place: Place, step: int) -> Any:
    block = block_of(place.node, place.parent)
    index = block.index(place.node) + step
    if 0 <= index < len(block) and stands_alone(place.source, block[index]):
        return None if is_prose(block[index]) else block[index]
    return None


def _has_siblings(place: Place) -> bool:
    return len(block_of(place.node, place.parent)) > 1


def _binds_new_name(place: Place) -> bool:
    names = (part for part in ast.walk(place.node) if isinstance(part, ast.Name))
    return any(isinstance(n.ctx, ast.Store) and n.id not in place.variables for n in names)


# Whole lines are added, moved and indented in the way that the file lays them out.


def stands_alone(source: Source, node: Any) -> bool:
    """Whether the statement has its lines to itself, so that others can go around it."""
    if isinstance(node, (*DEFINITIONS, ast.Global, ast.Nonlocal)) or _is_elif(source, node):
        return False
    rest = source.text[source.span(node)[1] : source.line_span(node.end_lineno)[1]].strip()
    continued = node.lineno > 1 and source.line(node.lineno - 1).endswith("\\")
    return not _indent_of(source, node).strip() and rest[:1] in ("", "#") and not continued


def _is_elif(source: Source, node: ast.AST) -> bool:
    return isinstance(node, ast.If) and source.text.startswith("elif", source.span(node)[0])


def _indent_of(source: Source, node: Any) -> str:
    return source.text[source.line_starts[node.lineno - 1] : source.span(node)[0]].split("\f")[-1]


def can_indent(node: Any) -> bool:
    """Whether a statement is short, and has no string that spans lines and so would change."""
    parts: list[Any] = list(ast.walk(node))
    short = node.end_lineno - node.lineno < 15
    return short and not any(is_text(part) and part.lineno != part.end_lineno for part in parts)


def lines_of(source: Source, node: Any) -> list[str]:
    """A statement's lines, without its own indentation."""
    indent = _indent_of(source, node)
    lines = [source.line(line).lstrip("\f") for line in range(node.lineno, node.end_lineno + 1)]
    return [line[len(indent) :] if line.startswith(indent) else line for line in lines]


def before(place: Place, node: Any, lines: list[str]) -> Edit:
    """Inserts lines above a statement, and above the comments that lead to it."""
    source, line = place.source, node.lineno
    indent = _indent_of(source, node)
    block = block_of(node, source.parent[node])
    floor = (block[block.index(node) - 1].end_lineno or 0) if block[0] is not node else 0
    while line - 1 > floor and source.line(line - 1).startswith(indent + "#"):
        line -= 1
    start = source.line_starts[line - 1]
    return start, start, _block(place, indent, lines) + place.module.newline


def _block(place: Place, indent: str, lines: list[str]) -> str:
    return place.module.newline.join(indent + line if line else "" for line in lines)


def after(place: Place, node: Any, lines: list[str], indent: str | None = None) -> Edit:
    end = _whole(place.source, node)[1]
    indent = _indent_of(place.source, node) if indent is None else indent
    return end, end, place.module.newline + _block(place, indent, lines)


def _whole(source: Source, node: Any) -> tuple[int, int]:
    """The span of a statement's lines, but for the last line end."""
    end = source.line_starts[node.end_lineno - 1] + len(source.line(node.end_lineno))
    return source.line_starts[node.lineno - 1], end


def instead(place: Place, node: Any, lines: list[str], indent: str | None = None) -> Edit:
    indent = _indent_of(place.source, node) if indent is None else indent
    return (*_whole(place.source, node), _block(place, indent, lines))


def _removed(place: Place, node: Any) -> Edit:
    return place.source.line_starts[node.lineno - 1], place.source.line_span(node.end_lineno)[1], ""


def under(place: Place, header: str, lines: list[str]) -> list[str]:
    indent = _indent_unit(place)
    return [header, *(indent + line if line else "" for line in lines)]


def _indent_unit(place: Place) -> str:
    """One level of indentation."""
    function = place.scope.function
    if function is not None:
        outer, inner = (_indent_of(place.source, node) for node in (function, function.body[0]))
        if inner.startswith(outer) and inner[len(outer) :].isspace():
            return inner[len(outer) :]
    return "    "
