"""The audit job: mutants of a diff, of some paths or of the whole project."""

import random
from functools import partial

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.phrases import count
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.audit_scope import may_be_source, plan_audit
from traceback_bot.jobs.baseline import audit_seconds, establish_baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.strength import settle_audit
from traceback_bot.mutation import audit_mutants
from traceback_bot.mutation.audit import accepted_in
from traceback_bot.mutation.memory import open_memory, recall_baseline
from traceback_bot.testrun import warm_up

_MUTANTS_A_STEP = 2500  # what a resumed run may have to do again
_MUTANTS_A_SAMPLE = 40


def run_audit(context: JobContext) -> None:
    lab, request = context.lab, context.request
    accepted_in(lab, NO_CHANGE)  # a mistake in that file is told before the long part
    warm_up(lab)
    audit = plan_audit(lab, request)
    context.learn(audit=audit)
    if not audit.mutants and not may_be_source(lab, request):
        context.learn(change="nothing")
        return
    context.keep_sources(NO_CHANGE)
    lab.prove_isolation(dict.fromkeys(mutant.file for mutant in audit.mutants))
    confirm = request.confirm or bool(request.base)
    recall = partial(recall_baseline, lab) if request.cache else None
    baseline = establish_baseline(
        context, mutants=len(audit.mutants), confirm=confirm, recall=recall
    )
    if baseline.also_source:
        audit = plan_audit(lab, request)
        context.learn(audit=audit)
        context.keep_sources(NO_CHANGE)
    if not audit.mutants:
        context.learn(change="nothing")
        return
    if not baseline.passed:
        problem = "pytest finds no test that runs"
        for first in baseline.set_aside[:1]:
            problem = f"No test passes ({first.test}: {first.detail})"
        remedy = "make `python -m pytest` pass, or point to the tests with --pytest-args"
        if "connect" in problem.lower() and not lab.settings.network:
            remedy = "if the tests need a service such as a database, set `network: true`"
        raise Blocked("no_passing_tests", f"{problem}, so no mutant could be noticed; {remedy}.")
    audit = _run_in_steps(context, audit, baseline, confirm)
    settle_audit(context, NO_CHANGE, audit, baseline, close=request.close_gaps)
    if request.cache and context.evidence.audit and not request.close_gaps:
        # Kills may have been confirmed since.
        open_memory(lab, baseline).remember(context.evidence.audit.mutants)


def _run_in_steps(context: JobContext, audit: Audit, baseline: Baseline, confirm: bool) -> Audit:
    request, total, left = context.request, len(audit.mutants), audit.mutants
    if 2 * audit_seconds(context.lab, baseline, total, confirm) > context.lab.clock.remaining():
        left = _as_samples(left)
    for start in range(0, total, _MUTANTS_A_STEP):
        mutants = left[:_MUTANTS_A_STEP]
        text = f"Running mutants {start + 1:,} to {start + len(mutants):,} of {total:,}"
        if len(mutants) == total:
            text = f"Running {count(total, 'mutant')}"
        run = partial(audit_mutants, context.lab, NO_CHANGE, mutants, baseline, confirm=confirm)
        part = context.step(
            "audit", f"from {start}", text, Audit, partial(run, cache=request.cache)
        )
        caveats = tuple(dict.fromkeys(audit.not_checked + part.not_checked))
        totals = {"cached": audit.cached + part.cached, "not_checked": caveats}
        audit = audit.updated(part.mutants).model_copy(update=totals)
        context.learn(audit=audit)
        # A step that an earlier sitting finished may have had them in another order.
        taken = {mutant.id for mutant in part.mutants}
        left = tuple(mutant for mutant in left if mutant.id not in taken)
    return audit


def _as_samples(mutants: tuple[Mutant, ...]) -> tuple[Mutant, ...]:
    """In rounds that each draw evenly on all files, so that those which get to run are a sample."""
    rounds = list(range(len(mutants) // _MUTANTS_A_SAMPLE + 1))
    random.Random(0).shuffle(rounds)
    return tuple(mutant for first in rounds for mutant in mutants[first :: len(rounds)])
