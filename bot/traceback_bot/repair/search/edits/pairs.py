"""Two edits together, for bugs that no single one mends."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from traceback_bot.domain.trial import Trial
from traceback_bot.repair.search.edits.candidates import Candidate

_TOKEN = re.compile(r"\w+|[<>=!]=|[^\s()]")
_MOST_LEADS = 8
_MOST_LEADS_A_LINE = 2
_MOST_SECONDS = 600
_MOST_SLIPS = 40
_DEAREST_SLIP = 3.0
# What a pair costs on top of its parts: by how strongly the first edit pointed the way.
PASSES_MORE, HALF_OF_A_NEAR_MISS, STOPS_CRASHING, NO_SIGN = -1.5, 0.0, 0.5, 2.0


def progress(tests: Sequence[str], before: Trial, after: Trial) -> float | None:
    """The surcharge for building on an edit that still fails, or None if it got no further."""
    if after.outcome != "failed" or not {before.failed_test, after.failed_test} <= set(tests):
        return None
    was, now = (_position(tests, trial) for trial in (before, after))
    if now > was and before.outcome == "failed":
        return PASSES_MORE
    fails_check = after.failure.startswith("AssertionError")
    if now >= was and fails_check and not before.failure.startswith(("AssertionError", "Failed")):
        return STOPS_CRASHING
    return None


def _position(tests: Sequence[str], trial: Trial) -> tuple[int, int]:
    line = trial.failure.rpartition("@")[2]
    return tests.index(trial.failed_test or ""), int(line) if line.isdigit() else 0


class Leads:
    """The few promising first edits. They arrive cheapest first."""

    def __init__(self) -> None:
        self._taken: Counter[tuple[float, str, int]] = Counter()
        self._known: set[tuple[Candidate, float]] = set()

    def take(self, first: Candidate, surcharge: float) -> bool:
        key = surcharge, first.definition.file, first.line
        alike = sum(count for other, count in self._taken.items() if other[0] == surcharge)
        if first.parts or alike >= _MOST_LEADS:
            return False
        if self._taken[key] >= _MOST_LEADS_A_LINE or (first, surcharge) in self._known:
            return False
        self._known.add((first, surcharge))
        self._taken[key] += 1
        return True


def following(first: Candidate, others: Iterable[Candidate], surcharge: float) -> list[Candidate]:
    pairs = (_both(first, other, surcharge) for other in others if not first.overlaps(other))
    return sorted(pairs, key=lambda pair: pair.order)[:_MOST_SECONDS]


def two_slips(singles: Sequence[Candidate]) -> Iterator[Candidate]:
    """Two of the smallest edits in one function, such as both ends of a range."""
    slips = [each for each in singles if each.own_cost <= _DEAREST_SLIP][:_MOST_SLIPS]
    for one, other in combinations(slips, 2):
        if one.definition == other.definition and not one.overlaps(other):
            yield _both(one, other, NO_SIGN)


def carried_on(first: Candidate, others: Iterable[Candidate], text: str) -> list[Candidate]:
    """With the same edit in one more place of its function. `text` is that function's file."""

    def gist(candidate: Candidate) -> set[tuple[frozenset[str], frozenset[str]]]:
        texts = ((text[start:end], new) for _, start, end, new in candidate.changes)
        counts = ((Counter(_TOKEN.findall(a)), Counter(_TOKEN.findall(b))) for a, b in texts)
        return {(frozenset(old - new), frozenset(new - old)) for old, new in counts}

    made = gist(first)
    return [
        _both(first, other, 0.0)
        for other in sorted(others, key=lambda other: (other.condition is None, other.order))
        if other.definition == first.definition and not first.overlaps(other)
        if len(other.changes) == 1 and other.templates[0] in first.templates and gist(other) <= made
    ]


def _both(first: Candidate, second: Candidate, surcharge: float) -> Candidate:
    cost = second.own_cost + (second.place_cost if second.definition != first.definition else 0)
    return replace(
        first,
        changes=tuple(sorted(first.changes + second.changes, reverse=True)),
        own_cost=first.own_cost + max(cost / 2, cost + surcharge),
        templates=first.templates + second.templates,
        parts=(first, second),
    )
