"""Plain values: how to write one as source, and how to find others near it.

Direct calls and scenarios both use these. A varied value is *out of domain*, or `odd` for short,
when a caller who meant the original might never mean it: another type, a negative count, a tuple of
another length. Such an input can tell two versions apart, but a crash on it is not held against a
change.
"""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import random

_MAX_DEPTH = 8
_MAX_ITEMS = 2000
SCALARS = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = (list, tuple, set, frozenset, dict)
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")

# What `Nearby` draws on. None is there three times, to come up that much more often.
_OTHER_TYPES: tuple[object, ...] = (
    None,
    None,
    None,
    0,
    1,
    -1,
    0.5,
    True,
    False,
    "",
    "a",
    "1",
    (),
    [],
    [1, 2],
    {},
    b"a",
)
_EXTREMES = (math.inf, -math.inf, math.nan, 1e-9, 1e30, 10**20)
_PIECES = (" ", "a", "Z", "0", "1", "-", ".", "_", ",", "\n", "é", "  ", "/", "\u0663", "<", "'")
_LONGEST_STRING = 4000


class NotLiteral(Exception):
    """The value cannot be written down."""


def _refuse(value: object) -> str:
    raise NotLiteral


def literal(value: Any, other: Callable[[Any], str] = _refuse, depth: int = 0) -> str:
    """Source for built-in data, with sets in a fixed order. `other` writes all else."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if kind in SCALARS:
        return repr(value)
    if kind not in _CONTAINERS:
        return other(value)
    if depth > _MAX_DEPTH or len(value) > _MAX_ITEMS:
        raise NotLiteral
    if kind is dict:
        pairs = (
            f"{literal(key, other, depth + 1)}: {literal(item, other, depth + 1)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    return _enclose(kind, [literal(item, other, depth + 1) for item in value])


def _enclose(kind: type, items: list[str]) -> str:
    if kind is list:
        return f"[{', '.join(items)}]"
    if kind is tuple:
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    if not items:
        return f"{kind.__name__}()"
    inner = "{" + ", ".join(sorted(items)) + "}"
    return inner if kind is set else f"frozenset({inner})"


def try_literal(value: object, other: Callable[[Any], str] = _refuse) -> str | None:
    """As `literal`, but None where the value cannot be written down."""
    try:
        return literal(value, other)
    except (NotLiteral, ValueError, RecursionError):  # ValueError: an int too long to print
        return None


def equal_literal(value: Any) -> str:
    """Writes an OrderedDict, a named tuple or an IntEnum as the built-in data that equals it."""
    kinds: tuple[Any, ...] = (int, float, str, bytes, *_CONTAINERS)
    for kind in kinds:
        if isinstance(value, Mapping if kind is dict else kind):
            plain = str.__str__(value) if kind is str else kind(value)
            if type(plain) is kind and value == plain:
                return literal(plain, equal_literal)
    raise NotLiteral


def bounded(text: str, limit: int) -> str:
    """Cuts a long text short, and adds a digest so that different texts stay different."""
    if len(text) <= limit:
        return text
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{text[:limit]}... ({len(text)} characters, {digest})"


def scrub(text: str) -> str:
    """Removes memory addresses from a text, and makes it safe to encode."""
    return ADDRESS.sub("", text).encode(errors="backslashreplace").decode()


def overrides(value: object, method: str) -> bool:
    return getattr(type(value), method) is not getattr(object, method)


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_out_of_domain(new: Any, known: Sequence[Any]) -> bool:
    """Whether a value is unlike all the `known` ones, which real callers gave in its place."""
    alike = [each for each in known if type(each) is type(new)]
    if type(new) is int:
        alike = [each for each in known if is_number(each)]
    if not alike:
        return True
    if is_number(new):
        signed = any(each < 0 for each in alike)
        return (new < 0 and not signed) or (isinstance(new, float) and not math.isfinite(new))
    return isinstance(new, tuple) and all(len(each) != len(new) for each in alike)


class Nearby:
    """Draws random values near a given one.

    `near` holds the literals on the changed lines and `around` those in the same functions. They
    are likely boundaries, so numbers are drawn beside them and strings are spliced with them.
    """

    def __init__(self, rng: random.Random, near: Sequence[Any], around: Sequence[Any]) -> None:
        self._rng = rng
        pools = (near, around)
        self._numbers = [found for p in pools if (found := [v for v in p if is_number(v)])]
        self._strings = [found for p in pools if (found := [v for v in p if type(v) is str])]

    def of(self, value: Any, known: Sequence[Any], beside: Sequence[Any]) -> tuple[Any, bool]:
        """A neighbour of the value, and whether it is out of domain.

        `known` holds what other callers gave in its place, and `beside` the call's other values.
        """
        rng = self._rng
        roll = rng.random()
        alike = [each for each in beside if type(each) is type(value) and each != value]
        if roll < 0.15 and len(known) > 1:
            return rng.choice(known), False
        if roll > 0.97 or value is None:
            new = rng.choice(_OTHER_TYPES)
        elif isinstance(value, (list, tuple, set, frozenset, dict)):
            return self._container(value, beside)
        elif roll < 0.25 and alike:
            new = rng.choice(alike)
            new += rng.choice((-1, 0, 0, 1)) if is_number(new) else type(new)()
        else:
            new = self._scalar(value, known)
        return new, is_out_of_domain(new, [value, *known])

    def _scalar(self, value: Any, known: Sequence[Any]) -> Any:
        if isinstance(value, bool):
            return not value
        if is_number(value):
            return self._number(value)
        if isinstance(value, bytes):
            return self._string(value.decode("latin-1"), ()).encode("latin-1", "replace")
        if isinstance(value, str):
            return self._string(value, [each for each in known if isinstance(each, str)])
        return value + 1 if isinstance(value, complex) else value

    def _from(self, pools: list[list[Any]], otherwise: Sequence[Any]) -> Any:
        return self._rng.choice(self._rng.choice(pools) if pools else otherwise)

    def _number(self, value: Any) -> Any:
        rng = self._rng
        if not abs(value) < 1e150:
            value = type(value)(1)
        edge = self._from(self._numbers, (0, 1, 2, 10))
        edge = edge if abs(edge) < 1e150 else 1
        size = max(4, int(abs(value)) * 2)
        step = rng.choice((-1, 0, 1))
        new = rng.choice(
            (
                edge + step,
                edge + step,
                edge + step,
                edge * rng.choice((2, 10, -1, 0.5, edge)) + step,
                value + rng.choice((-2, -1, 1, 2)),
                value + rng.choice((-1, 1)) * edge,
                value * rng.choice((2, 10, 1000, edge)),
                value / rng.choice((2, 10, 1000, edge or 3)),
                rng.choice((0, 1, 2, -1)),
                rng.randint(0, 12),
                rng.randint(0, size),
                rng.uniform(0, size),
                rng.randint(0, 10 ** rng.randint(1, 6)),
                -value,
            )
        )
        roll = rng.random()
        if roll < 0.015:
            return rng.choice(_EXTREMES)
        if roll < (0.3 if isinstance(value, float) else 0.07):
            return round(new + rng.choice((0.5, -0.5, 0.25, 0.01, -0.01, -0.05)), 6)
        return float(f"{new:.12g}") if isinstance(value, float) else int(new)

    def _string(self, value: str, known: Sequence[str]) -> str:
        rng = self._rng
        digits = list(re.finditer(r"[0-9]{1,18}", value))
        if digits and rng.random() < 0.45:
            run = rng.choice(digits)
            number = self._number(int(run.group()))
            written = str(abs(number)) if abs(number) < 1e40 else "0"
            padded = written.zfill(len(run.group())) if rng.random() < 0.5 else written
            return value[: run.start()] + padded + value[run.end() :]
        piece = self._from(self._strings, _PIECES) if rng.random() < 0.6 else rng.choice(_PIECES)
        tokens = re.findall(r"\w+|\W" if rng.random() < 0.6 else r"(?s).", value)
        start = rng.randint(0, len(tokens))
        end = min(len(tokens), start + rng.choice((1, 1, 2, 5)))
        head, middle, tail = ("".join(t) for t in (tokens[:start], tokens[start:end], tokens[end:]))
        other = rng.choice(known) if known else piece
        options = (
            head + tail,
            head + piece + tail,
            head + piece + middle + tail,
            head + middle * 2 + tail,
            head + middle.swapcase() + tail,
            head + other[rng.randint(0, len(other)) :],
            value + piece,
            piece + value,
            piece,
            rng.choice((head, middle + tail, "", value.upper(), value * 2, value[::-1])),
        )
        return str(rng.choice(options))[:_LONGEST_STRING]

    def _container(self, value: Any, beside: Sequence[Any]) -> tuple[Any, bool]:
        rng = self._rng
        items = list(value.items()) if isinstance(value, dict) else list(value)
        if isinstance(value, (set, frozenset)):
            items.sort(key=repr)
        reshapes = rng.random() < (0.2 if isinstance(value, tuple) else 0.5)
        odd = not items
        if not items:
            items = [("a", 1)] if isinstance(value, dict) else [rng.choice((0, 1, "a"))]
        elif reshapes:
            items = self._reshape(items, isinstance(value, dict))
            odd = isinstance(value, tuple) and len(items) != len(value)
        else:
            place = rng.randrange(len(items))
            items[place], odd = self.of(items[place], (), [*items, *beside])
        try:
            return type(value)(items), odd
        except (TypeError, ValueError):  # an unhashable key, or a pair that no longer is one
            return value, False

    def _reshape(self, items: list[Any], keyed: bool) -> list[Any]:
        rng = self._rng
        place = rng.randrange(len(items))
        added = self.of(items[place], (), items)
        fresh = items[place] if added[1] else added[0]
        return rng.choice(
            (
                items[:place] + items[place + 1 :],
                items[:place],
                [items[place]],
                [*items, fresh],
                [fresh, *items],
                rng.sample(items, len(items)),
                items[::-1] if keyed or len(items) > 50 else items * 2,
                [*items[: place + 1], *items[place:]],
            )
        )
