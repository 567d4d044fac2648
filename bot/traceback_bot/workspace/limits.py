"""The largest source files and changes that a job takes on."""

from collections.abc import Sequence

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.project import FileChange

LARGEST_SOURCE = 2_000_000  # characters
MOST_CHANGED_FILES = 5_000
MOST_CHANGED_LINES = 100_000  # of Python, since a lock file or test data may be of any length


def oversize(text: str) -> str | None:
    """Why a source file is too large to work on, as a clause; None if it is not."""
    return f"it has over {LARGEST_SOURCE:,} characters" if len(text) > LARGEST_SOURCE else None


def refuse_many_files(count: int) -> None:
    if count > MOST_CHANGED_FILES:
        raise _too_large(f"touches {count:,} files, and the limit is {MOST_CHANGED_FILES:,}")


def refuse_many_lines(changes: Sequence[FileChange]) -> None:
    python = [change for change in changes if change.file.endswith(".py")]
    count = sum(len(change.added_lines) + len(change.removed_lines) for change in python)
    if count > MOST_CHANGED_LINES:
        raise _too_large(f"has {count:,} lines of Python, and the limit is {MOST_CHANGED_LINES:,}")


def _too_large(problem: str) -> Blocked:
    return Blocked("too_large", f"The change {problem}; split it, or choose a nearer --base.")
