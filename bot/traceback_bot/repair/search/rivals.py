"""Finds other small patches that pass the same tests.

Where one disagrees with ours, the tests settle nothing.
"""

from collections import Counter
from itertools import chain

from traceback_bot.domain.patch import Patch
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.search.exploration import CEILING, budget_for, explore, is_sound
from traceback_bot.workspace.workspace import Workspace

# In nominal seconds. A patch that an author chose is seldom a lucky edit, so it gets less.
_WORK, _WORK_FOR_AN_AUTHOR = 15.0, 2.0
_A_STEP_LARGER = 4.0
_MOST_RIVALS, _MOST_FURTHER = 16, 8
_MOST_ALIKE = 3  # from one template on one line, so that near copies do not crowd out the rest
_CUT_SHORT = "The search for rival patches ended before it had tried the larger edits."


def find_rivals(
    workspace: Workspace,
    brief: RepairBrief,
    ours: Patch,
    is_a_repair: bool = True,
) -> tuple[Patch, ...]:
    """Finds rivals of `ours`, the likeliest first. Each goes on top of the brief's test patch."""
    search, budget = (
        explore(workspace, brief),
        budget_for(workspace, _WORK if is_a_repair else _WORK_FOR_AN_AUTHOR),
    )

    def read(file: str) -> str | None:
        return workspace.read(file, brief.test_patch)

    seen = [ours.texts(read)]
    own = next((each for each, _ in search.passing if each.patch.texts(read) == seen[0]), None)
    # Someone else's patch has no cost, so the cheapest edit that passes stands in for it.
    reference = own.cost if own else CEILING
    rivals: list[Patch] = []
    alike: Counter[object] = Counter()

    def ceiling() -> float:
        return min(reference + (_A_STEP_LARGER if is_a_repair else 0), CEILING)

    # An edit can mend the example and leave a case of the same kind one step further on.
    further = search.repeated_elsewhere(own, budget)[:_MOST_FURTHER] if own else []
    nearest = search.in_place_of(own) if own and is_a_repair else []
    nearest = [each for each in nearest if each.cost <= ceiling()]
    for candidate in chain(nearest, (each for each, _ in search.found(ceiling, budget))):
        texts = candidate.patch.texts(read)
        kind = candidate.definition, candidate.line, candidate.templates
        if texts == seen[0]:
            reference = candidate.cost
        if texts in seen or alike[kind] == _MOST_ALIKE:
            continue
        if is_sound(search, candidate, brief.examples):
            reference = candidate.cost if reference == CEILING else reference
            seen.append(texts)
            alike[kind] += 1
            rivals.append(candidate.patch)
        is_spent = len(rivals) >= _MOST_RIVALS + len(nearest) or budget.left() <= 0
        if is_spent and candidate not in nearest:
            break
    if is_a_repair and budget.left() <= 0 and _CUT_SHORT not in workspace.not_checked:
        workspace.not_checked.append(_CUT_SHORT)
    return (*rivals, *(each.patch for each in further if each.patch.texts(read) not in seen))
