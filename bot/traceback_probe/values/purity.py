"""Finds what would make a call a flaky test, even though it just gave the same answer twice."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from traceback_probe.values.literals import try_literal
from traceback_probe.values.places import project_modules

_CLOCK = """time time_ns monotonic monotonic_ns perf_counter perf_counter_ns process_time localtime
    mktime now today utcnow"""
_CHANCE = "random getrandbits urandom getpid getcwd cpu_count getuid uname"
_WHY = {
    **dict.fromkeys(_CLOCK.split(), "reads the clock"),
    **dict.fromkeys(_CHANCE.split(), "depends on chance or on the machine"),
}
_OWNERS = {"time", "posix", "datetime", "date", "Random", "SystemRandom"}


@contextlib.contextmanager
def watch_purity(found: list[str], counts: Callable[[str], object] = bool) -> Iterator[None]:
    """Adds to `found` each reason why the block could go differently, or disturb another test.

    `counts` picks the files whose use of the clock or of chance matters.
    """

    def hear(frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call" and called.__name__ in _WHY:
            owner = called.__self__
            name = getattr(owner, "__name__", type(owner).__name__)
            if name in _OWNERS and not _seeded(owner) and not _is_plumbing(frame):
                found.extend([_WHY[called.__name__]] if counts(frame.f_code.co_filename) else [])

    state = _global_state()
    sys.setprofile(hear)
    try:
        yield
    finally:
        sys.setprofile(None)
        now = _global_state()
        if any(now.get(key, value) != value for key, value in state.items()):
            found.append("changes global state")


def _seeded(owner: object) -> bool:
    """A generator of the project's own that is not seeded shows itself by not repeating."""
    shared = getattr(sys.modules.get("random"), "_inst", None)
    return type(owner).__name__ == "Random" and owner is not shared


def _is_plumbing(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in ("asyncio", "logging", "traceback_probe", "importlib", "posixpath")


def _global_state() -> dict[tuple[str, str], object]:
    return {
        (name, key): _fingerprint(value)
        for name, module in project_modules().items()
        for key, value in list(vars(module).items())
        if not key.startswith("__") and "cache" not in key.lower()
        if not isinstance(value, (ModuleType, FunctionType))
    }


def _fingerprint(value: Any, depth: int = 0) -> object:
    if isinstance(value, (list, set, dict)) and len(value) > 50:
        return len(value)
    exact = try_literal(value, lambda item: str(id(item)))
    if depth or not hasattr(type(value), "__dict__"):
        return exact
    try:
        members = list(object.__getattribute__(value, "__dict__").items())
    except (AttributeError, TypeError):
        return exact
    return exact, [(k, _fingerprint(v, 1)) for k, v in members if not str(k).startswith("__")]
