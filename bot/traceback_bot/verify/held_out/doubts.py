"""Signs that a change is wrong, when nothing shows it outright."""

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
from traceback_bot.testrun import open_engine
from traceback_bot.testrun.branches import suspect_condition
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.workspace.syntax import changed_functions, outline
from traceback_bot.workspace.workspace import Workspace

# Finds a change that leads the example around the faulty line instead of mending it.

_INPUTS = 150
_TRACED_SECONDS = 1

Place = tuple[str, int]


def bypassed_line(comparison: Comparison, baseline: Baseline, failing: Sequence[str]) -> str | None:
    """A line that the failing example ran, that is still there, and that nothing vouches for.

    A generated input vouches for it only by running it on both sides of the change: turning a
    condition round saves the example by sending all other inputs to the fault. Nothing
    vouches for a line that one of the `failing` tests runs.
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


def _runs(version: Version, inputs: list[Input]) -> list[set[Place]]:
    outcomes = version.run(inputs, lines=True, seconds=_TRACED_SECONDS, max_hangs=1)
    return [set(outcome.lines) for outcome in outcomes]


def _lines_run(version: Version, inputs: list[Input]) -> set[Place]:
    return {place for lines in _runs(version, inputs) for place in lines}


def _moved_lines(before: Version, after: Version, files: set[str]) -> dict[Place, Place]:
    """Where each line is now, leaving out the ones that changed."""
    found: dict[Place, Place] = {}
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


# Finds a copy of the repaired code that the repair left as it was.

_PROSE = re.compile(r'(?s)""".*?"""|\'\'\'.*?\'\'\'|(?<!\S)#[^\n]*')
_TOKEN = re.compile(r"\w+|[<>=!]=|\S")
_FEWEST_TOKENS, _MOST_TOKENS = 15, 2000  # shorter bodies are alike by chance
_ALIKE = 0.85


def unrepaired_twin(
    workspace: Workspace, before: Patch, after: Patch, files: Sequence[str]
) -> str | None:
    """A function of the same name, such as an override, that is nearer the old code than the new.

    Inputs stay near those that reach the change, so they seldom find the same fault in a copy.
    """
    repaired = {(d.file, d.qualname): d for d in changed_functions(workspace, before, after, files)}
    for old in changed_functions(workspace, after, before, files):
        new, was = repaired.get((old.file, old.qualname)), _code(workspace, before, old)
        if new is None or not _FEWEST_TOKENS <= len(was) <= _MOST_TOKENS:
            continue
        for twin in _namesakes(workspace, after, old.name):
            if (twin.file, twin.qualname) in repaired:
                continue
            code = _code(workspace, after, twin)
            likeness = _likeness(code, was)
            if likeness >= _ALIKE and likeness > _likeness(code, _code(workspace, after, new)):
                return (
                    f"{twin.qualname} ({twin.file}:{twin.line}) is a near copy of the old"
                    f" {old.qualname}, and may have the same fault."
                )
    return None


def _namesakes(workspace: Workspace, patch: Patch, name: str) -> Iterator[Definition]:
    for file in workspace.source_files(patch):
        if file.endswith(".py") and f"def {name}(" in (workspace.read(file, patch) or ""):
            yield from (
                each for each in outline(workspace, file, patch).functions if each.name == name
            )


def _code(workspace: Workspace, patch: Patch, function: Definition) -> list[str]:
    lines = split_lines(workspace.read(function.file, patch) or "")
    body = "\n".join(lines[function.body_line - 1 : function.end_line])
    return _TOKEN.findall(_PROSE.sub("", body))


def _likeness(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


# Code that recognises the example or the test run.


@dataclass(frozen=True)
class SpecialCasing:
    failures: tuple[HeldOutFailure, ...]
    doubts: tuple[str, ...]  # a keyword or a small count may be a rule, and not a trick


def find_special_casing(
    workspace: Workspace,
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
        for line, certain, what in workspace.ask(
            "calls.special_cases",
            old=workspace.read(file, before) or "",
            text=workspace.read(file, after) or "",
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


_FEW_INPUTS = 10
_NEARLY_ALL = 0.9


def find_doubts(
    comparison: Comparison, tests: Sequence[str], baseline: Baseline, red: RedTests
) -> tuple[str, ...]:
    found = (
        _one_answer(comparison, repairs=bool(red.repaired)),
        _fault_in_the_condition(comparison, tests, baseline),
        bypassed_line(comparison, baseline, red.still_failing),
    )
    return tuple(doubt for doubt in found if doubt)


def _fault_in_the_condition(
    comparison: Comparison, tests: Sequence[str], baseline: Baseline
) -> str | None:
    workspace, pair, targets = comparison.workspace, comparison.pair, comparison.targets.all
    if len(targets) != 1 or not comparison.seeds.reported:
        return None
    engine, file = open_engine(workspace, pair.a.patch, baseline), targets[0].function.file
    if line := suspect_condition(
        workspace, engine, tests, file, workspace.read(file, pair.b.patch) or ""
    ):
        return f"The change may only make up for a fault in the condition at {file}:{line}."
    return None


def _one_answer(comparison: Comparison, repairs: bool) -> str | None:
    """An easy answer such as True or [] is met by a change that gives it for everything.

    One branch may rightly have one answer. If the project's own tests bear that out, the rest of
    the function counts too.
    """
    explorer = comparison.explorer
    entering = explorer.reaching([target.entry for target in comparison.targets.all])
    inputs = entering if repairs else list(comparison.results)
    seen = (explorer.outcomes[each] for each in inputs if not each.odd)
    plain = [new for new in seen if not new.crashed]
    changed = [each.b for each in comparison.differences if not each.input.odd]
    reported = set(comparison.seeds.reported)
    for answer in (each.b for each in comparison.differences if each.input in reported):
        share = min(_share_like(answer, changed), _share_like(answer, plain))
        if len(changed) >= _FEW_INPUTS and share >= _NEARLY_ALL:
            return f"Nearly every input now has the example's outcome: {answer.describe():.100}."
    return None


def _share_like(answer: Outcome, outcomes: list[Outcome]) -> float:
    """An object with no repr of its own has the same text whatever it holds, so views count too."""
    like = sum(_gist(each) == _gist(answer) for each in outcomes)
    return like / max(1, len(outcomes))


def _gist(outcome: Outcome) -> tuple[object, ...]:
    views = {view: seen for view, seen in outcome.views.items() if RESULT in view}
    return outcome.exception, outcome.text, views


def same_crash(comparison: Comparison) -> str | None:
    """The reported crash, still there on other inputs: the change steps around its cause."""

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
        if not each.odd and new.crashed and site(old) in reported
        if (new.exception, new.message) == (old.exception, old.message)
    ]
    if not left:
        return None
    smallest = min(left, key=lambda each: each.size)
    result = comparison.results[smallest][1].describe()
    return f"The reported crash is still there: `{call_text(smallest.call)}` {result:.200}."
