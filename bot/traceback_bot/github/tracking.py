"""The issue that tracks scheduled audits.

The scores so far and the last audit's survivors are kept in the issue's hidden marker, since
Actions caches are evicted after a week, and artifacts after months.
"""

import base64
import hashlib
from datetime import UTC, datetime

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.github.artifact import Outcome
from traceback_bot.github.client import Comment, Issue
from traceback_bot.github.comment import Stored, has_marker, marker, read_state
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.pages import Context, Point, Progress, notice, tracking_report

_BODY_LIMIT = 65_000
_MOST_POINTS = 52
_MOST_REMEMBERED = 8000
_FINGERPRINT = 4  # characters; among 8,000 survivors, one new one in 2,000 passes for an old one


class _TrackingState(Stored):
    run_id: int = 0
    points: tuple[Point, ...] = ()
    survivors: str | None = None  # fingerprints end to end; None if there were too many


def update_tracking_issue(session: Session, outcome: Outcome, context: Context) -> Issue:
    forge, inputs = session.forge, session.inputs
    name = f"audit{inputs.scope}"

    def find() -> Issue | None:
        ours = (i for i in forge.issues(state="all", creator=forge.login) if forge.is_me(i.user))
        return next((issue for issue in ours if has_marker(name, issue.body)), None)

    issue = find()
    before = read_state(issue.body if issue else None, _TrackingState)
    result = _as_committed(outcome.result)
    after, progress = _advance(before, result, inputs.run_id)
    if issue and inputs.run_id and after == before and _is_complete(result):
        return issue  # the same event again; its "new since last time" must stand
    top = marker(name, after)
    text = tracking_report(result, outcome.sources, progress, context, _BODY_LIMIT - len(top))
    body = f"{top}\n\n{session.secrets.redact(text)}"
    if issue:
        forge.client.write("PATCH", f"{forge.path}/issues/{issue.number}", {"body": body})
        if progress.new and issue.state == "open":
            _announce(session, issue, len(progress.new))
        return issue
    title = "Traceback: mutation audit" + (f" of {inputs.subfolder}" if inputs.subfolder else "")
    new = {"title": title, "body": body}
    return forge.client.create(f"{forge.path}/issues", new, Issue.model_validate, find)


def _announce(session: Session, issue: Issue, new: int) -> None:
    """Tells of new survivors in a comment, since an edit of the issue notifies nobody."""
    forge, top = session.forge, marker("news", _TrackingState(run_id=session.inputs.run_id))

    def find() -> Comment | None:
        return next((c for c in forge.comments(issue.number) if c.body.startswith(top)), None)

    body = {"body": f"{top}\n\n{notice('new_survivors', count=new)}"}
    address = f"{forge.path}/issues/{issue.number}/comments"
    forge.client.create(address, body, Comment.model_validate, find)


def _advance(
    before: _TrackingState, result: Result, run_id: int
) -> tuple[_TrackingState, Progress]:
    """Adds an audit to the stored state, and compares it with the one before."""
    audit = result.audit
    if not _is_complete(result) or audit.score is None or result.snapshot is None:
        return before, Progress(before.points, counted=False)
    day = datetime.fromtimestamp(result.started, UTC).date()
    point = Point(day=day, commit=result.snapshot.head[:7], score=round(audit.score, 3))
    again = bool(run_id) and run_id == before.run_id
    points = (*before.points[: -1 if again else None], point)[-_MOST_POINTS:]
    now = {_fingerprint(mutant) for mutant in audit.gaps}
    kept = "".join(sorted(now)) if len(now) <= _MOST_REMEMBERED else None
    after = _TrackingState(run_id=run_id, points=points, survivors=kept)
    if before.survivors is None:
        return after, Progress(points)
    then = {
        before.survivors[i : i + _FINGERPRINT]
        for i in range(0, len(before.survivors), _FINGERPRINT)
    }
    new = tuple(mutant for mutant in audit.gaps if _fingerprint(mutant) not in then)
    return after, Progress(points, new=new, gone=len(then - now))


def _is_complete(result: Result) -> bool:
    """Whether every mutant ran. A partial score would put a false step in the trend."""
    audit = result.audit
    finished = result.status in (Status.VERIFIED, Status.GAP)
    return (
        finished and not audit.missing_shards and all(m.verdict != "not_run" for m in audit.mutants)
    )


def _as_committed(result: Result) -> Result:
    """Counts mutants that only flagged tests kill as survivors, since those are not merged."""
    offered = {test.id for test in result.flagged_tests}
    survived = {"verdict": "survived", "killed_by": None, "killer_is_offered": False}
    mutants = [
        mutant.model_copy(update=survived) if mutant.killed_by in offered else mutant
        for mutant in result.audit.mutants
    ]
    audit: Audit = result.audit.model_copy(update={"mutants": tuple(mutants)})
    return result.model_copy(update={"audit": audit})


def _fingerprint(mutant: Mutant) -> str:
    return base64.b64encode(hashlib.sha256(mutant.id.encode()).digest()[:3]).decode()
