"""The held-out step: gather rivals from the search, and hand them to the check."""

from collections.abc import Sequence

from traceback_bot.domain.held_out import HeldOut
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.jobs.context import JobContext
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.search.rivals import find_rivals
from traceback_bot.verify.bounds import split_repair
from traceback_bot.verify.held_out import check_held_out
from traceback_bot.verify.regression import with_doctests


def hold_out(
    context: JobContext,
    name: str,
    brief: RepairBrief,
    change: Patch,
    sealed: Sequence[Example],
    with_rivals: bool = True,
) -> HeldOut:
    """`change` goes on top of the brief's test patch."""
    lab, before = context.lab, brief.test_patch
    source, _ = split_repair(lab, change)

    def check() -> HeldOut:
        doctests = with_doctests(lab, before, source.files)
        return check_held_out(
            lab,
            before=before,
            after=before + change,
            files=source.files,
            tests=brief.tests,
            shown=brief.examples,
            sealed=sealed,
            find_rivals=lambda: find_rivals(lab, brief, source, doctests) if with_rivals else (),
            baseline=brief.baseline,
        )

    text = "Checking the change on inputs that it never saw"
    return context.step("held_out", name, text, HeldOut, check)
