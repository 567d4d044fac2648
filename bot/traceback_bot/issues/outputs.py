"""Shares a block of output among the steps of the script above it."""

import re

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.cues import Release
from traceback_bot.issues.expectations import from_output
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import Timeline, watch
from traceback_bot.issues.tracebacks import Crash, crash_in

_SHELL = re.compile(r"(\(\w+\) )?(\S*[$%] |PS .*> |[A-Z]:\\.*>)(python|py|uv|pytest|\./)|\$ ?$")
_LONGEST_VERSION = 20


def observe_output(text: str, timeline: Timeline) -> None:
    steps = timeline.candidates()
    if not steps:
        return
    text = _without_shell(text)
    crash = crash_in(text)
    if crash is None:
        for step, part in shared(text, steps):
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


def expect_output(text: str, timeline: Timeline) -> None:
    steps = timeline.candidates()
    text = _without_shell(text)
    crash = crash_in(text)
    wrong = [step for step in steps if step.goes_wrong] or steps
    if crash and crash.exception and len(wrong) == 1:
        timeline.expect(wrong[0], Expectation(kind="raises", text=crash.exception, bare=True))
    elif not crash:
        only_the_culprit = [(wrong[0], text)] if len(wrong) == 1 and "\n" not in text else []
        for step, part in shared(text, steps) or only_the_culprit:
            timeline.expect(step, from_output(step.unlabelled(part), step))
            step.quotes = [*step.quotes, *part.split("\n")]


def output_of_a_release(text: str, release: Release, timeline: Timeline) -> None:
    """A crash is never what was wanted, and a mere version number may be today's."""
    if release == "some" or crash_in(text):
        observe_output(text, timeline)
    if not crash_in(text):
        for step, part in shared(_without_shell(text), timeline.candidates()):
            timeline.other_releases.append((step, step.unlabelled(part), release))


def _without_shell(text: str) -> str:
    return "\n".join(row.rstrip() for row in text.split("\n") if not _SHELL.match(row)).strip("\n")


def shared(text: str, steps: list[Step]) -> list[tuple[Step, str]]:
    rows = text.split("\n")
    if len(rows) != len(steps) > 1 and steps[0].shows_a_version:
        has_it = (
            bool(re.search(r"\d\.\d", rows[0])) and len(rows[0]) < _LONGEST_VERSION and rows[1:]
        )
        return shared("\n".join(rows[1:]) if has_it else text, steps[1:])
    if len(steps) == 1 and text:
        return [(steps[0], text)]
    return list(zip(steps, rows, strict=True)) if len(rows) == len(steps) else []


def _culprit(crash: Crash, printed: int, results: list[Step], timeline: Timeline) -> Step | None:
    """By the line that the traceback quotes; or else by how much was printed before it."""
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
