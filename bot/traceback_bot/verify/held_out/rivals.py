"""Questions that the tests leave open, about a patch that passes them.

A rival is another small patch that passes the same tests and meets the same examples. If a report
says that `fee(1)` should be 4, then `days * 2 + 1` can become `days * 2 + 2` or `days * 3 + 1`. The
two disagree on `fee(2)`, so a person must say whether that is 6 or 7.

Even with no rival, a patch from the search needs more than its one example: see `is_supported`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.calls.running import EXAMPLE_SECONDS, Input, Version, difference, meets
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.finding import Dispute, Drift
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.scenarios.records import is_same
from traceback_bot.testrun import run_suite
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.held_out.doubts import CODE_TOKEN
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.verify.regression import with_doctests
from traceback_bot.verify.reproduced import hang_timeout
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_INPUTS = 300
_SIZE_TOKEN = re.compile(r"\w+|[<>=!]=|//|\*\*|\S")  # here `//` and `**` are one token each
_LINE = re.compile(r"\S.*")

_EDGES = ({"<", "<="}, {">", ">="})

_MOST_DISPUTES = 3
_SHORT = 60


def find_disputes(
    comparison: Comparison, rivals: Sequence[Patch], known: Sequence[Example], red: RedTests
) -> tuple[tuple[Dispute, ...], int]:
    """The disputes, best question first, and how many rivals were left standing.

    A rival is dropped if it misses a `known` example, or fails a test that our patch repairs.
    """
    workspace, before, ours = comparison.workspace, comparison.pair.a, comparison.pair.b
    selection, standing = _InputSelection(comparison), 0
    conflicts: list[tuple[Patch, Pair, list[Witness]]] = []
    for rival in rivals:
        pair = Pair(ours, Version(workspace, before.patch + rival))
        if not _meets_all(pair.b, known):
            continue
        inputs = selection.against(rival)
        theirs = zip(inputs, pair.b.run(inputs, max_hangs=1), strict=True)
        found = [pair.witness(each, comparison.explorer.outcomes[each], b) for each, b in theirs]
        disagreements = [each for each in found if each and _is_a_question(each)]
        if disagreements and red.rule_out(rival):
            continue
        standing += 1
        if disagreements:
            conflicts.append((rival, pair, disagreements))
        if len(conflicts) == 2 * _MOST_DISPUTES:
            break
    return _ask(before, conflicts), standing


def _meets_all(version: Version, known: Sequence[Example]) -> bool:
    inputs = [Input(each.call.setup, each.call.expression) for each in known]
    outcomes = version.run(
        inputs, deep=False, alone=True, seconds=EXAMPLE_SECONDS, text_limit=100_000, max_hangs=1
    )
    return all(
        outcome.kind == "unmeasured" or meets(each.expect, outcome)
        for each, outcome in zip(known, outcomes, strict=True)
    )


def _is_a_question(found: Witness) -> bool:
    """Whether a person could choose: not between two crashes, nor between 0 and False."""
    is_equal = found.a.kind == found.b.kind == "returned" and is_same(*found.results)
    return not (found.a.crashed and found.b.crashed) and not is_equal


class _InputSelection:
    """Picks the inputs on which a rival may dispute our patch.

    As a rule only those whose result ours changed, since the old code speaks for the rest. But a
    smaller edit elsewhere suggests that ours only makes up for a fault there. If it is in another
    function, every input counts. If it is on another line and the report is of a crash, those that
    enter the function and still raise count.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._workspace = comparison, comparison.workspace
        self._before = comparison.pair.a.patch
        self._functions = {(t.function.file, t.function.qualname) for t in comparison.targets.all}
        self._ours = comparison.pair.b.patch, {file for file, _ in self._functions}
        results, reported = comparison.results, comparison.seeds.reported
        was_a_crash = any(results[each][0].crashed for each in reported if each in results)
        outcomes = comparison.explorer.outcomes
        raising = (each for each in comparison.entering if outcomes[each].kind == "raised")
        self._changed = self._from_each_path(each.input for each in comparison.differences)
        self._raising = self._from_each_path(raising) if was_a_crash else []
        self._all = self._from_each_path(results)

    def against(self, rival: Patch) -> list[Input]:
        ours, theirs = self._ours, (self._before + rival, rival.files)
        if self._size(*theirs) >= self._our_size:
            return self._changed
        functions = changed_functions(self._workspace, self._before, *theirs)
        if self._functions.isdisjoint((each.file, each.qualname) for each in functions):
            return [*self._changed, *self._all]
        our_lines, their_lines = (self._traded(_LINE, *side)[0] for side in (ours, theirs))
        is_elsewhere = our_lines and not our_lines & their_lines
        return [*self._changed, *self._raising] if is_elsewhere else self._changed

    @cached_property
    def _our_size(self) -> int:
        return self._size(*self._ours)

    def _size(self, patch: Patch, files: Iterable[str]) -> int:
        return max(tokens.total() for tokens in self._traded(_SIZE_TOKEN, patch, files))

    def _traded(
        self, piece: re.Pattern[str], patch: Patch, files: Iterable[str]
    ) -> tuple[Counter[str], Counter[str]]:
        """The pieces of text that a patch takes out, and those that it puts in."""
        old, new = (
            Counter(
                p for file in files for p in piece.findall(self._workspace.read(file, side) or "")
            )
            for side in (self._before, patch)
        )
        return old - new, new - old

    def _from_each_path(self, inputs: Iterable[Input]) -> list[Input]:
        """A sample that draws on each pair of old and new paths in turn."""
        paths: dict[tuple[int, int], list[Input]] = {}
        for each in inputs:
            new = self._comparison.explorer.outcomes[each]
            old, _ = self._comparison.results.get(each, (new, new))
            if not each.out_of_domain and new.kind != "hung":
                paths.setdefault((old.path, new.path), []).append(each)
        rows = (spread(group, _INPUTS) for group in paths.values())
        return [each for column in zip_longest(*rows) for each in column if each][:_INPUTS]


def _ask(
    before: Version, conflicts: list[tuple[Patch, Pair, list[Witness]]]
) -> tuple[Dispute, ...]:
    """Makes a question for each rival, on the input whose answer would rule out the most rivals."""
    votes = Counter(each.input for _, _, found in conflicts for each in found)

    def is_changed(found: Witness) -> bool:
        return difference(before.run([found.input])[0], found.a) is not None

    disputes: dict[str, Dispute] = {}
    asked: set[Input] = set()
    for rival, pair, found in conflicts:
        most = max(votes[each.input] for each in found)
        telling = [each for each in found if votes[each.input] == most]
        if any(each.input in asked for each in found):
            continue  # an earlier question settles this rival too
        confirmed = first_confirmed(pair, telling, 3) or first_confirmed(pair, found)
        if confirmed and _holds_with_other_hashes(pair, confirmed):
            asked.add(confirmed.input)
            witness = confirmed
            if len(witness.text) > _SHORT:  # shrinking a short call only empties it of meaning
                witness = pair.shrink(confirmed, is_changed if is_changed(confirmed) else None)
            diff = before.workspace.diff(rival, on=before.patch).decode(errors="replace")
            disputes.setdefault(witness.text, _dispute(witness, diff))
        if len(disputes) == _MOST_DISPUTES:
            break
    return tuple(disputes.values())


def _holds_with_other_hashes(pair: Pair, found: Witness) -> bool:
    """Whether both answers repeat under another hash seed.

    Nobody can say what a hash, or the order of a set, should be.
    """
    return all(
        difference(seen, side.run([found.input], hash_seed=1, seconds=1)[0]) is None
        for side, seen in ((pair.a, found.a), (pair.b, found.b))
        if seen.kind != "hung"
    )


def _dispute(found: Witness, rival: str) -> Dispute:
    ours, theirs = found.results
    call = found.call
    returns = found.a.kind == found.b.kind == "returned"
    choices = [
        text if returns else f"return {text}" if side.kind == "returned" else _as_action(text)
        for text, side in ((ours, found.a), (theirs, found.b))
    ]
    answer = f"assert {call.expression} == ..."
    if found.input.is_statement and not found.view:
        answer = f"{call.expression}\nassert ..."
    verb = "return" if returns else "do"
    return Dispute(
        call=found.text,
        ours=ours,
        theirs=theirs,
        rival=rival,
        question=f"What should `{found.text}` {verb}: {choices[0]:.200} or {choices[1]:.200}?",
        snippet=f"{call.setup}\n{answer}".lstrip(),
    )


def _as_action(text: str) -> str:
    return text.replace("raises", "raise", 1).partition(":")[0].replace("does not", "never")


def is_supported(comparison: Comparison, change: ChangeToCheck, red: RedTests) -> bool:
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


def question_about(row: Drift) -> Dispute:
    """Asks about another input that an unsupported patch changes."""
    return Dispute(
        call=row.call,
        ours=row.after,
        theirs=row.before,
        rival="",
        question=(
            f"Only the reported example speaks for this patch. What should `{row.call}` give?"
            f" With the patch: {row.after}. Today: {row.before}."
        ),
        snippet=f"{row.call} == ...",
    )
