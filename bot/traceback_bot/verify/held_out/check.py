"""The held-out check: what a change does on inputs that its author never saw.

A patch can pass every test that it was shown, and be wrong. Say that a factor went from 22 to 23 by
mistake, and that a patch adds the difference back inside a `min(..., 25)` elsewhere. Its results
are right until the clamp is reached. Four methods look for such lucky passes:

    sealed          Calls whose results were fixed before any patch existed (this file).
    special_casing  New code that recognises the example or the test run (`doubts`).
    drift           Old and new code on varied tests (`behaviour`) and on generated calls (`drift`).
    rivals          Other patches that pass the same tests, and give other answers (`rivals`).

They give failures, which count against the change; disputes, which become a question; and doubts,
which only keep it from Verified. No gap test is ever used, as it pins whatever the patch does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from traceback_bot.calls import Checked, check_examples
from traceback_bot.calls.comparison import INPUTS, Comparison
from traceback_bot.calls.witness import call_text
from traceback_bot.domain.finding import Dispute, HeldOut, HeldOutFailure, Method
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example, Expectation
from traceback_bot.verify.behaviour.check import ChangeToCheck, check_behaviour
from traceback_bot.verify.held_out.doubts import (
    find_doubts,
    find_special_casing,
    same_crash,
    unrepaired_clone,
)
from traceback_bot.verify.held_out.drift import RedTests, drift_table, new_failures, stopped_calls
from traceback_bot.verify.held_out.rivals import fault_elsewhere, find_disputes
from traceback_bot.verify.held_out.support import open_question, without_new_conditions
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace


@dataclass(frozen=True)
class _SealedCases:
    failures: tuple[HeldOutFailure, ...] = ()
    reached: int = 0  # those that ran changed code and say what its result should be
    not_checked: tuple[str, ...] = ()


def check_change(workspace: Workspace, change: ChangeToCheck) -> HeldOut:
    """Checks the sealed cases and looks for special-casing, and then compares behaviour."""
    source = _source_only(workspace, change)
    cases = _check_sealed(workspace, source)
    special = find_special_casing(workspace, source)
    failures = (*cases.failures, *special.failures)
    found = HeldOut() if failures else check_behaviour(workspace, change)
    update = {
        "ran": found.ran or cases.reached > 0,
        "failures": failures or found.failures,
        "methods": _methods(bool(change.sealed), found.ran),
        "sealed_cases": cases.reached,
        "doubts": special.doubts,
        "not_checked": (*cases.not_checked, *found.not_checked),
    }
    return found.model_copy(update=update)


def check_rivals(
    workspace: Workspace,
    change: ChangeToCheck,
    found: HeldOut,
    find_rivals: Callable[[], Sequence[Patch]],
    *,
    with_doubts: bool = True,
    is_fitted: bool = False,
    inputs: int = INPUTS,
) -> HeldOut:
    """Adds what direct calls show to what `check_change` has `found`: crashes, rivals and doubts.

    Each rival goes on top of the old code. Rivals are dear to find, so none are sought for a change
    that has failed already. `is_fitted` says that a search found the change by trial and error.
    `inputs` are generated for each changed function, beside those that tests and examples have.
    """
    if found.failures or not workspace.may_run_generated:
        return found
    change, known = _source_only(workspace, change), change.examples
    comparison = Comparison(
        workspace,
        change.before,
        change.after,
        files=change.files,
        calls=[example.call for example in known],
        done_tests=change.tests,
        baseline=change.baseline,
        seed=workspace.seed_for(change.files, change.after),
    )
    comparison.explore(inputs)
    if is_fitted:
        comparison.empty_values()
    # With no examples the done-tests are someone's own, and their literals are known only now.
    special = find_special_casing(workspace, change, None if change.shown else comparison)
    failures = (*new_failures(comparison, known), *special.failures)

    red = RedTests(workspace, change)
    rivals = () if failures else find_rivals()
    compared = bool(comparison.results and rivals)
    disputes, standing = find_disputes(comparison, rivals, known, red) if compared else ((), 0)

    doubts, unfinished = list(special.doubts), []
    if with_doubts and not failures:
        clone = unrepaired_clone(workspace, change) if change.tests or change.shown else None
        unfinished = list(filter(None, [clone, same_crash(comparison)]))
        doubts += unfinished
    if with_doubts and not failures and not disputes:
        doubts += filter(None, [red.doubt(rivals, comparison.seeds, known)])
        doubts += find_doubts(comparison, change, red)
    if is_fitted and not failures and not disputes:
        if wider := without_new_conditions(workspace, change):
            disputes, _ = find_disputes(comparison, wider, known, red, everywhere=True)
        if not disputes and (question := open_question(comparison, change, red, found.beyond)):
            disputes = (question,)
        if not disputes and not doubts:
            doubts += filter(None, [fault_elsewhere(comparison, rivals, known, red)])

    drift = {row.call: row for row in (*drift_table(comparison), *found.drift)}
    update = {
        "failures": failures,
        "disputes": disputes,
        "drift": tuple(drift.values()),
        "methods": _methods(bool(change.sealed), "drift" in found.methods, compared),
        "inputs": found.inputs + len(comparison.results),
        "rivals": standing,
        "doubts": tuple(doubts),
        "unfinished": tuple(unfinished),
        "not_checked": (*found.not_checked, *(stopped_calls(comparison) if with_doubts else ())),
    }
    return found.model_copy(update=update)


def _source_only(workspace: Versions, change: ChangeToCheck) -> ChangeToCheck:
    return replace(change, files=[f for f in change.files if workspace.kind(f) == "source"])


def _methods(sealed: bool, drift: bool = False, rivals: bool = False) -> tuple[Method, ...]:
    ran: dict[Method, bool] = {"sealed": sealed, "drift": drift, "rivals": rivals}
    return (*(method for method in ran if ran[method]), "special_casing")


def _check_sealed(workspace: Workspace, change: ChangeToCheck) -> _SealedCases:
    """Runs the sealed cases: a report's spare examples, or a planner's cases.

    The first that fails is spent. The repairer sees it from then on, so it is no longer held out.
    """
    before, after, files, sealed = change.before, change.after, change.files, change.sealed
    checked = list(zip(sealed, check_examples(workspace, after, sealed), strict=True))
    measured = [(case, result) for case, result in checked if result.outcome.kind != "unmeasured"]
    changed = changed_functions(workspace, before, after, files) if sealed else ()
    failures = [_failure(case, result) for case, result in measured if not result.met]
    return _SealedCases(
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


def unsure_questions(
    workspace: Workspace, after: Patch, cases: Sequence[Example]
) -> tuple[Dispute, ...]:
    """Asks about each case that the planner was unsure of, and that the patch fails."""
    return tuple(
        as_question(_failure(case, result), "as a model guessed")
        for case, result in zip(cases, check_examples(workspace, after, cases), strict=True)
        if not result.met and result.outcome.kind != "unmeasured"
    )


def as_question(failure: HeldOutFailure, source: str) -> Dispute:
    """Asks which result is right. `source` is a clause on where the expected one comes from."""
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
