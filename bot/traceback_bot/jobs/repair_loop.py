"""The repair loop: propose a patch, try it, check it on held-out inputs, and choose the next move.

    propose --> try --> held-out check --> accepted
       ^         |            |
       |      refused     sent back
       |         v            v
       +------- next move: go on, plan again, or stop

Each of those is a step in the journal, so a resumed run goes through the loop again at no cost.

A sealed case is an example that the repairer does not see. Once it has sent a patch back, it is
spent: the repairer is shown it, and it no longer counts as held out.

By default, a model's next attempt starts with a rewind. That goes back to the checkpoint: the code
with the done-test alone, and the conversation's first prompt, byte for byte, so that the server's
cache still holds. What is known is carried over in a steering summary. Attempts must narrow the
search, and the loop has stalled when they do not. That is measured from runs, and never from what a
proposer says of itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Dispute, Drift, HeldOut
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.proposal import FLAG, Attempt, GapTest, Message, Proposal, Rewind
from traceback_bot.domain.result import Failures, LuckyPass
from traceback_bot.domain.text import some
from traceback_bot.domain.ticket import Example
from traceback_bot.issues import without_examples
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.define_done import Goal
from traceback_bot.jobs.held_out import hold_out
from traceback_bot.jobs.proposers import Team
from traceback_bot.repair.interface import RepairBrief, Repairer
from traceback_bot.repair.locate import suspects_for
from traceback_bot.repair.model.task import checkpoint, steer
from traceback_bot.verify.candidate import (
    Tried,
    out_of_bounds,
    refuse_unrun,
    signature,
    split_repair,
    try_repair,
)
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import format_patch

_IDLE_ATTEMPTS = 2  # in a row that gain nothing, for the loop to have stalled
_CHAIN_OF_BLOCKERS = 3  # or that only trade one failure for another
_LONGEST_SUMMARY = 400  # characters
_LONGEST_REASON = 500


@dataclass(frozen=True)
class Candidate:
    """A patch that made the done-test pass."""

    goal: Goal
    brief: RepairBrief
    tried: Tried
    sealed: tuple[Example, ...]  # those still unspent when it was proposed
    held_out: HeldOut | None = None
    lucky: LuckyPass | None = None


class Move(Frozen):
    """What follows an attempt that was not accepted."""

    action: Literal["go_on", "plan_again", "stop"]
    conversation: tuple[Message, ...] = ()  # for the next brief
    steering: str = ""  # for the next brief, or for the planner
    rewind: Rewind | None = None
    why: str = ""  # why the work ends, as a clause


@dataclass(frozen=True)
class Progress:
    """What one attempt gained."""

    suspects_before: int
    suspects_after: int
    newly_passing: bool
    new_failure: bool
    repeated: bool  # an earlier attempt failed the same way

    @property
    def shrank(self) -> bool:
        return self.newly_passing or self.suspects_after < self.suspects_before

    @property
    def helped(self) -> bool:
        return self.shrank or self.new_failure


@dataclass
class RepairLoop:
    """Keeps what has been tried, so that it can be run again under a second plan."""

    context: JobContext
    team: Team
    repairer: Repairer
    attempts: list[Attempt] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)  # those that were not accepted
    rewinds: list[Rewind] = field(default_factory=list)
    spent: list[Example] = field(default_factory=list)  # sealed cases that rejected a patch

    def run(self, goal: Goal, steering: str = "", planned_again: bool = False) -> Candidate | Move:
        """Gives the accepted patch, or the move that ends work under this plan."""
        first, move = len(self.attempts), Move(action="go_on", steering=steering)
        while move.action == "go_on":
            brief = self._brief(goal, self.attempts[first:], move)
            proposal = self._propose(brief)
            if proposal is None or proposal.gives_up:
                return self._give_up(proposal)
            candidate = self._try(goal, brief, proposal)
            if candidate and (accepted := self._hold_out(candidate)):
                return accepted
            move = self._choose_move(goal, brief, self.attempts[first:], planned_again)
        return move

    def _brief(self, goal: Goal, attempts: Sequence[Attempt], move: Move) -> RepairBrief:
        return RepairBrief(
            # Spent cases stay cut out, so that the prompt's prefix never changes.
            reading=without_examples(goal.reading, goal.plan.sealed),
            test_patch=goal.plan.patch,
            tests=goal.plan.tests,
            failure=goal.failure,
            examples=(*goal.plan.shown, *self.spent),
            baseline=goal.baseline,
            attempts=tuple(attempts),
            conversation=move.conversation,
            steering=move.steering,
        )

    def _propose(self, brief: RepairBrief) -> Proposal | None:
        """Asks the repairer for a patch. None if it has had all its attempts under this plan."""
        traits, name = self.team.traits("repairer"), f"propose {len(self.attempts) + 1}"
        if len(brief.attempts) >= traits.attempts:
            return None
        ask = partial(self.repairer.repair, brief)
        return self.context.step("repair", name, traits.repairing, Proposal | None, ask)

    def _give_up(self, proposal: Proposal | None) -> Move:
        # The report gave only a part of the result. With all of it, the search may yet succeed.
        if asked := self.context.evidence.open_result:
            self.context.report(question=asked[0], snippet=asked[1])
        why = "no further patch makes the done-test pass"
        if proposal and (reason := " ".join(proposal.summary.split())[:_LONGEST_REASON]):
            why = f'the repairer said: "{reason}"'
            self.context.note(f"The attempts end, because {why}")
        return Move(action="stop", why=why)

    def _try(self, goal: Goal, brief: RepairBrief, proposal: Proposal) -> Candidate | None:
        """Records an attempt, and gives its patch if that passes every test."""
        context, number = self.context, len(self.attempts) + 1
        if proposal.left_out:
            context.note(f"Patch {number} leaves out the changes to {some(proposal.left_out)}.")
        run = partial(self._run_tests, goal, brief, proposal)
        tried = context.step("repair", f"try {number}", f"Trying patch {number}", Tried, run)
        self.attempts.append(tried.attempt)
        sealed = tuple(case for case in goal.plan.sealed if case not in self.spent)
        candidate = Candidate(goal, brief, tried, sealed)
        if tried.attempt.verdict == "accepted":
            return candidate
        if tried.patch:
            self.candidates.append(candidate)
        if feedback := tried.attempt.feedback.partition("\n")[0]:
            context.note(f"Patch {number} was refused. {feedback}")
        return None

    def _run_tests(self, goal: Goal, brief: RepairBrief, proposal: Proposal) -> Tried:
        workspace, plan = self.context.workspace, goal.plan
        if refused := refuse_unrun(workspace, proposal, plan):
            return refused
        patch = format_patch(workspace, plan.patch, proposal.patch)
        asserted = plan.shown if self.team.traits("planner").asserts_shown else ()
        examples = [case for case in brief.examples if case not in asserted]
        return try_repair(workspace, proposal, patch, plan, examples, goal.baseline)

    def _hold_out(self, candidate: Candidate) -> Candidate | None:
        """Checks a patch on inputs that its proposer never saw. None if it is sent back."""
        context, number, tried = self.context, len(self.attempts), candidate.tried
        adopt(context, candidate)  # so that running out of time leaves something to review
        is_fitted = tried.attempt.proposal.is_fitted
        held_out = hold_out(
            context,
            str(number),
            candidate.brief,
            tried.patch,
            candidate.sealed,
            is_fitted=is_fitted,
        )
        if not (held_out.failures or held_out.findings or held_out.unfinished):
            return replace(candidate, held_out=self._with_earlier_objections(candidate, held_out))
        objections = self._send_back(candidate, held_out)
        _withdraw(context, candidate.goal)
        was = "was a lucky pass" if held_out.failures else "was sent back"
        context.note(f"Patch {number} {was}. {objections[0]}")
        return None

    def _send_back(self, candidate: Candidate, held_out: HeldOut) -> list[str]:
        """Turns the last attempt into a refusal, and gives the objections to it."""
        diff = self.context.workspace.diff(candidate.tried.patch, on=candidate.goal.plan.patch)
        lucky = LuckyPass(diff=diff.decode(errors="replace"), failures=held_out.failures)
        self.candidates.append(
            replace(candidate, held_out=held_out, lucky=lucky if held_out.failures else None)
        )
        self.spent += [failure.example for failure in held_out.failures if failure.example]
        messages = [*(each.message for each in held_out.findings), *held_out.unfinished]
        if held_out.failures:
            lead = "The tests pass, but the patch is wrong elsewhere."
            messages = [failure.message for failure in held_out.failures]
        elif held_out.findings:
            lead = "The tests pass, but the patch changes behaviour that the report is not about."
        else:
            lead = "The tests pass, but the patch leaves a part of the bug."
        update = {
            "verdict": "lucky_pass",  # the stored name for any patch that was sent back
            "feedback": "\n".join([lead, *messages]),
            "signature": signature(messages[0]),
        }
        self.attempts[-1] = self.attempts[-1].model_copy(update=update)
        return messages

    def _with_earlier_objections(self, candidate: Candidate, held_out: HeldOut) -> HeldOut:
        """Carries over the objections to earlier patches that edited other functions.

        A patch that was sent back is not known to be wrong, so it stays as a rival. If this one
        puts the fault in other functions, a person is asked which behaviour is right.
        """
        workspace, before = self.context.workspace, candidate.goal.plan.patch

        def functions(each: Candidate) -> set[tuple[str, str]]:
            patch = each.tried.patch
            changed = changed_functions(workspace, before, before + patch, patch.files)
            return {(function.file, function.qualname) for function in changed}

        for other in self.candidates:
            earlier = other.held_out
            if other.goal is not candidate.goal or earlier is None or earlier.failures:
                continue
            if functions(other).isdisjoint(functions(candidate)):
                rival = workspace.diff(other.tried.patch, on=before).decode(errors="replace")
                disputes = [_as_dispute(row, rival) for row in earlier.unasked[:1]]
                update = {
                    "disputes": held_out.disputes or tuple(disputes),
                    "doubts": tuple(dict.fromkeys([*held_out.doubts, *earlier.unfinished])),
                }
                held_out = held_out.model_copy(update=update)
        return held_out

    def _choose_move(
        self, goal: Goal, brief: RepairBrief, attempts: Sequence[Attempt], planned_again: bool
    ) -> Move:
        context, name = self.context, f"move {len(self.attempts)}"
        unchanged = signature(goal.done_test.before)
        choose = partial(_next_move, context.workspace, attempts, brief, unchanged, planned_again)
        move = context.step("repair", name, "Choosing the next move", Move, choose)
        if move.rewind:
            self.rewinds.append(move.rewind)
        self.report()
        return move

    def report(self, chosen: Candidate | None = None) -> None:
        """Puts the attempts' history in the result. The `chosen` patch is no lucky pass."""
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


def _next_move(
    workspace: Workspace,
    attempts: Sequence[Attempt],
    brief: RepairBrief,
    first_signature: str,
    planned_again: bool,
) -> Move:
    """Goes on, with a rewind where there is a conversation, unless the attempts have stalled.

    `attempts` are those under the present plan, and `brief` is any of their briefs.

    `first_signature` is that of an attempt which leaves the done-test's failure as it was.
    """
    last = attempts[-1].proposal
    if last.is_fitted:  # the next edit in line is always a new one, and costs nothing
        return Move(action="go_on")
    history = list(_measure(workspace, attempts, brief, first_signature))
    rewind = None
    if workspace.settings.rewind and last.conversation:
        rewind = Rewind(
            kind=last.wants_rewind or "recovery",
            summary=last.summary,
            suspects_before=history[-1].suspects_before,
            suspects_after=history[-1].suspects_after,
            helped=history[-1].helped,
        )
    if why := stall_reason(history):
        return Move(
            action="stop" if planned_again else "plan_again",
            steering=steer(workspace, brief, attempts, given_up=why),
            rewind=rewind,
            why=why,
        )
    if last.conversation and not rewind:
        steering = steer(workspace, brief, attempts[-1:], rewound=False)
        return Move(action="go_on", conversation=last.conversation, steering=steering)
    return Move(
        action="go_on",
        conversation=checkpoint(last.conversation),
        steering=steer(workspace, brief, attempts),
        rewind=rewind,
    )


def stall_reason(history: Sequence[Progress]) -> str:
    """Why going on is not worth it. Empty if it is."""
    if history[-1].repeated and not history[-1].newly_passing:
        return "two attempts failed the same way"
    idle = history[-_IDLE_ATTEMPTS:]
    if len(idle) == _IDLE_ATTEMPTS and not any(step.helped for step in idle):
        return "two attempts in a row ruled nothing out"
    chain = history[-_CHAIN_OF_BLOCKERS:]
    if len(chain) == _CHAIN_OF_BLOCKERS and not any(step.shrank for step in chain):
        return "each attempt only traded one failure for another"
    return ""


def _measure(
    workspace: Workspace, attempts: Sequence[Attempt], brief: RepairBrief, first_signature: str
) -> Iterator[Progress]:
    suspects = [suspect.definition for suspect in suspects_for(workspace, brief)]
    passing: set[str] = set()
    signatures: set[str] = set()
    for attempt in attempts:
        before = len(suspects)
        suspects = _still_suspect(workspace, brief, suspects, attempt, first_signature)
        ran = attempt.verdict in ("still_fails", "breaks_tests", "lucky_pass")
        yield Progress(
            suspects_before=before,
            suspects_after=len(suspects),
            newly_passing=not passing.issuperset(attempt.passing),
            new_failure=ran and attempt.signature not in {first_signature, *signatures},
            repeated=attempt.signature in signatures and not attempt.proposal.wants_rewind,
        )
        passing.update(attempt.passing)
        if not attempt.proposal.wants_rewind:
            signatures.add(attempt.signature)


def _still_suspect(
    workspace: Workspace,
    brief: RepairBrief,
    suspects: list[Definition],
    attempt: Attempt,
    first_signature: str,
) -> list[Definition]:
    """The suspect functions that an attempt has not ruled out."""
    # A snippet that fails as the done-test does rules out whatever it did not run.
    for lines in attempt.proposal.reproductions:
        suspects = [
            suspect
            for suspect in suspects
            if any(suspect.line <= line <= suspect.end_line for line in lines.get(suspect.file, ()))
        ] or suspects
    # An edit that leaves the failure exactly as it was rules out the functions that it changed.
    if attempt.verdict == "still_fails" and attempt.signature == first_signature:
        patch = attempt.proposal.patch
        files = [file for file in patch.files if file.endswith(".py")]
        changed = changed_functions(workspace, brief.test_patch, brief.test_patch + patch, files)
        tried = {(function.file, function.qualname) for function in changed}
        suspects = [each for each in suspects if (each.file, each.qualname) not in tried]
    return suspects


def adopt(context: JobContext, candidate: Candidate) -> Patch:
    """Makes a candidate the run's patch, and gives all of it: done-test, repair and test edits."""
    workspace, goal, tried = context.workspace, candidate.goal, candidate.tried
    source, tests = split_repair(workspace, tried.patch)
    repaired = goal.plan.patch.tagged("done_test") + source
    patch = repaired + tests + _flag_comments(workspace, repaired, tests)
    context.offer(patch)
    context.learn(
        done_test=goal.done_test.model_copy(update={"passes_after": True}),
        regression=tried.regression,
        weakened=tried.weakened,
        out_of_bounds=out_of_bounds(workspace, tried.patch, on=goal.plan.patch),
        held_out=candidate.held_out,
    )
    before = goal.plan.patch
    changed = changed_functions(workspace, before, before + source, source.files)
    proposal = tried.attempt.proposal
    context.report(
        repaired=tuple(e.file if e.kind == "module" else e.qualname for e in changed),
        explanation="" if proposal.is_fitted else proposal.summary[:_LONGEST_SUMMARY],
    )
    why, proposer = "The repair changed this test.", proposal.proposer
    edited = dict.fromkeys(test.id for test in tried.weakened if tests)
    context.report(flagged_tests=tuple(GapTest(id=i, why=why, proposer=proposer) for i in edited))
    return patch


def _withdraw(context: JobContext, goal: Goal) -> None:
    """Undoes `adopt`."""
    context.withdraw()
    context.learn(done_test=goal.done_test, regression=None, weakened=(), out_of_bounds=None)
    context.report(flagged_tests=(), repaired=(), explanation="")


def _flag_comments(workspace: Workspace, before: Patch, tests: Patch) -> Patch:
    """A comment above each test function that a repair changed."""
    edits, after = [], before + tests
    changed = changed_functions(workspace, before, after, tests.files) if tests else ()
    for function in sorted(changed, key=lambda found: -found.start):
        if function.kind != "module":
            text = workspace.read(function.file, after) or ""
            line = text[function.start : function.end]
            indent = line[: len(line) - len(line.lstrip(" \t"))]
            comment = f"{indent}# {FLAG}" + ("\r\n" if "\r\n" in text else "\n")
            at = function.start
            edits.append(Edit(file=function.file, start=at, end=at, text=comment, role="flagged"))
    return Patch.of(*edits)


def _as_dispute(row: Drift, rival: str) -> Dispute:
    return Dispute(
        call=row.call,
        ours=row.before,
        theirs=row.after,
        rival=rival,
        question=f"What should `{row.call}` give: {row.before}, as it does today, or {row.after}?",
        snippet=f"{row.call} == ...",
    )
