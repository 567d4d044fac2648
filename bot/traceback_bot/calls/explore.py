"""Grows a corpus of inputs that reach some code, by varying those that reached it before.

Parents are drawn evenly from the distinct paths seen so far, so a branch that one input in a
hundred takes gets as many children as the common one.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import zip_longest

from traceback_bot.calls.outcome import Input, Outcome
from traceback_bot.calls.seeds import Seeds
from traceback_bot.calls.targets import Target, Targets
from traceback_bot.calls.version import Version

_PARENTS = 40
_BOUNDARY_PARENTS = 6
_SLOW_SECONDS = 0.02  # of CPU time for a call: slower code gets fewer inputs
_SEED_SECONDS = 1.0


class Explorer:
    def __init__(self, targets: Targets, seeds: Seeds, seed: int | None) -> None:
        self.lab = targets.lab
        self.targets, self.seeds = targets, seeds
        self.version = Version(self.lab, targets.patch, targets.spots)
        self.outcomes: dict[Input, Outcome] = {}  # of those that finished, or that hung
        self.stopped: Counter[str] = Counter()  # why others were not measured
        self._rng = random.Random(seed)
        self._tried: set[tuple[str, str]] = set()
        self._by_spot: dict[int, list[Input]] = defaultdict(list)
        self._values: dict[Input, tuple[str, ...]] = {}
        self._real = set(seeds.written)

    def sow(self) -> list[Input]:
        """Runs the seeds, then what their signatures suggest."""
        seeds = self.seeds
        twins = self.lab.ask("values.mirrored", calls=seeds.written, examples=seeds.reported)
        first = [*seeds.written, *(Input(*each) for each in twins), *seeds.names]
        found = fresh = self._run(first, seconds=_SEED_SECONDS)
        for _ in range(2):
            fresh = self._run(self._suggested(fresh))
            found = found + fresh
        self._real.update(each for each in found if self.outcomes[each].kind == "returned")
        return found

    def _suggested(self, inputs: Sequence[Input]) -> list[Input]:
        """Looks closely at a few inputs for each function, since the rest would show the same."""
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
            rows.append([child._replace(odd=child.odd or each.odd) for child in look.further])
        children = [child for column in zip_longest(*rows) for child in column if child]
        return children[: self._affordable(parents, 150 + 50 * len(targets))]

    def reaching(self, spots: Collection[int]) -> list[Input]:
        return list(dict.fromkeys(each for spot in sorted(spots) for each in self._by_spot[spot]))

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
        """The new inputs. Until `spots` are reached, it varies what reaches their function."""
        wanted = _BOUNDARY_PARENTS if boundaries else _PARENTS
        entering = self.reaching([target.entry, *target.spots])
        hits = self.reaching(target.spots if spots is None else spots)
        parents = [
            *self._diverse(favourites, wanted // 2),
            *self._diverse(hits, wanted // 2 if favourites else wanted),
            *self._diverse(entering, wanted // 4 if hits else wanted),
        ]
        if any(not each.odd for each in hits):
            parents = [e for place, e in enumerate(parents) if not e.odd or place % 4 == 0]
        if not parents:
            return []
        real = [each for each in entering if each in self._real]
        seen = Counter(value for each in real for value in self._values.get(each, ()))
        varied = self.lab.ask(
            "values.vary",
            parents=parents,
            real=[*self._returning(real, 40), *self._returning(self.seeds.written, 30)],
            near=[*hints, *self.seeds.near[target.function]],
            around=_merged(self.seeds.around[target.function], seen),
            seed=self._rng.getrandbits(32),
            count=self._affordable(parents, count),
            boundaries=boundaries,
        )
        return self._run([Input(*each) for each in varied])

    def _returning(self, inputs: Sequence[Input], count: int) -> list[Input]:
        good = [e for e in inputs if e in self.outcomes and self.outcomes[e].kind == "returned"]
        return self._rng.sample(good, min(count, len(good)))

    def _diverse(self, inputs: Sequence[Input], count: int) -> list[Input]:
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
        plain = [each for each in ranked if not each.odd][:count]
        # The children of an odd input are odd too, so they would soon crowd out the rest.
        return plain + [each for each in ranked if each.odd][: len(plain) // 6 if plain else count]

    def _affordable(self, parents: Sequence[Input], count: int) -> int:
        seconds = sorted(self.outcomes[each].seconds for each in parents) or [0.0]
        # In steps so coarse that a busy machine seldom changes the count.
        steps = math.ceil(math.log(max(1.0, seconds[len(seconds) // 2] / _SLOW_SECONDS), 8))
        return max(10, int(count / 8**steps))

    def _run(self, inputs: Sequence[Input], **options: object) -> list[Input]:
        self.lab.clock.check()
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
    """A value that is there whatever the input is likely a boundary, as a literal is."""
    common = [value for value, _ in seen.most_common(60)]
    pairs = (value for pair in zip(written, common, strict=False) for value in pair)
    return list(dict.fromkeys([*pairs, *written, *common]))
