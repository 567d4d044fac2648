"""When every edit that meets the report breaks a test, a test may be pinning the bug."""

from collections.abc import Iterator

from traceback_bot.repair.search.edits.candidates import Candidate
from traceback_bot.repair.search.edits.exploration import Exploration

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
