"""Defines done from the examples in a report, with no model."""

from traceback_bot.repair.search.done.plan import Account, account_for, define_done
from traceback_bot.repair.search.done.questions import (
    ask_to_settle,
    ask_what_a_test_should_assert,
    called_by,
)

__all__ = [
    "Account",
    "account_for",
    "ask_to_settle",
    "ask_what_a_test_should_assert",
    "called_by",
    "define_done",
]
