"""Runs a comparison's scenarios on a mutant of the new code."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import Difference, Scenario, differences
from traceback_bot.scenarios.scope import Scope
from traceback_bot.scenarios.stage import run_in


def differences_under(
    comparison: Comparison, mutant: Mutant, first: Sequence[Scenario], most: int
) -> Iterator[Difference]:
    """Where the mutant, as the new side, differs from the real code. It runs only as asked."""
    edit = mutant.edit.model_dump(include={"file", "start", "end", "text"})
    spawners = comparison.scope.engine.trace.spawners
    scenarios = list(dict.fromkeys([*first, *_reaching(comparison, mutant, most)]))
    with ExitStack() as stack:
        stage, start, size = comparison.new, 0, 1
        if needs_import(comparison.scope, mutant):
            stage = stack.enter_context(comparison.stage_for(Patch.of(mutant.edit)))
        while batch := scenarios[start : start + size]:
            jobs = [comparison.job(each, edit=edit, disk=each.test in spawners) for each in batch]
            records = stage.records(
                jobs if stage is comparison.new else list(map(comparison.job, batch))
            )
            if stage is comparison.new and records[0].get("unswappable"):
                stage = stack.enter_context(comparison.stage_for(Patch.of(mutant.edit)))
                continue
            for scenario, record in zip(batch, records, strict=True):
                real, unsteady = (
                    comparison.results[scenario].new,
                    comparison.unsteady[scenario.test],
                )
                yield from _unless_both_crash(differences(scenario, real, run_in(record), unsteady))
            start, size = start + size, size * 5


def needs_import(scope: Scope, mutant: Mutant) -> bool:
    """Whether swapping it into a running pytest would come too late."""
    return mutant.import_time or scope.runs_only_on_import(mutant.file, [mutant.line])


def _unless_both_crash(found: Iterator[Difference]) -> Iterator[Difference]:
    return (each for each in found if not (each.old.crashed and each.new.crashed))


def _reaching(comparison: Comparison, mutant: Mutant, most: int) -> list[Scenario]:
    """Scenarios that enter its function, one for each way through it before a second of any."""
    prefix = f"{mutant.file}|{mutant.function}|"
    ways: dict[frozenset[str], list[Scenario]] = {}
    for scenario, result in comparison.results.items():
        if result.reaching and "odd" not in scenario.tags:
            marks = frozenset(m for step in result.new for m in step.marks if m.startswith(prefix))
            ways.setdefault(marks, []).append(scenario)
    groups = [group for marks, group in ways.items() if marks] or list(ways.values())
    share = most // max(1, len(groups)) + 1
    rows = [spread(group, share) for group in groups]
    return [row[place] for place in range(share) for row in rows if place < len(row)][:most]
