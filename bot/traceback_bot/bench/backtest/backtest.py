"""Runs a backtest: picks the commits, verifies each, and keeps what it has finished.

Each finished piece of work is one small file, named for all that it depends on. So the same
command goes on where a killed one ended, and shards need no lock between them.
"""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import traceback_bot
from traceback_bot import api
from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.bench.backtest.regressions import Candidate, Examined, candidates, examine
from traceback_bot.bench.backtest.replay import catching_finding
from traceback_bot.bench.backtest.report import Report, Row, SearchTotals
from traceback_bot.config import Settings
from traceback_bot.config.settings import SandboxSettings
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Broken, LimitReached, Stopped, UsageError
from traceback_bot.domain.event import Event, EventKind, Listener
from traceback_bot.domain.project import Project
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count
from traceback_bot.store.files import home, write_atomically
from traceback_bot.store.runs import RunFolder
from traceback_bot.workspace.interpreter import survey
from traceback_bot.workspace.policies import PROBE_FOLDER
from traceback_bot.workspace.project import find_project

T = TypeVar("T")
Record = TypeVar("Record", bound=Frozen)

_DEFAULT_LAST, _DEFAULT_LAST_FOR_FIXES = 10, 200
_SEARCH_FORMAT = 1  # raise it when the search would give other answers
_SEARCH_SETTINGS = {"pytest_args", "test_timeout", *SandboxSettings.model_fields}


@dataclass(frozen=True)
class Plan:
    """What the command was given."""

    repo: Path
    revisions: Sequence[str] = ()
    last: int | None = None
    regressions: bool = False
    find_only: bool = False
    shard: tuple[int, int] = (1, 1)
    cache: bool = True


class _Started(Frozen):
    """Names a commit's run before it starts, so that a killed one is resumed."""

    run: str


class _Judged(Frozen):
    finding: str | None  # the id of the one that caught the regression


def run_backtest(plan: Plan, settings: Settings, clock: Clock, listener: Listener) -> Report:
    """Runs a backtest. If `clock` is stopped, it reports what is done so far.

    Raises UsageError for bad input.
    """
    return _Backtest(plan, settings, clock, listener).run()


class _Backtest:
    def __init__(self, plan: Plan, settings: Settings, clock: Clock, listener: Listener) -> None:
        self._plan = plan
        self._settings = settings
        self._clock = clock
        self._listener = listener
        self._project = find_project(plan.repo, settings.python)
        self._commits = Commits(self._project)
        environment = _environment(self._project)
        searching = settings.model_dump_json(include=_SEARCH_SETTINGS)
        verifying = settings.model_dump_json(exclude={"python"})
        self._searches = _folder("search", environment, searching, str(_SEARCH_FORMAT))
        self._runs = _folder("verify", environment, verifying, _own_code())

    def run(self) -> Report:
        plan, started = self._plan, time.monotonic()
        default = _DEFAULT_LAST_FOR_FIXES if plan.regressions else _DEFAULT_LAST
        last = plan.last or (None if plan.revisions else default)
        chosen = self._commits.choose(plan.revisions, last, merged=plan.regressions)
        if len(chosen) == 1 and not self._commits.parents(chosen[0]):
            raise UsageError(self._commits.why_no_parent(chosen[0])[1])
        examined: dict[str, Examined] = {}
        rows: list[Row] = []
        stopped = False
        try:
            if plan.regressions:
                self._search(self._own_shard(candidates(self._commits, chosen)), examined)
                rows = self._regression_rows(examined)
            else:
                rows = [self._row(commit) for commit in self._own_shard(chosen)]
            if not plan.find_only:
                self._verify_all(rows)
        except (Stopped, KeyboardInterrupt):
            stopped = True
            rows = rows or self._regression_rows(examined)  # the search was cut short
        search = SearchTotals.of(len(chosen), examined, self._commits.is_shallow())
        return Report(
            commits=tuple(rows),
            search=search if plan.regressions else None,
            stopped=stopped,
            seconds=round(time.monotonic() - started, 2),
        )

    def _own_shard(self, items: Sequence[T]) -> Sequence[T]:
        index, total = self._plan.shard
        return items[index - 1 :: total]

    def _row(self, commit: str) -> Row:
        return Row(commit=commit, subject=self._commits.subject(commit))

    def _search(self, fixes: Sequence[Candidate], examined: dict[str, Examined]) -> None:
        """Examines each possible fix, filling `examined` at once so that a stop loses nothing."""
        many = count(len(fixes), "possible fix", "possible fixes")
        self._say("step_started", f"Examining {many}")
        workers = self._settings.workers or os.cpu_count()
        with ThreadPoolExecutor(workers) as pool:
            try:
                for fix, result in zip(fixes, pool.map(self._examine, fixes), strict=True):
                    examined[fix.commit] = result
                    for found in result.regressions:
                        self._say("note", f"{fix.commit[:8]} mends what {found.commit[:8]} broke")
                    self._say("progress", "possible fixes", len(examined), len(fixes))
            except BaseException:
                self._clock.stop()  # or leaving the pool would wait for all the others
                raise

    def _examine(self, fix: Candidate) -> Examined:
        path = self._searches / f"{fix.commit}.json"
        if known := self._stored(path, Examined):
            return known
        self._clock.check()
        started = time.monotonic()
        try:
            result = examine(self._project, fix, self._settings, self._own_clock())
        except (Broken, LimitReached) as error:  # not kept, since another go may get through
            return Examined(outcome="tests_do_not_run", cause=error.message)
        seconds = round(time.monotonic() - started, 2)
        return _store(path, result.model_copy(update={"seconds": seconds}))

    def _regression_rows(self, examined: dict[str, Examined]) -> list[Row]:
        fixes: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for fix, result in examined.items():
            for found in result.regressions:
                fixes[found.commit][fix] = found.tests
        return [
            self._row(commit).model_copy(update={"fixed_by": tuple(tests), "fix_tests": tests})
            for commit, tests in fixes.items()
        ]

    def _verify_all(self, rows: list[Row]) -> None:
        """Verifies each row's commit, replacing the row at once so that a stop loses nothing."""
        self._say("step_started", f"Verifying {count(len(rows), 'commit')}")
        for number, row in enumerate(rows):
            self._say("progress", "commits", number, len(rows))
            self._clock.check()
            rows[number] = row = self._verified(row)
            self._say("note", f"{number + 1}/{len(rows)} {row.commit[:8]} {row.reason}")

    def _verified(self, row: Row) -> Row:
        parents = self._commits.parents(row.commit)
        if not parents:
            reason, message = self._commits.why_no_parent(row.commit)
            return row.model_copy(update={"reason": reason, "message": message})
        try:
            result = self._verify(row.commit, parents[0])
        except (UsageError, Blocked, Broken) as error:  # about this commit, such as its size
            return row.model_copy(update={"reason": "refused", "message": str(error)})
        if result.status is Status.STOPPED:
            raise Stopped
        update = result.model_dump(include={"run", "status", "reason", "message", "seconds"})
        alarms = [finding for finding in result.findings if finding.is_alarm]
        update |= {"alarm": bool(alarms), "headline": alarms[0].message if alarms else None}
        if row.fixed_by:
            finding = self._catch(row, result)
            update |= {"caught": finding is not None, "caught_by": finding}
        return row.model_copy(update=update)

    def _verify(self, commit: str, parent: str) -> Result:
        path = self._runs / f"{commit}.json"
        started = self._stored(path, _Started)
        if not started or not RunFolder.named(started.run).exists():  # it may have been pruned
            folder = self._project.folder
            request = api.Request(job="verify", repo=folder, commit=commit, base=parent)
            started = _store(path, _Started(run=api.create(request, self._settings)))
        result = api.show(started.run)
        if result.status in (None, Status.STOPPED, Status.FAILED):
            return api.resume(started.run, settings=self._settings, clock=self._own_clock())
        return result

    def _catch(self, row: Row, result: Result) -> str | None:
        path = self._runs / f"{result.run}-{_digest(*sorted(row.fixed_by))}.json"
        if known := self._stored(path, _Judged):
            return known.finding
        finding = catching_finding(
            self._project, row.commit, result.findings, row.fixed_by, self._settings, self._clock
        )
        return _store(path, _Judged(finding=finding.id if finding else None)).finding

    def _own_clock(self) -> Clock:
        return _LinkedClock(self._settings.time_limit, self._clock)

    def _stored(self, path: Path, record: type[Record]) -> Record | None:
        try:
            return record.model_validate_json(path.read_bytes()) if self._plan.cache else None
        except (FileNotFoundError, ValueError):
            return None

    def _say(self, kind: EventKind, text: str, done: int = 0, total: int = 0) -> None:
        self._listener(Event(kind=kind, at=time.time(), text=text, done=done, total=total))


class _LinkedClock(Clock):
    """A clock with its own time limit, which also stops when the whole backtest does."""

    def __init__(self, seconds: float | None, whole: Clock) -> None:
        super().__init__(seconds)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()
        super().check()


def _store(path: Path, record: Record) -> Record:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, record.model_dump_json().encode())
    return record


def _folder(kind: str, *depends_on: str) -> Path:
    return home() / "backtests" / f"{kind}-{_digest(*depends_on)}"


def _environment(project: Project) -> str:
    """A digest of the project, its interpreter, and the versions of what is installed there."""
    interpreter = survey(project)
    interpreter.pytest_version()  # without pytest, one sentence is better than one for each commit
    installed = (entry.name for site in interpreter.sites for entry in site.glob("*-info"))
    return _digest(str(project.folder), str(project.python), *sorted(installed))


def _own_code() -> str:
    """A digest of Traceback's source, which changes with any edit, released or not."""
    tops = (Path(traceback_bot.__file__).parent, PROBE_FOLDER)
    files = sorted(file for top in tops for file in top.rglob("*.py"))
    return _digest(*(file.read_text("utf-8") for file in files))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]
