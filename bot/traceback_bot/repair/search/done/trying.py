"""Runs a report's examples on the original code, to learn which of them show the bug."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from traceback_bot.calls import Outcome, check_examples
from traceback_bot.domain.patch import NO_CHANGE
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


def resolve_examples(lab: Lab, reading: Reading) -> tuple[Example, ...]:
    """The reading's examples, each with the imports that it needs."""
    return _resolved(reading.examples, Names(lab))


def _resolved(examples: Sequence[Example], names: Names) -> tuple[Example, ...]:
    return tuple(
        example.model_copy(update={"call": names.completed(example.call)}) for example in examples
    )


def try_examples(lab: Lab, reading: Reading, names: Names) -> list[Tried]:
    examples = _resolved(reading.examples, names)
    checked = list(check_examples(lab, NO_CHANGE, examples)) if examples else []
    returned = {
        _callee(example): check.outcome
        for example, check in zip(examples, checked, strict=True)
        if check.outcome.kind == "returned"
    }
    tried = []
    for example, check in zip(examples, checked, strict=True):
        like = check.outcome if check.outcome.kind == "returned" else returned.get(_callee(example))
        if meaning.only_prints(example, check.outcome):
            exact = meaning.captured(example)
        elif check.met and meaning.has_another_type(example, check.outcome):
            exact = meaning.by_its_repr(example)
        elif not check.met and meaning.is_constructed(example.expect):
            exact = meaning.compared(lab, example, names)
        else:
            exact = meaning.in_its_own_type(example, like)
        if exact.call != example.call:
            (check,) = check_examples(lab, NO_CHANGE, [exact])
        if not (example.tentative and check.met):
            tried.append(_judged(exact, check.met, check.outcome))
    return tried


def _callee(example: Example) -> str:
    return callee(expression(example.call.expression) or ast.Pass())


def _judged(example: Example, met: bool, outcome: Outcome) -> Tried:
    if met:
        return Tried(example.model_copy(update={"symptom": None}), "works", outcome)
    symptom = _symptom(example, outcome)
    if symptom is None:
        return Tried(example, "cannot_run", outcome)
    if example.observed:
        return Tried(example, "differs", outcome)
    return Tried(example.model_copy(update={"symptom": symptom}), "fails", outcome)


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
