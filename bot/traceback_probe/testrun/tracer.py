"""Learns which statements run at import, and which in each test."""

from __future__ import annotations

import builtins
import contextlib
import inspect
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any

import pytest

from traceback_probe.testrun.data_files import DataReads
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.function_log import FunctionLog
from traceback_probe.testrun.launch import test_id
from traceback_probe.testrun.loader import Loader, module_paths
from traceback_probe.testrun.marks import COUNTER, MarkedCode
from traceback_probe.testrun.processes import Message
from traceback_probe.testrun.shared_state import SharedState

EVERYWHERE = ""  # the owner of what ran while a module that any test may use was imported


class Tracer:
    """A plug-in. What runs while a test module is imported belongs to that module alone.

    That does not hold if it leaves something behind in another module, where any test may see it.
    """

    def __init__(self, setup: Message) -> None:
        self.files = ProjectFiles(setup["files"])
        self.marked = MarkedCode(setup)
        self.loader = Loader(list(setup["sources"]), self._marked)
        self.watched: list[str] = setup.get("watched", [])
        self.data = DataReads(self.watched, self.files, self.loader.sources)
        self.hits: dict[int, int] = defaultdict(self._first_hit)
        self.at_import: defaultdict[str, set[int]] = defaultdict(set)
        self.first_marks: dict[str, int] = setup["sources"]
        self._owner = EVERYWHERE
        self._is_collecting = True
        self._state_before: SharedState | None = None
        self._leaving_state: set[str] = set()  # test modules
        self._recompiled: set[str] = set()
        setattr(builtins, COUNTER, self.hits)
        self._watch_imports()
        self._watch_source_reads()

    def bypassed(self) -> list[str]:
        """The source files with code that may run without being counted."""
        return sorted({*self.loader.bypassed(), *self._recompiled})

    def take_hits(self) -> dict[int, int]:
        hits = dict(self.hits)
        self.hits.clear()
        return hits

    def count_in(self, log: FunctionLog) -> None:
        self.hits = log
        setattr(builtins, COUNTER, log)

    def functions_hit(self) -> list[int]:
        return list(filter(None, set(map(self.marked.function_of.get, self.hits))))

    def _marked(self, file: str, path: str) -> CodeType | None:
        code = self.marked.code_of(file, path)
        if code is None:
            self.loader.loaded.discard(file)
        return code

    def _first_hit(self) -> int:
        """A statement's count before it has run. Only now is the state worth a look."""
        if self._owner != EVERYWHERE and self._state_before is None:
            files = {name: self.files.find(path) for name, path in module_paths().items()}
            others = {name for name, file in files.items() if file not in (None, self._owner)}
            self._state_before = SharedState(others)
        return 0

    @contextlib.contextmanager
    def _owned_by(self, owner: str) -> Iterator[None]:
        earlier = self._owner
        self._hand_over(owner)
        try:
            yield
        finally:
            self._hand_over(earlier)

    def _hand_over(self, owner: str) -> None:
        self.at_import[self._owner].update(self.take_hits())
        if self._state_before and self._state_before.has_changed():
            self._leaving_state.add(self._owner)
        self._owner, self._state_before = owner, None

    def _watch_source_reads(self) -> None:
        """A decorator that reads its function's text may compile it again, without the counts."""
        usual = inspect.getsourcelines

        def getsourcelines(target: Any) -> tuple[list[str], int]:
            found = usual(target)
            file = self.loader.sources.find(inspect.getfile(inspect.unwrap(target)))
            callers = (frame.f_code for frame, _ in walk_stack(sys._getframe()))
            if file and any(self.loader.sources.find(code.co_filename) for code in callers):
                self._recompiled.add(file)
            return found

        inspect.getsourcelines = getsourcelines  # type: ignore[assignment]

    def _watch_imports(self) -> None:
        usual = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if self._is_collecting and self.files.find(loader.path) not in (None, self._owner):
                with self._owned_by(EVERYWHERE):
                    return usual(loader, module)
            return usual(loader, module)

        # By this name, a warning's `stacklevel` passes over the frame as one of the importer's.
        exec_module.__code__ = exec_module.__code__.replace(co_filename="<importlib._bootstrap>")
        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Iterator[None]:
        file = test_id(collector.config, collector.nodeid).partition("::")[0]
        is_test_module = file.endswith(".py") and file not in self.first_marks
        with self._owned_by(file if is_test_module else EVERYWHERE):
            yield

    def end_collection(self) -> None:
        self.at_import[EVERYWHERE].update(self.take_hits())
        self._is_collecting = False
        self.hits = defaultdict(int)  # which is quicker
        setattr(builtins, COUNTER, self.hits)
        for file in self._leaving_state.union(self._shared_test_modules()):
            self.at_import[EVERYWHERE].update(self.at_import.pop(file))

    def _shared_test_modules(self) -> list[str]:
        """Test modules that others import, whose objects other tests may therefore use."""
        owners = [file for file, marks in self.at_import.items() if file and marks]
        if not owners:
            return []
        imports = []
        for file in self.at_import:
            with contextlib.suppress(OSError), open(file, errors="replace") as stream:
                imports += [line for line in stream if "import " in line]
        words = set("".join(imports).replace(".", " ").replace(",", " ").split())
        return [file for file in owners if os.path.basename(file)[:-3] in words]
