"""Lays a diff out for reading: line numbers, and a mark on the part of a line that changed."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from traceback_bot.domain.patch import Edit

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS = {"+": "added", "-": "removed"}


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


def diff_files(diff: str, most_rows: int = 3000) -> list[DiffFile]:
    """Forgiving, unlike a parser for patches: a rival's diff may be only a fragment."""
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
