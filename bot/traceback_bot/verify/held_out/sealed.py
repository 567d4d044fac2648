"""Cases whose expected results were fixed before any patch existed."""

from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.calls import Checked, check_examples
from traceback_bot.calls.witness import call_text
from traceback_bot.domain.finding import Dispute, HeldOutFailure
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example, Expectation
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.workspace import Workspace


@dataclass(frozen=True)
class SealedCases:
    failures: tuple[HeldOutFailure, ...] = ()
    reached: int = 0  # those that ran changed code and say what its result should be
    not_checked: tuple[str, ...] = ()


def check_sealed(
    workspace: Workspace,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    sealed: Sequence[Example],
) -> SealedCases:
    checked = list(zip(sealed, check_examples(workspace, after, sealed), strict=True))
    measured = [(case, result) for case, result in checked if result.outcome.kind != "unmeasured"]
    changed = changed_functions(workspace, before, after, files) if sealed else ()
    failures = [_failure(case, result) for case, result in measured if not result.met]
    return SealedCases(
        # Only the first is spent, so that the others can judge the next attempt.
        failures=tuple(failures[:1]),
        reached=sum(
            case.expect.asserts_result and _enters(result, changed) for case, result in measured
        ),
        not_checked=tuple(
            f"The sealed case `{call_text(case.call)}` was {result.outcome.describe()}."
            for case, result in checked
            if result.outcome.kind == "unmeasured"
        ),
    )


def unsure_questions(
    workspace: Workspace, after: Patch, cases: Sequence[Example]
) -> tuple[Dispute, ...]:
    """One for each case that the planner was unsure of, and that the patch fails."""
    return tuple(
        as_question(_failure(case, result), "as a model guessed")
        for case, result in zip(cases, check_examples(workspace, after, cases), strict=True)
        if not result.met and result.outcome.kind != "unmeasured"
    )


def as_question(failure: HeldOutFailure, source: str) -> Dispute:
    """`source` is a clause that says where the expected result comes from."""
    return Dispute(
        call=failure.call,
        ours=failure.actual,
        theirs=failure.expected,
        rival="",
        question=(
            f"What should `{failure.call}` give: {failure.actual}, as with this patch, or"
            f" {failure.expected}, {source}?"
        ),
        snippet=f"{failure.call} == <expected>",
    )


def _enters(result: Checked, changed: Sequence[Definition]) -> bool:
    return any(
        file == each.file and (each.kind == "module" or line in each.lines)
        for file, line, _ in result.outcome.functions
        for each in changed
    )


def _failure(case: Example, result: Checked) -> HeldOutFailure:
    call, expected, outcome = call_text(case.call), _expected(case.expect), result.outcome
    prints = case.expect.kind == "prints" and outcome.kind == "returned"
    actual = repr(outcome.shown) if prints else outcome.describe()
    return HeldOutFailure(
        kind="sealed_case",
        message=f"A sealed case fails: `{call}` should give {expected}, not {actual:.200}.",
        call=call,
        expected=expected,
        actual=actual[:2000],
        example=case,
    )


def _expected(expect: Expectation) -> str:
    words = {"holds": "True", "finishes": "a result", "prints": repr(expect.text)}
    return words.get(expect.kind, expect.text)
