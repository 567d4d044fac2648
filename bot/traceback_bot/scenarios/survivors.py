"""Looks for scenarios that tell surviving mutants from the real code.

The code with several of the mutants in it stands in for the old version. So the mutated statements
are marked as changed ones are, and scenarios are grown towards them. Only the real code runs then.
Each mutant afterwards runs the scenarios that reached its own statement.
"""

import copy
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Mutant, together
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.scenarios.comparison import Comparison, Session, open_comparison, run_in
from traceback_bot.scenarios.exploring import Explorer
from traceback_bot.scenarios.records import Difference, Scenario, differences
from traceback_bot.scenarios.scope import Scope
from traceback_bot.testrun.suite import Message
from traceback_bot.workspace.workspace import Workspace

_FUNCTIONS_AT_A_TIME = 6
_MOST_SCENARIOS = 300  # for a mutant, before any are made for it alone
_PARENTS = 12
_FURTHER_WORK = 80


class ScenarioSearch:
    """Scenarios for the `mutants` of a few functions."""

    def __init__(self, real: Comparison, explorer: Explorer, mutants: Sequence[Mutant]) -> None:
        self.real, self.mutants, self._explorer = real, mutants, explorer

    @contextmanager
    def of(self, mutant: Mutant) -> Iterator[tuple[Comparison, Iterator[Difference]]]:
        """The comparison with a mutant, and its differences, which are sought as they are taken."""
        with against(self.real, mutant) as mutated:
            yield mutated, self._differences(mutated, mutant)

    def _differences(self, mutated: Comparison, mutant: Mutant) -> Iterator[Difference]:
        marks = self._marks_of(mutant)
        found = reaching(self.real, mutant, _MOST_SCENARIOS, marks)
        yield from differences_under(mutated, sorted(found, key=_plainest_first), shared=True)
        further = self._explorer.vary(reaching(self.real, mutant, _PARENTS, marks), _FURTHER_WORK)
        self.real.compare(further)
        further = [each for each in further if self.real.results[each].reaching]
        yield from differences_under(mutated, sorted(further, key=_plainest_first), shared=True)

    def _marks_of(self, mutant: Mutant) -> set[str]:
        """The texts of the marks that the mutant would alter."""
        workspace, patch = self.real.scope.workspace, self.real.scope.after
        text, other = (
            workspace.read(mutant.file, p) for p in (patch, patch + Patch.of(mutant.edit))
        )
        return set(
            workspace.ask("scenarios.own_marks", text=text, other=other, name=mutant.function)
        )


def scenario_searches(
    workspace: Workspace,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    examples: Sequence[Example],
) -> Generator[ScenarioSearch, None, None]:
    """A search for each group of mutants. Each is good only until the next is taken."""
    for group in _groups(mutants):
        scope = Scope(workspace, patch + together(group), patch, [group[0].file], baseline)
        varied = scope.seeds([])
        others = scope.others(varied, ())
        with open_comparison(scope, [*varied, *others], new_alone=True) as real:
            explorer = Explorer(real, scope.seed)
            explorer.explore(varied, others, [each.call for each in examples])
            yield ScenarioSearch(real, explorer, group)


def _groups(mutants: Sequence[Mutant]) -> Iterator[list[Mutant]]:
    """The mutants of a few functions of one file at a time."""
    files: dict[str, dict[str, list[Mutant]]] = {}
    for mutant in mutants:
        files.setdefault(mutant.file, {}).setdefault(mutant.function, []).append(mutant)
    for functions in (list(each.values()) for each in files.values()):
        for start in range(0, len(functions), _FUNCTIONS_AT_A_TIME):
            yield [m for own in functions[start : start + _FUNCTIONS_AT_A_TIME] for m in own]


def _plainest_first(scenario: Scenario) -> tuple[int, ...]:
    return len(scenario.fixtures), len(scenario.tags), len(scenario.code)


@contextmanager
def against(comparison: Comparison, mutant: Mutant) -> Iterator[Comparison]:
    """A comparison whose old side is the real code, and whose new side is the mutant.

    Its `results` stay those of the comparison that it was made from.
    """
    with ExitStack() as stack:
        other = copy.copy(comparison)
        other.old = comparison.new
        other.runners = comparison.new, _Mutated(comparison, mutant, stack)
        yield other


class _Mutated:
    """Swaps the mutant into the new code's session, or else starts a session that has it."""

    def __init__(self, comparison: Comparison, mutant: Mutant, stack: ExitStack) -> None:
        self._comparison, self._mutant, self._stack = comparison, mutant, stack
        self._can_swap = not needs_import(comparison.scope, mutant)
        self._session: Session | None = None

    def records(self, jobs: Sequence[Message]) -> list[Message]:
        comparison, edit = self._comparison, self._mutant.edit
        if self._can_swap:
            swap = edit.model_dump(include={"file", "start", "end", "text"})
            spawners = comparison.scope.engine.trace.spawners
            records = comparison.new.records(
                [{**job, "edit": swap, "disk": job["test"] in spawners} for job in jobs]
            )
            if not any(record.get("unswappable") for record in records):
                return records
            self._can_swap = False
        self._session = self._session or self._stack.enter_context(
            comparison.session_for(Patch.of(edit))
        )
        return self._session.records(jobs)


def differences_under(
    mutated: Comparison, scenarios: Sequence[Scenario], shared: bool = False
) -> Iterator[Difference]:
    """Where a comparison that `against` gave shows the mutant to differ. It runs only as asked."""
    start, size = 0, 1
    while batch := scenarios[start : start + size]:
        records = mutated.runners[1].records([mutated.job(each, shared=shared) for each in batch])
        for scenario, record in zip(batch, records, strict=True):
            real, unsteady = mutated.results[scenario].new, mutated.unsteady[scenario.test]
            found = differences(scenario, real, run_in(record), unsteady)
            yield from (each for each in found if not (each.old.crashed and each.new.crashed))
        start, size = start + size, min(5 * size, 50)


def needs_import(scope: Scope, mutant: Mutant) -> bool:
    """Whether swapping a mutant into a running pytest would come too late."""
    return mutant.import_time or scope.runs_only_on_import(mutant.file, [mutant.line])


def reaching(
    comparison: Comparison, mutant: Mutant, most: int, texts: Collection[str] = ()
) -> list[Scenario]:
    """Scenarios that enter a mutant's function, one for each path before a second of any.

    If some have a mark with one of the `texts`, only those are given.
    """
    prefix = f"{mutant.file}|{mutant.function}|"
    ways: dict[frozenset[str], list[Scenario]] = {}
    for scenario, result in comparison.results.items():
        if result.reaching and not scenario.is_out_of_domain:
            marks = frozenset(m for step in result.new for m in step.marks if m.startswith(prefix))
            ways.setdefault(marks, []).append(scenario)
    sought = {f"{text}{outcome}" for text in texts for outcome in ("", "|True", "|False")}
    groups = [g for marks, g in ways.items() if any(m.split("|", 3)[-1] in sought for m in marks)]
    groups = groups or [group for marks, group in ways.items() if marks] or list(ways.values())
    share = most // max(1, len(groups)) + 1
    rows = [spread(group, share) for group in groups]
    return [row[place] for place in range(share) for row in rows if place < len(row)][:most]
