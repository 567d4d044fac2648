"""`traceback mcp`."""

from contextlib import suppress
from importlib.util import find_spec

import typer

from traceback_bot.cli import options
from traceback_bot.domain.errors import UsageError


def register(app: typer.Typer) -> None:
    app.command()(mcp)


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
