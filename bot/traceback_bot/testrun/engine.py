"""The engine: one traced version of the code, on which mutants and repairs are tried.

`open_engine` runs the suite once, to learn which tests reach what. `judge.py` explains how
candidates are then run.
"""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline, SuiteRun, Trial
from traceback_bot.testrun.attempts import Attempts
from traceback_bot.testrun.candidate import Candidate, Locator
from traceback_bot.testrun.candidate_runner import CandidateRunner
from traceback_bot.testrun.costs import Costs
from traceback_bot.testrun.forks import BRISK, CAREFUL, Forks, Limits, Unavailable
from traceback_bot.testrun.judge import Judge, Numbered, Progress
from traceback_bot.testrun.repeats import Repeats
from traceback_bot.testrun.selection import Chooser
from traceback_bot.testrun.suite import run_suite
from traceback_bot.testrun.tasks import Task, work_through
from traceback_bot.testrun.trace import Trace
from traceback_bot.workspace.workspace import Workspace

_FIRST_BATCH, _LARGEST_BATCH = 16, 64
_ONCE_MORE = Limits(cpu=0.5)  # for a loop that seemed endless; any other test gets its full time


class Reach(NamedTuple):
    code: frozenset[object]
    tests: int | None  # a mask, or None if any test may see the mutant

    def is_apart_from(self, other: "Reach") -> bool:
        if self.tests is None or other.tests is None:
            return False
        return not self.tests & other.tests and self.code.isdisjoint(other.code)


class Engine:
    suite: SuiteRun  # the run of the whole suite, but for tests that are set aside

    def __init__(self, trace: Trace) -> None:
        self.trace, self.suite = trace, trace.suite
        self._workspace = trace.workspace
        self._locator = Locator(trace)
        self._forks = Forks(trace)
        self._attempts = Attempts(trace, self._forks)
        self._repeats = Repeats(self._forks, trace.coverage)
        self.costs = Costs(trace, self._forks)
        self._baseline: Baseline | None = None
        self._set_aside = frozenset(trace.skipped)
        self._fresh_only: tuple[str, ...] = ()

    def adopt(self, baseline: Baseline) -> None:
        """Leaves out the tests that are set aside, and looks again at any that newly fail.

        A traced run has no messages for failed asserts, and a rare test minds being traced.
        """
        if baseline is self._baseline or baseline == self._baseline:
            return
        self._baseline, run = baseline, self.trace.suite
        self._set_aside |= {entry.test for entry in baseline.set_aside}
        passed = set(baseline.passed)
        broken = [t for t in run.failed if t in passed and run.outcomes[t] != "timeout"]
        if not broken:
            return
        again = run_suite(self._workspace, self.trace.patch, broken)
        self.suite = run.model_copy(update={"failures": run.failures | again.failures})
        if not set(again.failed).issuperset(broken):
            self.suite = run_suite(self._workspace, self.trace.patch, skip=self._set_aside)
            self._fresh_only = tuple(t for t in broken if self.suite.outcomes.get(t) == "passed")

    def tests_reaching(self, file: str, lines: Iterable[int]) -> tuple[str, ...]:
        return self._chooser(self._set_aside).reaching(self.trace.coverage.marks_at(file, lines))

    @property
    def fit_tests(self) -> tuple[str, ...]:
        """The tests that judge mutants: those that pass and are not set aside."""
        return self._chooser_for_mutants.everything

    def marks_of(self, mutant: Mutant) -> frozenset[int]:
        return self.trace.coverage.marks_at(mutant.file, range(mutant.line, mutant.end_line + 1))

    def acts_on_import(self, mutant: Mutant) -> bool:
        return bool(self.trace.coverage.importers(self.marks_of(mutant)))

    def could_see(self, file: str, marks: Iterable[int]) -> tuple[str, ...]:
        """Those of `fit_tests` that reach the statements, or look at the file from outside."""
        return self._chooser_for_mutants.could_see(file, marks)

    def reach_of(self, mutant: Mutant) -> Reach:
        """The code in which a mutant acts, and the tests that run that code or name its value."""
        coverage, marks = self.trace.coverage, self.marks_of(mutant)
        if not coverage.importers(marks):
            # By name too, since a file that only child processes import has no marks.
            function = {*coverage.whole_functions(marks), (mutant.file, mutant.function)}
            return Reach(frozenset(function), coverage.mask(marks))
        chooser = self._chooser_for_mutants
        readers = chooser.references.readers(self._locate(0, Patch.of(mutant.edit), True, ()))
        if readers is None:
            return Reach(marks, tests=None)
        naming = coverage.mask_of_tests(chooser.in_modules(readers.modules))
        acting = coverage.whole_functions(readers.marks | readers.definitions)
        return Reach(acting, coverage.mask(readers.marks) | naming)

    @cached_property
    def _chooser_for_mutants(self) -> Chooser:
        return self._chooser(self._unfit)

    def log_functions(self) -> None:
        """From now on, each trial that is not made afresh tells which functions ran."""
        self._forks.logs_functions = True

    def lines_of(self, test: str) -> Mapping[str, frozenset[int]]:
        return self.trace.coverage.lines_of(test)

    def fails_when_traced(self, test: str) -> bool:
        """Runs one test alone on the unchanged code, in a child of the warm parent."""
        try:
            is_known = self.trace.can_fork and test in self.trace.tests
            return is_known and self._forks.warm(None, [test], CAREFUL)["outcome"] == "failed"
        except Unavailable:
            return False

    def run(self, candidate: Patch, tests: Sequence[str] | None = None) -> Trial:
        """Tries one patch on `tests`, or else on all that could see it."""
        [(_, result)] = self.run_many([candidate], tests, hasty=False)
        return result

    def run_many(
        self,
        candidates: Iterable[Patch],
        tests: Sequence[str] | None = None,
        *,
        first: Sequence[str] = (),
        hasty: bool = True,
    ) -> Generator[Numbered, None, None]:
        """Tries patches, and yields each one's number and trial as they come.

        `CandidateRunner` says what `hasty` may cost.
        """
        located = (self._locate(n, patch, False, first) for n, patch in enumerate(candidates))
        if tests is None:
            return self._work(located, self._judge(self._set_aside, are_mutants=False).begin)
        chosen = [test for test in dict.fromkeys([*first, *tests]) if test not in self._set_aside]
        if not chosen:
            return ((candidate.number, Trial(outcome="no_tests")) for candidate in located)
        runner = CandidateRunner(
            self.trace, self._forks, self._attempts, self._repeats, chosen, hasty=hasty
        )
        return self._work(located, runner.begin)

    def run_mutants(
        self,
        mutants: Iterable[tuple[Patch, Sequence[str]]],
        settled: Callable[[int], frozenset[str]] = lambda _: frozenset(),
    ) -> Generator[Numbered, None, None]:
        """Tries mutants, each given with the tests to try first, on all that could see them.

        Only tests that pass on the unchanged code count. `settled` gives, for a mutant's number,
        the tests that are known to pass on it, and need not run.
        """
        located = (
            replace(self._locate(number, patch, True, hints), settled=settled(number))
            for number, (patch, hints) in enumerate(mutants)
        )
        return self._work(located, self._judge(self._unfit, are_mutants=True).begin)

    def first_killer(self, mutant: Patch, tests: Sequence[str]) -> str | None:
        """The first of the tests that fails. Unlike a verdict's killer, no timing chooses it."""
        candidate = self._locate(0, mutant, True, ())
        tests = [test for test in tests if test not in self._unfit]
        if not (tests and candidate.edit and self.trace.can_fork):
            return None
        coverage = self.trace.coverage
        is_reached = coverage.mask(candidate.marks)
        found = self._attempts.warm(candidate, tests, BRISK) if is_reached else None
        if found is None or (not found.failed_test and coverage.importers(candidate.marks)):
            found = self._attempts.cold(candidate, tests, BRISK, prune=True)
        return found.failed_test if found else None

    def run_mutants_fresh(
        self, mutants: Iterable[tuple[Patch, Sequence[str] | None]]
    ) -> Generator[Numbered, None, None]:
        """Tries each mutant in a process that has never imported the original.

        Each comes with its tests, or with None for the whole suite. Where it is safe, the process
        is forked from a pytest that has stopped just before that import.
        """

        def run(number: int, patch: Patch, tests: Sequence[str] | None) -> Progress:
            if tests is None:
                found = self._suite_after_a_fork(patch)
            else:
                found = self._failure_after_a_fork(patch, tests) if len(tests) == 1 else None
            return [(number, found or self._attempts.fresh(patch, tests, self._unfit))], []

        tasks = (partial(run, n, patch, tests) for n, (patch, tests) in enumerate(mutants))
        return work_through(tasks, self._workspace.workers)

    def _suite_after_a_fork(self, patch: Patch) -> Trial | None:
        parts = (Patch.of(*(e for e in patch.edits if e.file == file)) for file in patch.files)
        candidates = [self._locate(0, part, True, ()) for part in parts]
        if self._fresh_only or not self.fit_tests or not all(each.edit for each in candidates):
            return None
        return self._attempts.cold_together(candidates, self.fit_tests)

    def _failure_after_a_fork(self, patch: Patch, tests: Sequence[str]) -> Trial | None:
        candidate = self._locate(0, patch, True, ())
        if not (candidate.edit and self.trace.can_fork) or tests[0] in self._fresh_only:
            return None
        self._forks.needs_protocol.update(tests)
        found = self._attempts.cold(candidate, tests, _ONCE_MORE, prune=True)
        return found if found and found.outcome != "passed" else None

    @property
    def _unfit(self) -> frozenset[str]:
        return self._set_aside.union(self.suite.failed)

    def _locate(
        self, number: int, patch: Patch, is_mutant: bool, hints: Sequence[str]
    ) -> Candidate:
        candidate = self._locator.locate(number, patch, is_mutant)
        candidate.hints = tuple(hints)
        return candidate

    def _chooser(self, left_out: Collection[str]) -> Chooser:
        return Chooser(self.trace, self._locator, self._forks.durations, left_out)

    def _judge(self, skip: frozenset[str], *, are_mutants: bool) -> Judge:
        chooser = self._chooser(skip.union(self._fresh_only))
        parts = self.trace, self._forks, self._attempts, self._repeats, chooser
        return Judge(*parts, are_mutants=are_mutants, fresh_only=self._fresh_only, skip=skip)

    def _work(
        self, candidates: Iterator[Candidate], begin: Callable[[list[Candidate]], Progress]
    ) -> Generator[Numbered, None, None]:
        def tasks() -> Iterator[Task[Numbered]]:
            size = _FIRST_BATCH
            while batch := list(islice(candidates, size)):
                self._workspace.clock.check()
                yield partial(begin, batch)
                size = min(2 * size, _LARGEST_BATCH)

        return work_through(tasks(), self._workspace.workers)


def open_engine(
    workspace: Workspace, patch: Patch = NO_CHANGE, baseline: Baseline | None = None
) -> Engine:
    """The engine for one version of the code.

    The first call for a patch runs the suite, or only the tests that the patch adds.
    """
    traces: list[Trace] = workspace.keep("traces", lambda: nullcontext([]))

    def make() -> nullcontext[Engine]:
        skip = [entry.test for entry in baseline.set_aside] if baseline else []
        earlier = next((t for t in reversed(traces) if _only_adds_tests(workspace, t, patch)), None)
        traces.append(trace := Trace(workspace, patch, skip, earlier))
        return nullcontext(Engine(trace))

    engine = workspace.keep(("engine", patch), make)
    if baseline:
        engine.adopt(baseline)
    return engine


def _only_adds_tests(workspace: Workspace, earlier: Trace, patch: Patch) -> bool:
    old, new = earlier.patch.edits, patch.edits
    return (
        earlier.can_fork
        and new[: len(old)] == old
        and all(
            edit.role != "repair" and edit.start == edit.end and workspace.kind(edit.file) == "test"
            for edit in new[len(old) :]
        )
    )
