"""Runs a bench: the episodes that its folder still lacks, a check of itself, and the reports.

The check plants a bug whose answers are known, since a bench can be wrong and look fine.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from traceback_bot.bench import episode
from traceback_bot.bench.bugs import Injected, designed_bugs
from traceback_bot.bench.cases import RealCases, read_case
from traceback_bot.bench.episode import outcome_of
from traceback_bot.bench.metrics import Json
from traceback_bot.bench.records import (
    Arm,
    BenchFolder,
    Bug,
    Calibration,
    Episode,
    Outcome,
    TransportError,
)
from traceback_bot.bench.report import derived_files, metrics_of
from traceback_bot.bench.subject import Subject, fingerprint, scratch, workspace_for
from traceback_bot.config import Settings
from traceback_bot.config.yaml_file import read_mapping
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Broken, Stopped, UsageError
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.store.files import home
from traceback_bot.workspace.disk import remove
from traceback_bot.workspace.git.diff import start_repository
from traceback_bot.workspace.project import find_project

Progress = Callable[[int, int, str], None]

_DEFAULT_BUGS = 20

# These settings must stay the same for all the episodes in a folder.
_BUDGET = ("seed", "max_calls", "max_tokens", "max_cost", "time_limit", "prompt_tokens")

_MOST_TRANSPORT_ERRORS = 5  # in a row

# The project with the planted bug.
_FILE = "planted_pipeline.py"
_SOURCE = """\
def passed(marks):
    return [mark for mark in marks if mark >= 40]


def scaled(marks):
    return [2 * mark for mark in marks]


def added(marks):
    return sum(marks)


def score(marks):
    return added(scaled(passed(marks)))
"""
_TEST = (
    "from planted_pipeline import score\n\n\ndef test_score():\n    assert score([1, 50]) == 100\n"
)
_CORPUS = {
    "file": _FILE,
    "setup": "from planted_pipeline import score",
    "calls": ["score([40])", "score([40, 70])"],
    "bugs": {"planted": ["mark >= 40", "mark > 40"]},
}
_TRUE_DISTANCE = 3  # scaled, added and score


@dataclass(frozen=True)
class Bench:
    """What the command was given."""

    repo: Path
    out: Path
    arms: Sequence[Arm]
    bugs: int | None = None  # None: all of a corpus
    corpus: Sequence[Path] = ()
    paths: Sequence[str] = ()
    cases_in: Path | None = None
    shard: tuple[int, int] = (1, 1)


def run_bench(bench: Bench, settings: Settings, clock: Clock, progress: Progress) -> Json:
    """Runs a bench, or goes on with the one in its folder, and returns its metrics."""
    settings = settings.model_copy(update={"seed": settings.seed or 0})
    corpus, store = _read_corpus(bench.corpus), bench.cases_in or home() / "cases"
    _check_models(bench.arms, settings)
    folder = BenchFolder(bench.out.expanduser().resolve())
    with folder.in_use(), _subject(bench, corpus, store.resolve(), settings, clock) as subject:
        own = isinstance(subject, Injected)
        setup = {name: getattr(settings, name) for name in _BUDGET}
        setup["code"] = (
            fingerprint(subject.workspace) if isinstance(subject, Injected) else "releases"
        )
        digest = hashlib.sha256(repr(corpus).encode(errors="replace")).hexdigest()[:16]
        folder.begin(setup | {"paths": bench.paths, "corpus": digest if corpus and own else None})
        workers = settings.workers or os.cpu_count() or 1
        try:
            _Runner(
                subject, bench.arms, folder, settings, clock, workers, progress, bench.shard
            ).run()
            if not folder.read(Bug):
                raise Blocked(
                    "no_bugs",
                    "No bug could be injected; give a project whose tests run its source.",
                )
            if isinstance(subject, Injected) and not folder.read(Calibration):
                folder.append(_calibrate(subject.workspace.project.python, settings, clock))
        except Stopped:
            raise Stopped(
                "stopped", "The bench was stopped; the same command goes on with it."
            ) from None
        finally:
            metrics = write_reports(folder, [folder])
    for leftover in folder.path.glob("work/scratch-*"):  # what a killed bench left
        remove(leftover)
    return metrics


def write_reports(target: BenchFolder, sources: Sequence[BenchFolder]) -> Json:
    metrics = metrics_of(sources)
    for name, text in derived_files(metrics).items():
        target.write(name, text)
    return metrics


def _read_corpus(paths: Sequence[Path]) -> dict[str, dict[str, Any]]:
    files = []
    for path in paths:
        found = sorted(path.glob("*.y*ml")) if path.is_dir() else [path] * path.is_file()
        if not found:
            raise UsageError(f"There is no corpus at {path}; name a YAML file or a folder of them.")
        files += found
    return {file.stem: read_mapping(file.read_bytes(), str(file), verbatim=True) for file in files}


def _check_models(arms: Sequence[Arm], settings: Settings) -> None:
    """Tries each model's server now, and not after the slow work of making the bugs."""
    for model in dict.fromkeys(arm.model for arm in arms if arm.model):
        from traceback_bot.llm.client import check_endpoint

        roles = dict.fromkeys(("planner_model", "repairer_model", "gap_model"))
        check_endpoint(settings.model_copy(update={**roles, "model": model}))


@contextmanager
def _subject(
    bench: Bench, corpus: dict[str, dict[str, Any]], store: Path, settings: Settings, clock: Clock
) -> Iterator[Injected | RealCases]:
    if corpus and not any("modules" in data for data in corpus.values()):
        cases = {name: read_case(data, name) for name, data in corpus.items()}
        yield RealCases(cases, store, settings, clock, min(len(cases), bench.bugs or len(cases)))
        return
    project = find_project(bench.repo, settings.python)
    with workspace_for(project, settings.model_copy(update={"workers": 1}), clock) as workspace:
        if not workspace.may_run_generated:
            raise Blocked(
                "no_sandbox",
                "The bench runs generated inputs, and there is no sandbox here; install "
                "bubblewrap, or pass --allow-unsandboxed.",
            )
        if missing := [path for path in bench.paths if not (project.folder / path).exists()]:
            raise UsageError(
                f"There is no {missing[0]} in the project; give --path from its folder."
            )
        designed = [
            bug for name, data in corpus.items() for bug in designed_bugs(workspace, data, name)
        ]
        total = min(len(designed), bench.bugs or len(designed)) or bench.bugs or _DEFAULT_BUGS
        yield Injected(workspace, total, settings.seed or 0, bench.paths, designed)


@dataclass
class _Runner:
    """Runs the missing episodes, several at a time.

    Only the jobs run in threads. Bugs are made and patches are judged in the caller's.
    """

    subject: Subject
    arms: Sequence[Arm]
    folder: BenchFolder
    settings: Settings
    clock: Clock
    workers: int
    progress: Progress
    shard: tuple[int, int] = (1, 1)
    _running: dict[Future[Result], tuple[Bug, Arm, Clock]] = field(default_factory=dict)
    _done: int = 0
    _errors: int = 0

    def run(self) -> None:
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                for bug, arm in self._missing():
                    settings = episode.create(self.subject, bug, arm, self.settings)
                    ended = self._wait() if len(self._running) >= self.workers else []
                    clock = Clock(settings.time_limit)
                    future = pool.submit(episode.carry_out, bug, arm, settings, clock)
                    self._running[future] = bug, arm, clock
                    self._record(ended)
                while self._running:
                    self._record(self._wait())
            finally:
                for _, _, clock in self._running.values():
                    clock.stop()

    @property
    def _total(self) -> int:
        return len(range(self.shard[0] - 1, self.subject.total, self.shard[1])) * len(self.arms)

    def _missing(self) -> Iterator[tuple[Bug, Arm]]:
        """The episodes of this shard that have no record yet.

        A shard takes whole bugs, so that its arms can be compared in pairs.
        """
        known = self.folder.read(Bug)
        played = {(each.bug, each.label) for each in self.folder.read(Episode)}
        self.progress(0, self._total, "Preparing the bugs")
        for number, bug in enumerate(self.subject.bugs(known)):
            self.clock.check()
            if bug not in known:
                self.folder.append(bug)
            for arm in self.arms if number % self.shard[1] == self.shard[0] - 1 else ():
                if (bug.id, arm.label) in played:
                    self._done += 1
                else:
                    yield bug, arm

    def _wait(self) -> list[tuple[Bug, Arm, Result]]:
        while not (ended := wait(self._running, 0.2, FIRST_COMPLETED).done):
            self.clock.check()
        return [(*self._running.pop(future)[:2], future.result()) for future in ended]

    def _record(self, ended: list[tuple[Bug, Arm, Result]]) -> None:
        for bug, arm, result in ended:
            self._done += 1
            if result.reason in episode.TRANSPORT:
                self._transport_error(bug, arm, result)
                continue
            if result.status is Status.STOPPED or result.reason == "disk_full":
                raise Broken(result.reason, result.message)
            scored = episode.score(self.subject, bug, arm, result)
            self.folder.write(f"transcripts/{result.run}.txt", episode.transcript(bug, scored))
            self.folder.append(scored)
            remove(episode.history_of(result.run))
            if arm.model:  # its server answers again
                self._errors = 0
            self.progress(self._done, self._total, f"{bug.id}, {arm.label}: {scored.outcome}")

    def _transport_error(self, bug: Bug, arm: Arm, result: Result) -> None:
        self.folder.append(
            TransportError(
                bug=bug.id, label=arm.label, reason=result.reason, message=result.message
            )
        )
        self.progress(self._done, self._total, f"{bug.id}, {arm.label}: transport error")
        self._errors += 1
        if self._errors >= _MOST_TRANSPORT_ERRORS:
            raise Broken(result.reason, result.message)


def _calibrate(python: Path, settings: Settings, clock: Clock) -> Calibration:
    """Measures the planted bug, and judges one lucky and one right patch for it."""
    own = {name: getattr(settings, name) for name in ("sandbox", "allow_unsandboxed")}
    with scratch() as folder:
        (folder / _FILE).write_text(_SOURCE)
        (folder / f"test_{_FILE}").write_text(_TEST)
        start_repository(folder)
        project = Project(checkout=folder, python=python)
        with workspace_for(project, Settings(**own, workers=1), clock) as workspace:
            subject = Injected(
                workspace, 1, 0, designed=designed_bugs(workspace, {"modules": [_CORPUS]}, "")
            )
            bug = next(subject.bugs([]), None)
            return Calibration(
                lucky_patch=_judged(subject, bug, "mark > 40 or marks == [40]"),
                right_patch=_judged(subject, bug, "not mark < 40"),
                distance=bug.traits.distance if bug else None,
                true_distance=_TRUE_DISTANCE,
            )


def _judged(subject: Injected, bug: Bug | None, condition: str) -> Outcome:
    if bug is None:
        return "failed"
    buggy = subject.workspace.read(_FILE, bug.patch) or ""
    repair = Patch.of(Edit.between(_FILE, buggy, buggy.replace("mark > 40", condition)))
    return outcome_of(subject.judge(bug, subject.workspace.diff(repair, on=bug.patch)))
