"""What a queue keeps on disk: its tickets, which of them have ended, and what it has spent."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from traceback_bot import api
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Ticket
from traceback_bot.store import files
from traceback_bot.store.budget import Pool
from traceback_bot.store.files import home, write_atomically
from traceback_bot.store.journal import refuse_newer
from traceback_bot.store.runs import RunFolder

_REPORT_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".log")
_FORMAT = 1


@dataclass(frozen=True)
class Item:
    """A ticket in a queue, with a key that stays the same when the queue starts again."""

    name: str
    key: str
    ticket: Ticket | None = None
    refusal: str = ""  # why there is no ticket


class Ending(Frozen):
    """How a ticket ended. It is kept apart from the run, so that pruning does not reopen it."""

    status: Status
    reason: str
    message: str


class _Stored(Frozen):
    format: int = _FORMAT
    ended: dict[str, Ending] = {}  # by the ticket's key
    retries: dict[str, int] = {}


class QueueState:
    """The stored state of the queue for one project and one source of tickets."""

    def __init__(self, project: Path, source: str) -> None:
        self.name = _digest(project, source)
        self._folder = home() / "queues" / self.name
        self._folder.mkdir(parents=True, exist_ok=True)
        self._path = self._folder / "tickets.json"
        self.pool = Pool(self._folder / "spending.json")

    def locked(self) -> AbstractContextManager[object]:
        refusal = "Another process is working through this queue; wait for it, or stop it."
        return files.exclusive(self._folder / "lock", refusal)

    def runs(self, items: list[Item]) -> dict[Item, RunFolder]:
        """Each ticket's run. Its name is fixed in advance, so that a kill can never lose it."""
        retries = self._read().retries
        return {item: self._run(item, retries.get(item.key, 0)) for item in items}

    def endings(self) -> dict[str, Ending]:
        return self._read().ended

    def end(self, item: Item, ending: Ending) -> None:
        stored = self._read()
        self._write(_Stored(ended=stored.ended | {item.key: ending}, retries=stored.retries))

    def reopen(self, keys: set[str]) -> None:
        """Gives each of these tickets a new run."""
        stored = self._read()
        ended = {key: ending for key, ending in stored.ended.items() if key not in keys}
        again = {key: stored.retries.get(key, 0) + 1 for key in keys}
        self._write(_Stored(ended=ended, retries=stored.retries | again))

    def _run(self, item: Item, retries: int) -> RunFolder:
        words = re.findall(r"[a-z0-9]+", Path(item.name).stem.lower())
        hint = "-".join(words)[:24].rstrip("-") or "ticket"
        return RunFolder.named(f"{hint}-{_digest(self.name, item.key, retries)}")

    def _read(self) -> _Stored:
        try:
            fields = json.loads(self._path.read_bytes())
            refuse_newer(fields["format"], _FORMAT, self._path)
            return _Stored.model_validate(fields)
        except FileNotFoundError:
            return _Stored()
        except (ValueError, LookupError, TypeError):
            raise UsageError(
                f"{self._path} is damaged; delete it, and the queue goes by the stored runs."
            ) from None

    def _write(self, stored: _Stored) -> None:
        write_atomically(self._path, json.dumps(stored.model_dump()).encode())


def folder_items(folder: Path) -> list[Item]:
    """One item for each report in a folder.

    A report that is edited is a new ticket. One that cannot be read does not stop the rest.
    """
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}; give one that holds a report in each file.")
    files = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in _REPORT_SUFFIXES and not path.name.startswith(".")
    ]
    if not files:
        kinds = ", ".join(_REPORT_SUFFIXES)
        raise UsageError(f"{folder} holds no report; save each in a file of its own ({kinds}).")
    return [_file_item(path) for path in files]


def issue_items(tickets: Iterable[Ticket]) -> list[Item]:
    """One item for each issue, keyed by number, or an edit would make the queue pay again."""
    return [Item(f"issue {ticket.number}", f"issue-{ticket.number}", ticket) for ticket in tickets]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:10]


def _file_item(path: Path) -> Item:
    try:
        ticket = api.ticket(issue=path)
    except UsageError as error:
        return Item(path.name, _digest(path.name), refusal=str(error))
    return Item(path.name, _digest(path.name, ticket.title, ticket.body), ticket)
