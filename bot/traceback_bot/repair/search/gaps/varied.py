"""Gap tests from the project's own tests, varied. They reach what a direct call cannot."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.ticket import Expectation
from traceback_bot.repair.interface import GapBrief
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import PRINTED, Change, Difference
from traceback_bot.scenarios.survivors import hunts
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing import name_for_call

_TRIES = 3
_MOST_TRIED_AGAIN = 8  # earlier tests, on each later mutant
_LONGEST_VALUE = 400
_UNMEANT = frozenset({"odd", "huge", "iterator"})


@dataclass
class VariedTest:
    found: Difference
    change: Change | None  # what it asserts, unless that is an error
    name: str
    code: str
    mutants: list[Mutant] = field(default_factory=list)

    @property
    def beside(self) -> str:
        return self.found.scenario.test


def varied_tests(
    lab: Lab, brief: GapBrief, mutants: Sequence[Mutant], has_time: Callable[[], bool]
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
                    elif test := _new_test(mutated, differences, mutant):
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
    mutated: Comparison, differences: Iterator[Difference], mutant: Mutant
) -> VariedTest | None:
    for each in islice(filter(_can_be_pinned, differences), _TRIES):
        found = witness.repeats(mutated, each)
        found = found and witness.shrunk(mutated, found, _can_be_pinned, lambda _: False)
        found = found and witness.repeats(mutated, found)
        if not found or not _can_be_pinned(found) or _may_be_flaky(mutated, found):
            continue
        change = witness.shown_change(found)
        draft = witness.as_test(mutated, found, change, "test")
        name = _name(found, change, draft.subject) if draft else "test"
        function = re.sub(r"\W", "", mutant.function.rpartition(".")[2]).strip("_")
        name = name if function in name else name.replace("test", f"test_{function}", 1)
        if draft and (test := witness.as_test(mutated, found, change, name)) and test.alone:
            return VariedTest(found, change, name, test.alone)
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


def _name(found: Difference, change: Change | None, subject: str) -> str:
    if change is None and found.old.error:
        expect = Expectation(kind="raises", text=found.old.error.name)
    else:
        expect = Expectation(kind="value", text=change.old if change else "")
    if change and change.view == PRINTED:
        return name_for_call(subject.split("`")[1], Expectation(kind="holds"), "prints")
    return name_for_call(subject, expect)
