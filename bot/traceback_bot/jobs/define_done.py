"""Define done: get a test that fails on the original code for the reported reason."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from traceback_bot.domain.errors import Blocked, LimitReached
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.proposal import Plan
from traceback_bot.domain.result import DoneTest
from traceback_bot.domain.ticket import Example, Reading, Ticket
from traceback_bot.domain.trial import Baseline, Failure
from traceback_bot.issues import read_ticket
from traceback_bot.issues.snippets import callee, canonical, expression
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.proposers import Team
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done import (
    Account,
    account_for,
    ask_to_settle,
    ask_what_a_test_should_assert,
    called_by,
)
from traceback_bot.verify.candidate import more_than_tests
from traceback_bot.verify.reproduced import Reproduction, reproduce
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.workspace.workspace import Workspace


@dataclass(frozen=True)
class Goal:
    """A plan whose done-test has been seen to fail."""

    plan: Plan
    done_test: DoneTest
    failure: Failure | None
    reading: Reading
    baseline: Baseline


def define_done(
    context: JobContext, team: Team, baseline: Baseline, given_up: tuple[str, ...] = ()
) -> Goal:
    """Asks for a plan until one's test fails as reported, or else raises Blocked.

    `given_up` says why an earlier plan led nowhere.
    """
    ticket = context.ticket
    reading = read_ticket(ticket)
    refusals, refused = given_up, Reproduction()
    asserts = not (ticket.tests and ticket.answers) or (
        inspect_tests(context.workspace, NO_CHANGE, ticket.tests).asserts_result
    )
    for turn in range(1 if ticket.tests else team.traits("planner").plans):
        name = f"{len(given_up)}.{turn}"
        brief = DoneBrief(ticket, reading, baseline, refusals, asserts)
        write = partial(_plan, context.workspace, team, brief)
        plan = context.step("define_done", f"plan {name}", "Writing a failing test", Plan, write)
        check = partial(_check, context, plan, reading, baseline)
        text = "Running it on the original code"
        refused = found = context.step("define_done", f"run {name}", text, Reproduction, check)
        if found.done_test:
            context.learn(done_test=found.done_test)
            _prepare_to_ask(context, plan.patch, reading)
            context.note(f"{found.done_test.id} fails: {found.done_test.before}")
            plan = plan.model_copy(update={"tests": found.done_test.tests})
            baseline = _counting(baseline, plan)
            context.report_baseline(baseline)
            return Goal(plan, found.done_test, found.failure, reading, baseline)
        context.note(f"The test was refused. {found.refusal}")
        refusals = (*refusals, _with_code(found.refusal, plan))
    raise _not_reproduced(ticket, refused)


def _plan(workspace: Workspace, team: Team, brief: DoneBrief) -> Plan:
    """The planner's plan, with the report's own examples added.

    The search's plan stands in if the planner gives none.
    """
    if brief.ticket.new_test_file:
        file, text = brief.ticket.new_test_file
        is_there = workspace.read(file) is not None
        adding = Patch.of(Edit(file=file, start=0, end=0, text=text, role="done_test"))
        # The ticket's text only repeats the test, but an answer says something new.
        read = team.search.define_done(replace(brief, named_tests_assert=True))
        answers = tuple(case for case in read.sealed if case.origin == "answer")
        return Plan(patch=NO_CHANGE if is_there else adding, tests=read.tests, sealed=answers)
    planner = team.lead("planner")
    if team.traits("planner").asserts_shown:
        return planner.define_done(brief)
    reported = None
    with suppress(Blocked):
        reported = team.search.define_done(brief)
    try:
        plan = planner.define_done(brief)
    except (Blocked, LimitReached) as halt:
        if reported is None or not (
            isinstance(halt, Blocked) or halt.reason in ("protocol", "length")
        ):
            raise
        return reported
    if reported is None:
        return plan
    # Whatever the planner made of them, the report's own examples still bind the repair.
    shown = tuple({_identity(case): case for case in (*plan.shown, *reported.shown)}.values())
    seen = {canonical(case.call.expression) for case in shown}
    spare = {_identity(case): case for case in (*plan.sealed, *reported.sealed)}.values()
    # A case that the done-test repeats, in any spelling, is no longer unseen.
    copied = [case for case in spare if canonical(case.call.expression) in seen]
    shown += tuple(case for case in copied if case.origin != "planner" and case not in shown)
    sealed = tuple(case for case in spare if case not in copied)
    return plan.model_copy(update={"shown": shown, "sealed": sealed})


def _identity(example: Example) -> tuple[str, str]:
    """What makes two examples the same call, whatever their imports and spelling."""
    lines = example.call.setup.split("\n")
    state = "\n".join(line for line in lines if not line.startswith(("import ", "from ")))
    return state.strip(), canonical(example.call.expression)


def _check(context: JobContext, plan: Plan, reading: Reading, baseline: Baseline) -> Reproduction:
    if refusal := more_than_tests(context.workspace, plan.patch):
        return Reproduction(refusal=refusal)
    if not plan.tests:
        return Reproduction(refusal="It defines no test.")
    return reproduce(context.workspace, plan, reading, baseline, context.ticket.tests)


def _counting(baseline: Baseline, plan: Plan) -> Baseline:
    """The baseline, with the failing tests that define done no longer set aside."""
    aside = tuple(entry for entry in baseline.set_aside if entry.test not in plan.tests)
    return baseline.model_copy(update={"set_aside": aside})


def _with_code(refusal: str, plan: Plan) -> str:
    code = "".join(edit.text for edit in plan.patch.edits).strip()
    return f"{refusal}\nThe test was:\n{code}" if code else refusal


def _not_reproduced(ticket: Ticket, refused: Reproduction) -> Blocked:
    if ticket.tests:
        remedy = "Name a test that fails on an assertion, as `pytest --collect-only -q` lists it."
        return Blocked("not_reproduced", f"{refused.refusal.rstrip('.')}. {remedy}")
    return Blocked(
        "not_reproduced",
        f"The report could not be reproduced. {refused.refusal}",
        question="Which call goes wrong on this version of the code, and what should it give?",
        snippet="from <module> import <function>\nassert <function>(<arguments>) == <expected>",
    )


def _prepare_to_ask(context: JobContext, patch: Patch, reading: Reading) -> None:
    """Words a question about a done-test that asserts no exact result.

    It does so now, so that the question is there even if time runs out later.
    """
    test, asked = context.evidence.done_test, None
    if test and not (test.asserts_result or context.evidence.result_is_answered):
        asked = ask_what_a_test_should_assert(context.workspace, patch, test, reading)
    context.learn(open_result=asked)


def given_examples(context: JobContext) -> tuple[Example, ...]:
    """The examples in a reviewer's answers, and in the report if the change came with one."""
    # Only a change to existing code has a held-out check to judge the examples that fail.
    judged = None if context.evidence.change in ("code", "data") else ()
    examples = account_for_examples(context, "given examples", NO_CHANGE, judged).runnable
    if (test := context.evidence.done_test) and not test.asserts_result:
        exact = (each for each in examples if each.expect.asserts_result and each.is_stated)
        about = {callee(expression(each.call.expression) or ast.Pass()) for each in exact}
        called = called_by(test)
        context.learn(result_is_answered=not about.isdisjoint(called) if called else bool(about))
        _prepare_to_ask(context, NO_CHANGE, read_ticket(context.ticket))
    return examples


def account_for_examples(
    context: JobContext, name: str, patch: Patch, judged: Sequence[Example] | None
) -> Account:
    """Names each example that the patched code is not held to, and asks a person to settle it.

    `judged` are the examples that other checks judge; None if they will judge all that can run.
    """
    reading = read_ticket(context.ticket)
    if not (reading.examples or reading.guesses or reading.unused):
        return Account()
    work = partial(account_for, context.workspace, reading, patch, judged)
    account = context.step("held_out", name, "Accounting for every example", Account, work)
    if account.unused:
        question, snippet = ask_to_settle(account.unused)
        context.learn(unused_examples=tuple(each.sentence for each in account.unused))
        context.report(question=question, snippet=snippet)
    return account
