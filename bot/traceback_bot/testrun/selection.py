"""Chooses tests: those that could see a change, and those most likely to fail on it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain, takewhile, zip_longest
from typing import NamedTuple

from traceback_bot.testrun.candidate import Candidate, Locator
from traceback_bot.testrun.trace import EVERYWHERE, Trace

# Who can see a constant or a default, which no test reaches because it is set at import.

_ASSIGNMENT = re.compile(r"\s*(?!try\b)(\w+)\s*(?::[^=]*)?=(?!=)(?![^\n]*(?:;|\s=\s))")
_FUNCTION = re.compile(r"\s*(?:@(?:static|class)method\s+)?(?:async\s+)?def\s+(\w+)")
_IMPORT = re.compile(r"\s*(?:from|import)\s")
_NAMED = re.compile(r"\s*(?:(?:async\s+)?def\s+|class\s+)?(\w+)")
_DOCSTRING = re.compile(r"""(?<=:)\s*\n\s*[ru]?(?:"{3}|'{3})""")
_CALL = re.compile(r"\.?\w+(?=\()")
_HARMLESS_CALLS = {
    *("bytes", "dict", "float", "frozenset", "int", "len", "list", "max", "min", "range", "set"),
    *("sorted", "str", "sum", "tuple", "zip", "enumerate", "ord", "chr"),
    *(".compile", ".escape", ".format", ".join", ".maketrans", ".split", ".lower", ".upper"),
}
_REFLECTION = re.compile(
    r"\b(?:globals|vars|dir|eval|exec|getmembers|attrgetter)\(|__dict__|sys\.modules"
    r"|\bgetattr\((?!self\b|[\w.]+,\s*(['\"])\w+\1\s*[,)])"
)


class Viewers(NamedTuple):
    marks: frozenset[int]  # statements of the source
    modules: frozenset[str]  # test modules
    definitions: frozenset[int]  # the statement, and those that derive other names from it
    names: frozenset[str]


class Rebinding(NamedTuple):
    lines: list[int]  # of the statements to run again
    marks: frozenset[int]  # the statements that use the result
    blind: frozenset[str]  # test modules that keep the old value


class _Anyone(Exception):
    """The value goes where its name cannot be followed."""


class Names:
    """Follows a name through the text of the project, and gives up on all but plain uses."""

    def __init__(self, trace: Trace, locator: Locator) -> None:
        self._coverage, self._locator = trace.coverage, locator
        self._test_modules = {test.partition("::")[0] for test in trace.tests}
        python = {file for file in trace.workspace.files(trace.patch) if file.endswith(".py")}
        others = python - self._coverage.first_marks.keys()
        self._others = {file for file in others if file in trace.imported or "conftest" in file}
        self._viewers = cache(self._find_viewers)
        self._early_names = cache(
            lambda file: set(trace.workspace.ask("syntax.early_names", text=locator.text(file)))
        )

    def likely_users(self, candidate: Candidate) -> frozenset[int]:
        """A guess: the statements of the same file that mention what it defines."""
        marks = set(self._coverage.whole_functions(candidate.marks))
        for mark in candidate.marks:
            if named := _NAMED.match(self._text(mark)):
                marks |= self._mentions(named[1], candidate.file)
        return frozenset(marks)

    def viewers(self, candidate: Candidate) -> Viewers | None:
        """None unless it lies in a plain `NAME = ...` or `def` that only ever ran at import."""
        viewers = self._viewers(*candidate.marks) if self._is_set_at_import(candidate) else None
        if viewers is None:
            return None
        # A class's attribute may be read without its name, as a dataclass's fields are.
        texts = list(map(self._text, viewers.definitions))
        if any(text[0].isspace() and not _FUNCTION.match(text) for text in texts):
            return None
        if all(map(_FUNCTION.match, texts)):  # however a function is found, calling it is seen
            return viewers
        marks, modules = self._reflection
        if self._coverage.importers(marks) or not modules <= self._test_modules:
            return None
        return viewers._replace(marks=viewers.marks | marks, modules=viewers.modules | modules)

    @cached_property
    def _reflection(self) -> tuple[frozenset[int], set[str]]:
        """The statements and other files that could read any name without spelling it."""
        marks = (self._matches(_REFLECTION, file) for file in self._coverage.first_marks)
        files = self._others | self._test_modules
        return (
            frozenset().union(*marks),
            {file for file in files if _REFLECTION.search(self._locator.text(file))},
        )

    def rebinding(self, candidate: Candidate) -> Rebinding | None:
        """How to put the edit into effect without importing again, if that can be done."""
        if not self._is_set_at_import(candidate):
            return None
        coverage, [mark] = self._coverage, candidate.marks
        if _FUNCTION.match(self._text(mark)):  # a default shows only where the function runs
            marks, definitions = coverage.whole_functions(candidate.marks), candidate.marks
            blind = coverage.importers(marks - definitions)
        elif viewers := self._viewers(mark):
            marks, definitions = viewers.marks, viewers.definitions
            blind = {m for m in viewers.modules if self._early_names(m) & viewers.names}
            blind |= coverage.importers((marks - definitions) | self._reflection[0])
        else:
            return None
        places = [coverage.own_lines(definition) for definition in sorted(definitions)]
        if EVERYWHERE in blind or any(file != candidate.file for file, _ in places):
            return None
        return Rebinding([lines[0] for _, lines in places], marks, frozenset(blind))

    def _is_set_at_import(self, candidate: Candidate) -> bool:
        coverage, marks = self._coverage, candidate.marks
        if len(marks) != 1 or coverage.mask(marks) or coverage.is_in_function(*marks):
            return False
        return EVERYWHERE in coverage.importers(marks)

    def _find_viewers(self, start: int) -> Viewers | None:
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
        except _Anyone:
            return None
        return Viewers(frozenset(marks), frozenset(modules), frozenset(followed), frozenset(names))

    def _defined_by(self, mark: int) -> str:
        text = self._text(mark)
        match = _ASSIGNMENT.match(text) or _FUNCTION.match(text)
        if not match or self._coverage.is_in_function(mark) or match[1].startswith("__"):
            raise _Anyone
        return match[1]

    def _touched_by(self, mark: int) -> set[int]:
        """Its own body, and whatever a call in it may have changed."""
        coverage, text = self._coverage, self._text(mark)
        marks = set(coverage.whole_functions(frozenset([mark])))
        calls = set(_CALL.findall(text)[bool(_FUNCTION.match(text)) :]) - _HARMLESS_CALLS
        if any(call.startswith(".") for call in calls):  # such as `registry.add(...)`
            raise _Anyone
        if calls:
            busy = coverage.in_functions_at_import()
            if not all(self._text(other).lstrip().startswith("return") for other in busy):
                raise _Anyone
        return marks

    def _test_modules_with(self, name: str) -> set[str]:
        pattern = re.compile(rf"\b{name}\b")
        files = {
            f for f in self._others | self._test_modules if pattern.search(self._locator.text(f))
        }
        if not files <= self._test_modules:  # a conftest or a helper
            raise _Anyone
        return files

    def _uses(self, name: str) -> Iterator[int]:
        for file in self._coverage.first_marks:
            for mark in self._mentions(name, file):
                text = self._text(mark)
                if _IMPORT.match(text) and re.search(rf"\b{name}\s+as\s+(?!{name}\b)", text):
                    raise _Anyone
                is_listing = _IMPORT.match(text) or text.startswith("__all__")
                is_prose = _FUNCTION.match(text) and not re.search(rf"\b{name}\b", text)
                if not is_listing and not is_prose:
                    yield mark

    def _mentions(self, name: str, file: str) -> frozenset[int]:
        return self._matches(re.compile(rf"\b{name}\b"), file)

    def _matches(self, pattern: re.Pattern[str], file: str) -> frozenset[int]:
        found = pattern.finditer(self._locator.text(file))
        return self._coverage.marks_at(
            file, (self._locator.line_of(file, m.start()) for m in found)
        )

    def _text(self, mark: int) -> str:
        """The statement's own lines, without those of the statements inside it."""
        file, lines = self._coverage.own_lines(mark)
        text = "".join(self._locator.line(file, line) for line in lines)
        return _DOCSTRING.split(text)[0] if _FUNCTION.match(text) else text


QUICK_SECONDS = 0.02  # a slower test costs more to run three times than a fork does
_SCREENED_TESTS = 40
_SCREENED_SECONDS = 0.06


class Chooser:
    def __init__(
        self,
        trace: Trace,
        locator: Locator,
        durations: Mapping[str, float],
        left_out: Collection[str],
    ) -> None:
        self._trace, self._durations = trace, durations
        self.names = Names(trace, locator)
        outcomes = trace.suite.outcomes
        self.everything = tuple(t for t in trace.tests if t in outcomes and t not in left_out)
        self._order = {test: position for position, test in enumerate(self.everything)}
        self._in_mask = lru_cache(256)(lambda mask: self.ordered(trace.coverage.tests_in(mask)))
        self._ranked = lru_cache(256)(self._rank)

    def ordered(self, tests: Iterable[str]) -> tuple[str, ...]:
        """In the suite's order, and without those that are left out."""
        return tuple(sorted(self._order.keys() & tests, key=self._order.__getitem__))

    def reaching(self, marks: Iterable[int]) -> tuple[str, ...]:
        return self._in_mask(self._trace.coverage.mask(marks))

    def could_see(
        self, file: str, marks: Iterable[int], more: Iterable[str] = ()
    ) -> tuple[str, ...]:
        """Those that reach the statements, and those that look at the file from outside."""
        tests = self.reaching(marks)
        others = {*more, *self._trace.onlookers(file)}
        return self.ordered(chain(tests, others)) if others else tests

    def in_modules(self, modules: Collection[str]) -> list[str]:
        return [test for test in self.everything if test.partition("::")[0] in modules]

    def likeliest(self, candidate: Candidate, marks: Iterable[int] | None = None) -> list[str]:
        mask = self._trace.coverage.mask(candidate.marks if marks is None else marks)
        hints = [test for test in candidate.hints if test in self._order]
        return list(dict.fromkeys([*hints, *self._ranked(mask)]))

    def quick(self, tests: Iterable[str]) -> list[str]:
        """The first few that are worth trying in a shared child."""
        outside = self._trace.litterers
        cheap = [t for t in tests if self.seconds([t]) < QUICK_SECONDS and t not in outside]
        spent = accumulate(self.seconds([test]) for test in cheap)
        return cheap[: len(list(takewhile(_SCREENED_SECONDS.__gt__, spent)))]

    def seconds(self, tests: Iterable[str]) -> float:
        return sum(self._durations.get(test, 0.0) for test in tests)

    def _rank(self, mask: int) -> list[str]:
        """One case of each test function in turn, as cases of one function tend to agree."""
        functions = defaultdict(list)
        for test in self._in_mask(mask):
            functions[test.partition("[")[0]].append(test)
        spread = sorted(map(_far_apart, functions.values()), key=lambda c: self.seconds(c[:1]))
        turns = chain.from_iterable(zip_longest(*spread))
        return [test for test in turns if test][:_SCREENED_TESTS]


def _far_apart(cases: list[str]) -> list[str]:
    """Reordered so that any first few cover the whole list evenly."""
    golden = 0.6180339887
    picks = (int(step * golden % 1 * len(cases)) for step in range(2 * _SCREENED_TESTS))
    return [cases[position] for position in dict.fromkeys(picks)]
