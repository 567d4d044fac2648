"""Ranks the places where a bug may be, from coverage, tracebacks and the report's words.

Coverage comes first, as in spectrum-based fault location: a line is suspect when the failing test
runs it and few passing tests do. A function then gains for being in a traceback, for being named in
the report, and for sharing its rarer words. So if the report says "rounding is wrong", a
`round_price` that two passing tests run ranks above a `load` that two hundred do.

Tables, patterns and limits are set at import, where coverage does not see them. Such a constant
gets most of the score of the best line that reads it.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePosixPath

from traceback_bot.calls import Outcome
from traceback_bot.domain.outline import Definition, Outline, Suspect
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.domain.ticket import Reading
from traceback_bot.domain.trial import Baseline, Failure
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.testrun import Engine, open_engine
from traceback_bot.workspace.syntax import files_defining, outline, reads
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

FUNCTION_KINDS = ("function", "method")

_MOST_MATCHES = 12  # a name that more files define points at none of them

_TERM = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{2,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e|or|er)$")
_TOO_COMMON = frozenset(
    {"the", "and", "not", "for", "with", "from", "that", "this", "def", "self", "return"}
    | {"import", "none", "els", "tru", "fals", "print", "python", "but", "are", "was"}
)
_CALLER_SHARE = 0.55  # of the suspicion of the frame that it called

_FEW_SUBCLASSES = 4
_INHERITED = 0.9  # of the score of the line that reads it
_STEPS = 3  # a constant may be built from others

_NamesRead = dict[tuple[Definition, str, str], float]  # (reader, what stands before the dot, name)

_Line = tuple[str, int]

# How much each clue weighs in a score.
_LINE_COVERAGE, _FUNCTION_COVERAGE = 0.35, 0.15
_TRACEBACK, _RAISING_LINE = 0.3, 0.1
_NAMED, _FUNCTION_WORDS, _LINE_WORDS = 0.1, 0.2, 0.05
_PINNED_SUSPECTS = 3
_NOT_RUN = 0.3  # the share of its score that a function keeps when no failing test was seen in it


@dataclass(frozen=True)
class _Spectrum:
    passing: dict[_Line, int]  # for each source line that a failing test ran
    scores: dict[_Line, float]  # from 0 to 1


def suspects_for(workspace: Workspace, brief: RepairBrief) -> tuple[Suspect, ...]:
    return rank_suspects(
        workspace, brief.test_patch, brief.tests, brief.baseline, brief.reading, brief.failure
    )


def rank_suspects(
    workspace: Workspace,
    test_patch: Patch,
    tests: Sequence[str],
    baseline: Baseline,
    reading: Reading,
    failure: Failure | None,
) -> tuple[Suspect, ...]:
    """Ranks the functions that the failing tests ran, and the constants that those read."""

    def rank() -> nullcontext[tuple[Suspect, ...]]:
        ran = _spectrum(workspace, test_patch, tests, baseline)
        return nullcontext(_rank(_Files(workspace, test_patch), ran, reading, failure))

    return workspace.keep(("suspects", test_patch, tuple(tests), reading, failure), rank)


def _spectrum(
    workspace: Workspace, patch: Patch, tests: Sequence[str], baseline: Baseline
) -> _Spectrum:
    engine = open_engine(workspace, patch, baseline)
    outcomes = engine.suite.outcomes
    failing = [test for test in tests if outcomes.get(test) != "passed"] or list(tests)
    runs = [
        [(file, line) for file, lines in engine.lines_of(test).items() for line in lines]
        for test in failing
    ]
    return _spectrum_of(workspace, engine, runs)


def _spectrum_of(
    versions: Versions, engine: Engine, failing: Collection[Iterable[_Line]]
) -> _Spectrum:
    """Scores each line of the failing runs by how few passing tests run it."""
    ran = Counter(line for lines in failing for line in lines if versions.kind(line[0]) == "source")
    passed = set(engine.suite.passed)
    passing = {
        (file, line): len(passed.intersection(engine.tests_reaching(file, (line,))))
        for file, line in sorted(ran)
    }
    # On a log scale, since one table of cases can hold thousands of tests that all go one way.
    most = math.log(2 + max(passing.values(), default=0))
    scores = {
        line: ran[line] / len(failing) * (1 - 0.8 * math.log(1 + count) / most)
        for line, count in passing.items()
    }
    return _Spectrum(passing, scores)


class _Files:
    """The project's source in one version, each file read and outlined once."""

    def __init__(self, workspace: Workspace, patch: Patch) -> None:
        self._workspace, self._patch = workspace, patch
        self.text = cache(self._text)
        self.outline = cache(self._outline)
        self.reads = cache(lambda file: reads(workspace, file, patch))
        self._lines = cache(lambda file: split_lines(self.text(file)))

    def _text(self, file: str) -> str:
        return self._workspace.read(file, self._patch) or ""

    def _outline(self, file: str) -> Outline:
        return outline(self._workspace, file, self._patch)

    def line(self, file: str, number: int) -> str:
        return "".join(self._lines(file)[number - 1 : number])

    def code(self, definition: Definition) -> str:
        return self.text(definition.file)[definition.start : definition.end]

    def defining(self, *names: str) -> list[str]:
        return files_defining(self._workspace, names, self._patch)[:_MOST_MATCHES]


def rank_by_calls(
    workspace: Workspace, outcomes: Sequence[Outcome], baseline: Baseline, reading: Reading
) -> tuple[Suspect, ...]:
    """Ranks as `rank_suspects` does, from calls that went wrong and whose lines were noted."""
    ran = _spectrum_of(
        workspace, open_engine(workspace, NO_CHANGE, baseline), [e.lines for e in outcomes]
    )
    failures = (
        Failure(phase="call", exception=each.exception, frames=each.frames)
        for each in outcomes
        if each.exception
    )
    return _rank(_Files(workspace, NO_CHANGE), ran, reading, next(failures, None))


def tests_pinning(
    workspace: Workspace, patch: Patch, baseline: Baseline, suspects: Sequence[Suspect]
) -> tuple[str, ...]:
    """The passing tests that run the likeliest line that any of them runs."""
    if not suspects:
        return ()
    engine, passed = open_engine(workspace, patch, baseline), set(baseline.passed)
    for suspect in suspects[:_PINNED_SUSPECTS]:
        for line in sorted(suspect.lines, key=lambda line: -suspect.lines[line]):
            reaching = engine.tests_reaching(suspect.definition.file, [line])
            if tests := tuple(test for test in reaching if test in passed):
                return tests
    return ()


def _rank(
    files: _Files, ran: _Spectrum, reading: Reading, failure: Failure | None
) -> tuple[Suspect, ...]:
    reached: dict[Definition, list[int]] = defaultdict(list)
    for file, line in ran.scores:
        reached[files.outline(file).at(line)].append(line)
    functions = {each: lines for each, lines in reached.items() if each.kind in FUNCTION_KINDS}
    clues = _Clues(reading, failure, map(files.code, functions))
    suspects = list(_that_ran(files, functions, ran, clues))
    suspects += _constants_behind(files, suspects)
    known = {suspect.definition for suspect in suspects}
    suspects += [s for s in _only_mentioned(files, reading, clues) if s.definition not in known]
    top = max((suspect.score for suspect in suspects), default=1.0)
    return tuple(_scaled(s, top) for s in sorted(suspects, key=lambda suspect: -suspect.score))


class _Clues:
    """What the report and the failure say about a function, apart from coverage."""

    def __init__(self, reading: Reading, failure: Failure | None, bodies: Iterable[str]) -> None:
        self._reading = reading
        self._frames = failure.frames if failure else ()
        self._names = {part for name in reading.identifiers for part in name.split(".")}
        documents = [_terms(body) for body in bodies]
        reported = _terms(reading.text)
        seen = Counter(term for document in documents for term in document & reported)
        # A word that every function uses says nothing about any of them.
        self._weights = {term: math.log((1 + len(documents)) / n) for term, n in seen.items()}

    def in_failure(self, definition: Definition) -> float:
        """1 for the innermost frame of the failing test's traceback, and less further out."""
        frames = enumerate(reversed(self._frames))
        depths = (
            depth
            for depth, (file, line, name) in frames
            if (file, name) == (definition.file, definition.name) and line in definition.lines
        )
        return max((_CALLER_SHARE**depth for depth in depths), default=0.0)

    def raised_on(self, file: str, line: int) -> bool:
        return any(frame[:2] == (file, line) for frame in self._frames)

    def in_report_traceback(self, definition: Definition) -> float:
        """Scores as `in_failure` does, but by names alone: the lines may be another version's."""
        name = PurePosixPath(definition.file).name
        depths = (
            depth
            for depth, frame in enumerate(reversed(self._reading.frames))
            if frame.function == definition.name and re.split(r"[\\/]", frame.path)[-1] == name
        )
        return max((_CALLER_SHARE**depth for depth in depths), default=0.0)

    def named(self, definition: Definition) -> float:
        *owners, name = definition.qualname.split(".")
        if name in self._names:
            return 1.0
        return 0.4 * any(owner in self._names for owner in owners)

    def resemblance(self, code: str) -> float:
        """How much of the report's vocabulary the code shares, allowing for its length."""
        own = _terms(code)
        shared = sum(self._weights.get(term, 0.0) for term in sorted(own))
        return shared / math.pow(4 + len(own), 0.35)


def _terms(text: str) -> frozenset[str]:
    """Rough stems of the words, so that `splitting` in prose meets `StatementSplitter` in code."""
    stems = (_ENDING.sub("", word.lower()) for word in _TERM.findall(text))
    return frozenset(stems) - _TOO_COMMON


def _that_ran(
    files: _Files, functions: dict[Definition, list[int]], ran: _Spectrum, clues: _Clues
) -> Iterator[Suspect]:
    likeness = {each: clues.resemblance(files.code(each)) for each in functions}
    most_alike = max(likeness.values(), default=0.0) or 1.0
    for function, lines in functions.items():
        file = function.file
        rarest = max(lines, key=lambda line: ran.scores[file, line])
        shared = (
            _FUNCTION_COVERAGE * ran.scores[file, rarest]
            + _TRACEBACK * max(clues.in_failure(function), clues.in_report_traceback(function))
            + _NAMED * clues.named(function)
            + _FUNCTION_WORDS * likeness[function] / most_alike
        )
        scores = {
            line: shared
            + _LINE_COVERAGE * ran.scores[file, line]
            + _RAISING_LINE * clues.raised_on(file, line)
            + _LINE_WORDS * min(1.0, clues.resemblance(files.line(file, line)) / most_alike)
            for line in lines
        }
        count = ran.passing[file, rarest]
        coverage = f"the failing test runs line {rarest}, as do {count} passing tests"
        why = "; ".join([coverage, *_mentions(function, clues)])
        yield Suspect(definition=function, score=max(scores.values()), lines=scores, why=why)


def _mentions(function: Definition, clues: _Clues) -> Iterator[str]:
    if clues.in_failure(function) or clues.in_report_traceback(function):
        yield "it is in the traceback"
    if clues.named(function) == 1:
        yield "the report names it"


def _constants_behind(files: _Files, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Suspects for the constants that the suspect lines read, directly or indirectly."""
    found: dict[Definition, Suspect] = {}
    readers = list(suspects)
    classes = {_owner(suspect.definition) for suspect in suspects}
    classes |= _related_classes(files, {suspect.definition.file for suspect in suspects}, classes)
    defining = cache(partial(_defining, files))
    for _ in range(_STEPS):
        fresh = {}
        for (reader, holder, name), score in _names_read(files, readers).items():
            for constant in _constants_meant(defining(reader.file, name), reader, holder, classes):
                if constant not in found and constant not in fresh:
                    lines = dict.fromkeys(constant.lines, _INHERITED * score)
                    fresh[constant] = Suspect(
                        definition=constant,
                        score=_INHERITED * score,
                        lines=lines,
                        why=f"{reader.qualname} reads it",
                    )
        found.update(fresh)
        readers = list(fresh.values())
    return list(found.values())


def _owner(definition: Definition) -> str:
    return definition.qualname.split(".")[-2] if "." in definition.qualname else ""


def _related_classes(files: _Files, where: Iterable[str], classes: set[str]) -> set[str]:
    """The classes' bases, and their subclasses if few: those may set what the methods read."""
    parents = {
        name: set(bases) for file in where for name, bases in files.outline(file).bases.items()
    }
    children = {name for name, bases in parents.items() if bases & classes}
    bases = {base for name in classes for base in parents.get(name, ())}
    return bases | (children if len(children) <= _FEW_SUBCLASSES else set())


def _defining(files: _Files, file: str, name: str) -> list[Definition]:
    own = [each for each in files.outline(file).constants if each.name == name]
    if own or not name.isupper() or len(name) < 3:
        return own
    elsewhere = (files.outline(other).constants for other in files.defining(name))
    return [each for constants in elsewhere for each in constants if each.qualname == name]


def _names_read(files: _Files, suspects: Iterable[Suspect]) -> _NamesRead:
    """The names that the suspect lines read, each with its line's score, the best first."""
    read: _NamesRead = {}
    lines = [(score, s.definition, n) for s in suspects for n, score in s.lines.items()]
    for score, reader, number in sorted(lines, key=lambda line: -line[0]):
        for each in files.reads(reader.file).get(number, ()):
            # What an error message reads is not why the error was raised.
            if not each.is_raised and (each.holder or each.name not in reader.parameters):
                read.setdefault((reader, each.holder, each.name), score)
    return read


def _constants_meant(
    namesakes: list[Definition], reader: Definition, holder: str, classes: set[str]
) -> list[Definition]:
    """Which constants of one name a read refers to.

    `classes` are those whose methods ran, with their bases and subclasses.
    """
    if not holder:  # only a class's own body sees its attributes by a bare name
        scopes = ("", _owner(reader) if reader.kind == "constant" else "")
        return [each for each in namesakes if _owner(each) in scopes]
    attributes = [each for each in namesakes if _owner(each)]
    return (
        [each for each in attributes if _owner(each) == holder]
        or [each for each in attributes if _owner(each) in classes]
        # Of a module, or of a class whose methods did not run. A lower-case name is too common.
        or [each for each in namesakes if each.name.isupper()][:1]
    )


def _only_mentioned(files: _Files, reading: Reading, clues: _Clues) -> Iterator[Suspect]:
    """Suspects for the functions that the report names.

    Code can run unseen, at import or in another process, or be what should have run.
    """
    names = {name.rpartition(".")[2] for name in reading.identifiers}
    names.update(frame.function for frame in reading.frames)
    for file in files.defining(*names):
        for function in files.outline(file).functions:
            score = _TRACEBACK * clues.in_report_traceback(function)
            score += _NAMED * (clues.named(function) == 1)
            if score:
                why = "; ".join(_mentions(function, clues))
                yield Suspect(definition=function, score=_NOT_RUN * score, why=why)


def _scaled(suspect: Suspect, top: float) -> Suspect:
    lines = {line: round(score / top, 4) for line, score in suspect.lines.items()}
    return suspect.model_copy(update={"score": round(suspect.score / top, 4), "lines": lines})
