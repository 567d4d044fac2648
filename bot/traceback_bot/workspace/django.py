"""Runs under pytest a Django project whose own way is `manage.py test` or `runtests.py`."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from traceback_bot.config import Settings
from traceback_bot.workspace.interpreter import Interpreter
from traceback_bot.workspace.versions import Versions

_VARIABLE = "DJANGO_SETTINGS_MODULE"
_RUNNERS = ("runtests.py", "run_tests.py", "manage.py")  # one for tests alone goes first
_NOT_SET_UP = re.compile(r"ImproperlyConfigured|AppRegistryNotReady|settings are not configured")
_SETS_UP = re.compile(rf"{_VARIABLE}|django\.setup\(|settings\.configure\(")


class Django(NamedTuple):
    """A Django project whose pytest is not set up for Django."""

    runner: str
    module: str | None  # of its settings; None if the runner does not name one
    has_plugin: bool
    names_its_tests: bool  # by pytest's `python_files`

    @property
    def pytest_args(self) -> tuple[str, ...]:
        """The arguments that make pytest run the same tests as the runner does."""
        if not (self.module and self.has_plugin):
            return ()
        folder = str(PurePosixPath(self.runner).parent)
        paths = ("-o", f"pythonpath={folder}") if folder != "." else ()
        files = () if self.names_its_tests else ("-o", "python_files=test*.py *_test.py")
        return f"--ds={self.module}", *paths, *files

    def remedy(self, error: str = "") -> str:
        """What the user must add. Empty if nothing, or if the tests' `error` has another cause."""
        if self.pytest_args or (error and not _NOT_SET_UP.search(error)):
            return ""
        steps = [] if self.has_plugin else ["install pytest-django beside pytest"]
        if self.module is None:
            steps.append("name the tests' settings module with --pytest-args=--ds=MODULE")
        found = f", with the settings in {self.module}" if self.module else ""
        return f"This Django project runs its tests by {self.runner}{found}; {' and '.join(steps)}."


def find_django(
    project: Versions, interpreter: Interpreter, settings: Settings, ask: Callable[..., Any]
) -> Django | None:
    """Looks for a script that runs the project's tests through Django.

    Returns None if there is none, or if pytest has been told about Django in any way.
    """
    runners = find_runners(project.files(), project.read)
    if not runners or _is_set_up(project, settings):
        return None
    texts = {file: project.read(file) or "" for file in runners}
    modules = {
        f: ask("syntax.variable_set", text=text, name=_VARIABLE) for f, text in texts.items()
    }
    runner = next((file for file in runners if modules[file]), runners[0])
    places = (*interpreter.added_paths, *interpreter.sites)
    has_plugin = any((place / "pytest_django").is_dir() for place in places)
    return Django(
        runner, modules[runner], has_plugin, bool(project.pytest_config.words("python_files"))
    )


def find_runners(files: Iterable[str], read: Callable[[str], str | None]) -> list[str]:
    """The scripts that run a Django project's tests, the likeliest first."""
    near = [file for file in files if file.count("/") < 2]
    named = (file for name in _RUNNERS for file in near if PurePosixPath(file).name == name)
    runners = (file for file in named if "django" in (read(file) or "").lower())
    return sorted(runners, key=lambda file: file.count("/"))


def _is_set_up(project: Versions, settings: Settings) -> bool:
    config = project.pytest_config
    options = (*settings.pytest_args, *config.words("addopts"), *config.words("env"))
    conftests = (file for file in project.files() if PurePosixPath(file).name == "conftest.py")
    return (
        any(key.upper() == _VARIABLE for key in config.section)
        or any(each.startswith("--ds") or _VARIABLE in each for each in options)
        or (_VARIABLE in settings.env and _VARIABLE in os.environ)
        or any(_SETS_UP.search(project.read(file) or "") for file in conftests)
    )
