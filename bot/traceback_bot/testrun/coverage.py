"""Which tests reach which statements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, takewhile
from typing import Any

EVERYWHERE = ""  # as an importer: any test may see what ran
_LINE_BITS = 22  # a mark holds its file's number above these bits, and its line in them


class Coverage:
    """A statement is known by a number, its mark. A set of tests has a bit for each."""

    def __init__(self, sources: Iterable[str]) -> None:
        self.first_marks = {file: n << _LINE_BITS for n, file in enumerate(sources)}
        self._files = list(self.first_marks)
        self._tests: list[str] = []
        self._bits: dict[str, int] = {}
        self._reached: dict[int, int] = {}
        self._importers: defaultdict[int, set[str]] = defaultdict(set)
        self._owners: dict[str, dict[int, int]] = {}  # each line's innermost statement
        self._bodies: dict[int, list[int]] = {}  # the statements of each outermost function
        self._functions: dict[int, int] = {}  # the outermost function that a statement lies in

    def learn(self, message: Mapping[str, Any]) -> None:
        for file, spans in message.get("spans", {}).items():
            self._learn_statements(file, spans)
        for importer, marks in message.get("at_import", {}).items():
            for mark in marks:
                self._importers[mark].add(importer)
        if "reached" in message:
            shift = len(self._tests)
            self._tests += message["traced"]
            self._bits = {test: bit for bit, test in enumerate(self._tests)}
            for digits, marks in message["reached"].items():
                mask = int(digits, 16) << shift
                for mark in marks:
                    self._reached[mark] = (
                        self._reached[mark] | mask if mark in self._reached else mask
                    )

    def inherit(self, earlier: "Coverage") -> None:
        self._tests, self._bits = list(earlier._tests), dict(earlier._bits)
        self._reached = dict(earlier._reached)
        self._owners = earlier._owners | self._owners
        self._bodies = earlier._bodies | self._bodies
        self._functions = earlier._functions | self._functions

    def _learn_statements(self, file: str, spans: list[list[int]]) -> None:
        base = self.first_marks[file]
        owners = self._owners[file] = {}
        bodies: defaultdict[int, list[int]] = defaultdict(list)
        for first, last, function in spans:
            owners.update(dict.fromkeys(range(first, last + 1), base + first))
            if function:
                bodies[base + function].append(base + first)
                self._functions[base + first] = base + function
        self._bodies.update(bodies)

    def is_imported(self, file: str) -> bool:
        return file in self._owners

    def marks_at(self, file: str, lines: Iterable[int]) -> frozenset[int]:
        owners = self._owners.get(file, {})
        return frozenset(owners[line] for line in lines if line in owners)

    def whole_functions(self, marks: frozenset[int]) -> frozenset[int]:
        """The marks, with all others of the outermost functions that they lie in."""
        bodies = (self._bodies.get(self._functions.get(mark, mark), ()) for mark in marks)
        return frozenset(marks).union(*bodies)

    def functions(self) -> Iterable[tuple[int, list[int]]]:
        """The mark of each outermost function, and those of its statements."""
        return self._bodies.items()

    def functions_around(self, marks: Iterable[int]) -> set[int]:
        return {self._functions[mark] for mark in marks if mark in self._functions}

    def is_in_function(self, mark: int) -> bool:
        return mark in self._functions

    def in_functions_at_import(self) -> list[int]:
        """The statements in functions that ran while a module of the source was imported."""
        ran = (mark for mark, importers in self._importers.items() if EVERYWHERE in importers)
        return [mark for mark in ran if mark in self._functions]

    def file_of(self, mark: int) -> str:
        return self._files[mark >> _LINE_BITS]

    def own_lines(self, mark: int) -> tuple[str, list[int]]:
        """A statement's file, and its lines up to the first statement inside it."""
        file = self.file_of(mark)
        owners, first = self._owners.get(file, {}), mark - self.first_marks[file]
        return file, list(takewhile(lambda line: owners.get(line) == mark, count(first)))

    def reaching_nothing(self) -> Iterator[str]:
        return self.tests_in(~self.mask(self._reached) & ((1 << len(self._tests)) - 1))

    def importers(self, marks: Iterable[int]) -> set[str]:
        """The test modules in whose import any of these statements ran, or EVERYWHERE."""
        return {importer for mark in marks for importer in self._importers.get(mark, ())}

    def mask(self, marks: Iterable[int]) -> int:
        mask = 0
        for mark in marks:
            mask |= self._reached.get(mark, 0)
        return mask

    def tests_in(self, mask: int) -> Iterator[str]:
        digits, bit = f"{mask:b}"[::-1], -1
        while (bit := digits.find("1", bit + 1)) >= 0:
            yield self._tests[bit]

    def path_of(self, test: str, among: Iterable[int]) -> frozenset[int]:
        """Those of some statements that a test ran."""
        bit = 1 << self._bits[test] if test in self._bits else 0
        return frozenset(mark for mark in among if self._reached.get(mark, 0) & bit)

    def lines_of(self, test: str) -> dict[str, frozenset[int]]:
        bit = self._bits.get(test)
        if bit is None:
            return {}
        marks = {mark for mark, mask in self._reached.items() if mask >> bit & 1}
        lines = {
            file: frozenset(line for line, mark in owners.items() if mark in marks)
            for file, owners in self._owners.items()
        }
        return {file: found for file, found in lines.items() if found}
