"""Grows a comparison's scenarios towards the change.

The tests run first as they are. Each later round varies the scenarios that reached the change, and
favours those that took a new way through it or showed a difference. Last, tests that give the code
a text are swept with many others.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.ticket import Call
from traceback_bot.scenarios.comparison import BLANK, Comparison
from traceback_bot.scenarios.records import Scenario
from traceback_bot.scenarios.sweep import Form, Sweep
from traceback_bot.testrun.costs import typical_cost
from traceback_bot.testrun.suite import Message

_ROUNDS = (0.1, 0.25, 0.25, 0.2, 0.2)  # shares of the work
_WORK = 500  # in runs of a quick test
_QUICK_SECONDS = 2**-7  # nominal
_MOST_HANGS = 12  # no round begins after so many, since each takes far longer than its test
_FEWEST, _WORK_FOR_THE_FEWEST = 12, 200
_MOST_PARENTS = 40
_WORTH_OF_A_HIT = 3
_MOST_FOR_MISSES = 0.4
_MOST_PROMOTED = 8
_MOST_FORMS = 8
_DIRECT_CALLS = 14  # for each function
_MOST_CALLED_DIRECTLY = 12


class Explorer:
    """Decides which scenarios to make and run next.

    Its budgets count work and not time, so that a busy machine changes no answer.
    """

    def __init__(self, comparison: Comparison, seed: int) -> None:
        self._comparison, self._results = comparison, comparison.results
        self._scope, self._workspace = comparison.scope, comparison.scope.workspace
        self._rng = random.Random(seed)
        self._material = self._scope.material(comparison.seeds)

    def explore(self, varied: Sequence[str], others: Sequence[str], calls: Sequence[Call]) -> None:
        """Runs every collected test as it stands, and variants of those that are `varied`.

        One of the `others` is varied too, if it goes a way of its own. `calls` are the examples.
        """
        comparison, written = self._comparison, self._comparison.written
        varied = [*varied, *(t for t in written if t.partition("::")[0] in comparison.added)]
        comparison.study([test for test in comparison.seeds if test not in others])
        varied += self._promoted([written[test] for test in others if test in written])
        self._scope.engine.costs.of(varied)  # at once, which is quicker than one by one
        comparison.examples = self._from_calls((call.setup, call.expression) for call in calls)
        given = [*comparison.examples, *self._from_calls(self._doctests())]
        comparison.compare_alone(given)
        direct = self._direct_calls()
        comparison.compare(direct)
        first = [*(written[test] for test in varied if test in written), *given]
        parents = first = [*first, *self._promising(direct, 2 * _MOST_CALLED_DIRECTLY)]
        for number, share in enumerate(_ROUNDS):
            self._workspace.progress(number, len(_ROUNDS) + 1, "varied tests")
            if comparison.hangs > _MOST_HANGS:
                break
            comparison.compare(self._children(parents, share * _WORK))
            # The tests' own neighbours come first, since a second edit is less likely to be meant.
            later = self._promising(self._results, _MOST_PARENTS) if number >= 2 else []
            parents = list(dict.fromkeys([*later, *first]))
        self._workspace.progress(len(_ROUNDS), len(_ROUNDS) + 1, "varied texts")
        self._sweep(first)

    def vary(self, parents: Sequence[Scenario], work: int) -> list[Scenario]:
        """New scenarios that take about `work` to run. A slow test gets fewer."""
        groups: defaultdict[int, list[Scenario]] = defaultdict(list)
        for each in parents:
            if each in self._results and len(self._results[each].new) > 1:
                cost = max(1.0, self._scope.cost(each.test) / _QUICK_SECONDS)
                groups[2 ** (int(cost).bit_length() - 1)].append(each)
        total = sum(map(len, groups.values()))
        # Watching a test, or varying it, may cost far more than the test itself does.
        least = max(1, int(typical_cost(self._comparison.new.calls) / _QUICK_SECONDS))
        seen = [each.message() for each in self._results]
        return [
            child
            for cost, group in groups.items()
            for child in self._ask(
                "vary",
                max(
                    work * len(group) // (total * max(cost, least)),
                    _fewest(cost) if len(groups) == 1 else 1,
                ),
                parents=list(map(self._with_its_reach, group)),
                seen=seen,
            )
        ]

    def _promoted(self, others: Sequence[Scenario]) -> list[str]:
        """Runs further tests, and gives those worth varying: they differ, or take a new path."""
        comparison = self._comparison
        known = {mark for each in self._results for mark in self._marks(each)}
        near = [each for each in others if each.test in self._scope.near]
        comparison.compare(near)
        found = [each for each in near if self._results[each].differences]
        found = spread(found, _MOST_PROMOTED)
        for each in near:
            if not self._marks(each) <= known and len(found) < 2 * _MOST_PROMOTED:
                known |= self._marks(each)
                if each not in found:
                    found.append(each)
        comparison.study([each.test for each in found])
        for each in near:  # nothing shows which of their views are steady
            if each not in found and self._results[each].differences:
                del self._results[each]
        return [each.test for each in found]

    def _marks(self, scenario: Scenario) -> frozenset[str]:
        steps = self._results[scenario].new
        return frozenset(mark for step in steps for mark in step.marks if "|given|" not in mark)

    def _from_calls(self, calls: Iterable[Sequence[str]]) -> list[Scenario]:
        """Makes scenarios of calls that stand alone, each given as its set-up and expression."""
        blank = Scenario(self._comparison.blank, BLANK)
        calls = list(calls) if blank.test else []
        made = self._workspace.ask("scenarios.from_examples", blank=blank.message(), calls=calls)
        return list(map(Scenario.of, made))

    def _doctests(self) -> Iterator[Sequence[str]]:
        workspace, scope = self._workspace, self._scope
        for file in scope.sources:
            lines = [each.body_line for each in scope.affected.values() if each.file == file]
            text, module = workspace.read(file, scope.after) or "", workspace.module_name(file)
            if ">>>" in text:
                found = workspace.ask("calls.study", text=text, module=module, lines=lines)
                own = [call[:2] for call in found["doctests"] if call[2]]
                yield from spread(own, 12)

    def _direct_calls(self) -> list[Scenario]:
        """Makes up calls of the affected functions that no test runs."""
        workspace, scope = self._workspace, self._scope
        wanted = defaultdict(list)
        for each in scope.untested[:_MOST_CALLED_DIRECTLY]:
            wanted[each.file].append(each.qualname)
        targets = [
            (workspace.module_name(file), workspace.read(file, scope.after), names)
            for file, names in wanted.items()
            if workspace.module_name(file)
        ]
        if not targets:
            return []
        known = {"blank": self._comparison.blank, "arguments": self._comparison.arguments}
        return self._ask("call_directly", _DIRECT_CALLS, targets=targets, **known)

    def _children(self, parents: Sequence[Scenario], work: float) -> list[Scenario]:
        """Shares a round's work among the parents, and varies them.

        A parent that reaches the change counts for more than one that only comes near it. One that
        shows no difference counts double, since the children of the others mostly repeat theirs.
        """
        hits = [each for each in parents if each in self._results and self._results[each].reaching]
        misses = [each for each in parents if each not in hits]
        share = len(misses) / max(1, len(misses) + _WORTH_OF_A_HIT * len(hits))
        share = min(share, _MOST_FOR_MISSES) if hits else share
        agreeing = [each for each in hits if not self._results[each].differences]
        differing = [each for each in hits if each not in agreeing]
        unit = work * (1 - share) / max(1, 2 * len(agreeing) + len(differing))
        return [
            *self.vary(agreeing, round(2 * unit * len(agreeing))),
            *self.vary(differing, round(unit * len(differing))),
            *self.vary(misses, round(work * share)),
        ]

    def _with_its_reach(self, scenario: Scenario) -> Message:
        result = self._results.get(scenario)
        return scenario.message(reaching=result.reaching if result else ())

    def _ask(self, op: str, count: int, **arguments: Any) -> list[Scenario]:
        known = {"seeds": self._comparison.seeds, "material": self._material}
        seed = self._rng.getrandbits(32)
        made = self._workspace.ask(f"scenarios.{op}", count=count, seed=seed, **known, **arguments)
        return list(map(Scenario.of, made))

    def _promising(self, scenarios: Iterable[Scenario], count: int) -> list[Scenario]:
        """A few scenarios for each path through the change, the rarest paths first."""
        ways: defaultdict[object, list[Scenario]] = defaultdict(list)
        for each in scenarios:
            result = self._results[each]
            sound = not any(step.crashed and step.step in result.reaching for step in result.old)
            if result.reaching and not each.is_out_of_domain and (sound or result.differences):
                ways[self._marks(each), bool(result.differences)].append(each)
        groups = sorted(ways.values(), key=len)
        for group in groups:
            self._rng.shuffle(group)
            group.sort(key=lambda each: len(each.tags))
        depth = max(1, count // max(1, len(groups)))
        return [each for group in groups for each in group[: min(depth, 4)]][:count]

    def _sweep(self, hosts: Sequence[Scenario]) -> None:
        """Runs many other texts through the `hosts` that give the code a text; see `sweep`."""
        comparison = self._comparison
        everyone = list(dict.fromkeys([*hosts, *comparison.written.values()]))
        messages = list(map(self._with_its_reach, everyone))
        found = self._workspace.ask(
            "scenarios.text_forms", scenarios=messages, material=self._material
        )
        forms: dict[str, Form] = {}
        for scenario, its_forms in zip(everyone, found["forms"], strict=True):
            is_reaching = scenario in self._results and self._results[scenario].reaching
            for each in its_forms if is_reaching else ():
                if each["key"] not in forms and scenario in hosts and len(forms) < _MOST_FORMS:
                    seconds = self._scope.cost(scenario.test)
                    forms[each["key"]] = Form(scenario._replace(code=each["code"]), [], seconds)
                if each["key"] in forms:
                    forms[each["key"]].texts.append(each["text"])
        donors = [each["text"] for its_forms in found["forms"] for each in its_forms]
        changed, limit = self._scope.changed_among, comparison.hangs + _MOST_HANGS
        sweep = Sweep(list(forms.values()), donors, found["words"], self._run, changed, self._rng)
        for _ in sweep.rounds():
            if comparison.hangs > limit:
                break
        comparison.compare(sweep.leads())

    def _run(self, batches: Sequence[tuple[Scenario, list[str]]]) -> list[list[Message]]:
        comparison = self._comparison
        return comparison.records(
            [
                comparison.job(form, texts=texts, unsteady=sorted(comparison.unsteady[form.test]))
                for form, texts in batches
            ]
        )


def _fewest(cost: int) -> int:
    """The least number of variants in a round, which even a test that starts a process gets."""
    return max(4, min(_FEWEST, _WORK_FOR_THE_FEWEST // cost))
