"""Finds how a change shows, and writes its report from that alone."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.bench.judge import is_telling
from traceback_bot.bench.records import Bug
from traceback_bot.bench.traits import traits_of
from traceback_bot.calls import Outcome, evaluate
from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.examples import meets
from traceback_bot.calls.seeds import spread
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Call, Example, Expectation, Ticket
from traceback_bot.domain.trial import Baseline
from traceback_bot.issues.snippets import callee, expression, literal, parse
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline, syntax_error

_INPUTS = 300
_HELD_OUT = 40
_LONGEST_CALL = 600
_LONGEST_RESULT = 300


@dataclass(frozen=True)
class Candidate:
    id: str
    patch: Patch
    line: int
    operator: str
    calls: Sequence[Call] = ()  # where given, the symptom is one of these


@dataclass(frozen=True)
class _Seen:
    example: Example
    buggy: Outcome
    fails: bool


def make_bug(lab: Lab, baseline: Baseline, candidate: Candidate, seed: int) -> Bug | None:
    """None unless the change parses and changes behaviour. One that hangs the suite is left out."""
    patch, (file,) = candidate.patch, candidate.patch.files
    if syntax_error(lab, file, lab.read(file, patch) or ""):
        return None
    trial = open_engine(lab, NO_CHANGE, baseline).run(patch)
    if trial.outcome in ("timeout", "error") or "::" not in (trial.failed_test or "::"):
        return None
    if candidate.calls:
        differing = agreeing = list(candidate.calls)
    else:
        differing, agreeing = _explored(lab, baseline, candidate, seed)
    seen = _looked_at(lab, patch, list(dict.fromkeys([*differing[:6], *agreeing[:6]])))
    failing = next((each for each in seen if each.fails), None)
    if failing:
        subject = _subject(failing.example)
        working = [each for each in seen if not each.fails and _subject(each.example) == subject]
        shown = tuple(each.example for each in (failing, *working[:1]))
        ticket = _report(failing.buggy, shown)
    elif trial.failed_test:
        shown, ticket = (), Ticket(title="A test fails", tests=(trial.failed_test,))
    else:
        return None
    calls = dict.fromkeys([*spread(differing, _HELD_OUT), *spread(agreeing, _HELD_OUT // 2)])
    bug = Bug(
        id=candidate.id,
        ticket=ticket,
        patch=patch,
        diff=lab.diff(patch).decode(errors="replace"),
        function=outline(lab, file).at(candidate.line).qualname,
        operator=candidate.operator,
        shown=shown,
        held_out=tuple(call for call in calls if call not in [case.call for case in shown]),
    )
    traits = traits_of(lab, baseline, bug, failing.buggy if failing else None)
    return bug.model_copy(update={"traits": traits})


def _explored(
    lab: Lab, baseline: Baseline, candidate: Candidate, seed: int
) -> tuple[list[Call], list[Call]]:
    """Public calls on which the versions differ, and agree. Those that people wrote come first."""
    patch = candidate.patch
    comparison = Comparison(lab, patch, NO_CHANGE, files=patch.files, baseline=baseline, seed=seed)
    comparison.explore(_INPUTS)
    rng, written = random.Random(f"{seed} {candidate.id}"), set(comparison.seeds.written)
    telling = [each for each in comparison.differences if is_telling(each) and not each.hangs]
    # The bug's own function is not preferred: a symptom is wherever a caller sees it.
    telling.sort(key=lambda e: (e.input not in written, e.input.size // 150, rng.random()))
    changed = {each.input for each in comparison.differences}
    same = [
        each
        for each, (_, original) in comparison.results.items()
        if each not in changed and not each.odd and original.kind == "returned"
    ]
    same.sort(key=lambda each: (each not in written, each.size // 150, rng.random()))
    return [each.call for each in telling], [each.call for each in same]


def _looked_at(lab: Lab, patch: Patch, calls: list[Call]) -> list[_Seen]:
    """Those of the calls that a person could put in a report, and that repeat."""
    calls = [call for call in calls if len(call.setup + call.expression) < _LONGEST_CALL]
    # A statement, such as `cache[1] = 2`, has no result to print.
    calls = [call for call in calls if call.expression != "None" and expression(call.expression)]
    both = [evaluate(lab, side, calls * 2, generated=True) for side in (NO_CHANGE, patch)]
    seen = []
    for number, call in enumerate(calls):
        (original, again), (buggy, buggy_again) = (side[number :: len(calls)] for side in both)
        repeats = (original.describe(), buggy.describe()) == (
            again.describe(),
            buggy_again.describe(),
        )
        expect = _expectation(original)
        if expect and repeats and buggy.kind in ("returned", "raised") and _is_short(buggy):
            seen.append(_Seen(Example(call=call, expect=expect), buggy, not meets(expect, buggy)))
    return seen


def _expectation(original: Outcome) -> Expectation | None:
    if original.kind == "raised":
        usable = original.deliberate and not original.in_setup
        return Expectation(kind="raises", text=original.exception or "") if usable else None
    readable = literal(original.text) or ("<" not in original.text and "..." not in original.text)
    usable = original.kind == "returned" and bool(readable) and _is_short(original)
    return Expectation(kind="value", text=original.text) if usable else None


def _is_short(outcome: Outcome) -> bool:
    return len(outcome.text) < _LONGEST_RESULT and not {"\n", "`"} & set(outcome.text)


def _subject(example: Example) -> str:
    whole = parse(example.call.setup)
    for tree in (expression(example.call.expression), *reversed(whole.body if whole else [])):
        if tree and (name := callee(tree)):
            return name
    return "A call"


def _report(buggy: Outcome, shown: Sequence[Example]) -> Ticket:
    first, *working = shown
    if buggy.kind == "raised":
        fault = f"raises {buggy.exception}"
        message = " ".join(buggy.message.replace("`", "'").split())[:_LONGEST_RESULT]
        got = f"Traceback (most recent call last):\n  ...\n{buggy.exception}: {message}"
    else:
        fault, got = "gives a wrong result", buggy.text
    body = f"{_script(first)}\n\nOutput:\n\n```text\n{got}\n```\n\n{_wish(first)}"
    for example in working:
        body += f"\n\nThis one is fine:\n\n{_script(example)}\n\n{_wish(example)}"
    return Ticket(title=f"{_subject(first)} {fault}", body=body)


def _script(example: Example) -> str:
    code = f"{example.call.setup}\nprint(repr({example.call.expression}))".strip()
    return f"````python\n{code}\n````" if "```" in code else f"```python\n{code}\n```"


def _wish(example: Example) -> str:
    if example.expect.kind == "raises":
        return f"It should raise `{example.expect.text}`."
    return f"Expected output:\n\n```text\n{example.expect.text}\n```"
