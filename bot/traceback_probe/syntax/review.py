"""Reads a change as a reviewer would: what its tests assert, and whether it only adds things.

The public functions are the `syntax.review.*` operations.
"""

from __future__ import annotations

import ast
import builtins
import doctest
import hashlib
import textwrap
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, IMPORTS, first_line, is_literal
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.source import LINE_END, parse_or_empty, try_parse

_SCOPES = (ast.Module, *DEFINITIONS)

_UNITTEST = {
    "assertEqual": "Eq",
    "assertEquals": "Eq",
    "assertListEqual": "Eq",
    "assertDictEqual": "Eq",
    "assertTupleEqual": "Eq",
    "assertSetEqual": "Eq",
    "assertMultiLineEqual": "Eq",
    "assertAlmostEqual": "Eq",
    "assertNotEqual": "NotEq",
    "assertIs": "Is",
    "assertIsNot": "IsNot",
    "assertIn": "In",
    "assertNotIn": "NotIn",
    "assertLess": "Lt",
    "assertLessEqual": "LtE",
    "assertGreater": "Gt",
    "assertGreaterEqual": "GtE",
}
_RAISES = {"raises", "warns", "assertRaises", "assertRaisesRegex", "assertWarns"}
_VAGUE_CALLS = {"isinstance", "callable", "hasattr", "assertIsInstance", "assertIsNotNone"}
_VAGUE_RELATIONS = {"NotEq", "IsNot"}
_TOLERANCES = {"rel", "abs", "rel_tol", "abs_tol", "rtol", "atol", "delta"}
_DIGITS = {"places", "decimal"}
_APPROXIMATE = {"approx", "isclose", "allclose", "assert_allclose", "assertAlmostEqual"}
_DEFAULT_TOLERANCE = 1e-6

Assertion = dict[str, Any]

_SKIPS = {"skip", "skipif", "skipIf", "skipUnless", "skipTest", "importorskip", "SkipTest"}
_XFAILS = {"xfail", "expectedFailure"}
_READS_SOURCE = {"getsource", "getsourcelines", "__code__", "co_code", "co_consts", "get_source"}


def functions(text: str) -> list[dict[str, Any]]:
    """Each function of a test file, and the module's own statements under the name ""."""
    module = try_parse(text)
    if module is None:
        return []
    lines = LINE_END.split(text)
    loose = [statement for statement in module.body if not isinstance(statement, DEFINITIONS)]
    entry = {"name": "", "line": 1, "source": "", "is_test": False, **_facts(loose, loose)}
    return [entry, *_listed(module.body, "", [], lines)]


def doctests(text: str) -> dict[str, list[list[str]]]:
    """The [source, expected output] pairs of each docstring, by its owner's name."""
    return dict(_docstring_examples(parse_or_empty(text), ""))


def only_adds(old: str, text: str) -> bool:
    """Whether the new text is the old code plus new names, which old behaviour cannot depend on."""
    before, after = try_parse(old), try_parse(text)
    return before is not None and after is not None and _only_extends(before, after)


def declarations(text: str) -> list[object]:
    """Annotations and doctests: no code, though tests may notice a change to them."""
    nodes = ast.walk(parse_or_empty(text))
    types = (getattr(node, key, None) for node in nodes for key in ("annotation", "returns"))
    return [*map(ast.dump, filter(None, types)), doctests(text)]


def names_file(text: str, name: str) -> bool:
    """Whether a string in the code ends with a file's name, as a path to it would."""
    values = (getattr(node, "value", None) for node in ast.walk(parse_or_empty(text)))
    return any(isinstance(v, str) and f"/{v}".endswith(f"/{name}") for v in values)


def touched_tests(old: str, text: str) -> list[str] | None:
    """The names of the tests that were edited or removed, or None if more than tests changed."""
    before, after = try_parse(old), try_parse(text)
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
    from traceback_probe.syntax import callers

    return callers.broken_uses(new, old)


# What a test function holds.


def _listed(
    body: list[ast.stmt], prefix: str, inherited: list[ast.AST], lines: list[str]
) -> Iterator[dict[str, Any]]:
    inherited = inherited + [statement for statement in body if _is_mark(statement)]
    for node in body:
        if isinstance(node, ast.ClassDef):
            marks = [*inherited, *node.decorator_list]
            yield from _listed(node.body, f"{prefix}{node.name}::", marks, lines)
        elif isinstance(node, FUNCTIONS):
            first = first_line(node)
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


def _is_mark(statement: ast.stmt) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(_called_name(target) == "pytestmark" for target in targets)


def _reachable(body: list[ast.stmt]) -> list[ast.stmt]:
    end = next((i for i, node in enumerate(body) if isinstance(node, ast.Return)), len(body))
    return body[: end + 1]


def _facts(code: list[ast.stmt], scope: list[Any]) -> dict[str, Any]:
    nodes = [node for root in scope for node in ast.walk(root)]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {id(call.func) for call in calls}
    uses = [*calls, *(n for n in nodes if isinstance(n, ast.Attribute) and id(n) not in called)]
    uses += [root for root in scope if isinstance(root, ast.Name)]
    return {
        "fingerprint": _digest(scope),
        "assertions": _assertions(code),
        "calls": sorted({_called_name(call) for call in calls}),
        "whole_calls": sorted({_digest([call]) for call in calls}),
        "values": sorted({repr(node.value) for node in nodes if isinstance(node, ast.Constant)}),
        "skips": [ast.unparse(use)[:200] for use in uses if _switches(use, _SKIPS)],
        "xfails": [ast.unparse(use)[:200] for use in uses if _switches(use, _XFAILS)],
        "reads_source": any(_called_name(node) in _READS_SOURCE for node in nodes),
    }


def _digest(nodes: list[Any]) -> str:
    return hashlib.sha256("".join(map(ast.dump, nodes)).encode()).hexdigest()[:16]


def _switches(use: ast.AST, names: set[str]) -> bool:
    """Whether it switches a test off by one of the names, unlike a project's `parser.skip(2)`."""
    if _called_name(use) not in names:
        return False
    target = use.func if isinstance(use, ast.Call) else use
    owner = _called_name(target.value) if isinstance(target, ast.Attribute) else ""
    return owner in ("", "pytest", "mark", "unittest") or _called_name(use) == "skipTest"


def _docstring_examples(node: Any, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    try:
        found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
    except ValueError:
        found = []
    if found:
        yield name, [[example.source.strip(), example.want.strip()] for example in found]
    for child in node.body:
        if isinstance(child, DEFINITIONS):
            yield from _docstring_examples(child, f"{name}.{child.name}".lstrip("."))


def _called_name(node: ast.AST) -> str:
    """As `last_name`, but empty for a call of a call's result, such as `skip(1)(f)`."""
    target = node.func if isinstance(node, ast.Call) else node
    return getattr(target, "attr", None) or getattr(target, "id", None) or ""


# Its assertions, in pytest's style and unittest's, in one form.


def _assertions(body: list[ast.stmt]) -> list[Assertion]:
    return [found for statement in body for found in _within(statement)]


def _within(node: ast.AST) -> Iterator[Assertion]:
    if isinstance(node, ast.Assert):
        yield from _claims(node.test)
    elif isinstance(node, ast.Call) and _called_name(node) in _RAISES and node.args:
        error = ast.unparse(node.args[0])
        vague = error in ("Exception", "BaseException")
        yield _assertion(node, "raises", "Raises", error, specific=not vague)
    elif isinstance(node, ast.Call) and _called_name(node).lstrip("_").startswith("assert"):
        yield from _assert_call(node)
    elif not _never_runs(node):
        for child in ast.iter_child_nodes(node):
            yield from _within(child)


def _claims(test: ast.expr) -> Iterator[Assertion]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for part in test.values:
            yield from _claims(part)
    elif isinstance(test, ast.BoolOp):
        parts = [claim for part in test.values for claim in _claims(part)]
        specific = all(part["specific"] for part in parts)
        yield _assertion(test, parts[0]["subject"], "Or", ast.unparse(test), specific=specific)
    elif isinstance(test, ast.Compare) and len(test.ops) == 1:
        yield _comparison(test, test.left, type(test.ops[0]).__name__, test.comparators[0])
    else:
        vague = isinstance(test, ast.Constant) or _called_name(test) in _VAGUE_CALLS
        yield _assertion(test, ast.unparse(test), "True", "", specific=not vague)


def _assertion(
    node: ast.AST, subject: str, relation: str, expected: str, specific: bool
) -> Assertion:
    return {
        "text": ast.unparse(node)[:200],
        "subject": subject,
        "relation": relation,
        "expected": expected,
        "tolerances": _tolerances(node),
        "specific": specific,
    }


def _tolerances(node: ast.AST) -> dict[str, float]:
    found: dict[str, float] = {}
    for call in ast.walk(node):
        if not isinstance(call, ast.Call) or _called_name(call) not in _APPROXIMATE:
            continue
        given = {keyword.arg: _number(keyword.value) for keyword in call.keywords}
        if _called_name(call) in ("approx", "assertAlmostEqual"):
            name, position = ("rel", 1) if _called_name(call) == "approx" else ("places", 2)
            if len(call.args) > position:
                given[name] = _number(call.args[position])
        for key, value in given.items():
            if value is not None and key in _TOLERANCES:
                found[key] = value
            elif value is not None and key in _DIGITS:
                found["abs"] = 10.0 ** -max(-300, min(value, 300))
        found = found or {"default": _DEFAULT_TOLERANCE}
    return found


def _number(node: ast.expr) -> float | None:
    value = ast.literal_eval(node) if is_literal(node) else None
    return float(value) if isinstance(value, (int, float)) and abs(value) < 1e300 else None


def _comparison(node: ast.expr, left: ast.expr, relation: str, right: ast.expr) -> Assertion:
    if relation in ("Eq", "Is") and is_literal(left) and not is_literal(right):
        left, right = right, left
    if isinstance(right, ast.Call) and _called_name(right) == "approx" and right.args:
        right = right.args[0]
    subject, expected = ast.unparse(left), ast.unparse(right)
    vague = relation in _VAGUE_RELATIONS or subject == expected or _called_name(left) == "type"
    found = _assertion(node, subject, relation, expected, specific=not vague)
    bound = _number(right)
    if relation in ("Lt", "LtE") and _called_name(left) == "abs" and bound is not None:
        found["tolerances"], found["expected"] = {"abs": bound}, ""
    return found


def _assert_call(call: ast.Call) -> Iterator[Assertion]:
    name = _called_name(call)
    if name in _UNITTEST and len(call.args) >= 2:
        yield _comparison(call, call.args[0], _UNITTEST[name], call.args[1])
    elif name == "assertTrue" and call.args:
        yield from _claims(call.args[0])
    else:
        subject = ast.unparse(call.args[0] if call.args else call.func)
        expected = ", ".join(ast.unparse(argument) for argument in call.args[1:])
        yield _assertion(call, subject, name, expected, specific=name not in _VAGUE_CALLS)


def _never_runs(node: ast.AST) -> bool:
    """Whether code is under `if False`, or its failed assertions are swallowed."""
    if isinstance(node, ast.If):
        return isinstance(node.test, ast.Constant) and not node.test.value and not node.orelse
    if isinstance(node, ast.Try):
        return any(
            (handler.type is None or _called_name(handler.type) in ("AssertionError", "Exception"))
            and all(isinstance(statement, ast.Pass) for statement in handler.body)
            for handler in node.handlers
        )
    return False


# What an edit did to a module.


def _only_extends(old: ast.Module, new: ast.Module) -> bool:
    for node in (*ast.walk(old), *ast.walk(new)):
        if isinstance(node, _SCOPES) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    if not old.body:
        return True
    # A new name that the old code already uses would change what that code does.
    taken = set(dir(builtins))
    for node in ast.walk(old):
        taken.update(filter(None, (getattr(node, key, None) for key in ("id", "attr", "name"))))
    return _extends(old, new, taken)


def _extends(old: Any, new: Any, taken: set[str]) -> bool:
    waiting = [statement for statement in old.body if not _is_listing(statement)]
    for statement in new.body:
        if _is_listing(statement):
            continue
        if waiting and _same(waiting[0], statement, taken):
            waiting.pop(0)
        elif not _binds_new_name(statement, old, taken):
            return False
    return not waiting and _imported(old) <= _imported(new)


def _is_listing(statement: ast.stmt) -> bool:
    """Whether it is an import, `__all__` or the version, which grow along with a new name."""
    if isinstance(statement, (ast.Import, ast.ImportFrom, ast.Pass)):
        return True
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(getattr(target, "id", "") in ("__all__", "__version__") for target in targets)


def _same(old: ast.stmt, new: ast.stmt, taken: set[str]) -> bool:
    if isinstance(old, ast.ClassDef) and isinstance(new, ast.ClassDef):
        return _heading(old) == _heading(new) and _extends(old, new, taken)
    return ast.dump(old) == ast.dump(new)


def _heading(node: ast.ClassDef) -> list[str]:
    return [node.name, *map(ast.dump, (*node.bases, *node.keywords, *node.decorator_list))]


def _binds_new_name(statement: ast.stmt, scope: Any, taken: set[str]) -> bool:
    in_class = isinstance(scope, ast.ClassDef)
    if isinstance(statement, DEFINITIONS):
        # In a class, a special method or an override replaces behaviour that was inherited.
        inherited = in_class and (scope.bases or statement.name.startswith("__"))
        return statement.name not in taken and not inherited
    if isinstance(statement, (ast.Assign, ast.AnnAssign)) and not in_class:
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return all(isinstance(t, ast.Name) and t.id not in taken for t in targets)
    return False


def _imported(scope: Any) -> set[tuple[object, ...]]:
    return {
        (getattr(node, "module", None), getattr(node, "level", 0), alias.name, alias.asname)
        for node in scope.body
        if isinstance(node, IMPORTS)
        for alias in node.names
    }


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
        elif isinstance(node, DEFINITIONS) and node.name.startswith("test"):
            tests[owner + node.name] = node
        elif not isinstance(node, IMPORTS) and not is_prose(node):
            rest[owner + ast.dump(node)] = node
    return tests, rest


def _acts_on_others(node: Any, used: set[str]) -> bool:
    """Whether a new statement is more than a new name, which old tests know nothing of."""
    names = [node.name] if isinstance(node, DEFINITIONS) else []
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
            getattr(decorator, "args", [])[1:2] if _called_name(decorator) == "parametrize" else []
        )
        if table and hasattr(table[0], "elts"):
            return dumps([decorator.args[0], *decorator.keywords]), set(dumps(table[0].elts))
        return dumps([decorator]), set()

    pairs = zip(map(rows, old.decorator_list), map(rows, new.decorator_list))
    same_start = dumps([old.args, *old.body]) == dumps([new.args, *new.body[: len(old.body)]])
    return same_start and all(was[0] == now[0] and was[1] <= now[1] for was, now in pairs)
