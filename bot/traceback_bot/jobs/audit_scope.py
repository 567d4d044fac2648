"""Which mutants an audit is about."""

import os
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from hashlib import blake2b
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.request import Request
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import mutants


def plan_audit(lab: Lab, request: Request) -> Audit:
    """This shard's mutants, none of them run."""
    files = _named_files(lab, request.paths) if request.paths else lab.source_files()
    lines = _changed_lines(lab, request.base) if request.base else None
    found = mutants(lab, NO_CHANGE, [f for f in files if lines is None or f in lines], lines)
    if request.shard is None:
        return Audit(mutants=found)
    number, count = request.shard
    if not 1 <= number <= count:
        raise UsageError(f"There is no shard {number}/{count}; write I/N with I from 1 to N.")
    scope = blake2b(digest_size=8)
    for file in lab.files():
        if file.endswith(".py"):
            scope.update((lab.read(file) or "").encode(errors="replace"))
    scope.update(" ".join(mutant.id for mutant in found).encode())
    # Dealt out like cards, so that slow and quick functions are shared evenly.
    return Audit(mutants=found[number - 1 :: count], shard=request.shard, scope=scope.hexdigest())


def may_be_source(lab: Lab, request: Request) -> bool:
    """Whether the scope holds Python that only a run of the tests can show to be source."""
    files = {file for file in lab.python_files() if lab.kind(file) != "source"}
    if request.paths:
        files &= {file for path in request.paths for file in _python_under(lab, path)}
    if request.base:
        files &= _changed_lines(lab, request.base).keys()
    return bool(files)


def _changed_lines(lab: Lab, base: str) -> dict[str, Collection[int]]:
    return {change.file: change.added_lines for change in lab.changes_since(lab.merge_base(base))}


def _named_files(lab: Lab, paths: Sequence[str]) -> list[str]:
    return sorted({file for path in paths for file in _files_under(lab, path)})


def _python_under(lab: Lab, given: str) -> list[str]:
    folder = lab.project.folder
    place = folder / given.replace("\\", "/")
    path = os.path.relpath(place.parent.resolve() / place.name, folder)
    if Path(path).parts[:1] == ("..",):
        raise UsageError(f"{given} lies outside {folder}; name the project with --repo.")
    prefix = "" if path == "." else f"{path}/"
    matches = [f for f in lab.files() if f == path or f.startswith(prefix) or fnmatchcase(f, path)]
    if not matches:
        near = get_close_matches(path, lab.source_files(), n=1)
        remedy = f"did you mean {near[0]}?" if near else "name a file that git does not ignore."
        raise UsageError(f"The project has no {given}; {remedy}")
    return [file for file in matches if file.endswith(".py")]


def _files_under(lab: Lab, given: str) -> list[str]:
    python = _python_under(lab, given)
    # Scripts and examples are left out of a folder that has source, but can be asked for.
    chosen = [file for file in python if lab.kind(file) == "source"] or [
        file for file in python if lab.kind(file) != "test"
    ]
    if not chosen:
        raise UsageError(f"{given} holds no Python source to mutate; name the code, not its tests.")
    return chosen
