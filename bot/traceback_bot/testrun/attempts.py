"""Single tries of a candidate, each of whose failures is checked against the original code."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import SuiteRun, Trial
from traceback_bot.testrun.candidate import Candidate
from traceback_bot.testrun.choice import QUICK_SECONDS
from traceback_bot.testrun.forks import PATIENT, Forks, Limits, Unavailable
from traceback_bot.testrun.suite import Message, run_suite
from traceback_bot.testrun.trace import Trace

_Run = Callable[[Message | None, Sequence[str], Limits], Message]
_SHORT_PREFIX = 8


class Attempts:
    """A try gives None when the same tests, run in the same way, fail on the original code too.

    Tests that failed when they were traced need no such control: they are what a repair must mend.
    """

    def __init__(self, trace: Trace, forks: Forks) -> None:
        self._trace, self._forks = trace, forks
        self.failing = frozenset(trace.suite.failed)
        self._controls: dict[object, bool] = {}
        self._fresh_controls: dict[object, SuiteRun] = {}

    def warm(self, candidate: Candidate, tests: Sequence[str], limits: Limits) -> Trial | None:
        is_cheap = self._forks.durations.get(tests[0], 0.0) < QUICK_SECONDS or len(tests) > 1
        run = partial(self._forks.warm, control=is_cheap and self.failing.isdisjoint(tests))
        return self._attempt("warm", run, candidate, tests, limits)

    def cold(
        self, candidate: Candidate, tests: Sequence[str], limits: Limits, *, prune: bool
    ) -> Trial | None:
        run = partial(self._forks.cold, candidate.file, prune=prune)
        return self._attempt((candidate.file, prune), run, candidate, tests, limits)

    def _attempt(
        self, way: object, run: _Run, candidate: Candidate, tests: Sequence[str], limits: Limits
    ) -> Trial | None:
        try:
            answer = run(candidate.edit, tests, limits)
            outcome, test = answer["outcome"], answer.get("test")
            if outcome in ("passed", "unswappable"):
                return trial("passed", tests) if outcome == "passed" else None
            ran = tests[: tests.index(test) + 1] if test in tests else tests
            # One control of a long list serves for all of its beginnings.
            control = partial(self._holds, way, run, ran if len(ran) <= _SHORT_PREFIX else tests)
            if test in self.failing or answer.get("controlled"):
                is_believed = True
            elif outcome == "timeout" and limits != PATIENT:
                if not control(limits.tightened()):
                    return self._attempt(way, run, candidate, tests, PATIENT)
                is_believed = True
            else:
                is_believed = control(PATIENT)
        except Unavailable:
            return None
        return trial(outcome, ran, test, answer.get("failure", "")) if is_believed else None

    def _holds(self, way: object, run: _Run, tests: Sequence[str], limits: Limits) -> bool:
        passing = tuple(test for test in tests if test not in self.failing)
        key = way, hash(passing), limits
        if key not in self._controls:
            answer = run(None, passing, limits)
            forks, culprit = self._forks, answer.get("test")
            if answer["outcome"] == "failed" and culprit and culprit not in forks.needs_protocol:
                forks.needs_protocol.add(culprit)  # a shortcut may be to blame
                return False
            self._controls[key] = answer["outcome"] == "passed"
        return self._controls[key]

    def fresh(self, patch: Patch, tests: Sequence[str] | None, skip: frozenset[str]) -> Trial:
        """The last word. Tests that fail without the candidate are passed over."""
        while True:
            run = self._run_fresh(patch, tests, skip, stop_first=True)
            test = next(iter(run.failed), None)
            if test is None and not run.crash:
                return trial("passed" if run.outcomes else "no_tests", tuple(run.outcomes))
            if test not in self.failing:
                key = tests and tuple(tests), skip
                if key not in self._fresh_controls:
                    self._fresh_controls[key] = self._run_fresh(NO_CHANGE, tests, skip, False)
                control = self._fresh_controls[key]
                if control.crash or (test in skip and test in control.failed):
                    return trial("error", ())
                if test in control.failed:
                    skip |= set(control.failed) - self.failing
                    continue
            return _failed_trial(run, test)

    def _run_fresh(
        self, patch: Patch, tests: Sequence[str] | None, skip: frozenset[str], stop_first: bool
    ) -> SuiteRun:
        trace = self._trace
        hangs = tests and any(trace.suite.outcomes.get(test) == "timeout" for test in tests)
        return run_suite(
            trace.lab,
            trace.patch + patch,
            tests,
            skip=skip,
            stop_first=stop_first,
            timeout=PATIENT.wall if hangs else None,
            memory=self._forks.memory,
        )


def trial(
    outcome: Literal["passed", "failed", "timeout", "no_tests", "error"],
    tests: Sequence[str],
    failed_test: str | None = None,
    failure: str = "",
) -> Trial:
    """Not validated, so that many trials can share one long tuple of tests."""
    return Trial.model_construct(
        outcome=outcome, tests_run=tuple(tests), failed_test=failed_test, failure=failure
    )


def _failed_trial(run: SuiteRun, test: str | None) -> Trial:
    if test is None:
        return trial("timeout" if "out of time" in (run.crash or "") else "failed", ())
    signature = ""
    if failure := run.failures.get(test):
        lines = [line for file, line, _ in failure.frames if file == test.partition("::")[0]]
        signature = f"{failure.exception}@{lines[0] if lines else 0}"
    outcome: Literal["timeout", "failed"] = (
        "timeout" if run.outcomes[test] == "timeout" else "failed"
    )
    return trial(outcome, tuple(run.outcomes), test, signature)
