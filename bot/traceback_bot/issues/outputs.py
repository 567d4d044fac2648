"""Reads a report's output: which step printed what, and which results the report may wish for.

The unfenced lines under "Expected", and what another release gave, are only guesses at the wish.
They are a last resort, for a report that states no exact result, and only a real run can turn one
into an example.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.blocks import HEADING
from traceback_bot.issues.markdown import fences
from traceback_bot.issues.steps import Step
from traceback_bot.issues.targets import from_output, is_shown
from traceback_bot.issues.timeline import Timeline, watch
from traceback_bot.issues.tracebacks import Crash, crash_in
from traceback_bot.issues.words import DESCRIBES, Release, stance_of

_SHELL = re.compile(r"(\(\w+\) )?(\S*[$%] |PS .*> |[A-Z]:\\.*>)(python|py|uv|pytest|\./)|\$ ?$")
_LONGEST_VERSION = 20

_LABEL = re.compile(
    r"[-*_ ]{0,4}(?P<label>[A-Za-z][\w ',/]{0,60}?)[*_]{0,2}:[*_]{0,2}(?P<rest> .*)?"
)
_LONE_LABEL = re.compile(r"(Expected|Actual)( (?i:results?|output|behaviou?r))?")
_UNDERLINE = re.compile(r"\A\n*(-{3,}|={3,})\n")
_MOST_LINES = 200
_MOST_SECTIONS = 100


@dataclass
class Section:
    """What stands under a label such as "Expected:", up to the next label or fence."""

    label: str
    text: str
    position: int | None = None  # how many blocks of code came before it


def observe_output(text: str, timeline: Timeline) -> None:
    """Gives a block of output, or its traceback, to the steps of the script above it."""
    steps = timeline.candidates()
    if not steps:
        return
    text = _without_shell(text)
    crash = crash_in(text)
    if crash is None:
        for step, part in share_output(text, steps):
            if step.shown is None and step.symptom is None:
                step.show(part)
        return
    if any(step.symptom for step in steps):
        return
    rows = crash.printed.split("\n") if crash.printed else []
    printing = [step for step in steps if step.display != "nothing"]
    culprit = _culprit(crash, len(rows), steps, timeline)
    if culprit is None:
        return
    culprit.fail(crash.exception, crash.frames)
    if culprit in printing and printing.index(culprit) == len(rows):
        for step, row in zip(printing, rows, strict=False):
            step.show(row)


def _without_shell(text: str) -> str:
    return "\n".join(row.rstrip() for row in text.split("\n") if not _SHELL.match(row)).strip("\n")


def _culprit(crash: Crash, printed: int, results: list[Step], timeline: Timeline) -> Step | None:
    """Finds the step that crashed, by the line that the traceback quotes or by what was printed."""
    script = [step for step in timeline.steps if step.block == results[0].block]
    quoted = {frame.code.partition("  #")[0] for frame in crash.frames if frame.code}
    named = [
        step for step in script if step.source.split("\n")[0].partition("  #")[0].strip() in quoted
    ]
    outermost = crash.frames[0] if crash.frames else None
    if not named and outermost and outermost.function == "<module>" and not outermost.code:
        named = [step for step in script if outermost.line in step.lines]
    if not named:
        called = {frame.function for frame in crash.frames}
        named = [step for step in results if step.callee in called] or results
    turn = results[printed] if printed < len(results) else None
    if len(named) > 1:
        return turn if turn in named and printed else named[-1]
    if named[0].is_watched:
        return named[0]
    # The statement that crashed only prepares the result that the report is about.
    later = [step for step in results if script.index(step) > script.index(named[0])]
    if later:
        return later[0]
    return named[0] if watch(named[0]).expression else None


def expect_output(text: str, timeline: Timeline) -> None:
    """Makes a block of output the expectation of the steps above it."""
    steps = timeline.candidates()
    text = _without_shell(text)
    crash = crash_in(text)
    wrong = [step for step in steps if step.goes_wrong] or steps
    if crash and crash.exception and len(wrong) == 1:
        timeline.expect(wrong[0], Expectation(kind="raises", text=crash.exception, bare=True))
    elif not crash:
        only_the_culprit = [(wrong[0], text)] if len(wrong) == 1 and "\n" not in text else []
        for step, part in share_output(text, steps) or only_the_culprit:
            timeline.expect(step, from_output(step.unlabelled(part), step))
            step.quotes = [*step.quotes, *part.split("\n")]


def output_of_a_release(text: str, release: Release, timeline: Timeline) -> None:
    """Notes what another release gave.

    A crash is never what was wanted, and a mere version number may be today's.
    """
    if release == "some" or crash_in(text):
        observe_output(text, timeline)
    if not crash_in(text):
        for step, part in share_output(_without_shell(text), timeline.candidates()):
            timeline.other_releases.append((step, step.unlabelled(part), release))


def share_output(text: str, steps: list[Step]) -> list[tuple[Step, str]]:
    """Pairs each step with its part of the output: all of it for one step, or else a line each."""
    rows = text.split("\n")
    if len(rows) != len(steps) > 1 and steps[0].shows_a_version:
        has_it = (
            bool(re.search(r"\d\.\d", rows[0])) and len(rows[0]) < _LONGEST_VERSION and rows[1:]
        )
        return share_output("\n".join(rows[1:]) if has_it else text, steps[1:])
    if len(steps) == 1 and text:
        return [(steps[0], text)]
    return list(zip(steps, rows, strict=True)) if len(rows) == len(steps) else []


def expected_sections(body: str) -> list[Section]:
    """Finds what stands under each label such as "Expected:".

    A section with code in it, or with plain words of a wish, gets no text.
    """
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
            text = "\n".join(rows[:_MOST_LINES])
            text = (_UNDERLINE.sub("", text) if _LONE_LABEL.fullmatch(opened) else text).strip("\n")
            is_prose = "`" in text or DESCRIBES.search(text.partition("\n\n")[0])
            sections.append(Section(opened, "" if is_prose else text))
        opened, rows = label, [rest]
    return sections[:_MOST_SECTIONS]


def _label(line: str) -> tuple[str, str]:
    """The label that the line begins with, and what follows it. `name: Ada` is no label."""
    if heading := HEADING.fullmatch(line.strip()):
        return heading[heading.lastindex or 0], ""
    if _LONE_LABEL.fullmatch(line.strip()):
        return line.strip(), ""
    found = _LABEL.fullmatch(line.rstrip())
    if found and (
        stance_of(found["label"]) != "neutral" or (line[0].isupper() and not found["rest"])
    ):
        return found["label"], (found["rest"] or "").strip()
    return "", ""


def guess_results(sections: Sequence[Section], timeline: Timeline) -> None:
    """Gives steps their guesses, from other releases and from the lines under "Expected"."""
    is_stated = any(step.expect and step.expect.asserts_result for step in timeline.steps)
    if not is_stated:
        _take_other_releases(timeline)
    for section in sections if len(sections) > 1 or not is_stated else ():
        steps = timeline.candidates(section.position)
        steps = [step for step in steps if step.goes_wrong] or steps
        if section.text and not any(step.expect for step in steps):
            for step, part in share_output(section.text, steps):
                step.guess_lines(part)


def _take_other_releases(timeline: Timeline) -> None:
    """Takes the output of a release that is said to work as the wish, if today's output differs.

    Any other release's output is only a guess.
    """
    for step, text, release in timeline.other_releases:
        today = _today(step, timeline)
        differs = today.symptom is not None or not (today.shown is None or is_shown(text, today))
        expect = from_output(text, step)
        if expect and differs and release == "works":
            timeline.expect(today, expect)
            today.quotes = [*today.quotes, *text.split("\n")]
        elif expect and (
            differs or release != "some" or _differs_between_releases(today, timeline)
        ):
            doubt = f"the report shows {quoted(text)} for another release, which may be wrong too"
            today.guesses.append((expect, doubt))


def _today(step: Step, timeline: Timeline) -> Step:
    """The step that repeats an older release's session, or else the step itself."""

    def setup(of: Step) -> set[str]:
        own = (each for each in timeline.steps if each.block == of.block)
        return {each.statement for each in own if not (each.is_import or each.is_watched)}

    repeats = (
        other
        for other in reversed(timeline.steps)
        if other.key == step.key and other.block != step.block
        if not (setup(other) and setup(step)) or setup(other) == setup(step)
    )
    return next(repeats, step)


def _differs_between_releases(step: Step, timeline: Timeline) -> bool:
    return len({text for other, text, _ in timeline.other_releases if other.key == step.key}) > 1
