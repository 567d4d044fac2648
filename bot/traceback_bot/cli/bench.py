"""`traceback backtest` and `traceback bench`, which measure Traceback and repair agents."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from traceback_bot.cli import options
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status

if TYPE_CHECKING:
    from traceback_bot.bench.bench import Progress
    from traceback_bot.domain.event import Listener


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
    from traceback_bot.report.terminal import Terminal

    if last is not None and last < 1:
        raise UsageError(f"--last cannot be {last}; give a number of commits, such as 20.")
    if find_only and not regressions:
        raise UsageError("--find-only lists regressions; add --regressions, or leave it out.")
    share = options.read_shard(shard) if shard else (1, 1)
    plan = Plan(repo, revisions or (), last, regressions, find_only, share, cache=not no_cache)
    settings = output.settings_from(repo, given)
    with output.stopping_on_signals(Clock()) as clock, output.showing_progress() as listener:
        report = run_backtest(plan, settings, clock, listener)
    if as_json:
        print(report.to_json())
    else:
        print_report(report, Terminal())
    if report.stopped:
        raise typer.Exit(Status.STOPPED.exit_code)
    if report.commits and not find_only and not report.summary.checked:
        raise typer.Exit(Status.BLOCKED.exit_code)


def _many(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{text} May be repeated.")


def bench(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the record goes; it resumes there.")
    ] = None,
    arms: Annotated[
        list[str] | None, _many("--arms", "NAMES", "Of search, read, stepwise, recorded and auto.")
    ] = None,
    models: Annotated[list[str] | None, _many("--model", "NAME", "A model to measure.")] = None,
    agents: Annotated[
        list[str] | None, _many("--agent", "NAME=COMMAND", "An outside agent, as an arm.")
    ] = None,
    rewinds: Annotated[
        str, typer.Option("--rewind", metavar="WHEN", help="on, off, or both to compare them.")
    ] = "on",
    protocols: Annotated[
        str | None,
        typer.Option("--protocol", metavar="FORM", help="tools, text, or both to compare them."),
    ] = None,
    bugs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="By default 20, or all of a corpus.")
    ] = None,
    corpus: Annotated[
        list[Path] | None, _many("--corpus", "PATH", "Designed bugs, or real cases.")
    ] = None,
    paths: Annotated[list[str] | None, _many("--path", "PATH", "Inject bugs only here.")] = None,
    cases_in: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where real cases' releases are kept.")
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Play one share of the bugs.")
    ] = None,
    merge: Annotated[
        list[Path] | None, _many("--merge", "DIR", "Play nothing; report on these benches as one.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Play nothing; derive the reports again and compare.")
    ] = False,
    seed: options.Seed = None,
    base_url: options.BaseUrl = None,
    max_calls: options.MaxCalls = None,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
    as_json: options.Json = False,
) -> None:
    """Measure repair agents on bugs with a hidden judge. Limits are for each episode."""
    given = dict(locals())
    from traceback_bot.bench.bench import Bench, run_bench
    from traceback_bot.bench.episode import choose_arms
    from traceback_bot.cli import output
    from traceback_bot.store.files import home

    if check or merge:
        return _derive(out, merge or [], check, as_json)
    settings = output.settings_from(repo, given)
    named = models or ([settings.model] if settings.model and arms else [])
    chosen = choose_arms(arms or [], named, rewinds, agents or [], protocols)
    out = out or home() / "benches" / time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    share = options.read_shard(shard) if shard else (1, 1)
    plan = Bench(repo, out, chosen, bugs, corpus or (), paths or (), cases_in, share)
    with output.stopping_on_signals(Clock()) as clock, output.showing_progress() as listener:
        metrics = run_bench(plan, settings, clock, _progress_to(listener))
    _print(metrics, as_json)
    print(f"The record and the reports are in {out}", file=sys.stderr)
    if bugs and not shard and metrics["bugs"] < bugs:
        print(f"Only {metrics['bugs']} of the {bugs} bugs could be played.", file=sys.stderr)
    if metrics["transport"]["unplayed"]:
        print("The server cut episodes short; the same command goes on with them.", file=sys.stderr)
        raise typer.Exit(Status.FAILED.exit_code)
    return None


def _progress_to(listener: "Listener") -> "Progress":
    from traceback_bot.domain.event import Event

    def show(done: int, total: int, text: str) -> None:
        if not done:
            listener(Event(kind="step_started", at=time.time(), text=f"Playing {total} episodes"))
        listener(Event(kind="note", at=time.time(), text=f"{done}/{total} {text}"))
        if sys.stderr.isatty():
            listener(Event(kind="progress", at=time.time(), done=done, total=total))

    return show


def _derive(out: Path | None, merge: list[Path], check: bool, as_json: bool) -> None:
    """Writes the reports from stored episodes or, with `check`, compares them."""
    from traceback_bot.bench.bench import write_reports
    from traceback_bot.bench.records import BenchFolder
    from traceback_bot.bench.report import metrics_of, stale_files

    if out is None:
        raise UsageError("--check and --merge need the folder of the reports; give --out.")
    target = BenchFolder(out)
    sources = [BenchFolder(path) for path in merge] or [target]
    if not check:
        _print(write_reports(target, sources), as_json)
        return
    stale = stale_files(target, metrics_of(sources))
    verdict = (
        f"Not what the episodes give: {', '.join(stale)}."
        if stale
        else "All three agree with the episodes."
    )
    print(json.dumps({"schema": 1, "stale": stale}) if as_json else verdict)
    raise typer.Exit(1 if stale else 0)


def _print(metrics: dict[str, Any], as_json: bool) -> None:
    from traceback_bot.bench.report import plain_text

    print(json.dumps(metrics, indent=2) if as_json else plain_text(metrics))
