"""Single runs of a candidate, each of whose failures is checked against the original code.

A test may fail for a reason of the engine's own making: it ran without the tests that usually come
before it, or it minds a shortcut. So the same tests run once more without the edit. That run is
called the control, and a failure counts only if the control passes.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Literal

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import SuiteRun, Trial
from traceback_bot.testrun.candidate import Candidate
from traceback_bot.testrun.forks import PATIENT, Forks, Limits, Unavailable
from traceback_bot.testrun.suite import Message, run_suite
from traceback_bot.testrun.trace import Trace

_Run = Callable[[Message | None, Sequence[str], Limits], Message]


_SHORT_PREFIX = 8


class Attempts:
    """Runs candidates in each of the engine's ways.

    An attempt gives None if it proves nothing, as when its tests fail on the original code too.
    Tests that failed when they were traced need no control: they are what a repair must mend.
    """

    def __init__(self, trace: Trace, forks: Forks) -> None:
        self._trace, self._forks = trace, forks
        self.failing = frozenset(trace.suite.failed)
        self._controls: dict[object, tuple[bool, Collection[str]]] = {}
        self._fresh_controls: dict[object, SuiteRun] = {}

    def warm(
        self,
        candidate: Candidate,
        tests: Sequence[str],
        limits: Limits,
        as_in_suite: frozenset[int] = frozenset(),
    ) -> Trial | None:
        """Runs the tests in a child of the warm parent, with the edited function swapped in.

        `as_in_suite` are the statements of that function, if the tests are a part of the suite.
        Without those that usually come before it, a test may go another way. So its failure counts
        only if its control runs the same of these statements as the suite does. A pass counts only
        if each test that reaches the edit in the suite has done so here.
        """
        coverage = self._trace.coverage

        def run(edit: Message | None, tests: Sequence[str], limits: Limits) -> Message:
            watched = candidate.marks & as_in_suite if edit else as_in_suite
            answer = self._forks.warm(edit, tests, limits, watched)
            astray = {
                test
                for test, path in zip(tests, answer.get("paths", ()), strict=False)
                if not (edit and path) and set(path) != coverage.path_of(test, watched)
            }
            return answer | {"astray": astray}

        return self._attempt(("warm", as_in_suite), run, candidate, tests, limits)

    def cold(
        self, candidate: Candidate, tests: Sequence[str], limits: Limits, *, prune: bool
    ) -> Trial | None:
        """Runs the tests in a child that imports the edited file. `prune` collects only those."""
        run = partial(self._forks.cold, candidate.file, prune=prune)
        return self._attempt((candidate.file, prune), run, candidate, tests, limits)

    def cold_together(self, candidates: Sequence[Candidate], tests: Sequence[str]) -> Trial | None:
        """Runs the tests with all the edits at once. Each candidate edits another file."""
        edits = [each.edit for each in candidates if each.edit]

        def run(edit: Message | None, tests: Sequence[str], limits: Limits) -> Message:
            return self._forks.cold_on_disk(edits if edit else [], tests, limits)

        return self._attempt("on disk", run, candidates[0], tests, PATIENT)

    def _attempt(
        self, way: object, run: _Run, candidate: Candidate, tests: Sequence[str], limits: Limits
    ) -> Trial | None:
        try:
            answer = run(candidate.edit, tests, limits)
            outcome, test = answer["outcome"], answer.get("test")
            if outcome in ("passed", "unswappable"):
                is_sound = outcome == "passed" and not answer.get("astray")
                return trial_of(answer, tests) if is_sound else None
            ran = tests[: tests.index(test) + 1] if test in tests else tests
            # One control of a long list serves for all of its beginnings.
            listed = ran if len(ran) <= _SHORT_PREFIX else tests
            control = partial(self._holds, way, run, listed)
            if test in self.failing:
                is_believed = True
            elif outcome == "timeout" and limits != PATIENT:
                if not control(None, limits.tightened()):
                    return self._attempt(way, run, candidate, tests, PATIENT)
                is_believed = control(test, limits.tightened())
            else:
                is_believed = control(test, PATIENT)
        except Unavailable:
            return None
        return trial_of(answer, ran) if is_believed else None

    def _holds(
        self, way: object, run: _Run, tests: Sequence[str], witness: str | None, limits: Limits
    ) -> bool:
        """Whether the tests pass on the original code, and `witness` goes its usual way."""
        passing = tuple(test for test in tests if test not in self.failing)
        key = way, hash(passing), limits
        if key not in self._controls:
            answer = run(None, passing, limits)
            forks, culprit = self._forks, answer.get("test")
            if answer["outcome"] == "failed" and culprit and culprit not in forks.needs_protocol:
                forks.needs_protocol.add(culprit)  # a shortcut may be to blame
                return False
            self._controls[key] = answer["outcome"] == "passed", answer.get("astray", ())
        is_passed, astray = self._controls[key]
        return is_passed and witness not in astray

    def fresh(self, patch: Patch, tests: Sequence[str] | None, skip: frozenset[str]) -> Trial:
        """Runs pytest from its start. Tests that fail without the patch too are passed over."""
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
            trace.workspace,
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
    """Makes a trial without validation, so that many can share one long tuple of tests."""
    return Trial.model_construct(
        outcome=outcome, tests_run=tuple(tests), failed_test=failed_test, failure=failure
    )


def trial_of(answer: Message, tests: Sequence[str]) -> Trial:
    """The trial that a child's answer describes."""
    found = trial(answer["outcome"], tests, answer.get("test"), answer.get("failure", ""))
    if "functions" not in answer:
        return found
    functions = frozenset(answer["functions"])
    logged = {
        "functions": functions,
        "detours": frozenset(answer["detours"]) if "detours" in answer else functions,
        "was_swapped": answer.get("was_swapped", False),
    }
    return found.model_copy(update=logged)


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
