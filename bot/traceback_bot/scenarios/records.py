"""Scenarios, what a run of one showed step by step, and where two runs differ.

A scenario is a test whose assertions have become observations. Each of its statements is a step,
and a step's record holds views: expressions with the literals that they gave. The step
`cart.add("tea")` might have the view `{}` (its own value) as `None`, and the view `cart.total` as
`5`. Two runs differ where the same step has another error, or another literal for a view.
"""

import ast
import math
import re
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from typing import Any, NamedTuple

from traceback_bot.domain.base import Frozen

SETUP = -1  # the step in which fixtures are made
OUT_OF_DOMAIN = "odd"  # the probe's tag for a value unlike any that the tests give in its place
PRINTED, WARNED = "<printed>", "<warned>"
_CODES = (".status_code", ".exit_code", ".returncode")


class Scenario(NamedTuple):
    """The code that runs in the place of a test, and of some of its fixtures."""

    test: str
    code: str
    fixtures: tuple[tuple[str, str], ...] = ()
    tags: frozenset[str] = frozenset()  # see `traceback_probe.scenarios.vary`

    @classmethod
    def of(cls, message: Mapping[str, Any]) -> "Scenario":
        fixtures = tuple(sorted(message["fixtures"].items()))
        return cls(message["test"], message["code"], fixtures, frozenset(message["tags"]))

    @property
    def is_out_of_domain(self) -> bool:
        return OUT_OF_DOMAIN in self.tags

    def message(self, **more: Any) -> dict[str, Any]:
        """The scenario as the probe takes it."""
        known = {"fixtures": dict(self.fixtures), "tags": sorted(self.tags)}
        return {"test": self.test, "code": self.code, **known, **more}


class Error(Frozen):
    """What a step raised."""

    name: str
    module: str
    message: str
    place: tuple[str, int, str] | None  # the source's innermost frame: file, line and function
    deliberate: bool  # by a `raise` in the source

    @property
    def is_hang(self) -> bool:
        return self.name == "Hung"


class Step(Frozen):
    """What one statement of a scenario did.

    Views map an expression to the literal that it gave. In `views`, `{}` is the step's value.
    """

    step: int
    marks: frozenset[str]  # see `traceback_probe.scenarios.paths`
    repeats: dict[str, int] = {}  # how often a counted mark came, if more than once
    error: Error | None = None
    views: dict[str, str]
    state: dict[str, str]  # the views of variables, files, tables and mocks that the step changed
    gone: tuple[str, ...] = ()
    binds: tuple[str, ...] = ()  # the variables that it assigns
    met_a_fault: bool = False  # it called a collaborator that was made to raise
    status: str | None = None  # of a response or a process that the step gave or took a part of
    method: str = ""  # of that response's request

    @property
    def crashed(self) -> bool:
        return self.error is not None and not self.error.deliberate

    def times(self, mark: str) -> int:
        """How often the mark of an entry, a statement or a result came."""
        return self.repeats.get(mark, int(mark in self.marks))


Run = tuple[Step, ...]  # empty if the scenario could not be run


class Change(NamedTuple):
    """One view that differs."""

    view: str
    old: str
    new: str


@dataclass(frozen=True)
class Difference:
    """A step that two versions take differently."""

    scenario: Scenario
    old_run: Run  # each up to that step, which is its last
    new_run: Run
    changes: tuple[Change, ...]  # the most telling first; none if only the errors differ
    follows_another: bool  # an earlier step differed too
    is_tainted: bool  # and left the two in different states

    @property
    def old(self) -> Step:
        return self.old_run[-1]

    @property
    def new(self) -> Step:
        return self.new_run[-1]

    @property
    def errors_differ(self) -> bool:
        return _error_name(self.old) != _error_name(self.new)

    def reversed(self) -> "Difference":
        """The same difference, with old and new exchanged."""
        changes = tuple(Change(view, new, old) for view, old, new in self.changes)
        return replace(self, old_run=self.new_run, new_run=self.old_run, changes=changes)

    def code(self, side: str) -> str | None:
        """The status or exit code that the step gave on the `old` or the `new` side."""
        step: Step = getattr(self, side)
        views = {**step.state, **step.views, **{c.view: getattr(c, side) for c in self.changes}}
        return next((text for view, text in views.items() if view.endswith(_CODES)), step.status)


def differences(
    scenario: Scenario, old: Run, new: Run, unsteady: Collection[str] = ()
) -> Iterator[Difference]:
    """Each step that differs. `unsteady` names views that vary from one run to the next."""
    old, new = aligned(old, new)
    states: tuple[dict[str, str], dict[str, str]] = {}, {}
    apart = set(unsteady)
    follows = is_tainted = False
    for length, (was, now) in enumerate(zip(old, new, strict=True), 1):
        for state, step in zip(states, (was, now), strict=True):
            state.update(step.state)
            for view in step.gone:
                state.pop(view, None)
        touched = [view for view in {**was.state, **now.state} if view not in apart]
        in_state = list(_changes(touched, *states))
        apart.update(change.view for change in in_state)
        if was.step == SETUP:
            in_state = [c for c in in_state if not _is_the_change_itself(c.view, was, now)]
        seen = [view for view in {**was.views, **now.views} if f"{was.step}:{view}" not in unsteady]
        changes = [*_changes(seen, was.views, now.views), *in_state]
        if _error_name(was) != _error_name(now) or changes or _messages_differ(was, now, unsteady):
            ranked = tuple(sorted(changes, key=_least_telling))
            yield Difference(scenario, old[:length], new[:length], ranked, follows, is_tainted)
            in_state = [change for change in in_state if not is_about_storage(change.view)]
            follows = follows or not changes or not all(is_about_storage(c.view) for c in changes)
            is_tainted = is_tainted or bool(in_state) or _leaves_unbound(was, now)


def _is_the_change_itself(view: str, *setups: Step) -> bool:
    """Whether a view after set-up shows only a changed constant, or data that was just loaded."""
    ran_changed_code = any("|+|" in mark for step in setups for mark in step.marks)
    is_stored = is_about_storage(view) or " for row in " in view
    return is_module_state(view) or not (ran_changed_code or is_stored)


def aligned(old: Run, new: Run) -> tuple[Run, Run]:
    """Two runs of equal length, whose steps pair up.

    A block's step follows those inside it. Where only one version runs those, they count as part of
    the block. The runs end where they cannot be paired any more.
    """
    sides = list(old), list(new)
    for place in count():
        if place >= min(map(len, sides)):
            break
        outer, inner = sorted(sides, key=lambda steps: steps[place].step)
        ends = (n for n in range(place, len(inner)) if inner[n].step == outer[place].step)
        if (end := next(ends, None)) is None:
            break
        inner[place : end + 1] = [_merged(inner[place : end + 1])]
    return tuple(sides[0][:place]), tuple(sides[1][:place])


def _merged(steps: list[Step]) -> Step:
    if len(steps) == 1:
        return steps[0]
    marks = frozenset().union(*(step.marks for step in steps))
    state = {view: text for step in steps for view, text in step.state.items()}
    met = any(step.met_a_fault for step in steps)
    repeats = {mark: sum(step.times(mark) for step in steps) for mark in marks}
    merged = {"marks": marks, "repeats": repeats, "state": state, "met_a_fault": met}
    return steps[-1].model_copy(update=merged)


def unsteady_views(first: Run, second: Run) -> set[str]:
    """The views that two runs of the same code disagree on, as a time or an address would."""
    found: set[str] = set()
    for each in differences(Scenario("", ""), first, second):
        step = each.old.step
        found.update(
            c.view if c.view not in each.old.views else f"{step}:{c.view}" for c in each.changes
        )
        found.update([f"{step}:"] if each.old.error != each.new.error else [])
    return found


def is_module_state(view: str) -> bool:
    return view.startswith("import ") and "{}" not in view


def is_about_storage(view: str) -> bool:
    """Whether a view is of how data is kept: a file's mode, or a database's indexes."""
    return view.endswith(".st_mode)") or "sqlite_master" in view


def _error_name(step: Step) -> str | None:
    return step.error.name if step.error else None


def _messages_differ(was: Step, now: Step, unsteady: Collection[str]) -> bool:
    """Whether two errors say different things. Only a message that the project wrote counts."""
    if not (was.error and now.error) or f"{was.step}:" in unsteady:
        return False
    return was.error.deliberate and now.error.deliberate and was.error.message != now.error.message


def _leaves_unbound(was: Step, now: Step) -> bool:
    """Whether only one side raised, and so missed what the step would have set."""
    return _error_name(was) != _error_name(now) and bool(was.state or now.state)


def _changes(views: list[str], old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Change]:
    """The views that differ.

    A view that one side lacks belongs to a part that only it has, and its whole shows that.
    """
    for view in views:
        absent = _when_absent(view)
        was, now = old.get(view, absent), new.get(view, absent)
        if was is None or now is None or is_same(was, now):
            continue
        if "sqlite_master" in view and was.count("'") <= now.count("'"):
            continue  # only the loss of an index or a trigger can matter to a caller
        if not (tells_the_time(was) and tells_the_time(now)):
            yield Change(view, was, now)


def _when_absent(view: str) -> str | None:
    """What a view counts as on a side that lacks it. None if it cannot be compared."""
    if view.endswith(".call_count"):
        return "0"
    return "''" if view in (PRINTED, WARNED) else "None" if "os.environ.get(" in view else None


def tells_the_time(text: str) -> bool:
    """Whether it holds today's date, or a time stamp of this hour."""
    today, stamp = date.today(), str(int(time.time()))[:6]
    days = (today + timedelta(days) for days in (-1, 0, 1))
    spelt = (form for day in days for form in (str(day), f"{day.year}, {day.month}, {day.day}"))
    return any(form in text for form in spelt) or re.search(rf"\b{stamp}\d{{4}}", text) is not None


def is_same(one: str, other: str) -> bool:
    """Whether an assertion would take two literals to be equal."""
    if one == other or one[:1] in "'\"<":
        return one == other
    try:
        return _is_equal(ast.literal_eval(one), ast.literal_eval(other))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return False


def _is_equal(one: Any, other: Any) -> bool:
    """As `==`, but for the last digits of a float."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(one, list | tuple) and type(one) is type(other) and len(one) == len(other):
        return all(map(_is_equal, one, other))
    return bool(one == other)


def is_assertable(text: str) -> bool:
    """Whether a literal is whole, with no stand-in for a path, a line number or the time."""
    return not any(
        sign in text for sign in ("<folder>", "<line>", "<now>", " characters, ", " object>")
    )


def _least_telling(change: Change) -> tuple[object, ...]:
    view = change.view
    return (
        view == WARNED,
        not is_assertable(change.old),
        not view.endswith(_CODES),
        change.old.startswith("<"),
        "{}" not in view,
        change.new.startswith("<"),
        view.startswith(("len(", "set(")) or view.endswith((".shape", ".in_transaction")),
        len(view) + len(change.old) // 4,
    )
