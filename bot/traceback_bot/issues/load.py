"""Tickets from a file or from the command line."""

import re
import sys
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.text import decode_text, unix_line_ends
from traceback_bot.domain.ticket import Ticket
from traceback_bot.issues.normalise import normalise

MAX_BYTES = 1_000_000  # GitHub's own limit is 65,536 characters
NO_TITLE = "Reported bug"

_HEADING = re.compile(r"#{1,6} +(.*)\n|(\S.*)\n={3,} *\n|(?i:title|subject): *(.+)\n")
_FRONT_MATTER = re.compile(r"---\n((?:\w[\w-]*:.*\n)+)---\n")
_NOT_A_TITLE = re.compile(r"\s|```|~~~|>>>|In \[|Traceback |(from \S+ )?import |.*[(=`]|.{120}")


def ticket_from_file(path: Path) -> Ticket:
    """`-` reads standard input."""
    what = f"The report {path}"
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"{what} cannot be read ({error.strerror}); give --issue a text file."
        ) from None
    _check_size(len(data), what)
    return _ticket(decode_text(data, what), what)


def ticket_from_goal(text: str) -> Ticket:
    data = text.encode(errors="replace")
    _check_size(len(data), "The goal")
    ticket = _ticket(unix_line_ends(data.decode()), "The goal")
    one_line = "\n" not in ticket.body and ticket.title == NO_TITLE
    return Ticket(title=ticket.body) if one_line and ticket.body else ticket


def _check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise UsageError(
            f"{what} is larger than {MAX_BYTES:,} bytes; cut it down to the example and its output."
        )


def _ticket(text: str, what: str) -> Ticket:
    text = normalise(text).strip("\n") + "\n"
    if not text.strip():
        raise UsageError(f"{what} is empty; say which call goes wrong and what it should give.")
    if matter := _FRONT_MATTER.match(text):
        named = re.search(r"(?m)^title: *(.+)", matter[1])
        title = named[1].strip("'\" ") if named else ""
        text = (f"# {title}\n" if title else "") + text[matter.end() :].lstrip("\n")
    if heading := _HEADING.match(text):
        title = next(group for group in heading.groups() if group is not None).strip(" #")
        return Ticket(title=title or NO_TITLE, body=text[heading.end() :].strip("\n"))
    first, _, rest = text.partition("\n")
    if not first or _NOT_A_TITLE.match(first) or rest[:1] not in ("", "\n") or first.endswith(":"):
        return Ticket(title=NO_TITLE, body=text.rstrip("\n"))
    return Ticket(title=first.strip(), body=rest.strip("\n"))
