"""What a change does on inputs that its author never saw."""

from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.ticket import Example

Method = Literal["sealed", "drift", "rivals", "special_casing"]


class HeldOutFailure(Frozen):
    """Evidence against a change."""

    kind: Literal["sealed_case", "new_crash", "new_hang", "special_casing"]
    message: str
    call: str = ""
    expected: str = ""
    actual: str = ""
    example: Example | None = None  # the sealed case, which is now spent


class Dispute(Frozen):
    """An input on which two patches that pass the same tests disagree."""

    call: str
    ours: str
    theirs: str
    rival: str  # the other patch, as a diff; empty if the other answer is no patch's
    question: str
    snippet: str = ""  # an answer to fill in


class Drift(Frozen):
    call: str
    before: str
    after: str


class HeldOut(Frozen):
    ran: bool = False  # a method really executed the changed code
    failures: tuple[HeldOutFailure, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    drift: tuple[Drift, ...] = ()
    methods: tuple[Method, ...] = ()
    sealed_cases: int = 0
    inputs: int = 0  # distinct generated inputs that reached the change
    unreached: tuple[str, ...] = ()  # changed functions whose change none of them reached
    rivals: int = 0
    doubts: tuple[str, ...] = ()  # why passing is too little support; each keeps it from Verified
    unfinished: tuple[str, ...] = ()  # those doubts that show a part of the bug to be left
    blind: tuple[str, ...] = ()  # why the comparison has not shown that it can see
    findings: tuple[Finding, ...] = ()  # the differences that nothing asked for
    intended: tuple[Finding, ...] = ()  # those that a person has said were meant
    unasked: tuple[Drift, ...] = ()  # the same, as before and after
    beyond: Drift | None = None  # a repair's effect on an input that no example or test has
    not_checked: tuple[str, ...] = ()

    @property
    def with_rivals(self) -> tuple[Dispute, ...]:
        return tuple(dispute for dispute in self.disputes if dispute.rival)
