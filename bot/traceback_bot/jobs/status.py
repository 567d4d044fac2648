"""The five conditions and the status: pure functions of the job and its evidence."""

from dataclasses import dataclass
from typing import Any

from traceback_bot.domain.errors import Halt
from traceback_bot.domain.evidence import Evidence, Regression
from traceback_bot.domain.finding import HeldOut
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.status import CONDITIONS, Condition, GapReason, Job, State, Status
from traceback_bot.domain.text import count, some

_NO_CODE = {
    "tests": "Only tests, files that they may read, their settings or annotations changed.",
    "inert": "No test and no source uses what changed.",
}

# What a reviewer most needs to hear comes first.
_PRECEDENCE: tuple[GapReason, ...] = (
    "evidence_against",
    "needs_answer",
    "behaviour_changed",
    "weak_tests",
    "not_measured",
)
_VERIFIED: dict[Job, str] = {
    "fix": "The patch meets every condition that was checked; review it before you merge.",
    "verify": "The change meets every condition that applies to it.",
    "audit": "The tests leave no gap among the mutants in scope.",
}
_NOTHING: dict[Job, str] = {
    "verify": "There is nothing to check: no file differs from the base.",
    "audit": "There is nothing to check: no code in scope can be mutated.",
}
_INERT = "The tests pass, and neither they nor the source use what changed."


@dataclass(frozen=True)
class Judgement:
    """One condition's state, with the reason in a sentence."""

    state: State
    note: str
    gap: GapReason | None = None


@dataclass(frozen=True)
class Decision:
    """A run's status, and the conditions that it rests on."""

    status: Status
    reason: str
    message: str
    conditions: dict[Condition, Judgement]

    def as_fields(self) -> dict[str, Any]:
        """The part of a Result that this decides."""
        return {
            "status": self.status,
            "reason": self.reason,
            "message": self.message,
            "conditions": {name: judged.state for name, judged in self.conditions.items()},
            "condition_notes": {name: judged.note for name, judged in self.conditions.items()},
        }


def decide(job: Job, evidence: Evidence, halt: Halt | None = None) -> Decision:
    """Judges each condition. The status is Verified unless there is a halt or a gap."""
    conditions = _judge_conditions(job, evidence)
    if halt:
        return Decision(halt.status, halt.reason, halt.message, conditions)
    for reason in _PRECEDENCE:
        for judged in conditions.values():
            if judged.gap == reason:
                return Decision(Status.GAP, reason, judged.note, conditions)
    if evidence.change == "nothing" and job in _NOTHING:
        return Decision(Status.VERIFIED, "nothing_to_check", _NOTHING[job], conditions)
    if evidence.change == "inert" and job == "verify":
        return Decision(Status.VERIFIED, "nothing_to_check", _INERT, conditions)
    return Decision(Status.VERIFIED, "verified", _VERIFIED[job], conditions)


def _judge_conditions(job: Job, evidence: Evidence) -> dict[Condition, Judgement]:
    rules = {
        "reproduced": _reproduced,
        "no_regression": _no_regression,
        "in_bounds": _in_bounds,
        "held_out": _held_out,
        "tests_are_strong": _tests_are_strong,
    }
    return {
        name: _exemption(name, job, evidence) or rules[name](job, evidence) for name in CONDITIONS
    }


def _exemption(name: Condition, job: Job, evidence: Evidence) -> Judgement | None:
    """Why a condition does not apply to this job or this kind of change, if it does not."""
    if job == "fix":
        return None
    if name == "reproduced" and evidence.unused_examples:
        return None
    if evidence.change == "nothing":
        return _not_applicable("There is nothing to check.")
    if job == "audit":
        return None if name == "tests_are_strong" else _not_applicable("An audit changes no code.")
    if evidence.change == "data" and name == "tests_are_strong":
        return _not_applicable("Only data changed, and data has no mutants.")
    if evidence.change in _NO_CODE and name not in ("no_regression", "in_bounds"):
        return _not_applicable(_NO_CODE[evidence.change])
    return None


def _reproduced(job: Job, evidence: Evidence) -> Judgement:
    test = evidence.done_test
    if evidence.unused_examples and (test is None or test.passes_after):
        return _unmet("needs_answer", evidence.unused_examples[0])
    if test is None:
        return _without_a_test(evidence) if job == "verify" else _unmeasured("No test fails yet.")
    if not test.passes_after:
        return _unmet("evidence_against", f"{test.id} does not pass yet.")
    if not (test.asserts_result or evidence.result_is_answered):
        return _unmet("needs_answer", f"{test.id} passes, but asserts no exact result.")
    return _met(f"{test.named} failed before the change and passed with it, twice each.")


def _without_a_test(evidence: Evidence) -> Judgement:
    """Judges a change that has no done-test. A refactor needs none, if old and new agree."""
    held_out = evidence.held_out
    if evidence.change == "new_code":
        return _unmet("weak_tests", "Code was added, and no test fails without it.")
    if held_out and (held_out.drift or held_out.failures):
        return _unmet("weak_tests", "Behaviour changed, and no test fails without the change.")
    if held_out and held_out.inputs and held_out.unreached:
        where = some(held_out.unreached)
        return _unmeasured(f"No test fails without the change, and no input compared {where}.")
    if held_out and held_out.ran and held_out.inputs and not held_out.blind:
        return _not_applicable(
            f"It acts as a refactor: old and new agree on {count(held_out.inputs, 'input')}."
        )
    return _unmeasured("No test fails without the change, and old and new were not compared.")


def _no_regression(job: Job, evidence: Evidence) -> Judgement:
    regression = evidence.regression
    if regression and regression.broken and regression.outdated == regression.broken:
        return _unmet("weak_tests", f"The tests to update first: {some(regression.broken)}.")
    if regression and regression.broken:
        note = f"No longer passing: {_with_cause(regression.broken, regression)}."
        # A repair is offered with broken tests only if they seem to pin the bug.
        return _unmet("needs_answer" if job == "fix" else "evidence_against", note)
    if regression and regression.born_failing:
        note = f"New, and failing: {_with_cause(regression.born_failing, regression)}."
        return _unmet("evidence_against", note)
    if evidence.broken_callers:
        return _unmet("evidence_against", evidence.broken_callers[0].message)
    if evidence.weakened:
        tests = tuple(dict.fromkeys(test.id for test in evidence.weakened))
        return _unmet("weak_tests", f"Weakened or gone: {some(tests)}.")
    if regression is None:
        return _unmeasured("The suite was not compared before and after.")
    if regression.unsure:
        return _unmeasured(regression.unsure)
    if not regression.compared:
        return _unmeasured("No test passed before the change, so none could show a regression.")
    return _met(f"All that passed before still passes: {count(regression.compared, 'test')}.")


def _with_cause(tests: tuple[str, ...], regression: Regression) -> str:
    cause = f" ({regression.cause.rstrip('.')})" if regression.cause else ""
    return some([tests[0] + cause, *tests[1:]], most=1)


def _in_bounds(job: Job, evidence: Evidence) -> Judgement:
    if evidence.out_of_bounds:
        return _unmet("evidence_against", " ".join(evidence.out_of_bounds[:3]))
    if evidence.out_of_bounds is not None:
        return _met("Only allowed files changed.")
    if job == "verify":
        return _not_applicable("No list of allowed files is set.")
    return _unmeasured("There is no repair to check.")


def _held_out(job: Job, evidence: Evidence) -> Judgement:
    held_out = evidence.held_out or HeldOut()
    if held_out.failures:
        return _unmet("evidence_against", held_out.failures[0].message)
    if held_out.disputes:
        return _unmet("needs_answer", held_out.disputes[0].question)
    if held_out.findings:
        return _unmet("behaviour_changed", held_out.findings[0].message)
    if job == "verify" and evidence.change == "new_code":
        return _not_applicable("The code is new, so there is no earlier behaviour to compare.")
    if held_out.blind:
        return _unmeasured(held_out.blind[0])
    if not held_out.ran:
        return _unmeasured("No other input ran on the changed code.")
    if held_out.doubts:
        return _unmeasured(held_out.doubts[0])
    counts = ((held_out.sealed_cases, "unseen example"), (held_out.inputs, "generated input"))
    used = " and ".join(count(number, noun) for number, noun in counts if number)
    return _met(f"Nothing against the change in {used or 'the other inputs'}.")


def _tests_are_strong(job: Job, evidence: Evidence) -> Judgement:
    if evidence.audit is None:
        return _unmeasured("No mutants were run.")
    mutants = evidence.audit.mutants
    weaknesses = []
    if gaps := evidence.audit.gaps:
        ran = sum(mutant.verdict != "not_run" for mutant in mutants)
        which = " that ran" if ran < len(mutants) else ""
        weaknesses.append(f"The tests miss {len(gaps):,} of {count(ran, 'mutant')}{which}.")
    if disabled := [mutant for mutant in mutants if job != "audit" and _disables_branch(mutant)]:
        where = f"{disabled[0].file}:{disabled[0].line}"
        weaknesses.append(f"Removing the condition at {where} made no difference on any input.")
    if weaknesses:
        return _unmet("weak_tests", " ".join(weaknesses))
    if undecided := sum(not (mutant.caught or mutant.missed) for mutant in mutants):
        return _unmeasured(f"No verdict for {undecided:,} of {count(len(mutants), 'mutant')}.")
    caught = [mutant for mutant in mutants if mutant.caught]
    if not caught and (job == "fix" or not any(mutant.accepted for mutant in mutants)):
        return _unmeasured("The change has no mutant that a test could notice.")
    note = f"The tests catch {len(caught)} of {count(len(mutants), 'mutant')}"
    if not all(mutant.confirmed for mutant in caught):
        return _unmeasured(f"{note}, but the kills were not all repeated in a fresh process.")
    rest = "; the rest are no gaps" if len(caught) < len(mutants) else ""
    return _met(f"{note}{rest}.")


def _disables_branch(mutant: Mutant) -> bool:
    """Whether a changed condition can be removed with no effect, as if it turned a branch off."""
    no_difference = mutant.possibly_equivalent or mutant.inputs_reached >= HUNDREDS
    is_open = mutant.accepted is None and not mutant.aside
    return mutant.removes_condition and mutant.missed and no_difference and is_open


def _met(note: str) -> Judgement:
    return Judgement("met", note)


def _unmet(gap: GapReason, note: str) -> Judgement:
    return Judgement("unmet", note, gap)


def _unmeasured(note: str) -> Judgement:
    return Judgement("not_measured", note, "not_measured")


def _not_applicable(note: str) -> Judgement:
    return Judgement("not_applicable", note)
