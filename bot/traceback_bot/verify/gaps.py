"""Settles surviving mutants: by a gap test that is fit to keep, or as possibly equivalent.

A possibly equivalent survivor counts towards Verified, so a search that found no difference must
have had a fair chance. All of these must hold:

- Hundreds of direct calls evaluated the mutated expression, and none showed any difference.
- It moves a limit by one, since the calls aim at boundaries. A removed condition or another string
  may matter only under a locale or a setting that no input has.
- It is in a module's own function. One call cannot speak for a method, a closure or a function that
  sets a global, whose result depends on earlier calls, and whose effect may show later.
- It does not run on import. That a function was called does not show that it used a default or a
  table's entry.
- It is in a decision, such as a comparison or a `max`, and some input put that to the test. Nothing
  steers the calls towards any other number, such as the count in `text.replace(old, new, 1)`.
- Reversing that decision changes some input's result, so the inputs can see what it decides.
- If its line has other mutants, one of them was told from the real code.
- No varied test tells it apart, since those have the fixtures and the settings that the calls lack.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from traceback_bot.calls.survivors import InputSearch
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.scenarios.survivors import ScenarioSearch, scenario_searches
from traceback_bot.scenarios.witness import repeats
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.tasks import side_by_side
from traceback_bot.verify.reproduced import describe, hang_timeout
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.workspace.syntax import outline
from traceback_bot.workspace.workspace import Workspace

_LEADS = 5
_SETS_A_GLOBAL = re.compile(r"^\s+global\s", re.MULTILINE)


def unsound_tests(
    workspace: Workspace, patch: Patch, tests: Sequence[str], baseline: Baseline
) -> dict[str, str]:
    """The gap tests that are not fit to keep, each with the reason. `patch` holds them.

    A test must pass in any order, leave the other tests passing, and not read the code's text.
    """
    aside, limit = [entry.test for entry in baseline.set_aside], hang_timeout(baseline)
    backwards, in_suite = side_by_side(
        workspace,
        lambda: run_suite(workspace, patch, tests[::-1], timeout=limit),
        lambda: run_suite(workspace, patch, skip=aside, timeout=limit),
    )
    faults = {}
    for test in tests:
        if inspect_tests(workspace, patch, [test]).reads_source:
            faults[test] = "It reads the code's text; it must check behaviour."
        for run in (backwards, in_suite):
            cases = [case for case in run.outcomes if case == test or case.startswith(f"{test}[")]
            for case in cases or [test]:
                if run.outcomes.get(case) != "passed":
                    faults[test] = f"It does not pass on the code as it is: {describe(run, case)}"
    failing = [t for t in baseline.passed if in_suite.outcomes.get(t) in ("failed", "error")]
    if failing and not faults:
        faults = dict.fromkeys(tests, f"With the new tests, {failing[0]} no longer passes.")
    return faults


def mark_equivalents(
    workspace: Workspace,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    examples: Sequence[Example] = (),
    caught: Sequence[Mutant] = (),
) -> tuple[Mutant, ...]:
    """The same mutants, with `inputs_reached` and `possibly_equivalent` set on those missed.

    Any difference in a call rules one out, even if it does not repeat. `caught` are the audit's
    other mutants.
    """
    missed = [mutant for mutant in mutants if mutant.missed]
    if not workspace.may_run_generated or not missed:
        return tuple(mutants)
    plain = {file: _plain_lines(workspace, patch, file) for file in {each.file for each in missed}}
    hopeful = [m for m in missed if m.is_off_by_one and m.line in plain[m.file]]
    input_search, found = InputSearch(workspace, patch, missed, baseline, examples), {}
    for done, mutant in enumerate(missed):
        workspace.progress(done, len(missed), mutant.function)
        found[mutant] = input_search.search(mutant)
    reached = {
        m: 0 if each.differences or m.import_time else each.reached for m, each in found.items()
    }
    blind = _blind_lines(missed, [*caught, *(m for m in missed if found[m].differences)])
    excused = [
        mutant
        for mutant in hopeful
        if reached[mutant] >= HUNDREDS and not found[mutant].untried
        if (mutant.file, mutant.line) not in blind
    ]
    reached |= dict.fromkeys(
        _told_by_tests(scenario_searches(workspace, patch, excused, baseline, examples)), 0
    )
    return tuple(
        mutant.model_copy(
            update={
                "inputs_reached": reached[mutant],
                "possibly_equivalent": mutant in excused and reached[mutant] > 0,
            }
        )
        if mutant in reached
        else mutant
        for mutant in mutants
    )


def _told_by_tests(searches: Iterable[ScenarioSearch]) -> Iterator[Mutant]:
    """The mutants that some varied test tells from the real code."""
    for search in searches:
        for mutant in search.mutants:
            with search.of(mutant) as (mutated, differences):
                # Scenarios share a process at first, so a difference may come from an earlier one.
                is_told = any(repeats(mutated, each) for each in islice(differences, _LEADS))
            if is_told:
                yield mutant


def _blind_lines(missed: Sequence[Mutant], told: Sequence[Mutant]) -> set[tuple[str, int]]:
    """Lines with several mutants of which none was told apart: nothing shows what they do."""
    counts = Counter((mutant.file, mutant.line) for mutant in missed)
    several = {line for line, count in counts.items() if count > 1}
    return several - {(mutant.file, mutant.line) for mutant in told}


def _plain_lines(workspace: Workspace, patch: Patch, file: str) -> set[int]:
    """The lines of a module's own functions, but for what is defined in them."""
    text, lines = workspace.read(file, patch) or "", set[int]()
    for each in outline(workspace, file, patch).definitions:
        is_plain = each.kind == "function" and "." not in each.qualname
        if is_plain and not _SETS_A_GLOBAL.search(text[each.start : each.end]):
            lines.update(each.lines)
        else:
            lines.difference_update(each.lines)
    return lines
