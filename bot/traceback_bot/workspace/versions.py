"""Every version of the code is the snapshot plus a patch. This reads and compares them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import FileChange, FileKind, Project, Snapshot
from traceback_bot.workspace.allowed import AllowedFiles, unsafe_path
from traceback_bot.workspace.encoding import decode, encode
from traceback_bot.workspace.git.diff import file_change, file_diff, hunks
from traceback_bot.workspace.git.history import History
from traceback_bot.workspace.kinds import Kinds
from traceback_bot.workspace.limits import refuse_many_lines
from traceback_bot.workspace.pytest_config import PytestConfig
from traceback_bot.workspace.snapshot import SnapshotFolder


class Versions:
    def __init__(
        self, project: Project, snapshot: Snapshot, folder: Path, allow: tuple[str, ...] = ()
    ) -> None:
        self.project = project
        self.snapshot = snapshot
        self.stored = SnapshotFolder(folder)
        self.listing = self.stored.listing()
        self._history = History(Path(self.listing.repository), project.subfolder, self.stored.path)
        self._prefix = f"{project.subfolder}/" if project.subfolder else ""
        self._folder = self.stored.copy / project.subfolder
        own = self._in_project(self.listing.own)
        self._links = set(self._in_project(self.listing.links))
        self._files = tuple(file for file in own if file not in self._links)
        self._carried = set(self._in_project(self.listing.carried))
        self._nested = tuple(f"{folder}/" for folder in self._in_project(self.listing.nested))
        self._allow = allow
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

    def kind(self, file: str) -> FileKind:
        return self._kind(file)

    def read(self, file: str, patch: Patch = NO_CHANGE) -> str | None:
        """The text, with its own line ends and no BOM; None if there is no such file."""
        text = self._original(file)[1]
        for edit in patch.edits:
            if edit.file == file:
                text = None if edit.deletes_file else edit.apply(text or "")
        return text

    def content(self, file: str, patch: Patch = NO_CHANGE) -> bytes | None:
        """The bytes, in the file's own encoding."""
        data, original = self._original(file)
        text = self.read(file, patch)
        if text == original:
            return data
        return None if text is None else encode(text, data)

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
            if file in self._carried or file.startswith(self._nested):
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
        """For `git apply` at the top of the checkout."""
        return b"".join(
            file_diff(self._prefix + file, old, new, os.access(self._folder / file, os.X_OK))
            for file, old, new in self._differing(patch, on)
        )

    def changes(self, patch: Patch, on: Patch = NO_CHANGE) -> tuple[FileChange, ...]:
        return tuple(
            file_change(file, None if old is None else file, new is None, hunks(old, new, 0))
            for file, old, new in self._differing(patch, on)
        )

    def merge_base(self, rev: str) -> str:
        return self._history.merge_base(rev, self.snapshot.commit)

    def changes_since(self, commit: str) -> tuple[FileChange, ...]:
        changes = tuple(self._history.changes(self._history.resolve(commit), self.snapshot.commit))
        refuse_many_lines(changes)
        return changes

    def revert_to(self, commit: str, files: Iterable[str]) -> Patch:
        """The patch that gives `files` the text that they had at `commit`."""
        edits = []
        for file in dict.fromkeys(files):
            now, then = self.read(file), self._history.content(commit, file)
            if file in self._links:
                continue
            if then is None and now is not None:
                edits.append(Edit(file=file, start=0, end=0, text="", deletes_file=True))
            elif then is not None and decode(then) != now:
                edits.append(Edit.between(file, now or "", decode(then)))
        return Patch.of(*edits)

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
