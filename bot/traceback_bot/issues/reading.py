"""Reads a ticket: loads it, finds its examples, frames and names, and removes sealed cases.

A report passes through these modules in turn:

    markdown   undoes what terminals and editors did to the text, and drops hidden comments
    blocks     cuts it into prose, code, sessions and output
    story      follows the blocks, and builds a timeline with one step for each statement
    examples   makes an example of each step that has an expected result

For a report that shows `print(total([1, 2]))`, the output `2` and "I expected 3", the timeline has
one step that is shown as `2` and expected to print `3`. Nothing here runs code, so a text that has
several readings is marked `bare`, and `repair.search.done.meaning` settles it.
"""

import keyword
import re
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.text import decode_text, quoted, unix_line_ends
from traceback_bot.domain.ticket import Drop, Example, Reading, Ticket
from traceback_bot.issues.blocks import split_blocks
from traceback_bot.issues.examples import examples_of
from traceback_bot.issues.markdown import normalise, straighten
from traceback_bot.issues.snippets import BUILTINS
from traceback_bot.issues.story import follow
from traceback_bot.issues.tracebacks import frames_in
from traceback_bot.issues.unused import as_unused, drops, split_drops

_NAME = r"[A-Za-z_]\w{1,80}"
_CODE_IN_PROSE = re.compile(
    rf"`[^`\n]{{1,200}}`|\b{_NAME}\(|\b\w{{1,80}}[_.]{_NAME}|\b\w{{1,80}}[a-z][A-Z]\w*"
)
_MOST_IDENTIFIERS = 200

MAX_BYTES = 1_000_000  # GitHub's own limit is 65,536 characters
NO_TITLE = "Reported bug"

_HEADING = re.compile(r"#{1,6} +(.*)\n|(\S.*)\n={3,} *\n|(?i:title|subject): *(.+)\n")
_FRONT_MATTER = re.compile(r"---\n((?:\w[\w-]*:.*\n)+)---\n")
_NOT_A_TITLE = re.compile(r"\s|```|~~~|>>>|In \[|Traceback |(from \S+ )?import |.*[(=`]|.{120}")

_CUT = "[…]"
DOCUMENTS = (".md", ".markdown", ".txt", ".rst")


def read_ticket(ticket: Ticket) -> Reading:
    """Finds all that the report and its answers give without running anything."""
    title, body = " ".join(normalise(ticket.title).split("\n")).strip(), normalise(ticket.body)
    blocks = split_blocks(body)
    prose = "\n".join([title, *(block.text for block in blocks if block.kind == "prose")])
    answers = [split_drops(normalise(answer)) for answer in ticket.answers]
    timeline = follow(title, body, blocks, [text for text, _ in answers])
    examples, guesses, open_calls, unused = examples_of(timeline, prose)
    frames = frames_in(body)
    code = [step.statement or step.expression for step in timeline.steps]
    names = [*_CODE_IN_PROSE.findall(prose), *code, *(frame.function for frame in frames)]
    return Reading(
        text=f"# {title}\n\n{body}".strip() + "\n",
        examples=examples,
        guesses=guesses,
        frames=frames,
        identifiers=_identifiers(names),
        open_calls=open_calls,
        unused=unused,
        drops=tuple(
            Drop(name=name, turn=turn)
            for turn, (_, dropped) in enumerate(answers, 1)
            for name in dropped
        ),
    )


def _identifiers(pieces: Sequence[str]) -> tuple[str, ...]:
    unquoted = (re.sub(r"\"[^\"]*\"|'[^']*'", "", piece) for piece in pieces)
    names = dict.fromkeys(name for piece in unquoted for name in re.findall(rf"\b{_NAME}", piece))
    own = (name for name in names if name not in BUILTINS and not keyword.iskeyword(name))
    return tuple(own)[:_MOST_IDENTIFIERS]


def ticket_from_file(path: Path) -> Ticket:
    """Loads a report from a file, or from standard input for `-`."""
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


def ticket_from_goal(text: str) -> Ticket:
    data = text.encode(errors="replace")
    _check_size(len(data), "The goal")
    ticket = _ticket(unix_line_ends(data.decode()), "The goal")
    one_line = "\n" not in ticket.body and ticket.title == NO_TITLE
    return Ticket(title=ticket.body) if one_line and ticket.body else ticket


def check_answer(answer: str, ticket: Ticket | None = None) -> None:
    """Raises UsageError unless the answer gives examples or drops some, and all of it is read.

    With the ticket that it answers, each `drop` must name one of that ticket's examples.
    """
    reading = read_ticket(Ticket(title="", answers=(answer,)))
    remedy = "give a call and its result, such as `f(0, 3) == 7` or `f(-1) raises ValueError`."
    if reading.unused:
        text, why = quoted(reading.unused[0].text), reading.unused[0].why
        raise UsageError(f"The answer's {text} cannot be used, as {why}; {remedy}")
    if not reading.drops and not any(example.origin == "answer" for example in reading.examples):
        raise UsageError(f"The answer holds no example; {remedy}")
    if reading.drops:
        _check_drops([drop.name for drop in reading.drops], ticket)


def _check_drops(names: Sequence[str], ticket: Ticket | None) -> None:
    remedy = "name it as the question does, as in `drop f(0, 3)`."
    if not all(names):
        raise UsageError(f"The answer does not say which example to drop; {remedy}")
    if ticket is None:
        return
    asked = read_ticket(ticket)
    known = [*asked.unused, *(as_unused(example, "") for example in asked.examples)]
    for name in names:
        if not any(drops(Drop(name=name, turn=len(ticket.answers) + 1), each) for each in known):
            raise UsageError(f"There is no example {quoted(name)} to drop; {remedy}")


def without_examples(reading: Reading, sealed: Sequence[Example]) -> Reading:
    """Cuts the sealed cases out of a report, before a repairer reads it.

    A line that a visible example needs too stays, with the sealed result blanked.
    """
    read = (*reading.examples, *reading.guesses)
    hidden = [example for example in read if any(became(example, each) for each in sealed)]
    visible = [example for example in reading.examples if example not in hidden]
    cut = _quoted(hidden) - _quoted(visible)
    secrets = _results(hidden) - _results(visible)

    def is_hidden(line: str) -> bool:
        return bool({_plain(line), _unquoted(line)} & cut)

    def censored(text: str) -> str:
        lines: list[str] = []
        for is_cut, run in groupby(text.split("\n"), key=is_hidden):
            lines += [_CUT] if is_cut else run
        for example in hidden:
            lines = [_blanked(line, example, cut, secrets) for line in lines]
        return "\n".join(lines)

    examples = tuple(e.model_copy(update={"quote": censored(e.quote)}) for e in visible)
    update = {"text": censored(reading.text), "examples": examples, "guesses": ()}
    return reading.model_copy(update=update)


def _quoted(examples: Sequence[Example]) -> set[str]:
    return {_plain(line) for example in examples for line in example.quote.split("\n")} - {""}


def _plain(line: str) -> str:
    return straighten(line).strip()


def _results(examples: Sequence[Example]) -> set[str]:
    return {example.expect.text.strip("'\"") for example in examples} - {""}


def _unquoted(line: str) -> str:
    return _plain(line).lstrip("> ")


def _blanked(line: str, example: Example, cut: set[str], secrets: set[str]) -> str:
    """The line, without a hidden example's sentence or result."""
    for sentence in _quoted([example]) & cut:
        if sentence.count(" ") > 1:
            line = line.replace(sentence, _CUT)
    result = example.expect.text.strip("'\"")
    if result in secrets and result in line:
        arguments = re.findall(r"\w+", example.call.expression.partition("(")[2])
        if arguments and set(arguments) <= set(re.findall(r"\w+", line)):
            return re.sub(rf"(?<![\w.]){re.escape(result)}(?!\.?\w)", _CUT, line)
    return line


def has_cuts(reading: Reading) -> bool:
    """Whether sealed cases were cut out of it."""
    return _CUT in reading.text


def is_a_copy(file: str, text: str, reading: Reading) -> bool:
    """Whether a file of the project is the report, saved with its sealed cases still in it.

    A document counts if it begins with the report's title. Any file counts if it holds all that is
    left of a report that was cut. Only letters and digits are compared, since the reading has been
    normalised and the file has not.
    """
    heading, _, body = reading.text.strip().partition("\n")
    title = "" if heading == f"# {NO_TITLE}" else heading
    start = _letters(title)
    if start and file.lower().endswith(DOCUMENTS) and start in _letters(text[:2000]):
        return True
    if not has_cuts(reading):
        return False
    pieces = {*map(_letters, f"{title}\n{body}".replace(_CUT, "\n").split("\n"))} - {""}
    letters = _letters(text)
    return bool(pieces) and all(piece in letters for piece in pieces)


def _letters(text: str) -> str:
    """What is left of a text in any encoding and with any punctuation."""
    return re.sub(r"[^a-zA-Z0-9]+", "", text)


def became(example: Example, sealed: Example) -> bool:
    """Whether `sealed` is `example`, though it may have gained imports or code around its call."""
    code = (
        sealed.call.expression if "redirect_stdout" not in sealed.call.setup else sealed.call.setup
    )
    return example.quote == sealed.quote and example.call.expression in code
