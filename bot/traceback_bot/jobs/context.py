"""What a job works with: its lab, its journal, and what it has learnt so far."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import TypeAdapter

from traceback_bot.domain.event import Event, Stage
from traceback_bot.domain.evidence import Evidence
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Ticket
from traceback_bot.domain.trial import Baseline
from traceback_bot.repair.interface import Proposer
from traceback_bot.store.budget import Ledger
from traceback_bot.store.files import write_atomically
from traceback_bot.store.journal import Journal
from traceback_bot.store.runs import DiffName, RunFolder
from traceback_bot.workspace.lab import Lab

T = TypeVar("T")
ProposerFactory = Callable[[Lab, Ledger], Proposer]


class Learnt:
    """Grows as a job goes, so that a job that ends early still reports what it learnt."""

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
    """A job is ordinary code whose costly parts are steps.

    To resume, the job runs again from the top: a step in the journal returns its stored result at
    once. So between steps a job must decide from step results alone.
    """

    def __init__(
        self,
        folder: RunFolder,
        journal: Journal,
        lab: Lab,
        learnt: Learnt,
        proposer: ProposerFactory | None = None,
    ) -> None:
        self.folder = folder
        self.journal = journal
        self.lab = lab
        self.settings = lab.settings
        self.request = journal.state.request
        self.ledger = Ledger(journal, lab.settings)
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
        self.learnt.evidence = self.evidence.model_copy(update=evidence)

    def report(self, **fields: Any) -> None:
        self.learnt.fields.update(fields)

    def step(self, stage: Stage, name: str, text: str, kind: Any, work: Callable[[], T]) -> T:
        """Do `work` once in the life of the run. `kind` is the type that it returns."""
        state, adapter = self.journal.state, TypeAdapter[T](kind)
        # A person's answer changes what is asked for, so all that follows the baseline is redone.
        key = f"{0 if stage in ('prepare', 'baseline') else state.round}/{stage}/{name}"
        if key in state.steps:
            return adapter.validate_python(state.steps[key])
        self.lab.clock.check()
        self.journal.record("step_started", stage=stage, step=key, text=text)
        known = len(self.lab.not_checked)
        result = work()
        if self.lab.clock.remaining():  # a step that was cut short is not finished
            data = {"result": adapter.dump_python(result), "caveats": self.lab.not_checked[known:]}
            self.journal.record("step_finished", stage=stage, step=key, data=data)
        return result

    def note(self, text: str) -> None:
        """Tell whoever is watching, once in the life of the run."""
        if text not in self.journal.state.notes:
            self.journal.record("note", stage=self.journal.state.stage, text=text)

    def report_baseline(self, baseline: Baseline) -> None:
        self.report(tests_passed=len(baseline.passed), set_aside=baseline.set_aside)

    def offer(self, patch: Patch) -> None:
        """Store the patch that the run offers. Its flagged edits must come last."""
        parts: dict[DiffName, Patch] = {
            "patch": patch,
            "unflagged": patch.only("done_test", "repair"),
            "repair": patch.only("repair"),
        }
        diffs = {part: self.lab.diff(part) if part else b"" for part in set(parts.values())}
        for name, part in parts.items():
            write_atomically(self.folder.diff(name), diffs[part])
        self.report(
            patch=str(self.folder.diff()), diff=diffs[parts["repair"]].decode(errors="replace")
        )

    def withdraw(self) -> None:
        self.report(patch=None, diff="")

    def keep_sources(self, patch: Patch) -> None:
        """Store the text that the audit's mutants refer to."""
        audit = self.evidence.audit
        files = {mutant.file for mutant in audit.mutants} if audit else set()
        self.folder.save_sources({file: self.lab.read(file, patch) or "" for file in sorted(files)})


def progress_to(journal: Journal) -> Callable[[int, int, str], None]:
    def announce(done: int, total: int, text: str = "") -> None:
        stage = journal.state.stage
        journal.announce(
            Event(kind="progress", at=time.time(), stage=stage, text=text, done=done, total=total)
        )

    return announce
