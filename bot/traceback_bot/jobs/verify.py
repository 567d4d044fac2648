"""`verify`: the checks of `fix`, on a change that someone else wrote."""

from functools import partial

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.ticket import Example, Reading
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.baseline import establish_baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.defining import given_examples
from traceback_bot.jobs.holding_out import hold_out
from traceback_bot.jobs.strength import audit_change
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.testrun import warm_up
from traceback_bot.verify.bounds import out_of_bounds
from traceback_bot.verify.change import Change, read_change
from traceback_bot.verify.review import Review, review_tests

_MUTANTS_A_LINE = 2
_MOST_LINES_FOR_RIVALS = 20  # no small patch is a rival to a larger change


def run_verify(context: JobContext) -> None:
    lab, base = context.lab, context.request.base
    assert base
    commit = context.step(
        "prepare", "base", "Reading the change", str, lambda: lab.merge_base(base)
    )
    context.report(base=commit)
    change = read_change(lab, commit)
    lab.not_checked.extend(change.caveats)
    context.learn(change=change.kind)
    if change.kind == "nothing":
        return
    warm_up(lab, 2)
    lab.prove_isolation(change.sources)
    if lab.settings.allow:
        context.learn(out_of_bounds=out_of_bounds(lab, change.to_old_source))

    earlier = _baseline_of_base(context, change)
    compare = partial(review_tests, lab, change, earlier)
    review = context.step("baseline", "review", "Running the tests on the change", Review, compare)
    context.learn(
        done_test=review.done_test, regression=review.regression, weakened=review.weakened
    )
    troubled = {entry.test for entry in earlier.set_aside}
    context.report(set_aside=tuple(e for e in review.baseline.set_aside if e.test in troubled))
    if change.kind == "tests" or not review.baseline.passed:
        return

    answers = given_examples(context)
    if change.kind == "code":
        _hold_out(context, change, review, answers)
    held_out = context.evidence.held_out
    in_doubt = review.regression.broken or (held_out and (held_out.failures or held_out.disputes))
    audit_change(
        context,
        before=change.to_old_source,
        after=NO_CHANGE,
        files=change.sources,
        baseline=review.baseline,
        close=context.request.close_gaps and not in_doubt,
        examples=answers,
    )


def _baseline_of_base(context: JobContext, change: Change) -> Baseline:
    try:
        return establish_baseline(context, change.to_base, mutants=_MUTANTS_A_LINE * change.lines)
    except Blocked as blocked:  # the change may be what mends it
        context.lab.not_checked.append(f"The base's tests could not be run. {blocked.message}")
        return Baseline(passed=())


def _hold_out(
    context: JobContext, change: Change, review: Review, answers: tuple[Example, ...]
) -> None:
    tests = review.done_test.tests if review.done_test else ()
    brief = RepairBrief(
        reading=Reading(text=""),
        test_patch=change.to_old_source,
        tests=tests,
        failure=review.failure,
        examples=answers,
        baseline=review.baseline,
    )
    rivals = bool(tests) and change.lines <= _MOST_LINES_FOR_RIVALS and not review.needs_new_names
    # The author never saw a reviewer's answers, so they serve as sealed cases.
    context.learn(held_out=hold_out(context, "change", brief, change.forward, answers, rivals))
