"""The arguments, locals and results of some functions while a test ran, for a model to read."""

from __future__ import annotations

import contextlib
import inspect
import linecache
import reprlib
from collections import OrderedDict, deque
from types import FrameType
from typing import Any

from traceback_probe.calls.recorder import Wanted, is_raising
from traceback_probe.values import overrides, scrub

_FIRST, _LAST = 2, 2  # calls kept for each function
_MOST_RENDERED = 300  # after this many calls of a function, only one that raises is kept
_MOST_LOCALS = 16
_MOST_LINES = 5


class EvidenceWatcher:
    """A trace function that keeps the first and the last few calls of each wanted function."""

    def __init__(self, wanted: Wanted) -> None:
        self._wanted = wanted
        self._counts: dict[int, int] = {}
        self._first: list[dict[str, Any]] = []
        self._last: dict[int, deque[dict[str, Any]]] = {}

    def report(self) -> dict[str, Any]:
        calls = [*self._first, *(call for kept in self._last.values() for call in kept)]
        for call in calls:
            frame = call.pop("frame", None)
            if frame and not call["end"]:
                call["locals"] = _changed_locals(call, frame)
            last = list(call["lines"].items())[-_MOST_LINES:]
            call["lines"] = [linecache.getline(file, line).strip()[:120] for line, file in last]
        counts = sorted(self._counts.items())
        return {"counts": counts, "calls": sorted(calls, key=lambda call: call["ordinal"])}

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        number = self._wanted.number(frame.f_code)
        if number is None:
            return None
        ordinal = self._counts[number] = self._counts.get(number, 0) + 1
        call: dict[str, Any] = {"function": number, "ordinal": ordinal, "end": ""}
        call["lines"] = OrderedDict()
        call["name"], call["frame"] = frame.f_code.co_name, frame
        given = inspect.getargvalues(frame)
        names = [name for name in (*given.args, given.varargs, given.keywords) if name]
        early = ordinal <= _MOST_RENDERED
        call["arguments"] = {n: _brief(given.locals.get(n)) for n in names} if early else {}
        if early:
            self._keep(call)

        def follow(frame: FrameType, event: str, result: Any) -> Any:
            if event == "line":
                # A time-out may strike between any two of these lines, and must lose nothing.
                call["lines"][frame.f_lineno] = frame.f_code.co_filename
                call["lines"].move_to_end(frame.f_lineno)
            elif event == "exception":
                call["error"] = f"{result[0].__name__}: {_brief(result[1].args)}"
            elif event == "return" and (early or ("error" in call and is_raising(frame))):
                self._finish(call, frame, result)
            return follow

        return follow

    def _keep(self, call: dict[str, Any]) -> None:
        if call["ordinal"] <= _FIRST:
            self._first.append(call)
        else:
            self._last.setdefault(call["function"], deque(maxlen=_LAST)).append(call)

    def _finish(self, call: dict[str, Any], frame: FrameType, result: Any) -> None:
        if call["ordinal"] > _MOST_RENDERED:
            self._keep(call)
        if call.get("error", "").startswith("Hung:"):
            return
        call["locals"] = _changed_locals(call, frame)
        if "error" in call and is_raising(frame):
            call["end"] = f"raised {call['error']}"
        else:
            verb = "yielded" if frame.f_code.co_flags & inspect.CO_GENERATOR else "returned"
            call["end"] = f"{verb} {_brief(result)}"


def _changed_locals(call: dict[str, Any], frame: FrameType) -> dict[str, str]:
    shown = ((name, _brief(value)) for name, value in list(frame.f_locals.items())[:64])
    changed = [(name, text) for name, text in shown if call["arguments"].get(name) != text]
    return dict(changed[:_MOST_LOCALS])


def _brief(value: object) -> str:
    with contextlib.suppress(Exception):
        return scrub(_Brief().repr(value))[:400].replace("\n", "\\n")
    return f"<{type(value).__name__}>"


class _Brief(reprlib.Repr):
    """A short repr that never consumes an iterator, and survives a `__repr__` that raises."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother, self.maxlong = 3, 160, 160, 60
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 10

    def repr_instance(self, value: Any, level: int) -> str:
        fields = getattr(value, "__dict__", None)
        if overrides(value, "__repr__") or not fields or level <= 1:
            return super().repr_instance(value, level)
        shown = (f"{k}={self.repr1(v, 1)}" for k, v in list(fields.items())[:_MOST_LOCALS])
        return f"<{type(value).__name__} {', '.join(shown)}>"
