"""Turns a test into a scenario, and a scenario into code that reports on each of its steps.

A scenario is a test function with nothing left in it that can fail on purpose. This test

    def test_refused(account):
        with pytest.raises(ValueError):
            account.withdraw(11)
        assert account.balance == 10

becomes

    def test_refused(account):
        account.withdraw(11)
        account.balance

Each statement is a step. Its value or error is observed, and the next step runs in either case. So
its literals can be changed freely, with no expected value to keep in line.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import Any

from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, Function, is_not, last_name
from traceback_probe.syntax.source import parse

WATCHER = "__traceback_scenario__"  # a builtin
FAULT = "unavailable"  # the message of each error that a collaborator is made to raise
_EXPECTS_ERROR = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage")
_EXPECTS_NOISE = ("warns", "deprecated_call", "assertWarns", "assertWarnsRegex")
_LOOKS_THROUGH = ("isinstance", "bool")
_MOST_INLINED = 2


def function_in(code: str) -> Function:
    function: Any = parse(code).body[0]
    return function  # type: ignore[no-any-return]


def statement(code: str) -> ast.stmt:
    return parse(code).body[0]


def expression(code: str) -> ast.expr:
    node: Any = parse(f"({code})").body[0]
    return node.value  # type: ignore[no-any-return]


def text_of(node: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(node))


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def is_literal(node: ast.AST) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return False
    return True


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """The blocks whose statements are steps. Any other statement is one step as a whole."""
    if isinstance(node, ast.Try):
        return [] if node.handlers or is_one_step(node) else [node.body]
    if isinstance(node, (ast.If, ast.For, ast.AsyncFor, ast.While)):
        return [node.body, node.orelse]
    return [node.body] if isinstance(node, (ast.With, ast.AsyncWith)) else []


def is_one_step(node: ast.AST) -> bool:
    """`try: ... finally: pass` holds statements through which an error must travel as usual."""
    final = getattr(node, "finalbody", [])
    return len(final) == 1 and isinstance(final[0], ast.Pass)


def steps_of(block: list[ast.stmt]) -> list[tuple[ast.stmt, list[ast.stmt]]]:
    """Each step with the block that holds it. A step's number is its place here."""
    found = []
    for node in block:
        found.append((node, block))
        for inner in blocks_of(node):
            found += steps_of(inner)
    return found


def is_mock_check(node: ast.AST) -> bool:
    """Such as `send.assert_called_once()`, which has no subject to observe apart."""
    name = last_name(getattr(node, "value", None))
    return name.startswith(
        ("assert_called", "assert_not_", "assert_any_", "assert_has_", "assert_aw")
    )


def without_assertions(function: Function, helpers: Mapping[str, Function]) -> Function:
    """The test as a scenario. `helpers` are the test code that it calls."""
    scenario = copy.deepcopy(function)
    scenario.decorator_list, scenario.returns = [], None
    scenario.body = _Relaxer(helpers).block(scenario.body, 0) or [ast.Pass()]
    return scenario


class _Relaxer:
    def __init__(self, helpers: Mapping[str, Function]) -> None:
        self._helpers = helpers
        self._caught: set[str] = set()  # names that held an expected error or warning

    def block(self, body: list[ast.stmt], depth: int) -> list[ast.stmt]:
        return [new for node in body for new in self._statement(node, depth)]

    def _statement(self, node: Any, depth: int) -> list[ast.stmt]:
        if isinstance(node, ast.With):
            return self._with(node, depth)
        if not isinstance(node, DEFINITIONS) and not hasattr(node, "body"):
            if self._caught & names_in(node):
                self._caught |= names_in(node, ast.Store)
                return []
            return self._simple(node, depth)
        for holder in (
            [] if isinstance(node, DEFINITIONS) else [node, *getattr(node, "handlers", ())]
        ):
            holder.body = self.block(holder.body, depth) or [ast.Pass()]
            if hasattr(holder, "orelse"):
                holder.orelse = self.block(holder.orelse, depth)
        return [node]

    def _with(self, node: ast.With, depth: int) -> list[ast.stmt]:
        checks = (*_EXPECTS_ERROR, *_EXPECTS_NOISE, "subTest")
        names = [last_name(item.context_expr) for item in node.items]
        body = self.block(node.body, depth) or [ast.Pass()]
        kept = [item for item, name in zip(node.items, names) if name not in checks]
        for item in node.items:
            if item not in kept and item.optional_vars:
                self._caught |= names_in(item.optional_vars, ast.Store)
        if any(name in _EXPECTS_NOISE for name in names):  # the project may make warnings errors
            quiet = statement("with warnings.catch_warnings(): warnings.simplefilter('ignore')")
            quiet.body += body  # type: ignore[attr-defined]
            body = [statement("import warnings"), quiet]
        node.items, node.body = kept, body
        found: list[ast.stmt] = [node] if kept else body
        if any(name in _EXPECTS_ERROR for name in names) and any(map(blocks_of, found)):
            return [ast.Try(found, [], [], [ast.Pass()])]
        return found

    def _simple(self, node: Any, depth: int) -> list[ast.stmt]:
        if isinstance(node, ast.Assert):
            return [ast.Expr(subject) for subject in _subjects(node.test)]
        value = node.value if isinstance(node, ast.Expr) else None
        if isinstance(value, ast.Constant):
            return []
        if not isinstance(value, ast.Call) or is_mock_check(node):
            return [node]
        name, arguments = last_name(value), value.args
        if name in _EXPECTS_ERROR:
            called = arguments[1 if name in _EXPECTS_ERROR[:2] else 2 :]
            return [ast.Expr(ast.Call(called[0], called[1:], value.keywords))] if called else []
        helper = self._helpers.get(text_of(value.func))
        if helper and depth < _MOST_INLINED and (inlined := _inlined(helper, value)):
            return self.block(inlined, depth + 1)
        if name in ("assertIs", "assertIsNot") and arguments[1:]:
            identity = ast.Compare(arguments[0], [ast.Is()], [arguments[1]])
            return [ast.Expr(each) for each in _subjects(identity)]
        if name.startswith("assert") and arguments:
            return [ast.Expr(each) for given in arguments[:2] for each in _subjects(given)]
        return [node]


def _subjects(node: ast.expr) -> Iterator[ast.expr]:
    """The parts of an assertion whose values it checks."""
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            yield from _subjects(value)
    elif is_not(node):
        yield from _subjects(node.operand)  # type: ignore[attr-defined]
    elif isinstance(node, ast.Compare):
        sides = [side for side in (node.left, *node.comparators) if not _is_expectation(side)]
        yield from sides
        # The project's own objects may define what the comparison means.
        is_identity = isinstance(node.ops[0], (ast.Is, ast.IsNot))
        if len(sides) > 1 and (is_identity or not any(map(_is_plain_name, sides))):
            yield node
    elif isinstance(node, ast.Call) and last_name(node) in _LOOKS_THROUGH and node.args:
        yield from _subjects(node.args[0])
    elif not _is_expectation(node) and not isinstance(node, ast.Starred):
        yield node


def _is_plain_name(node: ast.expr) -> bool:
    return isinstance(node, (ast.List, ast.Tuple, ast.Dict, ast.Set)) or any(
        isinstance(each, ast.Call) for each in ast.walk(node)
    )


def _is_expectation(node: ast.expr) -> bool:
    is_named_so = isinstance(node, ast.Name) and node.id.lower().startswith(("expect", "want"))
    return is_literal(node) or is_named_so or last_name(node) == "approx"


def _inlined(helper: Function, call: ast.Call) -> list[ast.stmt] | None:
    """A helper's body in place of its call, so that its assertions become observations too."""
    given = helper.args
    nodes = list(ast.walk(helper))
    asserts = any(isinstance(n, ast.Assert) or last_name(n).startswith("assert") for n in nodes)
    leaves = any(isinstance(n, (ast.Return, ast.Yield, ast.Global, ast.Nonlocal)) for n in nodes)
    spreads = any(isinstance(a, ast.Starred) for a in call.args) or not all(
        keyword.arg for keyword in call.keywords
    )
    if not asserts or leaves or spreads or helper.decorator_list:
        return None
    positional = [a.arg for a in (*given.posonlyargs, *given.args)]
    names = positional[isinstance(call.func, ast.Attribute) :]
    values: dict[Any, Any] = dict(zip(reversed(positional), reversed(given.defaults)))
    values.update((a.arg, d) for a, d in zip(given.kwonlyargs, given.kw_defaults) if d)
    values.update(zip(names, call.args))
    known = {*names, *(a.arg for a in given.kwonlyargs)}
    values.update((k.arg, k.value) for k in call.keywords if k.arg in known)
    if given.vararg:
        values[given.vararg.arg] = ast.Tuple(call.args[len(names) :], ast.Load())
    if given.kwarg:
        more = [keyword for keyword in call.keywords if keyword.arg not in known]
        values[given.kwarg.arg] = ast.Dict(
            [ast.Constant(k.arg) for k in more], [k.value for k in more]
        )
    bound = [
        f"{name} = {text_of(value)}" for name, value in values.items() if text_of(value) != name
    ]
    return [*map(statement, bound), *copy.deepcopy(helper.body)]


def reporting(function: Function, study: bool) -> Function:
    """Rewrites a scenario in place. To `study` it, what each call calls is reported too."""
    numbers = {node: number for number, (node, _) in enumerate(steps_of(function.body))}
    if study:
        _report_callees(function)
    for node in list(ast.walk(function)):  # a test may look at only a part of what a call gives
        if isinstance(node, ast.Attribute) and isinstance(node.value, (ast.Call, ast.Await)):
            is_super = last_name(node.value) == "super"
            node.value = node.value if is_super else ast.Call(_passing(), [node.value], [])
        elif isinstance(node, (ast.Assign, ast.keyword)) and _is_a_fault(node.value):
            node.value = ast.Call(expression(f"{WATCHER}.failing"), [node.value], [])

    def watched(block: list[ast.stmt]) -> list[ast.stmt]:
        return [watched_step(node) for node in block]

    def watched_step(node: ast.stmt) -> ast.stmt:
        number, inner = numbers[node], blocks_of(node)
        if isinstance(node, (ast.Global, ast.Nonlocal, ast.Return, ast.Break, ast.Continue)):
            return node
        for block in inner:
            block[:] = watched(block)
        may_act = not isinstance(node, ast.Expr) or bool(calls_in(node))
        if isinstance(node, ast.Expr):
            node.value = ast.Call(expression(f"{WATCHER}.saw"), [node.value], [])
        elif isinstance(node, ast.Assign):
            node.value = ast.Call(_passing(), [node.value], [])
        binds = [] if inner else sorted(names_in(node, ast.Store))
        frame: Any = statement(
            f"try: pass\nexcept BaseException: {WATCHER}.raised()\n"
            f"finally: {WATCHER}.ended({number}, {may_act}, {binds})"
        )
        frame.body = [node]
        return frame  # type: ignore[no-any-return]

    function.body = [statement(f"{WATCHER}.began()"), *watched(function.body)]
    return function


def _report_callees(function: Function) -> None:
    for call, text in [(call, text_of(call.func)) for call in calls_in(function)]:
        if last_name(call) not in ("super", "locals", "vars", "eval", "exec", "globals"):
            note = expression(f"{WATCHER}.calling")
            call.func = ast.Call(note, [ast.Constant(text), call.func], [])


def _is_a_fault(node: ast.expr) -> bool:
    given = node.args if isinstance(node, ast.Call) else []
    is_error = last_name(node)[:1].isupper()
    return is_error and [getattr(each, "value", None) for each in given] == [FAULT]


def _passing() -> ast.expr:
    return ast.Attribute(ast.Name(WATCHER, ast.Load()), "passing", ast.Load())


def calls_in(function: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(function) if isinstance(node, ast.Call)]


def definitions_in(module: ast.Module) -> Iterator[Function]:
    """The functions of a module, however deep they lie."""
    return (node for node in ast.walk(module) if isinstance(node, FUNCTIONS))


def parameter_names(given: Any) -> list[str]:
    """The first argument of `parametrize`, as a list."""
    names = given.split(",") if isinstance(given, str) else given
    return [name.strip() for name in names if name.strip()]


def replace(root: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for node in ast.walk(root):
        for field, value in ast.iter_fields(node):
            if value is old:
                setattr(node, field, new)
            elif isinstance(value, list) and old in value:
                value[value.index(old)] = new
