"""Counts function calls: a measure of work that does not depend on how busy the machine is."""

from __future__ import annotations

import contextlib
from cProfile import Profile


class CallCounter:
    """Counts from its making until `stop`."""

    def __init__(self) -> None:
        self._profile = Profile()
        with contextlib.suppress(ValueError):  # another profiler is at work
            self._profile.enable()

    def stop(self) -> int:
        self._profile.disable()
        return sum(entry.callcount for entry in self._profile.getstats())
