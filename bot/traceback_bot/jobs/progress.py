"""What each repair attempt gained, measured from runs. A proposer's words are never read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.proposal import Attempt
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.suspects import suspects_for
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions


@dataclass(frozen=True)
class Progress:
    suspects_before: int
    suspects_after: int
    newly_passing: bool
    new_failure: bool
    repeated: bool  # an earlier attempt failed the same way

    @property
    def shrank(self) -> bool:
        return self.newly_passing or self.suspects_after < self.suspects_before

    @property
    def helped(self) -> bool:
        return self.shrank or self.new_failure


def measure(
    lab: Lab, attempts: Sequence[Attempt], brief: RepairBrief, first_signature: str
) -> Iterator[Progress]:
    suspects = [suspect.definition for suspect in suspects_for(lab, brief)]
    passing: set[str] = set()
    signatures: set[str] = set()
    for attempt in attempts:
        before = len(suspects)
        suspects = _still_suspect(lab, brief, suspects, attempt, first_signature)
        ran = attempt.verdict in ("still_fails", "breaks_tests", "lucky_pass")
        yield Progress(
            suspects_before=before,
            suspects_after=len(suspects),
            newly_passing=not passing.issuperset(attempt.passing),
            new_failure=ran and attempt.signature not in {first_signature, *signatures},
            repeated=attempt.signature in signatures and not attempt.proposal.wants_rewind,
        )
        passing.update(attempt.passing)
        if not attempt.proposal.wants_rewind:
            signatures.add(attempt.signature)


def _still_suspect(
    lab: Lab, brief: RepairBrief, suspects: list[Definition], attempt: Attempt, first_signature: str
) -> list[Definition]:
    # A snippet that fails as the done-test does rules out whatever it did not run.
    for lines in attempt.proposal.reproductions:
        suspects = [
            suspect
            for suspect in suspects
            if any(suspect.line <= line <= suspect.end_line for line in lines.get(suspect.file, ()))
        ] or suspects
    # So does an edit that leaves the failure exactly as it was, for the functions that it changed.
    if attempt.verdict == "still_fails" and attempt.signature == first_signature:
        patch = attempt.proposal.patch
        files = [file for file in patch.files if file.endswith(".py")]
        changed = changed_functions(lab, brief.test_patch, brief.test_patch + patch, files)
        tried = {(function.file, function.qualname) for function in changed}
        suspects = [each for each in suspects if (each.file, each.qualname) not in tried]
    return suspects
