"""Tells whether some code has changed what the project's modules hold."""

from __future__ import annotations

import gc
import logging
import os
import sys
from collections import deque
from collections.abc import Collection
from types import CodeType, FrameType, FunctionType, ModuleType

_MOST_OBJECTS = 50_000
_NO_STATE = (ModuleType, CodeType, FrameType, logging.Logger)


class SharedState:
    """What can be reached from some modules, the nearest first, and the environment."""

    def __init__(self, modules: Collection[str]) -> None:
        self._environment = dict(os.environ)
        self._parts: list[tuple[object, list[object]]] = []
        spaces = [object.__getattribute__(sys.modules[name], "__dict__") for name in modules]
        waiting, seen = deque(spaces), set(map(id, spaces))
        while waiting and len(self._parts) < _MOST_OBJECTS:
            thing = waiting.popleft()
            self._parts.append((thing, parts := _parts_of(thing)))
            for part in parts:
                if id(part) not in seen and _may_hold_state(part, modules):
                    seen.add(id(part))
                    waiting.append(part)

    def has_changed(self) -> bool:
        return dict(os.environ) != self._environment or any(
            list(map(id, _parts_of(thing))) != list(map(id, parts)) for thing, parts in self._parts
        )


def _parts_of(thing: object) -> list[object]:
    if type(thing) is FunctionType:  # without its globals, which may be a library's
        return [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, thing.__dict__]
    if type(thing) is dict and "__builtins__" in thing:
        return [value for name, value in thing.items() if not str(name).startswith("__")]
    return gc.get_referents(thing)


def _may_hold_state(thing: object, modules: Collection[str]) -> bool:
    kind = type(thing)
    if issubclass(kind, type):
        return type.__getattribute__(thing, "__dict__").get("__module__") in modules
    is_a_class_cache = kind.__name__ == "_abc_data"  # any `isinstance` fills it
    is_empty_yet = kind is dict  # the collector takes no notice of one that holds only scalars
    is_holder = is_empty_yet or gc.is_tracked(thing)
    return is_holder and not issubclass(kind, _NO_STATE) and not is_a_class_cache
