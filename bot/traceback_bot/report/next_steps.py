"""What a person at a terminal can type after a run."""

import shlex
from dataclasses import dataclass
from itertools import compress

from traceback_bot.domain.finding import Finding
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report.findings import can_be_answered


@dataclass(frozen=True)
class Step:
    why: str
    command: str


def answers_to(result: Result, found: Finding) -> list[Step]:
    target = f"{shlex.quote(result.run)} {found.id}"
    meant = f"traceback intended {target}"
    if not found.intended_patch:
        meant = f"traceback verify --base {(result.base or '')[:12]} --intended {found.id}"
    steps = Step("Intended", meant), Step("Not intended", f"traceback not-intended {target}")
    return list(compress(steps, can_be_answered(result, found)))


def next_steps(result: Result) -> list[Step]:
    run = shlex.quote(result.run)
    steps = []
    if result.question and result.job != "audit":
        answer = (result.snippet or "").strip()
        example = answer if answer and "\n" not in answer else "assert CALL == VALUE"
        command = f"traceback resume {run} --expect {shlex.quote(example)}"
        steps.append(Step("Answer the question", command))
    elif result.status in (None, Status.STOPPED, Status.FAILED):
        steps.append(Step("Go on from the last finished step", f"traceback resume {run}"))
    if result.patch and result.status is Status.VERIFIED:
        steps.append(Step("Put the patch into your checkout", f"traceback apply {run}"))
    elif result.patch and result.status is Status.GAP and result.reason != "evidence_against":
        steps.append(Step("Apply the patch, though not Verified", f"traceback apply {run} --force"))
    if result.audit.gaps:
        steps.append(Step("Browse the source with its mutants", "traceback serve"))
    return steps
