"""The code that inputs should reach."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from traceback_bot.calls.version import Spot
from traceback_bot.domain.lines import split_lines
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.outline import Definition, Outline
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline

_MOST_READERS = 12  # functions, for each changed constant


@dataclass
class Target:
    """Some spots in one function. The numbers are places in `Targets.spots`."""

    function: Definition
    entry: int  # reached by every call of the function
    spots: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)


class Targets:
    def __init__(self, lab: Lab, patch: Patch) -> None:
        self.lab, self.patch = lab, patch
        self._numbers: dict[Spot, int] = {}
        self._outlines: dict[str, Outline] = {}
        self._targets: dict[Definition, Target] = {}

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(self._numbers)

    @property
    def all(self) -> list[Target]:
        return list(self._targets.values())

    def holding(self, spots: Collection[int]) -> list[Target]:
        return [target for target in self.all if not target.spots.isdisjoint(spots)]

    def add_lines(self, file: str, lines: Collection[int]) -> set[int]:
        """A line outside every function stands for the lines that use what it defines."""
        inside = [line for line in lines if self._function_at(file, line)]
        spots = [Spot(file, line) for line in inside]
        if outside := [line for line in lines if line not in inside]:
            spots += self._readers(file, outside)
        return {number for spot in spots for number in self._add(spot)}

    def add_mutant(self, mutant: Mutant) -> set[int]:
        if mutant.import_time:
            return self.add_lines(mutant.file, [mutant.line])
        return self._add(
            Spot(mutant.file, mutant.line, mutant.column, mutant.end_line, mutant.end_column)
        )

    def add_function_at(self, file: str, line: int) -> None:
        if function := self._function_at(file, line):
            self._target(function).lines.add(line)

    def _add(self, spot: Spot) -> set[int]:
        function = self._function_at(spot.file, spot.line)
        if function is None:  # a lambda at the top of a module
            function = self._outlines[spot.file].module
        target = self._target(function)
        number = self._numbers.setdefault(spot, len(self._numbers))
        target.spots.add(number)
        target.lines.add(spot.line)
        return {number}

    def _target(self, function: Definition) -> Target:
        if function not in self._targets:
            entry = self._numbers.setdefault(Spot(function.file, function.line), len(self._numbers))
            self._targets[function] = Target(function, entry)
        return self._targets[function]

    def _function_at(self, file: str, line: int) -> Definition | None:
        if file not in self._outlines:
            self._outlines[file] = outline(self.lab, file, self.patch)
        holders = (each for each in reversed(self._outlines[file].functions) if line in each.lines)
        return next(holders, None)

    def _readers(self, file: str, lines: Sequence[int]) -> list[Spot]:
        lab = self.lab
        text = lab.read(file, self.patch)
        names, found = lab.ask("values.readers", text=text, lines=lines, names=[])
        spots = [Spot(file, line) for line in found]
        mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
        for other in lab.source_files(self.patch) if names and not spots else ():
            text = lab.read(other, self.patch) or ""
            if other != file and other.endswith(".py") and mention.search(text):
                found = lab.ask("values.readers", text=text, lines=[], names=names)[1]
                spots += [Spot(other, line) for line in found]
        functions = list(dict.fromkeys(self._function_at(*spot[:2]) for spot in spots))
        return [s for s in spots if self._function_at(*s[:2]) in functions[:_MOST_READERS]]


def code_lines(text: str, lines: Collection[int], within: Sequence[Definition]) -> list[int]:
    """Without blank lines, comments, and lines in functions that did not really change."""
    written: Mapping[int, str] = dict(enumerate(split_lines(text), 1))
    return [
        line
        for line in lines
        if written.get(line, "").strip()[:1] not in ("", "#")
        if any(line in definition.lines for definition in within)
    ]
