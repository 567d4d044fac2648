"""Tells a test that is stuck from one that is only slow, so that only the first is cut short.

A mutant that drops a cache can make a test a thousand times slower, and leave it passing. So when a
test nears its short limit, its stack is sampled. If it stays in one call of a `while` loop or a
generator, that loop's passes are counted: a parser's main loop is slow too when each pass is. The
test is stuck once the loop has run far more often than any statement does on the original code.
Any other test is given the long limit, also one that stays in C, where nothing can be counted.

Our counters slow Python code, so a test that would just pass in a fresh process could run out of
time here. One that is still in Python halfway through its long limit is given twice that limit.
"""

from __future__ import annotations

import dis
import inspect
import os
import signal
import sys
from bisect import bisect_left
from collections import Counter
from functools import cache
from signal import ITIMER_PROF, ITIMER_VIRTUAL, getitimer, setitimer
from types import CodeType, FrameType
from typing import Any

from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Link, Message

_LOOKS = 6  # in the second half of the short limit
_COUNTING_EVERY = 4  # looks; counting slows a test, which may need all of its long limit
_SPARE_PASSES = 1000
_JUMPS = frozenset((*dis.hasjrel, *dis.hasjabs))
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


class Timeout:
    """Limits the CPU time of one test after another.

    The timer for the long limit has no handler, so it also stops a loop in C.
    """

    def __init__(self, files: ProjectFiles, link: Link) -> None:
        self._files, self._link = files, link
        self._spare = 0.0  # seconds that the test can still be granted
        self._looks = 0
        self._first_seen: dict[FrameType, int] = {}
        self._pause = 0.0
        self._most_passes = 0
        self._passes: Counter[tuple[FrameType, int]] = Counter()
        setitimer(ITIMER_PROF, 0)  # the limit on starting up
        signal.signal(signal.SIGPROF, self._look)

    def allow(self, short: float, long: float, usual_passes: int) -> None:
        """Ends the process after `short` seconds of CPU time if it is stuck, or else `long`.

        `usual_passes` is how often the test runs its busiest statement, on the original code.
        """
        _stop_counting()
        self._looks, self._pause = 0, short / 4 / _LOOKS
        self._spare = long
        self._most_passes = 2 * usual_passes + _SPARE_PASSES
        self._first_seen.clear()
        self._passes.clear()
        setitimer(ITIMER_VIRTUAL, long)
        setitimer(ITIMER_PROF, short / 2 if short < long else 0)

    def _look(self, _: int, frame: FrameType | None) -> None:
        self._looks += 1
        _stop_counting()
        if 0 < (left := getitimer(ITIMER_VIRTUAL)[0]) < self._spare / 2:
            setitimer(ITIMER_VIRTUAL, left + self._spare)
            self._link.beat(self._link.position, left + self._spare)
            self._spare = 0.0
        loops = []
        while frame is not None:
            if self._files.find(frame.f_code.co_filename):
                since = self._first_seen.setdefault(frame, self._looks)
                if self._looks - since >= _LOOKS and _can_go_on_for_ever(frame):
                    loops.append(frame)
            frame = frame.f_back
        is_due = (self._looks - 1 - _LOOKS) % _COUNTING_EVERY == 0
        if loops and is_due and sys.gettrace() is None:  # a test's own tracer is left alone
            for loop in loops:
                loop.f_trace = self._count
            sys.settrace(_follow_no_call)
        setitimer(ITIMER_PROF, self._pause)  # only now, or a slow look would be interrupted

    def _count(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self._passes[frame, frame.f_lasti] += 1
            if self._passes[frame, frame.f_lasti] > self._most_passes:
                os.kill(os.getpid(), signal.SIGVTALRM)
        return self._count


def _follow_no_call(frame: FrameType, *_: object) -> Any:
    """Traces no new frame. A generator that is being counted goes on being so."""
    return frame.f_trace


def _stop_counting() -> None:
    if sys.gettrace() is _follow_no_call:
        sys.settrace(None)


def _can_go_on_for_ever(frame: FrameType) -> bool:
    if frame.f_code.co_flags & _RESUMABLE:
        return True
    return any(first <= frame.f_lasti <= last for first, last in _while_loops(frame.f_code))


@cache
def _while_loops(code: CodeType) -> list[tuple[int, int]]:
    """Jumps backwards, but for those of a `for` loop, an `await` or an exception handler."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    offsets = [step.offset for step in steps]
    return [
        (step.argval, step.offset)
        for step in steps
        if step.opcode in _JUMPS and step.argval <= step.offset and "INTERRUPT" not in step.opname
        if steps[bisect_left(offsets, step.argval)].opname != "FOR_ITER"
    ]


def limits(job: Message, usual_seconds: float) -> tuple[float, float]:
    """The CPU time and the wall time that a test may take."""
    allowance = job["factor"] * usual_seconds
    return job["cpu"] + allowance, job["wall"] + allowance
