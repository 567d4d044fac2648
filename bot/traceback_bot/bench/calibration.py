"""Tries the bench itself on a planted bug, since a bench can be wrong and look fine."""

from pathlib import Path

from traceback_bot.bench.designed import designed_bugs
from traceback_bot.bench.episode import outcome_of
from traceback_bot.bench.inject import Injected
from traceback_bot.bench.records import Bug, Calibration, Outcome
from traceback_bot.bench.subject import lab_for, scratch
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.workspace.git.rehearsal import start_repository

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


def calibrate(python: Path, settings: Settings, clock: Clock) -> Calibration:
    own = {name: getattr(settings, name) for name in ("sandbox", "allow_unsandboxed")}
    with scratch() as folder:
        (folder / _FILE).write_text(_SOURCE)
        (folder / f"test_{_FILE}").write_text(_TEST)
        start_repository(folder)
        project = Project(checkout=folder, python=python)
        with lab_for(project, Settings(**own, workers=1), clock) as lab:
            subject = Injected(lab, 1, 0, designed=designed_bugs(lab, {"modules": [_CORPUS]}, ""))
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
    buggy = subject.lab.read(_FILE, bug.patch) or ""
    repair = Patch.of(Edit.between(_FILE, buggy, buggy.replace("mark > 40", condition)))
    return outcome_of(subject.judge(bug, subject.lab.diff(repair, on=bug.patch)))
