"""Closes gaps: asks for tests against the surviving mutants, and keeps those that kill one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import Blocked, Broken, LimitReached
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import GapTest
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext
from traceback_bot.jobs.proposers import Team
from traceback_bot.mutation import confirm_kills
from traceback_bot.repair.interface import GapBrief, GapOffer, GapSkip, Proposer
from traceback_bot.verify.candidate import more_than_tests
from traceback_bot.verify.gaps import mark_equivalents, unsound_tests
from traceback_bot.verify.test_code import function_of
from traceback_bot.writing import place_beside, place_tests

_MOST_SIFTINGS = 4


class Kept(Frozen):
    """The offered tests that were kept, and why the others were not."""

    patch: Patch = NO_CHANGE
    tests: tuple[GapTest, ...] = ()
    refusals: tuple[str, ...] = ()


@dataclass
class GapCloser:
    """Settles an audit's survivors, and keeps the job's evidence and patch up to date."""

    context: JobContext
    patch: Patch  # grows by each kept test
    audit: Audit
    baseline: Baseline
    examples: tuple[Example, ...]
    refusals: list[str] = field(default_factory=list)

    def close(self) -> Audit:
        """Closes what gaps it can.

        The search goes first, as it is free. A model gets what is left and not equivalent.
        """
        team = Team(self.context)
        self._round("search", team.search, self.audit.gaps)
        self.excuse_equivalents()
        closer = team.lead("gap_closer")
        gaps = self.audit.gaps
        for number in range(team.traits("gap_closer").gap_rounds):
            try:
                gaps = self._round(f"model {number}", closer, gaps)
            except (LimitReached, Blocked, Broken) as halt:  # the patch is still worth having
                self.context.workspace.clock.check()
                self.context.workspace.not_checked.append(
                    f"Some gaps were left open. {halt.message}"
                )
                break
        return self.audit

    def excuse_equivalents(self) -> Audit:
        """Marks the survivors that no input seems able to tell from the real code."""
        workspace, gaps = self.context.workspace, self.audit.gaps
        if gaps:
            caught = [mutant for mutant in self.audit.mutants if mutant.caught]
            mark = partial(
                mark_equivalents, workspace, self.patch, gaps, self.baseline, self.examples, caught
            )
            text = "Looking for inputs that tell the survivors apart"
            self._update(self.context.step("audit", "equivalents", text, tuple[Mutant, ...], mark))
        return self.audit

    def _round(self, name: str, proposer: Proposer, gaps: tuple[Mutant, ...]) -> tuple[Mutant, ...]:
        """Asks one proposer for tests, and keeps the good ones.

        Gives the gaps that a test aimed at and missed; only those are worth a second round.
        """
        if not gaps:
            return ()
        context = self.context
        brief = GapBrief(self.patch, gaps, self.baseline, self.examples, tuple(self.refusals))
        ask, text = partial(proposer.close_gaps, brief), "Writing tests for the survivors"
        said = context.step("close_gaps", f"ask {name}", text, tuple[GapOffer | GapSkip, ...], ask)
        offers = [each for each in said if isinstance(each, GapOffer)]
        reasons = {each.mutant: each.why for each in said if isinstance(each, GapSkip)}
        skipped = [gap for gap in gaps if gap.id in reasons]
        self._update([gap.model_copy(update={"skipped": reasons[gap.id]}) for gap in skipped])
        if not offers:
            return ()
        sift, text = partial(self._sift, offers, gaps), "Checking that those tests earn their place"
        kept = context.step("close_gaps", f"sift {name}", text, Kept, sift)
        for refusal in kept.refusals:
            context.note(f"A test was refused. {refusal}")
        self.refusals += kept.refusals
        if kept.tests:
            self.patch += kept.patch
            context.offer(self.patch)
            context.report(
                flagged_tests=(*context.learnt.fields.get("flagged_tests", ()), *kept.tests)
            )
            killers = {mutant: test.id for test in kept.tests for mutant in test.mutants}
            self._update([_killed(gap, killers[gap.id]) for gap in gaps if gap.id in killers])
        aimed = {mutant for offer in offers for mutant in offer.mutants}
        return tuple(gap for gap in self.audit.gaps if gap.id in aimed and not gap.skipped)

    def _sift(self, offered: Sequence[GapOffer], gaps: Sequence[Mutant]) -> Kept:
        """Drops unfit offers and checks again, so that the tests kept are proved as they stand."""
        workspace, offers = self.context.workspace, list(offered)
        refusals: list[str] = []
        for _ in range(_MOST_SIFTINGS):
            added, placed = self._place(offers, refusals)
            if not placed:
                break
            patch = self.patch + added
            faults = unsound_tests(workspace, patch, list(placed), self.baseline)
            if not faults:
                killers = confirm_kills(workspace, patch, gaps, list(placed))
                killed = {test: _killed_by(test, killers) for test in placed}
                faults = {test: "It kills no survivor." for test in placed if not killed[test]}
            if not faults:
                tests = [
                    o.as_test(t).model_copy(update={"mutants": killed[t]})
                    for t, o in placed.items()
                ]
                return Kept(patch=added, tests=tuple(tests), refusals=tuple(refusals))
            refusals += [f"{placed[test].name}: {fault}" for test, fault in faults.items()]
            unfit = [placed[test] for test in faults]
            offers = [offer for offer in dict.fromkeys(placed.values()) if offer not in unfit]
        return Kept(refusals=tuple(refusals))

    def _place(
        self, offers: Sequence[GapOffer], refusals: list[str]
    ) -> tuple[Patch, dict[str, GapOffer]]:
        """The patch that adds the offers' tests, and the offer that each test id came from."""
        workspace, added = self.context.workspace, NO_CHANGE
        placed: dict[str, GapOffer] = {}
        for offer in offers:
            on, code, why = self.patch + added, offer.code, offer.why
            edits, tests = (
                place_beside(workspace, on, code, test=offer.beside, why=why)
                if offer.beside
                else place_tests(
                    workspace,
                    on,
                    code,
                    near=offer.near,
                    role="flagged",
                    why=why,
                    baseline=self.baseline,
                )
            )
            if refusal := more_than_tests(workspace, edits, on=on) or self._needs_more(edits):
                refusals.append(f"{offer.name}: {refusal}")
                continue
            added += edits
            placed |= dict.fromkeys(tests, offer)
        return added, placed

    def _needs_more(self, edits: Patch) -> str:
        """Why a project that runs its tests with unittest alone could not import the edits."""
        if any("import pytest" in edit.text for edit in edits.edits) and self._uses_unittest_alone:
            return "It needs pytest, which the project's tests do not import."
        return ""

    @cached_property
    def _uses_unittest_alone(self) -> bool:
        files = {test.partition("::")[0] for test in self.baseline.passed}
        texts = [self.context.workspace.read(file) or "" for file in files]
        return bool(texts) and all("unittest" in text and "pytest" not in text for text in texts)

    def _update(self, mutants: Sequence[Mutant]) -> None:
        self.audit = self.audit.updated(mutants)
        self.context.learn(audit=self.audit)


def _killed_by(test: str, killers: dict[str, str]) -> tuple[str, ...]:
    return tuple(mutant for mutant, killer in killers.items() if function_of(killer) == test)


def _killed(mutant: Mutant, test: str) -> Mutant:
    killed = {"verdict": "killed", "killed_by": test, "killer_is_offered": True, "confirmed": True}
    return mutant.model_copy(update=killed)
