"""All that a job has learnt from real runs, and the findings that follow from it.

The findings, like the status, are a pure function of the evidence.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Finding, HeldOut, finding, most_serious_first
from traceback_bot.domain.mutant import Audit, Mutant, most_useful_first
from traceback_bot.domain.result import DoneTest, Result, WeakenedTest
from traceback_bot.domain.text import count, some

ChangeKind = Literal[
    "code",
    "new_code",  # only definitions that the base lacks
    "data",  # only files that the source reads
    "tests",  # no code changed, but tests may differ
    "inert",  # no test and no source uses what changed
    "nothing",  # no file differs, or there is no mutant
]

_MOST_BROKEN_TESTS = 10


class Regression(Frozen):
    """How the project's tests fare with the change, against how they did before it."""

    compared: int  # tests and doctests that passed before the change
    broken: tuple[str, ...] = ()
    outdated: tuple[str, ...] = ()  # those of `broken` that a person says pin the bug
    born_failing: tuple[str, ...] = ()  # tests that the change adds, and that do not pass
    cause: str = ""  # how the first of them fails, in a line
    detail: str = ""  # the same, as pytest reports it
    unsure: str = ""  # why passing shows less than it seems to


class Evidence(Frozen):
    """The results of every check. None means that a check has not run."""

    change: ChangeKind = "code"
    done_test: DoneTest | None = None
    open_result: tuple[str, str] | None = None  # if it asserts none: the question and the snippet
    result_is_answered: bool = False  # a person gave it, for a test that cannot be added to
    unused_examples: tuple[str, ...] = ()  # a sentence for each that nobody has settled
    regression: Regression | None = None
    broken_callers: tuple[Finding, ...] = ()
    weakened: tuple[WeakenedTest, ...] = ()
    out_of_bounds: tuple[str, ...] | None = None
    held_out: HeldOut | None = None
    audit: Audit | None = None

    @property
    def is_in_doubt(self) -> bool:
        """Whether the change may be wrong, so that no gap test should pin what it does."""
        held_out = self.held_out or HeldOut()
        against = held_out.failures or held_out.disputes or held_out.findings or self.broken_callers
        return bool(against or self.unused_examples or (self.regression and self.regression.broken))


def findings_from(evidence: Evidence, caveats: Iterable[str]) -> tuple[Finding, ...]:
    """The findings of a run, most serious first. `caveats` say what it could not check."""
    held_out = evidence.held_out or HeldOut()
    unseen = (*evidence.unused_examples, *held_out.blind, *held_out.doubts, *caveats)
    return most_serious_first(
        [
            *_failing_tests(evidence.regression or Regression(compared=0)),
            *evidence.broken_callers,
            *held_out.findings,
            *_against(held_out),
            *(finding("likely_bug", refusal) for refusal in evidence.out_of_bounds or ()),
            *_weakened(evidence.weakened),
            *_gaps(evidence.audit or Audit()),
            *(finding("not_checked", sentence) for sentence in unseen),
        ]
    )


def findings_of(result: Result) -> tuple[Finding, ...]:
    """A result's findings. One stored by a release that had none gets them from its evidence."""
    evidence = Evidence(
        regression=Regression(compared=0, broken=result.broken_tests),
        weakened=result.weakened_tests,
        held_out=result.held_out,
        audit=result.audit,
    )
    return result.findings or findings_from(evidence, result.not_checked)


def _failing_tests(regression: Regression) -> Iterator[Finding]:
    cause = f": {regression.cause.rstrip('.')}" if regression.cause else ""
    for test, cases in _by_function(regression.outdated):
        message = f"{test} pins the bug, and fails with the patch until it is updated.{cases}"
        yield finding("test_gap", message, about=test, file=_file(test))
    broken = [test for test in regression.broken if test not in regression.outdated]
    for test, cases in _by_function(broken):
        message = f"{test} passed before, and now fails{cause}.{cases}"
        yield finding("likely_bug", message, about=test, file=_file(test), test=test, patch="")
        cause = ""
    for test, cases in _by_function(regression.born_failing):
        message = f"{test} is new, and fails{cause}.{cases}"
        yield finding("likely_bug", message, about=test, file=_file(test))
        cause = ""


def _by_function(tests: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The first case of each test function, and a sentence about its other cases."""
    functions: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for test in tests:
        file, _, name = test.partition("::")
        function, bracket, case = name.partition("[")
        functions.setdefault((file, function), []).append((test, bracket + case))
    for (first, _), *others in list(functions.values())[:_MOST_BROKEN_TESTS]:
        cases = some([case for _, case in others])
        yield first, f" The same goes for {cases}." if others else ""


def _against(held_out: HeldOut) -> Iterator[Finding]:
    """The held-out check's failures and open questions, where it made no finding of them itself."""
    told = {each.message for each in held_out.findings}
    for failure in held_out.failures:
        if failure.message not in told:
            yield finding("likely_bug", failure.message)
    for dispute in held_out.disputes:
        yield finding("test_gap", f"The tests do not settle this. {dispute.question}")


def _weakened(tests: Iterable[WeakenedTest]) -> Iterator[Finding]:
    """One finding for each group of tests that were weakened in the very same way."""
    alike: dict[tuple[str, str], list[str]] = {}
    for test in tests:
        alike.setdefault((test.kind, test.detail), []).append(test.id)
    for (kind, detail), ids in alike.items():
        message = f"{some(ids, most=2)} got weaker. {detail}".strip()
        yield finding("test_gap", message, about=f"{ids[0]} {kind}", file=_file(ids[0]))


def _gaps(audit: Audit) -> Iterator[Finding]:
    """One finding for each line that has surviving mutants."""
    lines: dict[tuple[str, int], list[Mutant]] = {}
    for mutant in most_useful_first(audit.gaps):
        lines.setdefault((mutant.file, mutant.line), []).append(mutant)
    for (file, line), (first, *others) in lines.items():
        more = f", or {count(len(others), 'other fault')} on this line" if others else ""
        message = f"No test notices {first.as_a_change(60)}{more}."
        if all(mutant.verdict == "no_coverage" for mutant in (first, *others)):
            message = "No test runs this line."
        found = finding("test_gap", message, about=first.id, file=file, line=line)
        yield found.model_copy(update={"mutants": tuple(m.id for m in (first, *others))})


def _file(test: str) -> str:
    return test.partition("::")[0]
