"""The neighbours of a literal: boundaries, other tests' values, and small edits of its own."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from typing import Any

from traceback_probe.calls.vary import Nearby, is_number
from traceback_probe.scenarios.material import Material

# Texts that are rows of data, such as CSV. A caller varies their cells, and not their layout.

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


Neighbour = tuple[Any, str, float]  # a value, its tag as in `vary`, and its weight
_INSTEAD_OF_NONE: tuple[object, ...] = (0, "", False, [], 1, "a")
_LONGEST = 300
_NEEDS_ESCAPING = (", b", " <b>", ' "b"', "'s", "\nb", " é", "%")


class Literals:
    def __init__(self, material: Material, rng: random.Random) -> None:
        self._material, self._rng = material, rng
        self._nearby = Nearby(rng, material.near, material.around)

    def near(self, value: Any, known: list[Any], beside: list[Any]) -> Iterator[Neighbour]:
        """`known` are what tests give in its place, and `beside` the other literals of its test."""
        material, sample = self._material, self.sample
        yield from ((each, "", 2.0) for each in sample(known, 8))
        if isinstance(value, bool):
            yield not value, "", 4.0
        elif is_number(value):
            edges = [*filter(is_number, material.near), *sample(filter(is_number, beside), 4)]
            yield from _numbers(value, edges, sample(filter(is_number, material.around), 3))
        elif isinstance(value, (str, bytes)):
            pools = (material.near, beside, material.around)
            words = [
                w for pool in pools for w in sample((w for w in pool if type(w) is type(value)), 4)
            ]
            yield from _texts(value, words)
            yield from ((each, "", 1.5) for each in other_tables(value))
        elif isinstance(value, (list, tuple, set, dict)):
            yield from _containers(value, material.optional_keys, beside)
            yield from _crossed(value, sample(known, 6))
        if isinstance(value, (str, bytes, list)) and value:
            yield from _lengths(value, sample((n for n in material.near if type(n) is int), 3))
        specials = (each for each in material.near if each is None or isinstance(each, bool))
        yield from ((each, "named", 3.0) for each in specials)
        yield None, "odd", 4.0
        if value is None:
            yield from ((each, "", 1.0) for each in _INSTEAD_OF_NONE)
        for _ in range(4):
            other, odd = self._nearby.of(value, known, beside)
            is_sound = is_number(value) and is_number(other) and not odd
            if is_sound and abs(other) > 1000 * max(1, abs(value)):
                continue
            if len(repr(other)) < 40 + len(repr(value)):
                yield (
                    other,
                    "" if is_sound else "odd" if odd or "{" in repr(value)[:3] else "garbled",
                    1.0,
                )

    def sample(self, values: Any, count: int) -> list[Any]:
        distinct = list({repr(each): each for each in values}.values())
        return self._rng.sample(distinct, min(count, len(distinct)))


def _numbers(value: Any, edges: list[Any], others: list[Any]) -> Iterator[Neighbour]:
    kind = type(value)
    for edge in edges:
        same = float(edge) if kind is float and abs(edge) < 1e15 else edge
        yield from ((same + step, "", 1.0 if step else 2.0) for step in (0, -1, 1))
    yield kind(0), "", 3.0
    plain = (kind(1), value + 1, value - 1, value * 2, value * 10 + 7, -value, *others)
    yield from ((each, "", 1.0) for each in plain)
    if kind is float:
        yield from ((round(value + part, 6), "", 1.0) for part in (0.5, 0.125, 0.005))
    yield 10**15, "huge", 0.5


def _texts(value: Any, words: list[Any]) -> Iterator[Neighbour]:
    def like(text: str) -> Any:
        return text.encode() if isinstance(value, bytes) else text

    yield value[:0], "garbled", 2.0
    yield from ((word, "garbled", 1.0) for word in words)
    for each in (value.upper(), value.lower(), value.title(), value[:-1], value + value[-1:]):
        yield each, "garbled", 0.7
    for piece in (like(" "), like("x"), *words[:2]):
        yield from ((each, "garbled", 0.6) for each in (value + piece, piece + value))
    yield value + like(" ") + value, "garbled", 0.7
    yield from ((value + like(piece), "garbled", 0.5) for piece in _NEEDS_ESCAPING)
    if isinstance(value, str):
        yield from _with_other_digits(value)


def _with_other_digits(text: str) -> Iterator[Neighbour]:
    """Such as `/notes/3` for `/notes/1`."""
    ends = [
        n + 1 for n, c in enumerate(text) if c in "0123456789" and not text[n + 1 : n + 2].isdigit()
    ]
    for end in ends[-3:]:
        start = len(text[:end].rstrip("0123456789"))
        number = int(text[start:end][:18])
        for other in (0, number + 1, number + 2, number * 10 + 9):
            digits = str(other).zfill(end - start)
            yield text[:start] + digits + text[end:], "", 1.0 if other else 4.0


def _containers(value: Any, optional: set[str], beside: list[Any]) -> Iterator[Neighbour]:
    if isinstance(value, dict):
        alike = [each for each in beside if isinstance(each, dict) and each.keys() & value.keys()]
        for key in value:
            may_lack = (
                key in optional or not isinstance(key, str) or any(key not in d for d in alike)
            )
            yield {k: v for k, v in value.items() if k != key}, "" if may_lack else "odd", 1.0
        yield from (({**other, **value}, "", 1.0) for other in alike[:3])
        yield {}, "" if optional.issuperset(value) else "odd", 1.0
        return
    items, kind = sorted(value, key=repr) if isinstance(value, set) else list(value), type(value)
    tag = "odd" if kind is tuple else ""
    shapes: tuple[list[Any], ...] = (
        [],
        items[:1],
        items[1:],
        items[:-1],
        [*items, *items[:1]],
        [*items[:1], *items],
        items * 3,
    )
    yield from ((kind(each), tag, 1.5) for each in shapes)
    yield kind(items[::-1]), tag, 1.5


def _lengths(value: Any, limits: list[int]) -> Iterator[Neighbour]:
    """A number on a changed line may be a limit on length."""
    tag = "" if isinstance(value, list) else "garbled"
    for limit in (each for each in limits if 1 < each <= _LONGEST):
        yield from (((value * n)[:n], tag, 1.5) for n in (limit - 1, limit, limit + 1))


def _crossed(value: Any, known: list[Any]) -> Iterator[Neighbour]:
    """With a part of what another test gives there, such as one more option of a command."""
    for other in (each for each in known if type(each) is type(value)):
        if isinstance(value, dict):
            yield from (({**value, key: other[key]}, "", 1.0) for key in list(other)[:4])
        elif isinstance(value, list):
            new = [item for item in other if item not in value]
            parts = [new, new[:1], new[-1:], new[-2:]] if new else []
            yield from (([*value, *part], "", 0.7) for part in parts)
