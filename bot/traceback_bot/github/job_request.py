"""What a comment or an event asks for: the command, and the job that it requests."""

import difflib
import re
from dataclasses import dataclass

from traceback_bot.domain.status import Job
from traceback_bot.domain.text import unix_line_ends
from traceback_bot.github.client import Issue, Pull
from traceback_bot.issues.markdown import markdown_tokens

# Finds the command in a comment.

PREFIX = "/traceback"
JOBS = {"fix": "fix", "verify": "verify", "audit": "audit", "close-gaps": "audit"}  # by verb
ANSWERS = ("intended", "not-intended")  # to a finding
VERBS = (*JOBS, *ANSWERS, "expect", "accept", "retry", "stop", "status", "help")
MARKER_START = "<!-- traceback"  # of all that the bot posts
_COMMAND = re.compile(rf"(?i)\s*{PREFIX}(?:\s+(\S+)\s*(.*))?\s*")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?-->", re.DOTALL)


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
        """The id that an answer names, or nothing."""
        found = re.match(r"`?([0-9a-fA-F]{8})\b", self.argument)
        return found[1].lower() if found and self.verb in ANSWERS else ""

    @property
    def nearest_verb(self) -> str | None:
        return next(iter(difflib.get_close_matches(self.verb, VERBS, n=1)), None)


def find_command(comment: str) -> Command | None:
    """The first line that starts with the prefix, outside quotes, lists, code and HTML."""
    if PREFIX not in comment.lower() or comment.startswith(MARKER_START):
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


# What an event asks for. Each step works this out for itself, and trusts no other step.


@dataclass(frozen=True)
class Ignored:
    reason: str  # a stable code
    message: str


@dataclass(frozen=True)
class Place:
    """Where the event happened."""

    commit: str  # the one that the person saw; empty if that cannot be known
    settings_branch: str
    into: str | None  # the branch that a patch is proposed against; None for a fork
    issue: Issue | None = None
    pull: Pull | None = None

    @property
    def number(self) -> int | None:
        return self.issue.number if self.issue else None


@dataclass(frozen=True)
class Order:
    """A job to run."""

    place: Place
    job: Job
    asked: bool  # by a person, who therefore gets an answer whatever the result
    close_gaps: bool = False
    paths: tuple[str, ...] = ()
    goal: str = ""
    answers: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()  # the reporter's
    intended: tuple[str, ...] = ()  # the ids of findings that were said to be meant
    finding: str = ""  # the one that is being answered: `fix` repairs it, `verify` offers its test


@dataclass(frozen=True)
class Errand:
    """A command that is answered without running any project code."""

    place: Place
    command: Command
    problem: str = ""  # the notice that says why it cannot be obeyed


Intent = Order | Errand | Ignored
