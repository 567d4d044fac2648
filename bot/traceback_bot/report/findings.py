"""What every report leads with: the worst thing, in one sentence, and then a few findings."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from traceback_bot.domain.evidence import findings_of
from traceback_bot.domain.finding import LABELS, Finding, FindingKind
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count, some

MOST_SHOWN = 5
_TOKEN = re.compile(r"\s+|\w+|[<>=!]=|.")
_LONGEST_EDIT = 60


@dataclass(frozen=True)
class Look:
    """How a kind of finding is shown. No two kinds share any of it."""

    label: str
    mark: str  # in a terminal
    colour: str
    emoji: str
    tone: str  # on the page
    level: str  # of a check run's annotation


LOOKS: dict[FindingKind, Look] = {
    "likely_bug": Look(LABELS["likely_bug"], "!!", "red", "🐞", "bad", "failure"),
    "behaviour_change": Look(LABELS["behaviour_change"], "<>", "magenta", "🔀", "ask", "warning"),
    "test_gap": Look(LABELS["test_gap"], "[]", "yellow", "🧪", "warn", "notice"),
    "not_checked": Look(LABELS["not_checked"], "??", "blue", "❔", "quiet", "notice"),
}
_LEADS: dict[str, tuple[FindingKind, ...]] = {  # by a gap's reason
    "evidence_against": ("likely_bug",),
    "needs_answer": ("likely_bug", "behaviour_change"),
    "behaviour_changed": ("likely_bug", "behaviour_change"),
    "weak_tests": ("test_gap",),
    "not_measured": ("not_checked",),
}


def worst(result: Result) -> Finding | None:
    """The finding that a report opens with. An audit opens with its count of survivors."""
    if result.status is not Status.GAP or result.job == "audit":
        return None
    kinds = _LEADS.get(result.reason, ())
    return next((each for each in findings_of(result)[:1] if each.kind in kinds), None)


def listed(result: Result) -> tuple[Finding, ...]:
    """The findings to list. An audit has none, since it lists its survivors in full."""
    return () if result.job == "audit" else findings_of(result)


def lead(result: Result) -> str:
    """The sentence that opens a report."""
    found = worst(result)
    return f"{LOOKS[found.kind].label}: {found.message}" if found else result.message


def adds_to_the_findings(result: Result) -> bool:
    """Whether the status's own message says something that the opening sentence does not."""
    found = worst(result)
    return found is None or (
        found.kind == "test_gap" and not result.message.startswith("The tests")
    )


def can_be_answered(result: Result, found: Finding) -> tuple[bool, bool]:
    """Whether "intended" and "not intended" each lead somewhere."""
    is_open = result.job == "verify" and found.is_alarm
    return is_open and found.kind == "behaviour_change", is_open and bool(found.test)


def survivor_of(result: Result, found: Finding) -> Mutant | None:
    return next((m for m in result.audit.mutants if m.id in found.mutants[:1]), None)


def cause_and_change(result: Result) -> str:
    """What a repair does, in a sentence."""
    rows = [row for row in result.diff.split("\n") if not row.startswith(("+++ ", "--- "))]
    old, new = ([row[1:].strip() for row in rows if row[:1] == sign] for sign in "-+")
    where = (
        some([f"`{name}`" for name in result.repaired], most=3) if result.repaired else "the code"
    )
    if len(old) == len(new) == 1 and max(map(len, edit := _edit(old[0], new[0]))) <= _LONGEST_EDIT:
        return f"The cause is in {where}: `{edit[0]}` should be `{edit[1]}`."
    if not old or not new:
        verb, lines = ("lacks", new) if new else ("should not have", old)
        return f"The cause is in {where}, which {verb} the {count(len(lines), 'line')} below."
    return f"The cause is in {where}, where the patch rewrites {count(len(old), 'line')}."


def _edit(old: str, new: str) -> tuple[str, str]:
    """The stretch of a line that differs, with a word on each side."""
    was, now = _TOKEN.findall(old), _TOKEN.findall(new)
    spans = [op for op in SequenceMatcher(None, was, now, False).get_opcodes() if op[0] != "equal"]
    if not spans or max(len(old), len(new)) <= _LONGEST_EDIT // 2:
        return old, new
    (_, start, _, begin, _), (_, _, end, _, stop) = spans[0], spans[-1]
    parts = was[max(0, start - 2) : end + 2], now[max(0, begin - 2) : stop + 2]
    return "".join(parts[0]).strip(), "".join(parts[1]).strip()
