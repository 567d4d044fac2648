"""Tests that failed before the change. They never fail a patch, but they can tell two apart."""

from collections.abc import Sequence
from functools import cached_property

from traceback_bot.calls.seeds import Seeds, spread
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline, Failure, SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.verify.reproduced import patience
from traceback_bot.workspace.lab import Lab

_MOST_TESTS = 60
_MOST_RIVALS = 6


class RedTests:
    def __init__(self, lab: Lab, before: Patch, after: Patch, baseline: Baseline) -> None:
        self._lab, self._before, self._after = lab, before, after
        self._limit = patience(baseline)
        red = [
            each.test for each in baseline.set_aside if each.why == "fails" and "::" in each.test
        ]
        self._tests = spread(red, _MOST_TESTS)

    @cached_property
    def _now(self) -> SuiteRun:
        return self._run(self._after, self._tests)

    @property
    def repaired(self) -> list[str]:
        return list(self._now.passed)

    @property
    def still_failing(self) -> list[str]:
        failures = self._now.failures
        return [test for test in self._tests if test in failures and failures[test].phase == "call"]

    def _run(self, patch: Patch, tests: Sequence[str], stop_first: bool = False) -> SuiteRun:
        return run_suite(self._lab, patch, tests, timeout=self._limit, stop_first=stop_first)

    def rule_out(self, rival: Patch) -> bool:
        """Whether it fails a test that our patch repairs."""
        return bool(self._run(self._before + rival, self.repaired, stop_first=True).failed)

    def doubt(self, rivals: Sequence[Patch], seeds: Seeds, known: Sequence[Example]) -> str | None:
        """A test that still fails counts only with some sign that it is about the same bug."""
        failures, left = self._now.failures, self.still_failing
        if not left:
            return None
        green = self.repaired
        files, reported = {_file(test) for test in green}, set(seeds.reported)
        for test in left:
            calls = seeds.by_test.get(test, set())
            if _file(test) in files or (green and calls):
                return f"The change repairs {len(green)} of the failing tests, but not {test}."
            if calls & reported:
                return f"{test} makes the reported call, and still fails."
            if calls and (error := _missing_error(failures[test], known)):
                return f"{test} also expects {error} from the changed code, and still fails."
        earlier = self._run(self._before, left).failures
        for test in left:
            if test in earlier and _place(earlier[test]) != _place(failures[test]):
                return f"{test} still fails, though now in another way."
        for rival in rivals[:_MOST_RIVALS]:
            if repaired := self._run(self._before + rival, spread(left, 15)).passed:
                return f"{repaired[0]} still fails, and another patch that was found repairs it."
        return None


def _missing_error(failure: Failure, known: Sequence[Example]) -> str | None:
    """An error that the report asks for, if the test fails for want of the same."""
    asked = {each.expect.text.rpartition(".")[2] for each in known if each.expect.kind == "raises"}
    return failure.missing_error if failure.missing_error in asked else None


def _place(failure: Failure) -> tuple[object, ...]:
    """The outermost frame is the test's own, whose line the change has not moved."""
    return failure.exception, failure.frames[:1]


def _file(test: str) -> str:
    return test.partition("::")[0]
