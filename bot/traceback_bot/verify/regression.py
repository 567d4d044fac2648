"""Which tests can be relied on before a change, and whether they still pass after it."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.evidence import Regression
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline, SetAside, SuiteRun
from traceback_bot.testrun import Engine, open_engine, run_suite
from traceback_bot.testrun.tasks import side_by_side
from traceback_bot.testrun.trace import Trace
from traceback_bot.verify.reproduced import describe, explain, hang_timeout
from traceback_bot.verify.test_code import function_of
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_TRACED_REPEATS = 3
_NO_TESTS = "pytest finds no tests"

_MOST_TO_REPEAT = 50  # more failures than this are no flake


def take_baseline(workspace: Workspace, patch: Patch = NO_CHANGE) -> Baseline:
    """Runs the suite, and sets aside the tests that fail or are flaky.

    Only failures run again. Raises Blocked when the suite does not start.
    """
    engine = open_engine(workspace, patch)
    suite = engine.trace.suite
    if suite.crash:  # tracing may be to blame
        suite = run_suite(workspace, patch)
    _refuse_if_django_is_not_set_up(workspace, suite)
    _refuse_if_not_started(suite)
    set_aside = _sort_out_failures(workspace, patch, engine, suite)
    fine = {"passed", "failed", "error"}
    unfit = {entry.test for entry in set_aside}
    passed = tuple(t for t, outcome in suite.outcomes.items() if outcome in fine and t not in unfit)
    trace = engine.trace
    return Baseline(
        passed=passed,
        set_aside=set_aside,
        seconds=suite.seconds,
        also_source=_also_source(workspace, trace),
        data_read={file: file in trace.data_of_source for file in sorted(trace.data_readers)},
    )


def _refuse_if_django_is_not_set_up(workspace: Workspace, suite: SuiteRun) -> None:
    if workspace.django is None:
        return
    errors = [_detail(each.exception, each.message) for each in suite.failures.values()]
    errors += (suite.crash or "").splitlines()
    for error in errors if errors or suite.outcomes else [""]:
        if remedy := workspace.django.remedy(error):
            said = f"The tests fail ({error.removeprefix('E ').strip()})" if error else _NO_TESTS
            raise Blocked("suite_does_not_start", f"{said}. {remedy}")


def _refuse_if_not_started(suite: SuiteRun) -> None:
    uncollected = [failure for failure in suite.failures.values() if failure.phase == "collect"]
    if suite.crash:
        lines = [line.removeprefix("E ").strip() for line in suite.crash.splitlines()]
        errors = [line for line in lines if "error" in line.lower()]
        cause = (errors or lines)[-1]
    elif uncollected and not suite.durations:
        cause = _detail(uncollected[0].exception, uncollected[0].message)
    else:
        return
    raise Blocked(
        "suite_does_not_start",
        f"The test suite does not start ({cause[:300]}); make `python -m pytest` work, or name"
        " the interpreter in which it does with --python.",
    )


def _sort_out_failures(
    workspace: Workspace, patch: Patch, engine: Engine, suite: SuiteRun
) -> tuple[SetAside, ...]:
    # A test that hung has had its time.
    again = run_suite(workspace, patch, [t for t in suite.failed if suite.outcomes[t] != "timeout"])
    recovered = [test for test in suite.failed if again.outcomes.get(test) == "passed"]
    sound = _failed_by_tracing(workspace, patch, engine, recovered)
    return tuple(
        SetAside(
            test=test,
            why="flaky" if test in recovered else "fails",
            detail=_why(again if test in again.failures else suite, test),
        )
        for test in suite.failed
        if test not in sound
    )


def _failed_by_tracing(
    workspace: Workspace, patch: Patch, engine: Engine, tests: list[str]
) -> set[str]:
    """The tests that always fail when traced and never otherwise, such as tests of bytecode."""
    for _ in range(_TRACED_REPEATS):
        tests = list(filter(engine.fails_when_traced, tests))
        outcomes = run_suite(workspace, patch, tests).outcomes
        tests = [test for test in tests if outcomes.get(test) == "passed"]
    # A traced run has collected everything, so it may be the other tests that they mind.
    among_all = run_suite(workspace, patch).outcomes if tests else {}
    return {test for test in tests if among_all.get(test) == "passed"}


def _why(run: SuiteRun, test: str) -> str:
    if run.outcomes.get(test) == "timeout":
        return "it ran out of time"
    failure = run.failures.get(test)
    return _detail(failure.exception, failure.message) if failure else ""


def _detail(exception: str, message: str) -> str:
    first = message.strip().partition("\n")[0][:200]
    return f"{exception}: {first}" if first else exception


def _also_source(workspace: Versions, trace: Trace) -> tuple[str, ...]:
    """Scripts, examples and the like that the tests import, or run in a child process."""
    run = trace.imported | {
        file for file in trace.opened_outside if workspace.kind(file) == "other"
    }
    run |= {file for file in trace.coverage.first_marks if trace.coverage.is_imported(file)}
    return tuple(
        f for f in workspace.python_files(trace.patch) if f in run and workspace.kind(f) != "source"
    )


def check_regression(
    workspace: Workspace, baseline: Baseline, before: Patch, after: Patch, files: Sequence[str]
) -> Regression:
    """Whether all that passed still does: the suite, and the doctests of the changed `files`."""
    suite = open_engine(workspace, after, baseline).suite
    suspects = [test for test in baseline.passed if suite.outcomes.get(test) != "passed"]
    broken = _without_flakes(
        workspace, baseline, before, after, _without_renamed(suspects, baseline, suite)
    )
    if broken:
        # Only a plain run shows the values in a failed assertion.
        alone = run_suite(workspace, after, broken[:1], timeout=hang_timeout(baseline))
        return broke(len(baseline.passed), broken, alone if broken[0] in alone.failed else suite)
    doctests = check_doctests(workspace, baseline, before, after, files)
    return doctests.model_copy(update={"compared": len(baseline.passed) + doctests.compared})


def _without_renamed(suspects: list[str], baseline: Baseline, suite: SuiteRun) -> list[str]:
    """Drops the cases that only have a new id, which can hold an address or a value."""
    known = set(baseline.passed)
    spare = Counter(
        function_of(test)
        for test, outcome in suite.outcomes.items()
        if outcome == "passed" and test not in known
    )
    kept = []
    for test in suspects:
        if test not in suite.outcomes and spare[function_of(test)] > 0:
            spare[function_of(test)] -= 1
        else:
            kept.append(test)
    return kept


def _without_flakes(
    workspace: Workspace, baseline: Baseline, before: Patch, after: Patch, suspects: list[str]
) -> list[str]:
    """Drops the suspects that pass with the change when they are run again."""
    if not suspects or len(suspects) > _MOST_TO_REPEAT:
        return suspects
    alone = partial(run_suite, workspace, tests=suspects, timeout=hang_timeout(baseline))
    old, new = side_by_side(workspace, partial(alone, before), partial(alone, after))
    steady = set(_passing(old, suspects)) - set(_passing(new, suspects))
    if steady:
        return [test for test in suspects if test not in _passing(new, suspects)]
    # Alone, they show nothing. They may need the tests that run before them.
    skip = [entry.test for entry in baseline.set_aside]
    again = run_suite(workspace, after, skip=skip, timeout=hang_timeout(baseline))
    flaky = _passing(again, suspects)
    for test in flaky:
        workspace.not_checked.append(
            f"{test} failed once with the change and then passed; it is flaky."
        )
    return [test for test in suspects if test not in flaky]


def _passing(run: SuiteRun, tests: Collection[str]) -> list[str]:
    return [test for test in tests if run.outcomes.get(test) == "passed"]


def check_doctests(
    workspace: Workspace,
    baseline: Baseline,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    gone_is_broken: bool = True,
) -> Regression:
    """Compares the doctests of `files` that the suite does not collect itself."""
    modules = with_doctests(workspace, before, files)
    if not modules:
        return Regression(compared=0)
    run = partial(run_suite, workspace, tests=(), doctests=modules, timeout=hang_timeout(baseline))
    old, new = side_by_side(workspace, partial(run, before), partial(run, after))
    known = set(baseline.passed)
    passed = [
        test for test, ended in old.outcomes.items() if ended == "passed" and test not in known
    ]
    if_gone = "gone" if gone_is_broken or new.crash else "passed"
    broken = tuple(test for test in passed if new.outcomes.get(test, if_gone) != "passed")
    if broken:  # a doctest may show a time or a random value
        again = run(before).outcomes
        broken = tuple(test for test in broken if again.get(test) == "passed")
    return broke(len(passed), broken, new) if broken else Regression(compared=len(passed))


def with_doctests(workspace: Versions, patch: Patch, files: Sequence[str]) -> tuple[str, ...]:
    """Those of the files that have a doctest."""
    return tuple(
        f for f in files if f.endswith(".py") and ">>>" in (workspace.read(f, patch) or "")
    )


def broke(compared: int, broken: Sequence[str], run: SuiteRun) -> Regression:
    """The regression in which these tests broke, with the first one's failure in `run`."""
    cause, detail = describe(run, broken[0]), explain(run, broken[0])
    return Regression(compared=compared, broken=tuple(broken), cause=cause, detail=detail)
