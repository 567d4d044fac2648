"""Learns which statements run at import, and which in each test."""

from __future__ import annotations

import builtins
import contextlib
import gc
import inspect
import logging
import mmap
import os
import sys
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from importlib.machinery import SourceFileLoader
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import pytest

from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.launch import test_id
from traceback_probe.testrun.loader import Loader, module_paths
from traceback_probe.testrun.marks import COUNTER, MarkedCode
from traceback_probe.testrun.processes import Message

# Notices when some files that are not Python are opened, and by whose code.


EVERYWHERE = ""  # the owner of what ran while a module that any test may use was imported
_MOST_OBJECTS = 50_000
_NO_STATE = (ModuleType, CodeType, FrameType, logging.Logger)
_MOST_FUNCTIONS = 1 << 18


class Footprints:
    """The functions that each test runs on the original code, if the bot has told them."""

    def __init__(self, told: Message | None) -> None:
        told = told or {"tests": [], "masks": []}
        self.positions = {test: position for position, test in enumerate(told["tests"])}
        self.masks = {function: int(digits, 16) for function, digits in told["masks"]}


class FunctionLog(dict[int, int]):
    """Records which functions a child runs, in memory that its parent can read even after a kill.

    It is made before the fork, and takes the place of the tracer's counter in the child.
    `function_of` gives, for a statement's mark, that of the outermost function around it. A
    function is a detour if it runs outside any test, or in one whose footprint lacks it.
    """

    def __init__(self, function_of: dict[int, int], footprints: Footprints) -> None:
        self._function_of, self._footprints = function_of, footprints
        self._seen: set[int] = set()  # a detour is there twice, once negated
        self._test_bit = 0
        # The first cell holds how many others are filled.
        self._cells = memoryview(mmap.mmap(-1, 8 * _MOST_FUNCTIONS)).cast("q")

    def begin(self, test: str) -> None:
        if self._footprints.positions:
            position = self._footprints.positions.get(test)
            self._test_bit = 0 if position is None else 1 << position
            self.clear()

    def __missing__(self, mark: int) -> int:
        function = self._function_of.get(mark)
        if function is not None and -function not in self._seen:
            if function not in self._seen:
                self._add(function)
            if not self._footprints.masks.get(function, 0) & self._test_bit:
                self._add(-function)
        return 0

    def _add(self, entry: int) -> None:
        self._seen.add(entry)
        self._cells[0] = place = min(self._cells[0] + 1, _MOST_FUNCTIONS - 1)
        self._cells[place] = entry

    def report(self) -> Message:
        entries = self._cells[1 : self._cells[0] + 1].tolist()
        return {
            "functions": [entry for entry in entries if entry > 0],
            "detours": [-entry for entry in entries if entry < 0],
        }


class Tracer:
    """A plug-in that counts statements, and tells whose import ran them.

    What runs while a test module is imported belongs to that module alone, unless it leaves
    something behind in another module, where any test may see it.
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


class DataReads:
    """Notices when watched data files are opened, and by whose code.

    An audit hook cannot be removed, so one is added only if there are files to watch.
    """

    def __init__(self, watched: list[str], python: ProjectFiles, sources: ProjectFiles) -> None:
        self._watched, self._python, self._sources = ProjectFiles(watched), python, sources
        self._names = {os.path.basename(file) for file in watched}
        self._seen: dict[str, bool] = {}
        if watched:
            sys.addaudithook(self._audit)

    def take(self) -> dict[str, bool]:
        """The files opened since the last call. False for one that only test code opened."""
        seen, self._seen = self._seen, {}
        return seen

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" and event != "sqlite3.connect":
            return
        if isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            if os.path.basename(path) in self._names and (file := self._find(path)):
                self._seen[file] = self._seen.get(file, False) or not self._by_test_code()

    def _find(self, path: str) -> str | None:
        try:
            path = os.path.abspath(path)
        except OSError:  # the test has removed its working folder
            return None
        deleted = os.path.relpath(path, self._watched.root)
        return self._watched.find(path) or (deleted if deleted in self._watched.files else None)

    def _by_test_code(self) -> bool:
        """Whether a test module or pytest opens it, with no source or other library in between."""
        frame: Any = sys._getframe(2)
        while frame is not None:
            path, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
            if self._python.find(path):
                return not self._sources.find(path)
            if "-packages/" in path:
                return package.startswith(("_pytest", "pytest", "syrupy"))
            frame = frame.f_back
        return False


class SharedState:
    """Remembers what some modules and the environment hold, to tell later if that has changed."""

    def __init__(self, modules: Collection[str]) -> None:
        self._environment = dict(os.environ)
        self._parts: list[tuple[object, list[object]]] = []
        spaces = [object.__getattribute__(sys.modules[name], "__dict__") for name in modules]
        waiting, seen = deque(spaces), set(map(id, spaces))
        while waiting and len(self._parts) < _MOST_OBJECTS:
            thing = waiting.popleft()
            self._parts.append((thing, parts := _parts_of(thing)))
            for part in parts:
                if id(part) not in seen and _may_hold_state(part, modules):
                    seen.add(id(part))
                    waiting.append(part)

    def has_changed(self) -> bool:
        return dict(os.environ) != self._environment or any(
            list(map(id, _parts_of(thing))) != list(map(id, parts)) for thing, parts in self._parts
        )


def _parts_of(thing: object) -> list[object]:
    if type(thing) is FunctionType:  # without its globals, which may be a library's
        return [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, thing.__dict__]
    if type(thing) is dict and "__builtins__" in thing:
        return [value for name, value in thing.items() if not str(name).startswith("__")]
    return gc.get_referents(thing)


def _may_hold_state(thing: object, modules: Collection[str]) -> bool:
    kind = type(thing)
    if issubclass(kind, type):
        return type.__getattribute__(thing, "__dict__").get("__module__") in modules
    is_a_class_cache = kind.__name__ == "_abc_data"  # any `isinstance` fills it
    is_empty_yet = kind is dict  # the collector takes no notice of one that holds only scalars
    is_holder = is_empty_yet or gc.is_tracked(thing)
    return is_holder and not issubclass(kind, _NO_STATE) and not is_a_class_cache
