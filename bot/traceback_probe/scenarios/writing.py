"""Writes a scenario as a test module that stands alone.

The module holds the new test, and only as much of the old test's module as it needs. So it imports
on the old code too, even if the change's own tests use new names, and a varied fixture can override
the real one without touching any other test.
"""

from __future__ import annotations

import ast
import copy
import re
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.shrinking import drop_steps
from traceback_probe.scenarios.steps import Scenario, names_bound_by
from traceback_probe.syntax.nodes import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Function,
    first_line,
    is_literal,
    last_name,
)
from traceback_probe.syntax.source import parse

_IMPLICIT = ("pytestmark", "setup_", "teardown_", "setUpModule", "tearDownModule", "pytest_gen")
_PRIMARIES = (ast.Call, ast.Name, ast.Attribute, ast.Subscript)  # they need no brackets
_ALARM = """
import signal
signal.signal(signal.SIGALRM, lambda *_: pytest.fail('It does not finish.'))
signal.alarm(3)
"""


def as_test(scenario: Scenario, seed: Any, texts: dict[str, str], shown: Any) -> dict[str, Any]:
    """The module's text, the test's name in it, and the steps and subject for a sentence.

    `alone` is the test with only its own imports, if it could stand beside the one that it came
    from. `shown` says what to assert: the `step`, a `view` with its `value` or else an `error`, the
    `errors` of earlier steps, and whether the other version `hangs`.
    """
    function = steps.function_in(scenario["code"])
    imports, subject = _assert_in(function, shown)
    subject = _with_values(subject, _tidy(function))
    story = [node for node, _ in steps.steps_of(function.body)]
    imports += [node for node in function.body if isinstance(node, IMPORTS)]
    function.body = [node for node in function.body if node not in imports]
    function.name = shown["name"]

    file, line = seed["place"]
    home = scenario["test"].partition("::")[0]
    trees = {name: parse(text) for name, text in texts.items()}
    original = _definition_at(trees[file], line)
    _keep_parameters(function, original, seed)
    classes = scenario["test"].partition("[")[0].split("::")[1:-1]
    is_at_home = file == home and scenario["test"].partition("[")[0].endswith(f"::{original.name}")
    alone = _module_text([*imports, function]) if is_at_home and not scenario["fixtures"] else ""
    places = {name: seed["fixtures"][name]["place"] for name in scenario["fixtures"]}
    varied = {name: _definition_at(trees[place], at) for name, (place, at) in places.items()}
    holder = _copy_of_class(trees[home], classes, function)
    new: dict[str, list[ast.stmt]] = {name: [] for name in trees}
    new[file].append(function)
    for name, code in scenario["fixtures"].items():
        place, fixture = places[name][0], varied[name]
        fixture.body = steps.function_in(code).body
        if fixture in trees[place].body:
            trees[place].body.remove(fixture)
            new[place].append(fixture)
        elif place != home and isinstance(holder, ast.ClassDef):
            holder.body.insert(0, fixture)
    needed = {
        name: _slice(trees[name], [*new[name], *([holder] * (name == home))], name == home)
        for name in trees
    }
    kept = [node for name in sorted(trees, key=lambda name: name == home) for node in needed[name]]
    fixtures = [node for nodes in new.values() for node in nodes if node is not function]
    return {
        "text": _module_text([*imports, *kept, *fixtures, holder]),
        "name": "::".join([*classes, function.name]),
        "alone": alone,
        "subject": subject,
        "story": _story(story, subject),
    }


def _assert_in(function: Function, shown: Any) -> tuple[list[ast.stmt], str]:
    """Ends the function with the assertion. Gives the imports that it needs, and its subject."""
    found: list[Any] = steps.steps_of(function.body)
    step, needs = shown["step"], ["import pytest"]
    drop_steps(function, found, function, [n for n in range(len(found)) if n > step])
    for number, error in shown["errors"]:
        if 0 <= number < step:
            node, block = found[number]
            block[block.index(node)] = _raising(node, error, needs, "")
    node, block = found[step] if step >= 0 else (ast.Pass(), function.body)
    block = _outside_checks(function, node) if step >= 0 else block
    at = block.index(node) if step >= 0 else 0
    said = steps.text_of(node.value if isinstance(node, (ast.Expr, ast.Assign)) else node)
    header, _, view = shown.get("view", "").rpartition("\n")
    needs += header.split("\n") if header else []
    lines = [node]
    if shown.get("error"):
        lines = [_raising(node, shown["error"], needs, shown.get("message", ""))]
    if view == "<printed>":
        needs += ["import contextlib", "import io"]
        printing: Any = steps.statement("with contextlib.redirect_stdout(io.StringIO()) as out: 0")
        printing.body, view, said = lines, "out.getvalue()", f"what `{said}` prints"
        lines = [printing]
    elif "{}" in view and not shown.get("error"):
        is_primary = isinstance(getattr(node, "value", None), _PRIMARIES)
        said = view = view.replace("{}", said if is_primary or view == "{}" else f"({said})", 1)
        lines = []
    elif view:
        said = view
    lines += [steps.statement(_assertion(view, shown["value"]))] if view else []
    if shown["hangs"]:
        lines = [*parse(_ALARM).body, *lines, steps.statement("signal.alarm(0)")]
    block[at : at + (step >= 0)] = lines
    return [steps.statement(line) for line in needs], said


def _outside_checks(function: Function, node: ast.stmt) -> list[ast.stmt]:
    """Takes a step out of blocks such as `with self.assertNumQueries(1)`, and gives its block."""
    for holder, block in reversed(steps.steps_of(function.body)):
        if isinstance(holder, ast.With) and holder is not node and node in ast.walk(holder):
            is_check = ("assert" in last_name(each.context_expr) for each in holder.items)
            if all(is_check) and not any(each.optional_vars for each in holder.items):
                block[block.index(holder) : block.index(holder) + 1] = holder.body
    return next(block for each, block in steps.steps_of(function.body) if each is node)


def _assertion(view: str, value: str) -> str:
    """An `assert` that the view gives the value."""
    if value.startswith("<"):
        return f"assert type({view}).__name__ == {value.strip('<>')!r}"
    if "float('nan')" in value:  # it equals nothing
        shown = value.replace("float('nan')", "nan")
        return f"assert repr({view}) == {shown!r}"
    if value in ("None", "True", "False"):
        return f"assert ({view}) is {value}"
    if re.fullmatch(r"-?\d+\.\d{9,}(e-?\d+)?", value):
        value = f"pytest.approx({value}, rel=1e-12)"
    return f"assert ({view}) == {value}"


def _raising(node: ast.stmt, error: Any, needs: list[str], message: str) -> ast.stmt:
    """Wraps a step in `pytest.raises`, and adds the error's import to `needs`."""
    name = error["name"] if "<locals>" not in error["name"] else "Exception"
    if error["module"] != "builtins" and name != "Exception":
        needs.append(f"from {error['module']} import {name.partition('.')[0]}")
    pattern = "^" + re.escape(message).replace("\\ ", " ") + "$"
    match = f", match={pattern!r}" if message else ""
    guard: Any = steps.statement(f"with pytest.raises({name}{match}): pass")
    guard.body = node.body if steps.is_one_step(node) else [node]  # type: ignore[attr-defined]
    return guard  # type: ignore[no-any-return]


def _with_values(code: str, values: dict[str, ast.expr]) -> str:
    try:
        tree = parse(code)
    except SyntaxError:  # it is in words
        return code
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Name) and node.id in values:
            steps.replace(tree, node, values[node.id])
    return steps.text_of(tree)


def _tidy(function: Function) -> dict[str, ast.expr]:
    """Drops idle statements, and inlines the constants that are used once. Gives those."""
    values = {}
    for node, block in steps.steps_of(function.body):
        if steps.is_one_step(node):
            block[block.index(node) : block.index(node) + 1] = node.body  # type: ignore[attr-defined]
        elif (isinstance(node, ast.Pass) or steps.is_mock_check(node)) and len(block) > 1:
            block.remove(node)
    for node in list(function.body):
        if isinstance(node, ast.Assign) and is_literal(node.value):
            name = getattr(node.targets[0], "id", "")
            uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == name]
            is_changed = not isinstance(node.value, (ast.Constant, ast.UnaryOp, ast.Tuple))
            in_text = any(isinstance(n, ast.JoinedStr) for n in ast.walk(function))
            if len(uses) == 1 or (len(uses) == 2 and not is_changed and not in_text):
                function.body.remove(node)
                values[name] = node.value
                for use in (use for use in uses if isinstance(use.ctx, ast.Load)):
                    steps.replace(function, use, node.value)
    return values


def _story(nodes: list[ast.stmt], subject: str) -> list[str]:
    """The simple statements that lead up to the subject."""
    quiet = (ast.Import, ast.ImportFrom, ast.Assert, ast.With)
    lines = (steps.text_of(node) for node in nodes if not isinstance(node, quiet))
    story = [line for line in lines if not line.startswith("signal.")]
    is_asserted = any(isinstance(n, ast.Assert) and subject in steps.text_of(n) for n in nodes[-2:])
    return story[:-1] if story and story[-1].endswith(subject) and not is_asserted else story


def _definition_at(tree: ast.Module, line: int) -> Function:
    return next(node for node in steps.definitions_in(tree) if first_line(node) == line)


def _keep_parameters(function: Function, original: Function, seed: Any) -> None:
    """Keeps the test's decorators. A table goes if its row was written in, or keeps that row."""
    for decorator in map(copy.deepcopy, original.decorator_list):
        given = getattr(decorator, "args", [])
        if last_name(decorator) == "parametrize" and len(given) > 1 and is_literal(given[0]):
            names = steps.parameter_names(ast.literal_eval(given[0]))
            if set(names) <= set(seed["inlined"]):
                function.args.args = [a for a in function.args.args if a.arg not in names]
                continue
            if (row := seed["rows"].get(names[0])) is not None:
                given[1] = steps.expression(f"[list({steps.text_of(given[1])})[{row}]]")
                decorator.keywords = []  # type: ignore[attr-defined]
        function.decorator_list.append(decorator)
    if not function.decorator_list and "tmp_path" not in steps.names_in(function):
        function.args.args = [a for a in function.args.args if a.arg != "tmp_path"]


def _copy_of_class(tree: ast.Module, classes: list[str], function: Function) -> ast.stmt:
    """Takes every test out of the module, and gives what holds the new one."""
    for scope in [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))]:
        body: list[Any] = scope.body  # type: ignore[attr-defined]
        body[:] = [node for node in body if not _is_test(node)] or [ast.Pass()]
    outermost: Any = None
    scope = tree
    for name in classes:
        scope = next(n for n in ast.walk(scope) if isinstance(n, ast.ClassDef) and n.name == name)
        outermost = outermost or scope
    if outermost is None:
        return function
    scope.body = [*(n for n in scope.body if not isinstance(n, ast.Pass)), function]
    # What uses the class goes too: it would add more tests, to it or to a subclass.
    tree.body = [
        n for n in tree.body if n is not outermost and outermost.name not in steps.names_in(n)
    ]
    return outermost  # type: ignore[no-any-return]


def _is_test(node: ast.stmt) -> bool:
    if not isinstance(node, FUNCTIONS) or not node.name.startswith("test"):
        return False
    return "fixture" not in map(last_name, node.decorator_list)


def _slice(tree: ast.Module, users: list[ast.stmt], is_home: bool) -> list[ast.stmt]:
    """The statements of a module that `users` need, or that act without being named."""
    names = set[str]().union(*map(_names_used, users))
    kept: set[ast.stmt] = set()
    while True:
        more = [n for n in tree.body if n not in kept and _is_needed(n, names, is_home)]
        if not more:
            break
        kept.update(more)
        names = names.union(*map(_names_used, more))
    found = [node for node in tree.body if node in kept]
    for node in found:
        if isinstance(node, IMPORTS) and not _is_future(node):
            bound = names | {"*"}
            node.names = [a for a in node.names if (a.asname or a.name.partition(".")[0]) in bound]
    return found


def _is_needed(node: Any, names: set[str], is_home: bool) -> bool:
    bound = names_bound_by(node)
    if bound & names or "*" in bound or _is_future(node):
        return is_home or "fixture" not in map(last_name, getattr(node, "decorator_list", ()))
    if isinstance(node, DEFINITIONS):
        marks = node.decorator_list
        is_automatic = any(k.arg == "autouse" for d in marks for k in getattr(d, "keywords", ()))
        renamed = (k.value for d in marks for k in getattr(d, "keywords", ()) if k.arg == "name")
        registers = any(
            steps.names_in(d) & (names - {"pytest", "unittest", "mock"})
            and isinstance(getattr(d, "func", d), ast.Attribute)
            and last_name(d) not in ("fixture", "dataclass")
            for d in marks
        )
        is_named = any(getattr(value, "value", None) in names for value in renamed)
        return is_home and (
            is_automatic or is_named or registers or node.name.startswith(_IMPLICIT)
        )
    acts = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    sets = (
        isinstance(node, ast.Assign) and not bound and bool(steps.names_in(node.targets[0]) & names)
    )
    return is_home and (acts or sets or "pytestmark" in bound)


def _is_future(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _names_used(node: ast.stmt) -> set[str]:
    """The names that a statement reads. A parameter may name a fixture, and so may a mark."""
    marks = [n for n in ast.walk(node) if isinstance(n, ast.Call) and last_name(n) == "usefixtures"]
    named = {getattr(argument, "value", "") for mark in marks for argument in mark.args}
    return steps.names_in(node) | named | {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}


def _module_text(nodes: list[ast.stmt]) -> str:
    """Writes the statements as a module, with each leading import once, and none that is unused."""
    used = set[str]().union(*map(_names_used, nodes)) | {"*"}
    is_import = [isinstance(node, IMPORTS) for node in nodes]
    wanted = [
        node
        for node, imports in zip(nodes, is_import)
        if not imports or _is_future(node) or names_bound_by(node) & used
    ]
    head = next(n for n, node in enumerate(wanted) if not isinstance(node, IMPORTS))
    header = sorted(wanted[:head], key=lambda n: (not _is_future(n), isinstance(n, ast.ImportFrom)))
    text = "\n".join(dict.fromkeys(map(steps.text_of, header)))
    for node in wanted[head:]:
        text += ("\n\n\n" if isinstance(node, DEFINITIONS) else "\n\n") + steps.text_of(node)
    return text.lstrip("\n") + "\n"
