"""The `review` operations."""

from __future__ import annotations

import ast
import doctest
import hashlib
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

from traceback_probe.review.additions import extends
from traceback_probe.review.assertions import assertions, called_name
from traceback_probe.syntax.inert import is_prose

_SKIPS = {"skip", "skipif", "skipIf", "skipUnless", "skipTest", "importorskip", "SkipTest"}
_XFAILS = {"xfail", "expectedFailure"}
_READS_SOURCE = {"getsource", "getsourcelines", "__code__", "co_code", "co_consts", "get_source"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def functions(text: str) -> list[dict[str, Any]]:
    """Each function of a test file, and the module's own statements under the name ""."""
    module = _parse(text)
    if module is None:
        return []
    lines = re.split(r"\r\n|\r|\n", text)
    loose = [statement for statement in module.body if not isinstance(statement, _DEFINITIONS)]
    entry = {"name": "", "line": 1, "source": "", "is_test": False, **_facts(loose, loose)}
    return [entry, *_listed(module.body, "", [], lines)]


def doctests(text: str) -> dict[str, list[list[str]]]:
    """The [source, expected output] pairs of each docstring, by its owner's name."""
    module = _parse(text)
    return dict(_docstring_examples(module, "")) if module else {}


def only_adds(old: str, text: str) -> bool:
    """Whether the new text is the old code plus new names, which old behaviour cannot depend on."""
    before, after = _parse(old), _parse(text)
    return before is not None and after is not None and extends(before, after)


def declarations(text: str) -> list[object]:
    """Annotations and doctests: no code, though tests may notice a change to them."""
    module = _parse(text)
    nodes = ast.walk(module) if module else ()
    types = (getattr(node, key, None) for node in nodes for key in ("annotation", "returns"))
    return [*map(ast.dump, filter(None, types)), doctests(text)]


def names_file(text: str, name: str) -> bool:
    """Whether a string in the code ends with a file's name, as a path to it would."""
    module = _parse(text)
    values = (getattr(node, "value", None) for node in (ast.walk(module) if module else ()))
    return any(isinstance(v, str) and f"/{v}".endswith(f"/{name}") for v in values)


def touched_tests(old: str, text: str) -> list[str] | None:
    """The names of the tests that were edited or removed, or None if more than tests changed."""
    before, after = _parse(old), _parse(text)
    if before is None or after is None:
        return None
    (old_tests, old_rest), (new_tests, new_rest) = _split(before), _split(after)
    used = {getattr(node, key, "") for node in ast.walk(before) for key in ("id", "attr", "arg")}
    added = [node for key, node in new_rest.items() if key not in old_rest]
    if old_rest.keys() - new_rest.keys() or any(_acts_on_others(node, used) for node in added):
        return None
    return sorted(
        {test.name for key, test in old_tests.items() if not _only_grew(test, new_tests.get(key))}
    )


def broken_uses(new: dict[str, list[str]], old: dict[str, list[str]]) -> list[dict[str, Any]]:
    from traceback_probe.review import callers

    return callers.broken_uses(new, old)


def _split(scope: Any, owner: str = "") -> tuple[dict[str, Any], dict[str, Any]]:
    """A scope's tests by name, and by its code all else in it that could act on them."""
    tests: dict[str, Any] = {}
    rest: dict[str, Any] = {}
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            heading = " ".join(map(ast.dump, [*node.bases, *node.decorator_list]))
            inner_tests, inner_rest = _split(node, f"{owner}{node.name} {heading} ")
            tests.update(inner_tests)
            rest.update(inner_rest)
        elif isinstance(node, _DEFINITIONS) and node.name.startswith("test"):
            tests[owner + node.name] = node
        elif not isinstance(node, (ast.Import, ast.ImportFrom)) and not is_prose(node):
            rest[owner + ast.dump(node)] = node
    return tests, rest


def _acts_on_others(node: Any, used: set[str]) -> bool:
    """Whether a new statement is more than a new name, which old tests know nothing of."""
    names = [node.name] if isinstance(node, _DEFINITIONS) else []
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        names = [node.targets[0].id]
    is_automatic = "autouse" in " ".join(map(ast.dump, getattr(node, "decorator_list", ())))
    implicit = ("pytest", "setup", "teardown", "asyncsetup")
    return is_automatic or not names or names[0] in used or names[0].lower().startswith(implicit)


def _only_grew(old: Any, new: Any) -> bool:
    """Whether a test only gained statements at its end, or rows in its tables."""
    if new is None or len(old.decorator_list) != len(new.decorator_list):
        return False

    def dumps(nodes: list[Any]) -> list[str]:
        return [ast.dump(node) for node in nodes]

    def rows(decorator: Any) -> tuple[list[str], set[str]]:
        table = (
            getattr(decorator, "args", [])[1:2] if called_name(decorator) == "parametrize" else []
        )
        if table and hasattr(table[0], "elts"):
            return dumps([decorator.args[0], *decorator.keywords]), set(dumps(table[0].elts))
        return dumps([decorator]), set()

    pairs = zip(map(rows, old.decorator_list), map(rows, new.decorator_list))
    same_start = dumps([old.args, *old.body]) == dumps([new.args, *new.body[: len(old.body)]])
    return same_start and all(was[0] == now[0] and was[1] <= now[1] for was, now in pairs)


def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return None


def _listed(
    body: list[ast.stmt], prefix: str, inherited: list[ast.AST], lines: list[str]
) -> Iterator[dict[str, Any]]:
    inherited = inherited + [statement for statement in body if _is_mark(statement)]
    for node in body:
        if isinstance(node, ast.ClassDef):
            marks = [*inherited, *node.decorator_list]
            yield from _listed(node.body, f"{prefix}{node.name}::", marks, lines)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first = min(part.lineno for part in (node, *node.decorator_list))
            code = _reachable(node.body[1:] if ast.get_docstring(node) else node.body)
            yield {
                "name": prefix + node.name,
                "line": first,
                "source": textwrap.dedent("\n".join(lines[first - 1 : node.end_lineno])),
                "is_test": node.name.startswith("test"),
                **_facts(code, [*inherited, *node.decorator_list, *code]),
            }
        elif isinstance(node, (ast.If, ast.Try, ast.With)):
            yield from _listed(node.body, prefix, inherited, lines)


def _reachable(body: list[ast.stmt]) -> list[ast.stmt]:
    end = next((i for i, node in enumerate(body) if isinstance(node, ast.Return)), len(body))
    return body[: end + 1]


def _is_mark(statement: ast.stmt) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(called_name(target) == "pytestmark" for target in targets)


def _facts(code: list[ast.stmt], scope: list[Any]) -> dict[str, Any]:
    nodes = [node for root in scope for node in ast.walk(root)]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {id(call.func) for call in calls}
    uses = [*calls, *(n for n in nodes if isinstance(n, ast.Attribute) and id(n) not in called)]
    uses += [root for root in scope if isinstance(root, ast.Name)]
    return {
        "fingerprint": hashlib.sha256("".join(map(ast.dump, scope)).encode()).hexdigest()[:16],
        "assertions": assertions(code),
        "calls": sorted({called_name(call) for call in calls}),
        "values": sorted({repr(node.value) for node in nodes if isinstance(node, ast.Constant)}),
        "skips": [ast.unparse(use)[:200] for use in uses if _switches(use, _SKIPS)],
        "xfails": [ast.unparse(use)[:200] for use in uses if _switches(use, _XFAILS)],
        "reads_source": any(called_name(node) in _READS_SOURCE for node in nodes),
    }


def _switches(use: ast.AST, names: set[str]) -> bool:
    """A project's own `parser.skip(2)` switches nothing off."""
    if called_name(use) not in names:
        return False
    target = use.func if isinstance(use, ast.Call) else use
    owner = called_name(target.value) if isinstance(target, ast.Attribute) else ""
    return owner in ("", "pytest", "mark", "unittest") or called_name(use) == "skipTest"


def _docstring_examples(node: Any, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    try:
        found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
    except ValueError:
        found = []
    if found:
        yield name, [[example.source.strip(), example.want.strip()] for example in found]
    for child in node.body:
        if isinstance(child, _DEFINITIONS):
            yield from _docstring_examples(child, f"{name}.{child.name}".lstrip("."))
