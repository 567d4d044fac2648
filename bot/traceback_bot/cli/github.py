"""`traceback github`."""

import os
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import Annotated

import typer

from traceback_bot.domain.clock import Clock


class Step(StrEnum):
    ALL = "all"
    ACKNOWLEDGE = "acknowledge"
    RUN = "run"
    PUBLISH = "publish"


def register(app: typer.Typer) -> None:
    app.command()(github)


def github(
    step: Annotated[
        Step,
        typer.Argument(
            envvar="INPUT_STEP", help="`run` needs no write token; the others run no project code."
        ),
    ] = Step.ALL,
    repo: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The project's folder; by default GITHUB_WORKSPACE."),
    ] = None,
    python: Annotated[
        str | None, typer.Option(metavar="EXE", help="The interpreter for the tests.")
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Run this part of an audit.")
    ] = None,
    fail_on: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="never, gap, unverified, or a status or gap reason."),
    ] = None,
    evidence: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Where `run` leaves its evidence for `publish`."),
    ] = None,
) -> None:
    """Act on the event that started a GitHub Actions workflow."""
    given = {"repo": repo, "python": python, "shard": shard, "fail-on": fail_on}
    from traceback_bot.github.steps import take_step

    options = given | {"evidence": evidence}
    raise typer.Exit(take_step(step.value, os.environ, options, _stopping))


def _stopping(clock: Clock) -> AbstractContextManager[Clock]:
    from traceback_bot.cli.output import stopping_on_signals  # only a job needs what that imports

    return stopping_on_signals(clock)
