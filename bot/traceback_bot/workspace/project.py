"""Finds the project's checkout and its interpreter."""

import os
import shutil
import sys
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import Project
from traceback_bot.workspace.git.command import GitError, git, line

_ENVIRONMENT_FOLDERS = (".venv", "venv", "env", ".env")


def find_project(repo: Path, python: str | None) -> Project:
    folder = repo.expanduser().resolve()
    checkout = find_checkout(folder)
    subfolder = "" if folder == checkout else folder.relative_to(checkout).as_posix()
    interpreter = _named_python(python, folder) if python else _usual_python(folder, checkout)
    return Project(checkout=checkout, subfolder=subfolder, python=interpreter)


def find_checkout(folder: Path) -> Path:
    """The top of the git checkout that holds `folder`."""
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}; point --repo at the project.")
    try:
        return Path(line(git(folder, "rev-parse", "--show-toplevel"))).resolve()
    except GitError as error:
        if "dubious ownership" in error.detail:
            raise UsageError(
                f"git distrusts {folder} because another user owns it; "
                "run as its owner, or add it to git's `safe.directory`."
            ) from None
        raise UsageError(
            f"{folder} is not in a git repository; run `git init` there, "
            "or point --repo at the project."
        ) from None


def _named_python(name: str, folder: Path) -> Path:
    """A command, a path from here or from the project, or an environment's folder."""
    given = Path(name).expanduser()
    paths = [given.absolute(), folder / given]
    for candidate in (name, *map(str, paths), *(f"{path}/bin/python" for path in paths)):
        if found := shutil.which(candidate):
            # Not resolved: a virtual environment's interpreter is a link out of it.
            return Path(os.path.abspath(found))
    raise UsageError(
        f"There is no interpreter at {name}; give --python the one that runs the project's tests."
    )


def _usual_python(folder: Path, checkout: Path) -> Path:
    own = [top / name for top in (folder, checkout) for name in _ENVIRONMENT_FOLDERS]
    for environment in (os.environ.get("VIRTUAL_ENV"), *own, os.environ.get("CONDA_PREFIX")):
        if environment and (found := shutil.which(Path(environment, "bin", "python"))):
            return Path(os.path.abspath(found))
    on_path = shutil.which("python") or shutil.which("python3")
    return Path(os.path.abspath(on_path or sys.executable))
