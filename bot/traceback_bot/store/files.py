"""Where Traceback keeps its files, how it writes them whole, and how it locks them."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from traceback_bot.domain.errors import UsageError

# Where Traceback keeps its files, and how it writes them whole.


def home() -> Path:
    if chosen := os.environ.get("TRACEBACK_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_state_path

    return user_state_path("traceback-bot")


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, whenever the writer dies."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


# A lock that the kernel frees when its holder dies.

_PATIENCE_SECONDS = 1.0


@contextmanager
def exclusive(path: Path, refusal: str) -> Iterator[int]:
    """Gives the lock's descriptor, which a child process may inherit."""
    with path.open("ab") as file:
        # `is_held` takes the lock for an instant, so one failure does not prove a holder.
        deadline = time.monotonic() + _PATIENCE_SECONDS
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
