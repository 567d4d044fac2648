"""A ticket in; its examples, frames and identifiers out."""

import keyword
import re
from collections.abc import Sequence

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import Reading, Ticket
from traceback_bot.issues.blocks import split_blocks
from traceback_bot.issues.examples import examples_of
from traceback_bot.issues.normalise import normalise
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
    timeline = follow(title, blocks, [normalise(answer) for answer in ticket.answers])
    examples, open_calls = examples_of(timeline, prose)
    frames = frames_in(body)
    code = [step.statement or step.expression for step in timeline.steps]
    names = [*_CODE_IN_PROSE.findall(prose), *code, *(frame.function for frame in frames)]
    return Reading(
        text=f"# {title}\n\n{body}".strip() + "\n",
        examples=examples,
        frames=frames,
        identifiers=_identifiers(names),
        open_calls=open_calls,
    )


def _identifiers(pieces: Sequence[str]) -> tuple[str, ...]:
    unquoted = (re.sub(r"\"[^\"]*\"|'[^']*'", "", piece) for piece in pieces)
    names = dict.fromkeys(name for piece in unquoted for name in re.findall(rf"\b{_NAME}", piece))
    own = (name for name in names if name not in BUILTINS and not keyword.iskeyword(name))
    return tuple(own)[:_MOST_IDENTIFIERS]


def check_answer(answer: str) -> None:
    """Raises UsageError unless the answer gives a call and its expected result."""
    examples = read_ticket(Ticket(title="", answers=(answer,))).examples
    if not any(example.origin == "answer" for example in examples):
        raise UsageError(
            "The answer holds no example; give a call and its result, such as `f(0, 3) == 7` "
            "or `f(-1) raises ValueError`."
        )
