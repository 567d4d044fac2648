"""The step that writes to GitHub. It runs no project code."""

from dataclasses import replace
from hashlib import sha256

from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.github.check_run import annotations, post_check
from traceback_bot.github.client import Refused
from traceback_bot.github.comment import StatusComment
from traceback_bot.github.evidence import Outcome, halted
from traceback_bot.github.halts import as_halt
from traceback_bot.github.order import Order
from traceback_bot.github.proposal import Proposed, propose
from traceback_bot.github.runner import ANNOTATIONS_PER_STEP
from traceback_bot.github.session import Session
from traceback_bot.github.tracking import update_tracking_issue
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice
from traceback_bot.report.markdown.report import Context, report

_MOST_ASKS = 100  # so that the comment's marker stays short


def publish(session: Session, order: Order, outcome: Outcome) -> tuple[Outcome, Proposed]:
    """Returns the outcome as it was reported, which is another if its patch was refused."""
    try:
        proposed = propose(session, order, outcome.proposes or outcome)
    except Exception as error:
        outcome, proposed = Outcome(halted(order, as_halt(error, session.runner))), Proposed()
    notes = [*proposed.notes]
    if session.inputs.event == "workflow_run":
        notes.append(notice("from_a_fork"))
    audited = proposed.commit if order.job == "fix" else order.place.commit
    context = Context(
        notes=notes,
        run_url=session.run_url,
        source_url=audited and session.inputs.source_url(audited),
        commands=order.place.issue is not None,
    )
    try:
        _check(session, order, outcome.proposes or outcome, proposed, context)
    finally:  # whoever is waiting gets an answer, even while check runs are down
        if order.place.number:
            _comment(session, order, outcome, proposed, context)
        elif order.place.into == session.default_branch:
            tracked = _track(session, outcome, context)
            proposed = replace(proposed, notes=(*proposed.notes, *tracked))
    return outcome, proposed


def _check(
    session: Session, order: Order, outcome: Outcome, proposed: Proposed, context: Context
) -> None:
    """A result that rests on a patch says nothing of the commit without it."""
    result = outcome.result
    commit = proposed.commit if result.patch or order.job == "fix" else order.place.commit
    if not commit:
        return
    try:
        post_check(session, commit, result, outcome.sources, context)
    except Refused as refusal:
        session.runner.log(f"There is no check run. {refusal.message}")
        if session.inputs.event == "pull_request":  # only there does the log reach the diff
            marks = annotations(result, outcome.sources, session.inputs.subfolder)
            for mark in marks[:ANNOTATIONS_PER_STEP]:
                place = {"file": mark.path, "line": mark.line, "endLine": mark.line}
                session.runner.annotate("warning", mark.message, title=mark.title, **place)


def _comment(
    session: Session, order: Order, outcome: Outcome, proposed: Proposed, context: Context
) -> None:
    place, result = order.place, outcome.result
    outdated = place.pull and session.forge.pull(place.pull.number).head.sha != place.commit
    comment = StatusComment(session, place.number or 0)
    comment.ended(session.inputs.run_id)
    unwanted = outdated or (result.reason == "nothing_to_check" and not comment.exists)
    notify = False
    if order.asked or not unwanted:
        notes = [*context.notes, *([notice("head_moved_since")] if outdated else [])]
        shown = session.secrets.redact(proposed.diff) == proposed.diff
        context = replace(
            context,
            notes=notes if shown else [*notes, notice("patch_withheld")],
            patch=proposed.diff if shown else "",
            brief=proposed.pull is not None,
        )
        text, asks = report(result, outcome.sources, context), _asks(result)
        if order.asked:  # someone is waiting, unless they cancelled it or have this very report
            is_news = session.secrets.redact(text) != comment.report
            notify = is_news and result.status is not Status.STOPPED
        else:
            notify = not set(asks) <= set(comment.asks)
        comment.job, comment.asks, comment.report = order.job, asks, text
    elif not comment.exists:
        return
    try:
        comment.save(_mention(session, result), notify=notify)
    except Refused as refusal:
        if refusal.code != 403 or session.inputs.event != "pull_request":
            raise
        session.runner.log("The token is read-only, as for a fork; the job summary has the report.")


def _asks(result: Result) -> tuple[str, ...]:
    """What needs a person, as hashes by which the next push can tell whether any of it is new."""
    if result.status in (Status.VERIFIED, Status.STOPPED):
        return ()
    alarms = (each.id for each in result.findings if each.is_alarm)
    asks = [*filter(None, (result.reason, result.question, *alarms))][:_MOST_ASKS]
    return tuple(sha256(ask.encode(errors="replace")).hexdigest()[:8] for ask in asks)


def _mention(session: Session, result: Result) -> str:
    """Commenting on an issue subscribes a person to it, but labelling it does not."""
    sender = session.inputs.payload.sender
    is_waiting = session.inputs.event == "issues" and result.status is not Status.STOPPED
    return f"For @{sender.login}:" if sender and is_waiting else ""


def _track(session: Session, outcome: Outcome, context: Context) -> list[Markdown]:
    try:
        return [notice("tracked", issue=update_tracking_issue(session, outcome, context))]
    except Refused as refusal:
        if refusal.code != 410:
            raise
        session.runner.annotate("warning", "Issues are off here, so no issue tracks the audits.")
        return []
