"""Worktrees: disposable copies of the snapshot, in which project code runs.

Copying a project is slow, so a pool reuses its trees. Before a tree is lent again, each file's
inode, size and times are compared with those that it had when it was copied, and only the files
that differ are restored.
"""

import fcntl
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from hashlib import blake2b
from itertools import count
from pathlib import Path

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.store.files import home
from traceback_bot.workspace.disk import copy_files, remove, replace_file
from traceback_bot.workspace.project import has_settings_above
from traceback_bot.workspace.versions import Versions

_FIRST_STAMP = 1_000_000_000
_Fingerprint = tuple[int, ...]


class Tree:
    """One worktree.

    `folder` is the project on the host, and `inside` is the path that its processes see. `scratch`
    is writable, lies outside the project, and has the same path on both sides.
    """

    def __init__(self, pool: "TreePool", home: Path) -> None:
        project = pool.versions.project
        self._pool = pool
        self.top = home / "tree" / (project.checkout.name or "project")
        self.folder = self.top / project.subfolder
        self.inside = project.folder if pool.mounted else self.folder
        self.scratch = home / "scratch"
        self.patch = NO_CHANGE
        self._written: dict[str, bytes | None] = {}
        self._pristine: dict[str, _Fingerprint] = {}

    @cached_property
    def slot(self) -> int:
        """A number that no other worktree on this machine has now, for test databases and ports."""
        return take_slot(self._pool.slots)

    def set(self, patch: Patch) -> None:
        """Makes the files those of the snapshot plus `patch`, writing only what differs."""
        versions = self._pool.versions
        for file in patch.files:
            if refusal := versions.unwritable(file, patch):
                raise Blocked("unwritable_patch", refusal)
        wanted = {file: versions.content(file, patch) for file in patch.files}
        for file in self._written.keys() - wanted.keys():
            self._write(file, versions.content(file))
        for file, data in wanted.items():
            if file not in self._written or self._written[file] != data:
                self._write(file, data)
        self._written, self.patch = wanted, patch

    def reset(self, patch: Patch = NO_CHANGE) -> None:
        """Like `set`, but first undoes all that tests did. No process may be running here."""
        remove(self.scratch)
        for name in ("tmp", "home"):
            (self.scratch / name).mkdir(parents=True)
        if self.top.is_symlink() or not self.top.is_dir():
            remove(self.top)
            self.top.mkdir(parents=True)
        self.top.chmod(0o755)
        if not self._pool.mounted and has_settings_above(self.top):
            (self.top.parent / "pytest.ini").touch()  # ends the search before it finds those
        intact = set(self._sweep(""))
        for source, names in self._pool.contents.items():
            for name in copy_files(source, self.top, (n for n in names if n not in intact)):
                self._pristine[name] = _fingerprint(os.lstat(f"{self.top}/{name}"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self._written = {}
        self.set(patch)

    def _sweep(self, folder: str) -> Iterator[str]:
        """Removes whatever is not as it was copied, and yields the rest."""
        for entry in list(os.scandir(f"{self.top}/{folder}")):
            name, about = folder + entry.name, entry.stat(follow_symlinks=False)
            usable = stat.S_ISDIR(about.st_mode) and about.st_mode & 0o700 == 0o700
            if usable and name in self._pool.folders:
                yield from self._sweep(f"{name}/")
            elif self._pristine.get(name) == _fingerprint(about):
                yield name
            else:
                remove(entry.path)

    def _write(self, file: str, data: bytes | None) -> None:
        versions = self._pool.versions
        name = os.path.join(versions.project.subfolder, file)
        original = versions.stored.copy / name
        mode = 0o755 if os.access(original, os.X_OK) else 0o644
        if data is not None and data == versions.content(file):
            mtime_ns = original.stat().st_mtime_ns
        else:
            mtime_ns = self._pool.stamp(data) * 10**9
        replace_file(self.top, name, data, mode, mtime_ns)
        self._pristine.pop(name, None)


class TreePool:
    """Lends out trees. `contents` lists the files of a tree, by the folder that they come from."""

    def __init__(
        self, versions: Versions, contents: dict[Path, list[str]], folder: Path, mounted: bool
    ) -> None:
        self.versions = versions
        self.contents = contents
        self.mounted = mounted
        holding = {os.path.dirname(name) for names in contents.values() for name in names}
        self.folders = holding | {str(up) for name in holding for up in Path(name).parents}
        self.slots = ExitStack()  # to be closed when the trees are no longer used
        self._folder = folder
        self._numbers = count(1)
        self._idle: list[Tree] = []
        self._stamps: dict[bytes, int] = {}
        self._lock = threading.Lock()

    @contextmanager
    def lend(self, patch: Patch) -> Iterator[Tree]:
        with self._lock:
            idle = self._idle.pop() if self._idle else None
            tree = idle or Tree(self, self._folder / str(next(self._numbers)))
        try:
            tree.reset(patch)
            yield tree
        finally:
            with self._lock:
                self._idle.append(tree)

    def stamp(self, data: bytes | None) -> int:
        """A modification time that only this content has.

        Python trusts a `.pyc` whose source has the same size and the same time in whole seconds,
        which two mutants written one after the other would have.
        """
        with self._lock:
            digest = blake2b(data or b"", digest_size=16).digest()
            return self._stamps.setdefault(digest, _FIRST_STAMP + len(self._stamps))


def take_slot(held: ExitStack) -> int:
    """Locks the lowest free slot number, until `held` is closed or the process ends."""
    folder = home() / "slots"
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        with ExitStack() as trying, suppress(BlockingIOError):
            lock = trying.enter_context((folder / str(number)).open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.push(trying.pop_all())
            return number
    raise AssertionError


def _fingerprint(about: os.stat_result) -> _Fingerprint:
    return about.st_ino, about.st_mode, about.st_size, about.st_mtime_ns, about.st_ctime_ns
