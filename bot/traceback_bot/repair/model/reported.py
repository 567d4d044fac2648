"""What a report's own examples execute, which tells where to look before there is any test."""

from contextlib import nullcontext
from dataclasses import dataclass

from traceback_bot.calls import Outcome, evaluate
from traceback_bot.domain.outline import Suspect
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.ticket import Call
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.locate import rank_by_calls, rank_suspects, tests_pinning
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.relevance import file_and_function, tests_about
from traceback_bot.repair.search.done.names import Names
from traceback_bot.repair.search.done.trying import try_examples
from traceback_bot.workspace.lab import Lab

_MOST_CALLS = 4


@dataclass(frozen=True)
class Reported:
    suspects: tuple[Suspect, ...] = ()
    tests: tuple[str, ...] = ()  # the project's tests that run the likeliest of them
    runs: tuple[tuple[Call, Outcome], ...] = ()


def run_the_report(lab: Lab, brief: DoneBrief) -> Reported:
    return lab.keep(("reported", brief.ticket), lambda: nullcontext(_reported(lab, brief)))


def _reported(lab: Lab, brief: DoneBrief) -> Reported:
    """For prose alone, the tests that are most like the report stand in for its examples."""
    baseline, reading, given = brief.baseline, brief.reading, brief.ticket.tests
    if runs := () if given else _runs(lab, brief):
        suspects = rank_by_calls(lab, [ran for _, ran in runs], baseline, reading)
        return Reported(suspects, tests_pinning(lab, NO_CHANGE, baseline, suspects), runs)
    if not given:
        alike = {(t.file, t.name) for t in tests_about(Sources(lab, NO_CHANGE), reading.text)}
        given = tuple(test for test in baseline.passed if file_and_function(test) in alike)
    return Reported(rank_suspects(lab, NO_CHANGE, given, baseline, reading, None) if given else ())


def _runs(lab: Lab, brief: DoneBrief) -> tuple[tuple[Call, Outcome], ...]:
    """The examples that fail or, if there are none, every call that the report shows."""
    names = Names(lab)
    tried = try_examples(lab, brief.reading, names)
    calls = [each.example.call for each in tried if each.verdict == "fails"] or [
        *map(names.completed, brief.reading.open_calls),
        *(each.example.call for each in tried),
    ]
    calls = list(dict.fromkeys(calls))[:_MOST_CALLS]
    outcomes = evaluate(lab, NO_CHANGE, calls, generated=False, with_lines=True)
    return tuple((call, ran) for call, ran in zip(calls, outcomes, strict=True) if ran.lines)
