"""Turns a GitHub event into a job request, a command that needs no job, or nothing.

The conversation is the only memory between runners: it holds the jobs that were asked for, the
answers given to the bot's questions, and the reporter's replies.

The event does not say, and the author can push between the comment and the job.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Job
from traceback_bot.domain.ticket import Ticket
from traceback_bot.github.client import Comment, Forge, Issue, Pull, Refused, User, WorkflowRun
from traceback_bot.github.comment import StatusComment
from traceback_bot.github.job_request import (
    ANSWERS,
    JOBS,
    MARKER_START,
    VERBS,
    Command,
    Errand,
    Ignored,
    Intent,
    Order,
    Place,
    find_command,
)
from traceback_bot.github.remote import branch_tip, open_remote
from traceback_bot.github.session import Session
from traceback_bot.issues import read_ticket

# What earlier comments add to a command.

_FENCE = re.compile(r"(?m)^ {0,3}(```|~~~).*\n?")


@dataclass(frozen=True)
class Thread:
    jobs: tuple[Command, ...]  # oldest first
    answers: tuple[str, ...]
    replies: tuple[str, ...]
    intended: tuple[str, ...] = ()  # the ids of findings


def read_thread(forge: Forge, issue: Issue, last: Comment | None = None) -> Thread:
    """As it stood when `last` was written."""
    comments = [c for c in forge.comments(issue.number) if last is None or _seen_by(last, c)]
    jobs: list[Command] = []
    answers: dict[str, str] = {}
    replies = []
    findings: dict[str, str] = {}  # the latest answer to each
    command = None
    for comment in [*comments, *filter(None, [last])]:
        command = find_command(comment.body)
        if command is None:
            if _is_the_reporters(comment, issue):
                replies.append(comment.body)
        elif command.finding and forge.may_write(comment.user):
            findings[command.finding] = command.verb
        elif command.verb in (*JOBS, "expect") and forge.may_write(comment.user):
            if answer := answer_in(command):
                answers.pop(answer[0], None)  # a later answer corrects an earlier one
                answers[answer[0]] = answer[1]
            elif command.verb in JOBS and (command.verb != "verify" or issue.pull_request):
                jobs.append(command)
    wants_replies = command is not None and command.verb in ("retry", "expect")
    intended = tuple(name for name, verb in findings.items() if verb == "intended")
    shown = tuple(replies) if wants_replies else ()
    return Thread(tuple(jobs), tuple(answers.values()), shown, intended)


def answer_in(command: Command) -> tuple[str, str] | None:
    """What an `expect` command is about, and the answer's text. None unless all of it is read."""
    if command.verb != "expect":
        return None
    bare = command.argument.strip("`")
    for text in (_FENCE.sub("", command.text).strip("`\n"), bare, command.text):
        reading = read_ticket(Ticket(title="", answers=(text,)))
        if reading.unused or not all(drop.name for drop in reading.drops):
            return None
        calls = [e.call for e in reading.examples if e.expect.kind != "finishes"]
        about = [f"{call.setup}\n{call.expression}" for call in calls]
        if about := about + [f"drop {drop.name}" for drop in reading.drops]:
            return "\n".join(about), text
    return None


def _seen_by(last: Comment, comment: Comment) -> bool:
    """A reply that was edited after the command is not what the maintainer approved."""
    edited = comment.updated_at and last.created_at and comment.updated_at > last.created_at
    return comment.id < last.id and not edited


def _is_the_reporters(comment: Comment, issue: Issue) -> bool:
    same = comment.user and issue.user and comment.user.login == issue.user.login
    return bool(same) and not comment.body.startswith(MARKER_START)


# Which commit a pull request showed when someone commented on it.


def commit_seen(session: Session, pull: Pull, moment: datetime) -> str:
    """Empty if that cannot be known."""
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


# Turns an event into an order, an errand or nothing.

_PUSHES = ("opened", "synchronize", "reopened", "ready_for_review")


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


def _labelled(session: Session, issue: Issue, label: str) -> Intent:
    if label.casefold() != _routing_settings(session).label.casefold():
        return Ignored("other_label", "That label starts nothing.")
    if refusal := _refusal(session, session.inputs.payload.sender):
        return refusal
    thread = read_thread(session.forge, issue)
    return Order(_on_branch(session, issue), "fix", asked=True, answers=thread.answers)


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
        seen = commit_seen(session, pull, comment.created_at or datetime.now(UTC))
        place = replace(_on_pull(session, pull), commit=seen, issue=issue)
    problem = _problem(command, place)
    if problem or command.verb not in (*JOBS, *ANSWERS, "expect", "retry"):
        return Errand(place, command, problem)
    thread = read_thread(session.forge, issue, comment)
    if command.verb not in (*JOBS, *ANSWERS):
        command = _to_repeat(session, place, thread, only_asking=command.verb == "expect")
    return _ordered(place, command, thread)


def _to_repeat(session: Session, place: Place, thread: Thread, only_asking: bool) -> Command:
    """The command behind the report that is showing. A label or a push leaves none."""
    shown = StatusComment(session, place.number or 0).job
    usual = Command("verify" if place.pull else "fix")
    # An audit asks no questions.
    jobs = [job for job in thread.jobs if not only_asking or JOBS[job.verb] != "audit"]
    if shown and not (only_asking and shown == "audit"):
        jobs = [job for job in jobs if JOBS[job.verb] == shown]
    return jobs[-1] if jobs else usual


def _problem(command: Command, place: Place) -> str:
    if command.verb not in VERBS:
        return "unknown_command"
    if command.verb == "verify" and place.pull is None:
        return "verify_needs_a_pull_request"
    if command.verb == "expect" and answer_in(command) is None:
        return "expect_needs_an_example"
    if command.verb in ANSWERS and not (command.finding and place.pull):
        return "answer_needs_a_finding"
    if not place.commit and command.verb not in ("stop", "status", "help"):
        return "head_moved"
    return ""


def _ordered(place: Place, command: Command, thread: Thread) -> Order:
    if command.verb == "fix":
        order = Order(place, "fix", asked=True, goal=command.text, replies=thread.replies)
        return replace(order, answers=thread.answers)
    if command.verb in ("verify", *ANSWERS):
        job: Job = "fix" if command.verb == "not-intended" else "verify"
        order = Order(place, job, asked=True, answers=thread.answers, intended=thread.intended)
        return replace(order, finding=command.finding)
    quoted = re.findall(r"`([^`]+)`|[\"“]([^\"”]+)[\"”]|(\S+)", command.argument)
    paths = tuple("".join(groups) for groups in quoted)
    return Order(place, "audit", asked=True, close_gaps=command.verb == "close-gaps", paths=paths)


def _pushed(session: Session, pull: Pull) -> Order:
    order = Order(_on_pull(session, pull), "verify", asked=False)
    with suppress(Refused):  # a fork's token may be told nothing about permissions
        thread = read_thread(session.forge, pull)
        order = replace(order, answers=thread.answers, intended=thread.intended)
    return order


def on_the_newest_commit(session: Session, order: Order) -> Order:
    """The check of a push, moved on to the pull request's head if that is no longer the event's.

    GitHub may start the runs of two pushes in either order, and the one that starts last cancels
    the other. So the one that is left checks the head, whichever push it came from.
    """
    if session.inputs.event != "pull_request" or order.place.pull is None:
        return order
    with suppress(Refused):
        pull = session.forge.pull(order.place.pull.number)
        # The API can lag behind the event.
        if pull.head.sha not in (order.place.commit, session.inputs.payload.before):
            return replace(order, place=_on_pull(session, pull))
    return order


def _run_completed(session: Session, run: WorkflowRun) -> Intent:
    """The event lists no pull requests for a fork, and the fork wrote the artifact."""
    if run.conclusion in ("action_required", "skipped", "startup_failure"):
        return Ignored("other_event", "That workflow run never started.")
    if run.event == "pull_request" and run.head_repository and run.head_branch:
        for pull in session.forge.pulls_from(run.head_repository.full_name, run.head_branch):
            if pull.head.sha == run.head_sha:
                return Order(_on_pull(session, pull), "verify", asked=False)
    return Ignored("no_pull_request", "No open pull request is at that run's commit.")


def _scheduled(session: Session) -> Order:
    place, settings = _on_branch(session, None), _routing_settings(session)
    return Order(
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
    """A broken file must not silence the bot: the job then starts, and reports the fault."""
    try:
        return session.settings(session.default_branch)
    except UsageError:
        return Settings()
