"""Works through tickets, several at a time. It may be killed at any moment and started again."""

import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from traceback_bot import api
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Halt, LimitReached, Stopped, UsageError
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.jobs import runner
from traceback_bot.queue.state import Ending, Item, QueueState
from traceback_bot.report import wording
from traceback_bot.store.budget import SHARED_LIMIT

# Endings that are not the ticket's doing and would befall the next one too. The ticket stays open.
_ENDS_THE_QUEUE = {
    SHARED_LIMIT: LimitReached,
    **dict.fromkeys(("no_pytest", "no_sandbox"), Blocked),
    **dict.fromkeys(("no_key", "key_refused", "access_denied", "no_credit"), Blocked),
    **dict.fromkeys(("unknown_model", "not_a_model_server"), Blocked),
}
_RETRIED = (Status.BLOCKED, Status.LIMIT, Status.FAILED)
_MOST_STARTS = 3  # of a ticket whose process keeps dying
_POLL_SECONDS = 0.1


class Queue:
    """Runs each open ticket in a process of its own. The caller holds the state's lock."""

    def __init__(
        self, state: QueueState, project: Path, settings: Settings, say: Callable[[str], None]
    ) -> None:
        self.halt: Halt | None = None  # why the queue ended early
        self.complaints: dict[Item, str] = {}
        self._state, self._project, self._settings, self._say = state, project, settings, say
        self._waiting: deque[Item] = deque()
        self._working: dict[Item, runner.Worker | None] = {}  # None: an earlier queue's
        self._starts: Counter[Item] = Counter()

    def work(self, items: list[Item], workers: int, clock: Clock, *, retry: bool = False) -> None:
        if retry:
            endings = self._state.endings()
            ended = {item.key for item in items} & set(endings)
            self._state.reopen({key for key in ended if endings[key].status in _RETRIED})
        self._runs, endings = self._state.runs(items), self._state.endings()
        for item in items:
            if item.ticket and item.key not in endings:
                self._take(item)
        try:
            while self._working or (self._waiting and not self.halt):
                while self._waiting and len(self._working) < workers and not self.halt:
                    clock.check()
                    self._start(self._waiting.popleft())
                clock.sleep(_POLL_SECONDS)
                self._collect()
        except Stopped:
            self.halt = Stopped("stopped", "The queue was stopped; run it again to go on.")
        finally:
            self._stop_all()

    def _take(self, item: Item) -> None:
        if runner.is_busy(self._runs[item]):
            self._working[item] = None
        elif not self._record_if_ended(item, self._result(item)):
            self._waiting.append(item)

    def _start(self, item: Item) -> None:
        if self._settings.wants_model and (refusal := self._state.pool.account().refusal()):
            self.halt = LimitReached(SHARED_LIMIT, refusal)
            return
        folder = self._runs[item]
        self._say(f"{item.name}: {'going on' if folder.exists() else 'started'}")
        if not folder.exists():
            pool = str(self._state.pool.path)
            request = api.Request(job="fix", repo=self._project, ticket=item.ticket, pool=pool)
            api.create(request, self._settings, run=folder.run)
        self._starts[item] += 1
        self._working[item] = runner.start(folder)

    def _collect(self) -> None:
        for item, worker in list(self._working.items()):
            if (worker and worker.process.poll() is None) or runner.is_busy(self._runs[item]):
                continue
            del self._working[item]
            complaint = worker.complaint() if worker else None
            result = self._result(item)
            if self._record_if_ended(item, result):
                continue
            stopped = result and result.status is Status.STOPPED
            if complaint:
                self.complaints[item] = complaint
            elif result and result.reason in _ENDS_THE_QUEUE and worker:
                self.halt = self.halt or _ENDS_THE_QUEUE[result.reason](
                    result.reason, result.message
                )
                if not self._runs[item].state().all_replies:  # it would keep the bad settings
                    self._runs[item].delete()
            elif not stopped and self._starts[item] < _MOST_STARTS:
                self._waiting.appendleft(item)

    def _result(self, item: Item) -> Result | None:
        folder = self._runs[item]
        return folder.result_or_excuse() if folder.exists() else None

    def _record_if_ended(self, item: Item, result: Result | None) -> bool:
        if not result or not result.status:
            return False
        if result.status is Status.STOPPED or result.reason in _ENDS_THE_QUEUE:
            return False
        ending = Ending(status=result.status, reason=result.reason, message=result.message)
        self._state.end(item, ending)
        self._say(f"{item.name}: {wording.headline(result)}")
        return True

    def _stop_all(self) -> None:
        for item, worker in self._working.items():
            if worker:
                worker.process.terminate()
            else:
                with suppress(UsageError):
                    api.stop(self._runs[item].path)
        while self._working:
            time.sleep(_POLL_SECONDS)
            self._collect()


def shared_caps(settings: Settings, **caps: float | None) -> dict[str, float]:
    """The caps that all of a queue's runs share, by unit."""
    unpriced = [name for name in settings.named_models if name not in settings.prices]
    if caps["cost"] is not None and unpriced:
        raise UsageError(f"--total-cost needs a price for {unpriced[0]}; add one under `prices`.")
    return {unit: cap for unit, cap in caps.items() if cap is not None}
