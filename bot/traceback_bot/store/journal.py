"""A run's journal: one JSON event a line, only ever appended to."""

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

# What a journal's events add up to.


@dataclass(frozen=True)
class Answer:
    """What a person said in one go, and where the run stood, so that it can be taken back."""

    examples: tuple[str, ...]
    snippet: str | None = None  # of the question that it answered
    round: int | None = None  # None if it came with the request
    caveats: int = 0


@dataclass
class RunState:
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
        """With every answer given so far."""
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
        """The earlier round's steps are still here, so its result comes back at no cost."""
        last = self.answers.pop()
        if last.round is None:
            self._begin_again()
        else:
            self.round, self.caveats = last.round, self.caveats[: last.caveats]

    def _begin_again(self) -> None:
        self.round = self._rounds = self._rounds + 1


FORMAT = 1


def read_events(path: Path) -> Iterator[Event]:
    """A last line with no line end was torn by a kill. It was never accepted, so it is left out."""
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


def replay(path: Path) -> RunState:
    state = RunState()
    for number, event in enumerate(read_events(path), 1):
        try:
            state.apply(event)
        except (ValueError, LookupError, TypeError):
            raise _damaged(path, number) from None
    return state


def _damaged(path: Path, line: int) -> UsageError:
    return UsageError(f"Line {line} of {path} is damaged; start the job again as a new run.")


def refuse_newer(found: int, known: int, path: Path) -> None:
    if found > known:
        raise UsageError(
            f"{path} has format {found}, and this release reads up to {known}; upgrade Traceback."
        )


class Journal:
    """Appends events, each on disk before `record` returns. The caller holds the run's lock."""

    def __init__(self, path: Path, listener: Listener | None = None) -> None:
        path.touch()
        self._path = path
        self._listener = listener
        self._writing = threading.Lock()
        self.state = replay(path)
        self._length = path.read_bytes().rfind(b"\n") + 1

    def record(self, kind: EventKind, **fields: Any) -> None:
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
        if self._listener:
            self._listener(event)
