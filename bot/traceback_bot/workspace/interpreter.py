"""Inspects the project's interpreter, and works out where it imports the project from.

Nothing that is installed in the environment is run: `.pth` files and the import hooks of editable
installs are only read.
"""

import ast
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from posixpath import dirname, normpath

from traceback_bot.domain.errors import Blocked, UsageError
from traceback_bot.domain.project import Project
from traceback_bot.workspace.versions import Versions

_OLDEST_PYTHON = (3, 9)
# With -S no `.pth` file runs, so the environment's folders are worked out as `site` would.
_SURVEY = """
import os, site, sys
prefixes, shared = [sys.base_prefix, sys.base_exec_prefix], True
sites = []
top = os.path.dirname(os.path.dirname(sys.executable))
if os.path.isfile(top + "/pyvenv.cfg"):
    with open(top + "/pyvenv.cfg", "rb") as file:
        shared = b"include-system-site-packages=true" in file.read().lower().replace(b" ", b"")
    sys.prefix = sys.exec_prefix = top
    sites = site.getsitepackages([top])
user = site.getusersitepackages() if shared else ""
if shared:
    sites += [user] + site.getsitepackages(prefixes)
print(ascii((sys.version_info[:2], sys.executable, [sys.prefix] + prefixes, sites, user)))
"""
_SETUPTOOLS_MAPPING = re.compile(r"^MAPPING\b[^=\n]*= (\{.*\})$", re.MULTILINE)
_EDITABLES_MAPPING = re.compile(r"map_module(\(.*\))$", re.MULTILINE)

_USUAL_ROOTS = ("src", "lib", "python")


@dataclass(frozen=True)
class Interpreter:
    """The project's Python, and the places where it looks for modules."""

    executable: Path  # past any shim
    version: tuple[int, int]
    prefixes: tuple[Path, ...]
    user_site: Path | None
    sites: tuple[Path, ...]
    added_paths: tuple[Path, ...]  # by PYTHONPATH and `.pth` files
    mapped: dict[str, Path]  # by the import hooks of editable installs; modules have no suffix

    def installed_from(self, folder: Path) -> set[str]:
        """The top-level packages that `pip install FOLDER` copied into the environment."""
        names = set()
        for origin in (file for site in self.sites for file in site.glob("*/direct_url.json")):
            if f'"{folder.as_uri()}"' in (text := _text(origin)) and '"editable": true' not in text:
                record = _text(origin.with_name("RECORD"))
                names |= set(re.findall(r"(?m)^(\w+)/__init__\.py,", record))
        return names

    def pytest_version(self) -> str:
        """The version of pytest in the environment. Raises Blocked if it has none."""
        for folder in (*self.added_paths, *self.sites):
            if (folder / "_pytest").is_dir():
                found = re.search(
                    r"version = ['\"](.+?)['\"]", _text(folder / "_pytest/_version.py")
                )
                return found[1] if found else "unknown"
        raise Blocked(
            "no_pytest",
            f"pytest is not installed for {self.executable}; install it there, "
            "or give --python the interpreter that runs the project's tests.",
        )


def survey(project: Project) -> Interpreter:
    """Inspects the project's interpreter. Raises UsageError if it is too old or does not start."""
    version, executable, prefixes, sites, user = _ask(project)
    if version < _OLDEST_PYTHON:
        raise UsageError(
            f"{project.python} is Python {version[0]}.{version[1]}; give --python 3.9 or newer."
        )
    folders = [Path(site) for site in dict.fromkeys(sites) if os.path.isdir(site)]
    added = python_path()
    mapped: dict[str, Path] = {}
    for site in folders:
        for name in sorted(os.listdir(site)):
            if name.endswith(".pth"):
                lines = map(str.rstrip, _text(site / name).splitlines())
                added += [site / x for x in lines if x and not x.startswith(("#", "import "))]
            elif name.startswith(("__editable__", "_editable_impl_")) and name.endswith(".py"):
                mapped |= _mapping(_text(site / name))
    return Interpreter(
        executable=Path(executable),
        version=version,
        prefixes=tuple(map(Path, dict.fromkeys(prefixes))),
        user_site=Path(user) if user and Path(user) in folders else None,
        sites=tuple(folders),
        added_paths=tuple(Path(os.path.normpath(path)) for path in added if os.path.exists(path)),
        mapped=mapped,
    )


def python_path() -> list[Path]:
    """The entries of the bot's own PYTHONPATH, as absolute paths."""
    return [
        Path(entry).resolve()
        for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)
        if entry
    ]


class Imports:
    """Maps the project's files to module names, and finds other copies of its packages.

    A "place" is a path from the project's folder, which is itself `.`. `roots` are the places that
    go on `sys.path`.
    """

    def __init__(self, versions: Versions, interpreter: Interpreter) -> None:
        self.project = versions.project
        self.interpreter = interpreter
        self._source = versions.source_files()
        self._packages = {dirname(f) for f in versions.files() if f.endswith("/__init__.py")}
        self._mapped = {
            place: name
            for name, path in interpreter.mapped.items()
            if (place := self._place_of(path))
        }
        installed = filter(None, map(self._place_of, interpreter.added_paths))
        configured = map(normpath, versions.pytest_config.words("pythonpath"))
        usual = [
            root
            for root in _USUAL_ROOTS
            if root not in self._packages
            and root not in self._mapped
            and any(file.startswith(f"{root}/") for file in self._source)
        ]
        # The project's folder is there as it is under `python -m pytest`.
        self.roots = tuple(dict.fromkeys([*configured, *installed, *usual, "."]))
        # A root that is itself a package gives its modules a second, less usual name.
        starts = {root: "" for root in self.roots if root not in self._packages} | self._mapped
        self._starts = sorted(starts.items(), key=lambda start: -len(start[0]))

    def module_name(self, file: str) -> str | None:
        """The dotted name by which a file is imported; None if it cannot be imported."""
        if not file.endswith(".py"):
            return None
        path = file.removesuffix(".py").removesuffix("/__init__")
        holding = (start for start in self._starts if f"{path}/".startswith(f"{start[0]}/"))
        place, package = next(holding, ("", ""))
        below = path.removeprefix(place).split("/")
        parts = [part for part in (*package.split("."), *below) if part]
        return ".".join(parts) if parts and all(map(str.isidentifier, parts)) else None

    @cached_property
    def outermost(self) -> dict[str, str]:
        """The places of the packages and modules that lie in no other package, by their names."""
        places = (file.removesuffix("/__init__.py") for file in self._source)
        return {
            name: place
            for file, place in zip(self._source, places, strict=True)
            if dirname(place) not in self._packages and (name := self.module_name(file))
        }

    @cached_property
    def installed_copies(self) -> dict[Path, str]:
        """Other copies of the project's packages that the interpreter sees, as a wheel leaves."""
        added = [path for path in self.interpreter.added_paths if not self._place_of(path)]
        copies = {}
        for name, place in self.outermost.items():
            homes = [top / name.replace(".", "/") for top in (*added, *self.interpreter.sites)]
            if name in self.interpreter.mapped and name not in self._mapped.values():
                homes.append(self.interpreter.mapped[name])
            suffix = ".py" if place.endswith(".py") else ""
            for home in homes:
                if os.path.isfile(f"{home}{suffix or '/__init__.py'}"):
                    copies[Path(f"{home}{suffix}")] = place
        return copies

    @cached_property
    def aliases(self) -> dict[Path, str]:
        """Paths by which an editable install reaches the checkout through a symbolic link."""
        mapped = self.interpreter.mapped.values()
        paths = [*self.interpreter.added_paths, *mapped, *(Path(f"{path}.py") for path in mapped)]
        return {
            path: place
            for path in paths
            if not path.is_relative_to(self.project.checkout) and (place := self._place_of(path))
        }

    def _place_of(self, path: Path) -> str | None:
        """The place of a path; None outside the checkout, or in an environment within it."""
        real, checkout = path.resolve(), self.project.checkout
        prefixes = [prefix.resolve() for prefix in self.interpreter.prefixes]
        environments = [prefix for prefix in prefixes if checkout in prefix.parents]
        if not real.is_relative_to(checkout) or any(map(real.is_relative_to, environments)):
            return None
        return os.path.relpath(real, self.project.folder)


def _ask(project: Project) -> tuple[tuple[int, int], str, list[str], list[str], str]:
    command = [str(project.python), "-I", "-S", "-B", "-c", _SURVEY]
    try:
        # In the project's folder, where a pyenv shim looks for `.python-version`.
        output = subprocess.run(
            command, cwd=project.folder, input=b"", capture_output=True, check=True, timeout=60
        ).stdout
        version, executable, prefixes, sites, user = ast.literal_eval(
            output.splitlines()[-1].decode()
        )
    except (OSError, subprocess.SubprocessError, ValueError, SyntaxError, IndexError, TypeError):
        raise UsageError(
            f"{project.python} does not start as Python 3.9 or newer; "
            "give --python the interpreter that runs the project's tests."
        ) from None
    return version, executable, prefixes, sites, user


def _mapping(hook: str) -> dict[str, Path]:
    """The modules that the import hook of an editable install maps, each with its path."""
    try:
        pairs = dict(map(ast.literal_eval, _EDITABLES_MAPPING.findall(hook)))
        for table in _SETUPTOOLS_MAPPING.findall(hook):
            pairs |= ast.literal_eval(table)
    except (ValueError, SyntaxError):
        return {}
    return {name: Path(re.sub(r"(/__init__)?\.py$", "", path)) for name, path in pairs.items()}


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
