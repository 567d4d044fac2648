"""Measures a bug, and how fair a question it is."""

import re

from traceback_bot.bench.records import Bug, Traits
from traceback_bot.calls import Outcome, record_evidence
from traceback_bot.calls.outcome import Input, difference
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.version import Version
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.trial import Baseline
from traceback_bot.llm.tokens import estimate_tokens
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline
from traceback_bot.writing import example_as_test, place_tests

_REPLAYS = 6
_RECORDED_FUNCTIONS = 8


def traits_of(lab: Lab, baseline: Baseline, bug: Bug, symptom: Outcome | None) -> Traits:
    """`symptom` is what the reported call does with the bug in place."""
    (file,) = bug.patch.files
    places = symptom.functions if symptom else ()
    entered = list(dict.fromkeys(outline(lab, f, bug.patch).at(line) for f, line, _ in places))
    entered = [function for function in entered if function.kind in ("function", "method")]
    own = [f for f in outline(lab, file, bug.patch).functions if f.qualname == bug.function]
    code = "".join(lab.read(name) or "" for name in {file, *(f.file for f in entered)})
    symptom_in = _where_it_shows(lab, bug, symptom, entered)
    replayed, exceptions = _replay(lab, bug)
    return Traits(
        visible=symptom is not None,
        names_its_bug=_names_its_bug(bug),
        evidence_empty=not _evidence(lab, baseline, bug, entered[:_RECORDED_FUNCTIONS] or own),
        fits_prompt=estimate_tokens(code) <= lab.settings.prompt_tokens,
        symptom_in=symptom_in,
        path=_path(bug.function, [function.qualname for function in entered], symptom_in),
        replayed=replayed,
        replay_exceptions=exceptions,
    )


def _names_its_bug(bug: Bug) -> bool:
    names = [part for part in bug.function.split(".") if not part.startswith(("__", "<"))]
    text = "\n".join([bug.ticket.title, bug.ticket.body, *bug.ticket.tests])
    return bool(names) and bool(re.search(rf"(?:\b|_){re.escape(names[-1])}\b", text))


def _where_it_shows(lab: Lab, bug: Bug, symptom: Outcome | None, entered: list[Definition]) -> str:
    """The function that raises, or else the one whose result the report prints."""
    if symptom is None or not entered:
        return ""
    if symptom.frames:
        file, line, _ = symptom.frames[-1]
        return outline(lab, file, bug.patch).at(line).qualname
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


def _evidence(lab: Lab, baseline: Baseline, bug: Bug, functions: list[Definition]) -> str:
    """What the `recorded` arm would be given."""
    patch, tests = bug.patch, bug.ticket.tests
    if not tests:
        code = example_as_test("test_symptom", bug.shown[:1])
        near = bug.patch.files[0]
        added, tests = place_tests(lab, patch, code, near=near, role="done_test", baseline=baseline)
        patch += added
    return record_evidence(lab, patch, tests[0], functions)


def _replay(lab: Lab, bug: Bug) -> tuple[int, tuple[str, ...]]:
    """Each call twice, in processes that ran nothing else."""
    calls = [*(example.call for example in bug.shown), *spread(bug.held_out, _REPLAYS)]
    inputs = [Input(call.setup, call.expression) for call in calls]
    runs = Version(lab, NO_CHANGE).run(inputs * 2, alone=True, purity=True, seconds=2)
    exceptions = []
    for first, second in zip(runs, runs[len(inputs) :], strict=False):
        if {first.kind, second.kind} & {"unmeasured", "hung"}:
            exceptions.append(first.message or second.message or "runs out of time")
        elif difference(first, second, exact=True) is not None:
            exceptions.append(first.impure or second.impure or "unexplained")
    return len(inputs), tuple(exceptions)
