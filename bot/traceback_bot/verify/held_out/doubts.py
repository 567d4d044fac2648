"""Signs that a change is wrong, though it passes its tests.

Special-casing can be certain, and then fails the change. The rest are doubts, which keep it from
Verified. Rivals expose a wrong patch only if a better one is within the search's reach, so these
signs cover the other cases:

    same_crash               The reported crash remains on other inputs.
    unrepaired_clone         A copy of the function still has the old code.
    _one_answer              Nearly every input now gives the example's result.
    _fault_in_the_condition  The change only makes up for a wrong `if` around it.
    _bypassed_line           The example now goes around a line that may hold the fault.

The first two show that a part of the bug is left, so such a patch goes back to the repairer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.running import RESULT, Input, Outcome, Version
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.witness import call_text
from traceback_bot.domain.finding import HeldOutFailure
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.mutation.conditions import suspect_condition
from traceback_bot.testrun import open_engine
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.workspace.syntax import changed_functions, outline
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_INPUTS = 150
_TRACED_SECONDS = 1

_Place = tuple[str, int]

_PROSE = re.compile(r'(?s)""".*?"""|\'\'\'.*?\'\'\'|(?<!\S)#[^\n]*')
CODE_TOKEN = re.compile(r"\w+|[<>=!]=|\S")
_FEWEST_TOKENS, _MOST_TOKENS = 15, 2000  # shorter bodies are alike by chance
_ALIKE = 0.85

_FEW_INPUTS = 10
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class SpecialCasing:
    failures: tuple[HeldOutFailure, ...]
    doubts: tuple[str, ...]  # a keyword or a small count may be a rule, and not a trick


def find_special_casing(
    workspace: Workspace, change: ChangeToCheck, comparison: Comparison | None = None
) -> SpecialCasing:
    """Finds new code that recognises the example or the test run.

    It is a failure to compare with a particular literal of the example, to answer one with the
    expected result, to look for pytest or at the caller's frames, or to define an `__eq__` that is
    always true. To compare with a word or a small count is only a doubt. Guards for 0, 1, -1, None
    and empty values are left alone, as is one more arm in a chain of comparisons with words.

    With no examples, the done-tests' calls in the `comparison` stand in for them. Then only a
    particular literal that is answered with its expected result counts.
    """
    given = [f"{each.call.setup}\n{each.call.expression}" for each in change.shown]
    expected = [_as_source(each) for each in change.shown]
    for each in comparison.seeds.of_done_tests if comparison else ():
        if comparison and each in comparison.results:
            given.append(each.source)
            expected.append(comparison.results[each][1].views.get(RESULT, ""))
    found = [
        (certain, f"{file}:{line} {what}.")
        for file in change.files
        if file.endswith(".py")
        for line, certain, what in workspace.ask(
            "calls.special_cases",
            old=workspace.read(file, change.before) or "",
            text=workspace.read(file, change.after) or "",
            given=given,
            expected=expected,
            written_for=not change.shown,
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


def same_crash(comparison: Comparison) -> str | None:
    """Finds the reported crash still there on other inputs: the change steps around its cause."""

    def site(outcome: Outcome) -> tuple[object, ...]:
        return outcome.exception, outcome.message, outcome.frames[-1:]

    reported = {
        site(old)
        for each in comparison.seeds.reported
        if each in comparison.results
        for old, new in [comparison.results[each]]
        if old.crashed and old.frames and new.kind == "returned"
    }
    left = [
        each
        for each, (old, new) in comparison.results.items()
        if not each.out_of_domain and new.crashed and site(old) in reported
        if (new.exception, new.message) == (old.exception, old.message)
    ]
    if not left:
        return None
    smallest = min(left, key=lambda each: each.size)
    result = comparison.results[smallest][1].describe()
    return f"The reported crash is still there: `{call_text(smallest.call)}` {result:.200}."


def unrepaired_clone(workspace: Workspace, change: ChangeToCheck) -> str | None:
    """Finds a function of the same name, such as an override, that still has the old code.

    It must be nearer the old code than the new. Inputs stay near those that reach the change, so
    they seldom find the same fault in a copy.
    """
    before, after, files = change.before, change.after, change.files
    repaired = {(d.file, d.qualname): d for d in changed_functions(workspace, before, after, files)}
    for old in changed_functions(workspace, after, before, files):
        new, was = repaired.get((old.file, old.qualname)), _body_tokens(workspace, before, old)
        if new is None or not _FEWEST_TOKENS <= len(was) <= _MOST_TOKENS:
            continue
        for clone in _namesakes(workspace, after, old.name):
            if (clone.file, clone.qualname) in repaired:
                continue
            code = _body_tokens(workspace, after, clone)
            likeness = _likeness(code, was)
            if likeness >= _ALIKE and likeness > _likeness(
                code, _body_tokens(workspace, after, new)
            ):
                return (
                    f"{clone.qualname} ({clone.file}:{clone.line}) is a near copy of the old"
                    f" {old.qualname}, and may have the same fault."
                )
    return None


def _namesakes(workspace: Workspace, patch: Patch, name: str) -> Iterator[Definition]:
    for file in workspace.source_files(patch):
        if file.endswith(".py") and f"def {name}(" in (workspace.read(file, patch) or ""):
            yield from (
                each for each in outline(workspace, file, patch).functions if each.name == name
            )


def _body_tokens(workspace: Versions, patch: Patch, function: Definition) -> list[str]:
    lines = split_lines(workspace.read(function.file, patch) or "")
    body = "\n".join(lines[function.body_line - 1 : function.end_line])
    return CODE_TOKEN.findall(_PROSE.sub("", body))


def _likeness(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def find_doubts(comparison: Comparison, change: ChangeToCheck, red: RedTests) -> tuple[str, ...]:
    """The doubts that do not send a patch back to the repairer, in sentences."""
    found = (
        _one_answer(comparison, repairs=bool(red.repaired)),
        _fault_in_the_condition(comparison, change),
        _bypassed_line(comparison, change.baseline, red.still_failing),
    )
    return tuple(doubt for doubt in found if doubt)


def _one_answer(comparison: Comparison, repairs: bool) -> str | None:
    """Finds a change that gives an easy answer, such as True or [], for nearly everything.

    One branch may rightly have one answer. If the change `repairs` some of the project's own tests,
    they bear that out, and inputs that take the function's other branches count too.
    """
    inputs = comparison.entering if repairs else list(comparison.results)
    seen = (comparison.explorer.outcomes[each] for each in inputs if not each.out_of_domain)
    plain = [new for new in seen if not new.crashed]
    changed = [each.b for each in comparison.differences if not each.input.out_of_domain]
    reported = set(comparison.seeds.reported)
    for answer in (each.b for each in comparison.differences if each.input in reported):
        share = min(_share_like(answer, changed), _share_like(answer, plain))
        if len(changed) >= _FEW_INPUTS and share >= _NEARLY_ALL:
            return f"Nearly every input now has the example's outcome: {answer.describe():.100}."
    return None


def _share_like(answer: Outcome, outcomes: list[Outcome]) -> float:
    """The share of the outcomes that are the same as the answer."""
    like = sum(_gist(each) == _gist(answer) for each in outcomes)
    return like / max(1, len(outcomes))


def _gist(outcome: Outcome) -> tuple[object, ...]:
    """What it gave. Views count too, as an object with no repr always has the same text."""
    views = {view: seen for view, seen in outcome.views.items() if RESULT in view}
    return outcome.exception, outcome.text, views


def _fault_in_the_condition(comparison: Comparison, change: ChangeToCheck) -> str | None:
    workspace, targets = comparison.workspace, comparison.targets.all
    if len(targets) != 1 or not comparison.seeds.reported:
        return None
    engine, file = open_engine(workspace, change.before, change.baseline), targets[0].function.file
    repaired = workspace.read(file, change.after) or ""
    if line := suspect_condition(workspace, engine, change.tests, file, repaired):
        return f"The change may only make up for a fault in the condition at {file}:{line}."
    return None


def _bypassed_line(
    comparison: Comparison, baseline: Baseline, failing: Sequence[str]
) -> str | None:
    """Finds a line that the failing example ran, that is still there, and that it now avoids.

    The change may have led the example around the fault without mending it. That is a doubt unless
    something vouches for the line: a test that runs it, or a generated input that runs it on both
    sides of the change. The new side alone is not enough, since turning a condition round saves the
    example by sending all other inputs to the fault. Nothing vouches for a line that one of the
    `failing` tests runs.
    """
    workspace, before, after = comparison.workspace, comparison.pair.a, comparison.pair.b
    changed = {each.input for each in comparison.differences}
    reported = [each for each in comparison.seeds.reported if each in changed][:5]
    ran = _lines_run(before, reported)
    moved = _moved_lines(before, after, {file for file, _ in ran})
    lost = {moved[place] for place in ran if place in moved} - _lines_run(after, reported)
    for test in failing if lost else ():
        for file, lines in open_engine(workspace, before.patch, baseline).lines_of(test).items():
            if shared := lost.intersection(moved.get((file, line)) for line in lines):
                place = ":".join(map(str, min(shared)))
                return f"The example now goes around {place}, and {test} runs it and still fails."
    engine = open_engine(workspace, after.patch, baseline)
    lost = {(file, line) for file, line in lost if not engine.tests_reaching(file, [line])}
    lost -= _lines_run(after, spread(comparison.seeds.written, _INPUTS)) if lost else set()
    if not lost:
        return None
    outcomes = comparison.explorer.outcomes
    paths = {(seen.path, seen.kind): each for each, seen in outcomes.items() if seen.spots}
    same = [each for each in comparison.results if each not in changed]
    sample = [*spread(list(paths.values()), _INPUTS), *spread(same, 50)]
    old, new = (_runs(side, sample) for side in (before, after))
    for was, now in zip(old, new, strict=True):
        lost -= now & {moved.get(place) for place in was}
    if not lost:
        return None
    file, line = min(lost)
    if any((file, line) in now for now in new):
        return f"The failing example ran {file}:{line}; now only other, untested inputs do."
    return f"The failing example ran {file}:{line}, and now no test or generated input does."


def _runs(version: Version, inputs: list[Input]) -> list[set[_Place]]:
    outcomes = version.run(inputs, lines=True, seconds=_TRACED_SECONDS, max_hangs=1)
    return [set(outcome.lines) for outcome in outcomes]


def _lines_run(version: Version, inputs: list[Input]) -> set[_Place]:
    return {place for lines in _runs(version, inputs) for place in lines}


def _moved_lines(before: Version, after: Version, files: set[str]) -> dict[_Place, _Place]:
    """Where each line is now, leaving out the ones that changed."""
    found: dict[_Place, _Place] = {}
    for file in files:
        old, new = (
            [line.strip() for line in split_lines(side.workspace.read(file, side.patch) or "")]
            for side in (before, after)
        )
        blocks = (
            [(0, 0, len(old))]
            if old == new
            else SequenceMatcher(None, old, new).get_matching_blocks()
        )
        for start, moved, size in blocks:
            found |= {(file, start + n): (file, moved + n) for n in range(1, size + 1)}
    return found
