"""Finds the project's checkout, its interpreter, and its pytest settings."""

import configparser
import os
import shlex
import shutil
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import Project
from traceback_bot.workspace.git.command import GitError, git, line

_ENVIRONMENT_FOLDERS = (".venv", "venv", "env", ".env")

# The files and sections that may hold pytest's settings, in the order in which it tries them.
_PLACES = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)


def find_project(repo: Path, python: str | None) -> Project:
    """The project in the folder `repo`, with the interpreter that is named, or the usual one."""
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
    """Finds the interpreter by a command, a path from here or the project, or an environment."""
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
    """The active virtual environment's Python, the project's own, Conda's, or the one on PATH."""
    own = [top / name for top in (folder, checkout) for name in _ENVIRONMENT_FOLDERS]
    for environment in (os.environ.get("VIRTUAL_ENV"), *own, os.environ.get("CONDA_PREFIX")):
        if environment and (found := shutil.which(Path(environment, "bin", "python"))):
            return Path(os.path.abspath(found))
    on_path = shutil.which("python") or shutil.which("python3")
    return Path(os.path.abspath(on_path or sys.executable))


class PytestConfig:
    """The project's pytest settings, from the first file that has any."""

    def __init__(self, read: Callable[[str], str | None]) -> None:
        sections = (_section(file, name, read(file) or "") for file, name in _PLACES)
        self.section = next(filter(None, sections), {})

    def words(self, key: str) -> list[str]:
        """A setting that is a list, such as `python_files`, `testpaths` or `pythonpath`."""
        value = self.section.get(key, [])
        try:
            return [str(word) for word in (shlex.split(value) if isinstance(value, str) else value)]
        except (ValueError, TypeError):
            return []


def has_settings_above(folder: Path) -> bool:
    """Whether pytest, which searches upwards to the root, may find settings above `folder`."""
    return any(os.path.exists(above / file) for above in folder.parents for file, _ in _PLACES)


def _section(file: str, name: str, text: str) -> dict[str, Any]:
    """One file's pytest settings. Empty if it is broken, since pytest will say what is wrong."""
    if "pytest" not in text:
        return {}
    try:
        if file.endswith(".toml"):
            table = tomllib.loads(text)
            for key in name.split("."):
                table = table[key]
            return dict(table)
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser[name])
    except (ValueError, KeyError, TypeError, configparser.Error):
        return {}
