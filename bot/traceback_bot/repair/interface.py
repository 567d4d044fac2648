"""What the controller asks of a proposer.

A proposer keeps no state that matters between calls: all that it needs is in the brief. That is
what lets a resumed run skip the steps that are already in the journal.
"""

from dataclasses import dataclass
from typing import Protocol

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.proposal import Attempt, GapTest, Message, Plan, Proposal
from traceback_bot.domain.ticket import Example, Reading, Ticket
from traceback_bot.domain.trial import Baseline, Failure
from traceback_bot.issues.reading import DOCUMENTS, is_a_copy
from traceback_bot.workspace.versions import Versions


@dataclass(frozen=True)
class DoneBrief:
    ticket: Ticket
    reading: Reading
    baseline: Baseline
    refusals: tuple[str, ...] = ()  # why earlier plans were refused or given up
    named_tests_assert: bool = True  # false if the ticket's own tests assert no exact result


@dataclass(frozen=True)
class RepairBrief:
    reading: Reading  # with the sealed cases cut out
    test_patch: Patch  # adds the done-test; a repair goes on top of it
    tests: tuple[str, ...]
    failure: Failure | None  # how the first of them fails; None for a hang
    examples: tuple[Example, ...]  # visible cases, all of which a repair must meet
    baseline: Baseline
    attempts: tuple[Attempt, ...] = ()
    conversation: tuple[Message, ...] = ()  # to go on from
    steering: str = ""

    def saved_reports(self, versions: Versions) -> list[str]:
        """The project's copies of the report, which no repairer may see."""
        return [
            file
            for file in versions.files()
            if versions.kind(file) == "other" or file.lower().endswith(DOCUMENTS)
            if is_a_copy(file, versions.read(file) or "", self.reading)
        ]


@dataclass(frozen=True)
class GapBrief:
    patch: Patch  # the code as it stands; new tests go on top of it
    survivors: tuple[Mutant, ...]
    baseline: Baseline
    examples: tuple[Example, ...] = ()  # calls to start from
    refusals: tuple[str, ...] = ()


class Repairer(Protocol):
    def repair(self, brief: RepairBrief) -> Proposal | None:
        """Offers a patch, or None when it has nothing more to offer."""


class Proposer(Repairer, Protocol):
    def define_done(self, brief: DoneBrief) -> Plan:
        """Writes the done-test. Raises Blocked, with a question, if too little is known."""

    def close_gaps(self, brief: GapBrief) -> tuple["GapOffer | GapSkip", ...]:
        """Offers tests that should each pass now and fail on the mutants that it names."""


@dataclass(frozen=True)
class GapSkip:
    """A survivor that gets no test, and the proposer's reason. It stays a gap."""

    mutant: str
    why: str


@dataclass(frozen=True)
class GapOffer:
    """One test, not yet placed in a file, so that the controller can keep any subset."""

    name: str  # the function's name
    code: str  # its imports and its definition
    why: str
    near: str  # the source file that it tests
    mutants: tuple[str, ...]
    proposer: str = "search"
    beside: str = ""  # the test that it was made from, and whose module's names it may use

    def as_test(self, test_id: str) -> GapTest:
        return GapTest(
            id=test_id, why=self.why, source=self.code, mutants=self.mutants, proposer=self.proposer
        )
