"""A whole bench, from what the command was given to its reports."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from traceback_bot.bench.calibration import calibrate
from traceback_bot.bench.cases import RealCases, read_case
from traceback_bot.bench.designed import designed_bugs
from traceback_bot.bench.folder import BenchFolder
from traceback_bot.bench.inject import Injected
from traceback_bot.bench.metrics import Json
from traceback_bot.bench.records import Arm, Bug, Calibration
from traceback_bot.bench.report import derived_files, metrics_of
from traceback_bot.bench.runner import Progress, Runner
from traceback_bot.bench.subject import fingerprint, lab_for
from traceback_bot.config import Settings
from traceback_bot.config.yaml_file import read_mapping
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Stopped, UsageError
from traceback_bot.store.files import home
from traceback_bot.workspace.disk import remove
from traceback_bot.workspace.project import find_project

DEFAULT_BUGS = 20

_BUDGET = ("seed", "max_calls", "max_tokens", "max_cost", "time_limit", "prompt_tokens")


@dataclass(frozen=True)
class Bench:
    repo: Path
    out: Path
    arms: Sequence[Arm]
    bugs: int | None = None  # None: all of a corpus
    corpus: Sequence[Path] = ()
    paths: Sequence[str] = ()
    cases_in: Path | None = None
    shard: tuple[int, int] = (1, 1)


def run_bench(bench: Bench, settings: Settings, clock: Clock, progress: Progress) -> Json:
    settings = settings.model_copy(update={"seed": settings.seed or 0})
    corpus, store = _read_corpus(bench.corpus), bench.cases_in or home() / "cases"
    _check_models(bench.arms, settings)
    folder = BenchFolder(bench.out.expanduser().resolve())
    with folder.in_use(), _subject(bench, corpus, store.resolve(), settings, clock) as subject:
        own = isinstance(subject, Injected)
        setup = {name: getattr(settings, name) for name in _BUDGET}
        setup |= {"code": fingerprint(subject.lab) if isinstance(subject, Injected) else "releases"}
        digest = hashlib.sha256(repr(corpus).encode(errors="replace")).hexdigest()[:16]
        folder.begin(setup | {"paths": bench.paths, "corpus": digest if corpus and own else None})
        workers = settings.workers or os.cpu_count() or 1
        try:
            Runner(
                subject, bench.arms, folder, settings, clock, workers, progress, bench.shard
            ).run()
            if not folder.read(Bug):
                raise Blocked(
                    "no_bugs",
                    "No bug could be injected; give a project whose tests run its source.",
                )
            if isinstance(subject, Injected) and not folder.read(Calibration):
                folder.append(calibrate(subject.lab.project.python, settings, clock))
        except Stopped:
            raise Stopped(
                "stopped", "The bench was stopped; the same command goes on with it."
            ) from None
        finally:
            metrics = write_reports(folder, [folder])
    for litter in folder.path.glob("work/scratch-*"):  # what a killed bench left
        remove(litter)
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
    """Now, and not after the corpus has been made."""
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
    with lab_for(project, settings.model_copy(update={"workers": 1}), clock) as lab:
        if not lab.may_run_generated:
            raise Blocked(
                "no_sandbox",
                "The bench runs generated inputs, and there is no sandbox here; install "
                "bubblewrap, or pass --allow-unsandboxed.",
            )
        if missing := [path for path in bench.paths if not (project.folder / path).exists()]:
            raise UsageError(
                f"There is no {missing[0]} in the project; give --path from its folder."
            )
        designed = [bug for name, data in corpus.items() for bug in designed_bugs(lab, data, name)]
        total = min(len(designed), bench.bugs or len(designed)) or bench.bugs or DEFAULT_BUGS
        yield Injected(lab, total, settings.seed or 0, bench.paths, designed)
