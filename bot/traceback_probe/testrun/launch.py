"""Starts pytest as the project has set it up, less what gets in the way of an experiment."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import pytest

# Options of pytest and of common plug-ins, and what they must be whatever `addopts` says.
_FORCED = {
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "looponfail": False,
    "cov_source": [],
    "usepdb": False,
    "trace": False,
    "maxfail": 0,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "testmon": False,
    "forked": False,
    "xmlpath": None,
    "htmlpath": None,
    "pastebin": None,
    "basetemp": None,
    "randomly_reorganize": False,
    "random_order_enabled": False,
    "random_order_bucket": "none",
    "continue_on_collection_errors": True,
    "tbstyle": "short",
    "showlocals": False,
    "color": "no",
    "verbose": -1,
    "no_header": True,
    "no_summary": True,
    "durations": None,
}


class _Tamer:
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Iterator[None]:
        _tame(early_config.known_args_namespace)  # pytest-cov starts this early
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        _tame(config.option)
        yield

    def pytest_collection_finish(self) -> None:
        """A verdict must repeat. The option for this would import Hypothesis into every run."""
        core: Any = sys.modules.get("hypothesis.core")
        if core and getattr(core, "global_force_seed", 0) is None:
            core.global_force_seed = 0


def _tame(options: Any) -> None:
    for name, value in _FORCED.items():
        if hasattr(options, name):
            setattr(options, name, value)
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = 0


def run_pytest(arguments: Sequence[str], plugins: Sequence[object]) -> int:
    """Runs pytest in this process, which can then run it no more."""
    if os.getcwd() not in sys.path and "" not in sys.path:
        sys.path.insert(0, os.getcwd())  # as `python -m pytest` does
    sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *arguments]
    return int(pytest.main(list(arguments), plugins=[_Tamer(), *plugins]))


def test_id(config: pytest.Config, node_id: str) -> str:
    """The node id from the project's folder, even where pytest's root is another."""
    return str(config.cwd_relative_nodeid(node_id))  # type: ignore[arg-type]


def redirect(descriptor: int, path: str) -> None:
    target = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(target, descriptor)
    os.close(target)
