"""Chooses tests: those that could see a change, and those most likely to fail on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, chain, takewhile, zip_longest

from traceback_bot.testrun.candidate import Candidate, Locator
from traceback_bot.testrun.references import References
from traceback_bot.testrun.trace import Trace

# Who can see a constant or a default, which no test reaches because it is set at import.


_QUICK_SECONDS = 0.02  # a slower test costs more to run three times than a fork does
_SCREENED_TESTS = 40
_SCREENED_SECONDS = 0.06


class Chooser:
    """Chooses among the tests of one traced run, but for those in `left_out`."""

    def __init__(
        self,
        trace: Trace,
        locator: Locator,
        durations: Mapping[str, float],
        left_out: Collection[str],
    ) -> None:
        self._trace, self._durations = trace, durations
        self.references = References(trace, locator)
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
        others = {*more, *self._trace.indirect_tests(file)}
        return self.ordered(chain(tests, others)) if others else tests

    def in_modules(self, modules: Collection[str]) -> list[str]:
        return [test for test in self.everything if test.partition("::")[0] in modules]

    def likeliest(self, candidate: Candidate, marks: Iterable[int] | None = None) -> list[str]:
        """The tests that reach the statements, those most likely to fail first."""
        mask = self._trace.coverage.mask(candidate.marks if marks is None else marks)
        hints = [test for test in candidate.hints if test in self._order]
        return list(dict.fromkeys([*hints, *self._ranked(mask)]))

    def quick(self, tests: Iterable[str]) -> list[str]:
        """The first few of the tests that are cheap enough to try in a shared child."""
        outside = self._trace.file_writers
        cheap = [t for t in tests if self.seconds([t]) < _QUICK_SECONDS and t not in outside]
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
