"""Finds the texts that a scenario gives to the code, and leaves a gap where one stood."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.literals import delimiter_of
from traceback_probe.scenarios.material import Slot, slots
from traceback_probe.syntax.nodes import Function

TEXT = "__traceback_text__"  # stands for the literal that is swept
_STRUCTURED = re.compile(r"\w\W|\W\w|\W\W")  # more than a word
_LONGEST = 2000
_MOST_FORMS = 2


def forms_of(code: str, reaching: Sequence[int] | None) -> list[dict[str, str]]:
    """The longest texts that feed the steps `reaching`, or any call.

    Each has the `code` with `TEXT` in its place, and a `key` that is the same for tests which
    differ only in that text and in what they expect.
    """
    function = steps.function_in(code)
    if reaching is None:
        reaching = [
            n for n, (s, _) in enumerate(steps.steps_of(function.body)) if steps.calls_in(s)
        ]
    feeding = _feeding(function, reaching)
    found = [
        slot
        for slot in slots(function)
        if slot.step in feeding and isinstance(slot.value, str) and len(slot.value) <= _LONGEST
        if _STRUCTURED.search(slot.value) and not delimiter_of(slot.value)
    ]
    found.sort(key=lambda slot: -len(slot.value))
    return [_form(code, slot, feeding) for slot in found[:_MOST_FORMS]]


def _feeding(function: Function, reaching: Sequence[int]) -> set[int]:
    """Those steps, and the earlier ones that bind or use a name of theirs."""
    found, names = set[int](), set[str]()
    for number, (node, _) in reversed(list(enumerate(steps.steps_of(function.body)))):
        acts_on = steps.names_in(node) if steps.calls_in(node) else set()
        if number in reaching or names & (steps.names_in(node, ast.Store) | acts_on):
            found.add(number)
            names |= steps.names_in(node)
    return found


def _form(code: str, slot: Slot, feeding: set[int]) -> dict[str, str]:
    function = steps.function_in(code)
    steps.replace(function, list(ast.walk(function))[slot.number], steps.expression(TEXT))
    found = steps.steps_of(function.body)
    key = "\n".join(steps.text_of(found[number][0]) for number in sorted(feeding))
    return {"text": slot.value, "code": steps.text_of(function), "key": key}
