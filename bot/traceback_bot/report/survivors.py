"""Mutants as small diffs, grouped by function."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from traceback_bot.domain.mutant import Mutant
from traceback_bot.report.plain import source_lines

Sources = Mapping[str, str]
_MOST_LINES = 6


@dataclass(frozen=True)
class Group:
    file: str
    function: str  # "module level" outside any function
    mutants: tuple[Mutant, ...]


def by_function(mutants: Iterable[Mutant]) -> list[Group]:
    """In the order of the source."""
    groups: dict[tuple[str, str], list[Mutant]] = {}
    for mutant in sorted(mutants, key=lambda mutant: (mutant.file, mutant.start, mutant.end)):
        groups.setdefault((mutant.file, mutant.function or "module level"), []).append(mutant)
    return [Group(file, function, tuple(found)) for (file, function), found in groups.items()]


def small_diff(mutant: Mutant, sources: Sources | None = None) -> list[str]:
    """Lines that start with `- ` or `+ `: whole lines if the source is at hand, else the span."""
    lead, trail = surroundings(mutant, sources)
    before = _shown(lead + mutant.original + trail)
    after = _shown(lead + mutant.replacement + trail)
    return [f"- {line}" for line in before] + [f"+ {line}" for line in after]


def surroundings(mutant: Mutant, sources: Sources | None) -> tuple[str, str]:
    """What stands before the span on its first line, and after it on its last."""
    source = (sources or {}).get(mutant.file, "")
    if source[mutant.start : mutant.end] != mutant.original:
        return "", ""
    lead = source[max(0, mutant.start - mutant.column + 1) : mutant.start]
    return lead, "".join(source_lines(source[mutant.end : mutant.end + 500])[:1])


def _shown(text: str) -> list[str]:
    lines = textwrap.dedent("\n".join(source_lines(text))).split("\n")
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "..."]
