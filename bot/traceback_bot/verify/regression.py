"""Does everything that passed before a change still pass?"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from traceback_bot.domain.evidence import Regression
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import Baseline, SuiteRun
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.testrun.pool import side_by_side
from traceback_bot.verify.reproduced import describe, explain, patience
from traceback_bot.verify.test_code import function_of
from traceback_bot.workspace.lab import Lab

_MOST_TO_REPEAT = 50  # more failures than this are no flake


def check_regression(
    lab: Lab, baseline: Baseline, before: Patch, after: Patch, files: Sequence[str]
) -> Regression:
    """The whole suite, and the doctests of the changed source `files`."""
    suite = open_engine(lab, after, baseline).suite
    suspects = [test for test in baseline.passed if suite.outcomes.get(test) != "passed"]
    broken = _without_flakes(
        lab, baseline, before, after, _without_renamed(suspects, baseline, suite)
    )
    if broken:
        # Only a plain run shows the values in a failed assertion.
        alone = run_suite(lab, after, broken[:1], timeout=patience(baseline))
        return broke(len(baseline.passed), broken, alone if broken[0] in alone.failed else suite)
    doctests = check_doctests(lab, baseline, before, after, files)
    return doctests.model_copy(update={"compared": len(baseline.passed) + doctests.compared})


def check_doctests(
    lab: Lab,
    baseline: Baseline,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    gone_is_broken: bool = True,
) -> Regression:
    modules = with_doctests(lab, before, files)
    if not modules:
        return Regression(compared=0)
    run = partial(run_suite, lab, tests=(), doctests=modules, timeout=patience(baseline))
    old, new = side_by_side(lab, partial(run, before), partial(run, after))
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


def broke(compared: int, broken: Sequence[str], run: SuiteRun) -> Regression:
    cause, detail = describe(run, broken[0]), explain(run, broken[0])
    return Regression(compared=compared, broken=tuple(broken), cause=cause, detail=detail)


def with_doctests(lab: Lab, patch: Patch, files: Sequence[str]) -> tuple[str, ...]:
    return tuple(f for f in files if f.endswith(".py") and ">>>" in (lab.read(f, patch) or ""))


def _without_renamed(suspects: list[str], baseline: Baseline, suite: SuiteRun) -> list[str]:
    """A case's id can hold an address or a value from the source, so count the cases instead."""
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
    lab: Lab, baseline: Baseline, before: Patch, after: Patch, suspects: list[str]
) -> list[str]:
    """A test is let off only if it passes with the change when it is run again."""
    if not suspects or len(suspects) > _MOST_TO_REPEAT:
        return suspects
    alone = partial(run_suite, lab, tests=suspects, timeout=patience(baseline))
    old, new = side_by_side(lab, partial(alone, before), partial(alone, after))
    steady = set(_passing(old, suspects)) - set(_passing(new, suspects))
    if steady:
        return [test for test in suspects if test not in _passing(new, suspects)]
    # Alone, they show nothing. They may need the tests that run before them.
    skip = [entry.test for entry in baseline.set_aside]
    again = run_suite(lab, after, skip=skip, timeout=patience(baseline))
    flaky = _passing(again, suspects)
    for test in flaky:
        lab.not_checked.append(f"{test} failed once with the change and then passed; it is flaky.")
    return [test for test in suspects if test not in flaky]


def _passing(run: SuiteRun, tests: Collection[str]) -> list[str]:
    return [test for test in tests if run.outcomes.get(test) == "passed"]
