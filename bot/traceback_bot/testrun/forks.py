"""Requests to the warm and cold parents of one traced version of the code. See `judge.py`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from traceback_bot.testrun.suite import PATIENT_SECONDS, SLOWDOWN, Message, cleaning_up, time_limits
from traceback_bot.testrun.trace import Trace
from traceback_bot.testrun.workers import Worker, worker_pool
from traceback_bot.workspace.probe import ProbeDied, ProbeError

_LEAST_MEMORY = 2 * 2**30


class Unavailable(Exception):
    """The parent did not start, lacks a test that was asked for, or was killed by a test."""


@dataclass(frozen=True)
class Limits:
    """A test may take `factor` times what it usually takes, plus this much CPU and wall time."""

    cpu: float
    wall: float = PATIENT_SECONDS
    factor: float = SLOWDOWN

    def tightened(self) -> "Limits":
        return Limits(self.cpu / 2, self.wall / 2, self.factor / 2)


BRISK = Limits(0.1)
CAREFUL = Limits(1.0)
PATIENT = Limits(PATIENT_SECONDS)


class Forks:
    """Starts parents on the workers as they are needed, and has them fork for each request."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._workspace = trace, trace.workspace
        self.memory = max(_LEAST_MEMORY, 3 * trace.peak_memory)
        self.needs_protocol: set[str] = set()  # tests that did not bear a shortcut
        self.logs_functions = False  # in cold children too, which slows them a little
        self.unreliable: set[str] = set()  # tests that fail on the original code in a shared child
        self._doubted: set[str] = set()
        self._taught: WeakSet[Worker] = WeakSet()
        self._lacking: WeakKeyDictionary[Worker, set[str]] = WeakKeyDictionary()
        self._hopeless: set[str] = set()
        run = trace.suite
        self.durations = {t: s for t, s in run.durations.items() if run.outcomes[t] != "timeout"}

    def screen(
        self, jobs: list[Message], limits: Limits, usual: dict[str, str], in_order: bool
    ) -> list[Message]:
        """Tries many edits in one child. `usual` tells how tests fail on the original code."""
        tests = list({test for job in jobs for test in job["tests"]})
        request = {"do": "screen", "jobs": jobs, "usual": usual, "in_order": in_order}
        reply = self._ask_warm(request, tests, limits)
        # Once may be the fault of an edit that left something behind.
        self.unreliable |= self._doubted.intersection(reply["unreliable"])
        self._doubted.update(reply["unreliable"])
        return list(reply["answers"])

    def repeat(self, tests: Sequence[str], paths: bool) -> list[Message]:
        """Runs each test twice. There is one answer for each, up to any that hangs or crashes."""
        request = {"do": "repeat", "tests": tests, "paths": paths}
        return list(self._ask_warm(request, tests, PATIENT)["answers"])

    def weigh(self, tests: Sequence[str]) -> list[Message]:
        """Each test's number of calls and its seconds, up to any that hangs or crashes."""
        return list(self._ask_warm({"do": "weigh", "tests": tests}, tests, PATIENT)["answers"])

    def warm(
        self,
        edit: Message | None,
        tests: Sequence[str],
        limits: Limits,
        watched: Collection[int] = (),
    ) -> Message:
        job = {"do": "run", "watched": list(watched), **self._job(edit, tests)}
        answer = self._ask_warm(job, tests, limits)
        if "position" in answer:
            answer["test"] = tests[max(answer["position"], 0)]
        return answer

    def cold(
        self, file: str, edit: Message | None, tests: Sequence[str], limits: Limits, prune: bool
    ) -> Message:
        return self._ask_cold(file, {**self._job(edit, tests), "prune": prune}, limits)

    def cold_on_disk(self, edits: list[Message], tests: Sequence[str], limits: Limits) -> Message:
        """Runs the tests with one edit in each of several files, and every module collected."""
        job = {**self._job(None, tests), "prune": False, "edits": edits}
        return self._ask_cold("", job, limits)

    def _ask_cold(self, file: str, job: Message, limits: Limits) -> Message:
        name, starting = f"{self._trace.name}-{file}", self._trace.start_seconds
        job = {
            **job,
            "start_cpu": limits.cpu + limits.factor * starting,
            "start_limit": limits.wall + limits.factor * starting,
        }
        with self._worker(name) as worker:
            if not worker.has_parent(name):
                self._start_cold(worker, name, file)
            return self._ask(worker, name, job, job["tests"], limits)

    def _job(self, edit: Message | None, tests: Sequence[str]) -> Message:
        trace = self._trace
        outside = trace.spawners | trace.readers.get(edit["file"], set()) if edit else set()
        return {
            "edit": edit,
            "tests": tests,
            "disk": bool(outside) and not outside.isdisjoint(tests),
        }

    def _ask_warm(self, request: Message, tests: Sequence[str], limits: Limits) -> Message:
        answer = self._try_warm(request, tests, limits)
        if answer is None:  # raised out here, since a worker is closed if an error passes it
            raise Unavailable
        return answer

    def _try_warm(self, request: Message, tests: Sequence[str], limits: Limits) -> Message | None:
        name = self._trace.name
        with self._worker(name) as worker:
            if not worker.has_parent(name):
                self._taught.discard(worker)
                collection = self._start(worker, name, {})
                # An id that holds a time or an address differs from one collection to the next.
                self._lacking[worker] = set(self._trace.tests).difference(collection["tests"])
            if not self._lacking.get(worker, set()).isdisjoint(tests):
                return None
            if worker not in self._taught:
                self._ask(worker, name, {"do": "learn", **self._lesson()}, (), limits)
                self._taught.add(worker)
            return self._ask(worker, name, request, tests, limits)

    def _lesson(self) -> Message:
        """What a parent needs to know of the traced run, to limit and speed up its children."""
        return {
            "footprints": self._footprints if self.logs_functions else None,
            "durations": self.durations,
            "passes": self._trace.passes,
            "late_imports": self._trace.late_imports,
            "memory": self.memory,
        }

    @cached_property
    def _footprints(self) -> Message:
        return self._trace.coverage.footprints()

    def _start_cold(self, worker: Worker, name: str, file: str) -> None:
        trace = self._trace
        setup = {
            "file": file,
            "tests": trace.tests,
            "libraries": list(trace.libraries),
            "logs_functions": self.logs_functions and bool(file),
            "skip": [*trace.skipped, *trace.suite.failed],
        }
        self._start(worker, name, setup | self._lesson())

    def _start(self, worker: Worker, name: str, more: Message) -> Message:
        setup = worker.setup() | {"sources": self._trace.coverage.first_marks} | more
        answer = worker.start_parent(name, setup, time_limits(self._workspace, None)["start_limit"])
        if not answer.get("can_fork"):
            self._give_up(name)
        return answer

    def _give_up(self, name: str) -> None:
        self._hopeless.add(name)
        raise Unavailable

    def _ask(
        self, worker: Worker, name: str, request: Message, tests: Sequence[str], limits: Limits
    ) -> Message:
        full = list(self.needs_protocol.intersection(tests)) if self.needs_protocol else []
        whole: dict[str, Any] = {**request, **asdict(limits), "full": full}
        with cleaning_up(self._workspace, worker.tree, project_too=self._writes_files(tests)):
            answer = dict(worker.probe.ask("testrun.ask", name=name, request=whole))
        if answer.keys() == {"crash"}:  # of the parent itself, so the slow way has to serve
            worker.stop_parent(name)
            self._give_up(name)
        return answer

    def _writes_files(self, tests: Sequence[str]) -> bool:
        return bool(self._trace.file_writers) and not self._trace.file_writers.isdisjoint(tests)

    @contextmanager
    def _worker(self, name: str) -> Iterator[Worker]:
        if name in self._hopeless:
            raise Unavailable
        try:
            with worker_pool(self._workspace).borrow(self._trace.patch, name) as worker:
                yield worker
        except (ProbeDied, ProbeError) as failure:
            raise Unavailable from failure
