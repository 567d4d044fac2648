"""Decides which unused examples a person has settled.

An answer settles one by saying `drop` and naming it, or by giving it again, corrected. This goes
by the texts alone, because on GitHub each answer starts a new run that does not know what the last
one asked.
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from traceback_bot.domain.ticket import Drop, Example, Reading, Unused
from traceback_bot.issues.snippets import operand

_DROP = re.compile(r"(?i)\s*`?drop(?::?\s+(?![\s=])(.*)|\W*)")
_ALIKE = 0.75


def split_drops(answer: str) -> tuple[str, list[str]]:
    """The answer without its `drop` lines, and what each of those names."""
    lines = [(line, _DROP.fullmatch(line)) for line in answer.split("\n")]
    is_code = re.compile(r"\s*drop\(").match
    rest = [line for line, drop in lines if not drop or is_code(line)]
    names = [(drop[1] or "").strip() for line, drop in lines if drop and not is_code(line)]
    return "\n".join(rest), names


def as_unused(example: Example, why: str, snippet: str = "") -> Unused:
    call, expect = example.call.expression, example.expect
    text = {
        "holds": call,
        "finishes": call,
        "raises": f"{call} raises {expect.text}",
        "prints": f"{call} prints {expect.text}",
        "value": f"{operand(call)} == {expect.text}",
    }[expect.kind]
    call, result = _call_and_result(example)
    return Unused(text=text, why=why, call=call, result=result, snippet=snippet, turn=example.turn)


def unsettled(unused: Iterable[Unused], reading: Reading) -> tuple[Unused, ...]:
    """Those that no later answer drops or corrects. An example corrects one at most."""
    distinct = {(_bare(each.text), each.turn): each for each in unused}.values()
    left = [each for each in distinct if not any(drops(drop, each) for drop in reading.drops)]
    for answer in reading.examples:
        scores = {each: _agreement(answer, each) for each in left if each.turn < answer.turn}
        if any(scores.values()):
            left.remove(max(scores, key=scores.__getitem__))
    return tuple(left)


def drops(drop: Drop, unused: Unused) -> bool:
    """It may name the call or the whole example, and end in `…` as a long one is shown."""
    name, known = _bare(drop.name), (_bare(unused.text), _bare(unused.call))
    start = name.removesuffix("…")
    names_it = name in known or (start != name and any(text.startswith(start) for text in known))
    return bool(start) and names_it and unused.turn < drop.turn


def _agreement(answer: Example, unused: Unused) -> int:
    """In how many of function, arguments and result they agree; 0 unless it is a correction."""
    call, result = _call_and_result(answer)
    (name, arguments), (old_name, old_arguments) = _parts(call), _parts(unused.call)
    same_name, same_arguments = name == old_name, arguments == old_arguments
    same_result = _bare(result) == _bare(unused.result) != ""
    near_name = SequenceMatcher(None, name[:200], old_name[:200]).ratio() >= _ALIKE
    corrects = (
        (near_name and same_arguments)
        or (same_name and same_result)
        or (same_arguments and same_result and arguments)
    )
    return 1 + same_name + same_arguments + same_result if corrects and unused.call else 0


def _call_and_result(example: Example) -> tuple[str, str]:
    if example.expect.kind != "holds":
        return example.call.expression, example.expect.text
    call, _, result = example.call.expression.partition("==")
    return call.strip(), result.strip()


def _parts(call: str) -> tuple[str, str]:
    """The function's own name, and the arguments. The call need not parse."""
    function, _, arguments = call.partition("(")
    return _bare(function.rpartition(".")[2]), re.sub(r"[()\[\]{},]", "", _bare(arguments))


def _bare(text: str) -> str:
    """Without what a shell, Markdown or a formatter may change."""
    return re.sub(r"""^[\s`]*assert\s|[\s`'"]""", "", text)
