"""The held-out steps: the behaviour check, and then rivals from the search."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from traceback_bot.calls.comparison import INPUTS
from traceback_bot.domain.finding import HeldOut
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.jobs.context import JobContext
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.search.rivals import find_rivals
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.candidate import split_repair
from traceback_bot.verify.held_out.check import check_change, check_rivals, unsure_questions
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace


def hold_out(
    context: JobContext,
    name: str,
    brief: RepairBrief,
    change: Patch,
    sealed: Sequence[Example],
    with_rivals: bool = True,
    is_fitted: bool = False,
) -> HeldOut:
    """Runs the held-out check as a step. The `change` goes on top of the brief's test patch.

    A sealed case that the planner was unsure of cannot fail a patch. It can only raise a question.
    """
    workspace = context.workspace
    sure, unsure = [c for c in sealed if not c.unsure], [c for c in sealed if c.unsure]

    def check() -> HeldOut:
        repair = replace(_to_check(workspace, brief, change, sure), is_one_case=True)
        found = check_change(workspace, repair)
        found = against_rivals(
            workspace, found, brief, change, sure, with_rivals=with_rivals, is_fitted=is_fitted
        )
        asked = (
            () if found.failures else unsure_questions(workspace, brief.test_patch + change, unsure)
        )
        return found.model_copy(update={"disputes": (*asked, *found.disputes)})

    text = "Checking the change on inputs that it never saw"
    return context.step("held_out", name, text, HeldOut, check)


def against_rivals(
    workspace: Workspace,
    found: HeldOut,
    brief: RepairBrief,
    change: Patch,
    sealed: Sequence[Example],
    *,
    with_rivals: bool = True,
    with_doubts: bool = True,
    inputs: int = INPUTS,
    is_fitted: bool = False,
) -> HeldOut:
    """Has the search look for rivals, and adds what they show to what has been `found`."""
    source, _ = split_repair(workspace, change)
    rivals = partial(find_rivals, workspace, brief, source, with_doubts) if with_rivals else tuple
    return check_rivals(
        workspace,
        _to_check(workspace, brief, change, sealed),
        found,
        rivals,
        with_doubts=with_doubts,
        is_fitted=is_fitted,
        inputs=inputs,
    )


def _to_check(
    workspace: Versions, brief: RepairBrief, change: Patch, sealed: Sequence[Example]
) -> ChangeToCheck:
    return ChangeToCheck(
        before=brief.test_patch,
        after=brief.test_patch + change,
        files=split_repair(workspace, change)[0].files,
        tests=brief.tests,
        shown=brief.examples,
        sealed=sealed,
        baseline=brief.baseline,
    )
