"""Writes a request in the form that a model's server accepts, and estimates its size in tokens."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from traceback_bot.config.settings import ModelSettings
from traceback_bot.domain.proposal import Message, ToolCall
from traceback_bot.llm.faults import Fault

# The low end of what a small tokenizer gives on these prompts, so that they keep to their budget.
_BYTES_PER_TOKEN = 3.2
_TOKENS_PER_MESSAGE = 4

_SMALLEST_CAP = 1024
_PLAIN_CAP = 8192
_REASONING_CAP = 32768
_LARGEST_CAP = 65536


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON schema


class Dialect:
    """What one model's server accepts. It starts from the settings, and learns from errors."""

    def __init__(self, settings: ModelSettings) -> None:
        self._ceiling = settings.reply_tokens or _LARGEST_CAP
        self._cap = settings.reply_tokens or _PLAIN_CAP
        # Some servers silently ignore the newer name, while those that refuse this one say so.
        self._cap_name = "max_tokens"
        self._temperature = settings.temperature
        self._effort = settings.reasoning_effort
        self._may_drop_tools = settings.protocol == "auto"
        self._has_tools = settings.protocol != "text"
        self._uses_responses = False
        if self._effort not in (None, "none"):
            self.suit_reasoning()

    @property
    def path(self) -> str:
        return "/responses" if self._uses_responses else "/chat/completions"

    def request(
        self, model: str, messages: Sequence[Message], tools: Sequence[Tool], most: int | None
    ) -> dict[str, Any]:
        tools = tools if self._has_tools else ()
        cap = min(self._cap, most or self._cap)
        write = self._for_responses if self._uses_responses else self._for_chat
        fields = {"model": model, **write(messages, tools, cap), "temperature": self._temperature}
        return {name: value for name, value in fields.items() if value is not None}

    def adapt(self, fault: Fault, sent_tools: bool) -> bool:
        """Changes what the server refused, and says whether the next request will differ."""
        if fault.kind == "responses_only" and not self._uses_responses:
            self._uses_responses = True
            self.suit_reasoning()
        elif fault.kind == "cap_renamed" and self._cap_name == "max_tokens":
            self._cap_name = "max_completion_tokens"
        elif fault.kind == "temperature" and self._temperature is not None:
            self._temperature = None
        elif fault.kind == "effort" and self._effort is not None:
            self._effort = None
        elif fault.kind == "cap_too_large" and self._cap > _SMALLEST_CAP:
            # The reply shares the context with the prompt.
            self.lower_cap(fault.context // 4 if fault.context else None)
        elif fault.kind in ("tools", "refused") and sent_tools and self._may_drop_tools:
            self._has_tools = False  # servers refuse tools in too many ways to list
        else:
            return False
        return True

    def lower_cap(self, most: int | None = None) -> None:
        """Cuts the cap on a reply's tokens to half or less, for good."""
        wanted = min(self._cap // 2, most or self._cap)
        self._cap = self._ceiling = min(self._cap, max(_SMALLEST_CAP, wanted))

    def suit_reasoning(self) -> None:
        self._cap = min(self._ceiling, max(self._cap, _REASONING_CAP))

    def raise_cap(self) -> None:
        self._cap = min(self._ceiling, max(2 * self._cap, _REASONING_CAP))

    def _for_chat(
        self, messages: Sequence[Message], tools: Sequence[Tool], cap: int
    ) -> dict[str, Any]:
        items: list[dict[str, Any]] = []
        for message, answered in _with_calls_answered(messages, bool(tools)):
            if tools and (call := message.call):
                function = {"name": call.name, "arguments": call.arguments}
                made = {"id": call.id, "type": "function", "function": function}
                made |= {"extra_content": json.loads(call.extra)} if call.extra else {}
                items.append({"role": "assistant", "content": "", "tool_calls": [made]})
            elif answered:
                items.append(
                    {"role": "tool", "tool_call_id": answered.id, "content": message.content}
                )
            else:
                items.append({"role": message.role, "content": message.content})
        return {
            "messages": items,
            "tools": [{"type": "function", "function": vars(tool)} for tool in tools] or None,
            self._cap_name: cap,
            "reasoning_effort": self._effort,
        }

    def _for_responses(
        self, messages: Sequence[Message], tools: Sequence[Tool], cap: int
    ) -> dict[str, Any]:
        items: list[dict[str, Any]] = []
        for message, answered in _with_calls_answered(messages, bool(tools)):
            if tools and (call := message.call):
                made = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
                items.append({"type": "function_call", **made})
            elif answered:
                result = {"call_id": answered.id, "output": message.content}
                items.append({"type": "function_call_output", **result})
            else:
                items.append({"role": message.role, "content": message.content})
        return {
            "input": items,
            # Strict schemas, the default here, would make every argument compulsory.
            "tools": [{"type": "function", **vars(t), "strict": False} for t in tools] or None,
            "max_output_tokens": max(16, cap),  # the least that it takes
            "reasoning": {"effort": self._effort} if self._effort else None,
            "store": False,
        }


def _with_calls_answered(
    messages: Sequence[Message], has_tools: bool
) -> list[tuple[Message, ToolCall | None]]:
    """Each message, with the tool call that it is the answer to."""
    calls = [None, *(message.call if has_tools else None for message in messages)]
    return list(zip(messages, calls, strict=False))


def estimate_tokens(text: str) -> int:
    """Counts tokens with no tokenizer, since each server has its own."""
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


def estimate_prompt(messages: Iterable[Message]) -> int:
    return sum(estimate_tokens(message.content) + _TOKENS_PER_MESSAGE for message in messages)


def clip(text: str, tokens: int) -> str:
    """Cuts the middle out of a long text: how a report or a traceback ends matters too."""
    size = estimate_tokens(text)
    if size <= tokens:
        return text
    keep = max(0, int(len(text) * (tokens - 12) / size))
    head, tail = text[: keep * 2 // 3], text[len(text) - keep // 3 :]
    return f"{head}\n[... {len(text) - keep} characters left out ...]\n{tail}"
