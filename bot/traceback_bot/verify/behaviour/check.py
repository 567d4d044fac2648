"""The four steps of the behaviour check, from scenarios to findings.

Agreement on a thousand inputs means nothing if they all missed the change, or if its effect lies
where nothing looks. So the comparison is tried on differences that are known to be there: the one
that the change's own test proves, and mutants of the changed lines.

1. The project's tests and the report's examples are varied, and run on the old and the new code.
2. Each step's result, error, output and side effects are observed.
3. The comparison has to show that it can see (`sight`).
4. Each difference that no test of the change asks for is a finding (`accounting`).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.finding import Drift, HeldOut
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import count, some
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison, open_comparison
from traceback_bot.scenarios.exploring import Explorer
from traceback_bot.scenarios.records import Difference, Scenario
from traceback_bot.scenarios.scope import Scope, key_of
from traceback_bot.scenarios.survivors import against, differences_under, needs_import, reaching
from traceback_bot.verify.behaviour.accounting import LATER, Accounts, Cause
from traceback_bot.verify.behaviour.findings import (
    Shown,
    as_failure,
    as_finding,
    asserting_the_new,
    finding_id,
    sentence,
    show,
    try_for_real,
)
from traceback_bot.verify.behaviour.shapes import edit_within_a_text, is_likely_bug
from traceback_bot.workspace.syntax import mutants_of_change
from traceback_bot.workspace.workspace import Workspace

# Proves the instrument: a comparison counts only if it shows that it can see.

_MOST_MUTANTS = 10
_MOST_ON_IMPORT = 3  # each needs pytest to start again
_SCENARIOS_A_MUTANT = 30


def trial_mutants(scope: Scope, likely: Sequence[str]) -> dict[Mutant, str | None]:
    """A sample of the changed lines' mutants, each with a test that kills it if there is one.

    The `likely` tests are tried first.
    """
    found = mutants_of_change(scope.workspace, scope.before, scope.after, scope.sources)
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
        if file not in trace.data_readers and scope.workspace.read(file, scope.before) is not None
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


NO_SANDBOX = "Old and new were not compared: varied tests run only in a sandbox."
_MOST_FINDINGS = 4
_MOST_ALIKE = 3
_MOST_CAUSES = 10  # that are looked into
_TRIES = 3  # for each cause
_MOST_ASKED_ROWS = 3
_MOST_KNOWN = 8
_TOO_SHORT_FOR_A_HASH = 8  # characters; also for the items of a set
_MOST_OWN_TESTS = 120


def check_behaviour(
    workspace: Workspace,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    own_tests: Sequence[str],
    examples: Sequence[Example],
    baseline: Baseline,
    is_one_case: bool = False,
    suggested: str = "",
    intended: Sequence[str] = (),
) -> HeldOut:
    """Compares two versions that have the same tests, and differ in the source and data `files`.

    `own_tests` fail before and pass after. They and the `examples` say what the change is for.
    `Accounts` explains `is_one_case`. `suggested` is a module of further tests to run and vary.
    `intended` are the ids of findings that a person has said were meant.
    """
    if not workspace.may_run_generated:
        return HeldOut(blind=(NO_SANDBOX,), not_checked=(NO_SANDBOX,))
    scope = Scope(workspace, before, after, files, baseline)
    mutants = trial_mutants(scope, scope.seeds(own_tests[:8]))
    killers = [test for test in mutants.values() if test and "::" in test]
    varied = scope.seeds(list(dict.fromkeys([*own_tests[:8], *killers])))
    studied = [*varied, *spread(own_tests, _MOST_OWN_TESTS)]
    others = scope.others(varied, own_tests)
    with open_comparison(scope, [*studied, *others], suggested) as comparison:
        Explorer(comparison, scope.seed).explore(varied, others, [each.call for each in examples])
        asked = _asked_for(comparison, own_tests)
        is_new = any(test not in comparison.old.tests for test in own_tests)
        blind = tuple(blind_spots(comparison, mutants, own_tests, bool(asked) or is_new))
        # With no idea of what was meant, every difference would be a finding.
        can_account = bool(asked) or is_new or not own_tests
        unexplained: list[Shown] = []
        meant: list[Shown] = []
        while can_account:
            accounts = Accounts(comparison, [*asked, *(e.difference for e in meant)], is_one_case)
            unexplained = list(islice(_unexplained(comparison, accounts), _MOST_FINDINGS))
            # An answer explains all that is like its difference, as a test would.
            waiting = set(intended).difference(finding_id(scope, each) for each in meant)
            answered = [each for each in unexplained if finding_id(scope, each) in waiting]
            if not answered:
                break
            meant += answered
        rows = [show(comparison, each).drift for each in _firsts(asked)[:_MOST_ASKED_ROWS]]
        is_settled = is_one_case and not unexplained
        beyond = _beyond(comparison, asked) if is_settled else None
    settled = [as_finding(scope, each, try_for_real(scope, each)) for each in meant]
    unexplained = [each for each in unexplained if finding_id(scope, each) not in intended]
    tried = [(each, try_for_real(scope, each, answerable=not is_one_case)) for each in unexplained]
    findings = [(each, as_finding(scope, each, trial)) for each, trial in tried if trial.stands]
    blind += tuple(
        f"A difference was seen that no test shows: {sentence(each)}"
        for each, trial in tried
        if not trial.stands and not trial.is_noise
    )
    inputs = sum(bool(result.reaching) for result in comparison.results.values())
    return HeldOut(
        ran=inputs > 0,
        failures=tuple(as_failure(*pair) for pair in findings if pair[1].kind == "likely_bug"),
        drift=tuple(
            dict.fromkeys(
                [*rows, *(each.drift for each, _ in findings), *(each.drift for each in meant)]
            )
        ),
        methods=("drift",) if inputs else (),
        inputs=inputs,
        unreached=unreached(comparison),
        blind=blind,
        unasked=tuple(each.drift for each, _ in findings),
        findings=tuple(found for _, found in findings),
        intended=tuple(settled),
        beyond=beyond,
    )


def _asked_for(comparison: Comparison, own_tests: Sequence[str]) -> list[Difference]:
    written = (comparison.written[test] for test in own_tests if test in comparison.written)
    scenarios = (*written, *comparison.examples)
    return [each for scenario in scenarios for each in comparison.results[scenario].differences]


def _firsts(found: Sequence[Difference]) -> list[Difference]:
    return [each for each in found if not each.follows_another]


def _beyond(comparison: Comparison, asked: Sequence[Difference]) -> Drift | None:
    """The difference that is most worth a question: repeatable, plain, and unlike those asked."""
    known = {show(comparison, each).drift.call for each in _firsts(asked)[:_MOST_KNOWN]}
    results = {each.changes[:1] for each in asked}
    ways = {each.new.marks for each in asked}
    found = [
        each
        for result in comparison.results.values()
        for each in result.differences[:1]
        if each not in asked and each.scenario.tags <= {"garbled", "named"}
        if not each.new.crashed and not any(step.error for step in each.old_run[:-1])
    ]

    def best_first(each: Difference) -> tuple[object, ...]:
        scenario = each.scenario
        needs_its_test = scenario.test != comparison.blank  # so an answer could not repeat it
        is_familiar = each.new.marks in ways, each.changes[:1] in results
        return needs_its_test, len(scenario.tags), *is_familiar, len(each.old_run)

    for each in sorted(found, key=best_first)[:_MOST_CAUSES]:
        steady = witness.repeats(comparison, each)
        if steady and (row := show(comparison, steady).drift).call not in known:
            sides = (steady, comparison.scope.before), (steady.reversed(), comparison.scope.after)
            is_wordy = any(len(text) > _TOO_SHORT_FOR_A_HASH for text in (row.before, row.after))
            if not is_wordy or not any(witness.turns_on_hashing(comparison, *s) for s in sides):
                return row
    return None


def _unexplained(comparison: Comparison, accounts: Accounts) -> Iterator[Shown]:
    """A small, repeatable difference for each cause, likely bugs first."""
    suspects = _by_cause(comparison, accounts, comparison.results).values()
    scenarios = [
        each.scenario
        for group in islice(suspects, 3 * _MOST_CAUSES)
        for each in group[: _TRIES + 1]
    ]
    comparison.compare_alone(scenarios)
    groups = _by_cause(comparison, accounts, dict.fromkeys(scenarios))
    told: dict[object, list[object]] = {}
    for cause in islice(groups, _MOST_CAUSES):
        edits = told.setdefault(_gist(cause, groups[cause][0]), [])
        for each in groups[cause][:_TRIES]:
            # Only another edit to a text says more of a function that has been reported.
            edit = edit_within_a_text(each)
            if edits and (edit is None or edit in edits or len(edits) == _MOST_ALIKE):
                continue
            if small := _confirmed(comparison, accounts, cause, each):
                edits.append(edit)
                shown = show(comparison, small, cause, accounts.change_to_show(small, cause))
                is_bug = accounts.is_a_new_fault(small)
                as_now = None if is_bug else asserting_the_new(comparison, shown)
                yield replace(shown, is_bug=is_bug, as_now=as_now)
                break


def _gist(cause: Cause, found: Difference) -> tuple[object, ...]:
    return cause.function, is_likely_bug(found), _error_names(found), found.code("new")


def _by_cause(
    comparison: Comparison, accounts: Accounts, scenarios: Iterable[Scenario]
) -> dict[Cause, list[Difference]]:
    """The scenarios' unexplained differences, the plainest first."""
    found = (each for scenario in scenarios for each in comparison.results[scenario].differences)
    groups: defaultdict[Cause, list[Difference]] = defaultdict(list)
    for each in sorted(found, key=_plainest_first):
        if cause := accounts.cause(each):
            groups[cause].append(each)
    turns: Counter[object] = Counter()

    def turn(cause: Cause) -> tuple[bool, int]:
        """Each function and outcome has a turn before any has a second."""
        turns[gist := _gist(cause, groups[cause][0])] += 1
        return turns[gist] > 1 or not is_likely_bug(groups[cause][0]), turns[gist]

    return {cause: _from_each_test(groups[cause]) for cause in sorted(groups, key=turn)}


def _from_each_test(found: Sequence[Difference]) -> list[Difference]:
    """Each test has a turn before any has a second, since one may only be unsteady."""
    turns: Counter[str] = Counter()

    def turn(each: Difference) -> int:
        turns[each.scenario.test] += 1
        return turns[each.scenario.test]

    return sorted(found, key=turn)


def _error_names(found: Difference) -> tuple[str | None, ...]:
    return tuple(step.error.name if step.error else None for step in (found.old, found.new))


def _plainest_first(found: Difference) -> tuple[object, ...]:
    scenario = found.scenario
    size = len(found.old_run) + 3 * len(scenario.fixtures)
    return (
        not is_likely_bug(found),
        len(scenario.tags),
        found.follows_another,
        size,
        len(scenario.code),
    )


def _confirmed(
    comparison: Comparison, accounts: Accounts, cause: Cause, found: Difference
) -> Difference | None:
    """None if it does not repeat, only follows from an earlier one, or misuses the old code."""
    if witness.repeats(comparison, found) is None:
        return None
    if "iterator" in found.scenario.tags and not witness.took_its_iterators(comparison, found):
        return None

    def is_alike(simpler: Difference) -> bool:
        """It may take a shorter way, as long as it makes the same edit to a text."""
        other = accounts.cause(simpler)
        is_same_edit = not cause.way or edit_within_a_text(simpler) == edit_within_a_text(found)
        return other is not None and other[:3] == cause[:3] and is_same_edit

    def is_excuse(simpler: Difference) -> bool:
        """A new way through the code that makes no difference to the result is no cause."""
        return cause.rule in ("way", "argument") and accounts.is_explained(simpler)

    small = witness.shrunk(comparison, found, is_alike, is_excuse)
    if small is None or (
        small.follows_another and accounts.asks_for_something and cause.rule != LATER
    ):
        return None
    steady = witness.repeats(comparison, small)
    return steady if steady and accounts.cause(steady) else None
