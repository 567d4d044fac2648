"""The behaviour check: run the same scenarios on two versions, and account for every difference."""

from traceback_bot.verify.behaviour.check import check_behaviour

__all__ = ["check_behaviour"]
