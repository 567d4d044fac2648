"""`verify`: the checks of `fix`, on a change that someone else wrote.

The most telling checks come first: the suite, the project's other callers, then behaviour and
mutants. Rival patches are dear and seldom raise a question, so they are sought last, and only for a
change that would otherwise be Verified.
"""

from functools import partial

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.phrases import some
from traceback_bot.domain.result import WeakenedTest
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
from traceback_bot.verify.callers import broken_callers
from traceback_bot.verify.change import Change, files_to_watch, read_change, refuse_oversize
from traceback_bot.verify.lost_kills import lost_kills
from traceback_bot.verify.review import Review, review_of_a_dead_suite, review_tests
from traceback_bot.workspace.versions import WayBack

_MOST_LINES_FOR_RIVALS = 20  # no small patch is a rival to a larger change


def run_verify(context: JobContext) -> None:
    lab, base = context.lab, context.request.base
    assert base
    commit = context.step(
        "prepare", "base", "Reading the change", str, lambda: lab.merge_base(base)
    )
    context.report(base=commit)
    way_back = lab.way_back(commit)
    if not way_back.files and not way_back.not_undone:
        context.learn(change="nothing")
        return
    change, now, review = _run_the_tests(context, way_back)
    if not now.passed:
        return
    if change.kind in ("code", "new_code"):
        _check_the_code(context, change, now, review)
    _look_for_lost_kills(context, change, now, review)


def _run_the_tests(context: JobContext, way_back: WayBack) -> tuple[Change, Baseline, Review]:
    lab = context.lab
    refuse_oversize(lab, way_back)
    lab.watched = files_to_watch(lab, way_back)
    warm_up(lab, 2)
    lab.prove_isolation(file for file in way_back.files if lab.kind(file) == "source")
    try:
        now = establish_baseline(context, "suite with the change")
        change = read_change(lab, way_back, now)
        compare = partial(review_tests, lab, change, now)
    except Blocked as blocked:
        now = Baseline(passed=())
        change = read_change(lab, way_back, now)
        compare = partial(review_of_a_dead_suite, lab, change, blocked)
    lab.not_checked.extend(change.caveats)
    review = context.step(
        "baseline", "against the base", "Comparing with the base", Review, compare
    )
    regression = review.regression
    if way_back.unseen:
        unsure = (
            f"The submodule {some(way_back.unseen)} changed, and the checkout lacks one side of it;"
            " run `git submodule update --init`, and fetch its history."
        )
        regression = regression.model_copy(update={"unsure": unsure})
    context.learn(
        change=change.kind,
        done_test=review.done_test,
        regression=regression,
        weakened=review.weakened,
        out_of_bounds=out_of_bounds(lab, change.to_old_source) if lab.settings.allow else None,
    )
    blamed = {*regression.broken, *regression.born_failing}
    context.report(
        tests_passed=len(review.earlier.passed),
        set_aside=tuple(entry for entry in now.set_aside if entry.test not in blamed),
    )
    return change, now, review


def _check_the_code(context: JobContext, change: Change, now: Baseline, review: Review) -> None:
    lab, files = context.lab, (*change.sources, *change.data)
    look = partial(broken_callers, lab, change.to_old_source, NO_CHANGE, files, now)
    text = "Checking the code that no test runs"
    callers = context.step("baseline", "callers", text, tuple[Finding, ...], look)
    context.learn(broken_callers=callers)
    answers = given_examples(context)
    if change.kind == "code":
        _hold_out(context, change, now, review, answers)
    held_out = context.evidence.held_out
    in_doubt = review.regression.broken or (held_out and (held_out.failures or held_out.disputes))
    audit_change(
        context,
        before=change.to_old_source,
        after=NO_CHANGE,
        files=change.sources,
        baseline=now,
        close=context.request.close_gaps and not in_doubt and not context.evidence.unused_examples,
        examples=answers,
    )


def _look_for_lost_kills(
    context: JobContext, change: Change, now: Baseline, review: Review
) -> None:
    if not change.to_old_tests:
        return
    look = partial(lost_kills, context.lab, change, review.earlier, now)
    text = "Looking for faults that only the old tests notice"
    regression = context.evidence.regression
    assert regression
    cut_short = {"unsure": "Time ran out before the old and the new tests were compared."}
    context.learn(regression=regression.model_copy(update=cut_short))
    lost = context.step("baseline", "lost kills", text, tuple[WeakenedTest, ...], look)
    known = {test.id for test in review.weakened}
    weakened = (*review.weakened, *(test for test in lost if test.id not in known))
    context.learn(regression=regression, weakened=weakened)


def _hold_out(
    context: JobContext, change: Change, now: Baseline, review: Review, answers: tuple[Example, ...]
) -> None:
    tests = review.done_test.tests if review.done_test else ()
    brief = RepairBrief(
        reading=Reading(text=""),
        test_patch=change.to_old_source,
        tests=tests,
        failure=review.failure,
        examples=answers,
        baseline=now,
    )
    rivals = bool(tests) and change.lines <= _MOST_LINES_FOR_RIVALS and not review.needs_new_names
    # The author never saw a reviewer's answers, so they serve as sealed cases.
    context.learn(held_out=hold_out(context, "change", brief, change.forward, answers, rivals))
