"""Ranks the places where a bug may be."""

from traceback_bot.repair.locate.ranking import rank_suspects

__all__ = ["rank_suspects"]
