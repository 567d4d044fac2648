"""Which proposer plays which role."""

from functools import cached_property

from traceback_bot.domain.model import ModelRole
from traceback_bot.jobs.context import JobContext
from traceback_bot.repair.interface import Proposer
from traceback_bot.repair.search.proposer import SearchProposer


class Team:
    """The search always takes part. A model, or the caller's proposer, leads where it is set."""

    def __init__(self, context: JobContext) -> None:
        self._context = context
        self.search = SearchProposer(context.lab)

    def lead(self, role: ModelRole) -> Proposer:
        context = self._context
        if context.outside_proposer or context.settings.model_for(role):
            return self._other
        return self.search

    @cached_property
    def _other(self) -> Proposer:
        context = self._context
        if context.outside_proposer:
            return context.outside_proposer(context.lab, context.ledger)
        from traceback_bot.repair.model.proposer import ModelProposer

        return ModelProposer(context.lab, context.ledger)
