"""What can be seen of a value from outside, and what would make a call a flaky test.

A view is an expression around `{}`, such as `repr({})` or `{}.size`, with the literal it gives.
Two values differ when a view does, and that view is the assertion that tells them apart.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import itertools
import re
import sys
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from traceback_probe.calls.catalogue import module_path, project_modules
from traceback_probe.calls.program import try_literal

# What can be seen of a value from outside.

MAX_YIELDED = 200
SHOWN_OF_ENDLESS = 8
MAX_ATTRIBUTES = 24
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def bounded(text: str, limit: int) -> str:
    """Cut short, but still different wherever the whole text is."""
    if len(text) <= limit:
        return text
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{text[:limit]}... ({len(text)} characters, {digest})"


def scrub(text: str) -> str:
    """Without memory addresses, and safe to encode."""
    return _ADDRESS.sub("", text).encode(errors="backslashreplace").decode()


def safe_text(render: Callable[[Any], str], value: object) -> str:
    try:
        return scrub(render(value))
    except Exception as error:
        return f"<{type(value).__name__}: {render.__name__}() raised {type(error).__name__}>"


def describe(value: object, depth: int = 0) -> str:
    """Like repr, but the same in every process, and it looks inside nested iterators."""

    def other(item: Any) -> str:
        if depth > 2:
            return f"<{type(item).__name__}>"
        if isinstance(item, Iterator):
            return f"<iterator {describe(list(itertools.islice(item, MAX_YIELDED)), depth + 1)}>"
        if overrides(item, "__repr__"):
            return safe_text(repr, item)
        public = {k: v for k, v in getattr(item, "__dict__", {}).items() if not k.startswith("_")}
        inside = describe(public, depth + 1) if public and item is not value else ""
        return f"<{type(item).__name__} {inside or 'object'}>"

    return try_literal(value, other) or safe_text(repr, value)


def settle(value: Any, entered: list[str]) -> Any:
    """Runs a lazy result. `entered` gets the expression that does so, before it can raise."""
    if inspect.iscoroutine(value):
        import asyncio

        entered.append("asyncio.run({})")
        return asyncio.run(value)
    if not isinstance(value, Iterator):
        return value
    entered.append("list({})")
    items = list(itertools.islice(value, MAX_YIELDED + 1))
    if len(items) <= MAX_YIELDED:
        return items
    entered.append(f"list(itertools.islice({{}}, {SHOWN_OF_ENDLESS}))")
    return items[:SHOWN_OF_ENDLESS]


def views(value: Any) -> dict[str, str]:
    """The most natural first."""
    exact = try_literal(value)
    if exact is not None:
        return {"{}": exact}
    found = {}
    for template, look in _looks(value):
        with contextlib.suppress(Exception):
            seen = look(value)
            text = try_literal(seen)
            if text is None and template.startswith(("{}.", "list(")) and not callable(seen):
                template, text = f"repr({template})", repr(repr(seen))
            if text is not None and not _ADDRESS.search(text):
                found[template] = text
    return found


def _looks(value: Any) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    kind = type(value)
    if kind in (list, tuple) and any(isinstance(item, Iterator) for item in value):
        yield "[list(each) for each in {}]", _inner_lists
        return
    yield "repr({})", repr
    if overrides(value, "__str__"):
        yield "str({})", str
    if module_path(sys.modules.get(kind.__module__)):
        for name in _public_data(value):
            yield f"{{}}.{name}", functools.partial(_attribute, name)
        if hasattr(kind, "__len__"):
            yield "len({})", len
            if hasattr(kind, "__iter__") and not isinstance(value, Iterator):
                yield "list({})", lambda each: list(itertools.islice(each, MAX_YIELDED))
    yield "type({}).__name__", lambda each: type(each).__name__


def _inner_lists(value: Any) -> list[Any]:
    return [list(itertools.islice(each, MAX_YIELDED)) for each in value]


def _attribute(name: str, value: object) -> Any:
    return getattr(value, name)


def overrides(value: object, method: str) -> bool:
    return getattr(type(value), method) is not getattr(object, method)


def _public_data(value: object) -> list[str]:
    kind: type = type(value)
    names = {*getattr(value, "__dict__", ()), *_data_of_class(kind)}
    return sorted(name for name in names if not name.startswith("_"))[:MAX_ATTRIBUTES]


@functools.cache
def _data_of_class(kind: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in kind.__mro__
        for name, member in vars(base).items()
        if inspect.isdatadescriptor(member) or isinstance(member, functools.cached_property)
    )


# Finds what would make a call a flaky test, even though it just gave the same answer twice.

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
