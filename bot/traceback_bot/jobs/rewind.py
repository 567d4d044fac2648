"""What follows a repair attempt that was not accepted: go on, plan again, or stop.

A rewind goes back to the checkpoint: the code with the done-test alone, and the conversation's
first prompt, byte for byte, so that the server's cache still holds. What is known is carried over
in a steering summary. A rewind must shrink the search; those that do not are grind.
"""

from collections.abc import Sequence
from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.model import Message
from traceback_bot.domain.proposal import Attempt, Rewind
from traceback_bot.jobs.progress import Progress, measure
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.steering import checkpoint, steer
from traceback_bot.workspace.lab import Lab

_IDLE_ATTEMPTS = 2
_CHAIN_OF_BLOCKERS = 3


class Move(Frozen):
    action: Literal["go_on", "plan_again", "stop"]
    conversation: tuple[Message, ...] = ()  # for the next brief
    steering: str = ""  # for the next brief, or for the planner
    rewind: Rewind | None = None
    why: str = ""  # the kind of grind, as a clause


def next_move(
    lab: Lab,
    attempts: Sequence[Attempt],
    brief: RepairBrief,
    *,
    first_signature: str = "",
    planned_again: bool = False,
) -> Move:
    """`attempts` are those under the present plan, and `brief` is any of their briefs.

    `first_signature` is that of an attempt which leaves the done-test's failure as it was.
    """
    last = attempts[-1].proposal
    if last.is_fitted:  # the next edit in line is always a new one, and costs nothing
        return Move(action="go_on")
    history = list(measure(lab, attempts, brief, first_signature))
    rewind = None
    if lab.settings.rewind and last.conversation:
        rewind = Rewind(
            kind=last.wants_rewind or "recovery",
            summary=last.summary,
            suspects_before=history[-1].suspects_before,
            suspects_after=history[-1].suspects_after,
            helped=history[-1].helped,
        )
    if why := grind(history):
        return Move(
            action="stop" if planned_again else "plan_again",
            steering=steer(lab, brief, attempts, given_up=why),
            rewind=rewind,
            why=why,
        )
    if last.conversation and not rewind:
        steering = steer(lab, brief, attempts[-1:], rewound=False)
        return Move(action="go_on", conversation=last.conversation, steering=steering)
    return Move(
        action="go_on",
        conversation=checkpoint(last.conversation),
        steering=steer(lab, brief, attempts),
        rewind=rewind,
    )


def grind(history: Sequence[Progress]) -> str:
    """Why going on is not worth it, or nothing."""
    if history[-1].repeated and not history[-1].newly_passing:
        return "two attempts failed the same way"
    idle = history[-_IDLE_ATTEMPTS:]
    if len(idle) == _IDLE_ATTEMPTS and not any(step.helped for step in idle):
        return "two attempts in a row ruled nothing out"
    chain = history[-_CHAIN_OF_BLOCKERS:]
    if len(chain) == _CHAIN_OF_BLOCKERS and not any(step.shrank for step in chain):
        return "each attempt only traded one failure for another"
    return ""
