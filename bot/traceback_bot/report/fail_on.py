"""Which results fail a check, a step or a push."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Condition, GapReason, Status

_UNVERIFIED = frozenset(status.value for status in Status if status is not Status.VERIFIED)
_SHOW_WEAK_TESTS: tuple[Condition, ...] = ("reproduced", "no_regression", "tests_are_strong")
_WORDS = {
    "never": frozenset[str](),
    "gap": frozenset({Status.GAP.value}),
    "unverified": _UNVERIFIED,
    **{name: frozenset({name}) for name in (*sorted(_UNVERIFIED), *get_args(GapReason))},
}


@dataclass(frozen=True)
class FailOn:
    """The `fail-on` setting."""

    outcomes: frozenset[str]  # statuses, and reasons for a gap

    @classmethod
    def parse(cls, text: str) -> "FailOn":
        words = re.findall(r"[^\s,]+", text.lower().replace("-", "_"))
        for word in words:
            if word not in _WORDS:
                raise UsageError(f"`fail-on` cannot be {word!r:.40}; use {', '.join(_WORDS)}.")
        return cls(frozenset().union(*(_WORDS[word] for word in words)))

    def matches(self, result: Result) -> bool:
        gap_reason = result.reason if result.status is Status.GAP else None
        # A behaviour change outranks weak tests as the reason, and must not hide them.
        if gap_reason == "behaviour_changed" and "weak_tests" in self.outcomes:
            return any(result.conditions.get(name) == "unmet" for name in _SHOW_WEAK_TESTS) or bool(
                self.outcomes & {result.status, gap_reason}
            )
        return result.status in self.outcomes or gap_reason in self.outcomes

    def exit_code(self, result: Result) -> int:
        return result.status.exit_code if result.status and self.matches(result) else 0

    def conclusion(self, result: Result) -> Literal["failure", "success", "neutral"]:
        if self.matches(result):
            return "failure"
        return "success" if self.outcomes and result.status is Status.VERIFIED else "neutral"
