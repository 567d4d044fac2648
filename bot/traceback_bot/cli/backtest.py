"""`traceback backtest`."""

from typing import Annotated

import typer

from traceback_bot.cli import options


def register(app: typer.Typer) -> None:
    app.command()(backtest)


def backtest(
    revisions: Annotated[
        list[str] | None,
        typer.Argument(metavar="[REV]...", help="Commits, or ranges such as v1.0..main."),
    ] = None,
    last: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The last N commits by first parents; by default 10, or 200 with --regressions.",
        ),
    ] = None,
    regressions: Annotated[
        bool,
        typer.Option(
            "--regressions", help="Look among them for fixes, and verify the commits they mend."
        ),
    ] = False,
    find_only: Annotated[
        bool, typer.Option("--find-only", help="List the regressions without verifying them.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Take one share of the commits.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Do again what an earlier backtest finished.")
    ] = False,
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
    """See what `verify` would have said about past commits. The time limit is for each one."""
    given = dict(locals())
    from traceback_bot.bench.backtest.backtest import Plan, run_backtest
    from traceback_bot.bench.backtest.report import print_report
    from traceback_bot.cli import output
    from traceback_bot.cli.progress import showing_progress
    from traceback_bot.domain.clock import Clock
    from traceback_bot.domain.errors import UsageError
    from traceback_bot.domain.status import Status
    from traceback_bot.report.terminal import Terminal

    if last is not None and last < 1:
        raise UsageError(f"--last cannot be {last}; give a number of commits, such as 20.")
    if find_only and not regressions:
        raise UsageError("--find-only lists regressions; add --regressions, or leave it out.")
    share = options.read_shard(shard) if shard else (1, 1)
    plan = Plan(repo, revisions or (), last, regressions, find_only, share, cache=not no_cache)
    settings = output.settings_from(repo, given)
    with output.stopping_on_signals(Clock()) as clock, showing_progress() as listener:
        report = run_backtest(plan, settings, clock, listener)
    if as_json:
        print(report.to_json())
    else:
        print_report(report, Terminal())
    if report.stopped:
        raise typer.Exit(Status.STOPPED.exit_code)
    if report.commits and not find_only and not report.summary.checked:
        raise typer.Exit(Status.BLOCKED.exit_code)
