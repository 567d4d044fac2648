"""Vets the candidates that pass the tests, and finds tests that may be pinning the bug."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from traceback_bot.calls import check_examples
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Trial
from traceback_bot.mutation.conditions import suspect_condition
from traceback_bot.repair.search.edits import Candidate
from traceback_bot.repair.search.exploration import Exploration
from traceback_bot.testrun import run_suite

# What a candidate that passes the tests must also do before anyone sees it.

_MANY_TIMES = 5
_NOISE_SECONDS = 0.5
_DOCTEST_SECONDS = 20


def is_sound(search: Exploration, candidate: Candidate, examples: Sequence[Example]) -> bool:
    """It meets the visible examples, and breaks no doctest of a module that it changes."""
    return _meets(search, candidate.patch, examples) and _keeps_doctests(search, candidate.patch)


def _meets(search: Exploration, patch: Patch, examples: Sequence[Example]) -> bool:
    test_patch = search.brief.test_patch
    written = "".join(edit.text for edit in test_patch.edits)
    if len(examples) == 1 and examples[0].call.expression in written:
        return True  # it is the done-test, which has just passed
    return all(each.met for each in check_examples(search.workspace, test_patch + patch, examples))


def _keeps_doctests(search: Exploration, patch: Patch) -> bool:
    workspace, before = search.workspace, search.brief.test_patch
    files = tuple(file for file in patch.files if ">>>" in (workspace.read(file, before) or ""))
    if not files:
        return True

    def passing(version: Patch) -> frozenset[str]:
        def run() -> nullcontext[frozenset[str]]:
            ran = run_suite(workspace, version, tests=(), doctests=files, timeout=_DOCTEST_SECONDS)
            return nullcontext(frozenset(t for t, end in ran.outcomes.items() if end == "passed"))

        return workspace.keep(("passing doctests", version, files), run)

    # Those that the suite collects have run already.
    wanted = passing(before).difference(search.brief.baseline.passed)
    return not wanted or wanted <= passing(before + patch)


def is_slow(search: Exploration, candidate: Candidate, trial: Trial) -> bool:
    """Many times slower than the code that it changes, twice running."""
    tests = [test for test in trial.tests_run if test not in search.brief.tests]
    usual = sum(search.engine.suite.durations.get(test, 0.0) for test in tests)
    if not tests or trial.seconds <= _MANY_TIMES * usual + _NOISE_SECONDS:
        return False
    # Side by side now, since the machine's load may have changed since the suite first ran.
    before, after = (search.engine.run(patch, tests) for patch in (Patch(), candidate.patch))
    return after.seconds > _MANY_TIMES * before.seconds + _NOISE_SECONDS


def may_mask_condition(search: Exploration, candidate: Candidate) -> bool:
    workspace, file = search.workspace, candidate.definition.file
    repaired = workspace.read(file, search.brief.test_patch + candidate.patch) or ""
    return (
        suspect_condition(workspace, search.engine, search.brief.tests, file, repaired) is not None
    )


def may_disable_branch(search: Exploration, candidate: Candidate) -> bool:
    """Whether the tests would pass just as well with the changed condition a constant."""
    if candidate.condition is None or candidate.parts:
        return False
    file, (start, end) = candidate.definition.file, candidate.condition

    def check() -> nullcontext[bool]:
        fixed = (Edit(file=file, start=start, end=end, text=text) for text in ("False", "True"))
        runs = (
            all(
                search.engine.run(Patch.of(edit), tests).outcome == "passed"
                for tests in (search.brief.tests, None)
            )
            for edit in fixed
        )
        return nullcontext(any(runs))

    return search.workspace.keep(("constant condition", id(search), file, start, end), check)


# When every edit that meets the report breaks a test, a test may be pinning the bug.

# Tests are right far more often than a search is, so only a natural edit may overrule a few.
_DEAREST = 4.5
_MOST_CANDIDATES = 12
_MOST_CASES = 8
_MOST_FUNCTIONS = 2
_COST_OF_A_TEST = 1.0


def least_breaking(search: Exploration) -> list[tuple[Candidate, list[str]]]:
    """The likeliest first, each with the tests that it breaks."""
    cheap = [found for found in search.breaking if found[0].cost <= _DEAREST and not found[0].parts]
    ranked = []
    for candidate, trial in sorted(cheap, key=lambda found: found[0].order)[:_MOST_CANDIDATES]:
        if trial.outcome != "failed":
            continue
        broken = [trial.failed_test or ""]
        for test in _also_broken(search, candidate, broken[0]):
            broken.append(test)
            if len(broken) > _MOST_CASES or len(_functions(broken)) > _MOST_FUNCTIONS:
                break
        else:
            ranked.append((candidate, broken))
    return sorted(ranked, key=lambda each: each[0].cost + _COST_OF_A_TEST * len(each[1]) ** 0.5)


def _functions(tests: list[str]) -> set[str]:
    return {test.partition("[")[0] for test in tests}


def _also_broken(search: Exploration, candidate: Candidate, known: str) -> Iterator[str]:
    definition = candidate.definition
    reaching = search.engine.tests_reaching(definition.file, definition.lines)
    passed = set(search.brief.baseline.passed) - {known}
    left = [test for test in reaching or search.brief.baseline.passed if test in passed]
    while left and (failed := search.engine.run(candidate.patch, left).failed_test) in left:
        yield failed
        left.remove(failed)
