"""The status: a pure function of the job and its evidence."""

from dataclasses import dataclass
from typing import Any

from traceback_bot.domain.errors import Halt
from traceback_bot.domain.evidence import Evidence
from traceback_bot.domain.status import Condition, GapReason, Job, Status
from traceback_bot.jobs.conditions import Judgement, judge_conditions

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
class Decision:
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
    conditions = judge_conditions(job, evidence)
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
