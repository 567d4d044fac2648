"""The scenario parent: it collects some tests once, and runs scenarios in their places.

A scenario's code is put into the test's own function object. So pytest gives it the test's real
fixtures, parameters, marks and decorators, whatever plug-ins take part. A child sets up the
fixtures that outlast a test, and each scenario runs in a fork of it, where it can harm no other.
"""

from __future__ import annotations

import ast
import contextlib
import gc
import inspect
import itertools
import os
import random
from collections.abc import Iterator, Sequence
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any

import pytest

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.paths import Path, compile_with_marks
from traceback_probe.scenarios.watching import Watcher
from traceback_probe.syntax.nodes import Function, last_name
from traceback_probe.testrun import containment, processes, sources, swap
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.head_start import preload
from traceback_probe.testrun.loader import Loader
from traceback_probe.testrun.marks import first_line
from traceback_probe.testrun.processes import Gone, Link, Message, Overdue
from traceback_probe.testrun.runner import Runner
from traceback_probe.testrun.selection import Selection
from traceback_probe.testrun.session import PLAIN_ASSERTS, run_session
from traceback_probe.values.literals import try_literal

_SET_UP_SECONDS = 120
_MOST_HANGS = 2  # for one test in one request
_MOST_TOGETHER = 25
_MEMORY = 2**30


def serve_scenarios(link: Link, setup: Message) -> None:
    parent = _Parent(link, setup)
    selection = Selection(setup["scenarios"], (), ())
    link.send({"crash": run_session(setup, parent.serve, [selection], [PLAIN_ASSERTS])})


class _Parent:
    def __init__(self, link: Link, setup: Message) -> None:
        self._link, self._setup = link, setup
        self._files, self._sources = ProjectFiles(setup["files"]), ProjectFiles(setup["sources"])
        self._path = Path(self._sources)
        self._loader = Loader(
            [*setup["functions"], *setup["mutable"], *setup["lenient"]], self._code_of
        )

    def _code_of(self, file: str, path: str) -> CodeType | None:
        with open(path, "rb") as stream:
            source = stream.read()
        if changed := self._setup["functions"].get(file):
            return compile_with_marks(source, path, file, changed["names"], changed["other"])
        if file not in self._setup["lenient"]:
            return None
        return compile(_lenient(ast.parse(source, path)), path, "exec", dont_inherit=True)

    def serve(self, session: pytest.Session) -> None:
        self._runner = Runner(session, self._files)
        self._runner.prepare(self._runner.items)
        self._swapper = swap.Swapper(self._loader.sources)
        preload(self._setup["libraries"], self._files)
        self._link.send({"tests": list(self._runner.items), "can_fork": containment.is_alone()})
        gc.freeze()
        with contextlib.suppress(Gone):
            while True:
                request = self._link.receive()
                self._link.send(getattr(self, request["do"])(request))
        os._exit(0)

    def seeds(self, request: Message) -> Message:
        """Each test that can be varied, as a scenario."""
        items = self._runner.items.items()
        found = (_seed(test, item, self._files, self._sources) for test, item in items)
        return {"seeds": list(filter(None, found))}

    def run(self, request: Message) -> Message:
        """A record for each job. One with no steps could not be run."""
        jobs = request["jobs"]
        records: list[Message] = []
        for edit in filter(None, (job.get("edit") for job in jobs)):
            self._swapper.prepare(edit["file"])
        is_warm = True
        while len(records) < len(jobs):
            work = partial(self._run_all, jobs[len(records) :], is_warm)
            with processes.start(work, _SET_UP_SECONDS) as child:
                try:
                    while len(records) < len(jobs) and "busy" not in (record := child.receive()):
                        records.append(record)
                except (Overdue, Gone):
                    records += [] if is_warm else [{"steps": []}]
            is_warm = False
        return {"records": records}

    def _run_all(self, jobs: list[Message], is_warm: bool, link: Link) -> None:
        self._runner.begin(())
        containment.limit_memory(_MEMORY)
        for test, group in itertools.groupby(jobs, key=lambda job: job["test"]):
            waiting, hangs = list(group), 0
            link.beat(0, _SET_UP_SECONDS)
            if is_warm and test in self._runner.items:
                self._set_up(test)
                if not containment.is_alone():  # a fork would lose a fixture's thread or server
                    return link.send({"busy": True})
            while waiting:
                link.beat(0, _SET_UP_SECONDS)
                can_run = test in self._runner.items and hangs < _MOST_HANGS
                for record in self._fork(_next_together(waiting)) if can_run else [{"steps": []}]:
                    hangs += "hung" in record
                    link.send(record)
                    del waiting[0]
        return None

    def _set_up(self, test: str) -> None:
        """Runs the test with an empty body, which leaves its wider fixtures standing."""
        if function := _test_function(self._runner.items[test]):
            real, empty = function.__code__, _definition(function, self._files)
            if empty:
                empty = steps.function_in(steps.text_of(empty))
                empty.body = [ast.Pass()]
                function.__code__ = _compiled(empty, real)
                self._runner.run(test)
                function.__code__ = real

    def _fork(self, jobs: list[Message]) -> list[Message]:
        """Records for at least the first job. The child stops after one that leaves state."""
        edit = jobs[0].get("edit")
        changes: swap.Swap = []
        if edit and edit["file"] in self._loader.loaded:
            try:
                changes = self._swapper.plan(edit)[0]
            except swap.Unswappable:
                return [{"steps": [], "unswappable": True}]

        def work(link: Link) -> None:
            self._loader.edit = edit
            swap.apply(changes)
            watcher = Watcher(link, self._path, self._files, self._sources, self._setup)
            for job in jobs:
                link.beat(0, 5 + 4 * job["seconds"])
                self._play(job, watcher)

        records: list[Message] = []
        on_disk = sources.on_disk(edit if jobs[0].get("disk") else None)
        with on_disk, processes.start(work, 5) as child, contextlib.suppress(Overdue, Gone):
            while len(records) < len(jobs):
                records.append(child.receive())
        return records or [{"steps": [], "hung": True}]

    def _play(self, job: Message, watcher: Watcher) -> None:
        item = self._runner.items[job["test"]]
        function, fixtures = _test_function(item), dict(_fixtures(item))
        watcher.start(job["seconds"])
        if job.get("shared"):  # fewer false leads; a run alone still shows what comes from chance
            random.seed(0)
        if function:
            scenario = steps.reporting(steps.function_in(job["code"]), job.get("study", False))
            new = {
                fixtures[name]: steps.function_in(code) for name, code in job["fixtures"].items()
            }
            real = {each: each.__code__ for each in (function, *new)}
            for each, node in {function: scenario, **new}.items():
                each.__code__ = _compiled(node, each.__code__)
            if self._runner.run(job["test"]) and self._runner.last_error:
                watcher.failed(self._runner.last_error)
            for each, code in real.items():
                each.__code__ = code
        watcher.finish()


def _next_together(jobs: list[Message]) -> list[Message]:
    """A fork costs more than most tests do, so jobs that say `shared` have one between them."""

    def can_join(job: Message) -> bool:
        return bool(job.get("shared")) and job.get("edit") == jobs[0].get("edit")

    return list(itertools.takewhile(can_join, jobs[:_MOST_TOGETHER])) or jobs[:1]


def _lenient(module: ast.Module) -> ast.Module:
    """A test module that imports even on old code, which lacks some of the names that it uses."""
    body: list[ast.stmt] = []
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            body.append(node)
            continue
        parts = [node]
        if isinstance(node, ast.ImportFrom):
            parts = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
        for part in parts:
            handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
            guarded = ast.Try([ast.copy_location(part, node)], [handler], [], [])
            body.append(ast.copy_location(guarded, node))
    module.body = body
    return ast.fix_missing_locations(module)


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


def _test_function(item: Any) -> FunctionType | None:
    if not isinstance(item, pytest.Function):
        return None
    written = getattr(item.cls or item.module, item.originalname, None)
    return None if hasattr(written, "is_hypothesis_test") else _plain(written)


def _fixtures(item: Any) -> Iterator[tuple[str, FunctionType]]:
    """Those that are made anew for each test, with `setUp` and its like."""
    for name, definitions in item._fixtureinfo.name2fixturedefs.items():
        if definitions[-1].scope == "function" and (function := _plain(definitions[-1].func)):
            yield name, function
    for name in ("setUp", "asyncSetUp", "setup_method"):
        if function := _plain(getattr(item.cls, name, None)):
            yield name, function


@cache
def _definitions(file: str) -> dict[int, Function]:
    return {first_line(node): node for node in steps.definitions_in(sources.tree_of(file))}


def _definition(function: FunctionType, files: ProjectFiles) -> Function | None:
    file = files.find(function.__code__.co_filename)
    return _definitions(file).get(function.__code__.co_firstlineno) if file else None


def _compiled(function: Function, model: CodeType) -> CodeType:
    """Code that can take the place of `model`, so it must have as many free variables."""
    code = _compiled_with(function, model.co_freevars, model.co_filename)
    if code.co_freevars == model.co_freevars:
        return code
    # One that the scenario assigns is now a local. Its stand-in sorts into the same place.
    names = [name if name in code.co_freevars else f"{name}00" for name in model.co_freevars]
    return _compiled_with(function, names, model.co_filename)


def _compiled_with(function: Function, free: Sequence[str], file: str) -> CodeType:
    text = steps.text_of(function)
    if free:
        names = ", ".join(free)
        outer: Any = steps.statement(f"def _enclosing({names}): pass")
        outer.body = [steps.function_in(text)]
        outer.body[0].body.append(steps.statement(f"if 0: {names}"))
        text = steps.text_of(outer)
    code = sources.compile_quietly(text, file)
    while code.co_name != function.name:
        code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
    return code


def _seed(test: str, item: Any, files: ProjectFiles, source: ProjectFiles) -> Message | None:
    function = _test_function(item)
    node = _definition(function, files) if function else None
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
    for name, fixture in _fixtures(item):
        if found := _definition(fixture, files):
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
        "has_tmp": "tmp_path" in (argument.arg for argument in node.args.args),
    }


def _helpers(
    item: Any, test: FunctionType, files: ProjectFiles, source: ProjectFiles
) -> dict[str, Function]:
    """The test code that a test calls, directly or not, by the text of the call's callee."""
    found: dict[str, Function] = {}
    waiting = [test]
    for caller in waiting:
        node = _definition(caller, files)
        for text in (steps.text_of(call.func) for call in steps.calls_in(node)) if node else ():
            called = caller.__globals__.get(text)
            if text.startswith("self."):
                called = inspect.getattr_static(item.cls, text.removeprefix("self."), None)
            # Any other object may be a proxy that fails when it is looked at.
            helper = _plain(called) if type(called) is FunctionType else None
            if text in found or not helper or source.find(helper.__code__.co_filename):
                continue
            if not helper.__closure__ and (definition := _definition(helper, files)):
                found[text] = _with_its_globals(definition, helper, test)
                waiting.append(helper)
    return found


def _with_its_globals(node: Function, helper: FunctionType, test: FunctionType) -> Function:
    """A copy that imports those of its module's names which the test's module lacks."""
    own = steps.names_in(node, ast.Store) | {a.arg for a in ast.walk(node) if type(a) is ast.arg}
    used = set[str]().union(*map(steps.names_in, node.body)) - own
    theirs, ours = helper.__globals__, test.__globals__
    missing = sorted(n for n in used & theirs.keys() if ours.get(n, ...) is not theirs[n])
    node = steps.function_in(steps.text_of(node))
    node.body[:0] = [steps.statement(f"from {helper.__module__} import {n}") for n in missing]
    return node


def _constants(file: str, scenario: Function) -> dict[str, str]:
    """The module's literals that the test reads, so that they can be varied too."""
    own = steps.names_in(scenario, ast.Store) | {a.arg for a in scenario.args.args}
    return {
        last_name(node.targets[0]): ast.unparse(node.value)
        for node in sources.tree_of(file).body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        if last_name(node.targets[0]) not in own and steps.is_literal(node.value)
    }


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
    if row is None or len(table.args) < 2 or not steps.is_literal(table.args[0]):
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
