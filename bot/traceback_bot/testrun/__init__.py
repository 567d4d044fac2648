"""Runs the project's tests on any version of its code."""

from traceback_bot.testrun.engine import Engine, open_engine
from traceback_bot.testrun.suite import run_suite
from traceback_bot.testrun.workers import warm_up

__all__ = ["Engine", "open_engine", "run_suite", "warm_up"]
