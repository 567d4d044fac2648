"""The first example that fails becomes the done-test, and the spare ones are sealed."""

import ast
import re
from collections.abc import Sequence

from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Plan
from traceback_bot.domain.ticket import Example, Expectation, Reading
from traceback_bot.issues import without_examples
from traceback_bot.issues.cues import WISHES
from traceback_bot.issues.files import file_read_by
from traceback_bot.issues.load import NO_TITLE
from traceback_bot.issues.snippets import BUILTINS, callee, parse
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.questions import what_is_missing
from traceback_bot.repair.search.done.trying import Tried, try_examples
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing import (
    example_as_test,
    name_for_call,
    name_for_test,
    place_tests,
)

_LONGEST_TITLE = 200


def define_done(lab: Lab, brief: DoneBrief) -> Plan:
    """Raises Blocked, with a question, unless an example fails as the report says."""
    names = Names(lab)
    tried = try_examples(lab, brief.reading, names)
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
        raise what_is_missing(lab, brief.reading, tried, names)
    first = min(failing, key=lambda each: not each.example.expect.asserts_result)
    answers = [each for each in usable if each.example.origin == "answer" and each is not first]
    shown = tuple(each.example for each in (first, *answers))
    sealed = tuple(each.example for each in usable if each.example not in shown)
    # With no result to compare, a call that already finishes shows nothing about a patch.
    sealed = tuple(case for case in sealed if case.symptom or case.expect.kind != "finishes")

    name, comment = _name_and_comment(_title(brief.reading, sealed), first.example)
    code = example_as_test(name, [_importing_its_error(case, names) for case in shown])
    patch, tests = place_tests(
        lab,
        NO_CHANGE,
        code,
        near=_file_under_test(lab, first),
        role="done_test",
        why=comment,
        baseline=brief.baseline,
    )
    tests = (*named, *tests)
    return Plan(patch=patch, tests=tests, symptom=first.example.symptom, shown=shown, sealed=sealed)


def _title(reading: Reading, sealed: Sequence[Example]) -> str:
    """Nothing if it holds a sealed case, since the repairer reads the test."""
    line = reading.text.partition("\n")[0]
    if not without_examples(reading, sealed).text.startswith(f"{line}\n"):
        return ""
    title = re.sub(r"(?i)^\W*(bug report|bug|regression)\b\W+", "", line.removeprefix("# "))
    return "" if title in ("#", NO_TITLE) else title[:_LONGEST_TITLE]


def _name_and_comment(title: str, example: Example) -> tuple[str, str]:
    """ "f rounds down" tells of the fault, and would misname a test that it does not."""
    if not WISHES.isdisjoint(title.lower().split()):
        return name_for_test(title), ""
    ending = "gives the expected result"
    if example.expect.kind == "finishes":
        hangs = example.symptom and example.symptom.kind == "hangs"
        ending = "finishes" if hangs else "does not raise"
    name = name_for_call(example.call.expression, example.expect, ending)
    if file_read_by(example.call):
        name = name_for_call(example.call.setup, Expectation(kind="holds"), "writes the file right")
    return name, title and f"Reported as: {title}"


def _importing_its_error(example: Example, names: Names) -> Example:
    error = example.expect.text
    if example.expect.kind != "raises" or error in BUILTINS:
        return example
    return example.model_copy(update={"call": names.completed(example.call, also=error)})


def _file_under_test(lab: Lab, tried: Tried) -> str | None:
    """Where the function that the example calls is defined, or else the first that it enters."""
    called = callee(parse(tried.example.call.expression) or ast.Pass())
    places = (*tried.outcome.frames, *tried.outcome.functions)
    named_first = sorted(places, key=lambda place: place[2].rpartition(".")[2] != called)
    return next((file for file, _, _ in named_first if lab.kind(file) == "source"), None)
