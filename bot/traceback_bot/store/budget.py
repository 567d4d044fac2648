"""Counts model calls against a run's caps, and never pays for one twice."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from traceback_bot.config import Settings
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.model import Message, ModelRole, Reply
from traceback_bot.store.journal import Journal
from traceback_bot.store.pool import Pool


class Ledger:
    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal = journal
        self._settings = settings
        self._asked: Counter[str] = Counter()
        shared = journal.state.request.pool
        self._pool = Pool(Path(shared)) if shared else None

    @property
    def calls_left(self) -> int:
        """As it stood when this point was first reached, so that a resumed step decides alike."""
        state = self._journal.state
        to_replay = len(state.replies[state.step][self._asked[state.step] :])
        return max(0, self._settings.max_calls - state.model_calls + to_replay)

    @property
    def tokens_left(self) -> int | None:
        cap = self._settings.max_tokens
        return None if cap is None else max(0, cap - self._journal.state.tokens.total)

    def call(
        self, role: ModelRole, send: Callable[[], Reply], prompt: Sequence[Message] = ()
    ) -> Reply:
        """The nth call of a step that is run again gets the nth reply that the journal holds."""
        state = self._journal.state
        step, position = state.step, self._asked[state.step]
        if position >= len(state.replies[step]):
            self._check_caps()
            if self._pool:
                self._pool.admit()
            where = {"stage": state.stage, "step": step}
            asking = f"Asking the {role.replace('_', ' ')}"
            messages = [message.model_dump(exclude_none=True) for message in prompt]
            asked = {"role": role, "prompt": messages}
            self._journal.record("model_asked", text=asking, data=asked, **where)
            reply = send()
            replied = {"role": role, "reply": reply.model_dump()}
            self._journal.record("model_replied", data=replied, **where)
            if self._pool:
                self._pool.charge(reply)
        self._asked[step] += 1
        return state.replies[step][position]

    def _check_caps(self) -> None:
        state, settings = self._journal.state, self._settings
        caps = (
            ("call_limit", "model calls", "max-calls", settings.max_calls, state.model_calls),
            ("token_limit", "tokens", "max-tokens", settings.max_tokens, state.tokens.total),
            ("cost_limit", "in cost", "max-cost", settings.max_cost, state.cost or 0),
        )
        for reason, unit, key, cap, used in caps:
            if cap is not None and used >= cap:
                raise LimitReached(
                    reason, f"The limit of {cap:g} {unit} was reached; raise `{key}` to go on."
                )
