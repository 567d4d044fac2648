"""Which survivors no input seems able to tell from the real code."""

from collections.abc import Sequence

from traceback_bot.calls.survivors import Hunter
from traceback_bot.domain.mutant import HUNDREDS, Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.lab import Lab


def mark_equivalents(
    lab: Lab,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    examples: Sequence[Example] = (),
) -> tuple[Mutant, ...]:
    """The same mutants, with `inputs_reached` and `possibly_equivalent` set on those missed.

    Any difference at all rules it out, even one that does not repeat. So does running on import:
    that a function was called does not show that it used a default or a table's entry. So does
    a condition that no input made come out otherwise. And so does code with state: each input is
    one call, which shows neither what it leaves for later nor what other histories would give.
    """
    missed = [mutant for mutant in mutants if mutant.missed]
    if not lab.may_run_generated or not missed:
        return tuple(mutants)
    hunter = Hunter(lab, patch, missed, baseline, examples)
    stateful = {
        file: lab.ask("values.stateful_lines", text=lab.read(file, patch))
        for file in {mutant.file for mutant in missed}
    }
    marked = {}
    for done, mutant in enumerate(missed):
        lab.progress(done, len(missed), mutant.function)
        hunt = hunter.hunt(mutant)
        reached = 0 if hunt.differences or mutant.import_time else hunt.reached
        has_state = any(first <= mutant.line <= last for first, last in stateful[mutant.file])
        excused = reached >= HUNDREDS and not hunt.untried and not has_state
        update = {"inputs_reached": reached, "possibly_equivalent": excused}
        marked[mutant.id] = mutant.model_copy(update=update)
    return tuple(marked.get(mutant.id, mutant) for mutant in mutants)
