"""Sees a run of the suite through to its end, whatever single tests do."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Callable

from traceback_probe.testrun import processes
from traceback_probe.testrun.processes import Child, Gone, Link, Message, Overdue
from traceback_probe.testrun.recorder import INTERRUPT

_GRACE_SECONDS = 2.0
_BATCH_SECONDS = 0.1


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
