"""Two versions of the code, run on the same generated inputs."""

from collections.abc import Sequence

from traceback_bot.calls.explore import Explorer
from traceback_bot.calls.outcome import Input, Outcome
from traceback_bot.calls.seeds import gather_seeds, spread
from traceback_bot.calls.targets import Target, Targets, code_lines
from traceback_bot.calls.version import Version
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.project import FileChange
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.git.diff import file_change, hunks
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions

INPUTS = 800  # for each changed function
_INPUTS_IN_ALL = 8  # times that, however many functions changed
_MOST_FUNCTIONS = 80
_ROUNDS = 4
_TRIES = 12


class Comparison:
    """`before` is side a of each witness, and `after` is side b."""

    def __init__(
        self,
        lab: Lab,
        before: Patch,
        after: Patch,
        *,
        files: Sequence[str],
        calls: Sequence[Call] = (),
        done_tests: Sequence[str] = (),
        baseline: Baseline | None = None,
        seed: int | None = None,
    ) -> None:
        self.lab = lab
        self.targets, old = Targets(lab, after), Targets(lab, before)
        for file in files:
            if file.endswith(".py") and lab.read(file, after) is not None:
                _mark_change(old, self.targets, file)
        self.seeds = gather_seeds(self.targets, calls, baseline, done_tests)
        self.explorer = Explorer(self.targets, self.seeds, seed)
        self.pair = Pair(Version(lab, before, old.spots), self.explorer.version)
        self.results: dict[Input, tuple[Outcome, Outcome]] = {}  # of all that reached the change
        self.differences: list[Witness] = []  # not yet confirmed
        self._old_spots = {spot for target in old.all for spot in target.spots}
        self._new_spots = {spot for target in self.targets.all for spot in target.spots}

    def explore(self, inputs: int = INPUTS) -> None:
        self._compare(self.explorer.sow())
        targets = spread(self.targets.all, _MOST_FUNCTIONS)
        share = min(inputs, _INPUTS_IN_ALL * inputs // max(1, len(targets))) // _ROUNDS
        for done, target in enumerate(targets if share else ()):
            self.lab.progress(done, len(targets), target.function.qualname)
            for number in range(2 * _ROUNDS):
                if (
                    number >= _ROUNDS
                    and len(self.explorer.reaching(target.spots or [target.entry])) >= share // 2
                ):
                    break  # only a change that is hard to reach gets the later rounds
                self.grow(target, share, boundaries=number == 0)

    def grow(self, target: Target, count: int, *, boundaries: bool = False) -> None:
        """Half of the parents are inputs whose result changed, to learn how far the change goes."""
        own = {target.entry, *target.spots}
        changed = [each.input for each in self.differences if own & each.b.spots]
        self._compare(self.explorer.grow(target, count, favourites=changed, boundaries=boundaries))

    def _compare(self, inputs: Sequence[Input]) -> None:
        outcomes = self.explorer.outcomes
        inputs = [each for each in inputs if outcomes[each].spots or outcomes[each].kind == "hung"]
        for each, old in zip(inputs, self.pair.a.run(inputs), strict=True):
            new = outcomes[each]
            found = self.pair.witness(each, old, new)
            reached = found or old.spots & self._old_spots or new.spots & self._new_spots
            if reached and old.kind != "unmeasured":
                self.results[each] = old, new
            if found:
                self.differences.append(found)


def _mark_change(old: Targets, new: Targets, file: str) -> None:
    lab = new.lab
    texts = [lab.content(file, side.patch) for side in (old, new)]
    change: FileChange = file_change(file, file, False, hunks(texts[0], texts[1], 0))
    for side, other, lines in ((old, new, change.removed_lines), (new, old, change.added_lines)):
        changed = changed_functions(lab, other.patch, side.patch, [file])
        if text := lab.read(file, side.patch):
            side.add_lines(file, code_lines(text, lines, changed))
    for function in changed:
        cuts = [line for line in change.cuts if line in function.lines]
        for line in cuts if function.kind != "module" else ():
            new.add_function_at(file, line)


def plainest_first(found: Witness) -> tuple[object, ...]:
    return found.input.odd, found.hangs, found.a.crashed or found.b.crashed, found.input.size


def first_confirmed(pair: Pair, found: Sequence[Witness], tries: int = _TRIES) -> Witness | None:
    confirmed = (pair.confirm(each.input) for each in sorted(found, key=plainest_first)[:tries])
    return next(filter(None, confirmed), None)


def distinguish(
    lab: Lab,
    a: Patch,
    b: Patch,
    *,
    calls: Sequence[Call] = (),
    baseline: Baseline | None = None,
    seed: int | None = None,
    inputs: int = INPUTS,
    plain_only: bool = False,
) -> Witness | None:
    """A small input on which the versions differ. The tests that give the seeds run on `b`."""
    files = [file for file in dict.fromkeys((*a.files, *b.files)) if lab.kind(file) == "source"]
    comparison = Comparison(lab, a, b, files=files, calls=calls, baseline=baseline, seed=seed)
    comparison.explore(inputs)
    found = [each for each in comparison.differences if not (plain_only and each.input.odd)]
    witness = first_confirmed(comparison.pair, found)
    return witness and comparison.pair.shrink(witness)
