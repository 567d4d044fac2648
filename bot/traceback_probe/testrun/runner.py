"""Runs collected tests in any order, any number of times, and only says whether they failed."""

from __future__ import annotations

import os
import unittest
from collections.abc import Callable, Collection, Iterator
from typing import Any

import pytest
from _pytest.doctest import DoctestItem
from _pytest.nodes import Node

from traceback_probe.testrun import launch
from traceback_probe.testrun.failures import ProjectFiles, signature, underlying
from traceback_probe.testrun.patience import Patience
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.shortcuts import Route, has_own_protocol, route_for
from traceback_probe.testrun.stand_ins import Surroundings, warning_filters, watch_logging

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
        self._filters = warning_filters(config)
        self._has_shortcuts = not has_own_protocol(config)
        config.pluginmanager.register(self)

    def prepare(self, tests: Collection[str]) -> None:
        for test in tests:
            if test not in self._routes and test in self.items:
                item = self.items[test]
                self._routes[test] = route_for(item) if self._has_shortcuts else "protocol"

    def begin(self, full: Collection[str]) -> None:
        """Called in the child. The tests in `full` take no shortcut."""
        self._routes.update(dict.fromkeys(full, "protocol"))
        launch.redirect(2, os.devnull)
        watch_logging(self._config)
        Node._repr_failure_py = lambda *_, **__: ""  # type: ignore[method-assign, assignment]

    def first_failure(
        self,
        job: Message,
        link: Link,
        durations: dict[str, float],
        after_each: Callable[[], None] | None = None,
    ) -> Message:
        """Runs the job's tests in order. Tearing down after the last counts as part of it."""
        tests, patience = job["tests"], Patience(self._files)
        for position, test in enumerate(tests):
            cpu, wall = limits(job, durations.get(test, 0.0))
            link.beat(position, wall)
            patience.allow(cpu, wall)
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
                with Surroundings(self._filters):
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


def limits(job: Message, usual_seconds: float) -> tuple[float, float]:
    """The CPU time and the wall time that a test may take."""
    allowance = job["factor"] * usual_seconds
    return job["cpu"] + allowance, job["wall"] + allowance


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
