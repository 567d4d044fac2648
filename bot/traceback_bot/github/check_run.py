"""The check run on a commit, with an annotation for each finding."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from traceback_bot.domain.mutant import most_useful_first
from traceback_bot.domain.result import Result
from traceback_bot.github.session import Session
from traceback_bot.report import wording
from traceback_bot.report.diffs import Sources, small_diff
from traceback_bot.report.findings import LOOKS, lead, worst
from traceback_bot.report.markdown.pages import Context, report
from traceback_bot.report.plain import one_line

# One job's worth. Updates append, so sending more in batches could not be retried safely.
_MOST_ANNOTATIONS = 50
_LONGEST_TITLE = 250


@dataclass(frozen=True)
class Annotation:
    path: str  # from the top of the repository
    line: int
    title: str
    message: str
    level: str


def post_check(
    session: Session, commit: str, result: Result, sources: Sources, context: Context
) -> None:
    """Creates the check run, unless an earlier attempt of this step already has."""
    forge, inputs, redact = session.forge, session.inputs, session.secrets.redact
    name = f"Traceback {result.job}" + (f" ({inputs.subfolder})" if inputs.subfolder else "")
    identity = f"{inputs.run_id}/{result.run}"

    def find() -> Any:
        path = f"{forge.path}/commits/{commit}/check-runs"
        runs = forge.client.get(path, check_name=name, per_page=100)["check_runs"]
        return next((run for run in runs if run["external_id"] == identity), None)

    if find():
        return
    marks = [
        {
            "path": mark.path,
            "start_line": mark.line,
            "end_line": mark.line,
            "annotation_level": mark.level,
            "title": mark.title,
            "message": redact(mark.message),
        }
        for mark in annotations(result, sources, inputs.subfolder)[:_MOST_ANNOTATIONS]
    ]
    check = {
        "name": name,
        "head_sha": commit,
        "external_id": identity,
        "status": "completed",
        "conclusion": inputs.fail_on.conclusion(result),
        "output": {
            "title": redact(_title(result)),
            "summary": redact(report(result, sources, context)),
            "annotations": marks,
        },
    }
    forge.client.create(f"{forge.path}/check-runs", check, dict, find)


def annotations(result: Result, sources: Sources, subfolder: str) -> list[Annotation]:
    """One for each finding that has a line, the most serious first."""
    alarms = [
        Annotation(
            path=str(PurePosixPath(subfolder, each.file)),
            line=each.line,
            title=LOOKS[each.kind].label,
            message=one_line(each.message, 1000),
            level=LOOKS[each.kind].level,
        )
        for each in result.findings
        if each.is_alarm and each.file and each.line
    ]
    return [*alarms, *_gaps(result, sources, subfolder)]


def _gaps(result: Result, sources: Sources, subfolder: str) -> list[Annotation]:
    """One annotation for each line that has survivors.

    They are an audit's main result, and a lesser one beside a change's other findings.
    """
    level = "warning" if result.job == "audit" else LOOKS["test_gap"].level
    gaps = most_useful_first(result.audit.gaps)
    on_line = Counter((mutant.file, mutant.line) for mutant in gaps)
    found = []
    for mutant in gaps:
        if not (count := on_line.pop((mutant.file, mutant.line), 0)):
            continue
        others = f"; {count - 1} more on this line" if count > 1 else ""
        lines = [*small_diff(mutant, sources), wording.mutant_note(mutant)]
        lines.append(f"Mutant {mutant.id}{others}.")
        reached = mutant.verdict == "survived"
        found.append(
            Annotation(
                path=str(PurePosixPath(subfolder, mutant.file)),
                line=mutant.line,
                title="No test notices this change" if reached else "No test reaches this line",
                message="\n".join(one_line(line, 250) for line in lines),
                level=level,
            )
        )
    return found


def _title(result: Result) -> str:
    if worst(result) is None or result.out_of_time:
        return wording.headline(result)
    return one_line(lead(result).replace("`", ""), _LONGEST_TITLE)
