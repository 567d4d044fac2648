"""Runs the project's tests on any version of its code."""

from traceback_bot.testrun.engine import Engine, open_engine
from traceback_bot.testrun.stations import warm_up
from traceback_bot.testrun.suite import run_suite

__all__ = ["Engine", "open_engine", "run_suite", "warm_up"]
