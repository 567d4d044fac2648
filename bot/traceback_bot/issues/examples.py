"""Decides which steps of a report become examples, and what each may be held to.

A result that someone asks for is always an example. One that the report only shows may be a working
case or one more wrong result, so it counts only where the rest of the report says which.
"""

import ast
import re
from typing import NamedTuple

from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Call, Example, Expectation, Symptom, Unused
from traceback_bot.issues import words
from traceback_bot.issues.files import in_a_temporary_folder
from traceback_bot.issues.slicing import call_for
from traceback_bot.issues.snippets import canonical, has_blank, likeness, operand, parse
from traceback_bot.issues.steps import Step
from traceback_bot.issues.targets import from_output, is_shown
from traceback_bot.issues.timeline import THE_REST, Timeline, differ
from traceback_bot.issues.unused import AMBIGUOUS, BLANK, as_unused

_MAX_EXAMPLES = 100

_FINISHES = Expectation(kind="finishes")
_LIKELIER_BY = 0.1


class Found(NamedTuple):
    examples: tuple[Example, ...]
    guesses: tuple[Example, ...]
    open_calls: tuple[Call, ...]  # those for which the report gives no expected result
    unused: tuple[Unused, ...]


def examples_of(timeline: Timeline, prose: str) -> Found:
    """Sorts the timeline's steps into examples, guesses and calls with no expected result.

    Every step that is expected to give something ends among the examples or the unused.
    """
    steps = [step for step in timeline.steps if step.is_watched or step.suspect]
    asked_for = [step for step in steps if step.is_answer or not step.shows_a_version]
    steps = asked_for or steps or timeline.candidates()
    corrected = [step for step in steps if step.expect and _is_corrected(step)]
    stated: dict[Call, list[Example]] = {}
    results = {step.expect.text.strip("'\"") for step in steps if step.expect}
    # A value that names no call may only repeat what the report says of one elsewhere.
    unused = [
        each
        for each in timeline.unused
        if not (each.why == AMBIGUOUS and each.result.strip("'\"") in results)
    ]
    open_calls: list[tuple[bool, Call]] = []
    guesses: list[Example] = []
    timeline.files.take_written(timeline.steps)
    by_worth = sorted(steps, key=lambda s: (not s.is_answer, not _is_corrected(s), not s.expect))
    worth_it = set(by_worth[:_MAX_EXAMPLES])
    if beyond := [step.turn for step in by_worth[_MAX_EXAMPLES:] if step.expect]:
        why = f"only {_MAX_EXAMPLES} examples are kept"
        unused.append(Unused(text=THE_REST, why=why, turn=max(beyond)))
    for step in (step for step in steps if step in worth_it and step.expression):
        call = _call(step, timeline)
        expect, observed = _expectation(step, corrected, timeline, prose)
        tentative = expect is None and _is_a_doctest(step, timeline, prose)
        expect = from_output(step.shown or "", step) if tentative else expect
        if expect is None or tentative or not expect.asserts_result:
            whole = _call(_unchecked(step), timeline) if step.check else call
            guesses += _guesses(step, whole)
            open_calls[:0] = (
                [] if step.approved else [(step.goes_wrong or bool(step.expect), whole)]
            )
        for wanted in filter(None, (step.expect, step.contested) if step.contested else [expect]):
            example = Example(
                call=call,
                expect=wanted,
                symptom=_symptom(step),
                origin="answer" if step.is_answer else "report",
                quote="\n".join(dict.fromkeys(filter(str.strip, step.quotes))),
                observed=observed,
                tentative=tentative,
                turn=step.turn if step.is_answer else 0,
            )
            stated.setdefault(call, []).append(example)
    chosen = [_one_of(statements) for statements in stated.values()]
    likeliest_first = sorted(open_calls, key=lambda entry: not entry[0])
    is_answered = any(
        step.is_answer and step.expect.asserts_result for step in steps if step.expect
    )
    return Found(
        examples=tuple(each for each in chosen if isinstance(each, Example)),
        guesses=() if is_answered else tuple(dict.fromkeys(guesses)),
        open_calls=tuple(dict.fromkeys(call for _, call in likeliest_first)),
        unused=(*unused, *(each for each in chosen if isinstance(each, Unused))),
    )


def _is_corrected(step: Step) -> bool:
    differs = step.expect and step.shown is not None and not is_shown(step.expect.text, step)
    return bool(differs) or step.goes_wrong


def _call(step: Step, timeline: Timeline) -> Call:
    files = timeline.files.contents
    return in_a_temporary_folder(call_for(step, timeline.steps, files), files)


def _expectation(
    step: Step, corrected: list[Step], timeline: Timeline, prose: str
) -> tuple[Expectation | None, bool]:
    """What the step is held to, and whether that is only what the reporter saw."""
    if step.contested:
        return None, False
    if step.expect:
        return step.expect, False
    if step.symptom and step.symptom.kind != "wrong_result":
        if step.approved and step.symptom.exception:
            return Expectation(kind="raises", text=step.symptom.exception), True
        # Beside a call that should raise, one that does raise is the model to follow.
        wants_error = timeline.wants_some_error or any(
            other.expect and other.expect.kind == "raises" for other in corrected
        )
        is_contrast = bool(corrected) and all(other.symptom is None for other in corrected)
        unclear = step.symptom.kind == "raises" and (wants_error or is_contrast)
        return (None if unclear else _FINISHES), False
    if step.shown is None or step.suspect:
        return None, False
    if step.approved or _stands(step, corrected, timeline, prose):
        return from_output(step.shown, step), True
    return None, False


def _stands(step: Step, corrected: list[Step], timeline: Timeline, prose: str) -> bool:
    """Whether a result that nobody remarks on is shown as the working case.

    It could as well be one more wrong result, so it must be another try of the faulty call that
    does not look like the fault.
    """
    crashed = [other for other in timeline.steps if other.symptom and not other.approved]
    siblings = [
        other
        for other in (*corrected, *crashed)
        if other.callee == step.callee and other.key not in step.key and other.block == step.block
    ]
    if not siblings or not step.callee or any(is_shown(step.shown or "", o) for o in siblings):
        return False
    wrong = siblings[0]
    if wrong.expect and is_shown(wrong.expect.text, step):
        return True
    if wrong.shown is None:  # it crashes or hangs, and this one does not
        return True
    shape = _shape(step.shown or "")
    wanted = _shape(wrong.expect.text if wrong.expect else "")
    lean = likeness(shape, wanted) - likeness(shape, _shape(wrong.shown))
    if abs(lean) > _LIKELIER_BY:
        return lean > 0
    comes_first = timeline.steps.index(step) < timeline.steps.index(wrong)
    return comes_first and not words.MORE_WRONG.search(prose)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text).replace('"', "'")


def _is_a_doctest(step: Step, timeline: Timeline, prose: str) -> bool:
    """Whether the step's output may be the wish itself.

    That is so in a session under a title that states a wish, in a report with no complaint.
    """
    if step.display != "repr" or step.shown is None or step.comment:
        return False
    title, _, body = prose.partition("\n")
    complains = words.COMPLAINT.search(prose) or words.stance_of(body) == "observed"
    troubled = any(other.goes_wrong or other.expect for other in timeline.steps)
    wishes = not words.WISHES.isdisjoint(title.lower().split())
    return wishes and not (complains or troubled or step.block in timeline.observed_blocks)


def _unchecked(step: Step) -> Step:
    step.check = ""
    return step


def _guesses(step: Step, call: Call) -> list[Example]:
    symptom = step.symptom or Symptom(shown=step.shown and canonical(step.shown))
    return [
        Example(
            call=call,
            expect=expect,
            symptom=symptom,
            quote="\n".join([*step.quotes, expect.text]),
            doubt=doubt,
        )
        for expect, doubt in step.guesses
    ]


def _symptom(step: Step) -> Symptom | None:
    if step.approved or not _is_corrected(step):
        return None
    if step.expect and step.symptom and step.symptom.exception == step.expect.text:
        return None
    return step.symptom or Symptom(shown=step.shown and canonical(step.shown))


def _one_of(statements: list[Example]) -> Example | Unused:
    """Picks what counts of all that is said of one call.

    The latest answer wins, and then a wish over an output.
    """

    def rank(example: Example) -> tuple[int, bool]:
        return example.turn, example.is_stated and example.expect.kind != "finishes"

    first = max(statements, key=rank)
    call, blank = first.call, f"assert {operand(first.call.expression)} == ..."
    for other in statements:
        if rank(other) == rank(first) and rank(first)[1] and differ(first.expect, other.expect):
            also = quoted(other.expect.text or "True")
            return as_unused(first, f"the same call is also expected to give {also}", blank)
    if first.is_stated and has_blank(parse(f"{call.setup}\n({call.expression})") or ast.Pass()):
        claim = as_unused(first, BLANK)
        snippet = f"assert {claim.text}" if first.expect.kind in ("value", "holds") else claim.text
        return as_unused(first, BLANK, f"{call.setup}\n{snippet}".lstrip())
    return first
