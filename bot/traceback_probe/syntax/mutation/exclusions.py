"""Code that gets no mutants: lines under a pragma, and code that depends on where it runs.

The pragmas are `# pragma: no mutate` and coverage.py's `# pragma: no cover`.

Code depends on where it runs if it checks Python's version or the platform, or is the `except
ImportError` of an import. One run of the tests cannot take both ways there, so a mutant says
nothing about the tests. For a library's version, such as `django.VERSION < (5,)`, only the check
itself is left out, since it would take an import to know which branch is dead.
"""

from __future__ import annotations

import ast
import io
import os
import platform
import re
import sys
import tokenize
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import IMPORTS, first_line, is_not, last_name
from traceback_probe.syntax.source import Source, Span

_PRAGMA = re.compile(r"#.*?pragma:?\s*no (?:mutate|cover)\b:?\s*(start|end)?", re.IGNORECASE)

_FACTS = {
    *("sys.version_info", "sys.version", "sys.hexversion", "sys.platform", "sys.byteorder"),
    *("sys.implementation", "sys.pypy_version_info", "os.name", "platform.system"),
    *("platform.python_implementation", "platform.python_version", "platform.machine"),
}
_LIBRARY_VERSIONS = ("VERSION", "__version__", "__version_info__", "version_info")
_PARTS = {"startswith", "endswith", "lower", "major", "minor", "micro", "name"}
_HARMLESS = (ast.Compare, ast.BoolOp, ast.UnaryOp, ast.Subscript, ast.Slice, ast.Tuple, ast.List)
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "PackageNotFoundError"}


def excluded_lines(source: Source) -> set[int]:
    """The lines under a pragma, and the line of an `if __name__ == "__main__":`."""
    guards = {node.lineno for node in source.tree.body if _is_main_guard(node)}
    return _pragma_lines(source) | guards


def _is_main_guard(node: ast.stmt) -> bool:
    test = node.test if isinstance(node, ast.If) else None
    return isinstance(test, ast.Compare) and last_name(test.left) == "__name__"


def _pragma_lines(source: Source) -> set[int]:
    """The lines that pragmas cover: their own, a statement or block, or `start` to `end`."""
    if not _PRAGMA.search(source.text):
        return set()
    marked: set[int] = set()
    lines: set[int] = set()
    opened = None
    for token in tokenize.generate_tokens(io.StringIO(source.text, newline=None).readline):
        pragma = _PRAGMA.match(token.string) if token.type == tokenize.COMMENT else None
        if pragma is None:
            continue
        line, word = token.start[0], (pragma[1] or "").lower()
        if word == "start":
            opened = opened or line
        elif word == "end":
            lines.update(range(opened or line, line + 1))
            opened = None
        else:
            marked.add(line)
    if opened:
        lines.update(range(opened, len(source.line_starts) + 1))
    for node in ast.walk(source.tree):
        if isinstance(node, (ast.stmt, ast.ExceptHandler)):
            lines.update(_covered(source, node, marked))
    return lines | marked


def _covered(source: Source, node: Any, marked: set[int]) -> list[int]:
    first = first_line(node)
    body = getattr(node, "body", None)
    if body is None:
        hit = first in marked or (node.end_lineno in marked and not hasattr(node, "cases"))
        return list(range(first, node.end_lineno + 1)) if hit else []
    lines: list[int] = []
    if not marked.isdisjoint(range(first, max(body[0].lineno, node.lineno + 1))):
        lines += range(first, body[-1].end_lineno + 1)
    for block in (getattr(node, "orelse", []), getattr(node, "finalbody", [])):
        line = block[0].lineno - 1 if block else 0
        if line in marked and source.line(line).lstrip().startswith(("else", "finally")):
            lines += range(line, block[-1].end_lineno + 1)
    return lines


def platform_spans(source: Source) -> list[Span]:
    """The spans of platform checks, the branches never taken here, and import fallbacks."""
    checks = _Checks(source)
    return [source.span(node) for node in checks.parts() if source.is_located(node)]


class _Checks:
    def __init__(self, source: Source) -> None:
        self._tree = source.tree
        self._flags: dict[str, bool | None] = {}  # such as `PY311`, with its value if it is known

    def parts(self) -> Iterator[ast.AST]:
        for node in self._tree.body:
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and self._is_a_check(node.value):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                self._flags[last_name(target)] = self._outcome(node.value)
                yield node
        for each in ast.walk(self._tree):
            if isinstance(each, (ast.If, ast.IfExp)):
                yield from self._of_branch(each)
            elif isinstance(each, ast.Try) and any(isinstance(n, IMPORTS) for n in each.body):
                yield from filter(_is_a_fallback, each.handlers)

    def _of_branch(self, node: Any) -> Iterator[ast.AST]:
        test = node.test
        operands = test.values if isinstance(test, ast.BoolOp) else []
        outcome = self._outcome(test)
        yield from [test] if outcome is not None else filter(self._is_a_check, [test, *operands])
        if outcome is not None:
            dead = node.orelse if outcome else node.body
            yield from dead if isinstance(dead, list) else [dead]

    def _is_a_check(self, node: Any) -> bool:
        if isinstance(node, ast.BoolOp):
            return all(map(self._is_a_check, node.values))
        if is_not(node):
            return self._is_a_check(node.operand)
        if isinstance(node, ast.Name):
            return node.id in self._flags
        subject = node.left if isinstance(node, ast.Compare) else node
        is_constant = all(map(_is_harmless, getattr(node, "comparators", ())))
        if isinstance(node, ast.Compare) and isinstance(subject, ast.Constant):
            subject = node.comparators[0]
        is_a_test = isinstance(node, ast.Compare) or last_name(node).endswith("swith")
        return is_a_test and is_constant and _is_a_fact(subject)

    def _outcome(self, node: Any) -> bool | None:
        """What it gives on this interpreter, if that can be told without running the project."""
        if isinstance(node, ast.BoolOp):
            outcomes, settles = list(map(self._outcome, node.values)), isinstance(node.op, ast.Or)
            return settles if settles in outcomes else None if None in outcomes else not settles
        if is_not(node):
            return None if (inner := self._outcome(node.operand)) is None else not inner
        if isinstance(node, ast.Name):
            return self._flags.get(node.id)
        if not self._is_a_check(node) or not _is_harmless(node):
            return None
        known = {"__builtins__": {}, "sys": sys, "os": os, "platform": platform}
        try:
            return bool(eval(ast.unparse(node), known))
        except Exception:
            return None


def _is_a_fallback(handler: ast.ExceptHandler) -> bool:
    caught = getattr(handler.type, "elts", [handler.type])
    return not _IMPORT_ERRORS.isdisjoint(map(last_name, caught))


def _is_harmless(node: ast.AST) -> bool:
    """Whether it holds only literals and `_FACTS`, so that evaluating it runs nothing else."""
    if isinstance(node, ast.Attribute):
        return ast.unparse(node) in _FACTS or (node.attr in _PARTS and _is_harmless(node.value))
    if isinstance(node, (*_HARMLESS, ast.Call)):
        parts = [c for c in ast.iter_child_nodes(node) if isinstance(c, (ast.expr, ast.keyword))]
        return all(map(_is_harmless, parts))
    return isinstance(node, ast.Constant)


def _is_a_fact(node: Any) -> bool:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            is_a_library = node.attr in _LIBRARY_VERSIONS and node.value.id not in ("self", "cls")
            return is_a_library or ast.unparse(node) in _FACTS
        node = node.func if isinstance(node, ast.Call) else node.value
    return False
