"""What a person can do after a run. Every end that is not Verified has at least one step.

A step names an action. The terminal shows its `command`, GitHub a comment, and the page a button.
"""

import math
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal

from traceback_bot.domain.finding import Finding
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import OUTDATED
from traceback_bot.report.findings import can_be_answered

Action = Literal[
    "answer", "yes", "no", "example", "undo", "resume", "retry", "close_gaps", "apply", "force"
]
_ACTIONS: dict[Action, tuple[str, str]] = {  # what it does, and the command
    "answer": ("answer the question", "resume {run} --expect {example}"),
    "yes": ("say that they pin the bug", "resume {run} --expect yes"),
    "no": ("say that they are right", "resume {run} --expect no"),
    "example": ("give another example", "resume {run} --expect {example}"),
    "undo": ("take it back", "resume {run} --undo"),
    "resume": ("go on from the last finished step", "resume {run}"),
    "retry": ("run it again on today's code", "retry {run}"),
    "close_gaps": ("get tests for the gaps", "retry {run} --close-gaps"),
    "apply": ("put the patch into your checkout", "apply {run}"),
    "force": ("apply the patch, though not Verified", "apply {run} --force"),
}
BLANKS = {"model": "NAME", "allow": "GLOB"}  # settings whose value only a person knows
_MENDED = "Once that is mended"
# Their cause lies outside the run's copy of the project and its settings, so the run can go on.
_TEMPORARY = {
    "access_denied",
    "disk_full",
    "internal_error",
    "key_refused",
    "model_unavailable",
    "no_credit",
    "no_key",
    "not_a_model_server",
    "rate_limited",
}
_NEED_A_MODEL = {"no_repair", "no_progress", "protocol", "length", "unknown_model"}


@dataclass(frozen=True)
class Command:
    why: str
    command: str


@dataclass(frozen=True)
class Step:
    action: Action
    when: str = ""  # opens the sentence, as "With more time" does
    settings: Mapping[str, str] = field(default_factory=dict)  # to change, by their flags' names

    def sentence(self) -> str:
        doing = _ACTIONS[self.action][0]
        return f"{self.when}, {doing}" if self.when else doing[0].upper() + doing[1:]


def steps_after(result: Result) -> list[Step]:
    """The steps that a result leaves open, the most useful first."""
    if result.status is Status.VERIFIED:
        return [Step("apply")] if result.patch else []
    steps = [*_to_go_on(result)]
    if result.patch and result.status is Status.GAP and result.reason != "evidence_against":
        steps.append(Step("force"))
    if result.answers and result.status in (Status.GAP, Status.BLOCKED, Status.LIMIT):
        steps.append(Step("undo", "If the last answer was a slip"))
    return steps


def next_steps(result: Result) -> list[Command]:
    """The steps, to type in a terminal."""
    commands = []
    for step in steps_after(result):
        example = _example(result.snippet if step.action == "answer" else None)
        words = _ACTIONS[step.action][1].format(run=shlex.quote(result.run), example=example)
        flags = "".join(f" --{name} {value}" for name, value in step.settings.items())
        commands.append(Command(step.sentence(), f"traceback {words}{flags}"))
    if result.audit.gaps:
        commands.append(Command("Browse the source with its mutants", "traceback serve"))
    return commands


def answers_to(result: Result, found: Finding) -> list[Command]:
    """The commands that say whether a finding was intended."""
    target = f"{shlex.quote(result.run)} {found.id}"
    meant = f"traceback intended {target}"
    if not found.intended_patch:
        meant = f"traceback verify --base {(result.base or '')[:12]} --intended {found.id}"
    both = Command("Intended", meant), Command("Not intended", f"traceback not-intended {target}")
    return list(compress(both, can_be_answered(result, found)))


def _to_go_on(result: Result) -> Iterator[Step]:
    reason = result.reason
    if result.status in (None, Status.STOPPED):
        yield Step("resume")
    elif limit := _higher_limit(result):
        yield Step("resume", "With a higher limit", limit)
    elif reason in _TEMPORARY:
        yield Step("resume", _MENDED)
    elif result.question and (result.snippet or "").startswith(f"{OUTDATED} "):
        yield from (Step("yes"), Step("no"))
    elif result.job != "audit" and (result.question or reason == "needs_answer"):
        yield Step("answer")
        if result.status is not Status.GAP:
            yield Step("retry", "If the code or its set-up was at fault")
    elif reason in _NEED_A_MODEL:
        which = "another" if result.model_calls else "a"
        yield Step("resume", f"With {which} model", {"model": BLANKS["model"]})
        if result.model_calls:
            yield Step("retry", "For a fresh attempt")
    elif reason == "file_not_allowed":
        yield Step("retry", "With that file allowed", {"allow": BLANKS["allow"]})
    elif result.status is Status.GAP:
        yield from _to_close_the_gap(result)
    else:
        yield Step("retry", "Without the shared cap" if reason == "shared_limit" else _MENDED)


def _to_close_the_gap(result: Result) -> Iterator[Step]:
    if result.job == "fix" and result.broken_tests:
        yield Step("retry", "Once those tests are updated")
    elif result.reason == "not_measured":
        yield Step("retry", "Once what kept the check from running is mended")
    elif result.job != "fix":
        if result.reason == "weak_tests" and result.audit.gaps and not result.patch:
            yield Step("close_gaps")
        yield Step("retry", "Once you have changed the code or the tests")
    if result.job == "fix" and not result.broken_tests:
        yield Step("example", "To say more of what is right")


def _higher_limit(result: Result) -> dict[str, str]:
    """Twice what was spent, if the run ended at one of its limits."""
    if result.reason == "time_limit" or (result.out_of_time and result.status is Status.GAP):
        return {"time-limit": f"{max(1, math.ceil(result.seconds / 30))}m"}
    return {
        "call_limit": {"max-calls": str(2 * result.model_calls or 12)},
        "token_limit": {"max-tokens": str(2 * result.tokens.total)},
        "cost_limit": {"max-cost": f"{math.ceil(200 * (result.cost or 0)) / 100:g}"},
    }.get(result.reason, {})


def _example(snippet: str | None) -> str:
    """What to put after `--expect`: a short answer where one will do, else the whole example."""
    snippet = (snippet or "").strip()
    if "\n" in snippet and "..." not in snippet and "<" not in snippet:
        return "yes"
    if "\n" in snippet and snippet.count("...") == 1 and snippet.endswith("== ..."):
        return "VALUE"
    return shlex.quote(snippet if snippet and "\n" not in snippet else "assert CALL == VALUE")
