"""The tickets in a queue, each with a name that stays the same when the queue starts again."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from traceback_bot import api
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import Ticket

_REPORT_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".log")


@dataclass(frozen=True)
class Item:
    name: str
    key: str
    ticket: Ticket | None = None
    refusal: str = ""  # why there is no ticket


def folder_items(folder: Path) -> list[Item]:
    """A report that is edited is a new ticket. One that cannot be read does not stop the rest."""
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
    """By number alone, or anyone who can edit an issue could make the queue pay for it again."""
    return [Item(f"issue {ticket.number}", f"issue-{ticket.number}", ticket) for ticket in tickets]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:10]


def _file_item(path: Path) -> Item:
    try:
        ticket = api.ticket(issue=path)
    except UsageError as error:
        return Item(path.name, digest(path.name), refusal=str(error))
    return Item(path.name, digest(path.name, ticket.title, ticket.body), ticket)
