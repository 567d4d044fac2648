"""`traceback fix`."""

from pathlib import Path
from typing import Annotated

import typer

from traceback_bot.cli import options


def fix(
    goal: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What should happen, in a line.")
    ] = None,
    issue: Annotated[Path | None, typer.Option(metavar="FILE", help="A bug report.")] = None,
    test: Annotated[
        list[str] | None, typer.Option(metavar="NODEID", help="A failing test that defines done.")
    ] = None,
    allow: options.Allow = None,
    agent: options.Agent = None,
    agent_env: options.AgentEnv = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    mode: Annotated[
        str | None, typer.Option("--mode", metavar="MODE", help="auto, read, stepwise or recorded.")
    ] = None,
    max_calls: options.MaxCalls = None,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Reproduce a bug as a failing test, repair it, and check the repair."""
    given = dict(locals())
    from traceback_bot import api
    from traceback_bot.cli import output

    ticket = api.ticket(goal, issue=issue, tests=test or ())
    request = api.Request(job="fix", repo=repo, ticket=ticket)
    output.finish(output.run_job(request, output.settings_from(repo, given)), as_json)
