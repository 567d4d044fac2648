"""The behaviour check: runs the same scenarios on two versions, and accounts for every difference.

Suppose that archived notes should answer 410, and that a change brings this code and a test:

    if note is None:                      if note is None or note["archived"]:
        return 404            became          return 410

    def test_archived_is_gone(client):
        assert client.get("/notes/2").status_code == 410

All tests pass, but an unknown note now answers 410 too. The check finds that in four steps.

1. Vary the tests (`scenarios.exploring`). A scenario is a test whose assertions have become
   observations, and which may have other literals or steps. One of them gets "/notes/29".
2. Run each scenario on both versions, and compare what every step gave, raised, printed and left
   behind (`scenarios.records`). Both "/notes/2" and "/notes/29" differ.
3. Test the comparison itself (`_blind_spots`). Agreement on a thousand inputs means nothing if they
   all missed the change, or if its effect lies where nothing looks. So it has to reach every
   changed function, find the difference that the change's own test proves, and tell most mutants
   of the changed lines from the real code. Otherwise the result is "not measured".
4. Account for each difference (`accounting`). The change's own tests, those that fail before it and
   pass with it, show what it is for: a 200 becomes a 410. A 404 that becomes a 410 is unlike that,
   so it is unexplained.

Unexplained differences are grouped by cause. One of each group is repeated in a process of its own,
shrunk, and written as a test that passes on the old code and fails on the new (`findings`). That
gives the finding:

    After `response = client.get('/notes/29')`, `response.status_code` was 404, and is now 410.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
from traceback_bot.verify.behaviour.accounting import LATER, PATH, Accounts, Cause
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

_MOST_MUTANTS = 10
_MOST_ON_IMPORT = 3  # each needs pytest to start again
_SCENARIOS_A_MUTANT = 30

_NO_SANDBOX = "Old and new were not compared: varied tests run only in a sandbox."
_MOST_FINDINGS = 4
_MOST_ALIKE = 3  # findings with the same headline
_MOST_CAUSES = 10  # that are looked into
_TRIES = 3  # for each cause
_MOST_ASKED_ROWS = 3
_MOST_KNOWN = 8  # calls of the examples and tests, which a question must not repeat
_TOO_SHORT_FOR_A_HASH = 8  # characters; also for the items of a set
_MOST_OWN_TESTS = 120


@dataclass(frozen=True)
class ChangeToCheck:
    """Two versions that have the same tests, and what is known of the change's purpose."""

    before: Patch
    after: Patch
    files: Sequence[str]  # the source and data in which they differ
    tests: Sequence[str]  # the change's own, which fail before and pass after
    shown: Sequence[Example]  # examples that its author saw
    sealed: Sequence[Example]  # examples that its author never saw
    baseline: Baseline
    is_one_case: bool = False  # it answers a bug report, and has no author's tests; see `Accounts`
    suggested: str = ""  # a module of further tests to run and vary
    intended: Sequence[str] = ()  # the ids of findings that a person has said were meant

    @property
    def examples(self) -> list[Example]:
        return [*self.shown, *self.sealed]


def check_behaviour(workspace: Workspace, change: ChangeToCheck) -> HeldOut:
    if not workspace.may_run_generated:
        return HeldOut(blind=(_NO_SANDBOX,), not_checked=(_NO_SANDBOX,))
    scope = Scope(workspace, change.before, change.after, change.files, change.baseline)
    own_tests, calls = change.tests, [each.call for each in change.examples]
    mutants = _sample_mutants(scope, scope.seeds(own_tests[:8]))
    killers = [test for test in mutants.values() if test and "::" in test]
    varied = scope.seeds(list(dict.fromkeys([*own_tests[:8], *killers])))
    studied = [*varied, *spread(own_tests, _MOST_OWN_TESTS)]
    others = scope.others(varied, own_tests)

    with open_comparison(scope, [*studied, *others], change.suggested) as comparison:
        Explorer(comparison, scope.seed).explore(varied, others, calls)
        asked = _asked_for(comparison, own_tests)
        # A test that the old code cannot even collect proves a difference too.
        saw_own = bool(asked) or any(test not in comparison.old.tests for test in own_tests)
        blind = tuple(_blind_spots(comparison, mutants, own_tests, saw_own))
        # With no idea of what the tests ask for, every difference would be a finding.
        can_account = saw_own or not own_tests
        unexplained, meant = _account(comparison, change, asked) if can_account else ([], [])
        asked_rows = [show(comparison, each).drift for each in _firsts(asked)[:_MOST_ASKED_ROWS]]
        beyond = _beyond(comparison, asked) if change.is_one_case and not unexplained else None

    intended = tuple(as_finding(scope, each, try_for_real(scope, each)) for each in meant)
    unexplained = [each for each in unexplained if finding_id(scope, each) not in change.intended]
    tried = [(e, try_for_real(scope, e, answerable=not change.is_one_case)) for e in unexplained]
    findings = [(each, as_finding(scope, each, trial)) for each, trial in tried if trial.stands]
    blind += tuple(
        f"A difference was seen that no test shows: {sentence(each)}"
        for each, trial in tried
        if not trial.stands and not trial.is_noise
    )
    inputs = sum(bool(result.reaching) for result in comparison.results.values())
    unasked = tuple(each.drift for each, _ in findings)
    return HeldOut(
        ran=inputs > 0,
        failures=tuple(as_failure(*pair) for pair in findings if pair[1].kind == "likely_bug"),
        drift=tuple(dict.fromkeys([*asked_rows, *unasked, *(each.drift for each in meant)])),
        methods=("drift",) if inputs else (),
        inputs=inputs,
        unreached=_unreached(comparison),  # afresh, as accounting has run some scenarios again
        blind=blind,
        unasked=unasked,
        findings=tuple(found for _, found in findings),
        intended=intended,
        beyond=beyond,
    )


def _asked_for(comparison: Comparison, own_tests: Sequence[str]) -> list[Difference]:
    """The differences that the change's own tests and the examples show, as they were written."""
    written = (comparison.written[test] for test in own_tests if test in comparison.written)
    scenarios = (*written, *comparison.examples)
    return [each for scenario in scenarios for each in comparison.results[scenario].differences]


def _firsts(found: Sequence[Difference]) -> list[Difference]:
    """Those that come first in their scenario."""
    return [each for each in found if not each.follows_another]


def _sample_mutants(scope: Scope, likely: Sequence[str]) -> dict[Mutant, str | None]:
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


def _blind_spots(
    comparison: Comparison,
    mutants: dict[Mutant, str | None],
    own_tests: Sequence[str],
    saw_own: bool,
) -> Iterator[str]:
    """Why the comparison may have missed differences, in sentences. Nothing if it is sensitive.

    `saw_own` says that it found the difference which the change's own tests prove.
    """
    if comparison.problem:
        yield f"Old and new could not be compared: {comparison.problem}."
        return
    if missed := _unreached(comparison):
        yield f"No scenario reached the change in {some(missed)}; add a test that runs it."
    elif not any(result.reaching for result in comparison.results.values()):
        yield "No scenario reached the change; add a test that runs it."
    elif own_tests and not saw_own:
        yield f"The comparison does not see the difference that {own_tests[0]} proves."
    elif mutants:
        told = sum(_tells_apart(comparison, mutant, killer) for mutant, killer in mutants.items())
        if 2 * told <= len(mutants) and told < len(mutants):
            sample = count(len(mutants), "mutant")
            yield f"The comparison tells only {told} of {sample} of the change from the real code."
    elif not any(result.differences for result in comparison.results.values()):
        yield "The change has no mutant and no test, so nothing shows that the comparison can see."


def _unreached(comparison: Comparison) -> tuple[str, ...]:
    """The changed functions and data files that no scenario reached, as far as marks can tell."""
    scope, trace = comparison.scope, comparison.scope.engine.trace
    ran = {scenario.test for scenario in comparison.results}
    hidden = {file for file in scope.sources if trace.indirect_tests(file) & ran}
    functions = [
        f"{each.file}::_" if each.qualname == "_" else each.qualname
        for each in scope.to_compare
        if each.file not in hidden and each not in scope.run_on_import
        if not comparison.reaches(key_of(each))
    ]
    files = [
        file
        for file in scope.data
        if file not in trace.data_readers and scope.workspace.read(file, scope.before) is not None
        if not any(comparison.reaches(key_of(each)) for each in scope.readers_of(file))
    ]
    return *dict.fromkeys(functions), *files


def _tells_apart(comparison: Comparison, mutant: Mutant, killer: str | None) -> bool:
    """Whether some scenario differs under the mutant. The test that kills it is tried first."""
    first = [comparison.written[killer]] if killer in comparison.written else []
    first = [each for each in first if each in comparison.results]
    scenarios = list(dict.fromkeys([*first, *reaching(comparison, mutant, _SCENARIOS_A_MUTANT)]))
    with against(comparison, mutant) as mutated:
        return any(islice(differences_under(mutated, scenarios), 1))


def _account(
    comparison: Comparison, change: ChangeToCheck, asked: Sequence[Difference]
) -> tuple[list[Shown], list[Shown]]:
    """The differences that nothing explains, and those that a person has said were meant.

    Such an answer explains all that is like its difference, as a test would. So each one starts
    the accounting again.
    """
    scope = comparison.scope
    meant: list[Shown] = []
    while True:
        explained = [*asked, *(each.difference for each in meant)]
        accounts = Accounts(comparison, explained, change.is_one_case)
        unexplained = list(islice(_unexplained(comparison, accounts), _MOST_FINDINGS))
        waiting = set(change.intended).difference(finding_id(scope, each) for each in meant)
        answered = [each for each in unexplained if finding_id(scope, each) in waiting]
        if not answered:
            return unexplained, meant
        meant += answered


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
        edits = told.setdefault(_headline(cause, groups[cause][0]), [])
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
        turns[gist := _headline(cause, groups[cause][0])] += 1
        return turns[gist] > 1 or not is_likely_bug(groups[cause][0]), turns[gist]

    return {cause: _from_each_test(groups[cause]) for cause in sorted(groups, key=turn)}


def _headline(cause: Cause, found: Difference) -> tuple[object, ...]:
    """What a reader takes from a finding: where it is, and how each version ends."""
    return cause.function, is_likely_bug(found), _error_names(found), found.code("new")


def _error_names(found: Difference) -> tuple[str | None, ...]:
    return tuple(step.error.name if step.error else None for step in (found.old, found.new))


def _from_each_test(found: Sequence[Difference]) -> list[Difference]:
    """Reorders them so that each test has a turn before any has a second.

    One test's differences may all come from its being unsteady.
    """
    turns: Counter[str] = Counter()

    def turn(each: Difference) -> int:
        turns[each.scenario.test] += 1
        return turns[each.scenario.test]

    return sorted(found, key=turn)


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
    """The difference, shrunk and repeated, if it still counts.

    It does not if it fails to repeat, only follows from an earlier one, or gives the old code an
    iterator that it could not take.
    """
    if not _steady(comparison, found):
        return None
    if "iterator" in found.scenario.tags and not witness.took_its_iterators(comparison, found):
        return None

    def is_alike(simpler: Difference) -> bool:
        """Whether it has the same cause. Its path may be shorter, if a text gets the same edit."""
        other = accounts.cause(simpler)
        is_same_edit = not cause.path or edit_within_a_text(simpler) == edit_within_a_text(found)
        return other is not None and other[:3] == cause[:3] and is_same_edit

    def is_excuse(simpler: Difference) -> bool:
        """Whether it shows that the new path or argument made no difference to the result."""
        return cause.rule in (PATH, "argument") and accounts.is_explained(simpler)

    small = witness.shrunk(comparison, found, is_alike, is_excuse)
    if small is None or (
        small.follows_another and accounts.asks_for_something and cause.rule != LATER
    ):
        return None
    steady = _steady(comparison, small)
    return steady if steady and accounts.cause(steady) else None


def _steady(comparison: Comparison, found: Difference) -> Difference | None:
    """What is left of a difference when it is repeated, and run in another copy."""
    again = witness.repeats(comparison, found)
    return again and witness.in_any_copy(comparison, again)


def _beyond(comparison: Comparison, asked: Sequence[Difference]) -> Drift | None:
    """Another input whose result a repair changed, for a question to a person.

    The best is repeatable, plain, and unlike the examples. Nobody can say what a hash or the order
    of a set should be, so a result that depends on one is passed over.
    """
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
        steady = _steady(comparison, each)
        if steady and (row := show(comparison, steady).drift).call not in known:
            sides = (steady, comparison.scope.before), (steady.reversed(), comparison.scope.after)
            is_wordy = any(len(text) > _TOO_SHORT_FOR_A_HASH for text in (row.before, row.after))
            if not is_wordy or not any(witness.turns_on_hashing(comparison, *s) for s in sides):
                return row
    return None
