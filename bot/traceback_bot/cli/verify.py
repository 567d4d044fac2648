"""`traceback verify`."""

from typing import Annotated

import typer

from traceback_bot.cli import options


def register(app: typer.Typer) -> None:
    app.command()(verify)


def verify(
    base: Annotated[str, typer.Option(metavar="REV", help="What the change is based on.")],
    close_gaps: Annotated[
        bool, typer.Option("--close-gaps", help="Offer flagged tests for surviving mutants.")
    ] = False,
    intended: Annotated[
        list[str] | None,
        typer.Option(metavar="FINDING", help="The id of a behaviour change that was meant."),
    ] = None,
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
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Check a change that someone else wrote, uncommitted work included."""
    given = dict(locals())
    from traceback_bot import api
    from traceback_bot.cli import output

    meant = tuple(intended or ())
    request = api.Request(job="verify", repo=repo, base=base, close_gaps=close_gaps, intended=meant)
    output.finish(output.run_job(request, output.settings_from(repo, given)), as_json)
