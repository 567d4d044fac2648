"""Runs each method that can run, and says which did."""

from collections.abc import Callable, Sequence

from traceback_bot.calls.comparison import Comparison
from traceback_bot.domain.held_out import HeldOut, Method
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.verify.held_out.doubts import find_doubts
from traceback_bot.verify.held_out.drift import drift_table, new_failures, not_covered, unreached
from traceback_bot.verify.held_out.red_tests import RedTests
from traceback_bot.verify.held_out.rivals import find_disputes
from traceback_bot.verify.held_out.sealed import check_sealed
from traceback_bot.verify.held_out.special_casing import find_special_casing
from traceback_bot.verify.held_out.twins import unrepaired_twin
from traceback_bot.workspace.lab import Lab

_NO_SANDBOX = "Drift and rivals were not measured: generated inputs run only in a sandbox."


def check_held_out(
    lab: Lab,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    tests: Sequence[str],
    shown: Sequence[Example],
    sealed: Sequence[Example],
    find_rivals: Callable[[], Sequence[Patch]],
    baseline: Baseline,
) -> HeldOut:
    """`tests` are the done-tests, and each rival goes on top of `before`.

    Rivals are dear to find, so none are sought for a change that has failed already.
    """
    files = [file for file in files if lab.kind(file) == "source"]
    cases = check_sealed(lab, before, after, files, sealed)
    special = find_special_casing(lab, before, after, files, shown)
    result = HeldOut(
        ran=cases.reached > 0,
        failures=(*cases.failures, *special.failures),
        methods=_methods(sealed=bool(sealed)),
        sealed_cases=cases.reached,
        doubts=special.doubts,
        not_checked=cases.not_checked,
    )
    if result.failures:
        return result
    if not lab.may_run_generated:
        notes = {"doubts": (*result.doubts, _NO_SANDBOX)}
        return result.model_copy(update={**notes, "not_checked": (*cases.not_checked, _NO_SANDBOX)})

    known = [*shown, *sealed]
    comparison = Comparison(
        lab,
        before,
        after,
        files=files,
        calls=[example.call for example in known],
        done_tests=tests,
        baseline=baseline,
        seed=lab.settings.seed,
    )
    comparison.explore()
    if not shown:  # the done-tests are someone's own, and their literals are known only now
        special = find_special_casing(lab, before, after, files, (), comparison)
    crashes, crash_doubts = new_failures(comparison, known)
    failures = (*crashes, *special.failures)
    red = RedTests(lab, before, after, baseline)
    rivals = () if failures else find_rivals()
    compared = bool(comparison.results and rivals)
    disputes, standing = find_disputes(comparison, rivals, known, red) if compared else ((), 0)
    doubts = [*special.doubts, *crash_doubts]
    if not failures and not disputes:
        twin = unrepaired_twin(lab, before, after, files) if tests or shown else None
        doubts += filter(None, [red.doubt(rivals, comparison.seeds, known), twin])
        doubts += find_doubts(comparison, tests, len(shown), baseline, red)
    return HeldOut(
        ran=result.ran or bool(comparison.results),
        failures=failures,
        disputes=disputes,
        drift=drift_table(comparison),
        methods=_methods(bool(sealed), bool(comparison.results), compared),
        sealed_cases=cases.reached,
        inputs=len(comparison.results),
        unreached=unreached(comparison),
        rivals=standing,
        doubts=tuple(doubts),
        not_checked=(*cases.not_checked, *not_covered(comparison)),
    )


def _methods(sealed: bool, drift: bool = False, rivals: bool = False) -> tuple[Method, ...]:
    ran: dict[Method, bool] = {"sealed": sealed, "drift": drift, "rivals": rivals}
    return (*(method for method in ran if ran[method]), "special_casing")
