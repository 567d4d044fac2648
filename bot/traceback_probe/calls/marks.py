"""Compiles a file so that it tells which statements ran, and which spots were really evaluated.

A line is too coarse: in `a and b` it runs whether or not `b` does.
"""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Iterator
from typing import Any

Span = tuple[int, int, int, int]  # line, column, end line, end column, as in a Mutant
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NO_WRAP = (ast.Starred, ast.Slice, ast.FormattedValue)
_MAX_HARVEST = 60

statements: set[int] = set()
spots: set[int] = set()
harvest: list[Any] | None = None  # when a list, it gets the locals at each spot


def _spot(number: int) -> None:
    spots.add(number)
    if harvest is not None and len(harvest) < _MAX_HARVEST:
        frame = sys._getframe(1)
        harvest.extend(frame.f_locals.values())
        harvest.extend(frame.f_globals.get(name) for name in frame.f_code.co_names)


def install() -> None:
    vars(builtins).update(__tb_statement__=statements.add, __tb_spot__=_spot)


def mark(text: str, filename: str, spans: dict[int, Span], salt: int) -> ast.Module:
    """`spans` are numbered. A span whose column is 0 means the statement on that line."""
    tree = ast.parse(text, filename)
    lines = text.encode(errors="replace").splitlines()
    wanted: dict[ast.AST, list[int]] = {}
    for number, span in spans.items():
        node = _locate(tree, lines, span)
        if node is not None:
            wanted.setdefault(node, []).append(number)
    _rewrite(tree, wanted, salt, inside=False)
    return ast.fix_missing_locations(tree)


def _locate(tree: ast.Module, lines: list[bytes], span: Span) -> ast.AST | None:
    def offset(line: int, column: int) -> tuple[int, int]:
        text = lines[line - 1].decode() if line <= len(lines) else ""
        return line, len(text[: column - 1].encode())

    whole_line = span[1] == 0
    start = (span[0], sys.maxsize) if whole_line else offset(span[0], span[1])
    end = (span[0], 0) if whole_line else offset(span[2], span[3])
    node: ast.AST = tree
    best: ast.AST | None = None
    sealed = whole_line  # true once no deeper expression can be wrapped
    while child := next((c for c in _children(node) if _holds(c, start, end)), None):
        sealed = sealed or isinstance(node, ast.JoinedStr)
        sealed = sealed or (type(child).__name__.startswith("Match") and _is_pattern(child))
        if isinstance(child, ast.stmt):
            best, sealed = child, whole_line
        elif isinstance(child, ast.ExceptHandler) or (not sealed and _can_wrap(child)):
            best = child
        node = child
    return best


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if hasattr(child, "lineno"):
            yield child
        else:
            yield from _children(child)


def _holds(node: Any, start: tuple[int, int], end: tuple[int, int]) -> bool:
    first = min([node, *getattr(node, "decorator_list", ())], key=lambda each: each.lineno)
    return (first.lineno, first.col_offset) <= start and end <= (
        node.end_lineno,
        node.end_col_offset,
    )


def _is_pattern(node: ast.AST) -> bool:
    return not isinstance(node, ast.stmt)


def _can_wrap(node: ast.AST) -> bool:
    loads = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    sliced = isinstance(node, ast.Tuple) and any(isinstance(e, ast.Slice) for e in node.elts)
    return isinstance(node, ast.expr) and loads and not sliced and not isinstance(node, _NO_WRAP)


def _rewrite(node: ast.AST, wanted: dict[ast.AST, list[int]], salt: int, inside: bool) -> None:
    inside = inside or isinstance(node, _FUNCTIONS)

    def visit(child: Any) -> list[Any]:
        if not isinstance(child, ast.AST):
            return [child]
        _rewrite(child, wanted, salt, inside)
        calls = [_call("__tb_spot__", number, child) for number in wanted.get(child, ())]
        if isinstance(child, ast.expr) and calls:
            return [ast.copy_location(ast.BoolOp(ast.Or(), [*calls, child]), child)]
        marks: list[ast.stmt] = [ast.copy_location(ast.Expr(call), child) for call in calls]
        if isinstance(child, (*_FUNCTIONS, ast.ExceptHandler)):  # reached when it is entered
            first = int(_is_docstring(child.body[0]))
            child.body[first:first] = marks
            return [child]
        if not isinstance(child, ast.stmt) or _is_docstring(child) or not inside:
            return [child]
        seen = _call("__tb_statement__", salt * 1_000_000 + child.lineno, child)
        return [ast.copy_location(ast.Expr(seen), child), *marks, child]

    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            setattr(node, name, [new for child in value for new in visit(child)])
        elif isinstance(value, ast.AST):
            setattr(node, name, visit(value)[-1])


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _call(name: str, number: int, at: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [ast.Constant(number)], []), at)
