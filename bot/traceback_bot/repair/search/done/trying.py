"""Runs a report's examples, to learn which of them show the bug and which cannot run."""

import ast
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Literal

from traceback_bot.calls import Checked, Outcome, check_examples
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Example, Reading, Symptom
from traceback_bot.issues.snippets import callee, expression
from traceback_bot.repair.search.done import meaning
from traceback_bot.repair.search.done.meaning import Interpretation, read_bare, read_lines
from traceback_bot.repair.search.done.names import Names
from traceback_bot.workspace.workspace import Workspace

# These say that the example lacks something here, wherever they are raised.
_MISSING = {"ImportError", "OSError", "SyntaxError"}


@dataclass(frozen=True)
class Tried:
    example: Example
    # differs: from what was observed. foreign: it fails, and no change to the project can help.
    verdict: Literal["fails", "works", "differs", "unsure", "foreign", "cannot_run"]
    outcome: Outcome
    given: Example  # as it was read, before it gained imports and its exact meaning
    doubt: str = ""  # why it is unsure, as a clause; `example` is then the likeliest reading

    @property
    def can_be_judged(self) -> bool:
        return self.verdict not in ("unsure", "foreign") and not self.lacks_something

    @property
    def lacks_something(self) -> bool:
        """Whether it cannot run for want of a name, a module or a file, and so says nothing."""
        outcome = self.outcome
        is_missing = not _MISSING.isdisjoint({outcome.exception, *outcome.bases})
        stops_early = outcome.kind != "hung" and (is_missing or not outcome.frames)
        return self.verdict == "cannot_run" and stops_early


def try_on_the_original(workspace: Workspace, reading: Reading) -> tuple[Sequence[Tried], Names]:
    """Tries the examples on the unchanged code, once for both the search and the planner."""

    def run() -> nullcontext[tuple[Sequence[Tried], Names]]:
        names = Names(workspace)
        return nullcontext((try_examples(workspace, reading, names, NO_CHANGE), names))

    return workspace.keep(("tried examples", reading), run)


def try_examples(workspace: Workspace, reading: Reading, names: Names, patch: Patch) -> list[Tried]:
    """Runs each of the reading's examples, and each guess that may be one."""
    read = (*reading.examples, *reading.guesses)
    examples = _resolved(read, names)
    checked = list(check_examples(workspace, patch, examples)) if examples else []
    returned = {
        _callee(example): check.outcome
        for example, check in zip(examples, checked, strict=True)
        if check.outcome.kind == "returned"
    }
    tried: list[Tried] = []
    for given, example, check in zip(read, examples, checked, strict=True):
        like = check.outcome if check.outcome.kind == "returned" else returned.get(_callee(example))
        is_a_guess = given in reading.guesses
        meant = _meant(workspace, patch, example, check, like, names, is_a_guess)
        if meant is None:
            continue
        exact = _exact(meant.example, check, like)
        if (exact.call, exact.expect.text) != (example.call, example.expect.text):
            (check,) = check_examples(workspace, patch, [exact])
        each = _judged(given, exact, check.met, check.outcome, names)
        if each.verdict == "fails" and meant.doubt:
            each = replace(each, verdict="unsure", doubt=meant.doubt)
        is_guessed = any(
            other.given in reading.guesses and other.given.call == given.call for other in tried
        )
        if not is_a_guess or (each.verdict in ("fails", "unsure") and not is_guessed):
            tried.append(each)
    return tried


def _resolved(examples: Sequence[Example], names: Names) -> tuple[Example, ...]:
    return tuple(
        example.model_copy(update={"call": names.completed(example.call)}) for example in examples
    )


def _callee(example: Example) -> str:
    return callee(expression(example.call.expression) or ast.Pass())


def _meant(
    workspace: Workspace,
    patch: Patch,
    example: Example,
    check: Checked,
    like: Outcome | None,
    names: Names,
    is_a_guess: bool,
) -> Interpretation | None:
    """Interprets the expected result of an example that is not met. None for mere prose."""
    if check.met or not example.is_stated:
        return Interpretation(example)
    doubt = example.doubt
    if is_a_guess and not doubt:
        if (lines := read_lines(example, like)) is None:
            return None
        example, doubt = lines
    meant = (
        read_bare(workspace, patch, example, like, names)
        if example.expect.bare
        else Interpretation(example)
    )
    return Interpretation(meant.example, doubt or meant.doubt)


def _exact(example: Example, check: Checked, like: Outcome | None) -> Example:
    if meaning.only_prints(example, check.outcome):
        return meaning.captured(example)
    if check.met and meaning.has_another_type(example, check.outcome):
        return meaning.by_its_repr(example)
    return meaning.in_its_own_type(example, like)


def _judged(given: Example, example: Example, met: bool, outcome: Outcome, names: Names) -> Tried:
    if met:
        return Tried(example.model_copy(update={"symptom": None}), "works", outcome, given)
    symptom = _symptom(example, outcome, names)
    stays_outside = outcome.kind in ("returned", "raised") and not outcome.functions
    if stays_outside and not example.observed and names.is_foreign(example.call):
        return Tried(example, "foreign", outcome, given)
    if symptom is None:
        return Tried(example, "cannot_run", outcome, given)
    if example.observed:
        return Tried(example, "differs", outcome, given)
    return Tried(example.model_copy(update={"symptom": symptom}), "fails", outcome, given)


def _symptom(example: Example, outcome: Outcome, names: Names) -> Symptom | None:
    """How the example fails. None if that is for some other reason than the reported one."""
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
    unnamed = reported is None or (
        reported.kind == "raises"
        and not (reported.exception and names.is_an_exception(reported.exception))
    )
    other_error = reported and reported.kind == "raises" and example.expect.kind != "finishes"
    return seen if unnamed or other_error else None
