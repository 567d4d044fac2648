"""Proves that tests import the worktree's code, and not some other copy of it.

Each file is replaced by one that fails loudly. If importing it does not fail, a patch to it would
go unseen: every mutant would survive, and no repair could be told from another.
"""

import sys
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import Edit, Patch

if TYPE_CHECKING:
    from traceback_bot.workspace.lab import Lab

_CANARY = "raise SystemExit('traceback canary')\n"
_ISOLATED_CHILDREN = (
    "Child processes that start Python with -I or an empty environment do not import the changed "
    "code."
)


def prove_isolation(lab: "Lab", files: Iterable[str]) -> None:
    _refuse_renamed_copies(lab)
    named = {lab.module_name(file) or "": file for file in files if lab.read(file) is not None}
    # A file that is named like a built-in module, such as a script `time.py`, is never imported.
    modules = {n: file for n, file in named.items() if n and n not in sys.builtin_module_names}
    if not modules:
        return
    # With the packages above them too, so that none of the project's own code has to run.
    above = {f"{up}/__init__.py" for file in modules.values() for up in PurePosixPath(file).parents}
    canaries = [
        Edit(file=file, start=0, end=len(text), text=_CANARY)
        for file in {*modules.values(), *above}
        if (text := lab.read(file)) is not None
    ]
    with lab.tree(Patch.of(*canaries)) as tree, lab.probe(tree, offline=True) as probe:
        strays = probe.ask("canary", timeout=120, modules=list(modules), text=_CANARY)
    for who, found in (("Tests", strays["here"]), ("Child processes", strays["child"])):
        for name, origin in found.items():
            raise _blocked(f"{who} would import {name} from {origin}, not from {modules[name]}")
    if strays["isolated"] and _ISOLATED_CHILDREN not in lab.not_checked:
        lab.not_checked.append(_ISOLATED_CHILDREN)


def _refuse_renamed_copies(lab: "Lab") -> None:
    """A wheel may install a folder under another name, which no canary would be looked for by."""
    installed = lab.interpreter.installed_from(lab.project.folder)
    ours = {(lab.module_name(file) or "").partition(".")[0] for file in lab.files()}
    if installed and not installed & ours:
        raise _blocked(f"Tests would import an installed copy of {min(installed)}")


def _blocked(problem: str) -> Blocked:
    remedy = "install the project from this checkout with `pip install -e .`"
    return Blocked("wrong_code_imported", f"{problem}; {remedy}.")
