"""Asks for exactly what a report lacks, with a snippet to fill in."""

import ast
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from traceback_bot.calls import Outcome
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.result import DoneTest
from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Call, Example, Reading, Ticket, Unused
from traceback_bot.issues import read_ticket
from traceback_bot.issues.files import file_read_by
from traceback_bot.issues.snippets import as_text, callee, literal, operand, parse
from traceback_bot.issues.timeline import THE_REST
from traceback_bot.issues.unused import as_unused, unsettled
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.trying import Tried
from traceback_bot.workspace.syntax import files_defining, outline
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.layout import import_lines, split_imports
from traceback_bot.writing.restyle import indent

_MISSING_NAME = re.compile(r"(?:name|No module named|no attribute) '([\w.]+)'")
_MOST_ASKED = 5  # unused examples in one question
_WORDS_TO_TRY = 300
_LONGEST_READING = 200
_ANY = "", Call(expression="...(...)")


class _Lack(NamedTuple):
    why: str  # a clause
    question: str
    snippet: str


def what_is_missing(
    workspace: Workspace, reading: Reading, tried: Sequence[Tried], names: Names
) -> Blocked:
    """Says why no example makes a done-test, and asks the question most likely to mend that."""
    stated = [each for each in tried if not each.example.observed and each.verdict != "foreign"]
    broken = {as_unused(each.given, ""): each for each in stated if each.verdict == "cannot_run"}
    unsure = [as_left_out(each, names) for each in stated if each.verdict == "unsure"]
    left = unsettled([*unsure, *broken, *reading.unused], reading)
    if left and left[0] in broken:
        return _cannot_run(broken[left[0]], names)
    if left and left[0] in unsure:
        question, snippet = ask_to_settle([each for each in left if each in unsure])
        message = "The report's expected result can be read in more than one way."
        return Blocked("no_expected_result", message, question=question, snippet=snippet)
    if left:
        question, snippet = ask_to_settle([each for each in left if each not in broken])
        reason = "no_expected_result" if reading.open_calls else "example_does_not_run"
        return Blocked(reason, left[0].sentence, question=question, snippet=snippet)
    stated = [each for each in stated if each.verdict not in ("cannot_run", "unsure")]
    calls = _into_the_project(reading.open_calls, names)
    if calls and not any(each.example.expect.kind == "finishes" for each in stated):
        question, snippet = _ask_for_result(workspace, calls[0])
        return Blocked(
            "no_expected_result",
            "The report shows a call, but not the exact result that it should give.",
            question=question,
            snippet=snippet,
        )
    if stated:
        reported = [e for e in stated if e.example.quote in _quotes_of_faults(reading.examples)]
        first = (reported or stated)[-1]
        return Blocked(
            "not_reproduced",
            f"The report's examples already work here: {quoted(first.example.call.expression)} "
            f"{_describe(first.outcome)}.",
            question="Which call still goes wrong on this version, and what should it give?",
            snippet=_snippet(first.example.call),
        )
    return _no_example(workspace, reading, names)


def _cannot_run(tried: Tried, names: Names) -> Blocked:
    message = f"The report's example fails for another reason: here it {_describe(tried.outcome)}."
    lack = _what_it_lacks(tried, names)
    return Blocked("example_does_not_run", message, question=lack.question, snippet=lack.snippet)


def _describe(outcome: Outcome) -> str:
    if outcome.kind == "returned":
        return f"gives {quoted(outcome.text)}"
    if outcome.kind == "raised":
        return f"raises {quoted(f'{outcome.exception}: {outcome.message}'.rstrip(': '))}"
    return "does not finish" if outcome.kind == "hung" else "cannot be run to its end"


def _what_it_lacks(tried: Tried, names: Names) -> _Lack:
    """Why an example cannot run, and the likeliest way to make it."""
    call, outcome = tried.example.call, tried.outcome
    why, example = f"it {_describe(outcome)}", quoted(call.expression)
    question = f"What else does {example} need in order to show the bug?"
    missing = found[1] if (found := _MISSING_NAME.search(outcome.message)) else ""
    if missing in names.ambiguous:
        choices = " or ".join(f"`{item.target}`" for item in names.ambiguous[missing][:4])
        why, question = f"`{missing}` could be {choices}", f"Which `{missing}` is meant: {choices}?"
        call = Call(setup=f"from ... import {missing}\n{call.setup}", expression=call.expression)
    elif missing and (near := names.nearest(missing)):
        why = f"there is no `{missing}`, and the nearest name is `{near}`"
        question = f"There is no `{missing}` for {example}. Is `{near}` meant?"
        slip = re.compile(rf"(?<![\w'\"]){re.escape(missing)}\b")
        given = tried.given.call  # with no added imports, it often fits on one line
        call = Call(setup=slip.sub(near, given.setup), expression=slip.sub(near, given.expression))
        return _Lack(why, question, _restated(tried.given, call))
    elif missing and outcome.exception == "NameError":
        question = f"What is `{missing}` in {example}?"
        call = Call(setup=f"{call.setup}\n{missing} = ...", expression=call.expression)
    elif missing and outcome.exception == "ModuleNotFoundError":
        question = f"Can the example do without `{missing}`, which is not installed here?"
    return _Lack(why, question, _restated(tried.example, call))


def _restated(example: Example, call: Call) -> str:
    """An answer that expects of `call` what the example expects."""
    expect = example.expect
    if expect.kind == "raises":
        return _below_setup(call, f"with pytest.raises({expect.text}):\n{indent(call.expression)}")
    if expect.kind == "holds":
        return _below_setup(call, f"assert {call.expression}")
    if expect.kind == "prints" and not literal(expect.text):
        call = Call(setup=call.setup, expression=as_text(call.expression))
        return _snippet(call, repr(expect.text))
    return _snippet(call, "..." if expect.kind == "finishes" else expect.text)


def _below_setup(call: Call, assertion: str) -> str:
    imports, setup = split_imports(call.setup)
    return "\n".join(filter(None, [import_lines(imports), *setup, assertion]))


def _snippet(call: Call, wanted: str = "...") -> str:
    return _below_setup(call, f"assert {operand(call.expression)} == {wanted}")


def _into_the_project(calls: Sequence[Call], names: Names) -> list[Call]:
    completed = map(names.completed, calls)
    return [call for call in completed if not names.is_foreign(call)]


def _ask_for_result(workspace: Workspace, call: Call) -> tuple[str, str]:
    """A question about the call's result, and the snippet to fill in."""
    question = f"What exactly should {quoted(call.expression)} return, or raise?"
    if file := file_read_by(call):
        question = f"What exactly should `{file}` hold afterwards?"
    return question, _snippet(Names(workspace).completed(call))


def _quotes_of_faults(examples: Sequence[Example]) -> set[str]:
    return {example.quote for example in examples if example.symptom}


def _no_example(workspace: Workspace, reading: Reading, names: Names) -> Blocked:
    message = "The report has no example that can be run; add one, or name a model with --model."
    if found := _likeliest_call(workspace, reading):
        name, call = found
        return Blocked(
            "no_example",
            message,
            question=f"Which exact arguments make `{name}` go wrong, and what should it give?",
            snippet=_snippet(names.completed(call)),
        )
    return Blocked(
        "no_example",
        message,
        question="Which call goes wrong, with which arguments, and what should it give?",
        snippet="from ... import ...\nassert ...(...) == ...",
    )


def _likeliest_call(workspace: Workspace, reading: Reading) -> tuple[str, Call] | None:
    """The first of the project's public functions that the report names."""
    title = reading.text.partition("\n")[0]
    words = dict.fromkeys([*reading.identifiers, *re.findall(r"[A-Za-z]\w{3,}", title)])
    for name in (word for word in list(words)[:_WORDS_TO_TRY] if word.isidentifier()):
        files = [] if name.startswith("_") else files_defining(workspace, [name])
        for function in (each for file in files for each in outline(workspace, file).functions):
            owner = function.qualname.rpartition(".")[0]
            if function.name == name and "<" not in owner:
                receiver = f"{owner}(...)." if owner else ""
                return function.qualname, Call(expression=f"{receiver}{name}(...)")
    return None


def ask_what_a_test_should_assert(
    workspace: Workspace, patch: Patch, test: DoneTest, reading: Reading
) -> tuple[str, str]:
    """Asks for the result that a test leaves open: of the report's call, or else the test's own."""
    names, file = Names(workspace), test.id.partition("::")[0]
    imports = import_lines(split_imports(workspace.read(file, patch) or "")[0])
    code = f"```python\n{imports}\n{textwrap.dedent(test.source)}\n```"
    own = read_ticket(Ticket(title="", body=code))
    if calls := _into_the_project([*reading.open_calls, *own.open_calls], names):
        return _ask_for_result(workspace, calls[0])
    _, call = (
        _likeliest_call(workspace, own.model_copy(update={"identifiers": called_by(test)})) or _ANY
    )
    question = (
        f"{test.id} asserts no exact result. Which call does it make, and what should that give?"
    )
    return question, _snippet(names.completed(call))


def ask_to_settle(unused: Sequence[Unused]) -> tuple[str, str]:
    """The question about unused examples, and a snippet with a correction for each."""
    asked = unused[:_MOST_ASKED]
    if all(each.reading for each in unused):
        return _ask_to_confirm(asked), "\n".join(each.snippet for each in asked)
    sentences = [each.sentence for each in asked]
    if more := len(unused) - len(asked):
        sentences.append(f"There {'is' if more == 1 else 'are'} {more:,} more.")
    which = "it" if len(unused) == 1 else "each"
    sentences.append(f"What should {which} be? Give it corrected, or answer `{_drop(asked[0])}`.")
    return " ".join(sentences), "\n".join(map(_correction, asked))


def _ask_to_confirm(unsure: Sequence[Unused]) -> str:
    doubts = " ".join(f"{each.why[0].upper()}{each.why[1:]}." for each in unsure)
    reading = unsure[0].reading  # not `quoted`, since its white space may be the whole point
    is_short = (
        len(unsure) == 1 and len(reading) <= _LONGEST_READING and not {"\n", "`"} & {*reading}
    )
    meant = f"`{reading}`" if is_short else "the code below"
    return f"{doubts} Is {meant} what is meant? Answer `yes`, or give the right result."


def _drop(unused: Unused) -> str:
    return f"drop {quoted(unused.call or unused.text)[1:-1]}"


def _correction(unused: Unused) -> str:
    """A snippet that corrects the example, or else drops it and gives it anew."""
    if unused.snippet:
        return unused.snippet
    return _drop(unused) + ("" if unused.text == THE_REST else "\nassert ...(...) == ...")


def as_left_out(tried: Tried, names: Names) -> Unused:
    """Makes it an unused example, with the reason and the likeliest answer."""
    if tried.verdict == "unsure":
        unused = as_unused(tried.given, tried.doubt, _restated(tried.example, tried.example.call))
        reading = "" if tried.example.expect.text == "..." else as_unused(tried.example, "").text
        return unused.model_copy(update={"reading": reading})
    if tried.verdict == "foreign":
        return as_unused(tried.given, "it calls nothing in this project")
    lack = _what_it_lacks(tried, names)
    return as_unused(tried.given, lack.why, lack.snippet)


def called_by(test: DoneTest) -> tuple[str, ...]:
    """The names of the functions and methods that the test calls, the last one first."""
    tree = parse(textwrap.dedent(test.source)) or ast.Pass()
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return tuple(filter(None, map(callee, sorted(calls, key=lambda call: -call.lineno))))
