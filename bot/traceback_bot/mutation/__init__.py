"""Gives mutants their verdicts."""

from traceback_bot.mutation.audit import audit_mutants, confirm_kills

__all__ = ["audit_mutants", "confirm_kills"]
