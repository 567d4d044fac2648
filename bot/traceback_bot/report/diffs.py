"""Lays out diffs for reading: patches with line numbers, and mutants grouped by function."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import Edit
from traceback_bot.report.plain import source_lines

Sources = Mapping[str, str]
_MOST_LINES = 6
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS = {"+": "added", "-": "removed"}


@dataclass(frozen=True)
class Group:
    file: str
    function: str  # "module level" outside any function
    mutants: tuple[Mutant, ...]


@dataclass
class Row:
    kind: str  # added, removed, same or hunk
    text: str
    old: int | None = None
    new: int | None = None
    changed: tuple[int, int] = (0, 0)


@dataclass
class DiffFile:
    name: str
    rows: list[Row] = field(default_factory=list)


def by_function(mutants: Iterable[Mutant]) -> list[Group]:
    """Groups mutants by function, in the order of the source."""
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
    """A mutant as a few `- ` and `+ ` lines: whole lines if the source is there, else the span."""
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


def diff_files(diff: str, most_rows: int = 3000) -> list[DiffFile]:
    """Reads a diff into numbered rows, with a mark on the part of a line that changed.

    It is forgiving, unlike a parser for patches: a rival's diff may be only a fragment.
    """
    files = [DiffFile("")]
    old = new = old_end = new_end = 0
    lines = diff.replace("\r\n", "\n").removesuffix("\n").split("\n")
    for line in lines[:most_rows]:
        rows = files[-1].rows
        if (old < old_end or new < new_end) and line[:1] in " +-":
            in_old, in_new = line[:1] != "+", line[:1] != "-"
            kind = _KINDS.get(line[:1], "same")
            rows.append(Row(kind, line[1:], old if in_old else None, new if in_new else None))
            old, new = old + in_old, new + in_new
        elif hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[3])
            old_end, new_end = old + int(hunk[2] or 1), new + int(hunk[4] or 1)
            rows.append(Row("hunk", line))
        elif line.startswith(("--- ", "+++ ")):
            if line[4:] != "/dev/null":
                files.append(DiffFile(re.sub(r"^[ab]/", "", line[4:].strip('\t"'))))
        elif line[:1] in ("+", "-", " "):
            rows.append(Row(_KINDS.get(line[:1], "same"), line[1:]))
    if len(lines) > most_rows:
        files[-1].rows.append(Row("hunk", f"{len(lines) - most_rows:,} more lines are not shown"))
    for file in files:
        _mark_changes(file.rows)
    return [file for file in files if file.rows]


def _mark_changes(rows: list[Row]) -> None:
    runs = [list(run) for _, run in groupby(rows, lambda row: row.kind)]
    for before, after in pairwise(runs):
        if (before[0].kind, after[0].kind) == ("removed", "added") and len(before) == len(after):
            for old, new in zip(before, after, strict=True):
                edit = Edit.between("", old.text, new.text)
                old.changed = (edit.start, edit.end)
                new.changed = (edit.start, edit.start + len(edit.text))
