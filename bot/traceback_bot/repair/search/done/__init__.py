"""Defines done from the examples in a report, with no model."""

from traceback_bot.repair.search.done.accounting import Account, account_for
from traceback_bot.repair.search.done.plan import define_done
from traceback_bot.repair.search.done.questions import ask_for_result, ask_to_settle

__all__ = ["Account", "account_for", "ask_for_result", "ask_to_settle", "define_done"]
