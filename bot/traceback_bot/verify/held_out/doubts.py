"""Signs that a change is wrong, when nothing shows it outright."""

from collections.abc import Sequence

from traceback_bot.calls.comparison import Comparison
from traceback_bot.calls.outcome import RESULT, Outcome
from traceback_bot.calls.witness import call_text
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.testrun.branches import suspect_condition
from traceback_bot.verify.held_out.bypass import bypassed_line
from traceback_bot.verify.held_out.red_tests import RedTests

_FEW_INPUTS = 10
_NEARLY_ALL = 0.9


def find_doubts(
    comparison: Comparison, tests: Sequence[str], baseline: Baseline, red: RedTests
) -> tuple[str, ...]:
    found = (
        _one_answer(comparison, repairs=bool(red.repaired)),
        _fault_in_the_condition(comparison, tests, baseline),
        bypassed_line(comparison, baseline, red.still_failing),
    )
    return tuple(doubt for doubt in found if doubt)


def _fault_in_the_condition(
    comparison: Comparison, tests: Sequence[str], baseline: Baseline
) -> str | None:
    lab, pair, targets = comparison.lab, comparison.pair, comparison.targets.all
    if len(targets) != 1 or not comparison.seeds.reported:
        return None
    engine, file = open_engine(lab, pair.a.patch, baseline), targets[0].function.file
    if line := suspect_condition(lab, engine, tests, file, lab.read(file, pair.b.patch) or ""):
        return f"The change may only make up for a fault in the condition at {file}:{line}."
    return None


def _one_answer(comparison: Comparison, repairs: bool) -> str | None:
    """An easy answer such as True or [] is met by a change that gives it for everything.

    One branch may rightly have one answer. If the project's own tests bear that out, the rest of
    the function counts too.
    """
    explorer = comparison.explorer
    entering = explorer.reaching([target.entry for target in comparison.targets.all])
    inputs = entering if repairs else list(comparison.results)
    seen = (explorer.outcomes[each] for each in inputs if not each.odd)
    plain = [new for new in seen if not new.crashed]
    changed = [each.b for each in comparison.differences if not each.input.odd]
    reported = set(comparison.seeds.reported)
    for answer in (each.b for each in comparison.differences if each.input in reported):
        share = min(_share_like(answer, changed), _share_like(answer, plain))
        if len(changed) >= _FEW_INPUTS and share >= _NEARLY_ALL:
            return f"Nearly every input now has the example's outcome: {answer.describe():.100}."
    return None


def _share_like(answer: Outcome, outcomes: list[Outcome]) -> float:
    """An object with no repr of its own has the same text whatever it holds, so views count too."""
    like = sum(_gist(each) == _gist(answer) for each in outcomes)
    return like / max(1, len(outcomes))


def _gist(outcome: Outcome) -> tuple[object, ...]:
    views = {view: seen for view, seen in outcome.views.items() if RESULT in view}
    return outcome.exception, outcome.text, views


def same_crash(comparison: Comparison) -> str | None:
    """The reported crash, still there on other inputs: the change steps around its cause."""

    def site(outcome: Outcome) -> tuple[object, ...]:
        return outcome.exception, outcome.message, outcome.frames[-1:]

    reported = {
        site(old)
        for each in comparison.seeds.reported
        if each in comparison.results
        for old, new in [comparison.results[each]]
        if old.crashed and old.frames and new.kind == "returned"
    }
    left = [
        each
        for each, (old, new) in comparison.results.items()
        if not each.odd and new.crashed and site(old) in reported
        if (new.exception, new.message) == (old.exception, old.message)
    ]
    if not left:
        return None
    smallest = min(left, key=lambda each: each.size)
    result = comparison.results[smallest][1].describe()
    return f"The reported crash is still there: `{call_text(smallest.call)}` {result:.200}."
