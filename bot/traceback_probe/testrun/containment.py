"""Limits on what a mutant can do to the machine. Each is a no-op where the system lacks it."""

from __future__ import annotations

import contextlib
import os
import resource
import signal
import sys
import threading
from collections.abc import Collection
from os import close, getpid, read
from os import open as open_descriptor
from signal import ITIMER_PROF, setitimer

_SET_PARENT_DEATH_SIGNAL = 1
_SET_CHILD_SUBREAPER = 36

try:
    import ctypes

    _prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
except (ImportError, OSError, AttributeError):
    _prctl = None


def enter_own_group() -> None:
    os.setpgid(0, 0)
    if _prctl:
        _prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)


def adopt_orphans() -> None:
    """Makes daemons that leave their process group our children, so that they can be found."""
    if _prctl:
        _prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children() -> set[int]:
    return set(map(int, _read(f"/proc/self/task/{getpid()}/children").split()))


def is_alone() -> bool:
    """Whether forking is safe: a fork keeps neither threads nor child processes."""
    return threading.active_count() == 1 and not children()


def kill_orphans(spare: Collection[int]) -> None:
    while orphans := children().difference(spare):
        for pid in orphans:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def starved(pid: int) -> float:
    """The seconds for which a process has been ready to run, but not running."""
    fields = _read(f"/proc/{pid}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def limit_cpu(seconds: float) -> None:
    """Ends the process after this much CPU time; 0 lifts the limit.

    The signal has no handler, so it also stops a loop in C or one that catches everything.
    """
    setitimer(ITIMER_PROF, seconds)


def limit_memory(more_bytes: int) -> None:
    """Turns a memory bomb into a MemoryError."""
    fields = _read("/proc/self/statm").split()
    if fields:
        wanted = int(fields[5]) * resource.getpagesize() + more_bytes
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or wanted < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))


def peak_memory() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _read(path: str) -> bytes:
    try:
        descriptor = open_descriptor(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        return read(descriptor, 1 << 16)
    finally:
        close(descriptor)
