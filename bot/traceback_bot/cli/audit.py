"""`traceback audit` and `traceback merge`, with their report files and exit code."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Option

from traceback_bot.cli import options
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status

if TYPE_CHECKING:
    from traceback_bot.domain.result import Result


# What `audit` and `merge` share: report files, and the exit code.

FailUnder = Annotated[
    str | None,
    Option("--fail-under", metavar="PCT", help="Exit 1 below this score, and 0 at or above it."),
]
Sarif = Annotated[Path | None, Option("--sarif", metavar="FILE", help="Write survivors as SARIF.")]
MutationReport = Annotated[
    Path | None,
    Option("--mutation-report", metavar="FILE", help="Write mutation-testing-report-schema JSON."),
]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Write a page to browse.")]


class AuditOutput:
    """Checks its arguments when it is made, so that a mistake is told before the long part."""

    def __init__(
        self,
        fail_under: str | None,
        sarif: Path | None,
        mutation_report: Path | None,
        html: Path | None,
        as_json: bool,
    ) -> None:
        self._least = None if fail_under is None else _percentage(fail_under)
        self._sarif, self._mutation_report, self._html = sarif, mutation_report, html
        self._as_json = as_json
        for path in filter(None, (sarif, mutation_report, html)):
            if path.is_dir() or any(above.is_file() for above in path.parents):
                raise UsageError(f"{path} cannot be written as a file; give another name.")

    def finish(self, result: "Result") -> NoReturn:
        from traceback_bot.cli import output

        output.print_result(result, self._as_json)
        self._write_reports(result)
        raise typer.Exit(self._exit_code(result))

    def _write_reports(self, result: "Result") -> None:
        from traceback_bot.store.runs import RunFolder

        folder = RunFolder.named(result.run)
        if self._sarif:
            from traceback_bot.report.formats import sarif

            _write(self._sarif, json.dumps(sarif(result)))
        if self._mutation_report:
            from traceback_bot.report.formats import mutation_report

            _write(self._mutation_report, json.dumps(mutation_report(result, folder.sources())))
        if self._html:
            from traceback_bot.report.html import export

            _write(self._html, export(result, folder.events(), folder.sources()))

    def _exit_code(self, result: "Result") -> int:
        status, (caught, counted) = result.status or Status.FAILED, result.audit.tally
        # A gate is not passed on a sample: it must hold even if all that did not run survive.
        counted += result.audit.undecided
        score = 100 * caught / counted if counted else None
        if self._least is None or status not in (Status.VERIFIED, Status.GAP):
            return status.exit_code
        if result.audit.missing_shards:
            typer.echo("A shard is missing, so the score cannot meet --fail-under.", err=True)
        elif score is not None and score < self._least:
            shown = math.floor(score * 10) / 10
            said = "Some mutants have no verdict, so the score may be as low as {:g}%, which is"
            said = said if result.audit.undecided else "The score of {:g}% is"
            typer.echo(f"{said.format(shown)} under {self._least:g}%.", err=True)
        else:
            return Status.VERIFIED.exit_code
        return Status.GAP.exit_code


def _percentage(text: str) -> float:
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value <= 100:
        raise UsageError(f"--fail-under cannot be {text!r}; give a percentage from 0 to 100.")
    return value


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="replace")


# `traceback audit`.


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
    fail_under: FailUnder = None,
    sarif: Sarif = None,
    mutation_report: MutationReport = None,
    html: Html = None,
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
    ending = AuditOutput(fail_under, sarif, mutation_report, html, as_json)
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


# `traceback merge`.


def merge(
    folders: Annotated[
        list[str],
        typer.Argument(metavar="FOLDER...", help="Shards' run folders, or folders that hold them."),
    ],
    fail_under: FailUnder = None,
    sarif: Sarif = None,
    mutation_report: MutationReport = None,
    html: Html = None,
    as_json: options.Json = False,
) -> None:
    """Put the shards of an audit together."""
    ending = AuditOutput(fail_under, sarif, mutation_report, html, as_json)
    from traceback_bot.jobs.merge import merge_shards

    ending.finish(merge_shards(folders))
