"""Repairs with no model: offers the most natural small edit that passes everything it is shown.

When every edit that meets the report breaks a test, that test may be pinning the bug. The edit that
breaks the fewest is then offered, with their names.
"""

from collections.abc import Iterator
from contextlib import nullcontext

from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.proposal import Plan, Proposal
from traceback_bot.domain.trial import Trial
from traceback_bot.mutation.conditions import suspect_condition
from traceback_bot.repair.interface import DoneBrief, GapBrief, GapOffer, RepairBrief
from traceback_bot.repair.search.done import define_done
from traceback_bot.repair.search.edits import Candidate
from traceback_bot.repair.search.exploration import (
    Budget,
    Exploration,
    budget_for,
    explore,
    is_sound,
)
from traceback_bot.repair.search.gap_tests import close_gaps
from traceback_bot.workspace.workspace import Workspace

_WORK = 60  # nominal seconds, for all attempts together
# Among enough odd edits some pass by accident, and no patch is better than a wrong one.
_MAX_OFFERED_COST = 8.0
_DOUBT_OF_DISABLING = 2.0
_AS_LIKELY = 1.5

# A candidate is slow if its tests take this many times as long, and the noise on top.
_MANY_TIMES = 5
_NOISE_SECONDS = 0.5

# Tests are right far more often than a search is, so only a natural edit may overrule a few.
_MAX_BREAKING_COST = 4.5
_MOST_CANDIDATES = 12
_MOST_CASES = 8
_MOST_FUNCTIONS = 2
_COST_OF_A_TEST = 1.0


class SearchProposer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._budgets: dict[Exploration, Budget] = {}

    def define_done(self, brief: DoneBrief) -> Plan:
        return define_done(self._workspace, brief)

    def repair(self, brief: RepairBrief) -> Proposal | None:
        """Offers the cheapest edit that passes, and was not attempted already."""
        breaking = sum(attempt.verdict == "breaks_tests" for attempt in brief.attempts)
        if breaking >= 2:
            return None  # it offers such patches only when it has run out of others
        search = explore(self._workspace, brief)
        budget = self._budgets.setdefault(search, budget_for(self._workspace, _WORK))
        if best := _best(search, brief, budget):
            return None if _is_a_guess(search, brief, best, budget) else _proposal(search, best)
        if breaking:
            return None
        for candidate, broken in _least_breaking(search):
            if _is_new(candidate, brief) and is_sound(search, candidate, brief.examples):
                return _proposal(search, candidate, f" It breaks {', '.join(broken)}.")
        return None

    def close_gaps(self, brief: GapBrief) -> tuple[GapOffer, ...]:
        return close_gaps(self._workspace, brief)


def _best(search: Exploration, brief: RepairBrief, budget: Budget) -> Candidate | None:
    best, to_beat = None, _MAX_OFFERED_COST

    def ceiling() -> float:  # read afresh at each step, so the search ends when none is cheaper
        return to_beat - 1e-6

    for candidate, trial in search.found(ceiling, budget):
        if not _is_new(candidate, brief):
            continue
        signs = _may_disable_branch, _may_mask_condition
        is_doubtful = any(sign(search, candidate) for sign in signs)
        cost = candidate.cost + _DOUBT_OF_DISABLING * is_doubtful
        if cost >= to_beat or _is_slow(search, candidate, trial):
            continue
        if is_sound(search, candidate, brief.examples):
            best, to_beat = candidate, cost
    return best


def _is_new(candidate: Candidate, brief: RepairBrief) -> bool:
    patch = candidate.patch
    return all(attempt.proposal.patch != patch for attempt in brief.attempts)


def _may_disable_branch(search: Exploration, candidate: Candidate) -> bool:
    """Whether the tests would pass just as well with the changed condition a constant."""
    if candidate.condition is None or candidate.parts:
        return False
    file, (start, end) = candidate.definition.file, candidate.condition

    def check() -> nullcontext[bool]:
        fixed = (Edit(file=file, start=start, end=end, text=text) for text in ("False", "True"))
        runs = (
            all(
                search.engine.run(Patch.of(edit), tests).outcome == "passed"
                for tests in (search.brief.tests, None)
            )
            for edit in fixed
        )
        return nullcontext(any(runs))

    return search.workspace.keep(("constant condition", id(search), file, start, end), check)


def _may_mask_condition(search: Exploration, candidate: Candidate) -> bool:
    workspace, file = search.workspace, candidate.definition.file
    repaired = workspace.read(file, search.brief.test_patch + candidate.patch) or ""
    return (
        suspect_condition(workspace, search.engine, search.brief.tests, file, repaired) is not None
    )


def _is_slow(search: Exploration, candidate: Candidate, trial: Trial) -> bool:
    """Whether it is many times slower than the code that it changes, twice running."""
    tests = [test for test in trial.tests_run if test not in search.brief.tests]
    usual = sum(search.engine.suite.durations.get(test, 0.0) for test in tests)
    if not tests or trial.seconds <= _MANY_TIMES * usual + _NOISE_SECONDS:
        return False
    # Side by side now, since the machine's load may have changed since the suite first ran.
    before, after = (search.engine.run(patch, tests) for patch in (Patch(), candidate.patch))
    return after.seconds > _MANY_TIMES * before.seconds + _NOISE_SECONDS


def _is_a_guess(search: Exploration, brief: RepairBrief, best: Candidate, budget: Budget) -> bool:
    """Whether the test may be met by accident.

    That is so if it has no exact result and no crash to point at the place, and an edit elsewhere
    does as well.
    """
    telling = [
        case.expect.asserts_result or case.symptom.kind == "raises"
        for case in brief.examples
        if case.symptom
    ]
    if not telling or any(telling):
        return False
    others = search.found(lambda: best.cost + _AS_LIKELY, budget)
    return any((c.definition, c.line) != (best.definition, best.line) for c, _ in others)


def _proposal(search: Exploration, candidate: Candidate, caveat: str = "") -> Proposal:
    kinds = " and ".join(dict.fromkeys(name.replace("_", " ") for name in candidate.templates))
    where = f"{candidate.definition.qualname} ({candidate.definition.file}:{candidate.line})"
    summary = f"A small edit ({kinds}) in {where}, the likeliest of {search.tried} tried."
    return Proposal(patch=candidate.patch, summary=summary + caveat)


def _least_breaking(search: Exploration) -> list[tuple[Candidate, list[str]]]:
    """The cheap edits that break only a few tests, the likeliest first, each with those tests."""
    cheap = [
        found
        for found in search.breaking
        if found[0].cost <= _MAX_BREAKING_COST and not found[0].parts
    ]
    ranked = []
    for candidate, trial in sorted(cheap, key=lambda found: found[0].order)[:_MOST_CANDIDATES]:
        if trial.outcome != "failed":
            continue
        broken = [trial.failed_test or ""]
        for test in _also_broken(search, candidate, broken[0]):
            broken.append(test)
            if len(broken) > _MOST_CASES or len(_functions(broken)) > _MOST_FUNCTIONS:
                break
        else:
            ranked.append((candidate, broken))
    return sorted(ranked, key=lambda each: each[0].cost + _COST_OF_A_TEST * len(each[1]) ** 0.5)


def _also_broken(search: Exploration, candidate: Candidate, known: str) -> Iterator[str]:
    definition = candidate.definition
    reaching = search.engine.tests_reaching(definition.file, definition.lines)
    passed = set(search.brief.baseline.passed) - {known}
    left = [test for test in reaching or search.brief.baseline.passed if test in passed]
    while left and (failed := search.engine.run(candidate.patch, left).failed_test) in left:
        yield failed
        left.remove(failed)


def _functions(tests: list[str]) -> set[str]:
    return {test.partition("[")[0] for test in tests}
