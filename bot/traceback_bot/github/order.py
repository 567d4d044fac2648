"""What an event asks for. Each step works this out for itself, and trusts no other step."""

from dataclasses import dataclass

from traceback_bot.domain.status import Job
from traceback_bot.github.commands import Command
from traceback_bot.github.records import Issue, Pull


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
