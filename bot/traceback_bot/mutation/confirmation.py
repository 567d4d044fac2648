"""Repeats verdicts in fresh processes."""

from collections.abc import Iterator, Sequence

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.mutation.verdicts import judged
from traceback_bot.testrun import Engine, run_suite
from traceback_bot.testrun.pool import Task, work_through
from traceback_bot.workspace.lab import Lab


def confirmed_misses(engine: Engine, mutants: Sequence[Mutant]) -> Iterator[Mutant]:
    """Survivors and uncovered mutants, each after a run of the whole suite."""
    for number, trial in engine.run_mutants_fresh((Patch.of(m.edit), None) for m in mutants):
        mutant = mutants[number]
        if trial.outcome in ("passed", "no_tests"):  # the tests that reach it say more than all
            yield mutant.model_copy(update={"confirmed": True})
        else:
            yield judged(mutant, trial, confirmed=True)


def confirmed_catches(engine: Engine, mutants: Sequence[Mutant]) -> Iterator[Mutant]:
    """Each is tried on the test that caught it and, if that is not enough, on the whole suite."""
    doubtful = []
    alone = ((Patch.of(m.edit), [m.killed_by] if m.killed_by else None) for m in mutants)
    for number, trial in engine.run_mutants_fresh(alone):
        if trial.outcome in ("failed", "timeout"):
            yield judged(mutants[number], trial, confirmed=True)
        else:
            doubtful.append(mutants[number])
    for number, trial in engine.run_mutants_fresh((Patch.of(m.edit), None) for m in doubtful):
        yield judged(doubtful[number], trial, confirmed=True)


def confirm_kills(
    lab: Lab, patch: Patch, mutants: Sequence[Mutant], tests: Sequence[str]
) -> dict[str, str]:
    """For each mutant's id, the first of `tests` that fails on it and passes without it."""
    if not mutants or not tests:
        return {}
    control = run_suite(lab, patch, tests)
    passing = [test for test, outcome in control.outcomes.items() if outcome == "passed"]

    def task(mutant: Mutant) -> Task[tuple[str, str]]:
        def run() -> tuple[list[tuple[str, str]], list[Task[tuple[str, str]]]]:
            mutated = run_suite(lab, patch + Patch.of(mutant.edit), passing, stop_first=True)
            # A module that no longer imports fails each of its tests.
            killers = (t for name in mutated.failed for t in passing if _lies_in(t, name))
            killer = next(killers, None)
            return [(mutant.id, killer)] if killer else [], []

        return run

    return dict(work_through(map(task, mutants), lab.workers)) if passing else {}


def _lies_in(test: str, name: str) -> bool:
    return test == name or test.startswith(f"{name}::")
