"""`fix`: baseline, define done, repair, held-out check, audit, close gaps.

If the repair loop accepts no patch, the best of those that it refused may still be offered, with
what speaks against it.
"""

from dataclasses import replace
from functools import partial

from traceback_bot.domain.errors import Blocked, Halt, LimitReached
from traceback_bot.domain.finding import HeldOut, HeldOutFailure
from traceback_bot.domain.proposal import Proposal
from traceback_bot.domain.text import some
from traceback_bot.domain.ticket import KEEP, OUTDATED
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext, establish_baseline
from traceback_bot.jobs.define_done import account_for_examples, define_done
from traceback_bot.jobs.held_out import hold_out
from traceback_bot.jobs.proposers import Team
from traceback_bot.jobs.repair_loop import Candidate, Move, RepairLoop, adopt
from traceback_bot.jobs.strength import audit_change
from traceback_bot.testrun import open_engine, warm_up
from traceback_bot.verify.candidate import split_repair
from traceback_bot.verify.held_out.check import as_question
from traceback_bot.verify.test_code import function_of
from traceback_bot.workspace.workspace import Workspace

_MOST_PINNING_TESTS = 4  # a patch that breaks more test functions than this is simply wrong


def run_fix(context: JobContext) -> None:
    workspace = context.workspace
    team = Team(context)
    loop = RepairLoop(context, team, team.repairer())
    warm_up(workspace, 2)
    context.withdraw()
    packages = _top_packages(workspace)
    workspace.prove_isolation([f"{package}__init__.py" for package in packages])
    baseline = establish_baseline(context)
    candidate = _repair(loop, baseline)
    patch = adopt(context, candidate)
    loop.report(chosen=candidate)

    files = split_repair(workspace, candidate.tried.patch)[0].files
    workspace.prove_isolation([file for file in files if not file.startswith(packages)])
    broken = candidate.tried.attempt.broken_tests
    examples = (*candidate.brief.examples, *candidate.sealed)
    account_for_examples(context, f"examples {len(loop.attempts)}", patch, examples)
    audit_change(
        context,
        before=candidate.goal.plan.patch,
        after=patch,
        files=files,
        baseline=candidate.goal.baseline.without(broken),
        # A gap test pins whatever the patch does, so it would lock a wrong patch in.
        close=not context.evidence.is_in_doubt,
        examples=examples,
    )


def _top_packages(workspace: Workspace) -> tuple[str, ...]:
    """The folders of the top-level packages. If one is isolated, so are its modules."""
    inits = [file for file in workspace.source_files() if file.endswith("/__init__.py")]
    tops = [file for file in inits if "." not in (workspace.module_name(file) or ".")]
    return tuple(file.removesuffix("__init__.py") for file in tops)


def _repair(loop: RepairLoop, baseline: Baseline) -> Candidate:
    """Defines done and runs the repair loop. If that stalls, it does both once more."""
    context, team = loop.context, loop.team
    try:
        ended = loop.run(define_done(context, team, baseline))
        if isinstance(ended, Move) and ended.action == "plan_again":
            context.note(f"Planning again, because {ended.why}.")
            goal = define_done(context, team, baseline, given_up=(ended.steering,))
            ended = loop.run(goal, ended.steering, planned_again=True)
        if isinstance(ended, Candidate):
            return ended
        limit = _gave_up(loop, ended)
    except LimitReached as reached:
        if reached.reason in ("time_limit", "shared_limit"):
            raise
        limit = reached
    if candidate := _best_remaining(loop):
        return candidate
    raise _why_none(loop, limit)


def _gave_up(loop: RepairLoop, move: Move) -> LimitReached:
    if not loop.team.traits("repairer").runs_out:
        return LimitReached("no_progress", f"The repair was given up, because {move.why}.")
    found = "every patch that it found was wrong elsewhere" if loop.attempts else "found no patch"
    ending = f"The search ended, and {found}" if loop.attempts else f"The search {found}"
    return LimitReached(
        "no_repair", f"The bug is reproduced. {ending}; a model may do better (--model)."
    )


def _best_remaining(loop: RepairLoop) -> Candidate | None:
    """The best refused patch that is worth a person's look."""
    return (
        _sent_back(loop) or _doubted_by_a_model(loop) or _pinned_by_tests(loop) or _suspected(loop)
    )


def _sent_back(loop: RepairLoop) -> Candidate | None:
    """A patch that nothing showed to be wrong, though it does too much or too little."""
    unrefuted = [each for each in loop.candidates if each.held_out and not each.held_out.failures]
    return min(
        unrefuted, key=lambda each: bool(each.held_out and each.held_out.findings), default=None
    )


def _doubted_by_a_model(loop: RepairLoop) -> Candidate | None:
    """A patch that failed only on a planner's sealed cases, which no patch met.

    Such a case can itself be wrong, so it becomes a question.
    """
    met = {name for attempt in loop.attempts for name in attempt.passing}

    def is_doubtful(failure: HeldOutFailure) -> bool:
        case = failure.example
        return case is not None and case.origin == "planner" and case.call.expression not in met

    for number, candidate in enumerate(loop.candidates):
        held_out, sealed = candidate.held_out or HeldOut(), candidate.sealed
        doubted: list[HeldOutFailure] = []
        # The check stops at the first case that fails, so the rest of it has yet to run.
        while held_out.failures and all(map(is_doubtful, held_out.failures)):
            doubted += held_out.failures
            sealed = tuple(c for c in sealed if all(c != each.example for each in doubted))
            name, patch = f"again {number}.{len(doubted)}", candidate.tried.patch
            held_out = hold_out(loop.context, name, candidate.brief, patch, sealed)
        if doubted and not held_out.failures:
            source = "as in a model's sealed case that no patch met"
            disputes = (*(as_question(each, source) for each in doubted), *held_out.disputes)
            loop.candidates.remove(candidate)  # it is not known to be a lucky pass
            return replace(candidate, held_out=held_out.model_copy(update={"disputes": disputes}))
    return None


def _pinned_by_tests(loop: RepairLoop) -> Candidate | None:
    """A patch that meets the report, and breaks a few tests that may pin the bug.

    They may only if no known patch satisfies both them and the report.
    """
    breaking = [each for each in loop.candidates if each.tried.attempt.broken_tests]
    if not breaking:
        return None
    best = min(breaking, key=lambda each: len(each.tried.attempt.broken_tests))
    broken = best.tried.attempt.broken_tests
    if len(set(map(function_of, broken))) > _MOST_PINNING_TESTS:
        return None
    context = loop.context
    if not best.tried.attempt.proposal.is_fitted:
        text = "Looking for a patch that breaks no test"
        if context.step(
            "repair", "any harmless", text, bool, partial(_harmless_exists, loop, best)
        ):
            return None
    held_out = hold_out(
        context, "last", best.brief, best.tried.patch, best.sealed, with_rivals=False
    )
    if held_out.failures:
        return None
    return _as_ruled(context, replace(best, held_out=held_out))


def _harmless_exists(loop: RepairLoop, best: Candidate) -> bool:
    """Whether the search finds a patch that meets the report and breaks no test."""
    brief = replace(best.brief, attempts=(), conversation=(), steering="")
    other: Proposal | None = loop.team.search.repair(brief)
    engine = open_engine(loop.context.workspace, brief.test_patch, brief.baseline)
    return other is not None and engine.run(other.patch).outcome == "passed"


def _as_ruled(context: JobContext, candidate: Candidate) -> Candidate:
    """Asks whether the tests that it breaks pin the bug, unless a person has said."""
    rulings, tried = context.journal.state.ticket.rulings, candidate.tried
    functions = list(dict.fromkeys(map(function_of, tried.attempt.broken_tests)))
    if kept := [test for test in functions if rulings.get(test) == KEEP]:
        raise LimitReached(
            "no_repair",
            f"Every patch that was found for the report breaks {some(kept)}, which must keep"
            " passing. Either the report is wrong, or the repair is a harder one.",
        )
    if unruled := [test for test in functions if test not in rulings]:
        context.report(
            question=(
                f"Every patch that satisfies the report breaks {', '.join(unruled)}."
                " Do those tests pin the bug? Answer yes or no."
            ),
            snippet="\n".join(f"{OUTDATED} {test}" for test in unruled),
        )
    if unruled or tried.regression is None:
        return candidate
    regression = tried.regression.model_copy(update={"outdated": tried.regression.broken})
    return replace(candidate, tried=tried.model_copy(update={"regression": regression}))


def _suspected(loop: RepairLoop) -> Candidate | None:
    """A model's patch that failed only by a new crash, which a person may overrule."""
    for candidate in reversed(loop.candidates):
        if candidate.tried.attempt.proposal.is_fitted:
            continue
        failures = (candidate.held_out or HeldOut()).failures
        if failures and all(failure.kind == "new_crash" for failure in failures):
            return candidate
    return None


def _why_none(loop: RepairLoop, halt: LimitReached) -> Halt:
    """The halt to end with when there is no patch to offer."""
    patches = [attempt for attempt in loop.attempts if attempt.proposal.patch]
    if patches and all(attempt.verdict == "out_of_bounds" for attempt in patches):
        return Blocked(
            "file_not_allowed",
            f"Every patch needed a file that is not allowed. {patches[-1].feedback}",
        )
    return halt
