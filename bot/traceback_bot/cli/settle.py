"""`traceback intended` and `traceback not-intended`."""

import json
from typing import Annotated

import typer

from traceback_bot.cli import options

FindingId = Annotated[
    str, typer.Argument(metavar="FINDING", help="Its id, as the report gives it.")
]


def register(app: typer.Typer) -> None:
    app.command()(intended)
    app.command()(not_intended)


def intended(
    run: options.Run,
    finding: FindingId,
    repo: options.Checkout = None,
    as_json: options.Json = False,
) -> None:
    """Say that a behaviour change was meant, and add a test of it to the checkout."""
    from traceback_bot import api
    from traceback_bot.report.plain import plain

    message = api.intended(run, finding, repo=repo)
    print(json.dumps({"schema": 1, "message": message}) if as_json else plain(message))


def not_intended(
    run: options.Run,
    finding: FindingId,
    repo: options.Checkout = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Say that a finding was not meant, and start a repair from its test."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.jobs.settling import repair_for
    from traceback_bot.store.runs import RunFolder

    request, settings = repair_for(RunFolder.find(run), finding, repo, output.flags_among(given))
    output.finish(output.run_job(request, settings), as_json)
