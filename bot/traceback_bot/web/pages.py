"""The routes that only read: pages, their live state, and downloads."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from itertools import islice

from flask import Flask, Response, abort, request, send_file

from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import Result
from traceback_bot.jobs import runner
from traceback_bot.report import html
from traceback_bot.report.formats import mutation_report, sarif
from traceback_bot.report.html.site import Site, run_values
from traceback_bot.report.next_steps import BLANKS, steps_after
from traceback_bot.store import history
from traceback_bot.store.history import WHOLE_PROJECT
from traceback_bot.store.runs import DamagedResult, RunFolder, latest_progress
from traceback_bot.web.supervisor import Supervisor

_RUNS_A_PAGE = 30
_DOWNLOADS: dict[str, Callable[[RunFolder], bytes]] = {
    "patch.diff": lambda folder: folder.diff("patch").read_bytes(),
    "unflagged.diff": lambda folder: folder.diff("unflagged").read_bytes(),
    "earlier.diff": lambda folder: folder.earlier_diff.read_bytes(),
    "result.json": lambda folder: folder.result().to_json().encode(),
    "report.html": lambda f: html.export(f.result(), f.events(), f.sources()).encode(),
    "report.sarif": lambda folder: json.dumps(sarif(folder.result())).encode(),
    "mutation-report.json": lambda f: json.dumps(mutation_report(f.result(), f.sources())).encode(),
}


@dataclass(frozen=True)
class Row:
    """A stored run, as the run list shows it."""

    result: Result  # without its mutants
    score: float | None
    running: bool
    applied: bool


@dataclass(frozen=True)
class Point:
    entry: history.Entry
    x: float  # percentages of the chart's width and height
    y: float


@dataclass(frozen=True)
class FileTrend:
    name: str
    killed: int
    counted: int
    score: float
    change: float | None  # since the audit before


@dataclass(frozen=True)
class Series:
    """The audits of one scope over time, placed on a chart."""

    scope: str
    points: list[Point]
    ticks: list[tuple[float, float]]  # a score and its height
    change: float | None
    files: list[FileTrend]  # of the latest audit, weakest first


def add_pages(app: Flask, site: Site, supervisor: Supervisor) -> None:
    project = str(supervisor.project)

    @app.get("/")
    def home() -> str:
        version = _list_version()
        everywhere = request.args.get("projects") == "all"
        page = min(max(1, request.args.get("page", 1, type=int)), 10**6)
        rows = (_row(folder, _stored_version(folder)) for folder in RunFolder.all())
        wanted = (row for row in rows if everywhere or row.result.repo == project)
        found = list(islice(wanted, (page - 1) * _RUNS_A_PAGE, page * _RUNS_A_PAGE + 1))
        return site.render(
            "home.html",
            project=project,
            models=supervisor.settings().named_models,
            rows=found[:_RUNS_A_PAGE],
            page=page,
            more=len(found) > _RUNS_A_PAGE,
            everywhere=everywhere,
            state_version=version,
        )

    @app.get("/live")
    def home_state() -> dict[str, object]:
        return {"version": _list_version()}

    @app.get("/strength")
    def strength() -> str:
        kept = {folder.run for folder in RunFolder.all()}
        return site.render(
            "strength.html",
            project=project,
            series=_series_of(project),
            kept=kept,
            whole_project=WHOLE_PROJECT,
        )

    @app.get("/runs/<run>")
    def run_page(run: str) -> str:
        complaint = supervisor.complaint(RunFolder.named(run))
        if complaint and not RunFolder.named(run).exists():
            abort(400, complaint)
        folder = stored_run(run)
        version = _stored_version(folder)  # first, so that a change while we read is seen later
        running = runner.is_running(folder)
        events, note = folder.events(), folder.applied_note
        try:
            result = folder.result()
        except DamagedResult:
            result = folder.result_or_excuse()
        return site.render(
            "served_run.html",
            running=running,
            stopping=folder.stop_request.exists(),
            step=next((e for e in reversed(events) if e.kind == "step_started"), None),
            complaint=complaint,
            state_version=version,
            steps=steps_after(result),
            blanks=BLANKS,
            server_flags=supervisor.flags,
            applied=note.read_text(errors="replace") if note.exists() else "",
            has_earlier_patch=folder.earlier_diff.exists(),
            **run_values(result, events, folder.sources()),
        )

    @app.get("/runs/<run>/live")
    def run_state(run: str) -> dict[str, object]:
        folder = stored_run(run)
        progress = latest_progress(folder)
        counts = {"done": progress.done, "total": progress.total} if progress else {}
        return {"version": _stored_version(folder), **counts}

    @app.get("/runs/<run>/<name>")
    def download(run: str, name: str) -> Response:
        folder = stored_run(run)
        if name not in _DOWNLOADS or (name.endswith(".diff") and not (folder.path / name).exists()):
            abort(404, f"The run {run} has no {name}.")
        data = BytesIO(_DOWNLOADS[name](folder))
        return send_file(data, as_attachment=True, download_name=f"{run}-{name}")


def stored_run(run: str) -> RunFolder:
    """Finds a run by its whole id. Unlike on the command line, a path is never accepted."""
    folder = RunFolder.named(run)
    if run.startswith(".") or not folder.exists():
        abort(404, f"There is no run {run}; it may have been pruned.")
    return folder


def _stored_version(folder: RunFolder) -> str:
    """A string that changes whenever the run's page would."""
    running = runner.is_running(folder)
    marks: list[object] = [running, running and folder.stop_request.exists()]
    with suppress(FileNotFoundError):
        marks.append(folder.journal.stat().st_size)
        marks.append((folder.path / "result.json").stat().st_mtime_ns)
        marks.append(folder.applied_note.stat().st_mtime_ns)
    return "-".join(map(str, marks))


def _list_version() -> str:
    newest = RunFolder.all()[: 2 * _RUNS_A_PAGE]
    states = [(f.run, runner.is_running(f) or _stored_version(f)) for f in newest]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]


@lru_cache(maxsize=2048)  # a large audit takes a while to read
def _row(folder: RunFolder, _version: str) -> Row:
    result = folder.result_or_excuse()
    light = result.model_copy(update={"audit": Audit()})
    return Row(light, result.score, runner.is_running(folder), folder.applied_note.exists())


def _series_of(repo: str) -> list[Series]:
    """One series for each scope that has been audited, the most often audited first."""
    by_scope: dict[str, list[history.Entry]] = defaultdict(list)
    for entry in history.entries():
        if entry.repo == repo:
            by_scope[entry.scope].append(entry)
    return [_series(entries) for entries in sorted(by_scope.values(), key=len, reverse=True)]


def _series(entries: list[history.Entry]) -> Series:
    lowest = min(entry.score for entry in entries)
    floor = min(80, 20 * math.floor(lowest / 20))

    def height(score: float) -> float:
        return round(100 * (100 - score) / (100 - floor), 2)

    # Evenly spaced: audits come in bursts, which a time axis would draw on top of each other.
    step = 100 / max(1, len(entries) - 1)
    latest, earlier = entries[-1], entries[-2] if len(entries) > 1 else None
    return Series(
        scope=latest.scope,
        points=[Point(e, round(n * step, 2), height(e.score)) for n, e in enumerate(entries)],
        ticks=[(s, height(s)) for s in range(floor, 101, 10 if floor >= 60 else 20)],
        change=latest.score - earlier.score if earlier else None,
        files=sorted(
            (_file_trend(name, latest, earlier) for name in latest.files),
            key=lambda file: (file.score, file.name),
        ),
    )


def _file_trend(name: str, latest: history.Entry, earlier: history.Entry | None) -> FileTrend:
    killed, counted = latest.files[name]
    score = 100 * killed / counted
    before = earlier.files.get(name) if earlier else None
    change = score - 100 * before[0] / before[1] if before else None
    return FileTrend(name, killed, counted, score, change)
