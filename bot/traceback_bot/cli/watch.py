"""`traceback watch`."""

import select
import sys
from typing import Annotated

import typer

from traceback_bot.cli import options


def register(app: typer.Typer) -> None:
    app.command()(watch)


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
    from traceback_bot.cli.progress import showing_progress
    from traceback_bot.domain.clock import Clock
    from traceback_bot.queue.watch import Screen, Watch
    from traceback_bot.report.terminal import Terminal
    from traceback_bot.workspace.project import find_project

    settings = output.settings_from(repo, given)
    project = find_project(repo, settings.python)
    keyboard = _pressed_enter if sys.stdin and sys.stdin.isatty() else None
    screen = Screen(Terminal(), showing_progress, keyboard)
    with output.stopping_on_signals(Clock()) as clock:
        Watch(project, settings, screen, base=base, always_fix=always_fix).run(clock)


def _pressed_enter() -> bool:
    typed, _, _ = select.select([sys.stdin], [], [], 0)
    return bool(typed and sys.stdin.readline())
