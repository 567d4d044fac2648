"""The public Python API. Every other module is private.

    from traceback_bot import api

    result = api.fix(goal="total([]) should be 0", repo=".", time_limit="5m")
    if result.status is api.Status.VERIFIED:
        print(result.patch)

Keyword arguments that a function does not name are settings, as in `.github/traceback.yml`.
Bad input raises UsageError. Every other ending is a Result with a status.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from traceback_bot.config import Settings
from traceback_bot.config.load import load_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.event import Event, Listener
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Request, Ticket
from traceback_bot.jobs import runner
from traceback_bot.jobs.context import ProposerFactory
from traceback_bot.store.runs import RunFolder

if TYPE_CHECKING:
    from traceback_bot.jobs.apply import Applied

__all__ = [
    "Event",
    "Request",
    "Result",
    "Settings",
    "Status",
    "Ticket",
    "UsageError",
    "apply",
    "audit",
    "create",
    "fix",
    "intended",
    "not_intended",
    "prune",
    "resume",
    "retry",
    "run",
    "runs",
    "show",
    "stop",
    "ticket",
    "verify",
]


def fix(
    goal: str | None = None,
    *,
    issue: str | Path | None = None,
    tests: Sequence[str] = (),
    repo: str | Path = ".",
    listener: Listener | None = None,
    **settings: object,
) -> Result:
    """Reproduce a report as a failing test, repair it, and check the repair."""
    request = Request(job="fix", repo=Path(repo), ticket=ticket(goal, issue=issue, tests=tests))
    return run(request, load_settings(request.repo, settings), listener=listener)


def verify(
    base: str,
    *,
    intended: Sequence[str] = (),
    repo: str | Path = ".",
    listener: Listener | None = None,
    **settings: object,
) -> Result:
    """Check the change since the merge base with `base`, uncommitted work included.

    `intended` are the ids of behaviour changes that were meant.
    """
    request = Request(job="verify", repo=Path(repo), base=base, intended=tuple(intended))
    return run(request, load_settings(request.repo, settings), listener=listener)


def audit(
    *paths: str | Path,
    base: str | None = None,
    close_gaps: bool = False,
    confirm: bool = False,
    shard: tuple[int, int] | None = None,
    cache: bool = True,
    repo: str | Path = ".",
    listener: Listener | None = None,
    **settings: object,
) -> Result:
    """Mutate some paths, the lines changed since `base`, or the whole project."""
    request = Request(
        job="audit",
        repo=Path(repo),
        paths=tuple(map(str, paths)),
        base=base,
        close_gaps=close_gaps,
        confirm=confirm,
        shard=shard,
        cache=cache,
    )
    return run(request, load_settings(request.repo, settings), listener=listener)


def ticket(
    goal: str | None = None, *, issue: str | Path | None = None, tests: Sequence[str] = ()
) -> Ticket:
    """Make a ticket from a one-line goal or a report's file, from failing tests, or both."""
    from traceback_bot.issues import ticket_from_file, ticket_from_goal

    if goal is not None and issue is not None:
        raise UsageError("A goal and a report were both given; keep --goal or --issue.")
    if goal is not None:
        made = ticket_from_goal(goal)
    elif issue is not None:
        made = ticket_from_file(Path(issue))
    elif tests:
        made = Ticket(title=f"Make {tests[0]} pass")
    else:
        raise UsageError("A fix needs something to go on; give --goal, --issue or --test.")
    return made.model_copy(update={"tests": tuple(tests)})


def create(request: Request, settings: Settings, *, run: str | None = None) -> str:
    """Record a run without starting it, and return its id. `resume` starts it."""
    return runner.create(request, settings, run).run


def run(
    request: Request,
    settings: Settings,
    *,
    run: str | None = None,
    listener: Listener | None = None,
    clock: Clock | None = None,
    proposer: ProposerFactory | None = None,
) -> Result:
    """Create a run and carry it out."""
    created = create(request, settings, run=run)
    return resume(created, listener=listener, clock=clock, settings=settings, proposer=proposer)


def resume(
    run: str | Path,
    *,
    expect: Sequence[str] = (),
    undo: bool = False,
    listener: Listener | None = None,
    clock: Clock | None = None,
    settings: Settings | None = None,
    proposer: ProposerFactory | None = None,
) -> Result:
    """Go on from the first unfinished step.

    `expect` answers the run's question. `undo` first takes the last answer back.
    """
    folder = RunFolder.find(run)
    answers = (expect,) if isinstance(expect, str) else expect
    if answers or undo:
        runner.answer(folder, answers, undo)
    return runner.carry_out(
        folder, listener=listener, clock=clock, settings=settings, proposer=proposer
    )


def retry(
    run: str | Path,
    *,
    repo: str | Path | None = None,
    base: str | None = None,
    close_gaps: bool = False,
    listener: Listener | None = None,
    **settings: object,
) -> Result:
    """Run a job again as a new run, on today's code, with the same report and answers."""
    from traceback_bot.jobs.settling import retry_of

    where = None if repo is None else Path(repo)
    request, chosen = retry_of(RunFolder.find(run), where, settings, base, close_gaps)
    return resume(create(request, chosen), listener=listener, settings=chosen)


def runs(limit: int | None = None) -> list[Result]:
    """Stored runs, newest first. One that cannot be read has the reason `unreadable`."""
    return [folder.result_or_excuse() for folder in RunFolder.all()[:limit]]


def show(run: str | Path) -> Result:
    """Read a stored run's result."""
    return RunFolder.find(run).result()


def stop(run: str | Path) -> None:
    """Ask a run to stop. It ends as Stopped, and can be resumed."""
    runner.stop(RunFolder.find(run))


def apply(
    run: str | Path,
    *,
    repo: str | Path | None = None,
    branch: str | None = None,
    flagged: bool = True,
    force: bool = False,
) -> "Applied":
    """Put a run's patch into the checkout. A refusal raises UsageError and changes nothing."""
    from traceback_bot.jobs.apply import apply_run

    into = None if repo is None else Path(repo)
    return apply_run(RunFolder.find(run), repo=into, branch=branch, flagged=flagged, force=force)


def intended(run: str | Path, finding: str, *, repo: str | Path | None = None) -> str:
    """Say that a behaviour change was meant. Adds a test of it to the checkout, and says where."""
    from traceback_bot.jobs.settling import add_intended_test

    return add_intended_test(RunFolder.find(run), finding, None if repo is None else Path(repo))


def not_intended(
    run: str | Path,
    finding: str,
    *,
    repo: str | Path | None = None,
    listener: Listener | None = None,
    **settings: object,
) -> Result:
    """Say that a finding was not meant, and repair the checkout's code from its test."""
    from traceback_bot.jobs.settling import repair_for

    where = None if repo is None else Path(repo)
    request, chosen = repair_for(RunFolder.find(run), finding, where, settings)
    return resume(create(request, chosen), listener=listener, settings=chosen)


def prune(*, days: float = 30, keep: int = 20, dry_run: bool = False) -> list[str]:
    """Delete runs older than `days`, but for the newest `keep` and any in progress."""
    cutoff = time.time() - days * 24 * 3600
    old = [f for f in RunFolder.all()[keep:] if f.started < cutoff and not f.is_active()]
    if not dry_run:
        for folder in old:
            folder.delete()
    return [folder.run for folder in old]
