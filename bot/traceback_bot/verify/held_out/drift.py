"""What else a change changed: tests that failed before it, and new crashes and hangs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from traceback_bot.calls.comparison import Comparison, first_confirmed, plainest_first
from traceback_bot.calls.running import Outcome
from traceback_bot.calls.seeds import Seeds, spread
from traceback_bot.calls.witness import Witness
from traceback_bot.domain.finding import Drift, HeldOutFailure
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline, Failure, SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.verify.reproduced import patience
from traceback_bot.workspace.workspace import Workspace

# Tests that failed before the change. They never fail a patch, but they can tell two apart.

_MOST_TESTS = 60
_MOST_RIVALS = 6


class RedTests:
    def __init__(
        self, workspace: Workspace, before: Patch, after: Patch, baseline: Baseline
    ) -> None:
        self._workspace, self._before, self._after = workspace, before, after
        self._limit = patience(baseline)
        red = [
            each.test for each in baseline.set_aside if each.why == "fails" and "::" in each.test
        ]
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
        """Whether it fails a test that our patch repairs."""
        return bool(self._run(self._before + rival, self.repaired, stop_first=True).failed)

    def doubt(self, rivals: Sequence[Patch], seeds: Seeds, known: Sequence[Example]) -> str | None:
        """A test that still fails counts only with some sign that it is about the same bug."""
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
            if calls and (error := _missing_error(failures[test], known)):
                return f"{test} also expects {error} from the changed code, and still fails."
        earlier = self._run(self._before, left).failures
        for test in left:
            if test in earlier and _place(earlier[test]) != _place(failures[test]):
                return f"{test} still fails, though now in another way."
        for rival in rivals[:_MOST_RIVALS]:
            if repaired := self._run(self._before + rival, spread(left, 15)).passed:
                return f"{repaired[0]} still fails, and another patch that was found repairs it."
        return None


def _missing_error(failure: Failure, known: Sequence[Example]) -> str | None:
    """An error that the report asks for, if the test fails for want of the same."""
    asked = {each.expect.text.rpartition(".")[2] for each in known if each.expect.kind == "raises"}
    return failure.missing_error if failure.missing_error in asked else None


def _place(failure: Failure) -> tuple[object, ...]:
    """The outermost frame is the test's own, whose line the change has not moved."""
    return failure.exception, failure.frames[:1]


def _file(test: str) -> str:
    return test.partition("::")[0]


# What else the change changed: new crashes and hangs count against it, and the rest is listed.

_MOST_FAILURES = 3
_MOST_ROWS = 8
_WIDTH = 300


def new_failures(comparison: Comparison, known: Sequence[Example]) -> tuple[HeldOutFailure, ...]:
    """Not for an error that was always there, since a right change may lead an input to one."""
    asked = _errors_asked_for(comparison, known)
    suspects = [
        each
        for each in comparison.differences
        if each.a.kind == "returned" and each.b.kind != "returned" and not each.input.odd
        if asked.isdisjoint((each.b.exception, *each.b.bases[:-2]))
    ]
    plain = (old for each, (old, _) in comparison.results.items() if not each.odd)
    old_errors = {_error(old) for old in plain if old.kind == "raised"}
    suspects = [each for each in suspects if _error(each.b) not in old_errors]
    found = _one_of_each(comparison, suspects, lambda each: _error(each.b))
    return tuple(islice((_failure(e) for e in found if e.b.kind != "returned"), _MOST_FAILURES))


def _error(outcome: Outcome) -> Hashable:
    """Its class and function, since lines move between versions."""
    return outcome.exception, tuple((file, name) for file, _, name in outcome.frames[-1:])


def _errors_asked_for(comparison: Comparison, known: Sequence[Example]) -> set[str | None]:
    """The done-tests pass, so an error that one of their calls now raises is one they expect."""
    outcomes = comparison.explorer.outcomes
    raised = [outcomes[each] for each in comparison.seeds.of_done_tests if each in outcomes]
    return {
        *(each.expect.text.rpartition(".")[2] for each in known if each.expect.kind == "raises"),
        *(outcome.exception for outcome in raised if outcome.exception),
    }


def _failure(found: Witness) -> HeldOutFailure:
    before, after = (_clip(text) for text in found.results)
    return HeldOutFailure(
        kind="new_hang" if found.hangs else "new_crash",
        message=f"`{found.text}` gave {before}, and now {after}.",
        call=found.text,
        expected=before,
        actual=after,
    )


def drift_table(comparison: Comparison) -> tuple[Drift, ...]:
    """The change that was asked for, then one small input for each other way of changing."""

    def way(found: Witness) -> Hashable:
        return found.a.exception, found.b.exception, found.b.spots, found.a.path, found.b.path

    worthy = [each for each in comparison.differences if _is_worth_a_row(each)]
    most = min(_MOST_ROWS, 3 + len(comparison.targets.all))
    others = islice(_one_of_each(comparison, worthy, way), 2 * most)
    rows: list[Drift] = []
    for found in chain(islice(_asked_for(comparison, worthy), most // 2), others):
        before, after = map(_clip, found.results)
        row = Drift(call=found.text, before=before, after=after)
        if not any(_tells_the_same(row, earlier) for earlier in rows):
            rows.append(row)
        if len(rows) == most:
            break
    return tuple(rows)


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


def _functions(comparison: Comparison, found: Witness) -> Hashable:
    return tuple(target.entry for target in comparison.targets.holding(found.b.spots))


def _is_worth_a_row(found: Witness) -> bool:
    is_new_name = found.a.kind == "raised" and not found.a.frames
    junk = found.input.odd and (found.a.crashed or found.b.crashed)
    return not is_new_name and not junk and not (found.a.crashed and found.b.crashed)


def _one_of_each(
    comparison: Comparison, found: Sequence[Witness], kind: Callable[[Witness], Hashable]
) -> Iterator[Witness]:
    """Confirmed and shrunk. Each function and way of ending has a turn before any has a second."""
    groups: dict[Hashable, list[Witness]] = {}
    for each in sorted(found, key=plainest_first):
        groups.setdefault(kind(each), []).append(each)
    turns: dict[object, int] = {}
    ranked: list[tuple[bool, int, int, list[Witness]]] = []
    for group in groups.values():
        place = _functions(comparison, group[0]), group[0].a.exception, group[0].b.exception
        turn = turns[place] = turns.get(place, 0) + 1
        ranked.append((group[0].input.odd, turn, len(ranked), group))
    for *_, group in sorted(ranked)[: 4 * _MOST_ROWS]:
        if confirmed := first_confirmed(comparison.pair, group, tries=3):
            yield comparison.pair.shrink(confirmed)


def stopped_calls(comparison: Comparison) -> tuple[str, ...]:
    """Sentences on the direct calls that were not let finish."""
    return tuple(
        f"A call was not measured if it {why}: {count} in all."
        for why, count in comparison.explorer.stopped.most_common()
        if "hangs" not in why
    )


def _clip(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
