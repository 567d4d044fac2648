"""Runs some of the project's tests under a trace function."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import pytest

from traceback_probe.testrun.launch import test_id
from traceback_probe.testrun.processes import Gone, Link, Message, Overdue, start
from traceback_probe.testrun.selection import Selection
from traceback_probe.testrun.session import run_session
from traceback_probe.values.timer import Hung, time_limit, wall_seconds

_COLLECTION_SECONDS = 300


class Watcher(Protocol):
    def trace(self, frame: Any, event: str, argument: Any) -> Any: ...

    def report(self) -> Any: ...


def watch_tests(
    setup: Message, tests: list[str], seconds: float, new_watcher: Callable[[], Watcher]
) -> Iterator[Message]:
    """Each test's report. A test that ends its process costs only the reports after it."""

    def work(link: Link) -> None:
        def loop(session: pytest.Session) -> None:
            items = list(session.items)
            for place, (item, following) in enumerate(zip(items, [*items[1:], None])):
                link.beat(place, wall_seconds(seconds) + 30)
                plugin.watcher = new_watcher()
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                link.send(
                    {"test": test_id(item.config, item.nodeid), "seen": plugin.watcher.report()}
                )

        plugin = _Tracing(seconds)
        run_session(setup, loop, [Selection(tests, (), ()), plugin])

    with start(work, _COLLECTION_SECONDS) as child, contextlib.suppress(Gone, Overdue):
        while True:
            yield child.receive()


class _Tracing:
    watcher: Watcher

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def _traced(self) -> Iterator[None]:
        with contextlib.suppress(Hung), time_limit(self._seconds):
            sys.settrace(self.watcher.trace)
            try:
                yield
            finally:
                sys.settrace(None)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Iterator[None]:
        yield from self._traced()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        yield from self._traced()
