"""A model as a proposer, and one turn of it as the repairer."""

from functools import cached_property

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import ModelRole, Plan, Proposal
from traceback_bot.llm.client import ModelClient
from traceback_bot.repair.interface import DoneBrief, GapBrief, GapOffer, GapSkip, RepairBrief
from traceback_bot.repair.model.dialogue import Dialogue, NoUsableReply, Overflow
from traceback_bot.repair.model.edits import patch_from
from traceback_bot.repair.model.gap_closer import close_gaps
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.look import look, search
from traceback_bot.repair.model.planner import Planner
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.replies import Decision
from traceback_bot.repair.model.runs import Evidence, has_evidence, may_try, try_tests
from traceback_bot.repair.model.scenario_writer import ScenarioBrief, write_scenarios
from traceback_bot.repair.model.task import first_prompt, show_cases
from traceback_bot.store.budget import Ledger
from traceback_bot.workspace.workspace import Workspace

_MOST_STEPS = 4  # looks, searches, runs and trials in a turn
_CALLS_KEPT = 2  # for the edit and its correction
_NOISY = 2.5  # times the first prompt's budget
_LONGEST_SUMMARY = 2000


class ModelProposer:
    """A model, behind the interface that all proposers share.

    Each call starts a dialogue of its own, so nothing of the planner's reaches the repairer.
    """

    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace = workspace
        self._ledger = ledger

    def define_done(self, brief: DoneBrief) -> Plan:
        return Planner(self._workspace, self._dialogue("planner"), brief).plan()

    def repair(self, brief: RepairBrief) -> Proposal | None:
        return _RepairTurn(self._workspace, self._dialogue("repairer"), brief).take()

    def close_gaps(self, brief: GapBrief) -> tuple[GapOffer | GapSkip, ...]:
        return close_gaps(self._workspace, self._dialogue("gap_closer"), brief)

    def write_scenarios(self, brief: ScenarioBrief) -> str:
        return write_scenarios(self._workspace, self._dialogue("planner"), brief)

    def _dialogue(self, role: ModelRole) -> Dialogue:
        return Dialogue(self._workspace, self._ledger, self._client, role)

    @cached_property
    def _client(self) -> ModelClient:
        return ModelClient(self._workspace.settings, self._workspace.clock)


class _RepairTurn:
    """One turn of the repairer: it looks and runs a few times, then edits or asks for a rewind."""

    def __init__(self, workspace: Workspace, dialogue: Dialogue, brief: RepairBrief) -> None:
        self._workspace = workspace
        self._dialogue = dialogue
        self._brief = brief
        self._mode = workspace.settings.mode_for(dialogue.model)
        self._evidence = Evidence(workspace, brief, recorded=self._mode != "stepwise")
        self._steps = 0
        self._asking = ["look", "search", *["try"] * may_try(workspace, self._mode)]

    @property
    def _tokens(self) -> int:
        return self._dialogue.budget

    def take(self) -> Proposal:
        conversation = self._brief.conversation
        while True:
            prompt = conversation or first_prompt(
                self._workspace, self._brief, self._mode, self._tokens
            )
            self._dialogue.begin(prompt)
            self._catch_up()
            try:
                return self._converse()
            except NoUsableReply as problem:
                return self._proposal(summary=str(problem), failure=problem.failure)
            except Overflow:
                if self._steps and self._workspace.settings.rewind:
                    summary = "The conversation outgrew the model's context."
                    return self._proposal(summary=summary, wants_rewind="cleanup")
                conversation = ()
                self._dialogue.shrink()

    def _catch_up(self) -> None:
        """Appends what is new since the checkpoint, so the prompt's prefix stays the same."""
        brief, dialogue = self._brief, self._dialogue
        dialogue.say(brief.steering)
        if brief.attempts:  # a sealed case that has been spent is now among them
            seen = "\n".join(message.content for message in dialogue.messages)
            dialogue.say(show_cases(brief.examples, seen, self._tokens // 8))
        if brief.attempts and (keep := brief.attempts[-1].proposal.keep):
            dialogue.say(look(self._evidence.sources, keep, self._tokens // 2))
        if self._mode == "auto" and brief.steering and not has_evidence(dialogue.messages):
            dialogue.say(self._evidence.describe(self._tokens // 4))

    def _converse(self) -> Proposal:
        while True:
            actions = self._actions()
            if "look" not in actions:
                self._dialogue.say(render("decide_now", may_rewind="rewind" in actions))
            outcome = self._dialogue.decide(actions, self._carry_out, self._all_actions())
            if not isinstance(outcome, str):
                return outcome
            self._steps += 1
            self._dialogue.say(f"{outcome}\n\nCalls left in this run: {self._dialogue.calls_left}.")

    def _all_actions(self) -> list[str]:
        running = [] if self._mode == "read" else ["run"]
        running += ["replay"] if self._mode in ("auto", "recorded") else []
        return [
            "edit",
            "give_up",
            *self._asking,
            *running,
            *["rewind"] * self._workspace.settings.rewind,
        ]

    def _actions(self) -> list[str]:
        dialogue, actions = self._dialogue, ["edit", "give_up"]
        if dialogue.calls_left <= _CALLS_KEPT:
            return actions
        may_rewind = self._workspace.settings.rewind
        noisy = may_rewind and dialogue.size > _NOISY * self._tokens
        if self._steps < _MOST_STEPS and not noisy:
            actions += self._asking
            if self._mode != "read" and has_evidence(dialogue.messages):
                actions += self._evidence.actions
        return [*actions, "rewind"] if may_rewind else actions

    def _carry_out(self, decision: Decision) -> str | Proposal:
        """Does what the model asked. Text is an answer for the model, and the turn goes on."""
        evidence, summary = self._evidence, decision.summary
        match decision.action:
            case "look":
                return look(evidence.sources, decision.names, self._tokens * 2 // 3)
            case "search":
                return search(evidence.sources, decision.names, self._tokens // 5)
            case "try":
                patch = evidence.with_edits(decision.code)
                return try_tests(
                    self._workspace, self._brief, patch, decision.names, self._tokens // 5
                )
            case "run":
                return evidence.run(decision.required_code(), self._tokens // 6)
            case "replay":
                return evidence.replay(decision.call, decision.code, self._tokens // 6)
            case "rewind":
                keep = tuple(name for name in decision.keep if name.strip())
                return self._proposal(summary=summary, wants_rewind=decision.kind, keep=keep)
            case "edit":
                sources = Sources(self._workspace, self._brief.test_patch)
                return self._proposal(patch_from(sources, decision.required_code()), summary)
        return self._proposal(summary=summary, gives_up=True)

    def _proposal(self, patch: Patch = NO_CHANGE, summary: str = "", **fields: object) -> Proposal:
        return Proposal.model_validate(
            {
                "patch": patch,
                "proposer": "model",
                "summary": summary[:_LONGEST_SUMMARY],
                "conversation": self._dialogue.messages,
                "reproductions": self._evidence.reproductions,
                **fields,
            }
        )
