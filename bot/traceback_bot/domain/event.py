"""What a run records and announces as it goes."""

from collections.abc import Callable
from typing import Any, Literal

from traceback_bot.domain.base import Frozen

Stage = Literal[
    "prepare", "baseline", "define_done", "repair", "held_out", "audit", "close_gaps", "status"
]
EventKind = Literal[
    "created",
    "resumed",
    "answered",
    "step_started",
    "step_finished",
    "model_asked",
    "model_replied",
    "note",
    "progress",
    "finished",
]


class Event(Frozen):
    """One thing that happened in a run. Every kind but `progress` is a line of the journal."""

    kind: EventKind
    at: float  # seconds since the epoch
    stage: Stage | None = None
    step: str = ""  # unique within the run
    text: str = ""  # for people
    done: int = 0
    total: int = 0
    data: dict[str, Any] = {}


Listener = Callable[[Event], None]
