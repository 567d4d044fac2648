"""Chooses the done-test and the sealed cases among a report's examples, and accounts for the rest.

An example can be lost in many ways: in reading, in finding its names, in a planner's hands or in a
check that cannot measure it. So none of those is trusted to tell. Each example is run once more,
and it either holds, or is judged by another check, or is named as unused.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import Plan
from traceback_bot.domain.ticket import Example, Expectation, Reading, Unused
from traceback_bot.issues import without_examples
from traceback_bot.issues.files import file_read_by
from traceback_bot.issues.reading import NO_TITLE, became
from traceback_bot.issues.snippets import BUILTINS, callee, parse
from traceback_bot.issues.unused import unsettled
from traceback_bot.issues.words import WISHES
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.questions import as_left_out, what_is_missing
from traceback_bot.repair.search.done.trying import Tried, try_examples, try_on_the_original
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test, name_for_call, name_for_test, place_tests

_LONGEST_TITLE = 200


class Account(Frozen):
    runnable: tuple[Example, ...] = ()  # each with the imports that it needs
    unused: tuple[Unused, ...] = ()  # those that nobody has settled


def define_done(workspace: Workspace, brief: DoneBrief) -> Plan:
    """Makes the first example that fails the done-test, and seals the spare ones.

    Raises Blocked, with a question, unless an example fails as the report says.
    """
    tried, names = try_on_the_original(workspace, brief.reading)
    # Output that is shown without comment is no wish if the code gives it already.
    tried = [each for each in tried if not (each.example.tentative and each.verdict == "works")]
    usable = [each for each in tried if each.verdict in ("fails", "works")]
    failing = [each for each in usable if each.verdict == "fails"]
    if named := brief.ticket.tests:
        # An answer gets a test of its own only beside named tests that assert no result.
        failing = [each for each in failing if each.example.origin == "answer"]
        if not failing or brief.named_tests_assert:
            return Plan(tests=named, sealed=tuple(each.example for each in usable))
    if not failing:
        raise what_is_missing(workspace, brief.reading, tried, names)
    first = min(failing, key=lambda each: not each.example.expect.asserts_result)
    answers = [each for each in usable if each.example.origin == "answer" and each is not first]
    shown = tuple(each.example for each in (first, *answers))
    sealed = tuple(each.example for each in usable if each.example not in shown)
    # With no result to compare, a call that already finishes shows nothing about a patch.
    sealed = tuple(case for case in sealed if case.symptom or case.expect.kind != "finishes")

    name, comment = _name_and_comment(_title(brief.reading, sealed), first.example)
    code = example_as_test(name, [_importing_its_error(case, names) for case in shown])
    patch, tests = place_tests(
        workspace,
        NO_CHANGE,
        code,
        near=_file_under_test(workspace, first),
        role="done_test",
        why=comment,
        baseline=brief.baseline,
    )
    tests = (*named, *tests)
    return Plan(patch=patch, tests=tests, symptom=first.example.symptom, shown=shown, sealed=sealed)


def _name_and_comment(title: str, example: Example) -> tuple[str, str]:
    """Names the test by the title if that states a wish, and otherwise by the call.

    A title such as "f rounds down" tells of the fault, so it becomes a comment.
    """
    if not WISHES.isdisjoint(title.lower().split()):
        return name_for_test(title), ""
    ending = "gives the expected result"
    if example.expect.kind == "finishes":
        hangs = example.symptom and example.symptom.kind == "hangs"
        ending = "finishes" if hangs else "does not raise"
    name = name_for_call(example.call.expression, example.expect, ending, example.call.setup)
    if file_read_by(example.call):
        name = name_for_call(example.call.setup, Expectation(kind="holds"), "writes the file right")
    return name, title and f"Reported as: {title}"


def _title(reading: Reading, sealed: Sequence[Example]) -> str:
    """The report's title, or nothing if it holds a sealed case: the repairer reads the test."""
    line = reading.text.partition("\n")[0]
    if not without_examples(reading, sealed).text.startswith(f"{line}\n"):
        return ""
    title = re.sub(r"(?i)^\W*(bug report|bug|regression)\b\W+", "", line.removeprefix("# "))
    return "" if title in ("#", NO_TITLE) else title[:_LONGEST_TITLE]


def _importing_its_error(example: Example, names: Names) -> Example:
    error = example.expect.text
    if example.expect.kind != "raises" or error in BUILTINS:
        return example
    return example.model_copy(update={"call": names.completed(example.call, also=error)})


def _file_under_test(versions: Versions, tried: Tried) -> str | None:
    """Where the function that the example calls is defined, or else the first that it enters."""
    called = callee(parse(tried.example.call.expression) or ast.Pass())
    places = (*tried.outcome.frames, *tried.outcome.functions)
    named_first = sorted(places, key=lambda place: place[2].rpartition(".")[2] != called)
    return next((file for file, _, _ in named_first if versions.kind(file) == "source"), None)


def account_for(
    workspace: Workspace, reading: Reading, patch: Patch, judged: Sequence[Example] | None
) -> Account:
    """Accounts for every example in a report and its answers, on the code that a run would offer.

    `judged` are the examples that other checks judge; None if they will judge all that run.
    """
    names = Names(workspace)
    tried = try_examples(workspace, reading, names, patch)
    if judged is None:  # a guess that the new code does not meet is no evidence against it
        tried = [_in_doubt(each) if each.given in reading.guesses else each for each in tried]
    runnable = [each for each in tried if each.can_be_judged]
    # If one output of a session is taken as the wish, they all are.
    session_is_wished = any(example.tentative for example in judged or ())
    unused = list(reading.unused)
    for each in tried:
        if judged is None:
            is_judged = each.can_be_judged
        else:
            is_judged = not each.lacks_something and any(became(each.given, e) for e in judged)
        is_wished = each.given.is_stated or (each.given.tentative and session_is_wished)
        if is_wished and each.verdict != "works" and not is_judged and not _asks_for_nothing(each):
            unused.append(as_left_out(each, names))
    return Account(
        runnable=tuple(each.example for each in runnable), unused=unsettled(unused, reading)
    )


def _in_doubt(tried: Tried) -> Tried:
    return replace(tried, verdict="unsure", doubt=tried.doubt or "it is not marked as output")


def _asks_for_nothing(tried: Tried) -> bool:
    """Whether the report only shows a mistake, or Python at work, together with its error."""
    given, outcome = tried.given, tried.outcome
    shows_this_error = given.symptom is not None and given.symptom.exception == outcome.exception
    is_not_ours = tried.verdict == "foreign" or (shows_this_error and not outcome.frames)
    return given.expect.kind == "finishes" and is_not_ours
