"""Answers a model's request to see more source, or to search it."""

import re
from collections.abc import Sequence

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.llm.request import clip, estimate_tokens
from traceback_bot.repair.model.listing import Listing, Sources
from traceback_bot.repair.model.prompt import fenced
from traceback_bot.repair.model.replies import Malformed

_MOST_NAMES = 12
_MOST_MATCHES = 12
_DOCSTRING_LINES = 60


def look(sources: Sources, names: Sequence[str], tokens: int) -> str:
    """Shows each name as a definition, a file, or else the lines that hold it."""
    names = [name.strip() for name in names if name.strip()][:_MOST_NAMES]
    if not names:
        raise Malformed('The action "look" needs "names": a list of what to show.')
    listing, notes = Listing(sources, 0), []
    for position, name in enumerate(names):
        # The first may take more than its share, but not so much that the others get nothing.
        reserved = (len(names) - position - 1) * tokens // (2 * len(names))
        listing.room += tokens - reserved if position == 0 else tokens // (2 * len(names))
        notes.append(_show(listing, name))
    return "\n\n".join(filter(None, [listing.render(), *notes]))


def _show(listing: Listing, name: str) -> str:
    """Adds what the name stands for to the listing, and says what could not be shown."""
    sources = listing.sources
    definitions = (
        [] if name.endswith(".py") and ":" not in name else find_definitions(sources, name)
    )
    file = None if definitions else find_file(sources, name)
    if file and not file.endswith(".py"):
        if not _may_show(sources, file):
            return f"{file} is not shown: it is neither Python nor a file that may change."
        text = clip(sources.read(file), listing.room // 2)
        listing.room //= 2
        return f"{file}\n{fenced(text)}"
    if file:
        definitions = [sources[file].outline.module]
    if not definitions:
        return _show_text(listing, name)
    if all([_show_definition(listing, definition) for definition in definitions]):  # noqa: C419
        return ""
    return f"`{name}` did not fit whole: look at its parts by name, or by text that they hold."


def _may_show(sources: Sources, file: str) -> bool:
    """Whether it is Python or may change. Other files can hold secrets, or the sealed cases."""
    touching = Patch.of(Edit(file=file, start=0, end=0, text=" "))
    return file.endswith(".py") or not sources.workspace.forbidden(touching)


def _show_text(listing: Listing, text: str) -> str:
    sources, count = listing.sources, 0
    for file in _source_first(sources):
        matches = sources.read(file).count(text)
        if matches and count < _MOST_MATCHES:
            source = sources[file]
            for constant in source.outline.constants:
                if text in (constant.name, constant.qualname):
                    _add_start(listing, file, constant.lines)
            lines = [number for number, line in enumerate(source.lines, 1) if text in line]
            listing.add_around(file, lines[: _MOST_MATCHES - count], 12 if matches == 1 else 3)
        count += matches
    if not count:
        return f"Nothing in the project's Python files is named or holds `{text[:200]}`."
    return f"`{text[:200]}` occurs {count} times; these are the first." * (count > _MOST_MATCHES)


def _source_first(sources: Sources) -> list[str]:
    return sorted(sources.python_files(), key=lambda file: sources.workspace.kind(file) != "source")


def _add_start(listing: Listing, file: str, lines: Sequence[int]) -> None:
    while lines and not listing.add(file, lines):
        lines = lines[: len(lines) * 3 // 4]


def _show_definition(listing: Listing, definition: Definition) -> bool:
    if listing.add_whole(definition, _DOCSTRING_LINES) or listing.add_whole(definition, 1):
        listing.add_names_used(definition)
        return True
    if definition.kind in ("module", "class"):
        listing.add_outline(definition)
    else:
        _add_start(
            listing, definition.file, listing.sources[definition.file].abridged(definition, 1)
        )
    return False


def search(sources: Sources, texts: Sequence[str], tokens: int) -> str:
    """Lists each line that holds one of the texts, under the name of what it lies in."""
    texts = [text for text in texts if text.strip()][:_MOST_NAMES]
    if not texts:
        raise Malformed('The action "search" needs "names": a list of texts to find.')
    either = (re.escape(t) if t != t.lower() else f"(?i:{re.escape(t)})" for t in texts)
    wanted = re.compile("|".join(either))
    others = [file for file in sources.workspace.files(sources.patch) if not file.endswith(".py")]
    rows, heading, left_out = [], "", 0
    for file in [*_source_first(sources), *others]:
        whole = sources.read(file)
        if not wanted.search(whole) or not _may_show(sources, file):
            continue
        for number, line in enumerate(split_lines(whole), 1):
            if not wanted.search(line):
                continue
            if tokens <= 0:
                left_out += 1
                continue
            inside = sources[file].outline.at(number).qualname if file.endswith(".py") else ""
            place = f"{file} {inside}".strip()
            rows.append(f"{place}\n" * (place != heading) + f"    {line.strip()[:160]}")
            heading, tokens = place, tokens - estimate_tokens(rows[-1])
    more = f"\n{left_out} more lines match; search for something rarer." if left_out else ""
    return fenced("\n".join(rows), "text") + more if rows else "No line holds any of those texts."


def find_file(sources: Sources, name: str) -> str | None:
    """Finds a file by its path, the end of its path, or its module's name."""
    files = sources.workspace.files(sources.patch)
    name = name.replace("\\", "/").removeprefix("./")
    if name in files:
        return name
    dotted = name.replace(".", "/")
    endings = tuple(f"/{end}" for end in (name, f"{dotted}.py", f"{dotted}/__init__.py"))
    found = [file for file in files if f"/{file}".endswith(endings)]
    return found[0] if len(found) == 1 else None


def find_definitions(sources: Sources, name: str) -> list[Definition]:
    """Finds the definitions of a name, which may start with a path and a colon, or a module."""
    place, _, dotted = name.removesuffix("()").replace("::", ":").rpartition(":")
    parts = dotted.split(".")
    declared = re.compile(rf"\b(def|class)\s+{re.escape(parts[-1])}\b")
    only = find_file(sources, place) if place else None
    files = [file for file in _source_first(sources) if only in (None, file)]
    files = [file for file in files if declared.search(sources.read(file))][: 3 * _MOST_MATCHES]
    for start in range(len(parts)):
        module = find_file(sources, ".".join(parts[:start])) if start else None
        qualname = ".".join(parts[start:])
        if found := [d for f in files for d in sources[f].named(qualname)]:
            return ([each for each in found if each.file == module] or found)[:_MOST_MATCHES]
    return []
