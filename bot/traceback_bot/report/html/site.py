"""Fills in the HTML templates. Every page carries its own styles and scripts."""

import base64
import hashlib
import re
import time
from collections.abc import Sequence
from pathlib import Path, PurePath

import jinja2
from markupsafe import Markup

from traceback_bot import __version__
from traceback_bot.domain.event import Event
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report import findings, wording
from traceback_bot.report.diff_view import diff_files
from traceback_bot.report.html.source_view import source_files, weak_functions
from traceback_bot.report.html.timeline import timeline
from traceback_bot.report.plain import plain
from traceback_bot.report.survivors import Sources, small_diff, weakest_first

_STATUS_TONES = {
    Status.VERIFIED: "good",
    Status.GAP: "warn",
    Status.BLOCKED: "ask",
    Status.LIMIT: "warn",
    Status.FAILED: "bad",
    Status.STOPPED: "quiet",
    None: "info",
}


class Site:
    def __init__(self, *extensions: Path) -> None:
        """Each extension is a folder with more `templates` and `static` files."""
        folders = (Path(__file__).parent, *extensions)
        style, script = _joined(folders, "*.css"), _joined(folders, "*.js")
        # Only these two blocks may run, so even markup that got past the escaping would be inert.
        self.policy = (
            f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ) + ("; connect-src 'self'" if extensions else "")
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader([folder / "templates" for folder in folders]),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: plain(value) if type(value) is str else value,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._environment.filters.update(
            diff_files=diff_files,
            prose=_prose,
            tone=_STATUS_TONES.__getitem__,
            folder_name=lambda path: PurePath(path).name,
            thousands="{:,}".format,
            utc=lambda at: time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at)),
        )
        self._environment.globals.update(
            style=Markup(style),
            script=Markup(script),
            policy=self.policy,
            version=__version__,
            wording=wording,
            findings=findings,
            weakest_first=weakest_first,
            small_diff=small_diff,
        )

    def render(self, template: str, **values: object) -> str:
        return self._environment.get_template(template).render(**values)


def run_values(result: Result, events: Sequence[Event], sources: Sources) -> dict[str, object]:
    """What `run.html` needs."""
    ticket = events[0].data.get("request", {}).get("ticket") if events else None
    files = source_files(result.audit, sources)
    return {
        "result": result,
        "report": (ticket or {}).get("body", ""),
        "sources": sources,
        "files": files,
        "functions": weak_functions(result.audit, files),
        "timeline": timeline(events, result.rewinds),
    }


def _prose(text: str) -> Markup:
    """Sets what stands between backticks as code."""
    parts = re.split(r"`([^`\n]+)`", plain(text))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if n % 2 else part for n, part in enumerate(parts))


def _joined(folders: Sequence[Path], pattern: str) -> str:
    files = [file for folder in folders for file in sorted((folder / "static").glob(pattern))]
    return "\n".join(file.read_text("utf-8") for file in files)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
