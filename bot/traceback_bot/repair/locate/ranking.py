"""Weighs coverage, tracebacks and the report's words into one ranking."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from traceback_bot.calls import Outcome
from traceback_bot.domain.outline import Definition, Suspect
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Reading
from traceback_bot.domain.trial import Baseline, Failure
from traceback_bot.repair.locate.clues import Clues
from traceback_bot.repair.locate.constants import constants_behind
from traceback_bot.repair.locate.files import Files
from traceback_bot.repair.locate.spectrum import Spectrum, spectrum, spectrum_of
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.lab import Lab

_FUNCTIONS = ("function", "method")
_LINE_COVERAGE, _FUNCTION_COVERAGE = 0.35, 0.15
_TRACEBACK, _RAISING_LINE = 0.3, 0.1
_NAMED, _FUNCTION_WORDS, _LINE_WORDS = 0.1, 0.2, 0.05
_PINNED_SUSPECTS = 3
_NOT_RUN = 0.3  # the share of its score that a function keeps when no failing test was seen in it


def rank_suspects(
    lab: Lab,
    test_patch: Patch,
    tests: Sequence[str],
    baseline: Baseline,
    reading: Reading,
    failure: Failure | None,
) -> tuple[Suspect, ...]:
    """The likeliest first: functions that the failing tests ran, and constants that those read."""

    def rank() -> nullcontext[tuple[Suspect, ...]]:
        ran = spectrum(lab, test_patch, tests, baseline)
        return nullcontext(_rank(Files(lab, test_patch), ran, reading, failure))

    return lab.keep(("suspects", test_patch, tuple(tests), reading, failure), rank)


def rank_by_calls(
    lab: Lab, outcomes: Sequence[Outcome], baseline: Baseline, reading: Reading
) -> tuple[Suspect, ...]:
    """The same ranking, from calls that went wrong and whose lines were noted."""
    ran = spectrum_of(lab, open_engine(lab, NO_CHANGE, baseline), [e.lines for e in outcomes])
    failures = (
        Failure(phase="call", exception=each.exception, frames=each.frames)
        for each in outcomes
        if each.exception
    )
    return _rank(Files(lab, NO_CHANGE), ran, reading, next(failures, None))


def tests_pinning(
    lab: Lab, patch: Patch, baseline: Baseline, suspects: Sequence[Suspect]
) -> tuple[str, ...]:
    """The passing tests that run the likeliest line that any of them runs."""
    if not suspects:
        return ()
    engine, passed = open_engine(lab, patch, baseline), set(baseline.passed)
    for suspect in suspects[:_PINNED_SUSPECTS]:
        for line in sorted(suspect.lines, key=lambda line: -suspect.lines[line]):
            reaching = engine.tests_reaching(suspect.definition.file, [line])
            if tests := tuple(test for test in reaching if test in passed):
                return tests
    return ()


def _rank(
    files: Files, ran: Spectrum, reading: Reading, failure: Failure | None
) -> tuple[Suspect, ...]:
    reached: dict[Definition, list[int]] = defaultdict(list)
    for file, line in ran.scores:
        reached[files.outline(file).at(line)].append(line)
    functions = {each: lines for each, lines in reached.items() if each.kind in _FUNCTIONS}
    clues = Clues(reading, failure, map(files.code, functions))
    suspects = list(_that_ran(files, functions, ran, clues))
    suspects += constants_behind(files, suspects)
    known = {suspect.definition for suspect in suspects}
    suspects += [s for s in _only_mentioned(files, reading, clues) if s.definition not in known]
    top = max((suspect.score for suspect in suspects), default=1.0)
    return tuple(_scaled(s, top) for s in sorted(suspects, key=lambda suspect: -suspect.score))


def _that_ran(
    files: Files, functions: dict[Definition, list[int]], ran: Spectrum, clues: Clues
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


def _mentions(function: Definition, clues: Clues) -> Iterator[str]:
    if clues.in_failure(function) or clues.in_report_traceback(function):
        yield "it is in the traceback"
    if clues.named(function) == 1:
        yield "the report names it"


def _only_mentioned(files: Files, reading: Reading, clues: Clues) -> Iterator[Suspect]:
    """Code can run unseen, at import or in another process, or be what should have run."""
    names = {name.rpartition(".")[2] for name in reading.identifiers}
    names.update(frame.function for frame in reading.frames)
    if not names:
        return
    defines = re.compile(rf"def\s+(?:{'|'.join(map(re.escape, sorted(names)))})\b")
    for file in files.matching(defines):
        for function in files.outline(file).functions:
            score = _TRACEBACK * clues.in_report_traceback(function)
            score += _NAMED * (clues.named(function) == 1)
            if score:
                why = "; ".join(_mentions(function, clues))
                yield Suspect(definition=function, score=_NOT_RUN * score, why=why)


def _scaled(suspect: Suspect, top: float) -> Suspect:
    lines = {line: round(score / top, 4) for line, score in suspect.lines.items()}
    return suspect.model_copy(update={"score": round(suspect.score / top, 4), "lines": lines})
