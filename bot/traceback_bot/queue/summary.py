"""Where a queue stands: the object that `--json` prints, and the same for a terminal."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.result import SCHEMA
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count
from traceback_bot.queue.queue import Queue
from traceback_bot.queue.state import Ending, Item, QueueState
from traceback_bot.report import wording
from traceback_bot.report.diffs import diff_files
from traceback_bot.report.terminal import STATUS_STYLES, Terminal
from traceback_bot.store.runs import RunFolder

_CONTEXT_LINES = 3  # a patch no longer applies cleanly once these have changed


class Overlap(Frozen):
    file: str
    line: int  # before any of the patches
    end_line: int
    tickets: tuple[str, ...]


class TicketSummary(Frozen):
    name: str
    ended: bool = False
    run: str | None = None
    status: Status | None = None
    reason: str = "waiting"
    message: str = ""
    patch: str | None = None


class Summary(Frozen):
    status: Status
    reason: str
    message: str
    tickets: tuple[TicketSummary, ...]
    overlaps: tuple[Overlap, ...]
    spent: dict[str, float]
    caps: dict[str, float]

    def to_json(self) -> str:
        return json.dumps({"schema": SCHEMA, **self.model_dump()})


def summarise(state: QueueState, items: list[Item], queue: Queue) -> Summary:
    runs, endings, account = state.runs(items), state.endings(), state.pool.account()
    tickets = tuple(
        _summarise_ticket(
            item, runs[item], endings.get(item.key), queue.complaints.get(item, item.refusal)
        )
        for item in items
    )
    ended = [ticket for ticket in tickets if ticket.ended]
    message = f"{len(ended)} of {count(len(tickets), 'ticket')} ended."
    if queue.halt:
        status, reason = queue.halt.status, queue.halt.reason
        message = f"{message} {queue.halt.message}"
    elif len(ended) < len(tickets):
        status, reason = Status.BLOCKED, "tickets_open"
    else:
        verified = all(ticket.status is Status.VERIFIED for ticket in tickets)
        status, reason = Status.VERIFIED if verified else Status.GAP, "ended"
    patches = {t.name: Path(t.patch).read_text("utf-8", "replace") for t in ended if t.patch}
    return Summary(
        status=status,
        reason=reason,
        message=message,
        tickets=tickets,
        overlaps=tuple(find_overlaps(patches)),
        spent=account.spent,
        caps=account.caps,
    )


def _summarise_ticket(
    item: Item, folder: RunFolder, ending: Ending | None, refusal: str
) -> TicketSummary:
    if refusal:
        return TicketSummary(name=item.name, reason="refused", message=refusal)
    if not folder.exists():
        return TicketSummary(name=item.name, ended=bool(ending), **dict(ending or {}))
    # From the run, not the queue's state: a person may since have answered its question.
    fields = folder.result_or_excuse().model_dump(include=set(TicketSummary.model_fields))
    return TicketSummary(name=item.name, ended=bool(ending), **fields)


def print_summary(summary: Summary, out: Terminal) -> None:
    out.prose(summary.message, "bold", indent=0)
    labels = {ticket.name: _label(ticket) for ticket in summary.tickets}
    names, widest = (max(map(len, texts), default=0) + 2 for texts in (labels, labels.values()))
    for ticket in summary.tickets:
        label = (labels[ticket.name].ljust(widest), STATUS_STYLES[ticket.status])
        out.line((ticket.name.ljust(names), ""), label, (ticket.run or "", "dim"), indent=2)
        if ticket.status is not Status.VERIFIED and (ticket.ended or ticket.reason == "refused"):
            out.prose(ticket.message, "dim", indent=4)
    if summary.overlaps:
        out.heading("Patches that overlap", "applying one may keep the others from applying")
        out.bullets(
            f"{overlap.file}:{overlap.line}: {', '.join(overlap.tickets)}"
            for overlap in summary.overlaps
        )
    facts = [f"{number} {label}" for label, number in Counter(labels.values()).most_common()]
    if summary.spent["calls"]:
        facts.append(wording.spending(*(summary.spent[u] for u in ("calls", "tokens", "cost"))))
    if facts:
        out.line()
        out.line(("; ".join(facts), "dim"))
        out.line(("Read a run:  ", ""), ("traceback show RUN", "bold"))


def _label(ticket: TicketSummary) -> str:
    if ticket.ended:
        return wording.status_label(ticket.status)
    return "Refused" if ticket.reason == "refused" else "Waiting"


def find_overlaps(patches: Mapping[str, str]) -> list[Overlap]:
    """Finds where patches change the same place, so that one gets in the way of another.

    `patches` holds each ticket's diff by its name.
    """
    touched: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for ticket, diff in patches.items():
        for file, line in _touched_lines(diff):
            touched[file].add((line, ticket))
    found = []
    for file in sorted(touched):
        for place in _places(sorted(touched[file])):
            tickets = tuple(sorted({ticket for _, ticket in place}))
            if len(tickets) > 1:
                first, last = place[0][0], place[-1][0]
                found.append(Overlap(file=file, line=first, end_line=last, tickets=tickets))
    return found


def _touched_lines(diff: str) -> Iterator[tuple[str, int]]:
    """The old lines that a diff changes. An added line counts at the old line before it."""
    for file in diff_files(diff, most_rows=len(diff)):
        line = 1
        for row in file.rows:
            line = row.old or line
            if row.kind in ("added", "removed"):
                yield file.name, line


def _places(lines: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    places = [lines[:1]]
    for entry in lines[1:]:
        if entry[0] - places[-1][-1][0] > _CONTEXT_LINES:
            places.append([])
        places[-1].append(entry)
    return places
