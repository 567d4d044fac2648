"""Carries a run out in a process of its own, which outlives a killed server or queue."""

import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from traceback_bot.store import lock
from traceback_bot.store.files import home
from traceback_bot.store.runs import RunFolder


@dataclass(frozen=True)
class Worker:
    folder: RunFolder
    process: subprocess.Popen[bytes]

    def complaint(self) -> str | None:
        """Ask once, after the process has ended: its last words, if it refused or crashed."""
        log = _log(self.folder)
        lines = log.read_text(errors="replace").splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        last = lines[-1] if lines else ""
        if last.startswith("traceback: ") or "Traceback (most recent call last):" in lines:
            return last.removeprefix("traceback: ")
        return None


def start(folder: RunFolder, flags: Mapping[str, object] = {}) -> Worker:
    """`flags` are settings that `traceback resume` takes."""
    log = _log(folder)
    log.parent.mkdir(parents=True, exist_ok=True)
    # -P, or a module in the current folder, which is the project's, could shadow one of ours.
    command = [sys.executable, "-P", "-m", "traceback_bot", "resume", str(folder.path), "--json"]
    refusal = f"The run {folder.run} is in progress; wait, or stop it."
    # The child inherits this lock, so the run is claimed even while Python is starting.
    with lock.exclusive(_claim(folder), refusal) as claim, log.open("wb") as errors:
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
    """A process is working on the run, or is about to."""
    return lock.is_held(_claim(folder)) or folder.is_active()


def is_running(folder: RunFolder) -> bool:
    """Busy, and not merely closing down after it has stored its result."""
    return is_busy(folder) and not (folder.path / "result.json").exists()


def _claim(folder: RunFolder) -> Path:
    return folder.path / "claim"


def _log(folder: RunFolder) -> Path:
    # Not in the run's folder, which is discarded when the request turns out to be wrong.
    return home() / "logs" / f"{folder.run}.log"
