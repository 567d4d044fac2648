"""Sends requests to a probe, the process that does the bot's work inside the sandbox.

Requests and replies are lines of JSON on a pair of pipes, apart from whatever the process prints.
Project code may run in the probe, so every reply is untrusted data.
"""

import math
import os
import select
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from typing import Any

from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Broken
from traceback_bot.sandbox.process import Process
from traceback_bot.workspace.policies import PROBE_FOLDER
from traceback_probe import protocol


class ProbeFailure(Broken):
    """The base of the three ways in which a request fails."""


class ProbeTimeout(ProbeFailure):
    """No answer came in time. The probe has been killed."""

    def __init__(self, op: str, seconds: float) -> None:
        super().__init__("probe_timeout", f"The probe gave no answer to {op} in {seconds:g} s.")


class ProbeDied(ProbeFailure):
    """The probe ended. `returncode` is 128 plus the signal, if one ended it."""

    def __init__(self, op: str, returncode: int, output: str) -> None:
        last = output.strip().rpartition("\n")[2][-300:] or "it printed nothing"
        super().__init__("probe_died", f"The probe ended with code {returncode} in {op}: {last}")
        self.returncode = returncode
        self.output = output


class ProbeError(ProbeFailure):
    """The operation raised. The probe lives on."""

    def __init__(self, op: str, error: str, trace: str) -> None:
        super().__init__("probe_error", f"The probe failed in {op}: {error[:1000]}")
        self.error = error
        self.trace = trace
        self.add_note(trace)


class Probe:
    """The connection to one probe. It serves one thread at a time, though any may kill it."""

    def __init__(self, start: Callable[[Sequence[int]], Process], clock: Clock) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._open = [self._requests, self._replies]
        try:
            self._process = start((their_requests, their_replies))
        finally:
            os.close(their_requests)
            os.close(their_replies)
        os.set_blocking(self._requests, False)
        os.set_blocking(self._replies, False)
        self._clock = clock
        self._unread = bytearray()
        self._answering = False
        self._asked = 0
        self._closing = threading.Lock()

    @property
    def alive(self) -> bool:
        return self._process.running

    @property
    def output(self) -> str:
        return self._process.output

    def ask(self, op: str, /, timeout: float | None = None, **arguments: Any) -> Any:
        """The result of an operation that does not stream."""
        self._request(op, arguments, timeout)
        return _result(op, self._receive(op, timeout))

    def stream(
        self, op: str, /, timeout: float | None = None, **arguments: Any
    ) -> Generator[Any, None, None]:
        """Yields the items of an operation that streams.

        `timeout` applies to each item. Closing the generator tells the probe to stop.
        """
        self._request(op, arguments, timeout)
        asked = self._asked
        try:
            while protocol.ITEM in (reply := self._receive(op, timeout)):
                yield reply[protocol.ITEM]
            _result(op, reply)
        finally:
            if asked == self._asked:
                self._cancel()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with self._closing:
            self._answering = False
            self._process.close()
            while self._open:
                os.close(self._open.pop())

    def _cancel(self) -> None:
        if self._answering:
            with suppress(OSError):
                os.write(self._requests, protocol.encode({protocol.CANCEL: True}))

    def _request(self, op: str, arguments: dict[str, Any], timeout: float | None) -> None:
        if not self._open:
            raise self._died(op)
        self._cancel()
        while self._answering:  # the rest of a stream that was left early
            self._receive(op, timeout)
        unsent = memoryview(protocol.encode({protocol.OP: op, protocol.ARGUMENTS: arguments}))
        deadline = _deadline(timeout)
        while unsent:
            self._wait(op, self._requests, select.POLLOUT, deadline, timeout)
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except OSError:
                raise self._died(op) from None
        self._answering = True
        self._asked += 1

    def _receive(self, op: str, timeout: float | None) -> dict[str, Any]:
        deadline = _deadline(timeout)
        end = self._unread.find(b"\n")
        while end < 0:
            self._wait(op, self._replies, select.POLLIN, deadline, timeout)
            searched = len(self._unread)
            with suppress(BlockingIOError):
                self._unread += os.read(self._replies, 1 << 16)
            if len(self._unread) == searched:
                self._process.wait_for(None, time.monotonic() + 2, self._clock)  # its exit code
                raise self._died(op)
            if searched > protocol.MAX_MESSAGE_BYTES:
                raise self._died(op, "its reply was too large")
            end = self._unread.find(b"\n", searched)
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        try:
            reply = protocol.decode(line)
        except ValueError:
            raise self._died(op, "its reply was garbled") from None
        self._answering = protocol.ITEM in reply
        return reply

    def _wait(
        self, op: str, descriptor: int, event: int, deadline: float, timeout: float | None
    ) -> None:
        try:
            if not self._process.wait_for(descriptor, deadline, self._clock, event):
                raise ProbeTimeout(op, timeout or 0)
        except BaseException:
            self.kill()  # its late answer must not be taken for that of the next request
            self._unread.clear()
            raise

    def _died(self, op: str, why: str = "") -> ProbeDied:
        returncode = self._process.kill()
        self._unread.clear()
        return ProbeDied(op, returncode, f"{self.output}\n{why}".strip())


@cache
def compile_probe() -> None:
    """Writes the probe's bytecode, if the installer has not.

    A sandbox cannot write to the probe's folder, so each would compile it again.
    """
    if sys.dont_write_bytecode or not os.access(PROBE_FOLDER, os.W_OK):
        return
    for source in map(str, PROBE_FOLDER.rglob("*.py")):
        compiled = cache_from_source(source)
        with suppress(OSError, SyntaxError):
            if (
                not os.path.exists(compiled)
                or os.stat(compiled).st_mtime < os.stat(source).st_mtime
            ):
                SourceFileLoader("", source).get_code("")


def _deadline(timeout: float | None) -> float:
    return math.inf if timeout is None else time.monotonic() + timeout


def _result(op: str, reply: dict[str, Any]) -> Any:
    if protocol.RESULT not in reply:
        raise ProbeError(op, str(reply.get(protocol.ERROR)), str(reply.get(protocol.TRACE)))
    return reply[protocol.RESULT]
