"""The search, behind the interface that all proposers share."""

from traceback_bot.domain.proposal import Plan, Proposal
from traceback_bot.repair.interface import DoneBrief, GapBrief, GapOffer, RepairBrief
from traceback_bot.repair.search.done import define_done
from traceback_bot.repair.search.gaps import close_gaps
from traceback_bot.repair.search.repair import SearchRepairer
from traceback_bot.workspace.lab import Lab


class SearchProposer:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._repairer = SearchRepairer(lab)

    def define_done(self, brief: DoneBrief) -> Plan:
        return define_done(self._lab, brief)

    def repair(self, brief: RepairBrief) -> Proposal | None:
        if sum(each.verdict == "breaks_tests" for each in brief.attempts) >= 2:
            return None  # it offers such patches only when it has run out of others
        return self._repairer.repair(brief)

    def close_gaps(self, brief: GapBrief) -> tuple[GapOffer, ...]:
        return close_gaps(self._lab, brief)
