"""Run folders. Each stands alone, so it can be copied to another machine and read there.

journal.jsonl    every event; the run exists once the first line is whole
result.json      the result, once the run has ended
*.diff           the patch, whole and in parts
sources.json     the text of the audited files
progress.json    how far the current step has got, for other processes to show
lock             held by the process that is working on the run
stop             asks that process to stop
"""

import json
import os
import re
import shutil
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.event import Event, Listener
from traceback_bot.domain.result import SCHEMA, Result
from traceback_bot.store import files
from traceback_bot.store.files import home, write_atomically
from traceback_bot.store.history import scope_of
from traceback_bot.store.journal import RunState, read_events, refuse_newer, replay

# patch.diff has all; unflagged.diff lacks the flagged tests; repair.diff lacks the done-test too.
DiffName = Literal["patch", "unflagged", "repair"]

_INTERVAL_SECONDS = 0.25


class DamagedResult(UsageError):
    """result.json cannot be read. Resuming makes it again from the journal."""


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def named(cls, run: str) -> "RunFolder":
        """The folder for a run id, which need not exist."""
        return cls(home() / "runs" / run)

    @classmethod
    def new(cls, run: str | None = None) -> "RunFolder":
        run = run or f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"
        if not re.fullmatch(r"\w[\w.-]{0,99}", run):
            raise UsageError(f"{run!r} cannot name a run; use letters, digits, `.`, `_` and `-`.")
        folder = cls.named(run)
        if folder.exists():
            raise UsageError(f"The run {run} exists already; resume it, or choose another name.")
        folder.path.mkdir(parents=True, exist_ok=True)
        return folder

    @classmethod
    def all(cls) -> list["RunFolder"]:
        """Every stored run, newest first."""
        folders = [cls(path) for path in (home() / "runs").glob("*")]
        started = {folder: folder.started for folder in folders}
        return sorted((f for f in folders if started[f]), key=started.__getitem__, reverse=True)

    @classmethod
    def find(cls, run: str | Path) -> "RunFolder":
        """Finds a run by its id, a part of it that no other has, `last`, or its folder's path."""
        for path in (home() / "runs" / run, Path(run).resolve()):
            if str(run) and cls(path).exists():
                return cls(path)
        known = cls.all()
        matches = known[:1] if run == "last" else [f for f in known if run and str(run) in f.run]
        if len(matches) == 1:
            return matches[0]
        problem = f"{len(matches)} runs match" if matches else "No run matches"
        raise UsageError(f"{problem} {str(run)!r}; `traceback runs` lists them.")

    @property
    def run(self) -> str:
        return self.path.name

    @property
    def journal(self) -> Path:
        return self.path / "journal.jsonl"

    @property
    def work(self) -> Path:
        """The folder of the snapshot and its worktrees, apart so that they never travel."""
        return home() / "work" / self.run

    @property
    def stop_request(self) -> Path:
        return self.path / "stop"

    @property
    def started(self) -> float:
        """When the run was created; zero unless the journal's first line is whole."""
        try:
            with self.journal.open("rb") as file:
                first = file.readline()
            return float(json.loads(first)["at"]) if first.endswith(b"\n") else 0.0
        except (OSError, ValueError, LookupError, TypeError):
            return 0.0

    def exists(self) -> bool:
        return self.started > 0

    def diff(self, name: DiffName = "patch") -> Path:
        return self.path / f"{name}.diff"

    def events(self) -> list[Event]:
        return list(read_events(self.journal))

    def state(self) -> RunState:
        return replay(self.journal)

    def locked(self) -> AbstractContextManager[int]:
        refusal = f"The run {self.run} is in progress; wait, or use `traceback stop {self.run}`."
        return files.exclusive(self.path / "lock", refusal)

    def is_active(self) -> bool:
        return files.is_held(self.path / "lock")

    def result(self) -> Result:
        """The stored result or, for an unfinished run, one whose status is None."""
        path = self.path / "result.json"
        try:
            stored = json.loads(path.read_bytes())
            refuse_newer(stored["schema"], SCHEMA, path)
            result = Result.model_validate(stored)
        except FileNotFoundError:
            return self.describe(self.state())
        except (ValueError, LookupError, TypeError):
            raise DamagedResult(
                f"{path} is damaged; `traceback resume {self.run}` makes it again."
            ) from None
        return result.model_copy(update={"patch": result.patch and str(self.diff())})

    def result_or_excuse(self) -> Result:
        """The result or, if that cannot be read, one with the reason `unreadable`.

        This is for listings, where one bad run must not hide the others.
        """
        try:
            return self.result()
        except UsageError as error:
            excuse = {"reason": "unreadable", "message": str(error)}
        # The first record alone says whose run it is, wherever the damage lies.
        with suppress(UsageError, ValueError, LookupError, TypeError):
            state = RunState()
            state.apply(next(read_events(self.journal)))
            return self.describe(state).model_copy(update=excuse)
        unknown = Result(run=self.run, job="fix", title=excuse["message"], started=self.started)
        return unknown.model_copy(update=excuse)

    def describe(self, state: RunState) -> Result:
        """The part of a result that the journal alone gives."""
        request = state.request
        scope = scope_of(request.paths)
        if request.base:
            scope = f"Changes{f' to {scope}' * bool(request.paths)} since {request.base}"
        return Result(
            run=self.run,
            job=request.job,
            message="The run has not finished.",
            title=state.ticket.title or scope,
            repo=str(state.project.folder),
            snapshot=state.snapshot,
            answers=state.ticket.answers,
            started=state.started,
            seconds=round(state.seconds, 2),
            model_calls=state.model_calls,
            tokens=state.tokens,
            cost=state.cost,
            transport_retries=sum(reply.transport_retries for reply in state.all_replies),
        )

    def save_result(self, result: Result) -> None:
        write_atomically(self.path / "result.json", result.to_json().encode())

    def draft_result(self, result: Result) -> None:
        """Stores the result where readers do not look yet.

        This comes before the journal says `finished`, so that a kill just after that loses nothing.
        """
        write_atomically(self._draft, result.to_json().encode())

    def release_result(self) -> bool:
        """Makes the draft the result. False if there is no draft."""
        try:
            self._draft.rename(self.path / "result.json")
        except FileNotFoundError:
            return False
        return True

    @property
    def _draft(self) -> Path:
        return self.path / "result.draft"

    def forget_result(self) -> None:
        (self.path / "result.json").unlink(missing_ok=True)
        self._draft.unlink(missing_ok=True)
        self.applied_note.unlink(missing_ok=True)

    @property
    def applied_note(self) -> Path:
        """What `apply` said when it last wrote this result's patch."""
        return self.path / "applied.txt"

    @property
    def earlier_diff(self) -> Path:
        """The last patch that the run had before an answer."""
        return self.path / "earlier.diff"

    def sources(self) -> dict[str, str]:
        """The text of each audited file, as its mutants' positions count it."""
        try:
            return dict(json.loads((self.path / "sources.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):  # mutants can be shown without it
            return {}

    def save_sources(self, sources: dict[str, str]) -> None:
        write_atomically(self.path / "sources.json", json.dumps(sources).encode())

    def forget_diffs(self) -> None:
        for name in get_args(DiffName):
            self.diff(name).unlink(missing_ok=True)

    def forget_work(self) -> None:
        # Moved aside first, so that a kill cannot leave half a clone that looks whole.
        remains = self.work.with_name(f"{self.run}.draft")
        shutil.rmtree(remains, ignore_errors=True)
        with suppress(FileNotFoundError):
            self.work.rename(remains)
        shutil.rmtree(remains, ignore_errors=True)

    def discard(self) -> None:
        """Deletes the run, whose lock the caller holds."""
        self.forget_work()
        shutil.rmtree(self.path)

    def delete(self) -> None:
        with self.locked():
            self.discard()


def sharing_progress(folder: RunFolder, listener: Listener | None) -> Listener:
    """Passes each event on, and keeps the latest progress where `latest_progress` finds it."""
    path = folder.path / "progress.json"
    written = 0.0

    def share(event: Event) -> None:
        nonlocal written
        with suppress(OSError):
            if event.kind == "progress" and event.at - written >= _INTERVAL_SECONDS:
                written = event.at
                path.write_text(json.dumps(event.model_dump()))
            elif event.kind in ("resumed", "step_started", "finished"):
                path.unlink(missing_ok=True)
        if listener:
            listener(event)

    return share


def latest_progress(folder: RunFolder) -> Event | None:
    try:
        return Event.model_validate(json.loads((folder.path / "progress.json").read_bytes()))
    except (OSError, ValueError):  # there is none, or it is being written
        return None
