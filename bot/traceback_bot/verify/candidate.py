"""Tries one proposed repair: the cheapest checks first, the whole suite last.

It also says whether a patch keeps to the files that it may change.
"""

import re
from collections.abc import Sequence
from functools import partial

from traceback_bot.calls import check_examples
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.evidence import Regression
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import Attempt, Plan, Proposal
from traceback_bot.domain.result import WeakenedTest
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.verify.regression import broke, check_regression
from traceback_bot.verify.reproduced import describe, explain, hang_timeout, run_repeatedly
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.verify.weakened import SuiteVersions, weakened_doctests, weakened_tests
from traceback_bot.workspace.syntax import syntax_error
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_QUICK_SUITE_SECONDS = 20  # below this, a run of the reaching tests first saves too little


class Tried(Frozen):
    """What came of trying one proposal."""

    attempt: Attempt
    patch: Patch = NO_CHANGE  # as it was run
    regression: Regression | None = None
    weakened: tuple[WeakenedTest, ...] = ()


def refuse_unrun(workspace: Workspace, proposal: Proposal, plan: Plan) -> Tried | None:
    """Refuses a proposal that need not be run to be judged. None if it has to run."""

    def refusal(verdict: str, feedback: str, how: str = "") -> Tried:
        fields = {"verdict": verdict, "feedback": feedback, "signature": how or feedback}
        return Tried(attempt=Attempt.model_validate({"proposal": proposal, **fields}))

    patch, after = proposal.patch, plan.patch + proposal.patch
    if not patch:
        feedback = "" if proposal.wants_rewind else "No usable edit was given."
        return refusal("no_patch", feedback, proposal.failure or "no patch")
    if forbidden := out_of_bounds(workspace, patch, on=plan.patch):
        return refusal("out_of_bounds", " ".join(forbidden))
    for file in patch.files:
        text = workspace.read(file, after)
        if text and file.endswith(".py") and (error := syntax_error(workspace, file, text)):
            return refusal("no_patch", f"{file} does not parse: {error}", f"syntax in {file}")
    if any(test.partition("::")[0] in patch.files for test in plan.tests):
        was, now = (
            inspect_tests(workspace, version, plan.tests) for version in (plan.patch, after)
        )
        if was.source != now.source:
            return refusal("out_of_bounds", "A repair may not change the done-test.")
    return None


def try_repair(
    workspace: Workspace,
    proposal: Proposal,
    patch: Patch,
    plan: Plan,
    examples: Sequence[Example],
    baseline: Baseline,
) -> Tried:
    """Runs the done-test, then the examples, then the suite, and stops at the first that fails.

    `patch` is the proposal's, formatted. It has passed `refuse_unrun`.
    """
    attempt = partial(Attempt, proposal=proposal)
    after = plan.patch + patch
    runs = run_repeatedly(workspace, after, plan.tests, baseline)
    passing = [t for t in plan.tests if all(run.outcomes.get(t) == "passed" for run in runs)]
    checked = check_examples(workspace, after, examples) if examples else ()
    passing += [
        case.call.expression for case, ran in zip(examples, checked, strict=True) if ran.met
    ]
    attempt = partial(attempt, passing=tuple(passing))

    for run in runs:
        for test in plan.tests:
            if run.outcomes.get(test) != "passed":
                how = signature(describe(run, test))
                feedback = f"{test} still does not pass.\n{explain(run, test)}"
                return Tried(
                    attempt=attempt(verdict="still_fails", feedback=feedback, signature=how)
                )
    for case, ran in zip(examples, checked, strict=True):
        if not ran.met:
            got = ran.outcome.text or ran.outcome.exception or ran.outcome.kind
            wanted = f"{case.expect.kind} {case.expect.text}".strip()
            feedback = f"`{case.call.expression}` gives {got}; expected: {wanted}."
            how = signature(feedback)
            return Tried(attempt=attempt(verdict="still_fails", feedback=feedback, signature=how))

    source, tests = split_repair(workspace, patch)
    regression = _early_regression(workspace, proposal, plan, patch, baseline) or check_regression(
        workspace, baseline, plan.patch, after, source.files
    )
    if regression.broken:
        names = ", ".join(regression.broken[:5])
        breaks = attempt(
            verdict="breaks_tests",
            feedback=f"The done-test passes, but these no longer do: {names}.\n{regression.detail}",
            signature=f"breaks {names}",
            broken_tests=regression.broken,
        )
        return Tried(attempt=breaks, patch=patch, regression=regression)
    weakened = (
        *_edited_tests(workspace, plan.patch, after, tests.files),
        *weakened_doctests(workspace, plan.patch, after, source.files),
    )
    return Tried(
        attempt=attempt(verdict="accepted"), patch=patch, regression=regression, weakened=weakened
    )


def _early_regression(
    workspace: Workspace, proposal: Proposal, plan: Plan, patch: Patch, baseline: Baseline
) -> Regression | None:
    """Runs the tests that reach a patch, so that only a finalist costs a run of a slow suite.

    A patch from the search has passed those already.
    """
    if baseline.seconds < _QUICK_SUITE_SECONDS or proposal.is_fitted:
        return None
    if split_repair(workspace, patch)[1]:
        return None
    test = open_engine(workspace, plan.patch, baseline).run(patch).failed_test
    if test not in baseline.passed or test is None:
        return None
    run = run_suite(workspace, plan.patch + patch, (test,), timeout=hang_timeout(baseline))
    if run.outcomes.get(test) == "passed":
        return None
    return broke(0, (test,), run)


def _edited_tests(
    workspace: Workspace, before: Patch, after: Patch, files: Sequence[str]
) -> list[WeakenedTest]:
    """Lists every test that a repair edits: whatever the edit, it is for a person to judge."""
    versions = SuiteVersions(workspace, before, after, files)
    edited = [test for test in versions.old if versions.was_edited(test)]
    found = list(weakened_tests(versions, edited))
    explained = {test.id.partition("::")[0] for test in found}
    detail = "The repair changes this file."
    unexplained = [f for f in files if f not in explained and workspace.read(f, before) is not None]
    return found + [
        WeakenedTest(id=f, kind="expectation_edited", detail=detail) for f in unexplained
    ]


def signature(failure: str) -> str:
    """A failure's text without addresses, so that two runs that failed alike are equal."""
    return re.sub(r"0x[0-9a-f]+", "0x", failure)


def out_of_bounds(workspace: Versions, repair: Patch, on: Patch = NO_CHANGE) -> tuple[str, ...]:
    """Why a repair may not change the files that it does. Empty if it may.

    It goes on top of `on`, which adds tests. Whatever a proposer calls its edits, they are judged
    as a repair.
    """
    return tuple(workspace.forbidden(on.tagged("done_test") + repair.tagged("repair")))


def more_than_tests(workspace: Versions, tests: Patch, on: Patch = NO_CHANGE) -> str:
    """Why `tests` is more than an addition to test modules, or nothing."""
    for file in tests.files:
        if refusal := workspace.unwritable(file, on + tests) or workspace.allowed.refuse_test(file):
            return refusal
    if any(edit.deletes_file or edit.end > edit.start for edit in tests.edits):
        return "It changes existing lines, and may only add."
    return ""


def split_repair(workspace: Versions, repair: Patch) -> tuple[Patch, Patch]:
    """The edits to source, and the edits to tests, which the user must have allowed."""
    in_tests = [edit for edit in repair.edits if workspace.kind(edit.file) == "test"]
    in_source = [edit for edit in repair.edits if workspace.kind(edit.file) != "test"]
    return Patch.of(*in_source).tagged("repair"), Patch.of(*in_tests).tagged("flagged")
