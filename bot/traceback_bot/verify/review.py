"""Sets a change's tests against the base's: what broke, what was weakened, and what is proved.

The whole suite has run once, on the change. The base runs only the tests that did not pass there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.evidence import Regression
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.phrases import some
from traceback_bot.domain.result import DoneTest, IntendedChange, WeakenedTest
from traceback_bot.domain.trial import Baseline, Failure, SetAside, SuiteRun
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.testrun.coverage import EVERYWHERE
from traceback_bot.testrun.pool import both
from traceback_bot.verify.change import Change
from traceback_bot.verify.regression import check_doctests
from traceback_bot.verify.reproduced import describe, patience, run_repeatedly
from traceback_bot.verify.test_code import function_of, inspect_tests
from traceback_bot.verify.weakened import Versions, weakened_doctests, weakened_tests
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions

_NEW_NAME_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}
# A decorator of many lines. The failing case's id says more than the whole table would.
_LONG_TABLE = re.compile(r"(?m)^([ \t]*)(@[\w.]+)\(.*\n(?:(?!\1(?:@|def |async def )).*\n){10,}")


class Review(Frozen):
    earlier: Baseline  # the base's tests; one that passes with the change counts as passing
    regression: Regression
    weakened: tuple[WeakenedTest, ...] = ()
    intended: tuple[IntendedChange, ...] = ()
    done_test: DoneTest | None = None
    failure: Failure | None = None

    @property
    def needs_new_names(self) -> bool:
        return self.failure is not None and self.failure.exception in _NEW_NAME_ERRORS


def review_tests(lab: Lab, change: Change, now: Baseline) -> Review:
    """Compares the suite's run on the change, `now`, with the base."""
    earlier = _base_tests(lab, change, now)
    suite = open_engine(lab, NO_CHANGE, now).suite
    modules = [file for file in change.tests if file.endswith(".py")]
    versions = Versions(lab, change.to_base, NO_CHANGE, modules)
    regression = _regression(lab, change, earlier, now)
    bent, proof = both(
        lab,
        partial(_bent_to_fit, lab, change, earlier, regression),
        partial(_proof, lab, change, versions, earlier, now),
    )
    done_test, failure = proof
    found = [
        *weakened_tests(
            versions, [t for t in bent if t in versions.old and versions.was_edited(t)]
        ),
        *weakened_doctests(lab, change.to_old_source, NO_CHANGE, change.to_old_source.files),
    ]
    others = [
        *_no_longer_run(earlier, now, suite, versions, set(lab.files())),
        *(_bent_from_the_side(change, test, how) for test, how in bent.items()),
    ]
    for test in others:
        found += [test] if all(test.id != known.id for known in found) else []
    proving = set(map(function_of, done_test.tests)) if done_test else set()
    intended = [test for test in found if _goes_with_the_fix(lab, test, versions, proving)]
    return Review(
        earlier=earlier,
        regression=regression,
        weakened=tuple(test for test in found if test not in intended),
        intended=tuple(IntendedChange(test=test.id, detail=test.detail) for test in intended),
        done_test=done_test,
        failure=failure,
    )


def _goes_with_the_fix(lab: Lab, test: WeakenedTest, versions: Versions, proving: set[str]) -> bool:
    """The author wrote the new expectation where it can be read, and the old code fails it.

    Or only the way of calling was edited. Other values that both versions pass may step round a
    difference, and a regenerated file of results may hold one that nobody looked at.
    """
    if test.kind != "expectation_edited" or not proving:
        return False
    if lab.kind(test.id.partition("::")[0]) == "source":  # a doctest
        return True
    is_proof = versions.successor(test.id) in proving
    return versions.was_edited(test.id) and (is_proof or versions.keeps_its_values(test.id))


def review_of_a_dead_suite(lab: Lab, change: Change, blocked: Blocked) -> Review:
    """For a change with which pytest does not start. Raises `blocked` if the base is no better."""
    passed = _as_baseline(run_suite(lab, change.to_base)).passed
    if not passed:
        raise blocked
    lab.not_checked.append(f"With the change, the tests do not start. {blocked.message}")
    broken = Regression(compared=len(passed), broken=passed, cause="The suite does not start")
    return Review(earlier=Baseline(passed=passed), regression=broken)


def _base_tests(lab: Lab, change: Change, now: Baseline) -> Baseline:
    run = run_suite(lab, change.to_base, skip=now.passed, name_left_out=True)
    # Out of its place in the suite, a test may fail for want of an earlier one.
    if any(failure.phase == "call" for failure in run.failures.values()) or any(
        entry.why == "flaky" for entry in now.set_aside
    ):
        hung = [test for test, outcome in run.outcomes.items() if outcome == "timeout"]
        whole = run_suite(lab, change.to_base, skip=hung)
        run = whole.model_copy(update={"outcomes": whole.outcomes | dict.fromkeys(hung, "timeout")})
    if run.crash and not run.outcomes:  # the change may be what mends it
        why = run.crash.strip().rpartition("\n")[2][:300]
        lab.not_checked.append(f"The base's tests could not be run ({why}).")
    return _as_baseline(run).model_copy(update={"seconds": now.seconds})


def _as_baseline(run: SuiteRun) -> Baseline:
    return Baseline(
        passed=(*run.left_out, *run.passed),
        set_aside=tuple(SetAside(test=test, why="fails") for test in run.failed),
    )


def _regression(lab: Lab, change: Change, earlier: Baseline, now: Baseline) -> Regression:
    known = {entry.test for entry in earlier.set_aside}
    fresh = [entry for entry in now.set_aside if entry.test not in known and earlier.passed]
    failing = {entry.test: entry.detail for entry in fresh if entry.why == "fails"}
    failing |= _failing_among_others(lab, [entry.test for entry in fresh if entry.why == "flaky"])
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
    compared = len(earlier.passed) + doctests.compared
    return doctests.model_copy(update={"compared": compared, "unsure": _unsure(change, now)})


def _failing_among_others(lab: Lab, tests: Sequence[str]) -> dict[str, str]:
    """Of tests that failed in the suite and passed alone, those that fail in the suite again."""
    again = run_suite(lab, NO_CHANGE) if tests else SuiteRun()
    for test in tests:
        if test not in again.failed:
            lab.not_checked.append(f"{test} passes only some of the time with the change.")
    return {test: describe(again, test) for test in tests if test in again.failed}


def _unsure(change: Change, now: Baseline) -> str:
    """A test that fails on both sides is excused only if the old side really was the base."""
    if not (now.set_aside and change.not_undone):
        return ""
    return (
        f"{now.set_aside[0].test} fails, and may have passed before: the change to"
        f" {some(change.not_undone)} could not be undone to see."
    )


def _bent_to_fit(
    lab: Lab, change: Change, earlier: Baseline, regression: Regression
) -> dict[str, str]:
    """The old test functions that, with their old helpers and data, fail on the new code."""
    if not change.to_old_source or not change.to_old_tests:
        return {}
    modules = {test.partition("::")[0] for test in earlier.passed}
    edited = {file for file in change.to_old_tests.files if lab.read(file, change.to_base)}
    is_shared = any(f not in modules for f in edited) or _adds_support(lab, change)
    tests = [t for t in earlier.passed if is_shared or t.partition("::")[0] in edited]
    tests = [test for test in tests if test not in regression.broken]
    run = run_suite(lab, change.to_old_tests, tests, timeout=patience(earlier))
    failing = [test for test in tests if run.outcomes.get(test) in ("failed", "timeout")]
    control = run_suite(lab, change.to_base, failing, timeout=patience(earlier))
    sure = (test for test in failing if control.outcomes.get(test) == "passed")
    return {function_of(test): describe(run, test) for test in sure}


def _adds_support(lab: Lab, change: Change) -> bool:
    """A new conftest acts on old tests, though none of them names it."""
    return any(file.rpartition("/")[2] == "conftest.py" for file in change.to_old_tests.files)


def _bent_from_the_side(change: Change, test: str, how: str) -> WeakenedTest:
    own = test.partition("::")[0]
    files = sorted(change.to_old_tests.files, key=lambda file: file != own)
    detail = f"Without the change to {some(files)}, it fails on the new code ({how:.200})."
    return WeakenedTest(id=test, kind="expectation_edited", detail=detail)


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
        if lost <= 0 or file in uncollected or (not seen and versions.lives_on(test)):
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
    if not change.to_old_source or change.kind not in ("code", "new_code", "data"):
        return None, None
    # The change may also repair a test that was there already.
    tests = _failing_before(lab, change, tests, now) or _failing_before(
        lab, change, [test for test in _reaching(lab, change, now) if test not in tests], now
    )
    before = run_repeatedly(lab, change.to_old_source, tests, now) if tests else []
    tests = [test for test in tests if all(_fails(run, test) for run in before)]
    after = run_repeatedly(lab, NO_CHANGE, tests, now) if tests else []
    tests = [test for test in tests if all(run.outcomes.get(test) == "passed" for run in after)]
    if not tests:
        return None, None
    first, run = tests[0], before[0]
    failure = run.failures.get(first) or run.failures.get(first.partition("::")[0])
    code = inspect_tests(lab, NO_CHANGE, tests)
    # A generated or inherited test has no source here, so only its failure shows what it does.
    was_refuted = not code.source and failure is not None and failure.exception == "AssertionError"
    done_test = DoneTest(
        id=first,
        tests=tuple(tests),
        source=_LONG_TABLE.sub(r"\1\2(...)\n", inspect_tests(lab, NO_CHANGE, tests[:3]).source),
        before=describe(run, first),
        passes_after=True,
        asserts_result=code.asserts_result or was_refuted,
    )
    return done_test, failure


def _failing_before(lab: Lab, change: Change, tests: list[str], now: Baseline) -> list[str]:
    run = run_suite(lab, change.to_old_source, tests, timeout=patience(now))
    return [test for test in tests if _fails(run, test)]


def _reaching(lab: Lab, change: Change, now: Baseline) -> list[str]:
    """The passing tests that could see the change."""
    engine = open_engine(lab, NO_CHANGE, now)
    readers = {test for file in change.data for test in engine.trace.data_readers.get(file, ())}
    for function in changed_functions(lab, change.to_old_source, NO_CHANGE, change.sources):
        readers.update(engine.tests_reaching(function.file, function.lines))
        readers.update([EVERYWHERE] if function.kind == "module" else [])
    return [test for test in now.passed if test in readers or EVERYWHERE in readers]


def _fails(run: SuiteRun, test: str) -> bool:
    """A module or conftest that needs a new name cannot be collected, which counts as failing."""
    if test in run.outcomes:
        return run.outcomes[test] in ("failed", "error", "timeout")
    failure = run.failures.get(test.partition("::")[0])
    why = failure.exception if failure else run.crash or ""
    return any(error in why for error in _NEW_NAME_ERRORS)
