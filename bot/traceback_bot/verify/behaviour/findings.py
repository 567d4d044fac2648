"""Turns a difference into a finding: a sentence, and tests that are tried on both versions.

The finding's test asserts the old behaviour. It is a module of its own, beside the test that it
came from, so its patch applies to the old and the new code alike. A behaviour change also gets a
test of the new behaviour, for a person who says that it was intended.
"""

from dataclasses import dataclass
from functools import partial

from traceback_bot.domain.finding import Drift, Finding, HeldOutFailure, finding
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import clipped
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import Change, Difference
from traceback_bot.scenarios.scope import Scope, adding_file
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.tasks import side_by_side
from traceback_bot.verify.behaviour.accounting import Cause
from traceback_bot.verify.reproduced import hang_timeout
from traceback_bot.writing import name_for_difference, place_beside
from traceback_bot.writing.restyle import format_code, requote

_WIDTH = 160
_CONTEXT = 30  # characters


@dataclass(frozen=True)
class Shown:
    """A difference in words, and as a test if one could be written."""

    difference: Difference
    drift: Drift
    test: witness.Written | None
    cause: Cause | None = None
    is_bug: bool = False
    change: Change | None = None  # the view that is asserted
    as_now: witness.Written | None = None  # a test of the new behaviour


@dataclass(frozen=True)
class Trial:
    """What became of a difference when its test was run for real."""

    stands: bool
    is_noise: bool = False  # it came from the order of a set
    test: str | None = None
    patch: str | None = None
    intended_patch: str | None = None


def show(
    comparison: Comparison,
    found: Difference,
    cause: Cause | None = None,
    change: Change | None = None,
) -> Shown:
    """Puts a difference in words and as a test. `change` is the view to assert, if it matters."""
    change = change or witness.shown_change(found)
    function = cause.function.partition("|")[2].replace("<locals>", "") if cause else ""
    name = witness.identifier(["test", function or "behaviour", "is", "as", "before"])
    test = witness.as_test(comparison, found, change, name)
    if test:
        call = "; ".join([*test.story[-3:], test.subject])
    else:
        texts, step = comparison.step_texts(found.scenario), found.old.step
        call = texts[step] if step >= 0 else f"the fixtures of {found.scenario.test}"
        call = change.view.rpartition("\n")[2].replace("{}", call) if change else call
    old, new = _where_they_differ(*(_result(found, change, side) for side in ("old", "new")))
    return Shown(found, Drift(call=call, before=old, after=new), test, cause, change=change)


def _result(found: Difference, change: Change | None, side: str) -> str:
    error = getattr(found, side).error
    if error and (found.errors_differ or change is None):
        if error.is_hang:
            return "does not finish"
        return f"raises {error.name}: {error.message}".removesuffix(": ")
    if change and getattr(change, side):
        return str(getattr(change, side))
    return str(getattr(found, side).views.get("{}", "a result"))


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """Cuts both texts to length. Of a long start that they share, only the first words stay."""
    shared = next((n for n, c in enumerate(old) if new[n : n + 1] != c), len(old))
    if shared > _WIDTH - _CONTEXT and old != new:
        old, new = (f"{text[:_CONTEXT]}...{text[shared - _CONTEXT :]}" for text in (old, new))
    return _one_line(old), _one_line(new)


def _one_line(text: str) -> str:
    return clipped(text.replace("\n", " "), _WIDTH)


def asserting_the_new(comparison: Comparison, shown: Shown) -> witness.Written | None:
    """Writes the test that pins what the new code does."""
    found, change = shown.difference.reversed(), shown.change
    is_of_a_view = change and not found.errors_differ
    view = Change(change.view, change.new, change.old) if change and is_of_a_view else None
    view = view or witness.shown_change(found)
    draft = witness.as_test(comparison, found, view, "test")
    if draft is None:
        return None
    name = name_for_difference(found, view, draft.subject, "\n".join(draft.story))
    return witness.as_test(comparison, found, view, name)


def try_for_real(scope: Scope, shown: Shown, answerable: bool = True) -> Trial:
    """Runs the written test on both versions, in fresh processes with another hash seed.

    The difference stands if the test passes on the old code and fails on the new, or if no test
    could be written or run. If it is `answerable`, the test of the new behaviour is tried too.
    """
    now = _intended_patch(scope, shown) if answerable else None
    if shown.test is None:
        return Trial(stands=True, intended_patch=now)
    adding, test = _as_a_module(scope, shown, shown.test)
    old, new = _on_both(scope, adding, test)
    if passing := next((each for each in old.passed if each in new.failed), None):
        return Trial(True, test=passing, patch=_diff(scope, adding), intended_patch=now)
    if old.passed or any(each.exception == "AssertionError" for each in old.failures.values()):
        is_noise = not old.passed and bool(_run(scope, scope.before + adding, test, 0).passed)
        return Trial(False, is_noise=is_noise)
    # The module does not stand alone, which says nothing of the difference.
    return Trial(stands=True, intended_patch=now)


def _intended_patch(scope: Scope, shown: Shown) -> str | None:
    """A diff that adds a test of the new behaviour, if one passes on the new code alone.

    It goes beside the test that it was made from if it can stand there, or else in a module.
    """
    if (written := shown.as_now) is None:
        return None
    ways = [_as_a_module(scope, shown, written)]
    if written.alone:
        origin, why = shown.difference.scenario.test, "Pins a change that was said to be intended."
        adding, tests = place_beside(
            scope.workspace, scope.after, written.alone, test=origin, why=why
        )
        ways[:0] = [(adding, test) for test in tests]
    for adding, test in ways:
        old, new = _on_both(scope, adding, test)
        if new.passed and not new.failed and not old.passed:
            return _diff(scope, adding)
    return None


def _as_a_module(scope: Scope, shown: Shown, written: witness.Written) -> tuple[Patch, str]:
    workspace, beside = scope.workspace, shown.difference.scenario.test.partition("::")[0]
    file = scope.new_test_file(written.name.rpartition("::")[2], beside)
    host = workspace.read(beside, scope.after) or ""
    text = requote(written.text, "'" if host.count("'") > host.count('"') else '"')
    return adding_file(file, format_code(workspace, text, file)), f"{file}::{written.name}"


def _on_both(scope: Scope, adding: Patch, test: str) -> list[SuiteRun]:
    runs = (partial(_run, scope, version + adding, test) for version in (scope.before, scope.after))
    return side_by_side(scope.workspace, *runs)


def _run(scope: Scope, patch: Patch, test: str, hash_seed: int = 1) -> SuiteRun:
    limit = hang_timeout(scope.baseline)
    return run_suite(
        scope.workspace, patch, [test], timeout=limit, offline=True, hash_seed=hash_seed
    )


def _diff(scope: Scope, adding: Patch) -> str:
    return scope.workspace.diff(adding, on=scope.after).decode(errors="replace")


def as_finding(scope: Scope, shown: Shown, trial: Trial) -> Finding:
    """Makes the finding. Its id comes from the cause, so that it is the same in a later run."""
    assert shown.cause
    function = scope.affected.get(shown.cause.function)
    file, line = (
        (function.file, scope.line_in(function)) if function else scope.first_changed_line()
    )
    return finding(
        "likely_bug" if shown.is_bug else "behaviour_change",
        sentence(shown),
        about=" ".join([*shown.cause[:3], *sorted(shown.cause.path)]),
        file=file,
        line=line,
        test=trial.test,
        patch=trial.patch,
    ).model_copy(update={"intended_patch": trial.intended_patch})


def finding_id(scope: Scope, shown: Shown) -> str:
    return as_finding(scope, shown, Trial(stands=True)).id


def sentence(shown: Shown) -> str:
    """Says what happened, as in: After `cart.add(2)`, `cart.total` was 5, and is now 9."""
    drift = shown.drift
    subject = shown.test.subject if shown.test else drift.call
    lead = drift.call.removesuffix(subject).removesuffix("; ")
    start = f"After `{_one_line(lead)}`, " if lead else ""
    if varied := [name for name, _ in shown.difference.scenario.fixtures]:
        start = f"With other data in `{varied[0]}`, " + start[:1].lower() + start[1:]
    was = (
        drift.before.replace("raises", "raised", 1)
        if drift.before.startswith("raises ")
        else f"was {drift.before}"
    )
    is_act = drift.after.startswith(("raises ", "does not"))
    now = f"now {drift.after}" if is_act else f"is now {drift.after}"
    return f"{start}`{_one_line(subject)}` {was}, and {now}."


def as_failure(shown: Shown, found: Finding) -> HeldOutFailure:
    error, drift = shown.difference.new.error, shown.drift
    return HeldOutFailure(
        kind="new_hang" if error and error.is_hang else "new_crash",
        message=found.message,
        call=drift.call,
        expected=drift.before,
        actual=drift.after,
    )
