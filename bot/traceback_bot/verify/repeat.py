"""Runs that do not depend on each other, side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from traceback_bot.workspace.lab import Lab

T = TypeVar("T")


def side_by_side(lab: Lab, *works: Callable[[], T]) -> list[T]:
    """Each run has its own tree, but tests that may use the network could share a port."""
    if lab.workers == 1 or lab.settings.network:
        return [work() for work in works]
    with ThreadPoolExecutor(lab.workers) as pool:
        return list(pool.map(lambda work: work(), works))
