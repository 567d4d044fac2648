"""The commands that start a job: `fix`, `verify`, `pre-push`, `audit` and `merge`."""

import json
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from traceback_bot.cli import options
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status

if TYPE_CHECKING:
    from traceback_bot.domain.result import Result


_FailUnder = Annotated[
    str | None,
    typer.Option(
        "--fail-under", metavar="PCT", help="Exit 1 below this score, and 0 at or above it."
    ),
]
_Sarif = Annotated[
    Path | None, typer.Option("--sarif", metavar="FILE", help="Write survivors as SARIF.")
]
_MutationReport = Annotated[
    Path | None,
    typer.Option(
        "--mutation-report", metavar="FILE", help="Write mutation-testing-report-schema JSON."
    ),
]
_Html = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page to browse.")
]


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


def verify(
    base: Annotated[str, typer.Option(metavar="REV", help="What the change is based on.")],
    close_gaps: options.CloseGaps = False,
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


def pre_push(
    base: Annotated[
        str | None,
        typer.Option(metavar="REV", help="Compare with this, not with what the remote has."),
    ] = None,
    fail_on: Annotated[
        str, typer.Option(metavar="WHEN", help="never, gap, unverified, statuses or gap reasons.")
    ] = "evidence_against, needs_answer, behaviour_changed",
    hook_env: Annotated[
        bool, typer.Option("--hook-env", help="The active environment is not the project's.")
    ] = False,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    workers: options.Workers = None,
    time_limit: options.TimeLimit = None,
    pytest_args: options.PytestArgs = None,
    sandbox: options.Sandbox = None,
    allow_unsandboxed: options.AllowUnsandboxed = None,
) -> None:
    """Verify the commits that are being pushed, as a pre-commit hook."""
    given = dict(locals())
    from traceback_bot import api
    from traceback_bot.cli import output
    from traceback_bot.report.fail_on import FailOn

    stops_the_push = FailOn.parse(fail_on)
    base = base or os.environ.get("PRE_COMMIT_FROM_REF")
    if not base and "PRE_COMMIT_REMOTE_NAME" in os.environ:
        print("Not checked: this pushes the whole history, so there is nothing to compare with.")
        return
    if not base:
        raise UsageError("pre-commit has not said what is being pushed; give --base.")
    if hook_env:
        _deactivate()
    pushed = os.environ.get("PRE_COMMIT_TO_REF", "HEAD")
    request = api.Request(job="verify", repo=repo, base=base, commit=pushed)
    result = output.run_job(request, output.settings_from(repo, given))
    output.print_result(result, as_json=False, brief=True)
    is_stopped = result.status is Status.STOPPED
    raise typer.Exit(Status.STOPPED.exit_code if is_stopped else stops_the_push.exit_code(result))


def _deactivate() -> None:
    """Leaves the hook's own environment, which has none of the project's packages."""
    if active := os.environ.pop("VIRTUAL_ENV", None):
        others = [folder for folder in os.get_exec_path() if Path(folder) != Path(active, "bin")]
        os.environ["PATH"] = os.pathsep.join(others)


def audit(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files or folders; by default all source."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Only lines changed since the merge base.")
    ] = None,
    close_gaps: options.CloseGaps = False,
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
    fail_under: _FailUnder = None,
    sarif: _Sarif = None,
    mutation_report: _MutationReport = None,
    html: _Html = None,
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
    ending = _AuditOutput(fail_under, sarif, mutation_report, html, as_json)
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
    """Makes a path relative to the project. The shell completes it relative to here."""
    here, top = Path(path).resolve(), repo.resolve()
    if not (top / path).exists() and here.exists() and here.is_relative_to(top):
        return here.relative_to(top).as_posix()
    return path


def merge(
    folders: Annotated[
        list[str],
        typer.Argument(metavar="FOLDER...", help="Shards' run folders, or folders that hold them."),
    ],
    fail_under: _FailUnder = None,
    sarif: _Sarif = None,
    mutation_report: _MutationReport = None,
    html: _Html = None,
    as_json: options.Json = False,
) -> None:
    """Put the shards of an audit together."""
    ending = _AuditOutput(fail_under, sarif, mutation_report, html, as_json)
    from traceback_bot.jobs.merge import merge_shards

    ending.finish(merge_shards(folders))


class _AuditOutput:
    """The report files and the exit code of `audit` and `merge`.

    It checks its arguments when it is made, so that a mistake is told before the long part.
    """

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
