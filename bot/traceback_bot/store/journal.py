"""A run's journal, which lets the run be killed at any moment and go on later.

The journal is a file with one JSON event a line, and is only ever appended to. Replaying its events
gives the `RunState`. Here is a fix that was killed while it waited for a model:

    created                               the request, the snapshot and the settings
    resumed                               a process begins to work on the run
    step_started   0/baseline/suite
    step_finished  0/baseline/suite       the step's result
    ...
    step_started   0/repair/propose 1
    model_asked    0/repair/propose 1     written before the call is sent
    model_replied  0/repair/propose 1     the whole reply
    model_asked    0/repair/propose 1     killed here

To resume, the job runs again from the top. `JobContext.step` finds `0/baseline/suite` among the
finished steps, and returns its result without running a test. `0/repair/propose 1` did not finish,
so it starts again. `Ledger.call` answers its first model call from the journal, and sends the
second again. The lost call still counts against `max-calls`, since it may have been paid for.

A step's name is `round/stage/name`. A new round begins when a person's answer changes the examples,
or when resuming could only replay the same failure. Every step after the baseline then has a new
name, such as `1/repair/propose 1`, and is done again. Taking an answer back returns to the earlier
round, whose results are still there.

A kill can tear only the last line. Readers ignore a line that has no line end, and the next writer
overwrites it. Damage anywhere else is refused.

Users keep journals across releases, so step names and their results are part of the format. A new
field needs a default, and a step whose result changes its meaning needs a new name.
"""

import json
import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.event import Event, EventKind, Listener, Stage
from traceback_bot.domain.project import Project, Snapshot
from traceback_bot.domain.proposal import Reply, Tokens
from traceback_bot.domain.ticket import Request, Ticket

FORMAT = 1


@dataclass(frozen=True)
class Answer:
    """What a person said in one go, and where the run stood, so that it can be taken back."""

    examples: tuple[str, ...]
    snippet: str | None = None  # of the question that it answered
    round: int | None = None  # None if it came with the request
    caveats: int = 0


@dataclass
class RunState:
    """What a journal's events add up to."""

    created: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    started: float = 0.0
    seconds: float = 0.0  # spent working, so not the time between a stop and a resume
    answers: list[Answer] = field(default_factory=list)
    round: int = 0  # the work begins again at an answer, and after a dead end
    stage: Stage | None = None
    step: str = ""
    steps: dict[str, Any] = field(default_factory=dict)  # each finished step's result
    caveats: list[str] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    model_calls: int = 0
    replies: dict[str, list[Reply]] = field(default_factory=lambda: defaultdict(list))  # by step
    finished: bool = False
    final: bool = False  # finished, and resuming without an answer would change nothing
    reason: str = ""  # why it last finished
    _last: float = 0.0
    _rounds: int = 0

    @property
    def request(self) -> Request:
        return Request.model_validate(self.created["request"])

    @property
    def ticket(self) -> Ticket:
        """The report, with every answer given so far."""
        asked = self.request.ticket or Ticket(title="")
        given = tuple(example for answer in self.answers for example in answer.examples)
        return asked.model_copy(update={"answers": given})

    @property
    def project(self) -> Project:
        return Project.model_validate(self.created["project"])

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot.model_validate(self.created["snapshot"])

    @property
    def all_replies(self) -> list[Reply]:
        return [reply for replies in self.replies.values() for reply in replies]

    @property
    def tokens(self) -> Tokens:
        return sum((reply.tokens for reply in self.all_replies), Tokens())

    @property
    def cost(self) -> float | None:
        costs = [reply.cost for reply in self.all_replies if reply.cost is not None]
        return sum(costs) if costs else None

    def seconds_until(self, moment: float) -> float:
        """The time spent working, if the work has gone on from the last event to `moment`."""
        return self.seconds + max(0.0, moment - self._last)

    def apply(self, event: Event) -> None:
        if event.kind not in ("created", "resumed", "answered"):
            self.seconds = self.seconds_until(event.at)
        self._last = event.at
        self.settings = event.data.get("settings", self.settings)
        match event.kind:
            case "created":
                self.created, self.started = event.data, event.at
                ticket = event.data.get("request", {}).get("ticket") or {}
                self.answers = [Answer((given,)) for given in ticket.get("answers", ())]
            case "resumed":
                if event.data.get("afresh"):
                    self._begin_again()
                self.finished = self.final = False
            case "answered":
                self._answered(event.data)
                self.finished = self.final = False
            case "step_started":
                self.stage, self.step = event.stage, event.step
            case "step_finished":
                self.steps[event.step] = event.data.get("result")
                self.caveats += event.data.get("caveats", ())
            case "model_asked":
                self.model_calls += 1
            case "model_replied":
                self.replies[event.step].append(Reply.model_validate(event.data["reply"]))
            case "note":
                self.notes.add(event.text)
            case "finished":
                self.finished, self.final = True, event.data.get("final", False)
                self.reason = event.data.get("reason", "")

    def _answered(self, data: dict[str, Any]) -> None:
        if data.get("undo"):
            self._take_back()
        if not (examples := tuple(data["examples"])):
            return
        self.answers.append(Answer(examples, data.get("snippet"), self.round, len(self.caveats)))
        # A word on a broken test asks for no other patch, so the work so far stands.
        if Ticket(title="", answers=examples).without_rulings().answers:
            self._begin_again()

    def _take_back(self) -> None:
        """Undoes the last answer. The earlier steps are still here, so they cost nothing."""
        last = self.answers.pop()
        if last.round is None:
            self._begin_again()
        else:
            self.round, self.caveats = last.round, self.caveats[: last.caveats]

    def _begin_again(self) -> None:
        self.round = self._rounds = self._rounds + 1


class Journal:
    """Appends events to a journal, and keeps `state` up to date. The caller holds the lock."""

    def __init__(self, path: Path, listener: Listener | None = None) -> None:
        path.touch()
        self._path = path
        self._listener = listener
        self._writing = threading.Lock()
        self.state = replay(path)
        self._length = path.read_bytes().rfind(b"\n") + 1

    def record(self, kind: EventKind, **fields: Any) -> None:
        """Writes an event, and tells the listener.

        An event that resuming depends on is synced to disk before this returns.
        """
        event = Event(kind=kind, at=time.time(), **fields)
        line = json.dumps(event.model_dump(exclude_defaults=True)).encode() + b"\n"
        with self._writing:
            with self._path.open("r+b") as file:
                file.truncate(self._length)  # drops what a kill or a full disk left half written
                file.seek(self._length)
                file.write(line)
                file.flush()
                if kind not in ("step_started", "note"):
                    os.fsync(file.fileno())
            self._length += len(line)
            self.state.apply(event)
        self.announce(event)

    def announce(self, event: Event) -> None:
        """Tells the listener of an event without storing it."""
        if self._listener:
            self._listener(event)


def replay(path: Path) -> RunState:
    state = RunState()
    for number, event in enumerate(read_events(path), 1):
        try:
            state.apply(event)
        except (ValueError, LookupError, TypeError):
            raise _damaged(path, number) from None
    return state


def read_events(path: Path) -> Iterator[Event]:
    """Yields the events of a journal, leaving out a last line that a kill tore."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n"):
                return
            try:
                record = json.loads(line)
                if number == 1:
                    refuse_newer(record["data"]["format"], FORMAT, path)
                event = Event.model_validate(record)
            except (ValueError, LookupError, TypeError, RecursionError):
                raise _damaged(path, number) from None
            yield event


def refuse_newer(found: int, known: int, path: Path) -> None:
    """Raises UsageError if a stored file has a later format than this release knows."""
    if found > known:
        raise UsageError(
            f"{path} has format {found}, and this release reads up to {known}; upgrade Traceback."
        )


def _damaged(path: Path, line: int) -> UsageError:
    return UsageError(f"Line {line} of {path} is damaged; start the job again as a new run.")
