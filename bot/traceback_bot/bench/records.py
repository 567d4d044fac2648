"""What the bench stores: bugs, arms and episodes."""

from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.model import Tokens
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import Rewind
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Call, Example, Ticket

FORMAT = 1

Outcome = Literal["survived", "lucky_pass", "failed"]
Cause = Literal["protocol", "length", "repair"]


class Traits(Frozen):
    """What may make a bug easy or hard, and what shows whether the bench measures it fairly."""

    visible: bool = True  # a public call shows it; otherwise only a test of the suite does
    names_its_bug: bool = False
    evidence_empty: bool | None = None
    fits_prompt: bool | None = None
    symptom_in: str = ""  # the function that gives the wrong result, or raises
    path: tuple[str, ...] = ()  # the functions from the bug to the symptom
    replayed: int = 0  # calls that were run twice
    replay_exceptions: tuple[str, ...] = ()  # for each that did not repeat, why

    @property
    def distance(self) -> int | None:
        return len(self.path) - 1 if self.path else None


class Bug(Frozen):
    id: str
    ticket: Ticket
    patch: Patch = NO_CHANGE  # injects it; a real bug is there already
    diff: str = ""
    function: str = ""
    operator: str = ""
    shown: tuple[Example, ...] = ()  # the first of them fails
    held_out: tuple[Call, ...] = ()
    traits: Traits = Traits()


class Arm(Frozen):
    arm: str  # search, a mode of evidence, or an outside agent's name
    model: str | None = None
    rewind: bool | None = None  # None where it plays no part
    command: str | None = None
    protocol: str | None = None  # None leaves it to the setting

    @property
    def label(self) -> str:
        return label_of(self.arm, self.model, self.rewind, self.protocol)


def label_of(arm: str, model: str | None, rewind: bool | None, protocol: str | None) -> str:
    return ", ".join(filter(None, (model, arm, "no rewind" if rewind is False else "", protocol)))


class Judgement(Frozen):
    """The hidden judge on one patch."""

    verdict: Literal["right", "wrong", "unrepaired"]  # wrong: it meets what was shown, and no more
    why: str = ""
    identical: bool = False  # it restores the original code
    inputs: int = 0  # held-out inputs that reached it
    aside: str = ""  # a difference only where the original crashes, or on a junk input


class Episode(Frozen):
    """One arm on one bug."""

    bug: str
    arm: str
    outcome: Outcome
    cause: Cause | None = None  # of a failure
    model: str | None = None
    rewind: bool | None = None
    protocol: str | None = None

    status: Status | None
    reason: str = ""
    message: str = ""
    offered: bool = False  # the bot handed a patch over
    diff: str = ""  # that patch, or else the last that it threw out as a lucky pass
    judgement: Judgement | None = None

    seconds: float = 0.0
    model_calls: int = 0
    tokens: Tokens = Tokens()
    cost: float | None = None
    transport_retries: int = 0
    rewinds: tuple[Rewind, ...] = ()
    traits: Traits = Traits()
    run: str = ""

    @property
    def label(self) -> str:
        return label_of(self.arm, self.model, self.rewind, self.protocol)


class TransportError(Frozen):
    """An episode that the model's server cut short. It says nothing of the model."""

    bug: str
    label: str
    reason: str
    message: str


class Calibration(Frozen):
    """The bench on a planted bug, whose answers are known."""

    lucky_patch: Outcome
    right_patch: Outcome
    distance: int | None
    true_distance: int
