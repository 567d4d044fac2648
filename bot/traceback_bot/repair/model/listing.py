"""Packs source for a prompt into a token budget.

Every line shown is the file's own, so that a model can quote any of them in an edit.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from traceback_bot.domain.outline import Definition, Outline
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import lines_of
from traceback_bot.llm.request import estimate_tokens
from traceback_bot.repair.model.prompt import fenced
from traceback_bot.workspace.syntax import outline
from traceback_bot.workspace.workspace import Workspace

DOCSTRING_LINES = 14

LEFT_OUT = "[...]"
_LONGEST_CONSTANT = 300  # tokens
_LONGEST_HELPER = 60  # lines
_TOKENS_PER_GAP = 4
_TOKENS_PER_FILE = 8


class SourceFile:
    """One file's lines, from 1, grouped into the stretches that a prompt shows or leaves out."""

    def __init__(self, text: str, outline: Outline) -> None:
        self.lines = lines_of(text)
        self.outline = outline

    def text(self, numbers: range) -> str:
        return "".join(self.lines[numbers.start - 1 : numbers.stop - 1])

    def named(self, name: str) -> list[Definition]:
        """The definitions whose qualified name is `name` or, failing that, ends in it."""
        name = name.replace(".<locals>", "")
        plain = [(d.qualname.replace(".<locals>", ""), d) for d in self.outline.definitions]
        exact = [found for qualname, found in plain if qualname == name]
        return exact or [found for qualname, found in plain if qualname.endswith(f".{name}")]

    def header(self, definition: Definition) -> range:
        stop = max(definition.line + 1, definition.body_line)
        while stop > definition.line + 1 and self.lines[stop - 2].lstrip()[:1] in ("", "#"):
            stop -= 1
        return range(definition.line, stop)

    def headers_around(self, line: int) -> list[int]:
        holders = (each for each in self.outline.definitions if each.line < line <= each.end_line)
        return [number for holder in holders for number in self.header(holder)]

    def docstring(self, definition: Definition) -> range:
        first = definition.body_line
        return range(first, self.outline.docstrings.get(first, first - 1) + 1)

    def abridged(self, definition: Definition, kept: int = DOCSTRING_LINES) -> list[int]:
        """The definition's lines, but for the middle of a long docstring."""
        docstring = self.docstring(definition)
        left_out = docstring[kept:-1] if len(docstring) > kept + 3 else range(0)
        return [number for number in definition.lines if number not in left_out]

    def described(self, definition: Definition, kept: int) -> list[int]:
        """The lines of the definition's header and docstring."""
        stop = max(self.docstring(definition).stop, self.header(definition).stop)
        return [number for number in self.abridged(definition, kept) if number < stop]


@dataclass
class Sources:
    """The project's files in one version, each read and outlined once."""

    workspace: Workspace
    patch: Patch
    _files: dict[str, SourceFile] = field(default_factory=dict)

    def __getitem__(self, file: str) -> SourceFile:
        if file not in self._files:
            self._files[file] = SourceFile(
                self.read(file), outline(self.workspace, file, self.patch)
            )
        return self._files[file]

    def read(self, file: str) -> str:
        return self.workspace.read(file, self.patch) or ""

    def python_files(self) -> list[str]:
        return [file for file in self.workspace.files(self.patch) if file.endswith(".py")]

    def source_files(self) -> list[str]:
        return [file for file in self.workspace.source_files(self.patch) if file.endswith(".py")]


class Listing:
    """The lines chosen for a prompt. Each `add` takes all that it is given, or nothing."""

    def __init__(self, sources: Sources, tokens: int) -> None:
        self.sources = sources
        self.room = tokens
        self._shown: dict[str, set[int]] = {}

    @property
    def files(self) -> list[str]:
        return list(self._shown)

    @contextmanager
    def within(self, tokens: int) -> Iterator[None]:
        """Limits what is added in the block to this much of the room."""
        spare = max(0, self.room - tokens)
        self.room -= spare
        try:
            yield
        finally:
            self.room += spare

    def add(self, file: str, numbers: Iterable[int]) -> bool:
        source, shown = self.sources[file], self._shown.get(file, set())
        new = {number for number in numbers if 0 < number <= len(source.lines)}
        if new:
            new = {*new, *source.headers_around(min(new))} - shown
        if not new:
            return True
        cost = estimate_tokens("".join(source.lines[number - 1] for number in new))
        cost += _TOKENS_PER_GAP * sum(number - 1 not in new for number in new)
        cost += 0 if shown else _TOKENS_PER_FILE + estimate_tokens(file)
        if cost > self.room:
            return False
        self.room -= cost
        self._shown[file] = shown | new
        return True

    def add_file(self, file: str) -> bool:
        return self.add(file, self.sources[file].outline.module.lines)

    def add_whole(self, definition: Definition, docstring: int = DOCSTRING_LINES) -> bool:
        source = self.sources[definition.file]
        return self.add(definition.file, source.abridged(definition, docstring))

    def add_header(self, definition: Definition) -> bool:
        return self.add(definition.file, self.sources[definition.file].header(definition))

    def add_outline(self, holder: Definition) -> None:
        """Adds the headers inside a module or a class, outermost and public first."""
        inside = [
            each
            for each in self.sources[holder.file].outline.definitions
            if each.line in holder.lines and "<locals>" not in each.qualname
        ]
        for each in sorted(inside, key=lambda d: (d.qualname.count("."), d.name.startswith("_"))):
            self.add_header(each)

    def add_around(self, file: str, lines: Iterable[int], reach: int = 4) -> None:
        for line in lines:
            self.add(file, range(max(1, line - reach), line + reach + 1))

    def add_names_used(self, definition: Definition, *, all_imports: bool = False) -> None:
        """Adds the imports and constants that a definition mentions."""
        source = self.sources[definition.file]
        used = words_in(source.text(definition.lines))
        for statement in source.outline.imports:
            if all_imports or used.intersection(statement.names):
                self.add(definition.file, statement.lines)
        for constant in source.outline.constants:
            if constant.name in used and definition.line in source.outline.at(constant.line).lines:
                self.add_constant(constant)

    def add_constant(self, constant: Definition) -> None:
        """Adds the constant, or only the first rows of a long table."""
        size = estimate_tokens(self.sources[constant.file].text(constant.lines))
        self.add(constant.file, constant.lines if size <= _LONGEST_CONSTANT else constant.lines[:4])

    def add_helpers(self, user: Definition) -> None:
        """Adds the imports, constants, helpers and fixtures that it needs from its own file."""
        source = self.sources[user.file]
        code = set(user.lines).difference(source.docstring(user))
        used = words_in("".join(source.lines[number - 1] for number in code))
        used |= {"setUp", "setup_method"}
        owners = ("", user.qualname.rpartition(".")[0])
        self.add_names_used(user)
        for helper in source.outline.definitions:
            within_reach = helper.qualname.rpartition(".")[0] in owners
            if within_reach and helper.name in used:
                if len(source.abridged(helper)) <= _LONGEST_HELPER and self.add_whole(helper):
                    self.add_names_used(helper)
                self.add_header(helper)

    def shows(self, definition: Definition) -> bool:
        """Whether all of the definition's code is in the listing."""
        source = self.sources[definition.file]
        code = set(definition.lines).difference(source.docstring(definition))
        return code <= self._shown.get(definition.file, set())

    def render(self) -> str:
        return "\n\n".join(f"{file}\n{fenced(self._text(file), 'python')}" for file in self._shown)

    def _text(self, file: str) -> str:
        lines = self.sources[file].lines
        rows, previous = [], 0
        for number in [*sorted(self._shown[file]), len(lines) + 1]:
            skipped = lines[previous : number - 1]
            first = next((line for line in skipped if line.strip()), None)
            rows += skipped if first is None else [indent_of(first) + LEFT_OUT]
            rows += lines[number - 1 : number]
            previous = number
        return "\n".join(row.rstrip("\r\n") for row in rows)


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text))


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
