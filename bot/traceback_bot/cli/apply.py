"""`traceback apply`."""

import json
from typing import Annotated

import typer

from traceback_bot.cli import options


def register(app: typer.Typer) -> None:
    app.command()(apply)


def apply(
    run: options.Run,
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="Switch to this new branch too.")
    ] = None,
    no_flagged: Annotated[
        bool, typer.Option("--no-flagged", help="Leave out the tests that are flagged for review.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Apply a patch that is not Verified.")
    ] = False,
    repo: options.Checkout = None,
    python: options.Python = None,
    as_json: options.Json = False,
) -> None:
    """Put a run's patch into the checkout, checking it again if the code has moved."""
    from traceback_bot.cli.output import stopping_on_signals
    from traceback_bot.cli.progress import showing_progress
    from traceback_bot.domain.clock import Clock
    from traceback_bot.jobs.apply import apply_run
    from traceback_bot.report.plain import plain
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.find(run)
    clock = Clock(folder.state().settings.get("time_limit"))
    with stopping_on_signals(clock), showing_progress() as listener:
        applied = apply_run(
            folder,
            repo=repo,
            python=python,
            branch=branch,
            flagged=not no_flagged,
            force=force,
            listener=listener,
            clock=clock,
        )
    print(json.dumps({"schema": 1, **applied.model_dump()}) if as_json else plain(applied.message))
