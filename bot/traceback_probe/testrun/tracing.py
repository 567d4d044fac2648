"""Runs tests under the tracer, and notes what each ran and what it did outside its process."""

from __future__ import annotations

import _posixsubprocess
import builtins
import contextlib
import fcntl
import inspect
import os
import struct
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pytest

from traceback_probe.testrun import processes
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.marks import COUNTER
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.recorder import Recorder
from traceback_probe.testrun.tracer import Tracer

_IN_OPEN, _OVERFLOW = 0x20, 0x4000
_EVENT = struct.Struct("iIII")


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


def describe_collection(tracer: Tracer) -> Message:
    return {
        "spans": tracer.marked.take_spans(),
        "at_import": {file: list(marks) for file, marks in tracer.at_import.items() if marks},
        "data": tracer.data.take(),
        "libraries": _libraries(tracer),
        **_project_modules(tracer),
    }


def run_traced(
    items: Sequence[pytest.Item], link: Link, plan: Message, tracer: Tracer, recorder: Recorder
) -> None:
    effects, known = Effects(tracer.loader.sources, tracer.watched), set(sys.modules)

    def annotate(message: Message) -> None:
        hits = tracer.take_hits()
        message["hits"], message["passes"] = list(hits), max(hits.values(), default=0)
        if spans := tracer.marked.take_spans():
            message["spans"] = spans
        if data := tracer.data.take():
            message["data"] = data
        effects.annotate(message)

    recorder.annotate = annotate
    recorder.run(items, link, plan)
    late = {name: path for name, path in _libraries(tracer).items() if name not in known}
    peak = processes.peak_memory()
    found = {"late_imports": late, "peak": peak, "other_reads": effects.other_reads()}
    link.send({**_project_modules(tracer), **found})


def fold_hits(messages: Iterator[Message]) -> Iterator[Message]:
    """Turns each test's statements into each statement's tests, which is far smaller.

    A set of tests is a number in hexadecimal, with one bit for each of `traced`.
    """
    traced: list[str] = []
    reached: defaultdict[int, bytearray] = defaultdict(bytearray)
    for message in messages:
        if "hits" in message:
            byte, bit = divmod(len(traced), 8)
            traced.append(message["test"])
            for mark in message.pop("hits"):
                mask = reached[mark]
                if len(mask) <= byte:
                    mask.extend(bytes(byte + 1 - len(mask)))
                mask[byte] |= 1 << bit
        yield message
    groups = defaultdict(list)
    for mark, mask in reached.items():
        groups[mask[::-1].hex()].append(mark)
    yield {"traced": traced, "reached": groups}


def _project_modules(tracer: Tracer) -> Message:
    imported = set(filter(None, map(tracer.files.find, module_paths().values())))
    return {"imported": sorted(imported), "bypassed": tracer.bypassed()}


def _libraries(tracer: Tracer) -> dict[str, str]:
    return {name: path for name, path in module_paths().items() if not tracer.files.find(path)}


class _ForkHits(dict[int, int]):
    """The counter in a process that a test has forked. It tells of each statement once."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __missing__(self, mark: int) -> int:
        with contextlib.suppress(OSError):
            os.write(self._descriptor, b"%d " % mark)
        return 0


class Effects:
    """Notices the processes that tests start, and the files that they read and write.

    An audit hook cannot be removed, so only a child that is about to end makes one of these.
    """

    def __init__(self, sources: ProjectFiles, watched: list[str]) -> None:
        self._opens: Opens | None = None
        self._sources, self._watched = sources, watched
        self._spawns = self._writes_files = False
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
            lives_on = bool(processes.children())
            if self._spawns or lives_on:
                message["spawns"] = True
                message["opened"] = self._opens.take() if self._opens else []
            self._spawns = self._has_forked = lives_on
        if self._writes_files:
            message["writes_files"] = True
        if self._reads:
            message["reads"] = sorted(self._reads)
        self._writes_files = False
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
            self._writes_files = self._writes_files or "__pycache__" not in path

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


class Opens:
    """Learns which source files are opened by the processes that tests start.

    A test that only runs `git` or a shell script cannot see a mutant, and is usually a slow one.
    Where inotify is missing or loses events, every file counts as opened.
    """

    def __init__(self, root: str, files: list[str]) -> None:
        self._files = set(files)
        self._folders: dict[int, str] = {}
        self._opened: set[str] = set()
        try:
            self._watch(root)
        except (OSError, ImportError, AttributeError):
            self._folders = {}

    def take(self) -> list[str]:
        """Those opened since the last call."""
        opened = self._opened | self._heard() if self._folders else self._files
        return sorted(opened & self._files)

    def _watch(self, root: str) -> None:
        import ctypes

        libc: Any = ctypes.CDLL(None)
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        present = sorted(f for f in self._files if os.path.exists(os.path.join(root, f)))
        for folder in {os.path.dirname(file) for file in present}:
            path = os.path.join(root, folder)
            watch = libc.inotify_add_watch(self._descriptor, os.fsencode(path), _IN_OPEN)
            if watch < 0 or watch in self._folders:
                raise OSError
            self._folders[watch] = folder
            if os.path.exists(os.path.join(path, "__pycache__")):  # source need not be opened
                self._opened |= {file for file in self._files if os.path.dirname(file) == folder}
        self._opened |= {file for file in self._files if os.path.islink(os.path.join(root, file))}
        for file in present[:1]:  # some file systems accept a watch and stay silent
            os.close(os.open(os.path.join(root, file), os.O_RDONLY))
            if file not in self._heard():
                raise OSError

    def _heard(self) -> set[str]:
        heard = set()
        with contextlib.suppress(BlockingIOError):
            while data := os.read(self._descriptor, 1 << 16):
                at = 0
                while at < len(data):
                    watch, mask, _, size = _EVENT.unpack_from(data, at)
                    at += _EVENT.size + size
                    name = os.fsdecode(data[at - size : at].rstrip(b"\0"))
                    if mask & _OVERFLOW:
                        heard |= self._files
                    else:
                        heard.add(os.path.join(self._folders[watch], name))
        return heard


def _unnamed_file() -> int:
    with tempfile.TemporaryFile("ab+") as file:
        fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
        return os.dup(file.fileno())


def _caller() -> str:
    return str(sys._getframe(2).f_globals.get("__name__", ""))


# A run of tests under the tracer, and its summary.
