"""A patch on its way to being the one that a run offers."""

from dataclasses import dataclass

from traceback_bot.domain.held_out import HeldOut
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.proposal import FLAG, GapTest
from traceback_bot.domain.result import LuckyPass
from traceback_bot.domain.ticket import Example
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.defining import Goal
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.verify.bounds import out_of_bounds, split_repair
from traceback_bot.verify.candidate import Tried
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions

_LONGEST_SUMMARY = 400


@dataclass(frozen=True)
class Candidate:
    """A patch that made the done-test pass."""

    goal: Goal
    brief: RepairBrief
    tried: Tried
    sealed: tuple[Example, ...]  # those still unspent when it was proposed
    held_out: HeldOut | None = None
    lucky: LuckyPass | None = None


def adopt(context: JobContext, candidate: Candidate) -> Patch:
    """Make it the run's patch, and return all of it: done-test, repair and edits to tests."""
    lab, goal, tried = context.lab, candidate.goal, candidate.tried
    source, tests = split_repair(lab, tried.patch)
    repaired = goal.plan.patch.tagged("done_test") + source
    patch = repaired + tests + _flags(lab, repaired, tests)
    context.offer(patch)
    context.learn(
        done_test=goal.done_test.model_copy(update={"passes_after": True}),
        regression=tried.regression,
        weakened=tried.weakened,
        out_of_bounds=out_of_bounds(lab, tried.patch, on=goal.plan.patch),
        held_out=candidate.held_out,
    )
    before = goal.plan.patch
    changed = changed_functions(lab, before, before + source, source.files)
    proposal = tried.attempt.proposal
    context.report(
        repaired=tuple(e.file if e.kind == "module" else e.qualname for e in changed),
        explanation="" if proposal.is_fitted else proposal.summary[:_LONGEST_SUMMARY],
    )
    why, proposer = "The repair changed this test.", proposal.proposer
    edited = dict.fromkeys(test.id for test in tried.weakened if tests)
    context.report(flagged_tests=tuple(GapTest(id=i, why=why, proposer=proposer) for i in edited))
    return patch


def disown(context: JobContext, goal: Goal) -> None:
    context.withdraw()
    context.learn(done_test=goal.done_test, regression=None, weakened=(), out_of_bounds=None)
    context.report(flagged_tests=(), repaired=(), explanation="")


def _flags(lab: Lab, before: Patch, tests: Patch) -> Patch:
    """A comment above each test function that a repair changed."""
    edits, after = [], before + tests
    changed = changed_functions(lab, before, after, tests.files) if tests else ()
    for function in sorted(changed, key=lambda found: -found.start):
        if function.kind != "module":
            text = lab.read(function.file, after) or ""
            line = text[function.start : function.end]
            indent = line[: len(line) - len(line.lstrip(" \t"))]
            comment = f"{indent}# {FLAG}" + ("\r\n" if "\r\n" in text else "\n")
            at = function.start
            edits.append(Edit(file=function.file, start=at, end=at, text=comment, role="flagged"))
    return Patch.of(*edits)
