"""Which survivors no input seems able to tell from the real code.

Such a survivor counts towards Verified, so a search that found nothing must have had a fair chance.
Each of its inputs is one call with varied arguments. That can speak for a plain function. It cannot
for a method or a closure, whose result depends on earlier calls, and whose effect may show later.
And the inputs aim at boundaries, so they can speak for a limit that has moved by one. A removed
condition or another string may matter only under a locale or a setting that no input has.
"""

import re
from collections import Counter
from collections.abc import Sequence

from traceback_bot.calls.survivors import Hunter
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline

_OFF_BY_ONE = ("boundary", "number", "slice")
_SETS_A_GLOBAL = re.compile(r"^\s+global\s", re.MULTILINE)


def mark_equivalents(
    lab: Lab,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    examples: Sequence[Example] = (),
    caught: Sequence[Mutant] = (),
) -> tuple[Mutant, ...]:
    """The same mutants, with `inputs_reached` and `possibly_equivalent` set on those missed.

    Any difference at all rules it out, even one that does not repeat. So does running on import:
    that a function was called does not show that it used a default or a table's entry. So does
    a condition that no input made come out otherwise. `caught` are the audit's other mutants.
    """
    missed = [mutant for mutant in mutants if mutant.missed]
    if not lab.may_run_generated or not missed:
        return tuple(mutants)
    hunter = Hunter(lab, patch, missed, baseline, examples)
    hunts = {}
    for done, mutant in enumerate(missed):
        lab.progress(done, len(missed), mutant.function)
        hunts[mutant.id] = hunter.hunt(mutant)
    told = [*caught, *(mutant for mutant in missed if hunts[mutant.id].differences)]
    blind = _blind_lines(missed, told)
    plain = {file: _plain_lines(lab, patch, file) for file in {each.file for each in missed}}
    marked = {}
    for mutant in missed:
        hunt = hunts[mutant.id]
        reached = 0 if hunt.differences or mutant.import_time else hunt.reached
        is_in_sight = mutant.line in plain[mutant.file] and (mutant.file, mutant.line) not in blind
        was_tried = reached >= HUNDREDS and not hunt.untried
        excused = was_tried and is_in_sight and mutant.operator in _OFF_BY_ONE
        update = {"inputs_reached": reached, "possibly_equivalent": excused}
        marked[mutant.id] = mutant.model_copy(update=update)
    return tuple(marked.get(mutant.id, mutant) for mutant in mutants)


def _blind_lines(missed: Sequence[Mutant], told: Sequence[Mutant]) -> set[tuple[str, int]]:
    """Lines with several mutants of which none was told apart: nothing shows what they do."""
    counts = Counter((mutant.file, mutant.line) for mutant in missed)
    several = {line for line, count in counts.items() if count > 1}
    return several - {(mutant.file, mutant.line) for mutant in told}


def _plain_lines(lab: Lab, patch: Patch, file: str) -> set[int]:
    """The lines of a module's own functions, but for what is defined in them."""
    text, lines = lab.read(file, patch) or "", set[int]()
    for each in outline(lab, file, patch).definitions:
        is_plain = each.kind == "function" and "." not in each.qualname
        if is_plain and not _SETS_A_GLOBAL.search(text[each.start : each.end]):
            lines.update(each.lines)
        else:
            lines.difference_update(each.lines)
    return lines
