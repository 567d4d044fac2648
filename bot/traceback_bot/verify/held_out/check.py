"""Runs each method that can run, and says which did."""

from collections.abc import Callable, Sequence

from traceback_bot.calls.comparison import INPUTS, Comparison
from traceback_bot.domain.finding import HeldOut, Method
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.verify.behaviour import check_behaviour
from traceback_bot.verify.held_out.doubts import (
    find_doubts,
    find_special_casing,
    same_crash,
    unrepaired_twin,
)
from traceback_bot.verify.held_out.drift import RedTests, drift_table, new_failures, stopped_calls
from traceback_bot.verify.held_out.rivals import find_disputes, is_supported, question_about
from traceback_bot.verify.held_out.sealed import check_sealed
from traceback_bot.workspace.workspace import Workspace


def check_change(
    workspace: Workspace,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    tests: Sequence[str],
    shown: Sequence[Example],
    sealed: Sequence[Example],
    baseline: Baseline,
    is_one_case: bool = False,
    suggested: str = "",
    intended: Sequence[str] = (),
) -> HeldOut:
    """Checks the sealed cases and looks for special-casing, and then compares behaviour."""
    source = [file for file in files if workspace.kind(file) == "source"]
    cases = check_sealed(workspace, before, after, source, sealed)
    special = find_special_casing(workspace, before, after, source, shown)
    failures = (*cases.failures, *special.failures)
    found = HeldOut()
    if not failures:
        found = check_behaviour(
            workspace,
            before=before,
            after=after,
            files=files,
            own_tests=tests,
            examples=[*shown, *sealed],
            baseline=baseline,
            is_one_case=is_one_case,
            suggested=suggested,
            intended=intended,
        )
    update = {
        "ran": found.ran or cases.reached > 0,
        "failures": failures or found.failures,
        "methods": _methods(bool(sealed), found.ran),
        "sealed_cases": cases.reached,
        "doubts": special.doubts,
        "not_checked": (*cases.not_checked, *found.not_checked),
    }
    return found.model_copy(update=update)


def check_rivals(
    workspace: Workspace,
    found: HeldOut,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    tests: Sequence[str],
    shown: Sequence[Example],
    sealed: Sequence[Example],
    find_rivals: Callable[[], Sequence[Patch]],
    baseline: Baseline,
    with_doubts: bool = True,
    is_fitted: bool = False,
    inputs: int = INPUTS,
) -> HeldOut:
    """Adds what direct calls show to what `check_change` has `found`: crashes, rivals and doubts.

    Each rival goes on top of `before`. Rivals are dear to find, so none are sought for a change
    that has failed already. `is_fitted` says that a search found the change by trial and error.
    `inputs` are generated for each changed function, beside those that tests and examples have.
    """
    if found.failures or not workspace.may_run_generated:
        return found
    files, known = [file for file in files if workspace.kind(file) == "source"], [*shown, *sealed]
    comparison = Comparison(
        workspace,
        before,
        after,
        files=files,
        calls=[example.call for example in known],
        done_tests=tests,
        baseline=baseline,
        seed=workspace.seed_for(files, after),
    )
    comparison.explore(inputs)
    # With no examples the done-tests are someone's own, and their literals are known only now.
    special = find_special_casing(
        workspace, before, after, files, shown, None if shown else comparison
    )
    failures = (*new_failures(comparison, known), *special.failures)
    red = RedTests(workspace, before, after, baseline)
    rivals = () if failures else find_rivals()
    compared = bool(comparison.results and rivals)
    disputes, standing = find_disputes(comparison, rivals, known, red) if compared else ((), 0)
    doubts, unfinished = list(special.doubts), []
    if with_doubts and not failures:
        twin = unrepaired_twin(workspace, before, after, files) if tests or shown else None
        unfinished = list(filter(None, [twin, same_crash(comparison)]))
        doubts += unfinished
    if with_doubts and not failures and not disputes:
        doubts += filter(None, [red.doubt(rivals, comparison.seeds, known)])
        doubts += find_doubts(comparison, tests, baseline, red)
    if is_fitted and found.beyond and not failures and not disputes:
        repaired = [test for test in red.repaired if test not in tests]
        first = [case.call for case in shown[:1]]
        answers = [case for case in shown if case.origin == "answer" and case.call not in first]
        if not is_supported(
            workspace, before, after, files, [*sealed, *answers], repaired, baseline
        ):
            disputes = (question_about(found.beyond),)
    drift = {row.call: row for row in (*drift_table(comparison), *found.drift)}
    update = {
        "failures": failures,
        "disputes": disputes,
        "drift": tuple(drift.values()),
        "methods": _methods(bool(sealed), "drift" in found.methods, compared),
        "inputs": found.inputs + len(comparison.results),
        "rivals": standing,
        "doubts": tuple(doubts),
        "unfinished": tuple(unfinished),
        "not_checked": (*found.not_checked, *(stopped_calls(comparison) if with_doubts else ())),
    }
    return found.model_copy(update=update)


def _methods(sealed: bool, drift: bool = False, rivals: bool = False) -> tuple[Method, ...]:
    ran: dict[Method, bool] = {"sealed": sealed, "drift": drift, "rivals": rivals}
    return (*(method for method in ran if ran[method]), "special_casing")
