"""Prepares test files to run on the source of other commits. Nothing here runs project code."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from traceback_probe.syntax.nodes import FUNCTIONS, IMPORTS, is_docstring
from traceback_probe.syntax.source import parse_or_empty


def changed_tests(old: str, text: str) -> list[str] | None:
    """Names the test functions that are new, were edited, or use a name that was edited.

    None stands for all of them: code changed, but no test mentions it, as with a base class or a
    table that a loop turns into tests.
    """
    known = {(owner, ast.dump(node)) for owner, node in _statements(parse_or_empty(old).body)}
    statements = list(_statements(parse_or_empty(text).body))
    edited = [node for owner, node in statements if (owner, ast.dump(node)) not in known]
    names = {name for node in edited for name in _defined(node)}
    tests = {
        name
        for _, node in statements
        if (name := _test_name(node)) and (node in edited or not names.isdisjoint(_used(node)))
    }
    return sorted(tests) if tests or not edited else None


def _statements(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """The code of a module and of its classes, each with the name of the class that holds it."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _statements(node.body, f"{owner}.{node.name}")
        elif not isinstance(node, IMPORTS) and not is_docstring(node):
            yield owner, node


def _defined(node: ast.stmt) -> set[str]:
    if isinstance(node, FUNCTIONS):
        return set() if node.name.startswith("__") else {node.name}
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _test_name(node: ast.stmt) -> str | None:
    if not isinstance(node, FUNCTIONS) or not node.name.startswith("test"):
        return None
    return None if any("fixture" in ast.dump(mark) for mark in node.decorator_list) else node.name


def _used(node: ast.AST) -> set[str]:
    """Variables, attributes and parameters; a parameter may name a fixture."""
    fields = (getattr(part, key, None) for part in ast.walk(node) for key in ("id", "attr", "arg"))
    return {field for field in fields if isinstance(field, str)}


def portable(text: str, tests: list[str] | None = None) -> str:
    """Rewrites a test file so that it imports even if some of the names that it needs are missing.

    Each statement of the module and of its classes is put in a `try`, so a failed import costs only
    the tests that use it. Test functions other than `tests` are dropped, to save collecting them.
    """
    module = parse_or_empty(text)
    if not module.body:
        return text
    # One test may call another.
    keep = None if tests is None else {*tests, *_used(module)}
    module.body = _guarded(module.body, keep)
    return ast.unparse(ast.fix_missing_locations(module)) + "\n"


def _guarded(body: list[ast.stmt], keep: set[str] | None) -> list[ast.stmt]:
    guarded: list[ast.stmt] = []
    for node in body:
        if keep is not None and (name := _test_name(node)) and name not in keep:
            continue
        if isinstance(node, ast.ClassDef):
            node.body = _guarded(node.body, keep)
        if is_docstring(node) or getattr(node, "module", None) == "__future__":
            guarded.append(node)
            continue
        for part in _one_name_each(node):
            attempt = ast.parse("try: pass\nexcept Exception: pass").body[0]
            assert isinstance(attempt, ast.Try)
            attempt.body = [part]
            guarded.append(attempt)
    return guarded or [ast.Pass()]


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    return [node]
