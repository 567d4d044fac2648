"""Which survivors a maintainer should see first, where there is no room for all."""

from collections.abc import Iterable

from traceback_bot.domain.mutant import Mutant

# A missed boundary or branch is most often a real gap; a changed string is least often one.
_MOST_TELLING = ("boundary", "comparison", "condition", "logic", "number", "arithmetic", "return")


def most_useful_first(gaps: Iterable[Mutant]) -> list[Mutant]:
    return sorted(gaps, key=_usefulness)


def _usefulness(mutant: Mutant) -> tuple[bool, int, int, str, int]:
    """Lines that tests run and do not check come first: a coverage report shows the others."""
    kind = next((i for i, name in enumerate(_MOST_TELLING) if name in mutant.operator), 99)
    return mutant.verdict != "survived", kind, -mutant.tests_run_count, mutant.file, mutant.start
