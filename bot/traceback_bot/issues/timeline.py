"""All of a report's code, in order."""

from dataclasses import dataclass, field

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.asserts import as_expression
from traceback_bot.issues.expectations import from_output
from traceback_bot.issues.snippets import Source, canonical, has_call
from traceback_bot.issues.steps import Step

MAX_STEPS = 500


@dataclass
class Timeline:
    steps: list[Step] = field(default_factory=list)
    blocks: int = 0
    observed_blocks: set[int] = field(default_factory=set)  # presented as what happens now
    answering: bool = False  # what is said now overrides the report
    wants_some_error: bool = False
    is_cut_short: bool = False

    def add(self, steps: list[Step]) -> None:
        self.blocks += 1
        room = MAX_STEPS * (1 + self.answering) - len(self.steps)
        self.is_cut_short |= len(steps) > room
        del steps[max(room, 0) :]
        for step in steps:
            step.block, step.is_answer = self.blocks, self.answering and bool(step.expect)
        self.steps += steps

    def candidates(self, position: int | None = None) -> list[Step]:
        """The results in the nearest block that has any: above `position`, or else below it."""
        position = self.blocks if position is None else position
        present = sorted({step.block for step in self.steps})
        above = [block for block in reversed(present) if block <= position]
        for block in above + [block for block in present if block > position]:
            steps = [step for step in self.steps if step.block == block]
            if found := [step for step in steps if step.is_watched] or _last_result(steps):
                return found
        return []

    def find(self, code: str) -> list[Step]:
        """The steps that compute `code`, with or without a module's name in front."""
        key = canonical(code)
        same = [step for step in self.steps if step.expression and step.key == key]
        return same or [step for step in self.steps if step.key.endswith(f".{key}")]

    def expect(self, step: Step, expect: Expectation | None, check: str = "") -> None:
        if expect is None:
            return
        if self.answering or step.expect is None or (step.expect.partial and not expect.partial):
            step.expect, step.check, step.contested = expect, check, False
            step.is_answer = self.answering
        elif not expect.partial and _differ(step.expect, expect):
            step.contested = True

    def take_as_expected(self, steps: list[Step]) -> None:
        """The block shows what should happen, often by repeating an earlier one."""
        earlier = [step for step in self.steps if step.block < self.blocks]
        known = {canonical(step.statement) for step in earlier}
        plain = [step for step in steps if not step.is_watched and not step.is_import]
        repeats = all(canonical(step.statement) in known for step in plain)
        for step in reversed(steps):
            expect = step.expect or _as_expected(step)
            step.shown, step.symptom = None, None
            twins = [other for other in earlier if other.expression and other.key == step.key]
            if expect and repeats and twins:
                earlier.remove(twins[-1])
                self.steps.remove(step)
                self.expect(twins[-1], expect, step.check)
                twins[-1].quotes = [*twins[-1].quotes, *step.quotes]
            else:
                self.expect(step, expect, step.check)


def _as_expected(step: Step) -> Expectation | None:
    if step.symptom and step.symptom.exception:
        return Expectation(kind="raises", text=step.symptom.exception)
    return None if step.shown is None else from_output(step.shown, step)


def _differ(a: Expectation, b: Expectation) -> bool:
    if "holds" in (a.kind, b.kind):
        return "False" in (a.text, b.text)
    return canonical(a.text).strip("'") != canonical(b.text).strip("'")


def _last_result(steps: list[Step]) -> list[Step]:
    """In a script that prints nothing, its last calls."""
    if not steps or steps[-1].is_import or not steps[-1].tree.body:
        return []
    last = watch(steps[-1])
    if not last.expression or not (has_call(last.node) or not last.binds):
        return []
    return [step for step in steps if step is last or (step.callee == last.callee != "")]


def watch(step: Step) -> Step:
    """Makes a result of a statement such as `x = f(1)`."""
    if not step.expression and step.tree.body:
        step.look_at(as_expression(step.tree.body[-1], Source(step.statement).of))
    return step
