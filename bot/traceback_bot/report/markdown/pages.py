"""Fills in the templates, and cuts a page until it fits."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from traceback_bot.report import findings, wording
from traceback_bot.report.markdown import escape
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.survivors import by_function, small_diff

BODY_LIMIT = 56_000  # of GitHub's 65,536; the rest is for a comment's marker and notice


@dataclass(frozen=True)
class Room:
    rows: int  # of each list
    code: int  # characters of each block


_ROOMS = (Room(30, 6000), Room(12, 2500), Room(5, 1000), Room(2, 400), Room(0, 200))


def page(template: str, limit: int, **values: object) -> Markdown:
    """Lists and blocks shrink, so the cut never falls inside a fence or drops a section."""
    for room in _ROOMS:
        filled = _environment().get_template(f"{template}.md.j2").render(room=room, **values)
        if len(filled.encode()) <= limit:
            break
    return Markdown(filled.strip())


def notice(name: str, **values: object) -> Markdown:
    """One of the short messages in `notices.md.j2`."""
    macro = getattr(_environment().get_template("notices.md.j2").module, name)
    return Markdown(macro(**values).strip())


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
    environment.filters.update(link=link, hunks=_hunks, excuse=wording.excuse)
    environment.globals.update(
        wording=wording, findings=findings, by_function=by_function, small_diff=small_diff
    )
    return environment


def _hunks(diff: str) -> str:
    """Without the headers that only git needs."""
    skipped = ("diff --git ", "index ", "--- a/", "--- /dev/null", "new file mode ")
    return "\n".join(row for row in diff.split("\n") if not row.startswith(skipped))


def link(label: object, url: str) -> Markdown:
    """`url` comes from GitHub or the runner, never from a report."""
    target = url.translate({ord(char): f"%{ord(char):02X}" for char in " ()<>|\\\n"})
    return Markdown(f"[{escape.text(label)}]({target})" if url else escape.text(label))
