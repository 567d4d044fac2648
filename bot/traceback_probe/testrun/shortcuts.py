"""Decides how little of pytest a test can be run with, for the same outcome.

Most of the time of a small test goes to pytest's reports, capturing and fixture machinery.
"""

from __future__ import annotations

import inspect
from typing import Any, Literal

import pytest
from _pytest.doctest import DoctestItem
from _pytest.unittest import TestCaseFunction

# call: only the function.  fixtures: its fixtures too.  protocol: everything.
Route = Literal["call", "fixtures", "protocol"]

_RUN_HOOKS = (
    "pytest_runtest_protocol",
    "pytest_runtest_setup",
    "pytest_runtest_call",
    "pytest_runtest_teardown",
    "pytest_runtest_makereport",
    "pytest_pyfunc_call",
)
# Plug-ins that leave alone a plain function that has no mark or fixture of theirs.
_BYSTANDERS = {
    "_pytest",
    "traceback_probe",
    "_hypothesis_pytestplugin",
    "anyio",
    "pytest_asyncio",
    "pytest_benchmark",
    "pytest_codspeed",
    "pytest_cov",
    "xdist",
}
_PLAIN_FIXTURES = {"monkeypatch", "doctest_namespace", "pytestconfig", "recwarn"}
_CHANGING_MARKS = {"skip", "skipif", "xfail", "filterwarnings", "asyncio", "anyio", "no_cover"}


def has_own_protocol(config: pytest.Config) -> bool:
    """Whether a conftest or plug-in takes part in running tests."""
    implementations = (i for name in _RUN_HOOKS for i in getattr(config.hook, name).get_hookimpls())
    return any(_package(i.function) not in _BYSTANDERS for i in implementations)


def route_for(item: Any) -> Route:
    if type(item) not in (pytest.Function, TestCaseFunction, DoctestItem):
        return "protocol"
    if any(mark.name in _CHANGING_MARKS for mark in item.iter_markers()):
        return "protocol"
    if type(item) is not DoctestItem and not _is_plain(item.obj):
        return "protocol"
    if not hasattr(item, "_fixtureinfo"):  # pytest 7 finds a doctest's fixtures as it sets it up
        return "protocol"
    definitions = item._fixtureinfo.name2fixturedefs
    fixtures = [d for found in definitions.values() for d in found if not _is_parameter(d)]
    if any(map(_needs_protocol, fixtures)):
        return "protocol"
    only_parameters = not fixtures and set(item.fixturenames) == set(definitions)
    return "call" if only_parameters and type(item) is pytest.Function else "fixtures"


def _is_plain(function: Any) -> bool:
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    return not is_async and not hasattr(function, "is_hypothesis_test")


def _is_parameter(definition: Any) -> bool:
    return getattr(definition.func, "__name__", "") == "get_direct_param_fixture_func"


def _needs_protocol(definition: Any) -> bool:
    name = definition.argname  # pytest names its wrappers of setUpClass and the like with a `_`
    is_builtin = _package(definition.func) == "_pytest"
    return is_builtin and not name.startswith("_") and name not in _PLAIN_FIXTURES


def _package(function: Any) -> str:
    return str(getattr(function, "__module__", "")).partition(".")[0]
