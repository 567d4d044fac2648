"""Errors that a person reads. Each message is one sentence that holds the remedy."""

from typing import ClassVar

from traceback_bot.domain.status import Status


class TracebackError(Exception):
    """Shown as its message, never as a stack trace."""


class UsageError(TracebackError):
    """The command, its input or the configuration is wrong."""


class Halt(TracebackError):
    """Ends a job early. `reason` is a stable code."""

    status: ClassVar[Status]

    def __init__(
        self, reason: str, message: str, *, question: str | None = None, snippet: str | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.question = question
        self.snippet = snippet


class Blocked(Halt):
    """A person must act."""

    status = Status.BLOCKED


class LimitReached(Halt):
    """Calls, tokens, money, time or candidates ran out."""

    status = Status.LIMIT


class Broken(Halt):
    """The bot or a service broke."""

    status = Status.FAILED


class Stopped(Halt):
    """A person or a signal stopped the job."""

    status = Status.STOPPED

    def __init__(self, reason: str = "stopped", message: str = "The run was stopped.") -> None:
        super().__init__(reason, message)
