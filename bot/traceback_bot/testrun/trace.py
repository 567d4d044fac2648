"""Runs the suite once under the tracer, and keeps what that shows about the tests.

That is which statements each test reaches, which statements run on import, and which tests do
something that counting statements cannot follow, such as starting a process or reading the source.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun.suite import (
    PATIENT_SECONDS,
    Message,
    cleaning_up,
    record,
    run_fresh,
    time_limits,
)
from traceback_bot.testrun.workers import may_fork, worker_pool
from traceback_bot.workspace.probe import ProbeFailure
from traceback_bot.workspace.workspace import Workspace

EVERYWHERE = ""  # as an importer: any test may see what ran
_LINE_BITS = 22  # a mark holds its file's number above these bits, and its line in them


_numbers = count(1)


class Coverage:
    """Which tests reach which statements.

    A statement is known by a number, its mark. A set of tests is a mask, with one bit for each.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        self.first_marks = {file: n << _LINE_BITS for n, file in enumerate(sources)}
        self._files = list(self.first_marks)
        self._tests: list[str] = []
        self._bits: dict[str, int] = {}
        self._reached: dict[int, int] = {}
        self._importers: defaultdict[int, set[str]] = defaultdict(set)
        self._owners: dict[str, dict[int, int]] = {}  # each line's innermost statement
        self._bodies: dict[int, list[int]] = {}  # the statements of each outermost function
        self._functions: dict[int, int] = {}  # the outermost function that a statement lies in

    def learn(self, message: Mapping[str, Any]) -> None:
        for file, spans in message.get("spans", {}).items():
            self._learn_statements(file, spans)
        for importer, marks in message.get("at_import", {}).items():
            for mark in marks:
                self._importers[mark].add(importer)
        if "reached" in message:
            shift = len(self._tests)
            self._tests += message["traced"]
            self._bits = {test: bit for bit, test in enumerate(self._tests)}
            for digits, marks in message["reached"].items():
                mask = int(digits, 16) << shift
                for mark in marks:
                    self._reached[mark] = (
                        self._reached[mark] | mask if mark in self._reached else mask
                    )

    def inherit(self, earlier: "Coverage") -> None:
        self._tests, self._bits = list(earlier._tests), dict(earlier._bits)
        self._reached = dict(earlier._reached)
        self._owners = earlier._owners | self._owners
        self._bodies = earlier._bodies | self._bodies
        self._functions = earlier._functions | self._functions

    def _learn_statements(self, file: str, spans: list[list[int]]) -> None:
        base = self.first_marks[file]
        owners = self._owners[file] = {}
        bodies: defaultdict[int, list[int]] = defaultdict(list)
        for first, last, function in spans:
            owners.update(dict.fromkeys(range(first, last + 1), base + first))
            if function:
                bodies[base + function].append(base + first)
                self._functions[base + first] = base + function
        self._bodies.update(bodies)

    def is_imported(self, file: str) -> bool:
        return file in self._owners

    def marks_at(self, file: str, lines: Iterable[int]) -> frozenset[int]:
        owners = self._owners.get(file, {})
        return frozenset(owners[line] for line in lines if line in owners)

    def whole_functions(self, marks: frozenset[int]) -> frozenset[int]:
        """The marks, with all others of the outermost functions that they lie in."""
        bodies = (self._bodies.get(self._functions.get(mark, mark), ()) for mark in marks)
        return frozenset(marks).union(*bodies)

    def functions(self) -> Iterable[tuple[int, list[int]]]:
        """The mark of each outermost function, and those of its statements."""
        return self._bodies.items()

    def footprints(self) -> Message:
        """The tests, and for each outermost function the mask of those that run it."""
        masks = [(function, f"{self.mask(marks):x}") for function, marks in self.functions()]
        return {"tests": self._tests, "masks": masks}

    def functions_around(self, marks: Iterable[int]) -> set[int]:
        return {self._functions[mark] for mark in marks if mark in self._functions}

    def is_in_function(self, mark: int) -> bool:
        return mark in self._functions

    def in_functions_at_import(self) -> list[int]:
        """The statements in functions that ran while a module of the source was imported."""
        ran = (mark for mark, importers in self._importers.items() if EVERYWHERE in importers)
        return [mark for mark in ran if mark in self._functions]

    def file_of(self, mark: int) -> str:
        return self._files[mark >> _LINE_BITS]

    def place_of(self, mark: int) -> tuple[str, int]:
        """A statement's file and first line."""
        return self.file_of(mark), mark & ((1 << _LINE_BITS) - 1)

    def reaching_nothing(self) -> Iterator[str]:
        """The tests that run no statement of the source."""
        return self.tests_in(~self.mask(self._reached) & ((1 << len(self._tests)) - 1))

    def importers(self, marks: Iterable[int]) -> set[str]:
        """The test modules in whose import any of these statements ran, or EVERYWHERE."""
        return {importer for mark in marks for importer in self._importers.get(mark, ())}

    def mask(self, marks: Iterable[int]) -> int:
        """The tests that reach any of the statements."""
        mask = 0
        for mark in marks:
            mask |= self._reached.get(mark, 0)
        return mask

    def mask_of_tests(self, tests: Iterable[str]) -> int:
        return sum(1 << self._bits[test] for test in set(tests) if test in self._bits)

    def tests_in(self, mask: int) -> Iterator[str]:
        digits, bit = f"{mask:b}"[::-1], -1
        while (bit := digits.find("1", bit + 1)) >= 0:
            yield self._tests[bit]

    def path_of(self, test: str, among: Iterable[int]) -> frozenset[int]:
        """Those of some statements that a test ran."""
        bit = 1 << self._bits[test] if test in self._bits else 0
        return frozenset(mark for mark in among if self._reached.get(mark, 0) & bit)

    def lines_of(self, test: str) -> dict[str, frozenset[int]]:
        bit = self._bits.get(test)
        if bit is None:
            return {}
        marks = {mark for mark, mask in self._reached.items() if mask >> bit & 1}
        lines = {
            file: frozenset(line for line, mark in owners.items() if mark in marks)
            for file, owners in self._owners.items()
        }
        return {file: found for file, found in lines.items() if found}


class Trace:
    """One traced run of the suite, on one version of the code.

    With `earlier`, whose code and tests are a part of this one's, only the new tests run.
    """

    def __init__(
        self,
        workspace: Workspace,
        patch: Patch,
        skip: Collection[str],
        earlier: "Trace | None" = None,
    ) -> None:
        self.workspace, self.patch, self.name = workspace, patch, f"warm-{next(_numbers)}"
        self.coverage = Coverage(workspace.python_files(patch))
        self.tests: list[str] = []  # in the suite's order
        self.can_fork = False
        self.start_seconds = 0.0
        self.peak_memory = 0
        self.passes: dict[str, int] = {}  # how often each test ran its busiest statement
        self.libraries: dict[str, str] = {}  # the files of the modules that collection imports
        self.late_imports: dict[str, str] = {}  # and of those that only running tests does
        self.bypassed: set[str] = set()  # source files whose statements could not be counted
        self.imported: set[str] = set()  # the project's files, whether source or not
        self.spawners: set[str] = set()  # tests that start a process
        self.opened_outside: set[str] = set()  # source files that a spawner's processes opened
        self.other_reads: set[str] = set()  # files that tests opened, but for Python
        self.file_writers: set[str] = set()  # tests that may leave files in the project
        self.readers: defaultdict[str, set[str]] = defaultdict(set)  # of each source file's text
        self.data_readers: defaultdict[str, set[str]] = defaultdict(set)  # EVERYWHERE: on import
        self.data_of_source: set[str] = set()  # watched files that more than test code opened
        self.skipped = set(skip)
        warm = self._trace_warm(earlier) if may_fork(workspace) else None
        self.suite = warm or self._trace_fresh()
        if not self.suite.crash:
            worker_pool(workspace).durations.setdefault("", self.start_seconds)

    def indirect_tests(self, file: str) -> set[str]:
        """The tests that may see a file's text. A process can leave bytecode for the next."""
        spawners = self.spawners if file in self.opened_outside else ()
        return self.readers.get(file, set()).union(spawners)

    def _trace_warm(self, earlier: "Trace | None") -> SuiteRun | None:
        try:
            with worker_pool(self.workspace).borrow(self.patch) as worker:
                limits = time_limits(self.workspace, None, PATIENT_SECONDS if earlier else None)
                setup = worker.setup() | {"sources": self.coverage.first_marks}
                started = time.monotonic()
                collection = worker.start_parent(self.name, setup, limits["start_limit"])
                self.start_seconds = time.monotonic() - started
                if collection.get("hung"):
                    return SuiteRun(crash=collection["crash"])
                if not collection.get("can_fork"):
                    if worker.has_parent(self.name):
                        worker.stop_parent(self.name)
                    return None
                self.tests = collection["tests"]
                known = self._inherit(earlier) if earlier else []
                done = self.skipped | {message["test"] for message in known}
                plan = limits | {"tests": [test for test in self.tests if test not in done]}
                with cleaning_up(self.workspace, worker.tree, project_too=True):
                    ran = worker.probe.stream("testrun.trace", name=self.name, plan=plan)
                    uncollected = [m for m in collection["uncollected"] if m["test"] not in done]
                    messages = chain([collection], uncollected, known, chain.from_iterable(ran))
                    suite = record(self.workspace, self._noting(messages), announce=True)
        except ProbeFailure:
            return None
        self.can_fork = True
        seconds = suite.seconds + (earlier.suite.seconds if earlier else self.start_seconds)
        return suite.model_copy(update={"seconds": seconds})

    def _trace_fresh(self) -> SuiteRun:
        self.coverage = Coverage(self.coverage.first_marks)
        plan = time_limits(self.workspace, None) | {"tests": None, "skip": list(self.skipped)}
        plan |= {"doctests": [], "stop_first": False, "trace": True}
        messages = run_fresh(
            self.workspace,
            self.patch,
            plan,
            {"sources": self.coverage.first_marks},
            worker_pool(self.workspace),
        )
        suite = record(self.workspace, self._noting(messages), announce=True)
        self.tests = list(suite.outcomes)
        self.start_seconds = max(0.0, suite.seconds - sum(suite.durations.values()))
        return suite

    def _inherit(self, earlier: "Trace") -> list[Message]:
        """Takes over what `earlier` found, and gives its outcomes as if they had just come."""
        self.coverage.inherit(earlier.coverage)
        self.peak_memory, self.late_imports = earlier.peak_memory, dict(earlier.late_imports)
        self.passes |= earlier.passes
        self.bypassed |= earlier.bypassed
        self.imported |= earlier.imported
        self.spawners |= earlier.spawners
        self.opened_outside |= earlier.opened_outside
        self.file_writers |= earlier.file_writers
        self.readers.update({file: set(tests) for file, tests in earlier.readers.items()})
        self.data_readers.update({file: set(tests) for file, tests in earlier.data_readers.items()})
        self.data_of_source |= earlier.data_of_source
        run = earlier.suite
        return [
            {"test": test, "outcome": run.outcomes[test], "seconds": run.durations.get(test, 0.0)}
            | ({"failure": run.failures[test]} if test in run.failures else {})
            for test in self.tests
            if test in run.outcomes and test not in self.skipped
        ]

    def _noting(self, messages: Iterable[Message]) -> Iterator[Message]:
        for message in messages:
            self.coverage.learn(message)
            self.libraries |= message.get("libraries", {})
            self.late_imports |= message.get("late_imports", {})
            self.bypassed.update(message.get("bypassed", ()))
            self.imported.update(message.get("imported", ()))
            self.other_reads.update(message.get("other_reads", ()))
            self.peak_memory = max(self.peak_memory, message.get("peak", 0))
            if message.get("passes"):
                self.passes[message["test"]] = message["passes"]
            if message.get("spawns"):
                self.spawners.add(message["test"])
                self.opened_outside.update(message["opened"])
            if message.get("spawns") or message.get("writes_files"):
                self.file_writers.add(message["test"])
            for file in message.get("reads", ()):
                self.readers[file].add(message["test"])
            for file in set(message.get("opened", ())).intersection(self.workspace.watched):
                self._note_data(file, message["test"], by_source=True)
            for file, by_source in message.get("data", {}).items():
                self._note_data(file, message.get("test", EVERYWHERE), by_source)
            yield message

    def _note_data(self, file: str, test: str, by_source: bool) -> None:
        self.data_readers[file].add(test)
        if by_source:
            self.data_of_source.add(file)
