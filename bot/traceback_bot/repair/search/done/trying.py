"""Runs a report's examples, to learn which of them show the bug and which cannot run."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from traceback_bot.calls import Outcome, check_examples
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Example, Reading, Symptom
from traceback_bot.issues.snippets import callee, expression
from traceback_bot.repair.search.done import meaning
from traceback_bot.repair.search.done.names import Names
from traceback_bot.workspace.lab import Lab

# These say that the example lacks something here, wherever they are raised.
_MISSING = {"ImportError", "OSError", "SyntaxError"}


@dataclass(frozen=True)
class Tried:
    example: Example
    verdict: Literal["fails", "works", "differs", "cannot_run"]  # differs: from what was observed
    outcome: Outcome
    given: Example  # as it was read, before it gained imports and its exact meaning

    @property
    def lacks_something(self) -> bool:
        """It cannot run for want of a name, a module or a file, and so says nothing of the code."""
        outcome = self.outcome
        is_missing = not _MISSING.isdisjoint({outcome.exception, *outcome.bases})
        stops_early = outcome.kind != "hung" and (is_missing or not outcome.frames)
        return self.verdict == "cannot_run" and stops_early


def _resolved(examples: Sequence[Example], names: Names) -> tuple[Example, ...]:
    return tuple(
        example.model_copy(update={"call": names.completed(example.call)}) for example in examples
    )


def try_examples(lab: Lab, reading: Reading, names: Names, patch: Patch = NO_CHANGE) -> list[Tried]:
    """One entry for each of the reading's examples."""
    examples = _resolved(reading.examples, names)
    checked = list(check_examples(lab, patch, examples)) if examples else []
    returned = {
        _callee(example): check.outcome
        for example, check in zip(examples, checked, strict=True)
        if check.outcome.kind == "returned"
    }
    tried = []
    for given, example, check in zip(reading.examples, examples, checked, strict=True):
        like = check.outcome if check.outcome.kind == "returned" else returned.get(_callee(example))
        if meaning.only_prints(example, check.outcome):
            exact = meaning.captured(example)
        elif check.met and meaning.has_another_type(example, check.outcome):
            exact = meaning.by_its_repr(example)
        elif not check.met and meaning.is_constructed(example.expect):
            exact = meaning.compared(lab, patch, example, names)
        else:
            exact = meaning.in_its_own_type(example, like)
        if exact.call != example.call:
            (check,) = check_examples(lab, patch, [exact])
        tried.append(_judged(given, exact, check.met, check.outcome))
    return tried


def _callee(example: Example) -> str:
    return callee(expression(example.call.expression) or ast.Pass())


def _judged(given: Example, example: Example, met: bool, outcome: Outcome) -> Tried:
    if met:
        return Tried(example.model_copy(update={"symptom": None}), "works", outcome, given)
    symptom = _symptom(example, outcome)
    if symptom is None:
        return Tried(example, "cannot_run", outcome, given)
    if example.observed:
        return Tried(example, "differs", outcome, given)
    return Tried(example.model_copy(update={"symptom": symptom}), "fails", outcome, given)


def _symptom(example: Example, outcome: Outcome) -> Symptom | None:
    """None if it fails for some other reason than the reported one."""
    reported = example.symptom
    if outcome.kind == "returned":
        return Symptom()
    if outcome.kind == "hung":
        return Symptom(kind="hangs") if reported is None or reported.kind == "hangs" else None
    if outcome.kind != "raised":
        return None
    kinds = {outcome.exception, *outcome.bases}
    seen = Symptom(kind="raises", exception=outcome.exception)
    own_mistake = not outcome.frames and bool(kinds & {"NameError", *_MISSING})
    if reported and reported.exception in kinds and not own_mistake:
        return seen
    if not outcome.frames or kinds & _MISSING:
        return None
    # Another version may raise another error; then only a stated result ties it to the report.
    unnamed = reported is None or (reported.kind == "raises" and not reported.exception)
    other_error = reported and reported.kind == "raises" and example.expect.kind != "finishes"
    return seen if unnamed or other_error else None
