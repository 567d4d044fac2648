"""`traceback verify`, and `traceback pre-push`, which runs it from a git hook."""

import os
from pathlib import Path
from typing import Annotated

import typer

from traceback_bot.cli import options
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Status

# `traceback verify`.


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


# `traceback pre-push`, which the hook in `.pre-commit-hooks.yaml` runs.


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
