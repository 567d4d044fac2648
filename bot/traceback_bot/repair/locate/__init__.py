"""Ranks the places where a bug may be."""

from traceback_bot.repair.locate.ranking import rank_by_calls, rank_suspects, tests_pinning

__all__ = ["rank_by_calls", "rank_suspects", "tests_pinning"]
