"""Finds faults that the old tests noticed and the new ones miss.

A test can be weakened without a change to its own text: a shared helper accepts more, a fixture
stubs the code under test, a golden file shrinks. Whatever the way, some mutant that the old tests
kill then survives. Both sets of tests run on the new code, so only the tests differ.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.result import WeakenedTest
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import Engine, open_engine
from traceback_bot.testrun.trace import Trace
from traceback_bot.verify.change import Change
from traceback_bot.verify.test_code import function_of
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import mutants

_MOST_MUTANTS = 48
_MOST_TRACED_TESTS = 100
_WORK = 1.0  # nominal seconds, for one run of the tests that are traced
_MOST_CONFIRMED = 3  # each costs a run of the whole suite


def lost_kills(
    lab: Lab, change: Change, earlier: Baseline, now: Baseline
) -> tuple[WeakenedTest, ...]:
    """The old tests that kill a mutant which the whole new suite misses."""
    touched = _touched_tests(lab, change, earlier)
    if not touched or not now.passed:
        return ()
    new = open_engine(lab, NO_CHANGE, now)
    usual = median(new.costs.of(spread(touched, 5)).values())
    touched = spread(touched, max(10, min(_MOST_TRACED_TESTS, int(_WORK / usual))))
    # Only they are traced, since the others are the same on both sides.
    others = {*earlier.passed, *(entry.test for entry in earlier.set_aside)}.difference(touched)
    old = Engine(Trace(lab, change.to_old_tests, others))
    candidates = _mutants_reached(lab, old, new, touched)
    killers = {
        candidates[number]: trial.failed_test
        for number, trial in old.run_mutants((Patch.of(m.edit), ()) for m in candidates)
        if trial.outcome == "failed" and trial.failed_test
    }
    killed = sorted(killers, key=candidates.index)
    trials = dict(new.run_mutants((Patch.of(m.edit), [killers[m]]) for m in killed))
    missed = [m for n, m in enumerate(killed) if trials[n].outcome in ("passed", "no_tests")]
    first = {m: old.first_killer(Patch.of(m.edit), touched) or killers[m] for m in missed}
    by_test = {function_of(first[mutant]): mutant for mutant in reversed(missed)}
    chosen = list(by_test.items())[:_MOST_CONFIRMED]
    again = dict(new.run_mutants_fresh((Patch.of(mutant.edit), None) for _, mutant in chosen))
    return tuple(
        WeakenedTest(id=test, kind="detects_less", detail=_detail(mutant))
        for number, (test, mutant) in enumerate(chosen)
        if again[number].outcome == "passed"
    )


def _touched_tests(lab: Lab, change: Change, earlier: Baseline) -> list[str]:
    """The old tests that the change to the tests could have weakened."""
    by_module = defaultdict(list)
    for test in earlier.passed:
        by_module[test.partition("::")[0]].append(test)
    new_modules = {test.partition("::")[0] for test in open_engine(lab).trace.tests}
    touched: dict[str, None] = {}
    for file in change.to_old_tests.files:
        old, new = lab.read(file, change.to_base), lab.read(file)
        if file in by_module and file.endswith(".py"):
            names = lab.ask("review.touched_tests", old=old or "", text=new or "")
            touched |= dict.fromkeys(t for t in by_module[file] if _is_among(t, names))
        elif file.rpartition("/")[2] == "conftest.py":
            folder = file.removesuffix("conftest.py")
            touched |= dict.fromkeys(t for t in earlier.passed if t.startswith(folder))
        elif old is not None and file not in new_modules:  # a helper or data, which any may use
            return list(earlier.passed)
    return list(touched)


def _is_among(test: str, names: Sequence[str] | None) -> bool:
    # By its last part, since a class may inherit the test.
    return names is None or function_of(test).rpartition("::")[2] in names


def _mutants_reached(lab: Lab, old: Engine, new: Engine, tests: Sequence[str]) -> list[Mutant]:
    """Of the lines that the tests ran. Those that they no longer run come first."""
    lines: defaultdict[str, set[int]] = defaultdict(set)
    lost: set[tuple[str, int]] = set()
    for test in tests:
        still = new.lines_of(test)
        for file, reached in old.lines_of(test).items():
            lines[file] |= reached
            lost.update((file, line) for line in reached - still.get(file, frozenset()))
    found = mutants(lab, NO_CHANGE, [f for f in sorted(lines) if lab.kind(f) == "source"], lines)
    # A line that few tests reach has few others to stand in for them.
    reach = {(f, n): len(new.tests_reaching(f, [n])) for f, n in {(m.file, m.line) for m in found}}
    ranked = sorted(
        (mutant for mutant in found if not mutant.import_time),
        key=lambda mutant: (
            (mutant.file, mutant.line) not in lost,
            reach[mutant.file, mutant.line],
        ),
    )
    half = _MOST_MUTANTS // 2
    return [*ranked[:half], *spread(ranked[half:], half)]


def _detail(mutant: Mutant) -> str:
    old, new = mutant.abridged(60)
    return f"It noticed `{old}` becoming `{new}` at {mutant.file}:{mutant.line}; now no test does."
