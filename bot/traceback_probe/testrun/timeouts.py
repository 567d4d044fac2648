"""Tells a test that is stuck from one that is only slow, so that only the first is cut short.

A mutant that drops a cache can make a test a thousand times slower, and leave it passing. So when a
test nears its short limit, its stack is sampled. It is stuck if it stays in one call of a `while`
loop or a generator, or in a loop in C. Any other test is given the long limit.
"""

from __future__ import annotations

import dis
import inspect
import os
import signal
from signal import ITIMER_VIRTUAL, setitimer
from types import CodeType, FrameType

from traceback_probe.testrun import processes
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Message

_LOOKS = 6  # in the second half of the short limit


_JUMPS = frozenset((*dis.hasjrel, *dis.hasjabs))


_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


class Timeout:
    """Limits the CPU time of one test after another."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._looks = 0
        self._first_seen: dict[FrameType, int] = {}
        self._long = 0.0
        signal.signal(signal.SIGVTALRM, self._look)

    def allow(self, short: float, long: float) -> None:
        """Ends the process after `short` seconds of CPU time if it is stuck, or else `long`."""
        self._looks, self._long = 0, long
        self._first_seen.clear()
        processes.limit_cpu(short)
        setitimer(ITIMER_VIRTUAL, short / 2 if short < long else 0, short / 4 / _LOOKS)

    def _look(self, _: int, frame: FrameType | None) -> None:
        self._looks += 1
        if self._looks == 1:  # Python code is running, so this handler can decide
            processes.limit_cpu(self._long)
        while frame is not None:
            if self._files.find(frame.f_code.co_filename):
                since = self._first_seen.setdefault(frame, self._looks)
                if self._looks - since >= _LOOKS and _can_go_on_for_ever(frame):
                    os.kill(os.getpid(), signal.SIGPROF)
            frame = frame.f_back


def _can_go_on_for_ever(frame: FrameType) -> bool:
    if frame.f_code.co_flags & _RESUMABLE:
        return True
    return any(first <= frame.f_lasti <= last for first, last in _while_loops(frame.f_code))


def _while_loops(code: CodeType) -> list[tuple[int, int]]:
    """Jumps backwards, but for those of a `for` loop, an `await` or an exception handler."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    return [
        (step.argval, step.offset)
        for step in steps
        if step.opcode in _JUMPS and step.argval <= step.offset and "INTERRUPT" not in step.opname
        if next(s.opname for s in steps if s.offset >= step.argval) != "FOR_ITER"
    ]


def limits(job: Message, usual_seconds: float) -> tuple[float, float]:
    """The CPU time and the wall time that a test may take."""
    allowance = job["factor"] * usual_seconds
    return job["cpu"] + allowance, job["wall"] + allowance
