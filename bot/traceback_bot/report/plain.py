"""Makes text from reports, tests and models safe to show.

It imports nothing of rich, which the Action's steps that run no tests do not install.
"""

import re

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
