"""Turns a block of search-and-replace and whole-function edits into a patch."""

import ast
import contextlib
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.issues.snippets import parse
from traceback_bot.repair.model.listing import DOCSTRING_LINES, LEFT_OUT, SourceFile, Sources
from traceback_bot.repair.model.look import find_definitions, find_file
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.repair.model.splice import (
    indent_of,
    replace_lines,
    search_and_replace,
    shifted,
    width_of,
)
from traceback_bot.workspace.syntax import syntax_error

# Replaces a whole function with a model's version of it.

_DEF = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")


def function_name(rows: Sequence[str]) -> str:
    """Of the definition that the rows start with, or nothing."""
    first = next((row for row in rows if row.strip() and row.lstrip()[0] not in "@#"), "")
    named = _DEF.match(first)
    return named[1] if named else ""


def replace_function(source: SourceFile, name: str, rows: Sequence[str]) -> str:
    """Decorators and a docstring that the model left out are kept."""
    rows = "\n".join(rows).rstrip().lstrip("\n").split("\n")
    if not any(_DEF.match(row) for row in rows):
        raise Malformed("A FUNCTION edit must hold the whole function, from its `def` line.")
    old = _choose(source, name.rpartition(":")[2] or function_name(rows), rows)
    old_rows = [row.rstrip("\r\n") for row in source.lines[old.line - 1 : old.end_line]]
    new = _with_docstring(_moved(rows, old_rows), source, old)
    if any(row.strip() == LEFT_OUT for row in new) and LEFT_OUT not in source.text(old.lines):
        raise Malformed(f"`{LEFT_OUT}` is not code; to change part of a function, use SEARCH.")
    decorators = 0
    if _DEF.match(new[0]):
        decorators = next(at for at, row in enumerate(old_rows) if _DEF.match(row))
    return replace_lines(source.lines, old.line - 1 + decorators, old.end_line, new)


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


def _moved(rows: Sequence[str], old_rows: Sequence[str]) -> list[str]:
    """To the old function's depth, leaving the insides of its strings as they are."""
    columns = width_of(old_rows[0]) - width_of(rows[0])
    tabs = any(indent_of(row).startswith("\t") for row in old_rows)
    if not columns and tabs == any(indent_of(row).startswith("\t") for row in rows):
        return list(rows)
    in_strings: set[int] = set()
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(iter(f"{row}\n" for row in rows).__next__):
            if token.line[: token.start[1]].strip():  # not a docstring
                in_strings.update(range(token.start[0], token.end[0]))
    moved = [shifted(row, columns, tabs) for row in rows]
    return [
        row if at in in_strings and moved[at] not in old_rows else moved[at]
        for at, row in enumerate(rows)
    ]


def _with_docstring(rows: list[str], source: SourceFile, old: Definition) -> list[str]:
    """A long docstring was shown abridged, so the model's copy of it cannot be trusted."""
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


_OPENS = re.compile(r"\s*<{5,9} ?(?:SEARCH|FUNCTION\b:? *+(\S*+))\s*")
_DIVIDES = re.compile(r"={7}\s*")
_CLOSES = re.compile(r"\s*>{5,9} ?(REPLACE|END)?\s*")
_PATH = re.compile(r"[\s#*`]*(?:(?:file|path): *)?([^#*`{}\"]*?\.\w+)[\s:*`]*", re.IGNORECASE)


@dataclass
class _Change:
    file: str
    function: str | None = None  # None for a search and replace
    search: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)


def patch_from(sources: Sources, block: str) -> Patch:
    """To go on top of `sources.patch`. Whether its files may change is the controller's to say."""
    patch = NO_CHANGE
    for change in _changes(block):
        now = Sources(sources.workspace, sources.patch + patch)
        file = _file_of(now, change)
        old = now.read(file) if file in now.workspace.files(now.patch) else ""
        if change.function is not None:
            new = replace_function(now[file], change.function, change.new)
        elif "".join(change.search).strip():
            new = search_and_replace(file, old, change.search, change.new)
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
        if not function_name(rows):
            raise Malformed("The code block holds no `<<<<<<< SEARCH` or `<<<<<<< FUNCTION` edit.")
        yield _Change("", "", new=rows)
        return
    file, lines = "", iter(rows)
    for line in lines:
        if opened := _OPENS.fullmatch(line):
            yield _read_change(_Change(file, opened[1]), lines)
        elif named := _PATH.fullmatch(line[:300]):
            file = named[1]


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
        name = change.function or function_name(change.new)
        files = {definition.file for definition in find_definitions(sources, name)}
    else:
        longest = max((line.strip() for line in change.search), key=len, default="")
        files = {file for file in sources.python_files() if longest in sources.read(file)}
    if creates or len(files) != 1:
        raise Malformed("Put the file's path on a line of its own, above each edit.")
    return files.pop()
