"""Runs collected tests in any order, any number of times, and only says whether they failed.

Most of the time of a small test goes to pytest's reports, capturing and fixture machinery. So each
test takes the shortest route that gives the same outcome: a bare call, a call with its fixtures, or
pytest's whole protocol. The short routes copy the parts of the protocol that can fail a test, such
as warning filters and errors in threads.
"""

from __future__ import annotations

import inspect
import logging
import os
import sys
import threading
import unittest
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import Any, Literal

import pytest
from _pytest.doctest import DoctestItem
from _pytest.logging import get_log_level_for_setting
from _pytest.nodes import Node
from _pytest.unittest import TestCaseFunction
from _pytest.warnings import catch_warnings_for_item

from traceback_probe.testrun import launch
from traceback_probe.testrun.failures import ProjectFiles, signature, underlying
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.timeouts import Timeout, limits

_Unraisable = pytest.PytestUnraisableExceptionWarning
_InThread = pytest.PytestUnhandledThreadExceptionWarning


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
_HARMLESS_PLUGINS = {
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
_NOT_FAILURES = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class Runner:
    def __init__(self, session: pytest.Session, files: ProjectFiles) -> None:
        self._files = files
        config = self._config = session.config
        self.items: dict[str, Any] = {launch.test_id(config, i.nodeid): i for i in session.items}
        self._state: Any = session._setupstate
        self._routes: dict[str, Route] = {}
        self._parent: object = None
        self._error: BaseException | None = None
        self.last_error: BaseException | None = None
        self._failed = False
        self._filters = _warning_filters(config)
        self._has_shortcuts = not _has_own_protocol(config)
        config.pluginmanager.register(self)

    def prepare(self, tests: Collection[str]) -> None:
        for test in tests:
            if test not in self._routes and test in self.items:
                item = self.items[test]
                self._routes[test] = _route_for(item) if self._has_shortcuts else "protocol"

    def begin(self, full: Collection[str]) -> None:
        """Called in the child. The tests in `full` take no shortcut."""
        self._routes.update(dict.fromkeys(full, "protocol"))
        launch.redirect(2, os.devnull)
        _watch_logging(self._config)
        Node._repr_failure_py = lambda *_, **__: ""  # type: ignore[method-assign, assignment]

    def first_failure(
        self,
        job: Message,
        link: Link,
        usual: Message,
        before_each: Callable[[str], None],
        after_each: Callable[[], None] | None = None,
    ) -> Message:
        """Runs the job's tests in order. Tearing down after the last counts as part of it.

        `usual` has each test's `durations` and `passes` on the original code.
        """
        tests, timeout = job["tests"], Timeout(self._files, link)
        for position, test in enumerate(tests):
            cpu, wall = limits(job, usual["durations"].get(test, 0.0))
            link.beat(position, wall)
            timeout.allow(cpu, wall, usual["passes"].get(test, 0))
            before_each(test)
            failure = self.run(test) or (self.finish() if position == len(tests) - 1 else None)
            if failure:
                return {"outcome": "failed", "position": position, "failure": failure}
            if after_each:
                after_each()
        return {"outcome": "passed"}

    def run(self, test: str) -> str | None:
        """The failure's signature, or None."""
        item, route = self.items[test], self._routes[test]
        self._error, self._failed = None, False
        os.environ["PYTEST_CURRENT_TEST"] = f"{item.nodeid} (call)"
        globs = dict(item.dtest.globs) if isinstance(item, DoctestItem) else None
        try:
            if item.parent is not self._parent:
                self._parent = item.parent
                self._state.teardown_exact(item)
            if route == "protocol":
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=item.parent)
            else:
                with _Surroundings(self._filters):
                    _call(item) if route == "call" else self._with_fixtures(item)
        except BaseException as error:
            self._note(error)
        _make_runnable_again(item, globs)
        error_seen = self.last_error = self._error
        self._error = None
        if not self._failed:
            return None
        return signature(error_seen or AssertionError(), str(item.path))

    def finish(self) -> str | None:
        """Tears down the fixtures that outlast a test."""
        self._parent = None
        try:
            self._state.teardown_exact(None)
        except BaseException as error:
            return signature(error, "")
        return None

    def _with_fixtures(self, item: Any) -> None:
        if not item._request:
            item._initrequest()
        try:
            self._state.setup(item)
            item.runtest()
            for raised in item.__dict__.pop("_excinfo", None) or ():  # how unittest reports
                self._note(raised.value)
        finally:
            try:
                self._state.teardown_exact(item.parent)
            finally:
                item._request, item.funcargs = False, None

    def _note(self, error: BaseException) -> None:
        if not isinstance(underlying(error), _NOT_FAILURES) and not self._failed:
            self._error, self._failed = error, True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Iterator[None]:
        made: Any = yield
        if made.get_result().failed and call.excinfo and not self._error:
            self._error = call.excinfo.value

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._failed = self._failed or report.failed


def _call(item: Any) -> None:
    function = getattr(item.cls(), item.originalname) if item.cls else item.obj
    function(**{name: item.callspec.params[name] for name in item._fixtureinfo.argnames})


def _make_runnable_again(item: Any, doctest_globals: dict[str, Any] | None) -> None:
    if doctest_globals is not None:
        item.dtest.globs = doctest_globals
    elif type(item) is pytest.Function and item.cls:  # each run gets an instance of its own
        item.__dict__.pop("_instance", None)
        item._obj = None
    item._report_sections.clear()


def _has_own_protocol(config: pytest.Config) -> bool:
    """Whether a conftest or plug-in takes part in running tests."""
    implementations = (i for name in _RUN_HOOKS for i in getattr(config.hook, name).get_hookimpls())
    return any(_package(i.function) not in _HARMLESS_PLUGINS for i in implementations)


def _route_for(item: Any) -> Route:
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


class _StrictHandler(logging.Handler):
    """Like pytest's own, it fails the test on a message that cannot be formatted."""

    def emit(self, record: logging.LogRecord) -> None:
        record.getMessage()


class _Surroundings(warnings.catch_warnings):
    """What pytest does about warnings, and about errors in threads and finalisers."""

    def __init__(self, filters: list[Any]) -> None:
        super().__init__(record=True)
        self._rules = filters
        self._strays: list[Warning] = []

    def __enter__(self) -> None:
        super().__enter__()
        warnings.filters = list(self._rules)
        self._hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = lambda _: self._strays.append(_Unraisable("Exception ignored in"))
        threading.excepthook = lambda _: self._strays.append(_InThread("Exception in thread"))

    def __exit__(self, *ending: Any) -> None:
        sys.unraisablehook, threading.excepthook = self._hooks
        try:
            for stray in self._strays:
                warnings.warn(stray, stacklevel=1)
        finally:
            super().__exit__(*ending)


def _warning_filters(config: pytest.Config) -> list[Any]:
    if not config.pluginmanager.has_plugin("warnings"):
        return list(warnings.filters)
    with catch_warnings_for_item(config, config.hook, "runtest", None):
        return list(warnings.filters)


def _watch_logging(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin("logging"):
        root, level = logging.getLogger(), get_log_level_for_setting(config, "log_level")
        root.addHandler(_StrictHandler())
        if level is not None:
            root.setLevel(min(root.level, level))
