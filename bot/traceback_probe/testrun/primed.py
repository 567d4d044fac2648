"""Takes the part of pytest's start that is the same for every project, before any fork.

Registering pytest's own plug-ins, and searching them for fixtures, is half of a short run.
"""

from __future__ import annotations

import sys
from types import FunctionType, ModuleType
from typing import Any

import _pytest.config
from _pytest.fixtures import FixtureManager
from _pytest.nodes import Node

_OURS_OR_PYTESTS = ("_pytest.", "traceback_probe.")


def prime() -> None:
    _prepare_config()
    _skip_plugins_without_fixtures()


def _prepare_config() -> None:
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
