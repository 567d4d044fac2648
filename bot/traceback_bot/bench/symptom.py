"""Turns a fault into a bench's bug: finds a call that shows it, and writes a report on that.

The report is written from what a user could see, and gives no hint of where the fault is. Say that
`mark >= 40` becomes `mark > 40`, deep inside `score`. Comparing both versions on generated calls
finds that `score([40])` gave 80 and now gives 0. The report shows that call and its expected
result, and one call that still works. The other calls are held out for the judge. If only a test of
the suite shows the fault, the report names that test.

Each bug's traits are measured too, such as the distance from the fault to its symptom.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.bench.records import Bug, Traits
from traceback_bot.calls import Outcome, Witness, evaluate, record_evidence
from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.running import EXAMPLE_SECONDS, Input, Version, difference, meets
from traceback_bot.calls.seeds import spread
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Call, Example, Expectation, Ticket
from traceback_bot.domain.trial import Baseline
from traceback_bot.issues.snippets import callee, expression, literal, parse
from traceback_bot.llm.request import estimate_tokens
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.syntax import outline, syntax_error
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test, place_tests

_REPLAYS = 6
_RECORDED_FUNCTIONS = 8

_INPUTS = 300
_HELD_OUT = 40
_LONGEST_CALL = 600
_LONGEST_RESULT = 300


@dataclass(frozen=True)
class Candidate:
    """A fault that may become a bug."""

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


def make_bug(
    workspace: Workspace, baseline: Baseline, candidate: Candidate, seed: int
) -> Bug | None:
    """Makes a bug of a fault; None if it does not parse, changes nothing, or hangs the suite."""
    patch, (file,) = candidate.patch, candidate.patch.files
    if syntax_error(workspace, file, workspace.read(file, patch) or ""):
        return None
    trial = open_engine(workspace, NO_CHANGE, baseline).run(patch)
    if trial.outcome in ("timeout", "error") or "::" not in (trial.failed_test or "::"):
        return None
    if candidate.calls:
        differing = agreeing = list(candidate.calls)
    else:
        differing, agreeing = _explored(workspace, baseline, candidate, seed)
    seen = _reportable(workspace, patch, list(dict.fromkeys([*differing[:6], *agreeing[:6]])))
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
        diff=workspace.diff(patch).decode(errors="replace"),
        function=outline(workspace, file).at(candidate.line).qualname,
        operator=candidate.operator,
        shown=shown,
        held_out=tuple(call for call in calls if call not in [case.call for case in shown]),
    )
    traits = _traits_of(workspace, baseline, bug, failing.buggy if failing else None)
    return bug.model_copy(update={"traits": traits})


def is_conclusive(found: Witness) -> bool:
    """Whether a difference counts against the changed code.

    The original, which is side b, is no authority on out-of-domain inputs, or where it crashes or
    hangs itself.
    """
    return not (found.input.out_of_domain or found.b.crashed or found.b.kind == "hung")


def _explored(
    workspace: Workspace, baseline: Baseline, candidate: Candidate, seed: int
) -> tuple[list[Call], list[Call]]:
    """Public calls on which the versions differ, and agree. Those that people wrote come first."""
    patch = candidate.patch
    comparison = Comparison(
        workspace, patch, NO_CHANGE, files=patch.files, baseline=baseline, seed=seed
    )
    comparison.explore(_INPUTS)
    rng, written = random.Random(f"{seed} {candidate.id}"), set(comparison.seeds.written)
    telling = [each for each in comparison.differences if is_conclusive(each) and not each.hangs]
    # The bug's own function is not preferred: a symptom is wherever a caller sees it.
    telling.sort(key=lambda e: (e.input not in written, e.input.size // 150, rng.random()))
    changed = {each.input for each in comparison.differences}
    same = [
        each
        for each, (_, original) in comparison.results.items()
        if each not in changed and not each.out_of_domain and original.kind == "returned"
    ]
    same.sort(key=lambda each: (each not in written, each.size // 150, rng.random()))
    return [each.call for each in telling], [each.call for each in same]


def _reportable(workspace: Workspace, patch: Patch, calls: list[Call]) -> list[_Seen]:
    """Those of the calls that a person could put in a report, and that repeat."""
    calls = [call for call in calls if len(call.setup + call.expression) < _LONGEST_CALL]
    # A statement, such as `cache[1] = 2`, has no result to print.
    calls = [call for call in calls if call.expression != "None" and expression(call.expression)]
    both = [evaluate(workspace, side, calls * 2, generated=True) for side in (NO_CHANGE, patch)]
    seen, originals = [], {}
    for number, call in enumerate(calls):
        (original, again), (buggy, buggy_again) = (side[number :: len(calls)] for side in both)
        repeats = (original.describe(), buggy.describe()) == (
            again.describe(),
            buggy_again.describe(),
        )
        expect = _expectation(original)
        if expect and repeats and buggy.kind in ("returned", "raised") and _is_short(buggy):
            seen.append(_Seen(Example(call=call, expect=expect), buggy, not meets(expect, buggy)))
            originals[Input(call.setup, call.expression)] = original
    steady = Version(workspace, NO_CHANGE).repeating(
        originals, deep=False, alone=True, seconds=EXAMPLE_SECONDS
    )
    return [each for each, given in zip(seen, originals, strict=True) if given in steady]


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
    """The name of the function that an example is about, for the report's title."""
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
    body = f"{_script(first)}\n\nOutput:\n\n```text\n{got}\n```\n\n{_expected(first)}"
    for example in working:
        body += f"\n\nThis one is fine:\n\n{_script(example)}\n\n{_expected(example)}"
    return Ticket(title=f"{_subject(first)} {fault}", body=body)


def _script(example: Example) -> str:
    code = f"{example.call.setup}\nprint(repr({example.call.expression}))".strip()
    return f"````python\n{code}\n````" if "```" in code else f"```python\n{code}\n```"


def _expected(example: Example) -> str:
    if example.expect.kind == "raises":
        return f"It should raise `{example.expect.text}`."
    return f"Expected output:\n\n```text\n{example.expect.text}\n```"


def _traits_of(
    workspace: Workspace, baseline: Baseline, bug: Bug, symptom: Outcome | None
) -> Traits:
    """Measures how hard and how fair a bug is. `symptom` is what its reported call does."""
    (file,) = bug.patch.files
    places = symptom.functions if symptom else ()
    entered = list(
        dict.fromkeys(outline(workspace, f, bug.patch).at(line) for f, line, _ in places)
    )
    entered = [function for function in entered if function.kind in ("function", "method")]
    own = [f for f in outline(workspace, file, bug.patch).functions if f.qualname == bug.function]
    code = "".join(workspace.read(name) or "" for name in {file, *(f.file for f in entered)})
    symptom_in = _where_it_shows(workspace, bug, symptom, entered)
    replayed, exceptions = _replay(workspace, bug)
    return Traits(
        visible=symptom is not None,
        names_its_bug=_names_its_bug(bug),
        evidence_empty=not _evidence(
            workspace, baseline, bug, entered[:_RECORDED_FUNCTIONS] or own
        ),
        fits_prompt=estimate_tokens(code) <= workspace.settings.prompt_tokens,
        symptom_in=symptom_in,
        path=_path(bug.function, [function.qualname for function in entered], symptom_in),
        replayed=replayed,
        replay_exceptions=exceptions,
    )


def _names_its_bug(bug: Bug) -> bool:
    names = [part for part in bug.function.split(".") if not part.startswith(("__", "<"))]
    text = "\n".join([bug.ticket.title, bug.ticket.body, *bug.ticket.tests])
    return bool(names) and bool(re.search(rf"(?:\b|_){re.escape(names[-1])}\b", text))


def _where_it_shows(
    workspace: Workspace, bug: Bug, symptom: Outcome | None, entered: list[Definition]
) -> str:
    """The function that raises, or else the one whose result the report prints."""
    if symptom is None or not entered:
        return ""
    if symptom.frames:
        file, line, _ = symptom.frames[-1]
        return outline(workspace, file, bug.patch).at(line).qualname
    words = re.findall(r"\w+", bug.shown[0].call.expression)
    called = (f for word in words for f in entered if f.name == word)
    return next(called, next((f for f in entered if f.name != "__init__"), entered[0])).qualname


def _path(start: str, entered: list[str], end: str) -> tuple[str, ...]:
    """The bug's function, those first entered after it, and the one where the symptom shows."""
    if not end or start not in entered:
        return ()
    if start == end:
        return (start,)
    later = entered[entered.index(start) + 1 :]
    return (start, *(later[: later.index(end)] if end in later else later), end)


def _evidence(
    workspace: Workspace, baseline: Baseline, bug: Bug, functions: list[Definition]
) -> str:
    """What the `recorded` arm would be given."""
    patch, tests = bug.patch, bug.ticket.tests
    if not tests:
        code = example_as_test("test_symptom", bug.shown[:1])
        near = bug.patch.files[0]
        added, tests = place_tests(
            workspace, patch, code, near=near, role="done_test", baseline=baseline
        )
        patch += added
    return record_evidence(workspace, patch, tests[0], functions)


def _replay(workspace: Workspace, bug: Bug) -> tuple[int, tuple[str, ...]]:
    """Runs each call twice in fresh processes. Gives their number, and why any did not repeat."""
    calls = [*(example.call for example in bug.shown), *spread(bug.held_out, _REPLAYS)]
    inputs = [Input(call.setup, call.expression) for call in calls]
    runs = Version(workspace, NO_CHANGE).run(inputs * 2, alone=True, purity=True, seconds=2)
    exceptions = []
    for first, second in zip(runs, runs[len(inputs) :], strict=False):
        if {first.kind, second.kind} & {"unmeasured", "hung"}:
            exceptions.append(first.message or second.message or "runs out of time")
        elif difference(first, second, exact=True) is not None:
            exceptions.append(first.impure or second.impure or "unexplained")
    return len(inputs), tuple(exceptions)
