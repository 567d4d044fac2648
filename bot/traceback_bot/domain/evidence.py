"""All that a job has learnt from real runs. The status is a function of this alone."""

from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.held_out import HeldOut
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import DoneTest, WeakenedTest

# new_code: only definitions that the base lacks. tests: no code changed, but tests may differ.
# data: only files that the source reads.
# inert: no test and no source uses what changed. nothing: no file differs, or there is no mutant.
ChangeKind = Literal["code", "new_code", "data", "tests", "inert", "nothing"]


class Regression(Frozen):
    compared: int  # tests and doctests that passed before the change
    broken: tuple[str, ...] = ()
    outdated: tuple[str, ...] = ()  # those of `broken` that a person says pin the bug
    born_failing: tuple[str, ...] = ()  # tests that the change adds, and that do not pass
    cause: str = ""  # how the first of them fails, in a line
    detail: str = ""  # the same, as pytest reports it
    unsure: str = ""  # why passing shows less than it seems to


class Evidence(Frozen):
    """None means that the check has not run."""

    change: ChangeKind = "code"
    done_test: DoneTest | None = None
    open_result: tuple[str, str] | None = None  # if it asserts none: the question and the snippet
    result_is_answered: bool = False  # a person gave it, for a test that cannot be added to
    unused_examples: tuple[str, ...] = ()  # a sentence for each that nobody has settled
    regression: Regression | None = None
    broken_callers: tuple[Finding, ...] = ()
    weakened: tuple[WeakenedTest, ...] = ()
    out_of_bounds: tuple[str, ...] | None = None
    held_out: HeldOut | None = None
    audit: Audit | None = None

    @property
    def is_in_doubt(self) -> bool:
        """Whether the change may be wrong, so that no gap test should pin what it does."""
        held_out = self.held_out or HeldOut()
        against = held_out.failures or held_out.disputes or held_out.findings or self.broken_callers
        return bool(against or self.unused_examples or (self.regression and self.regression.broken))
