"""Shows a job's steps on stderr: a live bar on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from traceback_bot.domain.event import Event, Listener
from traceback_bot.report.plain import one_line

_PLAIN_INTERVAL_SECONDS = 15


@contextmanager
def showing_progress() -> Iterator[Listener]:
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
