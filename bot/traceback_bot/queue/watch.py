"""Audits the uncommitted change on each save, and offers a fix for a test that newly fails."""

import os
import shlex
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from traceback_bot import api
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Halt, Stopped, UsageError
from traceback_bot.domain.event import Listener
from traceback_bot.domain.project import Project
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.trial import SetAside
from traceback_bot.report.plain import one_line
from traceback_bot.report.terminal import Terminal, print_result
from traceback_bot.store.files import home
from traceback_bot.store.runs import RunFolder
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.git.command import GitError, fields, git, joined
from traceback_bot.workspace.workspace import open_workspace, take_snapshot

_CONFIG_SUFFIXES = (".toml", ".ini", ".cfg")
_TICK_MILLISECONDS = 150
_MOST_NAMED = 5


@dataclass(frozen=True)
class Screen:
    """Where the watcher writes, and how it reads the keyboard."""

    out: Terminal
    progress: Callable[[], AbstractContextManager[Listener]]
    pressed_enter: Callable[[], bool] | None  # None when no one is at the keyboard


class Watch:
    def __init__(
        self, project: Project, settings: Settings, screen: Screen, *, base: str, always_fix: bool
    ) -> None:
        self._project, self._settings, self._screen = project, settings, screen
        self._base, self._always_fix = base, always_fix
        self._guard = threading.Lock()
        self._saved: list[str] = []
        self._job = Clock()
        self._auditing = False
        self._failing: set[str] | None = None  # None until the suite has run once
        self._offered: list[str] = []
        self._last_audit: str | None = None

    def run(self, clock: Clock) -> None:
        """Watches until `clock` is stopped."""
        with noticing_saves(self._project.folder, lambda files: self._tick(files, clock)):
            self._check("Started")
            with suppress(Stopped):
                while True:
                    clock.sleep(0.1)
                    accepted = self._screen.pressed_enter and self._screen.pressed_enter()
                    if self._saved:
                        self._check("Saved")
                    elif self._offered and (accepted or self._always_fix):
                        self._fix()

    def _tick(self, files: list[str], clock: Clock) -> None:
        with self._guard:
            self._saved += files
            if files and self._auditing:  # its answer would be about code that is gone
                self._job.stop()
        try:
            clock.check()
        except Stopped:
            self._job.stop()

    def _check(self, occasion: str) -> None:
        out = self._screen.out
        with self._guard:
            saved, self._saved = list(dict.fromkeys(self._saved)), []
            self._job, self._auditing = Clock(self._settings.time_limit), True
        out.heading(f"{time.strftime('%H:%M:%S')} {occasion}", one_line(", ".join(saved), 80))
        try:
            result = self._carry_out(
                api.Request(job="audit", repo=self._project.folder, base=self._base)
            )
            self._replace_last_audit(result)
            if result.status is Status.STOPPED:
                return
            self._show(result)
            if result.tests_passed or result.set_aside:
                self._notice_failures(result.set_aside)
            elif result.reason == "nothing_to_check":
                self._notice_failures(self._run_suite())
        except Stopped:
            return
        except (Halt, UsageError) as error:
            if isinstance(error, UsageError) and occasion == "Started":
                raise
            out.prose(str(error), "red", indent=0)
        finally:
            self._auditing = False
        out.line(("Watching for saves; Ctrl-C ends it.", "dim"))

    def _carry_out(self, request: api.Request) -> Result:
        with self._screen.progress() as listener:
            return api.run(request, self._settings, listener=listener, clock=self._job)

    def _show(self, result: Result) -> None:
        out = self._screen.out
        if result.reason == "nothing_to_check":
            out.prose(f"Nothing to mutate has changed since {self._base}.", indent=0)
        else:
            print_result(result, out.console, RunFolder.named(result.run).sources(), survivors=10)

    def _replace_last_audit(self, result: Result) -> None:
        """Deletes the audit before, or a day's saves would bury every other run."""
        if self._last_audit:
            with suppress(OSError, UsageError):
                RunFolder.named(self._last_audit).delete()
        self._last_audit = result.run

    def _run_suite(self) -> tuple[SetAside, ...]:
        """Runs the tests, which an audit with no mutants does not; an edit may have broken one."""
        with tempfile.TemporaryDirectory(prefix="traceback-watch-") as name:
            folder = Path(name) / "work"
            snapshot = take_snapshot(self._project, folder)
            with open_workspace(
                self._project, snapshot, folder, self._settings, self._job
            ) as workspace:
                return take_baseline(workspace).set_aside

    def _notice_failures(self, set_aside: tuple[SetAside, ...]) -> None:
        failing = {test.test for test in set_aside if test.why == "fails"}
        new = sorted(failing - self._failing) if self._failing is not None else []
        # An entry that names no test is a module that does not import, and hides its tests.
        hidden = {test for test in self._failing or () if test.partition("::")[0] in failing}
        self._failing = failing | hidden
        out = self._screen.out
        if new:
            out.heading("Newly failing")
            out.bullets(new[:_MOST_NAMED], "red")
        offered = [test for test in (*new, *self._offered) if test in failing and "::" in test]
        self._offered = offered[:_MOST_NAMED]
        if self._offered and not self._always_fix:
            words = [word for test in self._offered for word in ("--test", test)]
            how = (
                "Press Enter for a fix, or run" if self._screen.pressed_enter else "For a fix, run"
            )
            out.line((f"{how}:  ", ""), (shlex.join(["traceback", "fix", *words]), "bold"))

    def _fix(self) -> None:
        tests, self._offered = self._offered, []
        self._job = Clock(self._settings.time_limit)
        self._screen.out.heading(f"{time.strftime('%H:%M:%S')} Repairing", tests[0])
        ticket = api.ticket(tests=tests)
        try:
            request = api.Request(job="fix", repo=self._project.folder, ticket=ticket)
            self._show(self._carry_out(request))
        except UsageError as error:
            self._screen.out.prose(str(error), "red", indent=0)
        self._screen.out.line(("Watching for saves; Ctrl-C ends it.", "dim"))


@contextmanager
def noticing_saves(folder: Path, tick: Callable[[list[str]], None]) -> Iterator[None]:
    """Calls `tick` from a thread, several times a second, with the files saved since."""
    closing = threading.Event()
    batches = watchfiles.watch(
        folder,
        watch_filter=watchfiles.PythonFilter(
            extra_extensions=_CONFIG_SUFFIXES, ignore_paths=[f"{home()}{os.sep}"]
        ),
        stop_event=closing,
        rust_timeout=_TICK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        next(batches)  # the watch begins only now, and must begin before the first audit does
    except (OSError, RuntimeError) as error:
        raise UsageError(
            f"{folder} cannot be watched ({error}); set WATCHFILES_FORCE_POLLING=1."
        ) from None

    def listen() -> None:
        for batch in batches:
            tick(_not_ignored(folder, {os.path.relpath(path, folder) for _, path in batch}))

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield
    finally:
        closing.set()
        listener.join()


def _not_ignored(folder: Path, files: set[str]) -> list[str]:
    if files:
        with suppress(GitError):  # as for a file in a submodule
            names = joined(files)
            ignored = git(folder, "check-ignore", "-z", "--stdin", stdin=names, accept=(0, 1))
            files -= set(fields(ignored))
    return sorted(files)
