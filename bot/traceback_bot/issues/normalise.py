"""Undoes what terminals, logs and word processors do to text."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from traceback_bot.domain.text import unix_line_ends
from traceback_bot.issues.markdown import without_hidden_comments
from traceback_bot.issues.snippets import literal, parse

# An escape's first byte is often lost, or shown as a symbol, on the way into an issue.
_COLOUR = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|(?:\^\[|␛|\ufffd)\[[0-9;]*[mK]|\x1b\][^\x07\n]{0,999}\x07"
)
_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_LOG_PREFIX = re.compile(
    rf"(?:\[(?:{_TIME})\]|{_TIME})(?: +\[?(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\]?:?)?(?: |$)"
    r"|[\w.-]+[-_]\d+ +\| "
)
_SHOWS_A_LOG = re.compile(r"\s*(Traceback \(most|File \"|>>> |(from \S+ )?import \w|\$ |##\[)")
# An indent, a heading, and a line of words with no ordinary space: none of these is a value.
_SPACING = re.compile(
    r"(?m)^(?:#{1,6}\u00a0.*|(?:[A-Za-z']+[,:]?\u00a0){2}[^ \n]*[`.]$|[ \u00a0]+)"
)
_DELIMITER = re.compile(
    r"""(?P<long>"{3}|'{3})|"(?:[^"\\]|\\.){0,500}"|'(?:[^'\\]|\\.){0,500}'"""
    r"|“[^”]{0,500}”|#.*|[][(){}]"
)
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛′", "'"),
        **dict.fromkeys("“”„‟″", '"'),
        **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("−–", "-"),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
    }
)


def normalise(text: str) -> str:
    text = unix_line_ends(text.lstrip("\ufeff")).replace("\0", "")
    text = _COLOUR.sub("", text.encode(errors="replace").decode())
    if text.count("\u00a0") > text.count(" "):
        text = text.replace("\u00a0", " ")
    text = _SPACING.sub(lambda run: run[0].replace("\u00a0", " "), text)
    return without_hidden_comments("\n".join(_without_log_prefixes(text.split("\n"))))


def _without_log_prefixes(lines: list[str]) -> list[str]:
    """Only where a run of stamped lines is clearly a log: a program may print times itself."""
    result: list[str] = []
    run: list[tuple[str, str]] = []
    for line in [*lines, ""]:
        if prefix := _LOG_PREFIX.match(line):
            run.append((line, line[prefix.end() :]))
            continue
        is_log = any(_SHOWS_A_LOG.match(rest) for _, rest in run)
        result += [rest if is_log else whole for whole, rest in run] + [line]
        run = []
    return result[:-1]


def straighten(text: str) -> str:
    return text.translate(_TYPOGRAPHY)


def straight_literal(text: str) -> str:
    """Straightened only if that makes a literal of it."""
    return text if literal(text) or not literal(straighten(text)) else straighten(text)


def as_python(text: str) -> str | None:
    """The least-changed form that parses. A curly quote inside a string may be the bug itself."""
    for form in (text, straighten(text)):
        for code in (form, textwrap.dedent(form), _tabs_as_spaces(form)):
            if parse(code):
                return code
    return None


def left_open(lines: Iterable[str]) -> Iterator[bool]:
    """For each line of code, whether a bracket or a long string is still open at its end."""
    depth, quotes = 0, ""
    for line in lines:
        position = 0
        while position <= len(line):
            if quotes:
                closing = line.find(quotes, position)
                if closing < 0:
                    break
                position, quotes = closing + 3, ""
            found = _DELIMITER.search(line, position)
            if found is None:
                break
            depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
            position, quotes = found.end(), found["long"] or ""
        yield depth > 0 or bool(quotes)


def _tabs_as_spaces(text: str) -> str:
    return textwrap.dedent(re.sub(r"(?m)^[ \t]+", lambda run: run[0].expandtabs(4), text))
