"""A gap test earns its place by passing on the code, in any order, and failing on a mutant."""

from collections.abc import Sequence

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.pool import side_by_side
from traceback_bot.verify.reproduced import describe, patience
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.workspace.lab import Lab


def unsound_tests(
    lab: Lab, patch: Patch, tests: Sequence[str], baseline: Baseline
) -> dict[str, str]:
    """Why each test that is not fit to keep is not. `patch` holds them."""
    aside, limit = [entry.test for entry in baseline.set_aside], patience(baseline)
    backwards, in_suite = side_by_side(
        lab,
        lambda: run_suite(lab, patch, tests[::-1], timeout=limit),
        lambda: run_suite(lab, patch, skip=aside, timeout=limit),
    )
    faults = {}
    for test in tests:
        if inspect_tests(lab, patch, [test]).reads_source:
            faults[test] = "It reads the code's text; it must check behaviour."
        for run in (backwards, in_suite):
            cases = [case for case in run.outcomes if case == test or case.startswith(f"{test}[")]
            for case in cases or [test]:
                if run.outcomes.get(case) != "passed":
                    faults[test] = f"It does not pass on the code as it is: {describe(run, case)}"
    failing = [t for t in baseline.passed if in_suite.outcomes.get(t) in ("failed", "error")]
    if failing and not faults:
        faults = dict.fromkeys(tests, f"With the new tests, {failing[0]} no longer passes.")
    return faults
