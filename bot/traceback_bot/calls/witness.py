"""An input on which two versions differ: confirmed, shrunk, and put as a person would."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from traceback_bot.calls.running import RESULT, Input, Outcome, Version, difference
from traceback_bot.domain.ticket import Call

_HANG_SECONDS = 1.5  # a hang is this much CPU time where the other version needs a sliver
_SHRINK_ROUNDS = 20
_SHRINK_WIDTH = 24
_IMPORTS = ("import ", "from ")


@dataclass(frozen=True)
class Witness:
    """An input, and the differing outcomes that two versions gave for it."""

    input: Input
    a: Outcome
    b: Outcome
    view: str  # see `difference`

    @property
    def call(self) -> Call:
        """The call that gives the differing value, which may be a later look at an object."""
        setup, expression, _ = self.input
        via = self.a.via if self.a.via != RESULT else self.b.via
        needs = [name for name in ("asyncio", "itertools") if f"{name}." in via]
        lines = [*(f"import {name}" for name in needs), *filter(None, [setup])]
        result = _filled(via, expression)
        if self.view and RESULT not in self.view:
            return Call(setup="\n".join([*lines, result]), expression=self.view)
        return Call(setup="\n".join(lines), expression=_filled(self.view or RESULT, result))

    @property
    def text(self) -> str:
        return call_text(self.call)

    @property
    def results(self) -> tuple[str, str]:
        return self.a.describe(self.view), self.b.describe(self.view)

    @property
    def hangs(self) -> bool:
        return "hung" in (self.a.kind, self.b.kind)


@dataclass(frozen=True)
class Pair:
    """Two versions, and whether every detail of an outcome counts."""

    a: Version
    b: Version
    exact: bool = False

    def witness(self, given: Input, a: Outcome, b: Outcome) -> Witness | None:
        """A witness, if the two outcomes differ."""
        view = difference(a, b, exact=self.exact)
        return None if view is None else Witness(given, a, b, view)

    def confirm(self, given: Input) -> Witness | None:
        """Runs an input again, twice on each version, in processes that ran nothing else.

        None unless each repeats its answer, so calls that depend on chance, time or addresses are
        left out.
        """
        if given.expression.startswith(("hash(", "id(")):
            return None
        runs = [_twice(side, given) for side in (self.a, self.b)]
        if any(difference(first, second, exact=True) is not None for first, second in runs):
            return None
        a, b = runs[0][0], runs[1][0]
        by_chance = any("chance" in each.impure for each in (a, b))
        finished = [each.seconds for each in (a, b) if each.kind != "hung"]
        both_slow = len(finished) == 1 and finished[0] > _HANG_SECONDS / 30
        return None if by_chance or both_slow else self.witness(given, a, b)

    def holds_with_other_hashes(self, found: Witness) -> bool:
        """Whether both answers repeat under other hash seeds. It is too dear for every witness."""
        return all(
            side.repeating({found.input: seen}, seconds=1)
            for side, seen in ((self.a, found.a), (self.b, found.b))
            if seen.kind != "hung"
        )

    def shrink(
        self,
        found: Witness,
        keep: Callable[[Witness], bool] | None = None,
        forms: Callable[[Input], list[Input]] | None = None,
    ) -> Witness:
        """The simplest input that differs in the same way. `keep` may ask more of it.

        `forms` gives the inputs to try in one's place, the best first; by default, `simpler` ones.
        """

        def repeats(smaller: Witness) -> Witness | None:
            again = self.confirm(smaller.input)
            return again if again and _shape(again) == _shape(found) else None

        def is_steady(smaller: Witness) -> bool:
            return (keep is None or keep(smaller)) and repeats(smaller) is not None

        # A simpler call may differ by chance, as `uuid()` does. Only then is each step confirmed.
        for accept in (keep, is_steady):
            best = found
            for _ in range(_SHRINK_ROUNDS // (4 if found.hangs else 1)):
                self.a.workspace.clock.check()
                smaller = self._first_alike(best, (forms or self.simpler)(best.input), accept)
                if smaller is None:
                    break
                best = smaller
            if confirmed := found if best is found else repeats(best):
                return confirmed
            if found.hangs:
                break
        return found

    def simpler(self, given: Input) -> list[Input]:
        setup, expression, out_of_domain = given
        forms = self.a.workspace.ask(
            "calls.simpler", setup=setup, expression=expression, count=_SHRINK_WIDTH
        )
        return [Input(setup, expression, out_of_domain) for setup, expression in forms]

    def _first_alike(
        self, found: Witness, inputs: list[Input], keep: Callable[[Witness], bool] | None
    ) -> Witness | None:
        ours = self.a.run(inputs, max_hangs=1)
        fitting = [
            (each, outcome)
            for each, outcome in zip(inputs, ours, strict=True)
            if _ending(outcome) == _ending(found.a)
        ]
        theirs = self.b.run([each for each, _ in fitting], max_hangs=1)
        for (each, a), b in zip(fitting, theirs, strict=True):
            smaller = self.witness(each, a, b)
            if smaller and _shape(smaller) == _shape(found) and (keep is None or keep(smaller)):
                return smaller
        return None


def call_text(call: Call) -> str:
    """A call without its imports, and on one line where that is still Python."""
    lines = [line for line in call.setup.splitlines() if line and not line.startswith(_IMPORTS)]
    if call.expression == "None" and lines:
        return call_text(Call(setup="\n".join(lines[:-1]), expression=lines[-1]))
    simple = not any(line[0].isspace() for line in lines)
    return ("; " if simple else "\n").join([*lines, call.expression])


def _filled(template: str, expression: str) -> str:
    """Puts an expression in a view's place for the result, in brackets if it needs them."""
    if template.startswith(RESULT + ".") or f"({RESULT}." in template:
        try:
            node: ast.AST = ast.parse(expression, mode="eval").body
        except SyntaxError:
            node = ast.Pass()
        if not isinstance(node, ast.Call | ast.Name | ast.Attribute | ast.Subscript):
            expression = f"({expression})"
    return template.replace(RESULT, expression)


def _twice(version: Version, given: Input) -> list[Outcome]:
    runs = version.run([given] * 2, alone=True, purity=True, seconds=_HANG_SECONDS, max_hangs=1)
    return [runs[0]] * 2 if runs[0].kind == "hung" else runs


def _ending(outcome: Outcome) -> tuple[object, ...]:
    return outcome.kind, outcome.exception, outcome.deliberate, outcome.warnings


def _shape(found: Witness) -> tuple[object, ...]:
    return _ending(found.a), _ending(found.b), found.a.frames[-1:], found.b.frames[-1:]
