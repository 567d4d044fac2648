"""Failing against passing coverage: a line is suspect when few passing tests run it."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import Engine, open_engine
from traceback_bot.workspace.lab import Lab

Line = tuple[str, int]


@dataclass(frozen=True)
class Spectrum:
    passing: dict[Line, int]  # for each source line that a failing test ran
    scores: dict[Line, float]  # from 0 to 1


def spectrum(lab: Lab, patch: Patch, tests: Sequence[str], baseline: Baseline) -> Spectrum:
    engine = open_engine(lab, patch, baseline)
    outcomes = engine.suite.outcomes
    failing = [test for test in tests if outcomes.get(test) != "passed"] or list(tests)
    runs = [
        [(file, line) for file, lines in engine.lines_of(test).items() for line in lines]
        for test in failing
    ]
    return spectrum_of(lab, engine, runs)


def spectrum_of(lab: Lab, engine: Engine, failing: Collection[Iterable[Line]]) -> Spectrum:
    """`failing` holds the lines of each run that went wrong."""
    ran = Counter(line for lines in failing for line in lines if lab.kind(line[0]) == "source")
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
    return Spectrum(passing, scores)
