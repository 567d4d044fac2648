"""Calls as data: run them, record them, vary them, and find one that tells two versions apart."""

from traceback_bot.calls.running import Checked, Outcome, check_examples, evaluate
from traceback_bot.calls.seeds import record_calls, record_evidence
from traceback_bot.calls.witness import Witness

__all__ = [
    "Checked",
    "Outcome",
    "Witness",
    "check_examples",
    "evaluate",
    "record_calls",
    "record_evidence",
]
