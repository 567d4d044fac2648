"""Exact tests and intervals for counts."""

import math
from collections.abc import Callable, Sequence

ALPHA = 0.05


def mcnemar(wins: int, losses: int) -> float:
    """The two-sided p-value of McNemar's exact test, for paired results.

    If neither side is better, each pair that disagrees is a coin toss.
    """
    return min(1.0, 2 * _at_most(min(wins, losses), wins + losses, 0.5))


def interval(k: int, n: int) -> tuple[float, float]:
    """The 95% Clopper-Pearson interval for `k` successes in `n`, which also holds at 0 of n."""
    low = 0.0 if k == 0 else _solve(lambda p: _at_most(k - 1, n, p), 1 - ALPHA / 2)
    high = 1.0 if k == n else _solve(lambda p: _at_most(k, n, p), ALPHA / 2)
    return low, high


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values by Holm's method, so that many comparisons alone turn up no difference."""
    adjusted, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(1.0, highest)
    return adjusted


def _at_most(k: int, n: int, p: float) -> float:
    """The binomial distribution function."""

    def term(i: int) -> float:
        ways = math.lgamma(n + 1) - math.lgamma(i + 1) - math.lgamma(n - i + 1)
        return math.exp(ways + i * math.log(p) + (n - i) * math.log1p(-p))

    return math.fsum(map(term, range(k + 1)))


def _solve(falling: Callable[[float], float], target: float) -> float:
    """Finds by bisection where a function that falls between 0 and 1 reaches `target`."""
    low, high = 0.0, 1.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > target else (low, middle)
    return (low + high) / 2
