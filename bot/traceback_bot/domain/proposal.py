"""What proposers offer and what became of it, and the messages and costs of a model."""

from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.ticket import Example, Symptom

FLAG = "agent-written, flagged for review"

ModelRole = Literal["planner", "repairer", "gap_closer"]

RewindKind = Literal["orientation", "recovery", "cleanup"]


class ToolCall(Frozen):
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it
    extra: str = ""  # JSON that the server wants back, such as Gemini's thought signature


class Message(Frozen):
    role: Literal["system", "user", "assistant"]
    content: str
    call: ToolCall | None = None  # `content` says the same in text, for a server with no tools


class Tokens(Frozen):
    prompt: int = 0
    reasoning: int = 0
    answer: int = 0
    cached: int = 0  # the part of `prompt` that the server had cached

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            prompt=self.prompt + other.prompt,
            reasoning=self.reasoning + other.reasoning,
            answer=self.answer + other.answer,
            cached=self.cached + other.cached,
        )

    @property
    def total(self) -> int:
        return self.prompt + self.reasoning + self.answer


class Reply(Frozen):
    text: str
    calls: tuple[ToolCall, ...] = ()
    cut_off: bool = False
    overflow: bool = False  # the prompt did not fit the model's context
    tokens: Tokens = Tokens()
    cost: float | None = None
    transport_retries: int = 0


class Plan(Frozen):
    """A definition of done."""

    patch: Patch = NO_CHANGE  # adds the done-test; empty when the tests exist already
    tests: tuple[str, ...]
    symptom: Symptom | None = None
    shown: tuple[Example, ...] = ()  # what the done-test asserts, where that is known
    sealed: tuple[Example, ...] = ()


class Proposal(Frozen):
    """One turn of a repairer: a patch, a wish to rewind, or a failure to give either."""

    patch: Patch = NO_CHANGE
    proposer: str = "search"
    summary: str = ""  # the proposer's own words, never evidence
    conversation: tuple[Message, ...] = ()
    gives_up: bool = False  # `summary` says why
    wants_rewind: RewindKind | None = None
    keep: tuple[str, ...] = ()  # definitions to show again after a rewind
    # For each snippet that failed as the done-test does: the lines that it ran, by file.
    reproductions: tuple[dict[str, tuple[int, ...]], ...] = ()
    failure: Literal["protocol", "length"] | None = None
    left_out: tuple[str, ...] = ()  # files that an agent changed, and that are no part of the patch

    @property
    def is_fitted(self) -> bool:
        """Whether it was found by trying edits until the tests passed, with no reading of them."""
        return self.proposer == "search"


class Attempt(Frozen):
    """A proposal with the controller's verdict on it."""

    proposal: Proposal
    verdict: Literal[
        "accepted", "no_patch", "out_of_bounds", "still_fails", "breaks_tests", "lucky_pass"
    ]
    feedback: str = ""  # what the runs showed, for the next attempt
    signature: str = ""  # equal for two attempts that failed the same way
    passing: tuple[str, ...] = ()  # done-tests and visible cases that passed
    broken_tests: tuple[str, ...] = ()


class Rewind(Frozen):
    """One cut-back of a repairer's conversation, and whether it helped."""

    kind: RewindKind
    summary: str = ""
    suspects_before: int = 0
    suspects_after: int = 0
    helped: bool = False


class GapTest(Frozen):
    """A test offered against surviving mutants."""

    id: str
    why: str
    source: str = ""
    mutants: tuple[str, ...] = ()  # ids
    proposer: str = "search"
