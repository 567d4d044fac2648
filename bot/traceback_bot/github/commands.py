"""Finds the command in a comment."""

import difflib
import re
from dataclasses import dataclass

from traceback_bot.domain.text import unix_line_ends
from traceback_bot.issues.markdown import markdown_tokens

PREFIX = "/traceback"
JOBS = {"fix": "fix", "verify": "verify", "audit": "audit", "close-gaps": "audit"}  # by verb
ANSWERS = ("intended", "not-intended")  # to a finding
VERBS = (*JOBS, *ANSWERS, "expect", "accept", "retry", "stop", "status", "help")
MARKER_START = "<!-- traceback"  # of all that the bot posts
_COMMAND = re.compile(rf"(?i)\s*{PREFIX}(?:\s+(\S+)\s*(.*))?\s*")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Command:
    verb: str  # as typed, in lower case: it may be a typo
    argument: str = ""  # the rest of its line
    rest: str = ""  # the lines below it

    @property
    def text(self) -> str:
        return f"{self.argument}\n{self.rest}".strip()

    @property
    def finding(self) -> str:
        """The id that an answer names, or nothing."""
        found = re.match(r"`?([0-9a-fA-F]{8})\b", self.argument)
        return found[1].lower() if found and self.verb in ANSWERS else ""

    @property
    def nearest_verb(self) -> str | None:
        return next(iter(difflib.get_close_matches(self.verb, VERBS, n=1)), None)


def find_command(comment: str) -> Command | None:
    """The first line that starts with the prefix, outside quotes, lists, code and HTML."""
    if PREFIX not in comment.lower() or comment.startswith(MARKER_START):
        return None
    lines = unix_line_ends(comment).removeprefix("\ufeff").split("\n")
    for block in markdown_tokens("\n".join(lines)):
        if block.level or not block.map or block.type not in ("paragraph_open", "heading_open"):
            continue
        start, end = block.map
        visible = _CODE_SPAN.sub(_blanked, "\n".join(lines[start:end])).split("\n")
        for number, line in enumerate(visible, start):
            if _COMMAND.fullmatch(line) and (found := _COMMAND.fullmatch(lines[number])):
                verb = (found[1] or "help").lower().replace("_", "-").rstrip(".:,!")
                argument = (found[2] or "").strip()
                if verb == "not" and argument.lower().startswith("intended"):
                    verb, argument = "not-intended", argument[len("intended") :].strip()
                return Command(verb, argument, "\n".join(lines[number + 1 :]))
    return None


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", "x", found[0])
