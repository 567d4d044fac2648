"""Adds to a snapshot what only the interpreter and the settings can tell that tests need."""

import os
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.workspace.carried import files_under, is_built, shadows_source
from traceback_bot.workspace.disk import copy_files
from traceback_bot.workspace.imports import Imports


def gather_extras(
    imports: Imports, expose: tuple[str, ...], have: set[str], target: Path
) -> list[str]:
    """Copies them under `target`. Names count from the top of the checkout, like `have`."""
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
    """Any other module that only the installed copy has may have been deleted since."""
    name = os.path.basename(file)
    return is_built(name) and (not name.endswith(".py") or "version" in name or "_pb2" in name)
