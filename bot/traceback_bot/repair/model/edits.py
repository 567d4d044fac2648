"""Turns a block of search-and-replace and whole-function edits into a patch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.repair.model.functions import function_name, replace_function
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.look import find_definitions, find_file
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.repair.model.splice import search_and_replace
from traceback_bot.workspace.syntax import syntax_error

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
        now = Sources(sources.lab, sources.patch + patch)
        file = _file_of(now, change)
        old = now.read(file) if file in now.lab.files(now.patch) else ""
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
        if sources.lab.forbidden(sources.patch + patch):
            return patch  # its path may not even be safe to read
    texts = {f: t or "" for f, t in patch.texts(sources.read).items() if t != sources.read(f)}
    if not texts:
        raise Malformed("The edits change nothing.")
    for file, text in texts.items():
        if file.endswith(".py") and (error := syntax_error(sources.lab, file, text)):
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
