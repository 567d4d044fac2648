"""Writes tests as the project's own authors would, and puts them where theirs are."""

from traceback_bot.writing.examples import example_as_test
from traceback_bot.writing.naming import name_for_call, name_for_difference, name_for_test
from traceback_bot.writing.place import place_beside, place_tests
from traceback_bot.writing.restyle import format_patch

__all__ = [
    "example_as_test",
    "format_patch",
    "name_for_call",
    "name_for_difference",
    "name_for_test",
    "place_beside",
    "place_tests",
]
