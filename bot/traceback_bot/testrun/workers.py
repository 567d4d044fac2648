"""Workers: threads that share tasks, each with a worktree and a probe that has imported pytest."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any, Generic, Protocol, TypeVar, cast

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.workspace.workspace import Workspace

# Spreads tasks, which may give rise to further tasks, over worker threads.

R = TypeVar("R")
S = TypeVar("S")

# Another worker has to start pytest and collect, which short jobs are better without.
_HIRE_AFTER_SECONDS = 0.25


class Task(Protocol[R]):
    def __call__(self) -> "tuple[list[R], list[Task[R]]]":
        """Gives results, and the tasks that follow from this one."""


def side_by_side(workspace: Workspace, *works: Callable[[], R]) -> list[R]:
    """Does independent runs at once, unless tests may use the network and could share a port."""
    if workspace.workers == 1 or workspace.settings.network:
        return [work() for work in works]
    with ThreadPoolExecutor(workspace.workers) as pool:
        return list(pool.map(lambda work: work(), works))


def both(workspace: Workspace, one: Callable[[], R], other: Callable[[], S]) -> tuple[R, S]:
    """`side_by_side`, for results of two types."""
    first, second = side_by_side(workspace, lambda: cast(Any, one()), other)
    return cast(R, first), second


def work_through(tasks: Iterator[Task[R]], workers: int) -> Generator[R, None, None]:
    """Takes tasks only as fast as results are taken, and can be closed early."""
    if workers == 1:
        for first in tasks:
            waiting = deque([first])
            while waiting:
                results, following = waiting.popleft()()
                yield from results
                waiting += following
    else:
        yield from _Pool(tasks, workers).results()


class _Pool(Generic[R]):
    def __init__(self, tasks: Iterator[Task[R]], workers: int) -> None:
        self._tasks, self._workers = tasks, workers
        self._changed = threading.Condition()
        self._waiting: deque[Task[R]] = deque()
        self._results: deque[R] = deque()
        self._threads: list[threading.Thread] = []
        self._unfinished = 0
        self._error: BaseException | None = None
        self._is_closed = False

    def results(self) -> Generator[R, None, None]:
        """Tasks are drawn in the caller's thread, so their source need not be thread-safe."""
        started = time.monotonic()
        try:
            while True:
                while self._results:
                    yield self._results.popleft()
                if self._error:
                    raise self._error
                is_long = time.monotonic() - started > _HIRE_AFTER_SECONDS
                wanted = self._workers if is_long else 1
                self._draw(wanted)
                if not self._unfinished and not self._results and not self._error:
                    return
                while len(self._threads) < min(wanted, self._unfinished):
                    self._threads.append(threading.Thread(target=self._work, daemon=True))
                    self._threads[-1].start()
                with self._changed:
                    if not self._results and not self._error and self._unfinished:
                        self._changed.wait(_HIRE_AFTER_SECONDS)
        finally:
            with self._changed:
                self._is_closed = True
                self._changed.notify_all()
            for thread in self._threads:
                thread.join()

    def _draw(self, workers: int) -> None:
        while self._unfinished <= workers and (task := next(self._tasks, None)):
            with self._changed:
                self._waiting.append(task)
                self._unfinished += 1
                self._changed.notify_all()

    def _work(self) -> None:
        while task := self._take():
            try:
                results, following = task()
            except BaseException as error:
                results, following, self._error = [], [], error
            with self._changed:
                self._results += results
                self._waiting.extendleft(reversed(following))
                self._unfinished += len(following) - 1
                self._changed.notify_all()

    def _take(self) -> Task[R] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            return None if self._is_closed or self._error else self._waiting.popleft()


# Stations: a worktree and a probe that has imported pytest, lent to one thread at a time.

_PARENTS_KEPT = 4
_PYTEST_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "conftest.py")


class Station:
    def __init__(self, workspace: Workspace, patch: Patch, offline: bool, hash_seed: int) -> None:
        self.workspace = workspace
        with ExitStack() as stack:
            self.tree = stack.enter_context(workspace.tree(patch))
            self.probe = stack.enter_context(
                workspace.probe(self.tree, offline=offline, hash_seed=hash_seed)
            )
            files = self.setup()["files"]
            imported = self.probe.ask("testrun.ready", files=files, plugins_too=may_fork(workspace))
            self.close = stack.pop_all().close
        self._imported = {file: workspace.read(file, patch) for file in imported}
        self.parents: list[str] = []  # the warm and cold parents alive here, last used last

    def can_run(self, patch: Patch) -> bool:
        """Not if pytest itself has imported a file of the project that `patch` changes."""
        return all(
            self.workspace.read(file, patch) == text for file, text in self._imported.items()
        )

    def set(self, patch: Patch) -> None:
        if patch is not self.tree.patch:
            self.tree.set(patch)

    def setup(self) -> dict[str, Any]:
        """What the probe needs to start pytest on the tree as it stands."""
        tree, arguments = self.tree, list(self.workspace.pytest_args)
        outside = tree.top.parents if tree.inside == tree.folder else ()
        if any((folder / name).exists() for folder in outside for name in _PYTEST_FILES):
            arguments += [f"--rootdir={tree.inside}", f"--confcutdir={tree.top}"]
        return {
            "pytest_args": arguments,
            "scratch": str(tree.scratch),
            "files": [file for file in self.workspace.files(tree.patch) if file.endswith(".py")],
            "watched": list(self.workspace.watched),
            "memory": None,
        }

    def has_parent(self, name: str) -> bool:
        if name not in self.parents:
            return False
        self.parents.remove(name)
        self.parents.append(name)
        return True

    def start_parent(self, name: str, setup: dict[str, Any], seconds: float) -> dict[str, Any]:
        if len(self.parents) >= _PARENTS_KEPT:
            self.stop_parent(self.parents[0])
        answer = dict(self.probe.ask("testrun.start", name=name, setup=setup, seconds=seconds))
        if "crash" not in answer:
            self.parents.append(name)
        return answer

    def stop_parent(self, name: str) -> None:
        self.parents.remove(name)
        self.probe.ask("testrun.stop", name=name)


class Stations:
    """One pool serves every engine and every fresh run of a workspace."""

    def __init__(self, workspace: Workspace, offline: bool, hash_seed: int) -> None:
        self._workspace, self._kind = workspace, (offline, hash_seed)
        self._idle: list[Station] = []
        self._lock = threading.Lock()
        self._starting: list[threading.Thread] = []
        self.durations: dict[str, float] = {}  # of each test, when it first ran to its end

    def start_ahead(self) -> None:
        """Opens a station in the background, since importing pytest takes a while."""

        def start() -> None:
            with suppress(Exception):  # whoever needs a station will meet the error again
                station = Station(self._workspace, NO_CHANGE, *self._kind)
                with self._lock:
                    self._idle.append(station)

        thread = threading.Thread(target=start, daemon=True)
        thread.start()
        with self._lock:
            self._starting.append(thread)

    @contextmanager
    def borrow(self, patch: Patch, parent: str = "") -> Iterator[Station]:
        """One that has `parent` if possible. A station that fails is closed."""
        with self._lock:
            coming = self._starting.pop(0) if self._starting and not self._idle else None
        if coming:
            coming.join()
        with self._lock:
            self._idle.sort(key=lambda station: parent in station.parents)
            idle = self._idle.pop() if self._idle else None
        if idle and not idle.can_run(patch):
            idle.close()
            idle = None
        station = idle or Station(self._workspace, patch, *self._kind)
        try:
            station.set(patch)
            yield station
        except BaseException:
            station.close()
            raise
        with self._lock:
            self._idle.append(station)

    def close(self) -> None:
        for thread in self._starting:
            thread.join()
        while self._idle:
            self._idle.pop().close()


def may_fork(workspace: Workspace) -> bool:
    """On macOS, system libraries that a project may have used do not survive a fork."""
    chosen = workspace.settings.engine
    return chosen == "fork" or (chosen == "auto" and sys.platform != "darwin")


def warm_up(workspace: Workspace, stations: int = 1) -> None:
    """For a job to call first, so that pytest is imported while the job does other things."""
    for _ in range(min(stations, workspace.workers)):
        stations_of(workspace).start_ahead()


def stations_of(workspace: Workspace, offline: bool = False, hash_seed: int = 0) -> Stations:
    """Where the project's tests may use the network, `offline` gives a pool that may not."""
    offline = offline and workspace.settings.network
    return workspace.keep(
        ("stations", offline, hash_seed), lambda: closing(Stations(workspace, offline, hash_seed))
    )
