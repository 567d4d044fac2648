"""The repair loop: propose, try, check on held-out inputs, and rewind."""

from dataclasses import dataclass, field, replace
from functools import partial

from traceback_bot.domain.held_out import Dispute, Drift, HeldOut
from traceback_bot.domain.phrases import some
from traceback_bot.domain.proposal import Attempt, Proposal, Rewind
from traceback_bot.domain.result import Failures, LuckyPass
from traceback_bot.domain.ticket import Example
from traceback_bot.issues import without_examples
from traceback_bot.jobs.candidate import Candidate, adopt, disown
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.defining import Goal
from traceback_bot.jobs.holding_out import hold_out
from traceback_bot.jobs.rewind import Move, next_move
from traceback_bot.jobs.team import Team
from traceback_bot.repair.interface import RepairBrief, Repairer
from traceback_bot.verify.candidate import Tried, refuse_unrun, signature, try_repair
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.writing import format_patch

_LONGEST_REASON = 500


@dataclass
class RepairLoop:
    context: JobContext
    team: Team
    repairer: Repairer
    attempts: list[Attempt] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    rewinds: list[Rewind] = field(default_factory=list)
    spent: list[Example] = field(default_factory=list)  # sealed cases that rejected a patch

    def run(self, goal: Goal, steering: str = "", planned_again: bool = False) -> Candidate | Move:
        """The accepted patch, or the move that ends work under this plan."""
        first, move = len(self.attempts), Move(action="go_on", steering=steering)
        while move.action == "go_on":
            attempts = tuple(self.attempts[first:])
            brief = self._brief(goal, attempts, move)
            proposal = self._propose(brief)
            if proposal is None or proposal.gives_up:
                self._ask_for_the_result()
                why = "no further patch makes the done-test pass"
                if proposal and (reason := " ".join(proposal.summary.split())[:_LONGEST_REASON]):
                    why = f'the repairer said: "{reason}"'
                    self.context.note(f"The attempts end, because {why}")
                return Move(action="stop", why=why)
            if accepted := self._judge(goal, brief, proposal):
                return accepted
            choose = partial(
                next_move,
                self.context.lab,
                self.attempts[first:],
                brief,
                first_signature=signature(goal.done_test.before),
                planned_again=planned_again,
            )
            name = f"move {len(self.attempts)}"
            move = self.context.step("repair", name, "Choosing the next move", Move, choose)
            self.rewinds += [move.rewind] if move.rewind else []
            self.report()
        return move

    def report(self, chosen: Candidate | None = None) -> None:
        causes = [
            attempt.proposal.failure or "repair"
            for attempt in self.attempts
            if attempt.verdict not in ("accepted", "lucky_pass")
            and not attempt.proposal.wants_rewind
        ]
        self.context.report(
            rewinds=tuple(self.rewinds),
            lucky_passes=tuple(c.lucky for c in self.candidates if c.lucky and c is not chosen),
            failures=Failures(**{cause: causes.count(cause) for cause in set(causes)}),
        )

    def _ask_for_the_result(self) -> None:
        """With the whole result to aim at, a search may succeed where it has just failed."""
        if asked := self.context.evidence.open_result:
            self.context.report(question=asked[0], snippet=asked[1])

    def _brief(self, goal: Goal, attempts: tuple[Attempt, ...], move: Move) -> RepairBrief:
        return RepairBrief(
            # Spent cases stay cut out, so that the prompt's prefix never changes.
            reading=without_examples(goal.reading, goal.plan.sealed),
            test_patch=goal.plan.patch,
            tests=goal.plan.tests,
            failure=goal.failure,
            examples=(*goal.plan.shown, *self.spent),
            baseline=goal.baseline,
            attempts=attempts,
            conversation=move.conversation,
            steering=move.steering,
        )

    def _propose(self, brief: RepairBrief) -> Proposal | None:
        traits, name = self.team.traits("repairer"), f"propose {len(self.attempts) + 1}"
        if len(brief.attempts) >= traits.attempts:
            return None
        ask = partial(self.repairer.repair, brief)
        return self.context.step("repair", name, traits.repairing, Proposal | None, ask)

    def _judge(self, goal: Goal, brief: RepairBrief, proposal: Proposal) -> Candidate | None:
        context, number = self.context, len(self.attempts) + 1
        if proposal.left_out:
            context.note(f"Patch {number} leaves out the changes to {some(proposal.left_out)}.")
        attempt = partial(self._try, goal, brief, proposal)
        tried = context.step("repair", f"try {number}", f"Trying patch {number}", Tried, attempt)
        self.attempts.append(tried.attempt)
        sealed = tuple(case for case in goal.plan.sealed if case not in self.spent)
        candidate = Candidate(goal, brief, tried, sealed)
        if tried.attempt.verdict != "accepted":
            self.candidates += [candidate] if tried.patch else []
            if feedback := tried.attempt.feedback.partition("\n")[0]:
                context.note(f"Patch {number} was refused. {feedback}")
            return None
        adopt(context, candidate)  # so that running out of time leaves something to review
        held_out = hold_out(
            context, str(number), brief, tried.patch, sealed, is_fitted=proposal.is_fitted
        )
        if not (held_out.failures or held_out.findings or held_out.unfinished):
            return replace(candidate, held_out=self._heeding_earlier(candidate, held_out))
        objections = self._send_back(candidate, held_out)
        disown(context, goal)
        was = "was a lucky pass" if held_out.failures else "was sent back"
        context.note(f"Patch {number} {was}. {objections[0]}")
        return None

    def _heeding_earlier(self, candidate: Candidate, held_out: HeldOut) -> HeldOut:
        """A patch that was sent back is not known to be wrong, so it stays as a rival.

        If this one puts the fault in other functions, it may only step around the objection.
        """
        lab, before = self.context.lab, candidate.goal.plan.patch

        def functions(each: Candidate) -> set[tuple[str, str]]:
            patch = each.tried.patch
            changed = changed_functions(lab, before, before + patch, patch.files)
            return {(function.file, function.qualname) for function in changed}

        for other in self.candidates:
            earlier = other.held_out
            if other.goal is not candidate.goal or earlier is None or earlier.failures:
                continue
            if functions(other).isdisjoint(functions(candidate)):
                rival = lab.diff(other.tried.patch, on=before).decode(errors="replace")
                disputes = [_as_dispute(row, rival) for row in earlier.unasked[:1]]
                update = {
                    "disputes": held_out.disputes or tuple(disputes),
                    "doubts": tuple(dict.fromkeys([*held_out.doubts, *earlier.unfinished])),
                }
                held_out = held_out.model_copy(update=update)
        return held_out

    def _try(self, goal: Goal, brief: RepairBrief, proposal: Proposal) -> Tried:
        lab, plan = self.context.lab, goal.plan
        if refused := refuse_unrun(lab, proposal, plan):
            return refused
        patch = format_patch(lab, plan.patch, proposal.patch)
        asserted = plan.shown if self.team.traits("planner").asserts_shown else ()
        examples = [case for case in brief.examples if case not in asserted]
        return try_repair(lab, proposal, patch, plan, examples, goal.baseline)

    def _send_back(self, candidate: Candidate, held_out: HeldOut) -> list[str]:
        """Records the attempt with its counter-examples, and gives those."""
        diff = self.context.lab.diff(candidate.tried.patch, on=candidate.goal.plan.patch)
        lucky = LuckyPass(diff=diff.decode(errors="replace"), failures=held_out.failures)
        self.candidates.append(
            replace(candidate, held_out=held_out, lucky=lucky if held_out.failures else None)
        )
        self.spent += [failure.example for failure in held_out.failures if failure.example]
        lead = "The tests pass, but the patch is wrong elsewhere."
        messages = [failure.message for failure in held_out.failures]
        if not messages:
            lead = "The tests pass, but the patch leaves a part of the bug."
            if held_out.findings:
                lead = (
                    "The tests pass, but the patch changes behaviour that the report is not about."
                )
            messages = [*(each.message for each in held_out.findings), *held_out.unfinished]
        update = {
            "verdict": "lucky_pass",
            "feedback": "\n".join([lead, *messages]),
            "signature": signature(messages[0]),
        }
        self.attempts[-1] = self.attempts[-1].model_copy(update=update)
        return messages


def _as_dispute(row: Drift, rival: str) -> Dispute:
    return Dispute(
        call=row.call,
        ours=row.before,
        theirs=row.after,
        rival=rival,
        question=f"What should `{row.call}` give: {row.before}, as it does today, or {row.after}?",
        snippet=f"{row.call} == ...",
    )
