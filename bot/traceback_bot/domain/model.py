"""Messages to a model, and what they cost."""

from typing import Literal

from traceback_bot.domain.base import Frozen

ModelRole = Literal["planner", "repairer", "gap_closer"]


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
