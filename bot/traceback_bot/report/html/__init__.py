"""A run's page. `traceback serve` shows the same page, with controls added."""

from collections.abc import Sequence

from traceback_bot.domain.event import Event
from traceback_bot.domain.result import Result
from traceback_bot.report.diffs import Sources


def export(result: Result, events: Sequence[Event] = (), sources: Sources | None = None) -> str:
    """One file that needs no server and loads nothing."""
    from traceback_bot.report.html.site import Site, run_values

    return Site().render("run.html", **run_values(result, events, sources or {}))
