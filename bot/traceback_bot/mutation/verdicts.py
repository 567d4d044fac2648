"""From a trial to a verdict."""

from traceback_bot.domain.mutant import Mutant, Verdict
from traceback_bot.domain.trial import Trial

_TESTS_NAMED = 50
_VERDICTS: dict[str, Verdict] = {
    "passed": "survived",
    "failed": "killed",
    "timeout": "timeout",
    "no_tests": "no_coverage",
    "error": "error",
}


def judged(mutant: Mutant, trial: Trial, *, confirmed: bool = False) -> Mutant:
    missed = trial.tests_run if trial.outcome == "passed" else ()
    return mutant.model_copy(
        update={
            "verdict": _VERDICTS[trial.outcome],
            "killed_by": trial.failed_test,
            "tests_run": missed[:_TESTS_NAMED],
            "tests_run_count": len(missed),
            "confirmed": confirmed and trial.outcome != "error",
        }
    )


def unjudged(mutant: Mutant) -> Mutant:
    if mutant.verdict == "not_run":
        return mutant
    blank = {"killed_by": None, "tests_run": (), "tests_run_count": 0, "confirmed": False}
    return mutant.model_copy(update={"verdict": "not_run", "accepted": None, **blank})
