"""The baseline: which tests can be relied on before anything is changed."""

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline, SetAside, SuiteRun
from traceback_bot.testrun import Engine, open_engine, run_suite
from traceback_bot.testrun.trace import Trace
from traceback_bot.workspace.lab import Lab

_TRACED_REPEATS = 3
_NO_TESTS = "pytest finds no tests"


def take_baseline(lab: Lab, patch: Patch = NO_CHANGE) -> Baseline:
    """Only failures run again. Raises Blocked when the suite does not start."""
    engine = open_engine(lab, patch)
    suite = engine.trace.suite
    if suite.crash:  # tracing may be to blame
        suite = run_suite(lab, patch)
    _refuse_if_django_is_not_set_up(lab, suite)
    _refuse_if_not_started(suite)
    set_aside = _sort_out_failures(lab, patch, engine, suite)
    fine = {"passed", "failed", "error"}
    unfit = {entry.test for entry in set_aside}
    passed = tuple(t for t, outcome in suite.outcomes.items() if outcome in fine and t not in unfit)
    trace = engine.trace
    return Baseline(
        passed=passed,
        set_aside=set_aside,
        seconds=suite.seconds,
        also_source=_also_source(lab, trace),
        data_read={file: file in trace.data_of_source for file in sorted(trace.data_readers)},
    )


def _also_source(lab: Lab, trace: Trace) -> tuple[str, ...]:
    """Scripts, examples and the like that the tests import, or run in a child process."""
    run = trace.imported | {file for file in trace.opened_outside if lab.kind(file) == "other"}
    run |= {file for file in trace.coverage.first_marks if trace.coverage.is_imported(file)}
    return tuple(f for f in lab.python_files(trace.patch) if f in run and lab.kind(f) != "source")


def _refuse_if_django_is_not_set_up(lab: Lab, suite: SuiteRun) -> None:
    if lab.django is None:
        return
    errors = [_detail(each.exception, each.message) for each in suite.failures.values()]
    errors += (suite.crash or "").splitlines()
    for error in errors if errors or suite.outcomes else [""]:
        if remedy := lab.django.remedy(error):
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
    lab: Lab, patch: Patch, engine: Engine, suite: SuiteRun
) -> tuple[SetAside, ...]:
    # A test that hung has had its time.
    again = run_suite(lab, patch, [t for t in suite.failed if suite.outcomes[t] != "timeout"])
    recovered = [test for test in suite.failed if again.outcomes.get(test) == "passed"]
    sound = _failed_by_tracing(lab, patch, engine, recovered)
    return tuple(
        SetAside(
            test=test,
            why="flaky" if test in recovered else "fails",
            detail=_why(again if test in again.failures else suite, test),
        )
        for test in suite.failed
        if test not in sound
    )


def _failed_by_tracing(lab: Lab, patch: Patch, engine: Engine, tests: list[str]) -> set[str]:
    """Those that always fail when traced and never otherwise, such as tests of bytecode."""
    for _ in range(_TRACED_REPEATS):
        tests = list(filter(engine.fails_when_traced, tests))
        outcomes = run_suite(lab, patch, tests).outcomes
        tests = [test for test in tests if outcomes.get(test) == "passed"]
    # A traced run has collected everything, so it may be the other tests that they mind.
    among_all = run_suite(lab, patch).outcomes if tests else {}
    return {test for test in tests if among_all.get(test) == "passed"}


def _why(run: SuiteRun, test: str) -> str:
    if run.outcomes.get(test) == "timeout":
        return "it ran out of time"
    failure = run.failures.get(test)
    return _detail(failure.exception, failure.message) if failure else ""


def _detail(exception: str, message: str) -> str:
    first = message.strip().partition("\n")[0][:200]
    return f"{exception}: {first}" if first else exception
