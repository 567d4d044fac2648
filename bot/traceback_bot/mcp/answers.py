"""A result as an agent needs it: the status, a few findings, and what to do about each."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.finding import Finding, FindingKind
from traceback_bot.domain.result import Result
from traceback_bot.domain.review import findings_of
from traceback_bot.domain.status import Status
from traceback_bot.report import findings, wording
from traceback_bot.report.next_steps import next_steps
from traceback_bot.report.plain import one_line, plain
from traceback_bot.report.survivors import Sources, small_diff

_LONGEST_MESSAGE = 600
_LONGEST_CODE = 2000
_MOST_FAULTS = 3


class Item(BaseModel):
    id: str
    kind: FindingKind
    message: str
    file: str | None
    line: int | None
    test: str | None = Field(description="A pytest id. It passes before the change, fails after.")
    code: str = Field(description="That test's module; for a test gap, the faults that go unseen.")
    next: str


class Answer(BaseModel):
    run: str
    status: Status | None
    reason: str
    summary: str
    findings: list[Item]
    more_findings: int
    next: str


def answer(result: Result, sources: Sources, skip: int = 0, finding: str | None = None) -> Answer:
    """Five findings, after the first `skip`; or the one named `finding`, with nothing cut."""
    found = findings_of(result)
    if finding is None:
        shown, more = found[skip:][: findings.MOST_SHOWN], len(found[skip + findings.MOST_SHOWN :])
    elif not (shown := tuple(each for each in found if each.id == finding)):
        raise UsageError(f"The run {result.run} has no finding {finding!r}; `show` lists them.")
    else:
        more = 0
    score = wording.audit_summary(result) if result.job == "audit" else ""
    summary = f"{wording.headline(result)}. {findings.lead(result)} {score}"
    rest = f" `show` with skip={skip + len(shown)} has more findings." if more else ""
    return Answer(
        run=result.run,
        status=result.status,
        reason=result.reason,
        summary=one_line(summary, _LONGEST_MESSAGE * 2),
        findings=[_item(result, each, sources, is_whole=finding is not None) for each in shown],
        more_findings=more,
        next=plain(_next(result, found)) + rest,
    )


def _item(result: Result, found: Finding, sources: Sources, is_whole: bool) -> Item:
    survivors = [mutant for mutant in result.audit.mutants if mutant.id in found.mutants]
    faults = survivors if is_whole else survivors[:_MOST_FAULTS]
    code = found.test_module or "\n\n".join("\n".join(small_diff(m, sources)) for m in faults)
    if len(code) > _LONGEST_CODE and not is_whole:
        code = f'{code[:_LONGEST_CODE]}\n# Cut. `show` with finding="{found.id}" has all of it.'
    return Item(
        id=found.id,
        kind=found.kind,
        message=plain(found.message) if is_whole else one_line(found.message, _LONGEST_MESSAGE),
        file=found.file and plain(found.file),
        line=found.line,
        test=found.test and plain(found.test),
        code=plain(code),
        next=_remedy(result, found),
    )


def _remedy(result: Result, found: Finding) -> str:
    if found.kind == "likely_bug":
        goal = "this test passes" if found.test else "this no longer happens"
        return f"Change the code so that {goal}. Do not weaken a test."
    if found.kind == "behaviour_change":
        can_write = found.intended_patch and findings.can_be_answered(result, found)[0]
        writes = f" (`traceback intended {result.run} {found.id}` writes one)" if can_write else ""
        return (
            "Restore the old behaviour. Only if the task asked for this very difference, add a "
            f"test of the new behaviour instead{writes}, and tell the user."
        )
    if found.mutants:
        return "Add a test that passes now, and would fail with each of these faults."
    if found.kind == "test_gap":
        return "Make the tests check this."
    return "Tell the user that this was not checked."


def _next(result: Result, found: Sequence[Finding]) -> str:
    again = f"call `{'audit' if result.job == 'audit' else 'verify'}` again"
    if result.status is None:
        return "The run has not finished; call `show` later."
    if result.out_of_time or result.reason == "time_limit":
        return f"Time ran out. Act on any findings, then {again} with a longer time_limit."
    if result.reason == "nothing_to_check":
        return "No code was checked. If your work is committed, give a base from before it."
    if result.job == "fix":
        steps = [f"{step.why}: `{step.command}`." for step in next_steps(result)]
        return " ".join([result.question or "", *steps]).strip() or "Tell the user the summary."
    if result.status is Status.VERIFIED:
        return "Nothing is left to do. Report this as verified within scope, which is no proof."
    if result.status is Status.GAP and any(each.kind != "not_checked" for each in found):
        return f"Act on each finding, then {again}."
    return f"This is not verified. Mend what the summary names and {again}, or tell the user."
