"""Repeats verdicts in fresh processes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from traceback_bot.domain.mutant import Mutant, together
from traceback_bot.domain.patch import Patch
from traceback_bot.mutation.verdicts import judged
from traceback_bot.testrun import Engine, run_suite
from traceback_bot.testrun.pool import Task, work_through
from traceback_bot.workspace.lab import Lab


def confirmed_misses(
    engine: Engine, mutants: Sequence[Mutant], most: int | None = None
) -> Iterator[Mutant]:
    """Survivors and uncovered mutants, each after a run of the whole suite.

    Those that share no test share a run, which is split only if it fails. With `most`, the rest
    are left as they are once so many runs have passed and none has failed.
    """
    done = {each.id for each in mutants if _has_had_such_a_run(engine, each)}
    yield from (each.model_copy(update={"confirmed": True}) for each in mutants if each.id in done)
    groups = _sharing_no_test(engine, [each for each in mutants if each.id not in done])
    waiting, later = (groups, []) if most is None else (groups[:most], groups[most:])
    while waiting:
        runs, waiting = waiting, []
        for number, trial in engine.run_mutants_fresh((together(each), None) for each in runs):
            group = runs[number]
            if trial.outcome in ("passed", "no_tests"):  # the tests that reach it say more than all
                yield from (mutant.model_copy(update={"confirmed": True}) for mutant in group)
                continue
            if group[1:]:
                waiting += [group[::2], group[1::2]]
            else:
                yield judged(group[0], trial, confirmed=True)
            waiting, later = waiting + later, []


def _has_had_such_a_run(engine: Engine, mutant: Mutant) -> bool:
    """Code that runs on import is never swapped in, so its tests had a process of their own."""
    is_imported = engine.trace.coverage.importers(engine.marks_of(mutant))
    return bool(is_imported) and mutant.tests_run_count == len(engine.fit_tests)


def _sharing_no_test(engine: Engine, mutants: Sequence[Mutant]) -> list[list[Mutant]]:
    """In groups, where none can hide another. Each line has a turn before any has a second."""
    coverage, turns = engine.trace.coverage, Counter[object]()

    def turn(mutant: Mutant) -> int:
        turns[mutant.file, mutant.line] += 1
        return turns[mutant.file, mutant.line]

    groups: list[list[Mutant]] = []
    masks: list[int] = []  # of the tests that reach each group
    for mutant in sorted(mutants, key=turn):
        marks = engine.marks_of(mutant)
        mask = -1 if coverage.importers(marks) else coverage.mask(marks)
        fitting = (
            place
            for place, group in enumerate(groups)
            if -1 not in (mask, masks[place]) and not mask & masks[place]
            if all((m.file, m.function) != (mutant.file, mutant.function) for m in group)
            if len(together([*group, mutant]).edits) > len(group)
        )
        if (place := next(fitting, None)) is None:
            groups.append([mutant])
            masks.append(mask)
        else:
            groups[place].append(mutant)
            masks[place] |= mask
    return groups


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
