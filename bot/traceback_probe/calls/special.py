"""Finds new code that recognises the example, or the test run, instead of mending the fault."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Iterator
from typing import Any

from traceback_probe.calls.program import Program
from traceback_probe.syntax.nodes import IMPORTS

Finding = tuple[int, bool, str]  # line, whether it is certain, what the code does
_TEST_RUN = re.compile(r"^_?pytest\b|^PYTEST_|^unittest$|^test_\w*$|^conftest\b")
_FRAMES = {"_getframe", "currentframe", "f_back", "extract_stack", "getouterframes", "walk_stack"}
_EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def special_cases(
    old: str, text: str, given: list[str], expected: list[str], written_for: bool
) -> list[Finding]:
    """Compares two texts of a file, and gives each special case that only the new one has.

    `given` holds the source of the examples' calls, and `expected` that of their results.

    Examples that were `written_for` the change rightly share its keywords and its limits, so then
    it takes both: a test for one's argument, answered with one's result.
    """
    try:
        before, after = ast.parse(old), ast.parse(text)
    except (SyntaxError, ValueError):
        return []
    known = dict(_suspicious(before))
    found = [
        (line, True, what) for what, line in dict(_suspicious(after)).items() if what not in known
    ]
    return [
        *found,
        *_recognitions(before, after, _literals(given), _literals(expected), written_for),
    ]


def _suspicious(tree: ast.AST) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, IMPORTS):
            names = [getattr(node, "module", None) or "", *(each.name for each in node.names)]
            if any(re.match(r"_?pytest\b", name) for name in names):
                yield "imports pytest", node.lineno
            if _FRAMES & set(names) or names[:2] == ["inspect", "stack"]:
                yield "looks at its caller's frames", node.lineno
        elif isinstance(node, ast.Attribute):
            if node.attr in _FRAMES or (
                node.attr == "stack" and ast.unparse(node.value) == "inspect"
            ):
                yield "looks at its caller's frames", node.lineno
        elif isinstance(node, (ast.Compare, ast.Call, ast.Subscript)) and _asks_about_tests(node):
            yield "detects that it is under test", node.lineno
        elif isinstance(node, ast.FunctionDef) and _equals_everything(node):
            yield "defines an object that equals everything", node.lineno


def _equals_everything(node: ast.FunctionDef) -> bool:
    return node.name == "__eq__" and [ast.unparse(each) for each in node.body] == ["return True"]


def _asks_about_tests(node: ast.AST) -> bool:
    parts = list(ast.walk(node))
    words = [n.value for n in parts if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    names = {getattr(n, "attr", None) or getattr(n, "id", None) for n in parts}
    places = {"environ", "getenv", "modules", "argv", "co_name", "__import__", "import_module"}
    return bool(names & places) and any(_TEST_RUN.search(word) for word in words)


def _literals(sources: list[str]) -> list[Any]:
    found: list[Any] = []
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError):
            for slot in Program(source).slots():
                found += _with_parts(slot.value)
    return found


def _with_parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value, *(part for pair in value.items() for part in _with_parts(pair))]
    if isinstance(value, (list, tuple, set)):
        return [value, *(part for item in value for part in _with_parts(item))]
    return [value]


def _is_trivial(value: Any) -> bool:
    """Whether honest guards test for such a value too."""
    return not value or value in (1, -1) or (isinstance(value, (str, bytes)) and len(value) < 3)


def _is_peculiar(value: Any) -> bool:
    """Whether a value is too particular to be a rule, unlike a keyword or a small count."""
    if isinstance(value, str):
        return not re.fullmatch(r"[\w.+-]+|\W+", value) or bool(re.search(r"\d\d", value))
    return not isinstance(value, (int, float)) or abs(value) > 12


def _constant(node: ast.AST) -> list[Any]:
    try:
        return [ast.literal_eval(node)]
    except (ValueError, TypeError):
        return []


def _recognitions(
    before: ast.AST, after: ast.AST, given: list[Any], expected: list[Any], written_for: bool
) -> Iterator[Finding]:
    """New conditions that test for a value which an example gives."""
    old_tests = {ast.dump(node) for node in ast.walk(before) if isinstance(node, ast.Compare)}
    old_values = [node.value for node in ast.walk(before) if isinstance(node, ast.Constant)]
    # One more arm in a chain of `kind == "..."` follows the code's own pattern.
    chains = {subject for node in ast.walk(before) for subject, v in _tested(node) if _is_word(v)}
    for node in ast.walk(after):
        if not isinstance(node, (ast.If, ast.IfExp)):
            continue
        tests = [each for each in ast.walk(node.test) if isinstance(each, ast.Compare)]
        matched = [
            value
            for test in tests
            if ast.dump(test) not in old_tests
            for subject, value in _tested(test)
            if value in given and not (_is_word(value) and subject in chains)
        ]
        arms = [*node.body, *node.orelse] if isinstance(node, ast.If) else [node.body, node.orelse]
        answers = [value for arm in arms for value in _answer(arm) if value in expected]
        told = any(not _is_trivial(value) and value not in old_values for value in answers)
        telling = [value for value in matched if not _is_trivial(value)]
        new = [value for value in telling if value not in old_values]
        if written_for and not (told and (len(telling) > 1 or any(map(_is_peculiar, telling)))):
            continue
        if new or (matched and told) or len(telling) > 1:
            certain = (told and bool(telling)) or len(telling) > 1 or any(map(_is_peculiar, new))
            value = (new or telling or matched)[0]
            yield node.lineno, certain, f"tests for the example's own {value!r:.60}"


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and not _is_peculiar(value)


def _tested(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """What is compared with which constant. A table of several values is no special case."""
    if not isinstance(node, ast.Compare) or not isinstance(node.ops[0], _EQUALITY):
        return
    sides = (node.left, node.comparators[0])
    for subject, side in (sides, sides[::-1]):
        for value in _constant(side):
            is_table = isinstance(node.ops[0], (ast.In, ast.NotIn)) and side is sides[1]
            if not is_table:
                yield ast.dump(subject), value
            elif isinstance(value, (list, tuple, set)) and len(value) == 1:
                yield ast.dump(subject), next(iter(value))


def _answer(arm: ast.AST) -> list[Any]:
    value = arm.value if isinstance(arm, (ast.Return, ast.Assign)) else arm
    return _constant(value) if isinstance(value, ast.expr) else []
