"""Small pieces of English that sentences everywhere need."""

from collections.abc import Sequence


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def quoted(code: str, longest: int = 100) -> str:
    """Code for use in a sentence: on one line, in backticks, and cut short if it is long."""
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= longest else f"`{line[:longest]}…`"
