"""`fix`: baseline, define done, repair, held-out check, audit, close gaps."""

from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.baseline import establish_baseline
from traceback_bot.jobs.candidate import Candidate, adopt
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.defining import account_for_examples, define_done
from traceback_bot.jobs.last_resort import best_remaining, why_none
from traceback_bot.jobs.repairing import RepairLoop
from traceback_bot.jobs.rewind import Move
from traceback_bot.jobs.strength import audit_change
from traceback_bot.jobs.team import Team
from traceback_bot.testrun import warm_up
from traceback_bot.verify.bounds import split_repair
from traceback_bot.workspace.lab import Lab


def run_fix(context: JobContext) -> None:
    lab = context.lab
    team = Team(context)
    loop = RepairLoop(context, team, team.repairer())
    warm_up(lab, 2)
    context.withdraw()
    packages = _top_packages(lab)
    lab.prove_isolation([f"{package}__init__.py" for package in packages])
    baseline = establish_baseline(context)
    candidate = _repair(loop, baseline)
    patch = adopt(context, candidate)
    loop.report(chosen=candidate)

    files = split_repair(lab, candidate.tried.patch)[0].files
    lab.prove_isolation([file for file in files if not file.startswith(packages)])
    broken = candidate.tried.attempt.broken_tests
    examples = (*candidate.brief.examples, *candidate.sealed)
    account_for_examples(context, f"examples {len(loop.attempts)}", patch, examples)
    audit_change(
        context,
        before=candidate.goal.plan.patch,
        after=patch,
        files=files,
        baseline=candidate.goal.baseline.without(broken),
        close=not context.evidence.is_in_doubt,
        examples=examples,
    )


def _top_packages(lab: Lab) -> tuple[str, ...]:
    """Their folders. Where a package comes from, its modules come from too."""
    inits = [file for file in lab.source_files() if file.endswith("/__init__.py")]
    tops = [file for file in inits if "." not in (lab.module_name(file) or ".")]
    return tuple(file.removesuffix("__init__.py") for file in tops)


def _repair(loop: RepairLoop, baseline: Baseline) -> Candidate:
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
    if candidate := best_remaining(loop):
        return candidate
    raise why_none(loop, limit)


def _gave_up(loop: RepairLoop, move: Move) -> LimitReached:
    if not loop.team.traits("repairer").runs_out:
        return LimitReached("no_progress", f"The repair was given up, because {move.why}.")
    found = "every patch that it found was wrong elsewhere" if loop.attempts else "found no patch"
    ending = f"The search ended, and {found}" if loop.attempts else f"The search {found}"
    return LimitReached(
        "no_repair", f"The bug is reproduced. {ending}; a model may do better (--model)."
    )
