"""Other patches that pass the same tests. Where one disagrees with ours, a person must say."""

from collections.abc import Sequence

from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.calls.examples import EXAMPLE_SECONDS, meets
from traceback_bot.calls.outcome import Input, difference
from traceback_bot.calls.version import Version
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.held_out import Dispute
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.scenarios.records import is_same
from traceback_bot.verify.held_out.grounds import Grounds
from traceback_bot.verify.held_out.red_tests import RedTests

_MOST_DISPUTES = 3
_SHORT = 60


def find_disputes(
    comparison: Comparison, rivals: Sequence[Patch], known: Sequence[Example], red: RedTests
) -> tuple[tuple[Dispute, ...], int]:
    """The disputes, best question first, and how many rivals met every known case."""
    lab, before, ours = comparison.lab, comparison.pair.a, comparison.pair.b
    grounds, standing = Grounds(comparison), 0
    quarrels: list[tuple[Patch, Pair, list[Witness]]] = []
    for rival in rivals:
        pair = Pair(ours, Version(lab, before.patch + rival))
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
            diff = before.lab.diff(rival, on=before.patch).decode(errors="replace")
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
