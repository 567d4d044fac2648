"""Finds the texts with a structure that a scenario gives to the code.

A text such as SQL, Markdown or a path is *swept*: the bot makes thousands of others, and the
scenario runs on each. A *form* is the scenario with a gap where the text stood.

Rows of data, such as CSV, are not swept, since a caller varies their cells and not their layout.
They get a few other tables instead.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.material import Slot, slots
from traceback_probe.syntax.nodes import Function

TEXT = "__traceback_text__"  # stands for the literal that is swept
_STRUCTURED = re.compile(r"\w\W|\W\w|\W\W")  # more than a word
_LONGEST = 2000
_MOST_FORMS = 2

_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MOST_CELLS = 24


def forms_of(code: str, reaching: Sequence[int] | None) -> list[dict[str, str]]:
    """A form for each of the longest texts that feed the steps `reaching`, or any call.

    Each has the `text`, the `code` with `TEXT` in its place, and a `key` that is the same for tests
    which differ only in that text and in what they expect.
    """
    function = steps.function_in(code)
    if reaching is None:
        reaching = [
            n for n, (s, _) in enumerate(steps.steps_of(function.body)) if steps.calls_in(s)
        ]
    feeding = _feeding(function, reaching)
    found = [
        slot
        for slot in slots(function)
        if slot.step in feeding and isinstance(slot.value, str) and len(slot.value) <= _LONGEST
        if _STRUCTURED.search(slot.value) and not delimiter_of(slot.value)
    ]
    found.sort(key=lambda slot: -len(slot.value))
    return [_form(code, slot, feeding) for slot in found[:_MOST_FORMS]]


def _feeding(function: Function, reaching: Sequence[int]) -> set[int]:
    """The steps `reaching`, and the earlier ones that bind or use a name of theirs."""
    found, names = set[int](), set[str]()
    for number, (node, _) in reversed(list(enumerate(steps.steps_of(function.body)))):
        acts_on = steps.names_in(node) if steps.calls_in(node) else set()
        if number in reaching or names & (steps.names_in(node, ast.Store) | acts_on):
            found.add(number)
            names |= steps.names_in(node)
    return found


def _form(code: str, slot: Slot, feeding: set[int]) -> dict[str, str]:
    function = steps.function_in(code)
    steps.replace(function, steps.node_at(function, slot.number), steps.expression(TEXT))
    found = steps.steps_of(function.body)
    key = "\n".join(steps.text_of(found[number][0]) for number in sorted(feeding))
    return {"text": slot.value, "code": steps.text_of(function), "key": key}


def delimiter_of(text: object) -> str:
    """What parts the cells of a table, or "" if the text is none.

    In a table each line has the same three or more plain cells, and some cell holds a number.
    """
    if not isinstance(text, str) or re.search(r"""[()\[\]{}"'=]""", text):
        return ""
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        is_even = len(set(map(len, rows))) == 1 and len(rows[0]) > 2 and f"{delimiter} " not in text
        if is_even and any(_NUMBER.fullmatch(cell) for row in rows for cell in row):
            return delimiter
    return ""


def _rows(text: str, delimiter: str) -> list[list[str]]:
    return [line.split(delimiter) for line in text.splitlines() if line] or [[]]


def other_tables(text: Any) -> Iterator[str]:
    """The table with a cell empty or zero, a row twice, or its last two rows swapped."""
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


def _sort(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return "number"
    if cell.lower() in ("true", "false"):
        return "truth"
    return re.sub(r"\d+", "0", cell) if re.fullmatch(r"[\d\W]*", cell) else "word"
