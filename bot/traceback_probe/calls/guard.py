"""Stops a generated call before it writes, spawns or connects, or when it runs too long.

This is the second fence, inside the sandbox: it keeps the worktree whole for the next input.
"""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from types import FrameType
from typing import Any

from traceback_probe.testrun.processes import limit_cpu

# Stops a generated call before it writes, spawns or connects.

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_EVENTS = {
    "writes files": """os.remove os.rename os.rmdir os.mkdir os.link os.symlink os.truncate
        os.chmod os.chown os.chflags os.utime os.setxattr os.removexattr shutil.rmtree shutil.move
        shutil.copyfile shutil.copytree shutil.make_archive shutil.unpack_archive tempfile.mkstemp
        tempfile.mkdtemp""",
    "starts or signals a process": """subprocess.Popen os.system os.exec os.fork os.forkpty
        os.spawn os.posix_spawn os.kill os.killpg signal.pthread_kill pty.spawn webbrowser.open""",
    "uses the network": """socket.connect socket.bind socket.sendto socket.sendmsg
        socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo""",
    "changes the process": "os.chdir os.putenv os.unsetenv resource.setrlimit",
    "waits for input": "builtins.input builtins.breakpoint",
}
_WHY = {event: why for why, events in _EVENTS.items() for event in events.split()}
_LONGEST_SLEEP = 0.01


class Forbidden(BaseException):
    """Not an Exception, so that the project's own handlers let it through."""


class Guard:
    """An audit hook cannot be removed, so only a disposable process installs one."""

    def __init__(self) -> None:
        self.active = False
        self.stopped = ""  # kept, in case the project swallows Forbidden
        self.read_file = False
        self._sleep = time.sleep
        sys.addaudithook(self._hear)
        time.sleep = self._nap  # type: ignore[assignment]
        sys.dont_write_bytecode = True

    def __enter__(self) -> None:
        self.active, self.stopped, self.read_file = True, "", False

    def __exit__(self, *_: object) -> None:
        self.active = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.active:
            return
        if event == "open":
            self._opened(arguments[0], arguments[2])
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            self._stop("writes files")
        elif event in ("os.listdir", "os.scandir") and not _importing():
            self.read_file = True
        elif event in _WHY:
            self._stop(_WHY[event])

    def _opened(self, path: object, flags: int) -> None:
        if isinstance(path, int):
            self._stop("opens a file descriptor")
        if flags & _WRITE_FLAGS and path != os.devnull:
            self._stop("writes files")
        if not str(path).endswith((".py", ".pyc")) and not _importing():
            self.read_file = True

    def _nap(self, seconds: float) -> None:
        if self.active and seconds > _LONGEST_SLEEP:
            self._stop("sleeps")
        self._sleep(seconds)

    def _stop(self, why: str) -> None:
        self.stopped = why
        raise Forbidden(why)


def _importing() -> bool:
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


# Ends a call that runs too long. The limit is CPU time, so a busy machine makes no hangs.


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
