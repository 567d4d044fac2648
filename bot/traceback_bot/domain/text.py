"""Small helpers for text: decoding files, counting lines, and pieces of English."""

import codecs
import re
from collections.abc import Sequence

from traceback_bot.domain.errors import UsageError

# Text as editors and shells save it.

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode_text(data: bytes, what: str) -> str:
    """The text, with "\\n" line ends and no BOM. `what` begins the error, as in "The report"."""
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UsageError(f"{what} is not text in a known encoding; save it as UTF-8.")
    return unix_line_ends(text.lstrip("\ufeff"))


def unix_line_ends(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) * 4 > len(data):  # mostly ASCII, in UTF-16 with no mark
        return data.decode("utf-16-le" if odd > even else "utf-16-be")
    for encoding in ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")


# Lines as Python counts them. `str.splitlines` also breaks at form feeds and the like.


def split_lines(text: str) -> list[str]:
    """Without their ends. As with `str.split`, text that ends a line has an empty last one."""
    return re.split(r"\r\n|\r|\n", text)


def lines_of(text: str) -> list[str]:
    """With their ends."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


# Small pieces of English that sentences everywhere need.


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def quoted(code: str, longest: int = 100) -> str:
    """Code for use in a sentence: on one line, in backticks, and cut short if it is long."""
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= longest else f"`{line[:longest]}…`"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[:width]}..."
