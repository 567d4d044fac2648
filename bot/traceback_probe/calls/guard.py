"""Keeps a generated call in bounds.

`Guard` stops it before it writes, spawns or connects. That is a second fence, inside the sandbox:
it keeps the worktree whole for the next input. `time_limit` ends a call that runs too long.
`watch_purity` finds what would make it a flaky test, even though it just gave the same answer
twice.
"""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from traceback_probe.calls.catalogue import project_modules
from traceback_probe.testrun.processes import limit_cpu
from traceback_probe.values import try_literal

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
_WHY_FORBIDDEN = {event: why for why, events in _EVENTS.items() for event in events.split()}
_LONGEST_SLEEP = 0.01

_CLOCK = """time time_ns monotonic monotonic_ns perf_counter perf_counter_ns process_time localtime
    mktime now today utcnow"""
_CHANCE = "random getrandbits urandom getpid getcwd cpu_count getuid uname"
_OWNERS = {"time", "posix", "datetime", "date", "Random", "SystemRandom"}

_WHY_IMPURE = {
    **dict.fromkeys(_CLOCK.split(), "reads the clock"),
    **dict.fromkeys(_CHANCE.split(), "depends on chance or on the machine"),
}


class Forbidden(BaseException):
    """The call tried a side effect. No Exception, so the project's handlers let it through."""


class Hung(BaseException):
    """The call ran out of time."""


class Guard:
    """Raises Forbidden at any side effect within its `with` block.

    An audit hook cannot be removed, so only a disposable process makes one.
    """

    def __init__(self) -> None:
        self.active = False
        self.stopped = ""  # kept, in case the project swallows Forbidden
        self.read_file = False
        self._sleep = time.sleep
        sys.addaudithook(self._on_audit_event)
        time.sleep = self._guarded_sleep  # type: ignore[assignment]
        sys.dont_write_bytecode = True

    def __enter__(self) -> None:
        self.active, self.stopped, self.read_file = True, "", False

    def __exit__(self, *_: object) -> None:
        self.active = False

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.active:
            return
        if event == "open":
            self._opened(arguments[0], arguments[2])
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            self._stop("writes files")
        elif event in ("os.listdir", "os.scandir") and not _importing():
            self.read_file = True
        elif event in _WHY_FORBIDDEN:
            self._stop(_WHY_FORBIDDEN[event])

    def _opened(self, path: object, flags: int) -> None:
        if isinstance(path, int):
            self._stop("opens a file descriptor")
        if flags & _WRITE_FLAGS and path != os.devnull:
            self._stop("writes files")
        if not str(path).endswith((".py", ".pyc")) and not _importing():
            self.read_file = True

    def _guarded_sleep(self, seconds: float) -> None:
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


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises Hung after so many seconds of CPU time, so that a busy machine makes no hangs."""

    def on_alarm(number: int, frame: FrameType | None) -> None:
        raise Hung

    signal.signal(signal.SIGVTALRM, on_alarm)
    signal.signal(signal.SIGALRM, on_alarm)
    limit_cpu(2 * seconds + 0.1)  # a loop in C never runs the handler; a bare `except` eats it
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds(seconds))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        limit_cpu(0)


def wall_seconds(seconds: float) -> float:
    """The limit by the clock, for a call that waits rather than computes."""
    return 5 + 3 * seconds


@contextlib.contextmanager
def watch_purity(found: list[str], counts: Callable[[str], object] = bool) -> Iterator[None]:
    """Adds to `found` each reason why the block could go differently, or disturb another test.

    `counts` picks the files whose use of the clock or of chance matters.
    """

    def on_call(frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call" and called.__name__ in _WHY_IMPURE:
            owner = called.__self__
            name = getattr(owner, "__name__", type(owner).__name__)
            if name in _OWNERS and not _seeded(owner) and not _is_infrastructure(frame):
                found.extend(
                    [_WHY_IMPURE[called.__name__]] if counts(frame.f_code.co_filename) else []
                )

    state = _global_state()
    sys.setprofile(on_call)
    try:
        yield
    finally:
        sys.setprofile(None)
        now = _global_state()
        if any(now.get(key, value) != value for key, value in state.items()):
            found.append("changes global state")


def _seeded(owner: object) -> bool:
    """Whether it is a random generator of the project's own, which is taken to be seeded.

    One that is not shows itself by not repeating.
    """
    shared = getattr(sys.modules.get("random"), "_inst", None)
    return type(owner).__name__ == "Random" and owner is not shared


def _is_infrastructure(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in ("asyncio", "logging", "traceback_probe", "importlib", "posixpath")


def _global_state() -> dict[tuple[str, str], object]:
    return {
        (name, key): _fingerprint(value)
        for name, module in project_modules().items()
        for key, value in list(vars(module).items())
        if not key.startswith("__") and "cache" not in key.lower()
        if not isinstance(value, (ModuleType, FunctionType))
    }


def _fingerprint(value: Any, depth: int = 0) -> object:
    if isinstance(value, (list, set, dict)) and len(value) > 50:
        return len(value)
    exact = try_literal(value, lambda item: str(id(item)))
    if depth or not hasattr(type(value), "__dict__"):
        return exact
    try:
        members = list(object.__getattribute__(value, "__dict__").items())
    except (AttributeError, TypeError):
        return exact
    return exact, [(k, _fingerprint(v, 1)) for k, v in members if not str(k).startswith("__")]
