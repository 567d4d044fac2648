"""Turns a test into a scenario, and reads and edits a scenario's steps.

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
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from traceback_probe.syntax.nodes import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Function,
    is_literal,
    is_not,
    last_name,
)
from traceback_probe.syntax.source import parse

FAULT = "unavailable"  # the message of each error that a collaborator is made to raise
REACHING_WEIGHT = 3.0  # of an edit in a step that reaches the change
_EXPECTS_ERROR = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage")
_EXPECTS_NOISE = ("warns", "deprecated_call", "assertWarns", "assertWarnsRegex")
_MOCK_CHECKS = ("assert_called", "assert_not_", "assert_any_", "assert_has_", "assert_aw")
_LOOKS_THROUGH = ("isinstance", "bool")
_MOST_INLINED = 2

Scenario = dict[str, Any]  # its `test`, `code`, varied `fixtures` by name, and `tags`


class Edit(NamedTuple):
    """One way to vary a scenario. It names steps and nodes by number, so it fits any copy."""

    weight: float  # how likely it is to be drawn, against the others of its family
    apply: Callable[[Function], object]  # to a fresh tree of the test, or of `fixture`
    tag: str = ""  # one of those that `vary.py` lists
    fixture: str = ""
    step: int | None = None  # one that it adds or reshapes, whose values are worth varying next


def identity(scenario: Scenario) -> str:
    """A text that is equal for two scenarios which run the same code."""
    return "\n".join([scenario["test"], scenario["code"], *sorted(scenario["fixtures"].values())])


def without_assertions(function: Function, helpers: Mapping[str, Function]) -> Function:
    """The test as a scenario. `helpers` are the test code that it calls."""
    scenario = copy.deepcopy(function)
    scenario.decorator_list, scenario.returns = [], None
    scenario.body = _AssertionRemover(helpers).block(scenario.body, 0) or [ast.Pass()]
    return scenario


class _AssertionRemover:
    def __init__(self, helpers: Mapping[str, Function]) -> None:
        self._helpers = helpers
        self._caught: set[str] = set()  # names that held an expected error or warning

    def block(self, body: list[ast.stmt], depth: int) -> list[ast.stmt]:
        return [new for node in body for new in self._statement(node, depth)]

    def _statement(self, node: Any, depth: int) -> list[ast.stmt]:
        if isinstance(node, ast.With):
            return self._with(node, depth)
        if not hasattr(node, "body"):
            if self._caught & names_in(node):
                self._caught |= names_in(node, ast.Store)
                return []
            return self._simple(node, depth)
        if isinstance(node, DEFINITIONS):
            return [node]
        for holder in (node, *getattr(node, "handlers", ())):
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
        if len(sides) > 1 and (is_identity or not any(map(_is_computed, sides))):
            yield node
    elif isinstance(node, ast.Call) and last_name(node) in _LOOKS_THROUGH and node.args:
        yield from _subjects(node.args[0])
    elif not _is_expectation(node) and not isinstance(node, ast.Starred):
        yield node


def _is_expectation(node: ast.expr) -> bool:
    is_named_so = isinstance(node, ast.Name) and node.id.lower().startswith(("expect", "want"))
    return is_literal(node) or is_named_so or last_name(node) == "approx"


def _is_computed(node: ast.expr) -> bool:
    return isinstance(node, (ast.List, ast.Tuple, ast.Dict, ast.Set)) or any(
        isinstance(each, ast.Call) for each in ast.walk(node)
    )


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


# Reading a scenario.


def steps_of(block: list[ast.stmt]) -> list[tuple[ast.stmt, list[ast.stmt]]]:
    """Each step with the block that holds it. A step's number is its place here."""
    found = []
    for node in block:
        found.append((node, block))
        for inner in blocks_of(node):
            found += steps_of(inner)
    return found


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """The blocks whose statements are steps. Any other statement is one step as a whole."""
    if isinstance(node, ast.Try):
        return [] if node.handlers or is_one_step(node) else [node.body]
    if isinstance(node, (ast.If, ast.For, ast.AsyncFor, ast.While)):
        return [node.body, node.orelse]
    return [node.body] if isinstance(node, (ast.With, ast.AsyncWith)) else []


def is_one_step(node: ast.AST) -> bool:
    """Whether it is `try: ... finally: pass`, which makes one step of the statements inside.

    An error must travel through those as usual.
    """
    final = getattr(node, "finalbody", [])
    return len(final) == 1 and isinstance(final[0], ast.Pass)


def is_mock_check(node: ast.AST) -> bool:
    """Whether it is a check such as `send.assert_called_once()`, with no subject to observe."""
    return last_name(getattr(node, "value", None)).startswith(_MOCK_CHECKS)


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


def node_at(function: Function, number: int) -> Any:
    """The node with that place in `ast.walk`, which is the same in any copy of the function."""
    return list(ast.walk(function))[number]


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def local_names(function: Function) -> set[str]:
    return names_in(function, ast.Store) | {argument.arg for argument in function.args.args}


def names_bound_by(node: ast.stmt) -> set[str]:
    """The names that a statement gives to its module."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    inner = [child for child in ast.walk(node) if isinstance(child, ast.stmt) and child is not node]
    return names_in(node, ast.Store).union(*map(names_bound_by, inner))


def calls_in(function: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(function) if isinstance(node, ast.Call)]


def definitions_in(module: ast.Module) -> Iterator[Function]:
    """The functions of a module, however deep they lie."""
    return (node for node in ast.walk(module) if isinstance(node, FUNCTIONS))


def parameter_names(given: Any) -> list[str]:
    """The first argument of `parametrize`, as a list."""
    names = given.split(",") if isinstance(given, str) else given
    return [name.strip() for name in names if name.strip()]


# Editing one. The function comes last, so that `partial` makes an `Edit.apply` of each.


def replace_at(number: int, code: str, function: Function) -> None:
    replace(function, node_at(function, number), expression(code))


def replace_each(codes: dict[int, str], function: Function) -> None:
    nodes = list(ast.walk(function))
    for number, code in codes.items():
        replace(function, nodes[number], expression(code))


def replace_all(value: Any, code: str, function: Function) -> None:
    for node in list(ast.walk(function)):
        is_alike = isinstance(node, ast.Constant) and type(node.value) is type(value)
        if is_alike and getattr(node, "value", None) == value:
            replace(function, node, expression(code))


def swap(one: int, other: int, function: Function) -> None:
    nodes = list(ast.walk(function))
    replace(function, nodes[one], copy.deepcopy(nodes[other]))
    replace(function, nodes[other], nodes[one])


def put_before(step: int, new: Sequence[ast.stmt], function: Function) -> None:
    node, block = steps_of(function.body)[step]
    block[block.index(node) : block.index(node)] = map(copy.deepcopy, new)


def put_after(step: int, new: Sequence[ast.stmt], function: Function) -> None:
    node, block = steps_of(function.body)[step]
    block[block.index(node) + 1 : block.index(node) + 1] = map(copy.deepcopy, new)


def set_step(step: int, new: ast.stmt, function: Function) -> None:
    node, block = steps_of(function.body)[step]
    block[block.index(node)] = copy.deepcopy(new)


def replace(root: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for node in ast.walk(root):
        for field, value in ast.iter_fields(node):
            if value is old:
                setattr(node, field, new)
            elif isinstance(value, list) and old in value:
                value[value.index(old)] = new
