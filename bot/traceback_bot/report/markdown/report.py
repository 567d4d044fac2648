"""A run's result as a pull request's body, a comment or a job summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from traceback_bot.domain.finding import Finding
from traceback_bot.domain.mutant import Mutant, most_useful_first
from traceback_bot.domain.result import Result
from traceback_bot.report import wording
from traceback_bot.report.markdown.escape import Markdown, survives_a_comment
from traceback_bot.report.markdown.pages import BODY_LIMIT, page
from traceback_bot.report.next_steps import steps_after
from traceback_bot.report.survivors import Sources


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


def report(
    result: Result,
    sources: Sources | None = None,
    context: Context | None = None,
    limit: int = BODY_LIMIT,
) -> Markdown:
    context = context or Context()
    # Half a patch is of no use, so it is shown whole or not at all.
    patch_fits = len(context.patch.encode()) <= limit // 2 and survives_a_comment(context.patch)
    return page(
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
