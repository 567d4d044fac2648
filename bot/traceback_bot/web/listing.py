"""Stored runs, as the run list shows them."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from flask import abort

from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import Result
from traceback_bot.jobs import background
from traceback_bot.store.runs import RunFolder


@dataclass(frozen=True)
class Row:
    result: Result  # without its mutants
    score: float | None
    running: bool
    applied: bool


def stored_run(run: str) -> RunFolder:
    """Only by its whole id: unlike on the command line, never by a path."""
    folder = RunFolder.named(run)
    if run.startswith(".") or not folder.exists():
        abort(404, f"There is no run {run}; it may have been pruned.")
    return folder


def version(folder: RunFolder) -> str:
    """Changes whenever the run's page would."""
    running = background.is_running(folder)
    marks: list[object] = [running, running and folder.stop_request.exists()]
    with suppress(FileNotFoundError):
        marks.append(folder.journal.stat().st_size)
        marks.append((folder.path / "result.json").stat().st_mtime_ns)
        marks.append(folder.applied_note.stat().st_mtime_ns)
    return "-".join(map(str, marks))


def row(folder: RunFolder) -> Row:
    return _row(folder, version(folder))


@lru_cache(maxsize=2048)  # a large audit takes a while to read
def _row(folder: RunFolder, _version: str) -> Row:
    result = folder.result_or_excuse()
    light = result.model_copy(update={"audit": Audit()})
    return Row(light, result.score, background.is_running(folder), folder.applied_note.exists())
