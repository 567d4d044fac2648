"""What the repairer is told after an attempt: what was tried, and what the runs showed."""

from collections.abc import Sequence

from traceback_bot.domain.model import Message
from traceback_bot.domain.proposal import Attempt
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.prompt import render
from traceback_bot.workspace.lab import Lab

_MOST_ATTEMPTS = 5
_OUTCOMES = {
    "accepted": "It passed.",
    "no_patch": "No edit was made.",
    "out_of_bounds": "It was refused: it changes what a repair may not.",
    "still_fails": "It does not meet the test and the cases.",
    "breaks_tests": "It breaks tests that passed before.",
    "lucky_pass": "It passed the tests that you saw, but is wrong on an input that you did not.",
}


def checkpoint(conversation: Sequence[Message]) -> tuple[Message, ...]:
    """The instructions and the task, which every later prompt starts with."""
    return tuple(conversation[:2])


def steer(
    lab: Lab,
    brief: RepairBrief,
    attempts: Sequence[Attempt],
    *,
    rewound: bool = True,
    given_up: str = "",
) -> str:
    """Unless `rewound`, the conversation still holds the edits, so only the outcome is told."""
    tried = [
        {
            "summary": attempt.proposal.summary,
            "diff": _diff(lab, brief, attempt),
            "outcome": _OUTCOMES[attempt.verdict],
            "feedback": attempt.feedback if attempt.proposal.patch else "",
        }
        for attempt in attempts[-_MOST_ATTEMPTS:]
    ]
    test = "".join(edit.text for edit in brief.test_patch.edits) or "\n".join(brief.tests)
    return render("steering", attempts=tried, rewound=rewound, given_up=given_up, test=test)


def _diff(lab: Lab, brief: RepairBrief, attempt: Attempt) -> str:
    if attempt.verdict == "out_of_bounds":  # it may name a path that cannot be written
        return ""
    diff = lab.diff(attempt.proposal.patch, on=brief.test_patch).decode(errors="replace")
    return "\n".join(
        row for row in diff.split("\n") if not row.startswith(("diff --git", "--- a/"))
    )
