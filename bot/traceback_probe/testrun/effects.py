"""Notices what a test does outside its process, where counting statements cannot follow."""

from __future__ import annotations

import _posixsubprocess
import builtins
import contextlib
import fcntl
import inspect
import os
import sys
import tempfile
from typing import Any

from traceback_probe.testrun import containment
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.marks import COUNTER
from traceback_probe.testrun.opens import Opens
from traceback_probe.testrun.processes import Message

_SPAWNS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
_FORKS = {"os.fork", "os.forkpty"}
_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.symlink", "os.link"}
_WATCHED = frozenset({"open", "sqlite3.connect", *_SPAWNS, *_FORKS, *_CHANGES})
_WENT_OUTSIDE = -1  # among the marks from a fork: it started another program
_WRITING = os.O_WRONLY | os.O_RDWR
# These read source to import it or to show a traceback.
_ROUTINE_READERS = ("importlib", "_frozen", "linecache", "tokenize", "traceback_probe", "_pytest")
# These run system tools, never the project.
_ROUTINE_SPAWNERS = {"platform", "ctypes.util", "uuid"}


class _ForkHits(dict[int, int]):
    """The counter in a process that a test has forked. It tells of each statement once."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __missing__(self, mark: int) -> int:
        with contextlib.suppress(OSError):
            os.write(self._descriptor, b"%d " % mark)
        return 0


class Effects:
    """An audit hook cannot be removed, so only a child that is about to end makes one of these."""

    def __init__(self, sources: ProjectFiles, watched: list[str]) -> None:
        self._opens: Opens | None = None
        self._sources, self._watched = sources, watched
        self._spawns = self._litters = False
        self._reads: set[str] = set()
        self._other_reads: set[str] = set()  # paths, of any file that is not Python
        self._has_forked = self._in_fork = False
        self._from_forks = _unnamed_file()
        os.register_at_fork(after_in_child=self._report_from_fork)
        sys.addaudithook(self._audit)
        self._wrap_unaudited()

    def annotate(self, message: Message) -> None:
        if self._has_forked:
            self._hear_forks(message)
        if self._spawns or self._has_forked:
            # While a process lives on, such as a session's server, any test may talk to it.
            lives_on = bool(containment.children())
            if self._spawns or lives_on:
                message["spawns"] = True
                message["opened"] = self._opens.take() if self._opens else []
            self._spawns = self._has_forked = lives_on
        if self._litters:
            message["litters"] = True
        if self._reads:
            message["reads"] = sorted(self._reads)
        self._litters = False
        self._reads.clear()

    def other_reads(self) -> list[str]:
        """The project's files that the tests so far have opened, but for Python."""
        root = self._sources.root
        found = (os.path.relpath(os.path.join(root, path), root) for path in self._other_reads)
        return [file for file in found if not file.startswith("..")]

    def _report_from_fork(self) -> None:
        self._in_fork = True
        setattr(builtins, COUNTER, _ForkHits(self._from_forks))

    def _hear_forks(self, message: Message) -> None:
        marks = set(map(int, os.pread(self._from_forks, 1 << 26, 0).split()))
        os.ftruncate(self._from_forks, 0)
        self._spawns = self._spawns or _WENT_OUTSIDE in marks
        message["hits"] = list(marks.union(message["hits"]) - {_WENT_OUTSIDE})

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event in _FORKS:
            self._watch_opens()
            self._has_forked = True
        elif event in _SPAWNS:
            self._note_spawn()
        elif isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            if event != "open" or arguments[2] & _WRITING:
                self._note_change(path)
            elif not path.endswith((".py", ".pyc")):
                self._other_reads.add(path)
            elif path.endswith(".py") and not _caller().startswith(_ROUTINE_READERS):
                self._note_read(path)

    def _watch_opens(self) -> None:
        if self._opens is None:
            self._opens = Opens(self._sources.root, [*self._sources.files, *self._watched])
        elif not (self._spawns or self._has_forked or self._in_fork):
            self._opens.take()  # what earlier tests opened themselves

    def _note_spawn(self) -> None:
        self._watch_opens()
        frame: Any = sys._getframe()
        while frame is not None and frame.f_globals.get("__name__") not in _ROUTINE_SPAWNERS:
            frame = frame.f_back
        self._spawns = self._spawns or frame is None
        if self._in_fork:
            os.write(self._from_forks, b"%d " % _WENT_OUTSIDE)

    def _note_change(self, path: str) -> None:
        try:
            path = os.path.abspath(path)
        except OSError:  # the test has removed its working folder
            return
        if path.startswith(self._sources.root + os.sep) and ".pyc" not in path:
            self._litters = self._litters or "__pycache__" not in path

    def _note_read(self, path: str) -> None:
        file = self._sources.find(path)
        if file:
            self._reads.add(file)

    def _wrap_unaudited(self) -> None:
        fork_exec, getsource = _posixsubprocess.fork_exec, inspect.getsource

        def watched_fork_exec(*arguments: Any) -> int:  # how multiprocessing spawns
            self._note_spawn()
            return fork_exec(*arguments)

        def watched_getsource(target: Any) -> str:
            text = getsource(target)
            self._note_read(inspect.getfile(inspect.unwrap(target)))
            return text

        _posixsubprocess.fork_exec = watched_fork_exec
        inspect.getsource = watched_getsource  # type: ignore[assignment]


def _unnamed_file() -> int:
    with tempfile.TemporaryFile("ab+") as file:
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
        return os.dup(file.fileno())


def _caller() -> str:
    return str(sys._getframe(2).f_globals.get("__name__", ""))
