"""Runs one scenario on many texts, in a single run of its test.

A parser needs thousands of inputs, and pytest's set-up costs far more than most of them. So the
scenario's body runs in a loop, and each turn gives only its marks and a digest of what it showed.
Turns share their fixtures, so a digest is only a lead: the text then runs as a scenario of its own.
"""

from __future__ import annotations

import ast
import signal
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.forms import TEXT
from traceback_probe.scenarios.watching import Watcher
from traceback_probe.syntax.nodes import Function
from traceback_probe.testrun.marks import CallCounter
from traceback_probe.testrun.processes import Message
from traceback_probe.testrun.recorder import Hung

_MOST_HANGS = 2
_WEIGHED = 8  # one text in so many has its calls counted


def in_a_loop(function: Function) -> Function:
    """Rewrites a scenario that `steps.reporting` has made."""
    loop: Any = steps.statement(f"for {TEXT} in {steps.WATCHER}.texts(): pass")
    loop.body, function.body[1:] = function.body[1:], [loop]
    return function


class Sweeper(Watcher):
    """Its record has `turns`: for each text a digest, whether it crashed, and its marks."""

    def start(self, job: Message) -> None:
        super().start(job)
        self._job = job
        self._assigned = sorted(steps.names_in(steps.function_in(job["code"]), ast.Store))
        self._turns: list[tuple[int, bool, list[int]]] = []
        self._numbers: dict[str, int] = {}  # of the marks
        self._errors: list[Message] = []
        self._seen: list[object] = []
        self._hangs = 0

    def finish(self, **ending: bool) -> None:
        self._facts.update(turns=self._turns, marks=list(self._numbers))
        super().finish(**ending)

    def texts(self) -> Iterator[str]:
        for number, text in enumerate(self._job["texts"], 1):
            counter = None if number % _WEIGHED else CallCounter()
            self._link.beat(0, 5 + 4 * self._seconds)
            self._errors, self._seen = [], []
            self._wind_up()
            yield text
            signal.setitimer(signal.ITIMER_REAL, 0)
            marks = [self._numbers.setdefault(m, len(self._numbers)) for m in self._path.take()]
            variables = sys._getframe(1).f_locals
            for name in filter(variables.__contains__, self._assigned):
                self._note(self._viewer.views(name, variables[name]), "")
            self._path.take()  # looking may have run the project's code
            self._calls += [counter.stop()] if counter else []
            crashed = any(not error["deliberate"] for error in self._errors)
            self._turns.append((zlib.crc32(ascii(self._seen).encode()), crashed, marks))
            if self._hangs >= _MOST_HANGS:
                self.finish(hung=True)

    def ended(self, step: int, may_act: bool, binds: list[str]) -> None:
        record, self._current = self._current, {"views": {}}
        self._note({**record["views"], **self._take_printed()}, f"{step}:")
        if error := record.get("error"):
            self._errors.append(error)
            self._seen += [step, error["name"], error["message"] * error["deliberate"]]
            if error["name"] == Hung.__name__:
                self._hangs += 1
                self._wind_up()

    def _note(self, views: dict[str, str], prefix: str) -> None:
        unsteady = self._job["unsteady"]
        self._seen += [pair for pair in views.items() if prefix + pair[0] not in unsteady]
