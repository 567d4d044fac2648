"""The inputs on which a rival may dispute our patch."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.outcome import Input
from traceback_bot.calls.seeds import spread
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.syntax import changed_functions

_INPUTS = 300
_TOKEN = re.compile(r"\w+|[<>=!]=|//|\*\*|\S")
_LINE = re.compile(r"\S.*")


class Grounds:
    """As a rule only those whose result ours changed, since the old code speaks for the rest.

    But a smaller edit elsewhere suggests that ours only makes up for a fault there. If it is in
    another function, every input counts. If it is on another line and the report is of a crash,
    those that enter the function and still raise count.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._lab = comparison, comparison.lab
        self._before, self._after = comparison.pair.a.patch, comparison.pair.b.patch
        self._functions = {(t.function.file, t.function.qualname) for t in comparison.targets.all}
        results, reported = comparison.results, comparison.seeds.reported
        was_a_crash = any(results[each][0].crashed for each in reported if each in results)
        explorer = comparison.explorer
        entering = explorer.reaching([target.entry for target in comparison.targets.all])
        raising = (each for each in entering if explorer.outcomes[each].kind == "raised")
        self._changed = self._from_each_path(each.input for each in comparison.differences)
        self._raising = self._from_each_path(raising) if was_a_crash else []
        self._all = self._from_each_path(results)

    def against(self, rival: Patch) -> list[Input]:
        ours = self._after, {file for file, _ in self._functions}
        theirs = self._before + rival, rival.files
        if self._size(*theirs) >= self._size(*ours):
            return self._changed
        functions = changed_functions(self._lab, self._before, *theirs)
        if self._functions.isdisjoint((each.file, each.qualname) for each in functions):
            return [*self._changed, *self._all]
        our_lines, their_lines = (self._traded(_LINE, *side)[0] for side in (ours, theirs))
        is_elsewhere = our_lines and not our_lines & their_lines
        return [*self._changed, *self._raising] if is_elsewhere else self._changed

    def _size(self, patch: Patch, files: Iterable[str]) -> int:
        return max(tokens.total() for tokens in self._traded(_TOKEN, patch, files))

    def _traded(
        self, piece: re.Pattern[str], patch: Patch, files: Iterable[str]
    ) -> tuple[Counter[str], Counter[str]]:
        """The pieces of text that it takes out, and those that it puts in."""
        old, new = (
            Counter(p for file in files for p in piece.findall(self._lab.read(file, side) or ""))
            for side in (self._before, patch)
        )
        return old - new, new - old

    def _from_each_path(self, inputs: Iterable[Input]) -> list[Input]:
        paths: dict[tuple[int, int], list[Input]] = {}
        for each in inputs:
            new = self._comparison.explorer.outcomes[each]
            old, _ = self._comparison.results.get(each, (new, new))
            if not each.odd and new.kind != "hung":
                paths.setdefault((old.path, new.path), []).append(each)
        rows = (spread(group, _INPUTS) for group in paths.values())
        return [each for column in zip_longest(*rows) for each in column if each][:_INPUTS]
