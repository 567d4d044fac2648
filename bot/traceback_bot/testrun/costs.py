"""What a test costs, counted in work, so that a busy machine changes no budget.

A test's work is the number of function calls that it makes. It is given in nominal seconds, those
of an idle machine, and rounded to a power of two. Time that calls cannot account for, as in a
sleep or a password hash, has to be measured; it counts only if it is many times the rest.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

from traceback_bot.testrun.forks import Forks, Unavailable
from traceback_bot.testrun.trace import Trace

_A_CALL = 0.5e-6
_LEAST = 0.0005
_A_PROCESS = 0.1
_UNACCOUNTED = 10  # times the nominal cost
_NOTICEABLE_SECONDS = 0.05


def typical_cost(calls: Sequence[int]) -> float:
    """In nominal seconds, of runs that made so many calls each."""
    return float(2 ** round(math.log2(_LEAST + _A_CALL * sum(calls) / max(1, len(calls)))))


class Costs:
    def __init__(self, trace: Trace, forks: Forks) -> None:
        self._trace, self._forks = trace, forks
        self._known: dict[str, float] = {}

    def of(self, tests: Iterable[str]) -> dict[str, float]:
        """Each test's nominal seconds. Those that are asked for the first time run twice."""
        wanted, trace = list(dict.fromkeys(tests)), self._trace
        new = [t for t in wanted if t not in self._known and t in self._forks.durations]
        if new and trace.can_fork:
            with suppress(Unavailable):
                for test, answer in zip(new, self._forks.weigh(new), strict=False):
                    self._known[test] = self._nominal(test, answer["calls"], answer["seconds"])
        for test in (test for test in wanted if test not in self._known):
            self._known[test] = self._nominal(test, 0, math.inf)
        return {test: self._known[test] for test in wanted}

    def _nominal(self, test: str, calls: int, seconds: float) -> float:
        cost = _LEAST + calls * _A_CALL + _A_PROCESS * (test in self._trace.spawners)
        seconds = min(seconds, self._forks.durations.get(test, 0.0))
        if seconds > max(_UNACCOUNTED * cost, _NOTICEABLE_SECONDS):
            return float(4 ** round(math.log(seconds, 4)))
        return float(2 ** round(math.log2(cost)))
