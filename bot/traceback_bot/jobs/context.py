"""What a job works with, and the baseline that every job starts with.

A job is ordinary code whose costly parts are steps:

    baseline = context.step("baseline", "suite", "Running the tests", Baseline, run_the_tests)

The first time, that calls `run_the_tests` and writes its result to the journal. To resume, the job
runs again from the top, and the same line returns the stored result at once. So between steps a job
must decide from step results alone. Steps' names and results are part of the journal's format.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import TypeAdapter

from traceback_bot.domain.event import Event, Stage
from traceback_bot.domain.evidence import Evidence
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import count, roughly
from traceback_bot.domain.ticket import Ticket
from traceback_bot.domain.trial import Baseline
from traceback_bot.repair.interface import Proposer
from traceback_bot.store.budget import Ledger
from traceback_bot.store.files import write_atomically
from traceback_bot.store.journal import Journal
from traceback_bot.store.runs import DiffName, RunFolder
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.workspace import Workspace

T = TypeVar("T")
ProposerFactory = Callable[[Workspace, Ledger], Proposer]

# Whole runs of the suite in a typical job: a finalist, a few survivors and the flagged tests.
_SUITE_RUNS = 6
_OTHER_SECONDS = {"fix": 20, "verify": 15, "audit": 2}
_SURVIVING_SHARE = 0.15
_SECONDS_A_MUTANT = 0.02
_SECONDS_TO_START = 0.5


class Learnt:
    """What a job has found so far, so that one that ends early can still report it."""

    def __init__(self) -> None:
        self.evidence = Evidence()
        self.fields: dict[str, Any] = {}  # of the Result, beside those that evidence gives
        self.caveats: list[str] = []

    @property
    def has_result(self) -> bool:
        """Whether there is something to review, so that running out of time is only a gap."""
        if "patch" in self.fields:
            return self.fields["patch"] is not None
        return self.evidence.regression is not None or self.evidence.audit is not None


class JobContext:
    """A job's workspace, journal and budget, and what it has learnt."""

    def __init__(
        self,
        folder: RunFolder,
        journal: Journal,
        workspace: Workspace,
        learnt: Learnt,
        proposer: ProposerFactory | None = None,
    ) -> None:
        self.folder = folder
        self.journal = journal
        self.workspace = workspace
        self.settings = workspace.settings
        self.request = journal.state.request
        self.ledger = Ledger(journal, workspace.settings)
        self.learnt = learnt
        self.outside_proposer = proposer

    @property
    def evidence(self) -> Evidence:
        return self.learnt.evidence

    @property
    def ticket(self) -> Ticket:
        """With every example that an answer has given so far."""
        return self.journal.state.ticket.without_rulings()

    def learn(self, **evidence: Any) -> None:
        """Sets fields of the evidence, from which the status is decided."""
        self.learnt.evidence = self.evidence.model_copy(update=evidence)

    def report(self, **fields: Any) -> None:
        """Sets fields of the result that the status does not depend on."""
        self.learnt.fields.update(fields)

    def step(self, stage: Stage, name: str, text: str, kind: Any, work: Callable[[], T]) -> T:
        """Does `work` once in the life of the run. `kind` is the type that it returns."""
        state, adapter = self.journal.state, TypeAdapter[T](kind)
        # A person's answer changes what is asked for, so all that follows the baseline is redone.
        key = f"{0 if stage in ('prepare', 'baseline') else state.round}/{stage}/{name}"
        if key in state.steps:
            return adapter.validate_python(state.steps[key])
        self.workspace.clock.check()
        self.journal.record("step_started", stage=stage, step=key, text=text)
        known = len(self.workspace.not_checked)
        result = work()
        if self.workspace.clock.remaining():  # a step that was cut short is not finished
            data = {
                "result": adapter.dump_python(result),
                "caveats": self.workspace.not_checked[known:],
            }
            self.journal.record("step_finished", stage=stage, step=key, data=data)
        return result

    def note(self, text: str) -> None:
        """Tells whoever is watching, once in the life of the run."""
        if text not in self.journal.state.notes:
            self.journal.record("note", stage=self.journal.state.stage, text=text)

    def report_baseline(self, baseline: Baseline) -> None:
        self.report(tests_passed=len(baseline.passed), set_aside=baseline.set_aside)

    def offer(self, patch: Patch) -> None:
        """Stores the patch that the run offers. Its flagged edits must come last."""
        parts: dict[DiffName, Patch] = {
            "patch": patch,
            "unflagged": patch.only("done_test", "repair"),
            "repair": patch.only("repair"),
        }
        diffs = {part: self.workspace.diff(part) if part else b"" for part in set(parts.values())}
        for name, part in parts.items():
            write_atomically(self.folder.diff(name), diffs[part])
        self.report(
            patch=str(self.folder.diff()), diff=diffs[parts["repair"]].decode(errors="replace")
        )

    def withdraw(self) -> None:
        self.report(patch=None, diff="")

    def keep_sources(self, patch: Patch) -> None:
        """Stores the text that the audit's mutants refer to."""
        audit = self.evidence.audit
        files = {mutant.file for mutant in audit.mutants} if audit else set()
        self.folder.save_sources(
            {file: self.workspace.read(file, patch) or "" for file in sorted(files)}
        )


def progress_to(journal: Journal) -> Callable[[int, int, str], None]:
    def announce(done: int, total: int, text: str = "") -> None:
        stage = journal.state.stage
        journal.announce(
            Event(kind="progress", at=time.time(), stage=stage, text=text, done=done, total=total)
        )

    return announce


def establish_baseline(
    context: JobContext,
    name: str = "suite",
    *,
    mutants: int = 0,
    confirm: bool = True,
    recall: Callable[[], Baseline | None] | None = None,
) -> Baseline:
    """Runs the suite as a step, and says how long the rest of the job may take.

    `mutants`, and whether their survivors will be run again, serve that estimate. `recall` gives an
    earlier run's baseline, if that still holds.
    """
    baseline = context.step(
        "baseline",
        name,
        "Running the tests as they stand",
        Baseline,
        lambda: (recall and recall()) or take_baseline(context.workspace),
    )
    context.workspace.count_as_source(baseline.also_source)
    context.report_baseline(baseline)
    audit = _audit_seconds(baseline, mutants, confirm, context.workspace.workers)
    estimate = _SUITE_RUNS * baseline.seconds + _OTHER_SECONDS[context.request.job] + audit
    aside = f", with {len(baseline.set_aside):,} set aside" if baseline.set_aside else ""
    context.note(
        f"{count(len(baseline.passed), 'test')} passed in {baseline.seconds:.1f} s{aside}."
        f" The rest may take about {roughly(estimate)}."
    )
    return baseline


def _audit_seconds(baseline: Baseline, mutants: int, confirm: bool, workers: int) -> float:
    """A rough estimate of how long an audit takes."""
    survivor = baseline.seconds + _SECONDS_TO_START if confirm else baseline.seconds / 10
    return mutants * (_SECONDS_A_MUTANT + _SURVIVING_SHARE * survivor) / workers
