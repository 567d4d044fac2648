"""Reads bug reports. Nothing here runs code or looks at the project."""

from traceback_bot.issues.reading import (
    check_answer,
    read_ticket,
    ticket_from_file,
    ticket_from_goal,
    without_examples,
)

__all__ = [
    "check_answer",
    "read_ticket",
    "ticket_from_file",
    "ticket_from_goal",
    "without_examples",
]
