"""What else a change changed: generated calls, and tests that failed before it.

A call that now crashes or hangs counts against the change. Other changed calls are only listed.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from traceback_bot.calls.comparison import Comparison, first_confirmed, plainest_first
from traceback_bot.calls.running import Outcome, error_origin
from traceback_bot.calls.seeds import Seeds, spread
from traceback_bot.calls.witness import Witness
from traceback_bot.domain.finding import Drift, HeldOutFailure
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import clipped
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import ASSERTIONS, Failure, SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.reproduced import hang_timeout
from traceback_bot.workspace.workspace import Workspace

_MOST_TESTS = 60
_MOST_RIVALS = 6

_MOST_FAILURES = 3
_MOST_ROWS = 8
_WIDTH = 300


class RedTests:
    """The tests that failed at baseline. They never fail a patch, but can tell two apart."""

    def __init__(self, workspace: Workspace, change: ChangeToCheck) -> None:
        self._workspace, self._before, self._after = workspace, change.before, change.after
        self._limit = hang_timeout(change.baseline)
        aside = change.baseline.set_aside
        red = [each.test for each in aside if each.why == "fails" and "::" in each.test]
        self._tests = spread(red, _MOST_TESTS)

    @cached_property
    def _now(self) -> SuiteRun:
        return self._run(self._after, self._tests)

    @property
    def repaired(self) -> list[str]:
        return list(self._now.passed)

    @property
    def still_failing(self) -> list[str]:
        failures = self._now.failures
        return [test for test in self._tests if test in failures and failures[test].phase == "call"]

    def _run(self, patch: Patch, tests: Sequence[str], stop_first: bool = False) -> SuiteRun:
        return run_suite(self._workspace, patch, tests, timeout=self._limit, stop_first=stop_first)

    def rule_out(self, rival: Patch) -> bool:
        """Whether a rival fails a test that our patch repairs."""
        return bool(self._run(self._before + rival, self.repaired, stop_first=True).failed)

    def doubt(self, rivals: Sequence[Patch], seeds: Seeds, known: Sequence[Example]) -> str | None:
        """Why a test that still fails suggests that the repair is partial.

        It counts only with some sign that it is about the same bug: the change repairs others like
        it, it makes the reported call, it wants the same error, it fails in a new way, or a rival
        repairs it.
        """
        failures, left = self._now.failures, self.still_failing
        if not left:
            return None
        green = self.repaired
        files, reported = {_file(test) for test in green}, set(seeds.reported)
        for test in left:
            calls = seeds.by_test.get(test, set())
            if _file(test) in files or (green and calls):
                return f"The change repairs {len(green)} of the failing tests, but not {test}."
            if calls & reported:
                return f"{test} makes the reported call, and still fails."
            if calls and (error := failures[test].missing_error) and error in _errors_in(known):
                return f"{test} also expects {error} from the changed code, and still fails."
        earlier = self._run(self._before, left).failures
        for test in left:
            was, now = earlier.get(test), failures[test]
            # A crash that now reads otherwise has met the new result, and cannot use that either.
            is_telling = test in seeds.by_test and now.exception not in ASSERTIONS
            if was and (_place(was) != _place(now) or (is_telling and was.message != now.message)):
                return f"{test} still fails, though now in another way."
        for rival in rivals[:_MOST_RIVALS]:
            if repaired := self._run(self._before + rival, spread(left, 15)).passed:
                return f"{repaired[0]} still fails, and another patch that was found repairs it."
        return None


def new_failures(comparison: Comparison, known: Sequence[Example]) -> tuple[HeldOutFailure, ...]:
    """The generated calls that used to return, and now raise or hang.

    Three sorts are excused: an error that an example or a done-test asks for, an out-of-domain
    input, and an error that the old code raised on other inputs (see `error_origin`).
    """
    asked = _errors_asked_for(comparison, known)
    suspects = [
        each
        for each in comparison.differences
        if each.a.kind == "returned" and each.b.kind != "returned" and not each.input.out_of_domain
        if asked.isdisjoint((each.b.exception, *each.b.bases[:-2]))
    ]
    plain = (old for each, (old, _) in comparison.results.items() if not each.out_of_domain)
    old_errors = {_error(old) for old in plain if old.kind == "raised"}
    suspects = [each for each in suspects if _error(each.b) not in old_errors]
    found = _one_of_each(comparison, suspects, lambda each: _error(each.b))
    return tuple(islice((_failure(e) for e in found if e.b.kind != "returned"), _MOST_FAILURES))


def _error(outcome: Outcome) -> Hashable:
    return error_origin(outcome.exception, outcome.frames[-1] if outcome.frames else None)


def _errors_asked_for(comparison: Comparison, known: Sequence[Example]) -> set[str | None]:
    """The errors that the examples and the done-tests expect.

    The done-tests pass, so an error that one of their calls now raises is one that they expect.
    """
    outcomes = comparison.explorer.outcomes
    raised = [outcomes[each] for each in comparison.seeds.of_done_tests if each in outcomes]
    return {*_errors_in(known), *(outcome.exception for outcome in raised if outcome.exception)}


def _errors_in(examples: Sequence[Example]) -> set[str]:
    """The names of the errors that the examples ask for."""
    return {e.expect.text.rpartition(".")[2] for e in examples if e.expect.kind == "raises"}


def _failure(found: Witness) -> HeldOutFailure:
    before, after = _results(found)
    return HeldOutFailure(
        kind="new_hang" if found.hangs else "new_crash",
        message=f"`{found.text}` gave {before}, and now {after}.",
        call=found.text,
        expected=before,
        actual=after,
    )


def _results(found: Witness) -> list[str]:
    return [clipped(text, _WIDTH) for text in found.results]


def as_row(found: Witness) -> Drift:
    before, after = _results(found)
    return Drift(call=found.text, before=before, after=after)


def drift_table(comparison: Comparison) -> tuple[Drift, ...]:
    """Rows of before and after: what was asked for, then one for each other kind of change."""

    def kind(found: Witness) -> Hashable:
        return found.a.exception, found.b.exception, found.b.spots, found.a.path, found.b.path

    worthy = [each for each in comparison.differences if _is_worth_a_row(each)]
    most = min(_MOST_ROWS, 3 + len(comparison.targets.all))
    others = islice(_one_of_each(comparison, worthy, kind), 2 * most)
    rows: list[Drift] = []
    for found in chain(islice(_asked_for(comparison, worthy), most // 2), others):
        row = as_row(found)
        if not any(_tells_the_same(row, earlier) for earlier in rows):
            rows.append(row)
        if len(rows) == most:
            break
    return tuple(rows)


def _is_worth_a_row(found: Witness) -> bool:
    is_new_name = found.a.kind == "raised" and not found.a.frames
    junk = found.input.out_of_domain and (found.a.crashed or found.b.crashed)
    return not is_new_name and not junk and not (found.a.crashed and found.b.crashed)


def _asked_for(comparison: Comparison, found: Sequence[Witness]) -> Iterator[Witness]:
    """For each changed function, a call of the report's or the done-test's as it was written."""
    reported = set(comparison.seeds.reported)
    groups: dict[Hashable, list[Witness]] = {}
    for each in found:
        if each.input in reported and len(each.text) <= _WIDTH:
            groups.setdefault(_functions(comparison, each), []).append(each)
    return filter(None, (first_confirmed(comparison.pair, group, 2) for group in groups.values()))


def _tells_the_same(row: Drift, other: Drift) -> bool:
    same_callee = row.call.partition("(")[0] == other.call.partition("(")[0]
    same_change = (row.before, row.after) == (other.before, other.after)
    return row.call == other.call or (same_callee and same_change)


def _one_of_each(
    comparison: Comparison, found: Sequence[Witness], kind: Callable[[Witness], Hashable]
) -> Iterator[Witness]:
    """One witness of each `kind`, confirmed and shrunk.

    Each function and pair of endings has a turn before any has a second.
    """
    groups: dict[Hashable, list[Witness]] = {}
    for each in sorted(found, key=plainest_first):
        groups.setdefault(kind(each), []).append(each)
    turns: dict[object, int] = {}
    ranked: list[tuple[bool, int, int, list[Witness]]] = []
    for group in groups.values():
        place = _functions(comparison, group[0]), group[0].a.exception, group[0].b.exception
        turn = turns[place] = turns.get(place, 0) + 1
        ranked.append((group[0].input.out_of_domain, turn, len(ranked), group))
    for *_, group in sorted(ranked)[: 4 * _MOST_ROWS]:
        if confirmed := first_confirmed(comparison.pair, group, tries=3):
            yield comparison.pair.shrink(confirmed)


def _functions(comparison: Comparison, found: Witness) -> Hashable:
    return tuple(target.entry for target in comparison.targets.holding(found.b.spots))


def stopped_calls(comparison: Comparison) -> tuple[str, ...]:
    """Sentences on the generated calls that were stopped, as for writing a file."""
    return tuple(
        f"A call was not measured if it {why}: {count} in all."
        for why, count in comparison.explorer.stopped.most_common()
        if "hangs" not in why
    )


def _place(failure: Failure) -> tuple[object, ...]:
    """How a test failed, by its own line, which the change has not moved."""
    return failure.exception, failure.frames[:1]


def _file(test: str) -> str:
    return test.partition("::")[0]
