"""`traceback audit`."""

from pathlib import Path
from typing import Annotated

import typer

from traceback_bot.cli import audit_output, options


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files or folders; by default all source."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Only lines changed since the merge base.")
    ] = None,
    close_gaps: Annotated[
        bool, typer.Option("--close-gaps", help="Offer flagged tests for surviving mutants.")
    ] = False,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Run each survivor again on the whole suite.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Run one of N equal parts; see `merge`.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither use nor keep earlier verdicts.")
    ] = False,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="auto, fork, or fresh (slow and plain).")
    ] = None,
    fail_under: audit_output.FailUnder = None,
    sarif: audit_output.Sarif = None,
    mutation_report: audit_output.MutationReport = None,
    html: audit_output.Html = None,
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
    """Break the code in small ways, and list the breaks that no test notices."""
    given = dict(locals())
    ending = audit_output.AuditOutput(fail_under, sarif, mutation_report, html, as_json)
    from traceback_bot import api
    from traceback_bot.cli import output

    request = api.Request(
        job="audit",
        repo=repo,
        paths=tuple(_from_project(path, repo) for path in paths or ()),
        base=base,
        close_gaps=close_gaps,
        confirm=confirm,
        shard=None if shard is None else options.read_shard(shard),
        cache=not no_cache,
    )
    ending.finish(output.run_job(request, output.settings_from(repo, given)))


def _from_project(path: str, repo: Path) -> str:
    """A path may count from the project's folder, or from here as the shell completes it."""
    here, top = Path(path).resolve(), repo.resolve()
    if not (top / path).exists() and here.exists() and here.is_relative_to(top):
        return here.relative_to(top).as_posix()
    return path
