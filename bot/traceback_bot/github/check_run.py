"""The check run on a commit, with an annotation for each line that the tests do not pin."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from traceback_bot.domain.result import Result
from traceback_bot.github.session import Session
from traceback_bot.report import wording
from traceback_bot.report.markdown.order import most_useful_first
from traceback_bot.report.markdown.report import Context, report
from traceback_bot.report.plain import one_line
from traceback_bot.report.survivors import Sources, small_diff

# One request's worth. Updates append, so sending more in batches could not be retried safely.
_MOST_ANNOTATIONS = 50


@dataclass(frozen=True)
class Annotation:
    path: str  # from the top of the repository
    line: int
    title: str
    message: str


def annotations(result: Result, sources: Sources, subfolder: str) -> list[Annotation]:
    """One for each line that has survivors, the most useful first."""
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
            )
        )
    return found


def post_check(
    session: Session, commit: str, result: Result, sources: Sources, context: Context
) -> None:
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
            "annotation_level": "warning",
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
            "title": wording.headline(result),
            "summary": redact(report(result, sources, context)),
            "annotations": marks,
        },
    }
    forge.client.create(f"{forge.path}/check-runs", check, dict, find)
