"""A model, behind the interface that all proposers share."""

from functools import cached_property

from traceback_bot.domain.model import ModelRole
from traceback_bot.domain.proposal import Plan, Proposal
from traceback_bot.llm.client import ModelClient
from traceback_bot.repair.interface import DoneBrief, GapBrief, GapOffer, GapSkip, RepairBrief
from traceback_bot.repair.model.dialogue import Dialogue
from traceback_bot.repair.model.gap_closer import close_gaps
from traceback_bot.repair.model.planner import Planner
from traceback_bot.repair.model.repairer import RepairTurn
from traceback_bot.repair.model.scenario_writer import ScenarioBrief, write_scenarios
from traceback_bot.store.budget import Ledger
from traceback_bot.workspace.lab import Lab


class ModelProposer:
    """Each call starts a dialogue of its own, so nothing of the planner's reaches the repairer."""

    def __init__(self, lab: Lab, ledger: Ledger) -> None:
        self._lab = lab
        self._ledger = ledger

    def define_done(self, brief: DoneBrief) -> Plan:
        return Planner(self._lab, self._dialogue("planner"), brief).plan()

    def repair(self, brief: RepairBrief) -> Proposal | None:
        return RepairTurn(self._lab, self._dialogue("repairer"), brief).take()

    def close_gaps(self, brief: GapBrief) -> tuple[GapOffer | GapSkip, ...]:
        return close_gaps(self._lab, self._dialogue("gap_closer"), brief)

    def write_scenarios(self, brief: ScenarioBrief) -> str:
        return write_scenarios(self._lab, self._dialogue("planner"), brief)

    def _dialogue(self, role: ModelRole) -> Dialogue:
        return Dialogue(self._lab, self._ledger, self._client, role)

    @cached_property
    def _client(self) -> ModelClient:
        return ModelClient(self._lab.settings, self._lab.clock)
