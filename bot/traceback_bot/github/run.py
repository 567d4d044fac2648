"""The step that runs the job. It reads from GitHub, and writes only to the evidence folder."""

from dataclasses import replace
from functools import partial

from traceback_bot import api
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Stopped, UsageError
from traceback_bot.domain.event import Event
from traceback_bot.domain.project import Snapshot
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Request, Ticket
from traceback_bot.github import artifact
from traceback_bot.github.remote import open_remote
from traceback_bot.github.session import JobRequest, Session, Stopping, as_halt
from traceback_bot.github.tickets import as_shown
from traceback_bot.issues import ticket_from_goal
from traceback_bot.jobs.settling import ticket_against
from traceback_bot.sandbox.backends import choose_sandbox
from traceback_bot.store.runs import RunFolder

_TIME_LIMIT = 5.5 * 3600  # a hosted job is killed after six hours, with nothing to show


def run_job(session: Session, request: JobRequest, stopping: Stopping) -> artifact.Outcome:
    target = artifact.begin(session.inputs, request)
    try:
        result = _carry_out(session, request, stopping)
        artifact.export(RunFolder.named(result.run), target, session.secrets)
    except Exception as error:
        # It names its commit, as that need not be the event's.
        about = Snapshot(head=request.place.commit, commit=request.place.commit)
        result = artifact.halted(request, as_halt(error, session.runner))
        result = result.model_copy(update={"snapshot": about})
    if result.status is Status.STOPPED:  # `traceback resume` is no remedy on a runner
        result = result.model_copy(update={"message": "The job was cancelled before it finished."})
    return artifact.finish(target, result, session.secrets)


def _carry_out(session: Session, request: JobRequest, stopping: Stopping) -> Result:
    inputs, place = session.inputs, request.place
    settings = session.settings(place.settings_branch)
    _require_a_sandbox(settings)
    if inputs.shard and request.job != "audit":
        raise UsageError("Only an audit can be sharded; remove `shard` from this job.")
    clock = Clock(settings.time_limit or _TIME_LIMIT)
    with stopping(clock), open_remote(inputs) as remote:
        base = None
        if place.pull and (request.job != "fix" or request.finding):
            # The payload's base commit can be older than what the branch has merged since.
            tip = remote.branches(place.pull.base.ref).get(place.pull.base.ref)
            is_open = place.pull.state == "open"
            base = remote.fetch_merge_base(place.commit, (is_open and tip) or place.pull.base.sha)
        else:
            remote.fetch(place.commit)
        job = Request(
            job=request.job,
            repo=inputs.workspace / inputs.subfolder,
            commit=place.commit,
            history=remote.folder,
            ticket=_ticket(session, request),
            base=base,
            paths=request.paths,
            close_gaps=request.close_gaps,
            shard=inputs.shard,
            intended=request.intended,
        )
        run = partial(api.run, settings=settings, listener=partial(_log, session), clock=clock)
        if request.job == "fix" and request.finding:
            # A runner keeps nothing, but the same commit gives the same findings again.
            ticket = _ticket(session, replace(request, job="verify"))
            checked = run(job.model_copy(update={"job": "verify", "ticket": ticket}))
            ticket = _against(checked, request, ticket.answers if ticket else ())
            job = job.model_copy(update={"ticket": ticket, "base": None})
        return run(job)


def _against(checked: Result, request: JobRequest, answers: tuple[str, ...]) -> Ticket:
    """The ticket for a repair of the finding that was said not to be intended."""
    found = next((each for each in checked.findings if each.id == request.finding), None)
    if checked.status is Status.STOPPED:
        raise Stopped
    if found is None or not found.is_alarm or not found.test:
        raise Blocked(
            "no_such_finding",
            f"This commit has no finding {request.finding} with a test to start from;"
            " comment `/traceback verify` for its findings, or `/traceback fix` with an example.",
        )
    return ticket_against(found).model_copy(
        update={"number": request.place.number, "answers": answers}
    )


def _require_a_sandbox(settings: Settings) -> None:
    if choose_sandbox(settings.sandbox).name == "none" and not settings.allow_unsandboxed:
        raise Blocked(
            "no_sandbox",
            "With no sandbox, tests could read this job's secrets; use a Linux runner, "
            "or accept that with `allow-unsandboxed: true` in .github/traceback.yml.",
        )


def _ticket(session: Session, request: JobRequest) -> Ticket | None:
    """Builds the ticket from the event's copy of the text, which its author cannot edit later."""
    issue = request.place.issue
    if issue is None or request.job == "audit":
        return None
    title, parts = issue.title, [issue.body or "", *request.replies]
    if request.job == "verify":
        parts = []  # the author's description of a change is no evidence for it
    if request.goal:
        goal = ticket_from_goal(request.goal)
        parts = [goal.body] if request.place.pull else [goal.body, title, *parts]
        title = goal.title if goal.title in request.goal else title  # unless it is all code
    remove = session.secrets.remove
    return Ticket(
        title=remove(title),
        body=remove(as_shown(parts)),
        number=issue.number,
        answers=tuple(map(remove, request.answers)),
    )


def _log(session: Session, event: Event) -> None:
    if event.text and event.kind in ("resumed", "step_started", "note"):
        session.runner.log(event.text)
