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
from traceback_bot.domain.result import DoneTest, IntendedChange, WeakenedTest
from traceback_bot.domain.text import some
from traceback_bot.domain.trial import Baseline, Failure, SetAside, SuiteRun
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.testrun.tasks import both
from traceback_bot.testrun.trace import EVERYWHERE
from traceback_bot.verify.change import Change
from traceback_bot.verify.regression import check_doctests
from traceback_bot.verify.reproduced import describe, hang_timeout, run_repeatedly
from traceback_bot.verify.test_code import function_of, inspect_tests
from traceback_bot.verify.weakened import SuiteVersions, weakened_doctests, weakened_tests
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_NEW_NAME_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}
# A decorator of many lines. The failing case's id says more than the whole table would.
_LONG_TABLE = re.compile(r"(?m)^([ \t]*)(@[\w.]+)\(.*\n(?:(?!\1(?:@|def |async def )).*\n){10,}")


class Review(Frozen):
    """What the change's tests show, when they are set against the base's."""

    earlier: Baseline  # the base's tests; one that passes with the change counts as passing
    regression: Regression
    weakened: tuple[WeakenedTest, ...] = ()
    intended: tuple[IntendedChange, ...] = ()
    done_test: DoneTest | None = None
    failure: Failure | None = None

    @property
    def needs_new_names(self) -> bool:
        """Whether the done-test fails on the base for want of a name that the change adds."""
        return self.failure is not None and self.failure.exception in _NEW_NAME_ERRORS


def review_tests(workspace: Workspace, change: Change, now: Baseline) -> Review:
    """Compares the suite's run on the change, `now`, with the base."""
    earlier = _base_tests(workspace, change, now)
    suite = open_engine(workspace, NO_CHANGE, now).suite
    modules = [file for file in change.tests if file.endswith(".py")]
    versions = SuiteVersions(workspace, change.to_base, NO_CHANGE, modules)
    regression = _regression(workspace, change, earlier, now)
    outdated, proof = both(
        workspace,
        partial(_old_tests_that_fail, workspace, change, earlier, regression),
        partial(_proof, workspace, change, versions, earlier, now),
    )
    done_test, failure = proof
    found = [
        *weakened_tests(
            versions, [t for t in outdated if t in versions.old and versions.was_edited(t)]
        ),
        *weakened_doctests(workspace, change.to_old_source, NO_CHANGE, change.to_old_source.files),
    ]
    others = [
        *_no_longer_run(earlier, now, suite, versions, set(workspace.files())),
        *(_edited_indirectly(change, test, how) for test, how in outdated.items()),
    ]
    for test in others:
        if all(test.id != known.id for known in found):
            found.append(test)
    proving = set(map(function_of, done_test.tests)) if done_test else set()
    intended = [test for test in found if _goes_with_the_fix(workspace, test, versions, proving)]
    return Review(
        earlier=earlier,
        regression=regression,
        weakened=tuple(test for test in found if test not in intended),
        intended=tuple(IntendedChange(test=test.id, detail=test.detail) for test in intended),
        done_test=done_test,
        failure=failure,
    )


def review_of_a_dead_suite(workspace: Workspace, change: Change, blocked: Blocked) -> Review:
    """Reviews a change with which pytest does not start.

    Raises `blocked` if the base is no better.
    """
    passed = _as_baseline(run_suite(workspace, change.to_base)).passed
    if not passed:
        raise blocked
    workspace.not_checked.append(f"With the change, the tests do not start. {blocked.message}")
    broken = Regression(compared=len(passed), broken=passed, cause="The suite does not start")
    return Review(earlier=Baseline(passed=passed), regression=broken)


def _base_tests(workspace: Workspace, change: Change, now: Baseline) -> Baseline:
    """The base's baseline. A test that passes with the change is taken to have passed before."""
    run = run_suite(workspace, change.to_base, skip=now.passed, name_left_out=True)
    # Out of its place in the suite, a test may fail for want of an earlier one.
    if any(failure.phase == "call" for failure in run.failures.values()) or any(
        entry.why == "flaky" for entry in now.set_aside
    ):
        hung = [test for test, outcome in run.outcomes.items() if outcome == "timeout"]
        whole = run_suite(workspace, change.to_base, skip=hung)
        run = whole.model_copy(update={"outcomes": whole.outcomes | dict.fromkeys(hung, "timeout")})
    if run.crash and not run.outcomes:  # the change may be what mends it
        why = run.crash.strip().rpartition("\n")[2][:300]
        workspace.not_checked.append(f"The base's tests could not be run ({why}).")
    return _as_baseline(run).model_copy(update={"seconds": now.seconds})


def _as_baseline(run: SuiteRun) -> Baseline:
    return Baseline(
        passed=(*run.left_out, *run.passed),
        set_aside=tuple(SetAside(test=test, why="fails") for test in run.failed),
    )


def _regression(
    workspace: Workspace, change: Change, earlier: Baseline, now: Baseline
) -> Regression:
    known = {entry.test for entry in earlier.set_aside}
    fresh = [entry for entry in now.set_aside if entry.test not in known and earlier.passed]
    failing = {entry.test: entry.detail for entry in fresh if entry.why == "fails"}
    failing |= _failing_among_others(
        workspace, [entry.test for entry in fresh if entry.why == "flaky"]
    )
    if failing:
        # A module that cannot be collected fails under its path.
        existed = {*earlier.passed, *(test.partition("::")[0] for test in earlier.passed)}
        return Regression(
            compared=len(earlier.passed),
            broken=tuple(test for test in failing if test in existed),
            born_failing=tuple(test for test in failing if test not in existed),
            cause=failing[min(failing, key=lambda test: test not in existed)],
        )
    kept = [file for file in change.sources if workspace.read(file) is not None]
    doctests = check_doctests(
        workspace, earlier, change.to_old_source, NO_CHANGE, kept, gone_is_broken=False
    )
    compared = len(earlier.passed) + doctests.compared
    return doctests.model_copy(update={"compared": compared, "unsure": _unsure(change, now)})


def _failing_among_others(workspace: Workspace, tests: Sequence[str]) -> dict[str, str]:
    """Of tests that failed in the suite and passed alone, those that fail in the suite again."""
    again = run_suite(workspace, NO_CHANGE) if tests else SuiteRun()
    for test in tests:
        if test not in again.failed:
            workspace.not_checked.append(f"{test} passes only some of the time with the change.")
    return {test: describe(again, test) for test in tests if test in again.failed}


def _unsure(change: Change, now: Baseline) -> str:
    """Why a test that fails on both sides is not excused: the old side was not quite the base."""
    if not (now.set_aside and change.not_undone):
        return ""
    return (
        f"{now.set_aside[0].test} fails, and may have passed before: the change to"
        f" {some(change.not_undone)} could not be undone to see."
    )


def _old_tests_that_fail(
    workspace: Workspace, change: Change, earlier: Baseline, regression: Regression
) -> dict[str, str]:
    """The old test functions that, with their old helpers and data, fail on the new code."""
    if not change.to_old_source or not change.to_old_tests:
        return {}
    modules = {test.partition("::")[0] for test in earlier.passed}
    edited = {file for file in change.to_old_tests.files if workspace.read(file, change.to_base)}
    is_shared = any(f not in modules for f in edited) or _adds_support(change)
    tests = [t for t in earlier.passed if is_shared or t.partition("::")[0] in edited]
    tests = [test for test in tests if test not in regression.broken]
    run = run_suite(workspace, change.to_old_tests, tests, timeout=hang_timeout(earlier))
    failing = [test for test in tests if run.outcomes.get(test) in ("failed", "timeout")]
    control = run_suite(workspace, change.to_base, failing, timeout=hang_timeout(earlier))
    sure = (test for test in failing if control.outcomes.get(test) == "passed")
    return {function_of(test): describe(run, test) for test in sure}


def _adds_support(change: Change) -> bool:
    """Whether a conftest changed, which acts on old tests though none of them names it."""
    return any(file.rpartition("/")[2] == "conftest.py" for file in change.to_old_tests.files)


def _edited_indirectly(change: Change, test: str, how: str) -> WeakenedTest:
    """Reports a test that passes only thanks to a change in helpers, fixtures or data."""
    own = test.partition("::")[0]
    files = sorted(change.to_old_tests.files, key=lambda file: file != own)
    detail = f"Without the change to {some(files)}, it fails on the new code ({how:.200})."
    return WeakenedTest(id=test, kind="expectation_edited", detail=detail)


def _no_longer_run(
    earlier: Baseline, now: Baseline, suite: SuiteRun, versions: SuiteVersions, files: set[str]
) -> Iterator[WeakenedTest]:
    """The tests that passed on the base, and are now skipped, deselected or gone.

    Cases are counted by function, since an edit to a table changes their ids.
    """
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


def _goes_with_the_fix(
    workspace: Versions, test: WeakenedTest, versions: SuiteVersions, proving: set[str]
) -> bool:
    """Whether an edited expectation is an intended change, and not a weakened test.

    It is if the author wrote the new expectation where it can be read, and the old code fails it,
    or if only the way of calling was edited. Other values that both versions pass may step round a
    difference, and a regenerated file of results may hold one that nobody looked at.
    """
    if test.kind != "expectation_edited" or not proving:
        return False
    if workspace.kind(test.id.partition("::")[0]) == "source":  # a doctest
        return True
    is_proof = versions.successor(test.id) in proving
    return versions.was_edited(test.id) and (is_proof or versions.keeps_its_values(test.id))


def _proof(
    workspace: Workspace, change: Change, versions: SuiteVersions, earlier: Baseline, now: Baseline
) -> tuple[DoneTest | None, Failure | None]:
    """The tests that fail on the base's source and pass with the change, each repeatedly."""
    if not change.to_old_source or change.kind not in ("code", "new_code", "data"):
        return None, None
    passed_before = set(earlier.passed)
    edited = [
        test
        for test in now.passed
        if test not in passed_before or versions.is_new_or_changed(function_of(test))
    ]
    tests = _failing_before(workspace, change, edited, now)
    if not tests:  # the change may repair a test that was there already
        others = [test for test in _reaching(workspace, change, now) if test not in edited]
        tests = _failing_before(workspace, change, others, now)
    before = run_repeatedly(workspace, change.to_old_source, tests, now) if tests else []
    tests = [test for test in tests if all(_fails(run, test) for run in before)]
    after = run_repeatedly(workspace, NO_CHANGE, tests, now) if tests else []
    tests = [test for test in tests if all(run.outcomes.get(test) == "passed" for run in after)]
    if not tests:
        return None, None
    first, run = tests[0], before[0]
    failure = run.failures.get(first) or run.failures.get(first.partition("::")[0])
    code = inspect_tests(workspace, NO_CHANGE, tests)
    # A generated or inherited test has no source here, so only its failure shows what it does.
    was_refuted = not code.source and failure is not None and failure.exception == "AssertionError"
    done_test = DoneTest(
        id=first,
        tests=tuple(tests),
        source=_LONG_TABLE.sub(
            r"\1\2(...)\n", inspect_tests(workspace, NO_CHANGE, tests[:3]).source
        ),
        before=describe(run, first),
        passes_after=True,
        asserts_result=code.asserts_result or was_refuted,
    )
    return done_test, failure


def _failing_before(
    workspace: Workspace, change: Change, tests: list[str], now: Baseline
) -> list[str]:
    run = run_suite(workspace, change.to_old_source, tests, timeout=hang_timeout(now))
    return [test for test in tests if _fails(run, test)]


def _reaching(workspace: Workspace, change: Change, now: Baseline) -> list[str]:
    """The passing tests that could see the change."""
    engine = open_engine(workspace, NO_CHANGE, now)
    readers = {test for file in change.data for test in engine.trace.data_readers.get(file, ())}
    for function in changed_functions(workspace, change.to_old_source, NO_CHANGE, change.sources):
        readers.update(engine.tests_reaching(function.file, function.lines))
        readers.update([EVERYWHERE] if function.kind == "module" else [])
    return [test for test in now.passed if test in readers or EVERYWHERE in readers]


def _fails(run: SuiteRun, test: str) -> bool:
    """Whether a test fails. It does too if its module or conftest needs a name that is missing."""
    if test in run.outcomes:
        return run.outcomes[test] in ("failed", "error", "timeout")
    failure = run.failures.get(test.partition("::")[0])
    why = failure.exception if failure else run.crash or ""
    return any(error in why for error in _NEW_NAME_ERRORS)
