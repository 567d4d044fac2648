"""The body of the issue that tracks scheduled audits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.mutant import Audit, Mutant, most_useful_first
from traceback_bot.domain.result import Result
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import page
from traceback_bot.report.markdown.report import Context
from traceback_bot.report.survivors import Sources, by_function

_CHARTED = 12  # more labels than this overlap
_WEAKEST = 10


class Point(Frozen):
    day: date
    commit: str
    score: float


@dataclass(frozen=True)
class Progress:
    points: Sequence[Point]  # oldest first
    counted: bool = True  # this audit is the last point
    new: Sequence[Mutant] | None = None  # None with nothing to compare against
    gone: int = 0


def tracking_report(
    result: Result, sources: Sources, progress: Progress, context: Context, limit: int
) -> Markdown:
    functions = [
        (group, Audit(mutants=group.mutants)) for group in by_function(result.audit.mutants)
    ]
    weak = [(group, audit) for group, audit in functions if audit.gaps]
    weakest = sorted(weak, key=lambda pair: (-len(pair[1].gaps), pair[1].score))[:_WEAKEST]
    return page(
        "tracking",
        limit,
        result=result,
        sources=sources,
        progress=progress,
        context=context,
        weakest=weakest,
        examples=[most_useful_first(audit.gaps)[0] for _, audit in weakest],
        chart=_chart(progress.points[-_CHARTED:]),
    )


def _chart(points: Sequence[Point]) -> str:
    """Mermaid, which GitHub draws itself, so no image has to be hosted."""
    labels: list[str] = []
    for point in points:
        label = f"{point.day:%m-%d}"
        twins = sum(earlier.startswith(label) for earlier in labels)
        labels.append(f"{label} ({twins + 1})" if twins else label)  # equal labels would merge
    lowest = min((point.score for point in points), default=0)
    quoted = ", ".join(f'"{label}"' for label in labels)
    return "\n".join(
        [
            "xychart-beta",
            f"    x-axis [{quoted}]",
            f'    y-axis "Mutants killed (%)" {max(0, int(lowest // 10 * 10) - 10)} --> 100',
            f"    line [{', '.join(f'{point.score:.1f}' for point in points)}]",
        ]
    )
