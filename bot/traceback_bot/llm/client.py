"""Asks a model, adapts to what its server accepts, and reads the answer."""

import json
import re
from collections.abc import Sequence
from typing import Any

from traceback_bot.config.settings import ModelSettings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.proposal import Message, Reply, Tokens, ToolCall
from traceback_bot.llm.faults import Fault, classify, halt_for
from traceback_bot.llm.request import Dialect, Tool, estimate_prompt, estimate_tokens

_MAX_REPLY_CHARACTERS = 400_000
_INTERRUPTED = ("insufficient_system_resource", "aborted", "error")
_CONTEXT_SIZES = (2048, 4096, 8192, 16384, 32768)

# Seconds, where the server names no wait. Most rate limits are counted by the minute.
_RETRY_WAITS = {"transient": (0.5, 2.0, 6.0), "rate_limit": (2.0, 10.0, 30.0, 60.0)}
_LONGEST_WAIT = 120.0


class ModelClient:
    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        from traceback_bot.llm.transport import Transport  # openai takes a second to import

        self._settings = settings
        self._clock = clock
        self._transport = Transport(settings, clock)
        self._dialects: dict[str, Dialect] = {}

    def complete(
        self,
        model: str,
        messages: Sequence[Message],
        most: int | None = None,
        tools: Sequence[Tool] = (),
    ) -> Reply:
        """Gets one reply, and retries what may pass.

        `most` lowers the cap on the reply's tokens. A prompt that is too long is no error: the
        reply says so.
        """
        dialect = self._dialects.setdefault(model, Dialect(self._settings))
        retries = 0
        while isinstance(answer := self._ask(dialect, model, messages, most, tools), Fault):
            waits = _RETRY_WAITS.get(answer.kind, ())
            if retries >= len(waits):
                raise halt_for(answer, self._settings, model)
            asked = answer.retry_after
            self._clock.sleep(waits[retries] if asked is None else min(asked, _LONGEST_WAIT))
            retries += 1
        if answer.cut_off and not (answer.text.strip() or answer.calls):
            dialect.raise_cap()  # reasoning took all of it
        elif answer.tokens.reasoning:
            dialect.suit_reasoning()
        price = self._settings.prices.get(model)
        cost = price.of(answer.tokens) if price else None
        return answer.model_copy(update={"cost": cost, "transport_retries": retries})

    def _ask(
        self,
        dialect: Dialect,
        model: str,
        messages: Sequence[Message],
        most: int | None,
        tools: Sequence[Tool],
    ) -> Reply | Fault:
        """Sends the request again for as long as each refusal says what to change."""
        while True:
            request = dialect.request(model, messages, tools, most)
            body = self._transport.post(dialect.path, request)
            answer = body if isinstance(body, Fault) else read_completion(body, messages)
            if isinstance(answer, Reply):
                return answer
            if not dialect.adapt(answer, sent_tools="tools" in request):
                break
        if answer.kind in ("overflow", "cap_too_large"):
            dialect.lower_cap()  # many servers count the room kept for the reply
            return Reply(text="", overflow=True)
        if answer.kind == "cut_off":  # the error gives no count, but the whole cap was spent
            cap = next(value for name, value in request.items() if name.startswith("max_"))
            spent = Tokens(prompt=estimate_prompt(messages), reasoning=cap)
            return Reply(text="", cut_off=True, tokens=spent)
        return answer


def check_endpoint(settings: ModelSettings) -> None:
    """Raises what a run would meet with this server, key and models. It costs a few tokens."""
    client = ModelClient(settings, Clock())
    for model in settings.named_models:
        client.complete(model, [Message(role="user", content="Reply with OK.")], most=16)


def read_completion(body: str, messages: Sequence[Message]) -> Reply | Fault:
    """Reads a server's answer. The client library validates none of it, and servers differ."""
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
    is_huge = len(written) > _MAX_REPLY_CHARACTERS
    return Reply(
        text=text[:_MAX_REPLY_CHARACTERS],
        calls=() if is_huge else calls,
        cut_off=finish == "length" or is_huge,
        overflow=_silently_truncated(tokens.prompt, messages),
        tokens=tokens,
    )


def _field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None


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


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(_field(part, "text")) for part in content)
    # JSON can carry half a surrogate pair, which could not be written to the journal.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _first(items: Any) -> Any:
    return items[0] if isinstance(items, list) and items else None


def _split_thinking(content: str) -> tuple[str, str]:
    """Splits the content into thinking and answer.

    Without a parser in the server, thinking lands in the content, and either tag may be lost.
    """
    opened = re.match(r"\s*<think(?:ing)?>", content)
    closed = re.search(r"</think(?:ing)?>", content)
    if opened and not closed:
        return content, ""
    # With no opening tag, one inside a code block is part of the answer.
    if closed and (opened or content.count("```", 0, closed.start()) % 2 == 0):
        return content[: closed.end()], content[closed.end() :].lstrip()
    return "", content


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


def _count(usage: Any, estimate: int, thought: str, text: str) -> Tokens:
    """The tokens that the server reports, or else an estimate, so that the caps hold anywhere."""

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
    """Whether the server cut the prompt short without a word. Only the count gives that away.

    Ollama cuts one long message to the context's size. From a conversation it drops whole messages,
    and keeps the instructions and the last one.
    """
    estimate = estimate_prompt(messages)
    if estimate > 1.5 * counted and any(abs(counted - size) <= 16 for size in _CONTEXT_SIZES):
        return True
    kept = [message for message in messages[:-1] if message.role == "system"] + [*messages[-1:]]
    # No tokenizer counts under half the estimate. Less even than was kept is not a real count.
    return estimate > _CONTEXT_SIZES[0] and estimate_prompt(kept) <= 2 * counted < estimate
