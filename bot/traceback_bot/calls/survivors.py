"""Looks for inputs that tell surviving mutants from the real code."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from traceback_bot.calls.comparison import Explorer, plainest_first
from traceback_bot.calls.running import Input, Version
from traceback_bot.calls.seeds import Targets, gather_seeds
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.workspace import Workspace

# Whether any input made a mutated decision go another way than the real one.


class Infection:
    def __init__(self, workspace: Workspace, patch: Patch, mutant: Mutant) -> None:
        watched = workspace.ask(
            "calls.decision",
            text=workspace.read(mutant.file, patch),
            start=mutant.start,
            end=mutant.end,
            replacement=mutant.replacement,
        )
        start, end, *texts = watched or (0, 0)
        edits = (Edit(file=mutant.file, start=start, end=end, text=text) for text in texts)
        self._sides = [Version(workspace, patch + Patch.of(edit)) for edit in edits]
        self._infected: list[Input] = []
        self._distance: dict[Input, float] = {}  # from the nearest boundary
        self._gaps: dict[str, float] = {}
        self._ways: set[str] = set()

    @property
    def is_decision(self) -> bool:
        return bool(self._sides)

    def watch(self, inputs: Sequence[Input]) -> None:
        real, mutated = (side.run(inputs, max_hangs=1) for side in self._sides)
        for each, ours, theirs in zip(inputs, real, mutated, strict=True):
            if not (ours.ways and theirs.ways) or ours.crashed:
                continue
            if ours.ways != theirs.ways:
                self._infected.append(each)
            self._ways.update(ours.ways)
            for name, gap in ours.gaps.items():
                self._gaps[name] = min(gap, self._gaps.get(name, gap))
                self._distance[each] = min(gap, self._distance.get(each, gap))

    @property
    def promising(self) -> list[Input]:
        """Those whose neighbours are the likeliest to show a difference."""
        return self._infected or sorted(self._distance, key=self._distance.__getitem__)[:20]

    @property
    def was_tried(self) -> bool:
        """Inputs that stop one short of a boundary suggest that earlier code rules it out."""
        fenced_off = len(self._ways) > 1 and 1 in self._gaps.values()
        return bool(self._infected) or fenced_off


_BATCH = 250
_ENOUGH = 800  # inputs that reach a mutant with no difference
_ROUNDS = 8
_PRESSING_ROUNDS = 3
_MOST_HANGS = 3
_LITERAL = re.compile(r"""'[\w .,:-]*'|"[\w .,:-]*"|(?<![\w.])(0|[1-9]\d*)(\.\d+)?(?![\w.])""")


@dataclass
class Hunt:
    reached: int = 0  # distinct inputs that evaluated the mutant, ended sensibly and agreed
    differences: list[Witness] = field(default_factory=list)  # not yet confirmed; plainest first
    untried: bool = False  # it is in a decision, and no input put that to the test


class Hunter:
    """Mutants of one function share a corpus, and a workspace hunts each mutant once."""

    def __init__(
        self,
        workspace: Workspace,
        patch: Patch,
        mutants: Sequence[Mutant],
        baseline: Baseline,
        examples: Sequence[Example],
    ) -> None:
        self._workspace, self._patch, self._baseline = workspace, patch, baseline
        self._calls = [example.call for example in examples]
        source = Patch.of(*(edit for edit in patch.edits if workspace.kind(edit.file) != "test"))
        self._hunts: dict[str, Hunt] = workspace.keep(
            ("calls.hunts", source), lambda: nullcontext({})
        )
        self._targets = Targets(workspace, patch)
        self._spots = {
            mutant.id: self._targets.add_mutant(mutant)
            for mutant in mutants
            if mutant.id not in self._hunts
        }
        self._seed = workspace.seed_for((mutant.file for mutant in mutants), patch)
        self._bounded: set[int] = set()

    @cached_property
    def _explorer(self) -> Explorer:
        seeds = gather_seeds(self._targets, self._calls, self._baseline)
        explorer = Explorer(self._targets, seeds, self._seed)
        explorer.sow()
        return explorer

    def pair(self, mutant: Mutant) -> Pair:
        mutated = Version(self._workspace, self._patch + Patch.of(mutant.edit))
        return Pair(Version(self._workspace, self._patch), mutated, exact=True)

    def is_odd(self, given: Input) -> bool:
        """Whether it is unlike the calls that tests make of its function, if they make any.

        Its own mark says too much: each guess has it, and each child of an odd input.
        """
        callee = given.expression.partition("(")[0]
        is_tested = any(f"{callee}(" in form for form in self._usual_forms)
        return given.odd and is_tested and _form_of(given) not in self._usual_forms

    @cached_property
    def _usual_forms(self) -> set[str]:
        return {_form_of(each) for each in self._explorer.seeds.written if not each.odd}

    def hunt(self, mutant: Mutant) -> Hunt:
        if mutant.id not in self._hunts:
            self._hunts[mutant.id] = self._hunt(mutant)
        return self._hunts[mutant.id]

    def _hunt(self, mutant: Mutant) -> Hunt:
        hunt, spots = Hunt(), self._spots[mutant.id]
        if not spots:
            return hunt
        pair, explorer = self.pair(mutant), self._explorer
        tried: dict[Input, None] = {}
        for number in range(_ROUNDS):
            waiting = [each for each in explorer.reaching(spots) if each not in tried]
            if number == 0 or len(waiting) < _BATCH // 2:
                self._grow(mutant, first=number == 0)
                waiting = [each for each in explorer.reaching(spots) if each not in tried]
            batch = sorted(waiting, key=lambda each: each.odd and number == 0)[: 2 * _BATCH]
            tried.update(dict.fromkeys(batch))
            self._try(pair, batch, hunt)
            hangs = sum(each.hangs for each in hunt.differences)
            good = any(not each.input.odd and not each.a.crashed for each in hunt.differences)
            stuck = number > 2 and (not tried or hunt.differences)
            if good or stuck or hangs >= _MOST_HANGS or hunt.reached >= _ENOUGH:
                break
        if not hunt.differences and hunt.reached >= HUNDREDS and not mutant.import_time:
            self._press(mutant, pair, list(tried), hunt)
        hunt.differences = sorted(hunt.differences, key=self._best_first)[:40]
        return hunt

    def _best_first(self, found: Witness) -> tuple[object, ...]:
        unfit = found.a.crashed, bool(found.a.warnings), self.is_odd(found.input)
        return *unfit, *plainest_first(found)

    def _press(self, mutant: Mutant, pair: Pair, tried: list[Input], hunt: Hunt) -> None:
        """Varies the inputs on which the mutant decides otherwise, or comes nearest to it."""
        infection = Infection(self._workspace, self._patch, mutant)
        if not infection.is_decision:
            return
        spots, explorer = self._spots[mutant.id], self._explorer
        (target,) = self._targets.holding(spots)
        infection.watch(tried)
        for number in range(_PRESSING_ROUNDS):
            grown = explorer.grow(
                target,
                _BATCH,
                spots=spots,
                favourites=infection.promising,
                hints=_literals_in(mutant.replacement),
                boundaries=number == 0,
            )
            batch = [each for each in grown if spots & explorer.outcomes[each].spots]
            self._try(pair, batch, hunt)
            if hunt.differences or (infection.was_tried and number):
                return
            infection.watch(batch)
        hunt.untried = not infection.was_tried

    def _grow(self, mutant: Mutant, *, first: bool) -> None:
        spots = self._spots[mutant.id]
        targets = self._targets.holding(spots)
        for target in targets:
            own = spots & target.spots
            if first and own <= self._bounded:
                continue
            self._bounded |= own
            count, hints = _BATCH // len(targets), _literals_in(mutant.replacement)
            self._explorer.grow(target, count, spots=own, hints=hints, boundaries=first)

    def _try(self, pair: Pair, inputs: list[Input], hunt: Hunt) -> None:
        outcomes = self._explorer.outcomes
        inputs = [each for each in inputs if outcomes[each].kind != "hung"]
        for each, theirs in zip(inputs, pair.b.run(inputs, max_hangs=_MOST_HANGS), strict=True):
            ours = outcomes[each]
            if found := pair.witness(each, ours, theirs):
                hunt.differences.append(found)
            elif theirs.kind != "unmeasured" and not ours.crashed:
                hunt.reached += 1


def _form_of(given: Input) -> str:
    """Without its whole numbers, and the length of a list of them."""
    text = re.sub(r"(?<![\w.])\d+(?![\w.])", "0", f"{given.setup}\n{given.expression}")
    return re.sub(r"\[0(, 0)+\]", "[0]", text)


def _literals_in(code: str) -> list[str]:
    """The mutant's own boundaries."""
    return [found.group() for found in _LITERAL.finditer(code)][:4]
