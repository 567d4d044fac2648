"""`apply`: puts a run's patch into the user's checkout.

The patch is first rehearsed on a copy, so that a conflict changes nothing. If the code has moved
since the run, the patch is verified again on today's code before it is written.
"""

import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, cast

from traceback_bot.config import Settings
from traceback_bot.config.load import load_settings, restore_settings
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Stopped, UsageError
from traceback_bot.domain.event import Listener
from traceback_bot.domain.project import Project, Snapshot
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Request
from traceback_bot.jobs import runner
from traceback_bot.store.files import write_atomically
from traceback_bot.store.runs import RunFolder
from traceback_bot.workspace.allowed import Kinds
from traceback_bot.workspace.checkout import writing
from traceback_bot.workspace.git.command import GitError, check_new_branch, git, start_branch
from traceback_bot.workspace.git.diff import Rehearsal, file_diff
from traceback_bot.workspace.git.history import History
from traceback_bot.workspace.project import find_checkout, find_project
from traceback_bot.workspace.snapshot import SnapshotFolder, take_snapshot
from traceback_bot.writing.combining import combined_tests

Remedy = Literal["force", "retry"]


class Refused(UsageError):
    """A refusal whose remedy each surface words for itself."""

    def __init__(self, problem: str, remedy: Remedy, run: str) -> None:
        advice = {
            "force": f"read `traceback show {run}`, and add --force to apply it anyway",
            "retry": f"`traceback retry {run}` runs the job again on today's code",
        }
        super().__init__(f"{problem}; {advice[remedy]}.")
        self.problem, self.remedy, self.run = problem, remedy, run


class Applied(Frozen):
    """What `apply` did."""

    run: str
    checkout: str
    files: tuple[str, ...] = ()  # from the top of the checkout; none if it held the patch already
    branch: str | None = None
    recheck: str | None = None  # the run that checked the patch again, because the code had moved
    status: Status  # of that run, if there was one
    message: str


def apply_run(
    folder: RunFolder,
    *,
    repo: Path | None = None,
    python: str | None = None,
    branch: str | None = None,
    flagged: bool = True,
    force: bool = False,
    listener: Listener | None = None,
    clock: Clock | None = None,
) -> Applied:
    """Applies a finished run's patch. Raises UsageError, with nothing changed, to refuse."""
    result = folder.result()
    status, diff = _offer(folder, result, flagged, force)
    project, settings = destination(folder, repo, python)
    checkout = project.checkout
    if branch is not None:
        check_new_branch(checkout, branch)
    applied = Applied(run=folder.run, checkout=str(checkout), status=status, message="")
    with tempfile.TemporaryDirectory(prefix="traceback-apply-") as name:
        scratch = Path(name).resolve()
        now, rehearsal = _copy_of(project, scratch)
        files = _rehearse(folder, project, rehearsal, diff)
        if not files:
            return _noted(folder, applied, f"{checkout} holds this patch already.")
        before = {file: rehearsal.content_before(file) for file in files}
        after = {file: rehearsal.content_after(file) for file in files}
        recheck = None
        if _tree(project, folder.work, folder.state().snapshot) != _tree(project, scratch, now):
            recheck = _check_again(folder, project, settings, rehearsal, listener, clock)
            _accept(recheck, flagged or not result.flagged_tests, force)
    _refuse_late_changes(checkout, before)
    with writing(checkout, after):
        if branch is not None:
            start_branch(checkout, branch)
    facts: dict[str, object] = {"files": tuple(files), "branch": branch}
    applied = applied.model_copy(update=facts)
    if recheck:
        # A check of the tests that were left says nothing of a repair that was there already.
        is_of_tests_alone = recheck.conditions.get("held_out") == "not_applicable"
        keeps = is_of_tests_alone and result.job == "fix" and recheck.status is Status.VERIFIED
        facts = {"recheck": recheck.run, "status": status if keeps else recheck.status}
        applied = applied.model_copy(update=facts)
    left_out = bool(result.flagged_tests) and not flagged
    return _noted(folder, applied, _describe(applied, recheck, left_out))


def apply_tests(folder: RunFolder, diff: bytes, repo: Path | None = None) -> list[str]:
    """Writes a diff of tests to the checkout. Gives its files, or none if it was there already."""
    project, _ = destination(folder, repo, None)
    with tempfile.TemporaryDirectory(prefix="traceback-apply-") as name:
        _, rehearsal = _copy_of(project, Path(name).resolve())
        files = _rehearse(folder, project, rehearsal, diff)
        before = {file: rehearsal.content_before(file) for file in files}
        after = {file: rehearsal.content_after(file) for file in files}
    _refuse_late_changes(project.checkout, before)
    with writing(project.checkout, after):
        return files


def destination(
    folder: RunFolder, repo: Path | None, python: str | None, flags: Mapping[str, object] = {}
) -> tuple[Project, Settings]:
    """The project that a run's result is for, and the settings to work on it with."""
    state, python = folder.state(), python or cast(str | None, flags.get("python"))
    was = state.project
    if is_at_home(folder, repo):
        project = find_project(was.folder, python) if python else was
        return project, restore_settings(state.settings, {**flags, "python": str(project.python)})
    # A run from elsewhere, such as a CI artifact, does not get to choose the sandbox here.
    checkout = _checkout_for(was, repo)
    settings = load_settings(checkout / was.subfolder, {**flags, "python": python})
    return find_project(checkout / was.subfolder, settings.python), settings


def is_at_home(folder: RunFolder, repo: Path | None) -> bool:
    """Whether the run was made on this machine, for the checkout that is meant now."""
    was = folder.state().project
    return _checkout_for(was, repo) == was.checkout and folder == RunFolder.named(folder.run)


def _checkout_for(was: Project, repo: Path | None) -> Path:
    return find_checkout((repo or (was.checkout if was.checkout.is_dir() else Path())).resolve())


def _offer(folder: RunFolder, result: Result, flagged: bool, force: bool) -> tuple[Status, bytes]:
    """The run's status and diff, if it may be applied."""
    if result.status is None or folder.is_active():
        raise UsageError(f"The run {folder.run} has not finished; wait for it, or resume it.")
    if result.patch is None:
        raise UsageError(f"The run {folder.run} has no patch; `traceback show` says why.")
    if result.status is not Status.VERIFIED and not force:
        raise Refused(f"The run ended as {result.status.label}", "force", folder.run)
    diff = folder.diff("patch" if flagged else "unflagged").read_bytes()
    if not diff:
        raise UsageError(f"The patch of {folder.run} is only flagged tests; omit --no-flagged.")
    return result.status, diff


def _copy_of(project: Project, scratch: Path) -> tuple[Snapshot, Rehearsal]:
    return take_snapshot(project, scratch), _rehearsal_in(scratch)


def _rehearsal_in(scratch: Path) -> Rehearsal:
    stored = SnapshotFolder(scratch)
    listing = stored.listing()
    return Rehearsal(scratch / "history", stored.copy, listing.own, listing.nested)


def _rehearse(folder: RunFolder, project: Project, today: Rehearsal, diff: bytes) -> list[str]:
    """Applies the diff to the copy, merging where it must, and gives the files that changed.

    There are none if the copy holds all of it already.
    """
    if today.holds(diff):
        return []
    try:
        return today.apply(diff)
    except GitError as error:
        named = re.findall(
            r"error: (.+?): (?:patch does not|already exists|does not)", error.detail
        )
        where = named[0].rpartition("error: ")[2] if named else f"the checkout ({error.detail})"
    with tempfile.TemporaryDirectory(prefix="traceback-apply-") as name, suppress(GitError):
        if then := _as_it_was(folder, project, Path(name).resolve()):
            rest = {file: _rest_of(file, then, today) for file in then.apply(diff)}
            if not (conflicts := [file for file, part in rest.items() if part is None]):
                left = b"".join(filter(None, rest.values()))
                return today.apply(left) if left else []
            where = conflicts[0]
    problem = f"The patch conflicts with changes to {where}, so nothing was applied"
    raise Refused(problem, "retry", folder.run)


def _as_it_was(folder: RunFolder, project: Project, scratch: Path) -> Rehearsal | None:
    """The code that the run's patch was made for, if it can still be had."""
    kept, snapshot = SnapshotFolder(folder.work).path, folder.state().snapshot
    try:
        if kept.exists():
            shutil.copytree(kept, SnapshotFolder(scratch).path, symlinks=True)
        else:
            take_snapshot(project, scratch, snapshot.head)
    except UsageError:
        return None
    return _rehearsal_in(scratch)


def _rest_of(file: str, then: Rehearsal, today: Rehearsal) -> bytes | None:
    """A diff of what today's file still lacks of the patch. None for a conflict."""
    base, patched = then.content_before(file), then.content_after(file)
    now = today.content_before(file)
    merged = patched
    if now not in (base, patched):
        if now is None or patched is None:
            return None
        merged = combined_tests(base or b"", now, patched) if Kinds()(file) == "test" else None
        merged = merged or _merged_lines(base or b"", now, patched)
        if merged is None:
            return None
    return b"" if merged == now else file_diff(file, now, merged)


def _merged_lines(base: bytes, now: bytes, patched: bytes) -> bytes | None:
    with tempfile.TemporaryDirectory(prefix="traceback-apply-") as name:
        versions = {"now": now, "base": base, "patched": patched}
        for version, content in versions.items():
            Path(name, version).write_bytes(content)
        try:
            return git(Path(name), "merge-file", "--stdout", *versions)
        except GitError:
            return None


def _tree(project: Project, folder: Path, snapshot: Snapshot) -> str | None:
    """Git's name for a snapshot's content, so that committing the same work is no move."""
    return History(project.checkout, "", SnapshotFolder(folder).path).tree(snapshot.commit)


def _check_again(
    folder: RunFolder,
    project: Project,
    settings: Settings,
    rehearsal: Rehearsal,
    listener: Listener | None,
    clock: Clock | None,
) -> Result:
    """Verifies the patch as a change to today's code, with the report's examples and answers."""
    state = folder.state()
    ticket = state.ticket if state.request.ticket else None
    new = RunFolder.new()
    request = Request(
        job="verify",
        repo=project.folder,
        commit=rehearsal.after,
        base=rehearsal.before,
        history=Path(shutil.move(rehearsal.repository, new.path)),
        ticket=ticket,
    )
    return runner.carry_out(
        runner.create(request, settings, new.run), listener=listener, clock=clock, settings=settings
    )


def _accept(recheck: Result, with_all_tests: bool, force: bool) -> None:
    """Raises unless the second check allows the patch to be written."""
    if recheck.status is Status.STOPPED:
        raise Stopped("stopped", "The checks were stopped, so nothing was applied.")
    as_expected = recheck.reason == "weak_tests" and not with_all_tests
    if recheck.status is not Status.VERIFIED and not as_expected and not force:
        problem = (
            f"The code has moved, and on it the patch is no longer Verified ({recheck.reason})"
        )
        raise Refused(problem, "force", recheck.run)


def _refuse_late_changes(checkout: Path, expected: dict[str, bytes | None]) -> None:
    """Raises if a file is no longer what the rehearsal started from."""
    for file, data in expected.items():
        path = checkout / file
        if (path.read_bytes() if path.exists() else None) != data:
            why = "has just changed" if data is not None else "is there already, unknown to git"
            raise UsageError(f"{file} {why}, so nothing was applied; check it and try again.")


def _describe(applied: Applied, recheck: Result | None, left_out: bool) -> str:
    where = f" on the new branch {applied.branch}" if applied.branch else ""
    sentences = [f"Changed {', '.join(applied.files)} in {applied.checkout}{where}, uncommitted."]
    if recheck:
        label = (recheck.status or applied.status).label
        sentences.append(f"The code had moved, so the checks ran again as {recheck.run}: {label}.")
    if applied.status is not Status.VERIFIED and not (recheck and recheck.status is applied.status):
        sentences.append(f"The patch is not Verified: {applied.status.label}.")
    if left_out:
        sentences.append("Without the flagged tests, the gaps that they close stay open.")
    return " ".join(sentences)


def _noted(folder: RunFolder, applied: Applied, message: str) -> Applied:
    """Stores the message in the run's folder, and adds it to what was applied."""
    with suppress(OSError):  # a downloaded run may be read-only
        write_atomically(folder.applied_note, message.encode(errors="replace"))
    return applied.model_copy(update={"message": message})
