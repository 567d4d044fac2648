"""The held-out check: what a change does on inputs that its author never saw."""

from traceback_bot.verify.held_out.check import check_change, check_rivals

__all__ = ["check_change", "check_rivals"]
