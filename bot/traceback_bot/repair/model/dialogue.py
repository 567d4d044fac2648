"""One role's conversation with its model."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, TypeVar

from traceback_bot.config.model import SMALLEST_PROMPT
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.model import Message, ModelRole, Reply
from traceback_bot.llm.client import ModelClient
from traceback_bot.llm.tokens import clip, estimate_prompt
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.replies import Decision, Malformed, parse_reply
from traceback_bot.store.budget import Ledger
from traceback_bot.workspace.lab import Lab

T = TypeVar("T")
_KEPT_OF_A_BAD_REPLY = 1500  # tokens


class NoUsableReply(Exception):
    def __init__(self, failure: Literal["protocol", "length"], problem: str) -> None:
        super().__init__(problem)
        self.failure = failure


class Overflow(Exception):
    """The conversation does not fit the model's context."""


class Dialogue:
    def __init__(self, lab: Lab, ledger: Ledger, client: ModelClient, role: ModelRole) -> None:
        self._lab = lab
        self._ledger = ledger
        self._client = client
        self._role = role
        self.model = lab.settings.model_for(role) or ""
        self.messages: list[Message] = []
        self.budget = lab.settings.prompt_tokens  # for the first prompt

    @property
    def calls_left(self) -> int:
        return self._ledger.calls_left

    @property
    def size(self) -> int:
        return estimate_prompt(self.messages)

    def begin(self, messages: Sequence[Message]) -> None:
        self.messages = list(messages)

    def shrink(self) -> None:
        """After an overflow, so that the first prompt can be built again, smaller."""
        if self.budget <= SMALLEST_PROMPT:
            raise LimitReached(
                "context_limit",
                f"Even a prompt of {self.budget} tokens is too long for {self.model}; raise the "
                "server's context size, or lower `reply-tokens`.",
            )
        self.budget = max(SMALLEST_PROMPT, min(self.budget, self.size) // 2)

    def say(self, text: str) -> None:
        if text.strip():
            self.messages.append(Message(role="user", content=text.strip()))

    def decide(self, actions: Collection[str], use: Callable[[Decision], T]) -> T:
        """A reply that cannot be parsed, or that `use` finds malformed, gets one follow-up."""
        try:
            return self._decide(actions, use)
        except NoUsableReply as first:
            self.say(render("correction", problem=str(first)))
            return self._decide(actions, use)

    def _decide(self, actions: Collection[str], use: Callable[[Decision], T]) -> T:
        reply = self._ask()
        try:
            if reply.cut_off:  # even if it parses, since later edits or tests may be missing
                raise Malformed("It was cut off at the length limit; think and write less.")
            decision = parse_reply(reply.text, actions)
            self.messages.append(Message(role="assistant", content=reply.text))
            return use(decision)
        except Malformed as problem:
            if reply.overflow:
                raise Overflow from None
            if self.messages[-1].role != "assistant":
                kept = clip(reply.text, _KEPT_OF_A_BAD_REPLY).strip() or "(nothing)"
                self.messages.append(Message(role="assistant", content=kept))
            raise NoUsableReply("length" if reply.cut_off else "protocol", str(problem)) from None

    def _ask(self) -> Reply:
        prompt = _alternating(self.messages)

        def send() -> Reply:
            return self._client.complete(self.model, prompt, self._ledger.tokens_left)

        reply = self._ledger.call(self._role, send, prompt)
        caveat = f"The server cut prompts short for {self.model}; raise its context size."
        if reply.overflow and reply.text and caveat not in self._lab.not_checked:
            self._lab.not_checked.append(caveat)
        return reply


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Several chat templates refuse two user messages in a row. Joining keeps the prefix."""
    joined: list[Message] = []
    for message in messages:
        text = message.content.encode(errors="replace").decode()
        if joined and joined[-1].role == message.role:
            text = f"{joined.pop().content}\n\n{text}"
        joined.append(Message(role=message.role, content=text))
    return joined
