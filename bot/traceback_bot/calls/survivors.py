"""Looks for direct calls that tell surviving mutants from the real code.

To show a difference, an input has to reach the mutant, make it decide otherwise (in mutation
testing's word, be infected), and carry that through to the result. The search first grows inputs
that reach it. If hundreds of those agree, it watches the mutated decision, and varies the inputs
that were infected or came nearest to it: for `n > 100` against `n >= 100`, those closest to 100.
"""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from traceback_bot.calls.comparison import Explorer, plainest_first
from traceback_bot.calls.running import Input, Outcome, Version, difference
from traceback_bot.calls.seeds import Targets, gather_seeds, spread
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.workspace import Workspace

_BATCH = 250
_ENOUGH = 800  # inputs that reach a mutant with no difference
_ROUNDS = 8
_AIMED_ROUNDS = 3
_MOST_HANGS = 3
_LITERAL = re.compile(r"""'[\w .,:-]*'|"[\w .,:-]*"|(?<![\w.])(0|[1-9]\d*)(\.\d+)?(?![\w.])""")


@dataclass
class SearchResult:
    """What the search found for one mutant."""

    reached: int = 0  # distinct inputs that evaluated the mutant, ended sensibly and agreed
    differences: list[Witness] = field(default_factory=list)  # not yet confirmed; plainest first
    untried: bool = False  # no input is known to have put it to the test


class InputSearch:
    """Searches for each mutant once in a workspace. Mutants of one function share a corpus."""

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
        self._results: dict[str, SearchResult] = workspace.keep(
            ("calls.searched", source), lambda: nullcontext({})
        )
        self._targets = Targets(workspace, patch)
        self._spots = {
            mutant.id: self._targets.add_mutant(mutant)
            for mutant in mutants
            if mutant.id not in self._results
        }
        self._seed = workspace.seed_for((mutant.file for mutant in mutants), patch)
        self._bounded: set[int] = set()

    def search(self, mutant: Mutant) -> SearchResult:
        if mutant.id not in self._results:
            self._results[mutant.id] = self._search(mutant)
        return self._results[mutant.id]

    def pair(self, mutant: Mutant) -> Pair:
        """The real code as side a, and the mutant as side b."""
        mutated = Version(self._workspace, self._patch + Patch.of(mutant.edit))
        return Pair(Version(self._workspace, self._patch), mutated, exact=True)

    def is_out_of_domain(self, given: Input) -> bool:
        """Whether an input is unlike the calls that tests make of its function, if they make any.

        Its own flag says too much: each guess has it, and each child of an input that has it.
        """
        callee = given.expression.partition("(")[0]
        is_tested = any(f"{callee}(" in form for form in self._usual_forms)
        return given.out_of_domain and is_tested and _form_of(given) not in self._usual_forms

    @property
    def written(self) -> list[Input]:
        """The calls that people wrote, in tests, doctests and examples."""
        return self._explorer.seeds.written

    @cached_property
    def _explorer(self) -> Explorer:
        seeds = gather_seeds(self._targets, self._calls, self._baseline)
        explorer = Explorer(self._targets, seeds, self._seed)
        explorer.run_seeds()
        return explorer

    @cached_property
    def _usual_forms(self) -> set[str]:
        return {_form_of(each) for each in self._explorer.seeds.written if not each.out_of_domain}

    def _search(self, mutant: Mutant) -> SearchResult:
        result, spots = SearchResult(), self._spots[mutant.id]
        if not spots:
            return result
        pair, explorer = self.pair(mutant), self._explorer
        tried: dict[Input, None] = {}
        for number in range(_ROUNDS):
            waiting = [each for each in explorer.reaching(spots) if each not in tried]
            if number == 0 or len(waiting) < _BATCH // 2:
                self._grow(mutant, first=number == 0)
                waiting = [each for each in explorer.reaching(spots) if each not in tried]
            batch = sorted(waiting, key=lambda each: each.out_of_domain and number == 0)[
                : 2 * _BATCH
            ]
            tried.update(dict.fromkeys(batch))
            self._try(pair, batch, result)
            hangs = sum(each.hangs for each in result.differences)
            good = any(not (e.input.out_of_domain or e.a.crashed) for e in result.differences)
            stuck = number > 2 and (not tried or result.differences)
            if good or stuck or hangs >= _MOST_HANGS or result.reached >= _ENOUGH:
                break
        if not result.differences and result.reached >= HUNDREDS and not mutant.import_time:
            self._aim_at_decision(mutant, pair, list(tried), result)
        result.differences = sorted(result.differences, key=self._best_first)[:40]
        return result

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

    def _try(self, pair: Pair, inputs: list[Input], result: SearchResult) -> None:
        outcomes = self._explorer.outcomes
        inputs = [each for each in inputs if outcomes[each].kind != "hung"]
        for each, theirs in zip(inputs, pair.b.run(inputs, max_hangs=_MOST_HANGS), strict=True):
            ours = outcomes[each]
            if found := pair.witness(each, ours, theirs):
                result.differences.append(found)
            elif theirs.kind != "unmeasured" and not ours.crashed:
                result.reached += 1

    def _aim_at_decision(
        self, mutant: Mutant, pair: Pair, tried: list[Input], result: SearchResult
    ) -> None:
        """Varies the inputs on which the mutant decides otherwise, or comes nearest to it."""
        decision = self._workspace.ask(
            "calls.decision",
            text=self._workspace.read(mutant.file, self._patch),
            start=mutant.start,
            end=mutant.end,
            replacement=mutant.replacement,
        )
        if not decision:  # nothing leads an input to where it would matter
            result.untried = True
            return
        infection = _Infection(self._workspace, self._patch, mutant.file, *decision)
        spots, explorer = self._spots[mutant.id], self._explorer
        (target,) = self._targets.holding(spots)
        infection.watch(tried)
        for number in range(_AIMED_ROUNDS):
            grown = explorer.grow(
                target,
                _BATCH,
                spots=spots,
                favourites=infection.promising,
                hints=_literals_in(mutant.replacement),
                boundaries=number == 0,
            )
            batch = [each for each in grown if spots & explorer.outcomes[each].spots]
            self._try(pair, batch, result)
            if result.differences or (number and infection.was_tried()):
                return
            infection.watch(batch)
        result.untried = not infection.was_tried()

    def _best_first(self, found: Witness) -> tuple[object, ...]:
        unfit = found.a.crashed, bool(found.a.warnings), self.is_out_of_domain(found.input)
        return *unfit, *plainest_first(found)


class _Infection:
    """Watches whether any input makes a mutated decision go another way than the real one."""

    def __init__(
        self,
        workspace: Workspace,
        patch: Patch,
        file: str,
        start: int,
        end: int,
        real: str,
        mutated: str,
    ) -> None:
        """`real` and `mutated` are the decision's two forms, rewritten to report their ways."""
        *self._sides, self._reversed = (
            Version(workspace, patch + Patch.of(Edit(file=file, start=start, end=end, text=text)))
            for text in (real, mutated, f"(not {real})")
        )
        self._infected: list[Input] = []
        self._real: dict[Input, Outcome] = {}
        self._distance: dict[Input, float] = {}  # from the nearest boundary
        self._gaps: dict[str, float] = {}

    def watch(self, inputs: Sequence[Input]) -> None:
        real, mutated = (side.run(inputs, max_hangs=1) for side in self._sides)
        for each, ours, theirs in zip(inputs, real, mutated, strict=True):
            if not (ours.ways and theirs.ways) or ours.crashed:
                continue
            self._real[each] = ours
            if ours.ways != theirs.ways:
                self._infected.append(each)
            for name, gap in ours.gaps.items():
                self._gaps[name] = min(gap, self._gaps.get(name, gap))
                self._distance[each] = min(gap, self._distance.get(each, gap))

    @property
    def promising(self) -> list[Input]:
        """The inputs whose neighbours are the likeliest to show a difference."""
        return self._infected or sorted(self._distance, key=self._distance.__getitem__)[:20]

    def was_tried(self) -> bool:
        """Whether an input was infected where that could show, or it seems that none can be.

        Inputs on either side of a boundary, and none on it, suggest that earlier code rules it out.
        """
        if self._infected:
            return self._would_show()
        beside = {name for name, gap in self._gaps.items() if gap == 1}
        return any(
            {f"{name}<", f"{name}>"} <= beside and f"{name}=" not in self._gaps
            for name in (each[:-1] for each in beside)
        )

    def _would_show(self) -> bool:
        """Whether reversing the decision changes the result of any input that takes it that way.

        If not, the inputs lack whatever else it takes, and their agreement says nothing.
        """
        ways = {frozenset(self._real[each].ways) for each in self._infected}
        alike = [each for each, seen in self._real.items() if frozenset(seen.ways) in ways]
        alike = spread(alike, _BATCH)
        pairs = zip(alike, self._reversed.run(alike, max_hangs=1), strict=True)
        return any(difference(self._real[each], seen) is not None for each, seen in pairs)


def _form_of(given: Input) -> str:
    """An input's text without its whole numbers, and without the length of a list of them."""
    text = re.sub(r"(?<![\w.])\d+(?![\w.])", "0", given.source)
    return re.sub(r"\[0(, 0)+\]", "[0]", text)


def _literals_in(code: str) -> list[str]:
    """The mutant's own boundaries."""
    return [found.group() for found in _LITERAL.finditer(code)][:4]
