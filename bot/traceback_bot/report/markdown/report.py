"""A run's result as a pull request's body, a comment or a job summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.report import wording
from traceback_bot.report.markdown.escape import Markdown, survives_a_comment
from traceback_bot.report.markdown.order import most_useful_first
from traceback_bot.report.markdown.pages import BODY_LIMIT, page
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

    def line_url(self, mutant: Mutant) -> str:
        path = quote(mutant.file, errors="replace")
        is_inside = ".." not in mutant.file.split("/")
        return f"{self.source_url}/{path}#L{mutant.line}" if self.source_url and is_inside else ""


def report(
    result: Result,
    sources: Sources | None = None,
    context: Context | None = None,
    limit: int = BODY_LIMIT,
) -> Markdown:
    context = context or Context()
    # Half a patch is of no use, so it is shown whole or not at all.
    patch_fits = len(context.patch.encode()) <= limit // 2 and survives_a_comment(context.patch)
    equivalent = [m for m in result.audit.mutants if wording.fate(m) == "possibly equivalent"]
    return page(
        "report",
        limit,
        result=result,
        sources=sources or {},
        context=context,
        patch_fits=patch_fits,
        gaps=most_useful_first(result.audit.gaps),
        equivalent=equivalent,
    )
