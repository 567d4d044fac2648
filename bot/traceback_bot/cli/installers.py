"""Works out how a project and its test dependencies are installed on a fresh machine."""

import re
import shlex
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import Project
from traceback_bot.domain.text import decode_text
from traceback_bot.github.workflow import INSTALL, Installer
from traceback_bot.workspace.interpreter import survey

_FOR_TESTS = ("test", "tests", "testing", "dev", "develop")
_REQUIREMENTS = (
    "requirements-{}.txt",
    "requirements_{}.txt",
    "{}-requirements.txt",
    "requirements/{}.txt",
    "{}/requirements.txt",
)


class Installation:
    def __init__(self, project: Project) -> None:
        self._folder = project.folder
        self._pyproject = _read_toml(project.folder / "pyproject.toml")
        self._extra = _for_tests(self._table("project", "optional-dependencies"))
        self._group = _for_tests(self._table("dependency-groups"))
        tops = (project.folder, project.checkout)  # a workspace has one lock file, at its top
        self.installer: Installer = "pip"
        if any((top / "uv.lock").exists() for top in tops):
            self.installer = "uv"
        elif (project.folder / "poetry.lock").exists() or "poetry" in self._table("tool"):
            self.installer = "poetry"
        elif "uv" in self._table("tool"):
            self.installer = "uv"

    def commands(self) -> str:
        if self.installer == "pip":
            return self._with_pip()
        # Both install the `dev` group unasked.
        if self.installer == "uv":
            options = {"--extra": self._extra, "--group": self._group != "dev" and self._group}
        else:
            group = _for_tests(self._table("tool", "poetry", "group")) or self._group
            extra = _for_tests(self._table("tool", "poetry", "extras")) or self._extra
            options = {"--extras": extra, "--with": group != "dev" and group}
        chosen = "".join(f" {option} {name}" for option, name in options.items() if name)
        return INSTALL[self.installer] + chosen

    def _with_pip(self) -> str:
        words = []
        if {"project", "build-system"} & self._pyproject.keys() or self._has("setup.py"):
            extra = self._extra or self._setuptools_extra()
            words += ["--editable", f".[{extra}]" if extra else "."]
        for_tests = [pattern.format(name) for name in _FOR_TESTS for pattern in _REQUIREMENTS]
        for file in [
            *filter(self._has, ["requirements.txt"]),
            *[*filter(self._has, for_tests)][:1],
        ]:
            words += ["--requirement", file]
        pip = "python -m pip install"
        if self._group:
            return f"{pip} --upgrade pip\n{pip} {shlex.join(words)} --group {self._group} pytest"
        return f"{pip} {shlex.join([*words, 'pytest'])}"

    def _setuptools_extra(self) -> str | None:
        """By sight, since setup.py is the project's code and must not run."""
        text = "".join(_read(self._folder / name) for name in ("setup.cfg", "setup.py"))
        after = text.partition("extras_require")[2].partition("\n[")[0]
        return _for_tests(re.findall(r"(?m)(?:^|['\"])(\w+)(?: *=|['\"] *:)", after))

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file()

    def _table(self, *keys: str) -> dict[str, Any]:
        table = self._pyproject
        for key in keys:
            inner = table.get(key)
            table = inner if isinstance(inner, dict) else {}
        return table


def python_version(project: Project, named: bool) -> str:
    """That of the interpreter, if one was named; else the project's pin comes first."""
    for top in () if named else (project.folder, project.checkout):
        if pinned := re.search(r"(?m)^[a-z@-]*(3\.\d+)", _read(top / ".python-version")):
            return pinned[1]
    return ".".join(map(str, survey(project).version))


def _for_tests(names: Iterable[str]) -> str | None:
    offered = set(names)
    return next((name for name in _FOR_TESTS if name in offered), None)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML ({error}); correct it first.") from None


def _read(path: Path) -> str:
    with suppress(FileNotFoundError):
        return decode_text(path.read_bytes(), str(path))
    return ""
