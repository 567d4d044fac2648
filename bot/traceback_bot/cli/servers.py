"""The commands that serve something else: the Action, an MCP client and the local page."""

import os
import signal
from contextlib import AbstractContextManager, suppress
from enum import StrEnum
from importlib.util import find_spec
from typing import Annotated

import typer

from traceback_bot.cli import options
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import UsageError


class Step(StrEnum):
    ALL = "all"
    ACKNOWLEDGE = "acknowledge"
    RUN = "run"
    PUBLISH = "publish"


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
    from traceback_bot.github.steps import take_step

    given = {
        "repo": repo,
        "python": python,
        "shard": shard,
        "fail-on": fail_on,
        "evidence": evidence,
    }
    raise typer.Exit(take_step(step.value, os.environ, given, _stopping))


def _stopping(clock: Clock) -> AbstractContextManager[Clock]:
    from traceback_bot.cli.output import stopping_on_signals  # only a job needs what that imports

    return stopping_on_signals(clock)


def mcp(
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
    """Offer `verify`, `audit` and `show` to a coding agent, as an MCP server on stdio."""
    given = dict(locals())
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise UsageError("This needs version 2 of the MCP SDK; install `traceback-bot[mcp]`.")
    from traceback_bot.cli import output
    from traceback_bot.mcp.server import build_server

    with suppress(KeyboardInterrupt):
        build_server(repo.expanduser(), output.flags_among(given)).run("stdio")


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8722, or else a free one."),
    ] = None,
    allow: options.Allow = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    max_calls: options.MaxCalls = None,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
) -> None:
    """Start, follow and apply runs in a web page on this machine."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.web import server

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.serve(repo, port, output.flags_among(given), lambda line: print(line, flush=True))
