"""Runs candidates on given tests, which a search for a repair does thousands of times."""

from collections.abc import Sequence
from functools import partial

from traceback_bot.domain.trial import Trial
from traceback_bot.testrun.attempts import Attempts, trial
from traceback_bot.testrun.candidate import Candidate
from traceback_bot.testrun.forks import Forks, Limits, Unavailable
from traceback_bot.testrun.judge import Numbered, Progress
from traceback_bot.testrun.repeats import Repeats
from traceback_bot.testrun.suite import Message
from traceback_bot.testrun.tasks import Task
from traceback_bot.testrun.trace import EVERYWHERE, Trace

_SCREENING = Limits(cpu=0.06, wall=1.0)


_ALONE = Limits(cpu=0.25, wall=2.0)


class CandidateRunner:
    """Screens candidates on the tests, and gives each one that passes a run of its own.

    A `hasty` runner also screens edits to a function that ran on import, if the tests run it too.
    That is some fifty times as quick as importing again. It can reject an edit that only works
    once the import has seen it too, but it never accepts one without that import.
    """

    def __init__(
        self,
        trace: Trace,
        forks: Forks,
        attempts: Attempts,
        repeats: Repeats,
        tests: Sequence[str],
        *,
        hasty: bool,
    ) -> None:
        self._hasty = hasty
        self._trace, self._forks, self._attempts, self._repeats = trace, forks, attempts, repeats
        self._tests = list(tests)
        self._hanging = {t: "timeout" for t in tests if trace.suite.outcomes.get(t) == "timeout"}
        self._ending = [test for test in tests if test not in self._hanging]
        self._can_fork = trace.can_fork and set(trace.tests).issuperset(tests)
        self._can_screen = self._can_fork and trace.file_writers.isdisjoint(tests)

    def begin(self, batch: list[Candidate]) -> Progress:
        decided: list[Numbered] = []
        later: list[Task[Numbered]] = []
        answers = self._screen(batch) if self._can_screen else {}
        for candidate in batch:
            answer = answers.get(candidate.number, {})
            outcome, test = answer.get("outcome"), answer.get("test", "")
            if outcome == "failed" or (outcome == "timeout" and test in self._attempts.failing):
                ran = self._tests[: self._tests.index(test) + 1]
                result = trial(answer["outcome"], ran, test, answer.get("failure", ""))
                decided.append((candidate.number, result))
            else:
                later.append(partial(self._finish, candidate))
        return decided, later

    def _screen(self, batch: list[Candidate]) -> dict[int, Message]:
        """Screens the candidates for which a used child is as good as a new one."""
        usual = self._repeats.signatures(self._ending)
        failing = self._attempts.failing.intersection(self._ending)
        if usual is None or usual.keys() != failing:
            return {}
        fit = [c for c in batch if c.edit and self._shows_in_swap(c) and not self._is_cached(c)]
        jobs = [{"edit": candidate.edit, "tests": self._tests} for candidate in fit]
        try:
            answers = (
                self._forks.screen(jobs, _SCREENING, usual | self._hanging, True) if fit else []
            )
        except Unavailable:
            return {}
        return {candidate.number: answer for candidate, answer in zip(fit, answers, strict=True)}

    def _shows_in_swap(self, candidate: Candidate) -> bool:
        if not self._needs_import(candidate):
            return True
        coverage, telling = self._trace.coverage, self._attempts.failing.intersection(self._tests)
        reaching = coverage.tests_in(coverage.mask(candidate.marks))
        return self._hasty and bool(telling) and telling.issubset(reaching)

    def _is_cached(self, candidate: Candidate) -> bool:
        return self._repeats.is_cached(candidate.marks, self._ending)

    def _needs_import(self, candidate: Candidate) -> bool:
        importers = self._trace.coverage.importers(candidate.marks)
        return not importers.isdisjoint((EVERYWHERE, *(t.partition("::")[0] for t in self._tests)))

    def _finish(self, candidate: Candidate) -> Progress:
        result: Trial | None = None
        if candidate.edit and self._can_fork:
            if not self._needs_import(candidate):
                result = self._attempts.warm(candidate, self._tests, _ALONE)
            result = result or self._attempts.cold(candidate, self._tests, _ALONE, prune=True)
        result = result or self._attempts.fresh(candidate.patch, self._tests, frozenset())
        return [(candidate.number, result)], []
