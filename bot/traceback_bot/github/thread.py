"""What earlier comments add to a command.

The conversation is the only memory between runners: it holds the jobs that were asked for, the
answers given to the bot's questions, and the reporter's replies.
"""

import re
from dataclasses import dataclass

from traceback_bot.domain.ticket import Ticket
from traceback_bot.github.commands import JOBS, MARKER_START, Command, find_command
from traceback_bot.github.forge import Forge
from traceback_bot.github.records import Comment, Issue
from traceback_bot.issues import read_ticket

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
