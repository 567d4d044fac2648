"""Lists small edits of the suspect lines, alone and in pairs, each with a cost.

The cost says how unlikely an edit is to be the fix: each unit halves the odds. It is the sum of the
template's cost, which the probe sets, and the place's. So `>` to `>=` on the most suspect line is
tried long before a new guard on a line that every test runs.

There are too many pairs to try them all. So an edit gets partners only if it made progress, such as
by passing one more assertion, or if both are among the very smallest.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from traceback_bot.domain.outline import Definition, Suspect
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.trial import ASSERTIONS, Trial
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.workspace.workspace import Workspace

_MOST_LINES = 600
# An edit of a constant needs a fresh import, which takes as long as a hundred other edits.
_AT_IMPORT, _MOST_AT_IMPORT = 0.5, 80
_VERDICTS = (*ASSERTIONS, "DocTestFailure")  # the test's own, not the code's
_COMPARED = re.compile(r"(?:assert )?(.*?) [=!]= (.*)")

Change = tuple[str, int, int, str]  # file, start, end, text

Places = Mapping[Definition, Mapping[int, float]]  # what it costs to change each line

_TOKEN = re.compile(r"\w+|[<>=!]=|[^\s()]")
_MOST_LEADS = 8
_MOST_LEADS_A_LINE = 2
_MOST_PARTNERS = 600
_MOST_SMALLEST = 40
_MAX_COST_OF_SMALLEST = 3.0
# What a pair costs on top of its parts: by how strongly the first edit pointed the way.
_PASSES_MORE, HALF_OF_A_NEAR_MISS, _STOPS_CRASHING, _NO_SIGN = -1.5, 0.0, 0.5, 2.0


def priced(suspects: Sequence[Suspect]) -> Places:
    """Gives each line a cost.

    A line costs more the less suspect it is, and the more lines rank with it or above it.
    """
    scores = sorted(-score for suspect in suspects for score in suspect.lines.values())
    places: dict[Definition, dict[int, float]] = defaultdict(dict)
    for suspect in suspects:
        at_import = _AT_IMPORT * (suspect.definition.kind == "constant")
        for line, score in suspect.lines.items():
            ahead, level = bisect_left(scores, -score), bisect_right(scores, -score)
            if ahead < _MOST_LINES:
                crowd = 0.6 * math.log2(1 + (ahead + level - 1) / 10)
                places[suspect.definition][line] = crowd + 1.5 * (1 - score) + at_import
    return places


@dataclass(frozen=True, slots=True)
class Candidate:
    """One edit or a pair, with its cost."""

    changes: tuple[Change, ...]  # last first, so that all offsets count the unchanged text
    own_cost: float
    place_cost: float
    templates: tuple[str, ...]
    line: int
    definition: Definition
    condition: tuple[int, int] | None = None  # the span of the branch condition that it changes
    parts: tuple["Candidate", ...] = ()  # of a pair

    @property
    def cost(self) -> float:
        return self.own_cost + self.place_cost

    @property
    def patch(self) -> Patch:
        return Patch.of(*(Edit(file=f, start=s, end=e, text=t) for f, s, e, t in self.changes))

    @property
    def order(self) -> tuple[float, int, tuple[Change, ...]]:
        return round(self.cost, 3), sum(len(change[3]) for change in self.changes), self.changes

    def overlaps(self, other: "Candidate") -> bool:
        return any(
            file == theirs and start <= high and low <= end
            for file, start, end, _ in self.changes
            for theirs, low, high, _ in other.changes
        )


def candidates(
    workspace: Workspace, brief: RepairBrief, places: Places, ceiling: float
) -> list[Candidate]:
    """The single edits of these places, the cheapest first."""
    found = sorted(_from_templates(workspace, brief, places, ceiling), key=lambda each: each.order)
    at_import = [each.changes for each in found if each.definition.kind == "constant"]
    too_many = set(at_import[_MOST_AT_IMPORT:])
    return [each for each in found if each.changes not in too_many]


def _from_templates(
    workspace: Workspace, brief: RepairBrief, places: Places, ceiling: float
) -> Iterator[Candidate]:
    owners: dict[str, dict[int, Definition]] = defaultdict(dict)
    for definition, lines in places.items():
        owners[definition.file].update(dict.fromkeys(lines, definition))
    for file, owner in owners.items():
        if workspace.forbidden(Patch.of(Edit(file=file, start=0, end=0, text="\n"))):
            continue
        records = workspace.ask(
            "syntax.repairs",
            text=workspace.read(file, brief.test_patch) or "",
            lines=[(line, places[definition][line]) for line, definition in owner.items()],
            hints=_hints(brief, file),
            ceiling=ceiling,
        )
        for record in records:
            line = record["line"]
            yield Candidate(
                changes=tuple((file, start, end, text) for start, end, text in record["edits"]),
                own_cost=record["cost"],
                place_cost=places[owner[line]][line],
                templates=(record["template"],),
                line=line,
                definition=owner[line],
                condition=record["condition"] and tuple(record["condition"]),
            )


def _hints(brief: RepairBrief, file: str) -> dict[str, Any]:
    failure = brief.failure
    hangs = failure is None or any(e.symptom and e.symptom.kind == "hangs" for e in brief.examples)
    crashed = failure is not None and not hangs and _is_crash(brief)
    compared = failure and _COMPARED.match(failure.message)
    return {
        "raised": failure.exception if failure and crashed else "",
        "wanted": _wanted_exception(brief).rpartition(".")[2],
        "message": failure.message if failure else "",
        "observed": compared[1] if compared else "",
        "expected": compared[2] if compared else "",
        "hangs": hangs,
        "crash_lines": [n for f, n, _ in failure.frames if f == file]
        if failure and crashed
        else [],
        "words": sorted({part for name in brief.reading.identifiers for part in name.split(".")}),
    }


def _is_crash(brief: RepairBrief) -> bool:
    """Whether the code raised. An `assert` in the source counts; one in the test does not."""
    assert brief.failure is not None
    frames = brief.failure.frames
    in_test = not frames or any(test.startswith(frames[-1][0]) for test in brief.tests)
    return brief.failure.exception not in _VERDICTS or not in_test


def _wanted_exception(brief: RepairBrief) -> str:
    if brief.failure and brief.failure.missing_error:
        return brief.failure.missing_error
    failing = [each for each in brief.examples if each.symptom] or brief.examples
    return next((each.expect.text for each in failing[:1] if each.expect.kind == "raises"), "")


def progress(tests: Sequence[str], before: Trial, after: Trial) -> float | None:
    """The surcharge for building on an edit that still fails, or None if it got no further."""
    if after.outcome != "failed" or not {before.failed_test, after.failed_test} <= set(tests):
        return None
    was, now = (_position(tests, trial) for trial in (before, after))
    if now > was and before.outcome == "failed":
        return _PASSES_MORE
    fails_check = after.failure.startswith("AssertionError")
    if now >= was and fails_check and not before.failure.startswith(ASSERTIONS):
        return _STOPS_CRASHING
    return None


def _position(tests: Sequence[str], trial: Trial) -> tuple[int, int]:
    line = trial.failure.rpartition("@")[2]
    return tests.index(trial.failed_test or ""), int(line) if line.isdigit() else 0


class Leads:
    """Admits the few first edits that are worth building on. They arrive cheapest first."""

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


def pairs_with(first: Candidate, others: Iterable[Candidate], surcharge: float) -> list[Candidate]:
    pairs = (_both(first, other, surcharge) for other in others if not first.overlaps(other))
    return sorted(pairs, key=lambda pair: pair.order)[:_MOST_PARTNERS]


def _both(first: Candidate, second: Candidate, surcharge: float) -> Candidate:
    cost = second.own_cost + (second.place_cost if second.definition != first.definition else 0)
    return replace(
        first,
        changes=tuple(sorted(first.changes + second.changes, reverse=True)),
        own_cost=first.own_cost + max(cost / 2, cost + surcharge),
        templates=first.templates + second.templates,
        parts=(first, second),
    )


def pairs_of_smallest(singles: Sequence[Candidate]) -> Iterator[Candidate]:
    """Pairs two of the smallest edits in one function, such as both ends of a range."""
    smallest = [each for each in singles if each.own_cost <= _MAX_COST_OF_SMALLEST][:_MOST_SMALLEST]
    for one, other in combinations(smallest, 2):
        if one.definition == other.definition and not one.overlaps(other):
            yield _both(one, other, _NO_SIGN)


def repeated_elsewhere(first: Candidate, others: Iterable[Candidate], text: str) -> list[Candidate]:
    """Pairs `first` with the same edit in another place of its function, whose file is `text`."""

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


def in_place_of(ours: Candidate, singles: Sequence[Candidate]) -> list[Candidate]:
    """`ours` with one of its edits swapped for another of the same text, the most alike first."""
    found = []
    for part in ours.parts or (ours,):
        others = [each for each in singles if each.overlaps(part) and each.changes != part.changes]
        if kept := next((each for each in ours.parts if each is not part), None):
            others = pairs_with(kept, others, 0.0)
        found += others
    return sorted(found, key=lambda each: (set(each.templates) != set(ours.templates), each.order))
