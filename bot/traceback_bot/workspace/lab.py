"""The lab: versions of the project's code, and sandboxed places to run them."""

import math
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Stopped
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.phrases import some
from traceback_bot.domain.project import Project, SandboxName, Snapshot
from traceback_bot.sandbox.backends import choose_sandbox
from traceback_bot.sandbox.policy import Policy
from traceback_bot.sandbox.process import Finished, Process
from traceback_bot.workspace.canary import prove_isolation
from traceback_bot.workspace.disk import remove
from traceback_bot.workspace.django import Django, find_django
from traceback_bot.workspace.extras import gather_extras
from traceback_bot.workspace.imports import Imports
from traceback_bot.workspace.interpreter import survey
from traceback_bot.workspace.policies import Policies
from traceback_bot.workspace.probe import Probe, compile_probe
from traceback_bot.workspace.snapshot import LARGEST_UNTRACKED_MB, take_snapshot
from traceback_bot.workspace.tree import Tree, TreePool
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.visible import PROBE_FOLDER

__all__ = ["Finished", "Lab", "Probe", "Tree", "open_lab", "take_snapshot"]

T = TypeVar("T")
Progress = Callable[[int, int, str], None]


class Lab(Versions):
    """Any thread may use it."""

    def __init__(
        self,
        project: Project,
        snapshot: Snapshot,
        folder: Path,
        settings: Settings,
        clock: Clock,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(project, snapshot, folder, settings.allow)
        self.settings = settings
        self.clock = clock
        self.workers = settings.workers or _usable_cores()
        self.interpreter = survey(project)
        self.python_version = self.interpreter.version
        self.pytest_version = self.interpreter.pytest_version()
        if self.python_version == sys.version_info[:2]:
            compile_probe()
        self.imports = Imports(self, self.interpreter)
        self._sandbox = choose_sandbox(settings.sandbox)
        self.sandbox: SandboxName = self._sandbox.name
        self.may_run_generated = self.sandbox != "none" or settings.allow_unsandboxed
        self.watched: tuple[str, ...] = ()  # data files whose readers a traced run reports
        self._progress = progress

        self._work = folder.resolve() / "work"
        remove(self._work)  # what a killed run left
        mounted = self._sandbox.can_mount
        self._policies = Policies(self.imports, settings, folder.resolve(), mounted)
        self._policies.bytecode.mkdir(parents=True)
        stored, extra = [*self.listing.own, *self.listing.carried], self._work / "extras"
        extras = gather_extras(self.imports, settings.expose, set(stored), extra)
        self._trees = TreePool(self, {self.stored.copy: stored, extra: extras}, self._work, mounted)
        self.not_checked = [
            f"Tests did not see {file}, which is untracked and over {LARGEST_UNTRACKED_MB} MB; "
            "list it under `expose` if they need it."
            for file in self.listing.too_large
            if file not in extras
        ]
        if pointers := self.listing.lfs_pointers:
            self.not_checked.append(
                f"Tests saw only a Git LFS pointer for {some(pointers)}, as the checkout lacks that"
                " content; run `git lfs fetch`, or give actions/checkout `lfs: true`."
            )
        self._lock = threading.Lock()
        self._processes: set[Process] = set()
        self._closed = False
        self._kept: dict[Hashable, tuple[object, ExitStack]] = {}
        self._key_locks: dict[Hashable, threading.RLock] = defaultdict(threading.RLock)
        self._asking = threading.Lock()

    @cached_property
    def django(self) -> Django | None:
        return find_django(self, self.interpreter, self.settings, self.ask)

    @property
    def pytest_args(self) -> tuple[str, ...]:
        """Those that the project needs, and then the user's, which win."""
        return *(self.django.pytest_args if self.django else ()), *self.settings.pytest_args

    def progress(self, done: int, total: int, text: str = "") -> None:
        if self._progress:
            self._progress(done, total, text)

    def seed_for(self, files: Iterable[str], patch: Patch) -> int:
        """Unless one is set it comes from the code, so the same change gets the same inputs."""
        if self.settings.seed is not None:
            return self.settings.seed
        digest = blake2b(digest_size=4)
        for file in sorted(set(files)):
            digest.update(self.content(file, patch) or b"")
        return int.from_bytes(digest.digest())

    def module_name(self, file: str) -> str | None:
        return self.imports.module_name(file)

    def tree(self, patch: Patch = NO_CHANGE) -> AbstractContextManager[Tree]:
        return self._trees.lend(patch)

    def probe(
        self, tree: Tree, *, offline: bool = False, hash_seed: int = 0
    ) -> AbstractContextManager[Probe]:
        """A fresh process in the project's folder, which imports the tree's code."""
        return self._start_probe(self._policies.for_tree(tree, offline, hash_seed))

    def spawn(self, tree: Tree, argv: Sequence[str], timeout: float | None = None) -> Finished:
        """Runs any other command in the tree. A program that is missing gives a non-zero code."""
        policy = self._policies.for_tree(tree, offline=False)
        with closing(self._start([str(word) for word in argv], policy)) as process:
            return process.finish(math.inf if timeout is None else timeout, self.clock)

    def run_agent(
        self, tree: Tree, argv: Sequence[str], stdin: Path, named: Sequence[Path]
    ) -> Finished:
        """Runs an outside agent in the tree. `named` are the host's files in its command."""
        argv = ["/bin/sh", "-c", 'exec "$@" < "$0"', str(stdin), *argv]
        if self.settings.agent_sandbox:
            process = self._start(argv, self._policies.for_agent(tree, named))
        else:
            process = choose_sandbox("none").spawn(argv, self._policies.for_trusted_agent(tree))
        with closing(process):
            return process.finish(self.settings.agent_timeout or math.inf, self.clock)

    def ask(self, op: str, /, **arguments: Any) -> Any:
        """Asks the shared probe, which sees the standard library and none of the project."""

        def start() -> AbstractContextManager[Probe]:
            return self._start_probe(self._policies.for_helper(), "-S")

        with self._asking:
            if not self.keep("helper", start).alive:
                self.drop("helper")
            return self.keep("helper", start).ask(op, **arguments)

    def keep(self, key: Hashable, factory: Callable[[], AbstractContextManager[T]]) -> T:
        """Enters `factory()` once, and gives its value until `drop` or the lab's end."""
        with self._lock:
            key_lock = self._key_locks[key]
        with key_lock:
            if key not in self._kept:
                stack = ExitStack()
                self._kept[key] = stack.enter_context(factory()), stack
            return cast(T, self._kept[key][0])

    def drop(self, key: Hashable) -> None:
        if kept := self._kept.pop(key, None):
            kept[1].close()

    def prove_isolation(self, files: Iterable[str]) -> None:
        """Raises Blocked if the tests would import some other copy of `files`."""
        prove_isolation(self, files)

    def close(self) -> None:
        with ExitStack() as stack:
            stack.push(self._trees.slots)
            stack.callback(remove, self._work)
            stack.callback(self._kill_the_rest)
            for key in list(self._kept):
                stack.callback(self.drop, key)

    def _kill_the_rest(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._processes:
            process.kill()

    def _start_probe(self, policy: Policy, *options: str) -> AbstractContextManager[Probe]:
        python, script = self.interpreter.executable, PROBE_FOLDER / "__main__.py"

        def start(descriptors: Sequence[int]) -> Process:
            argv = (python, *options, script, self._policies.bytecode, *descriptors)
            return self._start([str(word) for word in argv], policy, descriptors)

        return closing(Probe(start, self.clock))

    def _start(self, argv: list[str], policy: Policy, descriptors: Sequence[int] = ()) -> Process:
        self.clock.check()
        with self._lock:
            if self._closed:
                raise Stopped("stopped", "The run has ended.")
            process = self._sandbox.spawn(argv, policy, descriptors)
            self._processes = {process, *(other for other in self._processes if other.running)}
        return process


@contextmanager
def open_lab(
    project: Project,
    snapshot: Snapshot,
    folder: Path,
    settings: Settings,
    clock: Clock,
    progress: Progress | None = None,
) -> Iterator[Lab]:
    """`folder` is the one that `take_snapshot` was given. No process or worktree outlives it."""
    with closing(Lab(project, snapshot, folder, settings, clock, progress)) as lab:
        yield lab


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
