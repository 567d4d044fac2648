"""The words that every renderer uses for a result. All of it is plain text, not yet escaped."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from traceback_bot.domain.finding import HeldOut
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.proposal import Rewind
from traceback_bot.domain.result import Result
from traceback_bot.domain.statistics import interval
from traceback_bot.domain.status import CONDITIONS, Condition, State, Status
from traceback_bot.domain.text import count
from traceback_bot.report.plain import one_line

FLAGGED = "agent-written, flagged for review"
_GAP_REASONS = {
    "evidence_against": "evidence against the change",
    "needs_answer": "a question needs an answer",
    "behaviour_changed": "behaviour changed, and no test asks for that",
    "not_measured": "a check could not run",
    "weak_tests": "the tests are weak",
}
_CONDITION_LABELS = {
    "reproduced": "Reproduced",
    "no_regression": "No regression",
    "in_bounds": "In bounds",
    "held_out": "Other inputs",
    "tests_are_strong": "Tests are strong",
}
STAGE_LABELS = {
    "prepare": "Prepare",
    "baseline": "Baseline",
    "define_done": "Failing test",
    "repair": "Repair",
    "held_out": "Other inputs",
    "audit": "Audit",
    "close_gaps": "Close gaps",
    "status": "Status",
}
_VERDICT_LABELS = {
    "killed": "killed",
    "timeout": "timed out",
    "survived": "survived",
    "no_coverage": "reached by no test",
    "error": "could not be run",
    "not_run": "not run",
}
_ASIDES = {"message": "only in a message", "old": "missed in old code"}
HELD_OUT_FAILURES = {
    "sealed_case": "An unseen example failed",
    "new_crash": "A new crash",
    "new_hang": "A new hang",
    "special_casing": "Special-casing",
}


@dataclass(frozen=True)
class ConditionRow:
    label: str
    state: State
    state_label: str
    note: str


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"
    return f"{minutes // 60} h {minutes % 60} min"


def percent(score: float) -> str:
    """Formats a score, rounding down so that 100% always means all."""
    return f"{math.floor(round(score * 10, 6)) / 10:g}%"


def status_label(status: Status | None) -> str:
    return status.label if status else "Unfinished"


def headline(result: Result) -> str:
    """The status. A gap leads with its reason."""
    if result.status is Status.GAP and result.out_of_time:
        return f"{result.status.label}: time ran out before all checks had run"
    if result.status is Status.GAP and result.reason in _GAP_REASONS:
        return f"{result.status.label}: {_GAP_REASONS[result.reason]}"
    if result.reason == "unreadable":
        return "Unreadable"
    if result.reason == "nothing_to_check":
        return "Nothing to check"
    return status_label(result.status)


def conditions(result: Result) -> list[ConditionRow]:
    """The conditions to list. An audit has only one."""
    names: tuple[Condition, ...] = ("tests_are_strong",) if result.job == "audit" else CONDITIONS
    return [
        ConditionRow(
            label=_CONDITION_LABELS[name],
            state=result.conditions[name],
            state_label=result.conditions[name].replace("_", " "),
            note=_without_long_name(result.condition_notes.get(name, ""), result),
        )
        for name in names
        if name in result.conditions
    ]


def _without_long_name(note: str, result: Result) -> str:
    test = result.done_test.id if result.done_test else None
    return "The test" + note[len(test) :] if test and note.startswith(f"{test} ") else note


def measured_nothing(result: Result) -> bool:
    """Whether the run ended before its first check, so that no condition is worth listing."""
    return set(result.conditions.values()) == {"not_measured"}


def intended_changes(result: Result) -> list[str]:
    untested = " No test pins it yet."
    return [
        f"{each.test}: {each.detail}" if each.test else each.detail + untested
        for each in result.intended_changes
    ]


def not_checked(result: Result) -> list[str]:
    """Every caveat once, wherever in the result it was recorded."""
    caveats = (
        *result.held_out.blind,
        *result.not_checked,
        *result.held_out.not_checked,
        *result.audit.not_checked,
    )
    return list(dict.fromkeys(caveats))


def set_aside(result: Result) -> list[str]:
    why = {"fails": "fails at baseline", "flaky": "is flaky"}
    return [f"{test.test} {why[test.why]}" for test in result.set_aside]


def audit_summary(result: Result) -> str:
    audit = result.audit
    if not audit.mutants:
        return "No mutants."
    kinds = Counter(fate(mutant) for mutant in audit.mutants if not mutant.caught)
    caught = len(audit.mutants) - kinds.total()
    parts = [f"{caught:,} of {count(len(audit.mutants), 'mutant')} killed"]
    parts += [f"{number:,} {kind}" for kind, number in kinds.most_common()]
    score = "" if result.score is None else _score(result.score, audit, bool(result.base))
    shard = f" Shard {audit.shard[0]} of {audit.shard[1]}." if audit.shard else ""
    cached = f" {count(audit.cached, 'verdict')} came from the cache." if audit.cached else ""
    return f"{', '.join(parts)}.{score}{shard}{cached}"


def _score(score: float, audit: Audit, is_of_a_change: bool) -> str:
    said = f" Score {percent(score)}" + " on the changed lines" * is_of_a_change
    if audit.undecided:
        low, high = (percent(100 * end) for end in interval(*audit.tally))
        said += f", from the {audit.tally[1]:,} that ran (likely {low} to {high} for all)"
    gains = {
        "with the offered tests": any(m.killer_is_offered for m in audit.mutants),
        "without those possibly equivalent": any(
            m.counts and m.missed and m.possibly_equivalent for m in audit.mutants
        ),
    }
    if any(gains.values()) and audit.best_score is not None:
        said += f"; {percent(audit.best_score)} {' and '.join(filter(gains.get, gains))}"
    return f"{said}."


def fate(mutant: Mutant) -> str:
    """The verdict, or why a survivor does not count as a gap."""
    if mutant.missed and mutant.accepted is not None:
        return "accepted"
    if mutant.missed and mutant.possibly_equivalent:
        return "possibly equivalent"
    if mutant.missed and mutant.aside:
        return _ASIDES[mutant.aside]
    return _VERDICT_LABELS[mutant.verdict]


def mutant_note(mutant: Mutant, names: int = 3) -> str:
    """What became of one mutant, naming the tests that killed or missed it."""
    note = _fate_in_full(mutant, names)
    if mutant.skipped:
        return f'{note.removesuffix(".")}. A model wrote no test for it: "{mutant.skipped}"'
    return note


def _fate_in_full(mutant: Mutant, names: int) -> str:
    if fate(mutant) == "accepted":
        return f"Accepted: {mutant.accepted}"
    if fate(mutant) == "possibly equivalent":
        reached = count(mutant.inputs_reached, "distinct input")
        return f"Possibly equivalent: {reached} reached it with no difference."
    if mutant.caught and mutant.killed_by:
        return f"{'Killed by' if mutant.verdict == 'killed' else 'Timed out in'} {mutant.killed_by}"
    total = max(mutant.tests_run_count, len(mutant.tests_run))
    if mutant.verdict != "survived" or not total:
        return f"{fate(mutant).capitalize()}."
    named = mutant.tests_run[:names]
    if not named:
        return f"Missed by {count(total, 'test')}."
    more = f" and {total - len(named):,} more" if total > len(named) else ""
    file = named[0].partition("::")[0]
    others = [test.removeprefix(f"{file}::") for test in named[1:]]
    return f"Missed by {', '.join([named[0], *others])}{more}"


def excused(audit: Audit) -> list[Mutant]:
    """The survivors that are no gaps, but for those that a maintainer has accepted."""
    return [m for m in audit.mutants if m.missed and not m.is_gap and m.accepted is None]


def excuse(mutant: Mutant) -> str:
    """Says why a survivor is no gap."""
    change = one_line("`{}` to `{}`".format(*mutant.abridged(60)))
    why = f"changed nothing on {count(mutant.inputs_reached, 'input')}"
    if not mutant.possibly_equivalent:
        why = "only rewords a message" if mutant.aside == "message" else "is in old code"
    return f"{mutant.file}:{mutant.line}: {change} {why}."


def held_out_summary(held_out: HeldOut) -> str:
    if not held_out.ran:
        return "Not measured: no other input ran the changed code."
    methods = {
        "sealed": count(held_out.sealed_cases, "unseen example"),
        "drift": f"old against new on {count(held_out.inputs, 'generated input')}",
        "rivals": count(held_out.rivals, "other patch", "other patches"),
        "special_casing": "a scan for special-casing",
    }
    ran = [text for method, text in methods.items() if method in held_out.methods]
    return f"Checked with {_joined(ran)}." if ran else "Checked."


def rewind_summary(rewind: Rewind) -> str:
    space = f"{count(rewind.suspects_before, 'suspect')} before, {rewind.suspects_after:,} after"
    return f"{rewind.kind.capitalize()}: {space}; {'it helped' if rewind.helped else 'no progress'}"


def cost_summary(result: Result) -> str:
    return spending(result.model_calls, result.tokens.total, result.cost)


def spending(calls: float, tokens: float, cost: float | None) -> str:
    if not calls:
        return "no model calls"
    money = f", ${cost:.{2 if cost >= 0.1 else 4}f}" if cost else ""
    return f"{count(int(calls), 'model call')}, {count(int(tokens), 'token')}{money}"


def sandbox_summary(result: Result) -> str:
    return "no sandbox" if result.sandbox == "none" else f"{result.sandbox} sandbox"


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def names_a_flag(message: str) -> bool:
    return re.search(r" --[a-z]{2}", message) is not None
