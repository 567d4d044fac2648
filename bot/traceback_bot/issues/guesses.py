"""Results that a report may wish for without saying so plainly.

These are the unfenced lines under "Expected", and what another release gave. They are a last
resort, for a report that states no exact result, and only a real run can turn one into an example.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.domain.phrases import quoted
from traceback_bot.issues.blocks import HEADING
from traceback_bot.issues.cues import DESCRIBES, stance_of
from traceback_bot.issues.expectations import from_output, is_shown
from traceback_bot.issues.markdown import fences
from traceback_bot.issues.outputs import shared
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import Timeline

_LABEL = re.compile(
    r"[-*_ ]{0,4}(?P<label>[A-Za-z][\w ',/]{0,60}?)[*_]{0,2}:[*_]{0,2}(?P<rest> .*)?"
)
_MOST_LINES = 200
_MOST_SECTIONS = 100


@dataclass
class Section:
    """What stands under a label such as "Expected:", up to the next label or fence."""

    label: str
    text: str
    position: int | None = None  # how many blocks of code came before it


def guess_results(sections: Sequence[Section], timeline: Timeline) -> None:
    is_stated = any(step.expect and step.expect.asserts_result for step in timeline.steps)
    if not is_stated:
        _take_other_releases(timeline)
    for section in sections if len(sections) > 1 or not is_stated else ():
        steps = timeline.candidates(section.position)
        steps = [step for step in steps if step.goes_wrong] or steps
        if section.text and not any(step.expect for step in steps):
            for step, part in shared(section.text, steps):
                step.guess_lines(part)


def _take_other_releases(timeline: Timeline) -> None:
    """One that is said to work is the wish, if the report shows something else beside it."""
    for step, text, release in timeline.other_releases:
        today = _today(step, timeline)
        differs = today.symptom is not None or not (today.shown is None or is_shown(text, today))
        expect = from_output(text, step)
        if expect and differs and release == "works":
            timeline.expect(today, expect)
            today.quotes = [*today.quotes, *text.split("\n")]
        elif expect and (differs or release != "some" or _has_a_rival(today, timeline)):
            doubt = f"the report shows {quoted(text)} for another release, which may be wrong too"
            today.guesses.append((expect, doubt))


def _today(step: Step, timeline: Timeline) -> Step:
    """The step that repeats an older release's session, or else the step itself."""

    def setup(of: Step) -> set[str]:
        own = (each for each in timeline.steps if each.block == of.block)
        return {each.statement for each in own if not (each.is_import or each.is_watched)}

    twins = (
        other
        for other in reversed(timeline.steps)
        if other.key == step.key and other.block != step.block
        if not (setup(other) and setup(step)) or setup(other) == setup(step)
    )
    return next(twins, step)


def _has_a_rival(step: Step, timeline: Timeline) -> bool:
    return len({text for other, text, _ in timeline.other_releases if other.key == step.key}) > 1


def expected_sections(body: str) -> list[Section]:
    """One with code in it, or with plain words of a wish, has no text."""
    lines: list[str | None] = [*body.split("\n"), None]
    for fence in fences(body):
        lines[fence.start : fence.end] = [None] * (fence.end - fence.start)
    sections: list[Section] = []
    opened, rows = "", [""]
    for line in lines:
        label, rest = ("", "") if line is None else _label(line)
        if line is not None and not label:
            rows.append(line.rstrip())
            continue
        if stance_of(opened) == "expected":
            text = "\n".join(rows[:_MOST_LINES]).strip("\n")
            is_prose = "`" in text or DESCRIBES.search(text.partition("\n\n")[0])
            sections.append(Section(opened, "" if is_prose else text))
        opened, rows = label, [rest]
    return sections[:_MOST_SECTIONS]


def _label(line: str) -> tuple[str, str]:
    """The label that the line begins with, and what follows it. `name: Ada` is no label."""
    if heading := HEADING.fullmatch(line.strip()):
        return heading[heading.lastindex or 0], ""
    found = _LABEL.fullmatch(line.rstrip())
    if found and (
        stance_of(found["label"]) != "neutral" or (line[0].isupper() and not found["rest"])
    ):
        return found["label"], (found["rest"] or "").strip()
    return "", ""
