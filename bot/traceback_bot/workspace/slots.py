"""Numbers that no two worktrees on a machine have at once, for their databases and ports."""

import fcntl
from contextlib import ExitStack, suppress
from itertools import count

from traceback_bot.store.files import home


def take_slot(held: ExitStack) -> int:
    """The lowest that is free, until `held` is closed or the process ends."""
    folder = home() / "slots"
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        with ExitStack() as trying, suppress(BlockingIOError):
            lock = trying.enter_context((folder / str(number)).open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held.push(trying.pop_all())
            return number
    raise AssertionError
