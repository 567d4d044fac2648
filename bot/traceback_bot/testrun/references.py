"""Finds the tests that can see a constant or a default value.

Coverage cannot tell, since such a value is set once, on import, and no test runs that statement.
So its name is followed through the project. Given

    RATE = 0.2
    GROSS = 1 + RATE
    def price(net): return net * GROSS

an edit of `RATE` can be seen through `GROSS`, by the tests that reach the `return`, and by test
modules that mention either name. Only plain uses are followed. If the value is passed to a method
on import, renamed, or read by a conftest file, any test may see it.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from traceback_bot.testrun.candidate import Candidate, Locator
from traceback_bot.testrun.trace import EVERYWHERE, Trace

_HARMLESS_CALLS = {
    *("bytes", "dict", "float", "frozenset", "int", "len", "list", "max", "min", "range", "set"),
    *("sorted", "str", "sum", "tuple", "zip", "enumerate", "ord", "chr"),
    *(".compile", ".escape", ".format", ".join", ".maketrans", ".split", ".lower", ".upper"),
}
# A file that holds none of these words need not be parsed to look for reflection.
_MAY_REFLECT = re.compile("globals|vars|dir|eval|exec|getmembers|attr|__dict__|modules")


class Readers(NamedTuple):
    """The code that can see a value."""

    marks: frozenset[int]  # statements of the source
    modules: frozenset[str]  # test modules
    definitions: frozenset[int]  # the statement, and those that derive other names from it
    names: frozenset[str]


class Rebinding(NamedTuple):
    """How to put an edit of a value into effect without importing its module again."""

    lines: list[int]  # of the statements to run again
    marks: frozenset[int]  # the statements that use the result
    blind: frozenset[str]  # test modules that keep the old value


class _Statement(NamedTuple):
    kind: str = "other"  # or "assignment", "function" or "return"
    name: str = ""
    calls: tuple[str, ...] = ()  # a method has a dot before its name
    is_nested: bool = False


class _Escapes(Exception):
    """The value goes where its name cannot be followed."""


class References:
    def __init__(self, trace: Trace, locator: Locator) -> None:
        self._coverage, self._text, ask = trace.coverage, locator.text, trace.workspace.ask
        self._test_modules = {test.partition("::")[0] for test in trace.tests}
        python = {file for file in trace.workspace.files(trace.patch) if file.endswith(".py")}
        others = python - self._coverage.first_marks.keys()
        self._test_files = self._test_modules | {
            file for file in others if file in trace.imported or "conftest" in file
        }
        self._follow = cache(self._follow_name)
        self._read = cache(lambda file: ask("syntax.references.references", text=self._text(file)))
        self._early_names = cache(
            lambda file: set(ask("syntax.early_names", text=self._text(file)))
        )

    def likely_users(self, candidate: Candidate) -> frozenset[int]:
        """A guess: the statements of the same file that mention what the edited one defines."""
        marks = set(self._coverage.whole_functions(candidate.marks))
        for mark in candidate.marks:
            marks |= self._mentions(self._statement(mark).name, candidate.file)
        return frozenset(marks)

    def readers(self, candidate: Candidate) -> Readers | None:
        """What can see an edit of a plain assignment or `def` that only ever ran on import."""
        readers = self._follow(*candidate.marks) if self._is_set_at_import(candidate) else None
        if readers is None:
            return None
        values = [s for s in map(self._statement, readers.definitions) if s.kind != "function"]
        if not values:  # however a function is found, calling it is seen
            return readers
        # A class's attribute may be read without its name, as a dataclass's fields are.
        if any(each.is_nested for each in values):
            return None
        marks, modules = self._reflection
        if self._coverage.importers(marks) or not modules <= self._test_modules:
            return None
        return readers._replace(marks=readers.marks | marks, modules=readers.modules | modules)

    def rebinding(self, candidate: Candidate) -> Rebinding | None:
        """None if only a new import shows the edit."""
        if not self._is_set_at_import(candidate):
            return None
        coverage, [mark] = self._coverage, candidate.marks
        if self._statement(mark).kind == "function":  # a default shows only where the function runs
            marks, definitions = coverage.whole_functions(candidate.marks), candidate.marks
            blind = coverage.importers(marks - definitions)
        elif readers := self._follow(mark):
            marks, definitions = readers.marks, readers.definitions
            blind = {m for m in readers.modules if self._early_names(m) & readers.names}
            blind |= coverage.importers((marks - definitions) | self._reflection[0])
        else:
            return None
        places = [coverage.place_of(definition) for definition in sorted(definitions)]
        if EVERYWHERE in blind or any(file != candidate.file for file, _ in places):
            return None
        return Rebinding([line for _, line in places], marks, frozenset(blind))

    def _is_set_at_import(self, candidate: Candidate) -> bool:
        coverage, marks = self._coverage, candidate.marks
        if len(marks) != 1 or coverage.mask(marks) or coverage.is_in_function(*marks):
            return False
        return EVERYWHERE in coverage.importers(marks)

    @cached_property
    def _reflection(self) -> tuple[frozenset[int], set[str]]:
        """The statements and the test files that could read any name without spelling it."""
        marks: set[int] = set()
        for file in filter(self._coverage.is_imported, self._coverage.first_marks):
            if _MAY_REFLECT.search(self._text(file)):
                marks |= self._coverage.marks_at(file, self._read(file)["reflection"])
        return frozenset(marks), set(filter(self._test_file_reflects, self._test_files))

    def _test_file_reflects(self, file: str) -> bool:
        has_doctests = not file.endswith(".py") or file in self._coverage.first_marks
        is_possible = bool(_MAY_REFLECT.search(self._text(file)))
        return is_possible and (has_doctests or bool(self._read(file)["reflection"]))

    def _follow_name(self, start: int) -> Readers | None:
        marks: set[int] = set()
        modules: set[str] = set()
        names: set[str] = set()
        waiting, followed = [start], {start}
        try:
            while waiting:
                definition = waiting.pop()
                marks |= self._touched_by(definition)
                names.add(name := self._defined_by(definition))
                modules |= self._test_modules_with(name)
                for mark in self._uses(name):
                    marks.add(mark)
                    if self._coverage.importers([mark]) and mark not in followed:
                        followed.add(mark)
                        waiting.append(mark)
        except _Escapes:
            return None
        return Readers(frozenset(marks), frozenset(modules), frozenset(followed), frozenset(names))

    def _defined_by(self, mark: int) -> str:
        statement = self._statement(mark)
        is_plain = statement.kind in ("assignment", "function")
        if not is_plain or self._coverage.is_in_function(mark) or statement.name.startswith("__"):
            raise _Escapes
        return statement.name

    def _touched_by(self, mark: int) -> frozenset[int]:
        """The statement's own body, provided that no call in it can have changed anything else."""
        calls = set(self._statement(mark).calls) - _HARMLESS_CALLS
        if any(call.startswith(".") for call in calls):  # such as `registry.add(...)`
            raise _Escapes
        ran = self._coverage.in_functions_at_import() if calls else []
        if any(self._statement(other).kind != "return" for other in ran):
            raise _Escapes
        return self._coverage.whole_functions(frozenset([mark]))

    def _test_modules_with(self, name: str) -> set[str]:
        word = re.compile(rf"\b{name}\b")  # in the text, since a doctest may use it
        files = {file for file in self._test_files if word.search(self._text(file))}
        if not files <= self._test_modules:  # a conftest or a helper
            raise _Escapes
        return files

    def _uses(self, name: str) -> Iterator[int]:
        for file in filter(self._coverage.is_imported, self._coverage.first_marks):
            if name in self._text(file):
                if name in self._read(file)["renamed"]:
                    raise _Escapes
                yield from self._mentions(name, file)

    def _mentions(self, name: str, file: str) -> frozenset[int]:
        return self._coverage.marks_at(file, self._read(file)["mentions"].get(name, ()))

    def _statement(self, mark: int) -> _Statement:
        file, line = self._coverage.place_of(mark)
        found: dict[str, Any] = self._read(file)["statements"].get(str(line), {})
        return _Statement(**found)
