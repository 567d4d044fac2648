"""The step that writes to GitHub: a pull request, a check run, and a comment or a tracking issue.

It runs no project code.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from traceback_bot.config import Settings
from traceback_bot.config.settings import DEFAULT_PR_TITLE
from traceback_bot.domain.errors import Broken
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.github import commits
from traceback_bot.github.artifact import Outcome, halted, refuse_secrets
from traceback_bot.github.check_run import annotations, post_check
from traceback_bot.github.client import Pull, Refused
from traceback_bot.github.comment import StatusComment
from traceback_bot.github.pull_request import Branch, Offer
from traceback_bot.github.remote import Remote, open_remote
from traceback_bot.github.runner import ANNOTATIONS_PER_STEP
from traceback_bot.github.session import JobRequest, Session, as_halt
from traceback_bot.github.tracking import update_tracking_issue
from traceback_bot.report.markdown.escape import Markdown, inert
from traceback_bot.report.markdown.pages import Context, notice, report

# As issue forms and reporters put it before a title: `[Bug]:`, `BUG -` or an emoji.
_TAG = re.compile(
    r"(?i)^(?:[^\x00-\x7f\w]+\s*|\[[a-z][\w /-]{0,20}\]\s*[:-]?\s*"
    r"|(?:bug(?: report)?|issue|error|problem|regression)\s*[:-]\s+)+"
)
_MOST_ASKS = 100  # so that the comment's marker stays short


@dataclass(frozen=True)
class Proposed:
    """What became of a run's patch."""

    notes: tuple[Markdown, ...] = ()
    commit: str = ""  # on the server, holding the patch
    pull: Pull | None = None
    diff: str = ""  # to show, since no branch holds it


def publish(session: Session, request: JobRequest, outcome: Outcome) -> tuple[Outcome, Proposed]:
    """Posts a run's outcome. Returns it as reported: a refused patch turns it into a failure."""
    try:
        proposed = _propose(session, request, outcome.proposes or outcome)
    except Exception as error:
        outcome, proposed = Outcome(halted(request, as_halt(error, session.runner))), Proposed()
    notes = [*proposed.notes]
    if session.inputs.event == "workflow_run":
        notes.append(notice("from_a_fork"))
    audited = proposed.commit if request.job == "fix" else request.place.commit
    context = Context(
        notes=notes,
        run_url=session.run_url,
        source_url=audited and session.inputs.source_url(audited),
        commands=request.place.issue is not None,
    )
    try:
        _check(session, request, outcome.proposes or outcome, proposed, context)
    finally:  # whoever is waiting gets an answer, even while check runs are down
        if request.place.number:
            _comment(session, request, outcome, proposed, context)
        elif request.place.into == session.default_branch:
            tracked = _track(session, outcome, context)
            proposed = replace(proposed, notes=(*proposed.notes, *tracked))
    return outcome, proposed


def _propose(session: Session, request: JobRequest, outcome: Outcome) -> Proposed:
    """Turns a run's patch into a pull request, a diff to copy, or nothing."""
    result, place = outcome.result, request.place
    if request.job == "verify" and request.finding:
        return _propose_the_intended(session, request, result)
    if not outcome.patch or not _can_be_proposed(result):
        return _withdraw(session, request, result)
    refuse_secrets(outcome.patch, session.secrets)
    settings = session.settings(place.settings_branch)
    with open_remote(session.inputs) as remote:
        remote.fetch(place.commit)
        allow = settings.allow if request.job == "fix" else None
        tree = _tree_in_bounds(session, remote, place.commit, outcome.patch, allow)
        diff = outcome.patch.decode(errors="surrogateescape")
        if place.into is None or not (request.job == "fix" or request.close_gaps):
            return Proposed((notice("no_branch_to_target"),), diff=diff)
        tip = remote.branches(place.into).get(place.into)
        moved = () if tip == place.commit else (notice("base_moved", branch=place.into),)
        offer = _offer(session, request, outcome, settings, tree, moved)
        delivery = Branch(session, remote, settings, _topic(request)).propose(offer)
    notes = (delivery.note, *moved)
    return Proposed(notes, delivery.commit, delivery.pull, "" if delivery.commit else diff)


def _propose_the_intended(session: Session, request: JobRequest, result: Result) -> Proposed:
    """Proposes the test of a change that was said to be meant. The result does not rest on it."""
    place = request.place
    change = next(
        (each for each in result.intended_changes if each.finding == request.finding), None
    )
    if change is None:
        return Proposed((notice("not_among_the_findings", finding=request.finding),))
    if not change.patch:
        return Proposed((notice("intended_without_a_test"),))
    refuse_secrets(patch := change.patch.encode(errors="replace"), session.secrets)
    with open_remote(session.inputs) as remote:
        remote.fetch(place.commit)
        tree = _tree_in_bounds(session, remote, place.commit, patch, None)
        if place.into is None:
            return Proposed((notice("no_branch_to_target"),), diff=change.patch)
        title = notice("intended_title")
        body = notice("intended_body", change=change, number=place.number)
        message = f"{title}\n\nAsked for in #{place.number}."
        offer = Offer(tree, place.commit, place.into, title, message, body, short_body=body)
        settings = session.settings(place.settings_branch)
        topic = f"intended-{place.number}-{request.finding}"
        delivery = Branch(session, remote, settings, topic).propose(offer)
    return Proposed((delivery.note,), diff="" if delivery.commit else change.patch)


def _tree_in_bounds(
    session: Session, remote: Remote, commit: str, patch: bytes, allow: Sequence[str] | None
) -> str:
    tree = commits.tree_with_patch(remote, commit, patch)
    for refusal in commits.refusals(remote, commit, tree, session.inputs.subfolder, allow):
        raise Broken("out_of_bounds", f"The patch was refused, and nothing was pushed: {refusal}")
    return tree


def _can_be_proposed(result: Result) -> bool:
    return result.status in (Status.VERIFIED, Status.GAP) and result.reason != "evidence_against"


def _withdraw(session: Session, request: JobRequest, result: Result) -> Proposed:
    """With no patch to offer, marks an earlier pull request as no longer borne out."""
    notes = [notice("evidence_against")] if result.patch and result.status is Status.GAP else []
    if request.job == "fix" and request.place.into and result.status in (Status.GAP, Status.LIMIT):
        settings = session.settings(request.place.settings_branch)
        with open_remote(session.inputs) as remote:
            notes += filter(None, [Branch(session, remote, settings, _topic(request)).withdraw()])
    return Proposed(tuple(notes))


def _topic(request: JobRequest) -> str:
    kind = "fix" if request.job == "fix" else "tests"
    return f"{kind}-{request.place.number}" if request.place.number else kind


def _offer(
    session: Session,
    request: JobRequest,
    outcome: Outcome,
    settings: Settings,
    tree: str,
    notes: tuple[Markdown, ...],
) -> Offer:
    result, place = outcome.result, request.place
    closes = request.job == "fix" and place.pull is None
    link = notice("closes" if closes else "asked_in", number=place.number)
    context = Context(
        notes=(link, *notes) if link else notes, run_url=session.run_url, is_a_proposal=True
    )
    title = _title(request, result, settings) if request.job == "fix" else notice("tests_title")
    return Offer(
        tree=tree,
        parent=place.commit,
        into=place.into or "",
        title=title,
        message=f"{title}\n\n{notice('commit_body', result=result, link=link)}",
        body=report(result, outcome.sources, context),
        short_body=notice("short_body", result=result, link=link, run_url=session.run_url),
        draft=result.status is not Status.VERIFIED,
    )


def _title(request: JobRequest, result: Result, settings: Settings) -> str:
    title = inert(_TAG.sub("", result.title), 160)
    is_a_fix = re.match(r"(?i)(fix|restore)\b", title) or not title
    template = (
        "{title}" if is_a_fix and settings.pr_title == DEFAULT_PR_TITLE else settings.pr_title
    )
    values = {
        "title": title or f"Repair for #{request.place.number}",
        "number": str(request.place.number),
        "status": result.status.label if result.status else "",
    }
    return re.sub(r"\{(\w+)\}", lambda found: values[found[1]], " ".join(template.split()))


def _check(
    session: Session, request: JobRequest, outcome: Outcome, proposed: Proposed, context: Context
) -> None:
    """Posts the check run. A result that rests on a patch goes on the commit with the patch."""
    result = outcome.result
    commit = proposed.commit if result.patch or request.job == "fix" else request.place.commit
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
    session: Session, request: JobRequest, outcome: Outcome, proposed: Proposed, context: Context
) -> None:
    place, result = request.place, outcome.result
    outdated = place.pull and session.forge.pull(place.pull.number).head.sha != place.commit
    comment = StatusComment(session, place.number or 0)
    comment.ended(session.inputs.run_id)
    unwanted = outdated or (result.reason == "nothing_to_check" and not comment.exists)
    notify = False
    if request.asked or not unwanted:
        notes = [*context.notes, *([notice("head_moved_since")] if outdated else [])]
        shown = session.secrets.redact(proposed.diff) == proposed.diff
        context = replace(
            context,
            notes=notes if shown else [*notes, notice("patch_withheld")],
            patch=proposed.diff if shown else "",
            brief=proposed.pull is not None,
        )
        text, asks = report(result, outcome.sources, context), _asks(result)
        if request.asked:  # someone is waiting, unless they cancelled it or have this very report
            is_news = session.secrets.redact(text) != comment.report
            notify = is_news and result.status is not Status.STOPPED
        else:
            notify = not set(asks) <= set(comment.asks)
        comment.job, comment.asks, comment.report = request.job, asks, text
        comment.note_question((result.snippet or "") if result.question else None)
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
    """Mentions whoever set the label: unlike a comment, that does not subscribe them."""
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
