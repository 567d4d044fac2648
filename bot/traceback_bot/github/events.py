"""Works out what a GitHub event asks for: a job, a direct reply, or nothing.

This also checks that the sender may ask, and picks the commit to work on.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.github.client import Comment, Issue, Pull, Refused, User, WorkflowRun
from traceback_bot.github.commands import (
    DirectCommand,
    find_command,
    interpret_command,
    read_thread,
)
from traceback_bot.github.remote import branch_tip, open_remote
from traceback_bot.github.session import JobRequest, Place, Session

_PUSHES = ("opened", "synchronize", "reopened", "ready_for_review")


@dataclass(frozen=True)
class Ignored:
    """An event that starts nothing."""

    reason: str  # a stable code
    message: str


Intent = JobRequest | DirectCommand | Ignored


def interpret(session: Session) -> Intent:
    event, payload = session.inputs.event, session.inputs.payload
    match event, payload.action:
        case "issues", "labeled" if payload.issue and payload.label:
            return _labelled(session, payload.issue, payload.label.name)
        case "issue_comment", "created" if payload.issue and payload.comment:
            return _commented(session, payload.issue, payload.comment)
        case "pull_request", action if action in _PUSHES and payload.pull_request:
            return _pushed(session, payload.pull_request)
        case "workflow_run", "completed" if payload.workflow_run:
            return _run_completed(session, payload.workflow_run)
        case "schedule" | "workflow_dispatch", _:
            return _scheduled(session)
        case "pull_request_target", _:
            raise UsageError(
                "`pull_request_target` would run a fork's code beside your secrets; "
                "use `pull_request`, and `workflow_run` to post the result."
            )
    name = f"{event}.{payload.action}".rstrip(".")
    return Ignored("other_event", f"The event {name} starts nothing.")


def on_the_newest_commit(session: Session, request: JobRequest) -> JobRequest:
    """Moves the check of a push on to the pull request's head, if that is no longer the event's.

    GitHub may start the runs of two pushes in either order, and the one that starts last cancels
    the other. So the one that is left checks the head, whichever push it came from.
    """
    if session.inputs.event != "pull_request" or request.place.pull is None:
        return request
    with suppress(Refused):
        pull = session.forge.pull(request.place.pull.number)
        # The API can lag behind the event.
        if pull.head.sha not in (request.place.commit, session.inputs.payload.before):
            return replace(request, place=_on_pull(session, pull))
    return request


def _labelled(session: Session, issue: Issue, label: str) -> Intent:
    if label.casefold() != _routing_settings(session).label.casefold():
        return Ignored("other_label", "That label starts nothing.")
    if refusal := _refusal(session, session.inputs.payload.sender):
        return refusal
    thread = read_thread(session, issue)
    return JobRequest(_on_branch(session, issue), "fix", asked=True, answers=thread.answers)


def _commented(session: Session, issue: Issue, comment: Comment) -> Intent:
    command = find_command(comment.body)
    if command is None:
        return Ignored("no_command", "The comment holds no command.")
    if refusal := _refusal(session, session.inputs.payload.sender or comment.user):
        return refusal
    if issue.pull_request is None:
        place = _on_branch(session, issue)
    else:
        pull = session.forge.pull(issue.number)
        seen = _commit_seen(session, pull, comment.created_at or datetime.now(UTC))
        place = replace(_on_pull(session, pull), commit=seen, issue=issue)
    return interpret_command(session, place, issue, comment, command)


def _commit_seen(session: Session, pull: Pull, moment: datetime) -> str:
    """The commit that a pull request showed when someone commented; empty if that is not known.

    The event does not say, and the author can push between the comment and the job.
    """
    source, head = pull.head.repo, pull.head.sha
    if pull.state != "open" and pull.closed_at and pull.closed_at < moment:
        return head  # its branch may have gone on without it
    if source is None:  # the fork was deleted, and its log of pushes with it
        return ""
    if source.pushed_at and source.pushed_at < moment:
        return head
    if source.pushed_at is None:  # Gitea does not time pushes, so the commit's word must do
        with open_remote(session.inputs) as remote:
            remote.fetch(head)
            committed = int(remote.git("show", "--no-patch", "--format=%ct", head))
        return head if committed <= moment.timestamp() else ""
    with suppress(Refused):  # a private fork's log is closed to this token
        for push in session.forge.pushes(source.full_name, pull.head.ref):
            if push.timestamp < moment:  # a tie counts as too late
                return push.after if push.after.strip("0") else push.before
    return ""


def _pushed(session: Session, pull: Pull) -> JobRequest:
    request = JobRequest(_on_pull(session, pull), "verify", asked=False)
    with suppress(Refused):  # a fork's token may be told nothing about permissions
        thread = read_thread(session, pull)
        request = replace(request, answers=thread.answers, intended=thread.intended)
    return request


def _run_completed(session: Session, run: WorkflowRun) -> Intent:
    """Finds the pull request that a fork's workflow run was for, by its branch and commit.

    The event lists no pull requests for a fork, and the artifact is the fork's own word.
    """
    if run.conclusion in ("action_required", "skipped", "startup_failure"):
        return Ignored("other_event", "That workflow run never started.")
    if run.event == "pull_request" and run.head_repository and run.head_branch:
        for pull in session.forge.pulls_from(run.head_repository.full_name, run.head_branch):
            if pull.head.sha == run.head_sha:
                return JobRequest(_on_pull(session, pull), "verify", asked=False)
    return Ignored("no_pull_request", "No open pull request is at that run's commit.")


def _scheduled(session: Session) -> JobRequest:
    place, settings = _on_branch(session, None), _routing_settings(session)
    return JobRequest(
        place,
        "audit",
        asked=False,
        close_gaps=settings.audit_pull_request and place.into == session.default_branch,
        paths=settings.audit_paths,
    )


def _refusal(session: Session, sender: User | None) -> Ignored | None:
    if sender and sender.is_bot:
        return Ignored("bot", "Bots are not obeyed.")
    if not session.forge.may_write(sender):
        who = sender.login if sender else "The sender"
        return Ignored("not_permitted", f"{who} has no write permission, so nothing was done.")
    return None


def _on_branch(session: Session, issue: Issue | None) -> Place:
    inputs, default = session.inputs, session.default_branch
    branch: str | None = default
    if inputs.event == "workflow_dispatch" and inputs.ref:  # the caller chose a branch or a tag
        chosen = inputs.ref.removeprefix("refs/heads/")
        branch = None if chosen == inputs.ref else chosen
    commit = inputs.sha or branch_tip(inputs, branch or default)
    return Place(commit, settings_branch=default, into=branch, issue=issue)


def _on_pull(session: Session, pull: Pull) -> Place:
    ours = pull.state == "open" and pull.comes_from(session.inputs.repository)
    return Place(pull.head.sha, pull.base.ref, pull.head.ref if ours else None, pull, pull)


def _routing_settings(session: Session) -> Settings:
    """The default branch's settings, or the defaults if they cannot be read.

    A broken file must not silence the bot: the job then starts, and reports the fault.
    """
    try:
        return session.settings(session.default_branch)
    except UsageError:
        return Settings()
