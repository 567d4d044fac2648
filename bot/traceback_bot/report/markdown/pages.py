"""Fills in the Markdown templates for a run and for the tracking issue, and cuts a page to fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.mutant import Mutant, most_useful_first
from traceback_bot.domain.result import Result
from traceback_bot.report import findings, wording
from traceback_bot.report.diffs import Sources, by_function, small_diff, weakest_first
from traceback_bot.report.markdown import escape
from traceback_bot.report.markdown.escape import Markdown, survives_a_comment
from traceback_bot.report.next_steps import steps_after

_BODY_LIMIT = 56_000  # of GitHub's 65,536; the rest is for a comment's marker and notice
_CHARTED = 12  # more labels than this overlap
_WEAKEST = 10


@dataclass(frozen=True)
class _Room:
    """How much a page may show."""

    rows: int  # of each list
    code: int  # characters of each block


_ROOMS = (_Room(30, 6000), _Room(12, 2500), _Room(5, 1000), _Room(2, 400), _Room(0, 200))


@dataclass(frozen=True)
class Context:
    """What the result alone does not say."""

    notes: Sequence[Markdown] = ()  # go right under the status
    run_url: str = ""  # where the log and the evidence are
    source_url: str = ""  # of the project's folder, at a commit that holds the audited code
    commands: bool = False  # the reader can answer with a comment
    patch: str = ""  # to copy, where no pull request carries it
    brief: bool = False  # the details are in a pull request
    is_a_proposal: bool = False  # it is the body of that pull request

    def line_url(self, place: Mutant | Finding) -> str:
        path = quote(place.file or "", errors="replace")
        is_inside = ".." not in (place.file or "").split("/")
        return (
            f"{self.source_url}/{path}#L{place.line or 1}" if self.source_url and is_inside else ""
        )


class Point(Frozen):
    """One audit in the trend."""

    day: date
    commit: str
    score: float


@dataclass(frozen=True)
class Progress:
    """The trend, and how the latest audit differs from the one before."""

    points: Sequence[Point]  # oldest first
    counted: bool = True  # this audit is the last point
    new: Sequence[Mutant] | None = None  # None with nothing to compare against
    gone: int = 0


def report(
    result: Result,
    sources: Sources | None = None,
    context: Context | None = None,
    limit: int = _BODY_LIMIT,
) -> Markdown:
    """A run's result as a pull request's body, a comment or a job summary."""
    context = context or Context()
    # Half a patch is of no use, so it is shown whole or not at all.
    patch_fits = len(context.patch.encode()) <= limit // 2 and survives_a_comment(context.patch)
    return _page(
        "report",
        limit,
        result=result,
        sources=sources or {},
        context=context,
        patch_fits=patch_fits,
        steps=[step for step in steps_after(result) if step.action not in ("apply", "force")],
        gaps=most_useful_first(result.audit.gaps),
        excused=wording.excused(result.audit),
    )


def tracking_report(
    result: Result, sources: Sources, progress: Progress, context: Context, limit: int
) -> Markdown:
    """The body of the issue that tracks scheduled audits."""
    weak = weakest_first(result.audit)
    weakest = sorted(weak, key=lambda pair: (-len(pair[1].gaps), pair[1].score))[:_WEAKEST]
    return _page(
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
    """The trend in Mermaid, which GitHub draws itself, so that no image has to be hosted."""
    labels: list[str] = []
    for point in points:
        label = f"{point.day:%m-%d}"
        alike = sum(earlier.startswith(label) for earlier in labels)
        labels.append(f"{label} ({alike + 1})" if alike else label)  # equal labels would merge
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


def notice(name: str, **values: object) -> Markdown:
    """One of the short messages in `notices.md.j2`."""
    macro = getattr(_environment().get_template("notices.md.j2").module, name)
    return Markdown(macro(**values).strip())


def _page(template: str, limit: int, **values: object) -> Markdown:
    """Renders a template with ever shorter lists and blocks until it fits.

    Cutting the text itself could end it inside a fence, or drop a section.
    """
    for room in _ROOMS:
        filled = _environment().get_template(f"{template}.md.j2").render(room=room, **values)
        if len(filled.encode()) <= limit:
            break
    return Markdown(filled.strip())


class _Environment(jinja2.Environment):
    def concat(self, parts: "list[str]") -> str:  # type: ignore[override]
        """What a macro returns is already escaped."""
        return Markdown("".join(parts))


@cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        finalize=escape.text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=escape.code, cell=escape.cell, block=escape.block, exact_diff=escape.exact_diff
    )
    environment.filters.update(link=_link, hunks=_hunks, excuse=wording.excuse)
    environment.globals.update(
        wording=wording, findings=findings, by_function=by_function, small_diff=small_diff
    )
    return environment


def _hunks(diff: str) -> str:
    """A diff without the headers that only git needs."""
    skipped = ("diff --git ", "index ", "--- a/", "--- /dev/null", "new file mode ")
    return "\n".join(row for row in diff.split("\n") if not row.startswith(skipped))


def _link(label: object, url: str) -> Markdown:
    """A Markdown link. `url` must come from GitHub or the runner, never from a report."""
    target = url.translate({ord(char): f"%{ord(char):02X}" for char in " ()<>|\\\n"})
    return Markdown(f"[{escape.text(label)}]({target})" if url else escape.text(label))
