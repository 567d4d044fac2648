"""Gap tests from the project's own tests, varied. They reach what a direct call cannot."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from traceback_bot.domain.mutant import Mutant
from traceback_bot.repair.interface import GapBrief
from traceback_bot.repair.search.gaps.meant import Vocabulary
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import Change, Difference
from traceback_bot.scenarios.survivors import hunts
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing import name_for_difference, name_for_mutant

_TRIES = 3
_MOST_TRIED_AGAIN = 8  # earlier tests, on each later mutant
_LONGEST_VALUE = 200
_UNMEANT = frozenset({"odd", "huge", "iterator", "slow"})


@dataclass
class VariedTest:
    found: Difference
    change: Change | None  # what it asserts, unless that is an error
    name: str
    code: str
    beside: str  # the test that it was made from; empty for a direct call, which stands alone
    mutants: list[Mutant] = field(default_factory=list)


def varied_tests(
    lab: Lab,
    brief: GapBrief,
    mutants: Sequence[Mutant],
    vocabulary: Vocabulary,
    has_time: Callable[[], bool],
) -> Iterator[VariedTest]:
    """A test's `mutants` may still grow until the last is taken."""
    if not mutants or not has_time():
        return
    with closing(hunts(lab, brief.patch, mutants, brief.baseline, brief.examples)) as each_hunt:
        for hunt in each_hunt:
            tests: list[VariedTest] = []
            for mutant in hunt.mutants:
                if not has_time():
                    return
                lab.progress(mutants.index(mutant), len(mutants), mutant.function)
                with hunt.of(mutant) as (mutated, differences):
                    if earlier := _one_that_fails(mutated, tests[-_MOST_TRIED_AGAIN:]):
                        earlier.mutants.append(mutant)
                    elif test := _new_test(mutated, differences, mutant, vocabulary):
                        test.mutants.append(mutant)
                        tests.append(test)
                        yield test


def _one_that_fails(mutated: Comparison, tests: Sequence[VariedTest]) -> VariedTest | None:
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
) -> VariedTest | None:
    def is_fit(found: Difference) -> bool:
        known = mutated.seeds[found.scenario.test]["code"]
        is_refused = found.old.error is not None
        return _can_be_pinned(found) and vocabulary.could_be_meant(
            found.scenario.code, is_refused, known
        )

    for each in islice(filter(is_fit, differences), _TRIES):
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
            return VariedTest(
                found, change, name, test.alone, "" if origin == mutated.blank else origin
            )
    return None


def _may_be_flaky(mutated: Comparison, found: Difference) -> bool:
    (record,) = mutated.old.records([mutated.job(found.scenario, purity=True)])
    if record.get("facts", {}).get("impure"):
        return True
    return witness.turns_on_hashing(mutated, found, mutated.scope.after)


def _can_be_pinned(found: Difference) -> bool:
    """A caller could mean it, the real code does not crash on it, and it shows in a short value."""
    scenario, change = found.scenario, witness.shown_change(found)
    if scenario.tags & _UNMEANT or scenario.fixtures or found.follows_another:
        return False
    if "fault" not in scenario.tags and any(step.crashed for step in found.old_run):
        return False
    return len(change.old) <= _LONGEST_VALUE if change else found.old.error is not None
