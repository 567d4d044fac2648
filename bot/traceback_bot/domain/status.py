"""The six statuses, and the five conditions that Verified rests on."""

from enum import StrEnum
from typing import Literal

USAGE_EXIT_CODE = 2

Job = Literal["fix", "verify", "audit"]
Condition = Literal["reproduced", "no_regression", "in_bounds", "held_out", "tests_are_strong"]
State = Literal["met", "unmet", "not_measured", "not_applicable"]
GapReason = Literal[
    "evidence_against", "needs_answer", "behaviour_changed", "not_measured", "weak_tests"
]

CONDITIONS: tuple[Condition, ...] = (
    "reproduced",
    "no_regression",
    "in_bounds",
    "held_out",
    "tests_are_strong",
)


class Status(StrEnum):
    VERIFIED = "verified_within_scope"
    GAP = "verification_gap_remains"
    BLOCKED = "blocked"
    LIMIT = "attempt_limit_reached"
    FAILED = "failed"
    STOPPED = "stopped"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self]


_EXIT_CODES = {
    Status.VERIFIED: 0,
    Status.GAP: 1,
    Status.BLOCKED: 3,
    Status.LIMIT: 4,
    Status.FAILED: 5,
    Status.STOPPED: 130,
}
