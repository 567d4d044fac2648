"""Closes gaps without a model: an input that tells a survivor from the code becomes a test."""

from traceback_bot.repair.search.gaps.closing import close_gaps

__all__ = ["close_gaps"]
