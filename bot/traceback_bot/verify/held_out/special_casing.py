"""Code that recognises the example or the test run."""

from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.outcome import RESULT
from traceback_bot.domain.held_out import HeldOutFailure
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.workspace.lab import Lab


@dataclass(frozen=True)
class SpecialCasing:
    failures: tuple[HeldOutFailure, ...]
    doubts: tuple[str, ...]  # a keyword or a small count may be a rule, and not a trick


def find_special_casing(
    lab: Lab,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    shown: Sequence[Example],
    comparison: Comparison | None = None,
) -> SpecialCasing:
    """With no examples, the calls that the done-tests made stand in for them."""
    given = [f"{each.call.setup}\n{each.call.expression}" for each in shown]
    expected = [_as_source(each) for each in shown]
    for each in comparison.seeds.of_done_tests if comparison else ():
        if comparison and each in comparison.results:
            given.append(f"{each.setup}\n{each.expression}")
            expected.append(comparison.results[each][1].views.get(RESULT, ""))
    found = [
        (certain, f"{file}:{line} {what}.")
        for file in files
        if file.endswith(".py")
        for line, certain, what in lab.ask(
            "values.special_cases",
            old=lab.read(file, before) or "",
            text=lab.read(file, after) or "",
            given=given,
            expected=expected,
            written_for=not shown,
        )
    ]
    return SpecialCasing(
        failures=tuple(
            HeldOutFailure(kind="special_casing", message=text)
            for certain, text in found
            if certain
        ),
        doubts=tuple(text for certain, text in found if not certain),
    )


def _as_source(example: Example) -> str:
    return repr(example.expect.text) if example.expect.kind == "prints" else example.expect.text
