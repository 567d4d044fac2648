"""The last steps of every job: audit, close gaps, and repeat the kills that Verified rests on."""

from collections.abc import Sequence

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.status import decide
from traceback_bot.mutation import audit_mutants
from traceback_bot.workspace.syntax import mutants_of_change

_FEW_KILLS = 50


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
    lab = context.lab

    def audit() -> Audit:
        mutants = mutants_of_change(lab, before, after, files)
        return audit_mutants(lab, after, mutants, baseline, confirm=True) if mutants else Audit()

    found = context.step("audit", "change", "Breaking the changed lines", Audit, audit)
    settle_audit(context, after, found, baseline, close=close, examples=examples)


def settle_audit(
    context: JobContext,
    patch: Patch,
    audit: Audit,
    baseline: Baseline,
    *,
    close: bool,
    examples: Sequence[Example] = (),
) -> None:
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
    """Repeating kills in fresh processes is slow, so many are repeated only for Verified."""
    kills = [mutant for mutant in audit.mutants if mutant.caught and not mutant.confirmed]
    hoped = audit.updated(mutant.model_copy(update={"confirmed": True}) for mutant in kills)
    decision = decide(context.request.job, context.evidence.model_copy(update={"audit": hoped}))
    is_strong = decision.conditions["tests_are_strong"].state == "met"
    if not kills or not is_strong or (decision.status is Status.GAP and len(kills) > _FEW_KILLS):
        return

    def confirm() -> tuple[Mutant, ...]:
        lab = context.lab
        return audit_mutants(lab, patch, kills, baseline, confirm=True, confirm_kills=True).mutants

    text = "Repeating each kill in a fresh process"
    again = context.step("audit", "confirm kills", text, tuple[Mutant, ...], confirm)
    context.learn(audit=audit.updated(mutant for mutant in again if mutant.verdict != "not_run"))
