"""What direct calls start from: doctests, readers of a constant, and the values in the code."""

from __future__ import annotations

import ast
import builtins
import contextlib
import doctest
import itertools
import re
from collections.abc import Iterator
from typing import Any

from traceback_probe.calls.program import DEFINITIONS, literal, names_bound, names_read, split, tidy

# The examples in a file's docstrings, as calls.


def doctest_calls(text: str, module: str, lines: list[int]) -> list[tuple[str, str, bool]]:
    """The last field says whether the docstring belongs to something that holds one of `lines`."""
    tree = ast.parse(text)
    defined = {name for statement in tree.body for name in names_bound(statement)}
    found = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *DEFINITIONS)) and ">>>" in (
            ast.get_docstring(node) or ""
        ):
            span = range(getattr(node, "lineno", 0), getattr(node, "end_lineno", 0) + 1)
            own = any(line in span for line in lines)
            with contextlib.suppress(ValueError):
                examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
                found += [(*call, own) for call in _calls(examples, module, defined)]
    return found


def _calls(
    examples: list[doctest.Example], module: str, defined: set[str]
) -> Iterator[tuple[str, str]]:
    setup: list[ast.stmt] = []
    for example in examples:
        try:
            *before, last = ast.parse(example.source).body
        except (SyntaxError, ValueError):
            continue
        setup += before
        asked = _asked(last)
        if asked is not None:
            body = [*setup, ast.Expr(asked)]
            bound = {name for statement in body for name in names_bound(statement)}
            free = sorted({name for statement in body for name in names_read(statement)} - bound)
            imports = [
                f"from {module} import {name}" if name in defined else f"import {name}"
                for name in free
                if name in defined or name == module.partition(".")[0]
                if name in defined or not hasattr(builtins, name)
            ]
            yield split(tidy("\n".join([*imports, *map(ast.unparse, body)])))
        if not example.want:
            setup.append(last)


def _asked(statement: ast.stmt) -> ast.expr | None:
    value = statement.value if isinstance(statement, (ast.Expr, ast.Assign)) else None
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "print" and len(value.args) == 1:
        return value.args[0]
    return None if value is None or isinstance(value, (ast.Constant, ast.List, ast.Dict)) else value


# Where a change to a constant, a table or an import takes effect: the lines that read it.


def _outer_statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Those that run on import, as small as they come."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        if hasattr(child, "body") and not isinstance(child, ast.expr):
            yield from _outer_statements(child)
        elif isinstance(child, ast.stmt):
            yield child


def _mentions(node: ast.AST) -> Iterator[tuple[str, int]]:
    for each in ast.walk(node):
        if isinstance(each, (ast.Name, ast.Attribute)):
            yield (each.id if isinstance(each, ast.Name) else each.attr), each.lineno


def _sets(statement: ast.stmt) -> list[str]:
    """`TABLE[key] = 1` and `TABLE.update(...)` count as setting TABLE."""
    return names_bound(statement) or [name for name, _ in _mentions(statement)][:2]


def readers(text: str, lines: list[int], names: list[str]) -> tuple[list[str], list[int]]:
    """The names that `lines` set or that derive from `names`, and the lines that use them."""
    tree = ast.parse(text)
    affected = set(names)
    for statement in _outer_statements(tree):
        span = range(statement.lineno, (statement.end_lineno or 0) + 1)
        derives = any(name in affected for name, _ in _mentions(statement))
        if any(line in span for line in lines) or (derives and names_bound(statement)):
            affected.update(_sets(statement))
    functions = (
        node
        for node in ast.walk(tree)
        if isinstance(node, DEFINITIONS) and not isinstance(node, ast.ClassDef)
    )
    found = {line for node in functions for name, line in _mentions(node) if name in affected}
    return sorted(affected), sorted(found)


# The code's own boundaries and strings, from its source and from its running frames.

_LONGEST = 40
_MOST = 80


def harvested(values: list[Any]) -> list[str]:
    found = (literal(each) for value in values for each in _scalars(value, 0))
    return list(dict.fromkeys(itertools.islice(found, 10 * _MOST)))[:_MOST]


def _scalars(value: Any, depth: int) -> Iterator[Any]:
    kind = type(value)
    is_number = kind is float or (kind is int and value.bit_length() < 400)
    if is_number or (kind in (str, bytes) and len(value) <= _LONGEST):
        yield value
    elif kind is re.Pattern and isinstance(value.pattern, str):
        yield from _fragments(value.pattern)
    elif kind in (list, tuple, set, frozenset, dict) and depth < 3:
        for item in list(itertools.islice(value.items() if kind is dict else value, 24)):
            yield from _scalars(item, depth + 1)


def _fragments(pattern: str) -> list[str]:
    """The words and the punctuation that a regular expression looks for."""
    bare = re.sub(r"\(\?P?<\w+>|\\[A-Za-z]|\[\^?[^]]*-[^]]*\]|#.*", " ", pattern)
    pairs = re.findall(r"\\(\W)|(\w+|[-,:;/@=<>!'\"%&~])", bare)
    return list(dict.fromkeys(escaped or plain for escaped, plain in pairs))[:12]


def in_source(text: str, lines: list[int]) -> tuple[list[str], list[str]]:
    """The literals on those lines, and those in the functions around them."""
    near: list[Any] = []
    around: list[Any] = []
    tree = ast.parse(text)
    for node in ast.walk(tree):
        is_scope = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) or node in tree.body
        if not is_scope or isinstance(node, ast.ClassDef) or not isinstance(node, ast.stmt):
            continue
        if any(node.lineno <= line <= (node.end_lineno or 0) for line in lines):
            for line, value in _constants(node):
                (near if line in lines else around).append(value)
    return harvested(near), harvested(around)


def _constants(node: ast.AST) -> Iterator[tuple[int, Any]]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Raise):
        return
    if isinstance(node, (ast.Constant, ast.UnaryOp, ast.BinOp)):
        value = _folded(node)
        if value is not None:
            yield node.lineno, value
    for child in ast.iter_child_nodes(node):
        yield from _constants(child)


def _folded(node: ast.expr) -> Any:
    """`60 * 60` and `10**6` are boundaries too."""
    if isinstance(node, ast.Constant):
        return node.value
    parts = [each for each in ast.walk(node) if isinstance(each, ast.expr)]
    leaves = [each for each in parts if not isinstance(each, (ast.UnaryOp, ast.BinOp))]
    values: list[Any] = [getattr(each, "value", None) for each in leaves]
    grows = sum(isinstance(each, (ast.Pow, ast.LShift)) for each in ast.walk(node))
    numeric = [value for value in values if type(value) in (int, float)]
    if len(numeric) < len(values) or grows > 1 or (grows and max(numeric) > 1024):
        return None
    try:
        return eval(compile(ast.Expression(node), "<constant>", "eval"))
    except (ArithmeticError, TypeError, ValueError):
        return None
