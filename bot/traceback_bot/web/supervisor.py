"""Starts and follows the server's runs, and takes over those that an earlier server left."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from traceback_bot import api
from traceback_bot.config import Settings
from traceback_bot.config.load import load_settings, restore_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.jobs import runner
from traceback_bot.jobs.settling import retry_of
from traceback_bot.store.runs import RunFolder

# A run that the server has yet to see through holds a file `served`. It names the project, and
# has a suffix when the run was stopped: only because the server was closing, or by a person.
_PAUSED, _STOPPED = b"\0paused", b"\0stopped"
_WAIT_SECONDS = 30
# What a run may change as it goes on. Its finished steps rest on the other settings.
RESUMABLE = ("model", "base_url", "max_calls", "max_tokens", "max_cost", "workers", "time_limit")


class Supervisor:
    def __init__(self, project: Path, flags: Mapping[str, object]) -> None:
        self.project = project
        self._complaints: dict[str, str] = {}
        self.flags = {name: value for name, value in flags.items() if value not in (None, [])}
        self._followed: set[RunFolder] = set()
        self._closing = False
        self._marking = threading.Lock()

    def settings(self) -> Settings:
        """Reads the settings afresh, so that an edit to the project's file needs no restart."""
        return load_settings(self.project, self.flags)

    def start(self, request: api.Request, settings: Settings | None = None) -> str:
        folder = RunFolder.named(api.create(request, settings or self.settings()))
        follower = self._launch(folder)
        # Some mistakes show only in the run's first moments. Found now, they cost no retyping.
        _wait(lambda: not follower.is_alive() or _has_begun(folder))
        if complaint := self.complaint(folder):
            raise UsageError(complaint)
        return folder.run

    def retry(self, folder: RunFolder, flags: Mapping[str, object], close_gaps: bool) -> str:
        """Starts a run again. The server's own flags count only for a run of its project."""
        ours = self.flags if folder.state().project.folder == self.project else {}
        return self.start(*retry_of(folder, None, {**ours, **flags}, close_gaps=close_gaps))

    def complaint(self, folder: RunFolder) -> str | None:
        """Why the run's process gave up. One that refuses its request discards the run first."""
        _wait(lambda: folder not in self._followed or folder.exists())
        return self._complaints.get(folder.run)

    def resume(
        self, folder: RunFolder, flags: Mapping[str, object], expect: Sequence[str], undo: bool
    ) -> None:
        """Resumes with the server's flags, then `flags`. Returns once the run is under way."""
        _wait(lambda: runner.is_running(folder) or folder not in self._followed)
        if runner.is_busy(folder):
            raise UsageError("This run is in progress; wait, or stop it.")
        chosen = {
            name: value for name, value in {**self.flags, **flags}.items() if name in RESUMABLE
        }
        restore_settings(folder.state().settings, chosen)  # a bad value must change nothing
        if expect or undo:
            runner.answer(folder, expect, undo)
        before = folder.journal.stat().st_size
        follower = self._launch(folder, chosen)
        _wait(lambda: not follower.is_alive() or _journal_size(folder) != before)
        if complaint := self._complaints.pop(folder.run, None):
            raise UsageError(complaint)

    def stop(self, folder: RunFolder) -> None:
        """Stops a run for a person. No later server resumes it, however soon this one ends."""
        with self._marking:
            if _mark(folder):
                _marker(folder).write_bytes(bytes(self.project) + _STOPPED)
        _stop(folder)

    def take_over(self) -> list[str]:
        """Goes on with the runs that an earlier server for this project left unfinished."""
        ours = [bytes(self.project) + suffix for suffix in (b"", _PAUSED, _STOPPED)]
        left = [folder for folder in RunFolder.all() if _mark(folder) in ours]
        for folder in left:
            self._followed.add(folder)
            threading.Thread(target=self._adopt, args=(folder,), daemon=True).start()
        return [folder.run for folder in left]

    def close(self) -> None:
        """Pauses every run, for the next server to go on with."""
        self._closing = True
        working = [folder for folder in list(self._followed) if runner.is_busy(folder)]
        for folder in working:
            with suppress(OSError, UsageError):
                # In this order: a stopped run stores its result before it removes the request.
                with self._marking:
                    is_wanted = (
                        _mark(folder) == bytes(self.project) and not folder.stop_request.exists()
                    )
                    if is_wanted and runner.is_running(folder):
                        _marker(folder).write_bytes(bytes(self.project) + _PAUSED)
                _stop(folder)
        _wait(lambda: not any(map(runner.is_busy, working)))

    def _launch(self, folder: RunFolder, flags: Mapping[str, object] = {}) -> threading.Thread:
        self._complaints.pop(folder.run, None)
        _marker(folder).write_bytes(bytes(self.project))
        worker = runner.start(folder, flags)
        self._followed.add(folder)
        follower = threading.Thread(target=self._follow, args=(worker,), daemon=True)
        follower.start()
        return follower

    def _follow(self, worker: runner.Worker) -> None:
        worker.process.wait()
        if complaint := worker.complaint():
            self._complaints[worker.folder.run] = complaint
        self._release(worker.folder)

    def _adopt(self, folder: RunFolder) -> None:
        while runner.is_busy(folder):  # its process outlived the server
            time.sleep(0.3)
        with suppress(OSError, UsageError):
            was_paused = _mark(folder).endswith(_PAUSED)
            was_stopped = _mark(folder).endswith(_STOPPED) or folder.stop_request.exists()
            if was_stopped and not was_paused:  # it may have been killed before it could obey
                api.stop(folder.path)
            status = folder.result().status
            is_unfinished = status is None or (status is api.Status.STOPPED and was_paused)
            if is_unfinished and not self._closing:
                self._launch(folder)
                return
        self._release(folder)

    def _release(self, folder: RunFolder) -> None:
        if not self._closing:
            _marker(folder).unlink(missing_ok=True)
        self._followed.discard(folder)


def _stop(folder: RunFolder) -> None:
    # A process that is still starting would not see the request.
    _wait(lambda: folder.is_active() or not runner.is_busy(folder))
    api.stop(folder.path)


def _marker(folder: RunFolder) -> Path:
    return folder.path / "served"


def _mark(folder: RunFolder) -> bytes:
    return _marker(folder).read_bytes() if _marker(folder).exists() else b""


def _journal_size(folder: RunFolder) -> int:
    return folder.journal.stat().st_size if folder.exists() else 0


def _has_begun(folder: RunFolder) -> bool:
    try:
        return folder.state().stage not in (None, "prepare")
    except FileNotFoundError:
        return False


def _wait(until: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not until() and time.monotonic() < deadline:
        time.sleep(0.05)
