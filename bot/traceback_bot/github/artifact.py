"""The folder that carries a run from the job that ran it to the job that publishes it."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from traceback_bot.domain.errors import Blocked, Broken, Halt, Stopped, UsageError
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.github.runner import Inputs, Secrets
from traceback_bot.github.session import JobRequest, Session, as_halt
from traceback_bot.report import html
from traceback_bot.store.runs import RunFolder

_LARGEST_FILE = 500 * 2**20
_NEED_A_RUN = (Status.VERIFIED, Status.GAP)
_STOPPED = "The job was cancelled, or ran out of time, before it had a result."


@dataclass(frozen=True)
class Outcome:
    """A run's result, with the files that publishing needs."""

    result: Result
    folder: Path | None = None
    sources: dict[str, str] = field(default_factory=dict)
    patch: bytes = b""
    merged: bool = False
    # When shards add tests to one file, their patches cannot be joined, and one shard's is offered.
    proposes: "Outcome | None" = None


def artifact_name(inputs: Inputs) -> str:
    shard = "-{}-of-{}".format(*inputs.shard) if inputs.shard else ""
    return f"traceback{inputs.scope}.evidence{shard}"


def halted(request: JobRequest, halt: Halt) -> Result:
    """The result of a job that never got as far as a run of its own."""
    return Result(
        run="", job=request.job, status=halt.status, reason=halt.reason, message=halt.message
    )


def begin(inputs: Inputs, request: JobRequest) -> RunFolder:
    """Makes the folder, with a Stopped result that stands if the job is killed."""
    folder = RunFolder(inputs.evidence / artifact_name(inputs))
    shutil.rmtree(folder.path, ignore_errors=True)
    folder.path.mkdir(parents=True)
    folder.save_result(halted(request, Stopped("stopped", _STOPPED)))
    return folder


def export(run: RunFolder, target: RunFolder, secrets: Secrets) -> None:
    """Copies a run's files into the folder, without secrets.

    Anyone who can read the repository can download an artifact, and nothing masks it.
    """
    if run.diff().exists():
        refuse_secrets(run.diff().read_bytes(), secrets)
    for path in run.path.iterdir():
        if path.suffix == ".diff":
            shutil.copyfile(path, target.path / path.name)
        elif path.suffix in (".json", ".jsonl", ".log") and path.name != "result.json":
            text = secrets.remove(path.read_bytes().decode(errors="surrogateescape"))
            (target.path / path.name).write_bytes(text.encode(errors="surrogateescape"))


def finish(target: RunFolder, result: Result, secrets: Secrets) -> Outcome:
    """Writes the result and its page. They come last, so that they name no missing file."""
    result = _redacted(result, secrets)
    target.save_result(result.model_copy(update={"patch": result.patch and str(target.diff())}))
    outcome = Outcome(target.result(), target.path, target.sources())
    if target.exists():
        page = html.export(outcome.result, target.events(), outcome.sources)
        (target.path / "report.html").write_bytes(page.encode(errors="backslashreplace"))
    return outcome


def collect(session: Session, request: JobRequest) -> Outcome:
    """Reads what the job or its shards left, and checks that it is for this job and commit."""
    inputs = session.inputs
    pattern = f"traceback{inputs.scope}.evidence*/result.json"
    folders = [RunFolder(path.parent) for path in sorted(inputs.evidence.glob(pattern))]
    try:
        if not folders:
            raise _missing(inputs)
        return _combined(request, folders, session.secrets)
    except Exception as error:
        return Outcome(halted(request, as_halt(error, session.runner)))


def refuse_secrets(patch: bytes, secrets: Secrets) -> None:
    """Raises Blocked if a patch adds a secret. Redacted, it would not be the checked patch."""
    added = b"\n".join(line for line in patch.split(b"\n") if line.startswith(b"+"))
    if secrets.are_in(added.decode(errors="replace")):
        raise Blocked(
            "secret_in_patch",
            "The patch holds the value of a secret, so it was dropped; "
            "take that variable out of `env`, or give the tests a dummy.",
        )


def _redacted(result: Result, secrets: Secrets) -> Result:
    """Hides secrets before rendering, since one that is escaped or cut is no longer found."""
    fields = json.loads(secrets.redact(result.to_json()))
    return Result.model_validate(fields | {"snapshot": result.snapshot})


def _combined(request: JobRequest, folders: list[RunFolder], secrets: Secrets) -> Outcome:
    results = {folder: _checked(request, folder) for folder in folders}
    shards = [f for f, result in results.items() if request.job == "audit" and result.audit.shard]
    if not shards:
        return _read(folders[0], secrets)
    from traceback_bot.jobs.merge import merge_shards

    merged = _read(RunFolder.named(merge_shards([shard.path for shard in shards]).run), secrets)
    fullest = max(shards, key=lambda shard: len(results[shard].flagged_tests))
    clash = merged.result.flagged_tests and not merged.patch
    return replace(merged, merged=True, proposes=_read(fullest, secrets) if clash else None)


def _read(folder: RunFolder, secrets: Secrets) -> Outcome:
    result, sources = _redacted(folder.result(), secrets), {}
    with suppress(ValueError, TypeError):  # the report can do without them
        sources = {file: secrets.redact(str(text)) for file, text in folder.sources().items()}
    patch = folder.diff().read_bytes() if result.patch and folder.diff().is_file() else b""
    if result.patch and not patch:
        raise Broken("bad_evidence", "The evidence lacks the run's patch; run the job again.")
    return Outcome(result, folder.path, sources, patch)


def _checked(request: JobRequest, folder: RunFolder) -> Result:
    for path in folder.path.iterdir():
        if path.is_symlink() or path.stat().st_size > _LARGEST_FILE:
            raise Broken("bad_evidence", "The evidence holds a link or a file over 500 MiB.")
    try:
        result = folder.result()
    except (UsageError, RecursionError):
        raise Broken(
            "bad_evidence", "The evidence is damaged, or from a newer Traceback; run the job again."
        ) from None
    has_findings = result.patch or result.conditions or result.status in _NEED_A_RUN
    commit = result.snapshot.head if result.snapshot else None
    if result.job != request.job or ((commit or has_findings) and commit != request.place.commit):
        raise Broken(
            "bad_evidence", "The evidence is for another job or commit; run the job again."
        )
    return result


def _missing(inputs: Inputs) -> Halt:
    run = inputs.payload.workflow_run
    if "cancelled" in (inputs.run_outcome, run and run.conclusion):
        return Stopped("stopped", _STOPPED)
    return Broken(
        "no_evidence",
        "The job ended before Traceback ran, as when the project does not install; see its log.",
    )
