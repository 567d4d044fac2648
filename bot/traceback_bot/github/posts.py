"""Joins an issue and its replies into one report that holds only what GitHub shows of each."""

import re
from collections.abc import Iterable

from traceback_bot.domain.text import unix_line_ends
from traceback_bot.issues.markdown import markdown_tokens

_OPENING = re.compile("<!--(?!-?>)")
_TAGGED_COMMENT = re.compile(r"<!--(\d+):.*?(-->|\Z)", re.DOTALL)


def as_shown(posts: Iterable[str]) -> str:
    """GitHub renders each post alone, so a fence or a comment left open ends with its post."""
    shown = (_without_comments(unix_line_ends(post)) for post in posts)
    return "\n\n".join(_with_fence_closed(post) for post in shown if post.strip())


def _without_comments(post: str) -> str:
    """Each `<!--` is tagged with its offset, and the parser says which of them are not code.

    The reader of reports is lenient about what is code, so a comment can pass for code there.
    """
    blocks = markdown_tokens(_OPENING.sub(lambda found: f"<!--{found.start()}:", post))
    tokens = (token for block in blocks for token in block.children or [block])
    kept, position = [], 0
    for token in (token for token in tokens if token.type in ("html_block", "html_inline")):
        for comment in _TAGGED_COMMENT.finditer(token.content):
            if (start := int(comment[1])) >= position:
                kept.append(post[position:start])
                position = post.index("-->", start) + len("-->") if comment[2] else len(post)
    return "".join(kept) + post[position:]


def _with_fence_closed(post: str) -> str:
    last = markdown_tokens(f"{post}\n\nnext")[-1]
    return f"{post}\n{last.markup}" if last.type == "fence" else post
