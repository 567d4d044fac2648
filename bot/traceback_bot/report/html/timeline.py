"""A journal's events, arranged as the steps of a run and what happened in each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from traceback_bot.domain.event import Event
from traceback_bot.domain.model import Reply
from traceback_bot.domain.phrases import count
from traceback_bot.domain.proposal import Rewind
from traceback_bot.report import wording
from traceback_bot.store.state import RunState


@dataclass
class Happening:
    kind: str  # note, model or rewind
    text: str
    detail: str = ""  # the model's own words


@dataclass
class Entry:
    label: str
    text: str
    start: float  # in seconds of work, which leave out the time between a stop and a resume
    end: float | None = None  # None for a moment, and for a step that did not finish
    happenings: list[Happening] = field(default_factory=list)


@dataclass
class Timeline:
    entries: list[Entry]
    seconds: float
    calls: list[tuple[str, Reply]]  # by role


def timeline(events: Sequence[Event], rewinds: Sequence[Rewind] = ()) -> Timeline:
    state = RunState()
    entries = [Entry("Start", "", 0.0)]
    calls = []
    unplaced = list(rewinds)
    for event in events:
        resumes = event.kind == "resumed" and (state.stage is not None or state.finished)
        state.apply(event)
        current = entries[-1]
        if label := _label(event, resumes):
            entries.append(Entry(label, event.text, state.seconds))
        elif event.kind == "step_finished":
            current.end = state.seconds
            if rewind := _rewind_in(event):
                current.happenings.append(_rewound(rewind))
                unplaced = unplaced[1:]
        elif event.kind == "model_replied":
            role, reply = event.data["role"].replace("_", " "), state.replies[event.step][-1]
            calls.append((role, reply))
            text = f"The {role} replied ({count(reply.tokens.total, 'token')})"
            current.happenings.append(Happening("model", text, reply.text))
        elif event.kind in ("note", "model_asked"):
            current.happenings.append(Happening("note", event.text))
    if unplaced:
        entries.append(Entry("Rewinds", "", state.seconds, None, [*map(_rewound, unplaced)]))
    return Timeline([e for e in entries if e.text or e.happenings], state.seconds, calls)


def _label(event: Event, resumes: bool) -> str | None:
    """Only an event that opens an entry has one."""
    if event.kind in ("step_started", "finished"):
        return wording.STAGE_LABELS[event.stage or "status"]
    return "Resumed" if resumes else "Answered" if event.kind == "answered" else None


def _rewind_in(event: Event) -> Rewind | None:
    result = event.data.get("result")
    found = result.get("rewind") if isinstance(result, dict) else None
    return Rewind.model_validate(found) if found else None


def _rewound(rewind: Rewind) -> Happening:
    return Happening("rewind", f"Rewind. {wording.rewind_summary(rewind)}.", rewind.summary)
