"""The last steps of every job: audit, close gaps, and repeat the kills that Verified rests on."""

from collections.abc import Sequence

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.status import Job, Status
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.status import decide
from traceback_bot.mutation import audit_mutants
from traceback_bot.workspace.syntax import mutants_of_change

_FEW_KILLS = 50
_FEW_OLD = 12
_SUITE_RUNS = 2  # to repeat survivors, unless one of them is then killed


def audit_change(
    context: JobContext,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    baseline: Baseline,
    close: bool,
    examples: Sequence[Example] = (),
) -> None:
    """Runs the mutants of what changed in `files`, and settles the survivors."""
    workspace = context.workspace

    def audit() -> Audit:
        mutants = _in_scope(mutants_of_change(workspace, before, after, files), context.request.job)
        if not mutants:
            return Audit()
        return audit_mutants(
            workspace, after, mutants, baseline, confirm=True, most_runs=_SUITE_RUNS
        )

    found = context.step("audit", "change", "Breaking the changed lines", Audit, audit)
    settle_audit(context, after, found, baseline, close=close, examples=examples)


def _in_scope(mutants: Sequence[Mutant], job: Job) -> list[Mutant]:
    """The mutants that a change answers for.

    A repair answers for all of its expression. An author does not, for what was there before, but
    some old mutants still run if there are no others, to show that the tests notice the code.
    """
    old = [mutant for mutant in mutants if mutant.aside == "old"]
    if job == "fix":
        return [m.model_copy(update={"aside": None}) if m in old else m for m in mutants]
    sample = spread(old, _FEW_OLD) if all(mutant.aside for mutant in mutants) else []
    return [mutant for mutant in mutants if mutant.aside != "old" or mutant in sample]


def settle_audit(
    context: JobContext,
    patch: Patch,
    audit: Audit,
    baseline: Baseline,
    *,
    close: bool,
    examples: Sequence[Example] = (),
) -> None:
    """Closes gaps if asked to, excuses equivalent survivors, and repeats the kills."""
    context.learn(audit=audit)
    context.keep_sources(patch)
    if audit.gaps and (close or context.request.job != "audit"):
        from traceback_bot.jobs.gaps import GapCloser

        closer = GapCloser(context, patch, audit, baseline, tuple(examples))
        audit = closer.close() if close else closer.excuse_equivalents()
    _confirm_if_decisive(context, patch, audit, baseline)


def _confirm_if_decisive(
    context: JobContext, patch: Patch, audit: Audit, baseline: Baseline
) -> None:
    """Repeats the kills in fresh processes, if no gap is left.

    That is slow, so many kills are repeated only if Verified hangs on them.
    """
    kills = [mutant for mutant in audit.mutants if mutant.caught and not mutant.confirmed]
    hoped = audit.updated(mutant.model_copy(update={"confirmed": True}) for mutant in kills)
    decision = decide(context.request.job, context.evidence.model_copy(update={"audit": hoped}))
    is_strong = decision.conditions["tests_are_strong"].state == "met"
    if not kills or not is_strong or (decision.status is Status.GAP and len(kills) > _FEW_KILLS):
        return

    def confirm() -> tuple[Mutant, ...]:
        workspace = context.workspace
        return audit_mutants(
            workspace, patch, kills, baseline, confirm=True, confirm_kills=True
        ).mutants

    text = "Repeating each kill in a fresh process"
    again = context.step("audit", "confirm kills", text, tuple[Mutant, ...], confirm)
    context.learn(audit=audit.updated(mutant for mutant in again if mutant.verdict != "not_run"))
