"""Cleans a report's text, and finds what GitHub would show as code or hide."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from traceback_bot.domain.text import unix_line_ends
from traceback_bot.issues.snippets import literal, parse

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FENCE_OPENING = re.compile(r"[ \t>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})")
_SPAN_OR_COMMENT = re.compile(r"(?<!`)(`{1,2})[^`]{1,2000}\1(?!`)|<!--")
_LINK_COMMENT = re.compile(r"\s*\[[^\]]*\]: *(#|<>) +[(\"'].*")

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


@dataclass(frozen=True)
class Fence:
    start: int  # lines, from 0, the end excluded
    end: int
    language: str
    text: str


def normalise(text: str) -> str:
    """Undoes what terminals, logs and word processors do to text, and drops hidden comments."""
    text = unix_line_ends(text.lstrip("\ufeff")).replace("\0", "")
    text = _COLOUR.sub("", text.encode(errors="replace").decode())
    if text.count("\u00a0") > text.count(" "):
        text = text.replace("\u00a0", " ")
    text = _SPACING.sub(lambda run: run[0].replace("\u00a0", " "), text)
    return _without_hidden_comments("\n".join(_without_log_prefixes(text.split("\n"))))


def _without_hidden_comments(text: str) -> str:
    """Drops the comments that GitHub hides.

    Whoever labels an issue cannot see them, so nothing may act on them. This cannot use the
    parser's tokens: a comment may hold a fence, and a fence a comment.
    """
    kept: list[str] = []
    fence, hidden = "", False
    for line in text.split("\n"):
        if fence:
            mark = line.strip(" \t>")
            fence = "" if mark.startswith(fence) and not mark.strip(fence[0]) else fence
            kept.append(line)
        elif not hidden and (opening := _FENCE_OPENING.match(line)):
            fence = opening[1]
            kept.append(line)
        elif hidden or not _LINK_COMMENT.fullmatch(line):
            was_hidden = hidden
            visible, hidden = _visible(line, hidden)
            if visible.strip() or (visible == line and not was_hidden):
                kept.append(visible)
    return "\n".join(kept)


def _visible(line: str, hidden: bool) -> tuple[str, bool]:
    """What shows of a line, and whether a comment is still open at its end."""
    parts: list[str] = []
    position = 0
    while True:
        if hidden:
            end = line.find("-->", position)
            if end < 0:
                return "".join(parts), True
            position, hidden = end + 3, False
        found = _SPAN_OR_COMMENT.search(line, position)
        if found is None:
            return "".join(parts) + line[position:], False
        hidden = not found[1]
        parts.append(line[position : found.start() if hidden else found.end()])
        position = found.start() + 2 if hidden else found.end()


def _without_log_prefixes(lines: list[str]) -> list[str]:
    """Strips time stamps, but only from what is clearly a log: a program may print times too."""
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


def fences(text: str) -> list[Fence]:
    """Finds the fenced blocks, in lists, quotes and `<details>` too, at any indent."""
    return [
        Fence(
            token.map[0],
            token.map[1],
            token.info.strip("{}. ").lower().partition(" ")[0],
            token.content,
        )
        for token in _parser(lenient=True).parse(text)
        if token.type == "fence" and token.map
    ]


@cache
def _parser(lenient: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    rules = ["code", "html_block", "inline", "reference", "lheading"] if lenient else []
    return MarkdownIt("commonmark").disable(rules)


def markdown_tokens(text: str) -> "list[Token]":
    return _parser(lenient=False).parse(text)


def straighten(text: str) -> str:
    """Replaces curly quotes, dashes and unusual spaces with their ASCII forms."""
    return text.translate(_TYPOGRAPHY)


def straight_literal(text: str) -> str:
    """Straightens the text only if that makes a literal of it."""
    return text if literal(text) or not literal(straighten(text)) else straighten(text)


def as_python(text: str) -> str | None:
    """The least-changed form of the text that parses. A curly quote in a string may be the bug."""
    for form in (text, straighten(text)):
        for code in (form, textwrap.dedent(form), _tabs_as_spaces(form)):
            if parse(code):
                return code
    return None


def _tabs_as_spaces(text: str) -> str:
    return textwrap.dedent(re.sub(r"(?m)^[ \t]+", lambda run: run[0].expandtabs(4), text))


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
