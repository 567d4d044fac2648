"""Builds a run's page: its timeline, its source with mutants, and the HTML templates."""

import base64
import hashlib
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

import jinja2
from markupsafe import Markup

from traceback_bot import __version__
from traceback_bot.domain.event import Event
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.proposal import Reply, Rewind
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count
from traceback_bot.report import findings, wording
from traceback_bot.report.diffs import Sources, diff_files, small_diff, surroundings, weakest_first
from traceback_bot.report.plain import plain, source_lines
from traceback_bot.store.journal import RunState

_WORD = re.compile(r"\w+|[<>=!*/]+|.")
_TESTS_IN_A_NOTE = 3
_LONGEST_WHOLE = 40  # characters, here and below
_LONGEST_SPAN = 160
_AROUND = 80
_STATUS_TONES = {
    Status.VERIFIED: "good",
    Status.GAP: "warn",
    Status.BLOCKED: "ask",
    Status.LIMIT: "warn",
    Status.FAILED: "bad",
    Status.STOPPED: "quiet",
    None: "info",
}


@dataclass
class Note:
    """Something that happened during a step."""

    kind: str  # note, model or rewind
    text: str
    detail: str = ""  # the model's own words


@dataclass
class Entry:
    """A row of the timeline."""

    label: str
    text: str
    start: float  # in seconds of work, which leave out the time between a stop and a resume
    end: float | None = None  # None for a moment, and for a step that did not finish
    notes: list[Note] = field(default_factory=list)


@dataclass
class Timeline:
    entries: list[Entry]
    seconds: float
    calls: list[tuple[str, Reply]]  # by role


@dataclass(frozen=True)
class SourceFile:
    name: str
    audit: Audit
    gaps: int
    data: dict[str, Any]  # for source.js


class Site:
    """Renders the HTML templates. Every page carries its own styles and scripts."""

    def __init__(self, *extensions: Path) -> None:
        """Each extension is a folder with more `templates` and `static` files."""
        folders = (Path(__file__).parent, *extensions)
        style, script = _joined(folders, "*.css"), _joined(folders, "*.js")
        # Only these two blocks may run, so even markup that got past the escaping would be inert.
        self.policy = (
            f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ) + ("; connect-src 'self'" if extensions else "")
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader([folder / "templates" for folder in folders]),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: plain(value) if type(value) is str else value,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._environment.filters.update(
            diff_files=diff_files,
            prose=_prose,
            tone=_STATUS_TONES.__getitem__,
            folder_name=lambda path: PurePath(path).name,
            thousands="{:,}".format,
            utc=lambda at: time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at)),
        )
        self._environment.globals.update(
            style=Markup(style),
            script=Markup(script),
            policy=self.policy,
            version=__version__,
            wording=wording,
            findings=findings,
            weakest_first=weakest_first,
            small_diff=small_diff,
        )

    def render(self, template: str, **values: object) -> str:
        return self._environment.get_template(template).render(**values)


def run_values(result: Result, events: Sequence[Event], sources: Sources) -> dict[str, object]:
    """What `run.html` needs."""
    ticket = events[0].data.get("request", {}).get("ticket") if events else None
    files = source_files(result.audit, sources)
    return {
        "result": result,
        "report": (ticket or {}).get("body", ""),
        "sources": sources,
        "files": files,
        "functions": _weak_functions(result.audit, files),
        "timeline": timeline(events, result.rewinds),
    }


def timeline(events: Sequence[Event], rewinds: Sequence[Rewind] = ()) -> Timeline:
    """Arranges a journal's events as the steps of a run, and what happened in each."""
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
                current.notes.append(_rewound(rewind))
                unplaced = unplaced[1:]
        elif event.kind == "model_replied":
            role, reply = event.data["role"].replace("_", " "), state.replies[event.step][-1]
            calls.append((role, reply))
            text = f"The {role} replied ({count(reply.tokens.total, 'token')})"
            current.notes.append(Note("model", text, reply.text))
        elif event.kind in ("note", "model_asked"):
            current.notes.append(Note("note", event.text))
    if unplaced:
        entries.append(Entry("Rewinds", "", state.seconds, None, [*map(_rewound, unplaced)]))
    return Timeline([e for e in entries if e.text or e.notes], state.seconds, calls)


def _label(event: Event, resumes: bool) -> str | None:
    """The label of the entry that an event opens, or None if it opens none."""
    if event.kind in ("step_started", "finished"):
        return wording.STAGE_LABELS[event.stage or "status"]
    return "Resumed" if resumes else "Answered" if event.kind == "answered" else None


def _rewind_in(event: Event) -> Rewind | None:
    result = event.data.get("result")
    found = result.get("rewind") if isinstance(result, dict) else None
    return Rewind.model_validate(found) if found else None


def _rewound(rewind: Rewind) -> Note:
    return Note("rewind", f"Rewind. {wording.rewind_summary(rewind)}.", rewind.summary)


def source_files(audit: Audit, sources: Sources) -> list[SourceFile]:
    """The audited files with their mutants, those with the most gaps first.

    They reach the page as data, and it draws a file only when that is opened.
    """
    by_file: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in sorted(audit.mutants, key=lambda mutant: mutant.start):
        by_file[mutant.file].append(mutant)
    files = [_file(name, mutants, sources) for name, mutants in by_file.items()]
    return sorted(files, key=lambda file: (-file.gaps, file.name))


def _weak_functions(audit: Audit, files: Sequence[SourceFile]) -> list[dict[str, Any]]:
    """The functions that have gaps, for source.js, which finds their lines in the file's data."""
    numbers = {file.name: number for number, file in enumerate(files, 1)}
    return [
        {
            "file": numbers[group.file],
            "name": plain(group.mutants[0].function),
            "title": plain(group.function),
            "place": plain(group.file),
            "gaps": len(own.gaps),
            "counts": (count(len(own.gaps), "gap"), f" in {count(len(own.mutants), 'mutant')}"),
            "score": wording.percent(own.score or 0),
        }
        for group, own in weakest_first(audit)
    ]


def _file(name: str, mutants: list[Mutant], sources: Sources) -> SourceFile:
    tests = dict.fromkeys(test for mutant in mutants for test in mutant.tests_run)
    numbers = {test: number for number, test in enumerate(tests)}
    return SourceFile(
        name=name,
        audit=Audit.model_construct(mutants=tuple(mutants)),
        gaps=sum(mutant.is_gap for mutant in mutants),
        data={
            "lines": [plain(line) for line in source_lines(sources.get(name, ""))],
            "mutants": [_mutant(mutant, sources, numbers) for mutant in mutants],
            "tests": [plain(test) for test in tests],
        },
    )


def _mutant(mutant: Mutant, sources: Sources, tests: dict[str, int]) -> dict[str, Any]:
    fate, note = wording.fate(mutant), wording.mutant_note(mutant, _TESTS_IN_A_NOTE)
    has_more = len(mutant.tests_run) > _TESTS_IN_A_NOTE and note.startswith("Missed by")
    return {
        "line": mutant.line,
        "function": plain(mutant.function),
        "tone": "good" if mutant.caught else "bad" if mutant.is_gap else "quiet",
        "fate": fate,
        "code": _code(mutant, sources),
        "note": "" if note.lower() == f"{fate}." else plain(note),
        "tests": [tests[test] for test in mutant.tests_run] if has_more else [],
        "unnamed": max(0, mutant.tests_run_count - len(mutant.tests_run)),
        "name": plain(f"{mutant.operator} · {mutant.id}"),
    }


def _code(mutant: Mutant, sources: Sources) -> list[str]:
    """What comes before, the old code, the new, and what comes after.

    What a long original has in common with its replacement counts as before and after.
    """
    lead, trail = surroundings(mutant, sources)
    old, new = (_WORD.findall(" ".join(c.split())) for c in (mutant.original, mutant.replacement))
    if len(mutant.original) > _LONGEST_WHOLE:
        head = _in_common(old, new)
        tail = _in_common(old[head:][::-1], new[head:][::-1])
        lead, trail = lead + "".join(old[:head]), "".join(old[len(old) - tail :]) + trail
        old, new = (words[head : len(words) - tail] for words in (old, new))
    lead = lead.lstrip()
    return [
        plain("..." * (len(lead) > _AROUND) + lead[-_AROUND:]),
        *(plain(_cut("".join(words), _LONGEST_SPAN)) for words in (old, new)),
        plain(_cut(trail, _AROUND)),
    ]


def _in_common(a: list[str], b: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, a, b)))


def _cut(text: str, longest: int) -> str:
    return text[:longest] + "..." * (len(text) > longest)


def _prose(text: str) -> Markup:
    """Sets what stands between backticks as code."""
    parts = re.split(r"`([^`\n]+)`", plain(text))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if n % 2 else part for n, part in enumerate(parts))


def _joined(folders: Sequence[Path], pattern: str) -> str:
    files = [file for folder in folders for file in sorted((folder / "static").glob(pattern))]
    return "\n".join(file.read_text("utf-8") for file in files)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
