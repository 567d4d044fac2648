"""What a bench needs of a source of bugs, and the scratch copies that both sources use."""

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
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace, open_workspace, take_snapshot


class Subject(Protocol):
    """A source of bugs that also knows the truth about their repairs."""

    total: int  # bugs, if enough are found

    def bugs(self, known: list[Bug]) -> Iterator[Bug]:
        """Yields the bugs in a fixed order. Those that are `known` are not made again."""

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
def workspace_for(
    project: Project, settings: Settings, clock: Clock, commit: str | None = None
) -> Iterator[Workspace]:
    """Opens a temporary workspace on a commit, or else on the checkout as it stands."""
    with scratch() as folder:
        snapshot = take_snapshot(project, folder, commit)
        with open_workspace(project, snapshot, folder, settings, clock) as workspace:
            yield workspace


def commit_of(versions: Versions, patch: Patch, history: Path) -> str:
    """Commits the patched project to a new repository, so that no history gives the bug away."""
    remove(history)
    history.parent.mkdir(parents=True, exist_ok=True)
    with scratch() as copy:
        return Rehearsal(
            history, copy, _write_copy(versions, patch, copy), versions.listing.nested
        ).before


def patch_after(versions: Versions, on: Patch, diff: bytes) -> Patch:
    """The patch that takes the snapshot to `on` with `diff` applied."""
    prefix = f"{versions.project.subfolder}/" if versions.project.subfolder else ""
    with scratch() as folder:
        copy = folder / "copy"
        rehearsal = Rehearsal(folder / "git", copy, _write_copy(versions, on, copy), [])
        changed = [name.removeprefix(prefix) for name in rehearsal.apply(diff)]
        texts = {
            f: rehearsal.content_after(prefix + f) for f in dict.fromkeys([*on.files, *changed])
        }
    edits = (versions.edit_to(file, data) for file, data in texts.items())
    return Patch.of(*filter(None, edits))


def fingerprint(versions: Versions) -> str:
    """A digest of the project's Python files."""
    digest = hashlib.sha256()
    for file in (file for file in versions.files() if file.endswith(".py")):
        digest.update(f"{file}\0".encode(errors="replace") + (versions.content(file) or b""))
    return digest.hexdigest()[:16]


def _write_copy(versions: Versions, patch: Patch, target: Path) -> list[str]:
    """Writes the snapshot with `patch` in it to `target`. Lists its files, build products apart."""
    names = copy_files(versions.stored.copy, target, versions.listing.own)
    copy_files(versions.stored.copy, target, versions.listing.untracked)
    for file in patch.files:
        path = target / versions.project.subfolder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(versions.content(file, patch) or b"")
        names.append(path.relative_to(target).as_posix())
    return list(dict.fromkeys(names))
