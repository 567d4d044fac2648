"""Forked children that cannot hang their parent, outlive it, or harm the machine.

Each limit does nothing where the system lacks it.
"""

from __future__ import annotations

import contextlib
import math
import mmap
import os
import resource
import select
import signal
import sys
import threading
import traceback
from collections.abc import Collection
from json import dumps, loads
from os import _exit, close, getpid, read, write
from os import open as open_descriptor
from signal import ITIMER_PROF, setitimer
from time import CLOCK_MONOTONIC, clock_gettime
from typing import Any, Callable, NoReturn

from traceback_probe import server

_SET_PARENT_DEATH_SIGNAL = 1
_SET_CHILD_SUBREAPER = 36

try:
    import ctypes

    _prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
except (ImportError, OSError, AttributeError):
    _prctl = None


Message = dict[str, Any]
_POSITION, _DEADLINE = range(2)  # the cells of a heartbeat
_POLL_SECONDS = 0.1


def now() -> float:
    """Seconds on a clock that freezegun and its like leave alone."""
    return clock_gettime(CLOCK_MONOTONIC)


class Overdue(Exception):
    """The child is past its deadline, or used up its CPU time."""


class Gone(Exception):
    """The other side ended before it had said all."""


class Link:
    """One end of the line between a parent and its child.

    Beside the messages they share a heartbeat: which test the child is at, and when it should be
    done. That costs no system call for each test, and can be read after the child has died.
    """

    def __init__(self, incoming: int, outgoing: int, heartbeat: memoryview[float]) -> None:
        self._incoming, self._outgoing, self._heartbeat = incoming, outgoing, heartbeat
        self._owner = getpid()
        self._buffer = bytearray()

    def beat(self, position: int, seconds: float = math.inf) -> None:
        # One store each. `struct.pack_into` first writes zeros, which the parent could read.
        self._heartbeat[_DEADLINE], self._heartbeat[_POSITION] = now() + seconds, position

    @property
    def position(self) -> int:
        return int(self._heartbeat[_POSITION])

    def send(self, message: Message) -> None:
        if getpid() != self._owner:  # a test forked, and its copy has run on into our code
            _exit(0)
        data = memoryview(dumps(message).encode() + b"\n")
        while data:
            data = data[write(self._outgoing, data) :]

    def receive(self) -> Message:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            self._buffer += self._read()
        message: Message = loads(self._buffer[:end])
        del self._buffer[: end + 1]
        return message

    def _read(self) -> bytes:
        data = read(self._incoming, 1 << 16)
        if not data:
            raise Gone
        return data

    def close(self) -> None:
        os.close(self._incoming)
        os.close(self._outgoing)
        _open_links.remove(self)


_open_links: list[Link] = []


class Child(Link):
    """The parent's end. Closing it ends the child and all that the child started."""

    def __init__(
        self, pid: int, incoming: int, outgoing: int, heartbeat: memoryview[float]
    ) -> None:
        super().__init__(incoming, outgoing, heartbeat)
        self.pid = pid
        self._status: int | None = None
        self._deadline = self._starved = 0.0
        self._poll = select.poll()
        self._poll.register(incoming, select.POLLIN)

    def _read(self) -> bytes:
        while not self._poll.poll(_POLL_SECONDS * 1000):
            # A grandchild may hold the pipe open, so its end does not show that the child died.
            if self._has_ended(os.WNOHANG) and not self._poll.poll(0):
                self._explain()
            if self._is_overdue():
                raise Overdue
        data = read(self._incoming, 1 << 16)
        if not data:
            self._explain()
        return data

    def _is_overdue(self) -> bool:
        """Time spent waiting for a core does not count, so a busy machine makes no time-outs."""
        deadline, starved = self._heartbeat[_DEADLINE], seconds_waited(self.pid)
        if deadline != self._deadline:
            self._deadline, self._starved = deadline, starved
        return bool(now() - (starved - self._starved) > deadline)

    def _has_ended(self, options: int) -> bool:
        if self._status is None:
            pid, status = os.waitpid(self.pid, options)
            if pid:
                self._status = status
        return self._status is not None

    def _explain(self) -> NoReturn:
        self._kill()
        code = os.waitstatus_to_exitcode(self._status or 0)
        if -code in (signal.SIGPROF, signal.SIGVTALRM):
            raise Overdue
        raise Gone(f"signal {-code}" if code < 0 else f"exit code {code}")

    def _kill(self) -> None:
        for kill in (os.killpg, os.kill) if self._status is None else (os.killpg,):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(self.pid, signal.SIGKILL)
        self._has_ended(0)

    def close(self) -> None:
        self._kill()
        super().close()
        _kill_orphans(spare={c.pid for c in _open_links if isinstance(c, Child)})

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def fork(seconds: float = math.inf) -> Link:
    """Returns twice: a `Child` in the parent, and a plain `Link` in the child."""
    _adopt_orphans()
    (up_read, up_write), (down_read, down_write) = os.pipe(), os.pipe()
    heartbeat = memoryview(mmap.mmap(-1, 16)).cast("d")
    heartbeat[_DEADLINE], heartbeat[_POSITION] = now() + seconds, -1
    is_probe = not any(type(link) is Link for link in _open_links)
    pid = os.fork()
    link: Link
    if pid:
        os.close(up_write)
        os.close(down_read)
        link = Child(pid, up_read, down_write, heartbeat)
    else:
        _enter_own_group()
        if is_probe:
            server.close_in_child()
        os.close(up_read)
        os.close(down_write)
        for inherited in list(_open_links):
            Link.close(inherited)
        link = Link(down_read, up_write, heartbeat)
    _open_links.append(link)
    return link


def start(work: Callable[[Link], object], seconds: float = math.inf) -> Child:
    """Runs `work` in a child, which has `seconds` until its first heartbeat."""
    link = fork(seconds)
    if isinstance(link, Child):
        return link
    try:
        work(link)
    except Gone:
        pass
    except BaseException:
        traceback.print_exc()
        _exit(70)
    _exit(0)


def _enter_own_group() -> None:
    os.setpgid(0, 0)
    if _prctl:
        _prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)


def _adopt_orphans() -> None:
    """Makes daemons that leave their process group our children, so that they can be found."""
    if _prctl:
        _prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children() -> set[int]:
    return set(map(int, _read(f"/proc/self/task/{getpid()}/children").split()))


def is_alone() -> bool:
    """Whether forking is safe: a fork keeps neither threads nor child processes."""
    return threading.active_count() == 1 and not children()


def _kill_orphans(spare: Collection[int]) -> None:
    while orphans := children().difference(spare):
        for pid in orphans:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def seconds_waited(pid: int) -> float:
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
