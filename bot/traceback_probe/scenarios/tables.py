"""Texts that are rows of data, such as CSV. A caller varies their cells, and not their layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MOST_CELLS = 24


def delimiter_of(text: object) -> str:
    """Empty unless each line has the same three or more plain cells, and one holds a number."""
    if not isinstance(text, str) or re.search(r"""[()\[\]{}"'=]""", text):
        return ""
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        is_even = len(set(map(len, rows))) == 1 and len(rows[0]) > 2 and f"{delimiter} " not in text
        if is_even and any(_NUMBER.fullmatch(cell) for row in rows for cell in row):
            return delimiter
    return ""


def breaks_a_table(old: object, new: object) -> bool:
    """Whether `old` is a table, and `new` has a row of another width or a cell of another sort."""
    if not (delimiter := delimiter_of(old)) or not isinstance(new, str):
        return False
    known = _rows(str(old), delimiter)
    sorts = [{_sort(cell) for cell in column} | {""} for column in zip(*known)]
    return any(
        len(row) != len(sorts) or any(_sort(cell) not in fit for cell, fit in zip(row, sorts))
        for row in _rows(new, delimiter)
    )


def other_tables(text: Any) -> Iterator[str]:
    """With a cell that is empty or zero, a row twice, or the last two rows the other way round."""
    if not (delimiter := delimiter_of(text)):
        return
    rows, end = _rows(text, delimiter), "\n" * text.endswith("\n")
    data = [n for n, row in enumerate(rows) if any(map(_NUMBER.fullmatch, row))]
    tables = [[*rows, rows[-1]]]
    if len(data) > 1:
        tables.append([*rows[:-2], rows[-1], rows[-2]])
    cells = [(n, place) for n in data for place in range(len(rows[n]))]
    for n, place in cells[-_MOST_CELLS:]:
        for cell in ("", "0") if _NUMBER.fullmatch(rows[n][place]) else ("",):
            tables.append(
                [*rows[:n], [*rows[n][:place], cell, *rows[n][place + 1 :]], *rows[n + 1 :]]
            )
    yield from ("\n".join(map(delimiter.join, table)) + end for table in tables)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    return [line.split(delimiter) for line in text.splitlines() if line] or [[]]


def _sort(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return "number"
    if cell.lower() in ("true", "false"):
        return "truth"
    return re.sub(r"\d+", "0", cell) if re.fullmatch(r"[\d\W]*", cell) else "word"
