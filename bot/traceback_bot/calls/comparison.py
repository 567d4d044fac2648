"""Runs two versions of the code on the same generated calls.

An input is stand-alone Python source, so one form serves to run it, shrink it, show it and turn it
into a test. The `Explorer` starts from calls that people wrote, such as `fee(3)` in a test, and
varies their literals with the code's own numbers and strings. For `if days > 30`, it first tries
the boundaries `fee(29)`, `fee(30)` and `fee(31)`, and then goes on at random from a fixed seed.

Each round varies inputs that reached the code before. These parents are drawn evenly from the
distinct paths seen so far, so a branch that one input in a hundred takes gets as many children as
the common one.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from traceback_bot.calls.running import Input, Outcome, Version
from traceback_bot.calls.seeds import Seeds, Target, Targets, code_lines, gather_seeds, spread
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.git.diff import file_change, hunks
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.workspace import Workspace

_PARENTS = 40
_BOUNDARY_PARENTS = 6
_MOST_EMPTIED = 24  # values of one call
_SLOW_SECONDS = 0.02  # of CPU time for a call: slower code gets fewer inputs
_SEED_SECONDS = 1.0

INPUTS = 800  # for each changed function
_INPUTS_IN_ALL = 8  # times that, however many functions changed
_MOST_FUNCTIONS = 80
_ROUNDS = 4
_TRIES = 12


class Explorer:
    """Grows a corpus of inputs that reach some code, by varying those that reached it before."""

    def __init__(self, targets: Targets, seeds: Seeds, seed: int | None) -> None:
        self.workspace = targets.workspace
        self.targets, self.seeds = targets, seeds
        self.version = Version(self.workspace, targets.patch, targets.spots)
        self.outcomes: dict[Input, Outcome] = {}  # of those that finished, or that hung
        self.stopped: Counter[str] = Counter()  # why others were not measured
        self._rng = random.Random(seed)
        self._tried: set[tuple[str, str]] = set()
        self._by_spot: dict[int, list[Input]] = defaultdict(list)
        self._values: dict[Input, tuple[str, ...]] = {}
        self._real = set(seeds.written)

    def run_seeds(self) -> list[Input]:
        """Runs the seeds, then what their signatures suggest."""
        seeds = self.seeds
        mirrored = self.workspace.ask(
            "calls.mirrored", calls=seeds.written, examples=seeds.reported
        )
        first = [*seeds.written, *(Input(*each) for each in mirrored), *seeds.names]
        found = fresh = self._run(first, seconds=_SEED_SECONDS)
        for _ in range(2):
            fresh = self._run(self._suggested(fresh))
            found = found + fresh
        self._real.update(each for each in found if self.outcomes[each].kind == "returned")
        return found

    def grow(
        self,
        target: Target,
        count: int,
        *,
        spots: Collection[int] | None = None,
        favourites: Sequence[Input] = (),
        hints: Sequence[str] = (),
        boundaries: bool = False,
    ) -> list[Input]:
        """Makes and runs about `count` new inputs, and gives them.

        Until `spots` are reached, it varies what reaches their function. `favourites` make up half
        of the parents, and `hints` are further literals to use.
        """
        wanted = _BOUNDARY_PARENTS if boundaries else _PARENTS
        entering = self.reaching([target.entry, *target.spots])
        hits = self.reaching(target.spots if spots is None else spots)
        parents = [
            *self._diverse(favourites, wanted // 2),
            *self._diverse(hits, wanted // 2 if favourites else wanted),
            *self._diverse(entering, wanted // 4 if hits else wanted),
        ]
        if any(not each.out_of_domain for each in hits):
            parents = [
                e for place, e in enumerate(parents) if not e.out_of_domain or place % 4 == 0
            ]
        if not parents:
            return []
        real = [each for each in entering if each in self._real]
        seen = Counter(value for each in real for value in self._values.get(each, ()))
        varied = self.workspace.ask(
            "calls.vary",
            parents=parents,
            real=[*self._returning(real, 40), *self._returning(self.seeds.written, 30)],
            near=[*hints, *self.seeds.near[target.function]],
            around=_merged(self.seeds.around[target.function], seen),
            seed=self._rng.getrandbits(32),
            count=self._affordable(parents, count),
            boundaries=boundaries,
        )
        return self._run([Input(*each) for each in varied])

    def empty_values(self, spots: Collection[int]) -> list[Input]:
        """Runs the examples, and real calls that reach the spots, with each value empty in turn."""
        real = [each for each in self.reaching(spots) if each in self._real]
        calls = [*self.seeds.examples, *self._diverse(real, _BOUNDARY_PARENTS)]
        forms = self.workspace.ask("calls.emptied", calls=calls, count=_MOST_EMPTIED)
        return self._run([Input(*each) for each in forms][: self._affordable(real, len(forms))])

    def reaching(self, spots: Collection[int]) -> list[Input]:
        """The inputs that evaluated any of the spots."""
        return list(dict.fromkeys(each for spot in sorted(spots) for each in self._by_spot[spot]))

    def _suggested(self, inputs: Sequence[Input]) -> list[Input]:
        """Further calls that signatures suggest, such as with an optional argument.

        Only a few inputs for each function are looked at, since the rest would show the same.
        """
        targets, fresh = self.targets.all, set(inputs)
        share = 12 if len(targets) < 4 else 4
        parents = [each for each in self.seeds.names if each in fresh]
        for target in targets:
            own = [each for each in self.reaching([target.entry, *target.spots]) if each in fresh]
            parents += self._diverse(own, share)
        if any(not self._by_spot[target.entry] for target in targets):  # it needs a receiver
            parents += self._diverse(inputs, 30)
        parents = list(dict.fromkeys(parents))
        methods = [each.function.name for each in targets if each.function.kind == "method"]
        methods.sort(
            key=lambda name: sum(
                len(self._by_spot[t.entry]) for t in targets if t.function.name == name
            )
        )
        looks = self.version.run(
            parents, explore=True, methods=list(dict.fromkeys(methods)), seconds=_SEED_SECONDS
        )
        rows = []
        for each, look in zip(parents, looks, strict=True):
            self._values[each] = look.values
            if each.out_of_domain:
                rows.append([child._replace(out_of_domain=True) for child in look.further])
            else:
                rows.append(list(look.further))
        children = [child for column in zip_longest(*rows) for child in column if child]
        return children[: self._affordable(parents, 150 + 50 * len(targets))]

    def _returning(self, inputs: Sequence[Input], count: int) -> list[Input]:
        good = [e for e in inputs if e in self.outcomes and self.outcomes[e].kind == "returned"]
        return self._rng.sample(good, min(count, len(good)))

    def _diverse(self, inputs: Sequence[Input], count: int) -> list[Input]:
        """Picks inputs from each path in turn, and favours those that return."""
        paths: dict[tuple[int, int], list[Input]] = defaultdict(list)
        for each in inputs:
            outcome = self.outcomes[each]
            if outcome.kind != "hung":
                rank = 2 * outcome.crashed + (outcome.kind == "raised")
                paths[rank, outcome.path].append(each)
        rows = []
        for (rank, _), group in paths.items():
            self._rng.shuffle(group)
            group.sort(key=lambda each: each not in self._real)
            for place, each in enumerate(group[:count]):
                rows.append(((place + 1) * 3**rank + self._rng.random(), each))
        ranked = [each for _, each in sorted(rows)]
        plain = [each for each in ranked if not each.out_of_domain][:count]
        # Their children are out of domain too, so they would soon crowd out the rest.
        outside = [each for each in ranked if each.out_of_domain]
        return plain + outside[: len(plain) // 6 if plain else count]

    def _affordable(self, parents: Sequence[Input], count: int) -> int:
        """The count, made smaller if the parents are slow."""
        seconds = sorted(self.outcomes[each].seconds for each in parents) or [0.0]
        # In steps so coarse that a busy machine seldom changes the count.
        steps = math.ceil(math.log(max(1.0, seconds[len(seconds) // 2] / _SLOW_SECONDS), 8))
        return max(10, int(count / 8**steps))

    def _run(self, inputs: Sequence[Input], **options: object) -> list[Input]:
        """Runs the inputs that are new, and gives those that could be measured."""
        self.workspace.clock.check()
        fresh = []
        for each in inputs:
            if each[:2] not in self._tried:
                self._tried.add(each[:2])
                fresh.append(each)
        measured = []
        for each, outcome in zip(fresh, self.version.run(fresh, **options), strict=True):
            if outcome.kind == "unmeasured":
                self.stopped[outcome.message] += 1
            else:
                self.outcomes[each] = outcome
                measured.append(each)
                for spot in outcome.spots:
                    self._by_spot[spot].append(each)
        return measured


def _merged(written: list[str], seen: Counter[str]) -> list[str]:
    """Mixes the code's literals with the commonest values in its running frames.

    A value that is there whatever the input is likely a boundary, as a literal is.
    """
    common = [value for value, _ in seen.most_common(60)]
    pairs = (value for pair in zip(written, common, strict=False) for value in pair)
    return list(dict.fromkeys([*pairs, *written, *common]))


class Comparison:
    """Two versions on the same inputs. `before` is side a of each witness, and `after` is b."""

    def __init__(
        self,
        workspace: Workspace,
        before: Patch,
        after: Patch,
        *,
        files: Sequence[str],
        calls: Sequence[Call] = (),
        done_tests: Sequence[str] = (),
        baseline: Baseline | None = None,
        seed: int | None = None,
    ) -> None:
        self.workspace = workspace
        self.targets, old = Targets(workspace, after), Targets(workspace, before)
        for file in files:
            if file.endswith(".py") and workspace.read(file, after) is not None:
                _mark_change(old, self.targets, file)
        self.seeds = gather_seeds(self.targets, calls, baseline, done_tests)
        self.explorer = Explorer(self.targets, self.seeds, seed)
        self.pair = Pair(Version(workspace, before, old.spots), self.explorer.version)
        self.results: dict[Input, tuple[Outcome, Outcome]] = {}  # of all that reached the change
        self.differences: list[Witness] = []  # not yet confirmed
        self._old_spots = {spot for target in old.all for spot in target.spots}
        self._new_spots = {spot for target in self.targets.all for spot in target.spots}

    @property
    def entering(self) -> list[Input]:
        """The inputs that enter a changed function, whether or not they reach the change."""
        return self.explorer.reaching([target.entry for target in self.targets.all])

    def explore(self, inputs: int = INPUTS) -> None:
        """Runs the seeds, and about `inputs` generated calls for each changed function."""
        self._compare(self.explorer.run_seeds())
        targets = spread(self.targets.all, _MOST_FUNCTIONS)
        share = min(inputs, _INPUTS_IN_ALL * inputs // max(1, len(targets))) // _ROUNDS
        for done, target in enumerate(targets if share else ()):
            self.workspace.progress(done, len(targets), target.function.qualname)
            for number in range(2 * _ROUNDS):
                spots = target.spots or [target.entry]
                if number >= _ROUNDS and len(self.explorer.reaching(spots)) >= share // 2:
                    break  # only a change that is hard to reach gets the later rounds
                self.grow(target, share, boundaries=number == 0)

    def grow(self, target: Target, count: int, *, boundaries: bool = False) -> None:
        """Compares more inputs. Half come from changed ones, to learn how far the change goes."""
        own = {target.entry, *target.spots}
        changed = [each.input for each in self.differences if own & each.b.spots]
        self._compare(self.explorer.grow(target, count, favourites=changed, boundaries=boundaries))

    def empty_values(self) -> None:
        """Compares calls with an empty value, which tell `if x` from `if x is not None`."""
        self._compare(self.explorer.empty_values(self._new_spots))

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
    """Makes targets of a file's removed lines on the old side, and its added lines on the new."""
    workspace = new.workspace
    texts = [workspace.content(file, side.patch) for side in (old, new)]
    change = file_change(file, file, False, hunks(texts[0], texts[1], 0))
    for side, other, lines in ((old, new, change.removed_lines), (new, old, change.added_lines)):
        changed = changed_functions(workspace, other.patch, side.patch, [file])
        if text := workspace.read(file, side.patch):
            side.add_lines(file, code_lines(text, lines, changed))
    for function in changed:
        cuts = [line for line in change.cuts if line in function.lines]
        for line in cuts if function.kind != "module" else ():
            new.add_function_at(file, line)


def plainest_first(found: Witness) -> tuple[object, ...]:
    return (
        found.input.out_of_domain,
        found.hangs,
        found.a.crashed or found.b.crashed,
        found.input.size,
    )


def all_confirmed(pair: Pair, found: Sequence[Witness], tries: int = _TRIES) -> Iterator[Witness]:
    """The witnesses that repeat, among the few plainest."""
    plainest = sorted(found, key=plainest_first)[:tries]
    return filter(None, (pair.confirm(each.input) for each in plainest))


def first_confirmed(pair: Pair, found: Sequence[Witness], tries: int = _TRIES) -> Witness | None:
    return next(all_confirmed(pair, found, tries), None)
