"""The `/traceback ...` commands that people write in comments.

To add a command:

1. Give it a row in `VERBS`, from which `/traceback help` is made.
2. If it starts a job, build the request in `_job_request`. If it runs no project code, give its
   row `starts_a_job=False`, and answer it in `_reply`. What makes it invalid goes in `_problem`.
3. Put the words of its replies in `report/markdown/templates/notices.md.j2`, and list it in
   `docs/github.md`.
4. If `/traceback retry` should repeat it, add it to `_REPEATABLE`. Its tests go in tests/github/.

A runner keeps nothing, so the conversation is the only memory. Each job reads it again for the
jobs that were asked for, the answers to the bot's questions, and the reporter's replies.
"""

import difflib
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePosixPath

from traceback_bot.config.accepted import ACCEPTED_FILE, with_accepted
from traceback_bot.domain.errors import Halt, UsageError
from traceback_bot.domain.status import Job
from traceback_bot.domain.text import decode_text, unix_line_ends
from traceback_bot.domain.ticket import Ticket
from traceback_bot.github import commits
from traceback_bot.github.client import Comment, Issue, Pull, Refused
from traceback_bot.github.comment import MARKER_START, StatusComment
from traceback_bot.github.pull_request import Branch, Offer
from traceback_bot.github.remote import open_remote
from traceback_bot.github.session import JobRequest, Place, Session
from traceback_bot.issues import read_ticket
from traceback_bot.issues.markdown import markdown_tokens
from traceback_bot.jobs.answers import spelled_out
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice
from traceback_bot.report.plain import one_line


@dataclass(frozen=True)
class Verb:
    arguments: str
    help: str
    starts_a_job: bool = True
    needs_the_commit: bool = True  # it is refused if the commit that its author saw is not known


VERBS = {
    "fix": Verb("[goal]", "Writes a failing test, repairs the code and checks the repair."),
    "verify": Verb("", "Checks this pull request."),
    "audit": Verb(
        "[path]...",
        "Breaks the changed lines, or on an issue the project, to see what the tests miss.",
    ),
    "close-gaps": Verb("[path]...", "Audits, then proposes flagged tests for the survivors."),
    "expect": Verb(
        "<example>", "Answers a question, as in `f(0, 3) == 7`, `7` or `yes`, and runs again."
    ),
    "intended": Verb(
        "<finding>", "Says that a behaviour change is meant, and proposes a test of it."
    ),
    "not-intended": Verb("<finding>", "Starts a repair from a finding's test."),
    "accept": Verb(
        "<mutant> <reason>", "Proposes that a survivor is not raised again.", starts_a_job=False
    ),
    "retry": Verb("", "Runs the last job again, with the reporter's replies so far."),
    "stop": Verb(
        "", "Cancels the job that is running here.", starts_a_job=False, needs_the_commit=False
    ),
    "status": Verb(
        "", "Says whether a job is running here.", starts_a_job=False, needs_the_commit=False
    ),
    "help": Verb("", "Shows this table.", starts_a_job=False, needs_the_commit=False),
}
# The commands that `retry` and `expect` can run again, and the job that each starts.
_REPEATABLE = {
    "fix": "fix",
    "verify": "verify",
    "audit": "audit",
    "close-gaps": "audit",
    "not-intended": "fix",
}
_ON_A_FINDING = ("intended", "not-intended")

_PREFIX = "/traceback"
_COMMAND = re.compile(rf"(?i)\s*{_PREFIX}(?:\s+(\S+)\s*(.*))?\s*")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?-->", re.DOTALL)
_FENCE = re.compile(r"(?m)^ {0,3}(```|~~~).*\n?")
_MUTANT_AND_REASON = re.compile(r"`?([0-9a-fA-F]{12})`?[\s:,]+(\S.*)", re.DOTALL)


@dataclass(frozen=True)
class Command:
    verb: str  # as typed, in lower case: it may be a typo
    argument: str = ""  # the rest of its line
    rest: str = ""  # the lines below it

    @property
    def text(self) -> str:
        return f"{self.argument}\n{self.rest}".strip()

    @property
    def finding(self) -> str:
        """The id that `intended` or `not-intended` names, or nothing."""
        found = re.match(r"`?([0-9a-fA-F]{8})\b", self.argument)
        return found[1].lower() if found and self.verb in _ON_A_FINDING else ""

    @property
    def nearest_verb(self) -> str | None:
        return next(iter(difflib.get_close_matches(self.verb, VERBS, n=1)), None)


@dataclass(frozen=True)
class DirectCommand:
    """A command that is answered at once, without running any project code."""

    place: Place
    command: Command
    problem: str = ""  # the name of the notice that says why it cannot be obeyed


@dataclass(frozen=True)
class Thread:
    """What the comments so far add to a job."""

    jobs: tuple[Command, ...]  # oldest first
    answers: tuple[str, ...]
    replies: tuple[str, ...]  # the reporter's
    intended: tuple[str, ...]  # the ids of findings


def find_command(comment: str) -> Command | None:
    """Reads the first line that starts with `/traceback`, outside quotes, lists, code and HTML."""
    if _PREFIX not in comment.lower() or comment.startswith(MARKER_START):
        return None
    lines = unix_line_ends(comment).removeprefix("\ufeff").split("\n")
    for block in markdown_tokens("\n".join(lines)):
        if block.level or not block.map or block.type not in ("paragraph_open", "heading_open"):
            continue
        start, end = block.map
        visible = _CODE_SPAN.sub(_blanked, "\n".join(lines[start:end])).split("\n")
        for number, line in enumerate(visible, start):
            if _COMMAND.fullmatch(line) and (found := _COMMAND.fullmatch(lines[number])):
                verb = (found[1] or "help").lower().replace("_", "-").rstrip(".:,!")
                argument = (found[2] or "").strip()
                if verb == "not" and argument.lower().startswith("intended"):
                    verb, argument = "not-intended", argument[len("intended") :].strip()
                return Command(verb, argument, "\n".join(lines[number + 1 :]))
    return None


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", "x", found[0])


def interpret_command(
    session: Session, place: Place, issue: Issue, comment: Comment, command: Command
) -> JobRequest | DirectCommand:
    """Works out what a command asks for. The caller has checked that its author may ask."""
    if command.verb == "expect":
        command = _in_full(command, StatusComment(session, issue.number).snippet_for(comment))
    problem = _problem(command, place)
    if problem or not VERBS[command.verb].starts_a_job:
        return DirectCommand(place, command, problem)
    thread = read_thread(session, issue, comment)
    if command.verb in ("retry", "expect"):
        command = _to_repeat(session, place, thread, only_asking=command.verb == "expect")
    return _job_request(place, command, thread)


def _problem(command: Command, place: Place) -> str:
    """The name of the notice that says why a command cannot be obeyed, or nothing."""
    if command.verb not in VERBS:
        return "unknown_command"
    if command.verb == "verify" and place.pull is None:
        return "verify_needs_a_pull_request"
    if command.verb == "expect" and _answer_in(command) is None:
        return "expect_needs_an_example"
    if command.verb in _ON_A_FINDING and not (command.finding and place.pull):
        return "answer_needs_a_finding"
    if not place.commit and VERBS[command.verb].needs_the_commit:
        return "head_moved"
    return ""


def _job_request(place: Place, command: Command, thread: Thread) -> JobRequest:
    match command.verb:
        case "fix":
            request = JobRequest(place, "fix", asked=True, answers=thread.answers)
            return replace(request, goal=command.text, replies=thread.replies)
        case "verify" | "intended" | "not-intended":
            job: Job = "fix" if command.verb == "not-intended" else "verify"
            request = JobRequest(place, job, asked=True, answers=thread.answers)
            return replace(request, intended=thread.intended, finding=command.finding)
        case "audit" | "close-gaps":
            quoted = re.findall(r"`([^`]+)`|[\"“]([^\"”]+)[\"”]|(\S+)", command.argument)
            paths = tuple("".join(groups) for groups in quoted)
            close_gaps = command.verb == "close-gaps"
            return JobRequest(place, "audit", asked=True, close_gaps=close_gaps, paths=paths)
    raise NotImplementedError(command.verb)


def _to_repeat(session: Session, place: Place, thread: Thread, only_asking: bool) -> Command:
    """Finds the command behind the report that is showing. A label or a push leaves none."""
    shown = StatusComment(session, place.number or 0).job
    usual = Command("verify" if place.pull else "fix")
    # An audit asks no questions.
    jobs = [job for job in thread.jobs if not only_asking or _REPEATABLE[job.verb] != "audit"]
    if shown and not (only_asking and shown == "audit"):
        jobs = [job for job in jobs if _REPEATABLE[job.verb] == shown]
    return jobs[-1] if jobs else usual


def acknowledge(session: Session, request: JobRequest) -> None:
    """Shows on the issue or the pull request that a job has started."""
    if request.place.number is None or session.inputs.event == "workflow_run":
        return
    if request.asked:
        _react(session, request.place.number, "eyes")
    comment = StatusComment(session, request.place.number)
    # A push gets no comment yet: it may turn out to have nothing to check.
    if request.asked or comment.exists:
        comment.started(session.inputs.run_id)
        with suppress(Refused):  # the job may still be of use, in its summary
            comment.save()


def answer_command(session: Session, direct: DirectCommand) -> Pull | None:
    """Carries a command out and replies. Returns the pull request that it opened, if any."""
    number = direct.place.number or 0
    _react(session, number, "confused" if direct.problem else "eyes")
    try:
        message, pull = _reply(session, direct)
    except (Halt, UsageError) as error:
        StatusComment(session, number).save(notice("trouble", message=str(error)), notify=True)
        raise
    comment = StatusComment(session, number)  # read last, so that another job's edit is not undone
    comment.ended(session.inputs.run_id)  # an earlier step may have taken the event for a job
    comment.forget_dead_runs()
    if not message:
        running = {*comment.running, *_checks_of_pushes(session, direct.place)}
        message = notice("status", running=len(running), has_report=bool(comment.report))
    # `stop` and `status` ask nothing of anyone.
    comment.save(message, notify=direct.command.verb not in ("stop", "status"))
    return pull


def _reply(session: Session, direct: DirectCommand) -> tuple[str, Pull | None]:
    """The words of the reply. `status` has none yet: they come from the comment's latest state."""
    place, command = direct.place, direct.command
    if direct.problem == "unknown_command":
        return notice("unknown_command", command=command, verbs=VERBS), None
    if direct.problem:
        return notice(direct.problem, command=command), None
    match command.verb:
        case "accept":
            return _accept(session, place, command)
        case "stop":
            known = StatusComment(session, place.number or 0).running
            running = {*known, *_checks_of_pushes(session, place)}
            return notice("stopping", cancelled=sum(map(session.forge.cancel, running))), None
        case "status":
            return "", None
        case "help":
            return notice("help", verbs=VERBS), None
    raise NotImplementedError(command.verb)


def _accept(session: Session, place: Place, command: Command) -> tuple[Markdown, Pull | None]:
    """Proposes a line in the committed file of accepted survivors."""
    found = _MUTANT_AND_REASON.fullmatch(command.text)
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


def _checks_of_pushes(session: Session, place: Place) -> list[int]:
    """The runs that are checking a push. No comment lists them, as none is acknowledged."""
    pull = place.pull
    return session.forge.runs_on(pull.head.sha, like=session.inputs.run_id) if pull else []


def _react(session: Session, number: int, reaction: str) -> None:
    comment = session.inputs.payload.comment
    session.forge.react(
        f"issues/comments/{comment.id}" if comment else f"issues/{number}", reaction
    )


def read_thread(session: Session, issue: Issue, last: Comment | None = None) -> Thread:
    """Reads the conversation as it stood when `last` was written."""
    forge = session.forge
    status = cache(partial(StatusComment, session, issue.number))  # only an answer needs it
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
            jobs += [command] if _can_be_repeated(command, issue) else []
        elif command.verb == "expect" and forge.may_write(comment.user):
            if answer := _answer_in(_in_full(command, status().snippet_for(comment))):
                answers.pop(answer[0], None)  # a later answer corrects an earlier one
                answers[answer[0]] = answer[1]
        elif _can_be_repeated(command, issue) and forge.may_write(comment.user):
            jobs.append(command)
    wants_replies = command is not None and command.verb in ("retry", "expect")
    intended = tuple(name for name, verb in findings.items() if verb == "intended")
    shown = tuple(replies) if wants_replies else ()
    return Thread(tuple(jobs), tuple(answers.values()), shown, intended)


def _can_be_repeated(command: Command, issue: Issue) -> bool:
    is_a_pull = issue.pull_request is not None
    if command.verb == "not-intended":
        return is_a_pull and bool(command.finding)
    return command.verb in _REPEATABLE and (is_a_pull or command.verb != "verify")


def _in_full(command: Command, snippet: str) -> Command:
    """Spells out a short answer, such as `6` or `yes`, from the snippet of its question."""
    for said, rest in ((_unfenced(command.text), ""), (command.argument, command.rest)):
        if (whole := spelled_out(said, snippet)) != said:
            return Command(command.verb, rest=f"{whole}\n{rest}")
    return command


def _unfenced(text: str) -> str:
    return _FENCE.sub("", text).strip("`\n")


def _answer_in(command: Command) -> tuple[str, str] | None:
    """What an `expect` command is about, and the answer's text. None unless all of it is read."""
    bare = command.argument.strip("`")
    for text in (_unfenced(command.text), bare, command.text):
        given = Ticket(title="", answers=(text,))
        reading = read_ticket(given.without_rulings())
        if reading.unused or not all(drop.name for drop in reading.drops):
            return None
        calls = [e.call for e in reading.examples if e.expect.kind != "finishes"]
        about = [f"{call.setup}\n{call.expression}" for call in calls]
        about += [f"drop {drop.name}" for drop in reading.drops]
        if about := about + list(given.rulings):
            return "\n".join(about), text
    return None


def _seen_by(last: Comment, comment: Comment) -> bool:
    """A reply that was edited after the command is not what the maintainer approved."""
    edited = comment.updated_at and last.created_at and comment.updated_at > last.created_at
    return comment.id < last.id and not edited


def _is_the_reporters(comment: Comment, issue: Issue) -> bool:
    same = comment.user and issue.user and comment.user.login == issue.user.login
    return bool(same) and not comment.body.startswith(MARKER_START)
