"""What speaks for a patch from the search, beyond the example that it was fitted to.

Where the evidence does not reach as far as the patch does, a person is asked about one call.
"""

import ast
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.running import Input
from traceback_bot.calls.witness import Witness
from traceback_bot.domain.finding import Dispute, Drift
from traceback_bot.domain.patch import Patch
from traceback_bot.issues.snippets import parse, unparse
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.held_out.doubts import CODE_TOKEN
from traceback_bot.verify.held_out.drift import RedTests, as_row
from traceback_bot.verify.regression import with_doctests
from traceback_bot.verify.reproduced import hang_timeout
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_EDGES = ({"<", "<="}, {">", ">="})


def open_question(
    comparison: Comparison, change: ChangeToCheck, red: RedTests, beyond: Drift | None
) -> Dispute | None:
    """The question that the patch needs answered, if any. `beyond` is a call that it changes."""
    if found := _changed_default(comparison, red):
        option, witness = found
        why = f"Every example passes `{option}`, but the patch also changes calls without it."
        return _question(why, as_row(witness))
    if beyond and not _is_supported(comparison, change, red):
        return _question("Only the reported example speaks for this patch.", beyond)
    return None


def _question(why: str, row: Drift) -> Dispute:
    return Dispute(
        call=row.call,
        ours=row.after,
        theirs=row.before,
        rival="",
        question=(
            f"{why} What should `{row.call}` give?"
            f" With the patch: {row.after}. Today: {row.before}."
        ),
        snippet=f"{row.call} == ...",
    )


def without_new_conditions(workspace: Workspace, change: ChangeToCheck) -> list[Patch]:
    """The patch without a condition that it adds, wherever the tests still pass. These are rivals.

    A guard may merely fit the example, and leave the fault in place for all that it turns away.
    """
    old, new = (
        [
            each
            for each in mutants(workspace, side, change.files)
            if each.operator == "condition_removed" and each.replacement in ("True", "False")
        ]
        for side in (change.before, change.after)
    )
    if len(new) <= len(old):
        return []
    brought = Counter((m.function, m.original) for m in new)
    brought -= Counter((m.function, m.original) for m in old)
    forced = [Patch.of(m.edit) for m in new if (m.function, m.original) in brought]
    engine = open_engine(workspace, change.after, change.baseline)
    ours = Patch(edits=change.after.edits[len(change.before.edits) :])
    return [ours + each for each in forced if engine.run(each).outcome == "passed"]


def _changed_default(comparison: Comparison, red: RedTests) -> tuple[str, Witness] | None:
    """An option that all the evidence passes, and a call that the patch changes without it.

    If `parse(text, lenient=True)` ignores its option, then making every call lenient meets the
    report, and each test of that option too. None of them speaks for `parse(text)`.
    """
    seeds, pair = comparison.seeds, comparison.pair
    changed = {each.input: each for each in comparison.differences}
    tested = (call for test in red.repaired for call in seeds.by_test.get(test, ()))
    evidence = [changed[each] for each in (*seeds.examples, *tested) if each in changed]
    if not evidence:
        return None
    first = evidence[0]
    for option in sorted(set.intersection(*(_options(each.input) for each in evidence))):
        found = pair.confirm(_without(option, first.input))
        is_alike = found and found.b.describe(first.view) == first.results[1]
        if found and is_alike and pair.holds_with_other_hashes(found):
            return option, found
    return None


def _options(call: Input) -> set[str]:
    nodes = ast.walk(parse(call.source) or ast.Pass())
    return {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}


def _without(option: str, call: Input) -> Input:
    def dropped(code: str) -> str:
        if (tree := parse(code)) is None:
            return code
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                node.keywords = [each for each in node.keywords if each.arg != option]
        return unparse(tree)

    return Input(dropped(call.setup), dropped(call.expression))


def _is_supported(comparison: Comparison, change: ChangeToCheck, red: RedTests) -> bool:
    """Whether more than the reported example speaks for a patch from the search.

    Among thousands of small edits, some meet any one example by accident. Such an edit is unlikely
    to also mend a test, a doctest or an example that the search was not aiming at. Where there is
    none, a person's answer about another call makes one.
    """
    workspace, seeds = comparison.workspace, comparison.seeds
    mended = (seeds.by_test.get(test, ()) for test in red.repaired if test not in change.tests)
    # A doctest of the reported call is among the seeds as the example.
    of_doctests = set(seeds.written).difference(*seeds.by_test.values()).union(seeds.examples)
    first = [case.call for case in change.shown[:1]]
    answers = [case for case in change.shown if case.origin == "answer" and case.call not in first]
    return (
        any(not _repeat_the_report(comparison, calls) for calls in mended)
        or any(case.symptom and case.expect.asserts_result for case in (*change.sealed, *answers))
        or _only_moves_an_edge(workspace, change)
        or (not _repeat_the_report(comparison, of_doctests) and _mends_a_doctest(workspace, change))
    )


def _repeat_the_report(comparison: Comparison, calls: Iterable[Input]) -> bool:
    """Whether all that the patch changes among some calls have the values of the reported one.

    Reports are often copied from a test or a doctest, which is then no second witness.
    """
    changed = {each.input for each in comparison.differences}
    values = {
        each.literals
        for each in calls
        if each in changed or each not in comparison.explorer.outcomes
    }
    return bool(values) and values <= {each.literals for each in comparison.seeds.examples[:1]}


def _only_moves_an_edge(workspace: Versions, change: ChangeToCheck) -> bool:
    """Whether it only turns `>` into `>=` or the like, at the value that the example settles."""
    swaps, sides = [], (change.before, change.after)
    for file in change.files:
        old, new = ((workspace.read(file, side) or "").splitlines() for side in sides)
        for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            was, now = (CODE_TOKEN.findall("\n".join(lines)) for lines in (old[a:b], new[c:d]))
            if kind != "equal" and len(was) != len(now):
                return False
            swaps += [{one, other} for one, other in zip(was, now, strict=True) if one != other]
    return len(swaps) == 1 and swaps[0] in _EDGES


def _mends_a_doctest(workspace: Workspace, change: ChangeToCheck) -> bool:
    if not (modules := with_doctests(workspace, change.before, change.files)):
        return False
    limit = hang_timeout(change.baseline)
    old, new = (
        run_suite(workspace, side, tests=(), doctests=modules, timeout=limit)
        for side in (change.before, change.after)
    )
    return any(test in old.failed for test in new.passed)
