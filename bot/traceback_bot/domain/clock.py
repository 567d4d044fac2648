"""A job's time limit, and the request to stop it."""

import math
import threading
import time

from traceback_bot.domain.errors import LimitReached, Stopped


class Clock:
    """Ends a job on time or on request. Every wait and long loop must call `check`."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._stop = threading.Event()

    def remaining(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def stop(self) -> None:
        self._stop.set()

    def check(self) -> None:
        """Raises Stopped after `stop`, and LimitReached once the time is up."""
        if self._stop.is_set():
            raise Stopped
        if not self.remaining():
            raise LimitReached(
                "time_limit", f"The limit of {self._seconds:g} s ran out; raise --time-limit."
            )

    def sleep(self, seconds: float) -> None:
        self._stop.wait(min(seconds, self.remaining()))
        self.check()
