"""Sets a change's tests against the base's: what broke, what was weakened, and what is proved."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.evidence import Regression
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.result import DoneTest, WeakenedTest
from traceback_bot.domain.trial import Baseline, Failure, SuiteRun
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.verify.baseline import take_baseline
from traceback_bot.verify.change import Change
from traceback_bot.verify.regression import check_doctests
from traceback_bot.verify.reproduced import describe, patience, run_repeatedly
from traceback_bot.verify.test_code import function_of, inspect_tests
from traceback_bot.verify.weakened import Versions, weakened_doctests, weakened_tests
from traceback_bot.workspace.lab import Lab

_NEW_NAME_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}
# A decorator of many lines. The failing case's id says more than the whole table would.
_LONG_TABLE = re.compile(r"(?m)^([ \t]*)(@[\w.]+)\(.*\n(?:(?!\1(?:@|def |async def )).*\n){10,}")


class Review(Frozen):
    baseline: Baseline  # with the change
    regression: Regression
    weakened: tuple[WeakenedTest, ...] = ()
    done_test: DoneTest | None = None
    failure: Failure | None = None

    @property
    def needs_new_names(self) -> bool:
        return self.failure is not None and self.failure.exception in _NEW_NAME_ERRORS


def review_tests(lab: Lab, change: Change, earlier: Baseline) -> Review:
    try:
        now = take_baseline(lab)
    except Blocked as blocked:
        if not earlier.passed:
            raise
        broken = Regression(
            compared=len(earlier.passed), broken=earlier.passed, cause="The suite does not start"
        )
        lab.not_checked.append(f"With the change, the tests do not start. {blocked.message}")
        return Review(baseline=Baseline(passed=()), regression=broken)
    suite = open_engine(lab, NO_CHANGE, now).suite
    versions = Versions(lab, change.to_base, NO_CHANGE, change.tests)
    found = [
        *weakened_tests(versions, _failing_unedited(lab, change, versions, earlier)),
        *weakened_doctests(lab, change.to_old_source, NO_CHANGE, change.to_old_source.files),
    ]
    explained = {test.id for test in found}
    missing = _no_longer_run(earlier, now, suite, versions, set(lab.files()))
    found += [test for test in missing if test.id not in explained]
    done_test, failure = _proof(lab, change, versions, earlier, now)
    return Review(
        baseline=now,
        regression=_regression(lab, change, earlier, now),
        weakened=tuple(found),
        done_test=done_test,
        failure=failure,
    )


def _regression(lab: Lab, change: Change, earlier: Baseline, now: Baseline) -> Regression:
    known = {entry.test for entry in earlier.set_aside}
    fresh = [entry for entry in now.set_aside if entry.test not in known and earlier.passed]
    for entry in fresh:
        if entry.why == "flaky":
            lab.not_checked.append(f"{entry.test} passes only some of the time with the change.")
    failing = {entry.test: entry.detail for entry in fresh if entry.why == "fails"}
    if failing:
        # A module that cannot be collected fails under its path.
        existed = {*earlier.passed, *(test.partition("::")[0] for test in earlier.passed)}
        return Regression(
            compared=len(earlier.passed),
            broken=tuple(test for test in failing if test in existed),
            born_failing=tuple(test for test in failing if test not in existed),
            cause=failing[min(failing, key=lambda test: test not in existed)],
        )
    kept = [file for file in change.sources if lab.read(file) is not None]
    doctests = check_doctests(
        lab, earlier, change.to_old_source, NO_CHANGE, kept, gone_is_broken=False
    )
    return doctests.model_copy(update={"compared": len(earlier.passed) + doctests.compared})


def _failing_unedited(lab: Lab, change: Change, versions: Versions, earlier: Baseline) -> set[str]:
    """An edit to a test hides something only if the old test fails on the new code."""
    files = set(change.to_old_tests.files)
    edited = {test for test in versions.old if versions.was_edited(test)}
    tests = [test for test in earlier.passed if test.partition("::")[0] in files]
    if not edited or not tests or not change.to_old_source:
        return set()
    run = run_suite(lab, change.to_old_tests, tests, timeout=patience(earlier))
    return {function_of(test) for test in tests if run.outcomes.get(test) in ("failed", "timeout")}


def _no_longer_run(
    earlier: Baseline, now: Baseline, suite: SuiteRun, versions: Versions, files: set[str]
) -> Iterator[WeakenedTest]:
    """Cases are counted by function, since an edit to a table changes their ids."""
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for test, outcome in suite.outcomes.items():
        outcomes[function_of(test)][outcome] += 1
    uncollected = {entry.test for entry in now.set_aside}
    arrivals = set(outcomes) - set(map(function_of, earlier.passed))
    moved = Counter(test.rpartition("::")[2] for test in arrivals)
    for test, passed in Counter(map(function_of, earlier.passed)).items():
        seen = outcomes.get(versions.successor(test) or test, Counter())
        lost = passed - seen["passed"] - seen["failed"] - seen["error"] - seen["timeout"]
        file = test.partition("::")[0]
        if lost <= 0 or file in uncollected:
            continue
        if seen["skipped"]:
            yield WeakenedTest(id=test, kind="skipped", detail="It passed, and is now skipped.")
        elif seen["xfailed"] or seen["xpassed"]:
            yield WeakenedTest(id=test, kind="xfail", detail="It passed, and may now fail.")
        elif seen:
            detail = f"It runs {passed - lost} cases, down from {passed}."
            yield WeakenedTest(id=test, kind="deleted", detail=detail)
        elif moved[test.rpartition("::")[2]] > 0:
            moved[test.rpartition("::")[2]] -= 1
        elif file not in files:
            yield WeakenedTest(id=test, kind="deleted", detail="Its file is gone.")
        elif test in versions.new or file not in versions.files:
            yield WeakenedTest(
                id=test, kind="selection_narrowed", detail="pytest no longer runs it."
            )
        else:
            yield WeakenedTest(id=test, kind="deleted", detail="It no longer runs.")


def _proof(
    lab: Lab, change: Change, versions: Versions, earlier: Baseline, now: Baseline
) -> tuple[DoneTest | None, Failure | None]:
    """The tests that fail on the base's source and pass with the change, each repeatedly."""
    passed_before = set(earlier.passed)
    tests = [
        test
        for test in now.passed
        if test not in passed_before or versions.is_new_or_changed(function_of(test))
    ]
    if not tests or not change.to_old_source:
        return None, None
    before = run_repeatedly(lab, change.to_old_source, tests, now)
    tests = [test for test in tests if all(_fails(run, test) for run in before)]
    after = run_repeatedly(lab, NO_CHANGE, tests, now) if tests else []
    tests = [test for test in tests if all(run.outcomes.get(test) == "passed" for run in after)]
    if not tests:
        return None, None
    first, run = tests[0], before[0]
    done_test = DoneTest(
        id=first,
        tests=tuple(tests),
        source=_LONG_TABLE.sub(r"\1\2(...)\n", inspect_tests(lab, NO_CHANGE, tests[:3]).source),
        before=describe(run, first),
        passes_after=True,
        asserts_result=inspect_tests(lab, NO_CHANGE, tests).asserts_result,
    )
    return done_test, run.failures.get(first) or run.failures.get(first.partition("::")[0])


def _fails(run: SuiteRun, test: str) -> bool:
    """A module or conftest that needs a new name cannot be collected, which counts as failing."""
    if test in run.outcomes:
        return run.outcomes[test] in ("failed", "error", "timeout")
    failure = run.failures.get(test.partition("::")[0])
    why = failure.exception if failure else run.crash or ""
    return any(error in why for error in _NEW_NAME_ERRORS)
