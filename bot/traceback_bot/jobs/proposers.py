"""Which proposer plays which role, and how far a job should go with each."""

from dataclasses import dataclass
from functools import cached_property

from traceback_bot.domain.proposal import ModelRole
from traceback_bot.jobs.context import JobContext
from traceback_bot.repair.interface import Proposer, Repairer
from traceback_bot.repair.search.proposer import SearchProposer


@dataclass(frozen=True)
class Traits:
    """What a job needs to know about whoever leads a role."""

    repairing: str = "Asking for a repair"  # shown while it works
    plans: int = 3  # it is told why each was refused
    attempts: int = 50  # under one plan; its calls run out first
    gap_rounds: int = 2  # after the search's own
    asserts_shown: bool = False  # its done-test is known to assert every shown example
    runs_out: bool = False  # it stops when it has no edit left to try, and not by choice


# Each of the search's attempts costs a run of the whole suite.
_SEARCH = Traits(
    "Searching for a repair", plans=1, attempts=6, gap_rounds=0, asserts_shown=True, runs_out=True
)


class Team:
    """A job's proposers.

    The search always takes part. The caller's proposer, an agent or a model leads where set.
    """

    def __init__(self, context: JobContext) -> None:
        self._context = context
        self.search = SearchProposer(context.workspace)

    def lead(self, role: ModelRole) -> Proposer:
        """The proposer that plays a role."""
        context = self._context
        if context.outside_proposer or context.settings.model_for(role):
            return self._other
        return self.search

    def repairer(self) -> Repairer:
        context = self._context
        if context.settings.agent and not context.outside_proposer:
            from traceback_bot.repair.agent import OutsideAgent

            return OutsideAgent(context.workspace, context.ledger)
        return self.lead("repairer")

    def traits(self, role: ModelRole) -> Traits:
        if role == "repairer" and self._context.settings.agent:
            return Traits("Running the agent")
        return _SEARCH if self.lead(role) is self.search else Traits()

    @cached_property
    def _other(self) -> Proposer:
        context = self._context
        if context.outside_proposer:
            return context.outside_proposer(context.workspace, context.ledger)
        from traceback_bot.repair.model.proposer import ModelProposer

        return ModelProposer(context.workspace, context.ledger)
