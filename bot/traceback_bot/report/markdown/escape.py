"""Keeps text from reports, tests and models from acting on GitHub.

Markup is escaped. What GitHub finds after rendering (mentions, references, links) or without
rendering (closing keywords in a squashed commit) is split by a zero-width space.
"""

import re

from traceback_bot.report.plain import one_line, plain

_GAP = "\u200b"
# Each pattern matches the part that the gap follows.
_CLOSING = re.compile(
    r"(?i)(?:fi|clo|resol)(?=(?:x|xe[sd]|se[sd]?|ve[sd]?)[\s:*_`]{0,20}"
    r"(?:[\w./-]{0,200}#\d|gh-\d|<?https?://))"
)
_LIVE = re.compile(
    r"(?i)@(?=[a-z0-9])|#(?=\d)|\bgh(?=-\d)|:(?=//)|\bwww(?=\.)"
    r"|\[(?=(?:skip|no) ci\]|ci skip\]|skip actions\]|actions skip\])"
)
_MARKER = re.compile(r"<(?=!-- traceback)")
_LONG_TICKS = re.compile("`{40}")  # parsers give up on much longer delimiters
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^\d*(?=[#+=-]|[.)](?: |$))")


class Markdown(str):
    """Safe to insert as it is. Templates escape every other value."""


def inert(value: str, limit: int = 200) -> str:
    """One line with no markup added, for a title or a commit's subject."""
    return _split(_LIVE, _split(_CLOSING, one_line(value, limit)))


def text(value: object, limit: int = 1000) -> Markdown:
    """One line of prose, in which only `code` keeps its meaning. Safe in a table."""
    if isinstance(value, Markdown):
        return value
    parts = _CODE_SPAN.split(inert(str(value), limit))
    shown = [
        _span(part) if index % 2 and "|" not in part else _prose(part)
        for index, part in enumerate(parts)
    ]
    return Markdown(_BLOCK_START.sub(lambda found: found[0] + "\\", "".join(shown), count=1))


def code(value: object, limit: int = 300) -> Markdown:
    return Markdown(_span(inert(str(value), limit)))


def cell(value: object, limit: int = 200) -> Markdown:
    """Code in a table, where a bar would end the cell."""
    return Markdown(code(value, limit).replace("|", "\\|"))


def block(value: str, language: str = "", limit: int = 4000) -> Markdown:
    """A fenced block. It must start a line, outside any list or quote."""
    shown = plain(value[:limit]).strip("\n") + ("\n..." if len(value) > limit else "")
    return _fence(_split(_MARKER, _split(_CLOSING, shown)), language)


def survives_a_comment(diff: str) -> bool:
    """Whether a diff that is copied out of `exact_diff` still applies."""
    return plain(diff) == diff and not (_MARKER.search(diff) or _LONG_TICKS.search(diff))


def exact_diff(diff: str) -> Markdown:
    """For comments only, where closing keywords close nothing."""
    return _fence(diff.removesuffix("\n"), "diff")


def _split(pattern: re.Pattern[str], value: str) -> str:
    return pattern.sub(lambda found: found[0] + _GAP, value)


def _prose(value: str) -> str:
    value = _MARKUP.sub(lambda found: "\\" + found[0], value)
    return value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _span(value: str) -> str:
    if not value.strip():
        return " "
    value = _split(_MARKER, _split(_LONG_TICKS, value))
    ticks, padding = _more_ticks_than(value, 1), " " if "`" in value else ""
    return f"{ticks}{padding}{value}{padding}{ticks}"


def _fence(value: str, language: str) -> Markdown:
    value = _split(_LONG_TICKS, value)
    ticks = _more_ticks_than(value, 3)
    return Markdown(f"{ticks}{language}\n{value}\n{ticks}")


def _more_ticks_than(value: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", value)))
