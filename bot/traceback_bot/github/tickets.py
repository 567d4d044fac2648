"""Turns a repository's issues, with their replies, into reports and tickets."""

import os
import re
from collections.abc import Iterable, Mapping

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.text import unix_line_ends
from traceback_bot.domain.ticket import Ticket
from traceback_bot.github.client import Client, Forge, Refused
from traceback_bot.github.runner import DEFAULT_API_URL, web_address
from traceback_bot.issues.markdown import markdown_tokens

_OPENING = re.compile("<!--(?!-?>)")
_TAGGED_COMMENT = re.compile(r"<!--(\d+):.*?(-->|\Z)", re.DOTALL)


def labelled_tickets(
    repository: str, label: str, environ: Mapping[str, str] = os.environ
) -> tuple[Ticket, ...]:
    """The open issues with a label, oldest first. A public repository needs no token."""
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise UsageError(f"{repository!r} is not a repository; give it as OWNER/NAME.")
    token = environ.get("GITHUB_TOKEN") or environ.get("GH_TOKEN") or ""
    client = Client(web_address(environ, "GITHUB_API_URL", DEFAULT_API_URL), token.strip())
    try:
        issues = list(Forge(client, repository).issues(state="open", labels=label))
    except Refused as refusal:
        raise UsageError(
            f"The issues of {repository} cannot be read ({refusal.code}: {refusal.detail}); "
            "check the name, and set GITHUB_TOKEN to a token that can read them."
        ) from None
    return tuple(
        Ticket(title=issue.title, body=as_shown([issue.body or ""]), number=issue.number)
        for issue in sorted(issues, key=lambda issue: issue.number)
    )


def as_shown(posts: Iterable[str]) -> str:
    """Joins an issue and its replies into one report, with only what GitHub shows of each.

    GitHub renders each post alone, so a fence or a comment left open ends with its post.
    """
    shown = (_without_comments(unix_line_ends(post)) for post in posts)
    return "\n\n".join(_with_fence_closed(post) for post in shown if post.strip())


def _without_comments(post: str) -> str:
    """Removes HTML comments, but not text in code that looks like one.

    Each `<!--` is tagged with its offset, and the Markdown parser says which of them are not code.
    The reader of reports cannot be left to do this: it is lenient about what is code.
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
