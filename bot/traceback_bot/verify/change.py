"""What kind of change lies between a base and the snapshot."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.evidence import ChangeKind
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import FileChange
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.limits import oversize
from traceback_bot.workspace.syntax import changed_functions, outline

_PROSE = {".md", ".rst", ".txt", ".png", ".jpg", ".svg", ".gif", ".pyi", ".typed", ""}


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    sources: tuple[str, ...]  # Python source whose code changed
    tests: tuple[str, ...]  # changed test files, on either side
    lines: int  # of source, added or removed
    to_base: Patch  # undoes everything
    to_old_source: Patch  # undoes all but tests and configuration
    to_old_tests: Patch  # undoes the tests alone
    forward: Patch  # on top of `to_old_source`, does it again
    caveats: tuple[str, ...]


def read_change(lab: Lab, base: str) -> Change:
    changes = lab.changes_since(base)
    files = tuple(dict.fromkeys(f for c in changes for f in (c.file, c.old_file) if f))
    to_base = lab.revert_to(base, files) if files else NO_CHANGE
    packages = {str(PurePosixPath(f).parent) for f in lab.source_files()} - {"."}
    tests = tuple(file for file in files if lab.kind(file) == "test")
    python = [f for f in files if f.endswith(".py") and lab.kind(f) == "source"]
    for file in python:
        if problem := oversize(lab.read(file) or ""):
            raise Blocked("too_large", f"{file} cannot be checked, as {problem}; split it.")
    code = {*tests, *python}
    data = [
        file
        for file in files
        if file not in code
        and PurePosixPath(file).suffix not in _PROSE
        and any(str(parent) in packages for parent in PurePosixPath(file).parents)
    ]
    to_old_source = _part(to_base, [*python, *data])
    sources = tuple(f for f in python if _code_differs(lab, f, to_old_source))
    if sources or data:
        is_new = not data and all(_only_adds(lab, file, to_old_source) for file in sources)
        kind: ChangeKind = "new_code" if is_new else "code"
    elif (
        tests
        or any(_selects_tests(lab, change, to_base) for change in changes)
        or any(_declares_otherwise(lab, file, to_old_source) for file in python)
    ):
        kind = "tests"
    else:
        kind = "nothing"
    changed_code = set(sources)
    touched = [c for c in changes if c.file in changed_code]
    return Change(
        kind=kind,
        sources=sources,
        tests=tests,
        lines=sum(len(c.added_lines) + len(c.removed_lines) for c in touched),
        to_base=to_base,
        to_old_source=to_old_source,
        to_old_tests=_part(to_base, tests),
        forward=Patch.of(*(_redo(lab, file, to_old_source) for file in to_old_source.files)),
        caveats=tuple(
            f"{file} changed, and is not Python, so it has no mutants." for file in data[:10]
        ),
    )


def _part(patch: Patch, files: Iterable[str]) -> Patch:
    wanted = set(files)
    return Patch.of(*(edit for edit in patch.edits if edit.file in wanted))


def _redo(lab: Lab, file: str, undone: Patch) -> Edit:
    new = lab.read(file)
    if new is None:
        return Edit(file=file, start=0, end=0, text="", deletes_file=True)
    return Edit.between(file, lab.read(file, undone) or "", new)


def _code_differs(lab: Lab, file: str, old: Patch) -> bool:
    return bool(
        outline(lab, file).error
        or changed_functions(lab, old, NO_CHANGE, [file])
        or changed_functions(lab, NO_CHANGE, old, [file])
    )


def _declares_otherwise(lab: Lab, file: str, old: Patch) -> bool:
    """Dataclasses and validators read annotations, and a suite may run doctests."""
    then, now = (lab.read(file, patch) or "" for patch in (old, NO_CHANGE))
    return bool(
        lab.ask("review.declarations", text=then) != lab.ask("review.declarations", text=now)
    )


def _only_adds(lab: Lab, file: str, old: Patch) -> bool:
    return bool(
        lab.ask("review.only_adds", old=lab.read(file, old) or "", text=lab.read(file) or "")
    )


def _selects_tests(lab: Lab, change: FileChange, to_base: Patch) -> bool:
    """Whether a change to configuration could alter which tests run."""
    name = PurePosixPath(change.file).name
    if name in ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py"):
        return True
    if name not in ("pyproject.toml", "setup.cfg", "tox.ini"):
        return False
    old, new = (lab.read(change.file, patch) or "" for patch in (to_base, NO_CHANGE))
    return _pytest_section(old) != _pytest_section(new)


def _pytest_section(text: str) -> list[str]:
    sections = re.split(r"(?m)^(?=\[[\w.:\-]+\]\s*$)", text)
    return [part.strip() for part in sections if re.match(r"\[(tool[.:])?pytest\b", part)]
