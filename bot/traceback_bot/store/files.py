"""Where Traceback keeps its files, how it writes them whole, and how it locks them."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from traceback_bot.domain.errors import UsageError

_LOCK_TIMEOUT_SECONDS = 1.0


def home() -> Path:
    """The folder that holds all of Traceback's state."""
    if chosen := os.environ.get("TRACEBACK_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_state_path

    return user_state_path("traceback-bot")


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a file so that a reader sees the old content or the new, whenever the writer dies."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def exclusive(path: Path, refusal: str) -> Iterator[int]:
    """Holds a lock, or raises UsageError with `refusal` if another process has it.

    The kernel frees the lock when its holder dies. This yields its descriptor, which a child
    process may inherit.
    """
    with path.open("ab") as file:
        # `is_held` takes the lock for an instant, so one failure does not prove a holder.
        deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
        while not _take(file.fileno(), fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                raise UsageError(refusal)
            time.sleep(0.02)
        yield file.fileno()


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return not _take(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _take(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
