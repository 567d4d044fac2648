"""Reads a collected test as a seed: a scenario that holds all of the test's own data.

Parameters, module constants and a generated test's closure become assignments, and helpers that
assert are written in. So every value that the test depends on is a literal that can be varied.
"""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Iterator
from functools import cache
from types import FunctionType
from typing import Any

import pytest

from traceback_probe.scenarios import steps
from traceback_probe.syntax.nodes import Function, first_line, is_literal, last_name
from traceback_probe.testrun import loader
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Message
from traceback_probe.values import try_literal


def seed_of(test: str, item: Any, files: ProjectFiles, source: ProjectFiles) -> Message | None:
    """Reads a test as a seed. None if it is not a plain function of the project's."""
    function = test_function(item)
    node = definition_of(function, files) if function else None
    if not function or not node:
        return None
    file = files.find(function.__code__.co_filename) or ""
    scenario = steps.without_assertions(node, _helpers(item, function, files, source))
    inlined, rows = _parameters(item, node)
    used = steps.names_in(scenario)
    captured = {k: text for k, v in _closure(function).items() if (text := try_literal(v))}
    given = {**_constants(file, scenario), **captured, **inlined}
    scenario.body[:0] = [steps.statement(f"{k} = {text}") for k, text in given.items() if k in used]
    fixtures = {}
    for name, fixture in fixtures_of(item):
        if found := definition_of(fixture, files):
            found = steps.function_in(steps.text_of(found))
            found.decorator_list = []
            place = files.find(fixture.__code__.co_filename), fixture.__code__.co_firstlineno
            fixtures[name] = {"place": place, "code": steps.text_of(found)}
    return {
        "test": test,
        "code": steps.text_of(scenario),
        "place": (file, function.__code__.co_firstlineno),
        "fixtures": fixtures,
        "inlined": list(inlined),
        "rows": rows,
        **{learnt: {} for learnt in ("callees", "classes", "collaborators")},  # from a run
        "has_tmp": "tmp_path" in (argument.arg for argument in node.args.args),
    }


def _helpers(
    item: Any, test: FunctionType, files: ProjectFiles, source: ProjectFiles
) -> dict[str, Function]:
    """The test code that a test calls, directly or not, by the text of the call's callee."""
    found: dict[str, Function] = {}
    waiting = [test]
    for caller in waiting:
        node = definition_of(caller, files)
        for text in (steps.text_of(call.func) for call in steps.calls_in(node)) if node else ():
            called = caller.__globals__.get(text)
            if text.startswith("self."):
                called = inspect.getattr_static(item.cls, text.removeprefix("self."), None)
            # Any other object may be a proxy that fails when it is looked at.
            helper = _plain(called) if type(called) is FunctionType else None
            if text in found or not helper or source.find(helper.__code__.co_filename):
                continue
            if not helper.__closure__ and (definition := definition_of(helper, files)):
                found[text] = _with_its_globals(definition, helper, test)
                waiting.append(helper)
    return found


def _plain(thing: Any) -> FunctionType | None:
    """The function under any decorators, if its code can be replaced."""
    function = inspect.unwrap(getattr(thing, "__func__", thing)) if callable(thing) else None
    function = getattr(function, "__func__", function)
    if type(function) is not FunctionType:
        return None
    # A wrapper closes over the function that does the work; a generated test, over its data.
    return None if any(map(inspect.isroutine, _closure(function).values())) else function


def _closure(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # the cell is empty
            values[name] = cell.cell_contents
    return values


def _with_its_globals(node: Function, helper: FunctionType, test: FunctionType) -> Function:
    """A copy of a helper that imports those of its module's names which the test's lacks."""
    own = steps.names_in(node, ast.Store) | {a.arg for a in ast.walk(node) if type(a) is ast.arg}
    used = set[str]().union(*map(steps.names_in, node.body)) - own
    theirs, ours = helper.__globals__, test.__globals__
    missing = sorted(n for n in used & theirs.keys() if ours.get(n, ...) is not theirs[n])
    node = steps.function_in(steps.text_of(node))
    node.body[:0] = [steps.statement(f"from {helper.__module__} import {n}") for n in missing]
    return node


def _parameters(item: Any, node: Function) -> tuple[dict[str, str], dict[str, int]]:
    """Source for the case's own parameters, and its row in each table, by the first name."""
    values = getattr(getattr(item, "callspec", None), "params", {})
    fixtures = (found[-1] for found in item._fixtureinfo.name2fixturedefs.values())
    shared = {name for fixture in fixtures for name in fixture.argnames}
    tables = [d for d in node.decorator_list if last_name(d) == "parametrize"]
    inlined, rows = {}, {}
    for mark in item.iter_markers("parametrize"):
        if len(mark.args) < 2 or mark.kwargs.get("indirect"):
            continue
        names = steps.parameter_names(mark.args[0])
        row = _row_of(mark.args[1], [values.get(name) for name in names])
        if row is not None:
            rows[names[0]] = row
        written = next(filter(None, (_cells(table, names, row) for table in tables)), {})
        for name in set(names) - shared:
            if text := written.get(name) or try_literal(values.get(name, ...)):
                inlined[name] = text
    return dict(sorted(inlined.items())), rows


def _row_of(table: Any, cells: list[Any]) -> int | None:
    for number, row in enumerate(table if isinstance(table, (list, tuple)) else ()):
        row = row.values if type(row).__name__ == "ParameterSet" else row if cells[1:] else [row]
        if all(one is other for one, other in zip(row, cells)):
            return number
    return None


def _cells(table: Any, names: list[str], row: int | None) -> dict[str, str]:
    """A row as its author wrote it, where the table stands in the decorator."""
    if row is None or len(table.args) < 2 or not is_literal(table.args[0]):
        return {}
    written = getattr(table.args[1], "elts", ())
    is_plain = row < len(written) and not any(isinstance(each, ast.Starred) for each in written)
    if steps.parameter_names(ast.literal_eval(table.args[0])) != names or not is_plain:
        return {}
    cells: Any = written[row]
    if isinstance(cells, ast.Call) and last_name(cells) == "param":
        cells = cells.args
    else:
        cells = getattr(cells, "elts", ()) if names[1:] else [cells]
    return dict(zip(names, map(ast.unparse, cells))) if len(cells) == len(names) else {}


def _constants(file: str, scenario: Function) -> dict[str, str]:
    """The module's literals that the test reads, so that they can be varied too."""
    own = steps.local_names(scenario)
    return {
        last_name(node.targets[0]): ast.unparse(node.value)
        for node in loader.tree_of(file).body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        if last_name(node.targets[0]) not in own and is_literal(node.value)
    }


def test_function(item: Any) -> FunctionType | None:
    """The function that holds a test's code, if a scenario can take its place."""
    if not isinstance(item, pytest.Function):
        return None
    written = getattr(item.cls or item.module, item.originalname, None)
    return None if hasattr(written, "is_hypothesis_test") else _plain(written)


def fixtures_of(item: Any) -> Iterator[tuple[str, FunctionType]]:
    """The fixtures that are made anew for each test, with `setUp` and its like."""
    for name, definitions in item._fixtureinfo.name2fixturedefs.items():
        if definitions[-1].scope == "function" and (function := _plain(definitions[-1].func)):
            yield name, function
    for name in ("setUp", "asyncSetUp", "setup_method"):
        if function := _plain(getattr(item.cls, name, None)):
            yield name, function


def definition_of(function: FunctionType, files: ProjectFiles) -> Function | None:
    file = files.find(function.__code__.co_filename)
    return _definitions(file).get(function.__code__.co_firstlineno) if file else None


@cache
def _definitions(file: str) -> dict[int, Function]:
    return {first_line(node): node for node in steps.definitions_in(loader.tree_of(file))}
