"""Workers: a worktree and a probe that has imported pytest, lent to one thread at a time."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.workspace.workspace import Workspace

_PARENTS_KEPT = 4
_PYTEST_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "conftest.py")


class Worker:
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
        """Whether pytest itself has imported no file of the project that `patch` changes."""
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


class WorkerPool:
    """One pool serves every engine and every fresh run of a workspace."""

    def __init__(self, workspace: Workspace, offline: bool, hash_seed: int) -> None:
        self._workspace, self._kind = workspace, (offline, hash_seed)
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._starting: list[threading.Thread] = []
        self.durations: dict[str, float] = {}  # of each test, when it first ran to its end

    def start_ahead(self) -> None:
        """Opens a worker in the background, since importing pytest takes a while."""

        def start() -> None:
            with suppress(Exception):  # whoever needs a worker will meet the error again
                worker = Worker(self._workspace, NO_CHANGE, *self._kind)
                with self._lock:
                    self._idle.append(worker)

        thread = threading.Thread(target=start, daemon=True)
        thread.start()
        with self._lock:
            self._starting.append(thread)

    @contextmanager
    def borrow(self, patch: Patch, parent: str = "") -> Iterator[Worker]:
        """Lends a worker, one that has `parent` if possible. A worker that fails is closed."""
        with self._lock:
            coming = self._starting.pop(0) if self._starting and not self._idle else None
        if coming:
            coming.join()
        with self._lock:
            self._idle.sort(key=lambda worker: parent in worker.parents)
            idle = self._idle.pop() if self._idle else None
        if idle and not idle.can_run(patch):
            idle.close()
            idle = None
        worker = idle or Worker(self._workspace, patch, *self._kind)
        try:
            worker.set(patch)
            yield worker
        except BaseException:
            worker.close()
            raise
        with self._lock:
            self._idle.append(worker)

    def close(self) -> None:
        for thread in self._starting:
            thread.join()
        while self._idle:
            self._idle.pop().close()


def may_fork(workspace: Workspace) -> bool:
    """Whether the fast engine is used. On macOS, system libraries do not survive a fork."""
    chosen = workspace.settings.engine
    return chosen == "fork" or (chosen == "auto" and sys.platform != "darwin")


def warm_up(workspace: Workspace, count: int = 1) -> None:
    """Starts workers in the background, so that they import pytest while the job goes on."""
    for _ in range(min(count, workspace.workers)):
        worker_pool(workspace).start_ahead()


def worker_pool(workspace: Workspace, offline: bool = False, hash_seed: int = 0) -> WorkerPool:
    """The pool of workers. Where tests may use the network, `offline` gives one that may not."""
    offline = offline and workspace.settings.network
    return workspace.keep(
        ("workers", offline, hash_seed), lambda: closing(WorkerPool(workspace, offline, hash_seed))
    )
