"""Reads and compares versions of the code. Each version is the snapshot plus a patch.

Nothing is written and no project code runs. Paths count from the project's folder.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import FileChange, FileKind, Project, Snapshot
from traceback_bot.workspace.allowed import AllowedFiles, Kinds, unsafe_path
from traceback_bot.workspace.disk import decode, encode
from traceback_bot.workspace.git.diff import file_change, file_diff, hunks
from traceback_bot.workspace.git.history import History, differing_files, is_pointer
from traceback_bot.workspace.limits import refuse_many_lines
from traceback_bot.workspace.project import PytestConfig
from traceback_bot.workspace.snapshot import SnapshotFolder


class WayBack(NamedTuple):
    """How the snapshot differs from an earlier commit, and the patch that reverts it to that."""

    files: tuple[str, ...]  # in the project's folder, submodules included
    patch: Patch  # undoes them
    not_undone: tuple[str, ...]  # such as links, modes, and paths outside the project's folder
    unseen: tuple[str, ...]  # changed submodules that the checkout does not hold both sides of


class Versions:
    """The project's files, as the snapshot has them or as a patch would leave them."""

    def __init__(
        self, project: Project, snapshot: Snapshot, folder: Path, allow: tuple[str, ...] = ()
    ) -> None:
        self.project = project
        self.snapshot = snapshot
        self.stored = SnapshotFolder(folder)
        self.listing = self.stored.listing()
        commits = Path(self.listing.repository)
        self._history = History(project.checkout, project.subfolder, self.stored.path, commits)
        self._prefix = f"{project.subfolder}/" if project.subfolder else ""
        self._folder = self.stored.copy / project.subfolder
        own = self._in_project(self.listing.own)
        self._links = set(self._in_project(self.listing.links))
        self._files = tuple(file for file in own if file not in self._links)
        self._untracked = set(self._in_project(self.listing.untracked))
        self._nested = tuple(f"{folder}/" for folder in self._in_project(self.listing.nested))
        self._allow = allow
        self._also_source: set[str] = set()
        self._original = cache(self._load)
        self.pytest_config = PytestConfig(self.read)
        self._kinds = Kinds(self._files, self.pytest_config.words("python_files"))
        self._kind: Callable[[str], FileKind] = cache(
            lambda file: "other" if unsafe_path(file) else self._kinds(file)
        )

    def files(self, patch: Patch = NO_CHANGE) -> tuple[str, ...]:
        """The project's own files, without links, submodules and build products."""
        if not patch:
            return self._files
        exists = {edit.file: not edit.deletes_file for edit in patch.edits}
        return tuple(sorted(file for file in {*self._files, *exists} if exists.get(file, True)))

    def source_files(self, patch: Patch = NO_CHANGE) -> tuple[str, ...]:
        return tuple(file for file in self.files(patch) if self.kind(file) == "source")

    def python_files(self, patch: Patch = NO_CHANGE) -> tuple[str, ...]:
        """All Python but the tests: the source, and whatever a run may yet show to be source."""
        return tuple(f for f in self.files(patch) if f.endswith(".py") and self.kind(f) != "test")

    def kind(self, file: str) -> FileKind:
        return "source" if file in self._also_source else self._kind(file)

    def in_submodule(self, file: str) -> bool:
        return f"{file}/".startswith(self._nested)

    def count_as_source(self, files: Iterable[str]) -> None:
        """Treats these files as source, since the tests run them. The allowed files stay."""
        self._also_source.update(files)

    def read(self, file: str, patch: Patch = NO_CHANGE) -> str | None:
        """A file's text, with its own line ends and no BOM; None if there is no such file."""
        text = self._original(file)[1]
        for edit in patch.edits:
            if edit.file == file:
                text = None if edit.deletes_file else edit.apply(text or "")
        return text

    def content(self, file: str, patch: Patch = NO_CHANGE) -> bytes | None:
        """A file's bytes, in its own encoding; None if there is no such file."""
        data, original = self._original(file)
        text = self.read(file, patch)
        if text == original:
            return data
        return None if text is None else encode(text, data)

    def edit_to(self, file: str, data: bytes | None, on: Patch = NO_CHANGE) -> Edit | None:
        """The edit that gives the file this content, or deletes it; None if it has it already."""
        old, new = self.read(file, on), None if data is None else decode(data)
        if new == old:
            return None
        if new is None:
            return Edit(file=file, start=0, end=0, text="", deletes_file=True)
        return Edit.between(file, old or "", new)

    @cached_property
    def allowed(self) -> AllowedFiles:
        return AllowedFiles(self._allow, self._kinds, self._links)

    def forbidden(self, patch: Patch) -> list[str]:
        """Why the patch may not be applied, in sentences; empty if it may."""
        refusals = []
        for file in patch.files:
            roles = {edit.role for edit in patch.edits if edit.file == file}
            rule = self.allowed.refuse_repair if "repair" in roles else self.allowed.refuse_test
            refusals.append(self.unwritable(file, patch) or rule(file))
            if file in self._untracked or self.in_submodule(file):
                refusals.append(f"{file} is a build product or part of a submodule.")
        return [refusal for refusal in refusals if refusal]

    def unwritable(self, file: str, patch: Patch) -> str | None:
        """Why this file of the patch cannot even be written to a worktree."""
        if refusal := unsafe_path(file):
            return refusal
        above = [parent.as_posix() for parent in Path(file).parents]
        if os.path.isdir(self._folder / file) or any(
            self.read(p, patch) is not None for p in above
        ):
            return f"{file} would make one name both a file and a folder."
        try:
            self.content(file, patch)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            return f"{file} is in {error.encoding}, which cannot hold {character!r}."
        except ValueError as error:
            return str(error)
        return None

    def diff(self, patch: Patch, on: Patch = NO_CHANGE) -> bytes:
        """The patch as a diff against `on`, for `git apply` at the top of the checkout."""
        return b"".join(
            file_diff(self._prefix + file, old, new, os.access(self._folder / file, os.X_OK))
            for file, old, new in self._differing(patch, on)
        )

    def changes(self, patch: Patch, on: Patch = NO_CHANGE) -> tuple[FileChange, ...]:
        """The lines that the patch adds to and removes from each file of `on`."""
        return tuple(
            file_change(file, None if old is None else file, new is None, hunks(old, new, 0))
            for file, old, new in self._differing(patch, on)
        )

    def merge_base(self, rev: str) -> str:
        return self._history.merge_base(rev, self.snapshot.commit)

    def messages_since(self, commit: str) -> str:
        return self._history.messages(commit, self.snapshot.head) if self.snapshot.head else ""

    def changes_since(self, commit: str) -> tuple[FileChange, ...]:
        changes = tuple(self._history.changes(self._history.resolve(commit), self.snapshot.commit))
        refuse_many_lines(changes)
        return changes

    def way_back(self, commit: str) -> WayBack:
        """All that differs from `commit`, and as much of it undone as a patch can undo."""
        changed = (f for c in self.changes_since(commit) for f in (c.file, c.old_file) if f)
        files = list(dict.fromkeys(changed))
        old = {f: self._history.content(commit, f) for f in files if f not in self._links}
        beyond = self._history.beyond_text(commit, self.snapshot.commit)
        # With a Git LFS pointer on one side, the versions would differ in more than the change.
        for file, data in list(old.items()):
            if is_pointer(data) or (data and is_pointer(self.content(file))):
                beyond.append(file)
                del old[file]
        unseen = []
        for folder, contents in self._submodules_at(commit):
            old |= {f"{folder}/{file}": data for file, data in (contents or {}).items()}
            unseen += [folder] if contents is None else []
        patch = self._restoring(old)
        inexact = [f for f in old if self.unwritable(f, patch) or self.content(f, patch) != old[f]]
        return WayBack(
            files=tuple(dict.fromkeys([*files, *old, *unseen])),
            patch=Patch.of(*(e for e in patch.edits if not self.unwritable(e.file, patch))),
            not_undone=tuple(dict.fromkeys([*inexact, *beyond, *unseen])),
            unseen=tuple(unseen),
        )

    def _restoring(self, contents: Mapping[str, bytes | None]) -> Patch:
        return Patch.of(*filter(None, (self.edit_to(*pair) for pair in contents.items())))

    def _submodules_at(self, commit: str) -> Iterator[tuple[str, dict[str, bytes | None] | None]]:
        """Each submodule that may have changed, with its differing files as they were."""
        old, new = (self._history.submodules(each) for each in (commit, self.snapshot.commit))
        for folder in (name.rstrip("/") for name in self._nested):
            copied = [f[len(folder) + 1 :] for f in self._untracked if f.startswith(f"{folder}/")]
            compare = partial(
                differing_files,
                self.project.folder / folder,
                copy=self._folder / folder,
                copied=copied,
            )
            is_bumped = old.get(folder) != new.get(folder)
            if self.snapshot.dirty and copied:
                yield folder, compare(old.get(folder))
            elif is_bumped:
                # Its files come from the checkout, which may be at some other commit.
                yield folder, compare(old.get(folder)) if compare(new.get(folder)) == {} else None

    def _differing(
        self, patch: Patch, on: Patch
    ) -> Iterator[tuple[str, bytes | None, bytes | None]]:
        for file in sorted(patch.files):
            old, new = self.content(file, on), self.content(file, on + patch)
            if old != new:
                yield file, old, new

    def _load(self, file: str) -> tuple[bytes, str] | tuple[None, None]:
        if unsafe_path(file):
            return None, None
        path = Path(os.path.realpath(self._folder / file))
        if not path.is_relative_to(self.stored.copy) or not path.is_file():
            return None, None
        data = path.read_bytes()
        return data, decode(data)

    def _in_project(self, paths: list[str]) -> list[str]:
        return [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]
