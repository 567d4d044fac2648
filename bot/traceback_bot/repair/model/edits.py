"""Turns a model's block of edits into a patch, in each file's own indentation and line ends.

An edit either replaces a text or replaces a whole function:

    shop/cart.py                    shop/cart.py
    <<<<<<< SEARCH                  <<<<<<< FUNCTION Cart.total
    return total - 1                def total(self):
    =======                             return sum(self.prices)
    return total                    >>>>>>> END
    >>>>>>> REPLACE

Models often get the indentation wrong, so it is worked out from the lines that are replaced.
"""

import ast
import contextlib
import difflib
import re
import tokenize
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.text import lines_of
from traceback_bot.issues.snippets import parse
from traceback_bot.repair.model.listing import (
    DOCSTRING_LINES,
    LEFT_OUT,
    SourceFile,
    Sources,
    indent_of,
)
from traceback_bot.repair.model.look import find_definitions, find_file
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.workspace.syntax import syntax_error

_DEF = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")

_OPENS = re.compile(r"\s*<{5,9} ?(?:SEARCH|FUNCTION\b:? *+(\S*+))\s*")
_DIVIDES = re.compile(r"={7}\s*")
_CLOSES = re.compile(r"\s*>{5,9} ?(REPLACE|END)?\s*")
_PATH = re.compile(r"[\s#*`]*(?:(?:file|path): *)?([^#*`{}\"]*?\.\w+)[\s:*`]*", re.IGNORECASE)

_SHOWN_AROUND_A_NEAR_MISS = 4


@dataclass
class _Change:
    file: str
    function: str | None = None  # None for a search and replace
    search: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)


def patch_from(sources: Sources, block: str) -> Patch:
    """Reads the block as a patch to go on top of `sources.patch`.

    Whether its files may change is the controller's to say.
    """
    patch = NO_CHANGE
    for change in _changes(block):
        now = Sources(sources.workspace, sources.patch + patch)
        file = _file_of(now, change)
        old = now.read(file) if file in now.workspace.files(now.patch) else ""
        if change.function is not None:
            new = _replace_function(now[file], change.function, change.new)
        elif "".join(change.search).strip():
            new = _search_and_replace(file, old, change.search, change.new)
        elif old.strip():
            raise Malformed(f"An empty SEARCH makes a new file, and {file} exists already.")
        else:
            new = "".join(f"{line}\n" for line in change.new)
        if new != old:
            patch += Patch.of(Edit.between(file, old, new))
        if sources.workspace.forbidden(sources.patch + patch):
            return patch  # its path may not even be safe to read
    texts = {f: t or "" for f, t in patch.texts(sources.read).items() if t != sources.read(f)}
    if not texts:
        raise Malformed("The edits change nothing.")
    for file, text in texts.items():
        if file.endswith(".py") and (error := syntax_error(sources.workspace, file, text)):
            raise Malformed(f"With these edits {file} is not valid Python: {error}")
    return patch


def _changes(block: str) -> Iterator[_Change]:
    rows = block.split("\n")
    if not any(_OPENS.fullmatch(row) for row in rows):
        if not _function_name(rows):
            raise Malformed("The code block holds no `<<<<<<< SEARCH` or `<<<<<<< FUNCTION` edit.")
        yield _Change("", "", new=rows)
        return
    file, lines = "", iter(rows)
    for line in lines:
        if opened := _OPENS.fullmatch(line):
            yield _read_change(_Change(file, opened[1]), lines)
        elif named := _PATH.fullmatch(line[:300]):
            file = named[1]


def _function_name(rows: Sequence[str]) -> str:
    """The name of the definition that the rows start with, or nothing."""
    first = next((row for row in rows if row.strip() and row.lstrip()[0] not in "@#"), "")
    named = _DEF.match(first)
    return named[1] if named else ""


def _read_change(change: _Change, lines: Iterator[str]) -> _Change:
    searching = change.function is None
    for line in lines:
        if _OPENS.fullmatch(line) or (searching and _CLOSES.fullmatch(line)):
            break
        if _CLOSES.fullmatch(line):
            return change
        if searching and _DIVIDES.fullmatch(line):
            searching = False
        else:
            (change.search if searching else change.new).append(line)
    raise Malformed("An edit lacks its `=======` line, or its closing `>>>>>>>` line.")


def _file_of(sources: Sources, change: _Change) -> str:
    creates = change.function is None and not "".join(change.search).strip()
    if change.file:
        if creates:
            return change.file.removeprefix("./")
        if found := find_file(sources, change.file):
            return found
        raise Malformed(f"There is no file {change.file}; give its path as it was shown.")
    if change.function is not None:
        name = change.function or _function_name(change.new)
        files = {definition.file for definition in find_definitions(sources, name)}
    else:
        longest = max((line.strip() for line in change.search), key=len, default="")
        files = {file for file in sources.python_files() if longest in sources.read(file)}
    if creates or len(files) != 1:
        raise Malformed("Put the file's path on a line of its own, above each edit.")
    return files.pop()


def _replace_function(source: SourceFile, name: str, rows: Sequence[str]) -> str:
    """The file's text with the function replaced. Decorators and a docstring left out are kept."""
    rows = "\n".join(rows).rstrip().lstrip("\n").split("\n")
    if not any(_DEF.match(row) for row in rows):
        raise Malformed("A FUNCTION edit must hold the whole function, from its `def` line.")
    old = _choose(source, name.rpartition(":")[2] or _function_name(rows), rows)
    old_rows = [row.rstrip("\r\n") for row in source.lines[old.line - 1 : old.end_line]]
    new = _with_docstring(_moved(rows, old_rows), source, old)
    if any(row.strip() == LEFT_OUT for row in new) and LEFT_OUT not in source.text(old.lines):
        raise Malformed(f"`{LEFT_OUT}` is not code; to change part of a function, use SEARCH.")
    decorators = 0
    if _DEF.match(new[0]):
        decorators = next(at for at, row in enumerate(old_rows) if _DEF.match(row))
    return _replace_lines(source.lines, old.line - 1 + decorators, old.end_line, new)


def _choose(source: SourceFile, name: str, rows: Sequence[str]) -> Definition:
    found = [each for each in source.named(name) if "overload" not in "".join(each.decorators)]
    if len(found) > 1:  # such as a property and its setter
        given = {row.strip().removeprefix("@") for row in rows if row.lstrip().startswith("@")}
        found = [each for each in found if set(each.decorators) == given] or found
    if len(found) != 1:
        raise Malformed(
            f"{source.outline.file} has {len(found)} functions named {name}; give its qualified "
            "name, or use SEARCH."
        )
    return found[0]


def _with_docstring(rows: list[str], source: SourceFile, old: Definition) -> list[str]:
    """Puts the old docstring back if the model left it out, or saw it only abridged."""
    docstring = source.docstring(old)
    nested = bool(indent_of(rows[0]))
    tree = parse("if 1:\n" * nested + "\n".join(rows)) or ast.Module([], [])
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    new = next((node for node in ast.walk(tree) if isinstance(node, kinds)), None)
    if not docstring or not new or new.name != old.name or new.body[0].lineno == new.lineno:
        return rows
    first = new.body[0]
    line = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])])
    start = stop = line - 1 - nested
    if ast.get_docstring(new) is not None:
        stop = (first.end_lineno or line) - nested
        abridged = len(docstring) > max(DOCSTRING_LINES, stop - start)
        if not abridged and LEFT_OUT not in "".join(rows[start:stop]):
            return rows
    while start == stop and rows[start - 1].lstrip().startswith("#"):
        start = stop = start - 1
    kept = [source.lines[number - 1].rstrip("\r\n") for number in docstring]
    return [*rows[:start], *kept, *rows[stop:]]


def _moved(rows: Sequence[str], old_rows: Sequence[str]) -> list[str]:
    """Indents the rows to the old function's depth, leaving the insides of strings as they are."""
    columns = _width_of(old_rows[0]) - _width_of(rows[0])
    tabs = any(indent_of(row).startswith("\t") for row in old_rows)
    if not columns and tabs == any(indent_of(row).startswith("\t") for row in rows):
        return list(rows)
    in_strings: set[int] = set()
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(iter(f"{row}\n" for row in rows).__next__):
            if token.line[: token.start[1]].strip():  # not a docstring
                in_strings.update(range(token.start[0], token.end[0]))
    moved = [_shifted(row, columns, tabs) for row in rows]
    return [
        row if at in in_strings and moved[at] not in old_rows else moved[at]
        for at, row in enumerate(rows)
    ]


def _width_of(line: str) -> int:
    return len(indent_of(line).expandtabs(4))


def _shifted(line: str, columns: int, tabs: bool) -> str:
    if not line.strip():
        return ""
    width = max(0, _width_of(line) + columns)
    indent = "\t" * (width // 4) + " " * (width % 4) if tabs else " " * width
    return indent + line.lstrip(" \t")


def _replace_lines(lines: Sequence[str], start: int, end: int, new: Sequence[str]) -> str:
    """Replaces a range of lines. Those that the model only repeated stay, byte for byte."""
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


def _ending(lines: Sequence[str], at: int) -> str:
    for line in (*lines[at : at + 1], *lines[:1]):
        if ending := line[len(line.rstrip("\r\n")) :]:
            return ending
    return "\n"


def _search_and_replace(file: str, text: str, search: Sequence[str], new: Sequence[str]) -> str:
    """Replaces the one match of `search`: exact, else but for indentation, else inside a line."""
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
            return _replace_lines(lines, start, end, _reindent(new, search, lines[start:end]))
    ending = _ending(lines, 0)
    fragment = ending.join(search).strip()
    if fragment not in text:
        raise Malformed(_near_miss(file, lines, search))
    _once(file, text.count(fragment))
    return text.replace(fragment, ending.join(new).strip())


def _once(file: str, count: int) -> None:
    if count > 1:
        raise Malformed(
            f"A SEARCH text matches {count} places in {file}; add the lines around it, so that it "
            "matches one."
        )


def _reindent(new: Sequence[str], search: Sequence[str], found: Sequence[str]) -> list[str]:
    """Learns from the matched lines what each of the model's indents stands for."""
    pairs = [(a, b) for a, b in zip(search, found, strict=True) if a.strip()]
    if all(indent_of(a) == indent_of(b) for a, b in pairs):
        return list(new)
    repeated = {a.rstrip(): b.rstrip("\r\n") for a, b in pairs}
    meant = {_width_of(a): indent_of(b) for a, b in reversed(pairs)}
    tabs = any("\t" in indent for indent in meant.values())
    unambiguous = len(repeated) == len(pairs)

    def moved(line: str) -> str:
        if unambiguous and line.rstrip() in repeated:
            return repeated[line.rstrip()]
        width = _width_of(line)
        nearest = max((known for known in meant if known <= width), default=min(meant))
        return _shifted(line, _width_of(meant[nearest]) - nearest, tabs)

    return [moved(line) for line in new]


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
