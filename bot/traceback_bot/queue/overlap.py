"""Finds patches that change the same place, so that applying one gets in the way of another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from traceback_bot.domain.base import Frozen
from traceback_bot.report.diff_view import diff_files

_CONTEXT_LINES = 3  # a patch no longer applies cleanly once these have changed


class Overlap(Frozen):
    file: str
    line: int  # before any of the patches
    end_line: int
    tickets: tuple[str, ...]


def find_overlaps(patches: Mapping[str, str]) -> list[Overlap]:
    """`patches` holds each ticket's diff by its name."""
    touched: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for ticket, diff in patches.items():
        for file, line in _touched_lines(diff):
            touched[file].add((line, ticket))
    found = []
    for file in sorted(touched):
        for place in _places(sorted(touched[file])):
            tickets = tuple(sorted({ticket for _, ticket in place}))
            if len(tickets) > 1:
                first, last = place[0][0], place[-1][0]
                found.append(Overlap(file=file, line=first, end_line=last, tickets=tickets))
    return found


def _touched_lines(diff: str) -> Iterator[tuple[str, int]]:
    """An added line counts at the old line before it."""
    for file in diff_files(diff, most_rows=len(diff)):
        line = 1
        for row in file.rows:
            line = row.old or line
            if row.kind in ("added", "removed"):
                yield file.name, line


def _places(lines: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    places = [lines[:1]]
    for entry in lines[1:]:
        if entry[0] - places[-1][-1][0] > _CONTEXT_LINES:
            places.append([])
        places[-1].append(entry)
    return places
