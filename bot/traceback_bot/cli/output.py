"""Runs a job with its progress on stderr, and prints its result."""

import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import typer

from traceback_bot import api
from traceback_bot.config import Settings
from traceback_bot.config.load import load_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.event import Event, Listener
from traceback_bot.domain.result import Result
from traceback_bot.domain.ticket import Request
from traceback_bot.report.plain import one_line
from traceback_bot.store.runs import RunFolder

_PLAIN_INTERVAL_SECONDS = 15


def run_job(request: Request, settings: Settings, run: str | None = None) -> Result:
    with stopping_on_signals(Clock(settings.time_limit)) as clock, showing_progress() as listener:
        return api.run(request, settings, run=run, listener=listener, clock=clock)


def resume_job(folder: RunFolder, settings: Settings, expect: Sequence[str], undo: bool) -> Result:
    with stopping_on_signals(Clock(settings.time_limit)) as clock, showing_progress() as listener:
        return api.resume(
            folder.path, expect=expect, undo=undo, listener=listener, clock=clock, settings=settings
        )


def finish(result: Result, as_json: bool) -> NoReturn:
    """Prints a result briefly, and exits with its status's code."""
    print_result(result, as_json, brief=True)
    raise typer.Exit(result.status.exit_code if result.status else 0)


def print_result(
    result: Result, as_json: bool, sources: dict[str, str] | None = None, brief: bool = False
) -> None:
    if as_json:
        print(result.to_json())
        return
    from rich.console import Console

    from traceback_bot.report import terminal

    if sources is None:
        sources = RunFolder.named(result.run).sources()
    terminal.print_result(result, Console(), sources, brief=brief)


def settings_from(repo: Path, parameters: Mapping[str, object]) -> Settings:
    return load_settings(repo, flags_among(parameters))


def flags_among(parameters: Mapping[str, object]) -> dict[str, object]:
    """Those of a command's parameters that are settings."""
    return {name: value for name, value in parameters.items() if name in Settings.model_fields}


@contextmanager
def stopping_on_signals(clock: Clock) -> Iterator[Clock]:
    """Stops `clock` on the first signal. A second interrupts whatever is under way."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def on_signal(*_: object) -> None:
        clock.stop()
        for number in stops:
            signal.signal(number, signal.default_int_handler)

    earlier = {number: signal.getsignal(number) for number in stops}
    for number in stops:
        if number != signal.SIGHUP or earlier[number] != signal.SIG_IGN:  # as under nohup
            signal.signal(number, on_signal)
    try:
        yield clock
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def showing_progress() -> Iterator[Listener]:
    """Shows a job's steps on stderr: a live bar on a terminal, plain lines elsewhere."""
    if not sys.stderr.isatty():
        yield _PlainLines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        tasks = [bar.add_task("Starting", total=None, count="")]

        def show(event: Event) -> None:
            if line := _line(event):
                console.print(line, style="dim", markup=False, highlight=False)
            if event.kind == "step_started":  # a new task, since a total cannot be unset
                bar.remove_task(tasks.pop())
                tasks.append(bar.add_task(one_line(event.text), total=None, count=""))
            elif event.kind == "progress" and event.total:
                count = f"{event.done:,}/{event.total:,}"
                bar.update(tasks[0], completed=event.done, total=event.total, count=count)

        yield show


class _PlainLines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, event: Event) -> None:
        line = _line(event)
        if event.kind == "progress" and time.monotonic() - self._last > _PLAIN_INTERVAL_SECONDS:
            line = f"  {event.done:,}/{event.total:,} {one_line(event.text)}".rstrip()
        if line:
            self._last = time.monotonic()
            print(line, file=sys.stderr, flush=True)


def _line(event: Event) -> str:
    if event.kind in ("step_started", "resumed"):
        return one_line(event.text)
    return f"  {one_line(event.text)}" if event.kind in ("note", "model_asked") else ""
