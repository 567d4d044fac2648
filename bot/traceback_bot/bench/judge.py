"""Holds a patch against the original code, on data that the repairer never saw."""

from traceback_bot.bench.records import Bug, Judgement
from traceback_bot.calls import Witness, check_examples
from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions

INPUTS = 3000  # for each changed function


def judge_against_original(
    lab: Lab, baseline: Baseline, bug: Bug, patch: Patch, seed: int
) -> Judgement:
    """`patch` goes from the original code to the repaired code."""
    files = [file for file in patch.files if lab.kind(file) == "source"]
    sides = ((NO_CHANGE, patch), (patch, NO_CHANGE))
    if len(files) == len(patch.files) and not any(changed_functions(lab, *s, files) for s in sides):
        return Judgement(verdict="right", identical=True)

    engine = open_engine(lab, NO_CHANGE, baseline)
    if bug.shown:
        is_repaired = check_examples(lab, patch, bug.shown[:1])[0].met
    else:
        is_repaired = engine.run(patch, bug.ticket.tests).outcome == "passed"
    if not is_repaired:
        return Judgement(verdict="unrepaired", why="The reported symptom is still there.")

    trial = engine.run(patch)
    if trial.outcome not in ("passed", "no_tests"):
        return Judgement(verdict="wrong", why=f"{trial.failed_test} passes on the original.")

    calls = [*(example.call for example in bug.shown), *bug.held_out]
    comparison = Comparison(
        lab, patch, NO_CHANGE, files=files, calls=calls, baseline=baseline, seed=seed
    )
    comparison.explore(INPUTS)
    telling = [each for each in comparison.differences if is_telling(each)]
    inputs = len(comparison.results)
    if found := first_confirmed(comparison.pair, telling):
        return Judgement(verdict="wrong", why=_told(found), inputs=inputs)
    others = [each for each in comparison.differences if not is_telling(each)]
    found = first_confirmed(comparison.pair, others, tries=3)
    return Judgement(verdict="right", inputs=inputs, aside=_told(found) if found else "")


def is_telling(found: Witness) -> bool:
    """The original is side b. It is no authority on junk, or where it crashes by accident."""
    return not (found.input.odd or found.b.crashed or found.b.kind == "hung")


def _told(found: Witness) -> str:
    ours, original = found.results
    return f"{found.text[:500]}: {ours[:200]}, where the original has {original[:200]}"
