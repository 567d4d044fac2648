"""Defines done from the examples in a report, with no model."""

from traceback_bot.repair.search.done.plan import define_done
from traceback_bot.repair.search.done.questions import ask_for_result
from traceback_bot.repair.search.done.trying import resolve_examples

__all__ = ["ask_for_result", "define_done", "resolve_examples"]
