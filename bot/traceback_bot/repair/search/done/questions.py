"""Asks for exactly what a report lacks, with a snippet to fill in."""

import re
from collections.abc import Sequence

from traceback_bot.calls import Outcome
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.ticket import Call, Example, Reading
from traceback_bot.issues.snippets import operand
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.trying import Tried
from traceback_bot.repair.writing.imports import import_lines, split_imports
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline

_LONGEST_QUOTE = 100
_WORDS_TO_TRY = 300


def what_is_missing(lab: Lab, reading: Reading, tried: Sequence[Tried], names: Names) -> Blocked:
    stated = [each for each in tried if not each.example.observed]
    if broken := next((each for each in stated if each.verdict == "cannot_run"), None):
        return _cannot_run(broken, names)
    if reading.open_calls and not any(each.example.expect.kind == "finishes" for each in stated):
        question, snippet = ask_for_result(lab, reading.open_calls[0])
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
            f"The report's examples already work here: {_quoted(first.example.call.expression)} "
            f"{_does(first.outcome)}.",
            question="Which call still goes wrong on this version, and what should it give?",
            snippet=_snippet(first.example.call),
        )
    return _no_example(lab, reading, names)


def ask_for_result(lab: Lab, call: Call) -> tuple[str, str]:
    """The question, and the snippet to fill in."""
    question = f"What exactly should {_quoted(call.expression)} return, or raise?"
    return question, _snippet(Names(lab).completed(call))


def _quotes_of_faults(examples: Sequence[Example]) -> set[str]:
    return {example.quote for example in examples if example.symptom}


def _cannot_run(tried: Tried, names: Names) -> Blocked:
    call, outcome = tried.example.call, tried.outcome
    message = f"The report's example fails for another reason: here it {_does(outcome)}."
    question = f"What else does {_quoted(call.expression)} need in order to show the bug?"
    missing = re.search(r"(?:name|No module named) '([\w.]+)'", outcome.message)
    if missing and missing[1] in names.rivals:
        choices = " or ".join(f"`{item.target}`" for item in names.rivals[missing[1]][:4])
        question = f"Which `{missing[1]}` is meant: {choices}?"
        call = Call(setup=f"from ... import {missing[1]}\n{call.setup}", expression=call.expression)
    elif missing and outcome.exception == "NameError":
        question = f"What is `{missing[1]}` in {_quoted(call.expression)}?"
        call = Call(setup=f"{call.setup}\n{missing[1]} = ...", expression=call.expression)
    elif missing:
        question = f"Can the example do without `{missing[1]}`, which is not installed here?"
    expect = tried.example.expect
    wanted = expect.text if expect.kind == "value" else "..."
    return Blocked(
        "example_does_not_run", message, question=question, snippet=_snippet(call, wanted)
    )


def _no_example(lab: Lab, reading: Reading, names: Names) -> Blocked:
    message = "The report has no example that can be run; add one, or name a model with --model."
    if found := _likeliest_call(lab, reading):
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


def _likeliest_call(lab: Lab, reading: Reading) -> tuple[str, Call] | None:
    """The first of the project's public functions that the report names."""
    title = reading.text.partition("\n")[0]
    words = dict.fromkeys([*reading.identifiers, *re.findall(r"[A-Za-z]\w{3,}", title)])
    texts = {file: lab.read(file) or "" for file in lab.source_files()}
    defined: dict[str, str] = {}
    for file, text in texts.items():
        for name in re.findall(r"(?m)^\s*(?:async )?def ([A-Za-z]\w*)", text):
            defined.setdefault(name, file)
    for name in (word for word in list(words)[:_WORDS_TO_TRY] if word in defined):
        for function in outline(lab, defined[name]).functions:
            owner = function.qualname.rpartition(".")[0]
            if function.name == name and "<" not in owner:
                receiver = f"{owner}(...)." if owner else ""
                return function.qualname, Call(expression=f"{receiver}{name}(...)")
    return None


def _snippet(call: Call, wanted: str = "...") -> str:
    imports, setup = split_imports(call.setup)
    lines = [import_lines(imports), *setup, f"assert {operand(call.expression)} == {wanted}"]
    return "\n".join(filter(None, lines))


def _quoted(code: str) -> str:
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= _LONGEST_QUOTE else f"`{line[:_LONGEST_QUOTE]}…`"


def _does(outcome: Outcome) -> str:
    if outcome.kind == "returned":
        return f"gives {_quoted(outcome.text)}"
    if outcome.kind == "raised":
        return f"raises {_quoted(f'{outcome.exception}: {outcome.message}'.rstrip(': '))}"
    return "does not finish" if outcome.kind == "hung" else "cannot be run to its end"
