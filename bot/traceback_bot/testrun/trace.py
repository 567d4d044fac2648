"""One traced run of the suite, and all that it shows about the tests."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun.coverage import EVERYWHERE, Coverage
from traceback_bot.testrun.litter import tidying
from traceback_bot.testrun.stations import may_fork, stations_of
from traceback_bot.testrun.suite import PATIENT_SECONDS, Message, record, run_fresh, time_limits
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import ProbeFailure

_numbers = count(1)


class Trace:
    """With `earlier`, whose code and tests are a part of this one's, only the new tests run."""

    def __init__(
        self, lab: Lab, patch: Patch, skip: Collection[str], earlier: "Trace | None" = None
    ) -> None:
        self.lab, self.patch, self.name = lab, patch, f"warm-{next(_numbers)}"
        self.coverage = Coverage(lab.python_files(patch))
        self.tests: list[str] = []  # in the suite's order
        self.can_fork = False
        self.start_seconds = 0.0
        self.peak_memory = 0
        self.libraries: dict[str, str] = {}  # the files of the modules that collection imports
        self.late_imports: dict[str, str] = {}  # and of those that only running tests does
        self.bypassed: set[str] = set()  # source files whose statements could not be counted
        self.imported: set[str] = set()  # the project's files, whether source or not
        self.spawners: set[str] = set()
        self.opened_outside: set[str] = set()  # source files that a spawner's processes opened
        self.other_reads: set[str] = set()  # files that tests opened, but for Python
        self.litterers: set[str] = set()
        self.readers: defaultdict[str, set[str]] = defaultdict(set)  # of each source file's text
        self.data_readers: defaultdict[str, set[str]] = defaultdict(set)  # EVERYWHERE: on import
        self.data_of_source: set[str] = set()  # watched files that more than test code opened
        self.skipped = set(skip)
        warm = self._trace_warm(earlier) if may_fork(lab) else None
        self.suite = warm or self._trace_fresh()
        if not self.suite.crash:
            stations_of(lab).durations.setdefault("", self.start_seconds)

    def onlookers(self, file: str) -> set[str]:
        """The tests that may see a file's text. A process can leave bytecode for the next."""
        spawners = self.spawners if file in self.opened_outside else ()
        return self.readers.get(file, set()).union(spawners)

    def _trace_warm(self, earlier: "Trace | None") -> SuiteRun | None:
        try:
            with stations_of(self.lab).borrow(self.patch) as station:
                limits = time_limits(self.lab, None, PATIENT_SECONDS if earlier else None)
                setup = station.setup() | {"sources": self.coverage.first_marks}
                started = time.monotonic()
                collection = station.start_parent(self.name, setup, limits["start_limit"])
                self.start_seconds = time.monotonic() - started
                if collection.get("hung"):
                    return SuiteRun(crash=collection["crash"])
                if not collection.get("can_fork"):
                    if station.has_parent(self.name):
                        station.stop_parent(self.name)
                    return None
                self.tests = collection["tests"]
                known = self._inherit(earlier) if earlier else []
                done = self.skipped | {message["test"] for message in known}
                plan = limits | {"tests": [test for test in self.tests if test not in done]}
                with tidying(self.lab, station.tree, project_too=True):
                    ran = station.probe.stream("testrun.trace", name=self.name, plan=plan)
                    uncollected = [m for m in collection["uncollected"] if m["test"] not in done]
                    messages = chain([collection], uncollected, known, chain.from_iterable(ran))
                    suite = record(self.lab, self._noting(messages), announce=True)
        except ProbeFailure:
            return None
        self.can_fork = True
        seconds = suite.seconds + (earlier.suite.seconds if earlier else self.start_seconds)
        return suite.model_copy(update={"seconds": seconds})

    def _trace_fresh(self) -> SuiteRun:
        self.coverage = Coverage(self.coverage.first_marks)
        plan = time_limits(self.lab, None) | {"tests": None, "skip": list(self.skipped)}
        plan |= {"doctests": [], "stop_first": False, "trace": True}
        messages = run_fresh(
            self.lab,
            self.patch,
            plan,
            {"sources": self.coverage.first_marks},
            stations_of(self.lab),
        )
        suite = record(self.lab, self._noting(messages), announce=True)
        self.tests = list(suite.outcomes)
        self.start_seconds = max(0.0, suite.seconds - sum(suite.durations.values()))
        return suite

    def _inherit(self, earlier: "Trace") -> list[Message]:
        """Takes over what `earlier` found, and gives its outcomes as if they had just come."""
        self.coverage.inherit(earlier.coverage)
        self.peak_memory, self.late_imports = earlier.peak_memory, dict(earlier.late_imports)
        self.bypassed |= earlier.bypassed
        self.imported |= earlier.imported
        self.spawners |= earlier.spawners
        self.opened_outside |= earlier.opened_outside
        self.litterers |= earlier.litterers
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
            if message.get("spawns"):
                self.spawners.add(message["test"])
                self.opened_outside.update(message["opened"])
            if message.get("spawns") or message.get("litters"):
                self.litterers.add(message["test"])
            for file in message.get("reads", ()):
                self.readers[file].add(message["test"])
            for file in set(message.get("opened", ())).intersection(self.lab.watched):
                self._note_data(file, message["test"], by_source=True)
            for file, by_source in message.get("data", {}).items():
                self._note_data(file, message.get("test", EVERYWHERE), by_source)
            yield message

    def _note_data(self, file: str, test: str, by_source: bool) -> None:
        self.data_readers[file].add(test)
        if by_source:
            self.data_of_source.add(file)
