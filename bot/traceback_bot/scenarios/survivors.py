"""Looks for scenarios that tell surviving mutants from the real code.

The code with several of the mutants in it stands in for the old version. So the mutated statements
are marked as changed ones are, and scenarios are grown towards them. Only the real code runs then.
Each mutant afterwards runs the scenarios that reached its own statement.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager

from traceback_bot.domain.mutant import Mutant, together
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.scenarios.comparison import Comparison, open_comparison
from traceback_bot.scenarios.exploring import Explorer
from traceback_bot.scenarios.mutants import against, differences_under, reaching
from traceback_bot.scenarios.records import Difference, Scenario
from traceback_bot.scenarios.scope import Scope
from traceback_bot.workspace.lab import Lab

_FUNCTIONS_AT_A_TIME = 6
_MOST_SCENARIOS = 300  # for a mutant, before any are made for it alone
_PARENTS = 12
_FURTHER_WORK = 80


class Hunt:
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
        lab, patch = self.real.scope.lab, self.real.scope.after
        text, other = (lab.read(mutant.file, p) for p in (patch, patch + Patch.of(mutant.edit)))
        return set(lab.ask("scenarios.own_marks", text=text, other=other, name=mutant.function))


def hunts(
    lab: Lab,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    examples: Sequence[Example],
) -> Generator[Hunt, None, None]:
    """Each is good until the next is taken."""
    for group in _groups(mutants):
        scope = Scope(lab, patch + together(group), patch, [group[0].file], baseline)
        varied = scope.seeds([])
        others = scope.others(varied, ())
        with open_comparison(scope, [*varied, *others], new_alone=True) as real:
            explorer = Explorer(real, scope.seed)
            explorer.explore(varied, others, [each.call for each in examples])
            yield Hunt(real, explorer, group)


def _groups(mutants: Sequence[Mutant]) -> Iterator[list[Mutant]]:
    files: dict[str, dict[str, list[Mutant]]] = {}
    for mutant in mutants:
        files.setdefault(mutant.file, {}).setdefault(mutant.function, []).append(mutant)
    for functions in (list(each.values()) for each in files.values()):
        for start in range(0, len(functions), _FUNCTIONS_AT_A_TIME):
            yield [m for own in functions[start : start + _FUNCTIONS_AT_A_TIME] for m in own]


def _plainest_first(scenario: Scenario) -> tuple[int, ...]:
    return len(scenario.fixtures), len(scenario.tags), len(scenario.code)
