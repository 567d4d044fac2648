"""Whether any input made a mutated decision go another way than the real one."""

from collections.abc import Sequence

from traceback_bot.calls.outcome import Input
from traceback_bot.calls.version import Version
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.workspace.lab import Lab


class Infection:
    def __init__(self, lab: Lab, patch: Patch, mutant: Mutant) -> None:
        watched = lab.ask(
            "values.decision",
            text=lab.read(mutant.file, patch),
            start=mutant.start,
            end=mutant.end,
            replacement=mutant.replacement,
        )
        start, end, *texts = watched or (0, 0)
        edits = (Edit(file=mutant.file, start=start, end=end, text=text) for text in texts)
        self._sides = [Version(lab, patch + Patch.of(edit)) for edit in edits]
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
