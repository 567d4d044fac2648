"""What a source file defines, and where."""

from typing import Literal

from traceback_bot.domain.base import Frozen


class Definition(Frozen):
    """A function, class, constant or module, as whole lines with any decorators.

    `start:end` is the same stretch as offsets, as in Edit.
    """

    file: str
    qualname: str  # as Python's `__qualname__`, or MODULE
    kind: Literal["function", "method", "class", "constant", "module"]
    line: int
    body_line: int = 1
    end_line: int
    start: int
    end: int
    signature: str = ""  # on one line, without the colon
    parameters: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    summary: str = ""  # the docstring's first line

    @property
    def name(self) -> str:
        return self.qualname.rpartition(".")[2]

    @property
    def lines(self) -> range:
        return range(self.line, self.end_line + 1)


class ImportStatement(Frozen):
    line: int
    end_line: int
    names: tuple[str, ...]  # what it imports, and any other name that it gives to that

    @property
    def lines(self) -> range:
        return range(self.line, self.end_line + 1)


class Read(Frozen):
    """A use of a name or an attribute."""

    name: str
    holder: str  # the name before the dot, "?" for any other expression, or "" with no dot
    is_called: bool
    is_raised: bool  # it is part of a `raise` statement


class Outline(Frozen):
    file: str
    module: Definition
    definitions: tuple[Definition, ...] = ()  # in the order of the text, nested ones included
    constants: tuple[Definition, ...] = ()  # assignments at module or class level
    imports: tuple[ImportStatement, ...] = ()  # outside functions
    docstrings: dict[int, int] = {}  # of functions and classes: the first line, with the last
    bases: dict[str, tuple[str, ...]] = {}  # of each class, by name
    error: str | None = None  # why the file does not parse; it then defines nothing

    @property
    def functions(self) -> tuple[Definition, ...]:
        return tuple(found for found in self.definitions if found.kind != "class")

    def at(self, line: int) -> Definition:
        """The innermost definition that holds a line."""
        holders = (found for found in reversed(self.definitions) if line in found.lines)
        return next(holders, self.module)


class Suspect(Frozen):
    """A place where the bug may be."""

    definition: Definition
    score: float  # from 0 to 1
    lines: dict[int, float] = {}  # those that the failing tests ran, each with its own score
    why: str = ""
