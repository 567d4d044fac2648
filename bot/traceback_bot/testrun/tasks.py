"""Spreads work over threads."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, Protocol, TypeVar, cast

from traceback_bot.workspace.workspace import Workspace

R = TypeVar("R")


S = TypeVar("S")


# Another worker has to start pytest and collect, which short jobs are better without.
_GROW_AFTER_SECONDS = 0.25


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
    """Runs tasks, and those that follow from them, and yields their results as they come.

    It takes tasks only as fast as results are taken, and can be closed early.
    """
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
                is_long = time.monotonic() - started > _GROW_AFTER_SECONDS
                wanted = self._workers if is_long else 1
                self._draw(wanted)
                if not self._unfinished and not self._results and not self._error:
                    return
                while len(self._threads) < min(wanted, self._unfinished):
                    self._threads.append(threading.Thread(target=self._work, daemon=True))
                    self._threads[-1].start()
                with self._changed:
                    if not self._results and not self._error and self._unfinished:
                        self._changed.wait(_GROW_AFTER_SECONDS)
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
