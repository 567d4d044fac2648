"""A ticket in; its examples, frames and identifiers out."""

import keyword
import re
from collections.abc import Sequence

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.phrases import quoted
from traceback_bot.domain.ticket import Drop, Reading, Ticket
from traceback_bot.issues.blocks import split_blocks
from traceback_bot.issues.examples import examples_of
from traceback_bot.issues.normalise import normalise
from traceback_bot.issues.settling import as_unused, drops, split_drops
from traceback_bot.issues.snippets import BUILTINS
from traceback_bot.issues.story import follow
from traceback_bot.issues.tracebacks import frames_in

_NAME = r"[A-Za-z_]\w{1,80}"
_CODE_IN_PROSE = re.compile(
    rf"`[^`\n]{{1,200}}`|\b{_NAME}\(|\b\w{{1,80}}[_.]{_NAME}|\b\w{{1,80}}[a-z][A-Z]\w*"
)
_MOST_IDENTIFIERS = 200


def read_ticket(ticket: Ticket) -> Reading:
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
