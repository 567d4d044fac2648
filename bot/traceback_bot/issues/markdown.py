"""What GitHub would show as code, and what it would hide."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FENCE_OPENING = re.compile(r"[ \t>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})")
_SPAN_OR_COMMENT = re.compile(r"(?<!`)(`{1,2})[^`]{1,2000}\1(?!`)|<!--")
_LINK_COMMENT = re.compile(r"\s*\[[^\]]*\]: *(#|<>) +[(\"'].*")


@dataclass(frozen=True)
class Fence:
    start: int  # lines, from 0, the end excluded
    end: int
    language: str
    text: str


@cache
def _parser(lenient: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    rules = ["code", "html_block", "inline", "reference", "lheading"] if lenient else []
    return MarkdownIt("commonmark").disable(rules)


def markdown_tokens(text: str) -> "list[Token]":
    return _parser(lenient=False).parse(text)


def fences(text: str) -> list[Fence]:
    """Those in lists, quotes and `<details>` too, however far they are indented."""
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


def without_hidden_comments(text: str) -> str:
    """Whoever labels an issue cannot see these, so nothing may act on them.

    This cannot use the parser's tokens: a comment may hold a fence, and a fence a comment.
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
