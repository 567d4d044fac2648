"""Other patches that pass the same tests. Where one disagrees with ours, a person must say.

Among thousands of small edits, some meet any example by accident. Such an edit is unlikely to also
mend a case that the search never saw. Where there is none, one answer from a person makes one.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.calls.running import EXAMPLE_SECONDS, Input, Version, difference, meets
from traceback_bot.calls.seeds import spread
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.finding import Dispute, Drift
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.scenarios.records import is_same
from traceback_bot.testrun import run_suite
from traceback_bot.verify.held_out.drift import RedTests
from traceback_bot.verify.regression import with_doctests
from traceback_bot.verify.reproduced import patience
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.workspace import Workspace

# The inputs on which a rival may dispute our patch.

_INPUTS = 300
_TOKEN = re.compile(r"\w+|[<>=!]=|//|\*\*|\S")
_LINE = re.compile(r"\S.*")


class Grounds:
    """As a rule only those whose result ours changed, since the old code speaks for the rest.

    But a smaller edit elsewhere suggests that ours only makes up for a fault there. If it is in
    another function, every input counts. If it is on another line and the report is of a crash,
    those that enter the function and still raise count.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._workspace = comparison, comparison.workspace
        self._before, self._after = comparison.pair.a.patch, comparison.pair.b.patch
        self._functions = {(t.function.file, t.function.qualname) for t in comparison.targets.all}
        results, reported = comparison.results, comparison.seeds.reported
        was_a_crash = any(results[each][0].crashed for each in reported if each in results)
        explorer = comparison.explorer
        entering = explorer.reaching([target.entry for target in comparison.targets.all])
        raising = (each for each in entering if explorer.outcomes[each].kind == "raised")
        self._changed = self._from_each_path(each.input for each in comparison.differences)
        self._raising = self._from_each_path(raising) if was_a_crash else []
        self._all = self._from_each_path(results)

    def against(self, rival: Patch) -> list[Input]:
        ours = self._after, {file for file, _ in self._functions}
        theirs = self._before + rival, rival.files
        if self._size(*theirs) >= self._size(*ours):
            return self._changed
        functions = changed_functions(self._workspace, self._before, *theirs)
        if self._functions.isdisjoint((each.file, each.qualname) for each in functions):
            return [*self._changed, *self._all]
        our_lines, their_lines = (self._traded(_LINE, *side)[0] for side in (ours, theirs))
        is_elsewhere = our_lines and not our_lines & their_lines
        return [*self._changed, *self._raising] if is_elsewhere else self._changed

    def _size(self, patch: Patch, files: Iterable[str]) -> int:
        return max(tokens.total() for tokens in self._traded(_TOKEN, patch, files))

    def _traded(
        self, piece: re.Pattern[str], patch: Patch, files: Iterable[str]
    ) -> tuple[Counter[str], Counter[str]]:
        """The pieces of text that it takes out, and those that it puts in."""
        old, new = (
            Counter(
                p for file in files for p in piece.findall(self._workspace.read(file, side) or "")
            )
            for side in (self._before, patch)
        )
        return old - new, new - old

    def _from_each_path(self, inputs: Iterable[Input]) -> list[Input]:
        paths: dict[tuple[int, int], list[Input]] = {}
        for each in inputs:
            new = self._comparison.explorer.outcomes[each]
            old, _ = self._comparison.results.get(each, (new, new))
            if not each.odd and new.kind != "hung":
                paths.setdefault((old.path, new.path), []).append(each)
        rows = (spread(group, _INPUTS) for group in paths.values())
        return [each for column in zip_longest(*rows) for each in column if each][:_INPUTS]


# A patch from the search was fitted to one example, so it needs something more to speak for it.

_WORD = re.compile(r"\w+|[<>=!]=|\S")
_EDGES = ({"<", "<="}, {">", ">="})


def is_supported(
    workspace: Workspace,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    others: Sequence[Example],
    repaired: Sequence[str],
    baseline: Baseline,
) -> bool:
    """`others` are the sealed cases, and answers about other calls than the reported one.

    `repaired` are the tests that failed before it and now pass, other than its done-tests.
    """
    return (
        bool(repaired)
        or any(case.symptom and case.expect.asserts_result for case in others)
        or _only_moves_an_edge(workspace, before, after, files)
        or _mends_a_doctest(workspace, before, after, files, baseline)
    )


def _only_moves_an_edge(
    workspace: Workspace, before: Patch, after: Patch, files: Sequence[str]
) -> bool:
    """From `>` to `>=` changes the outcome at one value, and the example has settled that one."""
    swaps = []
    for file in files:
        old, new = ((workspace.read(file, side) or "").splitlines() for side in (before, after))
        for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            was, now = (_WORD.findall("\n".join(lines)) for lines in (old[a:b], new[c:d]))
            if kind != "equal" and len(was) != len(now):
                return False
            swaps += [{one, other} for one, other in zip(was, now, strict=True) if one != other]
    return len(swaps) == 1 and swaps[0] in _EDGES


def _mends_a_doctest(
    workspace: Workspace, before: Patch, after: Patch, files: Sequence[str], baseline: Baseline
) -> bool:
    if not (modules := with_doctests(workspace, before, files)):
        return False
    old, new = (
        run_suite(workspace, side, tests=(), doctests=modules, timeout=patience(baseline))
        for side in (before, after)
    )
    return any(test in old.failed for test in new.passed)


def question_about(row: Drift) -> Dispute:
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


_MOST_DISPUTES = 3
_SHORT = 60


def find_disputes(
    comparison: Comparison, rivals: Sequence[Patch], known: Sequence[Example], red: RedTests
) -> tuple[tuple[Dispute, ...], int]:
    """The disputes, best question first, and how many rivals met every known case."""
    workspace, before, ours = comparison.workspace, comparison.pair.a, comparison.pair.b
    grounds, standing = Grounds(comparison), 0
    quarrels: list[tuple[Patch, Pair, list[Witness]]] = []
    for rival in rivals:
        pair = Pair(ours, Version(workspace, before.patch + rival))
        if not _meets_all(pair.b, known):
            continue
        inputs = grounds.against(rival)
        theirs = zip(inputs, pair.b.run(inputs, max_hangs=1), strict=True)
        found = [pair.witness(each, comparison.explorer.outcomes[each], b) for each, b in theirs]
        disagreements = [each for each in found if each and _is_a_question(each)]
        if disagreements and red.rule_out(rival):
            continue
        standing += 1
        quarrels += [(rival, pair, disagreements)] if disagreements else []
        if len(quarrels) == 2 * _MOST_DISPUTES:
            break
    return _ask(before, quarrels), standing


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
    """Not if a test could not tell the answers apart, as with 0 and False."""
    is_equal = found.a.kind == found.b.kind == "returned" and is_same(*found.results)
    return not (found.a.crashed and found.b.crashed) and not is_equal


def _ask(before: Version, quarrels: list[tuple[Patch, Pair, list[Witness]]]) -> tuple[Dispute, ...]:
    """The first question is the one whose answer would rule out the most rivals."""
    votes: dict[Input, int] = {}
    for _, _, found in quarrels:
        for each in found:
            votes[each.input] = votes.get(each.input, 0) + 1

    def is_changed(found: Witness) -> bool:
        return difference(before.run([found.input])[0], found.a) is not None

    disputes: dict[str, Dispute] = {}
    asked: set[Input] = set()
    for rival, pair, found in quarrels:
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
    """Nobody can say what a hash, or the order of a set, should be."""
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
