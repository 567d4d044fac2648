"""What kind of change lies between a base and the snapshot.

A file's name cannot show that it is harmless, so this is decided only after the suite has run, from
what the tests imported and opened.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.evidence import ChangeKind
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.text import some
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.limits import oversize
from traceback_bot.workspace.project import PytestConfig
from traceback_bot.workspace.syntax import changed_functions, outline
from traceback_bot.workspace.versions import Versions, WayBack
from traceback_bot.workspace.workspace import Workspace

_PROSE = {".md", ".rst", ".txt", ".png", ".jpg", ".svg", ".gif", ".pyi", ".typed", ""}


@dataclass(frozen=True)
class Change:
    """A change's files, sorted by their part, with patches that undo some or all of it."""

    kind: ChangeKind
    sources: tuple[str, ...]  # Python source whose code changed
    data: tuple[str, ...]  # other changed files that the source reads, or may read
    tests: tuple[str, ...]  # changed tests, with their helpers and data, on either side
    lines: int  # of source, added or removed
    to_base: Patch  # undoes everything
    to_old_source: Patch  # undoes all but tests and configuration
    to_old_tests: Patch  # undoes the tests alone
    forward: Patch  # on top of `to_old_source`, does it again
    not_undone: tuple[str, ...]  # changed paths that `to_base` leaves as they are
    caveats: tuple[str, ...]


def read_change(workspace: Workspace, way_back: WayBack, now: Baseline) -> Change:
    """Sorts the changed files by their part. `now` is the suite's run on the change."""
    files, to_base = way_back.files, way_back.patch
    python = [f for f in files if workspace.kind(f) == "source" and not workspace.in_submodule(f)]
    rest = [f for f in files if f not in python and workspace.kind(f) in ("other", "source")]
    data = tuple(f for f in rest if now.data_read.get(f) or _source_may_read(workspace, f))
    tests = tuple(
        file
        for file in files
        if file not in data and not workspace.in_submodule(file)
        if workspace.kind(file) == "test" or file in now.data_read
    )
    to_old_source = _part(to_base, (f for f in (*python, *rest) if f not in tests))
    sources = tuple(f for f in python if _code_differs(workspace, f, to_old_source))
    kind: ChangeKind = "inert"
    if sources or data:
        is_new = all(_only_adds(workspace, file, to_old_source) for file in sources)
        is_new = is_new and all(workspace.read(file, to_base) is None for file in data)
        kind = "data" if not sources else "new_code" if is_new else "code"
    elif (
        tests
        or _pytest_settings(workspace, to_base) != _pytest_settings(workspace, NO_CHANGE)
        or any(_declares_otherwise(workspace, file, to_old_source) for file in python)
    ):
        kind = "tests"
    forward = Patch.of(*(_redo(workspace, file, to_old_source) for file in to_old_source.files))
    touched = workspace.changes(_part(forward, sources), on=to_old_source)
    unread = [file for file in rest if file not in data and file not in tests]
    return Change(
        kind=kind,
        sources=sources,
        data=data,
        tests=tests,
        lines=sum(len(c.added_lines) + len(c.removed_lines) for c in touched),
        to_base=to_base,
        to_old_source=to_old_source,
        to_old_tests=_part(to_base, tests),
        forward=forward,
        not_undone=way_back.not_undone,
        caveats=tuple(_caveats(data, unread)),
    )


def files_to_watch(workspace: Versions, way_back: WayBack) -> tuple[str, ...]:
    """The changed files whose part only a run can show, by who opens them."""
    return tuple(
        file
        for file in way_back.files
        if workspace.kind(file) in ("other", "source") and not file.endswith(".py")
    )


def refuse_oversize(workspace: Versions, way_back: WayBack) -> None:
    """Raises Blocked if a changed source file is too large to check."""
    for file in way_back.files:
        if workspace.kind(file) == "source" and (problem := oversize(workspace.read(file) or "")):
            raise Blocked("too_large", f"{file} cannot be checked, as {problem}; split it.")


def _caveats(data: tuple[str, ...], unread: list[str]) -> Iterator[str]:
    if data:
        yield f"Only the project's Python has mutants, so there are none for {some(data)}."
    if scripts := [file for file in unread if file.endswith(".py")]:
        yield f"No test runs {some(scripts)}."


def _source_may_read(workspace: Workspace, file: str) -> bool:
    """Whether a file that no test opened lies in a package, or is named by the source."""
    path = PurePosixPath(file)
    if workspace.in_submodule(file):
        return path.suffix not in _PROSE
    if path.suffix == ".py":
        return False
    packages = {str(PurePosixPath(f).parent) for f in workspace.source_files()} - {"."}
    if path.suffix not in _PROSE and any(str(parent) in packages for parent in path.parents):
        return True
    texts = (workspace.read(source) or "" for source in workspace.source_files())
    return any(
        workspace.ask("syntax.review.names_file", text=text, name=path.name)
        for text in texts
        if path.name in text
    )


def _part(patch: Patch, files: Iterable[str]) -> Patch:
    wanted = set(files)
    return Patch.of(*(edit for edit in patch.edits if edit.file in wanted))


def _redo(workspace: Versions, file: str, undone: Patch) -> Edit:
    """The edit that brings an undone file back to what it is in the snapshot."""
    new = workspace.read(file)
    if new is None:
        return Edit(file=file, start=0, end=0, text="", deletes_file=True)
    return Edit.between(file, workspace.read(file, undone) or "", new)


def _code_differs(workspace: Workspace, file: str, old: Patch) -> bool:
    return bool(
        outline(workspace, file).error
        or (workspace.read(file, old) is not None and workspace.read(file) is None)
        or changed_functions(workspace, old, NO_CHANGE, [file])
        or changed_functions(workspace, NO_CHANGE, old, [file])
    )


def _declares_otherwise(workspace: Workspace, file: str, old: Patch) -> bool:
    """Whether annotations or doctests changed, which dataclasses, validators and suites read."""
    then, now = (workspace.read(file, patch) or "" for patch in (old, NO_CHANGE))
    return bool(
        workspace.ask("syntax.review.declarations", text=then)
        != workspace.ask("syntax.review.declarations", text=now)
    )


def _only_adds(workspace: Workspace, file: str, old: Patch) -> bool:
    return bool(
        workspace.ask(
            "syntax.review.only_adds",
            old=workspace.read(file, old) or "",
            text=workspace.read(file) or "",
        )
    )


def _pytest_settings(workspace: Versions, patch: Patch) -> object:
    return PytestConfig(lambda file: workspace.read(file, patch)).section
