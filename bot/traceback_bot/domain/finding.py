"""Findings: what a person reads about a change, most serious first."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, get_args

from traceback_bot.domain.base import Frozen

FindingKind = Literal["likely_bug", "behaviour_change", "test_gap", "not_checked"]
LABELS: dict[FindingKind, str] = {
    "likely_bug": "Likely bug",
    "behaviour_change": "Behaviour change",
    "test_gap": "Test gap",
    "not_checked": "Could not check",
}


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
        return self.kind in ("likely_bug", "behaviour_change")

    @property
    def test_module(self) -> str:
        """The text of the module that `patch` adds."""
        lines = (self.patch or "").split("\n")
        return "".join(f"{line[1:]}\n" for line in lines if line[:1] == "+" and line[:4] != "+++ ")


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
