"""Small helpers for text: decoding files, counting lines, and pieces of English."""

import codecs
import re
from collections.abc import Sequence

from traceback_bot.domain.errors import UsageError

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode_text(data: bytes, what: str) -> str:
    """Decodes a file as editors and shells save it, with Unix line ends and no BOM.

    `what` names the file at the start of an error, as in "The report".
    """
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UsageError(f"{what} is not text in a known encoding; save it as UTF-8.")
    return unix_line_ends(text.lstrip("\ufeff"))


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


def unix_line_ends(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Splits text into lines without their ends, and with an empty last one after a line end.

    These are lines as Python counts them. `str.splitlines` also breaks at form feeds and the like.
    """
    return re.split(r"\r\n|\r|\n", text)


def lines_of(text: str) -> list[str]:
    """Splits text into lines as Python counts them, each with its end."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, such as "1 test" or "2,000 tests"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def roughly(seconds: float) -> str:
    """A length of time, such as "40 s" or "12 min"."""
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def some(names: Sequence[str], most: int = 3) -> str:
    """The first few names, as in "a, b, c and 2 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def quoted(code: str, longest: int = 100) -> str:
    """Code for use in a sentence: on one line, in backticks, and cut short if it is long."""
    line = " ".join(code.split())
    return f"`{line}`" if len(line) <= longest else f"`{line[:longest]}…`"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[:width]}..."
