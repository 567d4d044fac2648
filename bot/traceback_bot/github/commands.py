"""The first response to an event, and the commands that need no job."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from traceback_bot.config.accepted import ACCEPTED_FILE, with_accepted
from traceback_bot.domain.errors import Halt, UsageError
from traceback_bot.domain.text import decode_text
from traceback_bot.github import commits
from traceback_bot.github.client import Pull, Refused
from traceback_bot.github.comment import StatusComment
from traceback_bot.github.job_request import Errand, Order
from traceback_bot.github.pull_request import Branch, Offer
from traceback_bot.github.remote import open_remote
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice
from traceback_bot.report.plain import one_line

# `/traceback accept`: proposes a line in the committed file of accepted survivors.

_ARGUMENT = re.compile(r"`?([0-9a-fA-F]{12})`?[\s:,]+(\S.*)", re.DOTALL)


def accept(session: Session, errand: Errand) -> tuple[Markdown, Pull | None]:
    place, found = errand.place, _ARGUMENT.fullmatch(errand.command.text)
    if found is None:
        return notice("accept_needs_a_mutant"), None
    mutant, reason = found[1].lower(), one_line(session.secrets.redact(found[2]), 500)
    path = str(PurePosixPath(session.inputs.subfolder, ACCEPTED_FILE))
    settings = session.settings(place.settings_branch)
    with open_remote(session.inputs) as remote:
        remote.fetch(place.commit)
        branch = Branch(session, remote, settings, f"accept-{place.number}")
        parent = branch.tip if branch.pull else place.commit  # several may share a pull request
        stored = commits.read_file(remote, parent, path)
        old = None if stored is None else decode_text(stored, path)
        new = with_accepted(old, mutant, reason)
        if new == old:
            return notice("accepted_already", mutant=mutant, pull=branch.pull), branch.pull
        tree = commits.tree_with_file(remote, parent, path, new.encode())
        if place.into is None:
            diff = remote.git("diff-tree", "--patch", parent, tree).decode(errors="replace")
            return notice("accept_by_hand", diff=diff), None
        title, body = notice("accept_title"), notice("accept_body", number=place.number)
        delivery = branch.propose(
            Offer(
                tree=tree,
                parent=parent,
                into=place.into,
                title=title,
                message=f"{title}\n\nAsked for in #{place.number}.",
                body=body,
                short_body=body,
                adds_to_branch=branch.pull is not None,
            )
        )
    return delivery.note, delivery.pull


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
