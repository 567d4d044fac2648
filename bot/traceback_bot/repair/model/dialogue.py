"""One role's conversation with its model."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, TypeVar

from traceback_bot.config.model import SMALLEST_PROMPT
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.model import Message, ModelRole, Reply
from traceback_bot.llm.client import ModelClient
from traceback_bot.llm.request import Tool
from traceback_bot.llm.tokens import clip, estimate_prompt
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.replies import Decision, Malformed, parse_reply
from traceback_bot.repair.model.tools import as_text, read_calls, tools_for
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

    def decide(
        self, actions: Sequence[str], use: Callable[[Decision], T], all_actions: Sequence[str] = ()
    ) -> T:
        """Asks for one of `actions`, and gives what `use` makes of the reply.

        A reply that cannot be parsed, or that `use` finds malformed, gets one follow-up. A role
        whose actions vary names `all_actions`: a changed list of tools would spoil the server's
        prompt cache.
        """
        tools = tools_for(all_actions or actions)
        try:
            return self._decide(actions, tools, use)
        except NoUsableReply as first:
            self.say(render("correction", problem=str(first)))
            return self._decide(actions, tools, use)

    def _decide(
        self, actions: Collection[str], tools: Sequence[Tool], use: Callable[[Decision], T]
    ) -> T:
        reply = self._ask(tools)
        try:
            if reply.cut_off:  # even if it parses, since later edits or tests may be missing
                raise Malformed("It was cut off at the length limit; think and write less.")
            if reply.calls:
                decision, message = read_calls(reply.calls, actions)
            else:
                decision = parse_reply(reply.text, actions)
                message = Message(role="assistant", content=reply.text)
            self.messages.append(message)
            return use(decision)
        except Malformed as problem:
            if reply.overflow:
                raise Overflow from None
            if self.messages[-1].role != "assistant":
                # As text, since servers refuse a conversation that holds a malformed call.
                written = f"{reply.text}\n{as_text(reply.calls)}".strip()
                kept = clip(written, _KEPT_OF_A_BAD_REPLY) or "(nothing)"
                self.messages.append(Message(role="assistant", content=kept))
            raise NoUsableReply("length" if reply.cut_off else "protocol", str(problem)) from None

    def _ask(self, tools: Sequence[Tool]) -> Reply:
        prompt = _alternating(self.messages)

        def send() -> Reply:
            return self._client.complete(self.model, prompt, self._ledger.tokens_left, tools)

        reply = self._ledger.call(self._role, send, prompt)
        caveat = f"The server cut prompts short for {self.model}; raise its context size."
        is_answered = reply.text or reply.calls
        if reply.overflow and is_answered and caveat not in self._lab.not_checked:
            self._lab.not_checked.append(caveat)
        return reply


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Several chat templates refuse two user messages in a row. Joining keeps the prefix."""
    joined: list[Message] = []
    for message in messages:
        text = message.content.encode(errors="replace").decode()
        if joined and joined[-1].role == message.role:
            text = f"{joined.pop().content}\n\n{text}"
        joined.append(message.model_copy(update={"content": text}))
    return joined
