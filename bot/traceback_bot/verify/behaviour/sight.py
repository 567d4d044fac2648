"""Proves the instrument: a comparison counts only if it shows that it can see.

Agreement on a thousand inputs means nothing if they all missed the change, or if its effect lies
where nothing looks. So the comparison is tried on differences that are known to be there: the one
that the change's own test proves, and mutants of the changed lines.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.phrases import count, some
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.mutants import against, differences_under, needs_import, reaching
from traceback_bot.scenarios.scope import Scope, key_of
from traceback_bot.workspace.syntax import mutants_of_change

_MOST_MUTANTS = 10
_MOST_ON_IMPORT = 3  # each needs pytest to start again
_SCENARIOS_A_MUTANT = 30


def trial_mutants(scope: Scope, likely: Sequence[str]) -> dict[Mutant, str | None]:
    """A sample of the changed lines' mutants, each with a test that kills it if there is one.

    The `likely` tests are tried first.
    """
    found = mutants_of_change(scope.lab, scope.before, scope.after, scope.sources)
    swappable = [mutant for mutant in found if not needs_import(scope, mutant)]
    sample = spread(swappable, _MOST_MUTANTS)
    sample = sample or spread(found, _MOST_ON_IMPORT)

    def killer(mutant: Mutant) -> str | None:
        tests = scope.in_telling_order(likely, mutant.file, mutant.line)
        return scope.engine.first_killer(Patch.of(mutant.edit), tests)

    return {mutant: killer(mutant) for mutant in sample}


def unreached(comparison: Comparison) -> tuple[str, ...]:
    """The changed functions and data files that no scenario reached, as far as marks can tell."""
    scope, trace = comparison.scope, comparison.scope.engine.trace
    ran = {scenario.test for scenario in comparison.results}
    hidden = {file for file in scope.sources if trace.onlookers(file) & ran}
    functions = [
        each.qualname
        for each in scope.to_compare
        if each.file not in hidden and each not in scope.run_on_import
        if not comparison.reached(key_of(each))
    ]
    files = [
        file
        for file in scope.data
        if file not in trace.data_readers and scope.lab.read(file, scope.before) is not None
        if not any(comparison.reached(key_of(each)) for each in scope.readers_of(file))
    ]
    return *functions, *files


def blind_spots(
    comparison: Comparison,
    mutants: dict[Mutant, str | None],
    own_tests: Sequence[str],
    saw_own: bool,
) -> Iterator[str]:
    """Why the comparison has not shown that it can see, in sentences."""
    if comparison.problem:
        yield f"Old and new could not be compared: {comparison.problem}."
        return
    if missed := unreached(comparison):
        yield f"No scenario reached the change in {some(missed)}; add a test that runs it."
    elif not any(result.reaching for result in comparison.results.values()):
        yield "No scenario reached the change; add a test that runs it."
    elif own_tests and not saw_own:
        yield f"The comparison does not see the difference that {own_tests[0]} proves."
    elif mutants:
        told = sum(_is_told(comparison, mutant, killer) for mutant, killer in mutants.items())
        if 2 * told <= len(mutants) and told < len(mutants):
            sample = count(len(mutants), "mutant")
            yield f"The comparison tells only {told} of {sample} of the change from the real code."
    elif not any(result.differences for result in comparison.results.values()):
        yield "The change has no mutant and no test, so nothing shows that the comparison can see."


def _is_told(comparison: Comparison, mutant: Mutant, killer: str | None) -> bool:
    first = [comparison.written[killer]] if killer in comparison.written else []
    first = [each for each in first if each in comparison.results]
    scenarios = list(dict.fromkeys([*first, *reaching(comparison, mutant, _SCENARIOS_A_MUTANT)]))
    with against(comparison, mutant) as mutated:
        return any(islice(differences_under(mutated, scenarios), 1))
