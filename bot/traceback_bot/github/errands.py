"""The first response to an event, and the commands that need no job."""

from contextlib import suppress

from traceback_bot.domain.errors import Halt, UsageError
from traceback_bot.github.accepting import accept
from traceback_bot.github.client import Refused
from traceback_bot.github.comment import StatusComment
from traceback_bot.github.order import Errand, Order
from traceback_bot.github.records import Pull
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.pages import notice


def acknowledge(session: Session, order: Order) -> None:
    if order.place.number is None or session.inputs.event == "workflow_run":
        return
    if order.asked:
        _react(session, order.place.number, "eyes")
    comment = StatusComment(session, order.place.number)
    # A push gets no comment yet: it may turn out to have nothing to check.
    if order.asked or comment.exists:
        comment.started(session.inputs.run_id)
        with suppress(Refused):  # the job may still be of use, in its summary
            comment.save()


def run_errand(session: Session, errand: Errand) -> Pull | None:
    number = errand.place.number or 0
    _react(session, number, "confused" if errand.problem else "eyes")
    try:
        message, pull = _answer(session, errand)
    except (Halt, UsageError) as error:
        StatusComment(session, number).save(notice("trouble", message=str(error)), notify=True)
        raise
    comment = StatusComment(session, number)  # read last, so that another job's edit is not undone
    comment.ended(session.inputs.run_id)  # an earlier step may have taken the event for a job
    comment.forget_dead_runs()
    if not message:
        running = {*comment.running, *_checks_of_pushes(session, errand)}
        message = notice("status", running=len(running), has_report=bool(comment.report))
    # `stop` and `status` ask nothing of anyone.
    comment.save(message, notify=errand.command.verb not in ("stop", "status"))
    return pull


def _answer(session: Session, errand: Errand) -> tuple[str, Pull | None]:
    """No words for `status`, whose answer is in the comment."""
    if errand.problem:
        return notice(errand.problem, command=errand.command), None
    match errand.command.verb:
        case "accept":
            return accept(session, errand)
        case "stop":
            known = StatusComment(session, errand.place.number or 0).running
            running = {*known, *_checks_of_pushes(session, errand)}
            return notice("stopping", cancelled=sum(map(session.forge.cancel, running))), None
        case "help":
            return notice("help"), None
    return "", None


def _checks_of_pushes(session: Session, errand: Errand) -> list[int]:
    """The comment does not list them, since a push is not acknowledged."""
    pull = errand.place.pull
    return session.forge.runs_on(pull.head.sha, like=session.inputs.run_id) if pull else []


def _react(session: Session, number: int, reaction: str) -> None:
    comment = session.inputs.payload.comment
    session.forge.react(
        f"issues/comments/{comment.id}" if comment else f"issues/{number}", reaction
    )
