"""What `traceback init` writes, and what it leaves to a person."""

import ast
import configparser
import re
import shlex
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from traceback_bot.config.load import CONFIG_FILE, find_config, load_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import Project
from traceback_bot.domain.text import decode_text
from traceback_bot.github import workflow
from traceback_bot.github.workflow import INSTALL, Installer
from traceback_bot.workspace.checkout import writing
from traceback_bot.workspace.django import find_runners
from traceback_bot.workspace.git import history
from traceback_bot.workspace.interpreter import survey
from traceback_bot.workspace.project import find_project

_FOR_TESTS = ("test", "tests", "testing", "dev", "develop")
_REQUIREMENTS = (
    "requirements-{}.txt",
    "requirements_{}.txt",
    "{}-requirements.txt",
    "requirements/{}.txt",
    "{}/requirements.txt",
)
_ADD_A_PACKAGE = {
    "pip": "python -m pip install",
    "uv": "uv pip install",
    "poetry": "poetry run python -m pip install",
}
_CONFIG = """\
# Traceback's settings. Flags and TRACEBACK_* variables override them.
time-limit: 30m

# allow: [src/**]              # what a repair may change; by default the source, never the tests
# pytest-args: -m "not slow"
# env: [DATABASE_URL]          # variables that the tests may see
# network: true                # if the tests need a local service
# model: NAME                  # by default none: the search needs no key
"""


class Scaffold(NamedTuple):
    installer: str
    python: str
    written: list[str]
    kept: list[str]
    left_to_do: list[str]


def scaffold(repo: Path, python: str | None, action: str | None, force: bool) -> Scaffold:
    """Writes the workflow and, if there is none, a config file."""
    if action is not None and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+|\./[\w./-]*", action):
        raise UsageError(f"{action!r} does not name an action; write it as OWNER/NAME@REF.")
    label = load_settings(repo).label
    project = find_project(repo, python)
    installation = _Installation(project)
    version = _python_version(project, named=python is not None)
    text = workflow.recommended_workflow(
        installation.installer,
        python=version,
        label=label,
        install=installation.commands(),
        action=action or workflow.ACTION,
        working_directory=project.subfolder,
        lfs=bool(history.tracked(project.checkout)),
    ).encode()

    files, kept = {workflow.WORKFLOW_FILE: text}, []
    path = project.checkout / workflow.WORKFLOW_FILE
    if path.exists() and path.read_bytes().replace(b"\r\n", b"\n") == text:
        files, kept = {}, [workflow.WORKFLOW_FILE]
    elif path.exists() and not force:
        raise UsageError(f"{workflow.WORKFLOW_FILE} exists and differs; add --force to replace it.")
    if config := find_config(project.folder):
        kept.append(config.relative_to(project.checkout).as_posix())
    else:
        files[CONFIG_FILE] = _CONFIG.encode()
    with writing(project.checkout, files):
        steps = _left_to_do(label, action or workflow.ACTION)
    return Scaffold(installation.installer, version, list(files), kept, steps)


def _left_to_do(label: str, action: str) -> list[str]:
    steps = [
        "Check the workflow's install step, then commit the files to the default branch.",
        f"Create the label that starts a fix: gh label create {shlex.quote(label)}",
        f'Under Settings > Actions > General, turn on "{workflow.PULL_REQUEST_SETTING}".',
    ]
    if action.startswith("OWNER/"):
        steps.insert(0, f"In the workflow, replace {action} with your copy of the Action.")
    return steps


class _Installation:
    """Works out how a project and its test dependencies are installed on a fresh machine."""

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
        scripts = (path for pattern in ("*.py", "*/*.py") for path in self._folder.glob(pattern))
        files = (path.relative_to(self._folder).as_posix() for path in scripts)
        if find_runners(files, lambda file: _read(self._folder / file)):
            return f"{self._own_commands()}\n{_ADD_A_PACKAGE[self.installer]} pytest-django"
        return self._own_commands()

    def _own_commands(self) -> str:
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
        """A test extra that setup.cfg or setup.py names. setup.py is parsed, and never run."""
        config = configparser.RawConfigParser(strict=False)
        with suppress(configparser.Error):
            config.read_string(_read(self._folder / "setup.cfg"))
        section = "options.extras_require"
        names = config.options(section) if config.has_section(section) else []
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(_read(self._folder / "setup.py"))):
                # The table is often built under another name, or by `dict(test=...)`.
                keys = node.keys if isinstance(node, ast.Dict) else [getattr(node, "slice", None)]
                names += [str(key.value) for key in keys if isinstance(key, ast.Constant)]
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict":
                    names += [keyword.arg or "" for keyword in node.keywords]
        text = _read(self._folder / "setup.cfg") + _read(self._folder / "setup.py")
        return _for_tests(names) if "extras_require" in text else None

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file()

    def _table(self, *keys: str) -> dict[str, Any]:
        table = self._pyproject
        for key in keys:
            inner = table.get(key)
            table = inner if isinstance(inner, dict) else {}
        return table


def _python_version(project: Project, named: bool) -> str:
    """The project's Python version: a named interpreter's, else its pin, else the one found."""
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
