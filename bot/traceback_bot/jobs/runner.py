"""A run's life: created, carried out (perhaps in several goes), and ended in one status.

`carry_out` works in this process. `start` hands the run to a process of its own, which outlives a
killed server or queue.
"""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from traceback_bot import __version__
from traceback_bot.config import Settings
from traceback_bot.config.load import load_settings, restore_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Broken, Halt, LimitReached, Stopped, UsageError
from traceback_bot.domain.event import Listener
from traceback_bot.domain.evidence import findings_from
from traceback_bot.domain.finding import HeldOut
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Request
from traceback_bot.jobs.context import JobContext, Learnt, ProposerFactory, progress_to
from traceback_bot.jobs.status import decide
from traceback_bot.store import files, history
from traceback_bot.store.files import home, write_atomically
from traceback_bot.store.journal import FORMAT, Journal, RunState
from traceback_bot.store.runs import DamagedResult, RunFolder, sharing_progress
from traceback_bot.workspace.project import find_project
from traceback_bot.workspace.workspace import open_workspace, take_snapshot

_STOP_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Worker:
    """The process that `start` began."""

    folder: RunFolder
    process: subprocess.Popen[bytes]

    def complaint(self) -> str | None:
        """The process's last words, if it refused or crashed. Ask once, after it has ended."""
        log = _log(self.folder)
        lines = log.read_text(errors="replace").splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        last = lines[-1] if lines else ""
        if last.startswith("traceback: ") or "Traceback (most recent call last):" in lines:
            return last.removeprefix("traceback: ")
        return None


def create(request: Request, settings: Settings, run: str | None = None) -> RunFolder:
    """Makes a run, and takes its snapshot, so that later edits to the checkout do not reach it."""
    if request.job == "fix" and request.ticket is None:
        raise UsageError("A fix needs something to go on; give --goal, --issue or --test.")
    if request.job == "verify" and not request.base:
        raise UsageError("Verifying needs a base to compare with; give --base, such as `main`.")
    project = find_project(request.repo, settings.python)
    folder = RunFolder.new(run)
    with folder.locked():
        try:
            shutil.rmtree(folder.work, ignore_errors=True)
            snapshot = take_snapshot(project, folder.work, request.commit, request.history)
            data = {
                "format": FORMAT,
                "version": __version__,
                "request": json.loads(json.dumps(request.model_dump(), default=os.path.abspath)),
                "project": project.model_dump(mode="json"),
                "snapshot": snapshot.model_dump(),
                "settings": settings.model_dump(mode="json"),
            }
            with suppress(UsageError, OSError):  # the caller's settings may come from elsewhere
                data["configured"] = configured(project.folder)
            Journal(folder.journal).record("created", data=data)
        except BaseException:
            folder.discard()
            raise
    return folder


def configured(project: Path) -> dict[str, Any]:
    """What the project's file and the variables set, without any flag."""
    return load_settings(project).model_dump(mode="json", exclude_defaults=True)


def carry_out(
    folder: RunFolder,
    *,
    listener: Listener | None = None,
    clock: Clock | None = None,
    settings: Settings | None = None,
    proposer: ProposerFactory | None = None,
) -> Result:
    """Goes on from the first unfinished step. `clock` lets the caller stop the run."""
    with folder.locked():
        journal = Journal(folder.journal, sharing_progress(folder, listener))
        state = journal.state
        if state.finished and folder.release_result():  # killed as it ended
            _tidy(folder, journal, folder.result())
            return folder.result()
        with suppress(DamagedResult):
            if state.final and folder.result().status:
                return folder.result()
        settings = settings or restore_settings(state.settings)
        first_go = state.stage is None and not (state.finished or state.reason)
        afresh = _is_dead_end(state, settings)
        if not first_go:
            folder.stop_request.unlink(missing_ok=True)
        folder.forget_result()
        text = f"{'Starting' if first_go else 'Resuming'} run {folder.run}"
        data = {"settings": settings.model_dump(mode="json"), "afresh": afresh}
        journal.record("resumed", text=text, data=data)
        clock = clock or Clock(settings.time_limit)
        learnt = Learnt()
        try:
            with _obeying_stop_requests(folder, clock):
                halt = _work(folder, journal, settings, clock, learnt, proposer)
        except UsageError as error:
            if first_go:  # a mistyped command leaves no run behind
                folder.discard()
            else:
                _finish(folder, journal, learnt, Broken("usage", str(error)))
            raise
        return _finish(folder, journal, learnt, halt, out_of_time=not clock.remaining())


def _is_dead_end(state: RunState, settings: Settings) -> bool:
    """Whether replaying the journal could only end as before, without asking whoever is now set."""
    if not state.finished:
        return False
    if state.reason in ("protocol", "length", "context_limit"):
        return True
    earlier = restore_settings(state.settings)
    is_another = settings.agent != earlier.agent or any(
        settings.model_for(role) != earlier.model_for(role) for role in ("planner", "repairer")
    )
    return is_another and state.reason in ("no_progress", "no_repair", "file_not_allowed")


@contextmanager
def _obeying_stop_requests(folder: RunFolder, clock: Clock) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        while not folder.stop_request.exists():
            if done.wait(_STOP_POLL_SECONDS):
                return
        clock.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _work(
    folder: RunFolder,
    journal: Journal,
    settings: Settings,
    clock: Clock,
    learnt: Learnt,
    proposer: ProposerFactory | None,
) -> Halt | None:
    """Runs the job, and gives what halted it, if anything did."""
    state = journal.state
    job = state.request.job
    try:
        _restore_clone(folder, journal)
        progress = progress_to(journal)
        with open_workspace(
            state.project, state.snapshot, folder.work, settings, clock, progress
        ) as workspace:
            learnt.fields["sandbox"], learnt.caveats = workspace.sandbox, workspace.not_checked
            workspace.not_checked.extend(state.caveats)
            run_job = getattr(import_module(f"traceback_bot.jobs.{job}"), f"run_{job}")
            run_job(JobContext(folder, journal, workspace, learnt, proposer))
    except LimitReached as limit:
        if not learnt.has_result:
            return limit
        learnt.caveats.append(f"The checks were cut short. {limit.message}")
    except Halt as halt:
        return halt
    except UsageError:
        raise
    except KeyboardInterrupt:
        return Stopped()
    except Exception as error:
        return _breakage(folder, error)
    return None


def _restore_clone(folder: RunFolder, journal: Journal) -> None:
    """Takes the snapshot again for a run whose copy was cleaned up."""
    state = journal.state
    if folder.work.exists():
        return
    if state.snapshot.dirty:
        raise UsageError(f"The uncommitted work of {folder.run} is not here; start a new run.")
    draft = folder.work.with_name(f"{folder.run}.draft")  # a kill must not leave half a clone
    shutil.rmtree(draft, ignore_errors=True)
    take_snapshot(state.project, draft, state.snapshot.head, state.request.history)
    draft.rename(folder.work)


def _breakage(folder: RunFolder, error: Exception) -> Broken:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Broken("disk_full", "The disk is full; free some space, then resume the run.")
    log = folder.path / "error.log"
    with suppress(OSError):
        log.write_text("".join(traceback.format_exception(error)), errors="replace")
    summary = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return Broken("internal_error", f"Traceback broke ({summary}); please report it with {log}.")


def _finish(
    folder: RunFolder,
    journal: Journal,
    learnt: Learnt,
    halt: Halt | None,
    out_of_time: bool = False,
) -> Result:
    """Stores the result. It is drafted first, so that a kill at any point can be resumed."""
    result = assemble(folder.describe(journal.state), learnt, halt)
    final = result.status in (Status.VERIFIED, Status.GAP) and not out_of_time
    seconds = round(journal.state.seconds_until(time.time()), 2)
    result = result.model_copy(update={"seconds": seconds, "out_of_time": out_of_time})
    try:
        folder.draft_result(result)
        data = {"status": result.status, "reason": result.reason, "final": final}
        journal.record("finished", stage="status", text=result.message, data=data)
        folder.release_result()
        _tidy(folder, journal, result)
    except OSError as error:
        return assemble(result, learnt, _breakage(folder, error))
    finally:
        folder.stop_request.unlink(missing_ok=True)
    return result


def assemble(unfinished: Result, learnt: Learnt, halt: Halt | None) -> Result:
    """Puts a run's result together from what its job learnt, and picks the question to ask."""
    evidence = learnt.evidence
    held_out, audit = evidence.held_out or HeldOut(), evidence.audit or Audit()
    fields = {
        "done_test": evidence.done_test,
        "broken_tests": evidence.regression.broken if evidence.regression else (),
        "weakened_tests": evidence.weakened,
        "held_out": held_out,
        "audit": audit,
        **learnt.fields,
        **decide(unfinished.job, evidence, halt).as_fields(),
    }
    lacks_a_question = fields["reason"] == "needs_answer" and not fields.get("question")
    if halt and halt.question:
        fields |= {"question": halt.question, "snippet": halt.snippet}
    elif lacks_a_question and evidence.open_result:
        fields["question"], fields["snippet"] = evidence.open_result
    elif held_out.disputes and not evidence.unused_examples:
        dispute = held_out.disputes[0]
        fields |= {"question": dispute.question, "snippet": dispute.snippet or None}
    elif lacks_a_question:
        fields["question"] = f"{fields['message']} Which call goes wrong, and what should it give?"
    caveats = (*learnt.caveats, *held_out.not_checked, *audit.not_checked)
    fields["findings"] = findings_from(evidence, caveats)
    return unfinished.model_copy(update={**fields, "not_checked": tuple(dict.fromkeys(caveats))})


def _tidy(folder: RunFolder, journal: Journal, result: Result) -> None:
    if result.patch is None:
        folder.forget_diffs()
    history.record(result)
    if not journal.state.snapshot.dirty:  # a commit can be cloned again; uncommitted work cannot
        folder.forget_work()


def answer(folder: RunFolder, expect: Sequence[str] = (), undo: bool = False) -> None:
    """Records an answer, for `carry_out` to act on. `undo` first takes the last one back.

    A refusal raises UsageError and changes nothing.
    """
    from traceback_bot.jobs.answers import read_answer

    with folder.locked():
        journal = Journal(folder.journal)
        state = journal.state
        if state.request.job == "audit":
            raise UsageError(f"The run {folder.run} is an audit, which asks nothing.")
        if undo and not state.answers:
            raise UsageError(f"The run {folder.run} has no answer to take back.")
        ticket, last = state.ticket, state.answers[-1] if state.answers else None
        result = folder.result_or_excuse()
        # With no new question, a short answer corrects the one before.
        snippet = last.snippet if last and (undo or not result.question) else result.snippet
        words = []
        if last and undo:
            ticket = ticket.model_copy(update={"answers": ticket.answers[: -len(last.examples)]})
            words.append(f"Took back: {'; '.join(last.examples)}")
        examples = [read_answer(given, snippet, ticket) for given in expect]
        if result.patch and folder.diff().exists():
            write_atomically(folder.earlier_diff, folder.diff().read_bytes())
        folder.forget_result()
        data = {"examples": examples, "snippet": snippet, "undo": undo}
        journal.record("answered", text="; ".join([*words, *examples]), data=data)


def stop(folder: RunFolder) -> None:
    """Asks a working run to stop, or marks one that nothing is working on as stopped."""
    if folder.is_active():
        folder.stop_request.touch()
        return
    with folder.locked():
        journal = Journal(folder.journal)
        if not journal.state.finished:
            _finish(folder, journal, Learnt(), Stopped())


def start(folder: RunFolder, flags: Mapping[str, object] = {}) -> Worker:
    """Carries a run out in a new process. `flags` are settings that `traceback resume` takes."""
    log = _log(folder)
    log.parent.mkdir(parents=True, exist_ok=True)
    # -P, or a module in the current folder, which is the project's, could shadow one of ours.
    command = [sys.executable, "-P", "-m", "traceback_bot", "resume", str(folder.path), "--json"]
    refusal = f"The run {folder.run} is in progress; wait, or stop it."
    # The child inherits this lock, so the run is claimed even while Python is starting.
    with files.exclusive(_claim(folder), refusal) as claim, log.open("wb") as errors:
        process = subprocess.Popen(
            [*command, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            pass_fds=[claim],
            start_new_session=True,
        )
    return Worker(folder, process)


def is_busy(folder: RunFolder) -> bool:
    """Whether a process is working on the run, or is about to."""
    return files.is_held(_claim(folder)) or folder.is_active()


def is_running(folder: RunFolder) -> bool:
    """Whether it is busy, and not merely closing down after it has stored its result."""
    return is_busy(folder) and not (folder.path / "result.json").exists()


def _claim(folder: RunFolder) -> Path:
    return folder.path / "claim"


def _log(folder: RunFolder) -> Path:
    # Not in the run's folder, which is discarded when the request turns out to be wrong.
    return home() / "logs" / f"{folder.run}.log"
