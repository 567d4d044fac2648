"""The audit of a set of mutants."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

from traceback_bot.config.accepted import ACCEPTED_FILE, read_accepted
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.mutation.confirmation import confirmed_catches, confirmed_misses
from traceback_bot.mutation.memory import Memory, open_memory
from traceback_bot.mutation.verdicts import judged, unjudged
from traceback_bot.testrun import Engine, open_engine
from traceback_bot.workspace.lab import Lab

_Step = Callable[[Engine, Sequence[Mutant]], Iterator[Mutant]]


def audit_mutants(
    lab: Lab,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    *,
    confirm: bool,
    confirm_kills: bool = False,
    cache: bool = False,
    most_runs: int | None = None,
) -> Audit:
    """`confirm` runs each survivor on the whole suite, and gives each time-out longer.

    `most_runs` bounds those runs of the suite, for as long as they bear the survivors out.
    `confirm_kills` repeats each kill, also one that a mutant comes with. Both use a fresh process.
    When time runs out, mutants that were not reached are `not_run`.
    """
    found = {m.id: m if m.caught and confirm_kills else unjudged(m) for m in mutants}
    accepted = accepted_in(lab, patch)
    memory: Memory | None = None
    recalled: dict[str, Mutant] = {}

    def settle(text: str, wanted: Callable[[Mutant], bool], how: _Step) -> None:
        if chosen := list(filter(wanted, found.values())):
            verdicts = how(open_engine(lab, patch, baseline), chosen)
            for mutant in _with_progress(lab, verdicts, len(chosen), text):
                found[mutant.id] = mutant

    def is_doubtful_miss(mutant: Mutant) -> bool:
        return mutant.is_gap and not mutant.confirmed and mutant.id not in accepted

    def is_doubtful_catch(mutant: Mutant) -> bool:
        is_wanted = confirm_kills or (confirm and mutant.verdict == "timeout")
        return is_wanted and mutant.caught and not mutant.confirmed

    try:
        if cache and mutants and patch == NO_CHANGE:
            memory = open_memory(lab, baseline)
            recalled = memory.recall(mutants)
            found |= recalled
        settle("mutants", lambda m: m.verdict == "not_run", partial(_first_verdicts, memory))
        if confirm:
            settle("survivors again", is_doubtful_miss, partial(confirmed_misses, most=most_runs))
        settle("kills again", is_doubtful_catch, confirmed_catches)
    except LimitReached:
        pass
    finally:
        if memory:
            memory.remember(found.values())
    ended = tuple(_excused(mutant, accepted.get(mutant.id)) for mutant in found.values())
    caveats = _caveats(ended, confirm, expects_all=most_runs is None or not lab.clock.remaining())
    return Audit(mutants=ended, cached=len(recalled), not_checked=caveats)


def _first_verdicts(
    memory: Memory | None, engine: Engine, mutants: Sequence[Mutant]
) -> Iterator[Mutant]:
    if memory:
        engine.log_functions()
    edits = ((Patch.of(m.edit), memory.killers(m) if memory else ()) for m in mutants)
    for number, trial in engine.run_mutants(edits):
        mutant = judged(mutants[number], trial, confirmed=not engine.trace.can_fork)
        if memory:
            memory.note(mutant, trial)
        yield mutant


def _excused(mutant: Mutant, reason: str | None) -> Mutant:
    return mutant.model_copy(update={"accepted": reason}) if reason and mutant.missed else mutant


def accepted_in(lab: Lab, patch: Patch) -> dict[str, str]:
    """From the project's folder and from the top of the checkout."""
    top = lab.stored.copy / ACCEPTED_FILE
    is_apart = lab.project.subfolder and top.is_file() and not top.is_symlink()
    own = read_accepted(lab.content(ACCEPTED_FILE, patch))
    return read_accepted(top.read_bytes()) | own if is_apart else own


def _caveats(mutants: Collection[Mutant], confirm: bool, expects_all: bool) -> tuple[str, ...]:
    caveats = []
    if any(mutant.verdict == "not_run" for mutant in mutants):
        caveats.append("Time ran out before every mutant had run; those left are `not_run`.")
    if expects_all and any(mutant.is_gap and not mutant.confirmed for mutant in mutants):
        caveats.append(
            "Time ran out before every survivor had run again on the whole suite."
            if confirm
            else "Survivors ran only on the tests that could see them; --confirm runs each on the"
            " whole suite."
        )
    return tuple(caveats)


def _with_progress(lab: Lab, mutants: Iterable[Mutant], total: int, text: str) -> Iterator[Mutant]:
    for done, mutant in enumerate(mutants, 1):
        if done % (total // 200 + 1) == 0 or done == total:
            lab.progress(done, total, text)
        yield mutant
