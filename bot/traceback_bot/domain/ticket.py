"""What was asked for: the job, the report, and the examples in it."""

import re
from pathlib import Path
from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.status import Job
from traceback_bot.domain.text import quoted

# What an answer may say of a test that a repair breaks: it pins the bug, or it is right.
OUTDATED, KEEP = "outdated", "keep"
_RULING = re.compile(rf"(?m)^ *({OUTDATED}|{KEEP}) +(\S*(?:::|\.py)\S*) *$")


class Ticket(Frozen):
    """A bug report, with the answers that people have given since."""

    title: str
    body: str = ""
    number: int | None = None
    tests: tuple[str, ...] = ()  # existing failing tests that define done
    new_test_file: tuple[str, str] | None = None  # its path and text, if `tests` are not there yet
    answers: tuple[str, ...] = ()  # examples that a person gave in reply to a question

    @property
    def rulings(self) -> dict[str, str]:
        """What the answers last said of each broken test function: `outdated` or `keep`."""
        return {test: word for answer in self.answers for word, test in _RULING.findall(answer)}

    def without_rulings(self) -> "Ticket":
        rest = (_RULING.sub("", answer) for answer in self.answers)
        return self.model_copy(update={"answers": tuple(filter(str.strip, rest))})


class Request(Frozen):
    """What a job is asked to do."""

    job: Job
    repo: Path
    commit: str | None = None  # work on this commit, not on the checkout as it stands
    history: Path | None = None  # a repository that holds `commit`, if the checkout may not
    ticket: Ticket | None = None
    base: str | None = None
    intended: tuple[str, ...] = ()  # the ids of findings that a person has said were meant
    paths: tuple[str, ...] = ()
    close_gaps: bool = False
    confirm: bool = False
    shard: tuple[int, int] | None = None  # I of N, from 1
    cache: bool = True
    pool: str | None = None  # the file of a spending cap that several runs share


class Call(Frozen):
    """Python source that stands alone: statements, then one expression."""

    setup: str = ""
    expression: str


class Expectation(Frozen):
    """What a call should do.

    value: `text` is the result's repr, or a literal equal to it.
    prints: `text` is the result's str.
    raises: `text` is the exception's class name.
    holds: the result is true.
    finishes: it neither raises nor hangs, which is never enough for Verified.
    """

    kind: Literal["value", "prints", "raises", "holds", "finishes"]
    text: str = ""
    partial: bool = False  # says something of the result, such as its length, but not all
    bare: bool = False  # not written as Python, so `text` may be code, or words about the result

    @property
    def asserts_result(self) -> bool:
        """Whether meeting it can support Verified."""
        return self.kind != "finishes" and not self.partial


class Symptom(Frozen):
    """What the reporter saw instead."""

    kind: Literal["wrong_result", "raises", "hangs"] = "wrong_result"
    exception: str | None = None  # the class name
    shown: str | None = None  # the wrong result, as the report gives it


class Example(Frozen):
    """A call, and what it should do."""

    call: Call
    expect: Expectation
    symptom: Symptom | None = None  # None unless the report says that this call goes wrong
    origin: Literal["report", "planner", "answer"] = "report"
    quote: str = ""  # the report's own lines, so that a sealed case can be cut out of it
    observed: bool = False  # the reporter saw this result beside the wrong one, and let it stand
    tentative: bool = False  # shown without comment: it is the wish only if the code disagrees
    unsure: bool = False  # a planner's guess: failing it asks a question; meeting it is no support
    doubt: str = ""  # of a report's guess, why no run can make it sure
    turn: int = 0  # which answer gave it, from 1; 0 for the report

    @property
    def is_stated(self) -> bool:
        """Whether someone asks for this result, as against output that a report only shows."""
        return not (self.observed or self.tentative)


class Unused(Frozen):
    """An example that someone gave, and that the change is not held to."""

    text: str
    why: str  # a clause, such as "it is not valid Python"
    call: str = ""  # this and the result, where known, tell which answer corrects it
    result: str = ""
    snippet: str = ""  # the likeliest correction, or one to fill in
    turn: int = 0  # as for an example
    reading: str = ""  # if only its meaning is open, what the snippet takes it to say

    @property
    def sentence(self) -> str:
        return f"{quoted(self.text)} was not used: {self.why}."


class Drop(Frozen):
    """An answer which says that an unused example does not matter."""

    name: str
    turn: int


class Frame(Frozen):
    """One traceback entry, as the reporter's machine printed it."""

    path: str
    line: int
    function: str
    code: str = ""


class Reading(Frozen):
    """All that a report gives without running anything."""

    text: str  # normalised, with hidden comments removed
    examples: tuple[Example, ...] = ()
    guesses: tuple[Example, ...] = ()  # where it states no result, what it may mean as one
    frames: tuple[Frame, ...] = ()
    identifiers: tuple[str, ...] = ()
    open_calls: tuple[Call, ...] = ()  # shown with no expected result; the likeliest culprit first
    unused: tuple[Unused, ...] = ()  # stated, but not among the examples; some may be settled
    drops: tuple[Drop, ...] = ()
