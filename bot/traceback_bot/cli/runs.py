"""The commands that work on stored runs: list, show, continue, apply and settle them."""

import json
import time
from pathlib import Path
from typing import Annotated

import typer

from traceback_bot.cli import options

_STOP_WAIT_SECONDS = 30
_LISTED = {"run", "job", "status", "reason", "message", "title", "repo", "started", "seconds"}
_FindingId = Annotated[
    str, typer.Argument(metavar="FINDING", help="Its id, as the report gives it.")
]


def runs(
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the newest N.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List stored runs, newest first."""
    from traceback_bot import api
    from traceback_bot.report.plain import one_line
    from traceback_bot.store.runs import RunFolder

    results = api.runs(limit)
    if as_json:
        print(json.dumps({"schema": 1, "runs": [r.model_dump(include=_LISTED) for r in results]}))
        return
    if not results:
        print("No runs yet; `traceback demo` makes one.")
    for result in results:
        unfinished = "Running" if RunFolder.named(result.run).is_active() else "Unfinished"
        unfinished = "Unreadable" if result.reason == "unreadable" else unfinished
        label = result.status.label if result.status else unfinished
        print(f"{result.run}  {result.job:<6}  {label:<24}  {one_line(result.title)[:70]}")


def show(
    run: options.Run,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the run's page as one file.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print a run's result."""
    from traceback_bot.cli import output
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.find(run)
    result, sources = folder.result(), folder.sources()
    if html:
        from traceback_bot.report.html import export

        html.write_text(export(result, folder.events(), sources), "utf-8", errors="replace")
    output.print_result(result, as_json, sources)


def resume(
    run: options.Run,
    expect: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXAMPLE",
            help="Answer the run's question, as in `f(0, 3) == 7`, `7`, `yes` or `drop f(0, 3)`.",
        ),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="First take the last answer back.")] = False,
    agent: options.Agent = None,
    agent_env: options.AgentEnv = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    max_calls: options.MaxCalls = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="The most tokens.")] = None,
    max_cost: Annotated[float | None, typer.Option(metavar="SUM", help="The most money.")] = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Go on with a run from its first unfinished step."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.config.load import restore_settings
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.find(run)
    settings = restore_settings(folder.state().settings, output.flags_among(given))
    output.finish(output.resume_job(folder, settings, expect or (), undo), as_json)


def retry(
    run: options.Run,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Another base to compare with.")
    ] = None,
    close_gaps: options.CloseGaps = False,
    allow: options.Allow = None,
    agent: options.Agent = None,
    agent_env: options.AgentEnv = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    max_calls: options.MaxCalls = None,
    repo: options.Checkout = None,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
    as_json: options.Json = False,
) -> None:
    """Run a job again on today's code, with the same report and answers."""
    given = dict(locals())
    from traceback_bot.cli import output
    from traceback_bot.jobs.settling import retry_of
    from traceback_bot.store.runs import RunFolder

    job = retry_of(RunFolder.find(run), repo, output.flags_among(given), base, close_gaps)
    output.finish(output.run_job(*job), as_json)


def stop(run: options.Run, as_json: options.Json = False) -> None:
    """Stop a run. It can be resumed."""
    from traceback_bot import api
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.find(run)
    api.stop(folder.path)
    deadline = time.monotonic() + _STOP_WAIT_SECONDS
    while folder.is_active() and time.monotonic() < deadline:
        time.sleep(0.1)
    result = folder.result()
    ending = result.status.label if result.status else "asked to stop, and still winding down"
    print(result.to_json() if as_json else f"{result.run}: {ending}.")


def prune(
    days: Annotated[float, typer.Option(min=0, metavar="N", help="Delete runs this old.")] = 30,
    keep: Annotated[int, typer.Option(min=0, metavar="N", help="Keep the newest N anyway.")] = 20,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    as_json: options.Json = False,
) -> None:
    """Delete old runs."""
    from traceback_bot import api

    pruned = api.prune(days=days, keep=keep, dry_run=dry_run)
    if as_json:
        print(json.dumps({"schema": 1, "runs": pruned, "dry_run": dry_run}))
        return
    verb = "Would delete" if dry_run else "Deleted"
    print("\n".join(f"{verb} {run}" for run in pruned) or "No run is old enough to delete.")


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
    from traceback_bot.cli.output import showing_progress, stopping_on_signals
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


def intended(
    run: options.Run,
    finding: _FindingId,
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
    finding: _FindingId,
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
