"""Ends a call that runs too long. The limit is CPU time, so a busy machine makes no hangs."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator
from types import FrameType

from traceback_probe.testrun.containment import limit_cpu


class Hung(BaseException):
    """The call ran out of time."""


def wall_seconds(seconds: float) -> float:
    """For a call that waits rather than computes."""
    return 5 + 3 * seconds


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def ring(number: int, frame: FrameType | None) -> None:
        raise Hung

    signal.signal(signal.SIGVTALRM, ring)
    signal.signal(signal.SIGALRM, ring)
    limit_cpu(2 * seconds + 0.1)  # a loop in C never runs the handler; a bare `except` eats it
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds(seconds))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        limit_cpu(0)
