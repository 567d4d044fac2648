"""One test for each survivor that no earlier one kills.

Direct calls go first, since thousands cost little and make the plainest tests. Varied tests get the
survivors that are left, such as those that need a fixture, a file or an earlier step.
"""

from dataclasses import dataclass, field

from traceback_bot.calls.survivors import Hunter
from traceback_bot.calls.version import Version
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.mutant import Mutant
from traceback_bot.repair.interface import GapBrief, GapOffer
from traceback_bot.repair.search.gaps.pin import Pin, pin_for
from traceback_bot.repair.search.gaps.varied import varied_tests
from traceback_bot.workspace.lab import Lab

_TRIES = 6
_OTHER_HASH_SEEDS = (1, 2, 3)
_SHARE_OF_TIME = 0.7  # the rest is for proving the tests


@dataclass
class _Test:
    pin: Pin
    mutants: list[Mutant] = field(default_factory=list)


def close_gaps(lab: Lab, brief: GapBrief) -> tuple[GapOffer, ...]:
    if not lab.may_run_generated:
        lab.not_checked.append("Gaps were left open: generated inputs run only in a sandbox.")
        return ()
    hunter = Hunter(lab, brief.patch, brief.survivors, brief.baseline, brief.examples)
    reserve = lab.clock.remaining() * (1 - _SHARE_OF_TIME)
    tests: list[_Test] = []
    missed: list[tuple[Mutant, int]] = []  # each with how many tests there were then
    for done, mutant in enumerate(brief.survivors):
        if lab.clock.remaining() < reserve:
            untried = len(brief.survivors) - done
            lab.not_checked.append(
                f"Time ran out before {untried} survivors were tried for a test."
            )
            break
        lab.progress(done, len(brief.survivors), mutant.function)
        pair = hunter.pair(mutant)
        if not _joins_a_test(tests, pair.b, mutant):
            if pin := _pin(pair, hunter.hunt(mutant).differences):
                tests.append(_Test(pin, [mutant]))
            else:
                missed.append((mutant, len(tests)))
    for mutant, tried in missed:
        _joins_a_test(tests[tried:], hunter.pair(mutant).b, mutant)
    tests = _repeatable(Version(lab, brief.patch), tests)
    offers = _offers(tests)
    killed = {mutant for test in tests for mutant in test.mutants}
    left = [mutant for mutant in brief.survivors if mutant not in killed]
    for each in list(varied_tests(lab, brief, left, lambda: lab.clock.remaining() >= reserve)):
        offers.append(_offer(each.name, each.code, each.mutants, each.beside))
    return tuple(offers)


def _joins_a_test(tests: list[_Test], mutated: Version, mutant: Mutant) -> bool:
    near = [test for test in tests if test.mutants[0].file == mutant.file]
    near = sorted(near, key=lambda test: abs(test.mutants[0].line - mutant.line))[:25]
    outcomes = mutated.run([test.pin.input for test in near], max_hangs=1)
    for test, seen in zip(near, outcomes, strict=True):
        pin = test.pin
        if pin.fails_on(seen) and pin.fails_on(mutated.run([pin.input], seconds=1)[0]):
            test.mutants.append(mutant)
            return True
    return False


def _pin(pair: Pair, differences: list[Witness]) -> Pin | None:
    """Tries different kinds of input before more of one kind."""

    def is_pure(found: Witness) -> bool:
        return not pair.a.run([found.input], purity=True)[0].impure

    kinds: dict[object, list[Witness]] = {}
    for each in differences:
        kinds.setdefault((each.a.path, each.view), []).append(each)
    order = [group[place] for place in range(3) for group in kinds.values() if place < len(group)]
    for each in order[:_TRIES]:
        found = None if each.a.crashed and each.input.odd else pair.confirm(each.input)
        if found is None or found.a.warnings:
            continue
        pin = pin_for(pair, pair.shrink(found))
        if pin is None and not found.a.impure:  # shrinking may have dropped a fake clock
            pin = pin_for(pair, pair.shrink(found, is_pure))
        if pin:
            return pin
    return None


def _repeatable(version: Version, tests: list[_Test]) -> list[_Test]:
    """In other interpreters, with other hash seeds, one after another and the other way round."""
    unordered = any(test.pin.may_depend_on_hashing for test in tests)
    for seed in _OTHER_HASH_SEEDS[: None if unordered else 1]:
        tests = tests[::-1]
        outcomes = version.run([test.pin.input for test in tests], hash_seed=seed, seconds=1)
        tests = [
            test for test, seen in zip(tests, outcomes, strict=True) if test.pin.holds_on(seen)
        ]
    return tests[::-1]


def _offers(tests: list[_Test]) -> list[GapOffer]:
    offers: dict[str, GapOffer] = {}
    for test in tests:
        stem = test.pin.name
        names = (stem, *(f"{stem}_{number}" for number in range(2, len(tests) + 2)))
        name = next(each for each in names if each not in offers)
        offers[name] = _offer(name, test.pin.as_test(name), test.mutants)
    return list(offers.values())


def _offer(name: str, code: str, mutants: list[Mutant], beside: str = "") -> GapOffer:
    ids = tuple(mutant.id for mutant in mutants)
    return GapOffer(name, code, _why(mutants), mutants[0].file, ids, beside=beside)


def _why(mutants: list[Mutant]) -> str:
    first = mutants[0]
    old, new = (_brief(text) for text in (first.original, first.replacement))
    others = len(mutants) - 1
    more = f", or {others} other change{'s' if others > 1 else ''}" if others else ""
    where = first.function.replace(".<locals>", "") or first.file
    return f"Pins present behaviour: no test noticed `{old}` becoming `{new}` in {where}{more}."


def _brief(code: str) -> str:
    line = " ".join(code.split())
    return line if len(line) <= 40 else f"{line[:37]}..."
