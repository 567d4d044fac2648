"""Tries candidate edits cheapest first, and remembers what it found for whoever asks next.

A candidate goes through two stages. It first runs the done-tests alone, which nearly all fail. One
that passes then runs the other tests, beginning with those that stopped earlier candidates. Both
stages run in batches, which grow for as long as they stay cheap.

The repair, its later attempts and the search for rival patches share one exploration.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from traceback_bot.calls import check_examples
from traceback_bot.calls.seeds import spread
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Trial
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.locate import suspects_for
from traceback_bot.repair.search import edits
from traceback_bot.repair.search.edits import Candidate, candidates, priced
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.workspace.workspace import Workspace

CEILING = 10.0  # nothing that costs more is ever tried
_FIRST_BATCH, _LARGEST_BATCH = 16, 1024
_BATCH_WORK = 3.0
_KEPT_FOR_CHECKS = 0.4
_AN_EDIT, _AN_IMPORT, _A_HANG, _A_START = 0.001, 0.1, 0.1, 1.0  # in nominal seconds
_TESTS_TO_A_FAILURE = 10
_WEIGHED_TESTS = 9
_SINGLES_ALONE = 6.0  # up to this cost, no pair is tried without a sign
_REMEMBERED_KILLERS = 8
_MOST_REPEATS = 24
_MOST_NEIGHBOURS, _MOST_PASSING_NEIGHBOURS = 64, 8
_PASSES = ("passed", "no_tests")

_DOCTEST_SECONDS = 20


@dataclass
class Budget:
    """Work in nominal seconds (see `testrun.costs`), and the time that the checks must keep."""

    work: float
    clock: Clock
    reserve: float  # seconds of the time limit

    def left(self) -> float:
        return self.work if self.clock.remaining() >= self.reserve else 0.0


class Exploration:
    def __init__(self, workspace: Workspace, brief: RepairBrief) -> None:
        self.workspace, self.brief = workspace, brief
        self.engine = open_engine(workspace, brief.test_patch, brief.baseline)
        self.passing: list[tuple[Candidate, Trial]] = []  # the done-tests and all the others
        self.breaking: list[tuple[Candidate, Trial]] = []  # the done-tests only
        self.tried = 0
        self._places = priced(suspects_for(workspace, brief))
        self._singles = candidates(workspace, brief, self._places, CEILING)
        self._queue: list[tuple[object, Candidate]] = []
        self._queued: set[object] = set()
        self._pending: list[Candidate] = []  # they pass the done-tests, and await the others
        self._leads = edits.Leads()
        self._smallest_paired = False
        self._killers: list[str] = []
        self._sizes = {"done": _FIRST_BATCH, "rest": 1}
        self._add(self._singles)
        self._unchanged = self.engine.run(NO_CHANGE, brief.tests) if self._singles else None

    def found(
        self, ceiling: Callable[[], float], budget: Budget
    ) -> Iterator[tuple[Candidate, Trial]]:
        """Yields the candidates that pass every test, about cheapest first.

        The ceiling may fall meanwhile.
        """
        given = 0
        while True:
            fresh, given = self.passing[given:], len(self.passing)
            for candidate, trial in sorted(fresh, key=lambda found: found[0].order):
                if candidate.cost <= ceiling():
                    yield candidate, trial
            self.workspace.clock.check()
            if budget.left() <= 0:
                return
            if self._pending and self._pending[0].cost <= ceiling():
                self._try_the_rest(ceiling(), budget)
            elif self._queue and self._queue[0][1].cost <= ceiling():
                self._try_done_tests(ceiling(), budget)
            else:
                return

    def repeated_elsewhere(self, first: Candidate, budget: Budget) -> list[Candidate]:
        """`first` with its own edit made once more, wherever the tests still pass."""
        function = first.definition
        everywhere = {function: dict.fromkeys(function.lines, 0.0)}
        others = candidates(
            self.workspace, self.brief, everywhere, min(first.own_cost + 2, CEILING)
        )
        text = self.workspace.read(function.file, self.brief.test_patch) or ""
        batch = edits.repeated_elsewhere(first, others, text)[:_MOST_REPEATS]
        return self._that_pass("rest", self._that_pass("done", batch, budget), budget)

    def in_place_of(self, ours: Candidate) -> list[Candidate]:
        """Other edits of the text that `ours` changes, wherever the tests still pass.

        They are counted, and need no budget: a patch must not be Verified because the work ran out
        before `if x is not None` was tried beside its `if x`.
        """
        unlimited = Budget(math.inf, self.workspace.clock, -math.inf)
        batch = edits.in_place_of(ours, self._singles)[:_MOST_NEIGHBOURS]
        batch = self._that_pass("done", batch, unlimited)[:_MOST_PASSING_NEIGHBOURS]
        return self._that_pass("rest", batch, unlimited)

    def _that_pass(self, stage: str, batch: list[Candidate], budget: Budget) -> list[Candidate]:
        trials = self._run(stage, batch, self.brief.tests if stage == "done" else None, budget)
        ran = zip(batch, trials, strict=True)
        return [each for each, trial in ran if trial and trial.outcome in _PASSES]

    def _add(self, more: Iterable[Candidate]) -> None:
        for candidate in more:
            if candidate.cost <= CEILING and candidate.changes not in self._queued:
                self._queued.add(candidate.changes)
                heapq.heappush(self._queue, (candidate.order, candidate))

    def _try_done_tests(self, ceiling: float, budget: Budget) -> None:
        if self._queue[0][1].cost > _SINGLES_ALONE and not (self.passing or self._smallest_paired):
            self._smallest_paired = True
            self._add(edits.pairs_of_smallest(self._singles))
        batch: list[Candidate] = []
        while self._queue and self._queue[0][1].cost <= ceiling:
            batch.append(heapq.heappop(self._queue)[1])
            if len(batch) == self._sizes["done"]:
                break
        trials = self._run("done", batch, self.brief.tests, budget)
        for candidate, trial in zip(batch, trials, strict=True):
            if trial is None:
                heapq.heappush(self._queue, (candidate.order, candidate))
            elif trial.outcome == "passed":
                self._pending.append(candidate)
            elif self._unchanged:
                self._follow(candidate, edits.progress(self.brief.tests, self._unchanged, trial))
        self._pending.sort(key=lambda candidate: candidate.order)
        self.tried += sum(trial is not None for trial in trials)
        self.workspace.progress(self.tried, self.tried + len(self._queue), "Trying small edits")

    def _try_the_rest(self, ceiling: float, budget: Budget) -> None:
        batch = [each for each in self._pending[: self._sizes["rest"]] if each.cost <= ceiling]
        for candidate, trial in zip(batch, self._run("rest", batch, None, budget), strict=True):
            if trial is None:
                continue
            self._pending.remove(candidate)
            if trial.outcome in _PASSES:
                self.passing.append((candidate, trial))
            elif trial.failed_test and trial.failed_test not in self.brief.tests:
                others = [test for test in self._killers if test != trial.failed_test]
                self._killers = [trial.failed_test, *others][:_REMEMBERED_KILLERS]
                self.breaking.append((candidate, trial))
                for half in candidate.parts:  # one of them may only need another partner
                    self._follow(half, edits.HALF_OF_A_NEAR_MISS)

    def _follow(self, first: Candidate, surcharge: float | None) -> None:
        """Queues the pairs that build on an edit which made progress."""
        if surcharge is None or self.passing or not self._leads.take(first, surcharge):
            return
        # Past the first edit, the test may reach lines of that function that it never ran before.
        function = first.definition
        unseen = {
            n: first.place_cost for n in function.lines if n not in self._places.get(function, ())
        }
        room = CEILING - first.own_cost - surcharge
        further = candidates(self.workspace, self.brief, {function: unseen}, room)
        cheap = [each for each in self._singles if each.own_cost <= room - first.place_cost]
        self._add(edits.pairs_with(first, [*cheap, *further], surcharge))

    def _run(
        self, stage: str, batch: list[Candidate], tests: Sequence[str] | None, budget: Budget
    ) -> list[Trial | None]:
        """Runs a batch, and sizes the next. A trial is None if the time ran out before it."""
        trials: list[Trial | None] = [None] * len(batch)
        first = () if tests else tuple(self._killers)
        results = self.engine.run_many((each.patch for each in batch), tests, first=first)
        with closing(results):
            for index, trial in results:
                trials[index] = trial
                if budget.left() <= 0:
                    break
        # Only now, so that the order in which workers end does not matter.
        done = zip(batch, trials, strict=True)
        work = sum(self._work(each, trial, tests) for each, trial in done if trial)
        budget.work -= work
        quick = 2 * work < min(2 * _BATCH_WORK, budget.work)
        size = self._sizes[stage]
        least = _FIRST_BATCH if tests else 1
        self._sizes[stage] = min(2 * size, _LARGEST_BATCH) if quick else max(size // 2, least)
        return trials

    def _work(self, candidate: Candidate, trial: Trial, tests: Sequence[str] | None) -> float:
        work = _AN_EDIT if self.engine.trace.can_fork else _A_START
        work += _AN_IMPORT * (candidate.definition.kind == "constant")
        work += _A_HANG * (trial.outcome == "timeout")
        if tests:  # a failure is run again on the unchanged code
            return work + 2 * sum(self.engine.costs.of(tests[:1]).values())
        ran = len(trial.tests_run) if trial.outcome == "passed" else _TESTS_TO_A_FAILURE
        return work + _AN_IMPORT / 4 + ran * self._usual_cost

    @cached_property
    def _usual_cost(self) -> float:
        costs = self.engine.costs.of(spread(self.brief.baseline.passed, _WEIGHED_TESTS))
        return median(costs.values() or [0.0])


def explore(workspace: Workspace, brief: RepairBrief) -> "Exploration":
    key = "exploration", brief.test_patch, brief.tests
    return workspace.keep(key, lambda: nullcontext(Exploration(workspace, brief)))


def budget_for(workspace: Workspace, work: float) -> Budget:
    return Budget(work, workspace.clock, workspace.clock.remaining() * _KEPT_FOR_CHECKS)


def is_sound(search: Exploration, candidate: Candidate, examples: Sequence[Example]) -> bool:
    """Whether it meets the visible examples, and breaks no doctest of a module that it changes."""
    return _meets(search, candidate.patch, examples) and _keeps_doctests(search, candidate.patch)


def _meets(search: Exploration, patch: Patch, examples: Sequence[Example]) -> bool:
    test_patch = search.brief.test_patch
    written = "".join(edit.text for edit in test_patch.edits)
    if len(examples) == 1 and examples[0].call.expression in written:
        return True  # it is the done-test, which has just passed
    return all(each.met for each in check_examples(search.workspace, test_patch + patch, examples))


def _keeps_doctests(search: Exploration, patch: Patch) -> bool:
    workspace, before = search.workspace, search.brief.test_patch
    files = tuple(file for file in patch.files if ">>>" in (workspace.read(file, before) or ""))
    if not files:
        return True

    def passing(version: Patch) -> frozenset[str]:
        def run() -> nullcontext[frozenset[str]]:
            ran = run_suite(workspace, version, tests=(), doctests=files, timeout=_DOCTEST_SECONDS)
            return nullcontext(frozenset(t for t, end in ran.outcomes.items() if end == "passed"))

        return workspace.keep(("passing doctests", version, files), run)

    # Those that the suite collects have run already.
    wanted = passing(before).difference(search.brief.baseline.passed)
    return not wanted or wanted <= passing(before + patch)
