"""The scenario parent: it collects some tests once, and runs scenarios in their places.

A scenario's code is put into the test's own function object. So pytest gives it the test's real
fixtures, parameters, marks and decorators, whatever plug-ins take part. A child sets up the
fixtures that outlast a test, and each scenario runs in a fork of it, where it can harm no other.
"""

from __future__ import annotations

import ast
import contextlib
import gc
import itertools
import os
import random
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from types import CodeType
from typing import Any

import pytest

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.observations import Sweeper, Watcher, in_a_loop, reporting
from traceback_probe.scenarios.paths import PathRecorder, compile_with_marks
from traceback_probe.scenarios.seeds import definition_of, fixtures_of, seed_of, test_function
from traceback_probe.syntax.nodes import Function
from traceback_probe.testrun import loader, processes, swap
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.head_start import preload
from traceback_probe.testrun.launch import PLAIN_ASSERTS, Selection, run_session
from traceback_probe.testrun.loader import Loader
from traceback_probe.testrun.processes import Gone, Link, Message, Overdue
from traceback_probe.testrun.runner import Runner

_SET_UP_SECONDS = 120
_MOST_HANGS = 2  # for one test in one request
_MOST_TOGETHER = 75
_MEMORY = 2**30


def serve_scenarios(link: Link, setup: Message) -> None:
    parent = _Parent(link, setup)
    selection = Selection(setup["scenarios"], (), ())
    link.send({"crash": run_session(setup, parent.serve, [selection], [PLAIN_ASSERTS])})


class _Parent:
    """Answers the bot's requests. Each names its method in `do`: `seeds` or `run`."""

    def __init__(self, link: Link, setup: Message) -> None:
        self._link, self._setup = link, setup
        self._files, self._sources = ProjectFiles(setup["files"]), ProjectFiles(setup["sources"])
        self._path = PathRecorder(self._sources)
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
        _skip_sqlite_syncs()
        self._link.send({"tests": list(self._runner.items), "can_fork": processes.is_alone()})
        gc.freeze()
        with contextlib.suppress(Gone):
            while True:
                request = self._link.receive()
                self._link.send(getattr(self, request["do"])(request))
        os._exit(0)

    def seeds(self, request: Message) -> Message:
        """Each test that can be varied, as a scenario."""
        items = self._runner.items.items()
        found = (seed_of(test, item, self._files, self._sources) for test, item in items)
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
        processes.limit_memory(_MEMORY)
        for _, group in itertools.groupby(jobs, key=self._group_of):
            waiting = list(group)
            tests = (job["test"] for job in waiting if job["test"] in self._runner.items)
            needs = {_wider_fixtures(self._runner.items[test]): test for test in tests}
            for test in (test for wider, test in needs.items() if wider and is_warm):
                link.beat(0, _SET_UP_SECONDS)
                self._set_up(test)
                if not processes.is_alone():  # a fork would lose a fixture's thread or server
                    return link.send({"busy": True})
            self._run_group(waiting, link)
        return None

    def _group_of(self, job: Message) -> str:
        """A key that is equal for jobs which may run one after another in a process.

        They may come from different modules, unless they need a fixture set up for them.
        """
        test: str = job["test"]
        if not job.get("shared") or test not in self._runner.items:
            return test
        has_fixtures = _wider_fixtures(self._runner.items[test])
        return test.partition("[")[0].rpartition("::")[0] if has_fixtures else ""

    def _run_group(self, waiting: list[Message], link: Link) -> None:
        hangs: Counter[str] = Counter()

        def can_run(job: Message) -> bool:
            return job["test"] in self._runner.items and hangs[job["test"]] < _MOST_HANGS

        while waiting:
            link.beat(0, _SET_UP_SECONDS)
            together = list(itertools.takewhile(can_run, _next_together(waiting)))
            for record in self._fork(together) if together else [{"steps": []}]:
                hangs[waiting.pop(0)["test"]] += "hung" in record
                link.send(record)

    def _set_up(self, test: str) -> None:
        """Runs the test with an empty body, which leaves its wider fixtures standing."""
        if function := test_function(self._runner.items[test]):
            real, empty = function.__code__, definition_of(function, self._files)
            if empty:
                empty = steps.function_in(steps.text_of(empty))
                empty.body = [ast.Pass()]
                function.__code__ = _compiled(empty, real)
                self._runner.run(test)
                function.__code__ = real

    def _fork(self, jobs: list[Message]) -> list[Message]:
        """Runs jobs in a fork, and gives records for at least the first.

        The fork stops after one that leaves state behind.
        """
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
            kind = Sweeper if "texts" in jobs[0] else Watcher
            watcher = kind(link, self._path, self._files, self._sources, self._setup)
            for job in jobs:
                link.beat(0, _longest(job))
                self._run_scenario(job, watcher)

        records: list[Message] = []
        on_disk = loader.on_disk(edit if jobs[0].get("disk") else None)
        with on_disk, processes.start(work, 5) as child, contextlib.suppress(Overdue, Gone):
            while len(records) < len(jobs):
                records.append(child.receive())
        return records or [{"steps": [], "hung": True}]

    def _run_scenario(self, job: Message, watcher: Watcher) -> None:
        item = self._runner.items[job["test"]]
        function, fixtures = test_function(item), dict(fixtures_of(item))
        watcher.start(job)
        if job.get("shared"):  # fewer false leads; a run alone still shows what comes from chance
            random.seed(0)
        if function:
            scenario = reporting(steps.function_in(job["code"]), job.get("study", False))
            scenario = in_a_loop(scenario) if "texts" in job else scenario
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


def _skip_sqlite_syncs() -> None:
    """Keeps sqlite from waiting for the disk.

    The copy is thrown away, and a commit that is flushed can take most of a test's time.
    """
    if sqlite := sys.modules.get("sqlite3"):
        usual = sqlite.connect

        def connect(*arguments: Any, **named: Any) -> Any:
            connection = usual(*arguments, **named)
            with contextlib.suppress(sqlite.Error):
                sqlite.Connection.execute(connection, "PRAGMA synchronous = OFF")
            return connection

        vars(sqlite)["connect"] = connect


def _longest(job: Message) -> float:
    """The seconds after which a job's process is killed."""
    return 5 + 4 * float(job["seconds"])


def _wider_fixtures(item: Any) -> frozenset[tuple[str, int]]:
    """The fixtures that outlast a test, each with the number of its parameter."""
    found = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    chosen = getattr(getattr(item, "callspec", None), "indices", {})
    return frozenset(
        (n, chosen.get(n, 0)) for n, defs in found.items() if defs[-1].scope != "function"
    )


def _next_together(jobs: list[Message]) -> list[Message]:
    """The next jobs for one fork. It costs more than most tests, so `shared` jobs share one."""

    def can_join(job: Message) -> bool:
        return bool(job.get("shared")) and job.get("edit") == jobs[0].get("edit")

    return list(itertools.takewhile(can_join, jobs[:_MOST_TOGETHER])) or jobs[:1]


def _lenient(module: ast.Module) -> ast.Module:
    """Makes a test module import even on old code, which lacks some of the names that it uses."""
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


def _compiled(function: Function, model: CodeType) -> CodeType:
    """Compiles a function to take the place of `model`, so with as many free variables."""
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
    code = loader.compile_quietly(text, file)
    while code.co_name != function.name:
        code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
    return code
