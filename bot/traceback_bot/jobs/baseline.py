"""The steps that every job starts with."""

from collections.abc import Callable

from traceback_bot.domain.phrases import count
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.verify.baseline import take_baseline
from traceback_bot.workspace.lab import Lab

# Whole runs of the suite in a typical job: a finalist, a few survivors and the flagged tests.
_SUITE_RUNS = 6
_OTHER_SECONDS = {"fix": 20, "verify": 15, "audit": 2}
_SURVIVING_SHARE = 0.15
_SECONDS_A_MUTANT = 0.02
_SECONDS_TO_START = 0.5


def establish_baseline(
    context: JobContext,
    name: str = "suite",
    *,
    mutants: int = 0,
    confirm: bool = True,
    recall: Callable[[], Baseline | None] | None = None,
) -> Baseline:
    """`mutants`, and whether their survivors will be run again, serve the estimate.

    `recall` gives an earlier run's baseline, if that still holds.
    """
    baseline = context.step(
        "baseline",
        name,
        "Running the tests as they stand",
        Baseline,
        lambda: (recall and recall()) or take_baseline(context.lab),
    )
    context.lab.count_as_source(baseline.also_source)
    context.report_baseline(baseline)
    audit = audit_seconds(context.lab, baseline, mutants, confirm)
    estimate = _SUITE_RUNS * baseline.seconds + _OTHER_SECONDS[context.request.job] + audit
    aside = f", with {len(baseline.set_aside):,} set aside" if baseline.set_aside else ""
    rough = f"{estimate:.0f} s" if estimate < 90 else f"{estimate / 60:.0f} min"
    context.note(
        f"{count(len(baseline.passed), 'test')} passed in {baseline.seconds:.1f} s{aside}."
        f" The rest may take about {rough}."
    )
    return baseline


def audit_seconds(lab: Lab, baseline: Baseline, mutants: int, confirm: bool) -> float:
    """A rough estimate."""
    survivor = baseline.seconds + _SECONDS_TO_START if confirm else baseline.seconds / 10
    return mutants * (_SECONDS_A_MUTANT + _SURVIVING_SHARE * survivor) / lab.workers
