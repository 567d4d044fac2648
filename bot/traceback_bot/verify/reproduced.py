"""Checks that a done-test fails on the original code, repeatedly, for the reported reason.

It also has what the other checks share for running tests and describing their failures.
"""

import re
from collections.abc import Sequence
from functools import partial

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.proposal import Plan
from traceback_bot.domain.result import DoneTest
from traceback_bot.domain.ticket import Reading
from traceback_bot.domain.trial import ASSERTIONS, Baseline, Failure, SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.tasks import side_by_side
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.workspace.workspace import Workspace

_REPEATS = 2
_HANG = "It does not finish."
_MIN_TIMEOUT_SECONDS = 10
_MISTAKES = {"ImportError", "SyntaxError", "NameError"}
_SAYS_HANG = re.compile(
    r"\b(hang|hung|freez|froze|forever|endless|infinite|never (return|finish|end|complete|stop)"
    r"|tim(e[sd]?|ing)[ -]?out|stuck|spin|full cpu|100% cpu|ctrl.c)",
    re.IGNORECASE,
)
_NAMES_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")


class Reproduction(Frozen):
    """Either `refusal` says why the plan is no good, or `done_test` is set."""

    refusal: str = ""
    done_test: DoneTest | None = None
    failure: Failure | None = None


def reproduce(
    workspace: Workspace,
    plan: Plan,
    reading: Reading,
    baseline: Baseline,
    named: tuple[str, ...] = (),
) -> Reproduction:
    """Runs a plan's tests on the original code. `named` are those that a person chose."""
    runs = run_repeatedly(workspace, plan.patch, plan.tests, baseline)
    first = runs[0]
    if first.crash and not first.outcomes:
        return Reproduction(refusal=f"pytest could not run the test: {first.crash}")
    failing = tuple(test for test, outcome in first.outcomes.items() if _failed(outcome))
    if not failing:
        if "passed" not in first.outcomes.values():
            return Reproduction(refusal="The test was skipped, or pytest did not collect it.")
        return Reproduction(refusal="The test passes on the original code.")
    for run in runs:
        for test in failing:
            given = not plan.patch or test.startswith(named)
            if refusal := _wrong_reason(workspace, run, test, plan, reading, given):
                return Reproduction(refusal=refusal)
    tests = (*failing, *(test for test, outcome in first.outcomes.items() if outcome == "passed"))
    code = inspect_tests(workspace, plan.patch, failing)
    if plan.patch and code.reads_source:
        return Reproduction(refusal="The test reads the code's text; it must check behaviour.")
    # Where the examples are known they decide, as a test may wrap them in a guard against hangs.
    says_result = not plan.shown or any(case.expect.asserts_result for case in plan.shown)
    is_answered = any(
        case.origin == "answer" and case.symptom and case.expect.asserts_result
        for case in plan.shown
    )
    done_test = DoneTest(
        id=failing[0],
        tests=tests,
        source=code.source,
        before=describe(first, failing[0]),
        asserts_result=is_answered or (says_result and code.asserts_result),
    )
    return Reproduction(done_test=done_test, failure=first.failures.get(failing[0]))


def _wrong_reason(
    workspace: Workspace, run: SuiteRun, test: str, plan: Plan, reading: Reading, given: bool
) -> str:
    """Why a test's failure does not reproduce the report. Empty if it does.

    `given` says that a person chose this test, so that its failure is the report.
    """
    outcome, failure = run.outcomes.get(test, "missing"), run.failures.get(test)
    if not _failed(outcome):
        return f"{test} fails only some of the time."
    if outcome == "timeout":
        told = given or _SAYS_HANG.search(reading.text)
        return "" if told else f"{test} hangs, and the report tells of no hang."
    if failure is None or failure.phase != "call":
        return f"{test} fails before it can run: {describe(run, test)}"
    kinds = {failure.exception, *failure.bases}
    if kinds.intersection(ASSERTIONS):
        return ""
    named = set(_NAMES_EXCEPTION.findall(reading.text))
    reported = bool(re.search(rf"\b{re.escape(failure.exception)}\b", reading.text))
    in_source = any(workspace.kind(file) == "source" for file, _, _ in failure.frames)
    if kinds & _MISTAKES and not (in_source and (reported or given or "NameError" in kinds)):
        return f"{test} fails on a mistake of its own: {describe(run, test)}"
    if reported or given or (in_source and not named):
        return ""
    if in_source and any(case.expect.kind == "raises" for case in plan.shown):
        return ""  # the report names the error that it wants, and this is another
    return f"{test} fails for a reason that the report does not give: {describe(run, test)}"


def _failed(outcome: str) -> bool:
    return outcome in ("failed", "error", "timeout")


def run_repeatedly(
    workspace: Workspace, patch: Patch, tests: Sequence[str], baseline: Baseline
) -> list[SuiteRun]:
    once = partial(run_suite, workspace, patch, tests, timeout=hang_timeout(baseline))
    return side_by_side(workspace, *[once] * _REPEATS)


def hang_timeout(baseline: Baseline) -> float:
    """Seconds after which one test counts as hung."""
    return max(_MIN_TIMEOUT_SECONDS, min(3 * baseline.seconds, 120))


def describe(run: SuiteRun, test: str) -> str:
    """In one line, how a test did not pass."""
    outcome = run.outcomes.get(test)
    failure = run.failures.get(test) or run.failures.get(test.partition("::")[0])
    if outcome == "timeout":
        return _HANG
    if failure:
        message = " ".join(failure.message.strip().split("\n")[0].split())[:300]
        return f"{failure.exception}: {message}" if message else failure.exception
    return f"It is {outcome}." if outcome else run.crash or "It no longer exists."


def explain(run: SuiteRun, test: str) -> str:
    """In full, how a test did not pass, as pytest reports it."""
    failure = run.failures.get(test)
    return failure.text if failure and failure.text else describe(run, test)
