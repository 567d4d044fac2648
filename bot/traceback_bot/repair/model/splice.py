"""Puts a model's lines into a file, in the file's own indentation and line ends."""

import difflib
from collections.abc import Callable, Sequence

from traceback_bot.domain.text import lines_of
from traceback_bot.repair.model.replies import Malformed

_SHOWN_AROUND_A_NEAR_MISS = 4


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def search_and_replace(file: str, text: str, search: Sequence[str], new: Sequence[str]) -> str:
    """`search` must match once: exactly, else but for indentation, else inside a line."""
    lines = lines_of(text)
    search, new = list(search), list(new)
    for edge in (0, -1):
        while not search[edge].strip():
            search.pop(edge)
            if new and not new[edge].strip():
                new.pop(edge)
    loosenings: tuple[Callable[[str], str], ...] = (str.rstrip, str.strip)
    for loosen in loosenings:
        have, wanted = [loosen(line) for line in lines], [loosen(line) for line in search]
        starts = [
            start
            for start, line in enumerate(have)
            if line == wanted[0] and have[start : start + len(wanted)] == wanted
        ]
        if starts:
            _once(file, len(starts))
            start, end = starts[0], starts[0] + len(search)
            return replace_lines(lines, start, end, _reindent(new, search, lines[start:end]))
    ending = _ending(lines, 0)
    fragment = ending.join(search).strip()
    if fragment not in text:
        raise Malformed(_near_miss(file, lines, search))
    _once(file, text.count(fragment))
    return text.replace(fragment, ending.join(new).strip())


def replace_lines(lines: Sequence[str], start: int, end: int, new: Sequence[str]) -> str:
    """Lines that the model only repeated stay as they are, byte for byte."""
    old, ending = lines[start:end], _ending(lines, start)
    result = [line + ending for line in new]
    same = difflib.SequenceMatcher(
        None, [line.rstrip() for line in old], [line.rstrip() for line in new], autojunk=False
    )
    for old_at, new_at, size in same.get_matching_blocks():
        for step in range(size):
            kept = old[old_at + step]
            result[new_at + step] = kept if kept.endswith(("\n", "\r")) else kept + ending
    if result and old and not old[-1].endswith(("\n", "\r")):
        result[-1] = result[-1].rstrip("\r\n")
    return "".join([*lines[:start], *result, *lines[end:]])


def _reindent(new: Sequence[str], search: Sequence[str], found: Sequence[str]) -> list[str]:
    """Learns from the matched lines what each of the model's indents stands for."""
    pairs = [(a, b) for a, b in zip(search, found, strict=True) if a.strip()]
    if all(indent_of(a) == indent_of(b) for a, b in pairs):
        return list(new)
    repeated = {a.rstrip(): b.rstrip("\r\n") for a, b in pairs}
    meant = {width_of(a): indent_of(b) for a, b in reversed(pairs)}
    tabs = any("\t" in indent for indent in meant.values())
    unambiguous = len(repeated) == len(pairs)

    def moved(line: str) -> str:
        if unambiguous and line.rstrip() in repeated:
            return repeated[line.rstrip()]
        width = width_of(line)
        nearest = max((known for known in meant if known <= width), default=min(meant))
        return shifted(line, width_of(meant[nearest]) - nearest, tabs)

    return [moved(line) for line in new]


def width_of(line: str) -> int:
    return len(indent_of(line).expandtabs(4))


def shifted(line: str, columns: int, tabs: bool) -> str:
    if not line.strip():
        return ""
    width = max(0, width_of(line) + columns)
    indent = "\t" * (width // 4) + " " * (width % 4) if tabs else " " * width
    return indent + line.lstrip(" \t")


def _ending(lines: Sequence[str], at: int) -> str:
    for line in (*lines[at : at + 1], *lines[:1]):
        if ending := line[len(line.rstrip("\r\n")) :]:
            return ending
    return "\n"


def _once(file: str, count: int) -> None:
    if count > 1:
        raise Malformed(
            f"A SEARCH text matches {count} places in {file}; add the lines around it, so that it "
            "matches one."
        )


def _near_miss(file: str, lines: Sequence[str], search: Sequence[str]) -> str:
    problem = f"A SEARCH text was not found in {file}; copy the lines exactly."
    stripped = [line.strip() for line in lines]
    longest = max((line.strip() for line in search), key=len)[:200]
    close = difflib.get_close_matches(longest, stripped, n=1, cutoff=0.7)
    if not close:
        return problem
    at, around = stripped.index(close[0]), _SHOWN_AROUND_A_NEAR_MISS
    nearest = "".join(line[:300] for line in lines[max(0, at - around) : at + around + 1])
    return f"{problem} The nearest lines are:\n\n{nearest}"
