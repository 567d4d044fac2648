"""Runs tests by pytest's whole protocol, and sees the run to its end whatever single tests do."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator, Sequence
from os import getpid
from typing import Any, Callable

import pytest
from _pytest.nodes import Node

from traceback_probe.testrun import processes
from traceback_probe.testrun.failures import ProjectFiles, describe, short_report
from traceback_probe.testrun.launch import test_id
from traceback_probe.testrun.processes import Child, Gone, Link, Message, Overdue, now

INTERRUPT = signal.SIGXCPU  # tests have their own uses for SIGALRM and SIGUSR1
_RANK = ("passed", "xpassed", "xfailed", "skipped", "error", "failed")


_GRACE_SECONDS = 2.0
_BATCH_SECONDS = 0.1


class Hung(BaseException):
    """Raised inside a test that is out of time, which shows where it was."""


class Recorder:
    """A plug-in that sends each test's outcome to the parent. `annotate` adds to the message."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self.uncollected: list[Message] = []
        self.annotate: Callable[[Message], None] = lambda message: None
        self._current: Message = {}
        self._is_overdue = False

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if isinstance(report, pytest.CollectReport):
            failure = describe(call.excinfo.value, "collect", report.longreprtext, self._files)
            test = test_id(node.config, node.nodeid) or "."
            self.uncollected.append({"test": test, "outcome": "error", "failure": failure})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.uncollected.append({"test": report.nodeid, "outcome": "skipped"})

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Iterator[None]:
        made: Any = yield
        report = made.get_result()
        if report.failed and self._current and "failure" not in self._current:
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            self._current["failure"] = describe(error, call.when, report.longreprtext, self._files)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not self._current or report.outcome == "rerun":  # type: ignore[comparison-overlap]
            return
        outcome: str = report.outcome
        if report.failed:
            outcome = "failed" if report.when == "call" else "error"
        elif hasattr(report, "context"):  # a subtest that is skipped does not skip its test
            return
        elif hasattr(report, "wasxfail"):
            outcome = "xfailed" if report.skipped else "xpassed"
        self._current["outcome"] = max(self._current["outcome"], outcome, key=_RANK.index)

    def run(self, items: Sequence[pytest.Item], link: Link, plan: Message) -> None:
        tests = [test_id(item.config, item.nodeid) for item in items]
        link.send({"collected": tests})
        signal.signal(INTERRUPT, self._interrupt)
        Node._repr_failure_py = self._report  # type: ignore[method-assign, assignment]
        for position, (test, item) in enumerate(zip(tests, items)):
            link.beat(position, plan["limits"].get(test, plan["limit"]))
            following = items[position + 1] if position + 1 < len(items) else None
            message = self._run_one(test, item, following)
            link.send(message)
            if plan.get("stop_first") and message["outcome"] in ("failed", "error", "timeout"):
                break

    def _run_one(self, test: str, item: pytest.Item, following: pytest.Item | None) -> Message:
        message = self._current = {"test": test, "outcome": "passed"}
        self._is_overdue = False
        started = busy_clock()
        try:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:  # pytest.exit, KeyboardInterrupt, or a broken report
            message["outcome"] = "failed"
            message["failure"] = describe(error, "call", "", self._files)
        self._current = {}
        message["seconds"] = max(0.0, busy_clock() - started)
        if self._is_overdue:
            message["outcome"] = "timeout"
        if message["outcome"] not in ("failed", "error", "timeout"):
            message.pop("failure", None)
        self.annotate(message)
        return message

    def _report(self, raised: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        if isinstance(raised.value, pytest.FixtureLookupError):
            return f"E   fixture {raised.value.argname!r} not found"
        return short_report(raised.value, self._files)

    def _interrupt(self, *_: object) -> None:
        if self._current:
            self._is_overdue = True
            raise Hung("the test ran out of time")


def busy_clock() -> float:
    """Seconds on a clock that stops while the process waits for a core, so load does not count."""
    return now() - processes.seconds_waited(getpid())


def supervise(work: Callable[[Link, set[str]], object], plan: Message) -> Iterator[Message]:
    """Yields what `work(link, done)` sends from a child.

    When a test takes the child down, a new child goes on with the tests that are left.
    """
    done: set[str] = set()
    while True:
        tests: list[str] = []
        with processes.start(lambda link: work(link, done), plan["start_limit"]) as child:
            try:
                for message in _messages(child):
                    tests = message.get("collected", tests)
                    done.add(message.get("test", ""))
                    yield message
                return
            except (Overdue, Gone) as ending:
                if child.position < 0:
                    yield {"crash": _why(ending), "hung": isinstance(ending, Overdue)}
                    return
                if tests[child.position] not in done:
                    done.add(tests[child.position])
                    yield _casualty(tests[child.position], ending)
        if plan.get("stop_first") or done.issuperset(tests):
            return


def _messages(child: Child) -> Iterator[Message]:
    interrupted = -1
    while True:
        try:
            message = child.receive()
        except Overdue:
            if child.position in (-1, interrupted):
                raise
            interrupted = child.position
            child.beat(interrupted, _GRACE_SECONDS)
            os.kill(child.pid, INTERRUPT)
            continue
        if "end" in message:
            return
        yield message


def _why(ending: Exception) -> str:
    if isinstance(ending, Overdue):
        return "collecting the tests ran out of time"
    return f"pytest ended with {ending}"


def _casualty(test: str, ending: Exception) -> Message:
    if isinstance(ending, Overdue):
        return {"test": test, "outcome": "timeout"}
    message = f"the test process ended with {ending}"
    failure = {"phase": "call", "exception": "ProcessEnded", "message": message, "text": message}
    return {"test": test, "outcome": "failed", "failure": failure}


def in_batches(messages: Iterator[Message]) -> Iterator[list[Message]]:
    batch, due = [], processes.now() + _BATCH_SECONDS
    for message in messages:
        batch.append(message)
        if processes.now() > due:
            yield batch
            batch, due = [], processes.now() + _BATCH_SECONDS
    yield batch
