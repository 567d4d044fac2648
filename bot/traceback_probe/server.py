"""Answers the bot's requests, one at a time.

An operation is a plain function, which takes and gives JSON values. One that returns a generator is
streamed. To add one, write the function and ask for it by the name that `_find` looks up.
"""

from __future__ import annotations

import sys
from fcntl import F_DUPFD_CLOEXEC, fcntl
from os import _exit, close, getpid, read, write
from select import select
from types import GeneratorType

from traceback_probe import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

_FIRST_PRIVATE_DESCRIPTOR = 200  # far above those that project code opens, closes or redirects
_descriptors: list[int] = []


class Channel:
    """The probe's end of the two pipes to the bot."""

    def __init__(self, requests: int, replies: int) -> None:
        self._requests = _make_private(requests)
        self._replies = _make_private(replies)
        self._owner = getpid()
        self._unread = bytearray()

    def receive(self) -> dict[str, Any] | None:
        """The next message, or None once the bot has hung up."""
        end = self._unread.find(b"\n")
        while end < 0:
            searched = len(self._unread)
            chunk = read(self._requests, 1 << 16)
            if not chunk:
                return None
            self._unread += chunk
            end = self._unread.find(b"\n", searched)
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return protocol.decode(line)

    def has_message(self) -> bool:
        return bool(self._unread or select([self._requests], [], [], 0)[0])

    def send(self, message: dict[str, Any]) -> None:
        if getpid() != self._owner:
            _exit(0)  # project code forked, and the child returned into the probe
        unsent = memoryview(protocol.encode(message))
        while unsent:
            unsent = unsent[write(self._replies, unsent) :]


def _make_private(descriptor: int) -> int:
    private = fcntl(descriptor, F_DUPFD_CLOEXEC, _FIRST_PRIVATE_DESCRIPTOR)
    close(descriptor)
    _descriptors.append(private)
    return private


def serve(channel: Channel) -> None:
    while (request := channel.receive()) is not None:
        if protocol.CANCEL in request:
            continue  # the stream ended before this arrived
        try:
            answer = _find(request[protocol.OP])(**request[protocol.ARGUMENTS])
            if isinstance(answer, GeneratorType):
                _stream(channel, answer)
                answer = None
            channel.send({protocol.RESULT: answer})
        except BaseException as error:  # project code raises SystemExit and KeyboardInterrupt too
            channel.send(_describe(error))


def _find(op: str) -> Any:
    """The function that an operation names: in a module, or in the `ops` of a package.

    `syntax.review.functions` is in `syntax/review.py`, and `syntax.mutants` in `syntax/ops.py`.
    """
    module, _, name = f"traceback_probe.{op}".rpartition(".")
    __import__(module)
    if hasattr(sys.modules[module], "__path__"):
        module += ".ops"
        __import__(module)
    return getattr(sys.modules[module], name)


def _stream(channel: Channel, items: Generator[Any, None, None]) -> None:
    for item in items:
        channel.send({protocol.ITEM: item})
        if channel.has_message():  # in mid-stream, the bot only cancels or hangs up
            break
    items.close()


def _describe(error: BaseException) -> dict[str, str]:
    import traceback

    return {
        protocol.ERROR: traceback.format_exception_only(type(error), error)[-1].strip(),
        protocol.TRACE: traceback.format_exc(),
    }


def close_in_child() -> None:
    """Call first in a forked child, so that it can neither answer nor hold the pipes open."""
    while _descriptors:
        close(_descriptors.pop())
