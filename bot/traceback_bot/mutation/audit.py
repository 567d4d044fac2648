"""Gives a set of mutants their verdicts, and confirms them in fresh processes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

from traceback_bot.config.accepted import ACCEPTED_FILE, read_accepted
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.mutant import Audit, Mutant, Verdict, together
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import Baseline, Trial
from traceback_bot.mutation.cache import Memory, open_memory
from traceback_bot.testrun import Engine, open_engine, run_suite
from traceback_bot.testrun.tasks import Task, work_through
from traceback_bot.workspace.workspace import Workspace

_TESTS_NAMED = 50
_VERDICTS: dict[str, Verdict] = {
    "passed": "survived",
    "failed": "killed",
    "timeout": "timeout",
    "no_tests": "no_coverage",
    "error": "error",
}


_Step = Callable[[Engine, Sequence[Mutant]], Iterator[Mutant]]


def audit_mutants(
    workspace: Workspace,
    patch: Patch,
    mutants: Sequence[Mutant],
    baseline: Baseline,
    *,
    confirm: bool,
    confirm_kills: bool = False,
    cache: bool = False,
    most_runs: int | None = None,
) -> Audit:
    """Gives each mutant a verdict.

    `confirm` runs each survivor on the whole suite, and each time-out once more.
    `most_runs` bounds those runs of the suite, for as long as they bear the survivors out.
    `confirm_kills` repeats each kill, also one that a mutant comes with. Both use a fresh process.
    When time runs out, mutants that were not reached are `not_run`.
    """
    found = {m.id: m if m.caught and confirm_kills else unjudged(m) for m in mutants}
    accepted = accepted_in(workspace, patch)
    memory: Memory | None = None
    recalled: dict[str, Mutant] = {}

    def settle(text: str, wanted: Callable[[Mutant], bool], how: _Step) -> None:
        if chosen := list(filter(wanted, found.values())):
            verdicts = how(open_engine(workspace, patch, baseline), chosen)
            for mutant in _with_progress(workspace, verdicts, len(chosen), text):
                found[mutant.id] = mutant

    def is_doubtful_miss(mutant: Mutant) -> bool:
        return mutant.is_gap and not mutant.confirmed and mutant.id not in accepted

    def is_doubtful_catch(mutant: Mutant) -> bool:
        is_wanted = confirm_kills or (confirm and mutant.verdict == "timeout")
        return is_wanted and mutant.caught and not mutant.confirmed

    try:
        if cache and mutants and patch == NO_CHANGE:
            memory = open_memory(workspace, baseline)
            recalled = memory.recall(mutants)
            found |= recalled
        settle("mutants", lambda m: m.verdict == "not_run", partial(_first_verdicts, memory))
        if confirm:
            settle("survivors again", is_doubtful_miss, partial(_confirmed_misses, most=most_runs))
        settle("kills again", is_doubtful_catch, _confirmed_catches)
    except LimitReached:
        pass
    finally:
        if memory:
            memory.remember(found.values())
    ended = tuple(_excused(mutant, accepted.get(mutant.id)) for mutant in found.values())
    caveats = _caveats(
        ended, confirm, expects_all=most_runs is None or not workspace.clock.remaining()
    )
    return Audit(mutants=ended, cached=len(recalled), not_checked=caveats)


def _first_verdicts(
    memory: Memory | None, engine: Engine, mutants: Sequence[Mutant]
) -> Iterator[Mutant]:
    if memory:
        memory.watch(engine)
    edits = ((Patch.of(m.edit), memory.killers(m) if memory else ()) for m in mutants)

    def settled(number: int) -> frozenset[str]:
        return memory.settled(mutants[number]) if memory else frozenset()

    for number, trial in engine.run_mutants(edits, settled):
        is_whole = _ran_whole_suite(engine, mutants[number], trial) and not settled(number)
        mutant = judged(mutants[number], trial, confirmed=is_whole or not engine.trace.can_fork)
        if memory:
            memory.note(mutant, trial)
        yield mutant


def _ran_whole_suite(engine: Engine, mutant: Mutant, trial: Trial) -> bool:
    """Whether it passed every test in a process of its own, as edits that act on import may."""
    is_all = trial.outcome == "passed" and len(trial.tests_run) == len(engine.fit_tests)
    return is_all and engine.acts_on_import(mutant)


def _excused(mutant: Mutant, reason: str | None) -> Mutant:
    return mutant.model_copy(update={"accepted": reason}) if reason and mutant.missed else mutant


def accepted_in(workspace: Workspace, patch: Patch) -> dict[str, str]:
    """The accepted survivors and their reasons, from the project and the top of the checkout."""
    top = workspace.stored.copy / ACCEPTED_FILE
    is_apart = workspace.project.subfolder and top.is_file() and not top.is_symlink()
    own = read_accepted(workspace.content(ACCEPTED_FILE, patch))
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


def _with_progress(
    workspace: Workspace, mutants: Iterable[Mutant], total: int, text: str
) -> Iterator[Mutant]:
    for done, mutant in enumerate(mutants, 1):
        if done % (total // 200 + 1) == 0 or done == total:
            workspace.progress(done, total, text)
        yield mutant


def judged(mutant: Mutant, trial: Trial, *, confirmed: bool = False) -> Mutant:
    """The mutant with the verdict that a trial gives it."""
    missed = trial.tests_run if trial.outcome == "passed" else ()
    return mutant.model_copy(
        update={
            "verdict": _VERDICTS[trial.outcome],
            "killed_by": trial.failed_test,
            "tests_run": missed[:_TESTS_NAMED],
            "tests_run_count": len(missed),
            "confirmed": confirmed and trial.outcome != "error",
        }
    )


def unjudged(mutant: Mutant) -> Mutant:
    """The mutant with nothing left of an earlier verdict."""
    if mutant.verdict == "not_run":
        return mutant
    blank = {"killed_by": None, "tests_run": (), "tests_run_count": 0, "confirmed": False}
    return mutant.model_copy(update={"verdict": "not_run", "accepted": None, **blank})


# Repeats verdicts in fresh processes.


def _confirmed_misses(
    engine: Engine, mutants: Sequence[Mutant], most: int | None = None
) -> Iterator[Mutant]:
    """Survivors and uncovered mutants, each after a run of the whole suite.

    Those that share no test share a run, which is split only if it fails. With `most`, the rest
    are left as they are once so many runs have passed and none has failed.
    """
    groups = _sharing_no_test(engine, mutants)
    waiting, later = (groups, []) if most is None else (groups[:most], groups[most:])
    while waiting:
        runs, waiting = waiting, []
        for number, trial in engine.run_mutants_fresh((together(each), None) for each in runs):
            group = runs[number]
            if trial.outcome in ("passed", "no_tests"):  # the tests that reach it say more than all
                yield from (mutant.model_copy(update={"confirmed": True}) for mutant in group)
                continue
            if group[1:]:
                waiting += [group[::2], group[1::2]]
            else:
                yield judged(group[0], trial, confirmed=True)
            waiting, later = waiting + later, []


def _sharing_no_test(engine: Engine, mutants: Sequence[Mutant]) -> list[list[Mutant]]:
    """Groups mutants so that none can hide another. Each line has a turn before any has two."""
    turns = Counter[object]()

    def turn(mutant: Mutant) -> int:
        turns[mutant.file, mutant.line] += 1
        return turns[mutant.file, mutant.line]

    reaches = {mutant.id: engine.reach_of(mutant) for mutant in mutants}
    groups: list[list[Mutant]] = []
    for mutant in sorted(mutants, key=turn):
        fitting = (
            group
            for group in groups
            if all(reaches[mutant.id].is_apart_from(reaches[other.id]) for other in group)
            if len(together([*group, mutant]).edits) > len(group)
        )
        if group := next(fitting, None):
            group.append(mutant)
        else:
            groups.append([mutant])
    return groups


def _confirmed_catches(engine: Engine, mutants: Sequence[Mutant]) -> Iterator[Mutant]:
    """Runs each kill again: on the test that made it and, if that passes, on the whole suite."""
    doubtful = []
    alone = ((Patch.of(m.edit), [m.killed_by] if m.killed_by else None) for m in mutants)
    for number, trial in engine.run_mutants_fresh(alone):
        if trial.outcome in ("failed", "timeout"):
            yield judged(mutants[number], trial, confirmed=True)
        else:
            doubtful.append(mutants[number])
    for number, trial in engine.run_mutants_fresh((Patch.of(m.edit), None) for m in doubtful):
        yield judged(doubtful[number], trial, confirmed=True)


def confirm_kills(
    workspace: Workspace, patch: Patch, mutants: Sequence[Mutant], tests: Sequence[str]
) -> dict[str, str]:
    """For each mutant's id, the first of `tests` that fails on it and passes without it."""
    if not mutants or not tests:
        return {}
    control = run_suite(workspace, patch, tests)
    passing = [test for test, outcome in control.outcomes.items() if outcome == "passed"]

    def task(mutant: Mutant) -> Task[tuple[str, str]]:
        def run() -> tuple[list[tuple[str, str]], list[Task[tuple[str, str]]]]:
            mutated = run_suite(workspace, patch + Patch.of(mutant.edit), passing, stop_first=True)
            # A module that no longer imports fails each of its tests.
            killers = (t for name in mutated.failed for t in passing if _lies_in(t, name))
            killer = next(killers, None)
            return [(mutant.id, killer)] if killer else [], []

        return run

    return dict(work_through(map(task, mutants), workspace.workers)) if passing else {}


def _lies_in(test: str, name: str) -> bool:
    return test == name or test.startswith(f"{name}::")
