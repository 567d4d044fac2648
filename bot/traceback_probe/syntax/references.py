"""Which names each statement of a module defines and mentions.

The engine follows these from a constant or a default, which is set on import, to the statements
that read it. A word in a string counts as a mention, since `getattr` may look it up.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, children, is_text, last_name

_LOOK_UP_NAMES = {"globals", "vars", "dir", "eval", "exec", "getmembers", "attrgetter"}
_PLAIN_DECORATORS = {"staticmethod", "classmethod"}


def references(text: str) -> dict[str, Any]:
    """A module's statements, the lines that mention each word, and the lines that use reflection.

    A statement is given by its first line, and does not include those inside it. `renamed` lists
    the names that are imported under another.
    """
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        tree = ast.Module([], [])
    statements: dict[int, dict[str, Any]] = {}
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    renamed, reflection = [], []
    for node in _statements(tree):
        line = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        own = list(_own_nodes(node))
        # Statements that share a line are counted as one, which defines no single name.
        statements[line] = {"kind": "other"} if line in statements else _describe(node, own)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            renamed += [each.name for each in node.names if each.asname not in (None, each.name)]
        elif not _lists_exports(node):
            for word in {word for part in own for word in _words(part)}:
                mentions[word].append(line)
        if any(map(_is_reflection, own)):
            reflection.append(line)
    return {
        "statements": statements,
        "mentions": mentions,
        "renamed": renamed,
        "reflection": reflection,
    }


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """All those inside a node, but for docstrings."""
    for child in children(node):
        if isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant):
            continue
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        yield (node := waiting.pop())
        waiting += (child for child in children(node) if not isinstance(child, ast.stmt))


def _describe(node: ast.stmt, own: list[ast.AST]) -> dict[str, Any]:
    kind, name = "other", ""
    if isinstance(node, DEFINITIONS):
        decorators = {getattr(each, "id", "") for each in node.decorator_list}
        is_plain = isinstance(node, FUNCTIONS) and decorators <= _PLAIN_DECORATORS
        kind, name = "function" if is_plain else "other", node.name
    elif isinstance(node, ast.Return):
        kind = "return"
    elif (target := _only_target(node)) and not any(type(n) is ast.NamedExpr for n in own):
        kind, name = "assignment", target
    called = (each.func for each in own if isinstance(each, ast.Call))
    calls = {"." * (not isinstance(each, ast.Name)) + last_name(each) for each in called}
    return {"kind": kind, "name": name, "calls": sorted(calls), "is_nested": node.col_offset > 0}


def _only_target(node: ast.stmt) -> str:
    targets = node.targets if isinstance(node, ast.Assign) else []
    if isinstance(node, ast.AnnAssign) and node.value:
        targets = [node.target]
    return getattr(targets[0], "id", "") if len(targets) == 1 else ""


def _lists_exports(node: ast.stmt) -> bool:
    return "__all__" in (_only_target(node), getattr(getattr(node, "target", None), "id", ""))


def _words(node: ast.AST) -> Iterator[str]:
    for _, value in ast.iter_fields(node):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                yield from re.findall(r"\w+", each)


def _is_reflection(node: ast.AST) -> bool:
    """Whether it could read a name without spelling it."""
    if isinstance(node, ast.Attribute):
        is_modules = node.attr == "modules" and last_name(node.value) == "sys"
        return is_modules or node.attr == "__dict__"
    if isinstance(node, ast.Call) and last_name(node) == "getattr" and node.args[1:]:
        holder, name = node.args[:2]
        is_spelled = isinstance(name, ast.Constant) and is_text(name)
        return not is_spelled and getattr(holder, "id", "") != "self"
    return isinstance(node, ast.Call) and last_name(node) in _LOOK_UP_NAMES
