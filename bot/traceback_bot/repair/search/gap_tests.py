"""Closes gaps without a model: an input that tells a survivor from the code becomes a test.

Examples that someone wrote go first. Direct calls come next, since thousands cost little and make
the plainest tests. Varied tests get the survivors that are left, such as those that need a fixture,
a file or an earlier step.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from traceback_bot.calls import check_examples
from traceback_bot.calls.running import Version
from traceback_bot.calls.survivors import InputSearch
from traceback_bot.calls.witness import Witness
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.repair.interface import GapBrief, GapOffer
from traceback_bot.repair.search.gap_values import Pin, Vocabulary, pin_for
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import Change, Difference
from traceback_bot.scenarios.survivors import scenario_searches
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import (
    example_as_test,
    name_for_call,
    name_for_difference,
    name_for_mutant,
)
from traceback_bot.writing.merging import merged, shape_of

_VARIED_TRIES = 3
_MOST_TRIED_AGAIN = 8  # earlier tests, on each later mutant
_LONGEST_VALUE = 200
_UNMEANT = frozenset({"odd", "huge", "iterator", "slow"})

_TRIES = 6
_MOST_FOR_EXAMPLES = 40  # survivors
_MOST_ROWS = 12
_OTHER_HASH_SEEDS = (1, 2, 3)
_SHARE_OF_TIME = 0.7  # the rest is for proving the tests


@dataclass
class _VariedTest:
    found: Difference
    change: Change | None  # what it asserts, unless that is an error
    name: str
    code: str
    beside: str  # the test that it was made from; empty for a direct call, which stands alone
    mutants: list[Mutant] = field(default_factory=list)


@dataclass
class _Draft:
    name: str
    code: str
    mutants: list[Mutant]
    beside: str = ""


@dataclass
class _Test:
    pin: Pin
    mutants: list[Mutant] = field(default_factory=list)


def close_gaps(workspace: Workspace, brief: GapBrief) -> tuple[GapOffer, ...]:
    """Writes a test for each survivor that no earlier one kills, and joins similar tests."""
    if not workspace.may_run_generated:
        workspace.not_checked.append("Gaps were left open: generated inputs run only in a sandbox.")
        return ()
    vocabulary = Vocabulary(workspace, brief.patch, {mutant.file for mutant in brief.survivors})
    drafts = list(_from_examples(workspace, brief))
    survivors = _left(brief.survivors, drafts)
    input_search = InputSearch(workspace, brief.patch, survivors, brief.baseline, brief.examples)
    reserve = workspace.clock.remaining() * (1 - _SHARE_OF_TIME)
    tests: list[_Test] = []
    missed: list[tuple[Mutant, int]] = []  # each with how many tests there were then
    for done, mutant in enumerate(survivors):
        if workspace.clock.remaining() < reserve:
            untried = len(survivors) - done
            workspace.not_checked.append(
                f"Time ran out before {untried} survivors were tried for a test."
            )
            break
        workspace.progress(done, len(survivors), mutant.function)
        pair = input_search.pair(mutant)
        if not _joins_a_test(tests, pair.b, mutant):
            if pin := _pin(input_search, mutant, vocabulary):
                tests.append(_Test(pin, [mutant]))
            else:
                missed.append((mutant, len(tests)))
    for mutant, tried in missed:
        _joins_a_test(tests[tried:], input_search.pair(mutant).b, mutant)
    for test in _repeatable(Version(workspace, brief.patch), tests):
        name = name_for_mutant(test.pin.name, test.mutants[0])
        drafts.append(_Draft(name, test.pin.as_test(name), test.mutants))
    left = _left(survivors, drafts)
    varied = _varied_tests(
        workspace, brief, left, vocabulary, lambda: workspace.clock.remaining() >= reserve
    )
    drafts += [_Draft(each.name, each.code, each.mutants, each.beside) for each in list(varied)]
    uses_pytest = any("pytest" in (workspace.read(file) or "") for file in _test_modules(brief))
    return tuple(map(_offer, _joined(drafts, vocabulary, uses_pytest)))


def _from_examples(workspace: Workspace, brief: GapBrief) -> Iterator[_Draft]:
    """The report's and the planner's examples that the code meets and a survivor does not."""
    exact = [example for example in brief.examples if example.expect.asserts_result]
    checked = zip(exact, check_examples(workspace, brief.patch, exact), strict=True)
    examples = [example for example, outcome in checked if outcome.met]
    kills: dict[int, list[Mutant]] = {}
    for mutant in brief.survivors[:_MOST_FOR_EXAMPLES] if examples else ():
        outcomes = check_examples(workspace, brief.patch + Patch.of(mutant.edit), examples)
        failing = [n for n, outcome in enumerate(outcomes) if not outcome.met]
        for number in sorted(failing, key=lambda n: n not in kills)[:1]:
            kills.setdefault(number, []).append(mutant)
    for number, mutants in kills.items():
        example = examples[number]
        name = name_for_call(example.call.expression, example.expect)
        name = name_for_mutant(name, mutants[0])
        yield _Draft(name, example_as_test(name, [example]), mutants)


def _left(survivors: Sequence[Mutant], drafts: Sequence[_Draft]) -> list[Mutant]:
    killed = {mutant for draft in drafts for mutant in draft.mutants}
    return [mutant for mutant in survivors if mutant not in killed]


def _joins_a_test(tests: list[_Test], mutated: Version, mutant: Mutant) -> bool:
    """Adds the mutant to a nearby test that kills it, if there is one."""
    near = [test for test in tests if test.mutants[0].file == mutant.file]
    near = sorted(near, key=lambda test: abs(test.mutants[0].line - mutant.line))[:25]
    outcomes = mutated.run([test.pin.input for test in near], max_hangs=1)
    for test, seen in zip(near, outcomes, strict=True):
        pin = test.pin
        if pin.fails_on(seen) and pin.fails_on(mutated.run([pin.input], seconds=1)[0]):
            test.mutants.append(mutant)
            return True
    return False


def _pin(input_search: InputSearch, mutant: Mutant, vocabulary: Vocabulary) -> Pin | None:
    """Finds an assertion that kills the mutant.

    It tries inputs that could be meant first, and different kinds before more of one kind.
    """
    pair, differences = input_search.pair(mutant), input_search.search(mutant).differences

    def is_pure(found: Witness) -> bool:
        return not pair.a.run([found.input], purity=True)[0].impure

    def is_meant(found: Witness) -> bool:
        code = f"{found.input.setup}\n{found.input.expression}"
        return vocabulary.could_be_meant(code, is_refused=found.a.deliberate)

    kinds: dict[object, list[Witness]] = {}
    for each in sorted(differences, key=lambda each: not is_meant(each)):
        # An accident of the real code is nothing to pin, and nor is a value of another kind.
        if not each.a.crashed and (
            not input_search.is_out_of_domain(each.input) or each.a.deliberate
        ):
            kinds.setdefault((each.a.path, each.view), []).append(each)
    order = [group[place] for place in range(3) for group in kinds.values() if place < len(group)]
    for each in sorted(order, key=lambda each: not is_meant(each))[:_TRIES]:
        found = pair.confirm(each.input)
        if found is None or found.a.warnings:
            continue
        small = pair.shrink(found, is_meant if is_meant(found) else None)
        if not is_meant(small):
            continue
        pin = pin_for(pair, small)
        if pin is None and not found.a.impure:  # shrinking may have dropped a fake clock
            small = pair.shrink(found, is_pure)
            pin = pin_for(pair, small) if is_meant(small) else None
        if pin:
            return pin
    return None


def _repeatable(version: Version, tests: list[_Test]) -> list[_Test]:
    """The tests that hold in other interpreters, with other hash seeds and in reverse order."""
    unordered = any(test.pin.may_depend_on_hashing for test in tests)
    for seed in _OTHER_HASH_SEEDS[: None if unordered else 1]:
        tests = tests[::-1]
        outcomes = version.run([test.pin.input for test in tests], hash_seed=seed, seconds=1)
        tests = [
            test for test, seen in zip(tests, outcomes, strict=True) if test.pin.holds_on(seen)
        ]
    return tests[::-1]


def _varied_tests(
    workspace: Workspace,
    brief: GapBrief,
    mutants: Sequence[Mutant],
    vocabulary: Vocabulary,
    has_time: Callable[[], bool],
) -> Iterator[_VariedTest]:
    """Makes tests by varying the project's own, which reach what a direct call cannot.

    A test's `mutants` may still grow until the last test is taken.
    """
    if not mutants or not has_time():
        return
    with closing(
        scenario_searches(workspace, brief.patch, mutants, brief.baseline, brief.examples)
    ) as searches:
        for search in searches:
            tests: list[_VariedTest] = []
            for mutant in search.mutants:
                if not has_time():
                    return
                workspace.progress(mutants.index(mutant), len(mutants), mutant.function)
                with search.of(mutant) as (mutated, differences):
                    if earlier := _one_that_fails(mutated, tests[-_MOST_TRIED_AGAIN:]):
                        earlier.mutants.append(mutant)
                    elif test := _new_test(mutated, differences, mutant, vocabulary):
                        test.mutants.append(mutant)
                        tests.append(test)
                        yield test


def _one_that_fails(mutated: Comparison, tests: Sequence[_VariedTest]) -> _VariedTest | None:
    results = mutated.run_both([test.found.scenario for test in tests])
    for test, result in zip(tests, results, strict=True):
        for each in result.differences:
            views = [change.view for change in each.changes]
            is_seen = each.errors_differ or (test.change and test.change.view in views)
            if is_seen and each.old.step == test.found.old.step:
                return test
    return None


def _new_test(
    mutated: Comparison, differences: Iterator[Difference], mutant: Mutant, vocabulary: Vocabulary
) -> _VariedTest | None:
    def is_fit(found: Difference) -> bool:
        known = mutated.seeds[found.scenario.test]["code"]
        is_refused = found.old.error is not None
        return _can_be_pinned(found) and vocabulary.could_be_meant(
            found.scenario.code, is_refused, known
        )

    for each in islice(filter(is_fit, differences), _VARIED_TRIES):
        found = witness.repeats(mutated, each)
        found = found and witness.shrunk(mutated, found, is_fit, lambda _: False)
        found = found and witness.repeats(mutated, found)
        if not found or not is_fit(found) or _may_be_flaky(mutated, found):
            continue
        change = witness.shown_change(found)
        draft = witness.as_test(mutated, found, change, "test")
        name = name_for_difference(found, change, draft.subject) if draft else "test"
        name = name_for_mutant(name, mutant)
        if draft and (test := witness.as_test(mutated, found, change, name)) and test.alone:
            origin = found.scenario.test
            return _VariedTest(
                found, change, name, test.alone, "" if origin == mutated.blank else origin
            )
    return None


def _can_be_pinned(found: Difference) -> bool:
    """Whether a caller could mean it, the real code does not crash, and a short value shows it."""
    scenario, change = found.scenario, witness.shown_change(found)
    if scenario.tags & _UNMEANT or scenario.fixtures or found.follows_another:
        return False
    if "fault" not in scenario.tags and any(step.crashed for step in found.old_run):
        return False
    return len(change.old) <= _LONGEST_VALUE if change else found.old.error is not None


def _may_be_flaky(mutated: Comparison, found: Difference) -> bool:
    (record,) = mutated.old.records([mutated.job(found.scenario, purity=True)])
    if record.get("facts", {}).get("impure"):
        return True
    return witness.turns_on_hashing(mutated, found, mutated.scope.after)


def _test_modules(brief: GapBrief) -> set[str]:
    return {test.partition("::")[0] for test in brief.baseline.passed}


def _offer(draft: _Draft) -> GapOffer:
    ids, file = tuple(mutant.id for mutant in draft.mutants), draft.mutants[0].file
    return GapOffer(draft.name, draft.code, _why(draft.mutants), file, ids, beside=draft.beside)


def _why(mutants: list[Mutant]) -> str:
    first = mutants[0]
    old, new = (_shortened(text) for text in (first.original, first.replacement))
    others = len(mutants) - 1
    more = f", or {others} other change{'s' if others > 1 else ''}" if others else ""
    where = first.function.replace(".<locals>", "") or first.file
    return f"Pins present behaviour: no test noticed `{old}` becoming `{new}` in {where}{more}."


def _shortened(code: str) -> str:
    line = " ".join(code.split())
    return line if len(line) <= 40 else f"{line[:37]}..."


def _joined(drafts: Sequence[_Draft], vocabulary: Vocabulary, has_tables: bool) -> list[_Draft]:
    """Joins the drafts that differ only in their values."""
    groups: dict[object, list[_Draft]] = {}
    for draft in drafts:
        home = draft.mutants[0].file, draft.beside.rpartition("::")[0]
        groups.setdefault((home, shape_of(draft.code) or id(draft)), []).append(draft)
    found = []
    for alike in groups.values():
        for group in (alike[n : n + _MOST_ROWS] for n in range(0, len(alike), _MOST_ROWS)):
            first, codes = group[0], [draft.code for draft in group]
            # A method may be a TestCase's, which takes no parameters.
            in_a_table = has_tables and first.beside.count("::") < 2
            if group[1:] and (one := merged(codes, vocabulary.parameters, in_a_table)):
                group = [_Draft(*one, [m for draft in group for m in draft.mutants], first.beside)]
            found += group
    return found
