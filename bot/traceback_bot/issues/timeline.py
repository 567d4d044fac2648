"""Holds all of a report's code in order, with what is known so far about each step."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from traceback_bot.domain.ticket import Expectation, Unused
from traceback_bot.issues.files import Files
from traceback_bot.issues.scripts import as_expression
from traceback_bot.issues.snippets import Source, canonical, has_call, literal, operand
from traceback_bot.issues.steps import MAX_STEPS, Step
from traceback_bot.issues.targets import from_output
from traceback_bot.issues.words import Release

THE_REST = "the rest"  # names all that lies beyond a limit


@dataclass
class Timeline:
    steps: list[Step] = field(default_factory=list)
    blocks: int = 0
    observed_blocks: set[int] = field(default_factory=set)  # presented as what happens now
    turn: int = 0  # the answer that is being read, which overrides all before it; 0 for the report
    wants_some_error: bool = False
    is_cut_short: bool = False
    unused: list[Unused] = field(default_factory=list)
    files: Files = field(default_factory=Files)
    other_releases: list[tuple[Step, str, Release]] = field(default_factory=list)  # their outputs
    versions: set[str] = field(default_factory=set)  # the numbers by which it names them

    @property
    def answering(self) -> bool:
        return self.turn > 0

    @property
    def variables(self) -> set[str]:
        return {name for step in self.steps if not step.is_import for name in step.binds}

    def leave_out(self, unused: Iterable[Unused]) -> None:
        self.unused += [each.model_copy(update={"turn": self.turn}) for each in unused]

    def add(self, steps: list[Step]) -> None:
        self.blocks += 1
        room = MAX_STEPS * (1 + self.answering) - len(self.steps)
        if len(steps) > room:
            self.is_cut_short = True
            self.leave_out([Unused(text=THE_REST, why=f"only {MAX_STEPS} statements are read")])
        del steps[max(room, 0) :]
        for step in steps:
            step.block, step.turn = self.blocks, self.turn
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
        """Gives the step an expectation. An answer overrides; two that disagree are both kept."""
        if expect is None:
            return
        overrides = self.turn > step.turn
        if overrides or step.expect is None or (step.expect.partial and not expect.partial):
            step.expect, step.check, step.contested, step.turn = expect, check, None, self.turn
        elif not expect.partial and differ(step.expect, expect):
            step.contested = expect
        elif step.expect.partial and check != step.check:
            why = "only one property of a result is read"
            claim = f"{check} == {expect.text}" if expect.text else check
            snippet = f"assert {operand(step.expression)} == ..."
            self.leave_out([Unused(text=claim, why=why, call=step.expression, snippet=snippet)])

    def take_as_expected(self, steps: list[Step]) -> None:
        """Reads a block that shows what should happen, often by repeating an earlier one."""
        earlier = [step for step in self.steps if step.block < self.blocks]
        known = {canonical(step.statement) for step in earlier}
        plain = [step for step in steps if not step.is_watched and not step.is_import]
        repeats = all(canonical(step.statement) in known for step in plain)
        for step in reversed(steps):
            expect = step.expect or _as_expected(step)
            step.shown, step.symptom = None, None
            same_calls = [other for other in earlier if other.expression and other.key == step.key]
            if expect and repeats and same_calls:
                earlier.remove(same_calls[-1])
                self.steps.remove(step)
                self.expect(same_calls[-1], expect, step.check)
                same_calls[-1].quotes = [*same_calls[-1].quotes, *step.quotes]
            else:
                self.expect(step, expect, step.check)


def _last_result(steps: list[Step]) -> list[Step]:
    """The results of a script that prints nothing: its last calls."""
    if not steps or steps[-1].is_import or not (steps[-1].tree.body or steps[-1].callee):
        return []
    last = watch(steps[-1])
    if not last.expression or not (has_call(last.node) or not last.binds):
        return []
    return [step for step in steps if step is last or (step.callee == last.callee != "")]


def _as_expected(step: Step) -> Expectation | None:
    if step.symptom and step.symptom.exception:
        return Expectation(kind="raises", text=step.symptom.exception)
    expect = None if step.shown is None else from_output(step.shown, step)
    # A session shows output exactly. But this one was edited by hand, so `\n` may be a line break.
    if expect and not step.turn and step.display != "repr" and "\\" in expect.text:
        return expect
    return expect and expect.model_copy(update={"bare": False})


def differ(a: Expectation, b: Expectation) -> bool:
    """Whether no one result could meet both."""
    if "holds" in (a.kind, b.kind):
        return "False" in (a.text, b.text)
    if (value := literal(a.text)) and value == literal(b.text):
        return False
    return canonical(a.text).strip("'") != canonical(b.text).strip("'")


def watch(step: Step) -> Step:
    """Makes a result of a statement such as `x = f(1)`."""
    if not step.expression and step.tree.body:
        step.look_at(as_expression(step.tree.body[-1], Source(step.statement).of))
    return step
