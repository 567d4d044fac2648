"""Finds a change that leads the example around the faulty line instead of mending it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.outcome import Input
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.version import Version
from traceback_bot.domain.lines import split_lines
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine

_INPUTS = 150
_TRACED_SECONDS = 1

Place = tuple[str, int]


def bypassed_line(comparison: Comparison, baseline: Baseline, failing: Sequence[str]) -> str | None:
    """A line that the failing example ran, that is still there, and that nothing vouches for.

    A generated input vouches for it only by running it on both sides of the change: turning a
    condition round saves the example by sending all other inputs to the fault. Nothing
    vouches for a line that one of the `failing` tests runs.
    """
    lab, before, after = comparison.lab, comparison.pair.a, comparison.pair.b
    changed = {each.input for each in comparison.differences}
    reported = [each for each in comparison.seeds.reported if each in changed][:5]
    ran = _lines_run(before, reported)
    moved = _moved_lines(before, after, {file for file, _ in ran})
    lost = {moved[place] for place in ran if place in moved} - _lines_run(after, reported)
    for test in failing if lost else ():
        for file, lines in open_engine(lab, before.patch, baseline).lines_of(test).items():
            if shared := lost.intersection(moved.get((file, line)) for line in lines):
                place = ":".join(map(str, min(shared)))
                return f"The example now goes around {place}, and {test} runs it and still fails."
    engine = open_engine(lab, after.patch, baseline)
    lost = {(file, line) for file, line in lost if not engine.tests_reaching(file, [line])}
    lost -= _lines_run(after, spread(comparison.seeds.written, _INPUTS)) if lost else set()
    if not lost:
        return None
    outcomes = comparison.explorer.outcomes
    paths = {(seen.path, seen.kind): each for each, seen in outcomes.items() if seen.spots}
    same = [each for each in comparison.results if each not in changed]
    sample = [*spread(list(paths.values()), _INPUTS), *spread(same, 50)]
    old, new = (_runs(side, sample) for side in (before, after))
    for was, now in zip(old, new, strict=True):
        lost -= now & {moved.get(place) for place in was}
    if not lost:
        return None
    file, line = min(lost)
    if any((file, line) in now for now in new):
        return f"The failing example ran {file}:{line}; now only other, untested inputs do."
    return f"The failing example ran {file}:{line}, and now no test or generated input does."


def _runs(version: Version, inputs: list[Input]) -> list[set[Place]]:
    outcomes = version.run(inputs, lines=True, seconds=_TRACED_SECONDS, max_hangs=1)
    return [set(outcome.lines) for outcome in outcomes]


def _lines_run(version: Version, inputs: list[Input]) -> set[Place]:
    return {place for lines in _runs(version, inputs) for place in lines}


def _moved_lines(before: Version, after: Version, files: set[str]) -> dict[Place, Place]:
    """Where each line is now, leaving out the ones that changed."""
    found: dict[Place, Place] = {}
    for file in files:
        old, new = (
            [line.strip() for line in split_lines(side.lab.read(file, side.patch) or "")]
            for side in (before, after)
        )
        blocks = (
            [(0, 0, len(old))]
            if old == new
            else SequenceMatcher(None, old, new).get_matching_blocks()
        )
        for start, moved, size in blocks:
            found |= {(file, start + n): (file, moved + n) for n in range(1, size + 1)}
    return found
