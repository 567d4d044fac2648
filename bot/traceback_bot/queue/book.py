"""What a queue keeps between its lives: which tickets have ended, and what it has spent."""

import json
import re
from contextlib import AbstractContextManager
from pathlib import Path

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status
from traceback_bot.queue.items import Item, digest
from traceback_bot.store import lock
from traceback_bot.store.files import home, write_atomically
from traceback_bot.store.journal import refuse_newer
from traceback_bot.store.pool import Pool
from traceback_bot.store.runs import RunFolder

FORMAT = 1


class Ending(Frozen):
    """Kept apart from the run, so that pruning does not put a ticket back in the queue."""

    status: Status
    reason: str
    message: str


class _Pages(Frozen):
    format: int = FORMAT
    ended: dict[str, Ending] = {}  # by the ticket's key
    retries: dict[str, int] = {}


class Book:
    def __init__(self, project: Path, source: str) -> None:
        self.name = digest(project, source)
        self._folder = home() / "queues" / self.name
        self._folder.mkdir(parents=True, exist_ok=True)
        self._path = self._folder / "tickets.json"
        self.pool = Pool(self._folder / "spending.json")

    def locked(self) -> AbstractContextManager[object]:
        refusal = "Another process is working through this queue; wait for it, or stop it."
        return lock.exclusive(self._folder / "lock", refusal)

    def runs(self, items: list[Item]) -> dict[Item, RunFolder]:
        """A ticket's run has a fixed name, so there is no moment at which a kill could lose it."""
        retries = self._read().retries
        return {item: self._run(item, retries.get(item.key, 0)) for item in items}

    def endings(self) -> dict[str, Ending]:
        return self._read().ended

    def end(self, item: Item, ending: Ending) -> None:
        pages = self._read()
        self._write(_Pages(ended=pages.ended | {item.key: ending}, retries=pages.retries))

    def reopen(self, keys: set[str]) -> None:
        """Gives each of these tickets a new run."""
        pages = self._read()
        ended = {key: ending for key, ending in pages.ended.items() if key not in keys}
        again = {key: pages.retries.get(key, 0) + 1 for key in keys}
        self._write(_Pages(ended=ended, retries=pages.retries | again))

    def _run(self, item: Item, retries: int) -> RunFolder:
        words = re.findall(r"[a-z0-9]+", Path(item.name).stem.lower())
        hint = "-".join(words)[:24].rstrip("-") or "ticket"
        return RunFolder.named(f"{hint}-{digest(self.name, item.key, retries)}")

    def _read(self) -> _Pages:
        try:
            stored = json.loads(self._path.read_bytes())
            refuse_newer(stored["format"], FORMAT, self._path)
            return _Pages.model_validate(stored)
        except FileNotFoundError:
            return _Pages()
        except (ValueError, LookupError, TypeError):
            raise UsageError(
                f"{self._path} is damaged; delete it, and the queue goes by the stored runs."
            ) from None

    def _write(self, pages: _Pages) -> None:
        write_atomically(self._path, json.dumps(pages.model_dump()).encode())
