"""Takes sealed cases out of a report before a repairer reads it."""

import re
from collections.abc import Sequence
from itertools import groupby

from traceback_bot.domain.ticket import Example, Reading
from traceback_bot.issues.normalise import straighten

_CUT = "[…]"


def without_examples(reading: Reading, sealed: Sequence[Example]) -> Reading:
    """A line that a visible example needs too stays, with the sealed result blanked."""
    read = (*reading.examples, *reading.guesses)
    hidden = [example for example in read if any(became(example, each) for each in sealed)]
    visible = [example for example in reading.examples if example not in hidden]
    cut = _quoted(hidden) - _quoted(visible)
    secrets = _results(hidden) - _results(visible)

    def is_hidden(line: str) -> bool:
        return bool({_plain(line), _unquoted(line)} & cut)

    def censored(text: str) -> str:
        lines: list[str] = []
        for is_cut, run in groupby(text.split("\n"), key=is_hidden):
            lines += [_CUT] if is_cut else run
        for example in hidden:
            lines = [_blanked(line, example, cut, secrets) for line in lines]
        return "\n".join(lines)

    examples = tuple(e.model_copy(update={"quote": censored(e.quote)}) for e in visible)
    update = {"text": censored(reading.text), "examples": examples, "guesses": ()}
    return reading.model_copy(update=update)


def became(example: Example, sealed: Example) -> bool:
    """Whether they are one, though `sealed` may have gained imports, or code around its call."""
    code = (
        sealed.call.expression if "redirect_stdout" not in sealed.call.setup else sealed.call.setup
    )
    return example.quote == sealed.quote and example.call.expression in code


def _plain(line: str) -> str:
    return straighten(line).strip()


def _unquoted(line: str) -> str:
    return _plain(line).lstrip("> ")


def _quoted(examples: Sequence[Example]) -> set[str]:
    return {_plain(line) for example in examples for line in example.quote.split("\n")} - {""}


def _results(examples: Sequence[Example]) -> set[str]:
    return {example.expect.text.strip("'\"") for example in examples} - {""}


def _blanked(line: str, example: Example, cut: set[str], secrets: set[str]) -> str:
    for sentence in _quoted([example]) & cut:
        if sentence.count(" ") > 1:
            line = line.replace(sentence, _CUT)
    result = example.expect.text.strip("'\"")
    if result in secrets and result in line:
        arguments = re.findall(r"\w+", example.call.expression.partition("(")[2])
        if arguments and set(arguments) <= set(re.findall(r"\w+", line)):
            return re.sub(rf"(?<![\w.]){re.escape(result)}(?!\.?\w)", _CUT, line)
    return line
