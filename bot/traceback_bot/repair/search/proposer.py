"""Repair with no model: the most natural small edit that passes everything it is shown."""

from traceback_bot.domain.proposal import Plan, Proposal
from traceback_bot.repair.interface import DoneBrief, GapBrief, GapOffer, RepairBrief
from traceback_bot.repair.search.done import define_done
from traceback_bot.repair.search.edits import Candidate
from traceback_bot.repair.search.exploration import Budget, Exploration, budget_for, explore
from traceback_bot.repair.search.gap_tests import close_gaps
from traceback_bot.repair.search.vetting import (
    is_slow,
    is_sound,
    least_breaking,
    may_disable_branch,
    may_mask_condition,
)
from traceback_bot.workspace.workspace import Workspace

# Repair with no model: the most natural small edit that passes everything it can see.

_WORK = 60  # nominal seconds, for all attempts together
# Among enough odd edits some pass by accident, and no patch is better than a wrong one.
_DEAREST_OFFER = 8.0
_DOUBT_OF_DISABLING = 2.0
_AS_LIKELY = 1.5


class SearchRepairer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._budgets: dict[Exploration, Budget] = {}

    def repair(self, brief: RepairBrief) -> Proposal | None:
        """Never a patch that was attempted already."""
        search = explore(self._workspace, brief)
        budget = self._budgets.setdefault(search, budget_for(self._workspace, _WORK))
        if best := _best(search, brief, budget):
            return None if _is_a_guess(search, brief, best, budget) else _proposal(search, best)
        if any(attempt.verdict == "breaks_tests" for attempt in brief.attempts):
            return None
        for candidate, broken in least_breaking(search):
            if _is_new(candidate, brief) and is_sound(search, candidate, brief.examples):
                return _proposal(search, candidate, f" It breaks {', '.join(broken)}.")
        return None


def _best(search: Exploration, brief: RepairBrief, budget: Budget) -> Candidate | None:
    best, to_beat = None, _DEAREST_OFFER

    def ceiling() -> float:  # read afresh at each step, so the search ends when none is cheaper
        return to_beat - 1e-6

    for candidate, trial in search.found(ceiling, budget):
        if not _is_new(candidate, brief):
            continue
        signs = may_disable_branch, may_mask_condition
        is_doubtful = any(sign(search, candidate) for sign in signs)
        cost = candidate.cost + _DOUBT_OF_DISABLING * is_doubtful
        if cost >= to_beat or is_slow(search, candidate, trial):
            continue
        if is_sound(search, candidate, brief.examples):
            best, to_beat = candidate, cost
    return best


def _is_a_guess(search: Exploration, brief: RepairBrief, best: Candidate, budget: Budget) -> bool:
    """With no exact result, and no crash to point at the place, a test is met by accident."""
    telling = [
        case.expect.asserts_result or case.symptom.kind == "raises"
        for case in brief.examples
        if case.symptom
    ]
    if not telling or any(telling):
        return False
    others = search.found(lambda: best.cost + _AS_LIKELY, budget)
    return any((c.definition, c.line) != (best.definition, best.line) for c, _ in others)


def _is_new(candidate: Candidate, brief: RepairBrief) -> bool:
    patch = candidate.patch
    return all(attempt.proposal.patch != patch for attempt in brief.attempts)


def _proposal(search: Exploration, candidate: Candidate, caveat: str = "") -> Proposal:
    kinds = " and ".join(dict.fromkeys(name.replace("_", " ") for name in candidate.templates))
    where = f"{candidate.definition.qualname} ({candidate.definition.file}:{candidate.line})"
    summary = f"A small edit ({kinds}) in {where}, the likeliest of {search.tried} tried."
    return Proposal(patch=candidate.patch, summary=summary + caveat)


# The search, behind the interface that all proposers share.


class SearchProposer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._repairer = SearchRepairer(workspace)

    def define_done(self, brief: DoneBrief) -> Plan:
        return define_done(self._workspace, brief)

    def repair(self, brief: RepairBrief) -> Proposal | None:
        if sum(each.verdict == "breaks_tests" for each in brief.attempts) >= 2:
            return None  # it offers such patches only when it has run out of others
        return self._repairer.repair(brief)

    def close_gaps(self, brief: GapBrief) -> tuple[GapOffer, ...]:
        return close_gaps(self._workspace, brief)
