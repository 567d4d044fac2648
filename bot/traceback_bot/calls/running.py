"""Runs calls on any version of the code, and says how each ended.

`evaluate` is for a few calls that someone wrote, each in a process of its own. `Version` is for
thousands of generated ones. Varying `clean("build")` gives `clean("")`, so those run only in the
sandbox, offline, and are stopped if they write, spawn, connect or sleep.
"""

import ast
import math
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.workspace.probe import Probe, ProbeDied
from traceback_bot.workspace.workspace import Workspace

RESULT = "{}"  # in a view, stands for the call's result
_STATEMENT = re.compile(r"del |[\w.]+(\[.*\])? = ")
_FLOAT = re.compile(r"(?<![\w.'\"])(-?\d+\.\d+(?:e[-+]?\d+)?)(?![\w.'\"])")

_QUICK_SECONDS = 0.1  # of CPU time, for each call
_OTHER_HASH_SEEDS = (1, 2, 3, 4)  # a set of two keeps its order under every second seed
_NO_SANDBOX = "needs a sandbox, or allow-unsandboxed"

EXAMPLE_SECONDS = 4.0  # of CPU time, imports included


class Input(NamedTuple):
    """A call, as stand-alone source.

    It is out of domain if no caller may mean it: it goes through a private name, or has a value
    unlike any that real callers gave there, such as one of another type or a negative number. Such
    an input can show drift, but never fails or disputes a patch.
    """

    setup: str
    expression: str
    out_of_domain: bool = False

    @property
    def source(self) -> str:
        return f"{self.setup}\n{self.expression}".strip()

    @property
    def literals(self) -> frozenset[str]:
        """The values that it spells out. Source too new for this Python stands for itself."""
        try:
            nodes = ast.walk(ast.parse(self.source))
        except SyntaxError:
            return frozenset([self.source])
        return frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))

    @property
    def call(self) -> Call:
        if self.is_statement:
            return Call(setup=self.source, expression="None")
        return Call(setup=self.setup, expression=self.expression)

    @property
    def is_statement(self) -> bool:
        """Whether it has no value, as with `cache[1] = 2`."""
        return bool(_STATEMENT.match(self.expression))

    @property
    def size(self) -> int:
        return len(self.setup) + len(self.expression)


class Spot(NamedTuple):
    """A place in the code: an expression, as in a Mutant, or with no columns a whole statement."""

    file: str
    line: int
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Outcome(Frozen):
    """How a call ended, and what it left behind."""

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
    gaps: dict[str, float] = {}  # how near each comparison's operands came, by its name and side
    further: tuple[Input, ...] = ()  # calls that signatures suggest

    @property
    def crashed(self) -> bool:
        """Whether it raised by accident."""
        return self.kind == "raised" and not self.deliberate

    def describe(self, view: str = "") -> str:
        if view in self.views:
            return self.views[view]
        if self.kind == "raised":
            return f"raises {self.exception}" + (f": {self.message}" if self.message else "")
        if self.kind == "returned":
            return self.text + (f", and prints {self.printed!r}" if self.printed else "")
        return "does not finish" if self.kind == "hung" else f"not measured: it {self.message}"


class Checked(Frozen):
    """An example's outcome, and whether that is what it expects."""

    met: bool
    outcome: Outcome


def evaluate(
    workspace: Workspace,
    patch: Patch,
    calls: Sequence[Call],
    *,
    generated: bool,
    seconds: float = EXAMPLE_SECONDS,
    with_lines: bool = False,
) -> tuple[Outcome, ...]:
    """Runs each call in a process of its own.

    A generated call needs a sandbox, and is stopped if it writes, spawns or connects.
    """
    if not calls or (generated and not workspace.may_run_generated):
        return (Outcome(kind="unmeasured", message=_NO_SANDBOX),) * len(calls)
    with workspace.tree(patch) as tree, workspace.probe(tree, offline=generated) as probe:
        try:
            reports = probe.ask(
                "calls.run",
                calls=[(call.setup, call.expression) for call in calls],
                options={
                    "seconds": seconds,
                    "guarded": generated,
                    "alone": True,
                    "lines": with_lines,
                },
                texts={},
                spots=[],
            )
        except ProbeDied:
            return (Outcome(kind="unmeasured", message="ends the process"),) * len(calls)
    return tuple(Outcome.model_validate(report) for report in reports)


def check_examples(
    workspace: Workspace, patch: Patch, examples: Sequence[Example]
) -> tuple[Checked, ...]:
    """Runs the examples, and says which are met.

    Only the calls enter the process: code under test cannot read what is expected of it.
    """
    outcomes = evaluate(workspace, patch, [example.call for example in examples], generated=False)
    return tuple(
        Checked(met=meets(example.expect, outcome), outcome=outcome)
        for example, outcome in zip(examples, outcomes, strict=True)
    )


def meets(expect: Expectation, outcome: Outcome) -> bool:
    """Whether an outcome is what an example expects."""
    if expect.kind == "raises":
        name = expect.text.rpartition(".")[2]
        return not outcome.in_setup and name in (outcome.exception, *outcome.bases)
    if outcome.kind != "returned":
        return False
    if expect.kind == "holds":
        return outcome.truthy
    if expect.kind == "prints":
        printed = outcome.printed if outcome.text == "None" and outcome.printed else outcome.shown
        return _lines(expect.text) == _lines(printed)
    if expect.kind == "value":
        return _lines(expect.text) == _lines(outcome.text) or _equal(expect.text, outcome.literal)
    return True


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip("\n").rstrip().split("\n")]


def _equal(expected: str, actual: str) -> bool:
    try:
        return bool(ast.literal_eval(expected.strip()) == ast.literal_eval(actual))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False


class Version:
    """One version of the code, on which generated calls run with no process start of its own.

    Changed modules are laid over a shared worktree on import; only other changes need another. An
    outcome's `spots` are the places in `spots` that the call evaluated.
    """

    def __init__(self, workspace: Workspace, patch: Patch, spots: Sequence[Spot] = ()) -> None:
        self.workspace, self.patch, self.spots = workspace, patch, tuple(spots)
        self._texts: dict[str, str] = {}
        on_disk = set()
        for file in patch.files:
            old, new = workspace.read(file), workspace.read(file, patch)
            if file.endswith(".py") and old is not None and new is not None:
                self._texts[file] = new
            elif workspace.kind(file) != "test":
                on_disk.add(file)
        self._base = Patch.of(*(edit for edit in patch.edits if edit.file in on_disk))

    def run(self, inputs: Sequence[Input], **options: Any) -> list[Outcome]:
        """Runs the inputs. `options` are the probe's `execute.Options`, and `hash_seed`."""
        if not inputs:
            return []
        if not self.workspace.may_run_generated:
            return [Outcome(kind="unmeasured", message=_NO_SANDBOX)] * len(inputs)
        hash_seed = options.pop("hash_seed", None)
        usual = {"seconds": _QUICK_SECONDS, "deep": True, "max_hangs": 4, "text_limit": 2000}
        key = ("calls.probe", self._base, threading.get_ident())
        probe = self.workspace.keep(key, lambda: _offline_probe(self.workspace, self._base))
        try:
            reports = probe.ask(
                "calls.run",
                calls=[each[:2] for each in inputs],
                options={**usual, **options, "guarded": True},
                texts=self._texts,
                spots=self.spots,
                hash_seed=hash_seed,
            )
        except ProbeDied:
            self.workspace.drop(key)
            return [Outcome(kind="unmeasured", message="ends the process")] * len(inputs)
        return [Outcome.model_validate(report) for report in reports]

    def repeating(self, seen: Mapping[Input, Outcome], **options: Any) -> list[Input]:
        """The inputs that end as `seen` in new interpreters, with other hash seeds and addresses.

        Nobody can say what a hash, or the order of a set, should be. `options` are as for `run`.
        """
        inputs = list(seen)
        for seed in _OTHER_HASH_SEEDS:
            again = zip(inputs, self.run(inputs, hash_seed=seed, **options), strict=True)
            inputs = [each for each, outcome in again if difference(seen[each], outcome) is None]
        return inputs


@contextmanager
def _offline_probe(workspace: Workspace, patch: Patch) -> Iterator[Probe]:
    with workspace.tree(patch) as tree, workspace.probe(tree, offline=True) as probe:
        yield probe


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
    """Whether two texts are equal but for the last digits of their floats."""
    if a == b or a[:1] in "'\"":
        return a == b
    ours, theirs = _FLOAT.split(a), _FLOAT.split(b)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(x), float(y), rel_tol=1e-12)
        for x, y in zip(ours[1::2], theirs[1::2], strict=True)
    )


def error_origin(name: str | None, frame: tuple[str, int, str] | None) -> tuple[object, ...]:
    """An error's class, file and function, by which it is known in another version.

    A right patch can lead an input to a check that was always there. So an error is not held
    against a patch if the old code raised one of the same origin on some other input. The line is
    left out, since lines move between versions.
    """
    return (name, frame[0], frame[2]) if frame else (name,)
