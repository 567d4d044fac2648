"""What running tests showed."""

import re
from collections.abc import Collection
from typing import Literal

from pydantic import Field

from traceback_bot.domain.base import Frozen

Outcome = Literal["passed", "failed", "error", "skipped", "xfailed", "xpassed", "timeout"]

ASSERTIONS = ("AssertionError", "Failed")  # `Failed` is pytest.raises and pytest.fail
_DID_NOT_RAISE = re.compile(r"DID NOT RAISE (?:<class ')?([\w.]+)|(\w+) not raised")


class Failure(Frozen):
    phase: Literal["collect", "setup", "call", "teardown"]
    exception: str  # the class name
    bases: tuple[str, ...] = ()  # the names of its base classes
    message: str = ""
    frames: tuple[tuple[str, int, str], ...] = ()  # the project's (file, line, name), outer first
    text: str = ""  # pytest's short report, bounded

    @property
    def missing_error(self) -> str:
        """The class of the error that the test expected, if none was raised."""
        found = _DID_NOT_RAISE.search(self.message)
        return (found[1] or found[2]).rpartition(".")[2] if found else ""


class SuiteRun(Frozen):
    """One run of pytest. A module that cannot be collected is an `error` under its path."""

    outcomes: dict[str, Outcome] = {}
    failures: dict[str, Failure] = {}
    durations: dict[str, float] = {}
    seconds: float = 0.0
    left_out: tuple[str, ...] = ()  # collected but not run, if that was asked for
    crash: str | None = None  # why pytest did not start or did not finish

    @property
    def passed(self) -> tuple[str, ...]:
        return tuple(test for test, outcome in self.outcomes.items() if outcome == "passed")

    @property
    def failed(self) -> tuple[str, ...]:
        bad = ("failed", "error", "timeout")
        return tuple(test for test, outcome in self.outcomes.items() if outcome in bad)


class SetAside(Frozen):
    test: str
    why: Literal["fails", "flaky"]
    detail: str = ""


class Baseline(Frozen):
    """Which tests pass before any change, and which are set aside."""

    passed: tuple[str, ...]
    set_aside: tuple[SetAside, ...] = ()
    seconds: float = 0.0
    also_source: tuple[str, ...] = ()  # Python that the tests run, though its path says otherwise
    data_read: dict[str, bool] = {}  # watched files that were opened; False if by test code alone

    def without(self, tests: Collection[str]) -> "Baseline":
        """A copy with these tests set aside too."""
        gone = set(tests)
        passed = tuple(test for test in self.passed if test not in gone)
        aside = (*self.set_aside, *(SetAside(test=test, why="fails") for test in tests))
        return self.model_copy(update={"passed": passed, "set_aside": aside})


class Trial(Frozen):
    """One candidate against some tests, up to the first that does not pass."""

    outcome: Literal["passed", "failed", "timeout", "no_tests", "error"]
    failed_test: str | None = None
    failure: str = ""  # the exception and the test's line, such as "AssertionError@12"
    tests_run: tuple[str, ...] = ()
    seconds: float = 0.0
    # The marks of the functions that ran, if that is known. They leave out the edited file's,
    # unless the edit was swapped in.
    functions: frozenset[int] | None = Field(default=None, exclude=True)
    # Those of them that ran outside the footprint that their test has on the original code.
    detours: frozenset[int] = Field(default=frozenset(), exclude=True)
    was_swapped: bool = Field(default=False, exclude=True)
