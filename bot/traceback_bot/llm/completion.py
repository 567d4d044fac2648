"""Reads a server's answer. The client library validates none of it, and servers differ."""

import json
import re
from collections.abc import Sequence
from typing import Any

from traceback_bot.domain.model import Message, Reply, Tokens, ToolCall
from traceback_bot.llm.faults import Fault, classify
from traceback_bot.llm.tokens import estimate_prompt, estimate_tokens

MAX_REPLY_CHARACTERS = 400_000
_INTERRUPTED = ("insufficient_system_resource", "aborted", "error")
_CONTEXT_SIZES = (2048, 4096, 8192, 16384, 32768)


def read_completion(body: str, messages: Sequence[Message]) -> Reply | Fault:
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        if body.strip():
            return Fault("not_an_api", body)
        return Fault("transient", "the answer was empty")
    if isinstance(_field(answer, "output"), list):
        answer = _as_chat_completion(answer)
    choice = _first(_field(answer, "choices"))
    if error := _field(_first(answer) or answer, "error") or _field(choice, "error"):
        return classify(200, error)
    message, finish = _field(choice, "message"), _field(choice, "finish_reason")
    if not isinstance(message, dict):
        return Fault("transient", "the answer held no message")
    if finish in _INTERRUPTED:
        return Fault("transient", f"generation ended with `{finish}`")

    thought, text = _split_thinking(_text(message.get("content")))
    thought += _text(message.get("reasoning_content") or message.get("reasoning"))
    calls = _tool_calls(message.get("tool_calls"))
    written = text + "".join(call.arguments for call in calls)
    tokens = _count(_field(answer, "usage"), estimate_prompt(messages), thought, written)
    is_huge = len(written) > MAX_REPLY_CHARACTERS
    return Reply(
        text=text[:MAX_REPLY_CHARACTERS],
        calls=() if is_huge else calls,
        cut_off=finish == "length" or is_huge,
        overflow=_silently_truncated(tokens.prompt, messages),
        tokens=tokens,
    )


def _as_chat_completion(response: dict[str, Any]) -> dict[str, Any]:
    """An answer of the Responses API, in the shape of the older one."""
    items, usage = response["output"], response.get("usage")
    message = {
        "content": "".join(
            _text(item.get("content")) for item in items if _field(item, "type") == "message"
        ),
        "tool_calls": [
            {"id": item.get("call_id"), "function": item}
            for item in items
            if _field(item, "type") == "function_call"
        ],
    }
    is_cut = _field(response.get("incomplete_details"), "reason") == "max_output_tokens"
    return {
        "error": response.get("error"),
        "choices": [{"message": message, "finish_reason": "length" if is_cut else "stop"}],
        "usage": {
            "prompt_tokens": _field(usage, "input_tokens"),
            "prompt_tokens_details": _field(usage, "input_tokens_details"),
            "completion_tokens": _field(usage, "output_tokens"),
            "completion_tokens_details": _field(usage, "output_tokens_details"),
        },
    }


def _tool_calls(items: Any) -> tuple[ToolCall, ...]:
    calls = []
    for item in items if isinstance(items, list) else ():
        function, extra = _field(item, "function"), _field(item, "extra_content")
        arguments = _field(function, "arguments")
        if isinstance(arguments, dict):  # some servers decode them
            arguments = json.dumps(arguments)
        call = ToolCall(
            id=_text(_field(item, "id")) or "call00000",  # Mistral wants nine letters or digits
            name=_text(_field(function, "name")),
            arguments=_text(arguments).strip() or "{}",
            extra=json.dumps(extra) if extra else "",
        )
        calls += [call] if call.name else []
    return tuple(calls)


def _field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None


def _first(items: Any) -> Any:
    return items[0] if isinstance(items, list) and items else None


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(_field(part, "text")) for part in content)
    # JSON can carry half a surrogate pair, which could not be written to the journal.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _split_thinking(content: str) -> tuple[str, str]:
    """Without a parser in the server, thinking lands in the content, and either tag may be lost."""
    opened = re.match(r"\s*<think(?:ing)?>", content)
    closed = re.search(r"</think(?:ing)?>", content)
    if opened and not closed:
        return content, ""
    # With no opening tag, one inside a code block is part of the answer.
    if closed and (opened or content.count("```", 0, closed.start()) % 2 == 0):
        return content[: closed.end()], content[closed.end() :].lstrip()
    return "", content


def _count(usage: Any, estimate: int, thought: str, text: str) -> Tokens:
    """What the server reports, or else an estimate, so that the caps hold on any server."""

    def number(record: Any, name: str) -> int:
        value = _field(record, name)
        return int(value) if isinstance(value, int | float) and 0 < value < 1e9 else 0

    prompt = number(usage, "prompt_tokens") or estimate
    completion = number(usage, "completion_tokens")
    # Gemini counts reasoning in the total alone.
    written = max(completion, number(usage, "total_tokens") - prompt)
    written = written or estimate_tokens(thought + text)
    reasoning = number(_field(usage, "completion_tokens_details"), "reasoning_tokens")
    if not reasoning and 0 < completion < written:
        reasoning = written - completion
    if not reasoning and thought:
        reasoning = round(written * len(thought) / len(thought + text))
    cached = number(_field(usage, "prompt_tokens_details"), "cached_tokens")
    cached = cached or number(usage, "prompt_cache_hit_tokens")  # DeepSeek's name
    return Tokens(
        prompt=prompt + cached if cached > prompt else prompt,  # some count the two apart
        reasoning=reasoning,
        answer=max(0, written - reasoning),
        cached=cached,
    )


def _silently_truncated(counted: int, messages: Sequence[Message]) -> bool:
    """Ollama fits a long prompt to its context, and only the count gives that away.

    It cuts one long message to the context's size. From a conversation it drops whole messages,
    and keeps the instructions and the last one.
    """
    estimate = estimate_prompt(messages)
    if estimate > 1.5 * counted and any(abs(counted - size) <= 16 for size in _CONTEXT_SIZES):
        return True
    kept = [message for message in messages[:-1] if message.role == "system"] + [*messages[-1:]]
    # No tokenizer counts under half the estimate. Less even than was kept is not a real count.
    return estimate > _CONTEXT_SIZES[0] and estimate_prompt(kept) <= 2 * counted < estimate
