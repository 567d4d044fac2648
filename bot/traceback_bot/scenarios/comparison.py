"""Runs the same scenarios on the old and the new code, and grows them towards the change.

The tests run first as they are. Each later round varies the scenarios that reached the change, and
favours those that took a new way through it or showed a difference.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.scenarios.records import (
    Difference,
    Run,
    Scenario,
    Step,
    aligned,
    differences,
    unsteady_views,
)
from traceback_bot.scenarios.scope import Scope, adding_file
from traceback_bot.scenarios.stage import Stage, open_stage, run_in
from traceback_bot.testrun.pool import side_by_side
from traceback_bot.testrun.suite import Message

_BLANK = "def test_scenario(tmp_path):\n    pass\n"
_ROUNDS = (0.1, 0.25, 0.25, 0.2, 0.2)  # shares of the work
_WORK = 500  # in runs of a quick test
_MOST_SECONDS = 25  # no round begins after this, since variants can be far slower than their test
_QUICK_SECONDS = 0.02
_MOST_OWN_TESTS = 120
_MOST_PARENTS = 40
_DIRECT_CALLS = 14  # for each function
_MOST_CALLED_DIRECTLY = 12


@dataclass(frozen=True)
class Compared:
    """One scenario's runs on both versions."""

    old: Run
    new: Run
    reaching: tuple[int, ...]  # the steps that reached the change, and did not just crash on both
    differences: tuple[Difference, ...]


class Comparison:
    def __init__(
        self,
        scope: Scope,
        old: Stage,
        new: Stage,
        added: Mapping[str, str],
        tests: Sequence[str],
        seed: int,
    ) -> None:
        self.scope, self.old, self.new = scope, old, new
        self.seeds: dict[str, Message] = {}  # what is known of each test that can be varied
        self.results: dict[Scenario, Compared] = {}
        self.written: dict[str, Scenario] = {}  # each test as its author wrote it
        self.examples: list[Scenario] = []
        self.unsteady: defaultdict[str, set[str]] = defaultdict(set)  # views, by test
        self._lab, self._added, self._rng = scope.lab, added, random.Random(seed)
        self._blank = f"{next(iter(added))}::test_scenario"
        self._arguments: defaultdict[str, list[str]] = defaultdict(list)
        self._material, self._tests = "", tests
        self._onlookers = set(scope.onlookers)

    @property
    def problem(self) -> str:
        return self.new.problem or self.old.problem

    def text_of(self, module: str) -> str:
        return self._added.get(module) or self._lab.read(module, self.scope.after) or ""

    def explore(self, varied: Sequence[str], examples: Sequence[Call]) -> None:
        """Runs every collected test as it stands, and variants of those that are `varied`."""
        self.seeds = self.new.seeds()
        # A fixture that every test uses may give it parameters.
        self._blank = next((t for t in self.seeds if t.startswith(self._blank)), self._blank)
        self._material = self.scope.material(self.seeds)
        self.written = {
            t: Scenario(t, s["code"]) for t, s in self.seeds.items() if t != self._blank
        }
        varied = [*varied, *(t for t in self.written if t.partition("::")[0] in self._added)]
        self.examples = self._from_calls((call.setup, call.expression) for call in examples)
        doctests = self._from_calls(self._doctests())
        self._study([Scenario(test, seed["code"]) for test, seed in self.seeds.items()])
        self.compare_alone([*self.examples, *doctests])
        direct = self._direct_calls()
        self.compare(direct)
        first = [*(self.written[t] for t in varied if t in self.written), *self.examples, *doctests]
        parents = first = [*first, *self._promising(direct, 2 * _MOST_CALLED_DIRECTLY)]
        for number, share in enumerate(_ROUNDS):
            self._lab.progress(number, len(_ROUNDS), "varied tests")
            if self.old.seconds + self.new.seconds > _MOST_SECONDS:
                break
            self.compare(self.vary(parents, round(share * _WORK)))
            # The tests' own neighbours come first, since a second edit is less likely to be meant.
            later = self._promising(self.results, _MOST_PARENTS) if number >= 2 else []
            parents = list(dict.fromkeys([*later, *first]))

    def compare(self, scenarios: Iterable[Scenario]) -> None:
        fresh = [each for each in dict.fromkeys(scenarios) if each not in self.results]
        self.results.update(zip(fresh, self.run_both(fresh, shared=True), strict=True))

    def compare_alone(self, scenarios: Iterable[Scenario]) -> None:
        """Runs scenarios again, each in a process of its own, where no earlier one can mislead."""
        wanted = list(dict.fromkeys(scenarios))
        self.results.update(zip(wanted, self.run_both(wanted), strict=True))

    def run_both(self, scenarios: Sequence[Scenario], shared: bool = False) -> list[Compared]:
        jobs = [self.job(each, shared=shared) for each in scenarios]
        old, new = self._on_both(jobs)
        return list(map(self._compared, scenarios, map(run_in, old), map(run_in, new)))

    def job(self, scenario: Scenario, **more: Any) -> Message:
        usual = self.scope.engine.suite.durations.get(scenario.test, 0.0)
        spare = 3 if scenario.test in self.scope.engine.trace.spawners else 0.4
        return scenario.message(seconds=spare + 10 * usual, **more)

    @contextmanager
    def stage_for(self, edit: Patch) -> Iterator[Stage]:
        """A third stage, for an edit of the new code that only a fresh import puts into effect."""
        scope = self.scope
        with _stage(scope, scope.after + edit, scope.before, self._tests, self._added) as stage:
            stage.start()
            yield stage

    def _on_both(self, jobs: Sequence[Message]) -> list[list[Message]]:
        self._lab.clock.check()
        works = (partial(stage.records, jobs) for stage in (self.old, self.new))
        return side_by_side(self._lab, *works) if jobs else [[], []]

    def _study(self, scenarios: Sequence[Scenario]) -> None:
        """Runs the tests as they stand, to learn what they call and which views are unsteady."""
        jobs = [self.job(each, study=True) for each in scenarios]
        old, new = self._on_both(jobs * 2)
        for number, scenario in enumerate(scenarios):
            seed = self.seeds[scenario.test]
            for side in (old, new):
                runs = run_in(side[number]), run_in(side[number + len(jobs)])
                self.unsteady[scenario.test] |= unsteady_views(*runs)
            # What the old code took and called is what its callers can know of.
            facts = [side[number].get("facts", {}) for side in (new, old)]
            for name in ("callees", "classes", "collaborators"):
                seed[name] = facts[1].get(name) or facts[0].get(name, {})
            for name, text in facts[0].get("arguments", {}).items():
                self._arguments[name].append(text)
            self.results[scenario] = self._compared(
                scenario, run_in(old[number]), run_in(new[number])
            )

    def _compared(self, scenario: Scenario, old: Run, new: Run) -> Compared:
        pairs = list(zip(*aligned(old, new), strict=True))
        found = tuple(differences(scenario, old, new, self.unsteady[scenario.test]))
        marked = [(was, now) for was, now in pairs if self.changed_marks(was, now)]
        if not marked and scenario.test in self._onlookers:
            marked = pairs[1:]
        reaching = {was.step for was, now in marked if not (was.crashed and now.crashed)}
        reaching.update(each.old.step for each in found[:1])
        return Compared(old, new, tuple(sorted(reaching)), found)

    def changed_marks(self, *steps: Step) -> set[str]:
        """Those of changed statements, and the entries of functions that changed in another way."""
        marks = {mark for step in steps for mark in step.marks}
        entries = {m for m in marks if m.endswith("|entered") and m[:-8] in self.scope.affected}
        return {mark for mark in marks if mark.split("|", 3)[2] == "+"} | {
            mark for mark in entries if mark[:-8] not in self.scope.rewritten
        }

    def _from_calls(self, calls: Iterable[Sequence[str]]) -> list[Scenario]:
        blank = Scenario(self._blank, _BLANK).message()
        calls = calls if self._blank in self.seeds else ()
        made = self._lab.ask("scenarios.from_examples", blank=blank, calls=list(calls))
        return list(map(Scenario.of, made))

    def _doctests(self) -> Iterator[Sequence[str]]:
        lab, scope = self._lab, self.scope
        for file in scope.sources:
            lines = [each.body_line for each in scope.affected.values() if each.file == file]
            text, module = lab.read(file, scope.after) or "", lab.module_name(file)
            if ">>>" in text:
                found = lab.ask("values.study", text=text, module=module, lines=lines)["doctests"]
                own = [call[:2] for call in found if call[2]]
                yield from spread(own, 12)

    def _direct_calls(self) -> list[Scenario]:
        lab, scope = self._lab, self.scope
        wanted = defaultdict(list)
        for each in scope.untested[:_MOST_CALLED_DIRECTLY]:
            wanted[each.file].append(each.qualname)
        targets = [
            (lab.module_name(file), lab.read(file, scope.after), names)
            for file, names in wanted.items()
            if lab.module_name(file)
        ]
        if not targets:
            return []
        return self._ask(
            "call_directly",
            _DIRECT_CALLS,
            targets=targets,
            blank=self._blank,
            arguments=self._arguments,
        )

    def vary(self, parents: Sequence[Scenario], work: int) -> list[Scenario]:
        """New scenarios that take about `work` to run. A slow test gets fewer."""
        durations = self.scope.engine.suite.durations
        groups: defaultdict[int, list[Scenario]] = defaultdict(list)
        for each in parents:
            if each in self.results and len(self.results[each].new) > 1:
                cost = max(1.0, durations.get(each.test, 0.0) / _QUICK_SECONDS)
                groups[4 ** ((int(cost).bit_length()) // 2)].append(each)
        total = sum(map(len, groups.values()))
        seen = [each.message() for each in self.results]
        return [
            child
            for cost, group in groups.items()
            for child in self._ask(
                "vary",
                max(work * len(group) // (total * cost), 4 if len(groups) == 1 else 1),
                parents=[each.message(reaching=self.results[each].reaching) for each in group],
                seen=seen,
            )
        ]

    def _ask(self, op: str, count: int, **arguments: Any) -> list[Scenario]:
        known = {"seeds": self.seeds, "material": self._material, "seed": self._rng.getrandbits(32)}
        return list(
            map(Scenario.of, self._lab.ask(f"scenarios.{op}", count=count, **known, **arguments))
        )

    def _promising(self, scenarios: Iterable[Scenario], count: int) -> list[Scenario]:
        """One for each way through the change, the rarest ways first."""
        ways: defaultdict[object, list[Scenario]] = defaultdict(list)
        for each in scenarios:
            result = self.results[each]
            sound = not any(step.crashed and step.step in result.reaching for step in result.old)
            if result.reaching and "odd" not in each.tags and (sound or result.differences):
                marks = frozenset(
                    m for step in result.new for m in step.marks if "|given|" not in m
                )
                ways[marks, bool(result.differences)].append(each)
        groups = sorted(ways.values(), key=len)
        for group in groups:
            self._rng.shuffle(group)
            group.sort(key=lambda each: len(each.tags))
        depth = max(1, count // max(1, len(groups)))
        return [each for group in groups for each in group[: min(depth, 4)]][:count]

    def reached(self, function_key: str) -> int:
        """How many scenarios that a caller could mean ran a function's change."""
        prefix = f"{function_key}|"
        return sum(
            any(
                mark.startswith(prefix)
                for was, now in zip(*aligned(result.old, result.new), strict=True)
                if was.step in result.reaching
                for mark in self.changed_marks(was, now)
            )
            for scenario, result in self.results.items()
            if "odd" not in scenario.tags
        )


@contextmanager
def open_comparison(
    scope: Scope, varied: Sequence[str], own_tests: Sequence[str], suggested: str, seed: int
) -> Iterator[Comparison]:
    """Starts a stage for each version, with the tests `varied` and the change's own collected.

    Two modules are added on both: one with an empty test, for calls that stand alone, and one
    with the `suggested` tests.
    """
    added = {scope.new_test_file("test_scenario"): _BLANK}
    added |= {scope.new_test_file("test_suggested"): suggested} if suggested else {}
    tests = list(dict.fromkeys([*varied, *spread(own_tests, _MOST_OWN_TESTS), *added]))
    with ExitStack() as stack:
        old, new = (
            stack.enter_context(_stage(scope, ours, theirs, tests, added))
            for ours, theirs in ((scope.before, scope.after), (scope.after, scope.before))
        )
        side_by_side(scope.lab, old.start, new.start)
        yield Comparison(scope, old, new, added, tests, seed)


def _stage(
    scope: Scope, ours: Patch, theirs: Patch, tests: Sequence[str], added: Mapping[str, str]
) -> AbstractContextManager[Stage]:
    for file, text in added.items():
        ours += adding_file(file, text)
    return open_stage(scope.lab, ours, scope.setup(tests, theirs))
