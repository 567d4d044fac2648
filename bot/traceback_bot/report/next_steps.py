"""What a person at a terminal can type after a run."""

import shlex
from dataclasses import dataclass

from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status


@dataclass(frozen=True)
class Step:
    why: str
    command: str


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
