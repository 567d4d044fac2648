"""Runs calls that someone wrote, each in a process of its own."""

import ast
from collections.abc import Sequence

from traceback_bot.calls.outcome import Outcome
from traceback_bot.calls.version import NO_SANDBOX
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import ProbeDied

EXAMPLE_SECONDS = 4.0  # of CPU time, imports included


class Checked(Frozen):
    met: bool
    outcome: Outcome


def evaluate(
    lab: Lab,
    patch: Patch,
    calls: Sequence[Call],
    *,
    generated: bool,
    seconds: float = EXAMPLE_SECONDS,
    with_lines: bool = False,
) -> tuple[Outcome, ...]:
    """A generated call needs a sandbox, and is stopped if it writes, spawns or connects."""
    if not calls or (generated and not lab.may_run_generated):
        return (Outcome(kind="unmeasured", message=NO_SANDBOX),) * len(calls)
    with lab.tree(patch) as tree, lab.probe(tree, offline=generated) as probe:
        try:
            reports = probe.ask(
                "values.run",
                calls=[(call.setup, call.expression) for call in calls],
                options={
                    "seconds": seconds,
                    "guarded": generated,
                    "alone": True,
                    "lines": with_lines,
                },
                texts={},
                spots=[],
            )
        except ProbeDied:
            return (Outcome(kind="unmeasured", message="ends the process"),) * len(calls)
    return tuple(Outcome.model_validate(report) for report in reports)


def check_examples(lab: Lab, patch: Patch, examples: Sequence[Example]) -> tuple[Checked, ...]:
    """Only the calls enter the process: code under test cannot read what is expected of it."""
    outcomes = evaluate(lab, patch, [example.call for example in examples], generated=False)
    return tuple(
        Checked(met=meets(example.expect, outcome), outcome=outcome)
        for example, outcome in zip(examples, outcomes, strict=True)
    )


def meets(expect: Expectation, outcome: Outcome) -> bool:
    if expect.kind == "raises":
        name = expect.text.rpartition(".")[2]
        return not outcome.in_setup and name in (outcome.exception, *outcome.bases)
    if outcome.kind != "returned":
        return False
    if expect.kind == "holds":
        return outcome.truthy
    if expect.kind == "prints":
        printed = outcome.printed if outcome.text == "None" and outcome.printed else outcome.shown
        return _lines(expect.text) == _lines(printed)
    if expect.kind == "value":
        return _lines(expect.text) == _lines(outcome.text) or _equal(expect.text, outcome.literal)
    return True


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip("\n").rstrip().split("\n")]


def _equal(expected: str, actual: str) -> bool:
    try:
        return bool(ast.literal_eval(expected.strip()) == ast.literal_eval(actual))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False
