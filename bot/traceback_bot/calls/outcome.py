"""How a call ended, and whether two calls ended alike."""

import math
import re
from typing import Literal, NamedTuple

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.ticket import Call

RESULT = "{}"  # in a view, stands for the call's result
_STATEMENT = re.compile(r"del |[\w.]+(\[.*\])? = ")
_FLOAT = re.compile(r"(?<![\w.'\"])(-?\d+\.\d+(?:e[-+]?\d+)?)(?![\w.'\"])")


class Input(NamedTuple):
    """A call. It is odd if no caller may mean it: a value of another kind, or a private name."""

    setup: str
    expression: str
    odd: bool = False

    @property
    def call(self) -> Call:
        if self.is_statement:
            return Call(setup=f"{self.setup}\n{self.expression}".strip(), expression="None")
        return Call(setup=self.setup, expression=self.expression)

    @property
    def is_statement(self) -> bool:
        """Such as `cache[1] = 2`."""
        return bool(_STATEMENT.match(self.expression))

    @property
    def size(self) -> int:
        return len(self.setup) + len(self.expression)


class Outcome(Frozen):
    kind: Literal["returned", "raised", "hung", "unmeasured"]
    text: str = ""  # the result's repr, without addresses
    shown: str = ""  # its str
    literal: str = ""  # built-in data that equals it, if there is any
    truthy: bool = False
    printed: str = ""
    warnings: tuple[str, ...] = ()

    exception: str | None = None
    exception_module: str = ""
    bases: tuple[str, ...] = ()
    message: str = ""  # the exception's, or why the call was not measured
    frames: tuple[tuple[str, int, str], ...] = ()  # the project's (file, line, function)
    in_setup: bool = False  # it raised before the final expression
    deliberate: bool = False  # by a `raise` of the project's own

    functions: tuple[tuple[str, int, str], ...] = ()  # entered: (file, first line, name)
    lines: tuple[tuple[str, int], ...] = ()  # those run in functions, if asked for
    seconds: float = 0.0

    # Only for generated inputs.
    via: str = RESULT  # what ran a lazy result, such as `list({})`
    views: dict[str, str] = {}  # expressions on the result or the setup's objects, with values
    impure: str = ""  # why it would make a flaky test
    spots: frozenset[int] = frozenset()
    path: int = 0  # equal for calls that ran the same statements
    values: tuple[str, ...] = ()  # literals seen at the spots
    ways: tuple[str, ...] = ()  # what a watched decision came to, each time
    gaps: dict[str, float] = {}  # how near the operands of each of its comparisons came
    further: tuple[Input, ...] = ()  # calls that signatures suggest

    @property
    def crashed(self) -> bool:
        """It raised by accident."""
        return self.kind == "raised" and not self.deliberate

    def describe(self, view: str = "") -> str:
        if view in self.views:
            return self.views[view]
        if self.kind == "raised":
            return f"raises {self.exception}" + (f": {self.message}" if self.message else "")
        if self.kind == "returned":
            return self.text + (f", and prints {self.printed!r}" if self.printed else "")
        return "does not finish" if self.kind == "hung" else f"not measured: it {self.message}"


def difference(a: Outcome, b: Outcome, *, exact: bool = False) -> str | None:
    """The view that tells them apart, "" if the outcome as a whole does, or None.

    Unless `exact`, error messages, warnings and the last digits of a float do not count.
    """
    if "unmeasured" in (a.kind, b.kind) or a.kind == b.kind == "hung":
        return None
    if (a.kind, a.exception) != (b.kind, b.exception):
        return ""
    same = str.__eq__ if exact else _close
    for view, seen in a.views.items():
        if not same(seen, b.views.get(view, seen)):
            return view
    if not same(a.text, b.text) or (a.kind == "returned" and a.printed != b.printed):
        return ""
    if a.crashed and b.crashed and a.exception == "TypeError" and a.frames == b.frames:
        return None  # Python's message only names the operator that refused the value
    details = [(each.message, each.warnings, each.via, list(each.views)) for each in (a, b)]
    return "" if exact and details[0] != details[1] else None


def _close(a: str, b: str) -> bool:
    if a == b or a[:1] in "'\"":
        return a == b
    ours, theirs = _FLOAT.split(a), _FLOAT.split(b)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(x), float(y), rel_tol=1e-12)
        for x, y in zip(ours[1::2], theirs[1::2], strict=True)
    )
