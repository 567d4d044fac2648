"""Where bugs come from, and who knows the truth about them."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from traceback_bot.bench.records import Bug, Judgement
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.project import Project
from traceback_bot.store.files import home
from traceback_bot.workspace.disk import copy_files, remove
from traceback_bot.workspace.git.diff import Rehearsal
from traceback_bot.workspace.workspace import Workspace, open_workspace, take_snapshot


class Subject(Protocol):
    total: int  # bugs, if enough are found

    def bugs(self, known: list[Bug]) -> Iterator[Bug]:
        """In a fixed order. Those that are `known` are not made again."""

    def stage(self, bug: Bug, history: Path) -> tuple[Project, str | None]:
        """The project, and a commit in `history` that has the bug, or None if the project has."""

    def judge(self, bug: Bug, diff: bytes) -> Judgement: ...


@contextmanager
def scratch() -> Iterator[Path]:
    work = home() / "work"
    work.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=work))
    try:
        yield folder
    finally:
        remove(folder)


@contextmanager
def workspace_for(project: Project, settings: Settings, clock: Clock) -> Iterator[Workspace]:
    with scratch() as folder:
        snapshot = take_snapshot(project, folder)
        with open_workspace(project, snapshot, folder, settings, clock) as workspace:
            yield workspace


def write_copy(workspace: Workspace, patch: Patch, target: Path) -> list[str]:
    """The checkout with `patch` in it. Lists its files, build products apart."""
    names = copy_files(workspace.stored.copy, target, workspace.listing.own)
    copy_files(workspace.stored.copy, target, workspace.listing.carried)
    for file in patch.files:
        path = target / workspace.project.subfolder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(workspace.content(file, patch) or b"")
        names.append(path.relative_to(target).as_posix())
    return list(dict.fromkeys(names))


def commit_of(workspace: Workspace, patch: Patch, history: Path) -> str:
    """A new repository with one commit, so that no history gives the bug away."""
    remove(history)
    history.parent.mkdir(parents=True, exist_ok=True)
    with scratch() as copy:
        return Rehearsal(
            history, copy, write_copy(workspace, patch, copy), workspace.listing.nested
        ).before


def patch_after(workspace: Workspace, on: Patch, diff: bytes) -> Patch:
    """The edits that take the workspace's own code to `on` with `diff` applied."""
    prefix = f"{workspace.project.subfolder}/" if workspace.project.subfolder else ""
    with scratch() as folder:
        copy = folder / "copy"
        rehearsal = Rehearsal(folder / "git", copy, write_copy(workspace, on, copy), [])
        changed = [name.removeprefix(prefix) for name in rehearsal.apply(diff)]
        texts = {
            f: rehearsal.content_after(prefix + f) for f in dict.fromkeys([*on.files, *changed])
        }
    edits = (workspace.edit_to(file, data) for file, data in texts.items())
    return Patch.of(*filter(None, edits))


def fingerprint(workspace: Workspace) -> str:
    digest = hashlib.sha256()
    for file in (file for file in workspace.files() if file.endswith(".py")):
        digest.update(f"{file}\0".encode(errors="replace") + (workspace.content(file) or b""))
    return digest.hexdigest()[:16]
