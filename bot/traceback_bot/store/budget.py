"""Counts model calls against a run's caps, and never pays for one twice.

A `Ledger` serves one run, and keeps its counts and replies in the journal. The runs of a queue also
share a `Pool`, a file with their caps and what they have spent together.
"""

import fcntl
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from traceback_bot.config import Settings
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import LimitReached, UsageError
from traceback_bot.domain.proposal import Message, ModelRole, Reply
from traceback_bot.store.files import write_atomically
from traceback_bot.store.journal import Journal, refuse_newer

FORMAT = 1
SHARED_LIMIT = "shared_limit"


class Ledger:
    """The gate through which every one of a run's model calls passes."""

    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal = journal
        self._settings = settings
        self._asked: Counter[str] = Counter()
        shared = journal.state.request.pool
        self._pool = Pool(Path(shared)) if shared else None

    @property
    def calls_left(self) -> int:
        """How many more calls may be made.

        Stored replies that are yet to be replayed count as left, so a resumed step decides as it
        did the first time.
        """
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
        """Calls `send` and records its reply, or raises LimitReached if a cap has been reached.

        When a step is run again, its nth call gets the nth stored reply, and nothing is sent.
        """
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


class Account(Frozen):
    """What a queue has spent in `calls`, `tokens` and `cost`, and its cap on any of them."""

    format: int = FORMAT
    caps: dict[str, float] = {}
    spent: dict[str, float] = {"calls": 0, "tokens": 0, "cost": 0}

    def refusal(self) -> str | None:
        for unit, cap in self.caps.items():
            if self.spent[unit] >= cap:
                return (
                    f"The queue's shared limit on {unit} ({cap:g}) was reached; "
                    f"run the queue again with a higher --total-{unit}."
                )
        return None


@dataclass(frozen=True)
class Pool:
    """The file of an `Account` that runs in several processes share."""

    path: Path

    def account(self) -> Account:
        try:
            stored = json.loads(self.path.read_bytes())
            refuse_newer(stored["format"], FORMAT, self.path)
            return Account.model_validate(stored)
        except FileNotFoundError:
            return Account()
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{self.path} is damaged; delete it to count from zero.") from None

    def set_caps(self, caps: dict[str, float]) -> None:
        """Sets these caps. One that is not named stays as it was."""
        with self._locked() as account:
            self._save(account, caps=account.caps | caps)

    def admit(self) -> None:
        """Counts one call before it is sent, or refuses it."""
        with self._locked() as account:
            if refusal := account.refusal():
                raise LimitReached(SHARED_LIMIT, refusal)
            self._spend(account, calls=1)

    def charge(self, reply: Reply) -> None:
        with self._locked() as account:
            self._spend(account, tokens=reply.tokens.total, cost=reply.cost or 0)

    @contextmanager
    def _locked(self) -> Iterator[Account]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_suffix(".lock").open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield self.account()

    def _spend(self, account: Account, **amounts: float) -> None:
        spent = {unit: used + amounts.get(unit, 0) for unit, used in account.spent.items()}
        self._save(account, spent=spent)

    def _save(self, account: Account, **changes: dict[str, float]) -> None:
        write_atomically(self.path, account.model_copy(update=changes).model_dump_json().encode())
