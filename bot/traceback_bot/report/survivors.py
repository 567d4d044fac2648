"""Mutants as small diffs, grouped by function."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from traceback_bot.domain.mutant import Audit, Mutant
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


def weakest_first(audit: Audit) -> list[tuple[Group, Audit]]:
    """Each function that has gaps, with all its mutants: the lowest score first, then most gaps."""
    groups = by_function(audit.mutants)
    scored = [(group, Audit.model_construct(mutants=group.mutants)) for group in groups]
    weak = [(group, own) for group, own in scored if own.gaps]
    return sorted(weak, key=lambda each: (each[1].score, -len(each[1].gaps)))


def small_diff(mutant: Mutant, sources: Sources | None = None) -> list[str]:
    """Lines that start with `- ` or `+ `: whole lines if the source is at hand, else the span."""
    lead, trail = surroundings(mutant, sources)
    before, after = (_lines(lead + code + trail) for code in (mutant.original, mutant.replacement))
    pairs = enumerate(zip(before, after, strict=False))
    differs_at = next((n for n, (old, new) in pairs if old != new), min(len(before), len(after)))
    is_cut_off = max(len(before), len(after)) > _MOST_LINES and differs_at > _MOST_LINES - 3
    before, after = (
        _shown(lines, differs_at - 1 if is_cut_off else 0) for lines in (before, after)
    )
    return [f"- {line}" for line in before] + [f"+ {line}" for line in after]


def surroundings(mutant: Mutant, sources: Sources | None) -> tuple[str, str]:
    """What stands before the span on its first line, and after it on its last."""
    source = (sources or {}).get(mutant.file, "")
    if source[mutant.start : mutant.end] != mutant.original:
        return "", ""
    lead = source[max(0, mutant.start - mutant.column + 1) : mutant.start]
    return lead, "".join(source_lines(source[mutant.end : mutant.end + 500])[:1])


def _lines(text: str) -> list[str]:
    return textwrap.dedent("\n".join(source_lines(text))).split("\n")


def _shown(lines: list[str], start: int) -> list[str]:
    lines = ["...", *lines[start:]] if start else lines
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "..."]
