"""`traceback watch` and `traceback queue`, which start jobs without a person."""

import os
import select
import sys
from pathlib import Path
from typing import Annotated

import typer

from traceback_bot.cli import options


def watch(
    base: Annotated[
        str, typer.Option(metavar="REV", help="Audit the lines changed since this.")
    ] = "HEAD",
    always_fix: Annotated[
        bool, typer.Option("--fix", help="Start a fix for a newly failing test without asking.")
    ] = False,
    allow: options.Allow = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
) -> None:
    """On each save, audit what changed and offer a fix for a test that newly fails."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.domain.clock import Clock
    from traceback_bot.queue.watch import Screen, Watch
    from traceback_bot.report.terminal import Terminal
    from traceback_bot.workspace.project import find_project

    settings = output.settings_from(repo, given)
    project = find_project(repo, settings.python)
    keyboard = _pressed_enter if sys.stdin and sys.stdin.isatty() else None
    screen = Screen(Terminal(), output.showing_progress, keyboard)
    with output.stopping_on_signals(Clock()) as clock:
        Watch(project, settings, screen, base=base, always_fix=always_fix).run(clock)


def _pressed_enter() -> bool:
    typed, _, _ = select.select([sys.stdin], [], [], 0)
    return bool(typed and sys.stdin.readline())


def queue(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="Holds a report in each file.")
    ] = None,
    github: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="Take this repository's labelled issues instead."),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="The issues' label; by default `traceback`.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Runs at a time; by default one for each core.")
    ] = None,
    total_calls: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The most model calls of all the runs.")
    ] = None,
    total_tokens: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The most tokens of all the runs.")
    ] = None,
    total_cost: Annotated[
        float | None,
        typer.Option(min=0, metavar="AMOUNT", help="The most money of all the runs; needs prices."),
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Start again the tickets that ended with no result.")
    ] = False,
    allow: options.Allow = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    max_calls: options.MaxCalls = None,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
    as_json: options.Json = False,
) -> None:
    """Work through many reports, several at a time. Run it again to go on."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.domain.clock import Clock
    from traceback_bot.domain.errors import UsageError
    from traceback_bot.queue import summary
    from traceback_bot.queue.queue import Queue, shared_caps
    from traceback_bot.queue.state import QueueState, folder_items, issue_items
    from traceback_bot.report.plain import one_line
    from traceback_bot.report.terminal import Terminal
    from traceback_bot.workspace.project import find_project

    settings = output.settings_from(repo, given)
    project = find_project(repo, settings.python).folder
    if folder and not github:
        source, tickets = str(folder.resolve()), folder_items(folder)
    elif github and not folder:
        from traceback_bot.github.tickets import labelled_tickets

        source = f"github:{github.lower()}"
        tickets = issue_items(labelled_tickets(github, settings.label))
    else:
        raise UsageError("A queue takes its tickets from one place; give a FOLDER or --github.")
    caps = shared_caps(settings, calls=total_calls, tokens=total_tokens, cost=total_cost)

    cores = os.cpu_count() or 1
    at_a_time = settings.workers or cores
    each = settings.model_copy(update={"workers": max(1, cores // at_a_time)})
    state = QueueState(project, source)
    runner = Queue(state, project, each, lambda text: print(one_line(text), file=sys.stderr))
    with state.locked(), output.stopping_on_signals(Clock()) as clock:
        state.pool.set_caps(caps)
        runner.work(tickets, at_a_time, clock, retry=retry)
        report = summary.summarise(state, tickets, runner)
    if as_json:
        print(report.to_json())
    else:
        summary.print_summary(report, Terminal())
    raise typer.Exit(report.status.exit_code)
