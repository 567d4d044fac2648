"""Makes text from reports, tests and models safe to show, and writes it to a terminal."""

import re
import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

# Makes text from reports, tests and models safe to show.

# Controls other than tab and line feed, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LINE_END = re.compile(r"\r\n|\r|\n")


def plain(text: str) -> str:
    """Spells out each character that would act on a screen instead of appearing on it."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(plain(text).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def source_lines(text: str) -> list[str]:
    """Splits where Python's parser does: `str.splitlines` also splits at a form feed."""
    lines = _LINE_END.split(text)
    return lines[:-1] if lines[-1] == "" else lines


# Writes lines to a terminal. Nothing that it is given can act as markup or as an escape.

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_WIDEST = 100


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console()
        self.ascii_only = self.console.options.ascii_only

    def line(self, *parts: tuple[str, str], indent: int = 0) -> None:
        """One line of (text, style) parts. It is never wrapped, so that it can be copied."""
        text = Text(" " * indent)
        for part, style in parts:
            # NO_COLOR asks only for no colour, but those who set it expect no escapes at all.
            text.append(self._safe(part), "" if self.console.no_color else style)
        self.console.print(text, soft_wrap=True, highlight=False)

    def heading(self, title: str, aside: str = "") -> None:
        self.line()
        self.line((title, "bold"), (f"  {aside}" if aside else "", "dim"))

    def prose(
        self, text: str, style: str = "", *, indent: int = 2, lead: Iterable[tuple[str, str]] = ()
    ) -> None:
        """Wrapped text, which hangs from `lead`."""
        parts = list(lead)
        hang = sum(len(part) for part, _ in parts)
        width = max(30, min(self.console.width, _WIDEST) - indent - hang)
        rows = [
            row
            for paragraph in plain(text).split("\n")
            for row in textwrap.wrap(
                paragraph, width, break_long_words=False, break_on_hyphens=False
            )
        ]
        for row in rows:
            self.line(*parts, (row, style), indent=indent)
            parts = [(" " * hang, "")]

    def bullets(self, items: Iterable[str], style: str = "") -> None:
        for item in items:
            self.prose(item, style, lead=[("- ", "dim")])

    def code(self, text: str, style: str = "", *, indent: int = 4, limit: int = 40) -> None:
        rows = plain(text).strip("\n").split("\n") if text.strip() else []
        for row in rows[:limit]:
            self.line((row, style), indent=indent if row else 0)
        self.more(len(rows) - limit, "lines", indent=indent)

    def diff(self, rows: list[str], *, indent: int = 2, limit: int = 200) -> None:
        for row in rows[:limit]:
            header = row.startswith(("--- ", "+++ "))
            self.line((row, "dim" if header else _DIFF_STYLES.get(row[:1], "")), indent=indent)
        self.more(len(rows) - limit, "lines", indent=indent)

    def more(self, left_out: int, what: str, *, indent: int = 2) -> None:
        if left_out > 0:
            self.line((f"... more {what}: {left_out:,} (--json has all)", "dim"), indent=indent)

    def _safe(self, text: str) -> str:
        encoding = self.console.encoding
        text = plain(text).replace("\n", "\\n")
        return text.encode(encoding, "backslashreplace").decode(encoding)
