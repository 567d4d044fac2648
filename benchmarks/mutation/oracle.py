"""Holds the fast engine's verdicts against the slow engine's."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.mutation import tools
from benchmarks.mutation.releases import RELEASES, Installed, install
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.mutation import audit_mutants
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.project import find_project
from traceback_bot.workspace.workspace import open_workspace, take_snapshot

SAMPLED_KILLS = 100
_SAVE_EVERY = 10


def agreement(work: Path) -> Iterator[tuple | str]:
    yield "Release", "Missed", "Time-outs", "Sampled kills", "Disagreements"
    for release in RELEASES:
        project = install(release, work)
        found = tools.traceback(project, release.module, workers=2).mutants
        mutants = chosen(list(map(Mutant.model_validate, found)))
        wrong = disagreements(mutants, oracle_verdicts(project, mutants, workers=2))
        count = Counter("missed" if mutant.missed else mutant.verdict for mutant in mutants)
        named = " ".join([str(len(wrong)), *(mutant.id for mutant in wrong)])
        yield release.name, count["missed"], count["timeout"], count["killed"], named


def chosen(mutants: list[Mutant]) -> list[Mutant]:
    """All but plain kills, and a sample of those that is the same from run to run."""
    kills = [mutant for mutant in mutants if mutant.verdict == "killed"]
    kills.sort(key=lambda mutant: random.Random(mutant.id).random())
    return [mutant for mutant in mutants if mutant.verdict != "killed"] + kills[:SAMPLED_KILLS]


def oracle_verdicts(project: Installed, mutants: list[Mutant], workers: int) -> dict[str, str]:
    """By mutant id. They are kept beside the release, which never changes, and paid for once."""
    path = project.folder / "oracle.json"
    known = json.loads(path.read_text()) if path.exists() else {}
    unknown = [mutant for mutant in mutants if mutant.id not in known]
    for mutant_id, verdict in slow_verdicts(project.repo, project.python, unknown, workers=workers):
        known[mutant_id] = verdict
        path.write_text(json.dumps(known))
    return known


def slow_verdicts(
    repo: Path, python: Path | str, mutants: list[Mutant], **settings: object
) -> Iterator[tuple[str, str]]:
    """Each mutant's id, and its verdict from a fresh run of the whole suite."""
    if not mutants:
        return
    found, chosen = find_project(repo, str(python)), Settings(engine="fresh", **settings)
    with tempfile.TemporaryDirectory() as name:
        snapshot = take_snapshot(found, Path(name))
        with open_workspace(found, snapshot, Path(name), chosen, Clock()) as workspace:
            baseline = take_baseline(workspace)
            for start in range(0, len(mutants), _SAVE_EVERY):
                some = mutants[start : start + _SAVE_EVERY]
                audit = audit_mutants(workspace, NO_CHANGE, some, baseline, confirm=False)
                yield from ((mutant.id, mutant.verdict) for mutant in audit.mutants)


def disagreements(mutants: list[Mutant], oracle: dict[str, str]) -> list[Mutant]:
    """Caught against missed. Which of two bad tests comes first can turn a kill into a hang."""
    sides = {"killed": 1, "timeout": 1, "survived": 0, "no_coverage": 0}
    return [m for m in mutants if sides.get(m.verdict, -1) != sides.get(oracle[m.id], -2)]
