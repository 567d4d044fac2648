"""What a job is asked to do."""

from pathlib import Path

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.status import Job
from traceback_bot.domain.ticket import Ticket


class Request(Frozen):
    job: Job
    repo: Path
    commit: str | None = None  # work on this commit, not on the checkout as it stands
    history: Path | None = None  # a repository that holds `commit`, if the checkout may not
    ticket: Ticket | None = None
    base: str | None = None
    intended: tuple[str, ...] = ()  # the ids of findings that a person has said were meant
    paths: tuple[str, ...] = ()
    close_gaps: bool = False
    confirm: bool = False
    shard: tuple[int, int] | None = None  # I of N, from 1
    cache: bool = True
    pool: str | None = None  # the file of a spending cap that several runs share
