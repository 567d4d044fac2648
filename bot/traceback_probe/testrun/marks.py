"""Counts what runs: the statements of a module, and function calls as a measure of work.

A module is compiled with `__traceback_hits__[mark] += 1` before each statement, where the mark is a
number for the file and the line. That costs a fraction of `sys.settrace`, sees every thread, leaves
the trace function to the tests, and works the same in every version of Python.
"""

from __future__ import annotations

import ast
import contextlib
import hashlib
import marshal
import os
from cProfile import Profile
from types import CodeType
from typing import Any

COUNTER = "__traceback_hits__"  # a builtin

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOAD, _STORE, _ADD = ast.Load(), ast.Store(), ast.Add()

Span = tuple[int, int, int]  # first line, last line, and the first line of its outermost function


def compile_marked(
    source: bytes, path: str, first_mark: int, flags: int = 0
) -> tuple[CodeType, list[Span]]:
    """The code, and the marked statements, each before those inside it.

    A statement's mark is `first_mark` plus its line.
    """
    tree = ast.parse(source, path)
    marker = _Marker(source.splitlines(), first_mark)
    marker.mark_module(tree)
    return compile(tree, path, "exec", flags, dont_inherit=True), marker.spans


class MarkedCode:
    """Compiles source files, and keeps their code on disk for the job's other processes."""

    def __init__(self, setup: dict[str, Any]) -> None:
        self._first_marks: dict[str, int] = setup["sources"]
        self._store = os.path.join(setup["scratch"], "marked")
        self._new_spans: dict[str, list[Span]] = {}
        self.function_of: dict[int, int] = {}  # the mark of the outermost one, for each statement

    def take_spans(self) -> dict[str, list[Span]]:
        spans, self._new_spans = self._new_spans, {}
        return spans

    def code_of(self, file: str, path: str) -> CodeType | None:
        with open(path, "rb") as stream:
            source = stream.read()
        base = self._first_marks[file]
        name = hashlib.sha256(f"{base} {path}\n".encode(errors="replace") + source).hexdigest()
        stored = os.path.join(self._store, name)
        code: CodeType
        try:
            with open(stored, "rb") as stream:
                code, spans = marshal.loads(stream.read())
        except (OSError, EOFError, ValueError):
            try:
                code, spans = compile_marked(source, path, base)
            except (SyntaxError, RecursionError):
                return None
            with contextlib.suppress(OSError):
                os.makedirs(self._store, exist_ok=True)
                with open(stored, "wb") as out:
                    out.write(marshal.dumps((code, spans)))
        self._new_spans[file] = spans
        self.function_of.update((base + line, base + at) for line, _, at in spans if at)
        return code


class _Marker:
    def __init__(self, lines: list[bytes], base: int) -> None:
        self._lines = lines
        self._base = base
        self.spans: list[Span] = []

    def mark_module(self, tree: ast.Module) -> None:
        tree.body = self._block(tree.body, 0, is_scope=True)

    def _block(
        self, body: list[ast.stmt], function: int, is_scope: bool = False, owner: int = 0
    ) -> list[ast.stmt]:
        """`owner` is the line that a function's body counts for when it shares the `def` line."""
        marked: list[ast.stmt] = []
        for position, node in enumerate(body):
            if is_scope and _must_come_first(node, position):
                marked.append(node)
                continue
            line = first_line(node)
            if not self._lines[node.lineno - 1][: node.col_offset].strip():
                self.spans.append((line, node.end_lineno or line, function))
                marked.append(self._mark(line, node))
            elif owner:
                marked.append(self._mark(owner, node))
            self._descend(node, function)
            marked.append(node)
        return marked

    def _descend(self, node: Any, function: int) -> None:
        if isinstance(node, _FUNCTIONS):
            line = first_line(node)
            node.body = self._block(node.body, function or line, is_scope=True, owner=line)
        elif isinstance(node, ast.ClassDef):
            node.body = self._block(node.body, function, is_scope=True)
            # A metaclass may watch its namespace, so the counter is not looked up there.
            declaration = ast.Global([COUNTER], lineno=node.lineno, col_offset=0)
            node.body.insert(int(_must_come_first(node.body[0], 0)), declaration)
        else:
            for field in ("body", "orelse", "finalbody"):
                if getattr(node, field, None):
                    setattr(node, field, self._block(getattr(node, field), function))
            for clause in getattr(node, "handlers", None) or getattr(node, "cases", ()):
                self._descend(clause, function)

    def _mark(self, line: int, node: ast.stmt) -> ast.stmt:
        at: Any = {"lineno": node.lineno, "col_offset": 0}
        key = ast.Constant(self._base + line, **at)
        target = ast.Subscript(ast.Name(COUNTER, _LOAD, **at), key, _STORE, **at)
        return ast.AugAssign(target, _ADD, ast.Constant(1, **at), **at)


def first_line(node: ast.stmt) -> int:
    decorators = getattr(node, "decorator_list", None)
    return int(decorators[0].lineno) if decorators else node.lineno


def _must_come_first(node: ast.stmt, position: int) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__"
    return (
        position == 0
        and isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )


# Counts function calls: a measure of work that does not depend on how busy the machine is.


class CallCounter:
    """Counts function calls until `stop`. Unlike time, that does not depend on the load."""

    def __init__(self) -> None:
        self._profile = Profile()
        with contextlib.suppress(ValueError):  # another profiler is at work
            self._profile.enable()

    def stop(self) -> int:
        self._profile.disable()
        return sum(entry.callcount for entry in self._profile.getstats())
