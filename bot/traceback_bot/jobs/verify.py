"""`verify`: the checks of `fix`, on a change that someone else wrote.

The most telling checks come first: the suite, the project's other callers, then behaviour and
mutants. Rival patches are dear and seldom raise a question, so they are sought last, and only for
a tiny change that would otherwise be Verified.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from traceback_bot.domain.errors import Blocked, Broken, LimitReached
from traceback_bot.domain.evidence import findings_from
from traceback_bot.domain.finding import LABELS, Finding, HeldOut
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.result import IntendedChange, WeakenedTest
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import some
from traceback_bot.domain.ticket import Example, Reading
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext, establish_baseline
from traceback_bot.jobs.define_done import given_examples
from traceback_bot.jobs.held_out import against_rivals
from traceback_bot.jobs.status import decide
from traceback_bot.jobs.strength import audit_change
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.testrun import warm_up
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.callers import broken_callers
from traceback_bot.verify.candidate import out_of_bounds
from traceback_bot.verify.change import Change, files_to_watch, read_change, refuse_oversize
from traceback_bot.verify.held_out.check import check_change
from traceback_bot.verify.review import Review, review_of_a_dead_suite, review_tests
from traceback_bot.verify.weakened import lost_kills
from traceback_bot.workspace.versions import WayBack
from traceback_bot.workspace.workspace import Workspace

_MOST_ANNOUNCED = 5
_MOST_LINES_FOR_SPECIAL_CASING = 20  # such as a branch for the test's own input
_MOST_LINES_FOR_RIVALS = 4  # no small patch is a rival to a larger change
_INPUTS_FOR_RIVALS = 400
_NO_TIME_FOR_RIVALS = "Time ran out before other patches that pass the same tests were sought."


def run_verify(context: JobContext) -> None:
    workspace, base = context.workspace, context.request.base
    assert base
    commit = context.step(
        "prepare", "base", "Reading the change", str, lambda: workspace.merge_base(base)
    )
    context.report(base=commit)
    way_back = workspace.way_back(commit)
    if not way_back.files and not way_back.not_undone:
        context.learn(change="nothing")
        given_examples(context)
        return
    change, now, review = _run_the_tests(context, way_back)
    answers = given_examples(context)
    if not now.passed:
        return
    _check_callers(context, change, now)
    _announce_findings(context)
    if change.kind in ("code", "data"):
        _compare_behaviour(context, change, now, review, answers)
        _announce_findings(context)
    if change.kind in ("code", "new_code"):
        _audit(context, change, now, answers)
        _announce_findings(context)
    _look_for_lost_kills(context, change, now, review)
    if change.kind == "code":
        _look_for_rivals(context, change, now, review, answers)


def _announce_findings(context: JobContext) -> None:
    """Tells whoever is watching of the first findings, while the slower checks go on."""
    for each in findings_from(context.evidence, ())[:_MOST_ANNOUNCED]:
        context.note(f"{LABELS[each.kind]}: {each.message}")


def _run_the_tests(context: JobContext, way_back: WayBack) -> tuple[Change, Baseline, Review]:
    """Runs the suite on the change, sorts the changed files, and compares with the base."""
    workspace = context.workspace
    refuse_oversize(workspace, way_back)
    workspace.watched = files_to_watch(workspace, way_back)
    warm_up(workspace, 2)
    workspace.prove_isolation(file for file in way_back.files if workspace.kind(file) == "source")
    try:
        now = establish_baseline(context, "suite with the change")
        change = read_change(workspace, way_back, now)
        compare = partial(review_tests, workspace, change, now)
    except Blocked as blocked:
        now = Baseline(passed=())
        change = read_change(workspace, way_back, now)
        compare = partial(review_of_a_dead_suite, workspace, change, blocked)
    workspace.not_checked.extend(change.caveats)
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
        out_of_bounds=out_of_bounds(workspace, change.to_old_source)
        if workspace.settings.allow
        else None,
    )
    blamed = {*regression.broken, *regression.born_failing}
    context.report(
        tests_passed=len(review.earlier.passed),
        intended_changes=review.intended,
        set_aside=tuple(entry for entry in now.set_aside if entry.test not in blamed),
    )
    return change, now, review


def _check_callers(context: JobContext, change: Change, now: Baseline) -> None:
    if change.kind != "inert" and change.to_old_source:
        look = partial(broken_callers, context.workspace, change.to_old_source, NO_CHANGE, now)
        text = "Checking the code that no test runs"
        with _unsure_meanwhile(context, "Time ran out before the other callers were checked."):
            found = context.step("baseline", "callers", text, tuple[Finding, ...], look)
        context.learn(broken_callers=found)


def _compare_behaviour(
    context: JobContext, change: Change, now: Baseline, review: Review, answers: tuple[Example, ...]
) -> None:
    tests = review.done_test.tests if review.done_test else ()
    to_check = ChangeToCheck(
        before=change.to_old_source,
        after=NO_CHANGE,
        files=(*change.sources, *change.data),
        tests=tests,
        shown=(),
        sealed=answers,  # the author never saw a reviewer's answers
        baseline=now,
        suggested=_scenarios_from_a_model(context, change, now, tests),
        intended=context.request.intended,
    )
    text = "Comparing the old code with the new on varied tests"
    check = partial(check_change, context.workspace, to_check)
    found = context.step("held_out", "behaviour", text, HeldOut, check)
    context.learn(held_out=found)
    settled = (
        IntendedChange(detail=each.message, finding=each.id, patch=each.intended_patch)
        for each in found.intended
    )
    context.report(intended_changes=(*review.intended, *settled))


def _scenarios_from_a_model(
    context: JobContext, change: Change, now: Baseline, tests: tuple[str, ...]
) -> str:
    """A test module, if a model is named. The check goes on without one that does not answer."""
    workspace = context.workspace
    if not context.settings.model_for("planner") or not workspace.may_run_generated:
        return ""
    from traceback_bot.repair.model.proposer import ModelProposer
    from traceback_bot.repair.model.scenario_writer import ScenarioBrief

    def ask() -> str:
        ticket, base = context.ticket, context.learnt.fields["base"]
        said = "\n\n".join(
            filter(None, [ticket.title, ticket.body, workspace.messages_since(base)])
        )
        model = ModelProposer(workspace, context.ledger)
        return model.write_scenarios(
            ScenarioBrief(change.to_old_source, change.forward, said, tests, now)
        )

    try:
        return context.step("held_out", "scenarios", "Asking for scenarios", str, ask)
    except (LimitReached, Blocked, Broken) as halt:
        workspace.clock.check()
        workspace.not_checked.append(f"The model added no scenarios. {halt.message}")
        return ""


def _audit(
    context: JobContext, change: Change, now: Baseline, answers: tuple[Example, ...]
) -> None:
    audit_change(
        context,
        before=change.to_old_source,
        after=NO_CHANGE,
        files=change.sources,
        baseline=now,
        close=context.request.close_gaps and not context.evidence.is_in_doubt,
        examples=answers,
    )


def _look_for_lost_kills(
    context: JobContext, change: Change, now: Baseline, review: Review
) -> None:
    if not change.to_old_tests:
        return
    look = partial(lost_kills, context.workspace, change, review.earlier, now)
    text = "Looking for faults that only the old tests notice"
    with _unsure_meanwhile(context, "Time ran out before the old and new tests were compared."):
        lost = context.step("baseline", "lost kills", text, tuple[WeakenedTest, ...], look)
    known = {test.id for test in review.weakened}
    context.learn(weakened=(*review.weakened, *(test for test in lost if test.id not in known)))


@contextmanager
def _unsure_meanwhile(context: JobContext, why: str) -> Iterator[None]:
    """Keeps the run from Verified if it ends inside the block."""
    regression = context.evidence.regression
    context.learn(regression=regression and regression.model_copy(update={"unsure": why}))
    yield
    context.learn(regression=regression)


def _look_for_rivals(
    context: JobContext, change: Change, now: Baseline, review: Review, answers: tuple[Example, ...]
) -> None:
    """Looks for special-casing and rivals, in a small change that would otherwise be Verified."""
    found, workspace = context.evidence.held_out, context.workspace
    is_small = change.lines <= _MOST_LINES_FOR_SPECIAL_CASING and not review.needs_new_names
    is_verified = decide("verify", context.evidence).status is Status.VERIFIED
    if not (found and review.done_test and is_small and is_verified):
        return
    brief = RepairBrief(
        reading=Reading(text=""),
        test_patch=change.to_old_source,
        tests=review.done_test.tests,
        failure=review.failure,
        examples=answers,
        baseline=now,
    )
    has_rivals = change.lines <= _MOST_LINES_FOR_RIVALS
    if not has_rivals and not _shares_a_literal(workspace, change, review.done_test.tests):
        return
    look = partial(
        against_rivals,
        workspace,
        found,
        brief,
        change.forward,
        answers,
        with_doubts=False,
        with_rivals=has_rivals,
        inputs=_INPUTS_FOR_RIVALS * has_rivals,
    )
    text = "Looking for other ways to pass the same tests"
    context.learn(held_out=found.model_copy(update={"blind": (_NO_TIME_FOR_RIVALS,)}))
    context.learn(held_out=context.step("held_out", "rivals", text, HeldOut, look))


def _shares_a_literal(workspace: Workspace, change: Change, tests: tuple[str, ...]) -> bool:
    """Whether the change adds a literal that its tests have, as special-casing would."""

    def literals(files: Iterable[str], patch: Patch) -> Counter[object]:
        found = (
            workspace.ask("syntax.test_layout.literals", text=workspace.read(file, patch) or "")
            for file in files
        )
        return Counter(value for each in found for value in (*each["numbers"], *each["texts"]))

    added = literals(change.sources, NO_CHANGE) - literals(change.sources, change.to_old_source)
    tested = literals({test.partition("::")[0] for test in tests}, NO_CHANGE)
    return any(value in tested for value in added if value not in (0, 1, ""))
