"""One file's lines, grouped into the stretches that a prompt shows or leaves out."""

import re
from functools import cached_property

from traceback_bot.domain.lines import lines_of
from traceback_bot.domain.outline import Definition, Outline
from traceback_bot.repair.model.splice import indent_of

DOCSTRING_LINES = 14
_OPENS_DOCSTRING = re.compile(r"\s*[rRuU]?(\"\"\"|''')")
_IMPORTS = re.compile(r"\s*(?:from\s+\S+\s+)?import\s")


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text))


class SourceFile:
    """Line numbers count from 1."""

    def __init__(self, text: str, outline: Outline) -> None:
        self.lines = lines_of(text)
        self.outline = outline

    def text(self, numbers: range) -> str:
        return "".join(self.lines[numbers.start - 1 : numbers.stop - 1])

    def named(self, name: str) -> list[Definition]:
        """Those whose qualified name is `name` or, failing that, ends in it."""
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
        opened = _OPENS_DOCSTRING.match(self.text(range(first, first + 1)))
        if opened:
            for last in range(first, definition.end_line + 1):
                if opened[1] in self.lines[last - 1][opened.end() if last == first else 0 :]:
                    return range(first, last + 1)
        return range(first, first)

    def abridged(self, definition: Definition, kept: int = DOCSTRING_LINES) -> list[int]:
        """All of its lines, but for the middle of a long docstring."""
        docstring = self.docstring(definition)
        left_out = docstring[kept:-1] if len(docstring) > kept + 3 else range(0)
        return [number for number in definition.lines if number not in left_out]

    def described(self, definition: Definition, kept: int) -> list[int]:
        """Its header and docstring."""
        stop = max(self.docstring(definition).stop, self.header(definition).stop)
        return [number for number in self.abridged(definition, kept) if number < stop]

    @cached_property
    def imports(self) -> dict[range, set[str]]:
        """The lines of each import outside functions, with the names that it binds."""
        taken = {number for function in self.outline.functions for number in function.lines}
        for holder in (self.outline.module, *self.outline.definitions):
            taken.update(self.docstring(holder))
        found = [
            self._continued(number)
            for number, line in enumerate(self.lines, 1)
            if number not in taken and _IMPORTS.match(line)
        ]
        return {lines: words_in(self.text(lines).partition("import")[2]) for lines in found}

    def _continued(self, first: int) -> range:
        """By layout alone, which is right for formatted code and harmless where it is not."""
        depth, last = len(indent_of(self.lines[first - 1])), first
        for number in range(first + 1, len(self.lines) + 1):
            line = self.lines[number - 1]
            if not line.strip():
                continue
            if len(indent_of(line)) <= depth and line.lstrip()[0] != ")":
                break
            last = number
        return range(first, last + 1)
