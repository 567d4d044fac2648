"""Does once, before any fork, the work that every start of pytest would repeat.

Registering pytest's own plug-ins, and searching them for fixtures, is half of a short run.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.metadata
import sys
import sysconfig
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

import _pytest.config
from _pytest.assertion.rewrite import AssertionRewritingHook
from _pytest.config import default_plugins
from _pytest.fixtures import FixtureManager
from _pytest.nodes import Node

from traceback_probe.testrun.failures import ProjectFiles

_OURS_OR_PYTESTS = ("_pytest.", "traceback_probe.")


# Importing these has no effect that depends on the project or on its conftest files.
_INERT_PLUGINS = {
    "_hypothesis_pytestplugin",
    "anyio",
    "platformdirs",
    "pytest_asyncio",
    "pytest_cov",
    "pytest_mock",
    "pytest_timeout",
    "xdist",
}
_IMPORTED_AT_START = ("_pytest._argcomplete", "faulthandler", "pdb", "readline", "tomllib")
_ACT_ON_IMPORT = ("this", "antigravity")
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class _ImportsProject(BaseException):
    """A library that is being imported early imports the project, so it has to wait."""


def get_ready(files: ProjectFiles, plugins_too: bool) -> None:
    """Imports pytest and its harmless plug-ins, and prepares its configuration."""
    found = {each: _plugin_modules(each) for each in importlib.metadata.distributions()}
    names = [*(f"_pytest.{plugin}" for plugin in default_plugins), *_IMPORTED_AT_START]
    if plugins_too:
        plugins = (name for some in found.values() for name in some)
        names += [name for name in plugins if name.partition(".")[0] in _INERT_PLUGINS]
    preload(names, files)
    _show_pytest_only([_Read(distribution) for distribution, modules in found.items() if modules])
    _rewrite_only(files)
    _prepare_config()
    _skip_plugins_without_fixtures()
    gc.freeze()


def preload(names: Iterable[str], files: ProjectFiles) -> None:
    """Imports each module that can be imported without any of `files`."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if files.find(loader.path):
            raise _ImportsProject
        return usual(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    for name in names:
        with contextlib.suppress(BaseException):
            importlib.import_module(name)
    SourceFileLoader.get_code = usual  # type: ignore[method-assign]


def standard_modules(paths: dict[str, str]) -> list[str]:
    return [
        name
        for name, path in paths.items()
        if path.startswith(_STANDARD_LIBRARY) and not _is_installed(path)
        if name not in _ACT_ON_IMPORT
    ]


def _prepare_config() -> None:
    """Has the next start of pytest use a configuration that is made now."""
    module: Any = _pytest.config
    usual = module.get_config
    prepared = usual()

    def get_config(args: Any = None, plugins: Any = None, **more: Any) -> Any:
        module.get_config = usual  # a test may start a pytest of its own
        if any(word.startswith("-p") for word in args or ()):  # it may turn a plug-in off
            return usual(args, plugins, **more)
        given = prepared.invocation_params
        prepared.invocation_params = type(given)(args=args or (), plugins=plugins, dir=given.dir)
        return prepared

    module.get_config = get_config


def _skip_plugins_without_fixtures() -> None:
    usual: Any = FixtureManager.parsefactories
    modules = (module for name, module in sys.modules.items() if name.startswith("_pytest."))
    bare = {module.__name__ for module in modules if not _has_fixtures(module)}

    def is_bare(holder: object) -> bool:
        kind = type(holder)
        if kind is ModuleType:
            return getattr(holder, "__name__", "") in bare
        if issubclass(kind, Node) or not kind.__module__.startswith(_OURS_OR_PYTESTS):
            return False
        return not any(map(_has_fixtures, kind.__mro__))

    def parsefactories(self: FixtureManager, *arguments: Any, **more: Any) -> None:
        if not is_bare(arguments[0] if arguments else more.get("holder")):
            usual(self, *arguments, **more)

    FixtureManager.parsefactories = parsefactories  # type: ignore[method-assign]


def _has_fixtures(holder: object) -> bool:
    return any(
        type(value).__name__ == "FixtureFunctionDefinition"
        or (type(value) is FunctionType and hasattr(value, "_pytestfixturefunction"))  # before 8.4
        for value in vars(holder).values()
    )


class _Read:
    """A distribution whose entry points and list of files have been read."""

    def __init__(self, distribution: importlib.metadata.Distribution) -> None:
        self._distribution = distribution
        self.entry_points, self.files = distribution.entry_points, distribution.files

    def __getattr__(self, name: str) -> Any:
        return getattr(self._distribution, name)


def _show_pytest_only(with_plugins: list[_Read]) -> None:
    """Spares pytest from reading every installed package's metadata, to find the plug-ins."""
    usual = importlib.metadata.distributions

    def distributions(**filters: Any) -> Iterable[Any]:
        caller = str(sys._getframe(1).f_globals.get("__name__"))
        return with_plugins if caller.startswith(("_pytest.", "pluggy.")) else usual(**filters)

    importlib.metadata.distributions = distributions


def _plugin_modules(distribution: importlib.metadata.Distribution) -> list[str]:
    if "pytest11" not in (distribution.read_text("entry_points.txt") or ""):
        return []
    return [point.module for point in distribution.entry_points if point.group == "pytest11"]


def _rewrite_only(files: ProjectFiles) -> None:
    """Keeps pytest from compiling installed plug-ins anew, only to rewrite their asserts."""
    hook: Any = AssertionRewritingHook
    usual = hook._should_rewrite

    def should_rewrite(self: object, name: str, path: str, state: object) -> bool:
        is_library = _is_installed(path) and not files.find(path)
        return not is_library and bool(usual(self, name, path, state))

    hook._should_rewrite = should_rewrite
    hook._warn_already_imported = lambda *_: None


def _is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path
