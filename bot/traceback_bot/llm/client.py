"""Asks a model, adapting to what its server accepts."""

from collections.abc import Sequence

from traceback_bot.config.model import ModelSettings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.model import Message, Reply, Tokens
from traceback_bot.llm.completion import read_completion
from traceback_bot.llm.faults import Fault, halt_for
from traceback_bot.llm.request import Dialect, Tool
from traceback_bot.llm.tokens import estimate_prompt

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
        """`most` lowers the cap on the reply's tokens. A prompt that is too long is no error."""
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
