"""Accounts for every example in a report and its answers, on the code that a run would offer.

An example can be lost on many ways: in reading, in finding its names, in a planner's hands or in a
check that cannot measure it. So none of those is trusted to tell. Each example is run once more,
and it either holds, or is judged by another check, or is named as unused.
"""

from collections.abc import Sequence

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example, Reading, Unused
from traceback_bot.issues.sealing import became
from traceback_bot.issues.settling import as_unused, unsettled
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.questions import what_it_lacks
from traceback_bot.repair.search.done.trying import Tried, try_examples
from traceback_bot.workspace.lab import Lab


class Account(Frozen):
    runnable: tuple[Example, ...] = ()  # each with the imports that it needs
    unused: tuple[Unused, ...] = ()  # those that nobody has settled


def account_for(
    lab: Lab, reading: Reading, patch: Patch, judged: Sequence[Example] | None
) -> Account:
    """`judged` are the examples that other checks judge; None if they will judge all that run."""
    names = Names(lab)
    tried = try_examples(lab, reading, names, patch)
    runnable = [each for each in tried if not each.lacks_something]
    # If one output of a session is taken as the wish, they all are.
    session_is_wished = any(example.tentative for example in judged or ())
    unused = list(reading.unused)
    for each in tried:
        is_judged = not each.lacks_something and (
            judged is None or any(became(each.given, example) for example in judged)
        )
        is_wished = each.given.is_stated or (each.given.tentative and session_is_wished)
        if is_wished and each.verdict != "works" and not is_judged and not _is_a_slip(each):
            lack = what_it_lacks(each, names)
            unused.append(as_unused(each.given, lack.why, lack.snippet))
    return Account(
        runnable=tuple(each.example for each in runnable), unused=unsettled(unused, reading)
    )


def _is_a_slip(tried: Tried) -> bool:
    """The report shows a typing mistake with the error that it caused, and asks for nothing."""
    given, outcome = tried.given, tried.outcome
    shows_this_error = given.symptom is not None and given.symptom.exception == outcome.exception
    return given.expect.kind == "finishes" and shows_this_error and not outcome.frames
