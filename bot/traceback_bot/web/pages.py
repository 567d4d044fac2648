"""Everything that only reads: pages, their live state, and downloads."""

import hashlib
import json
from collections.abc import Callable
from io import BytesIO
from itertools import islice

from flask import Flask, Response, abort, request, send_file

from traceback_bot.jobs import background
from traceback_bot.report import html
from traceback_bot.report.html.site import Site, run_values
from traceback_bot.report.mutation_report import mutation_report
from traceback_bot.report.next_steps import BLANKS, steps_after
from traceback_bot.report.sarif import sarif
from traceback_bot.store.history import WHOLE_PROJECT
from traceback_bot.store.progress import latest_progress
from traceback_bot.store.runs import DamagedResult, RunFolder
from traceback_bot.web import listing
from traceback_bot.web.supervisor import Supervisor
from traceback_bot.web.trend import series_of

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


def add_pages(app: Flask, site: Site, supervisor: Supervisor) -> None:
    project = str(supervisor.project)

    @app.get("/")
    def home() -> str:
        version = _list_version()
        everywhere = request.args.get("projects") == "all"
        page = min(max(1, request.args.get("page", 1, type=int)), 10**6)
        rows = (listing.row(folder) for folder in RunFolder.all())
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
            series=series_of(project),
            kept=kept,
            whole_project=WHOLE_PROJECT,
        )

    @app.get("/runs/<run>")
    def run_page(run: str) -> str:
        complaint = supervisor.complaint(RunFolder.named(run))
        if complaint and not RunFolder.named(run).exists():
            abort(400, complaint)
        folder = listing.stored_run(run)
        version = listing.version(folder)  # first, so that a change while we read is seen later
        running = background.is_running(folder)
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
        folder = listing.stored_run(run)
        progress = latest_progress(folder)
        counts = {"done": progress.done, "total": progress.total} if progress else {}
        return {"version": listing.version(folder), **counts}

    @app.get("/runs/<run>/<name>")
    def download(run: str, name: str) -> Response:
        folder = listing.stored_run(run)
        if name not in _DOWNLOADS or (name.endswith(".diff") and not (folder.path / name).exists()):
            abort(404, f"The run {run} has no {name}.")
        data = BytesIO(_DOWNLOADS[name](folder))
        return send_file(data, as_attachment=True, download_name=f"{run}-{name}")


def _list_version() -> str:
    newest = RunFolder.all()[: 2 * _RUNS_A_PAGE]
    states = [(f.run, background.is_running(f) or listing.version(f)) for f in newest]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]
