"""Findings, which a person reads about a change, and the results of the held-out check."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, get_args

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.ticket import Example

FindingKind = Literal["likely_bug", "behaviour_change", "test_gap", "not_checked"]
LABELS: dict[FindingKind, str] = {
    "likely_bug": "Likely bug",
    "behaviour_change": "Behaviour change",
    "test_gap": "Test gap",
    "not_checked": "Could not check",
}

Method = Literal["sealed", "drift", "rivals", "special_casing"]


class Finding(Frozen):
    """One thing that a run showed, or could not see.

    For a likely bug or a behaviour change, `test` passes on the old code and fails on the new.
    """

    id: str  # the same for the same finding in a later run
    kind: FindingKind
    message: str
    file: str | None = None
    line: int | None = None
    test: str | None = None  # a node id
    patch: str | None = None  # a diff that adds `test` to the changed code; "" if it is there
    intended_patch: str | None = None  # for a behaviour change: adds a test of the new behaviour
    mutants: tuple[str, ...] = ()  # for a test gap: the ids of its line's survivors

    @property
    def is_alarm(self) -> bool:
        """Whether it speaks against the change itself, and not only against its tests."""
        return self.kind in ("likely_bug", "behaviour_change")

    @property
    def test_module(self) -> str:
        """The text of the module that `patch` adds."""
        lines = (self.patch or "").split("\n")
        return "".join(f"{line[1:]}\n" for line in lines if line[:1] == "+" and line[:4] != "+++ ")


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
    """A call whose result the change alters."""

    call: str
    before: str
    after: str


class HeldOut(Frozen):
    """What a change does on inputs that its author never saw."""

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


def finding(
    kind: FindingKind,
    message: str,
    *,
    about: str | None = None,
    file: str | None = None,
    line: int | None = None,
    test: str | None = None,
    patch: str | None = None,
) -> Finding:
    """Makes a finding. Its id comes from `about`, or else from the message, never from the line."""
    subject = f"{kind}\0{file}\0{message if about is None else about}"
    digest = blake2b(subject.encode(errors="replace"), digest_size=4).hexdigest()
    return Finding(
        id=digest, kind=kind, message=message, file=file, line=line, test=test, patch=patch
    )


def most_serious_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Sorts by kind, keeps the order within a kind, and drops repeats."""
    unique: dict[str, Finding] = {}
    for each in findings:
        unique.setdefault(each.id, each)
    return tuple(sorted(unique.values(), key=lambda each: get_args(FindingKind).index(each.kind)))
