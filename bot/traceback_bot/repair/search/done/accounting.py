"""Accounts for every example in a report and its answers, on the code that a run would offer.

An example can be lost on many ways: in reading, in finding its names, in a planner's hands or in a
check that cannot measure it. So none of those is trusted to tell. Each example is run once more,
and it either holds, or is judged by another check, or is named as unused.
"""

from collections.abc import Sequence
from dataclasses import replace

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example, Reading, Unused
from traceback_bot.issues.sealing import became
from traceback_bot.issues.settling import unsettled
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.questions import as_left_out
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
    if judged is None:  # a guess that the new code does not meet is no evidence against it
        tried = [_in_doubt(each) if each.given in reading.guesses else each for each in tried]
    runnable = [each for each in tried if each.can_be_judged]
    # If one output of a session is taken as the wish, they all are.
    session_is_wished = any(example.tentative for example in judged or ())
    unused = list(reading.unused)
    for each in tried:
        if judged is None:
            is_judged = each.can_be_judged
        else:
            is_judged = not each.lacks_something and any(became(each.given, e) for e in judged)
        is_wished = each.given.is_stated or (each.given.tentative and session_is_wished)
        if is_wished and each.verdict != "works" and not is_judged and not _is_a_slip(each):
            unused.append(as_left_out(each, names))
    return Account(
        runnable=tuple(each.example for each in runnable), unused=unsettled(unused, reading)
    )


def _in_doubt(tried: Tried) -> Tried:
    return replace(tried, verdict="unsure", doubt=tried.doubt or "it is not marked as output")


def _is_a_slip(tried: Tried) -> bool:
    """The report shows a mistake, or Python at work, with the error, and asks for nothing."""
    given, outcome = tried.given, tried.outcome
    shows_this_error = given.symptom is not None and given.symptom.exception == outcome.exception
    is_not_ours = tried.verdict == "foreign" or (shows_this_error and not outcome.frames)
    return given.expect.kind == "finishes" and is_not_ours
