"""Questions that the tests leave open, about a patch that passes them.

A rival is another small patch that passes the same tests and meets the same examples. If a report
says that `fee(1)` should be 4, then `days * 2 + 1` can become `days * 2 + 2` or `days * 3 + 1`. The
two disagree on `fee(2)`, so a person must say whether that is 6 or 7.

A rival that no input tells from ours raises no question. It still casts doubt if it edits other
lines, since the tests then do not show where the fault is.

Even with no rival, a patch from the search needs more than its one example: see `support`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, zip_longest

from traceback_bot.calls.comparison import Comparison, all_confirmed
from traceback_bot.calls.running import EXAMPLE_SECONDS, Input, Version, difference, meets
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.finding import Dispute
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.scenarios.records import is_same
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.workspace.syntax import changed_functions

_INPUTS = 300
_SIZE_TOKEN = re.compile(r"\w+|[<>=!]=|//|\*\*|\S")  # here `//` and `**` are one token each
_LINE = re.compile(r"\S.*")

_MOST_DISPUTES = 3
_SHORT = 60


def find_disputes(
    comparison: Comparison,
    rivals: Sequence[Patch],
    known: Sequence[Example],
    red: RedTests,
    *,
    everywhere: bool = False,
) -> tuple[tuple[Dispute, ...], int]:
    """The disputes, best question first, and how many rivals were left standing.

    A rival is dropped if it misses a `known` example, or fails a test that our patch repairs.
    `everywhere` also compares them on the inputs whose result our patch leaves as it was.
    """
    workspace, before, ours = comparison.workspace, comparison.pair.a, comparison.pair.b
    selection, standing = _InputSelection(comparison), 0
    conflicts: list[tuple[Patch, Pair, list[Witness]]] = []
    for rival in rivals:
        pair = Pair(ours, Version(workspace, before.patch + rival))
        if not _meets_all(pair.b, known):
            continue
        inputs = selection.all if everywhere else selection.against(rival)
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


def fault_elsewhere(
    comparison: Comparison, rivals: Sequence[Patch], known: Sequence[Example], red: RedTests
) -> str | None:
    """A doubt, if a rival on other lines does as well as a patch from the search.

    Where `failed = 1` should be `failed = 0`, turning `failed >= limit` into `>` passes the same
    tests. One edit mends the fault and the other makes up for it, and the search chose by size
    alone. That no input told them apart does not say which is which.
    """
    workspace, before = comparison.workspace, comparison.pair.a.patch

    def lines_changed(after: Patch) -> set[tuple[str, int]]:
        found = set[tuple[str, int]]()
        for file in Patch(edits=after.edits[len(before.edits) :]).files:
            old, new = (workspace.read(file, side) or "" for side in (before, after))
            edit = Edit.between(file, old, new)
            first, last = (old.count("\n", 0, end) + 1 for end in (edit.start, edit.end))
            found.update((file, line) for line in range(first, last + 1))
        return found

    ours = lines_changed(comparison.pair.b.patch)
    for rival in rivals:
        theirs = lines_changed(before + rival)
        if not ours.isdisjoint(theirs) or not _meets_all(Version(workspace, before + rival), known):
            continue
        if not red.rule_out(rival):
            file, line = min(theirs)
            return (
                f"The change may only make up for a fault at {file}:{line}, where another edit"
                " passes the same tests."
            )
    return None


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
        self.all = self._from_each_path(results)

    def against(self, rival: Patch) -> list[Input]:
        ours, theirs = self._ours, (self._before + rival, rival.files)
        if self._size(*theirs) >= self._our_size:
            return self._changed
        functions = changed_functions(self._workspace, self._before, *theirs)
        if self._functions.isdisjoint((each.file, each.qualname) for each in functions):
            return [*self._changed, *self.all]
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
        repeating = chain(all_confirmed(pair, telling, 3), all_confirmed(pair, found))
        if confirmed := next(filter(pair.holds_with_other_hashes, repeating), None):
            asked.add(confirmed.input)
            witness = confirmed
            if len(witness.text) > _SHORT:  # shrinking a short call only empties it of meaning
                shrunk = pair.shrink(confirmed, is_changed if is_changed(confirmed) else None)
                if shrunk.input != confirmed.input and pair.holds_with_other_hashes(shrunk):
                    witness = shrunk
            diff = before.workspace.diff(rival, on=before.patch).decode(errors="replace")
            disputes.setdefault(witness.text, _dispute(witness, diff))
        if len(disputes) == _MOST_DISPUTES:
            break
    return tuple(disputes.values())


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
