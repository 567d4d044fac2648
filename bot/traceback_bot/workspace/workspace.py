"""The workspace: one job's snapshot of the project, and sandboxed processes that run it.

    snapshot = take_snapshot(project, folder)
    with open_workspace(project, snapshot, folder, settings, clock) as workspace:
        text = workspace.read("shop/pricing.py", patch)  # any version's files
        with workspace.tree(patch) as tree:  # that version, on disk
            workspace.spawn(tree, ["python", "-m", "pytest"])  # in the sandbox

A function that only reads files should take `Versions`, the base class.
"""

import math
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import cached_property
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar, cast

from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Stopped, UsageError
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import Project, SandboxName, Snapshot
from traceback_bot.domain.text import some
from traceback_bot.sandbox.backends import choose_sandbox
from traceback_bot.sandbox.policy import Policy
from traceback_bot.sandbox.process import Finished, Process
from traceback_bot.workspace.disk import copy_files, remove
from traceback_bot.workspace.django import Django, find_django
from traceback_bot.workspace.interpreter import Imports, survey
from traceback_bot.workspace.policies import PROBE_FOLDER, Policies
from traceback_bot.workspace.probe import Probe, compile_probe
from traceback_bot.workspace.snapshot import (
    LARGEST_UNTRACKED_MB,
    files_under,
    is_built,
    shadows_source,
    take_snapshot,
)
from traceback_bot.workspace.tree import Tree, TreePool
from traceback_bot.workspace.versions import Versions

__all__ = ["Finished", "Tree", "Workspace", "open_workspace", "take_snapshot"]

T = TypeVar("T")
Progress = Callable[[int, int, str], None]

_CANARY = "raise SystemExit('traceback canary')\n"
_ISOLATED_CHILDREN = (
    "Child processes that start Python with -I or an empty environment do not import the changed "
    "code."
)


@contextmanager
def open_workspace(
    project: Project,
    snapshot: Snapshot,
    folder: Path,
    settings: Settings,
    clock: Clock,
    progress: Progress | None = None,
) -> Iterator["Workspace"]:
    """Opens a workspace on the snapshot that `take_snapshot` put in `folder`.

    No process or worktree outlives the `with` block.
    """
    with closing(Workspace(project, snapshot, folder, settings, clock, progress)) as workspace:
        yield workspace


class Workspace(Versions):
    """Adds worktrees, probes and commands to `Versions`. Any thread may use it."""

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
        stored, extra = [*self.listing.own, *self.listing.untracked], self._work / "extras"
        extras = _gather_extras(self.imports, settings.expose, set(stored), extra)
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
        """The arguments that the project needs, and then the user's, which win."""
        return *(self.django.pytest_args if self.django else ()), *self.settings.pytest_args

    def progress(self, done: int, total: int, text: str = "") -> None:
        if self._progress:
            self._progress(done, total, text)

    def seed_for(self, files: Iterable[str], patch: Patch) -> int:
        """The `seed` setting, or else a hash of the files, so one change gets the same inputs."""
        if self.settings.seed is not None:
            return self.settings.seed
        digest = blake2b(digest_size=4)
        for file in sorted(set(files)):
            digest.update(self.content(file, patch) or b"")
        return int.from_bytes(digest.digest())

    def module_name(self, file: str) -> str | None:
        return self.imports.module_name(file)

    def tree(self, patch: Patch = NO_CHANGE) -> AbstractContextManager[Tree]:
        """Lends a worktree that holds the snapshot plus `patch`."""
        return self._trees.lend(patch)

    def probe(
        self, tree: Tree, *, offline: bool = False, hash_seed: int = 0
    ) -> AbstractContextManager[Probe]:
        """Starts a probe in the project's folder, which imports the tree's code."""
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
            return self._start_probe(self._policies.for_shared_probe(), "-S")

        with self._asking:
            if not self.keep("shared probe", start).alive:
                self.drop("shared probe")
            return self.keep("shared probe", start).ask(op, **arguments)

    def keep(self, key: Hashable, factory: Callable[[], AbstractContextManager[T]]) -> T:
        """Enters `factory()` once, and gives its value until `drop` or the workspace's end."""
        with self._lock:
            key_lock = self._key_locks[key]
        with key_lock:
            if key not in self._kept:
                stack = ExitStack()
                self._kept[key] = stack.enter_context(factory()), stack
            return cast(T, self._kept[key][0])

    def drop(self, key: Hashable) -> None:
        """Closes what `keep` holds under this key, if anything."""
        if kept := self._kept.pop(key, None):
            kept[1].close()

    def prove_isolation(self, files: Iterable[str]) -> None:
        """Raises Blocked if the tests would import some other copy of `files`.

        Each file is replaced by a canary that fails loudly. If importing it does not fail, a patch
        to it would go unseen: every mutant would survive, and no repair could be told from another.
        """
        self._refuse_renamed_copies()
        named = {
            self.module_name(file) or "": file for file in files if self.read(file) is not None
        }
        # A file named like a built-in module, such as a script `time.py`, is never imported.
        modules = {n: file for n, file in named.items() if n and n not in sys.builtin_module_names}
        if not modules:
            return
        # With the packages above them too, so that none of the project's own code has to run.
        above = {
            f"{up}/__init__.py" for file in modules.values() for up in PurePosixPath(file).parents
        }
        canaries = [
            Edit(file=file, start=0, end=len(text), text=_CANARY)
            for file in {*modules.values(), *above}
            if (text := self.read(file)) is not None
        ]
        with self.tree(Patch.of(*canaries)) as tree, self.probe(tree, offline=True) as probe:
            strays = probe.ask("canary", timeout=120, modules=list(modules), text=_CANARY)
        for who, found in (("Tests", strays["here"]), ("Child processes", strays["child"])):
            for name, origin in found.items():
                raise _wrong_code(
                    f"{who} would import {name} from {origin}, not from {modules[name]}"
                )
        if strays["isolated"] and _ISOLATED_CHILDREN not in self.not_checked:
            self.not_checked.append(_ISOLATED_CHILDREN)

    def close(self) -> None:
        with ExitStack() as stack:
            stack.push(self._trees.slots)
            stack.callback(remove, self._work)
            stack.callback(self._kill_the_rest)
            for key in list(self._kept):
                stack.callback(self.drop, key)

    def _refuse_renamed_copies(self) -> None:
        """Refuses a wheel that installed the project under names that no canary would have."""
        installed = self.interpreter.installed_from(self.project.folder)
        ours = {(self.module_name(file) or "").partition(".")[0] for file in self.files()}
        if installed and not installed & ours:
            raise _wrong_code(f"Tests would import an installed copy of {min(installed)}")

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


def _gather_extras(
    imports: Imports, expose: tuple[str, ...], have: set[str], target: Path
) -> list[str]:
    """Copies to `target` the files that tests need and the snapshot lacks, and lists them.

    These are the checkout's files that `expose` names, and the build products of an installed
    wheel. Names count from the top of the checkout, as in `have`.
    """
    project = imports.project
    for name in expose:
        path = Path(os.path.normpath(project.folder / Path(name).expanduser()))
        if not path.exists():
            raise UsageError(f"`expose` names {path}, which is not there; correct or remove it.")
        if project.checkout in path.parents:
            top = path.relative_to(project.checkout).as_posix()
            files = [f"{top}/{file}" for file in files_under(path)] if path.is_dir() else [top]
            copy_files(project.checkout, target, (file for file in files if file not in have))
    # A wheel's extensions and generated modules exist only where it was installed.
    for installed, place in imports.installed_copies.items():
        top = os.path.normpath(os.path.join(project.subfolder, place))
        built = [
            file
            for file in files_under(installed)
            if _is_generated(file)
            and f"{top}/{file}" not in have
            and not shadows_source(f"{top}/{file}", have)
        ]
        copy_files(installed, target / top, built)
    return list(files_under(target))


def _is_generated(file: str) -> bool:
    """Whether a file that only the installed copy has was made by the build.

    Any other module may have been deleted from the project since.
    """
    name = os.path.basename(file)
    return is_built(name) and (not name.endswith(".py") or "version" in name or "_pb2" in name)


def _wrong_code(problem: str) -> Blocked:
    remedy = "install the project from this checkout with `pip install -e .`"
    return Blocked("wrong_code_imported", f"{problem}; {remedy}.")


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
